//! `mpcith-sign` as its users run it.
#![cfg(all(unix, feature = "all-families"))]

#[cfg(feature = "circuit")]
mod circuits;
mod git;
mod inputs;
mod keys;
mod messages;
mod outputs;
#[cfg(feature = "params")]
mod params;
mod passphrases;
mod reference;
mod signers;
mod signing;
mod trees;
mod verifying;

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::{fs, process::Stdio};

use mpcith::pkcs8::der::{Decode, pem};
use mpcith::pkcs8::pkcs5::pbes2::Parameters;
use mpcith::pkcs8::{LineEnding, PrivateKeyInfoRef};
use tempfile::TempDir;

/// The text as Windows PowerShell saves it.
fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// An empty folder in which scripts run, with the tool on the path and no terminal.
struct Folder(TempDir);

struct Run {
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with the key pair `key`, the file `a`, and its signature.
    fn signed() -> Self {
        let folder = Self::new();
        folder.keygen("key");
        folder.ok("echo contents > a; mpcith-sign sign -k key a");
        folder
    }

    /// Makes a key with no passphrase, and gives its one-line form.
    fn keygen(&self, name: &str) -> String {
        let command =
            format!("mpcith-sign keygen --scheme faest-v2-128f --no-passphrase -o {name}");
        self.ok(&command).stdout.trim().into()
    }

    /// Runs a bash script, which must end with `status`.
    #[track_caller]
    fn run(&self, script: &str, status: i32) -> Run {
        let tool = PathBuf::from(env!("CARGO_BIN_EXE_mpcith-sign"));
        let path =
            format!("{}:{}", tool.parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut bash = Command::new("bash");
        bash.args(["-e", "-o", "pipefail", "-c", script]).env("PATH", path).stdin(Stdio::null());
        let output = bash.current_dir(&self.0).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(output.status.code(), Some(status), "{script}\n{stdout}\n{stderr}");
        Run { stdout, stderr }
    }

    #[track_caller]
    fn ok(&self, script: &str) -> Run {
        self.run(script, 0)
    }

    /// Runs a script that must end with `status` and say `cause` on standard error.
    #[track_caller]
    fn fails(&self, script: &str, status: i32, cause: &str) -> Run {
        let run = self.run(script, status);
        assert!(run.stderr.contains(cause), "{script}\nexpected {cause:?} in: {}", run.stderr);
        run
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn der(&self, name: &str) -> Vec<u8> {
        pem::decode_vec(self.read(name).as_bytes()).unwrap().1
    }

    /// Writes `key` again under exactly these bytes, at a cost that keeps tests quick.
    fn lock(&self, name: &str, passphrase: &[u8]) {
        let settings = Parameters::generate_pbkdf2_sha256_aes128cbc(2, b"salt", [1; 16]).unwrap();
        let der = self.der("key");
        let locked =
            PrivateKeyInfoRef::from_der(&der).unwrap().encrypt_with_params(settings, passphrase);
        self.write(name, locked.unwrap().to_pem("ENCRYPTED PRIVATE KEY", LineEnding::LF).unwrap());
    }

    /// The name and the checksum of every file.
    fn snapshot(&self) -> String {
        self.ok("find . -type f -exec cksum {} + | sort").stdout
    }

    fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.0.path().join(name)).unwrap().permissions().mode() & 0o777
    }

    /// The names in the folder, hidden ones too, with blanks between them.
    fn listing(&self) -> String {
        self.ok("LC_ALL=C ls -A").stdout.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn fingerprint(&self, name: &str) -> String {
        let records = self.ok(&format!("mpcith-sign inspect --json {name}")).json();
        records[0]["fingerprint"].as_str().unwrap().into()
    }
}

impl Run {
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
