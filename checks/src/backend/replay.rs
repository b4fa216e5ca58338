//! Records each value that a run declassifies, and gives later runs those values in place of their
//! own. They then take the same public path whatever their secrets are: the same challenges,
//! rejections and hidden leaves. Their signatures are worthless.
//!
//! This needs a build with `--cfg mpcith_replay`, and work that stays on one thread.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use core::{ptr, slice};

/// The declassified values of one run.
#[derive(Default)]
pub struct Tape {
    /// The reason and length of each value, with how often they came in a row.
    calls: Vec<(Call, usize)>,
    bytes: Vec<MaybeUninit<u8>>,
    /// How far a replay has come. There is none while recording.
    place: Option<Place>,
}

type Call = (&'static str, usize);

#[derive(Default)]
struct Place {
    call: usize,
    repeats: usize,
    byte: usize,
}

static RUNNING: AtomicPtr<Tape> = AtomicPtr::new(ptr::null_mut());

impl Tape {
    /// Runs `work`, and keeps what it declassifies.
    ///
    /// # Safety
    /// No other thread may declassify meanwhile.
    pub unsafe fn record(work: impl FnOnce()) -> Self {
        let mut tape = Self::default();
        tape.during(work);
        tape
    }

    /// Runs `work` with the recorded values. It panics if `work` declassifies anything else.
    ///
    /// # Safety
    /// As for [`Self::record`]. Also, `work` must be the code that was recorded, so that each
    /// value comes back as the type that it was.
    pub unsafe fn replay(&mut self, work: impl FnOnce()) {
        self.place = Some(Place::default());
        self.during(work);
        let played = self.place.as_ref().map(|place| place.call);
        assert_eq!(played, Some(self.calls.len()), "the replay ended early");
    }

    fn during(&mut self, work: impl FnOnce()) {
        RUNNING.store(self, Relaxed);
        work();
        RUNNING.store(ptr::null_mut(), Relaxed);
    }

    fn exchange(&mut self, reason: &'static str, value: &mut [MaybeUninit<u8>]) {
        let call = (reason, value.len());
        let Some(place) = &mut self.place else {
            self.bytes.extend_from_slice(value);
            match self.calls.last_mut() {
                Some((last, repeats)) if is_same(*last, call) => *repeats += 1,
                _ => self.calls.push((call, 1)),
            }
            return;
        };
        let recorded = self.calls.get(place.call).filter(|(next, _)| is_same(*next, call));
        let &(_, repeats) = recorded.unwrap_or_else(|| panic!("a secret has led to {call:?}"));
        value.copy_from_slice(&self.bytes[place.byte..][..value.len()]);
        place.byte += value.len();
        place.repeats += 1;
        if place.repeats == repeats {
            (place.call, place.repeats) = (place.call + 1, 0);
        }
    }
}

fn is_same(a: Call, b: Call) -> bool {
    ptr::eq(a.0, b.0) && a.1 == b.1
}

/// What `mpcith_field::ct::declassify` calls.
#[unsafe(no_mangle)]
unsafe fn mpcith_declassified(bytes: *mut u8, len: usize, reason: &'static str) {
    // SAFETY: `during` has lent the tape to this thread, and the caller lends the bytes.
    unsafe {
        if let Some(tape) = RUNNING.load(Relaxed).as_mut() {
            tape.exchange(reason, slice::from_raw_parts_mut(bytes.cast(), len));
        }
    }
}
