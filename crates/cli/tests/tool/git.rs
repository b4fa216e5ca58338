//! The tool as git's signing program, with the real git and ssh-keygen.

use std::io::Write;
use std::process::Command;

use crate::{Folder, Run, utf16};

/// A repository with one commit by `key`, which is allowed for `me@example.com`.
struct Repository {
    dir: Folder,
    /// What `pubkey --ssh` prints.
    key: String,
}

/// No settings of the machine's, a zone that is not UTC, and noon there on 1 June 2024.
const ENVIRONMENT: &str = "unset ${!GIT_@} ${!SSH_@}
    export HOME=$PWD XDG_CONFIG_HOME=$PWD GIT_CONFIG_NOSYSTEM=1 TZ=XXX-9
    export GIT_COMMITTER_DATE='2024-06-01 12:00:00 +0900'";

impl Repository {
    fn new(test: &str) -> Option<Self> {
        if ["git", "ssh-keygen"].iter().any(|x| Command::new(x).arg("-?").output().is_err()) {
            assert!(std::env::var("CI").as_deref() != Ok("true"), "git or ssh-keygen is missing");
            #[expect(
                clippy::explicit_write,
                reason = "`eprintln!` is hidden for a test that passes"
            )]
            writeln!(std::io::stderr(), "skipping {test}: git or ssh-keygen is missing").unwrap();
            return None;
        }
        let dir = Folder::new();
        dir.keygen("key");
        let key = dir.ok("mpcith-sign pubkey -k key --ssh").stdout.trim().to_owned();
        dir.write("allowed", format!("me@example.com {key}\n"));
        let repository = Self { dir, key };
        let setup = "git init -q; git config user.name Me; git config user.email me@example.com
            git config gpg.format ssh; git config gpg.ssh.program mpcith-sign
            git config gpg.ssh.allowedSignersFile allowed; git config user.signingkey key
            git commit -S --allow-empty -m one";
        repository.run(setup, 0);
        Some(repository)
    }

    #[track_caller]
    fn run(&self, script: &str, status: i32) -> Run {
        self.dir.run(&format!("{ENVIRONMENT}\n{script}"), status)
    }

    /// git's letter for each commit, the newest first.
    fn verdicts(&self) -> String {
        self.run("git log --format=%G?", 0).stdout.replace('\n', "")
    }

    fn commit_with(&self, key: &str, status: i32) -> Run {
        self.run(
            &format!("git -c user.signingkey=\"{key}\" commit -S --allow-empty -m more"),
            status,
        )
    }
}

#[test]
fn commits_and_tags_verify_until_they_are_changed() {
    let Some(git) = Repository::new("git's commits and tags") else { return };
    let run = git.run("git tag -s -m first v1; git verify-commit HEAD; git tag -v v1", 0);
    let good = "Good \"git\" signature for me@example.com with faest-v2-128f@mpcith.invalid key";
    assert_eq!(run.stderr.matches(good).count(), 2, "{}", run.stderr);
    let shown = git.run("git log --format='%GS %GK'", 0).stdout;
    assert!(shown.starts_with("me@example.com SHA256:"), "{shown}");

    let forge =
        "git cat-file commit HEAD | sed 's/^one$/two/' | git hash-object -t commit -w --stdin";
    git.run(&format!("git reset -q $({forge}); git verify-commit HEAD"), 1);
    assert_eq!(git.verdicts(), "B");
}

/// ssh-keygen judges the same lines for an Ed25519 key.
#[test]
fn allowed_signers_mean_what_they_mean_to_ssh_keygen() {
    let Some(git) = Repository::new("git's allowed signers") else { return };
    git.run("ssh-keygen -q -t ed25519 -N '' -f ed", 0);
    git.commit_with("ed", 0);
    let both = |start: &str| format!("{start} {}\n{start} {}", git.key, git.dir.read("ed.pub"));
    for (start, verdicts) in [
        ("me@example.com", "GG"),
        ("other,*@example.com", "GG"),
        ("\"Me Myself\"", "GG"),
        ("me,!me", "BB"),
        ("# me", "UU"),
        ("me NameSpaces=\"file,g?t\"", "GG"),
        ("me namespaces=\"file\"", "BB"),
        ("me namespaces=\"*,!git\"", "BB"),
        ("me namespaces=git", "UU"),
        ("me unknown=\"\"", "UU"),
        ("me cert-authority", "UU"),
        ("me valid-after=\"20240601\",valid-before=\"202406011200\"", "GG"),
        ("me valid-after=\"20240601120000\"", "GG"),
        ("me valid-after=\"20240601120001\"", "UU"),
        ("me valid-before=\"20240601\"", "UU"),
        ("me valid-before=\"202406010300Z\"", "GG"),
        ("me valid-before=\"202406010259Z\"", "UU"),
        ("me valid-before=\"99991231\"", "GG"),
        ("me valid-before=\"2030\"", "UU"),
    ] {
        git.dir.write("allowed", both(start));
        assert_eq!(git.verdicts(), verdicts, "{start}");
    }
    git.dir.write("allowed", utf16(&both("me").replace('\n', "\r\n")));
    assert_eq!(git.verdicts(), "GG");
    git.dir.write("allowed", "");
    git.run("git verify-commit HEAD~", 1);
}

