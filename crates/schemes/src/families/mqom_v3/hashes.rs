//! SHAKE, under a domain byte for each use. No argument has its length hashed.

use alloc::{vec, vec::Vec};

use mpcith_field::Backend;
use mpcith_symmetric::keccak::{Mode, Output, Part, SingleHash, Sponge};

#[derive(Clone, Copy)]
pub(crate) enum Domain {
    EquationSeed = 0,
    Com2 = 1,
    PresigId = 2,
    Message = 3,
    SigId = 4,
    GrindingKeys = 5,
    HiddenLeaves = 6,
    Com1 = 7,
    Gamma = 8,
}

/// The hashes of one security level, on one back end.
#[derive(Clone, Copy)]
pub(crate) struct Hashes {
    pub backend: Backend,
    pub seed_len: usize,
}

impl Hashes {
    /// XOF: the first `len` bytes.
    pub fn xof(self, domain: Domain, parts: &[&[u8]], len: usize) -> Vec<u8> {
        let mut hash = SingleHash::new(Mode::shake(self.seed_len));
        hash.absorb(&[domain as u8]).absorb_all(parts).to_vec(len)
    }

    /// H: the first 2λ bits.
    pub fn digest(self, domain: Domain, parts: &[&[u8]]) -> Vec<u8> {
        self.xof(domain, parts, 2 * self.seed_len)
    }

    /// [`Self::xof`] of `count` messages, side by side.
    pub fn xof_each(self, domain: Domain, parts: &[Part], count: usize, len: usize) -> Vec<u8> {
        let mut out = vec![0; count * len];
        if count > 0 {
            self.start(domain).finish_many(parts, Output::pieces(&mut out, len));
        }
        out
    }

    /// A hash that can run beside others.
    pub fn start(self, domain: Domain) -> Sponge {
        let mut sponge = Sponge::new(self.backend, Mode::shake(self.seed_len));
        sponge.absorb(&[domain as u8]);
        sponge
    }
}
