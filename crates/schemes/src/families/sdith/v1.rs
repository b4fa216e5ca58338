//! SDitH v1.1, hypercube variant, as its reference code and known answers have it. They depart
//! from the specification's text in most orders and in what is hashed; the comments here state
//! what the answers need.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};
use core::ops::Range;

use mpcith_commit::{Ggm, Salt, VectorCommitment};
use mpcith_field::small::{SIFT_SLACK, keep_below_251};
use mpcith_field::{Backend, Secret, ct};
use mpcith_hypercube::{
    Announced, Aux, Broadcasts, Conventions, Cube, Format, Group, Leaf, Proof, Response, Session,
};
use mpcith_symmetric::keccak::{Mode, Output, Part, Reader, Sponge};

use super::code::Code;
use super::statement::expand;
use super::witness::{Draw, Solved, Support, passes, solve};
use crate::algorithm::{Algorithm, Coins, Invalid, Message, PublicKey, SecretKey, Sizes};
use crate::hypercube::{Private, Public, Set};

#[derive(Clone, Copy)]
pub(super) struct V1 {
    code: Code,
    seed_len: usize,
    cube: Cube,
}

impl V1 {
    pub const fn new(code: Code, seed_len: usize, repetitions: usize) -> Self {
        Self { code, seed_len, cube: Cube::binary(8, repetitions) }
    }

    fn xof(&self, backend: Backend, seed: &[u8]) -> Reader {
        Sponge::new(backend, Mode::shake(self.seed_len)).absorb(seed).reader()
    }

    /// Draws `len` elements from a stream that will be read again. Modulo 251 the stream is read in
    /// blocks, and what is left of the last is lost: a whole further block, if nothing is left.
    fn sample_blocks(&self, backend: Backend, stream: &mut Reader, len: usize) -> Secret {
        let (mut elements, mut filled) = (Secret::zeroed(len), 0);
        if self.code.group() == Group::Xor {
            stream.read(&mut elements);
            return elements;
        }
        let block_len = len + len / 32;
        let mut block = Secret::zeroed(block_len + SIFT_SLACK);
        while filled < len {
            stream.read(&mut block[..block_len]);
            let ends_kept = Group::Mod251.contains(&block[block_len - 1..block_len]);
            let kept = keep_below_251(backend, &mut block, block_len);
            let used = kept.min(len - filled);
            elements[filled..][..used].copy_from_slice(&block[..used]);
            filled += used;
            if filled == len && used == kept && ends_kept {
                stream.read(&mut block[..block_len]);
            }
        }
        elements
    }

    fn matrix(&self, backend: Backend, seed: &[u8]) -> Vec<u8> {
        let mut matrix = vec![0; self.code.matrix_len()];
        self.code.group().sample(backend, &mut self.xof(backend, seed), &mut matrix);
        matrix
    }

    fn public(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<Public>, Invalid> {
        let (seed, syndrome) = bytes.split_at(self.seed_len);
        if !self.code.group().contains(syndrome) {
            return Err(Invalid);
        }
        let statement = expand(self.code, backend, &self.matrix(backend, seed), syndrome);
        Ok(Public::new(name, self, bytes, statement))
    }
}

impl Algorithm for V1 {
    fn sizes(&self) -> Sizes {
        let public_key = self.seed_len + self.code.syndrome_len();
        Sizes {
            public_key,
            secret_key: public_key + self.code.witness_len(),
            signature: self.signature_len(self.cube),
            signature_varies: false,
        }
    }

    /// One stream gives the word and then the seed of H'. Modulo 251 it starts with a tape of 4096
    /// elements for the values.
    fn generate(
        &'static self,
        name: &'static str,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Arc<dyn SecretKey> {
        let mut seed = Secret::zeroed(self.seed_len);
        coins(&mut seed);
        let mut stream = self.xof(backend, &seed);
        let tape_len = if self.code.group() == Group::Xor { 0 } else { 4096 };
        let tape = self.sample_blocks(backend, &mut stream, tape_len);
        let mut tape = tape.iter().copied();
        let support = Support::draw(&self.code, |draw| {
            let mut byte = [0];
            match if draw == Draw::Value { tape.next() } else { None } {
                Some(value) => byte[0] = value,
                None => stream.read(&mut byte),
            }
            byte[0].into()
        });
        stream.read(&mut seed);
        ct::declassify_slice(&seed, "the seed of H' is part of the public key");
        let Solved { statement, syndrome, witness } =
            solve(self.code, backend, &self.matrix(backend, &seed), &support);
        let public = Public::new(name, self, &[&seed[..], &syndrome].concat(), statement);
        Arc::new(Private { bytes: Secret::concat(&[&public.bytes, &witness]), public, witness })
    }

