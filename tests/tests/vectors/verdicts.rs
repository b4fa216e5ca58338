//! Signatures at the edges of a verifier, which no honest signer makes.

use mpcith::signature::Verifier;
use mpcith_tests::sets;
use mpcith_tests::vectors::{self, Hex};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    scheme: String,
    pk: Hex,
    msg: Hex,
    sig: Hex,
    valid: bool,
    why: String,
}

#[test]
fn each_case_gets_its_verdict() {
    for (file, family) in [("mqom-verify.jsonl", "mqom-v3"), ("sdith-v3-edge.jsonl", "sdith-v3")] {
        let Some(text) = vectors::file(file) else { continue };
        let cases = text.lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
        let cases: Vec<_> = cases.filter(|case| case.scheme.starts_with(family)).collect();
        assert!(cases.iter().any(|case| case.valid) && cases.iter().any(|case| !case.valid));
        sets::for_each(sets::on_every_backend(sets::of_families(&[family], ..)), |scheme| {
            for case in cases.iter().filter(|case| case.scheme == scheme.name()) {
                let key = scheme.verifying_key_from_bytes(&case.pk.0).unwrap();
                let signature = scheme.signature_from_bytes(&case.sig.0).unwrap();
                assert_eq!(key.verify(&case.msg.0, &signature).is_ok(), case.valid, "{}", case.why);
            }
        });
    }
}
