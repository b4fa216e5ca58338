//! What holds for every set, and the means for the tests of each function.

extern crate std;

use alloc::{string::String, vec, vec::Vec};
use std::path::Path;

use ::signature::rand_core::{Rng, SeedableRng};
use mpcith_field::Backend;
use mpcith_field::gf2::Field;
use mpcith_voleith::messages::Witness;
use mpcith_voleith::{Constraints, Statement, Values};
use rand_chacha::ChaCha8Rng;

use super::strings::SignerCoins;
use super::trees::shape;
use super::*;
use crate::Scheme;

pub(crate) const LEVELS: [usize; 3] = [128, 192, 256];

pub(crate) fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(1)
}

pub(crate) fn field(lambda: usize) -> Field {
    Field::new(Backend::detect(), lambda / 8)
}

/// A file of outside vectors, unless their folder is missing.
pub(crate) fn shared_file(name: &str) -> Option<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vectors");
    if !folder.is_dir() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{} is missing", folder.display());
        let notice = alloc::format!("skipping {name}: ../shared/vectors is missing\n");
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
        return None;
    }
    Some(std::fs::read_to_string(folder.join(name)).unwrap())
}

/// The bytes of a JSON string in hex.
pub(crate) fn unhex(value: &serde_json::Value) -> Vec<u8> {
    hex::decode(value.as_str().unwrap()).unwrap()
}

/// A function with its input and output, and a witness that may or may not fit them.
pub(crate) struct Claim<'a> {
    pub function: &'a dyn OneWayFunction,
    pub lambda: usize,
    pub input: Vec<u8>,
    pub output: Vec<u8>,
    pub witness: Vec<u8>,
}

impl Statement for Claim<'_> {
    fn witness_len(&self) -> usize {
        self.witness.len()
    }

    fn constrain(&self, witness: &Values, constraints: &mut Constraints) {
        self.function.constrain(&self.input, &self.output, witness, constraints);
    }
}

impl<'a> Claim<'a> {
    /// The true claim of a key, if the function takes it.
    pub fn of(
        function: &'a dyn OneWayFunction,
        lambda: usize,
        input: &[u8],
        key: &[u8],
    ) -> Option<Self> {
        let mut output = vec![0; function.dimensions().output];
        let witness = function.evaluate(field(lambda), input, key, &mut output)?.to_vec();
        Some(Self { function, lambda, input: input.into(), output, witness })
    }

    /// Each candidate `(input, key)` of a seeded stream.
    pub fn candidates(function: &dyn OneWayFunction) -> impl Iterator<Item = (Vec<u8>, Vec<u8>)> {
        let (Dimensions { input, key, .. }, mut rng) = (function.dimensions(), rng());
        core::iter::repeat_with(move || {
            let mut bytes = vec![0; input + key];
            function.draw(&mut |out| rng.fill_bytes(out), &mut bytes);
            (bytes[..input].into(), bytes[input..].into())
        })
    }

    pub fn random(function: &'a dyn OneWayFunction, lambda: usize) -> Self {
        let valid = |(input, key): (Vec<_>, Vec<_>)| Self::of(function, lambda, &input, &key);
        Self::candidates(function).find_map(valid).unwrap()
    }

    /// Whether the verifier accepts a prover that runs on `witness`. The trees are tiny, which
    /// costs size but no soundness.
    pub fn accepts_proof(&self, statement: &dyn Statement, witness: &[u8]) -> bool {
        let version = Version::v2(Trees::ggm(shape(self.lambda, self.lambda / 4, 0)));
        accepts(Parts { name: "", version, function: self.function }, statement, witness)
    }

    pub fn is_accepted(&self) -> bool {
        self.accepts_proof(self, &self.witness)
    }

    /// The bits that may be wrong without the verifier noticing, among every `step`th.
    pub fn free_bits(&self, step: usize) -> Vec<usize> {
        assert!(self.is_accepted());
        let free = |&bit: &usize| self.accepts_proof(self, &flipped(&self.witness, bit));
        (0..8 * self.witness.len()).step_by(step).filter(free).collect()
    }

