//! The registry of parameter sets.

use core::hash::{Hash, Hasher};
use core::{fmt, str::FromStr};

use signature::rand_core::TryCryptoRng;

use crate::algorithm::{Algorithm, OidArc, SignedMessage};
use crate::{AnySignature, AnySigningKey, AnyVerifyingKey, Backend, Error};

pub(crate) struct Entry {
    pub name: &'static str,
    pub family: &'static str,
    pub level: u8,
    pub status: Status,
    pub assumption: &'static str,
    pub caveat: Option<&'static str>,
    #[cfg_attr(not(feature = "pkcs8"), allow(dead_code))]
    pub oid: (OidArc, u8),
    pub precomputes: bool,
    #[cfg_attr(not(feature = "kat"), allow(dead_code))]
    pub signed_message: SignedMessage,
    pub algorithm: &'static dyn Algorithm,
}

/// A parameter set chosen at run time.
///
/// Two values are equal when they name the same set, whatever back ends they carry.
///
/// ```
/// use mpcith::signature::{Keypair, Signer, Verifier};
/// use mpcith::{Scheme, Status};
///
/// let scheme: Scheme = "faest-v2-128f".parse()?;
/// assert_eq!((scheme.level(), scheme.status()), (1, Status::Candidate));
///
/// let key = scheme.generate_key(&mut getrandom::SysRng)?;
/// let signature = key.sign(b"message");
/// assert_eq!(signature.as_bytes().len(), scheme.signature_len());
/// key.verifying_key().verify(b"message", &signature)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Scheme {
    pub(crate) entry: &'static Entry,
    pub(crate) backend: Option<Backend>,
}

impl Scheme {
    /// Every scheme that this build holds.
    ///
    /// ```
    /// let small = mpcith::Scheme::all().filter(|scheme| scheme.signature_len() < 5000);
    /// assert!(small.map(|scheme| scheme.name()).any(|name| name == "faest-v2-128s"));
    /// ```
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        crate::families::REGISTRY.iter().copied().flatten().copied()
    }

    /// The name, such as `faest-v2-128s`. It never changes, and [`FromStr`] takes it.
    pub const fn name(self) -> &'static str {
        self.entry.name
    }

    /// The name of the family, such as `faest-v2`.
    pub const fn family(self) -> &'static str {
        self.entry.family
    }

    /// The NIST security category that the designers aim for: 1, 3 or 5.
    pub const fn level(self) -> u8 {
        self.entry.level
    }

    /// How far the scheme has come.
    pub const fn status(self) -> Status {
        self.entry.status
    }

    /// The problem that must be hard for keys to be safe, in one line.
    pub const fn assumption(self) -> &'static str {
        self.entry.assumption
    }

    /// A known weakness, in one line.
    pub const fn caveat(self) -> Option<&'static str> {
        self.entry.caveat
    }

    /// Whether [`AnySigningKey::try_precompute`] works for this scheme.
    pub const fn can_precompute(self) -> bool {
        self.entry.precomputes
    }

    /// The length of a public key in bytes.
    pub fn public_key_len(self) -> usize {
        self.entry.algorithm.sizes().public_key
    }

    /// The length of a secret key in bytes.
    pub fn secret_key_len(self) -> usize {
        self.entry.algorithm.sizes().secret_key
    }

    /// The length of the longest signature in bytes.
    pub fn signature_len(self) -> usize {
        self.entry.algorithm.sizes().signature
    }

    /// The same scheme, with the keys that it makes and loads held to one back end.
    ///
    /// ```
    /// use mpcith::{Backend, Scheme};
    ///
    /// let scheme = "faest-v2-128f".parse::<Scheme>()?.with_backend(Backend::portable());
    /// let key = scheme.generate_key(&mut getrandom::SysRng)?;
    /// assert_eq!(key.scheme().backend(), Backend::portable());
    /// # Ok::<(), mpcith::Error>(())
    /// ```
    #[must_use]
    pub const fn with_backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// The back end that was forced, or else the fastest of this CPU.
    pub fn backend(self) -> Backend {
        self.backend.unwrap_or_else(Backend::detect)
    }

    /// Makes a new key. It fails only if `rng` does.
    pub fn generate_key<R: TryCryptoRng + ?Sized>(
        self,
        rng: &mut R,
    ) -> Result<AnySigningKey, Error> {
        AnySigningKey::generate_in(self, rng)
    }

    /// The key that belongs to a seed, as from [`SigningKey::from_seed`](crate::SigningKey::from_seed).
    /// One seed gives unrelated keys in different schemes.
    pub fn signing_key_from_seed(self, seed: &[u8; 32]) -> AnySigningKey {
        AnySigningKey::from_entropy(self, seed)
    }

    /// Loads and checks a secret key in the specification's encoding.
    pub fn signing_key_from_bytes(self, bytes: &[u8]) -> Result<AnySigningKey, Error> {
        AnySigningKey::load(self, bytes)
    }

    /// Loads and checks a public key in the specification's encoding.
    pub fn verifying_key_from_bytes(self, bytes: &[u8]) -> Result<AnyVerifyingKey, Error> {
        AnyVerifyingKey::load(self, bytes)
    }

    /// Takes a signature in the specification's encoding. Only its length is checked here.
    pub fn signature_from_bytes(self, bytes: &[u8]) -> Result<AnySignature, Error> {
        AnySignature::load(self, bytes)
    }

    /// Refuses any scheme but this one.
    pub(crate) fn require(self, found: Self) -> Result<(), Error> {
        if self == found { Ok(()) } else { Err(Error::WrongScheme { expected: self, found }) }
    }
}

