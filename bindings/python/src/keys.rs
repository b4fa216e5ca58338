//! Keys, signing and verifying.

use getrandom::SysRng;
use mpcith::signature::{Keypair, RandomizedSigner, Verifier};
use mpcith::{AnySigningKey, AnyVerifyingKey, Error};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arguments::{Bytes, Named};
use crate::errors::{InvalidSignature, exception};
use crate::scheme::Scheme;
use crate::serialization::{self, Encoding, Encryption, PrivateFormat, PublicFormat};

/// A private key. It is wiped when it is freed, and can be neither printed nor pickled.
#[pyclass(module = "mpcith", frozen)]
pub struct PrivateKey(pub AnySigningKey);

#[pymethods]
impl PrivateKey {
    /// A new key, from the operating system's randomness. The default scheme is faest-v2-128s.
    #[staticmethod]
    #[pyo3(signature = (scheme = Named::DEFAULT))]
    fn generate(py: Python<'_>, scheme: Named) -> PyResult<Self> {
        py.detach(|| scheme.0.generate_key(&mut SysRng)).map(Self).map_err(exception)
    }

    /// The key that belongs to a secret seed of 32 bytes. The key does not keep its seed.
    #[staticmethod]
    fn from_seed_bytes(py: Python<'_>, scheme: Named, data: Bytes) -> PyResult<Self> {
        let seed = data[..].try_into();
        let seed = seed.map_err(|_| PyValueError::new_err("a seed must be 32 bytes long"))?;
        Ok(Self(py.detach(|| scheme.0.signing_key_from_seed(seed))))
    }

    /// Loads and checks what `private_bytes_raw` gave.
    #[staticmethod]
    fn from_private_bytes(py: Python<'_>, scheme: Named, data: Bytes) -> PyResult<Self> {
        py.detach(|| scheme.0.signing_key_from_bytes(&data)).map(Self).map_err(exception)
    }

    /// The key's scheme.
    #[getter]
    fn scheme(&self) -> Scheme {
        Scheme(self.0.scheme())
    }

    /// The key that verifies this one's signatures.
    fn public_key(&self) -> PublicKey {
        PublicKey(self.0.verifying_key())
    }

    /// Signs, with fresh randomness. A context has at most 255 bytes.
    ///
    /// No context differs from the empty one, except in a hybrid. Keep each key to one of the two:
    /// always a context, or never.
    #[pyo3(signature = (data, context = None))]
    fn sign(&self, py: Python<'_>, data: Bytes, context: Option<Bytes>) -> PyResult<Vec<u8>> {
        let signature = py.detach(|| match &context {
            Some(context) => self.0.sign_with_rng_and_context(&mut SysRng, &data, context),
            None => self.0.try_sign_with_rng(&mut SysRng, &data).or(Err(Error::Rng)),
        });
        signature.map(Vec::from).map_err(exception)
    }

    /// The specification's encoding, which does not name the scheme.
    fn private_bytes_raw<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    /// The key as PKCS#8 in PEM or DER, or raw.
    fn private_bytes<'py>(
        &self,
        py: Python<'py>,
        encoding: Encoding,
        format: PrivateFormat,
        encryption_algorithm: Encryption<'py>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        serialization::write_private(py, &self.0, encoding, format, encryption_algorithm.password())
    }

    fn __repr__(&self) -> String {
        format!("<PrivateKey of {}>", self.0.as_ref())
    }
}

/// A public key. `str` gives the one line that `mpcith-sign` takes as a key.
#[pyclass(module = "mpcith", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct PublicKey(pub AnyVerifyingKey);

#[pymethods]
impl PublicKey {
    /// Loads and checks what `public_bytes_raw` gave.
    #[staticmethod]
    fn from_public_bytes(py: Python<'_>, scheme: Named, data: Bytes) -> PyResult<Self> {
        py.detach(|| scheme.0.verifying_key_from_bytes(&data)).map(Self).map_err(exception)
    }

    /// The key's scheme.
    #[getter]
    fn scheme(&self) -> Scheme {
        Scheme(self.0.scheme())
    }

    /// A hash of the key and its scheme, in hexadecimal.
    fn fingerprint(&self) -> String {
        self.0.fingerprint().to_string()
    }

    /// Returns None for a valid signature, and otherwise raises `InvalidSignature`.
    #[pyo3(signature = (signature, data, context = None))]
    fn verify(
        &self,
        py: Python<'_>,
        signature: Bytes,
        data: Bytes,
        context: Option<Bytes>,
    ) -> PyResult<()> {
        let signature = self.0.scheme().signature_from_bytes(&signature);
        let signature = signature.map_err(|why| InvalidSignature::new_err(why.to_string()))?;
        let verdict = py.detach(|| match &context {
            Some(context) => self.0.verify_with_context(&data, context, &signature),
            None => self.0.verify(&data, &signature).or(Err(Error::InvalidSignature)),
        });
        verdict.map_err(exception)
    }

    /// The specification's encoding, which does not name the scheme.
    fn public_bytes_raw(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The key as a SubjectPublicKeyInfo in PEM or DER, or raw.
    fn public_bytes(&self, encoding: Encoding, format: PublicFormat) -> PyResult<Vec<u8>> {
        serialization::write_public(&self.0, encoding, format)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<PublicKey {}>", self.0)
    }
}
