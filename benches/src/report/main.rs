//! Measures every scheme and writes the figures of `docs/reference/performance.md`.

mod beside;
mod floor;
mod floor_mqom;
mod local;
mod page;
mod plot;
mod timed;

use std::num::NonZeroUsize;
use std::path::Path;

use clap::Parser;
use mpcith::{Scheme, on_one_thread};

use crate::beside::Peer;
use crate::floor::Primitives;
use crate::timed::Timed;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Measures this machine. Leave it otherwise idle.
#[derive(Parser)]
enum Command {
    /// Rewrite the plot, the figures of every set, and the README's
    Docs {
        /// Each call counts with its lowest time in this many passes
        #[arg(long, default_value = "6")]
        passes: NonZeroUsize,
    },
    /// Rewrite the figures against the `faest` crate and other peers, timed in turn with us
    Beside {
        /// A program that works as benches/faest-crate does, after its name and commit
        #[arg(value_name = "NAME=PROGRAM")]
        peers: Vec<Peer>,
    },
    /// Rewrite the gains from more than one core
    Parallel,
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate is in the workspace")
}

/// Every set's times, and the costs of the primitives. A machine's speed drifts, so each pass takes
/// them all.
fn measure(passes: usize) -> Result<(Vec<Timed>, Primitives)> {
    let mut sets = Scheme::all().map(Timed::new).collect::<Result<Vec<_>>>()?;
    let mut costs = Primitives::measure();
    for pass in 1..=passes {
        eprintln!("pass {pass} of {passes}");
        for family in sets.chunk_by_mut(|a, b| a.scheme.family() == b.scheme.family()) {
            costs = costs.lowest(&Primitives::measure());
            family.iter_mut().try_for_each(Timed::take_a_turn)?;
        }
    }
    Ok((sets, costs))
}

fn main() -> Result<()> {
    let docs = repository().join("docs/reference");
    let rewrite = |parts: &[_]| page::rewrite(&docs.join("performance.md"), parts);
    match Command::parse() {
        Command::Docs { passes } => {
            // One thread throughout, since a new one starts with a cold heap.
            let (sets, costs) = on_one_thread(|| measure(passes.get()))?;
            plot::draw(&docs.join("size-against-time.svg"), &sets)?;
            page::rewrite(&repository().join("README.md"), &[page::headlines(&sets)])?;
            rewrite(&page::every_set(&sets, &costs)?)
        }
        Command::Beside { mut peers } => {
            peers.insert(0, Peer::faest_crate()?);
            rewrite(&[page::beside(&beside::compare(&peers)?)?])
        }
        Command::Parallel => rewrite(&[page::parallel()?]),
    }
}
