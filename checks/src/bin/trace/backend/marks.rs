//! The instruction at which `plugin.rs` starts and stops. To a CPU it does nothing.

/// Runs `work` between two marks. It is `unsafe` only because the tracer for x86 is.
pub unsafe fn trace(work: &mut dyn FnMut()) {
    mark();
    work();
    mark();
}

/// The plugin counts whole blocks, and the branch ends one.
#[inline(always)]
fn mark() {
    // SAFETY: a hint, and a branch to the next instruction.
    unsafe {
        #[cfg(target_arch = "aarch64")]
        core::arch::asm!("hint #127", "b 2f", "2:");
        #[cfg(target_arch = "arm")]
        core::arch::asm!("dbg #5", "b 2f", "2:");
    }
}