impl PartialEq for Scheme {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Scheme {}

impl Hash for Scheme {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Scheme {
    type Err = Error;

    /// Takes a scheme's name in any letter case.
    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all()
            .find(|scheme| scheme.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| Error::UnknownScheme(name.chars().take(64).collect()))
    }
}

/// How far a scheme has come, and so how far to trust it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// In NIST's standardisation process.
    Candidate,
    /// An earlier or dropped submission to NIST.
    Superseded,
    /// From a paper, with no standard in view.
    Research,
    /// Attacked, or estimated at over 5 bits under its level.
    Weak,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Candidate => "candidate",
            Self::Superseded => "superseded",
            Self::Research => "research",
            Self::Weak => "weak",
        })
    }
}

pub trait Sealed: 'static + Send + Sync {}

/// A parameter set chosen at compile time.
///
/// ```
/// use mpcith::{ParameterSet, faest_v2::Faest128s};
///
/// assert_eq!(Faest128s::SCHEME.name(), "faest-v2-128s");
/// ```
pub trait ParameterSet: Sealed {
    /// The same set as a value.
    const SCHEME: Scheme;
}

/// Sets whose keys implement [`Precompute`](crate::Precompute).
pub trait Precomputable: ParameterSet {}

/// Stands in for a [`ParameterSet`] in keys and signatures that learn their scheme at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AnyScheme {}

/// The type parameter of keys and signatures: a [`ParameterSet`], or [`AnyScheme`].
///
/// ```
/// use mpcith::{SchemeChoice, VerifyingKey};
///
/// fn describe<P: SchemeChoice>(key: &VerifyingKey<P>) -> String {
///     format!("{} key {}", key.scheme(), key.fingerprint())
/// }
/// ```
pub trait SchemeChoice: Sealed {
    /// Refuses a scheme that this type cannot hold.
    #[doc(hidden)]
    fn admit(scheme: Scheme) -> Result<(), Error>;
}

impl<P: ParameterSet> SchemeChoice for P {
    fn admit(scheme: Scheme) -> Result<(), Error> {
        P::SCHEME.require(scheme)
    }
}

impl Sealed for AnyScheme {}

impl SchemeChoice for AnyScheme {
    fn admit(_: Scheme) -> Result<(), Error> {
        Ok(())
    }
}
