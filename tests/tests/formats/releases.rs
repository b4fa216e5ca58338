//! Listings, several signatures, markers and SSH signatures, on the samples in `pinned/release`.

use std::path::Path;
use std::sync::Mutex;

use mpcith::file::{Content, FileDigest, KeyList, Listing, SignatureFile, Signatures, TreePath};
use mpcith::signature::Keypair;
use mpcith::{AnyVerifyingKey, Error, ssh};
use mpcith_tests::rng;

use crate::ssh_lists::strings;
use crate::{flattened, key, untidy};

const NAME: &str = "dist.mpclist";
/// The last second of 2030, until which the second key of `trusted-keys` is trusted.
const LAST_SECOND: u64 = 1_924_991_999;

fn pinned(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("pinned/release");
    std::fs::read_to_string(folder.join(name)).unwrap().replace("\r\n", "\n")
}

fn listing() -> Listing {
    let file = |contents: &[u8]| Content::File(FileDigest::of(contents));
    let entries = [
        (&b"linux/app"[..], file(b"linux\n")),
        (b"linux-gnu", Content::Link(b"linux".into())),
        ("cafe\u{301} \"100%\"\\\n".as_bytes(), file(b"")),
    ];
    Listing::new(entries.map(|(path, content)| (TreePath::new(path).unwrap(), content))).unwrap()
}

fn count_signers(text: &str, now: u64, name: &str) -> Result<usize, Error> {
    let keys: KeyList = pinned("trusted-keys").parse()?;
    Ok(text.parse::<Signatures>()?.verify(&keys, now, &listing().digest(), name, 0)?.len())
}

#[test]
fn a_listing_keeps_its_text() {
    let text = pinned(NAME);
    assert_eq!(listing().to_string(), text);
    assert_eq!(listing().digest(), FileDigest::of(text.as_bytes()));
    assert!(text.contains(" \"caf%C3%A9 %22100%25%22%5C%0A\"\n"));
    for text in &untidy(&text)[..7] {
        assert_eq!(text.parse(), Ok(listing()), "{text}");
    }
    assert_eq!(text.replacen(" 1 ", " 2 ", 1).parse::<Listing>(), Err(Error::NewerVersion));
    assert!(matches!(text.replace("KT256", "MD5").parse::<Listing>(), Err(Error::Unsupported(_))));
}

#[test]
fn no_listed_path_leads_outside_the_tree() {
    let parse = |lines: &str| {
        let lines = lines.replace("FILE", &format!("file {}", "0".repeat(128)));
        format!("mpcith-listing 1 KT256\n{lines}").parse::<Listing>()
    };
    parse("FILE \"a/b\"\nFILE \"a.b\"\nlink \"a/c\" \"../a.b\"\nlink \"d\" \".\"").unwrap();
    parse(&format!("link \"{0}\" \"{0}\"", "a".repeat(4096))).unwrap();
    for path in ["", "/a", "a/", "a//b", ".", "a/../b", "%2E%2E%2Fa", "a%00", &"a".repeat(4097)] {
        assert!(parse(&format!("FILE \"{path}\"")).is_err(), "{path}");
    }
    for target in ["", "/", "/a", "../..", "b/..", "..%5C..", "C:", &"a".repeat(4097)] {
        assert!(parse(&format!("link \"a/b\" \"{target}\"")).is_err(), "{target}");
    }
    for lines in [
        "FILE \"a\"\nFILE \"%61\"",
        "link \"a\" \".\"\nFILE \"a.b\"\nlink \"a/b\" \"..\"",
        "FILE \"a\" more",
        "FILE0 \"a\"",
        "xFILE \"a\"",
        "xlink \"a\" \"b\"",
        "link \"a\" to \"b\"",
    ] {
        assert!(parse(lines).is_err(), "{lines}");
    }
}

#[test]
fn a_path_has_a_place_on_the_disk_unless_this_system_would_misread_it() {
    let under = |path| TreePath::new(path).unwrap().under("root");
    assert_eq!(under("a/b"), Some(Path::new("root").join("a").join("b")));
    assert_eq!(["C:a", "..\\a"].map(|path| under(path).is_some()), [cfg!(unix); 2]);
}

