//! SHA-256 (FIPS 180-4). The witness has sums of up to four words, and neither their carries nor
//! `Ch` and `Maj`.

use alloc::vec::Vec;
use core::array::from_fn;

use super::{committed, reserve};
use crate::circuit::{Bit, Builder, Byte, Error, Word};

type U32<'b> = Word<'b, 32>;

const BLOCK_LEN: usize = 64;
/// The witness bits of a block of secrets, besides those secrets, at degree 14.
const BLOCK_BITS: usize = 48 * 34 + 64 * (34 + 2 * 36) + 256;

/// The SHA-256 hash of `message`. A block takes about 8,800 witness bits, at degree 12, or 14 from
/// three blocks on.
///
/// # Errors
/// If the witness would be too long.
pub fn sha256<'b>(builder: &'b Builder, message: &[Byte<'b>]) -> Result<[Byte<'b>; 32], Error> {
    let blocks = (message.len() + 9).div_ceil(BLOCK_LEN);
    reserve(builder, message, BLOCK_LEN, blocks, BLOCK_BITS)?;
    // Two more degrees cost as much as 256 witness bits, and save 128 in each block.
    builder.allow_degree(if blocks < 3 { 12 } else { 14 });

    // §5.1.1.
    let mut padded = committed(message);
    padded.push(builder.word(0x80));
    padded.resize(blocks * BLOCK_LEN - 8, builder.word(0));
    padded.extend(builder.bytes(&(8 * message.len() as u64).to_be_bytes()));

    // §4.2.2 and §5.3.3: the fractions of the primes' cube roots and square roots.
    let primes = || (2_u128..).filter(|&n| (2..n).all(|factor| n % factor != 0));
    let k: Vec<_> = primes().take(64).map(|p| builder.word(cube_root(p << 96))).collect();
    let mut hash: Vec<_> =
        primes().take(8).map(|p| builder.word((p << 64).isqrt() as u64)).collect();

    for block in padded.chunks(BLOCK_LEN) {
        hash = compress(builder, &k, &hash, block);
    }
    let bytes = Byte::split(&hash.into_iter().map(U32::swap_bytes).collect::<Vec<_>>());
    Ok(from_fn(|i| bytes[i]))
}

/// Rounded down, for `n` under 2^108.
fn cube_root(n: u128) -> u64 {
    let with_bit = |root: u64, bit: u32| {
        Some(root | 1 << bit).filter(|&r| u128::from(r).pow(3) <= n).unwrap_or(root)
    };
    (0..36).rev().fold(0, with_bit)
}

/// §6.2.2.
fn compress<'b>(
    builder: &'b Builder,
    k: &[U32<'b>],
    hash: &[U32<'b>],
    block: &[Byte<'b>],
) -> Vec<U32<'b>> {
    let zero = builder.word(0);
    let sum = |operands, carry| sum(builder, operands, carry);
    let small_sigma =
        |x: U32<'b>, [p, q, r]: [usize; 3]| x.rotate_right(p) ^ x.rotate_right(q) ^ (x >> r);
    let big_sigma = |x: U32<'b>, [p, q, r]: [usize; 3]| {
        x.rotate_right(p) ^ x.rotate_right(q) ^ x.rotate_right(r)
    };

    // Step 1.
    let mut w: Vec<_> = U32::split(block).into_iter().map(U32::swap_bytes).collect();
    for t in 16..64 {
        let (s0, s1) = (small_sigma(w[t - 15], [7, 18, 3]), small_sigma(w[t - 2], [17, 19, 10]));
        w.push(sum([s1, w[t - 7], s0, w[t - 16]], false));
    }

    // Steps 2 and 3. With T1 = u + Ch, the new `a` is T1 + T2 = (new e) - d + T2.
    let mut state: [U32; 8] = from_fn(|i| hash[i]);
    for (&k, &w) in k.iter().zip(&w) {
        let [a, b, c, d, e, f, g, h] = state;
        let ch = Word(from_fn(|i| e.0[i].select(f.0[i], g.0[i])));
        let maj = Word(from_fn(|i| a.0[i].majority(b.0[i], c.0[i])));
        let u = sum([h, w, k, big_sigma(e, [6, 11, 25])], false);
        let new_e = sum([u, d, zero, ch], false);
        let new_a = sum([new_e, !d, big_sigma(a, [2, 13, 22]), maj], true);
        state = [new_a, a, b, c, new_e, e, f, g];
    }

    // Step 4.
    hash.iter().zip(state).map(|(&old, new)| sum([old, new, zero, zero], false)).collect()
}

/// The sum of four words and `carry`, at degree 1. Only the last word may have degree 2.
///
/// A column's carry is `low + 2·high`. The sum bit fixes `low`, as the XOR of the column. Count the
/// ones among the operands and the negated sum bit: half of that count, plus `high`, is the next
/// carry. Its low bit is a constraint on the next sum bit, so each sum bit follows from those before.
fn sum<'b>(builder: &'b Builder, operands: [U32<'b>; 4], carry: bool) -> U32<'b> {
    let [a, b, c, d] = operands;
    let total = (a + b + c).add_with_carry(d, carry);
    if total.is_public() {
        return total;
    }
    let total = total.hint();
    let (Word(low), limit) = (a ^ b ^ c ^ d ^ total, builder.degree_limit());
    builder.constrain(&(low[0] ^ builder.bit(carry)));

    let mut high = builder.bit(false);
    for (i, &next_low) in low.iter().enumerate().skip(1) {
        let [a, b, c, d, total] = [&a, &b, &c, &d, &total].map(|word| word.0[i - 1]);
        // Two full adders count the five bits. Half of the count is the sum of their carries.
        let first = a.majority(b, !total);
        let second = (a ^ b ^ !total).majority(c, d);
        if i < 31 && high.degree() + next_low.degree() > limit {
            high = high.commit();
        }
        builder.constrain(&(next_low ^ first ^ second ^ high));
        high = next_high(first, second, high, !next_low);
    }
    total
}

/// The high bit of `first + second + high`, given whether that sum is `even`. The three forms have
/// one value, and the one of lowest degree is kept.
fn next_high<'b>(first: Bit<'b>, second: Bit<'b>, high: Bit<'b>, even: Bit<'b>) -> Bit<'b> {
    let forms = [
        (first & second) ^ (even & high),
        first.majority(even, high),
        (even & (first ^ high)) ^ (first & high),
    ];
    forms.into_iter().min_by_key(|form| form.degree()).expect("there are three")
}
