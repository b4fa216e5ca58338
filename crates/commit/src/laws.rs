//! The laws of [`VectorCommitment`], as a test that any implementation can call.
//!
//! ```
//! use mpcith_commit::{HalfTree, Salt, Shape, laws};
//!
//! let commitment = HalfTree::new(Shape::new(16, 3, 10)?);
//! for seed in 0..4 {
//!     laws::check(&commitment, &Salt::new(&[7; 16]), seed)?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A test cannot show that a commitment hides or binds. It finds the mistakes that break those
//! outright: a seed or an ancestor in the opening, an unused salt, a byte that nothing checks.

use alloc::{boxed::Box, collections::BTreeSet, vec, vec::Vec};
use core::fmt;

use mpcith_symmetric::keccak::{Mode, SingleHash};

use crate::commitment::{Decommitment, VectorCommitment};
use crate::leaves::{Batches, Leaves};
use crate::shape::{Hidden, Shape};
use crate::strings::{Opening, Roots, Salt};

/// A law that an implementation broke. It displays as a sentence that says how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation(&'static str);

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl core::error::Error for Violation {}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Violation> {
    if holds { Ok(()) } else { Err(Violation(otherwise)) }
}

/// Tests one case: `salt`, which must not be empty, with roots and hidden leaves that follow from
/// `seed`.
///
/// It grows all leaves about once for each 8 bytes of an opening, so take small vectors.
///
/// # Errors
/// The first law that fails.
pub fn check(commitment: &dyn VectorCommitment, salt: &Salt, seed: u64) -> Result<(), Violation> {
    let case = Case::new(commitment, salt, seed)?;
    let leaves = case.determinism()?;
    let opening = case.correctness(&leaves)?;
    case.hiding(&leaves, &opening)?;
    case.binding(&leaves, &opening)?;
    case.refusal(&opening)
}

/// The seed and the commitment of each leaf of each vector.
#[derive(PartialEq)]
struct Grown {
    seeds: Vec<Vec<Vec<u8>>>,
    commitments: Vec<Vec<Vec<u8>>>,
}

struct Case<'a> {
    commitment: &'a dyn VectorCommitment,
    shape: Shape,
    salt: &'a Salt,
    roots: Vec<u8>,
    hidden: Hidden,
}

impl<'a> Case<'a> {
    /// The choices of hidden leaves among which one must fit.
    const TRIES: usize = 1 << 16;

    fn new(
        commitment: &'a dyn VectorCommitment,
        salt: &'a Salt,
        seed: u64,
    ) -> Result<Self, Violation> {
        let shape = commitment.shape();
        let mut coins = SingleHash::new(Mode::SHAKE128);
        let roots = coins.absorb(&seed.to_le_bytes()).to_vec(commitment.roots_len());
        let mut choices = shape.samples().skip(seed as usize % 256).take(Self::TRIES);
        let hidden = choices.find(|hidden| commitment.fits(hidden));
        let hidden = hidden.ok_or(Violation("correctness: hardly any choice of leaves fits"))?;
        let long_enough = commitment.commitment_len() >= 2 * shape.seed_len();
        require(long_enough, "binding: a leaf commitment is shorter than two seeds")?;
        Ok(Self { commitment, shape, salt, roots, hidden })
    }

    fn commit(&self, roots: &[u8], salt: &Salt) -> Result<Box<dyn Decommitment>, Violation> {
        let committed = self.commitment.commit(Roots::new(roots), salt);
        committed.or(Err(Violation("correctness: `commit` refuses roots of `roots_len` bytes")))
    }

    fn open(&self, hidden: &Hidden) -> Result<Option<Opening>, Violation> {
        let opened = self.commit(&self.roots, self.salt)?.open(hidden);
        let agrees = opened.is_ok() == self.commitment.fits(hidden);
        require(agrees, "refusal: `open` and `fits` disagree")?;
        Ok(opened.ok().map(|(opening, _)| opening))
    }

