//! Signatures and their SSZ encoding.

use crate::field::{self, Fp};
use crate::{Error, Scheme};

/// A signature, with the epoch that it was made in. [`VerifyingKey`](crate::VerifyingKey) has an
/// example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub(crate) scheme: Scheme,
    pub(crate) epoch: u32,
    pub(crate) rho: Vec<Fp>,
    pub(crate) path: Vec<Fp>,
    pub(crate) values: Vec<Fp>,
}

/// SSZ's offsets: of the path, of the chain values, and of the list inside the path.
fn offsets(scheme: Scheme) -> [[u8; 4]; 3] {
    let params = scheme.params();
    let fixed = 8 + 4 * params.rho;
    [fixed, fixed + 4 + 4 * params.digest * params.height, 4].map(|x| (x as u32).to_le_bytes())
}

impl Signature {
    /// Reads the SSZ bytes, which do not hold the epoch. Only one encoding is accepted: the exact
    /// length, the exact offsets, and every element below p.
    pub fn from_bytes(scheme: Scheme, epoch: u32, bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() != scheme.signature_len() {
            return Err(Error::Length { expected: scheme.signature_len(), found: bytes.len() });
        }
        let params = scheme.params();
        let (first, rest) = bytes.split_at(4);
        let (rho, rest) = rest.split_at(4 * params.rho);
        let (others, rest) = rest.split_at(8);
        let (path, values) = rest.split_at(4 * params.digest * params.height);
        if [first, others].concat() != offsets(scheme).as_flattened() {
            return Err(Error::NotCanonical);
        }
        let [rho, path, values] =
            [rho, path, values].map(|x| field::decode(x).ok_or(Error::NotCanonical));
        Ok(Self { scheme, epoch, rho: rho?, path: path?, values: values? })
    }

    /// The SSZ bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let offsets = offsets(self.scheme);
        let mut bytes = Vec::with_capacity(self.scheme.signature_len());
        bytes.extend(offsets[0]);
        field::encode(&self.rho, &mut bytes);
        bytes.extend(offsets[1..].as_flattened());
        field::encode(&self.path, &mut bytes);
        field::encode(&self.values, &mut bytes);
        bytes
    }

    /// The parameter set.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// The epoch. A caller that expects a certain epoch must compare it.
    pub fn epoch(&self) -> u32 {
        self.epoch
    }

    /// `None` if a part has the wrong length.
    #[doc(hidden)]
    pub fn from_parts(
        scheme: Scheme,
        epoch: u32,
        rho: Vec<Fp>,
        path: Vec<Fp>,
        values: Vec<Fp>,
    ) -> Option<Self> {
        let params = scheme.params();
        let lengths = [params.rho, params.digest * params.height, params.digest * params.chains];
        let fits = [rho.len(), path.len(), values.len()] == lengths;
        fits.then_some(Self { scheme, epoch, rho, path, values })
    }
}
