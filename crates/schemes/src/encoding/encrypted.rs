//! Secret keys under a passphrase: PKCS#8 with PBES2 (RFC 8018) and scrypt (RFC 7914).

use alloc::{string::String, vec::Vec};

use mpcith_field::Secret;
use pkcs8::der::{Decode, pem::PemLabel};
use pkcs8::pkcs5::pbes2::{EncryptionScheme, Kdf, Parameters, Pbkdf2Prf};
use pkcs8::pkcs5::{self, scrypt};
use pkcs8::{EncodePrivateKey, EncryptedPrivateKeyInfoRef, LineEnding, PrivateKeyInfoRef};
use signature::rand_core::TryCryptoRng;

use super::armor;
use super::outline::{DAMAGED, diagnose};
use crate::{Error, Kind, SchemeChoice, SigningKey, coins};

/// scrypt's N is 2^17 and its r is 8, which takes 128 MiB.
const LOG_N: u8 = 17;
const R: u32 = 8;

const MEMORY_LIMIT: u128 = 256 << 20;
/// The memory that scrypt fills over all of its p passes.
const SCRYPT_WORK_LIMIT: u128 = 4 * MEMORY_LIMIT;
const PBKDF2_ITERATION_LIMIT: u32 = 10_000_000;

const OTHER_ENCRYPTION: &str = "a key whose encryption is not AES-CBC under scrypt or \
                                PBKDF2-SHA-2, with a salt of at most 32 bytes";
const UNSUPPORTED: Error = Error::Unsupported(OTHER_ENCRYPTION);

impl<P: SchemeChoice> SigningKey<P> {
    /// The key as encrypted PKCS#8: AES-256-CBC under a key from scrypt, which takes 128 MiB.
    ///
    /// ```
    /// # use mpcith::{SigningKey, faest_v2::Faest128f};
    /// let key = SigningKey::<Faest128f>::try_generate(&mut getrandom::SysRng)?;
    /// let pem = key.to_encrypted_pem(&mut getrandom::SysRng, "correct horse")?;
    /// assert_eq!(SigningKey::from_encrypted_pem(&pem, "correct horse")?, key);
    /// # Ok::<(), mpcith::Error>(())
    /// ```
    pub fn to_encrypted_pem<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        passphrase: impl AsRef<[u8]>,
    ) -> Result<String, Error> {
        let entropy = coins::entropy(rng)?;
        let (salt, iv) = (&entropy[..16], core::array::from_fn(|i| entropy[16 + i]));
        let cost = scrypt::Params::new(LOG_N, R, 1).map_err(|_| Error::TooCostly)?;
        let settings = Parameters::generate_scrypt_aes256cbc(cost, salt, iv);
        let settings = settings.expect("the salt is short enough");
        check_memory(&settings.kdf)?;
        let encrypt = || -> pkcs8::Result<_> {
            let plain = self.to_pkcs8_der()?;
            let info: PrivateKeyInfoRef<'_> = plain.decode_msg()?;
            let encrypted = info.encrypt_with_params(settings, passphrase)?;
            Ok(encrypted.to_pem(EncryptedPrivateKeyInfoRef::PEM_LABEL, LineEnding::LF)?)
        };
        Ok(encrypt().expect("the settings are valid and a key is small").as_str().into())
    }

    /// Unlocks an encrypted PKCS#8 key, in text as untidy as [`Self::from_pem`] takes. Settings
    /// that would take over 256 MiB are refused before any work is done.
    pub fn from_encrypted_pem(text: &str, passphrase: impl AsRef<[u8]>) -> Result<Self, Error> {
        let der = armor::decode(armor::find_block(text, Kind::EncryptedSecretKey)?)?;
        Self::from_encrypted_der(&der, passphrase.as_ref())
    }

    /// Finds what can be found wrong with an encrypted key before anyone is asked for a passphrase.
    #[doc(hidden)]
    pub fn check_encrypted_pem(text: &str) -> Result<(), Error> {
        parse(&armor::decode(armor::find_block(text, Kind::EncryptedSecretKey)?)?).map(drop)
    }

    pub(super) fn from_encrypted_der(der: &[u8], passphrase: &[u8]) -> Result<Self, Error> {
        let (settings, mut buffer) = parse(der)?;
        check_memory(&settings.kdf)?;
        let plain =
            settings.decrypt_in_place(passphrase, &mut buffer).map_err(|error| match error {
                pkcs5::Error::DecryptFailed | pkcs5::Error::EncryptFailed => Error::WrongPassphrase,
                _ => UNSUPPORTED,
            })?;
        // One wrong passphrase in 256 gives valid padding, but not a whole structure.
        Self::from_der(plain).map_err(|error| match error {
            Error::Malformed(_) => Error::WrongPassphrase,
            _ => error,
        })
    }
}

/// `scrypt` aborts the process if it gets no memory, so ask for as much first.
fn check_memory(kdf: &Kdf) -> Result<(), Error> {
    const BESIDE_THE_TABLE: u64 = 2 << 20;
    let Kdf::Scrypt(cost) = kdf else { return Ok(()) };
    let len = 128 * u64::from(cost.block_size) * cost.cost_parameter + BESIDE_THE_TABLE;
    let mut trial = Vec::<u8>::new();
    let granted = usize::try_from(len).is_ok_and(|len| trial.try_reserve_exact(len).is_ok());
    // The compiler may otherwise assume that memory which nobody uses is there.
    core::hint::black_box(&trial);
    granted.then_some(()).ok_or(Error::OutOfMemory)
}

/// The settings, once they are known to be affordable, and the ciphertext.
fn parse(der: &[u8]) -> Result<(Parameters, Secret), Error> {
    let info = EncryptedPrivateKeyInfoRef::from_der(der);
    let info = info.map_err(|_| diagnose(der, OTHER_ENCRYPTION))?;
    let settings = info.encryption_algorithm.pbes2().ok_or(UNSUPPORTED)?;
    let affordable = match &settings.kdf {
        Kdf::Pbkdf2(cost) if cost.prf == Pbkdf2Prf::HmacWithSha1 => return Err(UNSUPPORTED),
        Kdf::Pbkdf2(cost) => cost.iteration_count <= PBKDF2_ITERATION_LIMIT,
        Kdf::Scrypt(cost) => {
            let (n, p) = (u128::from(cost.cost_parameter), u128::from(cost.parallelization));
            let block = 128 * u128::from(cost.block_size);
            // `pkcs5` panics when N is zero.
            if !n.is_power_of_two() || block == 0 || p == 0 {
                return Err(DAMAGED);
            }
            // The table has N blocks; the p blocks beside it must be few.
            n * block <= MEMORY_LIMIT && p * block <= 1 << 20 && p * n * block <= SCRYPT_WORK_LIMIT
        }
        _ => return Err(UNSUPPORTED),
    };
    if !affordable {
        return Err(Error::TooCostly);
    }
    let ciphertext = info.encrypted_data.as_bytes();
    let is_gcm = matches!(
        settings.encryption,
        EncryptionScheme::Aes128Gcm { .. } | EncryptionScheme::Aes256Gcm { .. }
    );
    if ciphertext.is_empty() || !(is_gcm || ciphertext.len().is_multiple_of(16)) {
        return Err(DAMAGED);
    }
    Ok((settings.clone(), ciphertext.into()))
}
