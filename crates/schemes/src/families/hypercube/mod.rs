//! What SDitH and MiRitH share: keys on the hypercube engine, and the figures of a set.
//!
//! The public items serve `mpcith-sign params` and the tests, and are no stable interface.

mod keys;
pub(crate) mod node_hash;
#[cfg(test)]
#[allow(dead_code, reason = "each family uses a part")]
pub(crate) mod tests;

use alloc::vec::Vec;

pub(crate) use keys::{Private, Public};
pub use mpcith_hypercube::Cube;
use mpcith_hypercube::{Proof, Session};

use crate::algorithm::{Algorithm, Invalid, Message, find_row};
use crate::{Backend, Scheme};

/// A parameter set's signature format. Salts and digests are twice as long as seeds.
pub(crate) trait Set: Algorithm {
    fn cube(&self) -> Cube;
    fn seed_len(&self) -> usize;
    /// The chance that one repetition's challenge lets a wrong witness through.
    fn false_positive(&self) -> f64;
    /// The longest signature that this format would have over `cube`.
    fn signature_len(&self, cube: Cube) -> usize;

    fn session(&self, backend: Backend, key: &Public, salt: &[u8]) -> Session;
    /// Turns the seeds that the signer drew into the roots of the trees.
    fn derive_roots(&self, _backend: Backend, _salt: &[u8], _seeds: &mut [u8]) {}
    fn encode(&self, salt: &[u8], proof: &Proof) -> Vec<u8>;
    /// `signature` may have any length.
    fn verify(
        &self,
        backend: Backend,
        key: &Public,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid>;
}

impl From<mpcith_hypercube::Refused> for Invalid {
    fn from(_: mpcith_hypercube::Refused) -> Self {
        Self
    }
}

/// The size and security of a set, over its own cube or any other.
#[derive(Clone, Copy)]
pub struct Figures(&'static dyn Set);

impl Figures {
    /// `None` for a scheme of another engine.
    pub fn of(scheme: Scheme) -> Option<Self> {
        find_row(super::HYPERCUBE_ROWS, scheme).map(Self)
    }

    /// The set's own N, D and τ.
    pub fn cube(self) -> Cube {
        self.0.cube()
    }

    /// λ.
    pub fn security_bits(self) -> usize {
        8 * self.0.seed_len()
    }

    /// p, which [`Cube::forgery_cost`] takes.
    pub fn false_positive(self) -> f64 {
        self.0.false_positive()
    }

    /// The bytes of the longest signature over `cube`.
    pub fn signature_len(self, cube: Cube) -> usize {
        self.0.signature_len(cube)
    }
}
