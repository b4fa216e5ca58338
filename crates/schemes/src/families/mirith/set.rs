//! MiRitH's keys and the order of bytes in its signatures.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use mpcith_commit::{Opening, Salt};
use mpcith_field::{Backend, Secret, ct};
use mpcith_hypercube::{Cube, Proof, Response, Session};
use mpcith_symmetric::keccak::{Output, Part, Reader};

use super::hashes::{Hashes, prg};
use super::nibbles;
use super::statement::{Problem, Shapes, Span, Statement};
use crate::algorithm::{Algorithm, Coins, Invalid, Message, PublicKey, SecretKey, Sizes};
use crate::hypercube::{Private, Public, Set};

pub(super) struct Mirith {
    shapes: Shapes,
    seed_len: usize,
    cube: Cube,
    plain: bool,
}

impl Mirith {
    pub const fn flat(problem: Problem, s: usize, depth: usize, repetitions: usize) -> Self {
        let cube = Cube::flat(depth, repetitions);
        Self { shapes: Shapes::new(problem, s), seed_len: problem.seed_len, cube, plain: true }
    }

    pub const fn hypercube(problem: Problem, s: usize, depth: usize, repetitions: usize) -> Self {
        let cube = Cube::binary(depth, repetitions);
        Self { cube, plain: false, ..Self::flat(problem, s, depth, repetitions) }
    }

    fn key_stream(&self, backend: Backend, seed: &[u8]) -> Reader {
        prg(backend, &[0; 64][..2 * self.seed_len]).absorb(seed).reader()
    }

    fn span(&self, backend: Backend, seed: &[u8]) -> Span {
        let mut matrices = vec![0; self.shapes.alpha.rows * self.shapes.m.bytes()];
        self.key_stream(backend, seed).read(&mut matrices);
        Span::new(self.shapes, &matrices)
    }

    /// The key of two seeds: first the secret one, then the public one.
    fn private(&'static self, name: &'static str, backend: Backend, seeds: &[u8]) -> Private {
        let (Shapes { alpha, k, e_right, m, .. }, seeds) =
            (self.shapes, seeds.split_at(self.seed_len));
        ct::declassify_slice(seeds.1, "the second seed is part of the public key");
        let mut secret = Secret::zeroed(alpha.bytes() + k.bytes() + e_right.bytes());
        self.key_stream(backend, seeds.0).read(&mut secret);
        let mut rest = &mut secret[..];
        for shape in [alpha, k, e_right] {
            shape.clear_padding(rest.split_off_mut(..shape.bytes()).expect("it has room"), 1);
        }
        let span = self.span(backend, seeds.1);
        let offset = span.offset(backend, &secret);
        ct::declassify_slice(&offset, "M_0 is part of the public key");
        let mut encoded = nibbles::Writer::new(seeds.1.into());
        encoded.append(m, &offset);
        let public =
            Public::new(name, self, &encoded.bytes, Arc::new(Statement::new(span, &offset)));
        let witness = secret[..alpha.bytes() + k.bytes()].into();
        Private { bytes: Secret::concat(&[seeds.0, &public.bytes]), public, witness }
    }
}

impl Algorithm for Mirith {
    fn sizes(&self) -> Sizes {
        let public_key = self.seed_len + self.shapes.m.entries().div_ceil(2);
        Sizes {
            public_key,
            secret_key: self.seed_len + public_key,
            signature: self.signature_len(self.cube),
            signature_varies: true,
        }
    }

    fn generate(
        &'static self,
        name: &'static str,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Arc<dyn SecretKey> {
        let mut seeds = Secret::zeroed(2 * self.seed_len);
        seeds.chunks_exact_mut(self.seed_len).for_each(coins);
        Arc::new(self.private(name, backend, &seeds))
    }

