//! Signing time as a multiple of its floor, its online share, and its gain from threads.
//!
//! A shared machine's speed drifts within seconds. So each pass over a table takes the two times of
//! a ratio one straight after the other, and the table shows a low quantile of many passes.

use std::hint::black_box;
use std::thread;
use std::time::{Duration, Instant};

use getrandom::SysRng;
use mpcith::hypercube::Figures;
use mpcith::signature::Signer;
use mpcith::{AnySigningKey, Backend, Scheme, on_one_thread};
use mpcith_symmetric::keccak::{Mode, Sponge, absorb_each};
use mpcith_symmetric::prg::{Counter, Prg};
use mpcith_symmetric::rijndael::Schedules;

use crate::{PRODUCTS, kernels, key};

/// Amounts of work, or the seconds that one of each takes.
#[derive(Default)]
struct Work {
    /// Keccak permutations that depend on the one before.
    serial: f64,
    /// Keccak permutations that can share a vector.
    abreast: f64,
    aes_blocks: f64,
    key_schedules: f64,
    products: f64,
}

impl Work {
    /// What signing cannot avoid, from the secret key's bytes, and the field of its products. The
    /// fold, the binary codes' syndromes and our SDitH keys' witnesses are taken as free.
    fn of(scheme: Scheme) -> (Self, &'static str) {
        let (name, cube) = (scheme.name(), Figures::of(scheme).expect("it has a cube").cube());
        let has = |part| name.split('-').any(|word| word == part);
        let (tau, leaves) = (cube.repetitions, (cube.repetitions * cube.leaves()) as f64);
        let parties = tau * (1 + cube.dimensions * (cube.side() - 1));
        if name.starts_with("mirith") {
            let (n, k, r): (usize, usize, usize) =
                if has("ia") { (15, 78, 6) } else { (16, 142, 4) };
            let s: usize = if has("fast") {
                5
            } else if has("short") {
                9
            } else {
                12
            };
            let broadcast = s.div_ceil(2) * n;
            let share = broadcast + k.div_ceil(2) + r.div_ceil(2) * (n - r);
            let (mut serial, mut abreast) = ((k * n * n.div_ceil(2)) as f64, 0.0);
            if has("hypercube") {
                let axes = tau * cube.dimensions;
                serial += (32 * (tau + axes)) as f64;
                abreast +=
                    leaves * 32.0 / 136.0 + (axes * (37 + 2 * broadcast).div_ceil(136)) as f64;
            } else {
                serial += leaves * (32 + broadcast) as f64;
            }
            abreast += leaves * (2 + share.div_ceil(136)) as f64;
            let products = (parties * ((k + s) * n * n + s * r * (n - r))) as f64;
            return (Self { serial: serial / 136.0, abreast, products, ..Self::default() }, "gf16");
        }
        // The bytes of a share, and one party's products for H' and for its polynomials.
        let (share, products, field): (usize, usize, _) = match () {
            _ if has("m1280") => (493, (1280 + 2 * 132) * 6 * 2, "gf2048"),
            _ if has("m1536") => (546, (1536 + 2 * 120) * 5 * 3, "gf256"),
            _ if has("m256") => (333, 128 * 128 + (256 + 2 * 80) * 5 * 3, "gf256"),
            _ => (
                336,
                126 * 116 + (242 + 2 * 87) * 3 * 4,
                if has("p251") { "gf251" } else { "gf256" },
            ),
        };
        let mut work = Self { products: (parties * products) as f64, ..Self::default() };
        if has("v1") {
            work.serial = (leaves * 32.0 + (parties * 36) as f64) / 136.0 + 126.0 * 116.0 / 168.0;
            work.abreast = leaves * if has("p251") { 5.0 } else { 4.0 };
        } else {
            work.abreast = leaves * 32.0 / 168.0;
            work.aes_blocks = leaves * (4 + share.div_ceil(16)) as f64;
            work.key_schedules = leaves * if has("ht") { 1.0 } else { 3.0 };
        }
        (work, field)
    }

    /// Our own kernels on long runs, which leave them nothing else to do.
    fn costs(field: &str) -> Self {
        const RUN: usize = 512;
        let (backend, mut bytes) = (Backend::detect(), vec![0; 136 * RUN]);
        let (sponge, seeds) = (Sponge::new(backend, Mode::SHA3_256), [0; 16 * RUN]);
        let (cipher, prg) = (
            Schedules::new(backend, &[0; 16], 16, 16),
            Prg::new(backend, 16, Counter::Tweaked, &[0; 16], 32),
        );
        let (_, kernel) =
            kernels(backend).into_iter().find(|(name, _)| *name == field).expect("it is listed");
        let each = |seconds: f64| seconds / RUN as f64;
        let aes_blocks = each(least(|| cipher.cipher(0).encrypt(&mut bytes[..32 * RUN]))) / 2.0;
        Self {
            serial: each(least(|| drop(black_box(sponge.clone().absorb(&bytes).reader())))),
            abreast: each(least(|| absorb_each(&mut vec![sponge.clone(); 8], &bytes))),
            aes_blocks,
            key_schedules: each(least(|| prg.expand(&seeds, &mut bytes[..32 * RUN], 32)))
                - 2.0 * aes_blocks,
            products: least(kernel) / PRODUCTS as f64,
        }
    }

    fn seconds(&self, costs: &Self) -> f64 {
        self.serial * costs.serial
            + self.abreast * costs.abreast
            + self.aes_blocks * costs.aes_blocks
            + self.key_schedules * costs.key_schedules
            + self.products * costs.products
    }
}

