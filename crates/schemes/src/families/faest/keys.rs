//! Keys, and signatures as proofs of a key's preimage.
//!
//! A secret key is `input ‖ key` and a public key `input ‖ output`.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use mpcith_commit::Threads;
use mpcith_field::gf2::Field;
use mpcith_field::{Backend, Secret, ct};
use mpcith_voleith::messages::Witness;
use mpcith_voleith::{Constraints, Statement, Values};

use super::function::{Dimensions, OneWayFunction};
use super::sign::{Committed, Faest, Version};
use super::strings::SignerCoins;
use crate::algorithm::{Algorithm, Coins, Invalid, Message, Prepared, PublicKey, SecretKey, Sizes};

/// One row of parameters.
pub(crate) struct Set<F> {
    pub version: Version<'static>,
    pub function: F,
}

/// A row with its name, and without its type.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub name: &'a str,
    pub version: Version<'a>,
    pub function: &'a dyn OneWayFunction,
}

/// A [`Set`] as the tables list it.
pub(crate) trait Row: Algorithm {
    fn parts<'a>(&'a self, name: &'a str) -> Parts<'a>;
}

impl<F: OneWayFunction> Row for Set<F> {
    fn parts<'a>(&'a self, name: &'a str) -> Parts<'a> {
        Parts { name, version: self.version, function: &self.function }
    }
}

impl<F: OneWayFunction> Algorithm for Set<F> {
    fn sizes(&self) -> Sizes {
        let Dimensions { input, key, output, .. } = self.function.dimensions();
        Sizes {
            public_key: input + output,
            secret_key: input + key,
            signature: self.parts("").on(Backend::portable()).layout().len(),
            signature_varies: false,
        }
    }

    fn generate(
        &'static self,
        name: &'static str,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Arc<dyn SecretKey> {
        Arc::new(Signer::generate(self.parts(name), backend, coins))
    }

    fn load_secret(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn SecretKey>, Invalid> {
        Ok(Arc::new(Signer::new(self.parts(name), backend, bytes)?))
    }

    fn load_public(
        &'static self,
        name: &'static str,
        _: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn PublicKey>, Invalid> {
        Ok(Arc::new(Verifier { parts: self.parts(name), bytes: bytes.into() }))
    }
}

impl<'a> Parts<'a> {
    /// This set's signer and verifier on one back end.
    pub fn on(&self, backend: Backend) -> Faest<'a> {
        let Dimensions { witness, degree, .. } = self.function.dimensions();
        Faest::new(self.version, self.name, backend, witness, degree)
    }
}

#[cfg(any(test, feature = "proof"))]
impl Parts<'static> {
    /// The statement and the witness of the first valid key from `coins`.
    pub fn instance(self, backend: Backend, coins: Coins<'_>) -> (Arc<dyn Statement>, Witness) {
        let Signer { public, witness, .. } = Signer::generate(self, backend, coins);
        (public, witness)
    }
}

/// A public key, which is also the statement that a signature proves.
struct Verifier {
    parts: Parts<'static>,
    bytes: Vec<u8>,
}

impl Statement for Verifier {
    fn witness_len(&self) -> usize {
        self.parts.function.dimensions().witness
    }

    fn constrain(&self, witness: &Values, constraints: &mut Constraints) {
        let (input, output) = self.bytes.split_at(self.parts.function.dimensions().input);
        self.parts.function.constrain(input, output, witness, constraints);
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
        let faest = self.parts.on(backend);
        faest.verify(self, &faest.hashes.mu(&self.bytes, message), signature)
    }
}

struct Signer {
    public: Arc<Verifier>,
    bytes: Secret,
    witness: Witness,
}

impl Signer {
    /// FAEST.KeyGen (v2.0, Fig. 7.1; v1.1, Fig. 8.1).
    fn generate(parts: Parts<'static>, backend: Backend, coins: Coins<'_>) -> Self {
        let Dimensions { input, key, .. } = parts.function.dimensions();
        let mut candidate = Secret::zeroed(input + key);
        loop {
            parts.function.draw(coins, &mut candidate);
            if let Ok(signer) = Self::new(parts, backend, &candidate) {
                return signer;
            }
        }
    }

    fn new(parts: Parts<'static>, backend: Backend, bytes: &[u8]) -> Result<Self, Invalid> {
        let dimensions = parts.function.dimensions();
        let (input, key) = bytes.split_at(dimensions.input);
        let input = &ct::declassify_copy(input, "the input is in the public key");
        let field = Field::new(backend, parts.version.trees.shape.seed_len());
        let mut output = vec![0; dimensions.output];
        let witness = parts.function.evaluate(field, input, key, &mut output).ok_or(Invalid)?;
        ct::declassify_slice(&mut output, "the output is in the public key");
        let public = Arc::new(Verifier { parts, bytes: [&input[..], &output].concat() });
        Ok(Self { public, bytes: bytes.into(), witness: Witness(witness) })
    }

    fn key(&self) -> &[u8] {
        &self.bytes[self.public.parts.function.dimensions().input..]
    }
}

impl SecretKey for Signer {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn public(&self) -> Arc<dyn PublicKey> {
        self.public.clone()
    }

    /// FAEST.Sign (v2.0, Fig. 7.2), lines 2 and 3, and then the rest.
    fn sign(&self, backend: Backend, message: Message<'_>, coins: Coins<'_>) -> Vec<u8> {
        let faest = self.public.parts.on(backend);
        let mut rho = Secret::zeroed(faest.setting.field.size());
        coins(&mut rho);
        let mu = faest.hashes.mu(&self.public.bytes, message);
        let coins = SignerCoins { key: self.key(), rho: &rho };
        Threads::for_shape(faest.setting.shape)
            .enter(|| faest.sign(&*self.public, &self.witness, &mu, coins))
    }

    fn precompute(
        self: Arc<Self>,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Option<Box<dyn Prepared>> {
        let faest = self.public.parts.on(backend);
        if faest.hashes.transcript.iv_takes_mu() {
            return None;
        }
        // With no message to tell two trees apart, the coins are twice as long as ρ.
        let mut rho = Secret::zeroed(2 * faest.setting.field.size());
        coins(&mut rho);
        let committed = faest.commit(SignerCoins { key: self.key(), rho: &rho }, None);
        Some(Box::new(Pending { signer: self, faest, committed }))
    }
}

struct Pending {
    signer: Arc<Signer>,
    faest: Faest<'static>,
    committed: Committed,
}

impl Prepared for Pending {
    fn finish(self: Box<Self>, message: Message<'_>) -> Vec<u8> {
        let Signer { public, witness, .. } = &*self.signer;
        let mu = self.faest.hashes.mu(&public.bytes, message);
        self.faest.finish(self.committed, &**public, witness, &mu)
    }
}
