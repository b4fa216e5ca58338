//! The signature files of `mpcith-sign`.

use std::{collections::HashSet, fs::File, io, path::PathBuf};

use getrandom::SysRng;
use mpcith::file::{self, KeyList, Signatures};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::arguments::Bytes;
use crate::errors::exception;
use crate::keys::{PrivateKey, PublicKey};
use crate::serialization::load;

/// The hash of a file, which is what a signature file covers.
#[pyclass(module = "mpcith", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct FileDigest(file::FileDigest);

#[pymethods]
impl FileDigest {
    /// The digest of contents that are in memory.
    #[staticmethod]
    fn of(py: Python<'_>, data: Bytes) -> Self {
        Self(py.detach(|| file::FileDigest::of(&data)))
    }

    /// The digest of a file of any size, which is read as a stream.
    #[staticmethod]
    fn of_file(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let digest = py.detach(|| file::FileDigest::from_reader(File::open(&path)?));
        digest.map(Self).map_err(|error| about(path, error))
    }

    /// Takes the 64 bytes that `bytes(digest)` gave, so that one machine can hash and another sign.
    #[staticmethod]
    fn from_bytes(data: Bytes) -> PyResult<Self> {
        file::FileDigest::from_bytes(&data).map(Self).map_err(exception)
    }

    fn __bytes__(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

/// An `OSError` that names its file, as those of `open` do.
fn about(path: PathBuf, error: io::Error) -> PyErr {
    match error.raw_os_error() {
        Some(number) if cfg!(unix) => {
            PyOSError::new_err((number, error.kind().to_string(), path.into_os_string()))
        }
        _ => error.into(),
    }
}

/// The signatures of a `.mpcsig` file. It is made from that file's bytes, and `bytes` gives them.
#[pyclass(module = "mpcith", frozen)]
pub struct SignatureFile(Signatures);

#[pymethods]
impl SignatureFile {
    #[new]
    fn new(py: Python<'_>, data: Bytes) -> PyResult<Self> {
        load(py, &data, str::parse).map(Self)
    }

    /// Signs a digest, the file's name without its folder, and a comment.
    #[staticmethod]
    #[pyo3(signature = (key, digest, name, comment = String::new()))]
    fn sign(
        py: Python<'_>,
        key: &PrivateKey,
        digest: &FileDigest,
        name: String,
        comment: String,
    ) -> PyResult<Self> {
        let sign = || file::SignatureFile::sign(&key.0, &mut SysRng, &digest.0, &name, &comment);
        Ok(Self(py.detach(sign).map_err(exception)?.into()))
    }

    /// Raises `InvalidSignature` unless `required` of the trusted keys, and at least one, signed this
    /// digest under this name. It returns what each of them vouches for.
    #[pyo3(signature = (trusted, digest, name, required = 1))]
    fn verify(
        &self,
        py: Python<'_>,
        trusted: Vec<Py<PublicKey>>,
        digest: &FileDigest,
        name: String,
        required: usize,
    ) -> PyResult<Vec<Verified>> {
        // A list numbers each of its keys once.
        let mut seen = HashSet::new();
        let keys: Vec<_> = trusted.iter().map(Py::get).filter(|&key| seen.insert(key)).collect();
        let list: KeyList = keys.iter().map(|key| key.0.clone()).collect();
        // No key of this list has a date, so the time is of no account.
        let signed = py.detach(|| self.0.verify(&list, 0, &digest.0, &name, required));
        let own = |signed: file::Verified<'_>| Verified {
            key: keys[signed.key_index].0.clone(),
            comment: signed.comment.into(),
        };
        Ok(signed.map_err(exception)?.into_iter().map(own).collect())
    }

    fn __bytes__(&self) -> Vec<u8> {
        self.0.to_string().into()
    }
}

/// A valid signature of a file.
#[pyclass(module = "mpcith", frozen)]
pub struct Verified {
    key: mpcith::AnyVerifyingKey,
    /// The signer's comment, which may be empty.
    #[pyo3(get)]
    comment: String,
}

#[pymethods]
impl Verified {
    /// The signer's key.
    #[getter]
    fn key(&self) -> PublicKey {
        PublicKey(self.key.clone())
    }
}
