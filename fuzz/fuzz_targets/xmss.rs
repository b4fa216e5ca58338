//! XMSS keys and signatures, in the layout of `mpcith_xmss::fuzz`.
#![cfg_attr(fuzzing, no_main)]

use mpcith_fuzz::{MESSAGE, rng};
use mpcith_xmss::{Scheme, SigningKey};

fn seeds() -> Vec<Vec<u8>> {
    const EPOCH: u32 = 5;
    let mut seeds = Vec::new();
    for (scheme, index) in Scheme::all().zip(0..) {
        let mut key = SigningKey::generate(scheme, EPOCH..=EPOCH + 1, &mut rng()).unwrap();
        let signature = key.sign_at(EPOCH, MESSAGE).unwrap().to_bytes();
        let public = key.as_ref().to_bytes();
        seeds.push([&[index][..], &EPOCH.to_le_bytes(), MESSAGE, &public, &signature].concat());
        seeds.push(key.to_bytes().split_last_chunk::<32>().unwrap().0.into());
    }
    seeds
}

/// A secret key ends in a checksum, which is added here so that mutations get past it.
fn loads_and_signs(body: &[u8]) -> bool {
    let bytes = [body, &mpcith_xmss::prf::digest("checksum", &[body])].concat();
    let Ok(mut key) = SigningKey::from_bytes(&bytes) else { return false };
    key.next_epoch().is_some_and(|epoch| key.sign_at(epoch, MESSAGE).is_ok())
}

mpcith_fuzz::target!(seeds, |data| mpcith_xmss::fuzz(data) | loads_and_signs(data));
