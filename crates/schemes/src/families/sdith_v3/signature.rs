//! The layout of a signature. It is that of the known answers, whose order is not the text's.

use alloc::{vec, vec::Vec};

use mpcith_commit::{Hidden, Opening, Salt};
use mpcith_field::bits::array;
use mpcith_field::gf2::Field;
use mpcith_voleith::messages::{Coefficients, Corrections, Counter, MaskedWitness, ValuesHash};

use super::hashes::ProofDigest;
use super::parameters::{DEGREE, Set};

/// σ, with its fields in their order (Algorithm 3, line 9).
#[derive(Clone)]
pub(super) struct Signature {
    pub salt: Salt,
    pub opening: SortedOpening,
    pub aux: Corrections<'static>,
    pub alpha_plain: ValuesHash,
    pub delta_wit: MaskedWitness,
    /// `α_2` to `α_4`.
    pub alphas: Alphas,
    pub h_piop: ProofDigest,
    pub ctr: Counter,
}

impl Signature {
    fn lengths(set: &Set) -> [usize; 9] {
        let (problem, len) = (set.problem, set.problem.seed_len());
        let [nodes, commitments] = [set.t_open * len, set.tau * 2 * len];
        let [aux, alphas] = [(set.tau - 1) * problem.stream_len(), (DEGREE - 1) * len];
        [
            len,
            nodes,
            commitments,
            aux,
            problem.check_len(),
            problem.witness_len(),
            alphas,
            2 * len,
            4,
        ]
    }

    pub fn len(set: &Set) -> usize {
        Self::lengths(set).iter().sum()
    }

    pub fn encode(&self) -> Vec<u8> {
        let Self { salt, opening, aux, alpha_plain, delta_wit, alphas, h_piop, ctr } = self;
        let (Opening { nodes, commitments }, ctr) = (&opening.0, ctr.0.to_le_bytes());
        let proof = [&aux.0[..], &alpha_plain.0, &delta_wit.0, &alphas.0, &h_piop.0, &ctr];
        [&[salt.as_bytes(), nodes, commitments][..], &proof].concat().concat()
    }

    /// Refuses a string of another length, or with a bit set past the end of `Δwit`.
    pub fn decode(set: &Set, mut bytes: &[u8]) -> Option<Self> {
        if bytes.len() != Self::len(set) {
            return None;
        }
        let take = |len| bytes.split_off(..len).expect("the lengths add up").to_vec();
        let [salt, nodes, commitments, aux, alpha_plain, delta_wit, alphas, h_piop, ctr] =
            Self::lengths(set).map(take);
        if delta_wit[delta_wit.len() - 1] & set.problem.spare_bits() != 0 {
            return None;
        }
        Some(Self {
            salt: Salt::new(&salt),
            opening: SortedOpening(Opening { commitments, nodes }),
            aux: Corrections(aux.into()),
            alpha_plain: ValuesHash(alpha_plain),
            delta_wit: MaskedWitness(delta_wit),
            alphas: Alphas(alphas),
            h_piop: ProofDigest(h_piop),
            ctr: Counter(u32::from_le_bytes(*array(&ctr, 0))),
        })
    }
}

/// Coefficients in the text's order, which is the engine's backwards.
#[derive(Clone)]
pub(super) struct Alphas(pub Vec<u8>);

impl Alphas {
    pub fn new(field: Field, coefficients: &Coefficients) -> Self {
        Self(reversed(field, &coefficients.0))
    }

    pub fn to_coefficients(&self, field: Field) -> Coefficients {
        Coefficients(reversed(field, &self.0))
    }

    /// All but `α_1`, which the verifier solves for.
    pub fn without_first(&self, field: Field) -> Self {
        Self(self.0[field.size()..].into())
    }
}

fn reversed(field: Field, elements: &[u8]) -> Vec<u8> {
    elements.rchunks_exact(field.size()).collect::<Vec<_>>().concat()
}

/// An opening whose commitments go by the rising numbers of their nodes, and not by vector.
#[derive(Clone)]
pub(super) struct SortedOpening(pub Opening);

impl SortedOpening {
    pub fn new(Opening { commitments, nodes }: Opening, hidden: &Hidden) -> Self {
        let len = commitments.len() / hidden.len();
        let sorted: Vec<_> = by_node(hidden).map(|e| &commitments[e * len..][..len]).collect();
        Self(Opening { commitments: sorted.concat(), nodes })
    }

    pub fn by_vector(self, hidden: &Hidden) -> Opening {
        let Opening { commitments: sorted, nodes } = self.0;
        let (len, mut commitments) = (sorted.len() / hidden.len(), vec![0; sorted.len()]);
        for (e, commitment) in by_node(hidden).zip(sorted.chunks_exact(len)) {
            commitments[e * len..][..len].copy_from_slice(commitment);
        }
        Opening { commitments, nodes }
    }
}

/// The vectors, in the order in which the tree has their hidden leaves.
fn by_node(hidden: &Hidden) -> impl Iterator<Item = usize> {
    let mut vectors: Vec<_> = (0..hidden.len()).collect();
    vectors.sort_unstable_by_key(|&e| (hidden[e], e));
    vectors.into_iter()
}
