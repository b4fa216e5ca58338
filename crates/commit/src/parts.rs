//! Expansions and leaf rules, and those of them that FAEST defines.

use alloc::{boxed::Box, vec, vec::Vec};

use mpcith_field::bits::take_column;
use mpcith_field::gf2::leaf_hash;
use mpcith_field::{Backend, Secret};
use mpcith_symmetric::keccak::{Mode, Sponge, Tail, hash_seeds};
use mpcith_symmetric::prg::{Counter, Prg};

use crate::layout::{Place, Shape};

/// How nodes make their children.
pub trait Expansion: Send + Sync {
    /// Writes the left and then the right child of each parent. `places` are the parents' nodes.
    fn expand(&self, places: &[Place], parents: &[u8], children: &mut [u8]);
}

/// How leaves give seeds and commitments.
pub trait LeafRule: Send + Sync {
    /// `entries` says which entry of which vector each of `nodes` is.
    fn commit(&self, entries: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]);
}

/// Gives the PRG that stretches the seeds of a vector to so many bytes.
pub type SeedPrg = Box<dyn Fn(usize, usize) -> Prg + Send + Sync>;

/// The parts of a commitment, under one salt.
pub struct Rules {
    pub(crate) expansion: Box<dyn Expansion>,
    pub(crate) leaf: Box<dyn LeafRule>,
    /// `None` where the scheme stretches seeds in a way of its own.
    pub(crate) seed_prg: Option<SeedPrg>,
}

/// How many leaves go through a rule's scratch space at a time.
pub(crate) const PIECE: usize = 256;

/// Splits sorted `places` into runs of at most [`PIECE`] with the same `key`, each with its start.
pub(crate) fn runs<K: PartialEq>(
    places: &[Place],
    key: impl Fn(Place) -> K,
) -> impl Iterator<Item = (usize, &[Place])> {
    let mut next = 0;
    core::iter::from_fn(move || {
        let (start, first) = (next, key(*places.get(next)?));
        let piece = &places[start..places.len().min(start + PIECE)];
        next += piece.partition_point(|&place| key(place) == first);
        Some((start, &places[start..next]))
    })
}

/// The two children are the halves of a PRG output.
struct PrgExpansion {
    prg: Prg,
    seed_len: usize,
    /// Whether the parent's number, counted from 0, is the tweak.
    tweaked: bool,
}

impl Expansion for PrgExpansion {
    fn expand(&self, places: &[Place], parents: &[u8], children: &mut [u8]) {
        let tweak = |i: usize| if self.tweaked { places[i].serial() - 1 } else { 0 };
        self.prg.expand_tweaked(parents, tweak, children, 2 * self.seed_len);
    }
}

/// FAEST v1 (§5.1): `seed ‖ commitment = H_0(node ‖ iv)`.
struct HashedLeaf {
    backend: Backend,
    seed_len: usize,
    iv: [u8; 16],
}

impl LeafRule for HashedLeaf {
    fn commit(&self, _: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]) {
        let mut tail = Tail::default();
        tail[..16].copy_from_slice(&self.iv);
        hash_seeds(self.backend, self.seed_len, nodes, &tail, seeds, commitments);
    }
}

/// FAEST-EM v2 (Fig. 5.3): the seed is the node, and the commitment is 2λ bits of its PRG output.
struct PrgLeaf {
    prg: Prg,
    seed_len: usize,
    tweak: fn(Place) -> u32,
}

impl LeafRule for PrgLeaf {
    fn commit(&self, entries: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]) {
        seeds.copy_from_slice(nodes);
        self.prg.expand_tweaked(
            nodes,
            |i| (self.tweak)(entries[i]),
            commitments,
            2 * self.seed_len,
        );
    }
}

/// FAEST v2 (Fig. 5.3): the seed is the first λ of 4λ bits of PRG output, and the commitment is
/// their universal hash.
struct UniversalLeaf {
    backend: Backend,
    prg: Prg,
    seed_len: usize,
    /// The hash keys, which the vectors take in turn.
    keys: Vec<u8>,
}

