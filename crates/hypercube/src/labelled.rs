//! Our own format, for any protocol. `docs/reference/hypercube.md` gives it byte for byte.
//!
//! One *tag* binds the format's version, the proof's purpose, the scheme, the public key, the
//! context and the salt. Every hash starts with it, and every cipher's key or IV comes from it.

use alloc::{sync::Arc, vec, vec::Vec};

use mpcith_commit::{Batch, Hidden, Salt, VectorCommitment};
use mpcith_field::Backend;
use mpcith_symmetric::keccak::{Mode, Output, Part, SingleHash, Sponge};
use mpcith_symmetric::prg::{Counter, Prg};

use crate::aggregate::TOGETHER;
use crate::cube::Cube;
use crate::format::{Announced, Aux, Broadcasts, Conventions, Format, LeafAddress, address};
use crate::group::Group;
use crate::lanes::LaneProtocol;
use crate::session::Session;
use crate::values::{ChallengeSeed, Challenges, Commitments, FirstDigest, Records, SecondDigest};

/// Leaf commitments are hashed in blocks of this many, so that even one repetition fills lanes.
const BLOCK: usize = 32;

/// The longest seed, that of level 5.
const MAX_SEED_LEN: usize = 32;

// A block that two batches share would be hashed as two, and so change the format.
const _: () = assert!(Batch::most_leaves(MAX_SEED_LEN, TOGETHER) >= BLOCK);

/// The byte that follows the tag.
#[derive(Clone, Copy)]
enum Domain {
    Trees = 0,
    Shares = 1,
    Block = 2,
    Repetition = 3,
    FirstDigest = 4,
    Challenges = 5,
    Broadcasts = 6,
    SecondDigest = 7,
    Hidden = 8,
}

/// What a proof is bound to.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub purpose: &'a str,
    pub scheme: &'a str,
    pub public_key: &'a [u8],
    pub context: &'a [u8],
    /// Twice as long as a seed.
    pub salt: &'a Salt,
}

/// Version 1 of the format, under one label.
pub struct Labelled {
    backend: Backend,
    cube: Cube,
    group: Group,
    challenge_len: usize,
    digest_len: usize,
    tag: Vec<u8>,
    commitment: Arc<dyn VectorCommitment>,
    tree_salt: Salt,
    prg: Prg,
}

impl Labelled {
    /// The first byte of a signature, and of the first message of an identification.
    pub const VERSION: u8 = 1;

