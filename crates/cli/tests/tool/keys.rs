//! `keygen`, `pubkey`, `passphrase` and `inspect`.

use mpcith::pkcs8::{LineEnding, der::pem};

use crate::Folder;

#[test]
fn a_key_is_locked_by_default_and_its_passphrase_can_change() {
    let dir = Folder::new();
    dir.write("old", "\u{feff}open sesame\r\nsecond line\r\n");
    let line = dir.ok("mpcith-sign keygen -o key --passphrase-file old").stdout;
    assert!(line.starts_with("mpcith-pk1:faest-v2-128s:"));
    assert!(dir.read("key").starts_with("-----BEGIN ENCRYPTED PRIVATE KEY-----\n"));
    assert_eq!(dir.ok("mpcith-sign inspect --json key").json()[0]["encrypted"], true);

    let recover = "printf 'open sesame' | mpcith-sign pubkey -k key --passphrase-file - --one-line";
    assert_eq!(dir.ok(recover).stdout, line);

    dir.ok("echo other > new; ln -s key link; chmod 644 key");
    dir.ok("mpcith-sign passphrase -k link --passphrase-file old --new-passphrase-file new; test -L link");
    assert_eq!(dir.mode("key"), 0o600);
    let locked = dir.read("key");
    let remove = "mpcith-sign passphrase -k key --no-passphrase --passphrase-file";
    dir.fails(&format!("{remove} old"), 2, "wrong passphrase");
    dir.fails(&format!("{remove} <(echo 'other ')"), 2, "ends with a blank");
    assert_eq!(dir.read("key"), locked);
    dir.ok(&format!("{remove} new"));
    assert_eq!(dir.ok("mpcith-sign pubkey -k key").stdout, dir.read("key.pub"));
}

#[test]
fn a_locked_key_and_its_passphrase_come_from_pipes_once_for_many_files() {
    let dir = Folder::new();
    dir.write("longest", format!("\u{feff}{}\r\n", "x".repeat(4096)));
    dir.ok("cat longest | mpcith-sign keygen -o key --passphrase-file -; touch a b c");
    dir.ok("mpcith-sign sign -k <(cat key) --passphrase-file <(cat longest) a b c");
    dir.ok("mpcith-sign verify -p <(cat key.pub) a b c");
    dir.fails(
        "mpcith-sign sign -k key a",
        2,
        "no terminal to ask for a passphrase; give --passphrase-file",
    );
}

#[test]
fn a_missing_or_empty_passphrase_writes_nothing() {
    let dir = Folder::new();
    dir.fails("mpcith-sign keygen -o key", 2, "--passphrase-file or --no-passphrase");
    dir.fails("mpcith-sign keygen -o missing/key", 2, "cannot write missing/key: no such");
    let keygen = "mpcith-sign keygen -o key --passphrase-file -";
    dir.fails(&format!("echo | {keygen}"), 2, "first line is empty");
    dir.fails(&format!(r"printf 'p\0w\0' | {keygen}"), 2, "UTF-16");
    dir.fails("mpcith-sign keygen -o key --passphrase-file /dev/zero", 2, "over 4096 characters");
    assert_eq!(dir.listing(), "");
}

#[test]
fn secret_files_are_private_and_are_kept_unless_forced() {
    let dir = Folder::new();
    dir.ok("umask 000; mpcith-sign keygen --no-passphrase -o key");
    assert_eq!(dir.mode("key"), 0o600);
    let first = dir.read("key");
    dir.fails("mpcith-sign keygen --no-passphrase -o key", 2, "key already exists; give --force");
    dir.fails("mpcith-sign pubkey -k key -o key.pub", 2, "--force");
    dir.fails("mpcith-sign pubkey -k key -o ./key --force", 2, "would destroy");
    for command in ["pubkey -k key", "keygen"] {
        let script = format!("mpcith-sign {command} --passphrase-file key.pub -o key.pub --force");
        dir.fails(&script, 2, "would destroy");
    }
    assert_eq!(dir.read("key"), first);

    dir.ok("chmod 644 key; umask 022; mpcith-sign keygen --no-passphrase -o key --force");
    assert_ne!(dir.read("key"), first);
    assert_eq!((dir.mode("key"), dir.mode("key.pub")), (0o600, 0o644));
    dir.fails("rm key; mpcith-sign keygen --no-passphrase -o key", 2, "key.pub already exists");
    assert_eq!(dir.listing(), "key.pub");
}

