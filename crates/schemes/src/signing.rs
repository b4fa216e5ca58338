//! Secret keys.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

use signature::rand_core::{CryptoRng, TryCryptoRng};
use signature::{KeypairRef, MultipartSigner, RandomizedMultipartSigner, RandomizedSigner, Signer};
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use crate::algorithm::{Coins, Message, SecretKey};
use crate::stack::wiped_after;
use crate::{
    AnyScheme, Backend, Error, ParameterSet, Scheme, SchemeChoice, Signature, VerifyingKey, coins,
};

/// A secret key of the parameter set `P`.
///
/// [`Signer`] is deterministic. [`RandomizedSigner`] is hedged: it mixes the generator's output
/// with the key and the message, so it stays safe if the generator repeats itself. Prefer it where
/// there is a generator.
///
/// Both sign the bare message, as the specifications do, so a bare message can imitate one that
/// has a context. Keep each key to one of the two: always with a context, or never.
///
/// Clones share one copy of the secret, which is wiped when the last of them is dropped.
///
/// ```
/// use mpcith::signature::{Keypair, RandomizedSigner, Signer, Verifier};
/// use mpcith::{SigningKey, faest_v2::Faest128f};
///
/// let mut rng = mpcith::rand_core::UnwrapErr(getrandom::SysRng);
/// let key = SigningKey::<Faest128f>::generate(&mut rng);
///
/// let hedged = key.sign_with_rng(&mut rng, b"message");
/// key.verifying_key().verify(b"message", &hedged)?;
/// assert_eq!(key.sign(b"message"), key.sign(b"message"));
/// assert_ne!(key.sign(b"message"), hedged);
/// # Ok::<(), mpcith::signature::Error>(())
/// ```
pub struct SigningKey<P> {
    pub(crate) secret: Arc<dyn SecretKey>,
    pub(crate) public: VerifyingKey<P>,
    checks_itself: bool,
}

/// A secret key of any scheme. It comes from a [`Scheme`], from PEM, or from a typed key.
///
/// ```
/// use mpcith::{AnySigningKey, SigningKey, faest_v2};
///
/// let typed = SigningKey::<faest_v2::Faest128f>::try_generate(&mut getrandom::SysRng)?;
/// let any = AnySigningKey::from(typed);
/// assert_eq!(any.scheme().name(), "faest-v2-128f");
/// assert!(SigningKey::<faest_v2::Faest128s>::try_from(any).is_err());
/// # Ok::<(), mpcith::Error>(())
/// ```
pub type AnySigningKey = SigningKey<AnyScheme>;

impl<P: ParameterSet> SigningKey<P> {
    /// Makes a new key.
    pub fn generate<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
        Self::try_generate(rng).expect("a CryptoRng cannot fail")
    }

    /// Makes a new key with a generator that may fail.
    pub fn try_generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        Self::generate_in(P::SCHEME, rng)
    }

    /// The key that belongs to a seed, in this release and every later one. The seed is as secret
    /// as the key, and must be random or come from a key derivation function.
    ///
    /// ```
    /// # use mpcith::{SigningKey, faest_v2::Faest128f};
    /// let mut seed = [0; 32];
    /// getrandom::fill(&mut seed)?;
    /// assert_eq!(SigningKey::<Faest128f>::from_seed(&seed), SigningKey::from_seed(&seed));
    /// # Ok::<(), getrandom::Error>(())
    /// ```
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self::from_entropy(P::SCHEME, seed)
    }

    /// Loads a key in the specification's encoding, and checks its public part.
    ///
    /// ```
    /// # use mpcith::{SigningKey, faest_v2::Faest128f};
    /// let key = SigningKey::<Faest128f>::try_generate(&mut getrandom::SysRng)?;
    /// assert_eq!(SigningKey::from_bytes(&key.to_bytes())?, key);
    /// # Ok::<(), mpcith::Error>(())
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::load(P::SCHEME, bytes)
    }
}

