//! Proving and verifying a protocol over any vector commitment. `docs/reference/hypercube.md` gives
//! the proofs byte for byte.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

use mpcith_commit::{Roots, Salt, Threads, VectorCommitment, fitting_samples, leaves_can_bind};
use mpcith_field::{Backend, FiniteField, Secret, ct};
use mpcith_symmetric::keccak::{Mode, SingleHash};
use rand_core::TryCryptoRng;

use crate::adapter::Adapter;
use crate::cube::Cube;
use crate::error::Error;
use crate::labelled::{Label, Labelled};
use crate::lanes::LaneProtocol;
use crate::protocol::{Protocol, Sizes};
use crate::response::{Response, ResponseLens};
use crate::security::check_level;
use crate::session::Session;
use crate::values::{SecondDigest, Witness};

/// The fewest [`fitting_samples`] that a commitment may have.
const FEWEST_FITTING: usize = 16;

/// The counters that a prover tries. If one in 1,024 fits, all fail with a chance of `e^-256`.
const TRIES: usize = 1 << 18;

const COUNTER_LEN: usize = size_of::<u32>();

/// Zero-knowledge proofs of [`Protocol`]s, over one vector commitment.
///
/// The commitment's seeds set the security level λ. Each of its τ vectors is one repetition, and
/// each of their D levels is an axis of the hypercube. [`shape_for`](crate::shape_for) gives the
/// least τ for a protocol, and every method refuses a protocol that needs more.
///
/// A proof has τ times the witness, the hints and the opened values, besides an opening and
/// `5 + λ/2` bytes. Proving and verifying each expand `τ·2^D` shares, and run `τ·(D + 1)` parties.
/// So deeper vectors give shorter and slower proofs.
#[derive(Clone)]
pub struct ProofSystem {
    commitment: Arc<dyn VectorCommitment>,
    cube: Cube,
    seed_len: usize,
    backend: Backend,
}

impl ProofSystem {
    /// Checks that `commitment` suits a hypercube.
    ///
    /// # Errors
    /// If its vectors differ in depth, its leaf commitments are shorter than two seeds, or under one
    /// choice of leaves in 1,024 fits an opening. That is judged from a fixed sample, which can take
    /// a few milliseconds.
    pub fn new(commitment: impl VectorCommitment + 'static) -> Result<Self, Error> {
        let shape = commitment.shape();
        let (cube, seed_len) = (Cube::binary(shape.depth(0), shape.vectors()), shape.seed_len());
        if cube.shape(seed_len) != shape {
            return Err(Error::UnequalDepths);
        }
        if !leaves_can_bind(&commitment) {
            return Err(Error::BrokenCommitment);
        }
        fitting_samples(&commitment).nth(FEWEST_FITTING - 1).ok_or(Error::TooMuchGrinding)?;
        Ok(Self { commitment: Arc::new(commitment), cube, seed_len, backend: Backend::detect() })
    }

    /// The same proofs from one back end. The commitment and the protocol keep their own.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Proves that the caller knows a `witness` of the protocol's statement, and reveals nothing
    /// else of it.
    ///
    /// The proof is bound to the commitment's sizes, to the protocol's name, sizes and statement,
    /// and to `context`, which may have any length. Its coins are a hash of those, of the witness and
    /// of 64 bytes of `rng`. So a generator that repeats gives a witness away only to someone who
    /// can guess that witness.
    ///
    /// # Errors
    /// If the protocol is outside the limits or needs more repetitions, the witness has another
    /// length or fails the check, `rng` fails, or the commitment breaks its laws.
    ///
    /// # Panics
    /// If a method of the protocol or of the commitment does.
    pub fn prove<P: Protocol, R: TryCryptoRng + ?Sized>(
        &self,
        protocol: &P,
        witness: &[P::Field],
        context: &[u8],
        rng: &mut R,
    ) -> Result<Vec<u8>, Error> {
        let adapter = self.admit(protocol)?;
        let proof = self.prove_admitted(&adapter, witness, context, rng)?;
        if adapter.has_failed() { Err(Error::Unsatisfied) } else { Ok(proof) }
    }

