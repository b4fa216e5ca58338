//! The times of one set.
//!
//! Grinding makes a signature's time depend on its message, and other work on the machine only ever
//! adds to it. So each turn repeats the same calls, each call keeps its lowest time, and the figure
//! is the median of those.

use std::array::from_fn;

use mpcith::rand_core::SeedableRng;
use mpcith::signature::{Keypair, Signer, Verifier};
use mpcith::{AnySignature, Scheme};
use rand_chacha::ChaCha8Rng;

use crate::Result;
use crate::local::{median, timed};

/// A set gets as many messages as it signs in about this many microseconds, up to [`MESSAGES`].
const TURN_US: f64 = 60_000.0;
const MESSAGES: usize = 15;

/// What is timed.
#[derive(Clone, Copy)]
pub enum Operation {
    Keygen,
    /// From the key's bytes.
    Sign,
    /// With a key that is already loaded.
    SignKept,
    /// After `precompute`.
    SignOnline,
    /// From the key's bytes.
    Verify,
}

pub struct Timed {
    pub scheme: Scheme,
    /// For each message, the lowest microseconds of each [`Operation`].
    lowest: Vec<[f64; 5]>,
}

impl Timed {
    pub fn new(scheme: Scheme) -> Result<Self> {
        let first = time_each(scheme, 0)?;
        let messages = (TURN_US / first[Operation::Sign as usize]) as usize;
        Ok(Self { scheme, lowest: vec![[f64::INFINITY; 5]; messages.min(MESSAGES) | 1] })
    }

    pub fn take_a_turn(&mut self) -> Result<()> {
        for (lowest, number) in self.lowest.iter_mut().zip(0..) {
            let times = time_each(self.scheme, number)?;
            *lowest = from_fn(|i| lowest[i].min(times[i]));
        }
        Ok(())
    }

    /// The microseconds, which are infinite if the set lacks that operation.
    pub fn of(&self, operation: Operation) -> f64 {
        median(self.lowest.iter().map(|times| times[operation as usize]).collect())
    }
}

/// Each [`Operation`] once, with the key and the message of this number.
fn time_each(scheme: Scheme, number: u8) -> Result<[f64; 5]> {
    let (mut rng, message) = (ChaCha8Rng::seed_from_u64(number.into()), [number; 32]);
    let (key, keygen) = timed(|| scheme.generate_key(&mut rng));
    let key = key?;
    let (secret, public) = (key.to_bytes(), key.verifying_key());

    let (signature, sign) =
        timed(|| scheme.signing_key_from_bytes(&secret).map(|key| key.sign(&message)));
    let signature: AnySignature = signature?;
    let (_, kept) = timed(|| -> AnySignature { key.sign(&message) });
    let online = match scheme.can_precompute() {
        true => key.try_precompute(&mut rng).map(|ready| timed(|| ready.sign(&message)).1)?,
        false => f64::INFINITY,
    };
    let (verdict, verify) = timed(|| {
        let key = scheme.verifying_key_from_bytes(public.as_bytes());
        key.map(|key| key.verify(&message, &signature))
    });
    verdict??;
    Ok([keygen, sign, kept, online, verify])
}
