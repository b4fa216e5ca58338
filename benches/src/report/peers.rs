//! The times of other implementations, taken on another machine and scaled to this one.

use std::path::Path;

use mpcith::{Backend, Scheme};

use crate::Result;
use crate::programs::{Times, YARDSTICK};

pub const YARDSTICK_SETS: [&str; 2] = ["faest-v2-128s", "faest-v2-128f"];

/// The peer of the portable back end.
const REFERENCE: &str = "faest-ref-2.0.5";

/// Sets that are held to the peer of another: how our names start, and how its do.
const STAND_INS: [(&str, &str); 3] = [
    ("faest-v3", "faest-v2"),
    ("sdith-m242", "sdith-paper-m230"),
    ("sdith-m256", "sdith-paper-m230"),
];

pub struct Peers {
    times: Times,
    /// How many times as long the yardstick takes here.
    pub scale: f64,
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

impl Peers {
    pub fn read(path: &Path) -> Result<Self> {
        let mut times = Times::default();
        let mut reader =
            csv::Reader::from_path(path).map_err(|e| format!("{}: {e}", path.display()))?;
        for line in reader.deserialize() {
            let (peer, scheme, op, time) = line?;
            times.record([peer, scheme, op], time);
        }
        Ok(Self { times, scale: 1.0 })
    }

    pub fn scale_to(&mut self, here: &Times) -> Result<()> {
        let ratio = |name: &&str| {
            let time = |times: &Times| times.get(YARDSTICK, name, "verify");
            Some(time(here)? / time(&self.times)?)
        };
        let ratios: Option<Vec<_>> = YARDSTICK_SETS.iter().map(ratio).collect();
        self.scale = geometric_mean(&ratios.ok_or("the peers' table lacks the yardstick")?);
        Ok(())
    }

    /// The time to beat for this scheme on its back end.
    pub fn time(&self, scheme: Scheme, op: &str) -> Option<f64> {
        if scheme.backend() == Backend::portable() {
            return Some(self.times.get(REFERENCE, scheme.name(), op)? * self.scale);
        }
        let renamed = |(ours, theirs): &(&str, &str)| {
            scheme.name().strip_prefix(ours).map(|rest| format!("{theirs}{rest}"))
        };
        let name = STAND_INS.iter().find_map(renamed).unwrap_or(scheme.name().into());
        // That peer's verifier is oddly slow in this one set, so its signer is the mark.
        let op = if name == "sdith-v1-gf256-l1" { "sign" } else { op };
        self.times.all(&name, op).map(|(_, time)| time * self.scale).reduce(f64::min)
    }
}
