//! Proving live that one holds a secret key, in five messages, for any SDitH or MiRitH key.
//!
//! This is the interactive protocol that those signatures are made from. A live verifier gives a
//! cheat one attempt rather than as many as it can hash, so fewer repetitions do. A transcript cannot
//! be made into a signature. But it is not deniable: a verifier whose challenges are hashes of the
//! prover's messages can show others that the key's holder took part.
//!
//! | Message | From | Made by |
//! |---|---|---|
//! | 1, a commitment to the shares | prover | [`Prover::commit`] |
//! | 2, a challenge | verifier | [`Verifier::challenge`] |
//! | 3, a commitment to the computation | prover | [`Prover::compute`] |
//! | 4, the shares that may stay hidden | verifier | [`Verifier::choose`] |
//! | 5, all other shares | prover | [`Opener::open`], for [`Checker::check`] |
//!
//! Nothing here does I/O. Messages are bytes, of the lengths that [`message_lens`] gives. Each
//! step consumes the state before it, also when it fails.
//!
//! ```
//! use mpcith::identification::{Prover, Verifier};
//! use mpcith::signature::Keypair;
//! use mpcith::{SigningKey, sdith::M242Short};
//!
//! let rng = &mut getrandom::SysRng;
//! let key = SigningKey::<M242Short>::try_generate(rng)?;
//! let public = key.verifying_key();
//!
//! let (prover, first) = Prover::commit(&key, b"door 7", rng)?;
//! let (verifier, second) = Verifier::challenge(&public, b"door 7", &first, rng)?;
//! let (opener, third) = prover.compute(&second)?;
//! let (checker, fourth) = verifier.choose(&third, rng)?;
//! checker.check(&opener.open(&fourth)?)?;
//! # Ok::<(), mpcith::Error>(())
//! ```
//!
//! # Two warnings
//!
//! Someone in the middle can pass the messages on, and be taken for the prover. Put into the
//! context what ties the run to its channel and its purpose, such as a TLS exporter value.
//!
//! Answering twice from one commitment **reveals the secret key**. The types prevent that, but a
//! repeating generator, `fork` or a restored snapshot can bring it about, just as
//! [`Precompute`](crate::Precompute) describes.

#[cfg(all(test, feature = "sdith"))]
mod tests;

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

use mpcith_commit::{HalfTree, Hidden, Salt};
use mpcith_hypercube::{
    AfterRound1, AfterRound3, ChallengeSeed, Cube, FirstDigest, Label, Labelled, Response,
    ResponseLens, SecondDigest, Session,
};
use mpcith_symmetric::keccak::SingleReader;
use signature::rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use crate::hypercube::{Private, Public, draw};
use crate::{Backend, Error, Scheme, SchemeChoice, SigningKey, VerifyingKey, coins};

/// The bytes of a leaf's index in message 4.
const INDEX_LEN: usize = 4;

/// The lengths of the five messages for this key, in bytes.
pub fn message_lens<P: SchemeChoice>(key: &VerifyingKey<P>) -> Result<[usize; 5], Error> {
    let key = public(key)?;
    let (cube, seed_len, sharing) = (cube(key), key.set.seed_len(), key.statement.sharing());
    let response =
        ResponseLens::with_trees(cube, seed_len, sharing.aux_len(), sharing.opened_len());
    let digest = 2 * seed_len;
    Ok([1 + 2 * digest, digest, digest, INDEX_LEN * cube.repetitions, response.total()])
}

fn public<P: SchemeChoice>(key: &VerifyingKey<P>) -> Result<&Public, Error> {
    Public::of(key).ok_or(Error::CannotIdentify)
}

/// As many leaves as the key's signatures have, with the repetitions that interaction needs.
fn cube(key: &Public) -> Cube {
    let cube = Cube::binary(key.set.cube().depth(), 0);
    cube.interactive(key.set.false_positive(), 8 * key.set.seed_len())
}

