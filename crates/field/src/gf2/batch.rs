//! Products over slices of GF(2^128), GF(2^192) or GF(2^256). Each result is reduced once.

use super::product::{Lanes, Sum};
use super::{Gf, modulus};
use crate::backend::{Blocks, Isa, MAX_BLOCK_LANES};
use crate::bits::{array, word_at};
use crate::{Backend, Secret, dispatch, wipe};

/// Enters `kernel::<_, N>(isa, ..)`. Kernels take bytes and sit behind functions that are not
/// generic, so each is compiled once, in this crate.
macro_rules! by_size {
    ($backend:expr, $limbs:expr, $kernel:ident($($argument:expr),*)) => {
        match $limbs {
            2 => dispatch!($backend, isa => $kernel::<_, 2>(isa, $($argument),*)),
            3 => dispatch!($backend, isa => $kernel::<_, 3>(isa, $($argument),*)),
            4 => dispatch!($backend, isa => $kernel::<_, 4>(isa, $($argument),*)),
            _ => unreachable!("no kernels for a field of that size"),
        }
    };
}

/// Encoded elements in a grid: term `t` of item `i` starts at byte `t * term + i * item`.
#[derive(Clone, Copy)]
pub struct Grid<'a> {
    pub bytes: &'a [u8],
    pub term: usize,
    pub item: usize,
}

impl<'a> Grid<'a> {
    /// A grid over elements, with strides counted in elements.
    pub fn new<const N: usize>(elements: &'a [Gf<N>], term: usize, item: usize) -> Self {
        Self { bytes: Gf::encodings(elements), term: term * 8 * N, item: item * 8 * N }
    }
}

/// `out[i] = Σ_t constants[t] · input[t, i]`.
pub fn combine<const N: usize>(
    backend: Backend,
    out: &mut [Gf<N>],
    constants: &[Gf<N>],
    input: Grid,
) {
    fn enter(backend: Backend, limbs: usize, out: &mut [u8], constants: &[u8], input: Grid) {
        by_size!(backend, limbs, combine_with(out, constants, input));
    }
    enter(backend, N, Gf::encodings_mut(out), Gf::encodings(constants), input);
}

#[inline(always)]
fn combine_with<I: Isa, const N: usize>(isa: I, out: &mut [u8], constants: &[u8], input: Grid) {
    let lanes = I::Blocks::LANES;
    for (step, out) in out.chunks_mut(lanes * 8 * N).enumerate() {
        let (mut sum, count) = (Sum::<_, N>::zero(isa), out.len() / (8 * N));
        let mut at = step * lanes * input.item;
        for constant in constants.chunks_exact(8 * N) {
            let terms = Lanes::gather_some(isa, &input.bytes[at..], input.item, count);
            sum.add_product(&Lanes::<_, N>::splat(isa, constant), &terms);
            at += input.term;
        }
        sum.reduce::<N>(isa).store_some(out);
    }
}

/// `out[i] = constant · input[i]`.
pub fn scale<const N: usize>(
    backend: Backend,
    out: &mut [Gf<N>],
    constant: Gf<N>,
    input: &[Gf<N>],
) {
    combine(backend, out, &[constant], Grid::new(input, 0, 1));
}

/// `out[i] = Σ_t a[t · n + i] · b[(T - 1 - t) · n + i]`, for `T` planes of `n = out.len()`
/// elements each: one coefficient of `n` products of polynomials. With one plane it is the
/// element-wise product.
pub fn convolve<const N: usize>(backend: Backend, out: &mut [Gf<N>], a: &[Gf<N>], b: &[Gf<N>]) {
    fn enter(backend: Backend, limbs: usize, out: &mut [u8], a: &[u8], b: &[u8]) {
        by_size!(backend, limbs, convolve_with(out, a, b));
    }
    assert_eq!(a.len(), b.len());
    enter(backend, N, Gf::encodings_mut(out), Gf::encodings(a), Gf::encodings(b));
}

