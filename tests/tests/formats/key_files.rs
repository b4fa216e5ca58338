//! PKCS#8, SubjectPublicKeyInfo and one-line keys.

use mpcith::faest_v2::Faest128s;
use mpcith::pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef};
use mpcith::pkcs8::der::{Decode, Encode, pem};
use mpcith::pkcs8::pkcs5::pbes2::{Kdf, Parameters, ScryptParams};
use mpcith::pkcs8::{
    DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey,
    EncryptedPrivateKeyInfoRef, LineEnding, PrivateKeyInfoRef,
};
use mpcith::signature::Keypair;
use mpcith::{
    AnySigningKey, AnyVerifyingKey, Error, Kind, SigningKey, VerifyingKey, pkcs8, stored,
};

use crate::{flattened, key, untidy};

fn armored(label: &str, der: &[u8]) -> String {
    pem::encode_string(label, LineEnding::LF, der).unwrap()
}

/// The key under cheap settings, as `openssl pkcs8 -topk8` might leave it.
fn locked_with_pbkdf2() -> (Parameters, String) {
    let settings = Parameters::generate_pbkdf2_sha256_aes128cbc(2, b"salt", [1; 16]).unwrap();
    let der = key().to_pkcs8_der().unwrap();
    let info = PrivateKeyInfoRef::from_der(der.as_bytes()).unwrap();
    let locked = info.encrypt_with_params(settings.clone(), "right").unwrap();
    (settings, armored("ENCRYPTED PRIVATE KEY", locked.as_bytes()))
}

#[test]
fn untidy_text_loads_by_every_route() {
    let untidy = |text: &str| [untidy(text).into(), flattened(text)].concat();
    let (key, public) = (key(), key().verifying_key());
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in untidy(&key.to_pem()) {
        std::fs::write(&file, &text).unwrap();
        assert_eq!(SigningKey::from_pem(&text).unwrap(), key);
        assert_eq!(SigningKey::from_pkcs8_pem(&text).unwrap(), key);
        assert_eq!(SigningKey::read_pkcs8_pem_file(&file).unwrap(), key);
    }
    for text in untidy(&locked_with_pbkdf2().1) {
        assert_eq!(SigningKey::from_encrypted_pem(&text, "right").unwrap(), key);
        assert_eq!(SigningKey::from_pkcs8_encrypted_pem(&text, "right").unwrap(), key);
    }
    for text in [untidy(&public.to_pem()), untidy(&format!("{public}\n"))].concat() {
        std::fs::write(&file, &text).unwrap();
        assert_eq!(VerifyingKey::from_pem(&text).unwrap(), public);
        assert_eq!(VerifyingKey::from_public_key_pem(&text).unwrap(), public);
        assert_eq!(VerifyingKey::read_public_key_pem_file(&file).unwrap(), public);
    }
}

#[test]
fn a_file_may_have_latin_1_above_its_armour() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let write = |pem: &str| std::fs::write(&file, [b"Ren\xe9e\n", pem.as_bytes()].concat());
    write(&key().to_pem()).unwrap();
    assert_eq!(SigningKey::read_pkcs8_pem_file(&file), Ok(key()));
    write(&key().verifying_key().to_pem()).unwrap();
    assert_eq!(VerifyingKey::read_public_key_pem_file(&file), Ok(key().verifying_key()));
}

#[test]
fn a_file_may_be_utf_16_or_der() {
    let (file, public) = (tempfile::NamedTempFile::new().unwrap(), key().verifying_key());
    let forms = |pem: &str| {
        let wide = |order| format!("\u{feff}{pem}").encode_utf16().flat_map(order).collect();
        let orders: [fn(u16) -> [u8; 2]; 2] = [u16::to_le_bytes, u16::to_be_bytes];
        orders.map(wide).into_iter().chain([pem::decode_vec(pem.as_bytes()).unwrap().1])
    };
    for bytes in forms(&key().to_pem()) {
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(SigningKey::read_pkcs8_pem_file(&file), Ok(key()));
    }
    for bytes in forms(&public.to_pem()) {
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(VerifyingKey::read_public_key_pem_file(&file).unwrap(), public);
    }
}