#[test]
fn reading_a_directory_reports_all_its_work_or_the_path_at_fault() {
    let (root, last) = (tempfile::tempdir().unwrap(), Mutex::new((0, 0)));
    std::fs::write(root.path().join("a"), "12345").unwrap();
    Listing::of_directory(&root, |done, all| *last.lock().unwrap() = (done, all)).unwrap();
    let (done, all) = last.into_inner().unwrap();
    assert!(done == all && all > 5, "{done} of {all}");

    let absent = root.path().join("absent");
    let error = Listing::of_directory(&absent, |_, _| ()).unwrap_err();
    assert_eq!(error.to_string(), format!("{}: {}", absent.display(), error.cause));
}

#[test]
#[cfg(unix)]
fn a_link_is_listed_without_a_leading_dot() {
    let root = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("./b/", root.path().join("a")).unwrap();
    let expected = Listing::new([(TreePath::new("a").unwrap(), Content::Link(b"b".into()))]);
    assert_eq!(Listing::of_directory(&root, |_, _| ()).unwrap(), expected.unwrap());
}

#[test]
#[ignore = "long"]
fn a_listing_holds_two_million_entries_and_no_more() {
    let entry = |i: usize| (TreePath::new(i.to_string()).unwrap(), Content::Link(b".".into()));
    let text = Listing::new((0..2_000_000).map(entry)).unwrap().to_string();
    assert_eq!(text.parse::<Listing>().unwrap().iter().len(), 2_000_000);
    assert!(matches!((text + "link \"a\" \".\"").parse::<Listing>(), Err(Error::Unsupported(_))));
}

/// Three keys have signed: one is trusted, one expires and one is revoked.
#[test]
fn only_different_keys_that_are_trusted_now_count() {
    let text = pinned("dist.mpclist.mpcsig");
    let signatures: Signatures = text.parse().unwrap();
    assert_eq!(signatures.to_string(), text);
    assert_eq!(
        signatures.iter().next(),
        Some(text.parse::<SignatureFile>().as_ref().map_err(Clone::clone))
    );

    for text in [&untidy(&text)[..], &flattened(&text), &[text.repeat(2)]].concat() {
        assert_eq!(count_signers(&text, LAST_SECOND, NAME), Ok(2), "{text}");
    }
    assert_eq!(count_signers(&text, LAST_SECOND + 1, NAME), Ok(1));
    assert!(matches!(count_signers(&text, 0, "other"), Err(Error::TooFewSigners { found: 0, .. })));
    assert!(matches!(count_signers(&text.repeat(11), 0, NAME), Err(Error::Unsupported(_))));

    let (keys, digest) = (pinned("trusted-keys").parse().unwrap(), listing().digest());
    let errors: Vec<_> = signatures.verdicts(&keys, u64::MAX, &digest).map(Result::err).collect();
    assert_eq!(errors, [None, Some(Error::ExpiredKey), Some(Error::RevokedKey)]);
    assert!(signatures.verify(&keys, 0, &digest, NAME, 3).is_err());
    assert!(signatures.verify(&keys, 0, &FileDigest::of(b""), NAME, 1).is_err());
}

#[test]
fn adding_keeps_a_signature_of_a_later_release_and_stops_at_the_limit() {
    let later = pinned("dist.mpclist.mpcsig").replacen("Version: 1", "Version: 2", 1);
    assert_eq!(count_signers(&later, 0, NAME), Ok(1));
    let new = SignatureFile::sign(&key(), &mut rng::zeros(), &listing().digest(), "", "").unwrap();
    let mut signatures: Signatures = later.parse().unwrap();
    signatures.add(new.clone()).unwrap();
    assert!(signatures.to_string().starts_with(&later) && signatures.iter().count() == 4);
    let keys = KeyList::from_iter([AnyVerifyingKey::from(key().verifying_key())]);
    assert!(signatures.verify(&keys, 0, &listing().digest(), "", 1).is_ok());

    let room = 500_000 - signatures.to_string().len();
    for (more, fits) in [(room, true), (room + 1, false)] {
        let long = later.replacen("Version: 2", &format!("Version: 2{}", " ".repeat(more)), 1);
        assert_eq!(long.parse::<Signatures>().unwrap().add(new.clone()).is_ok(), fits);
    }

    let mut full: Signatures = later.repeat(10).parse().unwrap();
    let by =
        |n: u8| new.to_string().replace(&new.key_fingerprint().to_string(), &hex::encode([n; 32]));
    assert_eq!([1, 2, 3].map(|n| full.add(by(n).parse().unwrap()).is_ok()), [true, true, false]);
    assert_eq!(full.to_string().parse::<Signatures>().unwrap().iter().count(), 32);
}

