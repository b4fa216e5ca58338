//! The Python module. `mpcith.pyi` has its types.

mod arguments;
mod errors;
mod files;
mod keys;
mod scheme;
mod serialization;

/// Post-quantum signatures from multi-party computation, under the names of pyca/cryptography.
///
/// None of these schemes is a standard yet, and nothing here has been audited.
#[pyo3::pymodule(name = "mpcith")]
mod module {
    #[pymodule_export]
    use crate::errors::{InvalidSignature, UnsupportedAlgorithm};
    #[pymodule_export]
    use crate::files::{FileDigest, SignatureFile, Verified};
    #[pymodule_export]
    use crate::keys::{PrivateKey, PublicKey};
    #[pymodule_export]
    use crate::scheme::{Scheme, schemes};
    #[pymodule_export]
    use crate::serialization::{
        BestAvailableEncryption, Encoding, NoEncryption, PrivateFormat, PublicFormat,
        load_der_private_key, load_der_public_key, load_pem_private_key, load_pem_public_key,
        load_pem_public_keys,
    };
}
