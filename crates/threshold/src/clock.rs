//! A clock makes a restored backup safe.
//!
//! A member never locks an epoch more than `ahead` above the present one. So whatever it may have
//! forgotten lies at most `ahead + error` above the epoch in which it starts again, and it makes no
//! new lock up to there. It cannot tell a restore from any other start, and treats all alike.

use core::num::NonZeroU32;
use core::ops::Range;
use core::time::Duration;

/// The two clocks of a machine part by more than this only when one of them is set.
const STEP: Duration = Duration::from_secs(1);

/// How epochs follow the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clock {
    /// When epoch 0 begins, in seconds since 1970.
    pub genesis_time: u64,
    /// The length of an epoch.
    pub seconds_per_epoch: NonZeroU32,
    /// How many epochs above the present one may be locked.
    pub ahead: u32,
    /// The most epochs by which a member's clock ever steps back.
    pub error: u32,
}

impl Clock {
    /// The epoch that lies `margin` above the one of that time, or 0 if that is before the first.
    pub fn epoch(&self, wall: Duration, margin: u64) -> u64 {
        let seconds = i128::from(wall.as_secs()) - i128::from(self.genesis_time);
        let epoch = seconds.div_euclid(self.seconds_per_epoch.get().into()) + i128::from(margin);
        epoch.clamp(0, u64::MAX.into()) as u64
    }
}

/// Both clocks of a machine, at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// Since 1970.
    pub wall: Duration,
    /// Since any fixed moment, on a clock that is never set.
    pub steady: Duration,
}

impl Reading {
    fn gap(self) -> i128 {
        self.wall.as_millis() as i128 - self.steady.as_millis() as i128
    }
}

/// What a running member keeps of its clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Watch {
    clock: Clock,
    /// The first epoch above every lock that it may have forgotten.
    rest_ends: u64,
    gap: i128,
}

impl Watch {
    /// For a member that starts now.
    pub fn launch(clock: Clock, now: Reading) -> Self {
        let margin = u64::from(clock.ahead) + u64::from(clock.error) + 1;
        Self { clock, rest_ends: clock.epoch(now.wall, margin), gap: now.gap() }
    }

    /// The epochs that may get a new lock now. A snapshot that is resumed brings back the memory as
    /// well as the disk, and shows only as a step of the wall clock, so a step counts as a start.
    pub fn open(&mut self, now: Reading) -> Range<u64> {
        if now.gap().abs_diff(self.gap) > STEP.as_millis() {
            let fresh = Self::launch(self.clock, now);
            *self = Self { rest_ends: self.rest_ends.max(fresh.rest_ends), ..fresh };
        }
        self.rest_ends..self.clock.epoch(now.wall, u64::from(self.clock.ahead) + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLOCK: Clock = Clock {
        genesis_time: 1000,
        seconds_per_epoch: NonZeroU32::new(4).unwrap(),
        ahead: 1,
        error: 1,
    };

    fn at(wall: u64, steady: u64) -> Reading {
        Reading { wall: Duration::from_secs(wall), steady: Duration::from_secs(steady) }
    }

    #[test]
    fn a_member_that_starts_with_its_clock_set_back_rests_through_all_that_it_could_have_locked() {
        let mut before = Watch::launch(CLOCK, at(0, 0));
        assert_eq!([at(995, 995), at(996, 996)].map(|now| before.open(now)), [0..0, 0..1]);
        assert_eq!(before.open(at(1040, 1040)), 0..12);
        let mut restored = Watch::launch(CLOCK, at(1036, 0));
        assert_eq!(restored.open(at(1043, 7)), 12..12);
        assert_eq!(restored.open(at(1044, 8)), 12..13);
    }

    #[test]
    fn a_step_of_the_wall_clock_begins_a_rest_and_never_shortens_one() {
        let mut watch = Watch::launch(CLOCK, at(1000, 0));
        assert_eq!(watch.open(at(1040, 40)).start, 3);
        assert_eq!(watch.open(at(1042, 41)).start, 3, "one second is no step");
        assert_eq!(watch.open(at(1080, 41)).start, 23);
        assert_eq!(watch.open(at(1044, 42)).start, 23);
    }
}
