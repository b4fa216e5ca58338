//! `threshold verify`, and the JSON that it shares with `sign` and `demo`.

use std::path::{Path, PathBuf};

use mpcith::stored;
use mpcith_xmss::signature::Verifier;
use mpcith_xmss::{Scheme, Signature, VerifyingKey};
use serde::{Deserialize, Serialize};

use super::setup::warn_if_insecure;
use crate::error::{Error, Result};
use crate::secrets::Secret;
use crate::{Context, files};

pub const MESSAGE_LEN: usize = 32;

/// A signature with all that it takes to verify it; bytes are hexadecimal.
#[derive(Serialize, Deserialize)]
pub struct Signed {
    scheme: String,
    pk: String,
    epoch: u32,
    msg: String,
    sig: String,
}

impl Signed {
    pub fn new(key: &VerifyingKey, message: &[u8; MESSAGE_LEN], signature: &Signature) -> Self {
        let [pk, msg, sig] =
            [key.to_bytes(), message.to_vec(), signature.to_bytes()].map(hex::encode);
        Self { scheme: key.scheme().name().into(), pk, epoch: signature.epoch(), msg, sig }
    }
}

/// The contents of a file that holds a key, a message or a signature.
enum Given {
    Bytes(Vec<u8>),
    Json(Signed),
}

impl Given {
    /// Text is JSON or hexadecimal. No key and no signature is text in its bare form.
    fn parse(bytes: &[u8]) -> Result<Self> {
        let text = stored::text(bytes)?;
        match text.trim() {
            text if !files::is_text(text) => Ok(Self::Bytes(bytes.into())),
            // The parser's own message may quote the file, which may be a secret.
            text if text.starts_with('{') => {
                serde_json::from_str(text).map(Self::Json).map_err(|e| {
                    let line = e.line();
                    Error::new(format_args!(
                        "line {line}: it is not the JSON of `threshold sign --json`"
                    ))
                })
            }
            text => hex::decode(text).map(Self::Bytes).map_err(|_| {
                Error::new(
                    "it is not an mpcith file of bare bytes, hexadecimal or JSON; check the path",
                )
            }),
        }
    }

    fn bytes(&self, field: fn(&Signed) -> &String) -> Result<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.clone()),
            Self::Json(signed) => from_hex(field(signed)),
        }
    }
}

fn from_hex(text: &str) -> Result<Vec<u8>> {
    hex::decode(text).map_err(|_| Error::new("a field of its JSON is not hexadecimal"))
}

pub fn message_from(bytes: &[u8]) -> Result<[u8; MESSAGE_LEN]> {
    let wrong_length = |_| Error::new("a message is exactly 32 bare bytes; sign a hash of it");
    bytes.try_into().map_err(wrong_length)
}

#[derive(clap::Args)]
#[command(after_help = "Each file holds bare bytes, hexadecimal, or the JSON of `sign --json`.

Examples:
  mpcith-sign threshold verify --scheme lean-prod --epoch 7 --pk public.key --msg msg.bin --sig sig.bin
  mpcith-sign threshold verify --pk public.key --sig signed.json")]
pub struct Args {
    /// lean-prod, lean-test, p1-wW-h18 or p2-wW-h18, with W = 1, 2, 4 or 8 [default: the JSON's]
    #[arg(long, value_name = "NAME")]
    scheme: Option<Scheme>,
    /// The epoch, which a signature's bytes do not hold [default: the JSON's]
    #[arg(long, value_name = "N")]
    epoch: Option<u32>,
    /// The public key that you trust
    #[arg(long, value_name = "FILE")]
    pk: PathBuf,
    /// The message: 32 bytes [default: the JSON's]
    #[arg(long, value_name = "FILE")]
    msg: Option<PathBuf>,
    /// The signature
    #[arg(long, value_name = "FILE")]
    sig: PathBuf,
}

