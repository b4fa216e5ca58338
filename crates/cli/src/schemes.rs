//! `schemes`: the list of parameter sets.

use mpcith::{Scheme, Status};
use serde_json::json;

use crate::error::Result;
use crate::{Context, names};

pub const DEFAULT: &str = "faest-v2-128s";

const RECOMMENDED: [(&str, &str); 5] = [
    (DEFAULT, "the default"),
    ("faest-v2-128s-ed25519", "for real releases, as a forger must break Ed25519 too"),
    ("faest-v2-128f", "faster, with longer signatures"),
    ("faest-v2-192s", "where level 3 is required"),
    ("faest-v2-256s", "where level 5 is required"),
];

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mpcith-sign schemes
  mpcith-sign schemes mirith '*-128s' --json")]
pub struct Args {
    /// Only these: a scheme, a family, or a pattern with *
    #[arg(value_name = "NAME")]
    patterns: Vec<String>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn recommendation(scheme: Scheme) -> Option<&'static str> {
    RECOMMENDED.into_iter().find(|(name, _)| *name == scheme.name()).map(|(_, why)| why)
}

/// Sorts the recommended sets first and the weak ones last.
pub fn standing(scheme: Scheme) -> usize {
    let statuses = [Status::Candidate, Status::Superseded, Status::Research];
    let status = statuses.iter().take_while(|&&status| status != scheme.status()).count();
    let recommended = RECOMMENDED.iter().position(|(name, _)| *name == scheme.name());
    recommended.unwrap_or(RECOMMENDED.len() + status)
}

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let mut schemes = names::select(&args.patterns)?;
    schemes.sort_by_key(|&scheme| standing(scheme));
    if args.json {
        return cx.out.json(&schemes.into_iter().map(describe).collect::<Vec<_>>());
    }

    // Many sets share a caveat, so each is printed once, below the table.
    let mut caveats = Vec::new();
    let mut row = |scheme: Scheme| {
        let caveat = scheme.caveat().map(|caveat| {
            if !caveats.contains(&caveat) {
                caveats.push(caveat);
            }
            format!("caveat {}", 1 + caveats.iter().take_while(|&&seen| seen != caveat).count())
        });
        let advice = recommendation(scheme).map(|why| format!("recommended: {why}"));
        [
            scheme.to_string(),
            scheme.level().to_string(),
            scheme.status().to_string(),
            scheme.public_key_len().to_string(),
            scheme.signature_len().to_string(),
            advice.into_iter().chain(caveat).collect::<Vec<_>>().join("; "),
        ]
    };
    let rows: Vec<_> = schemes.into_iter().map(&mut row).collect();
    cx.out.table(["scheme", "level", "status", "public key", "signature", "notes"], &rows)?;
    cx.out.line("")?;
    cx.out.line("Sizes are in bytes. None of these schemes is a standard yet.")?;
    (1..).zip(caveats).try_for_each(|(n, caveat)| cx.out.line(format_args!("caveat {n}: {caveat}")))
}

fn describe(scheme: Scheme) -> serde_json::Value {
    json!({
        "name": scheme.name(),
        "family": scheme.family(),
        "level": scheme.level(),
        "status": scheme.status().to_string(),
        "public_key_bytes": scheme.public_key_len(),
        "secret_key_bytes": scheme.secret_key_len(),
        "signature_bytes": scheme.signature_len(),
        "assumption": scheme.assumption(),
        "caveat": scheme.caveat(),
        "recommended": recommendation(scheme).is_some(),
        "precomputes": scheme.can_precompute(),
        "oid": scheme.oid().to_string(),
    })
}
