//! The layout of a signature.

use alloc::vec::Vec;

use mpcith_commit::{Opening, Shape};
use mpcith_field::bits::array;
use mpcith_voleith::messages::{
    Coefficients, Corrections, Counter, LastChallenge, MaskedWitness, ValuesHash,
};

use super::strings::{IV_LEN, IvPre, MaskCorrections};

/// σ, with its fields in their order (FAEST v2.0, Fig. 7.2, line 28).
#[derive(Clone)]
pub(crate) struct Signature<'a> {
    pub c: Corrections<'a>,
    pub c_mult: MaskCorrections,
    pub u_tilde: ValuesHash,
    pub d: MaskedWitness,
    /// `ã_1` on.
    pub a_tilde: Coefficients,
    /// `decom_I`.
    pub opening: Opening,
    pub chall3: LastChallenge,
    pub iv_pre: IvPre,
    /// Only in the versions that grind.
    pub ctr: Option<Counter>,
}

/// The bytes of the fields of one set's signatures.
pub(crate) struct SignatureLayout {
    pub c: usize,
    pub c_mult: usize,
    pub u_tilde: usize,
    pub d: usize,
    pub a_tilde: usize,
    pub shape: Shape,
    /// One leaf's commitment.
    pub commitment: usize,
    /// The nodes of an opening, if it is of one tree.
    pub t_open: Option<usize>,
    pub has_ctr: bool,
}

/// Which part of an [`Opening`] a piece of it is taken from.
#[derive(Clone, Copy)]
enum Part {
    Commitments,
    Nodes,
}

impl SignatureLayout {
    pub fn len(&self) -> usize {
        let opening: usize = self.opening().iter().map(|&(_, len)| len).sum();
        let last = self.shape.seed_len() + IV_LEN + if self.has_ctr { 4 } else { 0 };
        self.c + self.c_mult + self.u_tilde + self.d + self.a_tilde + opening + last
    }

    /// The pieces of an opening, each with its length. One tree has its commitments before its
    /// nodes; separate trees each have their path and then their commitment.
    fn opening(&self) -> Vec<(Part, usize)> {
        let Self { shape, commitment, t_open, .. } = *self;
        let nodes = |count: usize| (Part::Nodes, count * shape.seed_len());
        match t_open {
            Some(t_open) => {
                [(Part::Commitments, shape.vectors() * commitment), nodes(t_open)].into()
            }
            None => (0..shape.vectors())
                .flat_map(|i| [nodes(shape.depth(i)), (Part::Commitments, commitment)])
                .collect(),
        }
    }

    pub fn encode(&self, signature: &Signature) -> Vec<u8> {
        let Signature { c, c_mult, u_tilde, d, a_tilde, opening, chall3, iv_pre, ctr } = signature;
        let mut pieces = Vec::from([&c.0[..], &c_mult.0, &u_tilde.0, &d.0, &a_tilde.0]);
        let mut parts = [&opening.commitments[..], &opening.nodes];
        for (part, len) in self.opening() {
            pieces.extend(parts[part as usize].split_off(..len));
        }
        let ctr = ctr.map(|ctr| ctr.0.to_le_bytes());
        pieces.extend([&chall3.0[..], &iv_pre.0, ctr.as_slice().as_flattened()]);
        pieces.concat()
    }

    /// Every string of the right length is a signature, if not a valid one.
    pub fn decode<'a>(&self, mut bytes: &'a [u8]) -> Option<Signature<'a>> {
        if bytes.len() != self.len() {
            return None;
        }
        let mut take = |len: usize| bytes.split_off(..len).expect("the lengths add up");
        Some(Signature {
            c: Corrections(take(self.c).into()),
            c_mult: MaskCorrections(take(self.c_mult).into()),
            u_tilde: ValuesHash(take(self.u_tilde).into()),
            d: MaskedWitness(take(self.d).into()),
            a_tilde: Coefficients(take(self.a_tilde).into()),
            opening: {
                let mut parts = [Vec::new(), Vec::new()];
                for (part, len) in self.opening() {
                    parts[part as usize].extend_from_slice(take(len));
                }
                let [commitments, nodes] = parts;
                Opening { commitments, nodes }
            },
            chall3: LastChallenge(take(self.shape.seed_len()).into()),
            iv_pre: IvPre(*array(take(IV_LEN), 0)),
            ctr: self.has_ctr.then(|| Counter(u32::from_le_bytes(*array(take(4), 0)))),
        })
    }
}
