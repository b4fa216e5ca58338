//! A bare Cortex-M with semihosting, and a measure of the RAM in use.
//!
//! `memory.x` puts the stack at the bottom of RAM, so that an overflow faults, and gives the heap
//! all that is above the statics.

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cortex_m_rt::{ExceptionFrame, entry, exception, heap_start};
use cortex_m_semihosting::{debug, heprintln, hio, hprintln};
use embedded_alloc::LlffHeap;

unsafe extern "C" {
    static mut _stack_end: u32;
    static _stack_start: u32;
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

/// Runs `work`, and prints the most heap and stack that the whole program held meanwhile.
pub fn measure<T>(name: &str, work: impl FnOnce() -> T) -> T {
    const PAINT: u32 = 0xa5c3_5a3c;
    let (bottom, top) = (&raw mut _stack_end, &raw const _stack_start);
    let free_words = (cortex_m::register::msp::read() as usize - bottom.addr()) / 4 - 64;
    for i in 0..free_words {
        // SAFETY: the word is well below the stack pointer, and no interrupt is enabled.
        unsafe { bottom.add(i).write_volatile(PAINT) }
    }
    HEAP.top.store(heap_start().addr(), Relaxed);

    let result = work();

    // SAFETY: these are the words that were painted.
    let untouched =
        (0..free_words).take_while(|&i| unsafe { bottom.add(i).read_volatile() } == PAINT);
    let stack = top.addr() - bottom.addr() - 4 * untouched.count();
    let heap = HEAP.top.load(Relaxed) - heap_start().addr();
    hprintln!("{:<6}  heap {:>7}  stack {:>6}", name, heap, stack);
    result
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
