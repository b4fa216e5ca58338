//! The frames between threshold signers, the files that they store, and requests to their gateway.
#![cfg_attr(fuzzing, no_main)]

use mpcith::Backend;
use mpcith_fuzz::rng;
use mpcith_threshold::boolean::{self, Helper, Party};
use mpcith_threshold::prss::Keys;
use mpcith_threshold::record::{Record, seal};
use mpcith_threshold::wire::samples;

// Depending on `mpcith-node` would build its TLS provider for the fuzzer too.
#[path = "../../crates/node/src/gateway/request.rs"]
mod request;

use request::{Request, bearer};

fn seeds() -> Vec<Vec<u8>> {
    let request = format!(r#"{{"pk": "0x0a", "epoch": 7, "msg": "{}"}}"#, "1F".repeat(32));
    let http = [request.into_bytes(), b"Bearer sesame".into()];
    let scheme = "lean-test".parse().unwrap();
    let (helper, parties) = boolean::deal(scheme, 2..=4, 2, 3, &mut rng()).unwrap();
    let body = |sealed: &[u8]| sealed[1..sealed.len() - 32].to_vec();
    let bodies = [
        body(&helper.to_bytes()),
        body(&parties[0].to_bytes()),
        // A record with no root, and the three keys of the first of four members.
        vec![0; 170],
        [&[0; 32][..], &[4, 1, 3, 1], &[9; 96]].concat(),
    ];
    samples().iter().map(|frame| frame.encode().to_vec()).chain(bodies).chain(http).collect()
}

/// A file ends in a checksum, which is added here so that mutations get past it.
fn loads(body: &[u8]) -> bool {
    let file = |what| seal(what, &[body]);
    let helper = Helper::from_bytes(&file("the helper's table"));
    let loaded = [
        Record::from_bytes(&file("the key's record")).is_ok(),
        Keys::from_bytes(&file("the share file"), &[0; 32], Backend::portable()).is_ok(),
        Party::from_bytes(&file("the party's key")).is_ok(),
        helper.inspect(|helper| _ = helper.coin(2, &[[0; 32]; 2])).is_ok(),
    ];
    loaded.contains(&true)
}

/// A request that the gateway takes must say the same to a reader of plain JSON.
fn is_a_request(data: &[u8]) -> bool {
    let Ok(Request { key, epoch, message }) = Request::parse(data) else { return false };
    let json: serde_json::Value = serde_json::from_slice(data).unwrap();
    let bytes =
        |name| json[name].as_str().map(|x| hex::decode(x.trim_start_matches("0x")).unwrap());
    assert_eq!((bytes("pk"), bytes("msg")), (key, Some(message.into())));
    assert_eq!(json["epoch"], epoch);
    true
}

mpcith_fuzz::target!(seeds, |data| {
    mpcith_threshold::fuzz(data) | loads(data) | is_a_request(data) | bearer(data).is_some()
});
