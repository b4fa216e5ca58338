//! Signing and verifying in MiRitH v1.1 (sections 3.3 and 3.4).
//!
//! The plain scheme is the cube with one axis, so both variants take the same steps here. Steps are
//! numbered as in the plain scheme's figures, with the hypercube's numbers in brackets.

use alloc::{boxed::Box, vec::Vec};

use mpcith_commit::{Hidden, Opening, Salt};
use mpcith_field::Backend;
use mpcith_hypercube::{Cube, FirstDigest, Response, SecondDigest};

use super::hashes::Hashes;
use super::nibbles;
use super::parameters::{Mirith, Shapes};
use crate::algorithm::{Coins, Invalid, Message};
use crate::hypercube::{Online, Private, Public, Set, draw};

/// σ.
pub(super) struct Signature {
    pub salt: Salt,
    pub h1: FirstDigest,
    pub h2: SecondDigest,
    /// Each repetition's i*. They are not sent, but follow from h2 and decide what is.
    pub hidden: Hidden,
    /// Each repetition's open states, and its hidden leaf's commitment and S.
    pub response: Response,
}

impl Set for Mirith {
    /// Sign (v1.1, Fig. 5) and SignHypercube (Fig. 7).
    fn sign(&'static self, backend: Backend, key: &Private, coins: Coins<'_>) -> Online {
        // Phase 1, steps 1 to 8 [1 to 14]: the trees, the shares, aux and the commitments.
        let (salt, seeds) = draw(self.cube(), self.seed_len(), coins);
        let (hashes, session) = Hashes::start(*self, backend, &key.public, &salt);
        let prover = session.commit(hashes.roots(&seeds), &key.witness);

        Box::new(move |message| {
            // Phase 2, steps 9 and 10 [15 and 16].
            let h1 = hashes.hash_1(message, prover.commitments());
            let r = hashes.prg_first_challenge(&h1);
            // Phase 3, steps 11 to 14 [17 to 21]: every party's S and V.
            let prover = prover.execute(r);
            // Phase 4, steps 15 and 16 [22 and 23].
            let h2 = hashes.hash_2(message, &h1, prover.records());
            let hidden = self.prg_second_challenge(&h2);
            // Phase 5, step 17 [24].
            let response = prover.open(&hidden).expect("the challenge names leaves that exist");
            self.pack(&Signature { salt, h1, h2, hidden, response })
        })
    }

    /// Verif (v1.1, Fig. 6) and VerifHypercube (Fig. 8).
    ///
    /// The text recomputes both digests at the end. We check h1 before the parties run, which
    /// accepts the same signatures, and makes it the same whether h2 takes h1 or h1'.
    fn verify(
        &self,
        backend: Backend,
        key: &Public,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        // Steps 1 and 2 [1].
        let Signature { salt, h1, h2, hidden, response } = self.unpack(signature)?;
        let (hashes, session) = Hashes::start(*self, backend, key, &salt);
        let r = hashes.prg_first_challenge(&h1);
        // The commitments of step 4, and step 8 [2, 3 and 10].
        let replay = session.replay(&hidden, &response)?;
        if hashes.hash_1(message, replay.commitments()) != h1 {
            return Err(Invalid);
        }
        // Steps 3 to 7 [4 to 9].
        let records = replay.execute(&r);
        // Steps 9 and 10 [11 and 12].
        if hashes.hash_2(message, &h1, &records) == h2 { Ok(()) } else { Err(Invalid) }
    }

    fn cube(&self) -> Cube {
        self.cube()
    }

    fn seed_len(&self) -> usize {
        self.seed_len()
    }

    /// Every row of R must be orthogonal to a column that is not zero: `16^-s`.
    fn false_positive(&self) -> f64 {
        1.0 / (1_u64 << (4 * self.s)) as f64
    }

    fn signature_len(&self, cube: Cube) -> usize {
        let Shapes { alpha, k, c, a, .. } = self.shapes();
        let nibbles = alpha.entries() + k.entries() + c.entries() + a.entries();
        let opening = self.digest_len() + cube.depth() * self.seed_len();
        3 * self.digest_len()
            + cube.repetitions * opening
            + (cube.repetitions * nibbles).div_ceil(2)
    }
}

impl Mirith {
    /// The signature packing (v1.1, Fig. 9): the salt and both digests; each repetition's
    /// commitment and path; and in nibbles each one's aux, unless the last leaf is hidden, and S.
    pub fn pack(&self, signature: &Signature) -> Vec<u8> {
        let Signature { salt, h1, h2, hidden, response } = signature;
        let (cube, shapes) = (self.cube(), self.shapes());
        let mut bytes = Vec::with_capacity(self.signature_len(cube) + 1);
        bytes.extend([salt.as_bytes(), h1, h2].concat());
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

    /// Undoes [`Self::pack`], with zeros for an aux that was left out.
    pub fn unpack(&self, bytes: &[u8]) -> Result<Signature, Invalid> {
        let (mut reader, shapes) = (nibbles::Reader::new(bytes), self.shapes());
        let salt = Salt::new(reader.bytes(self.digest_len())?);
        let h1 = FirstDigest::new(reader.bytes(self.digest_len())?);
        let h2 = SecondDigest::new(reader.bytes(self.digest_len())?);
        let mut opening = Opening { commitments: Vec::new(), nodes: Vec::new() };
        for _ in 0..self.tau {
            opening.commitments.extend_from_slice(reader.bytes(self.digest_len())?);
            opening.nodes.extend_from_slice(reader.bytes(self.depth * self.seed_len())?);
        }
        let hidden = self.prg_second_challenge(&h2);
        let (mut aux, mut announced) = (Vec::new(), Vec::new());
        for &leaf in hidden.iter() {
            for shape in shapes.aux() {
                let matrix = grow(&mut aux, shape.bytes());
                if leaf != self.cube().last_leaf() {
                    reader.read(shape, matrix)?;
                }
            }
            reader.read(shapes.a, grow(&mut announced, shapes.a.bytes()))?;
        }
        reader.finish()?;
        Ok(Signature { salt, h1, h2, hidden, response: Response { opening, aux, announced } })
    }
}

/// Appends so many zeros, and gives them.
fn grow(bytes: &mut Vec<u8>, len: usize) -> &mut [u8] {
    let start = bytes.len();
    bytes.resize(start + len, 0);
    &mut bytes[start..]
}
