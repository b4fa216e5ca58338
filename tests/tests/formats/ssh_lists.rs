//! OpenSSH's lists of allowed signers and of revoked keys.

use mpcith::pkcs8::der::pem;
use mpcith::signature::Keypair;
use mpcith::{AnyVerifyingKey, ssh};
use sha2::{Digest, Sha256};

const KIND: &str = "faest-v2-128f@mpcith.invalid";

fn key() -> AnyVerifyingKey {
    crate::key().verifying_key().into()
}

/// Each string after its length, as in all of SSH's formats.
pub fn strings(all: &[&[u8]]) -> Vec<u8> {
    all.iter().flat_map(|x| [&(x.len() as u32).to_be_bytes(), *x].concat()).collect()
}

#[test]
fn a_listed_key_repeats_its_type_and_one_of_ours_has_just_one_more_string() {
    let is_ours = |kind: &str, fields: &[&[u8]]| {
        let pem = pem::encode_string("X", pem::LineEnding::LF, &strings(fields)).unwrap();
        let base64: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
        ssh::is_our_public_line(&format!("# A comment\n\n{kind} {base64}"))
    };
    let ours = KIND.as_bytes();
    assert_eq!(is_ours(KIND, &[ours, b"key"]), Some(true));
    assert_eq!(is_ours("ssh-rsa", &[b"ssh-rsa", b"e", b"n"]), Some(false));
    for fields in [&[ours][..], &[ours, b"key", b"more"], &[b"other", b"key"]] {
        assert_eq!(is_ours(KIND, fields), None);
    }
}

#[test]
fn an_unreadable_line_is_reported_if_it_may_be_meant_for_one_of_our_keys() {
    for (line, fault) in [
        ("m\0e\0".into(), Some("UTF-16")),
        (format!("me {KIND} AAAA"), Some("not a principal")),
        (format!("me {}", key()), Some("not a principal")),
        ("\u{656d}".into(), Some("not a principal")),
        ("me ssh-ed25519 AAAA".into(), None),
    ] {
        match (&ssh::signers(&line, &key())[..], fault) {
            ([(1, Err(said))], Some(fault)) => assert!(said.contains(fault), "{line}: {said}"),
            (said, _) => assert!(said.is_empty() && fault.is_none(), "{line}: {said:?}"),
        }
    }
}

#[test]
fn a_time_ends_after_its_day_its_minute_or_its_second() {
    for len in 0..=14 {
        let time = ssh::parse_time(&format!("{}Z", &"19700102000000"[..len]));
        assert_eq!(time, [8, 12, 14].contains(&len).then_some(86_400), "{len} digits");
    }
}

/// The bytes are put together here as OpenSSH's PROTOCOL.krl has them.
#[test]
fn a_binary_list_revokes_by_key_and_by_hash_and_its_certificates_are_passed_over() {
    let is_revoked = |section: u8, entry: &[u8]| {
        let entries = strings(&[&strings(&[entry, b"another"])]);
        let krl = [&b"SSHKRL\n\0\0\0\0\x01"[..], &[0; 32], &[section], &entries].concat();
        ssh::is_revoked(&krl, &key()).ok()
    };
    let blob = strings(&[KIND.as_bytes(), key().as_bytes()]);
    let by_key: Vec<_> = (1..=5).map(|section| is_revoked(section, &blob)).collect();
    assert_eq!(by_key, [Some(false), Some(true), None, None, Some(false)]);
    assert_eq!(is_revoked(5, &Sha256::digest(&blob)), Some(true));
}
