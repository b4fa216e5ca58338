//! The parameter sets.

use core::{fmt, str::FromStr};

use crate::Error;
use crate::poseidon::Family;

/// Elements in the public parameter.
pub const PARAMETER_LEN: usize = 5;

/// How a message hash becomes digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// Eight octal digits from each element, by rejection sampling.
    Octal,
    /// The digits of five elements read as one integer.
    Integer,
}

/// What defines a parameter set.
#[derive(Debug, PartialEq, Eq)]
pub struct Params {
    /// The name.
    pub(crate) name: &'static str,
    /// The permutation, which also decides the order of each hash's inputs.
    pub(crate) family: Family,
    /// From a hash to digits.
    pub(crate) encoding: Encoding,
    /// The height h of the tree.
    pub height: usize,
    /// The number v of chains.
    pub chains: usize,
    /// The number B of positions in a chain.
    pub base: usize,
    /// The sum T that a message's digits must have.
    pub(crate) target: usize,
    /// Elements in a digest, N.
    pub digest: usize,
    /// Elements in the encoding randomness rho.
    pub rho: usize,
}

const fn lean(name: &'static str, height: usize, chains: usize, target: usize) -> Params {
    let (family, encoding) = (Family::One, Encoding::Octal);
    Params { name, family, encoding, height, chains, base: 8, target, digest: 8, rho: 7 }
}

const fn paper(name: &'static str, family: Family, w: usize, target: usize) -> Params {
    let (encoding, chains) = (Encoding::Integer, 155_usize.div_ceil(w));
    Params { name, family, encoding, height: 18, chains, base: 1 << w, target, digest: 7, rho: 6 }
}

static SETS: [Params; 10] = [
    lean("lean-prod", 32, 46, 200),
    lean("lean-test", 8, 4, 6),
    paper("p1-w1-h18", Family::One, 1, 78),
    paper("p1-w2-h18", Family::One, 2, 117),
    paper("p1-w4-h18", Family::One, 4, 293),
    paper("p1-w8-h18", Family::One, 8, 2550),
    paper("p2-w1-h18", Family::Two, 1, 78),
    paper("p2-w2-h18", Family::Two, 2, 117),
    paper("p2-w4-h18", Family::Two, 4, 293),
    paper("p2-w8-h18", Family::Two, 8, 2550),
];

/// A parameter set, chosen by name. The default is `lean-prod`.
///
/// | name | hash | epochs | public key | signature |
/// |---|---|---|---|---|
/// | `lean-prod` | Poseidon | 2^32 | 52 | 2536 |
/// | `lean-test` (**insecure**) | Poseidon | 2^8 | 52 | 424 |
/// | `p1-w1-h18`, `p2-w1-h18` | Poseidon, Poseidon2 | 2^18 | 48 | 4880 |
/// | `p1-w2-h18`, `p2-w2-h18` | Poseidon, Poseidon2 | 2^18 | 48 | 2724 |
/// | `p1-w4-h18`, `p2-w4-h18` | Poseidon, Poseidon2 | 2^18 | 48 | 1632 |
/// | `p1-w8-h18`, `p2-w8-h18` | Poseidon, Poseidon2 | 2^18 | 48 | 1100 |
///
/// ```
/// use mpcith_xmss::Scheme;
///
/// let scheme: Scheme = "p2-w2-h18".parse()?;
/// assert_eq!((scheme.name(), scheme.lifetime()), ("p2-w2-h18", 1 << 18));
/// assert_eq!((scheme.public_key_len(), scheme.signature_len()), (48, 2724));
/// assert_eq!(Scheme::all().filter(|scheme| scheme.is_insecure()).count(), 1);
/// # Ok::<(), mpcith_xmss::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Scheme(&'static Params);

impl Scheme {
    /// Every set.
    pub fn all() -> impl Iterator<Item = Self> {
        SETS.iter().map(Self)
    }

    /// The name, in lower case.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The number of epochs; they count from zero.
    pub fn lifetime(self) -> u64 {
        1 << self.0.height
    }

    /// Whether the set is a toy, whose signatures anyone can forge.
    pub fn is_insecure(self) -> bool {
        self.0.chains * (self.0.base.ilog2() as usize) < 128
    }

    /// Bytes in a public key.
    pub fn public_key_len(self) -> usize {
        4 * (self.0.digest + PARAMETER_LEN)
    }

    /// Bytes in a signature.
    pub fn signature_len(self) -> usize {
        4 * (3 + self.0.rho + self.0.digest * (self.0.height + self.0.chains))
    }

    #[doc(hidden)]
    pub fn params(self) -> &'static Params {
        self.0
    }
}

impl Default for Scheme {
    fn default() -> Self {
        Self(&SETS[0])
    }
}

impl FromStr for Scheme {
    type Err = Error;

    /// Takes a name in any letter case.
    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all().find(|set| set.name().eq_ignore_ascii_case(name)).ok_or(Error::UnknownScheme)
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
