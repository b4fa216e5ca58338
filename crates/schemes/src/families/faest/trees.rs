//! The commitments of FAEST and its relatives, and the PRGs that stretch their seeds.

use alloc::{boxed::Box, vec::Vec};

use mpcith_commit::parts::{Expansion, LeafRule, Place, PrgExpansion, RUN, Recipe, Rules, runs};
use mpcith_commit::{Bavc, Ggm, HalfTree, Roots, Salt, Shape, VectorCommitment};
use mpcith_field::gf2::leaf_hash;
use mpcith_field::{Backend, Secret};
use mpcith_symmetric::keccak::{Mode, SingleHash, hash_seeds};
use mpcith_symmetric::prg::{Counter, Prg};
use mpcith_voleith::StreamPrgs;

use super::hashes::Domain;
use super::strings::{IV_LEN, Iv, RootSeed};

/// The parameters of a set with a tree for each vector.
#[derive(Clone, Copy)]
pub(crate) struct ManyTrees {
    pub lambda: usize,
    pub tau: usize,
}

/// The parameters of a set with all vectors in one tree.
#[derive(Clone, Copy)]
pub(crate) struct OneTree {
    pub lambda: usize,
    pub tau: usize,
    /// The bits of the last challenge that must be zero.
    pub w_grind: usize,
    /// The most nodes of an opening.
    pub t_open: usize,
}

/// τ vectors of λ-bit seeds, for a last challenge whose top `w_grind` bits name no leaf.
pub(crate) const fn shape(lambda: usize, tau: usize, w_grind: usize) -> Shape {
    Shape::of_row(lambda / 8, tau, lambda - w_grind)
}

/// The vectors of a set, and how it commits to them.
#[derive(Clone, Copy)]
pub(crate) struct Trees {
    pub shape: Shape,
    /// For one tree.
    pub t_open: Option<usize>,
    build: fn(Backend, &Self) -> Box<dyn VectorCommitment>,
    /// For each vector, the PRG that stretches its seeds to so many bytes.
    stream_prgs: fn(Backend, Shape, &Iv, usize) -> StreamPrgs,
}

impl Trees {
    /// FAEST v1.1, section 5.1.
    pub const fn v1(ManyTrees { lambda, tau }: ManyTrees) -> Self {
        let build =
            |backend, trees: &Self| Box::new(Ggm::from_recipe(backend, trees.shape, V1)) as _;
        Self { shape: shape(lambda, tau, 0), t_open: None, build, stream_prgs: v1_streams }
    }

    /// "One Tree to Rule Them All": FAEST v1's nodes and leaves in one tree.
    pub const fn one_tree(row: OneTree) -> Self {
        Self::interleaved(row, |backend, trees| trees.bavc(backend, V1), v1_streams)
    }

    /// FAEST v2.0, section 5.2, with a key of the leaf hash for each vector.
    pub const fn v2(row: OneTree) -> Self {
        const RECIPE: Recipe = Recipe {
            commitment_seeds: 3,
            rules: |backend, shape, salt| {
                UniversalLeaf::rules(backend, shape, salt, shape.vectors())
            },
        };
        Self::interleaved(row, |backend, trees| trees.bavc(backend, RECIPE), v2_streams)
    }

    /// FAEST v3, with one key of the leaf hash for all vectors.
    pub const fn v3(row: OneTree) -> Self {
        const RECIPE: Recipe = Recipe {
            commitment_seeds: 3,
            rules: |backend, shape, salt| UniversalLeaf::rules(backend, shape, salt, 1),
        };
        Self::interleaved(row, |backend, trees| trees.bavc(backend, RECIPE), v2_streams)
    }

    /// FAEST-EM v2 and v3, with no leaf hash.
    pub const fn em(row: OneTree) -> Self {
        const RECIPE: Recipe = Recipe {
            commitment_seeds: 2,
            rules: |backend, shape, salt| Bavc::rules_under(backend, shape, &Iv::of(salt).0),
        };
        Self::interleaved(row, |backend, trees| trees.bavc(backend, RECIPE), v2_streams)
    }

    /// [`Ggm::new`], with streams as in FAEST v2 under its own IV.
    pub const fn ggm(shape: Shape) -> Self {
        Self {
            shape,
            t_open: None,
            build: |backend, trees| Box::new(Ggm::new(trees.shape).with_backend(backend)),
            stream_prgs: |backend, shape, iv, len| {
                v2_streams(backend, shape, &Iv(Ggm::iv(shape, &iv.salt())), len)
            },
        }
    }

    /// [`HalfTree::new`], with streams as in FAEST v1 under an IV for each tree.
    pub const fn half(shape: Shape) -> Self {
        Self {
            shape,
            t_open: None,
            build: |backend, trees| Box::new(HalfTree::new(trees.shape).with_backend(backend)),
            stream_prgs: |backend, shape, iv, len| {
                let ivs = HalfTree::new(shape).with_backend(backend).spare_ivs(&iv.salt());
                Box::new(move |i| v1_prg(backend, shape, &Iv(ivs[i]), len))
            },
        }
    }

    pub fn commitment(&self, backend: Backend) -> Box<dyn VectorCommitment> {
        (self.build)(backend, self)
    }

    pub fn stream_prgs(&self, backend: Backend, iv: &Iv, len: usize) -> StreamPrgs {
        (self.stream_prgs)(backend, self.shape, iv, len)
    }

    /// One tree grows from `r`, and separate trees from its PRG output (v1.1, Fig. 5.4, line 1).
    pub fn roots(&self, backend: Backend, RootSeed(r): &RootSeed, iv: &Iv) -> Roots {
        match self.t_open {
            Some(_) => Roots::new(r),
            None => Roots::filled(self.shape.vectors() * r.len(), |roots| {
                Counter::BigEndian.stream(backend, r, &iv.0, roots);
            }),
        }
    }

