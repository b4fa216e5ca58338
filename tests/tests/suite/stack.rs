//! Working memory is on the heap. An overflow aborts the run, and names its thread.

use mpcith::Backend;
use mpcith::signature::Verifier;
use mpcith_tests::rng;
use mpcith_tests::sets::{self, Cost};

use crate::{MESSAGE, keys, signed};

fn fits_in_128_kib(schemes: Vec<mpcith::Scheme>) {
    sets::for_each_with_stack(schemes, 128 << 10, |scheme| {
        let (public, _) = signed(scheme);
        let key = scheme.signing_key_from_bytes(&keys(scheme).0.to_bytes()).unwrap();
        if Cost::of(scheme) <= Cost::Low && scheme.can_precompute() {
            let ready = key.try_precompute(&mut rng::seeded(scheme)).unwrap();
            public.verify(MESSAGE, &ready.sign(MESSAGE)).unwrap();
        }
    });
}

#[test]
fn cheapest_sets_on_every_backend() {
    fits_in_128_kib(sets::on_every_backend(sets::up_to(Cost::Lowest)));
}

#[test]
fn most_sets_on_the_fastest_backend() {
    fits_in_128_kib(sets::up_to(Cost::High));
}

#[test]
#[ignore = "long"]
fn all_the_rest() {
    let mut rest = sets::on_every_backend(sets::all());
    rest.retain(|&scheme| match Cost::of(scheme) {
        Cost::Lowest => false,
        cost => cost == Cost::Highest || scheme.backend() != Backend::detect(),
    });
    fits_in_128_kib(rest);
}
