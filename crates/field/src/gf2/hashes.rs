//! FAEST's universal hashes over fields other than GF(2^λ).

use super::modulus;
use super::product::{Lanes, Sum};
use crate::backend::{Blocks, Isa, MAX_BLOCK_LANES};
use crate::bits::{array, word_at};
use crate::{Backend, dispatch, wipe};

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
/// `key · x0 + x1` in GF(2^(3λ)). `seeds` gets each `x0`.
pub fn leaf_hash(backend: Backend, out: &mut [u8], seeds: &mut [u8], key: &[u8], inputs: &[u8]) {
    let group = MAX_BLOCK_LANES * key.len();
    let (out, tail) = out.split_at_mut(out.len() / group * group);
    leaf_hash_groups(backend, [out, seeds], key, inputs);
    if !tail.is_empty() {
        let mut staged = [0; (128 + 96 + 32) * MAX_BLOCK_LANES];
        let (x, outputs) = staged.split_at_mut(128 * MAX_BLOCK_LANES);
        let (hashes, x0) = outputs.split_at_mut(group);
        let (done, left) = (out.len() / 3, tail.len() / 3);
        x[..4 * left].copy_from_slice(&inputs[4 * done..][..4 * left]);
        leaf_hash_groups(backend, [hashes, x0], key, x);
        tail.copy_from_slice(&hashes[..3 * left]);
        seeds[done..][..left].copy_from_slice(&x0[..left]);
        wipe(&mut staged);
    }
}

fn leaf_hash_groups(backend: Backend, outputs: [&mut [u8]; 2], key: &[u8], inputs: &[u8]) {
    match key.len() {
        48 => dispatch!(backend, isa => leaf_hash_with::<_, 2, 6>(isa, outputs, key, inputs)),
        72 => dispatch!(backend, isa => leaf_hash_with::<_, 3, 9>(isa, outputs, key, inputs)),
        96 => dispatch!(backend, isa => leaf_hash_with::<_, 4, 12>(isa, outputs, key, inputs)),
        _ => unreachable!("no leaf hash of that size"),
    }
}

#[inline(always)]
fn leaf_hash_with<I: Isa, const N: usize, const WIDE: usize>(
    isa: I,
    [out, seeds]: [&mut [u8]; 2],
    key: &[u8],
    inputs: &[u8],
) {
    let (lanes, key) = (I::Blocks::LANES, Lanes::<_, WIDE>::splat(isa, key));
    let outputs = out.chunks_exact_mut(lanes * 8 * WIDE).zip(seeds.chunks_exact_mut(lanes * 8 * N));
    for ((out, seeds), inputs) in outputs.zip(inputs.chunks_exact(lanes * 32 * N)) {
        let (mut sum, x0) = (Sum::zero(isa), Lanes::<_, N>::gather(isa, inputs, 32 * N));
        x0.store(seeds);
        sum.add_product(&x0, &key);
        sum.reduce::<N>(isa).add(Lanes::gather(isa, &inputs[8 * N..], 32 * N)).store(out);
    }
}
