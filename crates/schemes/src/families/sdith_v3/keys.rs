//! Keys. A public key is `seed_pk ‖ y`, and a secret key is that and then the witness.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use mpcith_field::{Backend, Secret, ct};
use mpcith_voleith::messages::Witness;
use subtle::ConstantTimeEq;

use super::matrix::syndrome;
use super::parameters::Set;
use super::sign::{Proved, Sdith};
use super::signature::Signature;
use super::witness::Positions;
use crate::algorithm::{Algorithm, Coins, Invalid, Message, Prepared, PublicKey, SecretKey, Sizes};

impl Algorithm for Set {
    fn sizes(&self) -> Sizes {
        Sizes {
            public_key: self.problem.public_key_len(),
            secret_key: self.problem.public_key_len() + self.problem.witness_len(),
            signature: Signature::len(self),
            signature_varies: false,
        }
    }

    /// Algorithm 2. The known answers draw `seed_pk` first, where the text has `seed_sk`.
    fn generate(
        &'static self,
        _: &'static str,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Arc<dyn SecretKey> {
        let problem = &self.problem;
        let mut seeds = Secret::zeroed(2 * problem.seed_len());
        coins(&mut seeds);
        let (seed_pk, seed_sk) = seeds.split_at(problem.seed_len());
        let x = Positions::expand(problem, backend, seed_sk);
        let public_key = [seed_pk, &syndrome(problem, backend, seed_pk, &x)].concat();
        Signer::new(self, public_key, x.to_witness(problem))
    }

    /// The witness must spell a position in each chunk, and their columns must add up to `y`.
    fn load_secret(
        &'static self,
        _: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn SecretKey>, Invalid> {
        let problem = &self.problem;
        let (public_key, witness) = bytes.split_at(problem.public_key_len());
        let ((seed_pk, y), witness) =
            (public_key.split_at(problem.seed_len()), Witness(witness.into()));
        let (x, is_regular) = Positions::from_witness(problem, &witness);
        let is_solution = is_regular & syndrome(problem, backend, seed_pk, &x).ct_eq(y);
        if ct::declassify(is_solution.unwrap_u8(), "a key that is not valid is refused") == 0 {
            return Err(Invalid);
        }
        Ok(Signer::new(self, public_key.into(), witness))
    }

    /// Every string of the right length is a public key.
    fn load_public(
        &'static self,
        _: &'static str,
        _: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn PublicKey>, Invalid> {
        Ok(Arc::new(Verifier { set: self, bytes: bytes.into() }))
    }
}

struct Verifier {
    set: &'static Set,
    bytes: Vec<u8>,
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
        Sdith::new(self.set, backend).verify(&self.bytes, message, signature)
    }
}

struct Signer {
    public: Arc<Verifier>,
    bytes: Secret,
    witness: Witness,
}

impl Signer {
    fn new(set: &'static Set, mut public_key: Vec<u8>, witness: Witness) -> Arc<Self> {
        ct::declassify_slice(&mut public_key, "it is the public key");
        let bytes = Secret::concat(&[&public_key, &witness.0]);
        Arc::new(Self { public: Arc::new(Verifier { set, bytes: public_key }), bytes, witness })
    }

    fn prepare(&self, backend: Backend, coins: Coins<'_>) -> Box<Pending> {
        let sdith = Sdith::new(self.public.set, backend);
        let proved = sdith.prepare(&self.public.bytes, &self.witness, coins);
        Box::new(Pending { public: self.public.clone(), sdith, proved })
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

/// Its only secret is the root of the tree.
struct Pending {
    public: Arc<Verifier>,
    sdith: Sdith<'static>,
    proved: Proved,
}

impl Prepared for Pending {
    fn finish(self: Box<Self>, message: Message<'_>) -> Vec<u8> {
        self.sdith.finish(self.proved, &self.public.bytes, message)
    }
}
