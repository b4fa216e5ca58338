//! OpenSSH's revocation files: lines of `TYPE BASE64`, or a binary key revocation list (KRL).

use alloc::{format, string::String};

use base64ct::{Base64, Encoding};
use sha2::{Digest, Sha256};

use super::{ListedKey, blob, lines, take_string};
use crate::AnyVerifyingKey;

pub(super) const KRL_MAGIC: &[u8] = b"SSHKRL\n\0";

/// Whether the file revokes `key`. What cannot be read might, and so is an error.
pub fn is_revoked(file: &[u8], key: &AnyVerifyingKey) -> Result<bool, String> {
    let blob = blob(key);
    if let Some(krl) = file.strip_prefix(KRL_MAGIC) {
        let unreadable = "the KRL is damaged, or has SHA-1 hashes, a signature or an extension";
        return krl_has(krl, &blob).ok_or_else(|| unreadable.into());
    }
    let (text, base64) = (encoding_rs::UTF_8.decode(file).0, Base64::encode_string(&blob));
    if text.contains('\0') {
        return Err("it is binary, or some of it is UTF-16 with no byte order mark".into());
    }
    // Files that were joined without a line end leave a key in a comment.
    if lines(&text).any(|(_, line)| line.contains(&base64)) {
        return Ok(true);
    }
    match lines(&text).find(|(_, line)| ListedKey::read(line).is_none()) {
        Some((n, _)) => {
            Err(format!("line {n} is not a key as `mpcith-sign pubkey --ssh` prints it"))
        }
        None => Ok(false),
    }
}

/// Reads what follows the magic, as PROTOCOL.krl of OpenSSH describes it.
fn krl_has(krl: &[u8], blob: &[u8]) -> Option<bool> {
    const CERTIFICATES: u8 = 1;
    const KEYS: u8 = 2;
    const SHA256_HASHES: u8 = 5;

    // The format's version; the list's version, date and flags; a reserved string and a comment.
    let mut rest = krl.strip_prefix(&1_u32.to_be_bytes())?.get(3 * 8..)?;
    take_string(&mut rest)?;
    take_string(&mut rest)?;

    let (hash, mut is_listed) = (Sha256::digest(blob), false);
    while let Some(&kind) = rest.split_off_first() {
        let mut section = take_string(&mut rest)?;
        let wanted = match kind {
            CERTIFICATES => continue,
            KEYS => blob,
            SHA256_HASHES => &hash[..],
            _ => return None,
        };
        while !section.is_empty() {
            is_listed |= take_string(&mut section)? == wanted;
        }
    }
    Some(is_listed)
}
