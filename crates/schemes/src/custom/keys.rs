//! The keys and signatures of any one-way function.

use alloc::{sync::Arc, vec::Vec};
use core::{convert::Infallible, fmt, marker::PhantomData};

use mpcith_field::Secret;
use mpcith_symmetric::keccak::SingleReader;
use signature::rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill};
use signature::{KeypairRef, RandomizedSigner, SignatureEncoding, Signer, Verifier};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::engine::Engine;
use super::function::{OneWayFunction, Witness};
use crate::{Error, coins};

/// A secret key of the function `F`. It is wiped on drop, but the stack that it has used is not.
///
/// [`Signer`] is deterministic. [`RandomizedSigner`] is hedged: it mixes the generator's output with
/// the key and the message, so it stays safe if the generator repeats itself. Both fail if the
/// function's witness does not meet its own statement, with the engine's error as the source.
pub struct SigningKey<F: OneWayFunction> {
    bytes: Secret,
    witness: Zeroizing<Witness<F>>,
    public: VerifyingKey<F>,
}

impl<F: OneWayFunction> SigningKey<F> {
    /// Makes a new key.
    ///
    /// # Errors
    /// If `rng` fails, or the function takes none of 65,536 candidates.
    pub fn try_generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        let mut coins =
            coins::derive("mpcith v1 custom keygen", F::NAME, &[&[&coins::entropy(rng)?]]);
        let mut candidate = Secret::zeroed(F::SECRET_KEY_LEN);
        let draw = |_| {
            coins.read(&mut candidate);
            Self::from_bytes(&candidate).ok()
        };
        (0..1 << 16).find_map(draw).ok_or(Error::InvalidKey)
    }

    /// Loads a key.
    ///
    /// # Errors
    /// If it has another length, or the function refuses it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Error::check_length(F::SECRET_KEY_LEN, bytes)?;
        let (public, witness) = F::evaluate(bytes).ok_or(Error::InvalidKey)?;
        let witness = Zeroizing::new(witness);
        Ok(Self { bytes: bytes.into(), witness, public: VerifyingKey::from_bytes(&public)? })
    }

    /// What [`Self::from_bytes`] takes.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.bytes.to_vec())
    }

    fn sign_hedged(&self, message: &[u8], entropy: &[u8]) -> signature::Result<Signature<F>> {
        let (Public { statement, engine, .. }, mu) = (&*self.public.0, self.public.mu(message));
        let coins =
            coins::derive("mpcith v1 custom sign", F::NAME, &[&[&self.bytes], &[&mu], &[entropy]]);
        let proof = engine.sign(statement, &self.witness, &mu, &mut Derived(coins))?;
        Ok(Signature(proof, PhantomData))
    }
}

impl<F: OneWayFunction> Signer<Signature<F>> for SigningKey<F> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature<F>> {
        self.sign_hedged(message, &[])
    }
}

impl<F: OneWayFunction> RandomizedSigner<Signature<F>> for SigningKey<F> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<Signature<F>> {
        self.sign_hedged(message, &coins::entropy(rng)?)
    }
}

impl<F: OneWayFunction> KeypairRef for SigningKey<F> {
    type VerifyingKey = VerifyingKey<F>;
}

impl<F: OneWayFunction> AsRef<VerifyingKey<F>> for SigningKey<F> {
    fn as_ref(&self) -> &VerifyingKey<F> {
        &self.public
    }
}

impl<F: OneWayFunction> ZeroizeOnDrop for SigningKey<F> {}

impl<F: OneWayFunction> fmt::Debug for SigningKey<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SigningKey").field(&self.public).finish_non_exhaustive()
    }
}

/// A public key of the function `F`, with its statement. Cloning is cheap.
pub struct VerifyingKey<F: OneWayFunction>(Arc<Public<F>>);

struct Public<F: OneWayFunction> {
    bytes: Vec<u8>,
    statement: F,
    engine: F::Engine,
}

impl<F: OneWayFunction> VerifyingKey<F> {
    /// Loads a key.
    ///
    /// # Errors
    /// If the function refuses it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let statement = F::from_public_key(bytes).ok_or(Error::InvalidKey)?;
        Ok(Self(Arc::new(Public { bytes: bytes.into(), statement, engine: F::engine() })))
    }

    /// What [`Self::from_bytes`] takes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The context of the proof: a hash of the name, the key and the message.
    fn mu(&self, message: &[u8]) -> [u8; 64] {
        let mut mu = [0; 64];
        coins::derive("mpcith v1 custom message", F::NAME, &[&[self.as_bytes()], &[message]])
            .read(&mut mu);
        mu
    }
}

impl<F: OneWayFunction> Verifier<Signature<F>> for VerifyingKey<F> {
    fn verify(&self, message: &[u8], signature: &Signature<F>) -> signature::Result<()> {
        self.0.engine.check(&self.0.statement, &self.mu(message), &signature.0)
    }
}

impl<F: OneWayFunction> Clone for VerifyingKey<F> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<F: OneWayFunction> fmt::Debug for VerifyingKey<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("VerifyingKey").field(&F::NAME).field(&hex::encode(self.as_bytes())).finish()
    }
}

/// A signature of the function `F`: a proof of its engine. Any bytes convert to one, and verifying
/// checks them.
pub struct Signature<F>(Vec<u8>, PhantomData<fn() -> F>);

impl<F> AsRef<[u8]> for Signature<F> {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl<F> From<&[u8]> for Signature<F> {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.into(), PhantomData)
    }
}

impl<F> From<Signature<F>> for Vec<u8> {
    fn from(signature: Signature<F>) -> Self {
        signature.0
    }
}

impl<F> SignatureEncoding for Signature<F> {
    type Repr = Vec<u8>;
}

impl<F> Clone for Signature<F> {
    fn clone(&self) -> Self {
        self.as_ref().into()
    }
}

impl<F: OneWayFunction> fmt::Debug for Signature<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signature({:?}, {} bytes)", F::NAME, self.0.len())
    }
}

/// Derived coins, as the generator that an engine asks for.
struct Derived(SingleReader);

impl TryRng for Derived {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        self.0.read(out);
        Ok(())
    }
}

impl TryCryptoRng for Derived {}
