//! An allocator that searches each block for watched bytes as it is freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Mutex;

/// Sixteen bytes that should never be freed.
pub type Needle = [u8; 16];

struct Watch {
    /// Sorted, each with whether it was seen.
    needles: Vec<(Needle, bool)>,
    /// Which first two bytes a needle has, which keeps the search quick.
    starts: Vec<bool>,
}

static WATCH: Mutex<Option<Watch>> = Mutex::new(None);

fn start(window: &[u8]) -> usize {
    u16::from_le_bytes([window[0], window[1]]).into()
}

/// Runs `work`, and gives the needles that were in any block that it freed.
pub fn freed_during(needles: &[Needle], work: impl FnOnce()) -> Vec<Needle> {
    let mut watch = Watch { needles: Vec::new(), starts: vec![false; 1 << 16] };
    for needle in needles {
        watch.needles.push((*needle, false));
        watch.starts[start(needle)] = true;
    }
    watch.needles.sort();
    *WATCH.lock().unwrap() = Some(watch);
    work();
    let watch = WATCH.lock().unwrap().take().unwrap();
    watch.needles.into_iter().filter_map(|(needle, seen)| seen.then_some(needle)).collect()
}

struct Inspector;

#[global_allocator]
static ALLOCATOR: Inspector = Inspector;

// SAFETY: every block comes from `System` and goes back to it with the same layout. The provided
// `realloc` moves through these two methods, so the old copy of a grown buffer is searched too.
unsafe impl GlobalAlloc for Inspector {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same. Zeroing keeps an earlier owner's bytes out.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // Nothing is freed while the lock is held, so this cannot deadlock.
        if let Ok(Some(watch)) = WATCH.lock().as_deref_mut() {
            // SAFETY: the block is live, has this size, and was initialised by `alloc`.
            let bytes = unsafe { std::slice::from_raw_parts(block, layout.size()) };
            for window in bytes.windows(16).filter(|window| watch.starts[start(window)]) {
                if let Ok(at) = watch.needles.binary_search_by(|(needle, _)| needle[..].cmp(window))
                {
                    watch.needles[at].1 = true;
                }
            }
        }
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(block, layout) }
    }
}