    /// Asserts that the verifier notices each wrong bit of the output, among every `step`th.
    pub fn assert_output_is_bound(&self, step: usize) {
        for bit in (0..8 * self.output.len()).step_by(step) {
            let (input, witness) = (self.input.clone(), self.witness.clone());
            let other = Claim { output: flipped(&self.output, bit), input, witness, ..*self };
            assert!(!other.is_accepted(), "output bit {bit}");
        }
    }
}

fn accepts(parts: Parts, statement: &dyn Statement, witness: &[u8]) -> bool {
    let faest = parts.on(Backend::detect());
    let (mu, coins) = (faest.hashes.mu(&[], &[]), SignerCoins { key: witness, rho: &[] });
    let signature = faest.sign(statement, &Witness(witness.into()), &mu, coins);
    faest.verify(statement, &mu, &signature).is_ok()
}

fn flipped(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[bit / 8] ^= 1 << (bit % 8);
    bytes
}

/// Which bits a test of wrong witnesses tries: all at 128 bits, and a sample above.
pub(crate) fn step(lambda: usize, exhaustive: bool) -> usize {
    if exhaustive || lambda == 128 { 1 } else { 131 }
}

fn registered() -> impl Iterator<Item = (Scheme, Parts<'static>)> {
    Scheme::all().filter_map(|scheme| Some((scheme, Parts::of(scheme)?)))
}

/// The tests of each function use toy trees; this one has each set's own trees and transcript.
#[test]
fn every_set_refuses_a_wrong_witness() {
    let mut rng = rng();
    for (scheme, parts) in registered() {
        let (statement, witness) =
            parts.instance(Backend::detect(), &mut |out| rng.fill_bytes(out));
        // A bit of the key, since a zero input would leave a norm of FAEST v2 free.
        let bit = rng.next_u32() as usize % (8 * parts.function.dimensions().key);
        assert!(!accepts(parts, &*statement, &flipped(&witness.0, bit)), "{scheme}, bit {bit}");
    }
}

/// For 128s, 128f, 192s and so on, from the specifications and the corrected tables of the papers.
const SIZES: [(&str, &[usize]); 16] = [
    ("faest-v1", &[5006, 6336, 12744, 16792, 22100, 28400]),
    ("faest-v1-em", &[4566, 5696, 10824, 13912, 20956, 26736]),
    ("faest-ht", &[5006, 6336, 12744, 16792, 22100, 28400]),
    ("faest-ht-em", &[4566, 5696, 10824, 13912, 20956, 26736]),
    ("faest-v2", &[4506, 5924, 11260, 14948, 20696, 26548]),
    ("faest-v2-em", &[3906, 5060, 9340, 12380, 17984, 23476]),
    ("faest-v3", &[4066, 5170, 9410, 11738, 16626, 20856]),
    ("faest-v3-em", &[3466, 4170, 7874, 9818, 14554, 18084]),
    ("faester", &[4594, 6052, 12028, 16100, 21752, 28084]),
    ("faester-em", &[4170, 5444, 10108, 13532, 19744, 26036]),
    ("faest-d7", &[5006, 6336]),
    ("faester-d7", &[4594, 6052]),
    ("mandarain-3", &[2890, 3588, 7132, 8540, 12896, 15220]),
    ("mandarain-4", &[3082, 3876, 7492, 9116, 13408, 16244]),
    ("kumquat-2", &[2555, 3028, 6404, 7436, 11728, 13396]),
    ("kumquat-256", &[2890, 3588, 7180, 8060, 12832, 15092]),
];

#[test]
fn every_set_has_its_published_size() {
    const POINTS: [&str; 6] = ["128s", "128f", "192s", "192f", "256s", "256f"];
    for (scheme, _) in registered() {
        let (group, point) = scheme.name().rsplit_once('-').unwrap();
        let (_, sizes) = SIZES.iter().find(|(name, _)| *name == group).unwrap();
        let column = POINTS.iter().position(|name| *name == point).unwrap();
        assert_eq!(scheme.signature_len(), sizes[column], "{scheme}");
    }
    if cfg!(feature = "all-families") {
        assert_eq!(registered().count(), SIZES.iter().map(|(_, sizes)| sizes.len()).sum::<usize>());
    }
}
