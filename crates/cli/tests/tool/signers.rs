//! Several signers, and keys that are revoked or expire.

use crate::{Folder, utf16};

#[test]
fn each_trusted_key_counts_once() {
    let dir = Folder::signed();
    dir.keygen("second");
    let verify = "mpcith-sign verify -p key.pub -p key.pub -p second.pub --require 2 a";
    dir.ok("mpcith-sign sign -k key --add a; cat a.mpcsig a.mpcsig > twice");
    dir.fails(&format!("{verify} -s twice"), 1, "signed by 1 of the 2");

    dir.write("a.mpcsig", utf16(&dir.read("a.mpcsig").replace('\n', "\r\n")));
    assert_eq!(dir.ok("mpcith-sign sign -k second --add a").stderr, "");
    let record = &dir.ok(&format!("{verify} --strict --json")).json()[0];
    assert_eq!(record["fingerprint"], dir.fingerprint("key"));
    assert_eq!(record["signers"][1]["fingerprint"], dir.fingerprint("second"));
    assert_eq!(dir.ok("mpcith-sign inspect --json a.mpcsig").json().as_array().unwrap().len(), 2);

    let renamed = dir.ok("cp a b; mpcith-sign verify -p key.pub -p second.pub -s a.mpcsig b");
    assert_eq!(renamed.stderr.matches("under the name a").count(), 1);

    // The first signature is now of other contents.
    dir.fails(&format!("echo >> a; mpcith-sign sign -k second --add a; {verify}"), 1, "not valid");
    dir.fails("mpcith-sign sign -k key a", 0, "--add would have kept it");
    dir.fails("mpcith-sign verify -p key.pub --require 0 a", 2, "--require");
}

#[test]
fn adding_never_loses_a_signature() {
    let dir = Folder::signed();
    dir.ok("for k in 1 2 3 4; do mpcith-sign keygen --no-passphrase --scheme faest-v2-128f -o k$k; done
        for k in 1 2 3 4; do mpcith-sign sign -k k$k --add a & done; wait
        mpcith-sign verify -p <(cat *.pub) --require 5 a; truncate -s -99 a.mpcsig");
    let damaged = dir.read("a.mpcsig");
    dir.fails("mpcith-sign sign -k key --add a", 2, "truncated");
    assert_eq!(dir.read("a.mpcsig"), damaged);
    dir.fails("mpcith-sign sign -k key --add - < a", 2, "--add needs a signature file");
}

#[test]
fn strict_fails_where_verify_would_warn() {
    let dir = Folder::signed();
    dir.keygen("stranger");
    dir.ok("cp a b; cp a.mpcsig b.mpcsig; cp a.mpcsig gone.mpcsig; touch c
        mpcith-sign sign -k key c; mpcith-sign sign -k stranger --add c");
    for (files, cause) in
        [("b", "under the name a"), ("a a.mpcsig gone.mpcsig", "gone.mpcsig"), ("c", "wrong key")]
    {
        dir.fails(&format!("mpcith-sign verify -p key.pub {files}"), 0, cause);
        dir.fails(&format!("mpcith-sign verify -p key.pub --strict {files}"), 1, cause);
    }
    dir.ok("mpcith-sign verify -p key.pub --strict a a.mpcsig");
}

#[test]
fn a_marker_holds_in_every_list() {
    let dir = Folder::signed();
    let key = dir.ok("mpcith-sign pubkey -k key --one-line").stdout;
    for lists in ["-p key.pub -p marks", "-p marks -p key.pub"] {
        let verify = format!("mpcith-sign verify {lists} a");
        dir.write("marks", utf16(&format!("# Lost\r\n@revoked {key}")));
        dir.fails(&verify, 1, "is revoked by line 2 of marks");
        dir.write("marks", format!("@expires=2020-02-29 {key}"));
        dir.fails(&verify, 1, "has expired");
        dir.write("marks", format!("@expires=9999-12-31 {key}"));
        dir.ok(&verify);
        dir.write("marks", format!("@expires=9999-02-29 {key}"));
        dir.fails(&verify, 2, "marks: line 1: unsupported: a date");
    }
}

/// The rotation of the manual.
#[test]
fn a_key_is_rotated() {
    let dir = Folder::new();
    let old = dir.keygen("old.key");
    let new =
        dir.ok("mpcith-sign keygen --no-passphrase --scheme faest-v2-128s-ed25519 -o new.key");
    let verify = |old_line: String, status| {
        dir.write("trusted", format!("{old_line}\n{}", new.stdout));
        dir.run("mpcith-sign verify -p trusted a", status);
    };
    dir.ok("touch a; mpcith-sign sign -k old.key a");
    verify(format!("@expires=9000-01-01 {old}"), 0);
    verify(format!("@expires=2000-01-01 {old}"), 1);
    dir.ok("mpcith-sign sign -k new.key --add a; mpcith-sign verify -p old.key.pub a");
    verify(format!("@expires=2000-01-01 {old}"), 0);
    verify(format!("@revoked {old}"), 0);
    dir.fails("mpcith-sign verify -p trusted -p old.key.pub --require 2 a", 1, "revoked");
}