    const fn interleaved(
        OneTree { lambda, tau, w_grind, t_open }: OneTree,
        build: fn(Backend, &Self) -> Box<dyn VectorCommitment>,
        stream_prgs: fn(Backend, Shape, &Iv, usize) -> StreamPrgs,
    ) -> Self {
        Self { shape: shape(lambda, tau, w_grind), t_open: Some(t_open), build, stream_prgs }
    }

    fn bavc(&self, backend: Backend, recipe: Recipe) -> Box<dyn VectorCommitment> {
        let t_open = self.t_open.expect("one tree has a threshold");
        Box::new(Bavc::from_recipe(backend, self.shape, t_open, recipe))
    }
}

/// FAEST v1's PRG, which has no tweak.
fn v1_prg(backend: Backend, shape: Shape, iv: &Iv, len: usize) -> Prg {
    Prg::new(backend, shape.seed_len(), Counter::BigEndian, &iv.0, len)
}

fn v1_streams(backend: Backend, shape: Shape, iv: &Iv, len: usize) -> StreamPrgs {
    let prg = v1_prg(backend, shape, iv, len);
    Box::new(move |_| prg.clone())
}

/// Vector `i` has the tweak `i + 2^31` (v2.0, Fig. 5.8, line 4).
fn v2_streams(backend: Backend, shape: Shape, iv: &Iv, len: usize) -> StreamPrgs {
    let prg = Prg::new(backend, shape.seed_len(), Counter::Tweaked, &iv.0, len);
    Box::new(move |i| prg.clone().with_tweak(i as u32 + (1 << 31)))
}

/// VC.Commit (v1.1, Fig. 5.1): one IV for every node and leaf.
const V1: Recipe = Recipe {
    commitment_seeds: 2,
    rules: |backend, shape, salt| {
        let (iv, seed_len) = (Iv::of(salt), shape.seed_len());
        Rules {
            expansion: Box::new(UntweakedExpansion(v1_prg(backend, shape, &iv, 2 * seed_len))),
            leaf: Box::new(HashedLeaf { backend, seed_len, iv }),
        }
    },
};

/// The children are the halves of 2λ bits of PRG output.
struct UntweakedExpansion(Prg);

impl Expansion for UntweakedExpansion {
    fn expand(&self, places: &[Place], parents: &[u8], children: &mut [u8]) {
        self.0.expand(parents, children, children.len() / places.len());
    }
}

/// `sd ‖ com = H_0(node ‖ iv)`.
struct HashedLeaf {
    backend: Backend,
    seed_len: usize,
    iv: Iv,
}

impl LeafRule for HashedLeaf {
    fn commit(&self, _: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]) {
        let mut tail = [Domain::Leaves as u8; IV_LEN + 1];
        tail[..IV_LEN].copy_from_slice(&self.iv.0);
        hash_seeds(self.backend, self.seed_len, nodes, &tail, seeds, commitments);
    }
}

/// FAEST.LeafCommit (v2.0, Fig. 5.3): the seed is the first λ of 4λ bits of PRG output, and the
/// commitment is their FAEST.LeafHash.
struct UniversalLeaf {
    backend: Backend,
    seed_len: usize,
    /// With the tweak `L - 1`, to which a leaf adds the number of its vector.
    prg: Prg,
    /// The keys `uhash_i`, which the vectors take in turn.
    uhash: Vec<u8>,
}

impl UniversalLeaf {
    /// BAVC.Commit (v2.0, Fig. 5.4), lines 2, 7 and 11, with so many keys.
    fn rules(backend: Backend, shape: Shape, salt: &Salt, keys: usize) -> Rules {
        let (Iv(iv), seed_len) = (Iv::of(salt), shape.seed_len());
        let mut h0 = SingleHash::new(Mode::shake(seed_len));
        let uhash = h0.absorb(&iv).absorb(&[Domain::Leaves as u8]).to_vec(keys * 3 * seed_len);
        let prg = Prg::new(backend, seed_len, Counter::Tweaked, &iv, 4 * seed_len)
            .with_tweak(shape.leaves() as u32 - 1);
        Rules {
            expansion: Box::new(PrgExpansion::new(backend, seed_len, &iv)),
            leaf: Box::new(Self { backend, seed_len, prg, uhash }),
        }
    }
}

impl LeafRule for UniversalLeaf {
    fn commit(&self, leaves: &[Place], nodes: &[u8], seeds: &mut [u8], commitments: &mut [u8]) {
        let len = self.seed_len;
        let mut x = Secret::zeroed(leaves.len().min(RUN) * 4 * len);
        let inputs = leaves.chunks(RUN).zip(nodes.chunks(RUN * len));
        let outputs = seeds.chunks_mut(RUN * len).zip(commitments.chunks_mut(RUN * 3 * len));
        for ((leaves, nodes), (seeds, commitments)) in inputs.zip(outputs) {
            self.prg.expand_tweaked(nodes, |n| leaves[n].tree() as u32, &mut x, 4 * len);
            for (at, run) in runs(leaves, Place::tree) {
                let uhash = &self.uhash[run[0].tree() * 3 * len % self.uhash.len()..][..3 * len];
                let commitments = &mut commitments[at * 3 * len..][..run.len() * 3 * len];
                leaf_hash(
                    self.backend,
                    commitments,
                    &mut seeds[at * len..],
                    uhash,
                    &x[at * 4 * len..],
                );
            }
        }
    }
}
