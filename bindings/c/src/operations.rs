//! Making keys, signing and verifying.

use std::ptr;

use getrandom::SysRng;
use mpcith::signature::{RandomizedSigner, Verifier};
use mpcith::{AnySigningKey, Scheme};

use crate::buffers::{Output, input};
use crate::schemes::{mpcith_sig, scheme_of};
use crate::status::{
    MPCITH_BAD_ARGUMENT, MPCITH_BAD_KEY, MPCITH_BAD_SIGNATURE, MPCITH_NO_RANDOMNESS, Result, guard,
    mpcith_status, status_of,
};

/// # Safety
/// Each pair is a buffer by the header's rules.
unsafe fn write_keypair(
    sig: Option<&mpcith_sig>,
    (public_key, public_capacity): (*mut u8, usize),
    (secret_key, secret_capacity): (*mut u8, usize),
    make: impl FnOnce(Scheme) -> Result<AnySigningKey>,
) -> Result {
    let scheme = scheme_of(sig)?;
    // SAFETY: the caller vouches for both.
    let (public, secret) = unsafe {
        (
            Output::new(public_key, public_capacity, scheme.public_key_len())?,
            Output::new(secret_key, secret_capacity, scheme.secret_key_len())?,
        )
    };
    let key = make(scheme)?;
    secret.write(&key.to_bytes());
    public.write(key.as_ref().as_bytes());
    Ok(())
}

/// Makes a key from the operating system's randomness, and writes `length_public_key` and
/// `length_secret_key` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mpcith_sig_keypair(
    sig: Option<&mpcith_sig>,
    public_key: *mut u8,
    public_key_capacity: usize,
    secret_key: *mut u8,
    secret_key_capacity: usize,
) -> mpcith_status {
    let (public, secret) = ((public_key, public_key_capacity), (secret_key, secret_key_capacity));
    let make = |scheme: Scheme| scheme.generate_key(&mut SysRng).map_err(status_of);
    // SAFETY: the buffers follow the header's rules.
    guard(|| unsafe { write_keypair(sig, public, secret, make) })
}

/// The same from a seed of 32 bytes, which is as secret as the key. It gives the same key in every
/// release.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mpcith_sig_keypair_from_seed(
    sig: Option<&mpcith_sig>,
    public_key: *mut u8,
    public_key_capacity: usize,
    secret_key: *mut u8,
    secret_key_capacity: usize,
    seed: *const u8,
    seed_len: usize,
) -> mpcith_status {
    let (public, secret) = ((public_key, public_key_capacity), (secret_key, secret_key_capacity));
    let make = |scheme: Scheme| {
        // SAFETY: the buffer follows the header's rules.
        let seed = unsafe { input(seed, seed_len) }?;
        Ok(scheme.signing_key_from_seed(seed.try_into().or(Err(MPCITH_BAD_ARGUMENT))?))
    };
    // SAFETY: the buffers follow the header's rules.
    guard(|| unsafe { write_keypair(sig, public, secret, make) })
}

/// Signs a message with no context, as the scheme's specification does, and sets `*signature_len`.
/// The capacity must be at least `length_signature`. Fresh randomness is mixed with the key and the
/// message, so signing stays safe if the generator repeats itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mpcith_sig_sign(
    sig: Option<&mpcith_sig>,
    signature: *mut u8,
    signature_capacity: usize,
    signature_len: *mut usize,
    message: *const u8,
    message_len: usize,
    secret_key: *const u8,
    secret_key_len: usize,
) -> mpcith_status {
    // SAFETY: the rules are the same, and they allow null.
    unsafe {
        mpcith_sig_sign_with_ctx_str(
            sig,
            signature,
            signature_capacity,
            signature_len,
            message,
            message_len,
            ptr::null(),
            0,
            secret_key,
            secret_key_len,
        )
    }
}

/// Signs under a context of at most 255 bytes. A null context is none at all, which differs from the
/// empty one except in a hybrid. Keep each key to one of the two: always a context, or never.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mpcith_sig_sign_with_ctx_str(
    sig: Option<&mpcith_sig>,
    signature: *mut u8,
    signature_capacity: usize,
    signature_len: *mut usize,
    message: *const u8,
    message_len: usize,
    context: *const u8,
    context_len: usize,
    secret_key: *const u8,
    secret_key_len: usize,
) -> mpcith_status {
    guard(|| {
        let scheme = scheme_of(sig)?;
        if signature_len.is_null() {
            return Err(MPCITH_BAD_ARGUMENT);
        }
        // SAFETY: the buffers follow the header's rules. No input is read once the output is written.
        let (output, message, context, key) = unsafe {
            (
                Output::new(signature, signature_capacity, scheme.signature_len())?,
                input(message, message_len)?,
                context_of(context, context_len)?,
                input(secret_key, secret_key_len)?,
            )
        };
        let key = scheme.signing_key_from_bytes(key).or(Err(MPCITH_BAD_KEY))?;
        let signed = match context {
            Some(context) => {
                key.sign_with_rng_and_context(&mut SysRng, message, context).map_err(status_of)?
            }
            None => key.try_sign_with_rng(&mut SysRng, message).or(Err(MPCITH_NO_RANDOMNESS))?,
        };
        output.write(signed.as_bytes());
        // SAFETY: the pointer is not null, so by the header's rules it may be written.
        unsafe { signature_len.write(signed.as_bytes().len()) };
        Ok(())
    })
}

/// Verifies a signature that has no context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mpcith_sig_verify(
    sig: Option<&mpcith_sig>,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
    public_key: *const u8,
    public_key_len: usize,
) -> mpcith_status {
    // SAFETY: the rules are the same, and they allow null.
    unsafe {
        mpcith_sig_verify_with_ctx_str(
            sig,
            message,
            message_len,
            signature,
            signature_len,
            ptr::null(),
            0,
            public_key,
            public_key_len,
        )
    }
}

/// Verifies a signature under a context, or under none if that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mpcith_sig_verify_with_ctx_str(
    sig: Option<&mpcith_sig>,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
    context: *const u8,
    context_len: usize,
    public_key: *const u8,
    public_key_len: usize,
) -> mpcith_status {
    guard(|| {
        let scheme = scheme_of(sig)?;
        // SAFETY: the buffers follow the header's rules.
        let (message, signature, context, key) = unsafe {
            (
                input(message, message_len)?,
                input(signature, signature_len)?,
                context_of(context, context_len)?,
                input(public_key, public_key_len)?,
            )
        };
        let key = scheme.verifying_key_from_bytes(key).or(Err(MPCITH_BAD_KEY))?;
        let signature = scheme.signature_from_bytes(signature).or(Err(MPCITH_BAD_SIGNATURE))?;
        match context {
            Some(context) => {
                key.verify_with_context(message, context, &signature).map_err(status_of)
            }
            None => key.verify(message, &signature).or(Err(MPCITH_BAD_SIGNATURE)),
        }
    })
}

/// # Safety
/// As for [`input`].
unsafe fn context_of<'a>(start: *const u8, len: usize) -> Result<Option<&'a [u8]>> {
    // SAFETY: the caller vouches for it.
    let context = unsafe { input(start, len) }?;
    Ok((!start.is_null()).then_some(context))
}
