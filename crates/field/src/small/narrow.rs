//! Kernels on vectors of bytes, for GF(16) and GF(256).
//!
//! Multiplying by a public constant is a linear map of bytes: one GFNI instruction, or two
//! shuffles. Only such constants ever index a table.

use core::ops::Range;

use super::Grid;
use crate::backend::{ByteIsa, ByteMap, Bytes};
use crate::{dispatch, gf8};

/// A public entry of a matrix.
pub(super) trait Coefficient: Copy {
    fn map(self) -> ByteMap;
}

/// For each of 256 constants, its [`ByteMap`].
pub(super) struct Maps {
    pub matrices: [u64; 256],
    pub nibbles: [[[u8; 16]; 2]; 256],
}

impl Maps {
    /// From the image of each bit under each constant.
    pub const fn new(images: &[[u8; 8]; 256]) -> Self {
        let (mut matrices, mut nibbles, mut n) = ([0; 256], [[[0; 16]; 2]; 256], 0);
        while n < 256 * 8 {
            let (constant, bit) = (n / 8, n % 8);
            let (image, step, mut i) = (images[constant][bit], 1 << (bit % 4), 0);
            while i < 8 {
                matrices[constant] |= ((image >> i & 1) as u64) << (8 * (7 - i) + bit);
                if i < step {
                    let table = &mut nibbles[constant][bit / 4];
                    table[step + i] = table[i] ^ image;
                }
                i += 1;
            }
            n += 1;
        }
        Self { matrices, nibbles }
    }
}

static GF256: Maps = {
    let (mut images, mut n) = ([[0; 8]; 256], 0);
    while n < 256 * 8 {
        images[n / 8][n % 8] =
            if n % 8 == 0 { (n / 8) as u8 } else { gf8::double(images[n / 8][n % 8 - 1]) };
        n += 1;
    }
    Maps::new(&images)
};

impl Coefficient for u8 {
    #[inline(always)]
    fn map(self) -> ByteMap {
        let [low, high] = &GF256.nibbles[usize::from(self)];
        ByteMap { matrix: GF256.matrices[usize::from(self)], nibbles: [low, high] }
    }
}

/// The product with a **public** element of GF(256), for kernels outside this crate.
#[inline(always)]
pub fn gf256_times(constant: u8) -> ByteMap {
    constant.map()
}

pub(super) fn add_scaled(grid: Grid, out: &mut [u8], matrix: &[u8], inputs: usize, input: &[u8]) {
    let &[scalar] = matrix else {
        return add_mapped(grid, 0..grid.lanes, out, matrix, inputs, input);
    };
    dispatch!(grid.backend, isa => {
        let (map, width) = (scalar.map(), width(isa));
        for (out, input) in out.chunks_exact_mut(width).zip(input.chunks_exact(width)) {
            (isa.load_bytes(out) ^ isa.load_bytes(input).map(map)).store(out);
        }
    });
}

#[inline(always)]
fn width<I: ByteIsa>(_: I) -> usize {
    I::Bytes::LANES
}

/// All ones in the lanes from `first` on, which is at most 64.
#[inline(always)]
pub fn lanes_from<I: ByteIsa>(isa: I, first: usize) -> I::Bytes {
    static STEP: [[u8; 64]; 2] = [[0; 64], [0xff; 64]];
    isa.load_bytes(&STEP.as_flattened()[64 - first..])
}

/// [`super::SmallField::add_scaled`] on these lanes alone.
pub(super) fn add_mapped<C: Coefficient>(
    grid: Grid,
    lanes: Range<usize>,
    out: &mut [u8],
    matrix: &[C],
    inputs: usize,
    input: &[u8],
) {
    let (stride, outputs) = (grid.stride, matrix.len() / inputs);
    let job = Mapping { stride, lanes, matrix, inputs, outputs, input };
    // Tiles go in groups, so that fetching a map serves several. AVX-512 has the registers for four.
    dispatch!(grid.backend, isa => match width(isa) {
        64 if input.len() <= 64 * inputs => job.run::<_, 1>(isa, out),
        64 => job.run::<_, 4>(isa, out),
        _ => job.run::<_, 2>(isa, out),
    });
}

struct Mapping<'a, C> {
    stride: usize,
    lanes: Range<usize>,
    matrix: &'a [C],
    inputs: usize,
    outputs: usize,
    input: &'a [u8],
}

/// One register's width of one input vector, and of its output.
#[derive(Clone, Copy)]
struct Tile<'a, V> {
    /// From the tile's first row to its last. All tiles have one length, and so one bounds check.
    rows: &'a [u8],
    to: usize,
    /// All ones in the lanes that count.
    keep: V,
}