/// Always over the half-tree, which stays hiding when a verifier picks the leaves as it likes.
fn start(
    backend: Backend,
    key: &Public,
    cube: Cube,
    context: &[u8],
    salt: &Salt,
) -> Result<(Arc<Labelled>, Session<'static>), Error> {
    if context.len() > 255 {
        return Err(Error::ContextTooLong);
    }
    let label = Label {
        purpose: "identification",
        scheme: key.name,
        public_key: &key.bytes,
        context,
        salt,
    };
    let trees = Arc::new(HalfTree::new(cube.shape(key.set.seed_len())).with_backend(backend));
    Ok(Labelled::start(backend, cube, trees, key.statement.clone(), label))
}

/// The verifier's coins. They also hash the message that they answer, so that a prover who can
/// predict the generator still has to grind.
fn verifier_coins<R: TryCryptoRng + ?Sized>(
    scheme: Scheme,
    answered: &[u8],
    rng: &mut R,
) -> Result<SingleReader, Error> {
    Ok(coins::derive(
        "mpcith v1 challenge",
        scheme.name(),
        &[&[answered], &[&coins::entropy(rng)?]],
    ))
}

/// A prover who has sent message 1. It is as secret as its key, and is wiped on drop.
#[must_use]
pub struct Prover {
    hashes: Arc<Labelled>,
    state: AfterRound1<'static>,
    first_digest: FirstDigest,
}

impl Prover {
    /// Makes message 1, which is nearly all of the prover's work. The verifier must use the same
    /// `context`, of at most 255 bytes.
    pub fn commit<P: SchemeChoice, R: TryCryptoRng + ?Sized>(
        key: &SigningKey<P>,
        context: &[u8],
        rng: &mut R,
    ) -> Result<(Self, Vec<u8>), Error> {
        let (scheme, key) = (key.scheme(), Private::of(key).ok_or(Error::CannotIdentify)?);
        let mut coins = coins::for_precomputation(scheme, &key.bytes, &coins::entropy(rng)?);
        let cube = cube(&key.public);
        let (salt, roots) = draw(cube, key.public.set.seed_len(), &mut |out| coins.read(out));
        let (hashes, session) = start(scheme.backend(), &key.public, cube, context, &salt)?;
        let state = session.commit(roots, &key.witness);
        let first_digest = hashes.first_digest(state.commitments());
        let message = [&[Labelled::VERSION][..], salt.as_bytes(), &first_digest].concat();
        Ok((Self { hashes, state, first_digest }, message))
    }

    /// Takes message 2 and makes message 3. It answers once:
    ///
    /// ```compile_fail,E0382
    /// fn twice(prover: mpcith::identification::Prover) {
    ///     let _ = prover.compute(&[1; 32]);
    ///     let _ = prover.compute(&[2; 32]);
    /// }
    /// ```
    pub fn compute(self, challenge: &[u8]) -> Result<(Opener, Vec<u8>), Error> {
        let Self { hashes, state, first_digest } = self;
        if challenge.len() != first_digest.len() {
            return Err(Error::InvalidChallenge);
        }
        let state = state.execute(hashes.challenges(&ChallengeSeed::new(challenge)));
        let message = hashes.second_digest(&first_digest, state.records(), &[]).to_vec();
        Ok((Opener(state), message))
    }
}

