//! The library's registry.

use std::ffi::{CStr, CString, c_char};
use std::{panic::catch_unwind, ptr};

use mpcith::Scheme;
use once_cell::sync::Lazy;

use crate::status::{MPCITH_BAD_ARGUMENT, Result};

static NAMES: Lazy<Vec<CString>> = Lazy::new(|| {
    Scheme::all().map(|scheme| CString::new(scheme.name()).expect("a name is text")).collect()
});

/// A scheme. Only `mpcith_sig_new` makes one, and a later release may add fields at its end.
#[repr(C)]
pub struct mpcith_sig {
    /// The name, such as "faest-v2-128s".
    pub method_name: *const c_char,
    /// The NIST security category that the designers aim for: 1, 3 or 5.
    pub claimed_nist_level: u8,
    /// The length of a public key in bytes.
    pub length_public_key: usize,
    /// The length of a secret key in bytes.
    pub length_secret_key: usize,
    /// The length of the longest signature in bytes.
    pub length_signature: usize,
    /// The place in the list of `mpcith_sig_alg_identifier`, which may differ between releases.
    pub index: usize,
}

impl mpcith_sig {
    fn named(name: &CStr) -> Option<Self> {
        let scheme: Scheme = name.to_str().ok()?.parse().ok()?;
        let index = Scheme::all().position(|listed| listed == scheme)?;
        Some(Self {
            method_name: NAMES[index].as_ptr(),
            claimed_nist_level: scheme.level(),
            length_public_key: scheme.public_key_len(),
            length_secret_key: scheme.secret_key_len(),
            length_signature: scheme.signature_len(),
            index,
        })
    }
}

/// The scheme itself, whose lengths the caller cannot have changed.
pub(crate) fn scheme_of(sig: Option<&mpcith_sig>) -> Result<Scheme> {
    sig.and_then(|sig| Scheme::all().nth(sig.index)).ok_or(MPCITH_BAD_ARGUMENT)
}

/// The number of schemes.
#[unsafe(no_mangle)]
pub extern "C" fn mpcith_sig_alg_count() -> usize {
    Scheme::all().count()
}

/// The name of a scheme, or null from `mpcith_sig_alg_count()` on. It is not to be freed.
#[unsafe(no_mangle)]
pub extern "C" fn mpcith_sig_alg_identifier(index: usize) -> *const c_char {
    catch_unwind(|| NAMES.get(index)).ok().flatten().map_or(ptr::null(), |name| name.as_ptr())
}

/// The scheme of that name in any letter case, or null if there is none. Free it with
/// `mpcith_sig_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mpcith_sig_new(method_name: *const c_char) -> *const mpcith_sig {
    // SAFETY: the pointer is not null, so by the header's rules it is a string.
    let name = (!method_name.is_null()).then(|| unsafe { CStr::from_ptr(method_name) });
    let sig = catch_unwind(|| mpcith_sig::named(name?)).ok().flatten();
    sig.map_or(ptr::null(), |sig| Box::into_raw(Box::new(sig)))
}

/// Frees what `mpcith_sig_new` gave. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mpcith_sig_free(sig: *const mpcith_sig) {
    if !sig.is_null() {
        // SAFETY: it is a box from `mpcith_sig_new`, which the caller gives up.
        drop(unsafe { Box::from_raw(sig.cast_mut()) });
    }
}
