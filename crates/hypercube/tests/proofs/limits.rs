//! Repetitions, rates and sizes.

use mpcith_commit::{Ggm, Shape};
use mpcith_field::{Gf2p128, Gf256};
use mpcith_hypercube::{Error, ProofSystem, Sizes, shape_for};
use rand_core::{TryCryptoRng, TryRng};

use crate::products::{Products, rng};

#[test]
fn repetitions_are_those_of_the_published_sets() {
    let tau = |level, depth, bits: f64| shape_for(level, depth, (-bits).exp2()).unwrap().vectors();
    // "The Return of the SDitH", over GF(256).
    assert_eq!([5, 8, 12, 16].map(|depth| tau(128, depth, 78.0)), [27, 17, 12, 9]);
    // MiRitH's Ia: fast and short.
    assert_eq!([4, 8].map(|depth| tau(128, depth, 4.0 * [5.0, 9.0][depth / 8])), [39, 19]);
    // Only with no false positives is N^-τ the answer.
    assert_eq!([128, 192, 256].map(|level| tau(level, 8, f64::INFINITY)), [16, 24, 32]);
}

#[test]
fn no_shape_is_given_outside_the_limits() {
    for (level, depth) in [(0, 8), (129, 8), (512, 8), (128, 0), (128, 17), (128, usize::MAX)] {
        assert_eq!(shape_for(level, depth, 0.0), Err(Error::Shape));
    }
    for rate in [-0.1, 1.1, f64::NAN, f64::INFINITY] {
        assert_eq!(shape_for(128, 8, rate), Err(Error::FalsePositive));
    }
    for (level, depth, rate) in [(128, 16, 1.0), (128, 16, 0.9), (256, 1, 1e-9)] {
        assert_eq!(shape_for(level, depth, rate), Err(Error::LevelOutOfReach));
    }
}

/// The error with which every method refuses.
fn refusal(system: &ProofSystem, protocol: &Products<Gf256>) -> Error {
    let (error, witness) = (system.proof_len(protocol).unwrap_err(), Products::sample().1);
    assert_eq!(system.prove(protocol, &witness, b"", &mut rng(0)), Err(error));
    assert_eq!(system.prove_unchecked(protocol, &witness, b"", &mut rng(0)), Err(error));
    assert_eq!(system.verify(protocol, b"", &[]), Err(error));
    error
}

#[test]
fn one_repetition_too_few_is_refused() {
    let protocol = Products::sample().0;
    let tau = shape_for(128, 8, protocol.false_positive).unwrap().vectors();
    assert!(8 * (tau - 1) > 128);
    let system = ProofSystem::new(Ggm::new(Shape::new(16, tau - 1, 8 * (tau - 1)).unwrap()));
    let error = refusal(&system.unwrap(), &protocol);
    assert!(
        matches!(error, Error::TooFewRepetitions { needed, found, .. } if (needed, found) == (tau, tau - 1))
    );
}

#[test]
fn a_rate_that_no_challenge_gives_is_refused() {
    let protocol = Products::sample().0;
    let (system, with) =
        (protocol.system(128, 4), |false_positive| Products { false_positive, ..protocol.clone() });
    assert!(system.proof_len(&with(2_f64.powi(-72))).is_ok());
    for rate in [2_f64.powi(-73), 0.0, f64::NAN, 2.0] {
        assert_eq!(refusal(&system, &with(rate)), Error::FalsePositive);
    }
}

#[test]
fn sizes_outside_the_limits_are_refused() {
    let protocol = Products::sample().0;
    let system = protocol.system(128, 4);
    let parts: [fn(&mut Sizes) -> &mut usize; 5] = [
        |s| &mut s.hints,
        |s| &mut s.witness,
        |s| &mut s.challenge,
        |s| &mut s.opened,
        |s| &mut s.check,
    ];
    for (n, part) in parts.into_iter().enumerate() {
        let mut changed = protocol.clone();
        for size in [Sizes::MAX_BYTES + 1, usize::MAX].into_iter().chain((n > 0).then_some(0)) {
            *part(&mut changed.sizes) = size;
            assert_eq!(refusal(&system, &changed), Error::Sizes);
        }
        *part(&mut changed.sizes) = Sizes::MAX_BYTES;
        assert!(system.proof_len(&changed).is_ok());
    }
    let mut wide = Products::<Gf2p128>::sample().0;
    wide.sizes.witness = usize::MAX / 16 + 2;
    assert_eq!(system.proof_len(&wide), Err(Error::Sizes));
}

struct Failing;

impl TryRng for Failing {
    type Error = std::fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Err(std::fmt::Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Err(std::fmt::Error)
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Self::Error> {
        Err(std::fmt::Error)
    }
}

impl TryCryptoRng for Failing {}

#[test]
fn a_short_witness_and_a_failing_generator_are_errors() {
    let (protocol, witness) = Products::<Gf256>::sample();
    let system = protocol.system(128, 4);
    let error = system.prove(&protocol, &witness[1..], b"", &mut rng(0));
    assert!(matches!(error, Err(Error::WitnessLength { expected: 6, found: 5, .. })));
    assert_eq!(system.prove(&protocol, &witness, b"", &mut Failing), Err(Error::Rng));
}
