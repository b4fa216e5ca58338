//! One passphrase, however it is given.

use crate::{Folder, Run, utf16};

const COMPOSED: &str = "上 cr\u{e8}me\tна";
const DECOMPOSED: &str = "上 cre\u{300}me\tна";

fn unlock(dir: &Folder, file: impl AsRef<[u8]>, status: i32) -> Run {
    dir.write("phrase", file);
    dir.run("mpcith-sign pubkey -k locked --passphrase-file phrase", status)
}

#[test]
fn every_encoding_of_a_passphrase_opens_the_key_and_no_part_of_it_does() {
    let dir = Folder::signed();
    dir.write("phrase", utf16(&format!("{DECOMPOSED}\r\n")));
    dir.ok("mpcith-sign passphrase -k key --new-passphrase-file phrase");
    let key = mpcith::AnySigningKey::from_encrypted_pem(&dir.read("key"), COMPOSED).unwrap();
    dir.write("key", &*key.to_pem());

    dir.lock("locked", COMPOSED.as_bytes());
    let big_endian =
        format!("\u{feff}{COMPOSED}\n").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for file in
        [COMPOSED.into(), format!("{DECOMPOSED}\rmore").into(), utf16(DECOMPOSED), big_endian]
    {
        assert_eq!(unlock(&dir, file, 0).stderr, "");
    }
    // In UTF-16 the first character has the byte of a line feed.
    assert!(unlock(&dir, utf16("上午\r\n"), 2).stderr.contains("wrong passphrase"));
}

/// That release took the bytes up to the first 0x0a or 0x0d, whatever they were.
#[test]
fn a_key_of_the_first_release_opens_with_the_file_that_locked_it() {
    let dir = Folder::signed();
    let mixed = "\u{e8} e\u{300}";
    for (taken, file, warns) in [
        (DECOMPOSED.as_bytes(), format!("{DECOMPOSED}\n").into_bytes(), false),
        (DECOMPOSED.as_bytes(), COMPOSED.into(), false),
        (mixed.as_bytes(), format!("\u{feff}{mixed}\r\n").into(), false),
        (b"cr\xe8me", b"cr\xe8me\r\n".into(), true),
        (b"\x01\x1b", b"\x01\x1b\n\0".into(), true),
        (b"\xff\xfe", utf16("上海\r\n"), true),
        (b"\xff\xfe\x34\x04\x30\x04", utf16("да\r\n"), true),
    ] {
        dir.lock("locked", taken);
        assert_eq!(unlock(&dir, file, 0).stderr.contains("lock it again"), warns);
    }
}

#[test]
fn bytes_of_no_known_encoding_lock_no_key() {
    let dir = Folder::signed();
    for file in [&b"cr\xe8me\n"[..], &utf16("да")[2..], &utf16("да")[..5]] {
        dir.write("phrase", file);
        dir.fails("mpcith-sign keygen -o new --passphrase-file phrase", 2, "save it as UTF-8");
    }
    dir.lock("locked", "cr\u{e8}me".as_bytes());
    assert!(unlock(&dir, b"cr\xe8me\n", 2).stderr.contains("save it as UTF-8"));
}

#[test]
#[cfg(target_os = "linux")]
fn what_is_typed_is_what_a_file_holds_and_the_echo_comes_back() {
    use std::io::{Read, Write};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    use rustix::pty::{self, OpenptFlags};
    use rustix::termios::{LocalModes, tcgetattr};

    let dir = Folder::signed();
    let type_in = |keys: &str| {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let mut keyboard = std::fs::File::from(pty::openpt(flags).unwrap());
        pty::unlockpt(&keyboard).unwrap();
        let terminal = pty::ioctl_tiocgptpeer(&keyboard, flags).unwrap();
        let mut tool = Command::new("setsid");
        // Tests that a script has started in the background would pass on an ignored Ctrl-C.
        tool.args(["--ctty", "env", "--default-signal=INT"]);
        tool.args([env!("CARGO_BIN_EXE_mpcith-sign"), "pubkey", "-k", "locked"]);
        tool.current_dir(&dir.0).stdin(terminal.try_clone().unwrap());
        let child = tool.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        keyboard.read_exact(&mut [0; "Passphrase for locked: ".len()]).unwrap();
        let echoes = || tcgetattr(&terminal).unwrap().local_modes.contains(LocalModes::ECHO);
        assert!(!echoes());
        keyboard.write_all(keys.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(echoes());
        output
    };
    dir.lock("locked", COMPOSED.as_bytes());
    let output = type_in(&format!("{DECOMPOSED}я\x7f\r"));
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert_eq!(type_in("half\x03").status.signal(), Some(2));
    assert_eq!(type_in("\x04").status.code(), Some(2));

    // The first release's prompt dropped the tab.
    dir.lock("locked", b"ab");
    assert!(type_in("a\tb\r").status.success());
}
