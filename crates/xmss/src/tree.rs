//! The Merkle tree over a window of epochs, in any storage.
//!
//! Each level holds the nodes above the window, rounded out to whole pairs with padding that looks
//! random. The levels lie one after another, from the leaves to the root.

use core::convert::Infallible;
use core::ops::{Range, RangeInclusive};

use crate::field::Fp;
use crate::hash::Hasher;
use crate::{Error, Scheme, prf};

/// Pairs hashed per read, which bounds the memory that building takes.
const PAIRS: u64 = 1024;

/// An array of elements.
pub trait Storage {
    /// Why an access can fail.
    type Error;
    /// Reads the elements from index `at` on.
    fn read(&self, at: u64, out: &mut [Fp]) -> Result<(), Self::Error>;
    /// Writes the elements from index `at` on.
    fn write(&mut self, at: u64, elements: &[Fp]) -> Result<(), Self::Error>;
}

impl Storage for Vec<Fp> {
    type Error = Infallible;

    fn read(&self, at: u64, out: &mut [Fp]) -> Result<(), Infallible> {
        out.copy_from_slice(&self[at as usize..][..out.len()]);
        Ok(())
    }

    fn write(&mut self, at: u64, elements: &[Fp]) -> Result<(), Infallible> {
        self[at as usize..][..elements.len()].copy_from_slice(elements);
        Ok(())
    }
}

/// The shape of a key's tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tree {
    scheme: Scheme,
    first: u32,
    last: u32,
}

impl Tree {
    /// The tree over these epochs.
    pub fn new(scheme: Scheme, epochs: RangeInclusive<u32>) -> Result<Self, Error> {
        if epochs.is_empty() || u64::from(*epochs.end()) >= scheme.lifetime() {
            return Err(Error::BadWindow { lifetime: scheme.lifetime() });
        }
        Ok(Self { scheme, first: *epochs.start(), last: *epochs.end() })
    }

    /// The parameter set.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// The window.
    pub fn epochs(&self) -> RangeInclusive<u32> {
        self.first..=self.last
    }

    /// The number of epochs in the window.
    pub fn epoch_count(&self) -> u64 {
        u64::from(self.last - self.first) + 1
    }

    /// Elements of storage.
    pub fn storage_len(&self) -> u64 {
        self.position(self.scheme.params().height, 0) + self.scheme.params().digest as u64
    }

    /// The indices that have an epoch of the window below them.
    fn real(&self, level: usize) -> Range<u64> {
        u64::from(self.first) >> level..(u64::from(self.last) >> level) + 1
    }

    fn stored(&self, level: usize) -> Range<u64> {
        let real = self.real(level);
        real.start & !1..real.end.next_multiple_of(2)
    }

    /// Where a node starts.
    pub fn position(&self, level: usize, index: u64) -> u64 {
        let below: u64 = (0..level).map(|l| self.stored(l)).map(|all| all.end - all.start).sum();
        (below + index - self.stored(level).start) * self.scheme.params().digest as u64
    }

    /// Given the leaves, writes the rest and returns the root.
    ///
    /// Whoever picks a padding node can plant a subtree there and sign for its epochs, so no one
    /// party may choose `padding_seed` for a shared key.
    pub fn build<S: Storage + ?Sized>(
        &self,
        hasher: &Hasher,
        padding_seed: &[u8; 32],
        storage: &mut S,
    ) -> Result<Vec<Fp>, S::Error> {
        let n = self.scheme.params().digest;
        let mut parents = vec![];
        for level in 0..self.scheme.params().height {
            let (real, stored) = (self.real(level), self.stored(level));
            for index in (stored.start..real.start).chain(real.end..stored.end) {
                let (mut padding, at) = (vec![Fp::ZERO; n], self.position(level, index));
                let place = [level as u64, index].map(u64::to_le_bytes);
                prf::expand("padding", &[padding_seed, place.as_flattened()], &mut padding);
                storage.write(at, &padding)?;
            }
            for first in stored.clone().step_by(2 * PAIRS as usize) {
                let mut children = vec![Fp::ZERO; (stored.end - first).min(2 * PAIRS) as usize * n];
                storage.read(self.position(level, first), &mut children)?;
                parents = hasher.parents(level + 1, first / 2, &children);
                storage.write(self.position(level + 1, first / 2), &parents)?;
            }
        }
        Ok(parents)
    }

    /// The siblings of an epoch of the window, from its leaf upward.
    pub fn path<S: Storage + ?Sized>(&self, epoch: u32, storage: &S) -> Result<Vec<Fp>, S::Error> {
        assert!(self.epochs().contains(&epoch));
        let params = self.scheme.params();
        let mut path = vec![Fp::ZERO; params.height * params.digest];
        for (level, sibling) in path.chunks_mut(params.digest).enumerate() {
            storage.read(self.position(level, (u64::from(epoch) >> level) ^ 1), sibling)?;
        }
        Ok(path)
    }
}