    /// [`Self::prove`] without the check of the witness, for testing that the verifier refuses a
    /// wrong one. Such a proof is not zero-knowledge.
    ///
    /// # Errors
    /// As for [`Self::prove`], but never because the check fails.
    pub fn prove_unchecked<P: Protocol, R: TryCryptoRng + ?Sized>(
        &self,
        protocol: &P,
        witness: &[P::Field],
        context: &[u8],
        rng: &mut R,
    ) -> Result<Vec<u8>, Error> {
        self.prove_admitted(&self.admit(protocol)?, witness, context, rng)
    }

    /// Checks a proof of the protocol's statement that was made over this commitment with this
    /// `context`.
    ///
    /// # Errors
    /// If the protocol is outside the limits or needs more repetitions, or the proof is not valid.
    ///
    /// # Panics
    /// If a method of the protocol or of the commitment does; never because of the proof's bytes.
    pub fn verify<P: Protocol>(
        &self,
        protocol: &P,
        context: &[u8],
        proof: &[u8],
    ) -> Result<(), Error> {
        self.claim(self.admit(protocol)?, context).verify(proof)
    }

    /// The length in bytes of every proof of `protocol`.
    ///
    /// # Errors
    /// If the protocol is outside the limits, or needs more repetitions.
    pub fn proof_len<P: Protocol>(&self, protocol: &P) -> Result<usize, Error> {
        Ok(self.len_with(self.response_lens(&*self.admit(protocol)?)))
    }

    fn admit<'a, P: Protocol>(&self, protocol: &'a P) -> Result<Arc<Adapter<'a, P>>, Error> {
        let (adapter, level) = (Adapter::new(protocol)?, 8 * self.seed_len);
        check_level::<P::Field>(
            self.cube,
            level,
            adapter.sizes.challenge,
            protocol.false_positive(),
        )?;
        Ok(Arc::new(adapter))
    }

    fn prove_admitted<P: Protocol, R: TryCryptoRng + ?Sized>(
        &self,
        adapter: &Arc<Adapter<P>>,
        witness: &[P::Field],
        context: &[u8],
        rng: &mut R,
    ) -> Result<Vec<u8>, Error> {
        let witness = adapter.witness(witness)?;
        let entropy = Secret::entropy(rng).or(Err(Error::Rng))?;
        self.claim(adapter.clone(), context).prove(&witness, &entropy)
    }

    fn claim<'a, P: Protocol>(&'a self, adapter: Arc<Adapter<'a, P>>, context: &[u8]) -> Claim<'a> {
        let (commitment, cube) = (&self.commitment, self.cube);
        let Sizes { witness, hints, challenge, opened, check } = adapter.sizes;
        let of_commitment = [
            self.seed_len,
            cube.repetitions,
            cube.depth(),
            commitment.roots_len(),
            commitment.commitment_len(),
            commitment.nodes_len(),
        ];
        let of_field = [P::Field::CHARACTERISTIC as usize, P::Field::DEGREE as usize];
        let of_protocol = [witness, hints, challenge, opened, check];
        let mut hash = self.hash(b"mpcith hypercube claim 1");
        for size in of_commitment.into_iter().chain(of_field).chain(of_protocol) {
            hash.absorb(&(size as u64).to_le_bytes());
        }
        for part in [P::NAME.as_bytes(), &adapter.protocol.statement(), context] {
            hash.absorb_framed(&[part]);
        }
        Claim { system: self, protocol: adapter, digest: hash.to_vec(self.digest_len()) }
    }

    fn hash(&self, domain: &[u8]) -> SingleHash {
        let mut hash = SingleHash::new(Mode::shake(self.seed_len));
        hash.absorb_framed(&[domain]);
        hash
    }

    /// The bytes of a digest, and of the salt.
    fn digest_len(&self) -> usize {
        2 * self.seed_len
    }

    fn response_lens(&self, protocol: &dyn LaneProtocol) -> ResponseLens {
        ResponseLens::of(&*self.commitment, protocol.sharing())
    }

    /// The bytes of a proof: the version, the salt, the second digest, the counter and the response.
    fn len_with(&self, response: ResponseLens) -> usize {
        size_of_val(&Labelled::VERSION) + 2 * self.digest_len() + COUNTER_LEN + response.total()
    }
}

