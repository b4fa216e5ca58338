//! FAEST v2 keys and signatures pass both ways between us and other implementations.

use std::{fs, path::Path, process::Command};

use mpcith::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey};
use mpcith::signature::{Keypair, RandomizedSigner, Verifier};
use mpcith::{AnySigningKey, AnyVerifyingKey, Scheme};
use mpcith_tests::{rng, sets};

macro_rules! faest_crate {
    ($($ours:ident: $secret:ident, $public:ident, $signature:ident;)+) => {$(
        #[test]
        #[allow(non_snake_case)]
        fn $ours() {
            use faest::{ByteEncoding, KeypairGenerator};
            use mpcith::{ParameterSet, Signature, SigningKey, VerifyingKey, faest_v2::$ours};

            let rng = &mut rng::seeded($ours::SCHEME);
            for len in [0, 57, 1000] {
                let message = rng::bytes(rng, len);

                let ours = SigningKey::<$ours>::generate(rng);
                let public = faest::$public::try_from(ours.verifying_key().as_bytes()).unwrap();
                let signature = ours.sign_with_rng(rng, &message);
                let signature = faest::$signature::try_from(signature.as_bytes()).unwrap();
                public.verify(&message, &signature).expect("they refuse ours");

                let theirs = faest::$secret::generate(rng);
                let public = VerifyingKey::<$ours>::from_bytes(&theirs.verifying_key().to_vec()).unwrap();
                let signature: faest::$signature = theirs.sign_with_rng(rng, &message);
                let signature = Signature::from_bytes(signature.as_ref()).unwrap();
                public.verify(&message, &signature).expect("we refuse theirs");
                assert_eq!(SigningKey::from_bytes(&theirs.to_vec()).unwrap().verifying_key(), public);
            }
        }
    )+};
}

mod faest_crate {
    use super::*;

    faest_crate! {
        Faest128s: FAEST128sSigningKey, FAEST128sVerificationKey, FAEST128sSignature;
        Faest128f: FAEST128fSigningKey, FAEST128fVerificationKey, FAEST128fSignature;
        Faest192s: FAEST192sSigningKey, FAEST192sVerificationKey, FAEST192sSignature;
        Faest192f: FAEST192fSigningKey, FAEST192fVerificationKey, FAEST192fSignature;
        Faest256s: FAEST256sSigningKey, FAEST256sVerificationKey, FAEST256sSignature;
        Faest256f: FAEST256fSigningKey, FAEST256fVerificationKey, FAEST256fSignature;
        FaestEm128s: FAESTEM128sSigningKey, FAESTEM128sVerificationKey, FAESTEM128sSignature;
        FaestEm128f: FAESTEM128fSigningKey, FAESTEM128fVerificationKey, FAESTEM128fSignature;
        FaestEm192s: FAESTEM192sSigningKey, FAESTEM192sVerificationKey, FAESTEM192sSignature;
        FaestEm192f: FAESTEM192fSigningKey, FAESTEM192fVerificationKey, FAESTEM192fSignature;
        FaestEm256s: FAESTEM256sSigningKey, FAESTEM256sVerificationKey, FAESTEM256sSignature;
        FaestEm256f: FAESTEM256fSigningKey, FAESTEM256fVerificationKey, FAESTEM256fSignature;
    }
}

/// `Exchange.java` says what Bouncy Castle does with each file.
#[test]
#[ignore = "needs Java, and BCPROV_JAR set to the path of Bouncy Castle 1.85 or later"]
fn bouncy_castle() {
    let jar = std::env::var_os("BCPROV_JAR").expect("BCPROV_JAR is not set");
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/interop/Exchange.java");
    let classes = tempfile::tempdir().unwrap();
    let mut javac = Command::new("javac");
    javac.args(["-Xlint:all", "-Werror", "-cp"]).arg(&jar).arg("-d").arg(classes.path());
    assert!(javac.arg(source).status().unwrap().success());
    let class_path = std::env::join_paths([&*jar, classes.path().as_os_str()]).unwrap();

    let schemes = Scheme::all().filter(|scheme| scheme.family() == "faest-v2");
    sets::for_each(schemes.collect(), |scheme| {
        let (folder, rng) = (tempfile::tempdir().unwrap(), &mut rng::seeded(scheme));
        let write = |name, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
        let read = |name| fs::read(folder.path().join(name)).unwrap();
        let (key, message) = (scheme.generate_key(rng).unwrap(), rng::bytes(rng, 100));
        write("message", &message);
        write("our-secret", key.to_pkcs8_der().unwrap().as_bytes());
        write("our-public", key.verifying_key().to_public_key_der().unwrap().as_bytes());
        write("our-signature", key.sign_with_rng(rng, &message).as_bytes());

        let mut java = Command::new("java");
        java.arg("-cp").arg(&class_path).arg("Exchange").arg(folder.path());
        assert!(java.status().unwrap().success());

        let signature = |name| scheme.signature_from_bytes(&read(name)).unwrap();
        key.verifying_key().verify(&message, &signature("signature-with-our-key")).unwrap();
        let theirs = AnySigningKey::from_pkcs8_der(&read("their-secret")).unwrap();
        let public = AnyVerifyingKey::from_public_key_der(&read("their-public")).unwrap();
        assert_eq!(theirs.verifying_key(), public);
        public.verify(&message, &signature("their-signature")).unwrap();
    });
}
