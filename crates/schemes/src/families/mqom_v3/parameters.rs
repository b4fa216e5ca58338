//! A row of parameters, and the sizes that follow from it.

use alloc::boxed::Box;
use core::ops::Range;

use mpcith_commit::{SAMPLES, Shape, VectorCommitment, fitting_samples};
use mpcith_field::{Backend, budget};

use super::fields::{Base, Extension};
use super::trees::{Correlated, OneTree};
use crate::Scheme;
use crate::algorithm::find_row;

/// The equations that a key solves. A `ct` set and its `ot` set have the same keys.
#[derive(Clone, Copy)]
pub(crate) struct Problem {
    pub lambda: usize,
    /// The unknowns.
    pub n: usize,
    /// The field of the unknowns.
    pub f: Base,
    /// The field of the equations.
    pub k: Extension,
}

impl Problem {
    /// L, the bytes of a seed, a node, the salt and a mask. A digest has twice as many.
    pub const fn seed_len(&self) -> usize {
        self.lambda / 8
    }

    /// X, the bytes of the solution x, and of the right-hand sides y.
    pub const fn x_len(&self) -> usize {
        self.n * self.f.bits() / 8
    }

    /// The equations over K, which stand for n over F.
    pub const fn m(&self) -> usize {
        self.x_len() / self.k.size()
    }

    /// The bytes of `v ‖ r`, the n + 1 elements of K at which an equation is evaluated.
    pub const fn point_len(&self) -> usize {
        (self.n + 1) * self.k.size()
    }

    /// The bytes of `seed_eq ‖ y`.
    pub const fn public_key_len(&self) -> usize {
        2 * self.seed_len() + self.x_len()
    }
}

/// One row of parameters, in which τ(D - 1) + w = λ.
#[derive(Clone, Copy)]
pub(crate) struct Set {
    pub problem: Problem,
    /// The repetitions.
    pub tau: usize,
    /// D: a repetition has 2^D leaves.
    pub depth: usize,
    /// Grinding takes 2^w calls of the cipher.
    pub w: usize,
    /// T, the nodes of an opening of the one tree. Correlated trees have none.
    pub t_open: Option<usize>,
}

impl Set {
    pub const fn shape(&self) -> Shape {
        self.shape_of(self.tau)
    }

    /// The leaves of so many repetitions.
    pub const fn shape_of(&self, repetitions: usize) -> Shape {
        Shape::of_row(self.problem.seed_len(), repetitions, repetitions * self.depth)
    }

    /// The repetitions whose leaves grow together. The one tree has them all; correlated trees go
    /// one by one where memory is scarce.
    pub fn parts(&self) -> impl Iterator<Item = Range<usize>> {
        let together = if self.is_correlated() { budget::choose(self.tau, 1) } else { self.tau };
        budget::parts(self.tau, together)
    }

    /// The commitment of all repetitions, or of one of [`Self::parts`], which it counts from zero.
    pub fn trees(&self, backend: Backend, part: &Range<usize>) -> Box<dyn VectorCommitment> {
        let shape = self.shape_of(part.len());
        match self.t_open {
            None => Box::new(Correlated { backend, shape, first: part.start }),
            Some(t_open) => Box::new(OneTree { backend, shape, t_open }),
        }
    }

    pub const fn is_correlated(&self) -> bool {
        self.t_open.is_none()
    }

    /// The bytes at the start of Δ that are zero, and so are not sent.
    pub const fn zeros_of_delta(&self) -> usize {
        if self.is_correlated() { self.problem.seed_len() } else { 0 }
    }

    /// The other bytes of Δ.
    pub const fn delta_len(&self) -> usize {
        self.problem.x_len() - self.zeros_of_delta()
    }
}

/// What the tool, the tests and the benchmarks read of a set.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Figures {
    pub tau: usize,
    pub depth: usize,
    pub w: usize,
    pub t_open: Option<usize>,
    pub n: usize,
    pub m: usize,
    /// The bytes of an element of K.
    pub kappa: usize,
    set: Set,
}

impl Figures {
    /// Those of `scheme`, if it is of this family.
    pub fn of(scheme: Scheme) -> Option<Self> {
        let set @ Set { problem, tau, depth, w, t_open } = *find_row(&[super::ROWS], scheme)?;
        Some(Self {
            tau,
            depth,
            w,
            t_open,
            n: problem.n,
            m: problem.m(),
            kappa: problem.k.size(),
            set,
        })
    }

    /// The nonces that a signer expects to try, from a fixed sample of hidden leaves.
    pub fn tries(&self) -> f64 {
        let trees = self.set.trees(Backend::detect(), &(0..self.tau));
        let fitting = fitting_samples(&*trees).count();
        f64::from(1 << (self.w - 1)) * SAMPLES as f64 / fitting as f64
    }
}
