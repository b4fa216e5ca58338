use mpcith_hypercube::Proof;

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
    let (salt, roots) = key.draw(public.set.cube().repetitions, &mut |out| out.fill(7));
    let signature_session = || public.set.session(backend, public, &salt);
    let forge = |session: Session| {
        let prover = session.commit(&roots, &key.witness);
        let first_digest = prover.digest(&[]);
        let prover = prover.execute(&first_digest);
        let second_digest = prover.digest(message, &first_digest);
        let hidden = signature_session().format.hidden(&second_digest);
        let response = prover.open(&hidden).unwrap();
        let proof = Proof { first_digest, second_digest, hidden, response };
        (public.set.verify(backend, public, message, &public.set.encode(&salt, &proof)), proof)
    };
    let (honest, signature) = forge(signature_session());
    let (forged, transcript) =
        forge(session(backend, public, public.set.cube(), &[], &salt).unwrap());
    assert!(honest.is_ok() && forged.is_err());

    // Even from the same coins, the two share no leaf: their sums and offsets are unrelated.
    assert_ne!(signature.response.aux[..16], transcript.response.aux[..16]);
    assert_ne!(signature.first_digest, transcript.first_digest);
}
