//! The forms in which keys and signatures are stored. `docs/formats.md` specifies them.

#[cfg(any(feature = "pkcs8", feature = "file"))]
pub(crate) mod armor;
#[cfg(feature = "encryption")]
mod encrypted;
mod line;
#[cfg(feature = "pkcs8")]
mod pkcs8;
#[cfg(feature = "serde")]
mod serde;

use alloc::{string::String, vec, vec::Vec};

use base64ct::Encoding;
use zeroize::Zeroizing;

use crate::Error;

/// The most text that is searched for a key or a signature.
const TEXT_LIMIT: usize = 1 << 20;

/// The text in `bytes`, with `?` for each byte that is not UTF-8. Unlike `from_utf8_lossy` it
/// never grows, which would leave a copy of a secret in freed memory.
#[doc(hidden)]
pub fn lossy_text(bytes: &[u8]) -> Zeroizing<String> {
    let mut text = Zeroizing::new(String::with_capacity(bytes.len()));
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    text
}

/// Drops blanks and byte order marks from both ends.
fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

fn decode_base64<E: Encoding>(text: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
    let mut bytes = Zeroizing::new(vec![0; text.len()]);
    let decoded = E::decode(text, &mut bytes);
    let len = decoded.map_err(|_| Error::Malformed("the base64 is damaged or cut short"))?.len();
    bytes.truncate(len);
    Ok(bytes)
}

/// Refuses every version but the first. A higher number is told apart from damage.
pub(crate) fn check_version(version: &str) -> Result<(), Error> {
    match version.parse::<u64>() {
        _ if version == "1" => Ok(()),
        Ok(2..) => Err(Error::NewerVersion),
        _ => Err(Error::Malformed("the format's version is unreadable")),
    }
}
