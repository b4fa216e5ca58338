//! What needs no network: identities, definitions, and a dealer's shares.

use std::path::PathBuf;

use mpcith_node::{Address, Cluster, Home, Name, entry};
use mpcith_xmss::Scheme;

use super::member::describe_key;
use super::{Directory, Log};
use crate::Context;
use crate::error::Result;

#[derive(clap::Args)]
pub struct InitArgs {
    #[command(flatten)]
    directory: Directory,
    /// What the others will call it
    #[arg(long)]
    name: Name,
    /// Where the other members reach it; a client has none
    #[arg(long, value_name = "HOST:PORT")]
    address: Option<Address>,
}

pub fn init(args: &InitArgs, cx: &Context) -> Result<()> {
    let key = Home::init(&args.directory.dir)?.identity.public_key();
    cx.out.note(match args.address {
        Some(_) => "add this entry to the cluster's definition",
        None => "add this entry to the node.toml of every member; a member needs --address",
    });
    cx.out.data(entry(&args.name, args.address.as_ref(), key))
}

#[derive(clap::Args)]
pub struct ApproveArgs {
    #[command(flatten)]
    directory: Directory,
    /// The definition, in TOML
    definition: PathBuf,
    /// Refuse the definition unless this is its fingerprint
    #[arg(long, value_name = "HEX")]
    fingerprint: Option<String>,
}

pub fn approve(args: &ApproveArgs, cx: &Context) -> Result<()> {
    let home = args.directory.home()?;
    let clock_before = home.cluster().ok().map(|cluster| cluster.clock);
    let cluster = home.approve(&args.definition, args.fingerprint.as_deref())?;
    describe_cluster(&cluster, cx);
    let me = cluster.number_of(home.identity.public_key());
    if me.is_some() && clock_before.is_some_and(|before| before != cluster.clock) {
        cx.out.warn("the clock has changed: restart this member, and destroy its earlier backups");
    }
    cx.out.status(match me {
        Some(member) => format!("approved as member {member}"),
        None => "approved as a client: this identity is not among the members".into(),
    });
    cx.out.line(format_args!("fingerprint {}", cluster.fingerprint()))
}

pub fn describe_cluster(cluster: &Cluster, cx: &Context) {
    let (scheme, epochs, quorum) =
        (cluster.plan.scheme(), cluster.plan.tree.epochs(), cluster.plan.quorum);
    cx.out.status(format_args!(
        "{scheme}, epochs {} to {}; {} of {} members sign, and up to {} may be corrupt",
        epochs.start(),
        epochs.end(),
        cluster.signers_needed(),
        quorum.members(),
        quorum.corrupt(),
    ));
    if let Some(clock) = cluster.clock {
        let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        cx.out.status(format_args!("by its clock, this is epoch {}", clock.epoch(now, 0)));
    }
    if let Some(before) = &cluster.predecessor {
        let (count, from) = (before.members.len(), before.handover.from);
        cx.out.status(format_args!("it takes over from {count} members, at epoch {from} or later"));
    }
    warn_if_insecure(scheme, cx);
}

pub fn warn_if_insecure(scheme: Scheme, cx: &Context) {
    if scheme.is_insecure() {
        cx.out.warn(format_args!("anyone can forge {scheme} signatures; it is for tests"));
    }
}

#[derive(clap::Args)]
pub struct DealArgs {
    /// The cluster's definition, in TOML
    definition: PathBuf,
    /// A new directory for the table and every member's share
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    log: Log,
}

pub fn deal(args: &DealArgs, cx: &Context) -> Result<()> {
    args.log.start(cx);
    let cluster = Cluster::load(&args.definition)?;
    describe_cluster(&cluster, cx);
    let key = mpcith_node::deal(&cluster, cx.backend, &args.out)?;
    cx.out.warn(format_args!(
        "{} holds the whole key; give each member record.bin, table.bin and its own share alone, \
         then destroy the rest",
        args.out.display()
    ));
    cx.out.line(format_args!("public key {}", hex::encode(key.to_bytes())))
}

#[derive(clap::Args)]
pub struct ImportArgs {
    #[command(flatten)]
    directory: Directory,
    /// A directory with the dealer's record.bin, table.bin and this member's share, which is erased
    from: PathBuf,
}

pub fn import(args: &ImportArgs, cx: &Context) -> Result<()> {
    let mut node = args.directory.node(cx)?;
    node.import(&args.from)?;
    describe_key(&node, cx)
}
