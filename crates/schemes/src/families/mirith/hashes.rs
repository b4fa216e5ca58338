//! The generator and the hashes of MiRitH v1.1 (sections 6.3 and 6.5), as its reference code and
//! known answers have them.
//!
//! They depart from the text throughout: the salt goes first, numbers count from 0, and matrices go
//! in with their padding. No hash has a domain separator.

use alloc::{sync::Arc, vec, vec::Vec};
use core::ops::Range;

use mpcith_commit::{Hidden, Roots, Salt, VectorCommitment};
use mpcith_field::Backend;
use mpcith_hypercube::{
    Announced, Aux, Broadcasts, Challenges, Commitments, Conventions, Cube, FirstDigest, Format,
    LastLeaves, LeafAddress, Records, SecondDigest, Session,
};
use mpcith_symmetric::keccak::{Mode, Output, Part, SingleHash, SingleReader, Sponge};

use super::parameters::{Mirith, Variant};
use super::tree::Trees;
use crate::algorithm::Message;
use crate::hypercube::Public;

/// The bytes of a hashed number, and of the word from which a hidden leaf is drawn.
const NUMBER_LEN: usize = size_of::<u32>();

/// The one of PRG_init's two arguments that is present.
pub(super) enum PrgInput<'a> {
    /// A digest in the place of the salt.
    Digest(&'a [u8]),
    Seed(&'a [u8]),
}

impl Mirith {
    /// PRG_init (v1.1, Fig. 10). The text leaves an absent argument out, and the known answers put
    /// zeros for it.
    pub fn prg_init(&self, input: PrgInput) -> SingleHash {
        let (mut prg, zeros) = (SingleHash::new(Mode::SHAKE256), [0; 64]);
        match input {
            PrgInput::Digest(digest) => prg.absorb(digest).absorb(&zeros[..self.seed_len()]),
            PrgInput::Seed(seed) => prg.absorb(&zeros[..self.digest_len()]).absorb(seed),
        };
        prg
    }

    /// The start of Hash_1 and Hash_2, and of the hypercube's Hash_(1,1) and Hash_(2,1).
    pub fn message_hash(&self, salt: &Salt, message: Message) -> MessageHash {
        let mut hash = SingleHash::new(Mode::sha3(self.digest_len()));
        hash.absorb(salt.as_bytes()).absorb_all(message);
        MessageHash { hash, digest_len: self.digest_len() }
    }

    /// PRG_first_challenge (v1.1, Fig. 15).
    pub fn prg_first_challenge(&self, h1: &FirstDigest) -> FirstChallenges {
        let stream = self.prg_init(PrgInput::Digest(h1)).reader();
        FirstChallenges { stream, len: self.shapes().r.bytes() }
    }

    /// PRG_second_challenge (v1.1, Fig. 16).
    pub fn prg_second_challenge(&self, h2: &SecondDigest) -> Hidden {
        self.cube().draw_leaves(self.prg_init(PrgInput::Digest(h2)).reader(), NUMBER_LEN)
    }
}

/// A hash of the salt and the message, and then of something of each repetition in turn.
#[derive(Clone)]
pub(super) struct MessageHash {
    hash: SingleHash,
    digest_len: usize,
}

impl MessageHash {
    pub fn absorb_commitments(&mut self, commitments: &Commitments) -> &mut Self {
        self.hash.absorb_all(&commitments.parts());
        self
    }

    pub fn absorb_records(&mut self, records: &Records) -> &mut Self {
        self.hash.absorb_all(&records.parts());
        self
    }

    /// Hash_1, after all commitments.
    pub fn hash_1(&self) -> FirstDigest {
        FirstDigest::squeeze(&self.hash, self.digest_len)
    }

    /// Hash_2, after all records. The known answers have h1 last.
    pub fn hash_2(&mut self, h1: &FirstDigest) -> SecondDigest {
        SecondDigest::squeeze(self.hash.absorb(h1), self.digest_len)
    }
}

/// Each repetition's R in turn.
pub(super) struct FirstChallenges {
    stream: SingleReader,
    len: usize,
}

impl FirstChallenges {
    pub fn take(&mut self, repetitions: usize) -> Challenges {
        let mut matrices = vec![0; repetitions * self.len];
        self.stream.read(&mut matrices);
        Challenges::new(matrices)
    }
}

/// The hashes within some repetitions of one signature.
pub(super) struct Hashes {
    set: Mirith,
    backend: Backend,
    trees: Trees,
    salt: Salt,
}

impl Hashes {
    /// The hashes under `salt`, and the rounds that use them. The engine sees only `repetitions`,
    /// and counts them from zero.
    pub fn start(
        set: Mirith,
        backend: Backend,
        key: &Public,
        salt: &Salt,
        repetitions: Range<usize>,
    ) -> (Arc<Self>, Session<'static>) {
        let cube = Cube { repetitions: repetitions.len(), ..set.cube() };
        let trees = Trees { backend, shape: cube.shape(set.seed_len()), first: repetitions.start };
        let hashes = Arc::new(Self { set, backend, trees, salt: salt.clone() });
        (hashes.clone(), Session { backend, cube, protocol: key.statement.clone(), format: hashes })
    }

    /// PRG_init and PRG_bytes (v1.1, Fig. 10) under the salt, for each of `seeds`.
    fn prg_bytes(&self, seeds: &[u8], out: Output) {
        let mut prg = Sponge::new(self.backend, Mode::SHAKE256);
        prg.absorb(self.salt.as_bytes())
            .finish_many(&[Part::pieces(seeds, self.set.seed_len())], out);
    }

    /// The start of many hashes.
    fn salted_hash(&self) -> Sponge {
        let mut hash = Sponge::new(self.backend, Mode::sha3(self.set.digest_len()));
        hash.absorb(self.salt.as_bytes());
        hash
    }

    /// In TreePRG (v1.1, Fig. 17) a drawn seed is the root. The known answers put it through the
    /// generator first.
    pub fn roots(&self, drawn: &Roots) -> Roots {
        let (drawn, len) = (drawn.as_bytes(), self.set.seed_len());
        Roots::filled(drawn.len(), |roots| self.prg_bytes(drawn, Output::pieces(roots, len)))
    }

    /// The numbers that the engine's `repetitions` are hashed under.
    fn numbers(&self, repetitions: impl IntoIterator<Item = usize>) -> Vec<u8> {
        let number = |repetition| ((self.trees.first + repetition) as u32).to_le_bytes();
        repetitions.into_iter().flat_map(number).collect()
    }
}

/// The steps of signing that the engine takes for many leaves at once.
impl Format for Hashes {
    /// Leaf 0 adds M_0. The hypercube leaves it out of the hidden leaf's S even so.
    fn conventions(&self) -> Conventions {
        Conventions {
            aux: Aux::Share,
            announced: Announced::HiddenLeaf { with_constants: self.set.variant == Variant::Plain },
            constant_leaf: 0,
        }
    }

    fn commitment(&self) -> (&dyn VectorCommitment, &Salt) {
        (&self.trees, &self.salt)
    }

    /// PRG_shares (v1.1, Fig. 14). Padding is cleared later, in the sums.
    fn expand(&self, _: &[LeafAddress], seeds: &[u8], shares: Output) {
        self.prg_bytes(seeds, shares);
    }

    /// From PRG_shares the last leaf takes only A.
    fn trim_last(&self, share: &mut [u8]) {
        share[self.set.shapes().a.bytes()..].fill(0);
    }

    /// Hash_0 of the last leaf's state, which is its seed and aux.
    fn commit_last(&self, last: LastLeaves, out: &mut [u8]) {
        let aux_len = last.aux.len() / last.repetitions.len();
        let (repetitions, leaf) = (self.numbers(last.repetitions), self.set.cube().last_leaf());
        let parts = [
            Part::pieces(&repetitions, NUMBER_LEN),
            Part::Same(&leaf.to_le_bytes()),
            Part::pieces(last.seeds, self.set.seed_len()),
            Part::pieces(last.aux, aux_len),
        ];
        self.salted_hash().finish_many(&parts, Output::pieces(out, self.set.digest_len()));
    }

    /// The start of the hypercube's Hash_(1,0) (Fig. 7, step 14).
    fn repetition_hash(&self, repetition: usize) -> Option<Sponge> {
        let mut hash = (self.set.variant == Variant::Hypercube).then(|| self.salted_hash())?;
        hash.absorb(&self.numbers([repetition]));
        Some(hash)
    }

    /// The plain scheme hashes every party's S and V into h2. The hypercube first takes Hash_(2,0)
    /// of each axis (Fig. 7, step 21), which has the number of the repetition but not of the axis.
    fn record(&self, broadcasts: Broadcasts) -> Vec<u8> {
        if self.set.variant == Variant::Plain {
            return broadcasts.parties;
        }
        let (dimensions, len) = (self.set.cube().dimensions, self.set.digest_len());
        let axes = broadcasts.repetitions.len() * dimensions;
        let first = broadcasts.repetitions.start;
        let repetitions = self.numbers((0..axes).map(|axis| first + axis / dimensions));
        let parts = [
            Part::pieces(&repetitions, NUMBER_LEN),
            Part::pieces(&broadcasts.parties, broadcasts.parties.len() / axes),
        ];
        let mut digests = vec![0; axes * len];
        self.salted_hash().finish_many(&parts, Output::pieces(&mut digests, len));
        digests
    }
}
