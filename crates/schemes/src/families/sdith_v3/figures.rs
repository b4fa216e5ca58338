//! What the tool and the benchmarks need to know of a set.

use mpcith_commit::{SAMPLES, fitting_samples};
use mpcith_field::Backend;

use super::ROWS;
use super::parameters::{DEGREE, Grinding, Set};
use super::tree::tree;
use crate::Scheme;
use crate::algorithm::find_row;

/// The parameters of a set's proof. They are no stable interface.
#[derive(Clone, Copy)]
pub struct Figures {
    /// The number of vectors.
    pub tau: usize,
    /// κ.
    pub depth: usize,
    /// The bits of the proof of work.
    pub w: usize,
    /// The most nodes of an opening.
    pub t_open: usize,
    set: &'static Set,
}

impl Figures {
    /// `None` for a scheme of another family.
    pub fn of(scheme: Scheme) -> Option<Self> {
        let set @ &Set { tau, kappa, w_pow, t_open, .. } = find_row(&[ROWS], scheme)?;
        Some(Self { tau, depth: kappa, w: w_pow, t_open, set })
    }

    /// log2 of a forger's calls of the hash or the cipher. A false proof passes at `d` challenges.
    pub fn forgery_bits(self) -> f64 {
        (self.tau * self.depth + self.w - DEGREE.ilog2() as usize) as f64
    }

    /// The counters that a signer expects to try. The chance that an opening fits is sampled.
    pub fn tries(self) -> f64 {
        let (shape, by_cipher) = (self.set.shape(), self.set.grinding == Grinding::Cipher);
        let tree = tree(Backend::portable(), shape, self.t_open);
        let fitting = fitting_samples(&tree).count();
        (SAMPLES << (self.w - usize::from(by_cipher))) as f64 / fitting as f64
    }
}