/// A prover who has sent message 3. It is as secret as its key, and is wiped on drop.
#[must_use]
pub struct Opener(AfterRound3<'static>);

impl Opener {
    /// Takes message 4 and makes message 5. It refuses a challenge that does not hide one existing
    /// share in every repetition, and answers once:
    ///
    /// ```compile_fail,E0382
    /// fn twice(opener: mpcith::identification::Opener) {
    ///     let _ = opener.open(&[0; 64]);
    ///     let _ = opener.open(&[1; 64]);
    /// }
    /// ```
    pub fn open(self, challenge: &[u8]) -> Result<Vec<u8>, Error> {
        if challenge.len() != INDEX_LEN * self.0.cube().repetitions {
            return Err(Error::InvalidChallenge);
        }
        let hidden: Hidden =
            challenge.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Ok(self.0.open(&hidden).or(Err(Error::InvalidChallenge))?.parts().concat())
    }
}

/// A verifier who has sent message 2.
#[must_use]
pub struct Verifier {
    scheme: Scheme,
    hashes: Arc<Labelled>,
    session: Session<'static>,
    first_digest: FirstDigest,
    challenge: ChallengeSeed,
}

impl Verifier {
    /// Takes message 1 from the supposed holder of `key`, and makes message 2.
    pub fn challenge<P: SchemeChoice, R: TryCryptoRng + ?Sized>(
        key: &VerifyingKey<P>,
        context: &[u8],
        commitment: &[u8],
        rng: &mut R,
    ) -> Result<(Self, Vec<u8>), Error> {
        let (scheme, [expected, len, ..]) = (key.scheme(), message_lens(key)?);
        if commitment.first().is_some_and(|&version| version > Labelled::VERSION) {
            return Err(Error::NewerVersion);
        }
        Error::check_length(expected, commitment)?;
        let rest = commitment.strip_prefix(&[Labelled::VERSION]).ok_or(Error::NotIdentified)?;
        let ((salt, first_digest), key) = (rest.split_at(len), public(key)?);
        let first_digest = FirstDigest::new(first_digest);
        let (hashes, session) = start(scheme.backend(), key, cube(key), context, &Salt::new(salt))?;
        let mut message = alloc::vec![0; len];
        verifier_coins(scheme, commitment, rng)?.read(&mut message);
        let challenge = ChallengeSeed::new(message.clone());
        Ok((Self { scheme, hashes, session, first_digest, challenge }, message))
    }

    /// Takes message 3 and makes message 4.
    pub fn choose<R: TryCryptoRng + ?Sized>(
        self,
        commitment: &[u8],
        rng: &mut R,
    ) -> Result<(Checker, Vec<u8>), Error> {
        Error::check_length(self.first_digest.len(), commitment)?;
        let coins = verifier_coins(self.scheme, commitment, rng)?;
        let hidden = self.session.cube.draw_leaves(coins, INDEX_LEN);
        let message = hidden.iter().flat_map(|leaf| leaf.to_le_bytes()).collect();
        Ok((
            Checker { verifier: self, second_digest: SecondDigest::new(commitment), hidden },
            message,
        ))
    }
}

/// A verifier who has sent message 4.
#[must_use]
pub struct Checker {
    verifier: Verifier,
    second_digest: SecondDigest,
    hidden: Hidden,
}

impl Checker {
    /// Takes message 5. `Ok` means that the prover holds the key; this is the only step that says so.
    pub fn check(self, opening: &[u8]) -> Result<(), Error> {
        let Verifier { hashes, session, first_digest, challenge, .. } = &self.verifier;
        let response =
            Response::decode(session.response_lens(), opening).or(Err(Error::NotIdentified))?;
        let replay = session.replay(&self.hidden, &response).or(Err(Error::NotIdentified))?;
        if hashes.first_digest(replay.commitments()) != *first_digest {
            return Err(Error::NotIdentified);
        }
        let records = replay.execute(&hashes.challenges(challenge));
        let agrees = hashes.second_digest(first_digest, &records, &[]) == self.second_digest;
        if agrees { Ok(()) } else { Err(Error::NotIdentified) }
    }
}

impl ZeroizeOnDrop for Prover {}
impl ZeroizeOnDrop for Opener {}

macro_rules! opaque_debug {
    ($($state:ident),*) => {$(
        impl fmt::Debug for $state {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($state)).finish_non_exhaustive()
            }
        }
    )*};
}

opaque_debug!(Prover, Opener, Verifier, Checker);