impl<P: SchemeChoice> SigningKey<P> {
    /// The key's scheme, which carries its back end.
    pub fn scheme(&self) -> Scheme {
        self.public.scheme()
    }

    /// The specification's encoding, which does not name the scheme.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.secret.bytes().to_vec())
    }

    /// The same key held to one back end, as are the public keys that it gives.
    ///
    /// ```
    /// # use mpcith::{Backend, SigningKey, faest_v2::Faest128f, signature::Signer};
    /// let key = SigningKey::<Faest128f>::try_generate(&mut getrandom::SysRng)?;
    /// let portable = key.clone().with_backend(Backend::portable());
    /// assert_eq!(portable.sign(b"message"), key.sign(b"message"));
    /// # Ok::<(), mpcith::Error>(())
    /// ```
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { public: self.public.with_backend(backend), ..self }
    }

    /// The same key, which now verifies each signature before it returns it. That about doubles the
    /// time of signing. Clones keep the setting, and key files do not store it.
    ///
    /// A signature that bad memory or a glitch has spoiled can reveal the secret key. This key wipes
    /// such a signature and gives [`Error::Fault`]; the methods that return no `Result` panic, those
    /// of its [`Precomputed`](crate::Precomputed) values too. [`hazmat`](crate::hazmat) never checks.
    ///
    /// The check does not stop a fault that leaves the signature valid, such as one that makes the
    /// coins repeat, nor a second fault that skips the check.
    ///
    /// ```
    /// # use mpcith::{SigningKey, faest_v2::Faest128f, signature::RandomizedSigner};
    /// let key = SigningKey::<Faest128f>::try_generate(&mut getrandom::SysRng)?.with_self_check();
    /// let signature = key.try_sign_with_rng(&mut getrandom::SysRng, b"message")?;
    /// # Ok::<(), mpcith::signature::Error>(())
    /// ```
    #[must_use]
    pub fn with_self_check(self) -> Self {
        Self { checks_itself: true, ..self }
    }

    /// Signs deterministically under a context of at most 255 bytes, framed as in FIPS 204.
    /// A hybrid binds it as its draft does.
    ///
    /// ```
    /// # use mpcith::{SigningKey, faest_v2::Faest128f, signature::Keypair};
    /// # let key = SigningKey::<Faest128f>::try_generate(&mut getrandom::SysRng)?;
    /// let signature = key.sign_with_context(b"message", b"invoices")?;
    /// key.verifying_key().verify_with_context(b"message", b"invoices", &signature)?;
    /// assert!(key.verifying_key().verify_with_context(b"message", b"mail", &signature).is_err());
    /// # Ok::<(), mpcith::Error>(())
    /// ```
    pub fn sign_with_context(&self, message: &[u8], context: &[u8]) -> Result<Signature<P>, Error> {
        coins::as_signed_under(self.scheme(), context, message, |m| self.sign_hedged(m, &[]))?
    }

    /// The hedged form of [`Self::sign_with_context`].
    pub fn sign_with_rng_and_context<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
        context: &[u8],
    ) -> Result<Signature<P>, Error> {
        let entropy = coins::entropy(rng)?;
        coins::as_signed_under(self.scheme(), context, message, |m| self.sign_hedged(m, &entropy))?
    }

    pub(crate) fn generate_in<R: TryCryptoRng + ?Sized>(
        scheme: Scheme,
        rng: &mut R,
    ) -> Result<Self, Error> {
        Ok(Self::from_entropy(scheme, &coins::entropy(rng)?))
    }

    pub(crate) fn from_entropy(scheme: Scheme, entropy: &[u8]) -> Self {
        wiped_after(|| {
            let mut coins = coins::for_keygen(scheme, entropy);
            Self::from_coins(scheme, &mut |out| coins.read(out))
        })
    }

    pub(crate) fn from_coins(scheme: Scheme, coins: Coins<'_>) -> Self {
        Self::new(scheme, scheme.entry.algorithm.generate(scheme.name(), scheme.backend(), coins))
    }

    pub(crate) fn load(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
        P::admit(scheme)?;
        Error::check_length(scheme.secret_key_len(), bytes)?;
        let algorithm = scheme.entry.algorithm;
        let secret = wiped_after(|| algorithm.load_secret(scheme.name(), scheme.backend(), bytes));
        Ok(Self::new(scheme, secret.map_err(|_| Error::InvalidKey)?))
    }

    fn new(scheme: Scheme, secret: Arc<dyn SecretKey>) -> Self {
        Self { public: VerifyingKey::new(scheme, secret.public()), secret, checks_itself: false }
    }

    fn sign_hedged(&self, message: Message<'_>, entropy: &[u8]) -> Result<Signature<P>, Error> {
        wiped_after(|| {
            let mut coins =
                coins::for_signing(self.scheme(), self.secret.bytes(), message, entropy);
            let (backend, coins) = (self.scheme().backend(), &mut |out: &mut [u8]| coins.read(out));
            self.release(message, self.secret.sign(backend, message, coins))
        })
    }

    /// Lets a new signature out, after the check of [`Self::with_self_check`].
    pub(crate) fn release(
        &self,
        message: Message<'_>,
        mut bytes: Vec<u8>,
    ) -> Result<Signature<P>, Error> {
        let backend = self.scheme().backend();
        if self.checks_itself && self.public.key.verify(backend, message, &bytes).is_err() {
            bytes.zeroize();
            return Err(Error::Fault);
        }
        Ok(Signature::new(self.scheme(), bytes))
    }

    pub(crate) fn sign_with_coins(&self, message: Message<'_>, coins: Coins<'_>) -> Signature<P> {
        Signature::new(self.scheme(), self.secret.sign(self.scheme().backend(), message, coins))
    }

    pub(crate) fn retype<Q: SchemeChoice>(self) -> SigningKey<Q> {
        let Self { secret, public, checks_itself } = self;
        SigningKey { secret, public: public.retype(), checks_itself }
    }
}

