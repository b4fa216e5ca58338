//! Measures every scheme and writes the figures of `docs/performance.md`.

mod floor;
mod local;
mod page;
mod peers;
mod plot;
mod programs;

use std::path::{Path, PathBuf};

use clap::Parser;
use mpcith::{Backend, Scheme};

use crate::peers::{Peers, YARDSTICK_SETS};
use crate::programs::{Programs, Times};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A set that takes longer than this to sign, in microseconds, is timed in two passes only.
const SLOW: f64 = 50_000.0;

/// Measures this machine. Leave it otherwise idle.
#[derive(Parser)]
enum Command {
    /// Time the `faest` crate, built for this CPU, and `mpcith-sign` in turn
    Yardstick,
    /// Rewrite the figures and the plot in docs/
    Docs {
        /// The other implementations' times, as `peer,scheme,op,median_us`
        #[arg(long, default_value = "../shared/peers.csv")]
        peers: PathBuf,
        /// Peers that were built here, whose times then replace those. `fastest/SCHEME` and
        /// `reference/SCHEME` in this folder are programs that work as the yardstick does
        #[arg(long, value_name = "FOLDER")]
        beside: Option<PathBuf>,
        /// Each time is the lowest median of this many passes
        #[arg(long, default_value_t = 8)]
        passes: usize,
    },
}

/// Everything that the page shows but for what [`local`] measures as it is written.
struct Measurements {
    ours: Times,
    yardstick: Times,
    peers: Peers,
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate is in the workspace")
}

fn yardstick(programs: &Programs) -> Result<()> {
    let (mut ours, mut theirs, backend) = (Times::default(), Times::default(), Backend::detect());
    for _ in 0..3 {
        for name in YARDSTICK_SETS {
            programs.time_yardstick(name, &mut theirs)?;
            programs.time_ours(name.parse()?, "sign,verify", 300, &mut ours)?;
        }
    }
    println!("{:22} {:>12} {:>12} {:>6}", "microseconds", "faest crate", backend, "ratio");
    for (name, op) in YARDSTICK_SETS.iter().flat_map(|name| [(name, "sign"), (name, "verify")]) {
        let time = |times: &Times, by: &str| times.get(by, name, op).ok_or("a time is missing");
        let (theirs, ours) = (time(&theirs, programs::YARDSTICK)?, time(&ours, backend.name())?);
        println!("{name:15} {op:6} {theirs:12.0} {ours:12.0} {:6.1}", theirs / ours);
    }
    Ok(())
}

fn measure(programs: &Programs, mut peers: Peers, passes: usize) -> Result<Measurements> {
    let (mut ours, mut yardstick) = (Times::default(), Times::default());
    for pass in 1..=passes {
        eprintln!("pass {pass} of {passes}");
        for name in YARDSTICK_SETS {
            programs.time_yardstick(name, &mut yardstick)?;
        }
        for backend in Backend::available() {
            let is_fastest = backend == Backend::detect();
            let ops = if is_fastest { "keygen,sign,verify,sign-online" } else { "sign,verify" };
            for scheme in Scheme::all().map(|scheme| scheme.with_backend(backend)) {
                let is_slow = pass > 2 && ours.of(scheme, "sign").is_some_and(|time| time > SLOW);
                if !is_slow && (is_fastest || peers.time(scheme, "sign").is_some()) {
                    programs.time_ours(scheme, ops, 50, &mut ours)?;
                    if is_fastest || backend == Backend::portable() {
                        peers.run(scheme, 100)?;
                    }
                }
            }
        }
    }
    peers.scale_to(&yardstick)?;
    Ok(Measurements { ours, yardstick, peers })
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Yardstick => yardstick(&Programs::build()?),
        Command::Docs { peers, beside, passes } => {
            let peers = Peers::read(&peers, beside)?;
            let measurements = measure(&Programs::build()?, peers, passes.max(1))?;
            let docs = repository().join("docs");
            plot::draw(&docs.join("size-against-time.svg"), &measurements.ours)?;
            page::rewrite(&docs.join("performance.md"), &measurements)
        }
    }
}
