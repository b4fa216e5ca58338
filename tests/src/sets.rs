//! Which schemes a test runs on, and running it on each.

use std::ops::RangeBounds;
use std::sync::Mutex;
use std::thread;

use mpcith::{Backend, Scheme, kat::leaves};

/// How dear a set is, by the number of leaves in the trees of one signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    /// The first set of its family that has the fewest leaves at the lowest level.
    Lowest,
    /// Up to 12,000 leaves: the sets called `f`, `fast` and `short`.
    Low,
    /// Up to 250,000: those called `s` and `shorter`.
    High,
    /// More: those called `shortest`.
    Highest,
}

impl Cost {
    /// The class of `scheme`.
    pub fn of(scheme: Scheme) -> Self {
        let family = Scheme::all().filter(|other| other.family() == scheme.family());
        match leaves(scheme) {
            _ if family.min_by_key(|&s| (s.level(), leaves(s))) == Some(scheme) => Self::Lowest,
            ..=12_000 => Self::Low,
            12_001..=250_000 => Self::High,
            _ => Self::Highest,
        }
    }
}

/// Whether `MPCITH_SCHEMES`, a list of prefixes with commas between them, lets this name through.
pub fn is_selected(name: &str) -> bool {
    let prefixes = std::env::var("MPCITH_SCHEMES").unwrap_or_default();
    prefixes.split(',').any(|prefix| name.starts_with(prefix.trim()))
}

/// The selected schemes that cost at most `limit`.
pub fn up_to(limit: Cost) -> Vec<Scheme> {
    let selected: Vec<_> = Scheme::all().filter(|scheme| is_selected(scheme.name())).collect();
    assert!(!selected.is_empty(), "no scheme is both compiled in and matched by MPCITH_SCHEMES");
    selected.into_iter().filter(|&scheme| Cost::of(scheme) <= limit).collect()
}

/// Every selected scheme.
pub fn all() -> Vec<Scheme> {
    up_to(Cost::Highest)
}

/// The selected sets of some families whose cost is in a range.
pub fn of_families(families: &[&str], costs: impl RangeBounds<Cost>) -> Vec<Scheme> {
    let wanted = |&set: &Scheme| families.contains(&set.family()) && costs.contains(&Cost::of(set));
    all().into_iter().filter(wanted).collect()
}

/// The selected set with the shortest signature of each family.
pub fn smallest() -> Vec<Scheme> {
    let smallest_of = |family| {
        Scheme::all().filter(|s| s.family() == family).min_by_key(|scheme| scheme.signature_len())
    };
    all().into_iter().filter(|&scheme| smallest_of(scheme.family()) == Some(scheme)).collect()
}

/// Each scheme on every code path of this CPU.
pub fn on_every_backend(schemes: Vec<Scheme>) -> Vec<Scheme> {
    let paths = |scheme: Scheme| Backend::code_paths().map(move |path| scheme.with_backend(path));
    schemes.into_iter().flat_map(paths).collect()
}

/// Runs `check` on each scheme, over all cores, and then fails if any did.
pub fn for_each(schemes: Vec<Scheme>, check: impl Fn(Scheme) + Sync) {
    for_each_with_stack(schemes, 8 << 20, check);
}

/// [`for_each`] on threads with `stack` bytes of stack. A thread has its scheme's name, which a
/// panic or an overflow prints.
pub fn for_each_with_stack(schemes: Vec<Scheme>, stack: usize, check: impl Fn(Scheme) + Sync) {
    let (queue, failed) = (Mutex::new(schemes.into_iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    let work = || {
        while let Some(scheme) = next() {
            let name = format!("{scheme} on {:?}", scheme.backend().token());
            let builder = thread::Builder::new().name(name.clone()).stack_size(stack);
            if thread::scope(|s| builder.spawn_scoped(s, || check(scheme)).unwrap().join()).is_err()
            {
                failed.lock().unwrap().push(name);
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let failed = failed.into_inner().unwrap();
    assert!(failed.is_empty(), "failed for {failed:#?}");
}

/// Declares two tests for each `check: fn(Scheme)`: one on the given schemes, and an ignored one,
/// under `long`, on the second list.
#[macro_export]
macro_rules! over_sets {
    ($($check:ident: $default:expr, long: $long:expr;)+) => {
        mod quick {
            use super::*;
            $(#[test] fn $check() { $crate::sets::for_each($default, super::$check) })+
        }
        mod long {
            use super::*;
            $(#[test] #[ignore = "long"] fn $check() { $crate::sets::for_each($long, super::$check) })+
        }
    };
}
