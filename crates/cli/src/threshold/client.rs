//! What those who want signatures run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use mpcith_node::wire::{Duty, Status};
use mpcith_node::{Answer, Client, Findings, Home, Member, Survey};
use mpcith_xmss::Scheme;
use serde::Serialize;

use super::Directory;
use super::setup::describe_cluster;
use super::verify::{MESSAGE_LEN, Signed, message_from};
use crate::destination::{Content, Destination, Rules};
use crate::error::{Error, Result};
use crate::{Context, files};

pub fn connect(home: &Home, seconds: u32, cx: &Context) -> Result<Client> {
    Ok(Client::new(home, cx.backend, Default::default(), Duration::from_secs(seconds.into()))?)
}

#[derive(clap::Args)]
pub struct SignArgs {
    #[command(flatten)]
    directory: Directory,
    /// The epoch, which is then bound to this message for good
    #[arg(long, value_name = "N")]
    epoch: u32,
    /// The message: 32 bare bytes
    #[arg(long, value_name = "FILE")]
    msg: PathBuf,
    /// Where to write the signature, as bare bytes
    #[arg(long, value_name = "FILE", required_unless_present = "json")]
    sig: Option<PathBuf>,
    /// Replace that file even if it is not a signature
    #[arg(short, long, requires = "sig")]
    force: bool,
    /// Print the scheme, public key, epoch, message and signature as JSON
    #[arg(long)]
    json: bool,
    /// How long to wait for the members
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    timeout: u32,
    /// How long to wait, after the signature, for the replies that it did not need
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 250)]
    grace: u32,
}

#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    signed: Signed,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    liars: Vec<String>,
}

pub fn sign(args: &SignArgs, cx: &Context) -> Result<()> {
    let rules = Rules {
        content: Content::Renewable(is_signature),
        force: args.force,
        others: &[&args.msg],
    };
    let output = args.sig.as_ref().map(|path| Destination::named(path, rules)).transpose()?;
    let (home, message) = (args.directory.home()?, files::read_start(&args.msg, MESSAGE_LEN + 1)?);
    let message = message_from(&message).map_err(|error| error.about(&args.msg))?;
    let client = connect(&home, args.timeout, cx)?;
    let (key, signature, inquiry) =
        client.try_sign(args.epoch, &message).map_err(mpcith_node::Error::from)?;
    if let Some(output) = output {
        output.write(&signature.to_bytes())?;
    }
    let Findings { liars, stale, silent } =
        client.inquire(inquiry, Duration::from_millis(args.grace.into()));
    liars.iter().for_each(|name| cx.out.warn(format_args!("{name} has sent a wrong reply")));
    stale.iter().for_each(|name| cx.out.warn(format_args!("{name} holds another generation")));
    silent.iter().for_each(|name| cx.out.note(format_args!("{name} has not replied")));
    let liars = liars.iter().map(ToString::to_string).collect();
    let outcome = Outcome { signed: Signed::new(&key, &message, &signature), liars };
    if args.json { cx.out.json(&outcome) } else { Ok(()) }
}

/// Whether a file may be a bare signature of any threshold scheme.
fn is_signature(_: &Path, bytes: &[u8]) -> bool {
    files::is_binary(bytes) && Scheme::all().any(|scheme| scheme.signature_len() == bytes.len())
}

#[derive(clap::Args)]
pub struct StatusArgs {
    #[command(flatten)]
    directory: Directory,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// How long to wait for the members
    #[arg(long, value_name = "SECONDS", default_value_t = 5)]
    timeout: u32,
}

#[derive(Serialize)]
struct Report {
    fingerprint: String,
    scheme: &'static str,
    can_sign: bool,
    warnings: Vec<String>,
    members: Vec<MemberReport>,
}

#[derive(Serialize)]
struct MemberReport {
    name: String,
    address: String,
    /// Why it did not answer.
    error: Option<String>,
    answer_ms: Option<u128>,
    can_write: Option<bool>,
    table_intact: Option<bool>,
    duty: Option<&'static str>,
    key: Option<KeyReport>,
}

