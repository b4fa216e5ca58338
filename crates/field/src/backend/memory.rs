//! Hints to the cache and to the system's allocator. They change only speed.

/// Has glibc keep a proof's memory for the next one. Elsewhere it does nothing.
///
/// glibc gives free memory back to the kernel once there is twice as much as the largest block that
/// was ever freed. Each signature would then fault its memory in again, at up to a fifth of its time.
/// So the first one frees a block of 4 MiB, which it never touches. A longer proof has such blocks of
/// its own.
#[inline]
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use core::ffi::c_void;
        use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

        unsafe extern "C" {
            fn malloc(size: usize) -> *mut c_void;
            fn free(block: *mut c_void);
        }
        static DONE: AtomicBool = AtomicBool::new(false);
        if !DONE.load(Relaxed) {
            DONE.store(true, Relaxed);
            // SAFETY: `free` gets what `malloc` gave, which may be null, and nothing else uses it.
            unsafe { free(core::hint::black_box(malloc(4 << 20))) };
        }
    }
}

/// Asks for the memory 2 KiB after `item`, in a list that is read once and is too long for the cache.
#[inline(always)]
pub fn prefetch_after<T>(item: &T) {
    let _ahead = core::ptr::from_ref(item).cast::<i8>().wrapping_add(2048);
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    // SAFETY: the target has this instruction, which takes any address and reads nothing.
    unsafe {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(_ahead);
    }
}
