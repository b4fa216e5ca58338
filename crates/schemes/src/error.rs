//! What can go wrong.

use alloc::string::String;
use core::fmt;

use crate::Scheme;

/// Why an operation failed.
///
/// The [`signature`] traits return their own opaque error, which has one of these as its source.
///
/// ```
/// use mpcith::{AnyVerifyingKey, Error};
///
/// let result = "mpcith-pk9:faest-v9-128s:AAAA".parse::<AnyVerifyingKey>();
/// assert_eq!(result, Err(Error::NewerVersion));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The signature does not verify.
    InvalidSignature,
    /// The bytes have the right length but are no key of this scheme.
    InvalidKey,
    /// A key or signature has a length that its scheme does not allow.
    #[non_exhaustive]
    Length {
        /// The right length, or the longest where it varies.
        expected: usize,
        /// The length that was given.
        found: usize,
    },
    /// A context string is over 255 bytes long.
    ContextTooLong,
    /// The random number generator failed.
    Rng,
    /// The scheme needs the message before it can start to sign.
    CannotPrecompute,
    /// The scheme has no interactive identification.
    CannotIdentify,
    /// The verifier of an identification sent a challenge that the protocol does not allow.
    InvalidChallenge,
    /// The prover of an identification has not shown that it holds the key.
    NotIdentified,
    /// This build has no scheme with that name or object identifier.
    UnknownScheme(String),
    /// A key or signature belongs to another scheme.
    #[non_exhaustive]
    WrongScheme {
        /// The scheme that was asked for.
        expected: Scheme,
        /// The scheme that it belongs to.
        found: Scheme,
    },
    /// The text holds something else, such as a public key where a secret one is needed.
    #[non_exhaustive]
    WrongKind {
        /// What was asked for.
        expected: Kind,
        /// What the text holds.
        found: Kind,
    },
    /// The text holds no key or signature at all.
    NotFound(Kind),
    /// The text stops before the end of its key or signature.
    Truncated,
    /// The encoding is broken in the way that this text describes.
    Malformed(&'static str),
    /// The file is whole, but has what this text describes, which this release does not read.
    Unsupported(&'static str),
    /// The format has a version that this release does not know.
    NewerVersion,
    /// The text is over 1 MiB long.
    TooLarge,
    /// The passphrase does not unlock the key.
    WrongPassphrase,
    /// Unlocking the key would take over 256 MiB, or far more time than any sensible setting.
    TooCostly,
    /// The system does not give the memory that it takes to lock or unlock the key.
    OutOfMemory,
    /// A file's name or a comment is over 1,024 bytes long or holds a control character.
    UnprintableText,
    /// A signature file was made by none of the trusted keys.
    UntrustedKey,
    /// A list marks the signer's key with `@revoked`.
    RevokedKey,
    /// The day that a list gives the signer's key with `@expires` is over.
    ExpiredKey,
    /// Too few of the trusted keys have signed a file, under the name that was expected.
    #[non_exhaustive]
    TooFewSigners {
        /// How many different keys had to sign.
        required: usize,
        /// How many did.
        found: usize,
    },
    /// A key [with a self-check](crate::SigningKey::with_self_check) made a signature that does not
    /// verify, and withheld it.
    Fault,
}

/// The things that have a text form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A secret key in the clear.
    SecretKey,
    /// A secret key under a passphrase.
    EncryptedSecretKey,
    /// A public key.
    PublicKey,
    /// A signature of a message.
    Signature,
    /// A signature of a file, with its name and comment.
    SignatureFile,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::SecretKey => "secret key",
            Self::EncryptedSecretKey => "locked secret key",
            Self::PublicKey => "public key",
            Self::Signature => "one-line signature",
            Self::SignatureFile => "signature file",
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::InvalidSignature => "the signature is not valid",
            Self::InvalidKey => "the bytes are not a valid key of this scheme",
            Self::Length { expected, found } => {
                return write!(f, "the length is {found} bytes, but the scheme's is {expected}");
            }
            Self::ContextTooLong => "the context is over 255 bytes long",
            Self::Rng => "the random number generator failed",
            Self::CannotPrecompute => "this scheme cannot start signing before it has the message",
            Self::CannotIdentify => "only SDitH and MiRitH keys have interactive identification",
            Self::InvalidChallenge => {
                "the verifier's challenge has the wrong length or is out of range"
            }
            Self::NotIdentified => "the prover has not shown that it holds the key",
            Self::UnknownScheme(name) => return write!(f, "unknown scheme {name:?}"),
            Self::WrongScheme { expected, found } => {
                return write!(f, "it belongs to {found}, not to {expected}");
            }
            Self::WrongKind { expected, found } => {
                return write!(f, "this is a {found}, not a {expected}");
            }
            Self::NotFound(kind) => return write!(f, "the text holds no {kind}"),
            Self::Truncated => "the text is truncated: its END line is missing",
            Self::Malformed(how) => how,
            Self::Unsupported(what) => return write!(f, "unsupported: {what}"),
            Self::NewerVersion => "it was written by a newer version of mpcith",
            Self::TooLarge => "the text is over 1 MiB, too large for a key or a signature",
            Self::WrongPassphrase => "wrong passphrase, or the key is damaged",
            Self::TooCostly => "the key's passphrase settings ask for too much memory or time",
            Self::OutOfMemory => "there is not enough memory for scrypt to work on the passphrase",
            Self::UnprintableText => {
                "a name or comment must be at most 1024 bytes, with no control characters"
            }
            Self::UntrustedKey => "signed by a key that is not trusted",
            Self::RevokedKey => "signed by a key that is revoked",
            Self::ExpiredKey => "signed by a key that has expired",
            Self::TooFewSigners { required, found } => {
                return write!(f, "too few trusted signers: {found} of the {required} required");
            }
            Self::Fault => "the new signature does not verify, so it was withheld",
        };
        f.write_str(text)
    }
}

impl core::error::Error for Error {}

impl From<Error> for signature::Error {
    fn from(error: Error) -> Self {
        Self::from_source(error)
    }
}

impl Error {
    /// The cause inside an error that one of our keys gave through the [`signature`] traits.
    #[doc(hidden)]
    pub fn behind(error: &signature::Error) -> Self {
        let cause = core::error::Error::source(error).and_then(|cause| cause.downcast_ref());
        cause.cloned().unwrap_or(Self::InvalidSignature)
    }

    pub(crate) fn check_length(expected: usize, bytes: &[u8]) -> Result<(), Self> {
        let found = bytes.len();
        if found == expected { Ok(()) } else { Err(Self::Length { expected, found }) }
    }
}
