//! `kat`: known answers.

use mpcith::Scheme;

use crate::error::Result;
use crate::{Context, names::SchemeParser};

#[derive(clap::Args)]
#[command(after_help = "Example:
  mpcith-sign kat --scheme faest-v2-128s --count 10 > PQCsignKAT.rsp")]
pub struct Args {
    /// The scheme
    #[arg(long, value_name = "NAME", value_parser = SchemeParser, hide_possible_values = true)]
    scheme: Scheme,

    /// The number of records
    #[arg(long, value_name = "N", default_value_t = 100)]
    count: usize,
}

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let scheme = args.scheme.with_backend(cx.backend);
    mpcith::kat::response(scheme, args.count).try_for_each(|text| cx.out.data(text))
}
