//! A row of MiRitH's parameters, and the sizes that follow from it. The letters are the
//! specification's.

use alloc::vec;
use core::ops::Range;

use mpcith_field::small::gf16::Shape;
use mpcith_hypercube::{Cube, Group, Sharing};

/// A combination of `k` matrices of `n × n` entries, added to one more, has rank `r`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Problem {
    pub n: usize,
    pub k: usize,
    pub r: usize,
    /// The bits of a seed.
    pub lambda: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Variant {
    /// Every leaf is a party.
    Plain,
    /// Each bit of a leaf's index is an axis with two main parties.
    Hypercube,
}

/// A row of parameters.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mirith {
    pub variant: Variant,
    pub problem: Problem,
    /// The rows of the challenge R.
    pub s: usize,
    /// log2 of the number of leaves.
    pub depth: usize,
    /// The repetitions.
    pub tau: usize,
}

impl Mirith {
    pub const fn seed_len(&self) -> usize {
        self.problem.lambda / 8
    }

    /// The bytes of a salt, a digest or a commitment.
    pub const fn digest_len(&self) -> usize {
        2 * self.seed_len()
    }

    pub const fn cube(&self) -> Cube {
        match self.variant {
            Variant::Plain => Cube::flat(self.depth, self.tau),
            Variant::Hypercube => Cube::binary(self.depth, self.tau),
        }
    }

    pub const fn shapes(&self) -> Shapes {
        Shapes::new(self.problem, self.s)
    }
}

/// Where a share has each of its matrices.
pub(super) struct ShareParts {
    pub a: Range<usize>,
    pub alpha: Range<usize>,
    pub c: Range<usize>,
    pub k: Range<usize>,
}

/// The sizes of all matrices, under the specification's names.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shapes {
    /// Each `M_j`, and E.
    pub m: Shape,
    pub e_right: Shape,
    pub alpha: Shape,
    pub k: Shape,
    pub r: Shape,
    /// A, and S.
    pub a: Shape,
    /// C, and V.
    pub c: Shape,
}

impl Shapes {
    pub const fn new(Problem { n, k, r, .. }: Problem, s: usize) -> Self {
        Self {
            m: Shape::new(n, n),
            e_right: Shape::new(n, r),
            alpha: Shape::new(k, 1),
            k: Shape::new(r, n - r),
            r: Shape::new(s, n),
            a: Shape::new(s, r),
            c: Shape::new(s, n - r),
        }
    }

    /// The matrices of `aux`, in its order.
    pub const fn aux(&self) -> [Shape; 3] {
        [self.alpha, self.k, self.c]
    }

    /// The order is that of Fig. 5, step 3, and of the known answers. Fig. 14 has another.
    pub fn share(&self) -> ShareParts {
        let mut end = 0;
        let [a, alpha, c, k] = [self.a, self.alpha, self.c, self.k].map(|shape| {
            end += shape.bytes();
            end - shape.bytes()..end
        });
        ShareParts { a, alpha, c, k }
    }

    pub fn sharing(&self) -> Sharing {
        let ShareParts { alpha, c, k, .. } = self.share();
        let used = |shape: Shape| {
            let mut used = vec![0xff; shape.bytes()];
            shape.clear_padding(&mut used, 1);
            used
        };
        Sharing {
            group: Group::Xor,
            share_len: k.end,
            corrected: vec![alpha, k, c],
            aux_bits: self.aux().map(used).concat(),
            challenge_len: self.r.bytes(),
            opened_bits: used(self.a),
            check_len: self.c.bytes(),
        }
    }
}
