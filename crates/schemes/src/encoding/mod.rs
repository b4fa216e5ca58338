//! The forms in which keys and signatures are stored. `docs/reference/formats.md` specifies them.

#[cfg(any(feature = "pkcs8", feature = "file"))]
pub(crate) mod armor;
#[cfg(feature = "encryption")]
mod encrypted;
#[cfg(any(feature = "pkcs8", feature = "file"))]
mod gaps;
#[cfg(feature = "file")]
pub(crate) mod headers;
#[cfg(feature = "pkcs8")]
mod identifiers;
mod line;
#[cfg(feature = "pkcs8")]
pub(crate) mod list;
#[cfg(feature = "pkcs8")]
mod outline;
#[cfg(feature = "pkcs8")]
mod pkcs8;
#[cfg(feature = "serde")]
mod serde;
#[cfg(feature = "ssh")]
pub mod ssh;
#[cfg(all(feature = "pkcs8", feature = "std"))]
pub mod stored;

use alloc::{vec, vec::Vec};

use base64ct::Encoding;
use zeroize::Zeroizing;

use crate::Error;

/// The most text that is searched for a key or a signature.
const TEXT_LIMIT: usize = 1 << 20;

#[cfg(any(feature = "pkcs8", feature = "file"))]
const SEVERAL: Error = Error::Malformed("it holds more than one key or signature");

#[cfg(any(feature = "pkcs8", feature = "file"))]
fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Drops blanks and byte order marks from both ends.
pub(crate) fn trim(text: &str) -> &str {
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
