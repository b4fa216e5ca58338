//! What the fuzz targets share. `docs/reference/assurance.md` has the commands.

use std::path::Path;

use mpcith::rand_core::SeedableRng;
use mpcith::{AnySigningKey, Scheme};
use rand_chacha::ChaCha8Rng;

/// What every seed signs.
pub const MESSAGE: &[u8; 32] = &[7; 32];

/// Makes a program of `seeds: fn() -> Vec<Vec<u8>>` and `check: fn(&[u8]) -> bool`, which says
/// whether its input is valid and panics on a finding.
///
/// Built for libFuzzer, the program first writes the seeds to `fuzz/corpus/NAME`. Built without,
/// it checks the files that it is given.
#[macro_export]
macro_rules! target {
    ($seeds:expr, $check:expr) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(
            init: $crate::plant(env!("CARGO_BIN_NAME"), $seeds(), $check),
            |data: &[u8]| { $check(data); }
        );

        #[cfg(not(fuzzing))]
        fn main() {
            $crate::plant(env!("CARGO_BIN_NAME"), $seeds(), $check);
            for path in std::env::args().skip(1) {
                println!("{path}: {}", $check(&std::fs::read(&path).unwrap()));
            }
        }
    };
}

/// Writes the seeds, each of which must be valid: mutations of an invalid one would stay shallow.
pub fn plant(target: &str, seeds: Vec<Vec<u8>>, check: fn(&[u8]) -> bool) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&folder).unwrap();
    for (i, seed) in seeds.iter().enumerate() {
        assert!(check(seed), "seed {i} of {target} is not valid");
        std::fs::write(folder.join(format!("seed-{i}")), seed).unwrap();
    }
}

/// The same generator every time.
pub fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(0)
}

/// The same key every time.
pub fn key(scheme: Scheme) -> AnySigningKey {
    scheme.generate_key(&mut rng()).unwrap()
}

/// The sets that are quick enough to fuzz: a longer signature has smaller trees, so these are the
/// longer half of each family's level 1, and the longest at each higher level.
pub fn quick_sets() -> impl Iterator<Item = Scheme> {
    Scheme::all().filter(|set| {
        let peers =
            Scheme::all().filter(|s| (s.family(), s.level()) == (set.family(), set.level()));
        let longer = peers.clone().filter(|s| s.signature_len() > set.signature_len()).count();
        longer == 0 || (set.level() == 1 && 2 * longer < peers.count())
    })
}

/// The item that the first byte of `data` picks, which is taken off.
pub fn pick<'a, T>(items: &'a [T], data: &mut &[u8]) -> Option<&'a T> {
    data.split_off_first().map(|&index| &items[usize::from(index) % items.len()])
}
