//! A root, requests to it, and the certificates that it issues, all from `x509-cert`'s builders.

use std::time::Duration;

use mpcith::signature::Verifier;
use mpcith::{AnySigningKey, AnyVerifyingKey};
use x509_cert::builder::profile::cabf;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::{Encode, asn1::Ia5String, referenced::OwnedToRef};
use x509_cert::ext::pkix::{SubjectAltName, name::GeneralName};
use x509_cert::request::{CertReq, RequestBuilder};
use x509_cert::{Certificate, SubjectPublicKeyInfo, serial_number::SerialNumber, time::Validity};

use crate::Result;

pub const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Authority {
    pub key: AnySigningKey,
    pub certificate: Certificate,
}

impl Authority {
    pub fn new(key: AnySigningKey) -> Result<Self> {
        let profile = cabf::Root::new(false, "CN=Example root,O=Example,C=US".parse()?)?;
        let public = SubjectPublicKeyInfo::from_key(key.as_ref())?;
        let validity = Validity::from_now(LIFETIME)?;
        let certificate =
            CertificateBuilder::new(profile, serial()?, validity, public)?.build(&key)?;
        Ok(Self { key, certificate })
    }

    /// A certificate for a server or a client. The caller must know that the key is that host's.
    pub fn issue(&self, public: SubjectPublicKeyInfo, host: &str) -> Result<Certificate> {
        let names = vec![GeneralName::DnsName(Ia5String::new(host)?)];
        let subject = format!("CN={host}").parse()?;
        let profile = cabf::tls::Subscriber {
            certificate_type: cabf::tls::CertificateType::domain_validated(subject, names.clone())?,
            issuer: self.certificate.tbs_certificate().subject().clone(),
            client_auth: true,
        };
        let validity = Validity::from_now(LIFETIME)?;
        let mut builder = CertificateBuilder::new(profile, serial()?, validity, public)?;
        builder.add_extension(&SubjectAltName(names))?;
        Ok(builder.build(&self.key)?)
    }
}

fn serial() -> Result<SerialNumber> {
    Ok(SerialNumber::from(getrandom::u64()?))
}

pub fn request(key: &AnySigningKey, host: &str) -> Result<CertReq> {
    Ok(RequestBuilder::new(format!("CN={host}").parse()?)?.build(key)?)
}

/// The key of a request whose signature verifies. For SDitH v3 that is no proof that the requester, or
/// anyone, has the secret key.
pub fn requested_key(request: &CertReq) -> Result<SubjectPublicKeyInfo> {
    let key = AnyVerifyingKey::try_from(request.info.public_key.owned_to_ref())?;
    let algorithm = &request.algorithm;
    if !key.scheme().oids().any(|oid| oid == algorithm.oid) || algorithm.parameters.is_some() {
        return Err("the request names another algorithm than its key's".into());
    }
    let signature = request.signature.as_bytes().ok_or("the signature is not whole bytes")?;
    key.verify(&request.info.to_der()?, &key.scheme().signature_from_bytes(signature)?)?;
    Ok(request.info.public_key.clone())
}