impl<C: Coefficient> Mapping<'_, C> {
    /// A group that is short of `T` tiles is filled up with ones that keep nothing.
    #[inline(always)]
    fn run<I: ByteIsa, const T: usize>(&self, isa: I, out: &mut [u8]) {
        let (width, Range { start, end }) = (I::Bytes::LANES, self.lanes.clone());
        let span = (self.inputs - 1) * self.stride + width;
        let (mut from, mut to, mut lane) = (0, 0, start / width * width);
        while from < self.input.len() {
            let idle = Tile { rows: &self.input[..span], to, keep: lanes_from(isa, 64) };
            let mut tiles = [idle; T];
            for tile in &mut tiles {
                if from < self.input.len() {
                    let keep = lanes_from(isa, start.saturating_sub(lane))
                        ^ lanes_from(isa, (end - lane).min(64));
                    *tile = Tile { rows: &self.input[from + lane..][..span], to: to + lane, keep };
                    lane += width;
                    if lane >= end {
                        from += self.inputs * self.stride;
                        (to, lane) = (to + self.outputs * self.stride, start / width * width);
                    }
                }
            }
            let mut first = 0;
            while first < self.outputs {
                first += match self.outputs - first {
                    1 | 2 => self.block::<I, T, 1>(isa, &tiles, span, first, out),
                    3 | 6 => self.block::<I, T, 3>(isa, &tiles, span, first, out),
                    _ => self.block::<I, T, 4>(isa, &tiles, span, first, out),
                };
            }
        }
    }

    /// Outputs `first..first + O` of the tiles.
    #[inline(always)]
    fn block<I: ByteIsa, const T: usize, const O: usize>(
        &self,
        isa: I,
        tiles: &[Tile<I::Bytes>; T],
        span: usize,
        first: usize,
        out: &mut [u8],
    ) -> usize {
        let mut sums = [[isa.load_bytes(&[0; 64]); T]; O];
        let (mut entry, mut row) = (first, 0);
        while let Some(column) = self.matrix.get(entry..entry + O) {
            let mut values = sums[0];
            for t in 0..T {
                values[t] = isa.load_bytes(&tiles[t].rows[..span][row..]);
            }
            for o in 0..O {
                let map = column[o].map();
                for t in 0..T {
                    sums[o][t] = sums[o][t] ^ values[t].map(map);
                }
            }
            (entry, row) = (entry + self.outputs, row + self.stride);
        }
        for (o, sums) in sums.iter().enumerate() {
            for (tile, &sum) in tiles.iter().zip(sums) {
                let target = &mut out[tile.to + (first + o) * self.stride..];
                (isa.load_bytes(target) ^ (sum & tile.keep)).store(target);
            }
        }
        O
    }
}

pub(super) fn add_products(grid: Grid, out: &mut [u8], matrix: &[u8], inputs: usize, input: &[u8]) {
    let outputs = matrix.len() / (inputs * grid.stride);
    dispatch!(grid.backend, isa => {
        let vectors = input.chunks_exact(inputs * grid.stride);
        for (input, out) in vectors.zip(out.chunks_exact_mut(outputs * grid.stride)) {
            let mut first = 0;
            while first < outputs {
                let (out, matrix) = (&mut out[first * grid.stride..], &matrix[first * grid.stride..]);
                first += match outputs - first {
                    1 | 2 => products::<_, 1>(isa, grid, out, matrix, outputs, input),
                    3 => products::<_, 3>(isa, grid, out, matrix, outputs, input),
                    _ => products::<_, 4>(isa, grid, out, matrix, outputs, input),
                };
            }
        }
    });
}

/// The first `O` of the `outputs` of one vector.
#[inline(always)]
fn products<I: ByteIsa, const O: usize>(
    isa: I,
    grid: Grid,
    out: &mut [u8],
    matrix: &[u8],
    outputs: usize,
    input: &[u8],
) -> usize {
    for lane in (0..grid.lanes).step_by(I::Bytes::LANES) {
        let mut sums = [isa.load_bytes(&[0; 64]); O];
        let (mut row, mut column) = (lane, lane);
        while row < input.len() {
            let value = isa.load_bytes(&input[row..]);
            for (o, sum) in sums.iter_mut().enumerate() {
                *sum = *sum ^ value.gf256_mul(isa.load_bytes(&matrix[column + o * grid.stride..]));
            }
            (row, column) = (row + grid.stride, column + outputs * grid.stride);
        }
        for (o, &sum) in sums.iter().enumerate() {
            let target = &mut out[o * grid.stride + lane..];
            (isa.load_bytes(target) ^ sum).store(target);
        }
    }
    O
}
