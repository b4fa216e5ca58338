//! Generates a key, signs and verifies on a small target. For each set it prints the name, the
//! public key and the signature, which `.ci/cortex-m4` and `.ci/wasm` then verify on the host.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[allow(unsafe_code)]
#[cfg_attr(target_os = "none", path = "backend/cortex_m.rs")]
#[cfg_attr(not(target_os = "none"), path = "backend/hosted.rs")]
mod backend;

use core::fmt::{self, Write};

use backend::measure;
use mpcith::Scheme;
use mpcith::rand_core::SeedableRng;
use mpcith::signature::{RandomizedSigner, Verifier};
use rand_chacha::ChaCha8Rng;

const MESSAGE: &[u8] = b"signed on a small target";

fn schemes() -> impl Iterator<Item = Scheme> {
    let named: [Scheme; _] = [
        #[cfg(feature = "faest-v2-128f")]
        <mpcith::faest_v2::Faest128f as mpcith::ParameterSet>::SCHEME,
        #[cfg(feature = "mirith-ia-fast")]
        <mpcith::mirith::IaFast as mpcith::ParameterSet>::SCHEME,
    ];
    named
        .into_iter()
        .chain(cfg!(feature = "all-families").then(mpcith_checks::samples).into_iter().flatten())
}

fn run(out: &mut impl Write) -> fmt::Result {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for scheme in schemes() {
        let key = measure("keygen", || scheme.generate_key(&mut rng).unwrap());
        let signature = measure("sign", || key.sign_with_rng(&mut rng, MESSAGE));
        let public = key.as_ref().clone();
        drop(key);
        assert!(measure("verify", || public.verify(MESSAGE, &signature)).is_ok());
        assert!(public.verify(b"another message", &signature).is_err());

        write!(out, "signed {scheme}")?;
        for bytes in [public.as_bytes(), MESSAGE, signature.as_bytes()] {
            out.write_char(' ')?;
            bytes.iter().try_for_each(|byte| write!(out, "{byte:02X}"))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

#[cfg(not(target_os = "none"))]
fn main() -> fmt::Result {
    run(&mut backend::Console)
}
