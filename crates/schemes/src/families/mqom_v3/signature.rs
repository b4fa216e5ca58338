//! The layout of a signature. It has a fixed length, and no unused bit.

use alloc::vec::Vec;

use mpcith_commit::{Opening, Salt};

use super::grinding::NONCE_LEN;
use super::parameters::Set;

/// What a signature starts with. The responses of all repetitions follow it.
pub(crate) struct Head {
    pub sig_id: Vec<u8>,
    pub salt: Salt,
    pub nonce: u32,
}

/// What is sent of one of [`Set::parts`]. `delta` and `alpha1` have a piece for each repetition.
pub(crate) struct Response {
    pub opening: Opening,
    pub delta: Vec<u8>,
    pub alpha1: Vec<u8>,
}

/// Responses go in rounds of four fields: nodes, the hidden leaves' commitments, `delta` and
/// `alpha1`. Correlated trees have a round for each repetition, and the one tree one for all. This
/// gives the number of rounds for so many repetitions, and the bytes of each field in one.
fn rounds(set: Set, repetitions: usize) -> (usize, [usize; 4]) {
    let len = set.problem.seed_len();
    match set.t_open {
        None => (repetitions, [set.depth * len, 2 * len, set.delta_len(), len]),
        Some(t_open) => {
            (1, [t_open * len, set.tau * 2 * len, set.tau * set.delta_len(), set.tau * len])
        }
    }
}

pub(crate) fn signature_len(set: Set) -> usize {
    let (rounds, lengths) = rounds(set, set.tau);
    3 * set.problem.seed_len() + NONCE_LEN + rounds * lengths.iter().sum::<usize>()
}

impl Head {
    /// Begins a signature.
    pub fn encode(&self, set: Set) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(signature_len(set));
        for field in [&self.sig_id, self.salt.as_bytes(), &self.nonce.to_le_bytes()] {
            bytes.extend_from_slice(field);
        }
        bytes
    }

    /// Takes it off the front of `bytes`, if they have the length of a signature.
    pub fn decode(set: Set, bytes: &mut &[u8]) -> Option<Self> {
        if bytes.len() != signature_len(set) {
            return None;
        }
        let sig_id = bytes.split_off(..2 * set.problem.seed_len())?.into();
        let salt = Salt::new(bytes.split_off(..set.problem.seed_len())?);
        let nonce = u32::from_le_bytes(bytes.split_off(..NONCE_LEN)?.try_into().ok()?);
        Some(Self { sig_id, salt, nonce })
    }
}

impl Response {
    /// Appends it to a signature.
    pub fn encode(&self, set: Set, bytes: &mut Vec<u8>) {
        let Self { opening, delta, alpha1 } = self;
        let (rounds, lengths) = rounds(set, alpha1.len() / set.problem.seed_len());
        let fields = [&opening.nodes, &opening.commitments, delta, alpha1];
        for round in 0..rounds {
            for (field, len) in fields.iter().zip(lengths) {
                bytes.extend_from_slice(&field[round * len..][..len]);
            }
        }
    }

    /// Takes that of so many repetitions off the front of `bytes`.
    pub fn decode(set: Set, repetitions: usize, bytes: &mut &[u8]) -> Option<Self> {
        let (rounds, lengths) = rounds(set, repetitions);
        let mut fields = lengths.map(|len| Vec::with_capacity(rounds * len));
        for _ in 0..rounds {
            for (field, len) in fields.iter_mut().zip(lengths) {
                field.extend_from_slice(bytes.split_off(..len)?);
            }
        }
        let [nodes, commitments, delta, alpha1] = fields;
        Some(Self { opening: Opening { commitments, nodes }, delta, alpha1 })
    }
}
