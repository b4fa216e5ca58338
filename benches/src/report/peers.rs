//! The times of other implementations on another machine, and their scale to this one.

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
    listed: Times,
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

impl Peers {
    pub fn read(path: &Path) -> Result<Self> {
        let mut listed = Times::default();
        let mut reader =
            csv::Reader::from_path(path).map_err(|e| format!("{}: {e}", path.display()))?;
        for line in reader.deserialize() {
            let (peer, scheme, op, time) = line?;
            listed.record([peer, scheme, op], time);
        }
        Ok(Self { listed })
    }

    /// How many times as long the yardstick takes here.
    pub fn scale(&self, here: &Times) -> Result<f64> {
        let ratio = |name: &&str| {
            let time = |times: &Times| times.get(YARDSTICK, name, "verify");
            Some(time(here)? / time(&self.listed)?)
        };
        let ratios: Option<Vec<_>> = YARDSTICK_SETS.iter().map(ratio).collect();
        Ok(geometric_mean(&ratios.ok_or("the peers' table lacks the yardstick")?))
    }

    /// The time to beat for this scheme on its back end, on the other machine.
    pub fn listed(&self, scheme: Scheme, op: &str) -> Option<f64> {
        if scheme.backend() == Backend::portable() {
            return self.listed.get(REFERENCE, scheme.name(), op);
        }
        let renamed = |(ours, theirs): &(&str, &str)| {
            scheme.name().strip_prefix(ours).map(|rest| format!("{theirs}{rest}"))
        };
        let name = STAND_INS.iter().find_map(renamed).unwrap_or(scheme.name().into());
        // That peer's verifier was oddly slow in this one set, so its signer is the mark.
        let op = if name == "sdith-v1-gf256-l1" { "sign" } else { op };
        self.listed.all(&name, op).reduce(f64::min)
    }
}