impl fmt::Debug for ProofSystem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProofSystem")
            .field("shape", &self.commitment.shape())
            .finish_non_exhaustive()
    }
}

/// What a proof is of.
struct Claim<'a> {
    system: &'a ProofSystem,
    protocol: Arc<dyn LaneProtocol + 'a>,
    /// It binds all sizes, the statement and the context.
    digest: Vec<u8>,
}

impl Claim<'_> {
    /// The five rounds, with a counter for the message. The witness is not checked.
    fn prove(&self, witness: &Witness, entropy: &[u8]) -> Result<Vec<u8>, Error> {
        let (system, commitment) = (self.system, &self.system.commitment);
        let (salt, roots) = self.coins(witness, entropy);
        let (hashes, session) = self.start(&salt);
        let prover = session.try_commit(roots, witness).or(Err(Error::BrokenCommitment))?;
        let h1 = hashes.first_digest(prover.commitments());
        let prover = prover.execute(hashes.challenges(&(&h1).into()));

        let records = prover.records();
        let attempt = |counter: usize| {
            let counter = (counter as u32).to_le_bytes();
            let h2 = hashes.second_digest(&h1, records, &[&counter]);
            let hidden = hashes.hidden(&h2);
            commitment.fits(&hidden).then_some((counter, h2, hidden))
        };
        // Most commitments fit at once, which is not worth waking a thread.
        let search = || Threads::for_shape(commitment.shape()).find_first(TRIES, attempt);
        let (counter, h2, hidden) = attempt(0).or_else(search).ok_or(Error::BrokenCommitment)?;

        let response = prover.open(&hidden).or(Err(Error::BrokenCommitment))?;
        if response.parts().map(<[u8]>::len) != system.response_lens(&*self.protocol).parts() {
            return Err(Error::BrokenCommitment);
        }
        let header = [&[Labelled::VERSION], salt.as_bytes(), &h2, &counter];
        Ok([header, response.parts()].as_flattened().concat())
    }

    /// Checks a proof, which may have any length.
    fn verify(&self, proof: &[u8]) -> Result<(), Error> {
        let (system, lens) = (self.system, self.system.response_lens(&*self.protocol));
        if proof.first().is_some_and(|&version| version != Labelled::VERSION) {
            return Err(Error::UnknownVersion);
        }
        let (expected, found) = (system.len_with(lens), proof.len());
        if found != expected {
            return Err(Error::ProofLength { expected, found });
        }
        let (salt, rest) = proof[1..].split_at(system.digest_len());
        let (h2, rest) = rest.split_at(system.digest_len());
        let (counter, rest) = rest.split_at(COUNTER_LEN);
        let response = Response::decode(lens, rest).or(Err(Error::InvalidProof))?;

        let ((hashes, session), h2) = (self.start(&Salt::new(salt)), SecondDigest::new(h2));
        let hidden = hashes.hidden(&h2);
        let replay = session.replay(&hidden, &response).or(Err(Error::InvalidProof))?;
        let h1 = hashes.first_digest(replay.commitments());
        let records = replay.execute(&hashes.challenges(&(&h1).into()));
        let recomputed = hashes.second_digest(&h1, &records, &[counter]);
        if recomputed == h2 { Ok(()) } else { Err(Error::InvalidProof) }
    }

    fn coins(&self, witness: &Witness, entropy: &[u8]) -> (Salt, Roots) {
        let mut hash = self.system.hash(b"mpcith hypercube coins 1");
        let mut coins = hash.absorb_all(&[&self.digest, witness, entropy]).reader();
        let mut salt = Secret::zeroed(self.system.digest_len());
        coins.read(&mut salt);
        ct::declassify_slice(&mut salt, "the salt is in the proof");
        let roots = Roots::filled(self.system.commitment.roots_len(), |roots| coins.read(roots));
        (Salt::new(&salt), roots)
    }

    fn start(&self, salt: &Salt) -> (Arc<Labelled>, Session<'_>) {
        let &ProofSystem { backend, cube, ref commitment, .. } = self.system;
        let label =
            Label { purpose: "proof", scheme: "", public_key: &self.digest, context: &[], salt };
        Labelled::start(backend, cube, commitment.clone(), self.protocol.clone(), label)
    }
}
