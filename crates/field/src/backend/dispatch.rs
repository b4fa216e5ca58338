//! The way into a kernel.

/// Keeps the turns of a loop apart, so that the compiler vectorises within each. With AVX-512 it
/// would otherwise put a turn in each lane, and gather every word.
#[inline(always)]
pub fn one_turn_at_a_time() {
    core::hint::black_box(());
}

/// Runs an expression with the back end's instructions enabled and `isa` bound to its token.
///
/// `dispatch!(backend, isa => body)` compiles `body` once for each token.
/// `dispatch!(backend, portable => software, isa => hardware)` gives the portable back end an
/// expression of its own, so that the other may use [`AesBlocks`](crate::backend::AesBlocks).
///
/// Each copy is a function declared inside the caller and named after its token. So a profile
/// shows a kernel under a name such as `mpcith_field::bits::transpose::avx2`.
///
/// The two forms above are safe, and `body` stays outside their `unsafe` block. The rules that
/// start with `@` are for this macro alone: `@kernel NAME` is sound only in the arm that has
/// matched the token whose features [`with_features!`](crate::with_features) lists under `NAME`.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    ($backend:expr, portable => $software:expr, $isa:pat => $hardware:expr) => {
        $crate::dispatch!(@arms $backend, _ => $software, $isa => $hardware)
    };
    ($backend:expr, $isa:pat => $body:expr) => {
        $crate::dispatch!(@arms $backend, $isa => $body, $isa => $body)
    };
    (@arms $backend:expr, $portable:pat => $software:expr, $isa:pat => $hardware:expr) => {
        match $backend.token() {
            $crate::backend::Token::Portable(token) => {
                // Out of line like the others, so that the caller's frame does not hold the kernel's.
                #[inline(never)]
                fn portable<R>(kernel: impl FnOnce() -> R) -> R {
                    kernel()
                }
                portable(#[inline(always)] || {
                    let $portable = token;
                    $software
                })
            }
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::backend::Token::Avx2(token) => {
                $crate::dispatch!(@kernel avx2, token, $isa => $hardware)
            }
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::backend::Token::Avx2Vaes(token) => {
                $crate::dispatch!(@kernel avx2_vaes, token, $isa => $hardware)
            }
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::backend::Token::Avx512(token) => {
                $crate::dispatch!(@kernel avx512, token, $isa => $hardware)
            }
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            $crate::backend::Token::Neon(token) => {
                $crate::dispatch!(@kernel neon, token, $isa => $hardware)
            }
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            $crate::backend::Token::NeonSha3(token) => {
                $crate::dispatch!(@kernel neon_sha3, token, $isa => $hardware)
            }
        }
    };
    (@kernel $name:ident, $token:ident, $isa:pat => $body:expr) => {{
        // Bound here to keep the body out of the `unsafe` block. `once` makes it a closure that is
        // called directly: any other kind goes through a shim, which need not be inlined.
        #[inline(always)]
        fn once<R, K: FnOnce() -> R>(kernel: K) -> K {
            kernel
        }
        let kernel = once(#[inline(always)] || {
            let $isa = $token;
            $body
        });
        $crate::with_features! { $name, [$crate::dispatch] @enter $name, kernel, }
    }};
    (@enter $name:ident, $kernel:ident, $($feature:tt),*) => {{
        $(#[target_feature(enable = $feature)])*
        fn $name<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        #[allow(unsafe_code)]
        // SAFETY: this arm has matched the token, which exists only where the CPU has its features.
        unsafe { $name($kernel) }
    }};
}

/// Calls a macro with the CPU features of a token after its other arguments. The test that makes a
/// token and the functions that rely on it both take their list from here.
#[doc(hidden)]
#[macro_export]
macro_rules! with_features {
    (avx2, [$($then:tt)*] $($arguments:tt)*) => {
        $($then)*! { $($arguments)* "avx2", "bmi1", "bmi2", "popcnt", "aes", "pclmulqdq" }
    };
    (avx2_vaes, $($call:tt)*) => {
        $crate::with_features! { avx2, $($call)* "vaes", "vpclmulqdq", }
    };
    (avx512, $($call:tt)*) => {
        $crate::with_features! {
            avx2_vaes, $($call)* "gfni", "avx512f", "avx512vl", "avx512bw", "avx512dq", "avx512vbmi",
        }
    };
    // On Arm, `aes` includes PMULL.
    (neon, [$($then:tt)*] $($arguments:tt)*) => {
        $($then)*! { $($arguments)* "aes" }
    };
    (neon_sha3, $($call:tt)*) => {
        $crate::with_features! { neon, $($call)* "sha3", }
    };
}
