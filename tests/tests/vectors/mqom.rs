//! MQOM v3: signatures that no honest signer makes, and the official known answers.

use mpcith::signature::Verifier;
use mpcith::{Scheme, kat};
use mpcith_tests::sets::{self, Cost};
use mpcith_tests::vectors::{self, Hex};
use serde::Deserialize;
use sha2::{Digest, Sha256};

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
fn the_verifier_gives_each_case_its_verdict() {
    let Some(text) = vectors::file("mqom-verify.jsonl") else { return };
    let cases = text.lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let cases: Vec<_> = cases.filter(|case| case.scheme.starts_with("mqom-v3")).collect();
    assert!(cases.iter().any(|case| case.valid) && cases.iter().any(|case| !case.valid));
    sets::for_each(sets::on_every_backend(sets::of_families(&["mqom-v3"], ..)), |scheme| {
        for case in cases.iter().filter(|case| case.scheme == scheme.name()) {
            let key = scheme.verifying_key_from_bytes(&case.pk.0).unwrap();
            let signature = scheme.signature_from_bytes(&case.sig.0).unwrap();
            assert_eq!(key.verify(&case.msg.0, &signature).is_ok(), case.valid, "{}", case.why);
        }
    });
}

/// The digest is of 100 records with an empty line between each two, and no heading.
fn official_digest(scheme: Scheme) {
    let lines = include_str!("../../pinned/mqom-v3-official.txt").lines();
    let official = lines.filter_map(|line| line.split_once(' ')).find(|l| l.0 == scheme.name());
    let records: String = kat::response(scheme, 100).skip(1).collect();
    let ours = hex::encode(Sha256::digest(records.strip_suffix('\n').unwrap()));
    assert_eq!(ours, official.expect("each set has its digest").1);
}

mpcith_tests::over_sets! {
    official_digest: sets::of_families(&["mqom-v3"], ..=Cost::Lowest),
    long: sets::of_families(&["mqom-v3"], Cost::Low..);
}
