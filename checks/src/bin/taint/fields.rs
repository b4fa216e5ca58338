//! The public fields, with every element secret.

use std::hint::black_box;

use mpcith_field::{Backend, FiniteField, Gf2p128, Gf2p192, Gf2p256, Gf16, Gf251, Gf256, bulk, ct};

use crate::Tainted;

pub fn exercise(backend: Backend) {
    exercise_one::<Gf16>(backend);
    exercise_one::<Gf256>(backend);
    exercise_one::<Gf251>(backend);
    exercise_one::<Gf2p128>(backend);
    exercise_one::<Gf2p192>(backend);
    exercise_one::<Gf2p256>(backend);
}

fn exercise_one<F: FiniteField>(backend: Backend) {
    let mut rng = Tainted::new();
    let [a, b, mut out] = [0; 3].map(|_| Vec::from_iter((0..150).map(|_| F::random(&mut rng))));
    for (&x, &y) in a.iter().zip(&b) {
        let decoded = F::from_bytes(black_box(x.to_bytes()).as_ref()).unwrap_or(y);
        black_box(F::conditional_select(&(x * y - decoded), &-x, x.ct_eq(&y)));
    }
    black_box(a[0].invert().unwrap_or(b[0].pow_vartime(black_box(77))));
    // Loops of operators, in which the compiler is most tempted to branch.
    black_box([a.iter().copied().sum::<F>(), black_box(&a).iter().copied().product()]);

    bulk::products(backend, &mut out, &a, &b).unwrap();
    bulk::matrix_times_vector(backend, &mut out[..2], &a, &b[..75]).unwrap();
    let dot = bulk::dot(backend, &out, &a).unwrap();
    assert_eq!(ct::count_secret(dot.to_bytes().as_ref()), F::BYTES, "the taint was lost");
}
