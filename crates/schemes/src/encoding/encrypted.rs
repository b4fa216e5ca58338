//! Secret keys under a passphrase: PKCS#8 with PBES2 (RFC 8018) and scrypt (RFC 7914).

use alloc::string::String;

use mpcith_field::Secret;
use pkcs8::der::{Decode, pem::PemLabel};
use pkcs8::pkcs5::pbes2::{Kdf, Parameters};
use pkcs8::pkcs5::{self, scrypt};
use pkcs8::{EncodePrivateKey, EncryptedPrivateKeyInfoRef, LineEnding, PrivateKeyInfoRef};
use signature::rand_core::TryCryptoRng;

use super::armor;
use super::pkcs8::DAMAGED;
use crate::{Error, Kind, SchemeChoice, SigningKey, coins};

/// scrypt's N is 2^17 and its r is 8, which takes 128 MiB.
const LOG_N: u8 = 17;
const R: u32 = 8;

const MEMORY_LIMIT: u128 = 256 << 20;
/// The memory that scrypt fills over all of its p passes.
const SCRYPT_WORK_LIMIT: u128 = 4 * MEMORY_LIMIT;
const PBKDF2_ITERATION_LIMIT: u32 = 10_000_000;

const UNSUPPORTED: Error =
    Error::Malformed("the key's encryption is not AES with scrypt or PBKDF2-SHA-2");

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
        let encrypt = || -> pkcs8::Result<_> {
            let settings = Parameters::generate_scrypt_aes256cbc(cost, salt, iv)?;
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
        let der = armor::decode(&armor::find_block(text, Kind::EncryptedSecretKey)?)?;
        Self::from_encrypted_der(&der, passphrase.as_ref())
    }

    /// Finds what can be found wrong with an encrypted key before anyone is asked for a passphrase.
    #[doc(hidden)]
    pub fn check_encrypted_pem(text: &str) -> Result<(), Error> {
        parse(&armor::decode(&armor::find_block(text, Kind::EncryptedSecretKey)?)?).map(drop)
    }

    pub(super) fn from_encrypted_der(der: &[u8], passphrase: &[u8]) -> Result<Self, Error> {
        let (settings, mut buffer) = parse(der)?;
        let plain =
            settings.decrypt_in_place(passphrase, &mut buffer).map_err(|error| match error {
                pkcs5::Error::DecryptFailed | pkcs5::Error::EncryptFailed => Error::WrongPassphrase,
                _ => UNSUPPORTED,
            })?;
        // One wrong passphrase in 256 gives valid padding.
        Self::from_der(plain).map_err(|e| if e == DAMAGED { Error::WrongPassphrase } else { e })
    }
}

/// The settings, once they are known to be affordable, and the ciphertext.
fn parse(der: &[u8]) -> Result<(Parameters, Secret), Error> {
    let info = EncryptedPrivateKeyInfoRef::from_der(der).map_err(|error| match error.kind() {
        pkcs8::der::ErrorKind::OidUnknown { .. } => UNSUPPORTED,
        _ => DAMAGED,
    })?;
    let settings = info.encryption_algorithm.pbes2().ok_or(UNSUPPORTED)?;
    let affordable = match &settings.kdf {
        Kdf::Pbkdf2(cost) => cost.iteration_count <= PBKDF2_ITERATION_LIMIT,
        Kdf::Scrypt(cost) => {
            let (n, p) = (u128::from(cost.cost_parameter), u128::from(cost.parallelization));
            let block = 128 * u128::from(cost.block_size);
            // `pkcs5` panics when N is zero.
            if n == 0 {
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
    Ok((settings.clone(), info.encrypted_data.as_bytes().into()))
}
