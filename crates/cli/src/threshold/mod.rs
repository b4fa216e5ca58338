//! `threshold`: XMSS signatures from a key that no machine holds.

mod client;
mod demo;
mod gateway;
mod handover;
mod member;
mod setup;
mod verify;

use std::io::{self, Write};
use std::path::PathBuf;

use mpcith_node::{Home, Node};
use tracing_subscriber::filter::LevelFilter;

pub use self::verify::describe;
use crate::Context;
use crate::error::{Error, Result};
use crate::output::{printable, printable_json};

#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  mpcith-sign threshold demo
  mpcith-sign threshold init --dir node --name alice --address alice.example.org:7401
  mpcith-sign threshold approve --dir node cluster.toml
  mpcith-sign threshold dkg --dir node
  mpcith-sign threshold serve --dir node
  mpcith-sign threshold sign --dir client --epoch 7 --msg msg.bin --sig sig.bin

The protocol has no proof and no outside review. See docs/threshold.md.")]
pub enum Command {
    /// Make an identity for a member or a client, and print its public entry
    Init(setup::InitArgs),
    /// Adopt a cluster definition, and print its fingerprint
    Approve(setup::ApproveArgs),
    /// Generate a key together with all other members, or resume doing so
    Dkg(member::CeremonyArgs),
    /// Make a key on this machine, which must be trusted, and split it among the members
    Deal(setup::DealArgs),
    /// Take this member's share from a dealer
    Import(setup::ImportArgs),
    /// Answer clients' requests for signatures
    Serve(member::ServeArgs),
    /// Ask the members for a signature
    Sign(client::SignArgs),
    /// Serve signatures over HTTP, for a validator
    Gateway(gateway::Args),
    /// Replace every member's shares, keeping the public key
    Refresh(member::RefreshArgs),
    /// Pass the key to other members: old and new members all run this
    Handover(handover::Args),
    /// As an old member, give up the coming epochs to the new members, for good
    Fence(handover::FenceArgs),
    /// Show whether the members can sign a new epoch, and what needs attention
    Status(client::StatusArgs),
    /// Verify an XMSS signature, given as bare bytes or as the JSON of `sign --json`
    Verify(verify::Args),
    /// Run four members on this machine, stop one, and sign with the rest
    Demo(demo::Args),
}

pub fn run(command: &Command, cx: &Context) -> Result<()> {
    match command {
        Command::Init(args) => setup::init(args, cx),
        Command::Approve(args) => setup::approve(args, cx),
        Command::Dkg(args) => member::generate(args, cx),
        Command::Deal(args) => setup::deal(args, cx),
        Command::Import(args) => setup::import(args, cx),
        Command::Serve(args) => member::serve(args, cx),
        Command::Sign(args) => client::sign(args, cx),
        Command::Gateway(args) => gateway::run(args, cx),
        Command::Refresh(args) => member::refresh(args, cx),
        Command::Handover(args) => handover::run(args, cx),
        Command::Fence(args) => handover::fence(args, cx),
        Command::Status(args) => client::status(args, cx),
        Command::Verify(args) => verify::run(args, cx),
        Command::Demo(args) => demo::run(args, cx),
    }
}

impl From<mpcith_node::Error> for Error {
    fn from(error: mpcith_node::Error) -> Self {
        Self::new(error)
    }
}

#[derive(clap::Args)]
struct Directory {
    /// The directory of this member or client
    #[arg(long, value_name = "DIR")]
    dir: PathBuf,
}

impl Directory {
    fn home(&self) -> Result<Home> {
        Ok(Home::open(&self.dir)?)
    }

    fn node(&self, cx: &Context) -> Result<Node> {
        Ok(self.home()?.into_node(cx.backend)?)
    }
}

#[derive(clap::Args)]
struct Log {
    /// Write the log as one JSON object a line
    #[arg(long)]
    log_json: bool,
}

/// Escapes each entry of the log, which comes in one piece and may quote a peer or a path.
struct LogWriter {
    is_json: bool,
}

impl Write for LogWriter {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(entry.strip_suffix(b"\n").unwrap_or(entry));
        let line = if self.is_json { printable_json(&text) } else { printable(text) };
        io::stderr().write_all((line + "\n").as_bytes()).map(|()| entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

impl Log {
    /// Sends the log to standard error.
    fn start(&self, cx: &Context) {
        let level = if cx.out.is_quiet() { LevelFilter::WARN } else { LevelFilter::INFO };
        let is_json = self.log_json;
        let log = tracing_subscriber::fmt()
            .with_writer(move || LogWriter { is_json })
            .with_max_level(level);
        let log = log.with_target(false).log_internal_errors(false);
        if self.log_json { log.json().flatten_event(true).init() } else { log.init() }
    }
}
