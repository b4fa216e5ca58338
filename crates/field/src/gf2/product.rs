//! Products of one field element per lane, with lazy reduction.
//!
//! An element of `N` limbs lies in `⌈N/2⌉` vectors, two limbs to each. When `N` is odd the last
//! vector overlaps the one before it, so that no load or store leaves the element.

use super::modulus;
use crate::backend::{Blocks, Isa, MAX_BLOCK_LANES};
use crate::bits::array;

/// Expands its body for each value of `$i` below `$n`, which is a constant of at most 12. The
/// optimiser would unroll such a loop only while it is small, and then keep arrays in memory.
macro_rules! unroll {
    ($i:ident < $n:expr => $body:expr) => {
        unroll!(@each $i, $n, $body, 0 1 2 3 4 5 6 7 8 9 10 11)
    };
    (@each $i:ident, $n:expr, $body:expr, $($value:literal)*) => {
        $(if const { $value < $n } {
            let $i: usize = core::convert::identity($value);
            $body;
        })*
    };
}

/// One element per lane. Only the first `⌈N/2⌉` vectors mean anything.
#[derive(Clone, Copy)]
pub(super) struct Lanes<V, const N: usize>([V; N]);

impl<V: Blocks, const N: usize> Lanes<V, N> {
    const BYTES: usize = 8 * N;

    /// Where in an element vector `k` starts.
    const fn offset(k: usize) -> usize {
        if 2 * k + 1 < N { 16 * k } else { 8 * N - 16 }
    }

    /// Whether `count` elements, which are at least one, fill the lanes.
    #[inline(always)]
    fn are_full(count: usize) -> bool {
        V::LANES == 1 || count >= V::LANES
    }

    #[inline(always)]
    pub fn splat(isa: impl Isa<Blocks = V>, bytes: &[u8]) -> Self {
        let mut vectors = [isa.splat_block(&[0; 16]); N];
        for (k, vector) in vectors[..N.div_ceil(2)].iter_mut().enumerate() {
            *vector = isa.splat_block(array(bytes, Self::offset(k)));
        }
        Self(vectors)
    }

    /// Loads one element per lane, `stride` bytes apart.
    #[inline(always)]
    pub fn gather(isa: impl Isa<Blocks = V>, bytes: &[u8], stride: usize) -> Self {
        let mut vectors = [isa.splat_block(&[0; 16]); N];
        for (k, vector) in vectors[..N.div_ceil(2)].iter_mut().enumerate() {
            *vector = isa.gather_blocks(&bytes[Self::offset(k)..], stride);
        }
        Self(vectors)
    }

    /// Writes the lanes one after another.
    #[inline(always)]
    pub fn store(self, bytes: &mut [u8]) {
        if N == 2 {
            return self.0[0].store(bytes);
        }
        self.scatter(&mut bytes[..V::LANES * Self::BYTES], Self::BYTES);
    }

    /// Writes lane `l` at `l * stride`.
    #[inline(always)]
    pub fn scatter(self, bytes: &mut [u8], stride: usize) {
        for (k, vector) in self.0[..N.div_ceil(2)].iter().enumerate() {
            vector.scatter(&mut bytes[Self::offset(k)..], stride);
        }
    }

    /// [`Self::gather`], with zeros in the lanes from `count` on. For `N` up to 4.
    #[inline(always)]
    pub fn gather_some(
        isa: impl Isa<Blocks = V>,
        bytes: &[u8],
        stride: usize,
        count: usize,
    ) -> Self {
        let staged;
        let (bytes, stride) = if Self::are_full(count) {
            (bytes, stride)
        } else {
            staged = stage::<N>(bytes, stride, count);
            (&staged[..], Self::BYTES)
        };
        if N == 2 && stride == Self::BYTES {
            Self([isa.load_blocks(bytes); N])
        } else {
            Self::gather(isa, bytes, stride)
        }
    }

    /// [`Self::scatter`] of the first `count` lanes. For `N` up to 4.
    #[inline(always)]
    pub fn scatter_some(self, bytes: &mut [u8], stride: usize, count: usize) {
        if Self::are_full(count) {
            return self.scatter(bytes, stride);
        }
        let mut staged = [0; 32 * MAX_BLOCK_LANES];
        self.store(&mut staged);
        for (l, lane) in staged.chunks_exact(Self::BYTES).take(count).enumerate() {
            bytes[l * stride..][..Self::BYTES].copy_from_slice(lane);
        }
    }

    /// [`Self::store`] of as many lanes as fit. For `N` up to 4.
    #[inline(always)]
    pub fn store_some(self, bytes: &mut [u8]) {
        if Self::are_full(bytes.len() / Self::BYTES) {
            return self.store(bytes);
        }
        self.scatter_some(bytes, Self::BYTES, bytes.len() / Self::BYTES);
    }

