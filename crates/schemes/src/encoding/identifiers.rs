//! Object identifiers, and the traits by which X.509 code asks for them.

use alloc::string::ToString;

use pkcs8::der::{self, AnyRef, asn1::BitString};
use pkcs8::spki::{
    self, AlgorithmIdentifierOwned, AssociatedAlgorithmIdentifier,
    DynAssociatedAlgorithmIdentifier, DynSignatureAlgorithmIdentifier, SignatureBitStringEncoding,
};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier};

use crate::algorithm::OidArc;
use crate::{
    AnyScheme, Error, ParameterSet, Scheme, SchemeChoice, Signature, SigningKey, VerifyingKey,
};

const BOUNCY_CASTLE_FAEST: ObjectIdentifier =
    ObjectIdentifier::new_unwrap("1.3.6.1.4.1.22554.2.12");

const BOUNCY_CASTLE_SDITH: ObjectIdentifier =
    ObjectIdentifier::new_unwrap("1.3.6.1.4.1.22554.2.16");

/// The UUID 90c12158-cc9d-4d4a-a5f6-3a30827ea4c9 under the arc that anyone may extend with one.
const PROVISIONAL: ObjectIdentifier = ObjectIdentifier::new_unwrap(
    "1.2.840.113556.1.8000.2554.37057.8536.52381.19786.42486.3813506.8299721",
);

const HACKATHON_MQOM: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.9999.11");

#[cfg(feature = "std")]
pub(super) const ARCS: [ObjectIdentifier; 4] =
    [BOUNCY_CASTLE_FAEST, BOUNCY_CASTLE_SDITH, HACKATHON_MQOM, PROVISIONAL];

const PARAMETERS: Error = Error::Unsupported("a key whose algorithm has parameters");

const fn below(parent: ObjectIdentifier, arc: u8) -> ObjectIdentifier {
    match parent.push_arc(arc as u32) {
        Ok(oid) => oid,
        Err(_) => panic!("two small arcs always fit"),
    }
}

impl Scheme {
    /// The object identifier that this scheme's keys and signatures are written under. None is
    /// standard yet.
    ///
    /// ```
    /// let scheme: mpcith::Scheme = "faest-v2-128s".parse()?;
    /// assert_eq!(scheme.oid().to_string(), "1.3.6.1.4.1.22554.2.12.1");
    /// # Ok::<(), mpcith::Error>(())
    /// ```
    pub fn oid(self) -> ObjectIdentifier {
        self.identifier().oid
    }

    /// Every identifier that is read as this scheme's: [`Self::oid`], and for FAEST v2 and v3 then
    /// Bouncy Castle's newer one, which ends in the version.
    ///
    /// ```
    /// let scheme: mpcith::Scheme = "faest-v2-128s".parse()?;
    /// assert!(scheme.oids().any(|oid| oid.to_string() == "1.3.6.1.4.1.22554.2.12.1.2"));
    /// # Ok::<(), mpcith::Error>(())
    /// ```
    #[doc(hidden)]
    pub fn oids(self) -> impl Iterator<Item = ObjectIdentifier> + Clone {
        let version = match self.family() {
            "faest-v2" => Some(2),
            "faest-v3" => Some(3),
            _ => None,
        };
        let newer = |version| below(below(BOUNCY_CASTLE_FAEST, self.entry.oid.1), version);
        core::iter::once(self.oid()).chain(version.map(newer))
    }

    pub(super) const fn identifier(self) -> AlgorithmIdentifierRef<'static> {
        let (arc, number) = self.entry.oid;
        let oid = match arc {
            OidArc::BouncyCastleFaest => below(BOUNCY_CASTLE_FAEST, number),
            OidArc::BouncyCastleSdithV3 => below(below(BOUNCY_CASTLE_SDITH, number), 3),
            OidArc::Provisional(family) => below(below(PROVISIONAL, family), number),
            OidArc::HackathonMqom => below(below(HACKATHON_MQOM, self.level()), number),
        };
        AlgorithmIdentifierRef { oid, parameters: None }
    }

    pub(super) fn from_identifier(identifier: &AlgorithmIdentifierRef<'_>) -> Result<Self, Error> {
        let scheme = Self::all().find(|scheme| scheme.oids().any(|oid| oid == identifier.oid));
        let scheme = scheme.ok_or_else(|| Error::UnknownScheme(identifier.oid.to_string()))?;
        identifier.parameters.is_none().then_some(scheme).ok_or(PARAMETERS)
    }
}

/// One identifier names a scheme's keys and its signatures.
macro_rules! identified {
    ($($type:ident),+) => {$(
        impl<P: ParameterSet> AssociatedAlgorithmIdentifier for $type<P> {
            type Params = AnyRef<'static>;

            const ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> = P::SCHEME.identifier();
        }

        impl DynAssociatedAlgorithmIdentifier for $type<AnyScheme> {
            fn algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
                Ok(AlgorithmIdentifierOwned { oid: self.scheme().oid(), parameters: None })
            }
        }
    )+};
}
identified!(SigningKey, VerifyingKey, Signature);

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

impl<P: SchemeChoice> SignatureBitStringEncoding for Signature<P> {
    fn to_bitstring(&self) -> der::Result<BitString> {
        BitString::from_bytes(self.as_bytes())
    }
}
