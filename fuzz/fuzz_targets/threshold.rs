//! The frames between threshold signers, and the files that they store.
#![cfg_attr(fuzzing, no_main)]

use mpcith::Backend;
use mpcith_fuzz::rng;
use mpcith_threshold::boolean::{self, Helper, Party};
use mpcith_threshold::prss::Keys;
use mpcith_threshold::record::{Record, seal};
use mpcith_threshold::session::Kind;
use mpcith_threshold::signer::Reply;
use mpcith_threshold::wire::{Frame, Health, Status};
use mpcith_xmss::field::Fp;

fn seeds() -> Vec<Vec<u8>> {
    let (epoch, hash, elements) = (7, [1; 32], vec![Fp::ONE; 8]);
    let frames = [
        Frame::Hello { plan: hash, session: Some(hash) },
        Frame::refusal("no"),
        Frame::Lock { epoch, message: hash },
        Frame::Sign { epoch, message: hash, nonce: [3; 16], coin: elements.clone() },
        Frame::Reply(Reply { public: elements.clone(), release: elements }),
        Frame::Query,
        Frame::Status(Status { generation: 1, dealt: true, next: 9, public_key: vec![4; 52] }),
        Frame::AskCertificate,
        Frame::Certificate(vec![[6; 64]; 4]),
        Frame::AskHealth { last: epoch },
        Frame::Health(Health { can_write: true, table_intact: true, free: Some(epoch) }),
        Frame::Round(Kind::Signature, vec![5; 40].into()),
    ];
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
    frames.iter().map(|frame| frame.encode().to_vec()).chain(bodies).collect()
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

mpcith_fuzz::target!(seeds, |data| mpcith_threshold::fuzz(data) | loads(data));