#[test]
fn a_secret_key_may_follow_other_text_on_its_line() {
    let pem = key().to_pem();
    for text in [format!("export KEY=\"{}\"", *pem), format!("{{\"key\": {:?}}}", *pem)] {
        assert_eq!(SigningKey::from_pem(&text), Ok(key()));
    }
    assert_eq!(
        AnySigningKey::from_pem(&format!("# {}", *pem)),
        Err(Error::NotFound(Kind::SecretKey))
    );
}

#[test]
fn a_second_secret_key_is_an_error_unless_it_follows_other_text() {
    let (pem, other) = (key().to_pem(), key().scheme().signing_key_from_seed(&[1; 32]).to_pem());
    let load = |lead: &str| SigningKey::from_pem(&format!("{}{lead}{}", *pem, *other));
    assert_eq!(load("before: "), Ok(key()));
    assert!(matches!(load(""), Err(Error::Malformed(_))));
}

#[test]
fn every_route_takes_one_mebibyte_and_no_more() {
    let (file, public) = (tempfile::NamedTempFile::new().unwrap(), key().verifying_key());
    for (len, fits) in [(1 << 20, true), ((1 << 20) + 1, false)] {
        let padded = |with: &str| public.to_string() + &with.repeat(len - public.to_string().len());
        std::fs::write(&file, padded(" ")).unwrap();
        assert_eq!(AnyVerifyingKey::read_public_key_pem_file(&file).is_ok(), fits);
        assert_eq!(stored::text(padded(" ").as_bytes()).is_ok(), fits);
        assert_eq!(padded("!").parse::<AnyVerifyingKey>() != Err(Error::TooLarge), fits);
    }
}

fn tlv(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let contents = parts.concat();
    let long = if contents.len() > 127 { &[0x81][..] } else { &[] };
    [&[tag], long, &[contents.len() as u8], &contents].concat()
}

#[test]
fn a_whole_key_in_another_dialect_is_unsupported_and_a_cut_one_is_damaged() {
    let (der, secret) = (key().to_pkcs8_der().unwrap(), key().to_bytes());
    let (fields, version) = (&der.as_bytes()[2..], &[2, 1, 0][..]);
    let (algorithm, field) = fields[3..].split_at(15);
    let public = tlv(3, &[&[0], key().verifying_key().as_bytes()]);
    let settings = locked_with_pbkdf2().0;
    for der in [
        tlv(0x30, &[version, algorithm, &tlv(4, &[&secret])]),
        tlv(0x30, &[version, algorithm, &tlv(4, &[&tlv(4, &[&secret, &secret])])]),
        tlv(0x30, &[&[2, 1, 1], algorithm, field, &tlv(0xa1, &[&public])]),
        [&[0x30, 0x80], fields, &[0, 0]].concat(),
        [&[0x30, 0x82, 0, fields.len() as u8], fields].concat(),
    ] {
        let load = |der| AnySigningKey::from_pem(&stored::text(der).unwrap());
        assert!(matches!(load(&der), Err(Error::Unsupported(_))), "{der:x?}");
        assert!(matches!(load(&der[..der.len() - 1]), Err(Error::Malformed(_))));

        let info = EncryptedPrivateKeyInfoRef {
            encryption_algorithm: settings.clone().into(),
            encrypted_data: OctetStringRef::new(settings.encrypt("right", &der).unwrap().leak())
                .unwrap(),
        };
        let locked = armored("ENCRYPTED PRIVATE KEY", &info.to_der().unwrap());
        assert_eq!(AnySigningKey::from_encrypted_pem(&locked, "right"), load(&der));
    }
    let cut_inside = tlv(0x30, &[version, algorithm, &field[..field.len() - 1]]);
    let loaded = AnySigningKey::from_pem(&armored("PRIVATE KEY", &cut_inside));
    assert!(matches!(loaded, Err(Error::Malformed(_))));
}

