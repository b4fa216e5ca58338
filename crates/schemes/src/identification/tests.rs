use super::*;
use crate::hypercube::tests::key_of;

/// A verifier that wants a signature derives both challenges as a signature's verifier will. The
/// prover here goes further to meet it than a real one can: it has the signature's repetitions and
/// tree, and hashes the verifier's message. So only the label is left to stop it.
#[test]
fn a_transcript_is_no_signature() {
    let (backend, key) = (Backend::detect(), key_of("sdith-ht-m242-fast"));
    let key = Private::of(&key).unwrap();
    let (public, message): (_, &[&[u8]]) = (&key.public, &[b"pay me"]);
    let cube = public.set.cube();
    let coins = || draw(cube, public.set.seed_len(), &mut |out| out.fill(7));
    let salt = coins().0;
    let start_signature = || {
        let (scheme, public_key) = (public.name, &public.bytes[..]);
        let label = Label { purpose: "signature", scheme, public_key, context: &[], salt: &salt };
        Labelled::start(
            backend,
            cube,
            Arc::new(HalfTree::new(cube.shape(16))),
            public.statement.clone(),
            label,
        )
    };
    let forge = |(hashes, session): (Arc<Labelled>, Session)| {
        let prover = session.commit(coins().1, &key.witness);
        let h1 = hashes.first_digest(prover.commitments());
        let prover = prover.execute(hashes.challenges(&(&h1).into()));
        let h2 = hashes.second_digest(&h1, prover.records(), message);
        let response = prover.open(&start_signature().0.hidden(&h2)).unwrap();
        let signature =
            [&[Labelled::VERSION][..], salt.as_bytes(), &h2, &response.parts().concat()].concat();
        (public.set.verify(backend, public, message, &signature), h1, response.aux)
    };
    let (honest, signature_h1, signature_aux) = forge(start_signature());
    let (forged, h1, aux) = forge(start(backend, public, cube, &[], &salt).unwrap());
    assert!(honest.is_ok() && forged.is_err());

    // Even from the same coins, the two share no leaf: their sums and offsets are unrelated.
    assert_ne!(signature_aux[..16], aux[..16]);
    assert_ne!(signature_h1, h1);
}
