//! The witness and the root seeds of each family, computed without the product's code.

use mpcith::{AnySigningKey, Scheme};
use mpcith_tests::model;
use shake::{ExtendableOutput, Shake128, Shake256};

use crate::algebra::{Fields, pack};
use crate::field::Gf;
use crate::rijndael::{Rijndael, hash, prg};

/// λ/8.
fn seed_len(scheme: Scheme) -> usize {
    12 + 4 * usize::from(scheme.level())
}

fn squeeze<H: ExtendableOutput + Default>(parts: &[&[u8]], len: usize) -> Vec<u8> {
    let mut out = vec![0; len];
    H::digest_xof(parts.concat(), &mut out);
    out
}

/// The public input and the secret key of a VOLE set's one-way function.
fn input_and_key(scheme: Scheme, secret_key: &[u8]) -> (&[u8], &[u8]) {
    let size = seed_len(scheme);
    secret_key.split_at(if scheme.family() == "kumquat" { size } else { secret_key.len() - size })
}

/// A piece of the witness, and then other values that computing the witness goes through.
pub fn of_witness(key: &AnySigningKey) -> Vec<Vec<u8>> {
    let (scheme, secret) = (key.scheme(), key.to_bytes());
    let size = seed_len(scheme);
    match scheme.family() {
        // These keys end with their witness.
        "kumquat" | "sdith-v1" | "sdith-v3" | "mqom-v3" => vec![secret[secret.len() - 16..].into()],
        "sdith" | "sdith-ht" => vec![sdith_q(scheme.name(), &secret)],
        // The stream of α, K and E_R.
        "mirith" | "mirith-hypercube" => {
            let stream = squeeze::<Shake256>(&[&vec![0; 2 * size], &secret[..size]], 256);
            vec![stream[..16].into(), stream]
        }
        "mandarain" => vec![rain_first_inverse(scheme, &secret)],
        _ => aes_states(scheme, &secret),
    }
}

/// The first block's states after ShiftRows, from round 2 on, which every version has in its
/// witness; then that of round 1, and the round keys if they are secret.
fn aes_states(scheme: Scheme, secret_key: &[u8]) -> Vec<Vec<u8>> {
    let ((input, key), even_mansour) =
        (input_and_key(scheme, secret_key), scheme.name().contains("-em-"));
    let (cipher_key, block) = if even_mansour { (input, key) } else { (key, &input[..16]) };
    let cipher = Rijndael::new(cipher_key, block.len());
    let mut states = cipher.encrypt(block).0;
    states.rotate_left(1);
    states.extend((!even_mansour).then_some(cipher.expanded_key));
    states
}

/// `t_1 = 1 / (input + key + c_1)`.
fn rain_first_inverse(scheme: Scheme, secret_key: &[u8]) -> Vec<u8> {
    let (input, key) = input_and_key(scheme, secret_key);
    let (lambda, rounds) = (8 * key.len(), scheme.name().split('-').nth(1).unwrap());
    let name = format!("Rain-{lambda}-{rounds}");
    let mut constant = squeeze::<Shake256>(&[name.as_bytes()], key.len());
    constant.reverse();
    let sum = Gf::new(lambda, input) + Gf::new(lambda, key) + Gf::new(lambda, &constant);
    // The power 2^(λ-1) - 1, squared.
    let root = (2..lambda).fold(sum, |power, _| power * power * sum);
    (root * root).to_bytes()
}

/// The start of the first chunk's Q, whose roots are the places where x is not zero.
fn sdith_q(name: &str, secret_key: &[u8]) -> Vec<u8> {
    let (bits, len, weight) = match name.rsplit('-').nth(1).unwrap() {
        "m1280" => (11, 1280_u16, 132),
        "m1536" => (8, 256, 20),
        "m256" => (8, 256, 80),
        _ => (8, 242, 87),
    };
    let framed_name = model::frame(&[name.as_bytes()]);
    let stream = squeeze::<Shake128>(&[b"mpcith sdith\x01x", &framed_name, secret_key], 4096);
    let mut positions = Vec::new();
    for &pair in stream.as_chunks().0 {
        let position = u16::from_le_bytes(pair) % len.next_power_of_two();
        if position < len && !positions.contains(&position) {
            positions.push(position);
        }
    }
    let q = Fields { bits, degree: 1 }.with_roots(positions.into_iter().take(weight));
    pack(&q, bits)[..16].into()
}

/// What a signer makes of its coins.
pub struct Seeds {
    /// The root of the first tree, and then other roots and what they come from.
    pub secret: Vec<Vec<u8>>,
    /// The IV or the salt, which the signature shows.
    pub public: Vec<u8>,
}

impl Seeds {
    /// From the fields of a derivation of coins. Precomputation has no message.
    pub fn new(key: &AnySigningKey, message: Option<&[u8]>, fields: &[&[u8]]) -> Self {
        let (family, size) = (key.scheme().family(), seed_len(key.scheme()));
        let mut coins = vec![0; 12 * size];
        model::derive(fields)(&mut coins);
        if family == "mqom-v3" {
            return Self {
                secret: vec![coins[..size].into()],
                public: coins[size..2 * size].into(),
            };
        }
        if !family.starts_with("sdith") && !family.starts_with("mirith") {
            return Self::vole(key, message, &coins);
        }
        if family == "sdith-v3" {
            return Self {
                secret: vec![coins[size..2 * size].into()],
                public: coins[..size].into(),
            };
        }
        let (salt, seeds) = coins.split_at(2 * size);
        let mut secret: Vec<_> = seeds.chunks(size).map(<[u8]>::to_vec).collect();
        if family.starts_with("mirith") {
            let roots = seeds.chunks(size).map(|seed| squeeze::<Shake256>(&[salt, seed], size));
            secret = roots.chain(secret).collect();
        }
        Self { secret, public: salt.into() }
    }

    /// `root ‖ iv = H3(key ‖ μ ‖ ρ)`, with each version's additions.
    fn vole(key: &AnySigningKey, message: Option<&[u8]>, coins: &[u8]) -> Self {
        let (scheme, secret_key) = (key.scheme(), key.to_bytes());
        let (name, size) = (scheme.name(), seed_len(scheme));
        let is = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        let label = [&[name.len() as u8], name.as_bytes()].concat();
        let label = if is(&["faest-ht"]) { &label[..] } else { &[] };
        let attempt: &[u8] = if is(&["faester", "mandarain", "kumquat"]) { &[0; 8] } else { &[] };
        let domain = if is(&["faest-v2", "faest-v3"]) { 8 } else { 1 };

        let mu = |m| hash(8 * size, &[label, key.as_ref().as_bytes(), m], domain, 2 * size);
        let mu = message.map(mu).unwrap_or_default();
        let rho = &coins[..if message.is_some() { size } else { 2 * size }];
        let owf_key = input_and_key(scheme, &secret_key).1;
        let mut root = hash(8 * size, &[label, owf_key, &mu, rho, attempt], 3, size + 16);
        let iv = root.split_off(size);

        let mut secret = Vec::new();
        if is(&["faest-v1", "faest-ht", "faest-d7"]) {
            secret.extend(prg(&root, &iv, 8 * size).chunks(size).map(<[u8]>::to_vec));
        }
        secret.extend([root, rho.into()]);
        Self { secret, public: iv }
    }
}
