//! Which witnesses the verifier accepts for a quadratic system.

use super::Mq;
use crate::families::faest::tests::{Claim, step};

fn no_bit_is_free(exhaustive: bool) {
    for (lambda, bits, bytes) in [(128, 152, 48), (192, 224, 72), (256, 320, 96)] {
        for mq in [Mq::gf2(lambda, bits), Mq::gf256(lambda, bytes)] {
            let claim = Claim::random(&mq, lambda);
            assert_eq!(claim.free_bits(step(lambda, exhaustive)), [0; 0], "{mq:?}");
            // A wrong witness fails nearly every equation, so each needs a wrong output of its own.
            claim.assert_output_is_bound(if exhaustive { 1 } else { 53 });
        }
    }
}

#[test]
fn each_wrong_bit_is_refused() {
    no_bit_is_free(false);
}

#[test]
#[ignore = "long"]
fn every_level_refuses_each_wrong_bit() {
    no_bit_is_free(true);
}
