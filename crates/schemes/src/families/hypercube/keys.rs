//! Keys and the signer, for every set of the hypercube engine.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};
use core::any::Any;

use mpcith_field::{Secret, ct};
use mpcith_hypercube::{Pending, Protocol};

use super::Set;
use crate::algorithm::{Coins, Invalid, Message, Prepared, PublicKey, SecretKey};
use crate::{Backend, SigningKey, VerifyingKey};

/// A public key, and the statement that it expands to.
pub(crate) struct Public {
    pub name: &'static str,
    pub set: &'static dyn Set,
    pub bytes: Vec<u8>,
    pub statement: Arc<dyn Protocol>,
}

impl Public {
    /// What `key` has already expanded, if it is a key of this engine.
    pub fn of<P>(key: &VerifyingKey<P>) -> Option<&Self> {
        <dyn Any>::downcast_ref(&*key.key)
    }

    pub fn new(
        name: &'static str,
        set: &'static dyn Set,
        bytes: &[u8],
        statement: Arc<dyn Protocol>,
    ) -> Arc<Self> {
        Arc::new(Self { name, set, bytes: bytes.into(), statement })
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
    pub witness: Secret,
}

impl Private {
    /// What `key` has already expanded, if it is a key of this engine.
    pub fn of<P>(key: &SigningKey<P>) -> Option<&Self> {
        <dyn Any>::downcast_ref(&*key.secret)
    }

    /// Draws the salt, and then a seed for each repetition.
    pub fn draw(&self, repetitions: usize, coins: Coins<'_>) -> (Vec<u8>, Secret) {
        let seed_len = self.public.set.seed_len();
        let (mut salt, mut seeds) = (vec![0; 2 * seed_len], Secret::zeroed(repetitions * seed_len));
        coins(&mut salt);
        ct::declassify_slice(&salt, "the verifier is sent the salt");
        seeds.chunks_exact_mut(seed_len).for_each(coins);
        (salt, seeds)
    }

    fn prepare(&self, backend: Backend, coins: Coins<'_>) -> Box<Unfinished> {
        let set = self.public.set;
        let (salt, mut roots) = self.draw(set.cube().repetitions, coins);
        set.derive_roots(backend, &salt, &mut roots);
        let pending =
            Pending::new(set.session(backend, &self.public, &salt), &roots, &self.witness);
        Box::new(Unfinished { set, salt, pending })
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
        self.prepare(backend, coins).finish(message)
    }

    fn precompute(
        self: Arc<Self>,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Option<Box<dyn Prepared>> {
        Some(self.prepare(backend, coins))
    }
}

struct Unfinished {
    set: &'static dyn Set,
    salt: Vec<u8>,
    pending: Pending,
}

impl Prepared for Unfinished {
    fn finish(self: Box<Self>, message: Message<'_>) -> Vec<u8> {
        self.set.encode(&self.salt, &self.pending.finish(message))
    }
}
