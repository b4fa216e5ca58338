//! What a member runs: ceremonies, and the signer.

use std::time::Duration;

use mpcith_node::{Ceremony, Home, Node, Server, Task};

use super::{Directory, Log};
use crate::Context;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Process {
    #[command(flatten)]
    directory: Directory,
    #[command(flatten)]
    log: Log,
    /// Exit when standard input closes, so that this never outlives the process that started it
    #[arg(long, hide = true)]
    follow_parent: bool,
}

impl Process {
    /// Starts the log, and opens the store.
    pub fn start(&self, cx: &Context) -> Result<Node> {
        Ok(self.start_beside(cx)?.into_node(cx.backend)?)
    }

    /// Starts the log, and leaves the store to whoever has it.
    pub fn start_beside(&self, cx: &Context) -> Result<Home> {
        self.log.start(cx);
        if self.follow_parent {
            std::thread::spawn(|| {
                let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
                std::process::exit(2)
            });
        }
        self.directory.home()
    }
}

#[derive(clap::Args)]
pub struct CeremonyArgs {
    #[command(flatten)]
    process: Process,
    /// How long to wait for the other members to start
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    wait: u32,
    /// Drop an unfinished key generation; every member must give it. A refresh always starts afresh
    #[arg(long)]
    restart: bool,
}

impl CeremonyArgs {
    fn run(&self, task: Task, from: Option<u32>, keep_locks: bool, cx: &Context) -> Result<()> {
        let (mut node, wait) = (self.process.start(cx)?, Duration::from_secs(self.wait.into()));
        let ceremony = Ceremony { task, from, keep_locks, restart: self.restart, wait };
        ceremony.run(&mut node, Default::default()).map_err(|error| match node.can_resume() {
            true => Error::new(format_args!("{error}; to resume, all members run this again")),
            false if task == Task::Refresh => {
                Error::new(format_args!("{error}; the refresh is not finished"))
            }
            false => error.into(),
        })?;
        describe_key(&node, cx)
    }
}

pub fn generate(args: &CeremonyArgs, cx: &Context) -> Result<()> {
    args.run(Task::Generate, None, false, cx)
}

#[derive(clap::Args)]
pub struct RefreshArgs {
    #[command(flatten)]
    ceremony: CeremonyArgs,
    /// The first epoch to keep; those before it are given up for good [default: the first above
    /// every member's locks]
    #[arg(long, value_name = "EPOCH")]
    from: Option<u32>,
    /// Let --from lie below epochs that are locked; never after a member was restored from a backup
    #[arg(long, requires = "from")]
    keep_locks: bool,
}

pub fn refresh(args: &RefreshArgs, cx: &Context) -> Result<()> {
    args.ceremony.run(Task::Refresh, args.from, args.keep_locks, cx)
}

pub fn describe_key(node: &Node, cx: &Context) -> Result<()> {
    let (record, last) = (node.record()?, node.cluster.plan.window().end - 1);
    cx.out.status(format_args!(
        "generation {}, for epochs {} to {last}",
        record.generation, record.floor
    ));
    cx.out.line(format_args!("public key {}", hex::encode(node.status(&record)?.public_key)))
}

#[derive(clap::Args)]
pub struct ServeArgs {
    #[command(flatten)]
    process: Process,
}

pub fn serve(args: &ServeArgs, cx: &Context) -> Result<()> {
    Ok(Server::start(args.process.start(cx)?, Default::default())?.wait()?)
}
