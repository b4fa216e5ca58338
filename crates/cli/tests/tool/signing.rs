//! `sign`.

use crate::Folder;

#[test]
fn signing_a_folder_again_replaces_signatures_and_skips_them() {
    let dir = Folder::signed();
    dir.ok("mkdir dist; echo 1 > dist/x; : > dist/empty; mpcith-sign sign -k key dist/*");
    let run = dir.ok("echo 2 > dist/x; mpcith-sign sign -k key --json dist/*");
    assert_eq!(run.stderr, "");
    assert_eq!(run.json()[1]["signature"], "dist/x.mpcsig");
    assert_eq!(dir.ok("LC_ALL=C ls -A dist").stdout, "empty\nempty.mpcsig\nx\nx.mpcsig\n");
    assert_eq!(dir.ok("mpcith-sign verify -p key.pub dist/*").stdout.lines().count(), 2);

    dir.fails("rm dist/x; mpcith-sign sign -k key dist/*", 0, "dist/x.mpcsig: skipped");
    dir.fails("mpcith-sign sign -k key a.mpcsig", 2, "only signature files");
}

#[test]
fn signatures_are_hedged() {
    let dir = Folder::signed();
    let first = dir.read("a.mpcsig");
    dir.ok("mpcith-sign sign -k key a");
    assert_ne!(dir.read("a.mpcsig"), first);
}

#[test]
fn one_failure_spoils_the_status_but_not_the_other_files() {
    let dir = Folder::signed();
    dir.ok("mkdir folder b.mpcsig; touch b c");
    let run = dir.fails("mpcith-sign sign -k key missing folder b c", 2, "3 of 4 files failed");
    for cause in
        ["missing: no such file", "folder: it is a directory", "b.mpcsig: it is a directory"]
    {
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
    dir.ok("mpcith-sign verify -p key.pub c");
}

#[test]
fn a_failed_write_leaves_the_old_signature_whole_and_is_reported() {
    let dir = Folder::signed();
    let (old, listing) = (dir.read("a.mpcsig"), dir.listing());
    dir.fails("trap '' XFSZ; ulimit -f 1; mpcith-sign sign -k key a", 2, "cannot write a.mpcsig");
    assert_eq!((dir.read("a.mpcsig"), dir.listing()), (old, listing));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named() {
    let dir = Folder::signed();
    dir.fails("mpcith-sign sign -k key - < a > /dev/full", 2, "the disk is full");
    dir.fails("mpcith-sign schemes > /dev/full", 2, "the disk is full");
}

#[test]
fn only_our_own_files_are_replaced_without_force() {
    let dir = Folder::signed();
    dir.ok("(echo My notes; cat a.mpcsig) > notes; touch empty; head -n 3 a.mpcsig > cut");
    dir.ok("mpcith-sign sign -k key -o empty a; mpcith-sign sign -k key -o cut a");
    dir.fails("mpcith-sign sign -k key -o notes a", 2, "give --force");
    dir.fails("mpcith-sign sign -k key -o key.pub a", 2, "give --force");
    dir.fails("mpcith-sign sign -k key -o ./a a --force", 2, "would destroy");
    dir.fails("mpcith-sign sign -k key -o key a --force", 2, "would destroy");
    dir.fails("mpcith-sign sign -k key --passphrase-file notes -o notes a -f", 2, "would destroy");
    dir.ok("mpcith-sign sign -k key -o notes a --force; mpcith-sign verify -p key.pub -s notes a");
}

#[test]
fn streams_are_signed_to_standard_output() {
    let dir = Folder::signed();
    dir.ok("seq 200000 > big; cat big | mpcith-sign sign -k key --name big - > big.mpcsig");
    assert_eq!(dir.ok("mpcith-sign verify -p key.pub big").stderr, "");
    let run = dir.ok("mpcith-sign verify -p key.pub -s big.mpcsig - < big");
    assert!(run.stdout.contains("signed name: big"));
    dir.ok("mpcith-sign sign -k - <(cat a) < key | mpcith-sign verify -p key.pub -s - a");
    dir.ok("mpcith-sign sign -k key -o /dev/stdout a > s; mpcith-sign verify -p key.pub -s s a");

    dir.fails("mpcith-sign sign -k - - < key", 2, "standard input is named twice");
    dir.fails("mpcith-sign sign -k /dev/stdin - < key", 2, "standard input is named twice");
    dir.fails("mpcith-sign verify -p key.pub - < a", 2, "name one with -s");
}

#[test]
fn bad_options_are_refused_before_anything_is_written() {
    let dir = Folder::signed();
    dir.ok("rm a.mpcsig; touch b");
    dir.fails(r"mpcith-sign sign -k key -c $'\e[2K' a", 2, "control characters");
    dir.fails("mpcith-sign sign -k key -o sig a b", 2, "-o names one signature");
    dir.fails("mpcith-sign sign -k key --name x a b", 2, "--name names one file");
    dir.fails("mpcith-sign sign -k key --json -", 2, "--json needs standard output");
    assert_eq!(dir.listing(), "a b key key.pub");
}

#[test]
#[cfg(target_os = "linux")]
fn awkward_file_names_are_signed_and_stay_text() {
    let dir = Folder::signed();
    dir.ok(r"mkdir d; touch d/$'esc\e[31m' d/$'two\nlines' d/$'\xff' d/'é ' d/'-x'");
    let run = dir.ok("mpcith-sign sign -k key d/*; mpcith-sign verify -p key.pub d/*");
    assert_eq!((run.stdout.lines().count(), &*run.stderr), (10, ""));
    assert!(run.stdout.contains(r"d/esc\u{1b}[31m") && run.stdout.contains("d/é "));
    let records = dir.ok("mpcith-sign verify -p key.pub --json d/esc*m").json();
    assert_eq!(records[0]["file"], "d/esc\x1b[31m");
}

#[test]
fn quiet_is_silent_on_success() {
    let run = Folder::new().ok("touch a; mpcith-sign keygen -q --no-passphrase -o key
        mpcith-sign -q sign -k key -c hello a; mpcith-sign verify --quiet -p key.pub a");
    assert_eq!(run.stdout + &run.stderr, "");
}
