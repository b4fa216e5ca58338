//! What a set of the hypercube engine provides, and the keys that every such set has.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};
use core::any::Any;

use mpcith_commit::{Roots, Salt};
use mpcith_field::{Secret, ct};
use mpcith_hypercube::{Cube, LaneProtocol, Refused, Witness};

use crate::algorithm::{Algorithm, Coins, Invalid, Message, Prepared, PublicKey, SecretKey};
use crate::{Backend, SigningKey, VerifyingKey};

/// The steps of signing from the first that reads the message. They can be taken once.
pub(crate) type Online = Box<dyn FnOnce(Message<'_>) -> Vec<u8> + Send + Sync>;

/// A parameter set's signatures. Salts and digests are twice as long as seeds.
pub(crate) trait Set: Algorithm {
    fn cube(&self) -> Cube;
    fn seed_len(&self) -> usize;
    /// The chance that one repetition's challenge lets a wrong witness through.
    fn false_positive(&self) -> f64;
    /// The longest signature that this format would have over `cube`.
    fn signature_len(&self, cube: Cube) -> usize;

    /// Signs as far as is possible without the message.
    fn sign(&'static self, backend: Backend, key: &Private, coins: Coins<'_>) -> Online;

    /// `signature` may have any length.
    fn verify(
        &self,
        backend: Backend,
        key: &Public,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid>;
}

impl From<Refused> for Invalid {
    fn from(_: Refused) -> Self {
        Self
    }
}

/// Draws the salt, and then a seed for each repetition.
pub(crate) fn draw(cube: Cube, seed_len: usize, coins: Coins<'_>) -> (Salt, Roots) {
    let mut salt = vec![0; 2 * seed_len];
    coins(&mut salt);
    ct::declassify_slice(&mut salt, "the verifier is sent the salt");
    let draw_each = |roots: &mut [u8]| roots.chunks_exact_mut(seed_len).for_each(coins);
    (Salt::new(&salt), Roots::filled(cube.repetitions * seed_len, draw_each))
}

/// A public key, and the statement that it expands to.
pub(crate) struct Public {
    pub name: &'static str,
    pub set: &'static dyn Set,
    pub bytes: Vec<u8>,
    pub statement: Arc<dyn LaneProtocol>,
}

impl Public {
    pub fn new(
        name: &'static str,
        set: &'static dyn Set,
        bytes: &[u8],
        statement: Arc<dyn LaneProtocol>,
    ) -> Arc<Self> {
        Arc::new(Self { name, set, bytes: bytes.into(), statement })
    }

    /// What `key` has already expanded, if it is a key of this engine.
    pub fn of<P>(key: &VerifyingKey<P>) -> Option<&Self> {
        <dyn Any>::downcast_ref(&*key.key)
    }
}

impl PublicKey for Public {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn verify(
        &self,
        backend: Backend,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        self.set.verify(backend, self, message, signature)
    }
}

/// A secret key, and the witness that it holds or expands to.
pub(crate) struct Private {
    pub public: Arc<Public>,
    pub bytes: Secret,
    pub witness: Witness,
}

impl Private {
    /// What `key` has already expanded, if it is a key of this engine.
    pub fn of<P>(key: &SigningKey<P>) -> Option<&Self> {
        <dyn Any>::downcast_ref(&*key.secret)
    }
}

impl SecretKey for Private {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn public(&self) -> Arc<dyn PublicKey> {
        self.public.clone()
    }

    fn sign(&self, backend: Backend, message: Message<'_>, coins: Coins<'_>) -> Vec<u8> {
        self.public.set.sign(backend, self, coins)(message)
    }

    fn precompute(
        self: Arc<Self>,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Option<Box<dyn Prepared>> {
        Some(Box::new(self.public.set.sign(backend, &self, coins)))
    }
}

impl Prepared for Online {
    fn finish(self: Box<Self>, message: Message<'_>) -> Vec<u8> {
        (*self)(message)
    }
}
