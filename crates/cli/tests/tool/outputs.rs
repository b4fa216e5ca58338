//! What every command that writes a file keeps to.

use std::os::unix::fs::{MetadataExt, chown};

use crate::Folder;

/// Each command that takes the name of an output, which is `OUT` here.
fn writers() -> Vec<&'static str> {
    let mut commands = vec![
        "sign -k key a -o OUT",
        "pubkey -k key -o OUT",
        "raw sign --scheme faest-v2-128f --sk sk --msg a --sig OUT",
    ];
    commands.extend(cfg!(feature = "params").then_some("params --tau 16 -w 0 --svg OUT"));
    commands
}

fn with_bare_key() -> Folder {
    let dir = Folder::signed();
    dir.ok("mpcith-sign raw keygen --scheme faest-v2-128f --sk sk --pk pk");
    dir
}

#[test]
fn no_output_replaces_a_secret_key_even_by_force() {
    let dir = with_bare_key();
    let key = dir.read("key");
    dir.write("pem", &key);
    dir.write("wide", crate::utf16(&key));
    dir.write("der", dir.der("key"));
    dir.write("flat", format!("KEY={key:?}"));
    dir.write("below", dir.read("a.mpcsig") + &key);
    dir.write("foreign", key.replace("PRIVATE", "OPENSSH PRIVATE"));
    dir.ok("cp sk bare; ln -s pem link");
    let before = dir.snapshot();
    for command in writers() {
        for secret in ["pem", "wide", "der", "flat", "below", "foreign", "bare", "link"] {
            let script = format!("mpcith-sign {} --force", command.replace("OUT", secret));
            dir.fails(&script, 2, "looks like a secret key");
        }
    }
    assert_eq!(dir.snapshot(), before);

    dir.ok("mkdir man; for name in new.pub a.mpcsig man/mpcith-sign.1; do cp key $name; done");
    let before = dir.snapshot();
    for command in [
        "keygen --no-passphrase -o new --force",
        "raw keygen --scheme faest-v2-128f --sk new --pk pem --force",
        "sign -k key a --force",
        "man --dir man",
    ] {
        dir.fails(&format!("mpcith-sign {command}"), 2, "looks like a secret key");
    }
    assert_eq!(dir.snapshot(), before);
}

#[test]
fn a_passphrase_file_cannot_be_known_so_any_other_file_needs_force() {
    let dir = with_bare_key();
    for command in writers() {
        dir.write("phrase", "plum tractor\n");
        let script = format!("mpcith-sign {}", command.replace("OUT", "phrase"));
        dir.fails(&script, 2, "give --force");
        assert_eq!(dir.read("phrase"), "plum tractor\n");
        dir.ok(&format!("{script} --force"));
    }
    let script = "mpcith-sign keygen -f -o phrase --passphrase-file - < phrase";
    dir.fails(script, 2, "would destroy");
}

#[test]
fn changing_a_passphrase_drops_no_other_key_of_the_file() {
    let dir = Folder::signed();
    dir.write("both", dir.read("key") + &dir.read("key").replace("PRIVATE", "EC PRIVATE"));
    dir.fails("mpcith-sign passphrase -k both --no-passphrase", 2, "its other secret keys");
}

#[test]
fn a_link_is_followed_only_if_the_user_named_it() {
    let dir = Folder::signed();
    dir.ok("mkdir safe; mv key safe; ln -s safe/key key; echo mine > notes; ln -sf notes key.pub");
    let old = dir.read("safe/key");
    dir.ok("mpcith-sign keygen -f --scheme faest-v2-128f --no-passphrase -o key");
    assert_ne!(dir.read("safe/key"), old);
    dir.ok("test -L key; test ! -L key.pub; ln -s safe/pub pub; mpcith-sign pubkey -k key -o pub");
    assert_eq!(dir.read("safe/pub"), dir.read("key.pub"));

    for target in ["notes", "nowhere", "/dev/stdout"] {
        dir.ok(&format!("ln -sf {target} a.mpcsig"));
        dir.fails("mpcith-sign sign -k key a", 2, "give --force");
        assert_eq!(dir.ok("mpcith-sign sign -q -f -k key a; test ! -L a.mpcsig").stdout, "");
    }
    assert_eq!(dir.read("notes"), "mine\n");
    dir.ok("test ! -e nowhere");
}

#[test]
fn a_replaced_file_keeps_its_owner() {
    let dir = Folder::signed();
    let paths = ["key", "key.pub", "a.mpcsig"].map(|name| dir.0.path().join(name));
    if paths.iter().any(|path| chown(path, Some(54321), Some(54322)).is_err()) {
        return eprintln!("skipped: only root can give a file away");
    }
    dir.ok("mpcith-sign passphrase -k key --no-passphrase; mpcith-sign sign -k key a");
    dir.ok("mpcith-sign keygen -f --no-passphrase -o key");
    for meta in paths.map(|path| path.metadata().unwrap()) {
        assert_eq!((meta.uid(), meta.gid()), (54321, 54322));
    }
}

#[test]
fn the_next_command_removes_what_a_killed_one_left() {
    let dir = Folder::signed();
    let listing = dir.listing();
    for next in ["inspect key", "pubkey -k key", "keygen --no-passphrase -o key"] {
        // The first write ends the process with SIGXFSZ.
        dir.ok("! (ulimit -c 0 -f 0; exec mpcith-sign passphrase -k key --no-passphrase)");
        assert!(dir.listing().starts_with(".mpcith-"));
        dir.ok(&format!("mpcith-sign {next} || true"));
        assert_eq!(dir.listing(), listing);
    }
}

#[test]
fn signing_over_another_keys_signature_warns() {
    let dir = Folder::signed();
    dir.keygen("other");
    let run = dir.fails("mpcith-sign sign -q -k other a", 0, "replaced a signature by another key");
    assert!(run.stderr.contains(&dir.fingerprint("key")));
    assert_eq!(dir.ok("mpcith-sign sign -k other a").stderr, "");
}
