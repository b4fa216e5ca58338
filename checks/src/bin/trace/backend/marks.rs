//! The instruction at which `plugin.rs` starts and stops. To a CPU it does nothing.

pub use {mark as start, mark as stop};

/// The plugin counts whole blocks, and the branch ends one.
#[inline(always)]
pub fn mark() {
    // SAFETY: a hint, and a branch to the next instruction.
    unsafe {
        #[cfg(target_arch = "aarch64")]
        core::arch::asm!("hint #127", "b 2f", "2:");
        #[cfg(target_arch = "arm")]
        core::arch::asm!("dbg #5", "b 2f", "2:");
    }
}