#[test]
fn der_is_taken_for_a_key_only_if_it_starts_like_one() {
    let is_public = |first: &[u8], tag| {
        let der = tlv(0x30, &[&tlv(0x30, &[first]), &tlv(tag, &[&[0; 4]])]);
        stored::text(&der).unwrap().starts_with("-----BEGIN PUBLIC KEY")
    };
    let (oid, integer, bit_string, octet_string) =
        (key().scheme().oid().to_der().unwrap(), 2, 3, 4);
    assert!(is_public(&oid, bit_string) && is_public(&oid, octet_string));
    assert!(!is_public(&oid, integer) && !is_public(&tlv(integer, &[&[1]]), bit_string));
}

#[test]
fn another_cipher_is_unsupported_before_a_passphrase_is_wanted() {
    let oid = |text: &str| text.parse::<pkcs8::ObjectIdentifier>().unwrap().to_der().unwrap();
    let algorithm = |name, parameters: &[u8]| tlv(0x30, &[&oid(name), parameters]);
    let check = |salt: usize, prf: &[u8], cipher: &[u8], len: usize| {
        let cost = tlv(0x30, &[&tlv(4, &[&vec![1; salt]]), &[2, 1, 2], prf]);
        let steps = tlv(0x30, &[&algorithm("1.2.840.113549.1.5.12", &cost), cipher]);
        let der =
            tlv(0x30, &[&algorithm("1.2.840.113549.1.5.13", &steps), &tlv(4, &[&vec![0; len]])]);
        AnySigningKey::check_encrypted_pem(&stored::text(&der).unwrap())
    };
    let sha256 = algorithm("1.2.840.113549.2.9", &[5, 0]);
    let cbc = algorithm("2.16.840.1.101.3.4.1.42", &tlv(4, &[&[0; 16]]));
    let gcm =
        algorithm("2.16.840.1.101.3.4.1.46", &tlv(0x30, &[&tlv(4, &[&[0; 12]]), &[2, 1, 16]]));
    let des = algorithm("1.2.840.113549.3.7", &tlv(4, &[&[0; 8]]));
    assert_eq!(check(32, &sha256, &cbc, 64), Ok(()));
    assert!(matches!(check(32, &sha256, &cbc, 63), Err(Error::Malformed(_))));
    for (salt, prf, cipher) in
        [(33, &sha256[..], &cbc), (16, &[], &cbc), (16, &sha256, &gcm), (16, &sha256, &des)]
    {
        assert!(matches!(check(salt, prf, cipher, 64), Err(Error::Unsupported(_))));
    }
}

#[test]
fn faest_v2_keys_have_bouncy_castles_layout() {
    let (key, oid) = (key(), "300d060b2b0601040181b01a020c02");
    let (secret, public) = (hex::encode(&*key.to_bytes()), hex::encode(key.verifying_key()));
    let der = key.to_pkcs8_der().unwrap();
    assert_eq!(hex::encode(der.as_bytes()), format!("3036020100{oid}04220420{secret}"));
    let der = key.verifying_key().to_public_key_der().unwrap();
    assert_eq!(hex::encode(der.as_bytes()), format!("3034{oid}0323000420{public}"));
}

#[test]
fn no_prefix_of_a_key_loads() {
    let (secret, public) = (key().to_pem(), key().verifying_key());
    for len in 0..secret.trim_end().len() {
        assert!(AnySigningKey::from_pem(&secret[..len]).is_err(), "{len}");
    }
    for text in [public.to_pem(), public.to_string()] {
        for len in 0..text.trim_end().len() {
            assert!(AnyVerifyingKey::from_pem(&text[..len]).is_err(), "{len}");
        }
    }
    assert_eq!(AnySigningKey::from_pem(&secret[..60]), Err(Error::Truncated));
    assert_eq!(AnySigningKey::from_pem(&public.to_pem()[..60]), Err(Error::Truncated));
}

