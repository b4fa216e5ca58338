//! A plain model of FAEST v1 and the schemes made from it, which shares no code with the library.
//!
//! It first reproduces outside vectors of FAEST v1 and FAESTER. Then it stands in for the vectors
//! that the half-tree and degree-7 sets do not have.

mod field;
mod rijndael;
mod sign;
mod statement;
mod trees;

use mpcith::rand_core::Rng;
use mpcith::signature::Keypair;
use mpcith::{Scheme, hazmat};
use mpcith_tests::{rng, sets, vectors};

#[derive(Clone, Copy, PartialEq)]
enum Trees {
    Ggm,
    Half,
    Interleaved { w: usize, t_open: usize },
}

struct Set {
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
    fn named(name: &'static str) -> Self {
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

    fn w(&self) -> usize {
        if let Trees::Interleaved { w, .. } = self.trees { w } else { 0 }
    }

    fn depths(&self) -> Vec<usize> {
        let bits = self.lambda - self.w();
        (0..self.tau).map(|i| bits / self.tau + usize::from(i < bits % self.tau)).collect()
    }
}

/// The sets of two families whose names end in `kind`.
fn sets_of(families: [&str; 2], kind: char) -> Vec<Scheme> {
    let wanted = |s: &Scheme| families.contains(&s.family()) && s.name().ends_with(kind);
    sets::all().into_iter().filter(wanted).collect()
}

fn model_matches_outside_vectors(scheme: Scheme) {
    let text = vectors::read(if scheme.family() == "faester" { "one-tree" } else { "faest-v1" });
    if text.is_empty() {
        return;
    }
    let line = text.lines().find(|line| line.contains(&format!("\"{scheme}\""))).unwrap();
    let vector: serde_json::Value = serde_json::from_str(line).unwrap();
    let [sk, msg, rho, pk, sig] = ["sk", "msg", "sign_random", "pk", "sig"]
        .map(|name| hex::decode(vector[name].as_str().unwrap()).unwrap());
    assert!(sign::sign(&Set::named(scheme.name()), &sk, &msg, &rho) == (pk, sig));
}

fn library_matches_model(scheme: Scheme) {
    let (set, mut rng) = (Set::named(scheme.name()), rng::seeded(scheme));
    let mut keys = vec![hazmat::generate_key(scheme, |out| rng.fill_bytes(out))];
    if set.degree == 7 {
        // This key has zero inputs to S-boxes.
        keys.push(scheme.signing_key_from_bytes(&[0; 32]).unwrap());
    }
    for key in keys {
        let (message, rho) = (rng::bytes(&mut rng, 200), rng::bytes(&mut rng, set.lambda / 8));
        let (public_key, signature) = sign::sign(&set, &key.to_bytes(), &message, &rho);
        assert_eq!(key.verifying_key().as_bytes(), public_key);
        let ours = hazmat::sign(&key, &message, |out| out.copy_from_slice(&rho));
        assert!(ours.as_bytes() == signature);
    }
}

const PUBLISHED: [&str; 2] = ["faest-v1", "faester"];
const OUR_OWN: [&str; 2] = ["faest-ht", "faest-d7"];

mpcith_tests::over_sets! {
    model_matches_outside_vectors: sets_of(PUBLISHED, 'f'), long: sets_of(PUBLISHED, 's');
    library_matches_model: sets_of(OUR_OWN, 'f'), long: sets_of(OUR_OWN, 's');
}
