//! SDitH with the paper's trade-offs, in our own format. `docs/reference/hypercube.md` gives it
//! byte for byte.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use mpcith_commit::{Ggm, HalfTree, Salt, VectorCommitment};
use mpcith_field::{Backend, Secret, ct};
use mpcith_hypercube::{Cube, Label, Labelled, Response, SecondDigest, Session};
use mpcith_symmetric::keccak::{Mode, SingleHash};
use mpcith_symmetric::prg::Counter;

use super::code::Code;
use super::parity::Instance;
use super::statement::statement;
use super::witness::{Draw, Solved, Support, solve};
use crate::algorithm::{Algorithm, Coins, Invalid, Message, PublicKey, SecretKey, Sizes};
use crate::hypercube::{Online, Private, Public, Set, draw};

const SEED_LEN: usize = 16;
/// The version, the salt and the second digest.
const HEADER_LEN: usize = 1 + 4 * SEED_LEN;

/// The commitment to the leaves.
#[derive(Clone, Copy)]
pub(super) enum TreeKind {
    Ggm,
    Half,
}

/// A row of parameters.
pub(super) struct Paper {
    pub code: Code,
    pub cube: Cube,
    pub tree: TreeKind,
}

/// The byte that says which part of a key a hash gives.
#[derive(Clone, Copy)]
#[repr(u8)]
enum KeyPart {
    Matrix = b'H',
    Word = b'x',
}

/// The hash that gives one part of a key from its seeds.
fn key_hash(part: KeyPart, name: &str, seeds: &[u8]) -> SingleHash {
    let mut hash = SingleHash::new(Mode::SHAKE128);
    hash.absorb_all(&[b"mpcith sdith", &[Labelled::VERSION, part as u8]]);
    hash.absorb_framed(&[name.as_bytes()]).absorb(seeds);
    hash
}

impl Paper {
    /// H', from its seed.
    fn matrix(&self, backend: Backend, name: &str, seed: &[u8]) -> Vec<u8> {
        let (mut key_and_iv, mut matrix) = ([[0; 16]; 2], vec![0; self.code.matrix_len()]);
        key_hash(KeyPart::Matrix, name, seed).finish(key_and_iv.as_flattened_mut());
        Counter::Tweaked.stream(backend, &key_and_iv[0], &key_and_iv[1], &mut matrix);
        matrix
    }

    /// Key Generation (the paper's Algorithm 5), which has one seed. Our secret key is the public
    /// seed of H' and a secret seed. The first salts the second, so that a guess at a secret seed
    /// can be tried against one key only.
    fn private(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: Secret,
    ) -> Arc<dyn SecretKey> {
        let seed =
            &ct::declassify_copy(&bytes[..SEED_LEN], "the seed of H' is part of the public key");
        let mut stream = key_hash(KeyPart::Word, name, &bytes).reader();
        let position_mask = (self.code.m / self.code.d).next_power_of_two() as u16 - 1;
        let support = Support::draw(&self.code, |draw| {
            let mut word = [0; 2];
            stream.read(&mut word);
            u16::from_le_bytes(word) & if draw == Draw::Position { position_mask } else { 0xff }
        });
        let Solved { statement, syndrome, witness } =
            solve(self.code, backend, &self.matrix(backend, name, seed), &support);
        let public = Public::new(name, self, &[&seed[..], &syndrome].concat(), statement);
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
        let instance = Instance { matrix: &self.matrix(backend, name, seed), syndrome };
        Ok(Public::new(name, self, bytes, statement(self.code, backend, instance)))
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
        HEADER_LEN + self.code.response_lens(cube, SEED_LEN).total()
    }

    /// The paper's Algorithm 6. The steps are those of "Signing" in `docs/reference/hypercube.md`.
    fn sign(&'static self, backend: Backend, key: &Private, coins: Coins<'_>) -> Online {
        let (salt, roots) = draw(self.cube, SEED_LEN, coins);
        let (hashes, session) = self.start(backend, &key.public, &salt);
        // Steps 1 to 4.
        let prover = session.commit(roots, &key.witness);
        let h1 = hashes.first_digest(prover.commitments());
        // Steps 5 and 6.
        let prover = prover.execute(hashes.challenges(&(&h1).into()));

        Box::new(move |message| {
            // Steps 7 and 8.
            let h2 = hashes.second_digest(&h1, prover.records(), message);
            let response = prover.open(&hashes.hidden(&h2)).expect("those leaves exist");
            Signature { salt, h2, response }.serialize()
        })
    }

    /// The paper's Algorithm 7.
    fn verify(
        &self,
        backend: Backend,
        key: &Public,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        let Signature { salt, h2, response } = self.parse(signature)?;
        let (hashes, session) = self.start(backend, key, &salt);
        let hidden = hashes.hidden(&h2);
        let replay = session.replay(&hidden, &response)?;
        let h1 = hashes.first_digest(replay.commitments());
        let records = replay.execute(&hashes.challenges(&(&h1).into()));
        if hashes.second_digest(&h1, &records, message) == h2 { Ok(()) } else { Err(Invalid) }
    }
}

impl Paper {
    /// The hashes under `salt`, and the rounds that use them.
    pub fn start(
        &self,
        backend: Backend,
        key: &Public,
        salt: &Salt,
    ) -> (Arc<Labelled>, Session<'static>) {
        let label = Label {
            purpose: "signature",
            scheme: key.name,
            public_key: &key.bytes,
            context: &[],
            salt,
        };
        let shape = self.cube.shape(SEED_LEN);
        let trees: Arc<dyn VectorCommitment> = match self.tree {
            TreeKind::Ggm => Arc::new(Ggm::new(shape).with_backend(backend)),
            TreeKind::Half => Arc::new(HalfTree::new(shape).with_backend(backend)),
        };
        Labelled::start(backend, self.cube, trees, key.statement.clone(), label)
    }

    pub fn parse(&self, bytes: &[u8]) -> Result<Signature, Invalid> {
        let Some(([Labelled::VERSION, header @ ..], rest)) = bytes.split_at_checked(HEADER_LEN)
        else {
            return Err(Invalid);
        };
        let (salt, h2) = header.split_at(2 * SEED_LEN);
        let response = Response::decode(self.code.response_lens(self.cube, SEED_LEN), rest)?;
        Ok(Signature { salt: Salt::new(salt), h2: SecondDigest::new(h2), response })
    }
}

pub(super) struct Signature {
    pub salt: Salt,
    pub h2: SecondDigest,
    pub response: Response,
}

impl Signature {
    pub fn serialize(&self) -> Vec<u8> {
        let [paths, commitments, aux, sums] = self.response.parts();
        [&[Labelled::VERSION], self.salt.as_bytes(), &self.h2, paths, commitments, aux, sums]
            .concat()
    }
}