    #[inline(always)]
    pub fn add(mut self, other: Self) -> Self {
        for k in 0..N.div_ceil(2) {
            self.0[k] = self.0[k] ^ other.0[k];
        }
        self
    }

    /// The product in each lane.
    #[inline(always)]
    pub fn times(&self, isa: impl Isa<Blocks = V>, other: &Self) -> Self {
        let mut product = Sum::zero(isa);
        product.add_product(self, other);
        product.reduce::<N>(isa)
    }

    /// The lowest limb under `mask`, as a factor for [`Sum::add_product`].
    #[inline(always)]
    pub fn low_limb(self, mask: V) -> Lanes<V, 1> {
        Lanes([self.0[0] & mask])
    }

    /// The vector that holds limb `i`, and whether in its high half.
    #[inline(always)]
    fn limb(&self, i: usize) -> (V, bool) {
        (self.0[i / 2], i % 2 == 1 || (i > 0 && i == N - 1))
    }
}

#[cold]
#[inline(never)]
fn stage<const N: usize>(bytes: &[u8], stride: usize, count: usize) -> [u8; 32 * MAX_BLOCK_LANES] {
    let size = 8 * N;
    let mut staged = [0; 32 * MAX_BLOCK_LANES];
    for (l, out) in staged.chunks_exact_mut(size).take(count).enumerate() {
        out.copy_from_slice(&bytes[l * stride..][..size]);
    }
    staged
}

/// An unreduced sum of products. Term `k` is 128 bits wide and has the weight `x^(64·k)`.
pub(super) struct Sum<V, const N: usize>([[V; N]; 2]);

impl<V: Blocks, const N: usize> Sum<V, N> {
    #[inline(always)]
    pub fn zero(isa: impl Isa<Blocks = V>) -> Self {
        Self([[isa.splat_block(&[0; 16]); N]; 2])
    }

    #[inline(always)]
    fn term(&self, k: usize) -> V {
        self.0[k / N][k % N]
    }

    #[inline(always)]
    fn add_term(&mut self, k: usize, value: V) {
        self.0[k / N][k % N] = self.term(k) ^ value;
    }

    /// Adds `a · b`, where `a` has at most `N` limbs.
    #[inline(always)]
    pub fn add_product<const A: usize>(&mut self, a: &Lanes<V, A>, b: &Lanes<V, N>) {
        if const { A == 4 && N.is_multiple_of(4) } {
            return self.add_product_by_halves(a, b);
        }
        unroll!(j < N => {
            let (y, y_high) = b.limb(j);
            for i in 0..A {
                let (x, x_high) = a.limb(i);
                self.add_term(i + j, x.clmul(x_high, y, y_high));
            }
        });
    }

    /// [`Self::add_product`] by Karatsuba's method, for four limbs of `a` and each four of `b`:
    /// three products of halves in place of four.
    #[inline(always)]
    fn add_product_by_halves<const A: usize>(&mut self, a: &Lanes<V, A>, b: &Lanes<V, N>) {
        #[inline(always)]
        fn product<V: Blocks>(x: V, y: V) -> [V; 3] {
            let middle = x.clmul(false, y, true) ^ x.clmul(true, y, false);
            [x.clmul(false, y, false), middle, x.clmul(true, y, true)]
        }
        let (a0, a1) = (a.limb(0).0, a.limb(2).0);
        unroll!(j < N / 4 => {
            let (b0, b1) = (b.limb(4 * j).0, b.limb(4 * j + 2).0);
            let (low, high, both) = (product(a0, b0), product(a1, b1), product(a0 ^ a1, b0 ^ b1));
            for k in 0..3 {
                self.add_term(4 * j + k, low[k]);
                self.add_term(4 * j + k + 2, low[k] ^ high[k] ^ both[k]);
                self.add_term(4 * j + k + 4, high[k]);
            }
        });
    }

    /// Reduces a sum whose left factors had at most `A` limbs, with `A` products.
    ///
    /// From the top down, the high half of term `k` is limb `k + 1` in full, and is folded down by
    /// `x^(64·N) = modulus`; its low half joins the high half of the term below.
    #[inline(always)]
    pub fn reduce<const A: usize>(mut self, isa: impl Isa<Blocks = V>) -> Lanes<V, N> {
        let modulus = isa.splat_block(&u128::from(const { modulus(N) }).to_le_bytes());
        for low in (0..A).rev() {
            let term = self.term(low + N - 1);
            self.add_term(low, term.clmul(true, modulus, false));
            if low > 0 {
                self.add_term(low + N - 2, term.low_to_high());
            }
        }
        let mut vectors = self.0[0];
        for (k, vector) in vectors[..N.div_ceil(2)].iter_mut().enumerate() {
            let limb = Lanes::<V, N>::offset(k) / 8;
            *vector = self.term(limb) ^ self.term(limb + 1).low_to_high();
            if limb > 0 {
                *vector = *vector ^ self.term(limb - 1).high_to_low();
            }
        }
        Lanes(vectors)
    }
}
