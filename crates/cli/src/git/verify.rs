//! `-Y find-principals`, `-Y verify` and `-Y check-novalidate`.
//!
//! git takes its verdict from the first line of output, so `Good` comes only after every check.

use std::path::Path;
use std::process::ExitCode;
use std::time::UNIX_EPOCH;

use mpcith::ssh::{self, Signature, Signer};
use mpcith::stored;

use super::{Args, Operation, foreign, read_list, required};
use crate::error::{Error, Result};
use crate::{Context, files};

pub fn run(args: &Args, cx: &Context) -> Result<ExitCode> {
    let path = required(args.signature.as_deref(), "-s SIGNATURE")?;
    let bytes = files::read_small(path, "a signature")?;
    let Some(signature) = Signature::read(&stored::text(&bytes)?) else {
        return pass_on(args, path, &bytes);
    };
    let signature = signature.map_err(|error| Error::from(error).into_invalid());
    let outcome = signature.and_then(|signature| match args.operation {
        Operation::FindPrincipals => find_principals(args, &signature, cx),
        _ => verify(args, &signature, cx),
    });
    if outcome.is_err() && args.operation != Operation::FindPrincipals {
        cx.out.status("Could not verify signature.");
    }
    outcome.map(|()| ExitCode::SUCCESS)
}

fn pass_on(args: &Args, path: &Path, signature: &[u8]) -> Result<ExitCode> {
    let mut stand_ins = Vec::from_iter(files::is_stream(path).then(|| ("-s", signature.into())));
    for (option, list) in [("-f", &args.file), ("-r", &args.revoked)] {
        // What to make of a list that is missing is for ssh-keygen to say.
        let Some(list) = list.as_deref().filter(|list| list.exists()) else { continue };
        let bytes = read_list(list)?;
        let readable = ssh::without_our_lines(&bytes);
        if readable != bytes || files::is_stream(list) {
            stand_ins.push((option, readable));
        }
    }
    foreign::run(&stand_ins)
}

/// The time at which the key must be allowed: git gives that of the commit or tag.
fn time(args: &Args) -> Result<i64> {
    let now = UNIX_EPOCH.elapsed().map_or(0, |now| now.as_secs() as i64);
    args.options.iter().try_fold(now, |_, option| {
        let time = option.strip_prefix("verify-time=").and_then(ssh::parse_time);
        time.ok_or_else(|| Error::new("-O takes only verify-time=YYYYMMDD[HHMM[SS]][Z]"))
    })
}

/// The principals of the first line that allows the key at that time and has no `objection`.
fn allowed(
    args: &Args,
    signature: &Signature,
    cx: &Context,
    objection: impl Fn(&Signer<'_>) -> Option<&'static str>,
) -> Result<String> {
    let (path, time) = (required(args.file.as_deref(), "-f ALLOWED_SIGNERS")?, time(args)?);
    let bytes = read_list(path)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let mut cause = "it does not list the key".to_owned();
    for (line, signer) in ssh::signers(&text, &signature.key) {
        match signer {
            Ok(signer) => match objection(&signer) {
                None if signer.is_valid_at(time) => return Ok(signer.principals.into()),
                None => cause = format!("line {line}: the key has expired, or is not valid yet"),
                Some(objection) => cause = format!("line {line}: {objection}"),
            },
            Err(fault) => cx.out.warn(format_args!("{}: line {line}: {fault}", path.display())),
        }
    }
    Err(Error::invalid(format_args!("no principal matched: {}: {cause}", path.display())))
}

fn find_principals(args: &Args, signature: &Signature, cx: &Context) -> Result<()> {
    let principals = allowed(args, signature, cx, |_| None)?;
    principals.split(',').try_for_each(|principal| cx.out.line(principal))
}

fn verify(args: &Args, signature: &Signature, cx: &Context) -> Result<()> {
    let (namespace, key, stdin) = (args.namespace()?, &signature.key, Path::new("-"));
    let is_signed = signature.signs(namespace, files::open(stdin)?);
    if !is_signed.map_err(|error| Error::io("read", stdin, &error))? {
        return Err(Error::invalid(if signature.namespace == namespace {
            "the signature is not valid: it or what it signs has changed".into()
        } else {
            format!("the signature is for the namespace {}", signature.namespace)
        }));
    }
    let fingerprint = ssh::fingerprint(key);
    if let Some(path) = &args.revoked
        && ssh::is_revoked(&read_list(path)?, key).map_err(|why| Error::new(why).about(path))?
    {
        return Err(Error::invalid(format_args!("the key {fingerprint} is revoked")).about(path));
    }
    let mut signer = String::new();
    if args.operation == Operation::Verify {
        let principal = required(args.principal.as_deref(), "-I PRINCIPAL")?;
        allowed(args, signature, cx, |line| {
            let namespace = (!line.allows(namespace)).then_some("the key is for other namespaces");
            (!line.names(principal)).then_some("the key is somebody else's").or(namespace)
        })?;
        signer = format!(" for {principal}");
    }
    let kind = ssh::type_of(key.scheme());
    cx.out.status(format_args!(
        "Good \"{namespace}\" signature{signer} with {kind} key {fingerprint}"
    ));
    Ok(())
}
