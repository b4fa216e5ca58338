//! `verify`.

use crate::Folder;

#[test]
fn a_comment_is_shown_only_once_it_has_verified() {
    let dir = Folder::signed();
    let run = dir.ok("mpcith-sign sign -k key -c 'version 1.2' a; mpcith-sign verify -p key.pub a");
    assert!(run.stdout.contains("comment: version 1.2"));

    dir.write("forged", dir.read("a.mpcsig").replace("version 1.2", "version 1.3"));
    for script in [
        "mpcith-sign verify -p key.pub -s forged a",
        "echo >> a; mpcith-sign verify -p key.pub --json a",
    ] {
        let run = dir.fails(script, 1, "the signature is not valid");
        assert!(!(run.stdout + &run.stderr).contains("version 1."));
    }
}

#[test]
fn several_keys_are_trusted_and_the_signer_is_named() {
    let dir = Folder::signed();
    let (second, third) = (dir.keygen("second"), dir.keygen("third"));
    dir.ok("touch b c; mpcith-sign sign -k second b; mpcith-sign sign -k third c");
    dir.write(
        "trusted",
        format!("# Our keys\n{second} the build server\n\n{}", dir.read("key.pub")),
    );

    let verify = format!("mpcith-sign verify -p trusted -P {third} a b c");
    let (text, records) = (dir.ok(&verify).stdout, dir.ok(&format!("{verify} --json")).json());
    let signers = [("key", "key 2 of trusted"), ("second", "key 1 of trusted"), ("third", "-P")];
    for (i, (line, (key, source))) in text.lines().zip(signers).enumerate() {
        assert!(line.contains(source) && line.contains(&dir.fingerprint(key)), "{line}");
        assert_eq!(records[i]["key_source"], source);
    }
    dir.fails(&format!("mpcith-sign verify -p {third} c"), 2, "give a one-line key to -P");
    dir.ok(r#"mpcith-sign verify -P "$(cat key.pub)" a"#);
    dir.fails("mpcith-sign verify -P key.pub a", 2, "give a file to -p");
    dir.fails("mpcith-sign verify a", 2, "--public-key");
}

#[test]
fn a_wrong_key_shows_both_fingerprints() {
    let dir = Folder::signed();
    dir.keygen("other");
    let run = dir.fails("mpcith-sign verify -p other.pub a", 1, &dir.fingerprint("key"));
    assert!(run.stderr.contains(&dir.fingerprint("other")));
}

#[test]
fn every_file_is_reported() {
    let dir = Folder::signed();
    dir.ok("touch b c unsigned; mpcith-sign sign -k key b c; echo x | tee a c");
    let run = dir.fails("mpcith-sign verify -p key.pub --json a b c", 1, "2 of 3 files failed");
    let valid = [0, 1, 2].map(|i| run.json()[i]["valid"].as_bool());
    assert_eq!(valid, [Some(false), Some(true), Some(false)]);
    let run =
        dir.fails("mpcith-sign verify -p key.pub a unsigned b", 2, "unsigned.mpcsig: no such");
    assert!(run.stdout.starts_with("b: good signature") && run.stderr.contains("name it with -s"));
    dir.fails("mpcith-sign verify -p key.pub .", 2, "is a directory");
    dir.fails("mpcith-sign verify -p key.pub a.mpcsig", 2, "only signature files");
}

#[test]
fn a_renamed_file_is_pointed_out_even_when_quiet() {
    let dir = Folder::signed();
    dir.ok("mkdir moved; cp a a.mpcsig moved; cp a new; cp a.mpcsig new.mpcsig");
    assert_eq!(dir.ok("mpcith-sign verify -p key.pub moved/a").stderr, "");
    let run =
        dir.fails("mpcith-sign verify -q -p key.pub --json new", 0, "signed under the name a;");
    assert_eq!(run.json()[0]["name_matches"], false);
}

#[test]
fn whatever_is_wrong_with_a_signature_gives_status_1() {
    let dir = Folder::signed();
    for (signature, cause) in [
        ("<(head -c 500 a.mpcsig)", "truncated"),
        ("<(sed 20d a.mpcsig)", "the length is"),
        ("<(sed '20s/./!/' a.mpcsig)", "base64"),
        ("<(sed 's/^Version: 1/Version: 2/' a.mpcsig)", "newer version of mpcith; upgrade"),
        ("<(sed s/faest-v2/faest-v9/ a.mpcsig)", "unknown scheme"),
        ("key.pub", "this is a public key"),
        ("/dev/null", "it is empty"),
        ("a", "holds no signature"),
        ("/dev/zero", "over 1 MiB"),
    ] {
        dir.fails(&format!("mpcith-sign verify -p key.pub -s {signature} a"), 1, cause);
    }
}

#[test]
fn files_survive_mail_and_windows_editors() {
    let dir = Folder::signed();
    let mangle = |name| {
        let text = dir.read(name).replace('\n', "  \r\n");
        dir.write(
            name,
            [b"\xef\xbb\xbfSee below, Ren\xe9e.\r\n\r\n", text.as_bytes(), b"\r\n"].concat(),
        );
    };
    ["key", "key.pub", "a.mpcsig"].into_iter().for_each(mangle);
    dir.ok("mpcith-sign verify -p key.pub a; mpcith-sign sign -k key a; mpcith-sign verify -p key.pub a");
}

#[test]
fn a_closed_pipe_neither_panics_nor_changes_a_verdict() {
    let dir = Folder::signed();
    // Descriptor 3 is a pipe whose reader has gone.
    let closed = |command| format!("mkfifo p; exec 4<>p 3>p 4<&-; rm p; mpcith-sign {command} >&3");
    assert_eq!(dir.run(&closed("schemes"), 2).stderr, "");
    assert_eq!(dir.run(&closed("kat --scheme faest-v2-128f"), 2).stderr, "");
    dir.run(&closed("sign -k key - < a"), 2);
    dir.ok(&closed("verify -p key.pub a"));
    dir.write("a", "changed");
    dir.run(&(closed("verify -p key.pub --json a") + " 2>&3"), 1);
}
