//! What the tool prints is true, holds no secret, and does nothing to a terminal.

use mpcith::pkcs8::{LineEnding, der::pem};

use crate::Folder;

#[test]
fn a_secret_given_in_place_of_its_file_is_not_repeated() {
    let dir = Folder::signed();
    let key = dir.read("key");
    let body = key.lines().nth(1).unwrap();
    dir.lock("locked", b"right");
    let listing = dir.listing();
    let variables = r#"KEY=$(cat key); BODY=$(sed -n 2p key); WHOLE=$(base64 < key | tr -d '\n')"#;
    for command in [
        r#"sign -k "$KEY" a"#,
        r#"sign --key="$KEY" a"#,
        "sign -k $KEY a",
        "sign -k $WHOLE a",
        "sign -k$BODY a",
        r#"sign -k key --json -- "$KEY""#,
        r#"sign -k key -c "$(echo $KEY)" a"#,
        "inspect $WHOLE",
        "verify -p $BODY a",
        r#"keygen --scheme="$KEY" -o new"#,
        r#""$KEY""#,
        "sign -k plum a",
        "raw sign --scheme faest-v2-128f --sk plum --msg a --sig sig",
        "pubkey -k locked --passphrase-file plum.key",
        "pubkey -k locked --passphrase-file ripe plum",
        "pubkey -k locked --passphrase-file --plum",
        "pubkey -k locked --passphrase-file ripe --plum",
        "keygen -o new --passphrase-file=plum",
        "keygen -o new --no-passphrase=plum",
        "keygen -o new plum",
        "passphrase -k key --new-passphrase-file plum/tree",
    ] {
        let run = dir.run(&format!("{variables}; mpcith-sign {command}"), 2);
        let said = run.stdout + &run.stderr;
        assert!(said.starts_with("error: "), "{command}: {said}");
        assert!([&body[..20], "LS0tLS1", "plum"].iter().all(|x| !said.contains(x)), "{said}");
    }
    assert_eq!(dir.listing(), listing);
    dir.fails("mpcith-sign sign -k relaese.key a", 2, "cannot read relaese.key");
    dir.fails("mpcith-sign sign -k key --jsno a", 2, "'--jsno'");
    dir.fails("mpcith-sign sign -k key --passphrase plum a", 2, "'--passphrase'");
}

#[test]
fn another_programs_file_is_called_that() {
    let dir = Folder::signed();
    let ed25519 = [&b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\0"[..], &[7; 32]].concat();
    let armor = |label, der| pem::encode_string(label, LineEnding::LF, der).unwrap();
    dir.write("ed25519", armor("PUBLIC KEY", &ed25519));
    dir.write("ed25519.der", &ed25519);
    for file in ["ed25519", "ed25519.der"] {
        dir.fails(&format!("mpcith-sign verify -p {file} a"), 2, "its algorithm is id-Ed25519");
    }
    dir.write("pgp", armor("PGP SIGNATURE", &[0; 60]));
    dir.write("page", format!("<!DOCTYPE html>\n{}", dir.read("a.mpcsig").replace('\n', "<br>\n")));
    dir.write("minisign", format!("untrusted comment: a key\nRW{}\n", "aB".repeat(27)));
    dir.write("binary", b"\x88\x75\x04\0\x16");
    for (file, what) in [
        ("pgp", "PGP SIGNATURE"),
        ("page", "web page"),
        ("minisign", "holds no"),
        ("binary", "is binary"),
    ] {
        for (command, status) in
            [("sign a -k", 2), ("verify a -p", 2), ("verify a -p key.pub -s", 1), ("inspect", 2)]
        {
            let run =
                dir.fails(&format!("mpcith-sign {command} {file}"), status, "not an mpcith file");
            assert!(run.stderr.contains(what) && run.stderr.lines().count() == 1, "{}", run.stderr);
        }
    }

    // A scheme that we have not got, under an arc of ours, may be a later release's.
    let mut later = dir.der("key.pub");
    later[16] = 99;
    dir.write("later", later);
    dir.fails("mpcith-sign verify -p later a", 2, "upgrade mpcith-sign");
}

#[test]
fn direction_marks_are_legal_in_a_comment_and_are_escaped() {
    let dir = Folder::signed();
    let comment = "a\u{200e}b\u{200f}c\u{61c}d";
    dir.ok(&format!("mpcith-sign sign -k key -c '{comment}' a"));
    assert!(
        dir.ok("mpcith-sign verify -p key.pub a").stdout.contains(r"a\u{200e}b\u{200f}c\u{61c}d")
    );
    let run = dir.ok("mpcith-sign verify -p key.pub --json a");
    assert!(run.stdout.is_ascii() && run.json()[0]["comment"] == comment);
}

#[test]
fn no_control_character_of_an_argument_is_printed_raw() {
    let dir = Folder::signed();
    let odd = "x\x1b[2K\x7f\u{9b}\u{202e}\u{2028}\u{e0001}\r";
    for command in [
        "",
        "inspect a ",
        "sign --",
        "--backend ",
        "kat --scheme ",
        "schemes ",
        "sign -k key --json ",
    ] {
        let run = dir.run(&format!("mpcith-sign {command}'{odd}'"), 2);
        let said = run.stdout + &run.stderr;
        assert!(said.chars().all(|c| matches!(c, ' '..='~' | '\n')), "{said:?}");
    }
    assert_eq!(
        dir.run(&format!("mpcith-sign sign -k key --json '{odd}'"), 2).json()[0]["file"],
        odd
    );
}

#[test]
#[cfg(target_os = "linux")]
fn too_little_memory_for_scrypt_is_an_error() {
    let dir = Folder::new();
    dir.ok("echo word > phrase; mpcith-sign keygen -o key --passphrase-file phrase");
    for command in ["keygen -o new", "pubkey -k key"] {
        let script = format!("ulimit -v 120000; mpcith-sign {command} --passphrase-file phrase");
        dir.fails(&script, 2, "not enough memory");
    }
    assert_eq!(dir.listing(), "key key.pub phrase");
}
