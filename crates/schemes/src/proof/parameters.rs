//! The choices that a proof is made under, and their limits.

use mpcith_commit::{Bavc, Ggm, HalfTree, Shape};
use mpcith_voleith::ProofSystem;
use mpcith_voleith::grinding::{MAX_TRIES_BITS, ends_soon};

use super::{Error, Field};
use crate::Backend;
use crate::families::faest::sign::Faest;
use crate::families::faest::trees::shape;
use crate::families::faest::{OneTree, Trees, Version};

pub(super) const VERSION: u8 = 1;
pub(super) const HEADER_LEN: usize = 7;

/// A NIST security category. It sets λ, the bits of a seed and of a field element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// λ = 128.
    One,
    /// λ = 192.
    Three,
    /// λ = 256.
    Five,
}

impl Level {
    /// λ.
    pub const fn bits(self) -> usize {
        match self {
            Self::One => 128,
            Self::Three => 192,
            Self::Five => 256,
        }
    }
}

/// How the prover commits to its seeds. All three are salted, and treat AES or Rijndael as an
/// ideal cipher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Commitment {
    /// A GGM tree for each vector.
    Ggm,
    /// All vectors interleaved in one tree, exactly as in FAEST-EM v2. Its proofs are the shortest
    /// and it has had the most study: take it unless you have a reason.
    Bavc,
    /// A half-tree for each vector, which needs no key schedule for a node. This keying of it has
    /// no published proof.
    HalfTree,
}

/// A security level, a commitment, and a point between short proofs and fast ones.
///
/// The prover commits to τ vectors of seeds whose depths add up to λ − w, and tries challenges
/// until one ends in w zero bits. Fewer vectors give shorter proofs from larger trees.
/// `mpcith-sign params` lists the points that are worth having.
///
/// ```
/// use mpcith::proof::{Commitment, Level, Parameters};
///
/// let short = Parameters::short(Level::One, Commitment::Bavc);
/// assert_eq!(short, Parameters::bavc(Level::One, 11, 7, 103)?);
/// # Ok::<(), mpcith::proof::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    level: Level,
    pub(super) commitment: Commitment,
    tau: usize,
    pub(super) w: usize,
    /// Zero for separate trees.
    t_open: usize,
    backend: Option<Backend>,
}

impl Parameters {
    /// For short proofs: the point of FAEST-EM v2's `s` set.
    pub const fn short(level: Level, commitment: Commitment) -> Self {
        match level {
            Level::One => Self::unchecked(level, commitment, 11, 7, 103),
            Level::Three => Self::unchecked(level, commitment, 16, 8, 162),
            Level::Five => Self::unchecked(level, commitment, 22, 6, 218),
        }
    }

    /// For fast proofs: the point of FAEST-EM v2's `f` set.
    pub const fn fast(level: Level, commitment: Commitment) -> Self {
        match level {
            Level::One => Self::unchecked(level, commitment, 16, 8, 112),
            Level::Three => Self::unchecked(level, commitment, 24, 8, 176),
            Level::Five => Self::unchecked(level, commitment, 32, 8, 234),
        }
    }

    /// [`Commitment::Ggm`] with `tau` vectors and `w` grinding bits.
    ///
    /// # Errors
    /// If trees of depth 16 cannot reach the level, `tau` is over λ/2, or `w` is over 24.
    pub fn ggm(level: Level, tau: usize, w: usize) -> Result<Self, Error> {
        Self::unchecked(level, Commitment::Ggm, tau, w, 0).checked()
    }

    /// [`Commitment::HalfTree`] with `tau` vectors and `w` grinding bits.
    ///
    /// # Errors
    /// As for [`Self::ggm`].
    pub fn half_tree(level: Level, tau: usize, w: usize) -> Result<Self, Error> {
        Self::unchecked(level, Commitment::HalfTree, tau, w, 0).checked()
    }