/// The bytes are put together here as OpenSSH's PROTOCOL.sshsig has them.
#[test]
fn an_ssh_signature_has_one_encoding() {
    use mpcith::pkcs8::der::pem;
    use mpcith::signature::{Signer, Verifier};
    use sha2::{Digest, Sha256, Sha512};

    let (text, message) = (pinned("dist.mpclist.sig"), pinned(NAME));
    let signature = ssh::Signature::read(&text).unwrap().unwrap();
    assert!(signature.signs("git", message.as_bytes()).unwrap());
    assert!(!signature.signs("git", &b"other"[..]).unwrap());
    assert_eq!(pinned("allowed_signers"), format!("me {}\n", ssh::public_line(&signature.key)));

    let (mut bytes, key) = (Vec::new(), &signature.key);
    pem::Decoder::new_wrapped(text.as_bytes(), 70).unwrap().decode_to_end(&mut bytes).unwrap();
    let bare = &bytes[bytes.len() - key.scheme().signature_len()..];
    let signed = |hash: &[u8], digest: &[u8]| {
        [&b"SSHSIG"[..], &strings(&[b"git", b"", hash, digest])].concat()
    };
    let own = key.scheme().signature_from_bytes(bare).unwrap();
    key.verify(&signed(b"sha512", &Sha512::digest(&message)), &own).unwrap();

    let kind = b"faest-v2-128f@mpcith.invalid";
    let armoured = |version: u8, fields: &[&[u8]], more: &[u8]| {
        let (blob, mut out) =
            ([b"SSHSIG\0\0\0", &[version][..], &strings(fields), more].concat(), vec![0; 9999]);
        let mut armour =
            pem::Encoder::new_wrapped("SSH SIGNATURE", 70, pem::LineEnding::LF, &mut out).unwrap();
        armour.encode(&blob).unwrap();
        let len = armour.finish().unwrap();
        String::from_utf8(out[..len].into()).unwrap()
    };
    let build = |version: u8, namespace: &[u8], reserved: &[u8], own_kind: &[u8], more: &[u8]| {
        let (key, bare) = (strings(&[kind, key.as_bytes()]), strings(&[own_kind, bare]));
        armoured(version, &[&key, namespace, reserved, b"sha512", &bare], more)
    };
    assert_eq!(build(1, b"git", b"", kind, b""), text);
    for text in [
        build(0, b"git", b"", kind, b""),
        build(2, b"git", b"", kind, b""),
        build(1, b"file", b"", kind, b""),
        build(1, b"git", b"x", kind, b""),
        build(1, b"git", b"", b"other@mpcith.invalid", b""),
        build(1, b"git", b"", kind, b"\0"),
    ] {
        let read = ssh::Signature::read(&text).and_then(Result::ok);
        assert!(!read.is_some_and(|read| read.signs("git", message.as_bytes()).unwrap()));
    }

    // The format allows SHA-256 as well.
    let bare = crate::key().sign(&signed(b"sha256", &Sha256::digest(&message)));
    let [key, bare] =
        [crate::key().verifying_key().as_bytes(), bare.as_bytes()].map(|x| strings(&[kind, x]));
    let text = armoured(1, &[&key, b"git", b"", b"sha256", &bare], b"");
    assert!(
        ssh::Signature::read(&text).unwrap().unwrap().signs("git", message.as_bytes()).unwrap()
    );
}