    fn load_secret(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn SecretKey>, Invalid> {
        let (public, witness) = bytes.split_at(self.sizes().public_key);
        ct::declassify_slice(public, "a secret key starts with its public key");
        let public = self.public(name, backend, public)?;
        // Drawn from the whole key, so that no wrong witness can be fitted to it.
        let (group, mut challenge) = (self.code.group(), Secret::zeroed(self.code.pair_len()));
        let mut hash = Sponge::new(backend, Mode::SHAKE256);
        group.sample(
            backend,
            &mut hash.absorb(b"mpcith sdith key check").absorb(bytes).reader(),
            &mut challenge,
        );
        if !group.contains(witness) || !passes(&*public.statement, backend, witness, &challenge) {
            return Err(Invalid);
        }
        Ok(Arc::new(Private { public, bytes: bytes.into(), witness: witness.into() }))
    }

    fn load_public(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn PublicKey>, Invalid> {
        Ok(self.public(name, backend, bytes)?)
    }
}

impl Set for V1 {
    fn cube(&self) -> Cube {
        self.cube
    }

    fn seed_len(&self) -> usize {
        self.seed_len
    }

    fn false_positive(&self) -> f64 {
        self.code.false_positive()
    }

    fn signature_len(&self, cube: Cube) -> usize {
        let (aux, opened) = (self.code.aux_len(), self.code.pair_len());
        4 * self.seed_len + Response::encoded_len(cube, self.seed_len, aux, opened)
    }

    fn session(&self, backend: Backend, key: &Public, salt: &[u8]) -> Session {
        let format = Box::new(Hashes {
            set: *self,
            backend,
            trees: super::tree::trees(backend, self.cube.shape(self.seed_len)),
            matrix_seed: key.bytes[..self.seed_len].into(),
            salt: Salt::new(salt),
        });
        Session { backend, cube: self.cube, protocol: key.statement.clone(), format }
    }

    /// The salt, h2 and the response, but with every α before every β.
    fn encode(&self, salt: &[u8], proof: &Proof) -> Vec<u8> {
        let [nodes, commitments, aux, announced] = proof.response.parts();
        let halves = announced.chunks_exact(self.code.coordinates());
        let mut parts = vec![salt, &proof.second_digest, nodes, commitments, aux];
        parts.extend(halves.clone().step_by(2).chain(halves.skip(1).step_by(2)));
        parts.concat()
    }

    fn verify(
        &self,
        backend: Backend,
        key: &Public,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        let (salt, rest) = signature.split_at_checked(2 * self.seed_len).ok_or(Invalid)?;
        let (digest, rest) = rest.split_at_checked(2 * self.seed_len).ok_or(Invalid)?;
        let session = self.session(backend, key, salt);
        let mut response = Response::decode(&session, rest)?;
        response.announced = interleave(&response.announced, self.code.coordinates());
        session.verify(message, digest, &response)?;
        Ok(())
    }
}

/// Takes pieces of `len` bytes from the two halves of `bytes` in turn.
fn interleave(bytes: &[u8], len: usize) -> Vec<u8> {
    let (first, second) = bytes.split_at(bytes.len() / 2);
    let pieces = first.chunks(len).zip(second.chunks(len)).flat_map(<[_; 2]>::from);
    pieces.collect::<Vec<_>>().concat()
}

struct Hashes {
    set: V1,
    backend: Backend,
    trees: Ggm,
    matrix_seed: Vec<u8>,
    salt: Salt,
}

impl Hashes {
    fn hash(&self, domain: u8) -> Sponge {
        let mut hash = Sponge::new(self.backend, Mode::sha3(self.salt.as_bytes().len()));
        hash.absorb(&[domain]);
        hash
    }
}

impl Format for Hashes {
    fn conventions(&self) -> Conventions {
        Conventions {
            aux: Aux::Share,
            announced: Announced::Sum,
            constant_leaf: self.set.cube.last_leaf(),
            message_in_first_digest: false,
        }
    }

    fn trees(&self) -> (&dyn VectorCommitment, &Salt) {
        (&self.trees, &self.salt)
    }

    /// From the seed alone, with no salt or index.
    fn expand(&self, _: &[Leaf], seeds: &[u8], shares: Output) {
        let (mode, seeds) =
            (Mode::shake(self.set.seed_len), Part::pieces(seeds, self.set.seed_len));
        self.set.code.group().sample_many(
            self.backend,
            mode,
            &Sponge::new(self.backend, mode),
            &[seeds],
            shares,
        );
    }

    /// The last leaf takes its `a ‖ b` from the start of its stream.
    fn trim_last(&self, share: &mut [u8]) {
        let code = &self.set.code;
        share.copy_within(..code.pair_len(), code.masks().start);
        share[..code.witness_len()].fill(0);
        share[code.products()].fill(0);
    }

    fn commit_last(&self, repetitions: Range<usize>, seeds: &[u8], aux: &[u8], out: &mut [u8]) {
        let numbers: Vec<_> = repetitions.flat_map(|e| (e as u16).to_le_bytes()).collect();
        let parts = [
            Part::pieces(&numbers, 2),
            Part::Same(&(self.set.cube.last_leaf() as u16).to_le_bytes()),
            Part::pieces(seeds, self.set.seed_len),
            Part::pieces(aux, self.set.code.aux_len()),
        ];
        self.hash(0)
            .absorb(self.salt.as_bytes())
            .finish_many(&parts, Output::pieces(out, self.salt.as_bytes().len()));
    }

    /// Of the public key it takes only the seed of H'.
    fn first_digest(&self, _: Message<'_>, commitments: &[&[u8]]) -> Vec<u8> {
        let mut hash = self.hash(1);
        hash.absorb(&self.matrix_seed)
            .absorb(self.salt.as_bytes())
            .absorb_all(commitments)
            .to_vec(self.salt.as_bytes().len())
    }

    /// Every `r`, and then every `ε`.
    fn challenges(&self, seed: &[u8]) -> Vec<u8> {
        let (mut stream, len) = (self.set.xof(self.backend, seed), self.set.code.coordinates());
        let [r, epsilon] = [len; 2].map(|len| {
            self.set.sample_blocks(self.backend, &mut stream, self.set.cube.repetitions * len)
        });
        interleave(&[&r[..], &epsilon].concat(), len)
    }

    /// The sums, and then the first party of each axis, from the top bit down.
    fn record(&self, broadcasts: Broadcasts) -> Vec<u8> {
        let code = &self.set.code;
        let len = code.pair_len() + code.products().len();
        let mut record = Vec::with_capacity(broadcasts.sums.len() + broadcasts.parties.len() / 2);
        let repetitions = broadcasts.parties.chunks_exact(2 * self.set.cube.dimensions * len);
        for (sum, parties) in broadcasts.sums.chunks_exact(code.pair_len()).zip(repetitions) {
            record.extend_from_slice(sum);
            parties.rchunks_exact(2 * len).for_each(|axis| record.extend_from_slice(&axis[..len]));
        }
        record
    }

    fn second_digest(
        &self,
        message: Message<'_>,
        first_digest: &[u8],
        records: &[&[u8]],
    ) -> Vec<u8> {
        let mut hash = self.hash(2);
        hash.absorb_all(message)
            .absorb_all(&[self.salt.as_bytes(), first_digest])
            .absorb_all(records)
            .to_vec(self.salt.as_bytes().len())
    }

    fn hidden(&self, second_digest: &[u8]) -> Vec<u32> {
        self.set.cube.draw_leaves(self.set.xof(self.backend, second_digest), 8)
    }
}
