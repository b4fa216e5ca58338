//! The layout of a signature. It has a fixed length, and no unused bit.

use alloc::vec::Vec;

use mpcith_commit::{Opening, Salt};

use super::grinding::NONCE_LEN;
use super::parameters::Set;

/// `delta` and `alpha1` have a piece for each repetition.
pub(crate) struct Signature {
    pub sig_id: Vec<u8>,
    pub salt: Salt,
    pub nonce: u32,
    pub opening: Opening,
    pub delta: Vec<u8>,
    pub alpha1: Vec<u8>,
}

/// After `sig_id ‖ salt ‖ nonce` come rounds of four fields: nodes, the hidden leaves' commitments,
/// `delta` and `alpha1`. Correlated trees have a round for each repetition, and the one tree one for
/// all. This gives the number of rounds, and the bytes of each field in one.
fn rounds(set: Set) -> (usize, [usize; 4]) {
    let len = set.problem.seed_len();
    match set.t_open {
        None => (set.tau, [set.depth * len, 2 * len, set.delta_len(), len]),
        Some(t_open) => {
            (1, [t_open * len, set.tau * 2 * len, set.tau * set.delta_len(), set.tau * len])
        }
    }
}

impl Signature {
    pub fn len(set: Set) -> usize {
        let (rounds, lengths) = rounds(set);
        3 * set.problem.seed_len() + NONCE_LEN + rounds * lengths.iter().sum::<usize>()
    }

    pub fn encode(&self, set: Set) -> Vec<u8> {
        let Self { sig_id, salt, nonce, opening, delta, alpha1 } = self;
        let (nonce, (rounds, lengths)) = (nonce.to_le_bytes(), rounds(set));
        let mut pieces = Vec::from([sig_id, salt.as_bytes(), &nonce]);
        let fields = [&opening.nodes, &opening.commitments, delta, alpha1];
        for round in 0..rounds {
            pieces.extend(
                fields.iter().zip(lengths).map(|(field, len)| &field[round * len..][..len]),
            );
        }
        pieces.concat()
    }

    /// `bytes` may have any length.
    pub fn decode(set: Set, mut bytes: &[u8]) -> Option<Self> {
        let (len, (rounds, lengths)) = (set.problem.seed_len(), rounds(set));
        let sig_id = bytes.split_off(..2 * len)?.into();
        let salt = Salt::new(bytes.split_off(..len)?);
        let nonce = u32::from_le_bytes(bytes.split_off(..NONCE_LEN)?.try_into().ok()?);
        let mut fields = lengths.map(|len| Vec::with_capacity(rounds * len));
        for _ in 0..rounds {
            for (field, len) in fields.iter_mut().zip(lengths) {
                field.extend_from_slice(bytes.split_off(..len)?);
            }
        }
        let [nodes, commitments, delta, alpha1] = fields;
        let opening = Opening { commitments, nodes };
        bytes.is_empty().then_some(Self { sig_id, salt, nonce, opening, delta, alpha1 })
    }
}
