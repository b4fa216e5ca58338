//! The programs that are timed. Ours and the yardstick are built as their users would build them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use mpcith::Scheme;
use serde::Deserialize;

use crate::{Result, repository};

/// Whose times the yardstick's are.
pub const YARDSTICK: &str = "faest-crate-0.3.0";

/// The lowest median so far, in microseconds, by implementation or back end, scheme and operation.
#[derive(Default)]
pub struct Times(HashMap<[String; 3], f64>);

impl Times {
    pub fn record(&mut self, key: [String; 3], time: f64) {
        self.0.entry(key).and_modify(|lowest| *lowest = lowest.min(time)).or_insert(time);
    }

    pub fn get(&self, by: &str, scheme: &str, op: &str) -> Option<f64> {
        self.0.get(&[by, scheme, op].map(String::from)).copied()
    }

    /// Ours, on the scheme's back end.
    pub fn of(&self, scheme: Scheme, op: &str) -> Option<f64> {
        self.get(scheme.backend().name(), scheme.name(), op)
    }

    /// Each implementation's.
    pub fn all(&self, scheme: &str, op: &str) -> impl Iterator<Item = f64> {
        let matching = self.0.iter().filter(move |([_, s, o], _)| s == scheme && o == op);
        matching.map(|(_, &time)| time)
    }
}

pub struct Programs {
    tool: PathBuf,
    yardstick: PathBuf,
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(format!("{command:?} failed").into())
    }
}

/// The short name of the commit that is checked out.
pub fn commit() -> Result<String> {
    let mut git = Command::new("git");
    git.current_dir(repository()).args(["rev-parse", "--short", "HEAD"]);
    Ok(String::from_utf8(output(&mut git)?)?.trim().into())
}

/// Builds the one program of a package, and says where it is.
fn build(package: &str, rustflags: &str) -> Result<PathBuf> {
    #[derive(Deserialize)]
    struct Message {
        executable: Option<PathBuf>,
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--message-format=json-render-diagnostics"]);
    let messages =
        output(cargo.current_dir(repository().join(package)).env("RUSTFLAGS", rustflags))?;
    let messages = serde_json::Deserializer::from_slice(&messages).into_iter::<Message>();
    Ok(messages.flatten().find_map(|message| message.executable).ok_or("nothing was built")?)
}

impl Programs {
    pub fn build() -> Result<Self> {
        let yardstick = build("benches/yardstick", "-C target-cpu=native")?;
        Ok(Self { tool: build("crates/cli", "")?, yardstick })
    }

    pub fn time_ours(
        &self,
        scheme: Scheme,
        ops: &str,
        millis: u32,
        times: &mut Times,
    ) -> Result<()> {
        #[derive(Deserialize)]
        struct Timing {
            scheme: String,
            backend: String,
            op: String,
            median_us: f64,
        }
        let mut bench = Command::new(&self.tool);
        bench.args(["--backend", scheme.backend().name(), "bench", "--json", "--op", ops]);
        bench.args(["--scheme", scheme.name(), "--millis", &millis.to_string()]);
        for timing in serde_json::from_slice::<Vec<Timing>>(&output(&mut bench)?)? {
            times.record([timing.backend, timing.scheme, timing.op], timing.median_us);
        }
        Ok(())
    }

    pub fn time_yardstick(&self, scheme: &str, times: &mut Times) -> Result<()> {
        time_other(&self.yardstick, YARDSTICK, scheme, 300, times)
    }
}

/// Runs `program MILLISECONDS SCHEME`, which prints lines of `scheme,op,median_us`.
pub fn time_other(
    program: &Path,
    by: &str,
    scheme: &str,
    millis: u32,
    times: &mut Times,
) -> Result<()> {
    let lines = output(Command::new(program).args([&millis.to_string(), scheme]))?;
    for line in csv::ReaderBuilder::new().has_headers(false).from_reader(&lines[..]).deserialize() {
        let (scheme, op, time) = line?;
        times.record([by.into(), scheme, op], time);
    }
    Ok(())
}
