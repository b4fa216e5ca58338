//! What `.ci/arm` runs besides the crates' own tests.

use mpcith::Backend;
use mpcith_xmss::field::Fp;
use mpcith_xmss::hash::Hasher;
use mpcith_xmss::{Scheme, SigningKey};

/// Without this, a fault in detection would let every other test pass on `portable` alone.
#[test]
#[cfg(target_arch = "aarch64")]
fn each_emulated_cpu_gets_its_code_paths() {
    let expected: &[&str] = match std::env::var("QEMU_CPU").as_deref() {
        Ok("cortex-a72") => &["portable", "neon"],
        Ok("max") => &["portable", "neon", "neon"],
        _ => return eprintln!("skipped: QEMU_CPU is not one that .ci/arm sets"),
    };
    assert_eq!(Vec::from_iter(Backend::code_paths().map(Backend::name)), expected);
}

/// XMSS has lanes of its own, and its tests take too long to build for a quick run.
#[test]
fn xmss_gives_the_same_bytes_on_every_code_path() {
    for name in ["lean-test", "p1-w1-h18", "p2-w1-h18"] {
        let scheme: Scheme = name.parse().unwrap();
        let sign = |backend| {
            let hasher = Hasher { scheme, parameter: [Fp::ONE; 5], backend };
            let mut key = SigningKey::from_seed(hasher, 0..=3, &[7; 32]).unwrap();
            (key.sign_at(2, &[1; 32]).unwrap().to_bytes(), key.as_ref().to_bytes())
        };
        let expected = sign(Backend::portable());
        Backend::code_paths().for_each(|backend| assert!(sign(backend) == expected, "{backend}"));
    }
}
