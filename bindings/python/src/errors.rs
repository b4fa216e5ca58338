//! The library's errors as exceptions.

use mpcith::{Error, Kind};
use pyo3::exceptions::{PyException, PyMemoryError, PyOSError, PyTypeError, PyValueError};
use pyo3::{PyErr, create_exception};

create_exception!(mpcith, InvalidSignature, PyException, "The signature does not verify.");
create_exception!(mpcith, UnsupportedAlgorithm, PyException, "The scheme is not one of mpcith's.");

pub fn exception(error: Error) -> PyErr {
    use Kind::{EncryptedSecretKey, SecretKey};

    let message = error.to_string();
    match error {
        Error::InvalidSignature | Error::TooFewSigners { .. } => InvalidSignature::new_err(message),
        Error::UnknownScheme(_) => UnsupportedAlgorithm::new_err(message),
        Error::WrongKind { expected: SecretKey, found: EncryptedSecretKey, .. } => {
            PyTypeError::new_err("the key is encrypted, but no password was given")
        }
        Error::WrongKind { expected: EncryptedSecretKey, found: SecretKey, .. } => {
            PyTypeError::new_err("a password was given, but the key is not encrypted")
        }
        Error::Rng => PyOSError::new_err(message),
        Error::OutOfMemory => PyMemoryError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
