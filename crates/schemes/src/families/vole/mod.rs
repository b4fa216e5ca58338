//! Signatures from a one-way function and a VOLE-in-the-Head proof of its preimage.
//!
//! A secret key is `input ‖ key` and a public key `input ‖ output`. A parameter set is a
//! commitment, a transcript and a [`OneWayFunction`].

// A build with one family leaves the others' ways of using these parts unused.
#![cfg_attr(not(all(feature = "all-families", feature = "proof")), allow(dead_code))]

pub(crate) mod aes;
#[cfg(test)]
pub(crate) mod tests;

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use mpcith_commit::{Bavc, Shape, VectorCommitment};
use mpcith_field::gf2::Field;
use mpcith_field::{Backend, Secret, ct};
use mpcith_voleith::{Constraints, Engine, FaestV1, Precomputed, Statement, Transcript, Values};

use crate::algorithm::{Algorithm, Coins, Invalid, Message, Prepared, PublicKey, SecretKey, Sizes};

/// τ vectors of λ-bit seeds, for a last challenge whose top `w` bits are ground to zero.
pub(crate) const fn shape(lambda: usize, tau: usize, w: usize) -> Shape {
    Shape::split(lambda / 8, tau, lambda - w)
}

/// The lengths of a function's strings in bytes, and the degree of its constraints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dimensions {
    pub input: usize,
    pub key: usize,
    pub output: usize,
    pub witness: usize,
    pub degree: usize,
}

/// A function of a public input and a secret key, with the constraints that prove it.
pub(crate) trait OneWayFunction: Sync {
    fn dimensions(&self) -> Dimensions;

    /// Draws a candidate for `input ‖ key`.
    fn draw(&self, coins: Coins<'_>, secret_key: &mut [u8]) {
        coins(secret_key);
    }

    /// Writes the output and gives the witness, unless the key is one that cannot be proved.
    fn evaluate(&self, field: Field, input: &[u8], key: &[u8], output: &mut [u8])
    -> Option<Secret>;

    fn constrain(&self, input: &[u8], output: &[u8], witness: &Values, cs: &mut Constraints);
}

/// One row of parameters.
pub(crate) struct Set<C, T, F>(pub C, pub T, pub F);

/// A row of "One Tree to Rule Them All".
pub(crate) type OneTree<F> = Set<Bavc, FaestV1, F>;

/// From λ, τ, the grinding bits and the most nodes of an opening.
pub(crate) const fn one_tree<F>(
    lambda: usize,
    tau: usize,
    w: usize,
    t_open: usize,
    function: F,
) -> OneTree<F> {
    Set(Bavc::one_tree(shape(lambda, tau, w), t_open), FaestV1::OneTree, function)
}

/// The caveat of FAEST v1's trees.
pub(crate) const ONE_IV: Option<&str> = Some(
    "all tree nodes share one IV, which makes key recovery 7 to 8 bits cheaper than key search",
);

/// A row with its name, and without its types.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    name: &'a str,
    commitment: &'a dyn VectorCommitment,
    transcript: &'a dyn Transcript,
    function: &'a dyn OneWayFunction,
}

/// A [`Set`] as the tables list it.
pub(crate) trait Row: Algorithm {
    fn parts<'a>(&'a self, name: &'a str) -> Parts<'a>;
}

impl Parts<'static> {
    /// `None` for a scheme of another engine.
    pub fn of(scheme: crate::Scheme) -> Option<Self> {
        Some(crate::algorithm::find_row(super::VOLE_ROWS, scheme)?.parts(scheme.name()))
    }
}

impl<C: VectorCommitment, T: Transcript, F: OneWayFunction> Row for Set<C, T, F> {
    fn parts<'a>(&'a self, name: &'a str) -> Parts<'a> {
        Parts { name, commitment: &self.0, transcript: &self.1, function: &self.2 }
    }
}

impl<C: VectorCommitment, T: Transcript, F: OneWayFunction> Algorithm for Set<C, T, F> {
    fn sizes(&self) -> Sizes {
        let Dimensions { input, key, output, .. } = self.2.dimensions();
        Sizes {
            public_key: input + output,
            secret_key: input + key,
            signature: self.parts("").engine(Backend::portable()).proof_len(),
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
    pub fn engine(&self, backend: Backend) -> Engine<'a> {
        let Self { name, commitment, transcript, function } = *self;
        let Dimensions { witness, degree, .. } = function.dimensions();
        Engine { backend, commitment, transcript, label: name, witness_len: witness, degree }
    }
}

#[cfg(any(test, feature = "proof"))]
impl Parts<'static> {
    /// The statement and the witness of the first valid key from `coins`.
    pub fn instance(self, backend: Backend, coins: Coins<'_>) -> (Arc<dyn Statement>, Secret) {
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
        let engine = self.parts.engine(backend);
        engine.verify(self, &engine.mu(&self.bytes, message), signature).or(Err(Invalid))
    }
}

struct Signer {
    public: Arc<Verifier>,
    bytes: Secret,
    witness: Secret,
}

impl Signer {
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
        ct::declassify_slice(input, "the input is in the public key");
        let (field, mut output) = (parts.engine(backend).field(), vec![0; dimensions.output]);
        let witness = parts.function.evaluate(field, input, key, &mut output).ok_or(Invalid)?;
        ct::declassify_slice(&output, "the output is in the public key");
        let public = Arc::new(Verifier { parts, bytes: [input, &output].concat() });
        Ok(Self { public, bytes: bytes.into(), witness })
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

    fn sign(&self, backend: Backend, message: Message<'_>, coins: Coins<'_>) -> Vec<u8> {
        let engine = self.public.parts.engine(backend);
        let mut rho = Secret::zeroed(engine.field().size());
        coins(&mut rho);
        let mu = engine.mu(&self.public.bytes, message);
        engine.in_pool(|| engine.prove(&*self.public, &self.witness, &mu, self.key(), &rho))
    }

    fn precompute(
        self: Arc<Self>,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Option<Box<dyn Prepared>> {
        let engine = self.public.parts.engine(backend);
        // With no message to tell two trees apart, the coins are twice as long as ρ.
        let mut rho = Secret::zeroed(2 * engine.field().size());
        coins(&mut rho);
        let precomputed = engine.precompute(self.key(), &rho)?;
        Some(Box::new(Pending { signer: self, backend, precomputed }))
    }
}

struct Pending {
    signer: Arc<Signer>,
    backend: Backend,
    precomputed: Precomputed,
}

impl Prepared for Pending {
    fn finish(self: Box<Self>, message: Message<'_>) -> Vec<u8> {
        let Signer { public, witness, .. } = &*self.signer;
        let engine = public.parts.engine(self.backend);
        engine.finish(self.precomputed, &**public, witness, &engine.mu(&public.bytes, message))
    }
}
