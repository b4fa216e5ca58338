//! Other implementations that were built for this machine, timed in turn with ours.

use std::path::Path;

use mpcith::{Backend, Scheme};

use crate::Result;
use crate::peers::YARDSTICK_SETS;
use crate::programs::{Programs, Times, YARDSTICK, time_other};

#[derive(Default)]
pub struct Beside {
    pub ours: Times,
    /// The peers', by [`kind`], and the yardstick's.
    pub theirs: Times,
}

/// Which of a set's peers this back end is held to, and the folder of its program.
fn kind(scheme: Scheme) -> &'static str {
    if scheme.backend() == Backend::portable() { "reference" } else { "fastest" }
}

impl Beside {
    pub fn measure(programs: &Programs, folder: &Path, passes: usize) -> Result<Self> {
        let pairs: Vec<_> = Backend::available()
            .flat_map(|backend| Scheme::all().map(move |scheme| scheme.with_backend(backend)))
            .map(|scheme| (scheme, folder.join(kind(scheme)).join(scheme.name())))
            .filter(|(_, peer)| peer.exists())
            .collect();
        if pairs.is_empty() {
            let folder = folder.display();
            return Err(format!("{folder} has no fastest/SCHEME and no reference/SCHEME").into());
        }
        let Self { mut ours, mut theirs } = Self::default();
        for pass in 1..=passes {
            eprintln!("pass {pass} of {passes}");
            for name in YARDSTICK_SETS {
                programs.time_ours(name.parse()?, "sign,verify", 300, &mut ours)?;
                programs.time_yardstick(name, &mut theirs)?;
            }
            for (scheme, peer) in &pairs {
                programs.time_ours(*scheme, "sign,verify", 100, &mut ours)?;
                time_other(peer, kind(*scheme), scheme.name(), 200, &mut theirs)?;
            }
        }
        Ok(Self { ours, theirs })
    }

    /// The time of this scheme's peer.
    pub fn peer(&self, scheme: Scheme, op: &str) -> Option<f64> {
        self.theirs.get(kind(scheme), scheme.name(), op)
    }

    /// How many times as fast as the `faest` crate we are.
    pub fn yardstick_gain(&self, name: &str, op: &str) -> Option<f64> {
        let ours = self.ours.get(Backend::detect().name(), name, op)?;
        Some(self.theirs.get(YARDSTICK, name, op)? / ours)
    }
}
