//! Leaks on purpose, to show that each tracer sees its kind.

use core::hint::black_box;

pub type Leak = fn(&[u8; 64]);

pub fn named(name: &str) -> Option<Leak> {
    Some(match name {
        "leak-branch" => branch,
        "leak-index" => |secret| _ = black_box(black_box(&[0_u8; 256])[usize::from(secret[0])]),
        "leak-division" => |secret| _ = black_box(u32::from(secret[0]) / black_box(7)),
        // The control: the same surroundings, with no leak.
        "leak-nothing" => |secret| _ = black_box(secret[0] ^ secret[1]),
        #[cfg(target_arch = "x86_64")]
        "leak-gather" => crate::backend::vector_leaks::gather,
        #[cfg(target_arch = "x86_64")]
        "leak-mask" => crate::backend::vector_leaks::mask,
        _ => return None,
    })
}

/// Both arms use only registers, and the loop keeps them from becoming a conditional move.
fn branch(secret: &[u8; 64]) {
    if secret[0] & 1 == 1 {
        (0..64).for_each(|_| core::hint::spin_loop());
    }
}
