//! MiRitH's hashes, as its reference code and known answers have them. They depart from the
//! specification's text in most orders. No hash has a domain separator, and matrices go in with
//! their padding.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use mpcith_commit::{Ggm, Salt, VectorCommitment};
use mpcith_field::Backend;
use mpcith_hypercube::{Announced, Aux, Broadcasts, Conventions, Cube, Format, Leaf, Message};
use mpcith_symmetric::keccak::{Mode, Output, Part, Sponge};

use super::statement::Shapes;

/// SHAKE256 of a salt or digest, to be followed by a seed. An absent one is zeros.
pub(super) fn prg(backend: Backend, salt: &[u8]) -> Sponge {
    let mut prg = Sponge::new(backend, Mode::SHAKE256);
    prg.absorb(salt);
    prg
}

pub(super) struct Hashes {
    pub backend: Backend,
    pub cube: Cube,
    /// Whether these are the hashes of the plain scheme rather than the hypercube's.
    pub plain: bool,
    pub shapes: Shapes,
    pub trees: Ggm,
    pub salt: Salt,
}

impl Hashes {
    fn salted(&self) -> Sponge {
        let mut hash = Sponge::new(self.backend, Mode::sha3(self.salt.as_bytes().len()));
        hash.absorb(self.salt.as_bytes());
        hash
    }

    fn seed_len(&self) -> usize {
        self.salt.as_bytes().len() / 2
    }

    fn unseeded_prg(&self, digest: &[u8]) -> Sponge {
        let mut prg = prg(self.backend, digest);
        prg.absorb(&[0; 32][..self.seed_len()]);
        prg
    }
}

fn numbers(numbers: impl Iterator<Item = usize>) -> Vec<u8> {
    numbers.flat_map(|number| (number as u32).to_le_bytes()).collect()
}

impl Format for Hashes {
    fn conventions(&self) -> Conventions {
        Conventions {
            aux: Aux::Share,
            announced: if self.plain { Announced::HiddenLeaf } else { Announced::HiddenShare },
            constant_leaf: 0,
            message_in_first_digest: true,
        }
    }

    fn trees(&self) -> (&dyn VectorCommitment, &Salt) {
        (&self.trees, &self.salt)
    }

    fn expand(&self, _: &[Leaf], seeds: &[u8], shares: Output) {
        prg(self.backend, self.salt.as_bytes())
            .finish_many(&[Part::pieces(seeds, self.seed_len())], shares);
    }

    fn trim_last(&self, share: &mut [u8]) {
        share[self.shapes.a.bytes()..].fill(0);
    }

    fn commit_last(&self, repetitions: Range<usize>, seeds: &[u8], aux: &[u8], out: &mut [u8]) {
        let (aux_len, numbers) = (aux.len() / repetitions.len(), numbers(repetitions));
        let parts = [
            Part::pieces(&numbers, 4),
            Part::Same(&self.cube.last_leaf().to_le_bytes()),
            Part::pieces(seeds, self.seed_len()),
            Part::pieces(aux, aux_len),
        ];
        self.salted().finish_many(&parts, Output::pieces(out, self.salt.as_bytes().len()));
    }

    fn repetition_hash(&self, repetition: usize) -> Option<Sponge> {
        let mut hash = (!self.plain).then(|| self.salted())?;
        hash.absorb(&(repetition as u32).to_le_bytes());
        Some(hash)
    }

    fn first_digest(&self, message: Message, commitments: &[&[u8]]) -> Vec<u8> {
        self.salted().absorb_all(message).absorb_all(commitments).to_vec(self.salt.as_bytes().len())
    }

    fn challenges(&self, seed: &[u8]) -> Vec<u8> {
        self.unseeded_prg(seed).to_vec(self.cube.repetitions * self.shapes.r.bytes())
    }

    /// Every party's broadcasts, or a hash for each axis, which does not take the axis's number.
    fn record(&self, broadcasts: Broadcasts) -> Vec<u8> {
        if self.plain {
            return broadcasts.parties;
        }
        let axes = broadcasts.repetitions.len() * self.cube.dimensions;
        let repeated = |e| core::iter::repeat_n(e, self.cube.dimensions);
        let numbers = numbers(broadcasts.repetitions.flat_map(repeated));
        let parts = [
            Part::pieces(&numbers, 4),
            Part::pieces(&broadcasts.parties, broadcasts.parties.len() / axes),
        ];
        let mut digests = vec![0; axes * self.salt.as_bytes().len()];
        self.salted().finish_many(&parts, Output::pieces(&mut digests, self.salt.as_bytes().len()));
        digests
    }

    fn second_digest(&self, message: Message, first_digest: &[u8], records: &[&[u8]]) -> Vec<u8> {
        self.salted()
            .absorb_all(message)
            .absorb_all(records)
            .absorb(first_digest)
            .to_vec(self.salt.as_bytes().len())
    }

    fn hidden(&self, second_digest: &[u8]) -> Vec<u32> {
        self.cube.draw_leaves(self.unseeded_prg(second_digest).reader(), 4)
    }
}
