//! MQOM v3's official known answers, which need no outside file.

use mpcith::{Scheme, kat};
use mpcith_tests::sets::{self, Cost};
use sha2::{Digest, Sha256};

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
