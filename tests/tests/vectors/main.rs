//! The known answers of other implementations, in `../shared/vectors`.

mod coverage;
#[cfg(feature = "all-families")]
mod mqom;
mod sdith_v3;
mod traces;
mod verdicts;

use std::sync::LazyLock;

use mpcith::kat::Drbg;
use mpcith::signature::{Keypair, Verifier};
use mpcith::{Backend, Scheme, hazmat};
use mpcith_tests::sets::{self, Cost};
use mpcith_tests::vectors::{Hex, Vector};

const FILES: &[&str] = &[
    "faest-v1",
    "faest-v2",
    "faest-v3",
    "one-tree",
    "sdith",
    "sdith-edge",
    "sdith-v3",
    "mirith",
    "mqom-v3",
    "mqom-edge",
];

static VECTORS: LazyLock<Vec<Vector>> = LazyLock::new(|| {
    let text: String = FILES.iter().map(|name| mpcith_tests::vectors::read(name)).collect();
    let vectors = text.lines().map(|line| serde_json::from_str::<Vector>(line).unwrap());
    // Some files also have versions that were broken, and that are not built.
    vectors.filter(|vector| !vector.scheme.starts_with("mqom-v2")).collect()
});

/// Like `assert_eq!`, without printing kilobytes.
#[track_caller]
fn assert_same(what: &str, vector: &Vector, ours: &[u8], Hex(theirs): &Hex) {
    let same = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
    let (count, lengths) = (vector.count, (ours.len(), theirs.len()));
    assert!(ours == theirs, "count {count}: {what} differs at byte {same}; lengths {lengths:?}");
}

fn reproduce(scheme: Scheme) {
    for vector in VECTORS.iter().filter(|vector| vector.scheme == scheme.name()) {
        let mut drbg = Drbg::new(vector.seed.0[..].try_into().unwrap());
        let mut draw = |drawn: &mut Vec<u8>, out: &mut [u8]| {
            drbg.fill(out);
            drawn.extend_from_slice(out);
        };

        let mut drawn = Vec::new();
        let generated = hazmat::generate_key(scheme, |out| draw(&mut drawn, out));
        assert_same("keygen_random", vector, &drawn, &vector.keygen_random);
        assert_same("sk", vector, &generated.to_bytes(), &vector.sk);
        assert_same("pk", vector, generated.verifying_key().as_bytes(), &vector.pk);

        let loaded = scheme.signing_key_from_bytes(&vector.sk.0).expect("loading sk");
        assert_same("pk of the loaded sk", vector, loaded.verifying_key().as_bytes(), &vector.pk);

        let mut drawn = Vec::new();
        let key = if vector.count % 2 == 0 { generated } else { loaded };
        let signature = hazmat::sign(&key, &vector.msg.0, |out| draw(&mut drawn, out));
        assert_same("sign_random", vector, &drawn, &vector.sign_random);
        assert_same("sig", vector, signature.as_bytes(), &vector.sig);

        let public = scheme.verifying_key_from_bytes(&vector.pk.0).expect("loading pk");
        let signature = scheme.signature_from_bytes(&vector.sig.0).expect("loading sig");
        public.verify(&vector.msg.0, &signature).expect("verifying sig");
    }
}

/// Every set runs on the fastest back end; the slower the back end, the fewer sets.
fn is_quick(scheme: &Scheme) -> bool {
    match scheme.backend() {
        backend if backend == Backend::portable() => Cost::of(*scheme) <= Cost::Low,
        backend => backend == Backend::detect() || Cost::of(*scheme) <= Cost::High,
    }
}

fn runs(quick: bool) -> Vec<Scheme> {
    sets::on_every_backend(sets::all()).into_iter().filter(|s| is_quick(s) == quick).collect()
}

mpcith_tests::over_sets! {
    reproduce: runs(true), long: runs(false);
}
