//! No byte that an earlier release wrote has changed its meaning.

use mpcith::file::{FileDigest, SignatureFile};
use mpcith::signature::{Signer, Verifier};
use mpcith::{AnySigningKey, AnyVerifyingKey};
use mpcith_tests::pinned::{self, COMMENT, MESSAGE, NAME, PASSPHRASE, Stored};
use mpcith_tests::sets::{self, Cost};

const ADD: &str = "not pinned; run `cargo run -p mpcith-tests --bin pin`";

#[test]
fn identifiers_and_known_answers() {
    let lines = pinned::scheme_lines();
    sets::for_each(sets::all(), |scheme| {
        assert_eq!(lines.get(scheme.name()).expect(ADD), &pinned::scheme_line(scheme));
    });
}

#[test]
#[cfg(feature = "all-families")]
fn no_scheme_or_family_has_gone() {
    for name in pinned::scheme_lines().keys() {
        name.parse::<mpcith::Scheme>().unwrap();
    }
    for folder in pinned::fixtures_folder().read_dir().unwrap() {
        let family = folder.unwrap().file_name();
        assert!(mpcith::Scheme::all().any(|scheme| family == scheme.family()), "{family:?}");
    }
}

#[test]
fn fixtures_of_every_family_open() {
    sets::for_each(sets::up_to(Cost::Lowest), |scheme| {
        let folder = pinned::fixtures_folder().join(scheme.family());
        let read = |name| std::fs::read_to_string(folder.join(name)).expect(ADD);
        let Stored { secret_key, public_key, signature, .. } =
            serde_json::from_str(&read("serde.json")).unwrap();
        public_key.verify(MESSAGE, &signature).unwrap();
        assert_eq!(secret_key.sign(MESSAGE), signature);

        assert_eq!(AnySigningKey::from_pem(&read("key")).unwrap(), secret_key);
        assert_eq!(
            AnySigningKey::from_encrypted_pem(&read("locked-key"), PASSPHRASE),
            Ok(secret_key)
        );
        assert_eq!(AnyVerifyingKey::from_pem(&read("key.pub")).unwrap(), public_key);

        let file: SignatureFile = read("message.txt.mpcsig").parse().unwrap();
        let verified = file.verify(&[public_key], &FileDigest::of(MESSAGE)).unwrap();
        assert_eq!((verified.name, verified.comment), (NAME, COMMENT));
    });
}