#[test]
fn revoking_one_kind_of_key_leaves_the_other_alone() {
    let Some(git) = Repository::new("git's revocation") else { return };
    let fingerprint = git.run("git log --format=%GK", 0).stdout;
    git.run("ssh-keygen -q -t ed25519 -N '' -f ed; echo you $(cat ed.pub) >> allowed", 0);
    git.commit_with("ed.pub", 0);
    let run = git.run("git verify-commit HEAD", 0);
    assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
    git.run("git config gpg.ssh.revocationFile revoked", 0);
    for (write, verdicts) in [
        (": > revoked".into(), "GG"),
        (format!("echo '{} lost' > revoked", git.key), "GB"),
        ("cp ed.pub revoked".into(), "BG"),
        ("cp key.pub revoked".into(), "BB"),
        ("ssh-keygen -k -f revoked ed.pub".into(), "BG"),
        (format!("echo 'hash: {}' > x; ssh-keygen -k -f revoked x", fingerprint.trim()), "GB"),
        ("truncate -s -1 revoked".into(), "BB"),
    ] {
        git.run(&write, 0);
        assert_eq!(git.verdicts(), verdicts, "{write}");
    }
    git.dir.write("revoked", utf16(&format!("{}\r\n", git.key)));
    assert_eq!(git.verdicts(), "GB");
}

#[test]
fn the_signing_key_is_a_path_and_may_be_locked() {
    let Some(git) = Repository::new("git's signing keys") else { return };
    git.commit_with("key.pub", 0);
    let literal = git.commit_with(&format!("key::{}", git.key), 128);
    assert!(literal.stderr.contains("the path of the secret key"), "{}", literal.stderr);
    let absent = git.commit_with("absent", 128).stderr;
    assert!(absent.contains("names no file") && !absent.contains("absent"), "{absent}");

    git.dir.lock("locked", b"word");
    git.run(
        "echo '#!/bin/sh\necho $PHRASE' > ask; chmod +x ask; git config user.signingkey locked",
        0,
    );
    let commit =
        "SSH_ASKPASS=./ask SSH_ASKPASS_REQUIRE=force git commit -S --allow-empty -m locked";
    assert!(git.run(&format!("PHRASE=wrong {commit}"), 128).stderr.contains("wrong passphrase"));
    git.run(&format!("PHRASE=word {commit}"), 0);
    assert_eq!(git.verdicts(), "GGG");

    git.dir.keygen("other");
    git.run("cp other.pub key.pub", 0);
    assert!(git.commit_with("key.pub", 128).stderr.contains("not the public key of key"));
}

/// git holds all three standard streams here.
#[test]
#[cfg(target_os = "linux")]
fn the_passphrase_is_asked_for_on_the_terminal() {
    use std::io::Read;

    use rustix::pty::{self, OpenptFlags};

    let Some(git) = Repository::new("git's passphrase prompt") else { return };
    git.dir.lock("locked", b"word");
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let mut keyboard = std::fs::File::from(pty::openpt(flags).unwrap());
    pty::unlockpt(&keyboard).unwrap();
    let terminal = pty::ptsname(&keyboard, []).unwrap().into_string().unwrap();
    let commit = "echo two | git -c user.signingkey=locked commit -S --allow-empty -F -";
    std::thread::scope(|scope| {
        // Reading fails once the terminal is closed, so a failure cannot leave this waiting.
        let open = pty::ioctl_tiocgptpeer(&keyboard, flags).unwrap();
        scope.spawn(|| {
            keyboard.read_exact(&mut [0; "Passphrase for locked: ".len()]).unwrap();
            keyboard.write_all(b"word\r").unwrap();
        });
        git.run(&format!("setsid --wait --ctty sh -c '{commit}' < {terminal}"), 0);
        drop(open);
    });
    assert_eq!(git.verdicts(), "GG");
}

#[test]
fn a_signature_holds_in_one_namespace_and_nothing_passes_without_ssh_keygen() {
    let dir = Folder::signed();
    dir.ok("mpcith-sign -Y sign -n file -f key a; mpcith-sign -Y check-novalidate -n file -s a.sig '' < a");
    dir.fails("mpcith-sign -Y check-novalidate -n git -s a.sig < a", 1, "the namespace file");
    let alone = "tool=$(command -v mpcith-sign); PATH=/nowhere $tool";
    dir.fails(
        &format!("{alone} -Y check-novalidate -n git -s a < a"),
        2,
        "ssh-keygen does not run",
    );
}