    /// All leaves, in batches that have the vectors before `border` apart from the others.
    fn grow_apart(&self, leaves: &dyn Leaves, border: usize) -> Grown {
        let empty = vec![Vec::new(); self.shape.vectors()];
        let mut grown = Grown { seeds: empty.clone(), commitments: empty };
        let batches = Batches::new(leaves, self.shape, self.commitment.commitment_len());
        for vectors in [border..self.shape.vectors(), 0..border] {
            batches.of_vectors(vectors).for_each(|batch| {
                for leaf in batch.leaves() {
                    grown.seeds[leaf.vector].push(leaf.seed.into());
                    grown.commitments[leaf.vector].push(leaf.commitment.into());
                }
            });
        }
        grown
    }

    fn grow(&self, leaves: &dyn Leaves) -> Grown {
        self.grow_apart(leaves, 0)
    }

    /// What a verifier sees, unless it refuses.
    fn view(&self, salt: &Salt, hidden: &Hidden, opening: &Opening) -> Option<Grown> {
        Some(self.grow(&*self.commitment.reconstruct(salt, hidden, opening).ok()?))
    }

    fn hidden_seeds<'g>(&self, grown: &'g Grown) -> impl Iterator<Item = &'g [u8]> {
        grown.seeds.iter().zip(&*self.hidden).map(|(seeds, &index)| &seeds[index as usize][..])
    }

    /// The hidden leaves with these bits of each index flipped.
    fn neighbours(&self, bits: u32) -> Hidden {
        let flip =
            |(vector, index): (usize, &u32)| (index ^ bits) % (1 << self.shape.depth(vector));
        self.hidden.iter().enumerate().map(flip).collect()
    }

    fn other_salt(&self) -> Salt {
        Salt::new(&self.salt.as_bytes().iter().map(|byte| !byte).collect::<Vec<_>>())
    }

    fn determinism(&self) -> Result<Grown, Violation> {
        let leaves = self.grow(&*self.commit(&self.roots, self.salt)?);
        let again = self.commit(&self.roots, self.salt)?;
        let same = leaves == self.grow_apart(&*again, self.shape.vectors() / 2);
        require(same, "determinism: the same roots and salt gave other leaves")?;
        Ok(leaves)
    }

    fn correctness(&self, leaves: &Grown) -> Result<Opening, Violation> {
        let opened = self.commit(&self.roots, self.salt)?.open(&self.hidden);
        let (opening, kept) =
            opened.or(Err(Violation("correctness: leaves that fit do not open")))?;
        let as_declared = opening.nodes.len() == self.commitment.nodes_len()
            && opening.commitments.len() + opening.nodes.len() == self.commitment.opening_len();
        require(as_declared, "correctness: an opening has other lengths than declared")?;
        let kept = kept.as_bytes().chunks(self.shape.seed_len());
        require(
            kept.eq(self.hidden_seeds(leaves)),
            "correctness: `open` gives other hidden seeds",
        )?;

        let seen = self.view(self.salt, &self.hidden, &opening);
        let mut seen = seen.ok_or(Violation("correctness: an honest opening is refused"))?;
        let disclosed =
            self.hidden_seeds(&seen).zip(self.hidden_seeds(leaves)).any(|(a, b)| a == b);
        require(!disclosed, "hiding: `reconstruct` gives a hidden seed")?;
        for (vector, seed) in self.hidden_seeds(leaves).enumerate() {
            seen.seeds[vector][self.hidden[vector] as usize] = seed.into();
        }
        require(seen == *leaves, "correctness: `reconstruct` gives other leaves than `commit`")?;
        Ok(opening)
    }

    fn hiding(&self, leaves: &Grown, opening: &Opening) -> Result<(), Violation> {
        let len = self.shape.seed_len();
        let distinct: BTreeSet<_> = leaves.seeds.iter().flatten().collect();
        require(distinct.len() == self.shape.leaves(), "hiding: two leaves have the same seed")?;
        let secrets: BTreeSet<_> = self.hidden_seeds(leaves).collect();
        let mut sent = opening.commitments.windows(len).chain(opening.nodes.windows(len));
        require(!sent.any(|s| secrets.contains(s)), "hiding: a hidden seed is in the opening")?;
        let reveals =
            |grown: &Grown| grown.seeds.iter().flatten().any(|s| secrets.contains(&s[..]));
        let salted = self.grow(&*self.commit(&self.roots, &self.other_salt())?);
        require(!reveals(&salted), "hiding: a seed does not depend on the salt")?;

        // An ancestor of a hidden leaf gives that leaf once it is used in its own place. So try
        // each node as the roots, and as every node of openings that have the hidden paths' nodes.
        let forks = (0..self.shape.depth(0)).map(|bit| self.neighbours(1 << bit));
        let mut probes = Vec::new();
        for hidden in forks {
            probes.extend(self.open(&hidden)?.map(|opening| (hidden, opening)));
        }
        for (n, node) in opening.nodes.chunks_exact(len).enumerate() {
            let roots: Vec<_> = node.iter().copied().cycle().take(self.roots.len()).collect();
            let mut views = vec![self.grow(&*self.commit(&roots, self.salt)?)];
            // Large openings try each node in some of the probes only.
            let step = (opening.nodes.len() / len).div_ceil(16);
            for (hidden, probe) in probes.iter_mut().skip(n % step).step_by(step) {
                let used =
                    probe.nodes.chunks_exact_mut(len).filter(|slot| slot.iter().any(|&b| b != 0));
                if node.iter().any(|&byte| byte != 0) {
                    used.for_each(|slot| slot.copy_from_slice(node));
                }
                views.extend(self.view(self.salt, hidden, probe));
            }
            require(!views.iter().any(reveals), "hiding: an opened node leads to a hidden seed")?;
        }
        Ok(())
    }

    fn binding(&self, leaves: &Grown, opening: &Opening) -> Result<(), Violation> {
        let passes = |salt: &Salt, hidden: &Hidden, opening: &Opening| {
            self.view(salt, hidden, opening)
                .is_some_and(|seen| seen.commitments == leaves.commitments)
        };
        // A step that is prime to every length of a seed comes to each place in one.
        for at in (0..self.commitment.opening_len()).rev().step_by(13) {
            let mut changed = opening.clone();
            let mut bytes = changed.commitments.iter_mut().chain(&mut changed.nodes);
            *bytes.nth(at).expect("the lengths have been checked") ^= 1 << (at % 8);
            require(
                !passes(self.salt, &self.hidden, &changed),
                "binding: a changed opening passes",
            )?;
        }
        let other_salt = passes(&self.other_salt(), &self.hidden, opening);
        require(!other_salt, "binding: an opening passes under another salt")?;
        let other_leaves = passes(self.salt, &self.neighbours(1), opening);
        require(!other_leaves, "binding: an opening passes for other hidden leaves")
    }

    fn refusal(&self, opening: &Opening) -> Result<(), Violation> {
        let resized =
            |bytes: &[u8]| [[bytes, &[0]].concat(), bytes[..bytes.len().saturating_sub(1)].into()];
        for roots in resized(&self.roots) {
            let taken = self.commitment.commit(Roots::new(&roots), self.salt).is_ok();
            require(!taken, "refusal: `commit` takes roots of another length")?;
        }
        let commitments = resized(&opening.commitments)
            .map(|commitments| Opening { commitments, ..opening.clone() });
        let nodes = resized(&opening.nodes).map(|nodes| Opening { nodes, ..opening.clone() });
        for malformed in commitments.iter().chain(&nodes).filter(|&other| other != opening) {
            let taken = self.commitment.reconstruct(self.salt, &self.hidden, malformed).is_ok();
            require(!taken, "refusal: `reconstruct` takes an opening of another length")?;
        }

        let (all, rest) = (&self.hidden[..], &self.hidden[1..]);
        let absent = [1 << self.shape.depth(0), u32::MAX].map(|first| [&[first], rest].concat());
        let impossible =
            absent.into_iter().chain([rest.into(), [all, &[0]].concat()]).map(Hidden::from);
        let too_long = self.shape.samples().take(16).filter(|hidden| !self.commitment.fits(hidden));
        for hidden in impossible.chain(too_long) {
            let taken = self.open(&hidden)?.is_some()
                || self.commitment.reconstruct(self.salt, &hidden, opening).is_ok();
            require(!taken, "refusal: leaves that cannot be hidden are taken")?;
        }
        Ok(())
    }
}