    /// The hashes under `label`, and the rounds that use them.
    pub fn start<'a>(
        backend: Backend,
        cube: Cube,
        commitment: Arc<dyn VectorCommitment>,
        protocol: Arc<dyn LaneProtocol + 'a>,
        label: Label,
    ) -> (Arc<Self>, Session<'a>) {
        let Label { purpose, scheme, public_key, context, salt } = label;
        let salt = salt.as_bytes();
        let (sharing, seed_len) = (protocol.sharing(), salt.len() / 2);
        assert!(seed_len <= MAX_SEED_LEN);
        let mut hash = SingleHash::new(Mode::shake(seed_len));
        hash.absorb(b"mpcith hypercube").absorb(&[Self::VERSION]);
        for field in [purpose.as_bytes(), scheme.as_bytes(), public_key, context, salt] {
            hash.absorb_framed(&[field]);
        }
        let (tag, mut iv) = (hash.to_vec(salt.len()), [0; 16]);
        SingleHash::new(Mode::shake(seed_len))
            .absorb(&tag)
            .absorb(&[Domain::Shares as u8])
            .finish(&mut iv);
        let format = Self {
            backend,
            cube,
            group: sharing.group,
            challenge_len: sharing.challenge_len,
            digest_len: salt.len(),
            commitment,
            tree_salt: Salt::new(&[&tag[..], &[Domain::Trees as u8]].concat()),
            prg: Prg::new(backend, seed_len, Counter::Tweaked, &iv, sharing.share_len),
            tag,
        };
        let hashes = Arc::new(format);
        (hashes.clone(), Session { backend, cube, protocol, format: hashes })
    }

    /// Round 1.
    pub fn first_digest(&self, commitments: &Commitments) -> FirstDigest {
        let mut hash = self.hash(Domain::FirstDigest);
        FirstDigest::squeeze(hash.absorb_all(&commitments.parts()), self.digest_len)
    }

    /// Round 2.
    pub fn challenges(&self, seed: &ChallengeSeed) -> Challenges {
        let mut stream = self.hash(Domain::Challenges).absorb(seed).reader();
        let mut challenges = vec![0; self.cube.repetitions * self.challenge_len];
        self.group.sample(self.backend, &mut stream, &mut challenges);
        Challenges::new(challenges)
    }

    /// Round 3. The message is the concatenation of its parts, and an identification has none.
    pub fn second_digest(
        &self,
        first_digest: &FirstDigest,
        records: &Records,
        message: &[&[u8]],
    ) -> SecondDigest {
        let mut hash = self.hash(Domain::SecondDigest);
        hash.absorb(first_digest).absorb_all(&records.parts()).absorb_all(message);
        SecondDigest::squeeze(&hash, self.digest_len)
    }

    /// Round 4 of a signature: each repetition's hidden leaf.
    pub fn hidden(&self, second_digest: &SecondDigest) -> Hidden {
        let stream = self.hash(Domain::Hidden).absorb(second_digest).reader();
        self.cube.draw_leaves(stream, size_of::<u32>())
    }

    fn hash(&self, domain: Domain) -> SingleHash {
        let mut hash = SingleHash::new(Mode::shake(self.digest_len / 2));
        hash.absorb(&self.tag).absorb(&[domain as u8]);
        hash
    }

    /// [`Self::hash`] as the start of many messages.
    fn hashes(&self, domain: Domain) -> Sponge {
        let mut hash = Sponge::new(self.backend, Mode::shake(self.digest_len / 2));
        hash.absorb(&self.tag).absorb(&[domain as u8]);
        hash
    }

    /// For each of `leaves`, the digest of it and of its equal piece of `bytes`.
    fn digests(&self, domain: Domain, leaves: &[LeafAddress], bytes: &[u8]) -> Vec<u8> {
        let mut digests = vec![0; leaves.len() * self.digest_len];
        let parts = [
            Part::pieces(leaves.as_flattened(), size_of::<LeafAddress>()),
            Part::pieces(bytes, bytes.len() / leaves.len()),
        ];
        self.hashes(domain).finish_many(&parts, Output::pieces(&mut digests, self.digest_len));
        digests
    }
}

impl Format for Labelled {
    fn conventions(&self) -> Conventions {
        Conventions {
            aux: Aux::Offset,
            announced: Announced::Sum,
            constant_leaf: self.cube.last_leaf(),
        }
    }

    fn commitment(&self) -> (&dyn VectorCommitment, &Salt) {
        (&*self.commitment, &self.tree_salt)
    }

    /// AES gives a fixed number of bytes, so elements modulo 251 come from SHAKE.
    fn expand(&self, leaves: &[LeafAddress], seeds: &[u8], shares: Output) {
        if self.group == Group::Xor {
            let tweak = |n: usize| u32::from_le_bytes(leaves[n]);
            return self.prg.expand_tweaked(seeds, tweak, shares.bytes, shares.stride);
        }
        let seed_len = self.digest_len / 2;
        let parts = [
            Part::pieces(leaves.as_flattened(), size_of::<LeafAddress>()),
            Part::pieces(seeds, seed_len),
        ];
        self.group.sample_many(
            self.backend,
            Mode::shake(seed_len),
            &self.hashes(Domain::Shares),
            &parts,
            shares,
        );
    }

    fn condense(&self, batch: &Batch) -> Option<Vec<u8>> {
        let starts = batch.indices.clone().step_by(BLOCK);
        let blocks = batch.vectors.clone().flat_map(|e| starts.clone().map(move |i| address(e, i)));
        Some(self.digests(Domain::Block, &blocks.collect::<Vec<_>>(), batch.commitments))
    }

    fn repetition_hash(&self, repetition: usize) -> Option<Sponge> {
        let mut hash = self.hashes(Domain::Repetition);
        hash.absorb(&address(repetition, 0));
        Some(hash)
    }

    fn record(&self, broadcasts: Broadcasts) -> Vec<u8> {
        let leaves: Vec<_> = broadcasts.repetitions.map(|e| address(e, 0)).collect();
        self.digests(Domain::Broadcasts, &leaves, &broadcasts.parties)
    }
}
