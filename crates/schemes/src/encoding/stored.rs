//! Files as they lie on a disk, for `mpcith-sign`. This is not a stable interface.

use alloc::{string::String, vec::Vec};

use base64ct::{Base64, Base64Unpadded, Encoding};
use zeroize::Zeroizing;

use super::armor::{Form, LABELS, Scan, Standing};
pub use super::list::{Entry, Limit, Skipped, Verdict, entries};
use super::{TEXT_LIMIT, decode_base64, outline};
use crate::{Error, Kind};

/// The text of a key file or a signature file: UTF-8, or what its byte order mark says. A key in
/// DER is given its armour, so that one reader takes both.
pub fn text(bytes: &[u8]) -> Result<Zeroizing<String>, Error> {
    if bytes.len() > TEXT_LIMIT {
        return Err(Error::TooLarge);
    }
    let kind = outline::kind_of(bytes);
    if let Some((_, label)) = LABELS.into_iter().find(|(known, _)| Some(*known) == kind) {
        let body = Zeroizing::new(Base64::encode_string(bytes));
        let parts = ["-----BEGIN ", label, "-----", &body, "-----END ", label, "-----"];
        return Ok(Zeroizing::new(parts.concat()));
    }
    // With room for any outcome the text never moves, which would leave a secret in freed memory.
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let room = decoder.max_utf8_buffer_length(bytes.len()).ok_or(Error::TooLarge)?;
    let mut text = Zeroizing::new(String::with_capacity(room));
    let _ = decoder.decode_to_string(bytes, &mut text, true);
    Ok(text)
}

/// The label of the first block of another program's armour.
pub fn foreign_label(text: &str) -> Option<&str> {
    Scan::of(text).ok()?.items.iter().find_map(|item| match (item.kind, item.form) {
        (None, Form::Block { label, .. }) if item.standing == Standing::Listed => Some(label),
        _ => None,
    })
}

/// The number of secret keys in a text, locked or not, and ours or another program's.
pub fn count_secret_keys(text: &str) -> usize {
    let items = Scan::of(text).map(|scan| scan.items).unwrap_or_default();
    let secret = items.iter().filter(|item| match (item.kind, item.form) {
        (Some(Kind::SecretKey | Kind::EncryptedSecretKey), _) => true,
        (None, Form::Block { label, .. }) => label.contains("PRIVATE KEY"),
        _ => false,
    });
    secret.count()
}

/// Whether printing the text could give a secret key away: it has one, or the base64 of one's DER
/// or of its whole file, as CI systems keep them.
pub fn reveals_secret_key(text: &str) -> bool {
    const SHORTEST: usize = 40;
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    let words: Vec<_> = text.split(|c| !is_base64(c)).filter(|x| x.len() >= SHORTEST).collect();
    let has_key = |word: &&str| {
        let bytes = decode_base64::<Base64Unpadded>(&word.as_bytes()[..word.len() / 4 * 4]);
        bytes.and_then(|bytes| self::text(&bytes)).is_ok_and(|text| count_secret_keys(&text) > 0)
    };
    // A comment may speak of the armour without holding a key.
    (!words.is_empty() || text.contains("mpcith-sk1:")) && count_secret_keys(text) > 0
        || words.iter().any(has_key)
}

/// Whether an object identifier lies where a later release would put a new scheme's.
pub fn is_our_arc(oid: pkcs8::ObjectIdentifier) -> bool {
    super::identifiers::ARCS.into_iter().any(|arc| oid.starts_with(arc))
}