    /// [`Commitment::Bavc`] with `tau` vectors, `w` grinding bits and openings of at most `t_open`
    /// nodes. The prover also tries again when an opening would be longer.
    ///
    /// # Errors
    /// As for [`Self::ggm`], and if `t_open` is over 2λ, or so low that grinding would not end
    /// soon. That is judged from a fixed sample, which can take a few milliseconds.
    pub fn bavc(level: Level, tau: usize, w: usize, t_open: usize) -> Result<Self, Error> {
        Self::unchecked(level, Commitment::Bavc, tau, w, t_open).checked()
    }

    /// The same parameters, held to one back end. Proofs do not depend on it, nor does `==`.
    #[must_use]
    pub const fn with_backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// GF(2^λ), in which a statement's values lie. It serves to compute a witness.
    pub fn field(&self) -> Field {
        Field::new(self.backend.unwrap_or_else(Backend::detect), self.level.bits() / 8)
    }

    /// The proof system at this point, which [circuits](crate::circuit) are proved with. Make it once:
    /// its check of the grinding can take a few milliseconds.
    ///
    /// # Errors
    /// If an opening has room for over 2(λ − w) nodes. Never for [`Self::short`] or [`Self::fast`].
    pub fn system(&self) -> Result<ProofSystem, Error> {
        let (shape, backend) = (self.shape(), self.field().backend());
        let system = match self.commitment {
            Commitment::Ggm => ProofSystem::new(Ggm::new(shape).with_backend(backend)),
            Commitment::HalfTree => ProofSystem::new(HalfTree::new(shape).with_backend(backend)),
            Commitment::Bavc => {
                let tree = Bavc::new(shape, self.t_open).or(Err(Error::OpeningTooLong))?;
                ProofSystem::new(tree.with_backend(backend))
            }
        };
        Ok(system?.with_backend(backend))
    }

    const fn unchecked(
        level: Level,
        commitment: Commitment,
        tau: usize,
        w: usize,
        t_open: usize,
    ) -> Self {
        let t_open = if matches!(commitment, Commitment::Bavc) { t_open } else { 0 };
        Self { level, commitment, tau, w, t_open, backend: None }
    }

    fn checked(self) -> Result<Self, Error> {
        let asked = self.level.bits();
        if self.w > MAX_TRIES_BITS {
            return Err(Error::TooMuchGrinding);
        }
        if self.tau > asked / 2 {
            return Err(Error::TooManyVectors);
        }
        Error::check_level(self.tau * Shape::MAX_DEPTH + self.w, asked)?;
        if self.t_open > 2 * asked {
            return Err(Error::OpeningTooLong);
        }
        if !ends_soon(&*self.trees().commitment(self.field().backend()), self.w) {
            return Err(Error::TooMuchGrinding);
        }
        Ok(self)
    }

    pub(super) fn shape(&self) -> Shape {
        shape(self.level.bits(), self.tau, self.w)
    }

    /// The start of a proof.
    pub(super) fn header(&self) -> [u8; HEADER_LEN] {
        let commitment = match self.commitment {
            Commitment::Ggm => 1,
            Commitment::Bavc => 2,
            Commitment::HalfTree => 3,
        };
        let (seed_len, [low, high]) = (self.level.bits() / 8, (self.t_open as u16).to_le_bytes());
        [VERSION, seed_len as u8, commitment, self.tau as u8, self.w as u8, low, high]
    }

    fn trees(&self) -> Trees {
        let Self { level, tau, w: w_grind, t_open, .. } = *self;
        match self.commitment {
            Commitment::Ggm => Trees::ggm(self.shape()),
            Commitment::Bavc => Trees::em(OneTree { lambda: level.bits(), tau, w_grind, t_open }),
            Commitment::HalfTree => Trees::half(self.shape()),
        }
    }

    /// After its header, a proof is a signature of FAEST v2 over these trees.
    pub(super) fn faest(&self, witness_len: usize, degree: usize) -> Faest<'static> {
        Faest::new(Version::v2(self.trees()), "", self.field().backend(), witness_len, degree)
    }
}

impl PartialEq for Parameters {
    fn eq(&self, other: &Self) -> bool {
        self.header() == other.header()
    }
}

impl Eq for Parameters {}
