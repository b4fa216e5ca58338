//! Grinding: trying counters until the last challenge passes a proof of work, and its hidden leaves
//! fit an opening.
//!
//! A forger pays for each try as the signer does, so the proof of work stands in for as many bits
//! of the trees. Everything here is public: the verifier could repeat the search.

use alloc::vec::Vec;

use mpcith_commit::{SAMPLES, Shape, Threads, VectorCommitment, fitting_samples};
use mpcith_field::bits::word_at;
use mpcith_symmetric::keccak::Sponge;

use crate::messages::{Counter, LastChallenge};

/// The counters that are tried in one call.
pub const BATCH: usize = 64;

/// A counter with the challenge that it gives.
pub type Candidate = (Counter, LastChallenge);

/// FAEST.Sign (v2.0, Fig. 7.2), lines 19 to 26: the least counter that passes and fits.
///
/// `candidates` is the specification's proof of work. It lists, in order, those of the [`BATCH`]
/// counters from the given one that pass it.
///
/// # Panics
/// If none of the 2^32 counters will do, which [`ends_soon`] rules out.
pub fn grind(
    commitment: &dyn VectorCommitment,
    candidates: impl Fn(Counter) -> Vec<Candidate> + Sync,
) -> Candidate {
    let shape = commitment.shape();
    let fits = |(_, challenge): &Candidate| commitment.fits(&challenge.hidden(shape));
    let attempt = |batch: usize| candidates(Counter((batch * BATCH) as u32)).into_iter().find(fits);
    let batches = 1 << (u32::BITS - BATCH.ilog2());
    Threads::for_shape(shape).find_first(batches, attempt).expect("a counter passes")
}

/// log2 of the most tries that a prover may expect. It has 2^32 counters, and so runs out of them
/// with a chance of about `e^-256`.
pub const MAX_TRIES_BITS: usize = 24;

/// Whether a prover with `zero_bits` of work expects at most `2^MAX_TRIES_BITS` tries. That is judged
/// from a fixed sample, which can take a few milliseconds.
pub fn ends_soon(commitment: &dyn VectorCommitment, zero_bits: usize) -> bool {
    // With fewer that fit, the estimate would be too rough to rely on.
    const FEWEST_FITTING: usize = 16;
    MAX_TRIES_BITS.checked_sub(zero_bits).is_some_and(|spare_bits| {
        let needed = FEWEST_FITTING.max(SAMPLES >> spare_bits);
        fitting_samples(commitment).nth(needed - 1).is_some()
    })
}

/// The proof of work on a hash: the challenge is λ bits of the hash of a prefix, the counter and a
/// domain byte, and its bits that name no leaf must be zero. They are fewer than 64.
pub struct ZeroBits {
    /// It has absorbed a multiple of 8 bytes.
    pub prefix: Sponge,
    pub domain: u8,
    pub shape: Shape,
}

impl ZeroBits {
    /// Whether a challenge of λ bits passes (Fig. 7.2, line 21; Fig. 7.3, line 4).
    #[inline]
    pub fn are_zero(shape: Shape, challenge: &[u8]) -> bool {
        let zero_bits = 8 * challenge.len() - shape.bits();
        word_at(challenge, challenge.len() - 8).leading_zeros() as usize >= zero_bits
    }

    /// The challenge of one counter, or of none for a specification that does not grind.
    pub fn challenge(&self, counter: Option<Counter>) -> LastChallenge {
        let mut hash = self.prefix.clone();
        if let Some(Counter(counter)) = counter {
            hash.absorb(&counter.to_le_bytes());
        }
        LastChallenge(hash.absorb(&[self.domain]).to_vec(self.shape.seed_len()))
    }

    /// What [`grind`] asks for. Inlined, its outputs would be on the stack for the whole proof.
    #[inline(never)]
    pub fn candidates(&self, Counter(first): Counter) -> Vec<Candidate> {
        let mut outputs = [[0; 32]; BATCH];
        self.prefix.finish_counters(first, self.domain, &mut outputs);
        let challenges = outputs.iter().map(|output| &output[..self.shape.seed_len()]);
        let passing = challenges.zip(0..).filter(|(bits, _)| Self::are_zero(self.shape, bits));
        passing.map(|(bits, n)| (Counter(first + n), LastChallenge(bits.into()))).collect()
    }
}
