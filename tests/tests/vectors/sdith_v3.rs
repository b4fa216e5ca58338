//! SDitH v3's official digests, which need no outside file.

use mpcith::hazmat;
use mpcith_tests::sets;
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
