//! `raw`: keys, messages and signatures as bare bytes.

use std::path::{Path, PathBuf};

use getrandom::SysRng;
use mpcith::Scheme;
use mpcith::signature::{Keypair, RandomizedSigner, Verifier};

use crate::destination::{self, Content, Destination, Rules};
use crate::error::{Error, Result};
use crate::{Context, files, keys, names::SchemeParser, secrets};

#[derive(clap::Args)]
pub struct SchemeArg {
    /// The scheme, which bare bytes do not name
    #[arg(long, value_name = "NAME", value_parser = SchemeParser, hide_possible_values = true)]
    scheme: Scheme,
}

#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  mpcith-sign raw keygen --scheme faest-v2-128f --sk sk.bin --pk pk.bin
  mpcith-sign raw sign   --scheme faest-v2-128f --sk sk.bin --msg msg.bin --sig sig.bin
  mpcith-sign raw verify --scheme faest-v2-128f --pk pk.bin --msg msg.bin --sig sig.bin")]
pub enum Command {
    /// Make a key pair, with no passphrase
    Keygen {
        #[command(flatten)]
        scheme: SchemeArg,
        /// Where to write the secret key
        #[arg(long, value_name = "FILE")]
        sk: PathBuf,
        /// Where to write the public key
        #[arg(long, value_name = "FILE")]
        pk: PathBuf,
        /// Replace files that exist
        #[arg(short, long)]
        force: bool,
    },
    /// Sign a message of at most 1 GiB
    Sign {
        #[command(flatten)]
        scheme: SchemeArg,
        /// The secret key
        #[arg(long, value_name = "FILE")]
        sk: PathBuf,
        /// The message
        #[arg(long, value_name = "FILE")]
        msg: PathBuf,
        /// Where to write the signature
        #[arg(long, value_name = "FILE")]
        sig: PathBuf,
        /// Replace that file even if it is not a signature
        #[arg(short, long)]
        force: bool,
    },
    /// Verify a signature
    Verify {
        #[command(flatten)]
        scheme: SchemeArg,
        /// The public key
        #[arg(long, value_name = "FILE")]
        pk: PathBuf,
        /// The message
        #[arg(long, value_name = "FILE")]
        msg: PathBuf,
        /// The signature
        #[arg(long, value_name = "FILE")]
        sig: PathBuf,
    },
}

pub fn run(command: &Command, cx: &Context) -> Result<()> {
    let (Command::Keygen { scheme, .. }
    | Command::Sign { scheme, .. }
    | Command::Verify { scheme, .. }) = command;
    let scheme = scheme.scheme.with_backend(cx.backend);
    match command {
        Command::Keygen { sk, pk, force, .. } => {
            let rules = Rules { content: Content::SecretKey, force: *force, others: &[pk] };
            let secret_file = Destination::named(sk, rules)?;
            let rules = Rules { content: Content::BarePublicKey, others: &[], ..rules };
            let public_file = Destination::named(pk, rules)?;
            let key = scheme.generate_key(&mut SysRng)?;
            let (secret, public) = (key.to_bytes(), key.verifying_key());
            destination::write_all(&[(&secret_file, &secret), (&public_file, public.as_bytes())])
        }
        Command::Sign { sk, msg, sig, force, .. } => {
            secrets::require_key_file("--sk", sk)?;
            let content = Content::Renewable(is_signature);
            let output =
                Destination::named(sig, Rules { content, force: *force, others: &[sk, msg] })?;
            let key = read_key(sk, |bytes| scheme.signing_key_from_bytes(bytes))?;
            let key = keys::ready_to_sign(key, cx);
            let signature = key.try_sign_with_rng(&mut SysRng, &read_message(msg)?);
            output.write(signature.map_err(|error| mpcith::Error::behind(&error))?.as_bytes())
        }
        Command::Verify { pk, msg, sig, .. } => {
            let key = read_key(pk, |bytes| scheme.verifying_key_from_bytes(bytes))?;
            let message = read_message(msg)?;
            let bytes = files::read_start(sig, files::SMALL_FILE_LIMIT)?;
            let invalid = |error| Error::invalid(error).about(sig);
            let signature = scheme.signature_from_bytes(&bytes).map_err(invalid)?;
            key.verify(&message, &signature)
                .map_err(|_| invalid(mpcith::Error::InvalidSignature))?;
            cx.out.status("good signature");
            Ok(())
        }
    }
}

/// Whether a file may be a bare signature of any scheme.
fn is_signature(_: &Path, bytes: &[u8]) -> bool {
    files::is_binary(bytes)
        && Scheme::all().any(|scheme| scheme.signature_from_bytes(bytes).is_ok())
}

fn read_key<K>(
    path: &Path,
    load: impl FnOnce(&[u8]) -> std::result::Result<K, mpcith::Error>,
) -> Result<K> {
    load(&files::read_key(path, "a key")?).map_err(|error| {
        Error::new(format_args!("{error}; check --scheme, and that the file is bare bytes"))
            .about(path)
    })
}

/// A bare message is signed whole, so it must fit in memory.
fn read_message(path: &Path) -> Result<Vec<u8>> {
    let too_long = Error::new("a bare message is at most 1 GiB; use `mpcith-sign sign`");
    files::read_large(path, 1 << 30, too_long)
}
