//! The target-sum encoding: from a message and randomness to one digit per chain.

use mpcith_field::ct::declassify_slice;

use crate::field::{Fp, P, limbs};
use crate::hash::{Hasher, Tweak, pad};
use crate::poseidon::{Block, Family};
use crate::scheme::{Encoding, Params};

/// The most values of rho that a signer tries, as in leanSig. The chance that so many all fail is
/// under 2^-150 for every set.
const MAX_TRIES: u64 = 100_000;
/// Values of rho tried at once.
const BATCH: usize = 8;

/// Randomness, and the digits that it gives a message.
pub struct Codeword {
    /// The randomness.
    pub rho: Vec<Fp>,
    /// A position in each chain.
    pub digits: Vec<usize>,
}

/// Hashes one message under many values of rho.
pub struct Encoder<'a> {
    hasher: &'a Hasher,
    input: [Fp; 24],
    rho_at: usize,
    block: Block,
}

impl<'a> Encoder<'a> {
    /// For this message in this epoch.
    pub fn new(hasher: &'a Hasher, epoch: u32, message: &[u8; 32]) -> Self {
        let (message, tweak) = (limbs::<9>(message), Tweak::message(epoch).limbs());
        let rho = &[Fp::ZERO; 8][..hasher.params().rho];
        let (input, rho_at) = match hasher.params().family {
            Family::One => (pad(&[&message, &hasher.parameter, &tweak, rho]), 16),
            Family::Two => (pad(&[rho, &hasher.parameter, &tweak, &message]), 0),
        };
        Self { hasher, input, rho_at, block: Block::default() }
    }

    /// The first of at most eight values of rho that encodes the message.
    pub(crate) fn first_of(&mut self, candidates: &[Fp]) -> Option<Codeword> {
        let params = self.hasher.params();
        let mut states = [self.input; BATCH];
        let states = &mut states[..candidates.len() / params.rho];
        for (state, rho) in states.iter_mut().zip(candidates.chunks(params.rho)) {
            state[self.rho_at..][..params.rho].copy_from_slice(rho);
        }
        self.hasher.compress(&mut self.block, states);
        let mut digits = Vec::with_capacity(params.chains);
        let found = states.iter().position(|hash| decode(params, hash, &mut digits))?;
        Some(Codeword { rho: candidates[found * params.rho..][..params.rho].into(), digits })
    }

    /// Tries rho number 0, 1, 2 and so on. `derive` fills its slice with consecutive values of
    /// rho, from the given number on.
    pub fn search(mut self, mut derive: impl FnMut(u64, &mut [Fp])) -> Option<Codeword> {
        let mut candidates = vec![Fp::ZERO; BATCH * self.hasher.params().rho];
        (0..MAX_TRIES).step_by(BATCH).find_map(|first| {
            derive(first, &mut candidates);
            declassify_slice(&mut candidates, "rho is published, or else never used again");
            self.first_of(&candidates)
        })
    }
}

/// Writes the digits of a message hash, and says whether they are a codeword.
fn decode(params: &Params, hash: &[Fp], digits: &mut Vec<usize>) -> bool {
    digits.clear();
    match params.encoding {
        Encoding::Octal => {
            for element in &hash[..params.chains.div_ceil(8)] {
                // p - 1 = 127 8^8, so every other value gives eight uniform digits.
                let value = element.value();
                if value == P - 1 {
                    return false;
                }
                digits.extend((0..8).map(|i| ((value / 127) >> (3 * i)) as usize & 7));
            }
            digits.truncate(params.chains);
        }
        Encoding::Integer => {
            let mut words = [0_u32; 5];
            for element in &hash[..5] {
                let mut carry = u64::from(element.value());
                for word in &mut words {
                    carry += u64::from(*word) * u64::from(P);
                    (*word, carry) = (carry as u32, carry >> 32);
                }
            }
            let bits = params.base.ilog2() as usize;
            let digit = |at: usize| (words[at / 32] >> (at % 32)) as usize & (params.base - 1);
            digits.extend((0..params.chains).map(|i| digit(i * bits)));
        }
    }
    digits.iter().sum::<usize>() == params.target
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scheme;

    #[test]
    fn the_one_biased_element_is_rejected() {
        // Four elements give 196 and the fifth 4. The sixth has no digits but zeros either way.
        let full = 127 * 0o77777770;
        let hash = |last| [full, full, full, full, 127 * 4, last].map(Fp::new);
        let params = Scheme::default().params();
        assert!(decode(params, &hash(0), &mut vec![]));
        assert!(!decode(params, &hash(P - 1), &mut vec![]));
    }

    #[test]
    fn the_digits_must_add_up_to_the_target_exactly() {
        // Each hash has one digit that is 4 in a codeword.
        let octal = |digit: u32| [127 * (2 * 8 + digit), 0, 0, 0, 0];
        let params = "lean-test".parse::<Scheme>().unwrap().params();
        let integer = |digit: u32| [0, 0, 0, 0, 2 * 256 + digit];
        let bytes = &Params { encoding: Encoding::Integer, base: 256, ..*params };
        for digit in 3..=5 {
            assert_eq!(decode(params, &octal(digit).map(Fp::new), &mut vec![]), digit == 4);
            assert_eq!(decode(bytes, &integer(digit).map(Fp::new), &mut vec![]), digit == 4);
        }
    }
}
