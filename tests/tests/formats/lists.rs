//! Lists of trusted keys.

use mpcith::signature::Keypair;
use mpcith::stored::{self, Skipped, Verdict};
use mpcith::{Error, SigningKey, VerifyingKey, faest_v2::Faest128f};

use crate::key;

type Key = VerifyingKey<Faest128f>;

fn keys() -> [Key; 2] {
    [key(), SigningKey::generate(&mut mpcith_tests::rng::zeros())].map(|key| key.verifying_key())
}

/// The lines that are skipped, and why.
fn skipped(text: &str) -> Vec<(usize, Skipped)> {
    let entries = stored::entries::<Faest128f>(text).unwrap().into_iter();
    let why = |verdict| if let Verdict::Skipped(why) = verdict { Some(why) } else { None };
    entries.filter_map(|entry| Some((entry.line, why(entry.verdict)?))).collect()
}

#[test]
fn joined_and_flattened_keys_are_all_trusted() {
    let [a, b] = keys();
    let (pem_a, pem_b) = (a.to_pem(), b.to_pem());
    for text in [
        format!("{}{pem_b}", pem_a.trim()),
        format!("{}\u{feff}{b}", pem_a.trim()),
        format!("{a}{b}"),
        format!("{a}{pem_b}"),
        format!("{a}\\r\\n{b}"),
        format!("{a} note\n{}", pem_b.replace('\n', " ")),
        format!("{pem_a}{pem_b}").replace('\n', " "),
        format!("{:?}", format!("# Our keys\n{a} note\n{pem_b}")),
        format!("@alice's keys, from alice@expires.example\n{a}\n# @revoked some\n{b}"),
    ] {
        assert_eq!(Key::all_from_pem(&text).unwrap(), keys(), "{text}");
        assert_eq!(skipped(&text), []);
    }
}

#[test]
fn a_key_in_a_comment_is_reported_and_not_trusted() {
    let [a, b] = keys();
    let flat = b.to_pem().replace('\n', " ");
    for (rest, line, why) in [
        (format!(" {b}"), 1, Skipped::InComment),
        (format!(", {b}"), 1, Skipped::InComment),
        (format!(" the server{b}"), 1, Skipped::InComment),
        (format!(" the server{}", b.to_pem()), 1, Skipped::InComment),
        (format!(" was\\n{b}"), 1, Skipped::InComment),
        (format!("\n// {flat}"), 2, Skipped::InComment),
        (format!("\n\" {b}"), 2, Skipped::InComment),
        (format!("\n# {b}"), 2, Skipped::CommentedOut),
        (format!("\n# old\\n{b}"), 2, Skipped::CommentedOut),
        (format!("\n\"# {b}\""), 2, Skipped::CommentedOut),
        (format!("\r\n\r\n#{}", b.to_pem()), 3, Skipped::CommentedOut),
        (format!("\n# {flat}"), 2, Skipped::CommentedOut),
        (format!("\n{}", &b.to_pem()[1..]), 3, Skipped::Unknown),
        (format!("\n{}", b.to_string().replacen('-', "_", 1)), 2, Skipped::Unknown),
        (format!("\n{}", b.to_pem().replace("PUBLIC", "RSA PUBLIC")), 2, Skipped::Unknown),
        ("\n0\x04\0DER".into(), 2, Skipped::Unknown),
    ] {
        let text = format!("{a}{rest}");
        assert_eq!(Key::all_from_pem(&text).unwrap(), keys()[..1], "{text}");
        assert_eq!(skipped(&text), [(line, why)], "{text}");
    }
}

#[test]
fn a_revoked_or_dated_key_is_left_out_wherever_else_it_is_listed() {
    let [a, b] = keys();
    for marked in [
        format!("@revoked {b}"),
        format!("  @Revoked\t{b} # replaced by {a}"),
        format!("@revoked {}", b.to_pem()),
        format!("@EXPIRES=9999-12-31 {b} the old server"),
    ] {
        let text = format!("{b}\n{marked}\n{a}\n{b}");
        for text in [format!("{text:?}"), text] {
            assert_eq!(Key::all_from_pem(&text).unwrap(), keys()[..1], "{text}");
        }
        assert!(Key::all_from_pem(&marked).is_err());
    }
}

#[test]
fn a_faulty_marker_is_never_passed_over() {
    let [a, b] = keys();
    for rest in [
        format!("\n@revoked {a} {b}"),
        format!("\n@revoked {a} @expires=2030-01-01 {b}"),
        format!("\n@revoked @expires=2030-01-01 {b}"),
        format!("\n@revoked # {a}"),
        format!("\n{b} @revoked"),
        format!("\n@expires {b}"),
        format!("\n@expires=2030-1-1 {b}"),
        format!("\n@expires=2030-04-31 {b}"),
        format!("\n\"# Old\\n@revoked {}\"", a.fingerprint()),
        format!("\n@cert-authority {b}"),
        format!("\n@other {}", b.to_pem()),
        format!("\n@revoked\n{}", b.to_pem()),
        format!("\n@revoked {}", a.fingerprint()),
        format!(" the server@revoked {a}"),
    ] {
        let text = format!("{a}{rest}");
        assert!(matches!(Key::all_from_pem(&text), Err(Error::Unsupported(_))), "{text}");
        assert!(Key::from_pem(&text).is_err());
    }
}

#[test]
fn a_key_in_another_encoding_than_its_list_is_an_error() {
    let [a, b] = keys();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide = |text: &str| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        for second in [format!("{b}\n"), b.to_pem()] {
            for bytes in [
                [format!("{a}\n").into(), wide(&second)].concat(),
                [format!("{a} note").into(), wide(&format!("\u{feff}{second}"))].concat(),
                [wide(&format!("\u{feff}{a}\n")), second.into()].concat(),
            ] {
                let error = Key::all_from_pem(&stored::text(&bytes).unwrap()).unwrap_err();
                assert!(error.to_string().contains("UTF-16"), "{error}");
            }
        }
    }
}

#[test]
fn a_block_with_no_end_hides_no_key() {
    let [a, b] = keys();
    let text = format!("{a}\n-----BEGIN CERTIFICATE-----{b}");
    assert_eq!(Key::all_from_pem(&text).unwrap(), keys());
}
