//! Where the blocks of many keys go when they leave the cipher.

use mpcith_field::backend::{Blocks, Isa};

use super::bytes_8_to_24;

/// Takes the outputs of many keys while they are still in registers.
///
/// Keys come in *sets* of four for each lane, and outputs in *pieces* of 16 bytes. Each piece of
/// each set comes once, in no promised order.
pub trait Sink {
    /// Lane `l` of `pieces[p][k]` is piece `first + p` of the output of key `4l + k` of the set.
    ///
    /// It runs inside a kernel, so it must be `#[inline(always)]`.
    fn take<V: Blocks>(
        &mut self,
        isa: impl Isa<Blocks = V>,
        set: usize,
        first: usize,
        pieces: &[[V; 4]],
    );
}

/// Writes the blocks of key `i` at `i * stride`.
pub(crate) struct Rows<'a> {
    pub bytes: &'a mut [u8],
    pub stride: usize,
}

impl Sink for Rows<'_> {
    #[inline(always)]
    fn take<V: Blocks>(
        &mut self,
        _: impl Isa<Blocks = V>,
        set: usize,
        first: usize,
        pieces: &[[V; 4]],
    ) {
        for k in 0..4 {
            let row = &mut self.bytes[(4 * V::LANES * set + k) * self.stride + 16 * first..];
            for (p, keys) in pieces.iter().enumerate() {
                keys[k].scatter(&mut row[16 * p..], 4 * self.stride);
            }
        }
    }
}

/// [`Rows`] for wide blocks that come one at a time, and of which 24 or 32 bytes are written.
pub(crate) struct WideRows<'a> {
    pub bytes: &'a mut [u8],
    pub stride: usize,
    pub block_len: usize,
}

impl Sink for WideRows<'_> {
    #[inline(always)]
    fn take<V: Blocks>(
        &mut self,
        _: impl Isa<Blocks = V>,
        set: usize,
        first: usize,
        pieces: &[[V; 4]],
    ) {
        let (len, stride) = (self.block_len, self.stride);
        for (k, (&low, &high)) in pieces[0].iter().zip(&pieces[1]).enumerate() {
            let block = &mut self.bytes[(4 * V::LANES * set + k) * stride + first / 2 * len..];
            let end = if len == 24 { bytes_8_to_24(low, high) } else { high };
            low.scatter(block, 4 * stride);
            end.scatter(&mut block[len - 16..], 4 * stride);
        }
    }
}