#[inline(always)]
fn convolve_with<I: Isa, const N: usize>(isa: I, out: &mut [u8], a: &[u8], b: &[u8]) {
    let (plane, width) = (out.len(), I::Blocks::LANES * 8 * N);
    let planes = a.len().checked_div(plane).unwrap_or(0);
    for (step, out) in out.chunks_mut(width).enumerate() {
        let (mut sum, count) = (Sum::<_, N>::zero(isa), out.len() / (8 * N));
        for t in 0..planes {
            let (x, y) =
                (&a[t * plane + step * width..], &b[(planes - 1 - t) * plane + step * width..]);
            let x = Lanes::<_, N>::gather_some(isa, x, 8 * N, count);
            sum.add_product(&x, &Lanes::gather_some(isa, y, 8 * N, count));
        }
        sum.reduce::<N>(isa).store_some(out);
    }
}

/// `Σ a[i] · b[i]`.
pub fn dot<const N: usize>(backend: Backend, a: &[Gf<N>], b: &[Gf<N>]) -> Gf<N> {
    fn enter(backend: Backend, limbs: usize, out: &mut [u8], a: &[u8], b: &[u8]) {
        by_size!(backend, limbs, dot_with(out, a, b));
    }
    assert_eq!(a.len(), b.len());
    let mut lanes = [Gf::ZERO; MAX_BLOCK_LANES];
    enter(backend, N, Gf::encodings_mut(&mut lanes), Gf::encodings(a), Gf::encodings(b));
    lanes.into_iter().fold(Gf::ZERO, |sum, lane| sum + lane)
}

#[inline(always)]
fn dot_with<I: Isa, const N: usize>(isa: I, out: &mut [u8], a: &[u8], b: &[u8]) {
    let (mut sum, width) = (Sum::<_, N>::zero(isa), I::Blocks::LANES * 8 * N);
    for (x, y) in a.chunks(width).zip(b.chunks(width)) {
        let count = x.len() / (8 * N);
        let x = Lanes::<_, N>::gather_some(isa, x, 8 * N, count);
        sum.add_product(&x, &Lanes::gather_some(isa, y, 8 * N, count));
    }
    sum.reduce::<N>(isa).store(out);
}

/// `a^(2^times)`.
pub fn frobenius<const N: usize>(backend: Backend, a: Gf<N>, times: usize) -> Gf<N> {
    fn enter(backend: Backend, limbs: usize, a: &mut [u8], times: usize) {
        by_size!(backend, limbs, frobenius_with(a, times));
    }
    let mut a = [a];
    enter(backend, N, Gf::encodings_mut(&mut a), times);
    a[0]
}

#[inline(always)]
fn frobenius_with<I: Isa, const N: usize>(isa: I, a: &mut [u8], times: usize) {
    let mut power = Lanes::<_, N>::splat(isa, a);
    for _ in 0..times {
        let mut square = Sum::zero(isa);
        square.add_product(&power, &power);
        power = square.reduce::<N>(isa);
    }
    power.store_some(a);
}

/// `first · base^(count - 1), ..., first · base, first`: the weights of a polynomial hash.
pub fn falling_powers<const N: usize>(
    backend: Backend,
    first: Gf<N>,
    mut base: Gf<N>,
    count: usize,
) -> Secret<Gf<N>> {
    let mut powers = Secret::zeroed(count);
    let Some(last) = powers.last_mut() else { return powers };
    *last = first;
    let mut known = 1;
    while known < count {
        let (missing, present) = powers.split_at_mut(count - known);
        let new = known.min(missing.len());
        scale(backend, &mut missing[count - known - new..], base, &present[known - new..]);
        (known, base) = (known + new, base.mul(backend, base));
    }
    powers
}

/// The polynomial hash in GF(2^64) at `key`, first word highest, of the first `words` words of
/// each row. Rows are `stride` bytes apart, a multiple of 16, and their number is a multiple of 4.
pub fn hash64(
    backend: Backend,
    out: &mut [u64],
    key: u64,
    rows: &[u8],
    stride: usize,
    words: usize,
) {
    dispatch!(backend, isa => hash64_with(isa, out, key, rows, stride, words));
}

