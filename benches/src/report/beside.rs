//! Other implementations that were built for this machine, timed in turn with ours.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::str::FromStr;

use mpcith::Scheme;

use crate::local::lowest_medians_us;
use crate::{Result, repository};

/// How often each side gets its turn, and for how many milliseconds an operation.
const TURNS: usize = 15;
const MILLIS: u64 = 100;

/// `PROGRAM MILLISECONDS SCHEME` prints the median microseconds to sign and to verify, from a key's
/// bytes. For a set that it lacks, it prints nothing.
#[derive(Clone)]
pub struct Peer {
    pub name: String,
    program: PathBuf,
}

/// The lowest medians, for signing and for verifying.
pub struct Comparison<'a> {
    pub peer: &'a Peer,
    pub scheme: Scheme,
    pub theirs: [f64; 2],
    pub ours: [f64; 2],
}

impl FromStr for Peer {
    type Err = &'static str;

    fn from_str(argument: &str) -> std::result::Result<Self, Self::Err> {
        let (name, program) = argument.split_once('=').ok_or("expected NAME=PROGRAM")?;
        Ok(Self { name: name.into(), program: program.into() })
    }
}

impl Peer {
    /// Builds the `faest` crate at its fastest, which is for this CPU alone.
    pub fn faest_crate() -> Result<Self> {
        let target = repository().join("target/faest-crate");
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--release", "--locked", "--target-dir"]).arg(&target);
        cargo.current_dir(repository().join("benches/faest-crate"));
        output(cargo.env("RUSTFLAGS", "-C target-cpu=native"))?;
        let program = target.join("release/mpcith-faest-crate");
        Ok(Self { name: "the `faest` crate 0.3".into(), program })
    }

    fn time(&self, scheme: Scheme) -> Result<Option<[f64; 2]>> {
        let line = output(Command::new(&self.program).args([&MILLIS.to_string(), scheme.name()]))?;
        let Some((sign, verify)) = line.trim().split_once(' ') else { return Ok(None) };
        Ok(Some([sign.parse()?, verify.parse()?]))
    }
}

/// Each peer with each set that it has.
pub fn compare(peers: &[Peer]) -> Result<Vec<Comparison<'_>>> {
    let mut comparisons = Vec::new();
    for peer in peers {
        let before = comparisons.len();
        for scheme in Scheme::all() {
            if let Some(theirs) = peer.time(scheme)? {
                comparisons.push(Comparison { peer, scheme, theirs, ours: [f64::INFINITY; 2] });
            }
        }
        if comparisons.len() == before {
            return Err(format!("{} times none of our sets", peer.name).into());
        }
    }
    for _ in 0..TURNS {
        for Comparison { peer, scheme, theirs, ours } in &mut comparisons {
            lowest_medians_us(*scheme, MILLIS, ours)?;
            let times = peer.time(*scheme)?.ok_or("a peer gave no time")?;
            *theirs = [0, 1].map(|i| theirs[i].min(times[i]));
        }
    }
    Ok(comparisons)
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    match output.map_err(|error| format!("{command:?}: {error}"))? {
        output if output.status.success() => Ok(String::from_utf8(output.stdout)?),
        _ => Err(format!("{command:?} failed").into()),
    }
}
