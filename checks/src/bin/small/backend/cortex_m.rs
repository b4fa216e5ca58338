//! A bare Cortex-M with semihosting, and a measure of the RAM and the instructions in use.
//!
//! `memory.x` puts the stack at the bottom of RAM, so that an overflow faults, and gives the heap
//! all that is above the statics.

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cortex_m_rt::{ExceptionFrame, entry, exception, heap_start};
use cortex_m_semihosting::{debug, heprintln, hio, hprintln};
use embedded_alloc::LlffHeap;
use mpcith::Scheme;

unsafe extern "C" {
    static mut _stack_end: u32;
    static _ram_end: u8;
}

/// A first-fit heap that notes its highest address in use, so that gaps count as used.
struct Heap {
    blocks: LlffHeap,
    top: AtomicUsize,
}

#[global_allocator]
static HEAP: Heap = Heap { blocks: LlffHeap::empty(), top: AtomicUsize::new(0) };

// SAFETY: every call goes unchanged to another allocator.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        let block = unsafe { self.blocks.alloc(layout) };
        self.top.fetch_max(block.addr() + layout.size(), Relaxed);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.blocks.dealloc(block, layout) }
    }
}

/// Runs `work`, and prints the most heap that the whole program held meanwhile, the most stack that
/// `work` took, and its instructions.
pub fn measure<T>(scheme: Scheme, name: &str, work: impl FnOnce() -> T) -> T {
    const PAINT: u32 = 0xa5c3_5a3c;
    let (bottom, top) = (&raw mut _stack_end, cortex_m::register::msp::read() as usize);
    let free_words = (top - bottom.addr()) / 4 - 64;
    for i in 0..free_words {
        // SAFETY: the word is well below the stack pointer, and no interrupt is enabled.
        unsafe { bottom.add(i).write_volatile(PAINT) }
    }
    HEAP.top.store(heap_start().addr(), Relaxed);

    let start = ticks();
    let result = in_a_frame_of_its_own(work);
    let instructions = u64::from(ticks().wrapping_sub(start)) * INSTRUCTIONS_IN_A_TICK;

    // SAFETY: these are the words that were painted.
    let untouched =
        (0..free_words).take_while(|&i| unsafe { bottom.add(i).read_volatile() } == PAINT);
    let stack = top - bottom.addr() - 4 * untouched.count();
    let heap = HEAP.top.load(Relaxed) - heap_start().addr();
    hprintln!("measured {} {} {} {} {}", scheme, name, heap, stack, instructions);
    result
}

#[inline(never)]
fn in_a_frame_of_its_own<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// With `-icount shift=0` an instruction takes a nanosecond, and the board's clock has 25 MHz.
const INSTRUCTIONS_IN_A_TICK: u64 = 40;

fn ticks() -> u32 {
    const COUNTER: *const u32 = core::ptr::with_exposed_provenance(0x4002_8018);
    // SAFETY: on an MPS2 board this is the cycle counter of the FPGA, which a read does not change.
    unsafe { COUNTER.read_volatile() }
}

#[entry]
fn main() -> ! {
    let start = heap_start().addr();
    // SAFETY: this runs once, before any allocation, and nothing else uses that memory.
    unsafe { HEAP.blocks.init(start, (&raw const _ram_end).addr() - start) }
    crate::run(&mut hio::hstdout().unwrap()).unwrap();
    exit(debug::EXIT_SUCCESS)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    heprintln!("{}", info);
    exit(debug::EXIT_FAILURE)
}

#[exception]
unsafe fn HardFault(_: &ExceptionFrame) -> ! {
    panic!("hard fault")
}

fn exit(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}
