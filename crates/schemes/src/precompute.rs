//! Signing in two steps: most of the work before the message is known.

use alloc::boxed::Box;
use core::fmt;

use signature::rand_core::{CryptoRng, TryCryptoRng};
use zeroize::ZeroizeOnDrop;

use crate::algorithm::{Message, Prepared};
use crate::stack::wiped_after;
use crate::{
    AnyScheme, AnySigningKey, Error, Precomputable, SchemeChoice, Signature, SigningKey, coins,
};

/// Keys that can do most of the work of a signature before they have its message.
///
/// # A repeated value gives the key away
///
/// No message is there to hedge the coins, so they come from the key, the generator, a counter of
/// the calls in this process and, on Unix with `std`, the process's id. Two values are the same,
/// and signing with both **reveals the secret key**, if:
///
/// - a generator repeats its output after a restart, as one with a fixed seed does;
/// - the process forks while it holds values, so that parent and child both have them;
/// - a snapshot of a virtual machine is restored twice, with values or the generator's state in it.
///
/// Where one of these can happen, use [`RandomizedSigner`](signature::RandomizedSigner).
///
/// ```
/// use mpcith::signature::{Keypair, Verifier};
/// use mpcith::{Precompute, SigningKey, faest_v2::Faest128f};
///
/// let key = SigningKey::<Faest128f>::try_generate(&mut getrandom::SysRng)?;
/// let ready = key.try_precompute(&mut getrandom::SysRng)?;
///
/// let signature = ready.sign(b"message");
/// key.verifying_key().verify(b"message", &signature)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Precompute<P> {
    /// Prepares one signature with a generator that may fail.
    fn try_precompute<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<Precomputed<P>, Error>;

    /// Prepares one signature.
    fn precompute<R: CryptoRng + ?Sized>(&self, rng: &mut R) -> Precomputed<P> {
        self.try_precompute(rng).expect("a CryptoRng cannot fail")
    }
}

impl<P: Precomputable> Precompute<P> for SigningKey<P> {
    fn try_precompute<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<Precomputed<P>, Error> {
        Precomputed::new(self, &coins::entropy(rng)?)
    }
}

impl AnySigningKey {
    /// [`Precompute::try_precompute`], whose warnings hold here too. It also fails for a scheme
    /// that [cannot precompute](crate::Scheme::can_precompute).
    pub fn try_precompute<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<Precomputed<AnyScheme>, Error> {
        Precomputed::new(self, &coins::entropy(rng)?)
    }
}

/// A signature that lacks only its message. See [`Precompute`].
///
/// It holds its key and is as secret. It is wiped on drop, and can be neither cloned nor stored,
/// so it signs once:
///
/// ```compile_fail,E0382
/// fn twice(ready: mpcith::Precomputed<mpcith::AnyScheme>) {
///     ready.sign(b"one");
///     ready.sign(b"two");
/// }
/// ```
#[must_use]
pub struct Precomputed<P> {
    key: SigningKey<P>,
    prepared: Box<dyn Prepared>,
}

impl<P: SchemeChoice> Precomputed<P> {
    fn new(key: &SigningKey<P>, entropy: &[u8]) -> Result<Self, Error> {
        let scheme = key.scheme();
        let prepared = wiped_after(|| {
            let mut coins = coins::for_precomputation(scheme, key.secret.bytes(), entropy);
            key.secret.clone().precompute(scheme.backend(), &mut |out| coins.read(out))
        });
        Ok(Self { key: key.clone(), prepared: prepared.ok_or(Error::CannotPrecompute)? })
    }

    /// Signs the bare message.
    pub fn sign(self, message: &[u8]) -> Signature<P> {
        self.multipart_sign(&[message])
    }

    /// Signs the concatenation of the parts.
    pub fn multipart_sign(self, message: &[&[u8]]) -> Signature<P> {
        self.finish(message).expect("the key's self-check found a fault")
    }

    /// Signs under a context, as [`SigningKey::sign_with_context`] does.
    pub fn sign_with_context(self, message: &[u8], context: &[u8]) -> Result<Signature<P>, Error> {
        coins::with_context(context, message, |framed| self.finish(framed))?
    }

    fn finish(self, message: Message<'_>) -> Result<Signature<P>, Error> {
        wiped_after(|| self.key.release(message, self.prepared.finish(message)))
    }
}

impl<P> ZeroizeOnDrop for Precomputed<P> {}

impl<P> fmt::Debug for Precomputed<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Precomputed")
            .field("scheme", &self.key.public.scheme)
            .finish_non_exhaustive()
    }
}
