//! One proof system, and the layout of its proofs.

use alloc::vec::Vec;

use mpcith_commit::{Opening, Shape, VectorCommitment};
use mpcith_field::Backend;
use mpcith_field::gf2::Field;

use crate::consistency::Lengths;
use crate::transcript::{IV_LEN, Transcript};

/// A commitment, a transcript, and the dimensions of a statement.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub backend: Backend,
    /// Its depths add up to λ less the grinding bits.
    pub commitment: &'a dyn VectorCommitment,
    pub transcript: &'a dyn Transcript,
    /// The name of the scheme, for transcripts that hash it.
    pub label: &'a str,
    /// ℓ/8.
    pub witness_len: usize,
    /// The degree of QuickSilver: at least 2, and at least that of every constraint.
    pub degree: usize,
}

/// A proof was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidProof;

/// The fields of a proof, in their order.
pub struct Proof<'a> {
    /// `c_1` to `c_(τ-1)`, and then whatever corrects the masks.
    pub corrections: &'a [u8],
    pub u_tilde: &'a [u8],
    pub d: &'a [u8],
    /// `ã_1` on.
    pub coefficients: &'a [u8],
    pub opening: &'a [u8],
    pub chall3: &'a [u8],
    pub iv: &'a [u8],
    pub counter: &'a [u8],
}

impl Proof<'_> {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let Self { corrections, u_tilde, d, coefficients, opening, chall3, iv, counter } = *self;
        [corrections, u_tilde, d, coefficients, opening, chall3, iv, counter].concat()
    }
}

impl Engine<'_> {
    /// GF(2^λ).
    pub fn field(&self) -> Field {
        Field::new(self.backend, self.shape().seed_len)
    }

    /// The bytes of every proof.
    pub fn proof_len(&self) -> usize {
        self.field_lengths().iter().sum()
    }

    /// Most of the heap that a proof takes: a batch of leaves, or lists as long as the witness.
    pub(crate) fn working_set(&self) -> usize {
        let lists = if self.degree > 2 { 9 } else { 3 };
        (lists * 8 * self.witness_len * self.field().size()).max(224 << 10)
    }

    pub(crate) fn shape(&self) -> Shape {
        self.commitment.shape()
    }

    pub(crate) fn lengths(&self) -> Lengths {
        self.transcript.consistency().lengths(self)
    }

    fn field_lengths(&self) -> [usize; 8] {
        let (Shape { seed_len, vectors, .. }, lengths) = (self.shape(), self.lengths());
        [
            (vectors - 1) * lengths.corrected + lengths.mask_corrections,
            lengths.response,
            self.witness_len,
            (self.degree - 1) * seed_len,
            vectors * self.commitment.commitment_len() + self.commitment.nodes_len(),
            seed_len,
            IV_LEN,
            self.transcript.counter_len(),
        ]
    }

    pub(crate) fn parse<'p>(&self, mut bytes: &'p [u8]) -> Result<Proof<'p>, InvalidProof> {
        if bytes.len() != self.proof_len() {
            return Err(InvalidProof);
        }
        let [corrections, u_tilde, d, coefficients, opening, chall3, iv, counter] =
            self.field_lengths().map(|len| bytes.split_off(..len).expect("the lengths add up"));
        Ok(Proof { corrections, u_tilde, d, coefficients, opening, chall3, iv, counter })
    }

    /// The pieces of an opening on the wire, each as (is it commitments, its length). One tree has
    /// its commitments before its nodes; separate trees each have their path and their commitment.
    fn opening_layout(&self) -> Vec<(bool, usize)> {
        let (shape, commitment_len) = (self.shape(), self.commitment.commitment_len());
        if self.commitment.trees() == 1 {
            return [(true, shape.vectors * commitment_len), (false, self.commitment.nodes_len())]
                .into();
        }
        let tree = |i: usize| [(false, shape.depth(i) * shape.seed_len), (true, commitment_len)];
        (0..shape.vectors).flat_map(tree).collect()
    }

    pub(crate) fn encode_opening(&self, opening: &Opening) -> Vec<u8> {
        let mut sources = [&opening.nodes[..], &opening.commitments[..]];
        let take = |(source, len): (bool, usize)| sources[usize::from(source)].split_off(..len);
        self.opening_layout().into_iter().filter_map(take).collect::<Vec<_>>().concat()
    }

    pub(crate) fn decode_opening(&self, mut bytes: &[u8]) -> Opening {
        let mut targets = [Vec::new(), Vec::new()];
        for (target, len) in self.opening_layout() {
            let piece = bytes.split_off(..len).expect("the proof has the right length");
            targets[usize::from(target)].extend_from_slice(piece);
        }
        let [nodes, commitments] = targets;
        Opening { commitments, nodes }
    }
}
