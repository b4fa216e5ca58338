//! Key files: PKCS#8 (RFC 5958) and SubjectPublicKeyInfo (RFC 5280), in DER and PEM.

use alloc::{string::String, vec::Vec};

use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::der::{Decode, Encode};
use pkcs8::{
    DecodePrivateKey, DecodePublicKey, Document, EncodePrivateKey, EncodePublicKey, KeyError,
    LineEnding, PrivateKeyInfoRef, SecretDocument, SubjectPublicKeyInfoRef, spki,
};
use zeroize::Zeroizing;

use super::outline::diagnose;
use super::{armor, list};
use crate::algorithm::OidArc;
use crate::{Error, Kind, Scheme, SchemeChoice, SigningKey, VerifyingKey};

const OTHER_PKCS8: &str = "a dialect of PKCS#8 with other fields, tags or lengths than DER has";
const OTHER_SPKI: &str = "a public key with other fields, tags or lengths than SPKI has in DER";
const UNWRAPPED: Error = Error::Unsupported("a FAEST v2 key that is not in an inner OCTET STRING");
const UNUSED_BITS: Error = Error::Unsupported("a public key that is not a whole number of bytes");

/// In a structure that is whole, a key of another length is in another encoding, not cut short.
fn other_encoding(error: Error) -> Error {
    match error {
        Error::Length { .. } => Error::Unsupported(
            "a key of another length than its scheme's, such as one in an inner OCTET STRING",
        ),
        _ => error,
    }
}

impl Scheme {
    fn wraps_keys(self) -> bool {
        matches!(self.entry.oid.0, OidArc::BouncyCastleFaest)
    }

    /// The contents of a key file's key field.
    fn wrap(self, key: &[u8]) -> pkcs8::der::Result<Zeroizing<Vec<u8>>> {
        let field =
            if self.wraps_keys() { OctetStringRef::new(key)?.to_der()? } else { key.into() };
        Ok(Zeroizing::new(field))
    }

    /// What a key field holds, where a bare key has `len` bytes.
    fn unwrap(self, field: &[u8], len: usize) -> Result<&[u8], Error> {
        let inner = || <&OctetStringRef>::from_der(field).map(OctetStringRef::as_bytes);
        match self.family() {
            _ if self.wraps_keys() => inner().map_err(|_| UNWRAPPED),
            // Others may wrap these keys too. The length tells which shape a field has.
            "faest-v3" | "sdith-v3" | "mqom-v3" if field.len() != len => {
                Ok(inner().unwrap_or(field))
            }
            _ => Ok(field),
        }
    }

    /// The secret key in a key field, and the public key that oqs-provider puts after MQOM's.
    fn unwrap_secret(self, field: &[u8]) -> Result<(&[u8], Option<&[u8]>), Error> {
        let len = self.secret_key_len();
        let keys = self.unwrap(field, len)?;
        let has_both = self.family() == "mqom-v3" && keys.len() == len + self.public_key_len();
        Ok(if has_both { (&keys[..len], Some(&keys[len..])) } else { (keys, None) })
    }
}

impl<P: SchemeChoice> SigningKey<P> {
    /// Loads an unencrypted PKCS#8 key. CRLF, a byte order mark, blanks, other line lengths, text
    /// around the armour, and line ends that are lost, quoted or escaped make no difference.
    ///
    /// ```
    /// # use mpcith::{AnySigningKey, SigningKey, faest_v2::Faest128f};
    /// let key = SigningKey::<Faest128f>::try_generate(&mut getrandom::SysRng)?;
    /// let mailed = format!("Here it is.\r\n{}\r\n", key.to_pem().replace('\n', " \r\n"));
    /// assert_eq!(SigningKey::from_pem(&mailed)?, key);
    /// assert_eq!(AnySigningKey::from_pem(&mailed)?.scheme().name(), "faest-v2-128f");
    /// # Ok::<(), mpcith::Error>(())
    /// ```
    pub fn from_pem(text: &str) -> Result<Self, Error> {
        Self::from_der(&armor::decode(armor::find_block(text, Kind::SecretKey)?)?)
    }

    /// The key as unencrypted PKCS#8.
    pub fn to_pem(&self) -> Zeroizing<String> {
        self.to_pkcs8_pem(LineEnding::LF).expect("a key is far below the limits of DER")
    }

    pub(super) fn from_der(der: &[u8]) -> Result<Self, Error> {
        PrivateKeyInfoRef::from_der(der).map_err(|_| diagnose(der, OTHER_PKCS8))?.try_into()
    }
}

impl<P: SchemeChoice> VerifyingKey<P> {
    /// Loads the one public key in a text, be it PEM or a one-line key. It takes the same untidy
    /// text as [`SigningKey::from_pem`].
    pub fn from_pem(text: &str) -> Result<Self, Error> {
        <[_; 1]>::try_from(Self::all_from_pem(text)?).map(|[key]| key).map_err(|_| super::SEVERAL)
    }

    /// Loads every public key in a text, of which there must be at least one.
    ///
    /// A key must start its line: one after `#` or other text is in a comment, and is left out.
    /// So is a key that any line marks with `@revoked` or `@expires`; `file::KeyList` honours those.
    /// A damaged key, a key in a line of UTF-16, and any other marker are errors.
    ///
    /// ```
    /// # use mpcith::{AnyVerifyingKey, Scheme, signature::Keypair};
    /// # let scheme: Scheme = "faest-v2-128f".parse()?;
    /// # let old = scheme.generate_key(&mut getrandom::SysRng)?.verifying_key();
    /// # let new = scheme.generate_key(&mut getrandom::SysRng)?.verifying_key();
    /// let text = format!("# Release keys\n{old} until May\n{}", new.to_pem());
    /// assert_eq!(AnyVerifyingKey::all_from_pem(&text)?, [old, new]);
    /// # Ok::<(), mpcith::Error>(())
    /// ```
    pub fn all_from_pem(text: &str) -> Result<Vec<Self>, Error> {
        list::trusted(text)
    }

