//! Measures every scheme and writes the figures of `docs/reference/performance.md`.

mod beside;
mod floor;
mod floor_mqom;
mod local;
mod page;
mod peers;
mod plot;
mod programs;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, Parser};
use mpcith::{Backend, Scheme};

use crate::beside::Beside;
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
    /// Rewrite the plot, and the figures of every set against the peers' scaled times
    Docs(Options),
    /// Rewrite the figures against peers that were built here
    Beside {
        /// `fastest/SCHEME` and `reference/SCHEME` in it are programs that work as the yardstick does
        folder: PathBuf,
        #[command(flatten)]
        options: Options,
    },
    /// Rewrite the comparison of NIST's finalists in docs/reference/schemes.md
    Finalists,
    /// Rewrite the gains from more than one core
    Parallel,
}

#[derive(Args)]
struct Options {
    /// The other implementations' times, as `peer,scheme,op,median_us`
    #[arg(long, default_value = "../shared/peers.csv")]
    peers: PathBuf,
    /// Each time is the lowest median of this many passes
    #[arg(long, default_value = "5")]
    passes: NonZeroUsize,
}

/// Our times of every set, and the peers' with their scale.
struct Measurements {
    ours: Times,
    peers: Peers,
    scale: f64,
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

fn measure(programs: &Programs, peers: Peers, passes: usize) -> Result<Measurements> {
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
                if !is_slow && (is_fastest || peers.listed(scheme, "sign").is_some()) {
                    programs.time_ours(scheme, ops, 50, &mut ours)?;
                }
            }
        }
    }
    Ok(Measurements { ours, scale: peers.scale(&yardstick)?, peers })
}

fn main() -> Result<()> {
    let docs = repository().join("docs/reference");
    let rewrite = |parts: &[_]| page::rewrite(&docs.join("performance.md"), parts);
    match Command::parse() {
        Command::Yardstick => yardstick(&Programs::build()?),
        Command::Finalists => page::rewrite(&docs.join("schemes.md"), &[page::finalists(10)?]),
        Command::Parallel => rewrite(&[page::parallel()?]),
        Command::Docs(Options { peers, passes }) => {
            let peers = Peers::read(&peers)?;
            let measurements = measure(&Programs::build()?, peers, passes.get())?;
            plot::draw(&docs.join("size-against-time.svg"), &measurements.ours)?;
            rewrite(&page::every_set(&measurements)?)
        }
        Command::Beside { folder, options: Options { peers, passes } } => {
            let peers = Peers::read(&peers)?;
            let beside = Beside::measure(&Programs::build()?, &folder, passes.get())?;
            rewrite(&[page::beside(&beside, &peers)?])
        }
    }
}
