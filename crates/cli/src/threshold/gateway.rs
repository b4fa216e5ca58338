//! `threshold gateway`: signatures over HTTP.

use std::path::PathBuf;

use mpcith_node::{Gateway, Home};

use super::Log;
use super::client::connect;
use super::verify::Signed;
use crate::error::Result;
use crate::{Context, secrets};

#[derive(clap::Args)]
pub struct Args {
    /// The directory of a client, one for each key
    #[arg(long, value_name = "DIR", required = true, num_args = 1..)]
    dir: Vec<PathBuf>,
    /// Where to serve plain HTTP
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7400")]
    listen: String,
    /// A file with the bearer token that callers must show
    #[arg(long, value_name = "FILE")]
    token_file: PathBuf,
    /// How long a request waits for the members
    #[arg(long, value_name = "SECONDS", default_value_t = 5)]
    timeout: u32,
    #[command(flatten)]
    log: Log,
}

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    secrets::require_file("--token-file", &args.token_file)?;
    args.log.start(cx);
    let client = |directory: &PathBuf| connect(&Home::open(directory)?, args.timeout, cx);
    let clients = args.dir.iter().map(client).collect::<Result<_>>()?;
    let gateway =
        Gateway::start(clients, &args.listen, &args.token_file, |key, msg, signature| {
            serde_json::json!(Signed::new(key, msg, signature))
        })?;
    Ok(gateway.wait()?)
}
