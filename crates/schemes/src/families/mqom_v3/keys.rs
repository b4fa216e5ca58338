//! Keys. A public key is `seed_eq ‖ y`, and a secret key is the public key and then the packed `x`.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use mpcith_commit::{Salt, Threads};
use mpcith_field::{Backend, Secret, ct};

use super::equations::{Equations, Gradients};
use super::parameters::Set;
use super::sign::{Mqom, Presignature};
use super::signature::signature_len;
use crate::algorithm::{Algorithm, Coins, Invalid, Message, Prepared, PublicKey, SecretKey, Sizes};

impl Algorithm for Set {
    fn sizes(&self) -> Sizes {
        Sizes {
            public_key: self.problem.public_key_len(),
            secret_key: self.problem.public_key_len() + self.problem.x_len(),
            signature: signature_len(*self),
            signature_varies: false,
        }
    }

    fn generate(
        &'static self,
        _: &'static str,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Arc<dyn SecretKey> {
        let mut x = Secret::zeroed(self.problem.x_len());
        let mut seed_eq = vec![0; 2 * self.problem.seed_len()];
        coins(&mut x);
        coins(&mut seed_eq);
        Arc::new(Signer::new(*self, backend, &seed_eq, &x))
    }

    /// The key must solve its own equations.
    fn load_secret(
        &'static self,
        _: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn SecretKey>, Invalid> {
        let (pk, x) = bytes.split_at(self.problem.public_key_len());
        let pk = &ct::declassify_copy(pk, "this part is the public key");
        let signer = Signer::new(*self, backend, &pk[..2 * self.problem.seed_len()], x);
        if signer.public.bytes == *pk { Ok(Arc::new(signer)) } else { Err(Invalid) }
    }

    fn load_public(
        &'static self,
        _: &'static str,
        _: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn PublicKey>, Invalid> {
        Ok(Arc::new(Verifier { set: *self, bytes: bytes.into() }))
    }
}

struct Verifier {
    set: Set,
    bytes: Vec<u8>,
}

impl Verifier {
    fn on(&self, backend: Backend) -> Mqom<'_> {
        Mqom { set: self.set, backend, pk: &self.bytes }
    }

    /// Runs `work` under this key, on the threads that the set is worth.
    fn run<T: Send>(&self, backend: Backend, work: impl FnOnce(Mqom) -> T + Send) -> T {
        Threads::for_shape(self.set.shape()).enter(|| work(self.on(backend)))
    }
}

impl PublicKey for Verifier {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn verify(
        &self,
        backend: Backend,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        self.run(backend, |mqom| mqom.verify(message, signature))
    }
}

struct Signer {
    public: Arc<Verifier>,
    bytes: Secret,
    gradients: Gradients,
}

impl Signer {
    fn new(set: Set, backend: Backend, seed_eq: &[u8], x: &[u8]) -> Self {
        let seed_eq = &ct::declassify_copy(seed_eq, "seed_eq is in the public key");
        let (mut y, gradients) = Equations::new(set.problem, backend, seed_eq).at_solution(x);
        ct::declassify_slice(&mut y, "y is in the public key");
        let public = Arc::new(Verifier { set, bytes: [&seed_eq[..], &y].concat() });
        Self { bytes: Secret::concat(&[&public.bytes, x]), public, gradients }
    }

    /// Draws `mseed` and then the salt.
    fn draw(&self, coins: Coins<'_>) -> (Secret, Salt) {
        let len = self.public.set.problem.seed_len();
        let (mut mseed, mut salt) = (Secret::zeroed(len), vec![0; len]);
        coins(&mut mseed);
        coins(&mut salt);
        ct::declassify_slice(&mut salt, "the salt is in the signature");
        (mseed, Salt::new(&salt))
    }

    fn presign(&self, mqom: Mqom, (mseed, salt): (Secret, Salt)) -> Presignature {
        mqom.presign(&self.bytes[self.public.bytes.len()..], &self.gradients, &mseed, salt)
    }
}

impl SecretKey for Signer {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn public(&self) -> Arc<dyn PublicKey> {
        self.public.clone()
    }

    fn sign(&self, backend: Backend, message: Message<'_>, coins: Coins<'_>) -> Vec<u8> {
        let coins = self.draw(coins);
        self.public.run(backend, |mqom| mqom.finish(self.presign(mqom, coins), message))
    }

    fn precompute(
        self: Arc<Self>,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Option<Box<dyn Prepared>> {
        let presignature = self.presign(self.public.on(backend), self.draw(coins));
        Some(Box::new(Pending { public: self.public.clone(), backend, presignature }))
    }
}

struct Pending {
    public: Arc<Verifier>,
    backend: Backend,
    presignature: Presignature,
}

impl Prepared for Pending {
    fn finish(self: Box<Self>, message: Message<'_>) -> Vec<u8> {
        let Self { public, backend, presignature } = *self;
        public.run(backend, |mqom| mqom.finish(presignature, message))
    }
}
