//! The coins that a specification asks for, derived rather than drawn.
//!
//! Opening one seed tree under two challenges gives the key away. So coins are a hash of all that
//! decides the challenge: whenever they repeat, so does the whole signature.

use core::sync::atomic::Ordering;

use mpcith_field::Secret;
use mpcith_symmetric::keccak::{Mode, SingleHash, SingleReader};
use signature::rand_core::TryCryptoRng;

use crate::algorithm::Message;
use crate::{Error, Scheme};

pub(crate) fn entropy<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Secret, Error> {
    Secret::entropy(rng).or(Err(Error::Rng))
}

pub(crate) fn for_keygen(scheme: Scheme, entropy: &[u8]) -> SingleReader {
    derive("mpcith v1 keygen", scheme.name(), &[&[entropy]])
}

/// `entropy` is empty for a deterministic signature.
pub(crate) fn for_signing(
    scheme: Scheme,
    secret_key: &[u8],
    message: Message<'_>,
    entropy: &[u8],
) -> SingleReader {
    derive("mpcith v1 sign", scheme.name(), &[&[secret_key], message, &[entropy]])
}

/// With no message to tell two calls apart, a counter and the process do.
pub(crate) fn for_precomputation(
    scheme: Scheme,
    secret_key: &[u8],
    entropy: &[u8],
) -> SingleReader {
    #[cfg(not(target_has_atomic = "64"))]
    use core::sync::atomic::AtomicU32 as Counter;
    #[cfg(target_has_atomic = "64")]
    use core::sync::atomic::AtomicU64 as Counter;
    static CALLS: Counter = Counter::new(0);

    let call = CALLS.fetch_add(1, Ordering::Relaxed).to_le_bytes();
    #[cfg(all(feature = "std", unix))]
    let process = std::process::id().to_le_bytes();
    #[cfg(not(all(feature = "std", unix)))]
    let process = [0; 4];
    derive("mpcith v1 precompute", scheme.name(), &[&[secret_key], &[&call, &process], &[entropy]])
}

/// SHAKE256 of a label, the scheme's name and the fields, each framed by its length.
/// A field is the concatenation of its parts.
pub(crate) fn derive(label: &str, scheme: &str, fields: &[&[&[u8]]]) -> SingleReader {
    let mut hash = SingleHash::new(Mode::SHAKE256);
    hash.absorb_framed(&[label.as_bytes()]).absorb_framed(&[scheme.as_bytes()]);
    for parts in fields {
        hash.absorb_framed(parts);
    }
    hash.reader()
}

/// Gives `then` the message under a context, framed as in FIPS 204, algorithm 2.
pub(crate) fn with_context<T>(
    context: &[u8],
    message: &[u8],
    then: impl FnOnce(Message<'_>) -> T,
) -> Result<T, Error> {
    let len = u8::try_from(context.len()).map_err(|_| Error::ContextTooLong)?;
    Ok(then(&[&[0, len], context, message]))
}

/// Gives `then` what the keys of `scheme` sign for a message with no context.
pub(crate) fn as_signed<T>(
    scheme: Scheme,
    message: Message<'_>,
    then: impl FnOnce(Message<'_>) -> T,
) -> T {
    match scheme.entry.algorithm.representative(&[], message) {
        Some(representative) => then(&[&representative]),
        None => then(message),
    }
}

/// The same under a context.
pub(crate) fn as_signed_under<T>(
    scheme: Scheme,
    context: &[u8],
    message: &[u8],
    then: impl FnOnce(Message<'_>) -> T,
) -> Result<T, Error> {
    with_context(context, message, |framed| {
        match scheme.entry.algorithm.representative(context, &[message]) {
            Some(representative) => then(&[&representative]),
            None => then(framed),
        }
    })
}
