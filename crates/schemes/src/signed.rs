//! Signatures.

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use signature::SignatureEncoding;

use crate::{AnyScheme, Error, ParameterSet, Scheme, SchemeChoice};

/// A signature of the parameter set `P`.
///
/// [`Display`](fmt::Display) and [`FromStr`](core::str::FromStr) use one line that names the
/// scheme.
///
/// ```
/// use mpcith::signature::Signer;
/// use mpcith::{Signature, SigningKey, faest_v2::Faest128f};
///
/// let key = SigningKey::<Faest128f>::try_generate(&mut getrandom::SysRng)?;
/// let signature = key.sign(b"message");
/// assert_eq!(Signature::from_bytes(signature.as_bytes())?, signature);
/// assert!(Signature::<Faest128f>::from_bytes(&signature.as_bytes()[1..]).is_err());
/// # Ok::<(), mpcith::Error>(())
/// ```
pub struct Signature<P> {
    scheme: Scheme,
    bytes: Vec<u8>,
    set: PhantomData<P>,
}

/// A signature of any scheme. [`Scheme::signature_from_bytes`] loads one.
pub type AnySignature = Signature<AnyScheme>;

impl<P: ParameterSet> Signature<P> {
    /// Takes a signature in the specification's encoding. Only its length is checked here.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::load(P::SCHEME, bytes)
    }
}

impl<P: SchemeChoice> Signature<P> {
    /// The signature's scheme.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// The specification's encoding, which does not name the scheme.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn new(scheme: Scheme, bytes: Vec<u8>) -> Self {
        Self { scheme, bytes, set: PhantomData }
    }

    pub(crate) fn load(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
        P::admit(scheme)?;
        let sizes = scheme.entry.algorithm.sizes();
        if !(sizes.signature_varies && (1..sizes.signature).contains(&bytes.len())) {
            Error::check_length(sizes.signature, bytes)?;
        }
        Ok(Self::new(scheme, bytes.to_vec()))
    }

    pub(crate) fn retype<Q: SchemeChoice>(self) -> Signature<Q> {
        Signature::new(self.scheme, self.bytes)
    }
}

impl<P: ParameterSet> SignatureEncoding for Signature<P> {
    type Repr = Vec<u8>;
}

impl<P> From<Signature<P>> for Vec<u8> {
    fn from(signature: Signature<P>) -> Self {
        signature.bytes
    }
}

impl<P> Clone for Signature<P> {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.clone(), ..*self }
    }
}

impl<P> fmt::Debug for Signature<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = hex::encode(&self.bytes[..self.bytes.len().min(16)]);
        write!(f, "Signature({}, {} bytes, {start}..)", self.scheme, self.bytes.len())
    }
}
