//! The `.mpcsig` format.

use std::io::Read;

use mpcith::file::{FileDigest, FileHasher, SignatureFile};
use mpcith::pkcs8::der::pem;
use mpcith::signature::Keypair;
use mpcith::{Error, Signature, SigningKey, faest_v2::Faest128f};
use mpcith_tests::{model, rng};

use crate::{flattened, key, untidy};

const CONTENTS: &[u8] = b"contents";

fn sign(name: &str, comment: &str) -> Result<String, Error> {
    let file =
        SignatureFile::sign(&key(), &mut rng::zeros(), &FileDigest::of(CONTENTS), name, comment);
    Ok(file?.to_string())
}

fn verify(text: &str) -> Result<(String, String), Error> {
    let file: SignatureFile = text.parse()?;
    let verified = file.verify(&[key().verifying_key()], &FileDigest::of(CONTENTS))?;
    Ok((verified.name.into(), verified.comment.into()))
}

/// RFC 9861, section 5.
#[test]
fn the_digest_is_kt256() {
    let expected = "b23d2e9cea9f4904e02bec06817fc10ce38ce8e93ef4c89e6537076af8646404\
                    e3e8b68107b8833a5d30490aa33482353fd4adc7148ecb782855003aaebde4a9";
    assert_eq!(hex::encode(FileDigest::of(b"").as_bytes()), expected);
}

#[test]
fn a_digest_loads_from_its_64_bytes_alone() {
    assert_eq!(FileDigest::from_bytes(&[7; 64]).unwrap().as_bytes(), &[7; 64]);
    for len in [0, 63, 65] {
        assert!(matches!(FileDigest::from_bytes(&vec![7; len]), Err(Error::Malformed(_))));
    }
}

#[test]
fn a_stream_has_the_digest_of_its_bytes_however_it_is_cut() {
    for len in [1, 8192, (256 << 10) - 1, 256 << 10, (512 << 10) + 1] {
        let bytes: Vec<u8> = (0..len).map(|i| (i % 251) as u8).collect();
        let (start, rest) = bytes.split_at(len / 3);
        assert_eq!(FileDigest::from_reader(start.chain(rest)).unwrap(), FileDigest::of(&bytes));

        let mut hasher = FileHasher::new();
        assert_eq!(std::io::copy(&mut start.chain(rest), &mut hasher).unwrap(), len as u64);
        assert_eq!(hasher.finish(), FileDigest::of(&bytes));
    }
}

#[test]
fn the_signed_message_is_as_documented() {
    let (text, public) = (sign("name", "comment").unwrap(), key().verifying_key());
    let body = text.split_once("\n\n").unwrap().1;
    let without_headers = format!("-----BEGIN MPCITH SIGNATURE-----\n{body}");
    let (_, bytes) = pem::decode_vec(without_headers.as_bytes()).unwrap();
    let (fingerprint, digest) = (public.fingerprint(), FileDigest::of(CONTENTS));
    let fields: [&[u8]; 6] = [
        b"faest-v2-128f",
        b"KT256",
        fingerprint.as_bytes(),
        b"name",
        b"comment",
        digest.as_bytes(),
    ];
    let signature = Signature::from_bytes(&bytes).unwrap();
    let context = b"mpcith signature file v1";
    assert_eq!(public.verify_with_context(&model::frame(&fields), context, &signature), Ok(()));
}

#[test]
fn awkward_names_and_comments_survive_untidy_text() {
    let long = "x".repeat(1024);
    let end = "-----END MPCITH SIGNATURE-----";
    for label in [
        "",
        " both ends ",
        "\"",
        "a: \"b\"\\",
        "\" Comment: \"",
        end,
        "\u{feff}na\u{ef}ve\u{a0}",
        &long,
    ] {
        for text in untidy(&sign(label, label).unwrap()) {
            assert_eq!(verify(&text), Ok((label.into(), label.into())));
        }
    }
}

#[test]
fn names_and_comments_survive_lost_and_escaped_line_ends() {
    let key = key().verifying_key().to_string();
    let labels = [
        "",
        " both ends ",
        "\"",
        "a: \"b\"\\",
        r"C:\new\u0041",
        "-----",
        "\u{1f511}+/\u{e9}",
        &key,
    ];
    for (name, comment) in
        labels.iter().flat_map(|&label| [(label, label), (label, ""), ("", label)])
    {
        for text in flattened(&sign(name, comment).unwrap()) {
            assert_eq!(verify(&text), Ok((name.into(), comment.into())), "{}", &text[..300]);
        }
    }
}

#[test]
fn control_characters_are_neither_signed_nor_read() {
    let text = sign("name", "comment").unwrap();
    for bad in ["\x1b[2K", "\t", "\0", "\u{9b}", "\u{202e}", "\u{2066}", &"x".repeat(1025)] {
        assert_eq!(sign(bad, ""), Err(Error::UnprintableText));
        assert_eq!(sign("", bad), Err(Error::UnprintableText));
        assert_eq!(verify(&text.replace("comment", bad)), Err(Error::UnprintableText));
    }
    assert_eq!(sign("", "two\nlines"), Err(Error::UnprintableText));
}

#[test]
fn every_line_is_checked() {
    let text = sign("name", "comment").unwrap();
    let changed = |from: &str, to: &str| verify(&text.replace(from, to)).unwrap_err();
    assert_eq!(changed("\"name\"", "\"other\""), Error::InvalidSignature);
    assert_eq!(changed("\"comment\"", "\"other\""), Error::InvalidSignature);
    assert_eq!(changed("File: \"name\"\n", ""), Error::InvalidSignature);
    assert_eq!(
        changed("\"name\"\nComment: \"c", "\"namec\"\nComment: \""),
        Error::InvalidSignature
    );
    assert_eq!(changed("Version: 1\n", "Version: 2\nNew: field\n"), Error::NewerVersion);
    assert!(matches!(changed("128f", "128s"), Error::Length { .. }));
    assert!(matches!(changed("v2", "v9"), Error::UnknownScheme(_)));
    assert!(matches!(changed("KT256", "MD5"), Error::Unsupported(_)));
    for (from, to) in [("\n\n", "\nTrusted: yes\n\n"), ("Version: 1\n", "")] {
        assert!(matches!(changed(from, to), Error::Malformed(_)), "{to}");
    }
    for len in (0..text.len() - 1).step_by(7) {
        assert!(verify(&text[..len]).is_err());
    }
}

#[test]
fn only_a_trusted_key_and_the_same_contents_verify() {
    let text = sign("name", "").unwrap();
    let (file, digest) = (text.parse::<SignatureFile>().unwrap(), FileDigest::of(CONTENTS));
    let stranger = SigningKey::<Faest128f>::generate(&mut rng::zeros()).verifying_key();
    let keys = [stranger, key().verifying_key()];
    assert_eq!(file.verify(&keys, &digest).unwrap().key_index, 1);
    assert_eq!(file.hash_name(), "KT256");
    assert_eq!(file.verify(&keys[..1], &digest), Err(Error::UntrustedKey));
    assert_eq!(file.verify(&keys, &FileDigest::of(b"other")), Err(Error::InvalidSignature));

    let [theirs, ours] = keys.each_ref().map(|key| key.fingerprint().to_string());
    let relabelled: SignatureFile = text.replace(&ours, &theirs).parse().unwrap();
    assert_eq!(relabelled.verify(&keys, &digest), Err(Error::InvalidSignature));
}
