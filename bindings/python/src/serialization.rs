//! Key files, as in `cryptography.hazmat.primitives.serialization`.

use getrandom::SysRng;
use mpcith::pkcs8::SecretDocument;
use mpcith::{AnySigningKey, AnyVerifyingKey, stored};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arguments::Bytes;
use crate::errors::exception;
use crate::keys::{PrivateKey, PublicKey};

/// How a key is written.
#[pyclass(module = "mpcith", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Encoding {
    #[pyo3(name = "PEM")]
    Pem,
    #[pyo3(name = "DER")]
    Der,
    Raw,
}

/// The structure around a private key.
#[pyclass(module = "mpcith", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum PrivateFormat {
    #[pyo3(name = "PKCS8")]
    Pkcs8,
    Raw,
}

/// The structure around a public key.
#[pyclass(module = "mpcith", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum PublicFormat {
    SubjectPublicKeyInfo,
    Raw,
}

/// Writes a private key in the clear.
#[pyclass(module = "mpcith", frozen)]
pub struct NoEncryption;

#[pymethods]
impl NoEncryption {
    #[new]
    fn new() -> Self {
        Self
    }
}

/// Writes a private key with AES-256-CBC under a key from scrypt, which takes 128 MiB.
#[pyclass(module = "mpcith", frozen)]
pub struct BestAvailableEncryption(Bytes);

#[pymethods]
impl BestAvailableEncryption {
    #[new]
    fn new(password: Bytes) -> PyResult<Self> {
        if password.is_empty() {
            return Err(PyValueError::new_err("the password is empty"));
        }
        Ok(Self(password))
    }
}

#[derive(FromPyObject)]
pub enum Encryption<'py> {
    NoEncryption(#[allow(dead_code, reason = "only its type matters")] Bound<'py, NoEncryption>),
    BestAvailableEncryption(Bound<'py, BestAvailableEncryption>),
}

impl Encryption<'_> {
    pub fn password(&self) -> Option<&[u8]> {
        match self {
            Self::NoEncryption(_) => None,
            Self::BestAvailableEncryption(best) => Some(&best.get().0),
        }
    }
}

fn raw_goes_alone() -> PyErr {
    PyValueError::new_err("the encoding Raw goes with the format Raw, and with no encryption")
}

fn der_of(pem: &str) -> SecretDocument {
    SecretDocument::from_pem(pem).expect("the library writes strict PEM").1
}

pub fn write_private<'py>(
    py: Python<'py>,
    key: &AnySigningKey,
    encoding: Encoding,
    format: PrivateFormat,
    password: Option<&[u8]>,
) -> PyResult<Bound<'py, PyBytes>> {
    let pem = || match password {
        Some(password) => py
            .detach(|| key.to_encrypted_pem(&mut SysRng, password))
            .map(Into::into)
            .map_err(exception),
        None => Ok(key.to_pem()),
    };
    match (encoding, format) {
        (Encoding::Pem, PrivateFormat::Pkcs8) => Ok(PyBytes::new(py, pem()?.as_bytes())),
        (Encoding::Der, PrivateFormat::Pkcs8) => Ok(PyBytes::new(py, der_of(&pem()?).as_bytes())),
        (Encoding::Raw, PrivateFormat::Raw) if password.is_none() => {
            Ok(PyBytes::new(py, &key.to_bytes()))
        }
        _ => Err(raw_goes_alone()),
    }
}

pub fn write_public(
    key: &AnyVerifyingKey,
    encoding: Encoding,
    format: PublicFormat,
) -> PyResult<Vec<u8>> {
    match (encoding, format) {
        (Encoding::Pem, PublicFormat::SubjectPublicKeyInfo) => Ok(key.to_pem().into()),
        (Encoding::Der, PublicFormat::SubjectPublicKeyInfo) => {
            Ok(der_of(&key.to_pem()).as_bytes().into())
        }
        (Encoding::Raw, PublicFormat::Raw) => Ok(key.as_bytes().into()),
        _ => Err(raw_goes_alone()),
    }
}

/// Reads a file's bytes as `mpcith-sign` does, with the interpreter released.
pub fn load<T: Send>(
    py: Python<'_>,
    data: &[u8],
    read: impl FnOnce(&str) -> Result<T, mpcith::Error> + Send,
) -> PyResult<T> {
    py.detach(|| read(&stored::text(data)?)).map_err(exception)
}

/// Loads a PKCS#8 key. The password is None for a key in the clear.
#[pyfunction]
#[pyo3(signature = (data, password = None))]
pub fn load_pem_private_key(
    py: Python<'_>,
    data: Bytes,
    password: Option<Bytes>,
) -> PyResult<PrivateKey> {
    let read = |text: &str| match password.as_deref() {
        Some(password) => AnySigningKey::from_encrypted_pem(text, password),
        None => AnySigningKey::from_pem(text),
    };
    load(py, &data, read).map(PrivateKey)
}

/// The same as `load_pem_private_key`: each takes both encodings.
#[pyfunction]
#[pyo3(signature = (data, password = None))]
pub fn load_der_private_key(
    py: Python<'_>,
    data: Bytes,
    password: Option<Bytes>,
) -> PyResult<PrivateKey> {
    load_pem_private_key(py, data, password)
}

/// Loads the one public key of a file: a SubjectPublicKeyInfo, or a one-line key.
#[pyfunction]
pub fn load_pem_public_key(py: Python<'_>, data: Bytes) -> PyResult<PublicKey> {
    load(py, &data, AnyVerifyingKey::from_pem).map(PublicKey)
}

/// The same as `load_pem_public_key`: each takes both encodings.
#[pyfunction]
pub fn load_der_public_key(py: Python<'_>, data: Bytes) -> PyResult<PublicKey> {
    load_pem_public_key(py, data)
}

/// Loads a list of trusted keys, without those that are commented out, `@revoked` or `@expires`.
#[pyfunction]
pub fn load_pem_public_keys(py: Python<'_>, data: Bytes) -> PyResult<Vec<PublicKey>> {
    Ok(load(py, &data, AnyVerifyingKey::all_from_pem)?.into_iter().map(PublicKey).collect())
}