pub fn run(args: &Args, cx: &Context) -> Result<()> {
    let invalid = |error: Error| error.into_invalid().about(&args.sig);
    let bytes = files::read_start(&args.sig, files::SMALL_FILE_LIMIT + 1)?;
    let given = Given::parse(&bytes).map_err(invalid)?;
    let json = if let Given::Json(signed) = &given { Some(signed) } else { None };

    let stated = json.map(|json| json.scheme.parse::<Scheme>().map_err(Error::new));
    let scheme = agree("--scheme", args.scheme, stated.transpose().map_err(invalid)?)?;
    let epoch = agree("--epoch", args.epoch, json.map(|json| json.epoch))?;
    let key = read_key(scheme, &args.pk)?.with_backend(cx.backend);
    let stated = json.map(|json| from_hex(&json.pk)).transpose().map_err(invalid)?;
    agree("--pk", Some(key.to_bytes()), stated)?;
    let stated =
        json.map(|json| message_from(&from_hex(&json.msg)?)).transpose().map_err(invalid)?;
    let message = agree("--msg", args.msg.as_deref().map(read_message).transpose()?, stated)?;

    let bytes = given.bytes(|json| &json.sig).map_err(invalid)?;
    let signature =
        Signature::from_bytes(scheme, epoch, &bytes).map_err(|e| invalid(Error::new(e)))?;
    key.verify(&message, &signature).map_err(|_| {
        invalid(Error::new("the signature is not valid for this key, epoch and message"))
    })?;
    cx.out.status("good signature");
    if args.scheme.is_none() || args.epoch.is_none() || args.msg.is_none() {
        cx.out.status(format_args!("  {scheme}, epoch {epoch}, message {}", hex::encode(message)));
    }
    if args.scheme.is_none() {
        warn_if_insecure(scheme, cx);
    }
    Ok(())
}

/// What an option or the signature's JSON says. If both say it, they must agree.
fn agree<T: PartialEq>(option: &str, given: Option<T>, stated: Option<T>) -> Result<T> {
    match (given, stated) {
        (Some(given), Some(stated)) if given != stated => {
            Err(Error::invalid(format_args!("the signature's JSON does not agree with {option}")))
        }
        (given, stated) => given.or(stated).ok_or_else(|| {
            Error::new(format_args!(
                "give {option}, or give --sig the JSON of `threshold sign --json`"
            ))
        }),
    }
}

fn read_key(scheme: Scheme, path: &Path) -> Result<VerifyingKey> {
    let given = Given::parse(&files::read_small(path, "a key")?);
    let key = given.and_then(|given| given.bytes(|json| &json.pk)).and_then(|bytes| {
        VerifyingKey::from_bytes(scheme, &bytes)
            .map_err(|error| Error::new(format_args!("{error}; it must be a {scheme} key")))
    });
    key.map_err(|error| error.about(path))
}

fn read_message(path: &Path) -> Result<[u8; MESSAGE_LEN]> {
    let bytes = files::read_small(path, "a message")?;
    let decoded = |bare_error| {
        let given = Given::parse(&bytes).map_err(|_| bare_error)?;
        message_from(&given.bytes(|json| &json.msg)?)
    };
    message_from(&bytes).or_else(decoded).map_err(|error| error.about(path))
}

/// What `inspect` says of a public key in bare bytes, or of the JSON of a signature.
pub fn describe(bytes: &[u8], path: &Path) -> Option<serde_json::Value> {
    if let Ok(Given::Json(Signed { scheme, pk, .. })) = Given::parse(bytes) {
        let (scheme, key) =
            (scheme.parse::<Scheme>().ok()?.name(), hex::encode(from_hex(&pk).ok()?));
        return Some(
            serde_json::json!({ "kind": "threshold signature", "scheme": scheme, "public_key": key }),
        );
    }
    let fits = |scheme: &Scheme| VerifyingKey::from_bytes(*scheme, bytes).is_ok();
    let schemes: Vec<_> = Scheme::all().filter(fits).map(Scheme::name).collect();
    // Any text of the right length fits.
    if schemes.is_empty() || stored::text(bytes).is_ok_and(|text| files::is_text(&text)) {
        return None;
    }
    // So does one bare secret key of that length in a few thousand, and only its name can tell.
    let is_named_public =
        path.file_name().is_some_and(|name| name.to_string_lossy().contains("pub"));
    let key = (is_named_public || Secret::in_file(bytes).is_none()).then(|| hex::encode(bytes));
    Some(
        serde_json::json!({ "kind": "threshold public key", "possible_schemes": schemes, "public_key": key }),
    )
}
