//! An allocator that searches each block for watched bytes as it is freed, and that shows which
//! blocks a value keeps.

pub mod stack;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Mutex;

/// Sixteen bytes that should never be freed.
pub type Needle = [u8; 16];

struct Watch {
    /// Sorted, each with whether it was seen.
    needles: Vec<(Needle, bool)>,
    /// Which first two bytes a needle has, which keeps the search quick.
    starts: Vec<bool>,
}

impl Watch {
    fn new(needles: &[Needle]) -> Self {
        let mut watch = Self { needles: Vec::new(), starts: vec![false; 1 << 16] };
        for needle in needles {
            watch.needles.push((*needle, false));
            watch.starts[start(needle)] = true;
        }
        watch.needles.sort();
        watch.needles.dedup();
        watch
    }

    fn seen(self) -> Vec<Needle> {
        self.needles.into_iter().filter_map(|(needle, seen)| seen.then_some(needle)).collect()
    }

    /// Most of what is freed has been wiped, so pages of zeros are passed over.
    fn search(&mut self, block: &[u8]) {
        const PAGE: usize = 256;
        let pages = (0..block.len()).step_by(PAGE);
        let pages = pages.map(|at| &block[at..block.len().min(at + PAGE + 15)]);
        for page in pages.filter(|page| ![0; PAGE + 15].starts_with(page)) {
            for window in page.windows(16).filter(|window| self.starts[start(window)]) {
                if let Ok(at) = self.needles.binary_search_by(|(needle, _)| needle[..].cmp(window))
                {
                    self.needles[at].1 = true;
                }
            }
        }
    }
}

static WATCH: Mutex<Option<Watch>> = Mutex::new(None);

fn start(window: &[u8]) -> usize {
    u16::from_le_bytes([window[0], window[1]]).into()
}

/// The needles that are in `bytes`.
pub fn found_in(needles: &[Needle], bytes: &[u8]) -> Vec<Needle> {
    let mut watch = Watch::new(needles);
    watch.search(bytes);
    watch.seen()
}

/// Runs `work`, and gives the needles that were in any block that it freed.
pub fn freed_during(needles: &[Needle], work: impl FnOnce()) -> Vec<Needle> {
    let watch = Watch::new(needles);
    *WATCH.lock().unwrap() = Some(watch);
    work();
    let watch = WATCH.lock().unwrap().take().unwrap();
    watch.seen()
}

/// The address and size of each live block that was allocated while [`RECORDING`].
static LIVE: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());

thread_local! {
    static RECORDING: Cell<bool> = const { Cell::new(false) };
}

/// Copies of the blocks that `make` allocates and has not freed when it returns.
pub fn kept_by<T>(make: impl FnOnce() -> T) -> Vec<Vec<u8>> {
    let room = Vec::with_capacity(1 << 12);
    *LIVE.lock().unwrap() = room;
    RECORDING.set(true);
    let _value = make();
    RECORDING.set(false);
    let live = std::mem::take(&mut *LIVE.lock().unwrap());
    let copy = |(address, size)| {
        // SAFETY: the block is initialised by `alloc`, and stays live as long as `_value`.
        unsafe { std::slice::from_raw_parts(address as *const u8, size) }.to_vec()
    };
    live.into_iter().map(copy).collect()
}

struct Inspector;

#[global_allocator]
static ALLOCATOR: Inspector = Inspector;

// SAFETY: every block comes from `System` and goes back to it with the same layout. The provided
// `realloc` moves through these two methods, so the old copy of a grown buffer is searched too.
unsafe impl GlobalAlloc for Inspector {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same. Zeroing keeps an earlier owner's bytes out.
        let block = unsafe { System.alloc_zeroed(layout) };
        // Growing the list would come back here, so a full one takes no more.
        if RECORDING.get()
            && let Ok(live) = LIVE.lock().as_deref_mut()
            && live.len() < live.capacity()
        {
            live.push((block as usize, layout.size()));
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // Nothing is freed while either lock is held, so this cannot deadlock.
        if let Ok(live) = LIVE.lock().as_deref_mut() {
            live.retain(|&(address, _)| address != block as usize);
        }
        if let Ok(Some(watch)) = WATCH.lock().as_deref_mut() {
            // SAFETY: the block is live, has this size, and was initialised by `alloc`.
            let bytes = unsafe { std::slice::from_raw_parts(block, layout.size()) };
            watch.search(bytes);
        }
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(block, layout) }
    }
}
