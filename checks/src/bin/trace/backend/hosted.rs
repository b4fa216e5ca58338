//! Linux: arguments, output, and a heap whose addresses depend only on what is allocated now.
//! Those of the system's allocator also depend on what was freed before.

use std::alloc::{GlobalAlloc, Layout};
use std::fmt;
use std::ptr::{self, NonNull};
use std::sync::Mutex;

use linked_list_allocator::Heap;

const HEAP_LEN: usize = 256 << 20;

struct FirstFit(Mutex<Heap>);

#[global_allocator]
static HEAP: FirstFit = FirstFit(Mutex::new(Heap::empty()));

// SAFETY: every call goes to another allocator, under a lock that does not allocate.
unsafe impl GlobalAlloc for FirstFit {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        static mut MEMORY: [u8; HEAP_LEN] = [0; _];
        let mut heap = self.0.lock().unwrap();
        if heap.size() == 0 {
            // SAFETY: this runs once, and nothing else uses that memory.
            unsafe { heap.init((&raw mut MEMORY).cast(), HEAP_LEN) }
        }
        heap.allocate_first_fit(layout).map_or(ptr::null_mut(), NonNull::as_ptr)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.0.lock().unwrap().deallocate(NonNull::new_unchecked(block), layout) }
    }
}

pub fn arguments() -> String {
    Vec::from_iter(std::env::args().skip(1)).join(" ")
}

pub struct Console;

impl fmt::Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        print!("{text}");
        Ok(())
    }
}