/// The least time, in seconds, that `work` takes on what `prepare` gives, in a short burst. The
/// first run warms the caches and the heap, unless it is so long that those do not matter.
fn least_after<T>(mut prepare: impl FnMut() -> T, mut work: impl FnMut(T)) -> f64 {
    let (start, mut least, mut runs) = (Instant::now(), Duration::MAX, 0);
    while runs == 0 || start.elapsed() < Duration::from_millis(if runs == 1 { 100 } else { 5 }) {
        let (input, started) = (prepare(), Instant::now());
        work(input);
        (least, runs) = (least.min(started.elapsed()), runs + 1);
    }
    least.as_secs_f64()
}

fn least(mut work: impl FnMut()) -> f64 {
    least_after(|| (), |()| work())
}

fn signing(key: &AnySigningKey) -> f64 {
    let (scheme, bytes) = (key.scheme(), key.to_bytes());
    least(|| {
        drop(black_box(
            scheme.signing_key_from_bytes(&bytes).expect("it is a key").sign(b"message"),
        ))
    })
}

fn first_decile(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 10]
}

/// A row for each of `stems` and a column for each aim; a stem that is a whole name is `short`.
struct Table<'a> {
    title: &'a str,
    stems: &'a [&'a str],
    aims: &'a [&'a str],
    /// No pass starts after this.
    seconds: u64,
    show: fn(f64) -> String,
}

impl Table<'_> {
    /// Each cell is the ratio of the two times that `measure` gives.
    fn print(&self, measure: impl Fn(&AnySigningKey) -> [f64; 2]) {
        let Self { title, stems, aims, seconds, show } = *self;
        let find = |stem: &str, aim: &str| {
            let whole = stem.parse::<Scheme>().ok().filter(|_| aim == "short");
            let scheme = whole.or_else(|| format!("{stem}-{aim}").parse().ok())?;
            Some((key(scheme.name(), Backend::detect()), [Vec::new(), Vec::new()]))
        };
        let mut rows: Vec<Vec<_>> =
            stems.iter().map(|stem| aims.iter().map(|aim| find(stem, aim)).collect()).collect();
        let (start, mut passes) = (Instant::now(), 0);
        while passes == 0 || start.elapsed() < Duration::from_secs(seconds) {
            for (key, times) in rows.iter_mut().flatten().flatten() {
                times.iter_mut().zip(measure(key)).for_each(|(times, time)| times.push(time));
            }
            passes += 1;
        }
        eprintln!("{title}: {passes} passes");
        println!("\n| {title} | `{}` |\n|---{}|", aims.join("` | `"), "|---".repeat(aims.len()));
        let ratio = |(_, [above, below]): (_, [Vec<f64>; 2])| {
            show(first_decile(above) / first_decile(below))
        };
        for (stem, row) in stems.iter().zip(rows) {
            let cells: Vec<_> =
                row.into_iter().map(|cell| cell.map_or(String::new(), ratio)).collect();
            println!("| `{stem}` | {} |", cells.join(" | "));
        }
    }
}

const AIMS: [&str; 4] = ["fast", "short", "shorter", "shortest"];

/// Level 1 with all four aims, the rest of level 1, and the higher levels with all four.
const STEMS: [&[&str]; 3] = [
    &[
        "sdith-m242",
        "sdith-ht-m242",
        "sdith-m256",
        "sdith-m1280",
        "sdith-m1536",
        "mirith-hypercube-ia",
        "mirith-hypercube-ib",
    ],
    &["mirith-ia", "mirith-ib", "sdith-v1-gf256-l1", "sdith-v1-p251-l1"],
    &[
        "mirith-hypercube-iiia",
        "mirith-hypercube-iiib",
        "mirith-hypercube-va",
        "mirith-hypercube-vb",
    ],
];

pub fn print() {
    let [every_aim, few_aims, higher_levels] = STEMS;
    let (level_1, with_shortest) =
        ([every_aim, few_aims].concat(), [every_aim, higher_levels].concat());
    let floors = Table {
        title: "× floor",
        stems: &level_1,
        aims: &AIMS,
        seconds: 25,
        show: |ratio| format!("{ratio:.1}"),
    };
    let online = Table {
        title: "Online share",
        stems: &level_1,
        aims: &AIMS[..3],
        seconds: 10,
        show: |ratio| format!("{:.1}%", 100.0 * ratio),
    };
    let gains = Table {
        title: "Gain from threads",
        stems: &with_shortest,
        aims: &AIMS[2..],
        seconds: 70,
        show: |ratio| format!("{ratio:.2}"),
    };
    println!(
        "Back end `{}`. The two times of a ratio are taken in turn, each as the least of a short\n\
         burst, and each counts with its first decile over all passes.",
        Backend::detect()
    );
    on_one_thread(|| {
        floors.print(|key| {
            let (work, field) = Work::of(key.scheme());
            [signing(key), work.seconds(&Work::costs(field))]
        });
        online.print(|key| {
            let precompute = || key.try_precompute(&mut SysRng).expect("the scheme precomputes");
            [least_after(precompute, |ready| drop(black_box(ready.sign(b"message")))), signing(key)]
        });
    });
    // Only with the `parallel` feature does the work move to another thread.
    if on_one_thread(|| thread::current().id()) == thread::current().id() {
        return eprintln!("The gain from threads needs `--features mpcith/parallel`.");
    }
    gains.print(|key| [on_one_thread(|| signing(key)), signing(key)]);
}
