//! Key files: PKCS#8 (RFC 5958) and SubjectPublicKeyInfo (RFC 5280), in DER and PEM.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::der::{Decode, Encode};
use pkcs8::spki::{self, AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier};
use pkcs8::{
    AlgorithmIdentifierRef, DecodePrivateKey, DecodePublicKey, Document, EncodePrivateKey,
    EncodePublicKey, KeyError, LineEnding, ObjectIdentifier, PrivateKeyInfoRef, SecretDocument,
    SubjectPublicKeyInfoRef,
};
use zeroize::Zeroizing;

use super::armor::{self, Item};
use crate::algorithm::OidArc;
use crate::{Error, Kind, Scheme, SchemeChoice, SigningKey, VerifyingKey};

const BOUNCY_CASTLE_FAEST: ObjectIdentifier =
    ObjectIdentifier::new_unwrap("1.3.6.1.4.1.22554.2.12");

/// The UUID 90c12158-cc9d-4d4a-a5f6-3a30827ea4c9 under the arc that anyone may extend with one.
const PROVISIONAL: ObjectIdentifier = ObjectIdentifier::new_unwrap(
    "1.2.840.113556.1.8000.2554.37057.8536.52381.19786.42486.3813506.8299721",
);

pub(super) const DAMAGED: Error =
    Error::Malformed("the key's DER structure is damaged or cut short");

impl Scheme {
    /// The object identifier in this scheme's key files. None is standard yet.
    ///
    /// ```
    /// let scheme: mpcith::Scheme = "faest-v2-128s".parse()?;
    /// assert_eq!(scheme.oid().to_string(), "1.3.6.1.4.1.22554.2.12.1");
    /// # Ok::<(), mpcith::Error>(())
    /// ```
    pub fn oid(self) -> ObjectIdentifier {
        let (arc, number) = self.entry.oid;
        let family = match arc {
            OidArc::BouncyCastleFaest => Ok(BOUNCY_CASTLE_FAEST),
            OidArc::Provisional(family) => PROVISIONAL.push_arc(family.into()),
        };
        family.and_then(|oid| oid.push_arc(number.into())).expect("two small arcs always fit")
    }

    fn identifier(self) -> AlgorithmIdentifierRef<'static> {
        AlgorithmIdentifierRef { oid: self.oid(), parameters: None }
    }

    fn from_identifier(identifier: &AlgorithmIdentifierRef<'_>) -> Result<Self, Error> {
        let scheme = Self::all().find(|scheme| scheme.oid() == identifier.oid);
        let scheme = scheme.ok_or_else(|| Error::UnknownScheme(identifier.oid.to_string()))?;
        identifier.parameters.is_none().then_some(scheme).ok_or(DAMAGED)
    }

    fn wraps_keys(self) -> bool {
        matches!(self.entry.oid.0, OidArc::BouncyCastleFaest)
    }

    /// The contents of a key file's key field.
    fn wrap(self, key: &[u8]) -> pkcs8::der::Result<Zeroizing<Vec<u8>>> {
        let field =
            if self.wraps_keys() { OctetStringRef::new(key)?.to_der()? } else { key.into() };
        Ok(Zeroizing::new(field))
    }

    fn unwrap(self, field: &[u8]) -> Result<&[u8], Error> {
        if !self.wraps_keys() {
            return Ok(field);
        }
        <&OctetStringRef>::from_der(field).map(OctetStringRef::as_bytes).map_err(|_| DAMAGED)
    }
}

impl<P: SchemeChoice> SigningKey<P> {
    /// Loads an unencrypted PKCS#8 key. CRLF, a byte order mark, blanks, other line lengths and
    /// text around the armour make no difference.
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
        Self::from_der(&armor::decode(&armor::find_block(text, Kind::SecretKey)?)?)
    }

    /// The key as unencrypted PKCS#8.
    pub fn to_pem(&self) -> Zeroizing<String> {
        self.to_pkcs8_pem(LineEnding::LF).expect("a key is far below the limits of DER")
    }

    pub(super) fn from_der(der: &[u8]) -> Result<Self, Error> {
        PrivateKeyInfoRef::from_der(der).map_err(|_| DAMAGED)?.try_into()
    }
}

impl<P: SchemeChoice> VerifyingKey<P> {
    /// Loads the one public key in a text, be it PEM or a one-line key. It takes the same untidy
    /// text as [`SigningKey::from_pem`].
    pub fn from_pem(text: &str) -> Result<Self, Error> {
        Self::from_item(armor::find(text, Kind::PublicKey)?)
    }

    /// Loads every public key in a text, of which there must be at least one.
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
        armor::find_all(text, Kind::PublicKey)?.into_iter().map(Self::from_item).collect()
    }

    /// The key as a SubjectPublicKeyInfo.
    pub fn to_pem(&self) -> String {
        self.to_public_key_pem(LineEnding::LF).expect("a key is far below the limits of DER")
    }

    fn from_item(item: Item<'_>) -> Result<Self, Error> {
        match item {
            Item::Block(lines) => Self::from_der(&armor::decode(&lines)?),
            Item::Line(line) => line.parse(),
        }
    }

    fn from_der(der: &[u8]) -> Result<Self, Error> {
        SubjectPublicKeyInfoRef::from_der(der).map_err(|_| DAMAGED)?.try_into()
    }
}

impl<P: SchemeChoice> TryFrom<PrivateKeyInfoRef<'_>> for SigningKey<P> {
    type Error = Error;

    fn try_from(info: PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
        let scheme = Scheme::from_identifier(&info.algorithm)?;
        let key = Self::load(scheme, scheme.unwrap(info.private_key.as_bytes())?)?;
        if let Some(public) = info.public_key {
            let (stated, derived) = (public.as_bytes().ok_or(DAMAGED)?, key.public.as_bytes());
            if stated != derived && scheme.unwrap(stated) != Ok(derived) {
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
        Self::load(scheme, scheme.unwrap(info.subject_public_key.as_bytes().ok_or(DAMAGED)?)?)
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

impl<P: SchemeChoice> DynSignatureAlgorithmIdentifier for VerifyingKey<P> {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        Ok(AlgorithmIdentifierOwned { oid: self.scheme().oid(), parameters: None })
    }
}

impl<P: SchemeChoice> DynSignatureAlgorithmIdentifier for SigningKey<P> {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        self.public.signature_algorithm_identifier()
    }
}

/// Only ASCII matters in a key file, so the text around it may be in any 8-bit encoding.
#[cfg(feature = "std")]
fn read_text(path: &std::path::Path) -> pkcs8::der::Result<Zeroizing<String>> {
    use std::io::Read;

    let limit = super::TEXT_LIMIT + 1;
    let mut bytes = Zeroizing::new(Vec::with_capacity(limit));
    std::fs::File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(super::lossy_text(&bytes))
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