impl LeafRule for UniversalLeaf {
    fn commit(&self, entries: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]) {
        let len = self.seed_len;
        let mut scratch = Secret::zeroed(entries.len().min(PIECE) * 4 * len);
        let outputs = seeds.chunks_mut(PIECE * len).zip(commitments.chunks_mut(PIECE * 3 * len));
        let inputs = entries.chunks(PIECE).zip(nodes.chunks(PIECE * len));
        for ((entries, nodes), (seeds, commitments)) in inputs.zip(outputs) {
            self.prg.expand_tweaked(nodes, |i| entries[i].tree() as u32, &mut scratch, 4 * len);
            take_column(&scratch, 4 * len, 0, len, seeds);
            for (at, run) in runs(entries, Place::tree) {
                let key = &self.keys[run[0].tree() * 3 * len % self.keys.len()..][..3 * len];
                let out = &mut commitments[at * 3 * len..][..run.len() * 3 * len];
                leaf_hash(self.backend, out, key, &scratch[at * 4 * len..]);
            }
        }
    }
}

impl Rules {
    /// FAEST v1, and the one-tree schemes: one IV for everything.
    pub(crate) fn faest_v1(backend: Backend, seed_len: usize, iv: [u8; 16]) -> Self {
        let prg = move |len| Prg::new(backend, seed_len, Counter::BigEndian, &iv, len);
        Self {
            expansion: Box::new(PrgExpansion { prg: prg(2 * seed_len), seed_len, tweaked: false }),
            leaf: Box::new(HashedLeaf { backend, seed_len, iv }),
            seed_prg: Some(Box::new(move |_, len| prg(len))),
        }
    }

    /// FAEST v2 and v3: with `hash_keys` keys for the universal hash, or none for the EM leaf.
    pub(crate) fn faest_v2(backend: Backend, shape: Shape, iv: [u8; 16], hash_keys: usize) -> Self {
        let seed_len = shape.seed_len;
        let prg = |len| {
            Prg::new(backend, seed_len, Counter::Tweaked, &iv, len)
                .with_tweak(shape.leaves() as u32 - 1)
        };
        let leaf: Box<dyn LeafRule> = if hash_keys == 0 {
            Box::new(PrgLeaf {
                prg: prg(2 * seed_len),
                seed_len,
                tweak: |entry| entry.tree() as u32,
            })
        } else {
            let mut keys = vec![0; hash_keys * 3 * seed_len];
            Sponge::new(backend, Mode::shake(seed_len)).absorb(&iv).absorb(&[0]).finish(&mut keys);
            Box::new(UniversalLeaf { backend, prg: prg(4 * seed_len), seed_len, keys })
        };
        Self::tweaked(backend, seed_len, iv, leaf)
    }

    /// FAEST-EM v2's parts over a tree per vector, with a tweak of its own for every node.
    pub(crate) fn salted(backend: Backend, seed_len: usize, salt: &[u8]) -> Self {
        let mut iv = [0; 16];
        Sponge::new(backend, Mode::shake(seed_len))
            .absorb(salt)
            .absorb(b"mpcith ggm 1")
            .finish(&mut iv);
        // Inner nodes have numbers below 2^MAX_DEPTH, so the leaves' tweaks start there.
        let prg = Prg::new(backend, seed_len, Counter::Tweaked, &iv, 2 * seed_len)
            .with_tweak(1 << Shape::MAX_DEPTH);
        Self::tweaked(
            backend,
            seed_len,
            iv,
            Box::new(PrgLeaf { prg, seed_len, tweak: Place::serial }),
        )
    }

    fn tweaked(backend: Backend, seed_len: usize, iv: [u8; 16], leaf: Box<dyn LeafRule>) -> Self {
        let prg = move |len| Prg::new(backend, seed_len, Counter::Tweaked, &iv, len);
        Self {
            expansion: Box::new(PrgExpansion { prg: prg(2 * seed_len), seed_len, tweaked: true }),
            leaf,
            seed_prg: Some(Box::new(move |vector, len| {
                prg(len).with_tweak(1 << 31 | vector as u32)
            })),
        }
    }
}
