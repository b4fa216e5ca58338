//! Finds keys and signatures in text as people save it. The strict reader of RFC 7468 refuses a
//! byte order mark, trailing blanks and blank lines, and takes only one block.

use alloc::vec::Vec;

use base64ct::Base64;
use zeroize::Zeroizing;

use super::{TEXT_LIMIT, decode_base64, line, trim};
use crate::{Error, Kind};

pub(crate) const SIGNATURE_FILE_LABEL: &str = "MPCITH SIGNATURE";

const LABELS: [(Kind, &str); 4] = [
    (Kind::SecretKey, "PRIVATE KEY"),
    (Kind::EncryptedSecretKey, "ENCRYPTED PRIVATE KEY"),
    (Kind::PublicKey, "PUBLIC KEY"),
    (Kind::SignatureFile, SIGNATURE_FILE_LABEL),
];

pub(crate) enum Item<'a> {
    /// The lines between BEGIN and END, trimmed, less the blank ones.
    Block(Vec<&'a str>),
    /// The first word of a line, in the tagged form.
    Line(#[cfg_attr(not(feature = "pkcs8"), allow(dead_code))] &'a str),
}

/// The kind that a line such as `-----BEGIN PUBLIC KEY-----` names.
fn boundary(line: &str, word: &str) -> Option<Kind> {
    let (found, label) = line.strip_prefix("-----")?.strip_suffix("-----")?.split_once(' ')?;
    let (kind, _) = LABELS.into_iter().find(|(_, known)| known.eq_ignore_ascii_case(label))?;
    found.eq_ignore_ascii_case(word).then_some(kind)
}

/// Every item of the `expected` kind, of which there is at least one. Other text is passed over.
pub(crate) fn find_all(text: &str, expected: Kind) -> Result<Vec<Item<'_>>, Error> {
    if text.len() > TEXT_LIMIT {
        return Err(Error::TooLarge);
    }
    let mut lines = text.split(['\r', '\n']).map(trim).filter(|line| !line.is_empty());
    let (mut items, mut others) = (Vec::new(), Vec::new());
    while let Some(line) = lines.next() {
        let (kind, item) = if let Some(kind) = boundary(line, "BEGIN") {
            (kind, Item::Block(rest_of_block(&mut lines, kind)?))
        } else if let Some((kind, _)) = line::kind_of(line.as_bytes()) {
            (kind, Item::Line(line.split_whitespace().next().unwrap_or(line)))
        } else {
            continue;
        };
        if kind == expected { items.push(item) } else { others.push(kind) }
    }
    // A secret key matters more than the public key that may stand above it.
    let secret = others.iter().find(|kind| **kind != Kind::PublicKey);
    match secret.or(others.first()) {
        _ if !items.is_empty() => Ok(items),
        Some(&found) => Err(Error::WrongKind { expected, found }),
        None if text.contains('\0') => {
            Err(Error::Malformed("it is binary or UTF-16, not UTF-8 text"))
        }
        None if trim(text).is_empty() => Err(Error::Malformed("it is empty")),
        None => Err(Error::NotFound(expected)),
    }
}

/// The one item of the `expected` kind.
pub(crate) fn find(text: &str, expected: Kind) -> Result<Item<'_>, Error> {
    let only = <[_; 1]>::try_from(find_all(text, expected)?);
    only.map(|[item]| item).map_err(|_| Error::Malformed("it holds more than one key or signature"))
}

/// The lines of the one block of the `expected` kind.
pub(crate) fn find_block(text: &str, expected: Kind) -> Result<Vec<&str>, Error> {
    match find(text, expected)? {
        Item::Block(lines) => Ok(lines),
        Item::Line(_) => Err(Error::Malformed("it is in the one-line form of serde, not in PEM")),
    }
}

fn rest_of_block<'a>(
    lines: &mut impl Iterator<Item = &'a str>,
    kind: Kind,
) -> Result<Vec<&'a str>, Error> {
    let mut body = Vec::new();
    for line in lines {
        if line.starts_with("-----") {
            return (boundary(line, "END") == Some(kind)).then_some(body).ok_or(Error::Truncated);
        }
        body.push(line);
    }
    Err(Error::Truncated)
}

/// The bytes that lines of base64 hold, however they are wrapped.
pub(crate) fn decode(lines: &[&str]) -> Result<Zeroizing<Vec<u8>>, Error> {
    decode_base64::<Base64>(Zeroizing::new(lines.concat()).as_bytes())
}
