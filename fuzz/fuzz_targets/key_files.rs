//! Keys as PEM, DER and single lines, plain and encrypted. What loads must survive being written.
//! Lists of them too, ours and OpenSSH's.
#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;

use mpcith::file::KeyList;
use mpcith::pkcs8::der::{Decode, pem};
use mpcith::pkcs8::pkcs5::pbes2::{Kdf, Parameters};
use mpcith::pkcs8::pkcs5::scrypt;
use mpcith::pkcs8::{
    DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey,
    EncryptedPrivateKeyInfoRef, LineEnding, PrivateKeyInfoRef,
};
use mpcith::{AnySigningKey, AnyVerifyingKey, ssh, stored};
use mpcith_fuzz::{key, quick_sets};

const PASSPHRASE: &str = "passphrase";

static SSH_KEY: LazyLock<AnyVerifyingKey> =
    LazyLock::new(|| key(quick_sets().next().unwrap()).as_ref().clone());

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
    let (ours, line) = (&*SSH_KEY, ssh::public_line(&SSH_KEY));
    let blob = &[
        &[0, 0, 0, 28][..],
        ssh::type_of(ours.scheme()).as_bytes(),
        &[0, 0, 0, 32],
        ours.as_bytes(),
    ]
    .concat();
    seeds.extend([
        format!("@revoked {ours} lost\n@expires=2030-12-31 {}", ours.to_pem()).into(),
        format!("\"a b\",!c* namespaces=\"git,f?le\",valid-after=\"20240101Z\" {line}").into(),
        format!("# Lost\r\n{line} laptop\r\n").into(),
        [&b"SSHKRL\n\0\0\0\0\x01"[..], &[0; 32], &[2, 0, 0, 0, 72, 0, 0, 0, 68], blob].concat(),
    ]);
    seeds
}

/// Whether the file allows or revokes [`SSH_KEY`].
fn check_ssh_lists(data: &[u8], text: &str) -> bool {
    let _ = (ssh::without_our_lines(data), ssh::is_our_public_line(text));
    let signers = ssh::signers(text, &SSH_KEY).into_iter().filter_map(|(_, signer)| signer.ok());
    let verdicts: Vec<_> = signers.map(|it| it.names("me") | it.allows("git")).collect();
    let base64 = ssh::public_line(&SSH_KEY).split_off(ssh::type_of(SSH_KEY.scheme()).len() + 1);
    assert!(verdicts.is_empty() || text.contains(&base64));
    !verdicts.is_empty() | (ssh::is_revoked(data, &SSH_KEY) == Ok(true))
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
    let list = text.parse::<KeyList>();
    for key in &public {
        let at_the_end_of_time = list.as_ref().unwrap().find(key.fingerprint(), u64::MAX);
        assert_eq!(at_the_end_of_time, Ok(key), "a revoked or dated key was given out");
    }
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
    check_ssh_lists(data, &text) || list.is_ok() || !public.is_empty()
}

mpcith_fuzz::target!(seeds, check);
