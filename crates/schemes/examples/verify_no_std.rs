//! The check that a boot loader makes of a firmware image, with no `std`. It needs an allocator,
//! and a generator only to make the test's key.
//!
//! ```toml
//! mpcith = { version = "0.1", default-features = false, features = ["faest-v2"] }
//! ```
#![no_std]

use mpcith::{Error, ParameterSet, Signature, VerifyingKey, faest_v2::Faest128f};

const CONTEXT: &[u8] = b"firmware";

/// Gives the code in an image, which is that code followed by its signature.
pub fn check_image<'a>(vendor_key: &[u8], image: &'a [u8]) -> Result<&'a [u8], Error> {
    let code_len = image.len().saturating_sub(Faest128f::SCHEME.signature_len());
    let (code, signature) = image.split_at(code_len);
    let key = VerifyingKey::<Faest128f>::from_bytes(vendor_key)?;
    key.verify_with_context(code, CONTEXT, &Signature::from_bytes(signature)?)?;
    Ok(code)
}

#[test]
fn only_a_signed_image_boots() -> Result<(), Error> {
    let key = mpcith::SigningKey::<Faest128f>::try_generate(&mut getrandom::SysRng)?;
    let vendor_key = key.as_ref().as_bytes();
    let mut image = [b"code", key.sign_with_context(b"code", CONTEXT)?.as_bytes()].concat();
    assert_eq!(check_image(vendor_key, &image)?, b"code");

    assert!(check_image(vendor_key, &image[..100]).is_err());
    image[0] ^= 1;
    assert_eq!(check_image(vendor_key, &image), Err(Error::InvalidSignature));
    Ok(())
}
