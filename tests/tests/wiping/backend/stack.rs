//! Reading what a call has left on the stack.

use std::hint::black_box;

/// More than any operation needs.
const DEPTH: usize = 256 << 10;
const PAINT: u8 = 0xa5;

/// Runs `work`, and gives the stack that it used, the deepest byte first.
pub fn left_by(work: impl FnOnce()) -> Vec<u8> {
    let mut left = vec![0; DEPTH];
    let bottom = below_a_gap(paint);
    below_a_gap(work);
    for (i, byte) in left.iter_mut().enumerate() {
        // SAFETY: Rust has no word for a dead frame, but this thread has just written these
        // addresses, so they are mapped. The gap keeps this loop's own calls above them.
        *byte = unsafe { (bottom as *const u8).add(i).read_volatile() };
    }
    let unused = left.iter().take_while(|&&byte| byte == PAINT).count();
    assert!(unused > 0, "the work went deeper than the paint");
    left.split_off(unused)
}

/// Overwrites what the caller's earlier calls have left.
pub fn paint_over() {
    below_a_gap(paint);
}

#[inline(never)]
fn below_a_gap<T>(work: impl FnOnce() -> T) -> T {
    let gap = [0_u8; 4096];
    black_box(&gap);
    let result = in_own_frame(work);
    black_box(&gap);
    result
}

#[inline(never)]
fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Gives the lowest address that it painted.
fn paint() -> usize {
    let paint = [PAINT; DEPTH];
    black_box(&paint).as_ptr().expose_provenance()
}
