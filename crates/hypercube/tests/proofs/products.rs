//! A protocol in any field, and the systems that the tests prove it with.

use std::iter::{repeat_with, zip};

use mpcith_commit::Ggm;
use mpcith_field::FiniteField;
use mpcith_hypercube::{ProofSystem, Protocol, Share, Sizes, shape_for};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

/// The products of a statement. Their number is odd, so that GF(16) has padding.
pub const COUNT: usize = 3;

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// "I know x and y with `x[i] y[i] = z[i]`", checked by several random combinations.
#[derive(Clone)]
pub struct Products<F> {
    pub z: Vec<F>,
    pub sizes: Sizes,
    pub false_positive: f64,
}

impl<F: FiniteField> Products<F> {
    /// A statement with three checks, and its witness.
    pub fn sample() -> (Self, Vec<F>) {
        let (mut rng, checks) = (rng(0), 3);
        let witness: Vec<_> = repeat_with(|| F::random(&mut rng)).take(2 * COUNT).collect();
        let z = zip(&witness, &witness[COUNT..]).map(|(&x, &y)| x * y).collect();
        let opened = checks * COUNT;
        let sizes =
            Sizes { witness: 2 * COUNT, hints: checks, challenge: opened, opened, check: checks };
        let false_positive = f64::from(F::CHARACTERISTIC).powi(-(checks as i32) * F::DEGREE as i32);
        (Self { z, sizes, false_positive }, witness)
    }

    pub fn system(&self, level: usize, depth: usize) -> ProofSystem {
        ProofSystem::new(Ggm::new(shape_for(level, depth, self.false_positive).unwrap())).unwrap()
    }
}

fn dot<F: FiniteField>(a: &[F], b: &[F]) -> F {
    zip(a, b).map(|(&a, &b)| a * b).sum()
}

/// Every method adds to its output, and so relies on being given zeros.
impl<F: FiniteField> Protocol for Products<F> {
    type Field = F;
    type Challenge = Vec<F>;
    const NAME: &'static str = "products";

    fn statement(&self) -> Vec<u8> {
        self.z.iter().flat_map(|z| z.to_bytes().as_ref().to_vec()).collect()
    }

    fn sizes(&self) -> Sizes {
        self.sizes
    }

    fn false_positive(&self) -> f64 {
        self.false_positive
    }

    fn hints(&self, witness: &[F], masks: &[F], hints: &mut [F]) {
        zip(hints, masks.chunks(COUNT)).for_each(|(hint, a)| *hint += dot(a, &witness[COUNT..]));
    }

    fn challenge(&self, elements: &[F]) -> Vec<F> {
        elements.into()
    }

    /// `r (x + 1)`, so that this broadcast has a constant too.
    fn first_broadcast(&self, r: &Vec<F>, witness: &[F], one: F, out: &mut [F]) {
        for (i, out) in out.iter_mut().enumerate() {
            *out += r[i] * (witness[i % COUNT] + one);
        }
    }

    fn second_broadcast(&self, r: &Vec<F>, opened: &[F], share: Share<F>, out: &mut [F]) {
        let y = &share.witness[COUNT..];
        for (j, (r, opened)) in zip(r.chunks(COUNT), opened.chunks(COUNT)).enumerate() {
            out[j] += dot(opened, y) - dot(r, y) - dot(r, &self.z) * share.one - share.hints[j];
        }
    }
}
