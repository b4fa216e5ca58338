//! What both tracers keep of a trace: its length, a hash of all of it, and a hash for each
//! instruction, which shows where two traces differ.
//!
//! It is static and never allocates, since the traced program may be inside the allocator. One
//! thread uses it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

struct Cell(AtomicU64);

impl Cell {
    const fn zero() -> Self {
        Self(AtomicU64::new(0))
    }

    fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    fn set(&self, value: u64) {
        self.0.store(value, Relaxed);
    }

    fn take(&self) -> u64 {
        self.0.swap(0, Relaxed)
    }

    /// For a given history, different values give different hashes.
    fn absorb(&self, value: u64) {
        self.set((self.get().rotate_left(29) ^ !value).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    }
}

/// The instructions whose addresses end alike.
struct Site {
    address: Cell,
    hash: Cell,
    previous_hash: Cell,
}

static INSTRUCTIONS: Cell = Cell::zero();
static HASH: Cell = Cell::zero();
static SITES: [Site; 1 << 18] =
    [const { Site { address: Cell::zero(), hash: Cell::zero(), previous_hash: Cell::zero() } }; _];

/// `count` instructions run, from this address on.
pub fn run(address: u64, count: u64) {
    INSTRUCTIONS.set(INSTRUCTIONS.get() + count);
    observe(address, address);
}

/// The instruction at `address` uses a value that must be public, such as a place in memory.
pub fn observe(address: u64, value: u64) {
    let site = &SITES[address as usize % SITES.len()];
    site.address.set(address);
    site.hash.absorb(value);
    HASH.absorb(value);
}

/// Ends a trace and prints its line. `base` is where the program was loaded.
pub fn finish(base: u64) {
    print!("traced {} instructions, hash {:016x}, changed at", INSTRUCTIONS.take(), HASH.take());
    let changed = SITES.iter().filter(|site| site.hash.get() != site.previous_hash.get());
    changed.take(8).for_each(|site| print!(" {:#x}", site.address.get().wrapping_sub(base)));
    println!();
    for site in SITES.iter().filter(|site| site.address.get() != 0) {
        site.previous_hash.set(site.hash.take());
    }
}
