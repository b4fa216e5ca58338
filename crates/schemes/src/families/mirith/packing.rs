//! The signature packing (MiRitH v1.1, Fig. 9): the salt and both digests; each repetition's
//! commitment and path; and in nibbles each one's aux, unless the last leaf is hidden, and S.

use alloc::{vec, vec::Vec};

use mpcith_commit::{Hidden, Opening, Salt};
use mpcith_hypercube::{FirstDigest, Response, SecondDigest};

use super::nibbles;
use super::parameters::Mirith;
use crate::algorithm::Invalid;
use crate::hypercube::Set;

/// What σ has before its responses. Each repetition's i* follows from h2, and decides what is sent.
pub(super) struct Head {
    pub salt: Salt,
    pub h1: FirstDigest,
    pub h2: SecondDigest,
}

impl Mirith {
    pub fn pack(&self, head: &Head, hidden: &Hidden, response: &Response) -> Vec<u8> {
        let (cube, shapes) = (self.cube(), self.shapes());
        let mut bytes = Vec::with_capacity(self.signature_len(cube) + 1);
        bytes.extend([head.salt.as_bytes(), &head.h1, &head.h2].concat());
        let [paths, commitments, aux, s] =
            response.parts().map(|part| part.chunks_exact(part.len() / self.tau));
        for (commitment, path) in commitments.zip(paths) {
            bytes.extend_from_slice(commitment);
            bytes.extend_from_slice(path);
        }
        let mut writer = nibbles::Writer::new(bytes);
        for ((mut aux, s), &leaf) in aux.zip(s).zip(hidden.iter()) {
            if leaf != cube.last_leaf() {
                for shape in shapes.aux() {
                    writer.append(shape, aux.split_off(..shape.bytes()).expect("aux has them all"));
                }
            }
            writer.append(shapes.a, s);
        }
        writer.bytes
    }

    fn path_len(&self) -> usize {
        self.depth * self.seed_len()
    }
}

/// Undoes [`Mirith::pack`], some repetitions at a time.
pub(super) struct Unpacker<'a> {
    set: Mirith,
    /// Of the repetitions that are left.
    hidden: Vec<u32>,
    openings: nibbles::Reader<'a>,
    matrices: nibbles::Reader<'a>,
}

impl<'a> Unpacker<'a> {
    /// `bytes` may have any length.
    pub fn new(set: Mirith, bytes: &'a [u8]) -> Result<(Head, Self), Invalid> {
        let (mut reader, len) = (nibbles::Reader::new(bytes), set.digest_len());
        let salt = Salt::new(reader.bytes(len)?);
        let h1 = FirstDigest::new(reader.bytes(len)?);
        let h2 = SecondDigest::new(reader.bytes(len)?);
        let openings = nibbles::Reader::new(reader.bytes(set.tau * (len + set.path_len()))?);
        let hidden = set.prg_second_challenge(&h2).to_vec();
        Ok((Head { salt, h1, h2 }, Self { set, hidden, openings, matrices: reader }))
    }

    /// The next `count` repetitions, with zeros for an aux that was left out. The last of all must
    /// end the signature.
    pub fn take(&mut self, count: usize) -> Result<(Hidden, Response), Invalid> {
        let (set, shapes) = (self.set, self.set.shapes());
        let hidden: Hidden = self.hidden.drain(..count).collect();
        let mut commitments = Vec::with_capacity(count * set.digest_len());
        let mut nodes = Vec::with_capacity(count * set.path_len());
        let aux_len: usize = shapes.aux().iter().map(|shape| shape.bytes()).sum();
        let (mut aux, mut announced) =
            (vec![0; count * aux_len], vec![0; count * shapes.a.bytes()]);
        let matrices = aux.chunks_exact_mut(aux_len).zip(announced.chunks_mut(shapes.a.bytes()));
        for ((mut aux, s), &leaf) in matrices.zip(hidden.iter()) {
            commitments.extend_from_slice(self.openings.bytes(set.digest_len())?);
            nodes.extend_from_slice(self.openings.bytes(set.path_len())?);
            if leaf != set.cube().last_leaf() {
                for shape in shapes.aux() {
                    let matrix = aux.split_off_mut(..shape.bytes()).expect("aux has them all");
                    self.matrices.read(shape, matrix)?;
                }
            }
            self.matrices.read(shapes.a, s)?;
        }
        if self.hidden.is_empty() {
            self.matrices.finish()?;
        }
        Ok((hidden, Response { opening: Opening { commitments, nodes }, aux, announced }))
    }
}