    /// The key as a SubjectPublicKeyInfo.
    pub fn to_pem(&self) -> String {
        self.to_public_key_pem(LineEnding::LF).expect("a key is far below the limits of DER")
    }

    pub(super) fn from_der(der: &[u8]) -> Result<Self, Error> {
        SubjectPublicKeyInfoRef::from_der(der).map_err(|_| diagnose(der, OTHER_SPKI))?.try_into()
    }
}

impl<P: SchemeChoice> TryFrom<PrivateKeyInfoRef<'_>> for SigningKey<P> {
    type Error = Error;

    fn try_from(info: PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
        let scheme = Scheme::from_identifier(&info.algorithm)?;
        let (bytes, appended) = scheme.unwrap_secret(info.private_key.as_bytes())?;
        let key = Self::load(scheme, bytes).map_err(other_encoding)?;
        let derived = key.public.as_bytes();
        let stated = info.public_key.map(|key| key.as_bytes().ok_or(UNUSED_BITS)).transpose()?;
        for stated in [stated, appended].into_iter().flatten() {
            if stated != derived && scheme.unwrap(stated, derived.len()) != Ok(derived) {
                return Err(Error::InvalidKey);
            }
        }
        Ok(key)
    }
}

impl<P: SchemeChoice> TryFrom<SubjectPublicKeyInfoRef<'_>> for VerifyingKey<P> {
    type Error = Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> Result<Self, Error> {
        let scheme = Scheme::from_identifier(&info.algorithm)?;
        let field = info.subject_public_key.as_bytes().ok_or(UNUSED_BITS)?;
        Self::load(scheme, scheme.unwrap(field, scheme.public_key_len())?).map_err(other_encoding)
    }
}

impl<P: SchemeChoice> EncodePrivateKey for SigningKey<P> {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        let field = self.scheme().wrap(self.secret.bytes())?;
        PrivateKeyInfoRef::new(self.scheme().identifier(), OctetStringRef::new(&field)?).try_into()
    }
}

impl<P: SchemeChoice> EncodePublicKey for VerifyingKey<P> {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        let field = self.scheme().wrap(self.as_bytes())?;
        let subject_public_key = BitStringRef::from_bytes(&field)?;
        SubjectPublicKeyInfoRef { algorithm: self.scheme().identifier(), subject_public_key }
            .try_into()
    }
}

// The decoding traits are written out, not had from their blanket implementations, so that they
// too take untidy PEM and limit the cost of unlocking.
impl<P: SchemeChoice> DecodePrivateKey for SigningKey<P> {
    fn from_pkcs8_der(der: &[u8]) -> pkcs8::Result<Self> {
        Self::from_der(der).map_err(private_error)
    }

    fn from_pkcs8_pem(text: &str) -> pkcs8::Result<Self> {
        Self::from_pem(text).map_err(private_error)
    }

    #[cfg(feature = "encryption")]
    fn from_pkcs8_encrypted_der(der: &[u8], passphrase: impl AsRef<[u8]>) -> pkcs8::Result<Self> {
        Self::from_encrypted_der(der, passphrase.as_ref()).map_err(private_error)
    }

    #[cfg(feature = "encryption")]
    fn from_pkcs8_encrypted_pem(text: &str, passphrase: impl AsRef<[u8]>) -> pkcs8::Result<Self> {
        Self::from_encrypted_pem(text, passphrase).map_err(private_error)
    }

    #[cfg(feature = "std")]
    fn read_pkcs8_pem_file(path: impl AsRef<std::path::Path>) -> pkcs8::Result<Self> {
        Self::from_pkcs8_pem(&read_text(path.as_ref())?)
    }
}

impl<P: SchemeChoice> DecodePublicKey for VerifyingKey<P> {
    fn from_public_key_der(der: &[u8]) -> spki::Result<Self> {
        Self::from_der(der).map_err(public_error)
    }

    fn from_public_key_pem(text: &str) -> spki::Result<Self> {
        Self::from_pem(text).map_err(public_error)
    }

    #[cfg(feature = "std")]
    fn read_public_key_pem_file(path: impl AsRef<std::path::Path>) -> spki::Result<Self> {
        Self::from_public_key_pem(&read_text(path.as_ref())?)
    }
}

#[cfg(feature = "std")]
fn read_text(path: &std::path::Path) -> pkcs8::der::Result<Zeroizing<String>> {
    use std::io::Read;

    let limit = super::TEXT_LIMIT + 1;
    let mut bytes = Zeroizing::new(Vec::with_capacity(limit));
    std::fs::File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
    super::stored::text(&bytes).map_err(|_| pkcs8::der::ErrorKind::Overlength.into())
}

fn public_error(error: Error) -> spki::Error {
    let oid = match error {
        Error::UnknownScheme(oid) => oid.parse().ok(),
        Error::WrongScheme { found, .. } => Some(found.oid()),
        _ => None,
    };
    oid.map_or(spki::Error::KeyMalformed, |oid| spki::Error::OidUnknown { oid })
}

fn private_error(error: Error) -> pkcs8::Error {
    match error {
        #[cfg(feature = "encryption")]
        Error::WrongPassphrase => pkcs8::pkcs5::Error::DecryptFailed.into(),
        Error::TooCostly => pkcs8::Error::ParametersMalformed,
        Error::UnknownScheme(_) | Error::WrongScheme { .. } => public_error(error).into(),
        _ => KeyError::Invalid.into(),
    }
}
