//! A small protocol in any field, which the benchmarks and the fuzzer also use.

use std::iter::zip;

use mpcith_field::{Backend, FiniteField, bulk};
use mpcith_hypercube::{Protocol, Share, Sizes};

/// "I know lists `x` and `y` whose products, element by element, are these." The witness is `x ‖ y`.
///
/// For a challenge `r` and masks `a`, the parties open `r x + a`, element by element. With the hint
/// `<a, y>`, they check that `<r x + a, y> - <a, y> = <r, z>`.
#[derive(Clone, Debug)]
pub struct Products<F>(pub Vec<F>);

impl<F: FiniteField> Products<F> {
    /// The statement that this witness meets.
    pub fn of(witness: &[F]) -> Self {
        let (x, y) = witness.split_at(witness.len() / 2);
        Self(zip(x, y).map(|(&x, &y)| x * y).collect())
    }
}

fn dot<F: FiniteField>(a: &[F], b: &[F]) -> F {
    bulk::dot(Backend::detect(), a, b).expect("the sizes agree")
}

impl<F: FiniteField> Protocol for Products<F> {
    type Field = F;
    /// `r` and `<r, z>`.
    type Challenge = (Vec<F>, F);
    const NAME: &str = "products 1";

    fn statement(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.0.iter().for_each(|z| bytes.extend_from_slice(z.to_bytes().as_ref()));
        bytes
    }

    fn sizes(&self) -> Sizes {
        let n = self.0.len();
        Sizes { witness: 2 * n, hints: 1, challenge: n, opened: n, check: 1 }
    }

    fn false_positive(&self) -> f64 {
        f64::from(F::CHARACTERISTIC).powf(-f64::from(F::DEGREE))
    }

    fn hints(&self, witness: &[F], a: &[F], hints: &mut [F]) {
        hints[0] = dot(a, &witness[a.len()..]);
    }

    fn challenge(&self, r: &[F]) -> Self::Challenge {
        (r.into(), dot(r, &self.0))
    }

    fn first_broadcast(&self, (r, _): &Self::Challenge, witness: &[F], _: F, out: &mut [F]) {
        bulk::products(Backend::detect(), out, r, &witness[..r.len()]).expect("the sizes agree");
    }

    fn second_broadcast(
        &self,
        &(_, rz): &Self::Challenge,
        opened: &[F],
        share: Share<F>,
        out: &mut [F],
    ) {
        out[0] = dot(opened, &share.witness[opened.len()..]) - share.hints[0] - rz * share.one;
    }
}
