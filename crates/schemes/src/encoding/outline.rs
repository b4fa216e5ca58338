//! The outline of an ASN.1 file, read as loosely as BER allows. It tells what a file is meant to
//! be, and whether it is whole, when the strict reader of DER has only said no.

use crate::Error;

const SEQUENCE: u8 = 0x30;
const CONSTRUCTED: u8 = 0x20;
const END_OF_CONTENTS: &[u8] = &[0, 0];
const DEPTH_LIMIT: usize = 16;

pub(super) const DAMAGED: Error =
    Error::Malformed("the key's DER structure is damaged or cut short");

/// A value's tag, its length unless that is indefinite, and the bytes from its contents on.
fn header(bytes: &[u8]) -> Option<(u8, Option<usize>, &[u8])> {
    let (&[tag, first], rest) = bytes.split_first_chunk()?;
    match first {
        ..0x80 => Some((tag, Some(first.into()), rest)),
        0x80 => Some((tag, None, rest)),
        _ => {
            let (digits, rest) = rest.split_at_checked(usize::from(first - 0x80))?;
            let append = |len: usize, &digit| Some(len.checked_mul(256)? + usize::from(digit));
            Some((tag, Some(digits.iter().try_fold(0, append)?), rest))
        }
    }
}

/// What follows the first value, if that is whole.
fn skip(bytes: &[u8], depth: usize) -> Option<&[u8]> {
    let ((tag, len, mut rest), depth) = (header(bytes)?, depth.checked_sub(1)?);
    let Some(len) = len else {
        while !rest.starts_with(END_OF_CONTENTS) {
            rest = skip(rest, depth)?;
        }
        return rest.strip_prefix(END_OF_CONTENTS);
    };
    let (mut contents, rest) = rest.split_at_checked(len)?;
    while tag & CONSTRUCTED != 0 && !contents.is_empty() {
        contents = skip(contents, depth)?;
    }
    Some(rest)
}

/// The error for bytes that did not parse: `unsupported` if they are whole, or else the damage.
pub(super) fn diagnose(bytes: &[u8], unsupported: &'static str) -> Error {
    match skip(bytes, DEPTH_LIMIT).filter(|_| bytes.starts_with(&[SEQUENCE])) {
        Some([]) => Error::Unsupported(unsupported),
        Some(_) => Error::Malformed("other bytes follow the key's DER, which holds just one key"),
        None => DAMAGED,
    }
}

/// The kind of key file that the bytes start like. Each has a control character among its first
/// bytes, so no text does.
#[cfg(feature = "std")]
pub(super) fn kind_of(bytes: &[u8]) -> Option<crate::Kind> {
    use crate::Kind;

    const INTEGER: u8 = 2;
    const BIT_STRING: u8 = 3;
    const OCTET_STRING: u8 = 4;
    const OBJECT_IDENTIFIER: u8 = 6;
    /// 1.2.840.113549.1, the arc of every way to lock a key.
    const PKCS: &[u8] = &[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01];

    let inside = |bytes| header(bytes).filter(|header| header.0 == SEQUENCE).map(|header| header.2);
    let is_algorithm = |bytes| inside(bytes).is_some_and(|x| x.starts_with(&[OBJECT_IDENTIFIER]));
    match inside(bytes)? {
        [INTEGER, 1, 0 | 1, rest @ ..] => is_algorithm(rest).then_some(Kind::SecretKey),
        fields if is_algorithm(fields) => match skip(fields, DEPTH_LIMIT) {
            Some([BIT_STRING, ..]) => Some(Kind::PublicKey),
            Some([tag, ..]) if tag & !CONSTRUCTED != OCTET_STRING => None,
            _ if inside(fields)?.get(2..)?.starts_with(PKCS) => Some(Kind::EncryptedSecretKey),
            // It is cut short, or has a key of the wrong type.
            _ => Some(Kind::PublicKey),
        },
        _ => None,
    }
}
