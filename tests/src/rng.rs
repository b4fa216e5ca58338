//! Generators, good and bad.

use std::convert::Infallible;

use mpcith::Scheme;
use mpcith::rand_core::{Rng, SeedableRng, TryCryptoRng, TryRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

/// A generator whose output depends on the scheme alone.
pub fn seeded(scheme: Scheme) -> ChaCha8Rng {
    ChaCha8Rng::from_seed(Sha256::digest(scheme.name()).into())
}

/// `len` bytes from `rng`.
pub fn bytes(rng: &mut impl Rng, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    rng.fill_bytes(&mut bytes);
    bytes
}

/// A generator that is a function.
pub struct FromFn<F>(pub F);

impl<E: std::error::Error, F: FnMut(&mut [u8]) -> Result<(), E>> TryRng for FromFn<F> {
    type Error = E;

    fn try_next_u32(&mut self) -> Result<u32, E> {
        self.try_next_u64().map(|word| word as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, E> {
        let mut word = [0; 8];
        self.try_fill_bytes(&mut word).map(|()| u64::from_le_bytes(word))
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), E> {
        self.0(out)
    }
}

impl<E: std::error::Error, F: FnMut(&mut [u8]) -> Result<(), E>> TryCryptoRng for FromFn<F> {}

/// A generator that gives only zeros.
pub fn zeros() -> impl TryCryptoRng<Error = Infallible> {
    FromFn(|out: &mut [u8]| {
        out.fill(0);
        Ok(())
    })
}

/// A generator that always fails.
pub fn failing() -> impl TryCryptoRng {
    FromFn(|_: &mut [u8]| Err(std::fmt::Error))
}
