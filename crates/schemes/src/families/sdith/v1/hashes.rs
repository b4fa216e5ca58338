//! The hashes and expansions of one signature (SDitH v1.1, sections 3.2.2 and 3.2.3).

use alloc::{sync::Arc, vec::Vec};

use mpcith_commit::{Ggm, Hidden, Salt, VectorCommitment};
use mpcith_field::Backend;
use mpcith_hypercube::{
    Announced, Aux, Broadcasts, Challenges, Commitments, Conventions, FirstDigest, Format,
    LastLeaves, LeafAddress, Records, SecondDigest, Session,
};
use mpcith_symmetric::keccak::{Mode, Output, Part, SingleHash, Sponge};

use super::V1;
use crate::algorithm::Message;
use crate::hypercube::Public;
use crate::sdith::tree;

/// The byte that starts a hash.
#[derive(Clone, Copy)]
enum Domain {
    Commit = 0,
    Hash1 = 1,
    Hash2 = 2,
}

/// ExpandViewChallenge takes each hidden leaf from a word of this many bytes.
const VIEW_WORD_LEN: usize = 8;

pub(in crate::families::sdith) struct Hashes {
    set: V1,
    backend: Backend,
    trees: Ggm,
    seed_h: Vec<u8>,
    salt: Salt,
}

impl Hashes {
    /// The hashes under `salt`, and the rounds that use them.
    pub fn start(
        set: V1,
        backend: Backend,
        key: &Public,
        salt: &Salt,
    ) -> (Arc<Self>, Session<'static>) {
        let (cube, seed_h) = (set.cube(), key.bytes[..set.seed_len()].into());
        let trees = tree::trees(backend, cube.shape(set.seed_len()));
        let hashes = Arc::new(Self { set, backend, trees, seed_h, salt: salt.clone() });
        (hashes.clone(), Session { backend, cube, protocol: key.statement.clone(), format: hashes })
    }

    fn hash(&self, domain: Domain) -> SingleHash {
        let mut hash = SingleHash::new(Mode::sha3(self.set.digest_len()));
        hash.absorb(&[domain as u8]);
        hash
    }

    /// Hash_1. The text also hashes y, and the known answers do not.
    pub fn hash_1(&self, commitments: &Commitments) -> FirstDigest {
        let mut hash = self.hash(Domain::Hash1);
        hash.absorb(&self.seed_h).absorb(self.salt.as_bytes()).absorb_all(&commitments.parts());
        FirstDigest::squeeze(&hash, self.set.digest_len())
    }

    /// ExpandMPCChallenge. The known answers draw every r and then every ε, with `d t` points in
    /// each repetition's.
    pub fn expand_mpc_challenge(&self, h1: &FirstDigest) -> Challenges {
        let (set, len) = (&self.set, self.set.code.coordinates());
        let mut stream = set.xof(h1);
        let r = set.sample_field_elements(self.backend, &mut stream, set.tau * len);
        let epsilon = set.sample_field_elements(self.backend, &mut stream, set.tau * len);
        Challenges::new(interleave([&r, &epsilon], len))
    }

    /// Hash_2.
    pub fn hash_2(&self, message: Message, h1: &FirstDigest, records: &Records) -> SecondDigest {
        let mut hash = self.hash(Domain::Hash2);
        hash.absorb_all(message)
            .absorb(self.salt.as_bytes())
            .absorb(h1)
            .absorb_all(&records.parts());
        SecondDigest::squeeze(&hash, self.set.digest_len())
    }

    /// ExpandViewChallenge.
    pub fn expand_view_challenge(&self, h2: &SecondDigest) -> Hidden {
        self.set.cube().draw_leaves(self.set.xof(h2), VIEW_WORD_LEN)
    }
}

/// The steps of Algorithm 10 that the engine takes for many leaves at once.
impl Format for Hashes {
    fn conventions(&self) -> Conventions {
        Conventions {
            aux: Aux::Share,
            announced: Announced::Sum,
            constant_leaf: self.set.cube().last_leaf(),
        }
    }

    fn commitment(&self) -> (&dyn VectorCommitment, &Salt) {
        (&self.trees, &self.salt)
    }

    /// SampleFieldElements in step 12. The text salts it; the known answers take the seed alone.
    fn expand(&self, _: &[LeafAddress], seeds: &[u8], shares: Output) {
        let mode = Mode::shake(self.set.seed_len());
        let (xof, seeds) =
            (Sponge::new(self.backend, mode), Part::pieces(seeds, self.set.seed_len()));
        self.set.code.group().sample_many(self.backend, mode, &xof, &[seeds], shares);
    }

    /// Step 20: the last leaf draws only `a ‖ b`, so they are the start of its stream.
    fn trim_last(&self, share: &mut [u8]) {
        let code = &self.set.code;
        share.copy_within(..code.pair_len(), code.beaver_ab().start);
        share[..code.witness_len()].fill(0);
        share[code.beaver_c()].fill(0);
    }

    /// Commit in step 24, for the `state` of step 23. The known answers count e and i from 0.
    fn commit_last(&self, last: LastLeaves, out: &mut [u8]) {
        let e: Vec<_> = last.repetitions.flat_map(|e| (e as u16).to_le_bytes()).collect();
        let i = (self.set.cube().last_leaf() as u16).to_le_bytes();
        let parts = [
            Part::pieces(&e, size_of::<u16>()),
            Part::Same(&i),
            Part::pieces(last.seeds, self.set.seed_len()),
            Part::pieces(last.aux, self.set.code.aux_len()),
        ];
        let out = Output::pieces(out, self.set.digest_len());
        Sponge::new(self.backend, Mode::sha3(self.set.digest_len()))
            .absorb_all(&[&[Domain::Commit as u8], self.salt.as_bytes()])
            .finish_many(&parts, out);
    }

    /// What step 34 hashes of each repetition: `broad_plain`, and then `broad_share` of main party
    /// 0 in each dimension. The first dimension is the top bit of a leaf's index.
    fn record(&self, broadcasts: Broadcasts) -> Vec<u8> {
        let code = &self.set.code;
        let len = code.pair_len() + code.beaver_c().len();
        let mut record = Vec::with_capacity(broadcasts.sums.len() + broadcasts.parties.len() / 2);
        let repetitions = broadcasts.parties.chunks_exact(2 * self.set.cube().dimensions * len);
        for (plain, parties) in broadcasts.sums.chunks_exact(code.pair_len()).zip(repetitions) {
            record.extend_from_slice(plain);
            parties.rchunks_exact(2 * len).for_each(|axis| record.extend_from_slice(&axis[..len]));
        }
        record
    }
}

/// Takes pieces of `len` bytes from the two lists in turn.
pub(super) fn interleave([first, second]: [&[u8]; 2], len: usize) -> Vec<u8> {
    let pieces = first.chunks(len).zip(second.chunks(len)).flat_map(<[_; 2]>::from);
    pieces.collect::<Vec<_>>().concat()
}
