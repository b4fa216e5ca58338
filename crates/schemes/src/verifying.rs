//! Public keys.

use alloc::{sync::Arc, vec::Vec};
use core::{fmt, marker::PhantomData};

use signature::{MultipartVerifier, Verifier};

use crate::algorithm::{Message, PublicKey};
use crate::{AnyScheme, Backend, Error, ParameterSet, Scheme, SchemeChoice, Signature, coins};

/// A public key of the parameter set `P`.
///
/// It caches what the scheme expands from it, so keep it rather than load it for each signature.
/// Cloning is cheap. [`Display`](fmt::Display) and [`FromStr`](core::str::FromStr) use one line
/// that names the scheme.
///
/// ```
/// use mpcith::signature::{Keypair, Signer, Verifier};
/// use mpcith::{SigningKey, VerifyingKey, faest_v2::Faest128f};
///
/// let key = SigningKey::<Faest128f>::try_generate(&mut getrandom::SysRng)?;
/// let line = key.verifying_key().to_string();
/// assert!(line.starts_with("mpcith-pk1:faest-v2-128f:"));
///
/// let public: VerifyingKey<Faest128f> = line.parse()?;
/// public.verify(b"message", &key.sign(b"message"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct VerifyingKey<P> {
    pub(crate) scheme: Scheme,
    pub(crate) key: Arc<dyn PublicKey>,
    set: PhantomData<P>,
}

/// A public key of any scheme. It refuses the signatures of every other scheme.
pub type AnyVerifyingKey = VerifyingKey<AnyScheme>;

impl<P: ParameterSet> VerifyingKey<P> {
    /// Loads and checks a key in the specification's encoding.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::load(P::SCHEME, bytes)
    }
}

impl<P: SchemeChoice> VerifyingKey<P> {
    /// The key's scheme, which carries its back end.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// The specification's encoding, which does not name the scheme.
    pub fn as_bytes(&self) -> &[u8] {
        self.key.bytes()
    }

    /// A hash of the key and its scheme.
    pub fn fingerprint(&self) -> Fingerprint {
        let mut hash = [0; 32];
        coins::derive("mpcith v1 fingerprint", self.scheme.name(), &[&[self.as_bytes()]])
            .read(&mut hash);
        Fingerprint(hash)
    }

    /// The same key held to one back end.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { scheme: self.scheme.with_backend(backend), ..self }
    }

    /// Verifies a signature from [`SigningKey::sign_with_context`](crate::SigningKey::sign_with_context).
    pub fn verify_with_context(
        &self,
        message: &[u8],
        context: &[u8],
        signature: &Signature<P>,
    ) -> Result<(), Error> {
        coins::as_signed_under(self.scheme, context, message, |m| self.check_signed(m, signature))?
    }

    pub(crate) fn new(scheme: Scheme, key: Arc<dyn PublicKey>) -> Self {
        Self { scheme: scheme.with_backend(scheme.backend()), key, set: PhantomData }
    }

    pub(crate) fn load(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
        P::admit(scheme)?;
        Error::check_length(scheme.public_key_len(), bytes)?;
        let key = scheme.entry.algorithm.load_public(scheme.name(), scheme.backend(), bytes);
        Ok(Self::new(scheme, key.map_err(|_| Error::InvalidKey)?))
    }

    fn check(&self, message: Message<'_>, signature: &Signature<P>) -> Result<(), Error> {
        coins::as_signed(self.scheme, message, |m| self.check_signed(m, signature))
    }

    fn check_signed(&self, message: Message<'_>, signature: &Signature<P>) -> Result<(), Error> {
        self.scheme.require(signature.scheme())?;
        let verdict = self.key.verify(self.scheme.backend(), message, signature.as_bytes());
        verdict.map_err(|_| Error::InvalidSignature)
    }

    pub(crate) fn retype<Q: SchemeChoice>(self) -> VerifyingKey<Q> {
        VerifyingKey::new(self.scheme, self.key)
    }
}

/// Verifies each (key, message, signature) and gives the verdicts in the same order. With the
/// `parallel` feature the work is spread over rayon's threads.
///
/// ```
/// use mpcith::signature::{Keypair, Signer};
/// use mpcith::{Error, SigningKey, faest_v2::Faest128f};
///
/// let key = SigningKey::<Faest128f>::try_generate(&mut getrandom::SysRng)?;
/// let (public, signature) = (key.verifying_key(), key.sign(b"one"));
/// let verdicts = mpcith::verify_batch(&[
///     (&public, b"one", &signature),
///     (&public, b"other", &signature),
/// ]);
/// assert_eq!(verdicts, [Ok(()), Err(Error::InvalidSignature)]);
/// # Ok::<(), Error>(())
/// ```
#[must_use]
pub fn verify_batch<P: SchemeChoice>(
    batch: &[(&VerifyingKey<P>, &[u8], &Signature<P>)],
) -> Vec<Result<(), Error>> {
    #[cfg(feature = "parallel")]
    use rayon::iter::ParallelIterator;
    #[cfg(feature = "parallel")]
    let items = rayon::iter::IntoParallelIterator::into_par_iter(batch);
    #[cfg(not(feature = "parallel"))]
    let items = batch.iter();
    items.map(|(key, message, signature)| key.check(&[message], signature)).collect()
}

impl<P: SchemeChoice> Verifier<Signature<P>> for VerifyingKey<P> {
    fn verify(&self, message: &[u8], signature: &Signature<P>) -> signature::Result<()> {
        self.multipart_verify(&[message], signature)
    }
}

impl<P: SchemeChoice> MultipartVerifier<Signature<P>> for VerifyingKey<P> {
    fn multipart_verify(
        &self,
        message: &[&[u8]],
        signature: &Signature<P>,
    ) -> signature::Result<()> {
        Ok(self.check(message, signature)?)
    }
}

impl<P> Clone for VerifyingKey<P> {
    fn clone(&self) -> Self {
        Self { key: self.key.clone(), ..*self }
    }
}

impl<P: SchemeChoice> fmt::Debug for VerifyingKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VerifyingKey({self})")
    }
}

/// A 32-byte hash that identifies a public key and its scheme. It displays in hexadecimal, and
/// sorts as that text does.
///
/// ```
/// # use mpcith::{SigningKey, faest_v2::Faest128f, signature::Keypair};
/// let key = SigningKey::<Faest128f>::try_generate(&mut getrandom::SysRng)?;
/// let fingerprint = key.verifying_key().fingerprint();
/// assert_eq!(fingerprint.to_string().parse(), Ok(fingerprint));
/// # Ok::<(), mpcith::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    /// The hash itself.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fingerprint({self})")
    }
}

impl core::str::FromStr for Fingerprint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let hash = hex::FromHex::from_hex(text);
        hash.map(Self).map_err(|_| Error::Malformed("a fingerprint is not 64 hexadecimal digits"))
    }
}