#[inline(always)]
fn hash64_with<I: Isa>(
    isa: I,
    out: &mut [u64],
    key: u64,
    rows: &[u8],
    stride: usize,
    words: usize,
) {
    let mut staged = [0; 16 * MAX_BLOCK_LANES];
    let mut powers = alloc::vec![0; 8 * words.next_multiple_of(2)];
    let mut power = isa.splat_block(&1_u128.to_le_bytes());
    let key = isa.splat_block(&u128::from(key).to_le_bytes());
    for slot in powers[..8 * words].rchunks_exact_mut(8) {
        power.store(&mut staged);
        slot.copy_from_slice(&staged[..8]);
        power = reduce64(isa, power.clmul(false, key, false));
    }
    let lanes = I::Blocks::LANES;
    for (out, rows) in out.chunks_exact_mut(lanes).zip(rows.chunks_exact(lanes * stride)) {
        let mut sum = isa.splat_block(&[0; 16]);
        for at in (0..powers.len()).step_by(16) {
            let (pair, weights) =
                (isa.gather_blocks(&rows[at..], stride), isa.splat_block(array(&powers, at)));
            sum = sum ^ pair.clmul(false, weights, false) ^ pair.clmul(true, weights, true);
        }
        reduce64(isa, sum).store(&mut staged);
        for (l, out) in out.iter_mut().enumerate() {
            *out = word_at(&staged, 16 * l);
        }
    }
    wipe(&mut staged);
}

/// Leaves the residue in the low half, and anything in the high one.
#[inline(always)]
fn reduce64<I: Isa>(isa: I, product: I::Blocks) -> I::Blocks {
    let modulus = isa.splat_block(&u128::from(modulus(1)).to_le_bytes());
    let folded = product.clmul(true, modulus, false);
    product ^ folded ^ folded.clmul(true, modulus, false)
}

/// FAEST v2's LeafHash (Fig. 5.3). Each input is `x0 ‖ x1`, of λ and 3λ bits; its output is
/// `key · x0 + x1` in GF(2^(3λ)).
pub fn leaf_hash(backend: Backend, out: &mut [u8], key: &[u8], inputs: &[u8]) {
    let group = MAX_BLOCK_LANES * key.len();
    let (out, tail) = out.split_at_mut(out.len() / group * group);
    leaf_hash_groups(backend, out, key, inputs);
    if !tail.is_empty() {
        let (mut staged, mut hashes) = ([0; 128 * MAX_BLOCK_LANES], [0; 96 * MAX_BLOCK_LANES]);
        let rest = &inputs[out.len() / 3 * 4..][..tail.len() / 3 * 4];
        staged[..rest.len()].copy_from_slice(rest);
        leaf_hash_groups(backend, &mut hashes[..group], key, &staged);
        tail.copy_from_slice(&hashes[..tail.len()]);
        wipe(&mut staged);
    }
}

fn leaf_hash_groups(backend: Backend, out: &mut [u8], key: &[u8], inputs: &[u8]) {
    match key.len() {
        48 => dispatch!(backend, isa => leaf_hash_with::<_, 2, 6>(isa, out, key, inputs)),
        72 => dispatch!(backend, isa => leaf_hash_with::<_, 3, 9>(isa, out, key, inputs)),
        96 => dispatch!(backend, isa => leaf_hash_with::<_, 4, 12>(isa, out, key, inputs)),
        _ => unreachable!("no leaf hash of that size"),
    }
}

#[inline(always)]
fn leaf_hash_with<I: Isa, const N: usize, const WIDE: usize>(
    isa: I,
    out: &mut [u8],
    key: &[u8],
    inputs: &[u8],
) {
    let (lanes, key) = (I::Blocks::LANES, Lanes::<_, WIDE>::splat(isa, key));
    let outputs = out.chunks_exact_mut(lanes * 8 * WIDE);
    for (out, inputs) in outputs.zip(inputs.chunks_exact(lanes * 32 * N)) {
        let mut sum = Sum::zero(isa);
        sum.add_product(&Lanes::<_, N>::gather(isa, inputs, 32 * N), &key);
        sum.reduce::<N>(isa).add(Lanes::gather(isa, &inputs[8 * N..], 32 * N)).store(out);
    }
}