impl<P: SchemeChoice> Signer<Signature<P>> for SigningKey<P> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature<P>> {
        self.try_multipart_sign(&[message])
    }
}

impl<P: SchemeChoice> MultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign(&self, message: &[&[u8]]) -> signature::Result<Signature<P>> {
        Ok(coins::as_signed(self.scheme(), message, |m| self.sign_hedged(m, &[]))?)
    }
}

impl<P: SchemeChoice> RandomizedSigner<Signature<P>> for SigningKey<P> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<Signature<P>> {
        self.try_multipart_sign_with_rng(rng, &[message])
    }
}

impl<P: SchemeChoice> RandomizedMultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[&[u8]],
    ) -> signature::Result<Signature<P>> {
        let entropy = coins::entropy(rng)?;
        Ok(coins::as_signed(self.scheme(), message, |m| self.sign_hedged(m, &entropy))?)
    }
}

impl<P: SchemeChoice> KeypairRef for SigningKey<P> {
    type VerifyingKey = VerifyingKey<P>;
}

impl<P> AsRef<VerifyingKey<P>> for SigningKey<P> {
    fn as_ref(&self) -> &VerifyingKey<P> {
        &self.public
    }
}

impl<P> Clone for SigningKey<P> {
    fn clone(&self) -> Self {
        Self { secret: self.secret.clone(), public: self.public.clone(), ..*self }
    }
}

/// Compares in constant time.
impl<P: SchemeChoice> PartialEq for SigningKey<P> {
    fn eq(&self, other: &Self) -> bool {
        self.scheme() == other.scheme()
            && mpcith_field::ct::equal(self.secret.bytes(), other.secret.bytes())
    }
}

impl<P: SchemeChoice> Eq for SigningKey<P> {}

impl<P> ZeroizeOnDrop for SigningKey<P> {}

impl<P: SchemeChoice> fmt::Debug for SigningKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("public", &self.public).finish_non_exhaustive()
    }
}
