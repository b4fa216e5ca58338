//! What SDitH and MiRitH share: keys on the hypercube engine, and the figures of a set.
//!
//! The public items serve `mpcith-sign params` and the tests, and are no stable interface.

#[cfg(test)]
mod any_commitment;
mod keys;
pub(crate) mod node_hash;
#[cfg(test)]
#[allow(dead_code, reason = "each family uses a part")]
pub(crate) mod tests;

pub(crate) use keys::{Online, Private, Public, Set, draw};
pub use mpcith_hypercube::Cube;

use crate::Scheme;
use crate::algorithm::find_row;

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
