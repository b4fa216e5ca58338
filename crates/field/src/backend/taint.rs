//! Tells a checker which bytes are secret, in builds with `--cfg mpcith_taint="CHECKER"`.
//!
//! Valgrind and MemorySanitizer report each branch and address that depends on uninitialised
//! memory. So to them a secret is "uninitialised", and its bytes stay as they are.
//!
//! With `--cfg mpcith_replay`, the program is also shown each declassified value and may replace it.
//! `.ci/traces` uses that to send runs with different secrets down the same public path.

pub(crate) use checker::is_secret;

#[inline(always)]
pub(crate) fn classify<T: Copy>(values: &[T]) {
    checker::mark(values.as_ptr().cast(), size_of_val(values), true);
}

#[inline(always)]
pub(crate) fn declassify<T: Copy>(values: &mut [T], _reason: &'static str) {
    let (len, bytes) = (size_of_val(values), values.as_mut_ptr().cast::<u8>());
    checker::mark(bytes, len, false);
    #[cfg(mpcith_replay)]
    {
        unsafe extern "Rust" {
            fn mpcith_declassified(bytes: *mut u8, len: usize, reason: &'static str);
        }
        // SAFETY: the bytes are ours to write. `checks/src/backend/replay.rs` defines the function,
        // and writes only what an earlier call with the same reason and length has read.
        unsafe { mpcith_declassified(bytes, len, _reason) }
    }
}

#[cfg(mpcith_taint = "valgrind")]
mod checker {
    const MAKE_UNDEFINED: usize = 0x4d43_0001;
    const MAKE_DEFINED: usize = 0x4d43_0002;
    const GET_VBITS: usize = 0x4d43_0008;

    /// # Safety
    /// Memory that the request writes must be the caller's to write.
    #[inline(always)]
    unsafe fn request(words: [usize; 6]) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a CPU sees two whole turns of one register and an exchange of another with
        // itself. Valgrind sees a client request, for which it reads `words` and writes `rdx`.
        unsafe {
            core::arch::asm!(
                "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
                in("rax") words.as_ptr(), inout("rdx") 0_usize => _, options(nostack),
            );
        }
        #[cfg(target_arch = "aarch64")]
        // SAFETY: the same, with an OR of a register with itself. Valgrind writes `x3`.
        unsafe {
            core::arch::asm!(
                "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61",
                "orr x10, x10, x10",
                in("x4") words.as_ptr(), inout("x3") 0_usize => _, options(nostack),
            );
        }
    }

    #[inline(always)]
    pub fn mark(bytes: *const u8, len: usize, secret: bool) {
        let code = if secret { MAKE_UNDEFINED } else { MAKE_DEFINED };
        // SAFETY: this changes only valgrind's own record of the bytes.
        unsafe { request([code, bytes.expose_provenance(), len, 0, 0, 0]) }
    }

    pub fn is_secret(byte: &u8) -> bool {
        let mut undefined = 0_u8;
        let (from, to) = (&raw const *byte, &raw mut undefined);
        // SAFETY: this writes one byte, at `to`.
        unsafe { request([GET_VBITS, from.expose_provenance(), to.expose_provenance(), 1, 0, 0]) };
        undefined != 0
    }
}

#[cfg(mpcith_taint = "msan")]
mod checker {
    unsafe extern "C" {
        fn __msan_poison(bytes: *const u8, len: usize);
        fn __msan_unpoison(bytes: *const u8, len: usize);
        fn __msan_test_shadow(bytes: *const u8, len: usize) -> isize;
    }

    #[inline(always)]
    pub fn mark(bytes: *const u8, len: usize, secret: bool) {
        // SAFETY: both change only the sanitizer's own record of the bytes.
        unsafe { if secret { __msan_poison(bytes, len) } else { __msan_unpoison(bytes, len) } }
    }

    pub fn is_secret(byte: &u8) -> bool {
        // SAFETY: this reads only the sanitizer's own record of the byte.
        unsafe { __msan_test_shadow(byte, 1) == 0 }
    }
}

#[cfg(not(any(mpcith_taint = "valgrind", mpcith_taint = "msan")))]
mod checker {
    #[inline(always)]
    pub fn mark(_bytes: *const u8, _len: usize, _secret: bool) {}

    pub fn is_secret(_byte: &u8) -> bool {
        false
    }
}
