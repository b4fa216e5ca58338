//! Known answers in the format of NIST's `PQCgenKAT_sign`, and what else the tests need.

use alloc::{boxed::Box, format, string::String, sync::Arc, vec, vec::Vec};

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use hex::encode_upper as hex;

use crate::algorithm::{Coins, Message, Prepared, PublicKey, SecretKey, SignedMessage};
use crate::{AnySigningKey, Backend, Scheme, hazmat};

/// NIST's generator for known answers: CTR_DRBG of SP 800-90A with AES-256 and no derivation
/// function.
pub struct Drbg {
    cipher: Aes256,
    counter: u128,
}

impl Drbg {
    pub fn new(seed: &[u8; 48]) -> Self {
        let mut drbg = Self { cipher: Aes256::new(&[0; 32].into()), counter: 0 };
        drbg.update(seed);
        drbg
    }

    /// One call of `randombytes`.
    pub fn fill(&mut self, out: &mut [u8]) {
        self.keystream(out);
        self.update(&[0; 48]);
    }

    fn keystream(&mut self, out: &mut [u8]) {
        for chunk in out.chunks_mut(16) {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            self.cipher.encrypt_block(&mut block);
            chunk.copy_from_slice(&block[..chunk.len()]);
        }
    }

    fn update(&mut self, data: &[u8; 48]) {
        let (mut key, mut counter) = ([0; 32], [0; 16]);
        self.keystream(&mut key);
        self.keystream(&mut counter);
        key.iter_mut().chain(&mut counter).zip(data).for_each(|(byte, data)| *byte ^= data);
        *self = Self { cipher: Aes256::new(&key.into()), counter: u128::from_be_bytes(counter) };
    }
}

/// The text of a `.rsp` file in pieces: its heading, and then `count` records.
pub fn response(scheme: Scheme, count: usize) -> impl Iterator<Item = String> {
    let mut requests = Drbg::new(&core::array::from_fn(|i| i as u8));
    let records = (0..count).map(move |count| {
        let (mut seed, mut message) = ([0; 48], vec![0; 33 * (count + 1)]);
        requests.fill(&mut seed);
        requests.fill(&mut message);
        record(scheme, count, &seed, &message)
    });
    core::iter::once(format!("# {scheme}\n\n")).chain(records)
}

fn record(scheme: Scheme, count: usize, seed: &[u8; 48], message: &[u8]) -> String {
    let mut drbg = Drbg::new(seed);
    let key = hazmat::generate_key(scheme, |out| drbg.fill(out));
    let signature = hazmat::sign(&key, message, |out| drbg.fill(out));
    let signed = match scheme.entry.signed_message {
        SignedMessage::MessageFirst => [message, signature.as_bytes()].concat(),
        SignedMessage::SignatureFirst => [signature.as_bytes(), message].concat(),
    };
    format!(
        "count = {count}\nseed = {}\nmlen = {}\nmsg = {}\npk = {}\nsk = {}\nsmlen = {}\nsm = {}\n\n",
        hex(seed),
        message.len(),
        hex(message),
        hex(&key.public),
        hex(key.secret.bytes()),
        signed.len(),
        hex(&signed),
    )
}

/// The seeds that one signature commits to, by which the tests tell cheap sets from dear ones.
#[allow(unused_variables, reason = "a build may hold no family")]
pub fn leaves(scheme: Scheme) -> usize {
    #[cfg(feature = "hybrid")]
    let scheme = crate::hybrid::half_of(scheme).unwrap_or(scheme);
    #[cfg(feature = "vole")]
    if let Some(set) = crate::families::faest::Parts::of(scheme) {
        return set.version.trees.shape.leaves();
    }
    #[cfg(feature = "sdith-v3")]
    if let Some(set) = crate::sdith_v3::Figures::of(scheme) {
        return set.tau << set.depth;
    }
    #[cfg(any(feature = "sdith", feature = "mirith"))]
    if let Some(set) = crate::hypercube::Figures::of(scheme) {
        return set.cube().repetitions * set.cube().leaves();
    }
    #[cfg(feature = "mqom-v3")]
    if let Some(set) = crate::mqom_v3::Figures::of(scheme) {
        return set.tau << set.depth;
    }
    unreachable!("every set belongs to an engine")
}

/// The same key with a planted fault: one bit flips in each signature that it computes.
pub fn with_fault(mut key: AnySigningKey) -> AnySigningKey {
    key.secret = Arc::new(Faulty(key.secret));
    key
}

struct Faulty<T>(T);

fn flip_a_bit(mut signature: Vec<u8>) -> Vec<u8> {
    let middle = signature.len() / 2;
    signature[middle] ^= 1;
    signature
}

impl SecretKey for Faulty<Arc<dyn SecretKey>> {
    fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    fn public(&self) -> Arc<dyn PublicKey> {
        self.0.public()
    }

    fn sign(&self, backend: Backend, message: Message<'_>, coins: Coins<'_>) -> Vec<u8> {
        flip_a_bit(self.0.sign(backend, message, coins))
    }

    fn precompute(
        self: Arc<Self>,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Option<Box<dyn Prepared>> {
        Some(Box::new(Faulty(self.0.clone().precompute(backend, coins)?)))
    }
}

impl Prepared for Faulty<Box<dyn Prepared>> {
    fn finish(self: Box<Self>, message: Message<'_>) -> Vec<u8> {
        flip_a_bit(self.0.finish(message))
    }
}
