//! SDitH v3's official digests, which need no outside file, and the cases at its verifier's edges.

use mpcith::hazmat;
use mpcith::signature::Verifier;
use mpcith_tests::sets;
use mpcith_tests::vectors::{self, Hex};
use serde::Deserialize;
use shake::{ExtendableOutput, Shake128};

/// The designers' coins, for the key and for each signature, are the bytes 0, 1, 2 and so on.
fn counting(out: &mut [u8]) {
    out.iter_mut().zip(0..).for_each(|(byte, n)| *byte = n);
}

#[test]
fn the_official_digests_come_out() {
    sets::for_each(sets::of_families(&["sdith-v3"], ..), |scheme| {
        let key = hazmat::generate_key(scheme, counting);
        for (name, message) in [
            ("empty", vec![]),
            ("zeros_256", vec![0; 256]),
            ("counting_999", (1..=999).map(|n| n as u8).collect()),
        ] {
            let mut digest = [0; 32];
            Shake128::digest_xof(hazmat::sign(&key, &message, counting).as_bytes(), &mut digest);
            let line = format!("{scheme} {name} {}", hex::encode(digest));
            let mut official = include_str!("../../pinned/sdith-v3-digests.txt").lines();
            assert!(official.any(|official| official == line), "not official: {line}");
        }
    });
}

#[derive(Deserialize)]
struct Case {
    scheme: String,
    valid: bool,
    why: String,
    pk: Hex,
    msg: Hex,
    sig: Hex,
}

#[test]
fn each_edge_case_gets_its_verdict() {
    let text = vectors::read("sdith-v3-edge");
    let cases: Vec<Case> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let schemes = sets::of_families(&["sdith-v3"], ..);
    sets::for_each(sets::on_every_backend(schemes), |scheme| {
        for case in cases.iter().filter(|case| case.scheme == scheme.name()) {
            let key = scheme.verifying_key_from_bytes(&case.pk.0).unwrap();
            let signature = scheme.signature_from_bytes(&case.sig.0).unwrap();
            assert_eq!(key.verify(&case.msg.0, &signature).is_ok(), case.valid, "{}", case.why);
        }
    });
}