#[test]
fn a_failed_write_leaves_the_old_key() {
    let dir = Folder::new();
    dir.keygen("key");
    let old = dir.read("key");
    let script = "trap '' XFSZ; ulimit -f 0; mpcith-sign keygen --no-passphrase -o key --force";
    dir.fails(script, 2, "cannot write key");
    assert_eq!((dir.read("key"), dir.listing()), (old, "key key.pub".into()));
}

#[test]
fn schemes_are_checked() {
    let dir = Folder::new();
    let keygen = |rest: &str| format!("mpcith-sign keygen --no-passphrase -o key --scheme {rest}");
    dir.fails(&keygen("feast-v2-192f"), 2, "did you mean faest-v2-192f?");
    dir.fails(&keygen("FAEST-128s"), 2, "did you mean faest-v2-128s?");
    dir.fails(&keygen("mandarain-3-128f"), 2, "--allow-weak");
    assert_eq!(dir.listing(), "");

    let run = dir.ok(&keygen("MandaRain-3-128f --allow-weak --json"));
    let scheme: mpcith::Scheme = "mandarain-3-128f".parse().unwrap();
    assert!(run.stderr.contains(scheme.caveat().unwrap()));
    assert_eq!(run.json()["fingerprint"], dir.fingerprint("key.pub"));
}

#[test]
fn an_unreadable_key_names_its_cause() {
    let dir = Folder::signed();
    let sign = |key: &str, cause| dir.fails(&format!("mpcith-sign sign -k {key} a"), 2, cause);
    sign("key.pub", "this is a public key, not a secret key");
    sign("a.mpcsig", "this is a signature file");
    sign("<(head -n 2 key)", "truncated");
    sign("a", "holds no secret key");
    sign(".", "is a directory");
    sign("missing", "no such file");
    sign("/dev/zero", "over 1 MiB");
    dir.write("wide", dir.read("key").bytes().flat_map(|byte| [byte, 0]).collect::<Vec<_>>());
    sign("wide", "UTF-16 with no byte order mark");
    dir.write("binary", [0xff, 0].repeat(400_000));
    sign("binary", "it is binary");
    dir.fails("mpcith-sign verify -p key a", 2, "this is a secret key, not a public key");
}

#[test]
fn absurd_settings_are_refused_before_a_passphrase_is_wanted() {
    let dir = Folder::new();
    dir.ok("echo secret | mpcith-sign keygen -o key --passphrase-file -");
    let text = dir.read("key");
    let (label, mut der) = pem::decode_vec(text.as_bytes()).unwrap();
    let n = der.windows(8).position(|w| w == [2, 3, 2, 0, 0, 2, 1, 8]).expect("N = 2^17, r = 8");
    der[n + 2] = 0x40;
    dir.write("key", pem::encode_string(label, LineEnding::LF, &der).unwrap());
    dir.fails("mpcith-sign pubkey -k key", 2, "too much memory");
}

#[test]
fn inspect_shows_neither_secrets_nor_unverified_text() {
    let dir = Folder::signed();
    dir.ok("mpcith-sign sign -k key --comment 'trust me' a");
    let (fingerprint, secret) = (dir.fingerprint("key"), dir.read("key"));
    for (file, kind) in
        [("key", "secret key"), ("key.pub", "public key"), ("a.mpcsig", "signature")]
    {
        let shown = dir.ok(&format!("mpcith-sign inspect {file}")).stdout;
        assert!([kind, "faest-v2-128f", &fingerprint].iter().all(|part| shown.contains(part)));
        assert!(!shown.contains("trust me") && !shown.contains(secret.lines().nth(1).unwrap()));
    }
    dir.fails("mpcith-sign inspect a", 2, "no key or signature");
}
