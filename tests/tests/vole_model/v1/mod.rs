//! The signer of FAEST v1.1 and of the schemes made from it: FAESTER, and our half-tree and
//! degree-7 sets.

mod sign;
pub mod statement;
mod trees;

pub use sign::{quicksilver, sign};

#[derive(Clone, Copy, PartialEq)]
pub enum Trees {
    Ggm,
    Half,
    Interleaved { w: usize, t_open: usize },
}

pub struct Set {
    name: &'static str,
    lambda: usize,
    tau: usize,
    trees: Trees,
    even_mansour: bool,
    degree: usize,
}

/// For each point: τ; the grinding bits and T_open of FAESTER; and those of FAESTER-EM.
const POINTS: [(&str, usize, [[usize; 2]; 2]); 6] = [
    ("128s", 11, [[7, 102], [7, 103]]),
    ("128f", 16, [[8, 110], [8, 112]]),
    ("192s", 16, [[12, 162], [8, 162]]),
    ("192f", 24, [[8, 163], [8, 176]]),
    ("256s", 22, [[6, 245], [6, 218]]),
    ("256f", 32, [[8, 246], [8, 234]]),
];

impl Set {
    pub fn named(name: &'static str) -> Self {
        let (point, tau, grinding) = POINTS.into_iter().find(|row| name.ends_with(row.0)).unwrap();
        let even_mansour = name.contains("-em-");
        let [w, t_open] = grinding[usize::from(even_mansour)];
        let trees = match name {
            _ if name.starts_with("faester") => Trees::Interleaved { w, t_open },
            _ if name.starts_with("faest-ht") => Trees::Half,
            _ => Trees::Ggm,
        };
        let degree = if name.contains("-d7-") { 7 } else { 2 };
        Self { name, lambda: point[..3].parse().unwrap(), tau, trees, even_mansour, degree }
    }

    /// The same function, proved at another degree.
    pub fn with_degree(self, degree: usize) -> Self {
        Self { degree, ..self }
    }

    fn w(&self) -> usize {
        if let Trees::Interleaved { w, .. } = self.trees { w } else { 0 }
    }

    fn depths(&self) -> Vec<usize> {
        let bits = self.lambda - self.w();
        (0..self.tau).map(|i| bits / self.tau + usize::from(i < bits % self.tau)).collect()
    }
}
