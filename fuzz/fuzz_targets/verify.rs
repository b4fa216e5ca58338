//! Verification in every family. The input is a set's index, a public key and a signature, and
//! only a seed may verify: anything else is a forgery or a second encoding.
#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;

use mpcith::Scheme;
use mpcith::signature::{Signer, Verifier};
use mpcith_fuzz::{MESSAGE, key, pick, quick_sets};

static SIGNED: LazyLock<Vec<(Scheme, Vec<u8>)>> = LazyLock::new(|| {
    let signed = |scheme| {
        let key = key(scheme);
        (scheme, [key.as_ref().as_bytes(), key.sign(MESSAGE).as_bytes()].concat())
    };
    quick_sets().map(signed).collect()
});

fn seeds() -> Vec<Vec<u8>> {
    SIGNED.iter().zip(0..).map(|((_, bytes), index)| [&[index], &bytes[..]].concat()).collect()
}

fn verify(mut data: &[u8]) -> Option<()> {
    let (scheme, genuine) = pick(&SIGNED, &mut data)?;
    let (public, signature) = data.split_at_checked(scheme.public_key_len())?;
    let signature = scheme.signature_from_bytes(signature).ok()?;
    scheme.verifying_key_from_bytes(public).ok()?.verify(MESSAGE, &signature).ok()?;
    assert!(data == genuine, "{scheme} accepts what was never signed");
    Some(())
}

mpcith_fuzz::target!(seeds, |data| verify(data).is_some());
