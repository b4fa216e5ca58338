//! Files, names and streams as people have them.

use crate::{Folder, utf16};

#[test]
fn keys_and_signatures_load_from_utf_16_and_from_one_line() {
    let dir = Folder::signed();
    dir.ok("mpcith-sign sign -k key -c 'Größe: \"1\"' a");
    let changes: [fn(&str) -> Vec<u8>; 3] = [
        |text| utf16(&text.replace('\n', "\r\n")),
        |text| text.replace('\n', "").into(),
        |text| serde_json::to_vec(text).unwrap(),
    ];
    let originals = ["key", "key.pub", "a.mpcsig"].map(|name| (name, dir.read(name)));
    for change in changes {
        originals.iter().for_each(|(name, text)| dir.write(name, change(text)));
        let run = dir.ok("mpcith-sign verify -p key.pub a; mpcith-sign sign -k key a");
        assert!(run.stdout.contains("comment: Größe: \"1\"") && run.stderr.is_empty());
    }
}

#[test]
fn keys_load_as_der() {
    let dir = Folder::signed();
    dir.lock("locked", b"word");
    for name in ["key", "key.pub", "locked"] {
        dir.write(name, dir.der(name));
        dir.ok(&format!("mpcith-sign inspect {name}"));
    }
    dir.ok(
        "mpcith-sign sign -k key a; mpcith-sign sign -k locked --passphrase-file <(echo word) a",
    );
    dir.ok("mpcith-sign verify -p key.pub a");
    dir.fails("mpcith-sign sign -k key.pub a", 2, "this is a public key");
    dir.fails("mpcith-sign sign -k <(head -c 40 key) a", 2, "cut short");
    dir.fails("mpcith-sign verify -p <(cat key.pub key.pub) a", 2, "a file of its own");
}

#[test]
fn a_list_names_the_line_of_each_key_that_it_does_not_trust() {
    let dir = Folder::signed();
    let (old, new) = (dir.keygen("old"), dir.ok("mpcith-sign pubkey -k key --one-line").stdout);
    for (list, status, cause) in [
        (format!("\n{old} {new}").into_bytes(), 1, "warning: list: line 2: a key inside a comment"),
        (format!("{old}\r\n# {new}").into(), 1, "warning: list: line 2: a key is commented out"),
        (format!("# {new}").into(), 2, "no public key outside a comment"),
        (format!("{new}@retired {new}").into(), 2, "list: line 2: unsupported: a marker"),
        (format!("{new}\n{}", &old[..40]).into(), 2, "error: list: line 3: "),
        ([format!("{old}\n").into(), utf16(&new)].concat(), 2, "line 2: it is UTF-16"),
        ([utf16(&format!("{old}\n")), new.clone().into()].concat(), 2, "line 2: it is UTF-16"),
        ((new.clone() + &dir.read("old")).into(), 0, "line 2: a secret key is skipped"),
    ] {
        dir.write("list", list);
        dir.fails("mpcith-sign verify -q -p list a", status, cause);
    }
    dir.fails(&format!("mpcith-sign verify -P '{old} {new}' a"), 1, "-P: line 1: a key inside");
}

#[test]
fn names_that_differ_only_in_normalisation_match() {
    let dir = Folder::signed();
    for (signed, found) in [("\u{e9}", "e\u{301}"), ("e\u{301}", "\u{e9}")] {
        dir.ok(&format!("rm -rf d; mkdir d; cp a d/{signed}; mpcith-sign sign -k key d/*"));
        dir.ok(&format!("mv d/{signed} moved; mv moved d/{found}"));
        let run = dir.ok("mpcith-sign verify -p key.pub --json d/*");
        assert!(run.json()[0]["name_matches"] == true && run.stderr.is_empty(), "{}", run.stderr);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn standard_input_is_one_stream_under_any_name() {
    let dir = Folder::signed();
    dir.ok("ln -s /dev/stdin link");
    for name in ["/dev/stdin", "/dev/./fd/0", "/proc/self/fd/0", "/proc/thread-self/fd/0", "link"] {
        let sign = format!("mpcith-sign sign -k - -o sig {name}");
        dir.fails(&format!("{sign} < key"), 2, "named twice");
        dir.fails(&format!("cat key | {sign}"), 2, "named twice");
    }
    dir.fails("cat key | mpcith-sign sign -k /dev/fd/3 - 3<&0", 2, "named twice");
    dir.ok("mpcith-sign sign -k key link < a | mpcith-sign verify -p key.pub -s - a");
    dir.ok("mpcith-sign sign -k - key.pub key.pub < key; test ! -e sig; test ! -e link.mpcsig");
}
