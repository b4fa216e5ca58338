//! Generates a key, signs and verifies on a small target. For each set it prints the name, the
//! public key and the signature, which `.ci/cortex-m4` and `.ci/wasm` then verify on the host.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[allow(unsafe_code)]
#[cfg_attr(target_os = "none", path = "backend/cortex_m.rs")]
#[cfg_attr(not(target_os = "none"), path = "backend/hosted.rs")]
mod backend;

use core::fmt::{self, Write};
use core::hint::black_box;

use backend::measure;
use mpcith::rand_core::SeedableRng;
use mpcith::signature::{RandomizedSigner, Verifier};
use mpcith::{Error, Scheme};
use rand_chacha::ChaCha8Rng;

const MESSAGE: &[u8] = b"signed on a small target";

fn schemes() -> impl IntoIterator<Item = Scheme> {
    let named: [Scheme; _] = [
        #[cfg(feature = "faest-v2-128f")]
        <mpcith::faest_v2::Faest128f as mpcith::ParameterSet>::SCHEME,
        #[cfg(feature = "faest-v2-em-128f")]
        <mpcith::faest_v2::FaestEm128f as mpcith::ParameterSet>::SCHEME,
        #[cfg(feature = "mirith-hypercube-ia-fast")]
        <mpcith::mirith::HypercubeIaFast as mpcith::ParameterSet>::SCHEME,
        #[cfg(feature = "mqom-v3-l1-gf16-fast-ct")]
        <mpcith::mqom_v3::L1Gf16FastCt as mpcith::ParameterSet>::SCHEME,
        #[cfg(feature = "sdith-v3-l1-fast")]
        <mpcith::sdith_v3::L1Fast as mpcith::ParameterSet>::SCHEME,
    ];
    #[cfg(feature = "all-families")]
    let named = named.into_iter().chain(mpcith_checks::samples());
    named
}

/// Leaves a public key and a signature in `wire`, and nothing on the heap.
fn sign(scheme: Scheme, wire: &mut [u8]) -> (&[u8], &[u8]) {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let key = measure(scheme, "keygen", || scheme.generate_key(&mut rng).unwrap());
    let signature = measure(scheme, "sign", || key.sign_with_rng(&mut rng, MESSAGE));
    let (public, rest) = wire.split_at_mut(scheme.public_key_len());
    let rest = &mut rest[..signature.as_bytes().len()];
    public.copy_from_slice(key.as_ref().as_bytes());
    rest.copy_from_slice(signature.as_bytes());
    (public, rest)
}

/// All that a verifier does with bytes that it has received.
fn verify(scheme: Scheme, public: &[u8], message: &[u8], signature: &[u8]) -> Result<(), Error> {
    let (public, signature) =
        (scheme.verifying_key_from_bytes(public)?, scheme.signature_from_bytes(signature)?);
    public.verify(message, &signature).or(Err(Error::InvalidSignature))
}

fn run(out: &mut impl Write) -> fmt::Result {
    let mut wire = [0; 64 << 10];
    for scheme in schemes() {
        if cfg!(feature = "verify-only") {
            let [public, message, signature] = black_box([&wire[..]; 3]);
            black_box(verify(scheme, public, message, signature).is_ok());
            continue;
        }
        let (public, signature) = sign(scheme, &mut wire);
        assert!(measure(scheme, "verify", || verify(scheme, public, MESSAGE, signature)).is_ok());
        assert!(verify(scheme, public, b"another message", signature).is_err());

        write!(out, "signed {scheme}")?;
        for bytes in [public, MESSAGE, signature] {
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