#[derive(Serialize)]
struct KeyReport {
    pk: String,
    generation: u32,
    dealt: bool,
    next_epoch: u64,
    epochs_left: u64,
}

pub fn status(args: &StatusArgs, cx: &Context) -> Result<()> {
    let home = args.directory.home()?;
    let (cluster, survey) = (home.cluster()?, connect(&home, args.timeout, cx)?.survey());
    let Survey { members: answers, ready, can_sign, warnings } = survey;
    let describe = |Status { generation, dealt, next, public_key }: Status| {
        let epochs_left = cluster.epochs_left(next);
        KeyReport { pk: hex::encode(public_key), generation, dealt, next_epoch: next, epochs_left }
    };
    let report = |(member, answer): (&Member, std::result::Result<Answer, mpcith_node::Error>)| {
        let health = answer.as_ref().ok().and_then(|answer| answer.health);
        MemberReport {
            name: member.name.to_string(),
            address: member.address.to_string(),
            error: answer.as_ref().err().map(ToString::to_string),
            answer_ms: answer.as_ref().ok().map(|answer| answer.time.as_millis()),
            can_write: health.map(|health| health.can_write),
            table_intact: health.map(|health| health.table_intact),
            duty: health.map(|health| match health.duty {
                Duty::Signing => "signing",
                Duty::Resting => "resting",
                Duty::Waiting => "waiting",
                Duty::Fenced => "fenced",
            }),
            key: answer.ok().map(|answer| describe(answer.status)),
        }
    };
    let mut members: Vec<_> = cluster.members.iter().zip(answers).map(report).collect();

    // A member that is not serving can still look at its own store.
    let me = cluster.number_of(home.identity.public_key());
    if let Some(mine) = me.map(|me| &mut members[me - 1]).filter(|mine| mine.key.is_none()) {
        match home.stored_status(cx.backend) {
            Ok(status) => mine.key = Some(describe(status)),
            Err(error) => mine.error = Some(error.to_string()),
        }
    }
    let (fingerprint, needed) = (cluster.fingerprint(), cluster.signers_needed());
    let report =
        Report { fingerprint, scheme: cluster.plan.scheme().name(), can_sign, warnings, members };
    if args.json {
        cx.out.json(&report)?;
    } else {
        describe_cluster(&cluster, cx);
        print(&report, cx)?;
    }
    report.warnings.iter().for_each(|warning| cx.out.warn(warning));
    match (can_sign, ready < needed) {
        (true, _) => Ok(()),
        (false, true) => {
            Err(Error::new(format_args!("signing needs {needed} members, and {ready} are ready")))
        }
        (false, false) => Err(Error::new(format_args!("no epoch is free at {needed} members"))),
    }
}

fn print(report: &Report, cx: &Context) -> Result<()> {
    cx.out.line(format_args!("fingerprint {}", report.fingerprint))?;
    let keys = report.members.iter().filter_map(|member| member.key.as_ref());
    for (key, dealt) in
        keys.map(|key| (&key.pk, key.dealt)).collect::<std::collections::BTreeSet<_>>()
    {
        cx.out.line(format_args!(
            "public key {key}{}",
            if dealt { " (from a dealer)" } else { "" }
        ))?;
    }
    let row = |(member, number): (&MemberReport, usize)| {
        let figure = |get: fn(&KeyReport) -> u64| {
            member.key.as_ref().map_or("-".into(), |key| get(key).to_string())
        };
        [
            number.to_string(),
            member.name.clone(),
            member.address.clone(),
            figure(|key| key.generation.into()),
            figure(|key| key.next_epoch),
            figure(|key| key.epochs_left),
            member.answer_ms.map_or_else(
                || member.error.clone().unwrap_or_default(),
                |ms| format!("answers in {ms} ms"),
            ),
        ]
    };
    let rows: Vec<_> = report.members.iter().zip(1..).map(row).collect();
    cx.out.table(
        ["member", "name", "address", "generation", "next epoch", "epochs left", "state"],
        &rows,
    )
}