#[test]
fn errors_name_their_cause() {
    let (secret, public) = (key().to_pem(), key().verifying_key());
    let found = |error| match error {
        Error::WrongKind { found, .. } => found,
        other => panic!("{other:?}"),
    };
    assert_eq!(found(AnySigningKey::from_pem(&public.to_pem()).unwrap_err()), Kind::PublicKey);
    assert_eq!(found(AnyVerifyingKey::from_pem(&secret).unwrap_err()), Kind::SecretKey);
    let locked = locked_with_pbkdf2().1;
    assert_eq!(found(AnySigningKey::from_pem(&locked).unwrap_err()), Kind::EncryptedSecretKey);
    let both = public.to_pem() + &secret;
    assert_eq!(found(AnySigningKey::check_encrypted_pem(&both).unwrap_err()), Kind::SecretKey);

    let (line, load) = (public.to_string(), AnyVerifyingKey::from_pem);
    assert_eq!(load("hello"), Err(Error::NotFound(Kind::PublicKey)));
    assert_eq!(load(&line.replace("pk1", "pk2")), Err(Error::NewerVersion));
    assert_eq!(load(&line.replace("v2", "v9")), Err(Error::UnknownScheme("faest-v9-128f".into())));
    assert_eq!(load(&(public.to_pem() + &" ".repeat(1 << 20))), Err(Error::TooLarge));
    assert!(matches!(load(&public.to_pem().repeat(2)), Err(Error::Malformed(_))));
}

#[test]
fn the_traits_of_pkcs8_name_the_cause_too() {
    let unknown = |oid| pkcs8::spki::Error::OidUnknown { oid };
    let (ours, theirs) = (key().scheme().oid(), "1.3.101.112".parse().unwrap());
    let read = SigningKey::<Faest128s>::from_pkcs8_pem(&key().to_pem());
    assert_eq!(read, Err(unknown(ours).into()));

    let der = key().to_pkcs8_der().unwrap();
    let mut info = PrivateKeyInfoRef::from_der(der.as_bytes()).unwrap();
    info.algorithm.oid = theirs;
    assert_eq!(AnySigningKey::from_pkcs8_der(&info.to_der().unwrap()), Err(unknown(theirs).into()));

    let read = AnySigningKey::from_pkcs8_encrypted_pem(&locked_with_pbkdf2().1, "wrong");
    assert_eq!(read, Err(pkcs8::pkcs5::Error::DecryptFailed.into()));
}

#[test]
fn only_a_block_that_starts_its_line_is_named_as_another_programs() {
    let block = armored("CERTIFICATE", b"any");
    assert_eq!(stored::foreign_label(&block), Some("CERTIFICATE"));
    assert_eq!(stored::foreign_label(&format!("# {block}")), None);
}

#[test]
fn a_secret_key_is_noticed_in_any_form_and_a_mention_of_one_is_not() {
    let mut der = key().to_pkcs8_der().unwrap().as_bytes().to_vec();
    der[24..27].copy_from_slice(&[0xfb, 0xff, 0xff]);
    let pem = armored("PRIVATE KEY", &der);
    let body = pem.lines().nth(1).unwrap();
    assert_eq!(&body[32..34], "+/");
    assert!((40..=body.len()).all(|len| stored::reveals_secret_key(&body[..len])));
    for (text, reveals) in [
        (armored("OPENSSH PRIVATE KEY", &[0; 48]), true),
        ("mpcith-sk1:faest-v2-128f:short".into(), true),
        ("it starts with -----BEGIN PRIVATE KEY-----".into(), false),
        (key().verifying_key().to_pem(), false),
    ] {
        assert_eq!(stored::reveals_secret_key(&text), reveals, "{text}");
    }
}

