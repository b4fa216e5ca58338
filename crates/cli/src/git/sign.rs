//! `-Y sign`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use getrandom::SysRng;
use mpcith::{AnySigningKey, AnyVerifyingKey, Kind, ssh, stored};

use super::{Args, foreign, required};
use crate::destination::{Content, Destination, Rules};
use crate::error::{Error, Result};
use crate::passphrase::Source;
use crate::{Context, files, keys, secrets};

pub fn run(args: &Args, cx: &Context) -> Result<ExitCode> {
    let (path, namespace) = (required(args.file.as_deref(), "-f KEY")?, args.namespace()?);
    // ssh-keygen takes the name of a key that only the agent has, if its .pub is there.
    if is_foreign_pair(path) && !path.exists() {
        return foreign::run(&[]);
    }
    // The usual advice, a pipe, is of no use in git's settings.
    secrets::require_key_file("-f", path).map_err(|_| {
        Error::new("user.signingkey names no file; set it to the path of the secret key")
    })?;
    let text = keys::read(path)?;
    let key = match Holding::of(&text, path) {
        Holding::Foreign => return foreign::run(&[]),
        Holding::Secret => keys::unlock(&text, path, Source::AsSsh, cx)?,
        Holding::Public => secret_key_of(&text, path, cx)?,
    };
    if args.options.iter().any(|option| option != "hashalg=sha512") {
        return Err(Error::new("an mpcith key signs with no -O but hashalg=sha512"));
    }

    let messages: Vec<_> = args.messages.iter().map(Path::new).collect();
    for message in if messages.is_empty() { vec![Path::new("-")] } else { messages } {
        let content =
            Content::Renewable(|_, old| old.starts_with(b"-----BEGIN SSH SIGNATURE-----"));
        let rules = Rules { content, force: false, others: &[path, message] };
        let destination = if files::is_stream(message) {
            Destination::named(Path::new("-"), rules)
        } else {
            Destination::derived(&files::with_suffix(message, ".sig"), rules)
        };
        let signature = ssh::sign(&key, &mut SysRng, namespace, files::open(message)?);
        destination?.write(signature.map_err(|e| Error::io("sign", message, &e))?.as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// What the file of `user.signingkey` holds.
enum Holding {
    /// Our secret key, or a fault that we can name.
    Secret,
    Public,
    Foreign,
}

impl Holding {
    fn of(text: &str, path: &Path) -> Self {
        use mpcith::Error::{NotFound, UnknownScheme, WrongKind};

        match AnySigningKey::from_pem(text) {
            Err(WrongKind { found: Kind::PublicKey, .. }) => Self::Public,
            Err(NotFound(_)) if ssh::is_our_public_line(text) == Some(true) => Self::Public,
            Err(NotFound(_)) => Self::Foreign,
            Err(UnknownScheme(oid)) if !oid.parse().is_ok_and(stored::is_our_arc) => Self::Foreign,
            // ssh-keygen can lock its keys in PKCS#8 too, which hides their type.
            Err(_) if is_foreign_pair(path) => Self::Foreign,
            _ => Self::Secret,
        }
    }
}

fn is_foreign_pair(secret: &Path) -> bool {
    let public = files::peek(&files::with_suffix(secret, ".pub"));
    let text = public.and_then(|bytes| stored::text(&bytes).ok());
    text.is_some_and(|text| ssh::is_our_public_line(&text) == Some(false))
}

/// The key `KEY`, given `KEY.pub`.
fn secret_key_of(public: &str, path: &Path, cx: &Context) -> Result<AnySigningKey> {
    let is_pub = path.extension().is_some_and(|extension| extension == "pub");
    let secret: PathBuf = path.with_extension("");
    if !is_pub || !secret.exists() {
        return Err(Error::new(
            "user.signingkey is an mpcith public key, which no agent can sign for; \
             set it to the path of the secret key",
        ));
    }
    let key = keys::unlock(&keys::read(&secret)?, &secret, Source::AsSsh, cx)?;
    let own: &AnyVerifyingKey = key.as_ref();
    if AnyVerifyingKey::from_pem(public).as_ref() == Ok(own)
        || public.contains(&ssh::public_line(own))
    {
        return Ok(key);
    }
    let cause =
        format!("it is not the public key of {}; recover that with `pubkey`", secret.display());
    Err(Error::new(cause).about(path))
}
