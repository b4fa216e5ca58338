//! Passing a key to other members.

use std::path::PathBuf;
use std::time::Duration;

use mpcith_node::{Ceremony, Cluster, Fenced, Task};

use super::member::{Process, describe_key};
use super::setup::describe_cluster;
use crate::Context;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    process: Process,
    /// For an old member, which may go on serving: the new members' definition
    #[arg(long, value_name = "FILE", requires = "fingerprint")]
    to: Option<PathBuf>,
    /// That definition's fingerprint, as the new members' `approve` has printed it
    #[arg(long, value_name = "HEX", requires = "to")]
    fingerprint: Option<String>,
    /// How long to wait for the other members to start
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    wait: u32,
}

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let wait = Duration::from_secs(args.wait.into());
    let unfinished = |error| Error::new(format_args!("{error}; the handover is not finished"));
    let Some((path, fingerprint)) = args.to.as_ref().zip(args.fingerprint.as_ref()) else {
        let (mut node, task) = (args.process.start(cx)?, Task::TakeOver);
        let ceremony = Ceremony { task, from: None, keep_locks: false, restart: false, wait };
        ceremony.run(&mut node, Default::default()).map_err(unfinished)?;
        describe_key(&node, cx)?;
        cx.out.note("now serve, and tell the old members' operators this fingerprint");
        return cx.out.line(format_args!("to fence {}", hex::encode(node.record()?.statement())));
    };
    let (home, next) = (args.process.start_beside(cx)?, Cluster::load(path)?);
    if !next.has_fingerprint(fingerprint) {
        return Err(
            Error::new(format_args!("its fingerprint is {}", next.fingerprint())).about(path)
        );
    }
    describe_cluster(&next, cx);
    home.hand_over(cx.backend, &next, wait).map_err(unfinished)?;
    cx.out.status(
        "this member has given its part; once the new members serve, run `threshold fence`",
    );
    Ok(())
}

#[derive(clap::Args)]
pub struct FenceArgs {
    #[command(flatten)]
    process: Process,
    /// The new members' definition
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
    /// What the new members' `handover` has printed. Without a clock, never fence with a member
    /// that was restored from a backup
    #[arg(long, value_name = "HEX")]
    fingerprint: String,
}

pub fn fence(args: &FenceArgs, cx: &Context) -> Result<()> {
    let (mut node, next) = (args.process.start(cx)?, Cluster::load(&args.to)?);
    let Fenced { fence, count: (count, needed) } = node.fence(&next, &args.fingerprint)?;
    for epoch in fence.except.iter().rev() {
        cx.out.status(format_args!("epoch {epoch} is taken already, and is not handed over"));
    }
    cx.out.status(format_args!("the new members need {needed} fences, and have {count}"));
    cx.out.line(format_args!("fenced from epoch {}", fence.from))
}
