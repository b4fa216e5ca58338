//! The library's registry.

use pyo3::prelude::*;

use crate::arguments::Named;

/// A parameter set, by its name in any letter case.
#[pyclass(module = "mpcith", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Scheme(pub mpcith::Scheme);

/// Every scheme. Some are research and a few are weak: see `status` and `caveat`.
#[pyfunction]
pub fn schemes() -> Vec<Scheme> {
    mpcith::Scheme::all().map(Scheme).collect()
}

#[pymethods]
impl Scheme {
    #[new]
    fn new(name: Named) -> Self {
        Self(name.0)
    }

    /// The name, such as "faest-v2-128s".
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The name of the family, such as "faest-v2".
    #[getter]
    fn family(&self) -> &str {
        self.0.family()
    }

    /// The NIST security category that the designers aim for: 1, 3 or 5.
    #[getter]
    fn level(&self) -> u8 {
        self.0.level()
    }

    /// "candidate", "superseded", "research" or "weak".
    #[getter]
    fn status(&self) -> String {
        self.0.status().to_string()
    }

    /// The problem that must be hard for keys to be safe.
    #[getter]
    fn assumption(&self) -> &str {
        self.0.assumption()
    }

    /// A known weakness, or None.
    #[getter]
    fn caveat(&self) -> Option<&str> {
        self.0.caveat()
    }

    /// The object identifier in key files. None is standard yet.
    #[getter]
    fn oid(&self) -> String {
        self.0.oid().to_string()
    }

    /// The length of a raw public key in bytes.
    #[getter]
    fn public_key_size(&self) -> usize {
        self.0.public_key_len()
    }

    /// The length of a raw private key in bytes.
    #[getter]
    fn private_key_size(&self) -> usize {
        self.0.secret_key_len()
    }

    /// The length of the longest signature in bytes.
    #[getter]
    fn signature_size(&self) -> usize {
        self.0.signature_len()
    }

    fn __str__(&self) -> &str {
        self.0.name()
    }

    fn __repr__(&self) -> String {
        format!("Scheme('{}')", self.0)
    }
}
