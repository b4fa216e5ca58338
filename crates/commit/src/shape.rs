//! The sizes of the vectors, and the choice of one leaf in each. Everything here is public data.

use alloc::{vec, vec::Vec};
use core::ops::{Deref, Range};

use mpcith_symmetric::keccak::{Mode, SingleHash};

use crate::Error;

/// The sizes of the committed vectors: τ of them, whose depths differ by one at most. The deeper
/// ones come first.
///
/// ```
/// let shape = mpcith_commit::Shape::new(16, 3, 25)?;
/// assert_eq!([0, 1, 2].map(|vector| shape.depth(vector)), [9, 8, 8]);
/// assert_eq!(shape.leaves(), 512 + 256 + 256);
/// # Ok::<(), mpcith_commit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    seed_len: usize,
    vectors: usize,
    shallow_depth: usize,
    /// How many vectors are one level deeper.
    deeper: usize,
}

impl Shape {
    /// The greatest depth of a vector.
    pub const MAX_DEPTH: usize = 16;
    /// The most vectors.
    pub const MAX_VECTORS: usize = 256;

    /// `vectors` vectors of seeds of `seed_len` bytes, whose depths add up to `bits`.
    ///
    /// # Errors
    /// Unless `seed_len` is 16, 24 or 32, there are 1 to 256 vectors, and each has depth 1 to 16.
    pub const fn new(seed_len: usize, vectors: usize, bits: usize) -> Result<Self, Error> {
        if !matches!((seed_len, vectors), (16 | 24 | 32, 1..=Self::MAX_VECTORS))
            || bits < vectors
            || bits > vectors * Self::MAX_DEPTH
        {
            return Err(Error::Shape);
        }
        Ok(Self { seed_len, vectors, shallow_depth: bits / vectors, deeper: bits % vectors })
    }

    /// [`Self::new`] for rows of parameters, where an error stops the compiler.
    #[doc(hidden)]
    pub const fn of_row(seed_len: usize, vectors: usize, bits: usize) -> Self {
        let Ok(shape) = Self::new(seed_len, vectors, bits) else { panic!("no such shape") };
        shape
    }

    /// The bytes of a seed: λ/8.
    pub const fn seed_len(&self) -> usize {
        self.seed_len
    }

    /// τ.
    pub const fn vectors(&self) -> usize {
        self.vectors
    }

    /// Vector `vector` has `2^depth` leaves.
    pub const fn depth(&self, vector: usize) -> usize {
        self.shallow_depth + (vector < self.deeper) as usize
    }

    /// The sum of all depths: the bits that it takes to name one leaf of each vector.
    pub const fn bits(&self) -> usize {
        self.bits_before(self.vectors)
    }

    /// The sum of the depths of the vectors before this one.
    #[doc(hidden)]
    pub const fn bits_before(&self, vector: usize) -> usize {
        vector * self.shallow_depth + if vector < self.deeper { vector } else { self.deeper }
    }

    /// L, the number of leaves in all.
    pub const fn leaves(&self) -> usize {
        (self.vectors + self.deeper) << self.shallow_depth
    }

    /// Whether `hidden` names one leaf of each vector.
    pub fn contains(&self, hidden: &Hidden) -> bool {
        let exists = |(vector, &index): (usize, &u32)| index >> self.depth(vector) == 0;
        hidden.len() == self.vectors && hidden.iter().enumerate().all(exists)
    }

    /// Uniform choices of hidden leaves, always the same ones, for estimating how many fit.
    #[doc(hidden)]
    pub fn samples(self) -> impl Iterator<Item = Hidden> {
        let mut stream = SingleHash::new(Mode::SHAKE128).reader();
        let mut words = vec![[0; 2]; self.vectors];
        core::iter::repeat_with(move || {
            stream.read(words.as_flattened_mut());
            let index =
                |(vector, &word)| u32::from(u16::from_le_bytes(word)) % (1 << self.depth(vector));
            words.iter().enumerate().map(index).collect()
        })
    }

    /// The vectors of `range` that are deeper, and the others.
    pub(crate) fn by_depth(&self, range: Range<usize>) -> [Range<usize>; 2] {
        let border = self.deeper.clamp(range.start, range.end);
        [range.start..border, border..range.end]
    }

    /// The number of leaves that every vector has.
    pub(crate) fn common_leaves(&self) -> usize {
        1 << self.shallow_depth
    }

    /// How many vectors have a leaf of this index. They are the first ones.
    pub(crate) fn vectors_with(&self, index: usize) -> usize {
        match index >> self.shallow_depth {
            0 => self.vectors,
            1 => self.deeper,
            _ => 0,
        }
    }
}

/// For each vector, the index of the leaf that an opening keeps hidden. FAEST calls it `I`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hidden(Vec<u32>);

impl From<Vec<u32>> for Hidden {
    fn from(indices: Vec<u32>) -> Self {
        Self(indices)
    }
}

impl FromIterator<u32> for Hidden {
    fn from_iter<I: IntoIterator<Item = u32>>(indices: I) -> Self {
        Self(indices.into_iter().collect())
    }
}

impl Deref for Hidden {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}
