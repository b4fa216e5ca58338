//! SDitH with the paper's trade-offs, in our own format. `docs/hypercube.md` gives it byte for byte.

use alloc::{sync::Arc, vec, vec::Vec};

use mpcith_field::{Backend, Secret, ct};
use mpcith_hypercube::{Cube, Label, Labelled, Proof, Response, Session, Tree};
use mpcith_symmetric::keccak::{Mode, Sponge};
use mpcith_symmetric::prg::Counter;

use super::code::Code;
use super::statement::expand;
use super::witness::{Draw, Solved, Support, solve};
use crate::algorithm::{Algorithm, Coins, Invalid, Message, PublicKey, SecretKey, Sizes};
use crate::hypercube::{Private, Public, Set};

const SEED_LEN: usize = 16;
/// The version, the salt and the second digest.
const HEADER_LEN: usize = 1 + 4 * SEED_LEN;

pub(super) struct Paper {
    code: Code,
    cube: Cube,
    tree: Tree,
}

/// The hash that gives one part of a key from its seeds.
fn key_hash(backend: Backend, part: &[u8], name: &str, seeds: &[u8]) -> Sponge {
    let mut hash = Sponge::new(backend, Mode::SHAKE128);
    hash.absorb_all(&[b"mpcith sdith", &[Labelled::VERSION], part]);
    hash.absorb_framed(&[name.as_bytes()]).absorb(seeds);
    hash
}

impl Paper {
    pub const fn new(code: Code, cube: Cube, tree: Tree) -> Self {
        Self { code, cube, tree }
    }

    fn matrix(&self, backend: Backend, name: &str, seed: &[u8]) -> Vec<u8> {
        let (mut key_and_iv, mut matrix) = ([[0; 16]; 2], vec![0; self.code.matrix_len()]);
        key_hash(backend, b"H", name, seed).finish(key_and_iv.as_flattened_mut());
        Counter::Tweaked.stream(backend, &key_and_iv[0], &key_and_iv[1], &mut matrix);
        matrix
    }

    /// A secret key is the public seed of H' and a secret seed. The first salts the second, so that
    /// a guess at a secret seed can be tried against one key only.
    fn private(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: Secret,
    ) -> Arc<dyn SecretKey> {
        let seed = &bytes[..SEED_LEN];
        ct::declassify_slice(seed, "the seed of H' is part of the public key");
        let mut stream = key_hash(backend, b"x", name, &bytes).reader();
        let position_mask = (self.code.m / self.code.d).next_power_of_two() as u16 - 1;
        let support = Support::draw(&self.code, |draw| {
            let mut word = [0; 2];
            stream.read(&mut word);
            u16::from_le_bytes(word) & if draw == Draw::Position { position_mask } else { 0xff }
        });
        let Solved { statement, syndrome, witness } =
            solve(self.code, backend, &self.matrix(backend, name, seed), &support);
        let public = Public::new(name, self, &[seed, &syndrome].concat(), statement);
        Arc::new(Private { public, bytes, witness })
    }
}

impl Algorithm for Paper {
    fn sizes(&self) -> Sizes {
        Sizes {
            public_key: SEED_LEN + self.code.syndrome_len(),
            secret_key: 2 * SEED_LEN,
            signature: self.signature_len(self.cube),
            signature_varies: false,
        }
    }

    fn generate(
        &'static self,
        name: &'static str,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Arc<dyn SecretKey> {
        let mut bytes = Secret::zeroed(2 * SEED_LEN);
        coins(&mut bytes);
        self.private(name, backend, bytes)
    }

    fn load_secret(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn SecretKey>, Invalid> {
        Ok(self.private(name, backend, bytes.into()))
    }

    fn load_public(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn PublicKey>, Invalid> {
        let (seed, syndrome) = bytes.split_at(SEED_LEN);
        let statement = expand(self.code, backend, &self.matrix(backend, name, seed), syndrome);
        Ok(Public::new(name, self, bytes, statement))
    }
}

impl Set for Paper {
    fn cube(&self) -> Cube {
        self.cube
    }

    fn seed_len(&self) -> usize {
        SEED_LEN
    }

    fn false_positive(&self) -> f64 {
        self.code.false_positive()
    }

    fn signature_len(&self, cube: Cube) -> usize {
        HEADER_LEN
            + Response::encoded_len(cube, SEED_LEN, self.code.aux_len(), self.code.pair_len())
    }

    fn session(&self, backend: Backend, key: &Public, salt: &[u8]) -> Session {
        let label = Label {
            purpose: "signature",
            scheme: key.name,
            public_key: &key.bytes,
            context: &[],
            salt,
        };
        Labelled::session(backend, self.cube, self.tree, key.statement.clone(), label)
    }

    fn encode(&self, salt: &[u8], proof: &Proof) -> Vec<u8> {
        let [nodes, commitments, aux, announced] = proof.response.parts();
        [&[Labelled::VERSION], salt, &proof.second_digest, nodes, commitments, aux, announced]
            .concat()
    }

    fn verify(
        &self,
        backend: Backend,
        key: &Public,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        let Some(([Labelled::VERSION, header @ ..], rest)) = signature.split_at_checked(HEADER_LEN)
        else {
            return Err(Invalid);
        };
        let (salt, digest) = header.split_at(2 * SEED_LEN);
        let session = self.session(backend, key, salt);
        session.verify(message, digest, &Response::decode(&session, rest)?)?;
        Ok(())
    }
}