    fn load_secret(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn SecretKey>, Invalid> {
        let key = self.private(name, backend, &bytes[..2 * self.seed_len]);
        let matches = ct::declassify(ct::equal(&key.bytes, bytes), "whether a key is valid");
        if matches { Ok(Arc::new(key)) } else { Err(Invalid) }
    }

    fn load_public(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn PublicKey>, Invalid> {
        let (mut reader, mut offset) =
            (nibbles::Reader::new(bytes), vec![0; self.shapes.m.bytes()]);
        let seed = reader.bytes(self.seed_len)?;
        reader.read(self.shapes.m, &mut offset)?;
        reader.finish()?;
        let statement = Statement::new(self.span(backend, seed), &offset);
        Ok(Public::new(name, self, bytes, Arc::new(statement)))
    }
}

impl Set for Mirith {
    fn cube(&self) -> Cube {
        self.cube
    }

    fn seed_len(&self) -> usize {
        self.seed_len
    }

    /// Every row of R must be orthogonal to a column that is not zero.
    fn false_positive(&self) -> f64 {
        1.0 / (1_u64 << (4 * self.shapes.r.rows)) as f64
    }

    fn signature_len(&self, cube: Cube) -> usize {
        let Shapes { alpha, k, c, a, .. } = self.shapes;
        let nibbles = alpha.entries() + k.entries() + c.entries() + a.entries();
        let seeds = 6 + cube.repetitions * (2 + cube.depth());
        seeds * self.seed_len + (cube.repetitions * nibbles).div_ceil(2)
    }

    fn session(&self, backend: Backend, key: &Public, salt: &[u8]) -> Session {
        let Self { cube, plain, shapes, seed_len } = *self;
        let trees = super::tree::trees(backend, cube.shape(seed_len));
        let format =
            Box::new(Hashes { backend, cube, plain, shapes, trees, salt: Salt::new(salt) });
        Session { backend, cube, protocol: key.statement.clone(), format }
    }

    fn derive_roots(&self, backend: Backend, salt: &[u8], seeds: &mut [u8]) {
        let (drawn, len) = (Secret::from(&*seeds), self.seed_len);
        prg(backend, salt).finish_many(&[Part::pieces(&drawn, len)], Output::pieces(seeds, len));
    }

    /// The salt and both digests; each repetition's commitment and path; and in nibbles each
    /// repetition's `aux`, unless the last leaf is hidden, and S.
    fn encode(&self, salt: &[u8], proof: &Proof) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.signature_len(self.cube) + 1);
        bytes.extend([salt, &proof.first_digest, &proof.second_digest].concat());
        let [paths, commitments, aux, announced] = proof
            .response
            .parts()
            .map(|part| part.chunks_exact(part.len() / self.cube.repetitions));
        for (commitment, path) in commitments.zip(paths) {
            bytes.extend_from_slice(commitment);
            bytes.extend_from_slice(path);
        }
        let mut writer = nibbles::Writer::new(bytes);
        for ((mut aux, announced), &hidden) in aux.zip(announced).zip(&proof.hidden) {
            for shape in self.shapes.aux().into_iter().filter(|_| hidden != self.cube.last_leaf()) {
                writer.append(shape, aux.split_off(..shape.bytes()).expect("aux has them all"));
            }
            writer.append(self.shapes.a, announced);
        }
        writer.bytes
    }

    fn verify(
        &self,
        backend: Backend,
        key: &Public,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        let (mut reader, len) = (nibbles::Reader::new(signature), 2 * self.seed_len);
        let (salt, first, second) = (reader.bytes(len)?, reader.bytes(len)?, reader.bytes(len)?);
        let session = self.session(backend, key, salt);
        let mut opening = Opening { commitments: Vec::new(), nodes: Vec::new() };
        for _ in 0..self.cube.repetitions {
            opening.commitments.extend_from_slice(reader.bytes(len)?);
            opening.nodes.extend_from_slice(reader.bytes(self.cube.depth() * self.seed_len)?);
        }
        let (mut aux, mut announced) = (Vec::new(), Vec::new());
        for hidden in session.format.hidden(second) {
            for shape in self.shapes.aux() {
                let matrix = grow(&mut aux, shape.bytes());
                if !session.withholds_aux(hidden) {
                    reader.read(shape, matrix)?;
                }
            }
            reader.read(self.shapes.a, grow(&mut announced, self.shapes.a.bytes()))?;
        }
        reader.finish()?;
        let recomputed = session.verify(message, second, &Response { opening, aux, announced })?;
        if recomputed == first { Ok(()) } else { Err(Invalid) }
    }
}

/// Appends so many zeros, and gives them.
fn grow(bytes: &mut Vec<u8>, len: usize) -> &mut [u8] {
    let start = bytes.len();
    bytes.resize(start + len, 0);
    &mut bytes[start..]
}
