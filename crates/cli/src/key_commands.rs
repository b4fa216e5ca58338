//! `keygen`, `pubkey` and `passphrase`.

use std::path::{Path, PathBuf};

use getrandom::SysRng;
use mpcith::signature::Keypair;
use mpcith::{Scheme, Status, stored};

use crate::destination::{self, Content, Destination, Rules};
use crate::error::{Error, Result};
use crate::keys::{self, SecretKeyArgs};
use crate::{Context, files, names::SchemeParser, passphrase, schemes};

#[derive(clap::Args)]
#[command(after_help = "It prints the public key as one line, which `verify -P` takes.

Examples:
  mpcith-sign keygen -o release.key
  mpcith-sign keygen --scheme faest-v2-256s --passphrase-file pass.txt -o release.key")]
pub struct KeygenArgs {
    /// Write the secret key to KEY and the public key to KEY.pub
    #[arg(short, long, value_name = "KEY")]
    output: PathBuf,

    /// The scheme; `mpcith-sign schemes` lists them
    #[arg(long, value_name = "NAME", value_parser = SchemeParser, hide_possible_values = true)]
    #[arg(default_value = schemes::DEFAULT)]
    scheme: Scheme,

    /// Store the secret key unencrypted
    #[arg(long, conflicts_with = "passphrase_file")]
    no_passphrase: bool,

    /// Read the passphrase from the first line of this file or pipe
    #[arg(long, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,

    /// Accept a scheme whose status is weak
    #[arg(long)]
    allow_weak: bool,

    /// Replace files that exist
    #[arg(short, long)]
    force: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn keygen(args: &KeygenArgs, cx: &Context) -> Result<()> {
    let scheme = args.scheme.with_backend(cx.backend);
    if scheme.status() == Status::Weak && !args.allow_weak {
        let why = scheme.caveat().unwrap_or("it falls short of its level");
        let advice = "choose another scheme, or give --allow-weak to study this one";
        return Err(Error::new(format_args!("{scheme} is weak ({why}); {advice}")));
    }
    if files::is_stream(&args.output) {
        return Err(Error::new("keygen writes two files, KEY and KEY.pub; give -o a file's name"));
    }
    let (secret_path, public_path) = (&args.output, &files::with_suffix(&args.output, ".pub"));
    let others: Vec<&Path> = args.passphrase_file.as_deref().into_iter().collect();
    let rules = Rules { content: Content::SecretKey, force: args.force, others: &others };
    let secret_file = Destination::named(secret_path, rules)?;
    let others = [&others[..], &[secret_path]].concat();
    let rules = Rules { content: Content::Public, others: &others, ..rules };
    let public_file = Destination::derived(public_path, rules)?;
    if let Some(caveat) = scheme.caveat() {
        cx.out.warn(format_args!("{scheme}: {caveat}"));
    }
    let passphrase = (!args.no_passphrase)
        .then(|| passphrase::new(args.passphrase_file.as_deref(), "--passphrase-file", cx));

    let key = scheme.generate_key(&mut SysRng)?;
    let public = key.verifying_key();
    let secret = keys::encode(&key, passphrase.transpose()?)?;
    // The secret key goes first, since the public one can be recovered from it.
    let pem = public.to_pem();
    destination::write_all(&[(&secret_file, secret.as_bytes()), (&public_file, pem.as_bytes())])?;

    if args.json {
        let mut report = keys::describe(&public);
        report["secret_key_file"] = secret_path.to_string_lossy().into();
        report["public_key_file"] = public_path.to_string_lossy().into();
        return cx.out.json(&report);
    }
    let (secret_path, public_path) = (secret_path.display(), public_path.display());
    cx.out.note(format_args!("wrote {secret_path} (keep it secret) and {public_path}"));
    cx.out.note(format_args!(
        "{scheme} ({}), fingerprint {}",
        scheme.status(),
        public.fingerprint()
    ));
    cx.out.status(&public);
    Ok(())
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mpcith-sign pubkey -k release.key -o release.key.pub
  mpcith-sign pubkey -k release.key --one-line >> trusted-keys

To sign with git:
  echo \"me@example.com $(mpcith-sign pubkey -k git.key --ssh)\" >> allowed_signers
  git config gpg.format ssh
  git config gpg.ssh.program mpcith-sign
  git config gpg.ssh.allowedSignersFile \"$PWD/allowed_signers\"
  git config user.signingkey \"$PWD/git.key\"")]
pub struct PubkeyArgs {
    #[command(flatten)]
    secret: SecretKeyArgs,

    /// Where to write the public key
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    /// Write the one-line form instead of PEM
    #[arg(long)]
    one_line: bool,

    /// Write TYPE BASE64, for git's allowed signers and revoked keys
    #[arg(long, conflicts_with = "one_line")]
    ssh: bool,

    /// Replace a file that exists
    #[arg(short, long)]
    force: bool,
}

pub fn pubkey(args: &PubkeyArgs, cx: &Context) -> Result<()> {
    let rules = Rules { content: Content::Public, force: args.force, others: &args.secret.files() };
    let output = Destination::named(&args.output, rules)?;
    let public = args.secret.unlock(cx)?.verifying_key();
    let text = match (args.one_line, args.ssh) {
        (true, _) => format!("{public}\n"),
        (_, true) => mpcith::ssh::public_line(&public) + "\n",
        _ => public.to_pem(),
    };
    output.write(text.as_bytes())
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mpcith-sign passphrase -k release.key
  mpcith-sign passphrase -k release.key --passphrase-file old.txt --new-passphrase-file new.txt")]
pub struct PassphraseArgs {
    #[command(flatten)]
    secret: SecretKeyArgs,

    /// Read the new passphrase from the first line of this file or pipe
    #[arg(long, value_name = "FILE")]
    new_passphrase_file: Option<PathBuf>,

    /// Store the key unencrypted from now on
    #[arg(long, conflicts_with = "new_passphrase_file")]
    no_passphrase: bool,
}

pub fn change_passphrase(args: &PassphraseArgs, cx: &Context) -> Result<()> {
    let path = &args.secret.key;
    if files::is_stream(path) {
        return Err(Error::new("the key is rewritten in place; give -k a file's name"));
    }
    let old = args.secret.read()?;
    if stored::count_secret_keys(&old) > 1 {
        let message =
            "rewriting it would destroy its other secret keys; give each a file of its own";
        return Err(Error::new(message).about(path));
    }
    let key = args.secret.unlock_text(&old, cx)?;
    let others: Vec<&Path> = args.new_passphrase_file.as_deref().into_iter().collect();
    let rules = Rules { content: Content::SecretKey, force: true, others: &others };
    let output = Destination::named(path, rules)?;
    let passphrase = (!args.no_passphrase)
        .then(|| passphrase::new(args.new_passphrase_file.as_deref(), "--new-passphrase-file", cx));
    output.write(keys::encode(&key, passphrase.transpose()?)?.as_bytes())?;
    let done = if args.no_passphrase { "removed" } else { "changed" };
    cx.out.status(format_args!("{}: passphrase {done}", path.display()));
    Ok(())
}
