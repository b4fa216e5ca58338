//! Arguments that have more than one form.

use std::ops::Deref;

use mpcith::{ParameterSet, faest_v2::Faest128s};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyMemoryView};

use crate::{errors::exception, scheme::Scheme};

/// Any bytes-like object. All but `bytes` are copied, since another thread could change them once
/// the interpreter is released.
pub struct Bytes(PyBackedBytes);

impl FromPyObject<'_, '_> for Bytes {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let bytes = match object.cast::<PyBytes>() {
            Ok(bytes) => bytes.to_owned(),
            Err(_) => PyMemoryView::from(&object)?.call_method0("tobytes")?.cast_into()?,
        };
        Ok(Self(bytes.into()))
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// A `Scheme`, or its name.
pub struct Named(pub mpcith::Scheme);

impl Named {
    pub const DEFAULT: Self = Self(Faest128s::SCHEME);
}

impl FromPyObject<'_, '_> for Named {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.cast::<Scheme>() {
            Ok(scheme) => Ok(Self(scheme.get().0)),
            Err(_) => object.extract::<String>()?.parse().map(Self).map_err(exception),
        }
    }
}
