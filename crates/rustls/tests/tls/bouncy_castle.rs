//! Chains pass both ways between us and Bouncy Castle, whose own are in `../shared/vectors`.

use std::io::Write;
use std::{fs, path::Path, process::Command, time::Duration};

use mpcith::Scheme;
use rustls::pki_types::{CertificateDer, CertificateSigningRequestDer, pem::PemObject};
use x509_cert::der::{Decode, Encode};
use x509_cert::{Certificate, request::CertReq};

use crate::certificates::{request, requested_key};
use crate::configs::Party;
use crate::{assert_only_it_validates, authority, der, handshakes, key, public, renamed};

const TWO_CENTURIES: Duration = Duration::from_secs(200 * 365 * 24 * 60 * 60);

#[test]
fn their_chains_validate_here_and_serve_in_tls() {
    let vectors = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vectors/x509");
    if !vectors.is_dir() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{} is missing", vectors.display());
        // Unlike `eprintln!`, this is shown for a test that passes.
        let notice = b"skipping x509: ../shared/vectors is missing\n";
        return std::io::stderr().write_all(notice).unwrap();
    }
    for set in ["faest-v2-128s", "faest-v2-em-192s"] {
        let read = |name| fs::read(vectors.join(set).join(name)).unwrap();
        let [root, leaf] = ["root.crt", "leaf.crt"]
            .map(|name| CertificateDer::from_pem_slice(&read(name)).unwrap());
        assert_only_it_validates(&root, &leaf, TWO_CENTURIES);

        let request = CertificateSigningRequestDer::from_pem_slice(&read("leaf.csr")).unwrap();
        let requested = requested_key(&CertReq::from_der(&request).unwrap()).unwrap();
        let issued = Certificate::from_der(&leaf).unwrap();
        assert_eq!(&requested, issued.tbs_certificate().subject_public_key_info());

        let key = || read("leaf.key.der").try_into().unwrap();
        let end = || Party { chain: vec![leaf.clone()], key: key(), root: root.clone() };
        assert_eq!(handshakes::handshake(end(), end()), Ok(()));
    }
}

/// `Validate.java` says what Bouncy Castle does with each file.
#[test]
#[ignore = "needs Java, and BCPROV_JAR set to the path of Bouncy Castle 1.87 or later"]
fn our_chains_validate_there() {
    let folder = tempfile::tempdir().unwrap();
    let mut sets = Vec::new();
    for scheme in Scheme::all().filter(|scheme| scheme.family() == "faest-v2") {
        let (root, key) = (authority(scheme.name(), 1), key(scheme.name(), 2));
        let leaf = der(&root.issue(public(&key), "localhost").unwrap());
        let set = folder.path().join(scheme.name());
        fs::create_dir(&set).unwrap();
        fs::write(set.join("root"), der(&root.certificate)).unwrap();
        fs::write(set.join("changed"), renamed(&leaf)).unwrap();
        fs::write(set.join("leaf"), leaf).unwrap();
        fs::write(set.join("request"), request(&key, "localhost").unwrap().to_der().unwrap())
            .unwrap();
        sets.push(set);
    }

    let jar = std::env::var_os("BCPROV_JAR").expect("BCPROV_JAR is not set");
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tls/Validate.java");
    let mut javac = Command::new("javac");
    javac.args(["-Xlint:all", "-Werror", "-cp"]).arg(&jar).arg("-d").arg(folder.path());
    assert!(javac.arg(source).status().unwrap().success());
    let class_path = std::env::join_paths([&*jar, folder.path().as_os_str()]).unwrap();
    let mut java = Command::new("java");
    assert!(java.arg("-cp").arg(class_path).arg("Validate").args(sets).status().unwrap().success());
}
