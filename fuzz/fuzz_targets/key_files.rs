//! Keys as PEM, DER and single lines, plain and encrypted. What loads must survive being written.
#![cfg_attr(fuzzing, no_main)]

use mpcith::pkcs8::der::{Decode, pem};
use mpcith::pkcs8::pkcs5::pbes2::{Kdf, Parameters};
use mpcith::pkcs8::pkcs5::scrypt;
use mpcith::pkcs8::{
    DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey,
    EncryptedPrivateKeyInfoRef, LineEnding, PrivateKeyInfoRef,
};
use mpcith::{AnySigningKey, AnyVerifyingKey, stored};
use mpcith_fuzz::{key, quick_sets};

const PASSPHRASE: &str = "passphrase";

fn seeds() -> Vec<Vec<u8>> {
    let scrypt_cost = scrypt::Params::new(2, 1, 1).unwrap();
    let settings = [
        Parameters::generate_scrypt_aes256cbc(scrypt_cost, &[1; 16], [2; 16]).unwrap(),
        Parameters::generate_pbkdf2_sha256_aes256cbc(2, &[1; 16], [2; 16]).unwrap(),
    ];
    let mut seeds = Vec::new();
    for (i, key) in quick_sets().map(key).enumerate() {
        let (public, der) = (key.as_ref(), key.to_pkcs8_der().unwrap());
        let info: PrivateKeyInfoRef = der.decode_msg().unwrap();
        let encrypted = info.encrypt_with_params(settings[i % 2].clone(), PASSPHRASE).unwrap();
        seeds.extend([
            der.as_bytes().into(),
            encrypted.as_bytes().into(),
            public.to_public_key_der().unwrap().into_vec(),
            key.to_pem().as_bytes().into(),
            format!("\u{feff}# Two keys\r\n{public} note\n{}", public.to_pem()).into(),
            format!("{:?}", format!("{public} was {public}\n{}", public.to_pem())).into(),
            format!("\u{feff}{public}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ]);
    }
    seeds
}

/// The library refuses absurd costs, but allows some that take seconds.
fn is_cheap(der: &[u8]) -> bool {
    let info = EncryptedPrivateKeyInfoRef::from_der(der).unwrap();
    match &info.encryption_algorithm.pbes2().unwrap().kdf {
        Kdf::Scrypt(cost) => {
            cost.cost_parameter * u64::from(cost.block_size) * u64::from(cost.parallelization) < 999
        }
        Kdf::Pbkdf2(cost) => cost.iteration_count < 999,
        _ => true,
    }
}

/// Mutated base64 seldom gives near-valid DER, so the armour is put on here.
fn unlock(der: &[u8]) -> Option<AnySigningKey> {
    let text = pem::encode_string("ENCRYPTED PRIVATE KEY", LineEnding::LF, der).ok()?;
    AnySigningKey::check_encrypted_pem(&text).ok()?;
    is_cheap(der).then(|| AnySigningKey::from_encrypted_pem(&text, PASSPHRASE).ok())?
}

fn check(data: &[u8]) -> bool {
    let Ok(text) = stored::text(data) else { return false };
    let _ = (stored::foreign_label(&text), stored::reveals_secret_key(&text));
    let secret = [
        AnySigningKey::from_pem(&text).ok().inspect(|_| {
            assert!(stored::count_secret_keys(&text) > 0, "an output could replace this key");
        }),
        AnySigningKey::from_pkcs8_der(data).ok(),
        unlock(data),
    ];
    let mut public = AnyVerifyingKey::all_from_pem(&text).unwrap_or_default();
    public.extend(AnyVerifyingKey::from_public_key_der(data));
    public.extend(text.parse());

    for key in secret.iter().flatten() {
        assert_eq!(&AnySigningKey::from_pem(&key.to_pem()).unwrap(), key);
        public.push(key.as_ref().clone());
    }
    for key in &public {
        assert_eq!(&AnyVerifyingKey::from_pem(&key.to_pem()).unwrap(), key);
        assert_eq!(&key.to_string().parse::<AnyVerifyingKey>().unwrap(), key);
    }
    !public.is_empty()
}

mpcith_fuzz::target!(seeds, check);