#[test]
fn a_list_drops_no_key_silently_and_trusts_none_that_is_commented_out() {
    let public = key().verifying_key();
    let commented = format!("# {public}\n# {}", public.to_pem().replace('\n', "\n# "));
    assert_eq!(AnyVerifyingKey::all_from_pem(&commented), Err(Error::NotFound(Kind::PublicKey)));
    for broken in [&public.to_string()[..40], &public.to_pem()[..40], "-----BEGIN PUB"] {
        assert!(AnyVerifyingKey::all_from_pem(&format!("{public}\n{broken}\n")).is_err());
    }
}

#[test]
fn the_other_fields_of_pkcs8_are_checked() {
    let (der, public) = (key().to_pkcs8_der().unwrap(), key().verifying_key());
    let info = PrivateKeyInfoRef::from_der(der.as_bytes()).unwrap();
    let stating = |bytes| {
        let public_key = Some(BitStringRef::from_bytes(bytes).unwrap());
        SigningKey::try_from(PrivateKeyInfoRef { public_key, ..info.clone() })
    };
    assert_eq!(stating(public.as_bytes()), Ok(key()));
    assert_eq!(stating(&[0; 32]), Err(Error::InvalidKey));

    let mut other = info.clone();
    other.algorithm.parameters = Some(AnyRef::NULL);
    assert!(matches!(AnySigningKey::try_from(other.clone()), Err(Error::Unsupported(_))));
    other.algorithm.oid = "1.3.101.112".parse().unwrap();
    assert_eq!(AnySigningKey::try_from(other), Err(Error::UnknownScheme("1.3.101.112".into())));
}

/// Among this many, some wrong passphrases give valid padding.
#[test]
fn every_wrong_passphrase_is_called_one() {
    let locked = locked_with_pbkdf2().1;
    for guess in 0..2000_u32 {
        let result = AnySigningKey::from_encrypted_pem(&locked, guess.to_le_bytes());
        assert_eq!(result, Err(Error::WrongPassphrase));
    }
}

#[test]
fn absurd_passphrase_settings_are_refused() {
    let settings = locked_with_pbkdf2().0;
    let locked = |kdf| {
        let info = EncryptedPrivateKeyInfoRef {
            encryption_algorithm: Parameters { kdf, ..settings.clone() }.into(),
            encrypted_data: OctetStringRef::new(&[0; 64]).unwrap(),
        };
        armored("ENCRYPTED PRIVATE KEY", &info.to_der().unwrap())
    };
    let unlock = |text: String| {
        let error = AnySigningKey::from_encrypted_pem(&text, "any").unwrap_err();
        let theirs = AnySigningKey::from_pkcs8_encrypted_pem(&text, "any").unwrap_err();
        assert_eq!(theirs == pkcs8::Error::ParametersMalformed, error == Error::TooCostly);
        error
    };
    let mut pbkdf2 = *settings.kdf.pbkdf2().unwrap();
    let salt = pbkdf2.salt;
    let scrypt = |cost_parameter, block_size, parallelization| {
        let key_length = None;
        locked(Kdf::Scrypt(ScryptParams {
            salt,
            cost_parameter,
            block_size,
            parallelization,
            key_length,
        }))
    };
    assert_eq!(unlock(scrypt(16, 8, 1)), Error::WrongPassphrase);
    assert_eq!(AnySigningKey::check_encrypted_pem(&scrypt(1 << 18, 8, 4)), Ok(()));
    for (n, r, p) in [(1 << 19, 8, 1), (1 << 63, 8, 1), (1 << 17, 8, 9), (2, 1000, 1000)] {
        assert_eq!(unlock(scrypt(n, r, p)), Error::TooCostly);
    }
    for (n, r, p) in [(0, 8, 1), (3, 8, 1), (16, 0, 1), (16, 8, 0), (1 << 63, 0, 0)] {
        assert!(matches!(unlock(scrypt(n, r, p)), Error::Malformed(_)));
    }
    pbkdf2.iteration_count = 50_000_000;
    assert_eq!(unlock(locked(pbkdf2.into())), Error::TooCostly);
}
