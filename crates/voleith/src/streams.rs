//! Folding the streams of seeds as they leave the cipher.
//!
//! A fold needs, of each four neighbouring streams, their sum and the sums that go to bits 0 and 1.
//! The cipher has those four in registers together, so only a quarter of the bytes reach memory.

use mpcith_field::backend::{Blocks, Isa, MAX_BLOCK_LANES};
use mpcith_field::bits::xor_into;
use mpcith_field::fold::{ROW_ALIGN, Sums, Xor};
use mpcith_field::{Secret, budget, dispatch};
use mpcith_symmetric::prg::{Prg, Sink};

/// The seeds whose sums of four are held at a time.
const BATCH: usize = budget::choose(128, 8);

/// Working space for streams of one length. It serves any number of folds.
pub struct Streams {
    width: usize,
    /// A row for each four seeds of a batch.
    rows: Secret,
    /// See [`SumsOfFour::sides`].
    sides: Secret,
}

impl Streams {
    /// For streams of `len` bytes.
    pub fn new(len: usize) -> Self {
        let width = len.next_multiple_of(ROW_ALIGN);
        let (rows, sides) = (BATCH / 4 * width, 2 * MAX_BLOCK_LANES * width);
        Self { width, rows: Secret::zeroed(rows), sides: Secret::zeroed(sides) }
    }

    /// Gives `fold` the streams that `prg` makes of `seeds`, as its rows `first..`. Their number is
    /// a power of two that divides `first`. Past the length of a stream, a sum means nothing.
    pub fn push(&mut self, prg: &Prg, seeds: &[u8], first: usize, mut fold: Sums<Xor>) {
        let (backend, width, count) = (prg.backend(), self.width, seeds.len() / prg.seed_len());
        if count < prg.seeds_in_a_set() {
            let rows = &mut self.rows[..count * width];
            prg.expand(seeds, rows, width);
            return fold.push(backend, first, rows);
        }

        let sides = &mut self.sides[..2 * backend.block_lanes() * width];
        sides.fill(0);
        for (n, seeds) in seeds.chunks(BATCH * prg.seed_len()).enumerate() {
            let totals = &mut self.rows[..count.min(BATCH) / 4 * width];
            prg.expand_into(seeds, &mut SumsOfFour { totals, width, sides });
            fold.push_sums_of_four(backend, first + n * BATCH, totals);
        }
        let rows = &mut self.rows[..2 * width];
        dispatch!(backend, isa => {
            add_up_lanes(isa, sides, rows);
            fold.add_to_sides(rows);
        });
    }
}

/// Sums the streams of each four seeds, which share a lane.
struct SumsOfFour<'a> {
    /// Gets a row of `width` bytes for each four seeds.
    totals: &'a mut [u8],
    width: usize,
    /// Two vectors for each piece of a stream. They gather that piece of the seeds whose number has
    /// bit 0, or bit 1, set.
    sides: &'a mut [u8],
}

impl Sink for SumsOfFour<'_> {
    #[inline(always)]
    fn take<V: Blocks>(
        &mut self,
        isa: impl Isa<Blocks = V>,
        set: usize,
        first: usize,
        pieces: &[[V; 4]],
    ) {
        let (stride, vector) = (self.width, 16 * V::LANES);
        let totals = &mut self.totals[V::LANES * set * stride + 16 * first..];
        let sides = &mut self.sides[2 * vector * first..][..2 * vector * pieces.len()];
        for (p, &[r0, r1, r2, r3]) in pieces.iter().enumerate() {
            let (low, high) = sides[2 * vector * p..].split_at_mut(vector);
            (isa.load_blocks(low) ^ r1 ^ r3).store(low);
            (isa.load_blocks(high) ^ r2 ^ r3).store(high);
            (r0 ^ r1 ^ r2 ^ r3).scatter(&mut totals[16 * p..], stride);
        }
    }
}

/// Makes two rows of [`SumsOfFour::sides`], in which each piece is still spread over a vector.
#[inline(always)]
fn add_up_lanes<V: Blocks>(_: impl Isa<Blocks = V>, sides: &[u8], rows: &mut [u8]) {
    let (low, high) = rows.split_at_mut(rows.len() / 2);
    let pieces = low.as_chunks_mut::<16>().0.iter_mut().zip(high.as_chunks_mut().0);
    for ((low, high), vectors) in pieces.zip(sides.chunks_exact(32 * V::LANES)) {
        for (piece, lanes) in [low, high].into_iter().zip(vectors.chunks_exact(16 * V::LANES)) {
            let mut sum = [0; 16];
            lanes.chunks_exact(16).for_each(|lane| xor_into(&mut sum, lane));
            *piece = sum;
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use mpcith_field::Backend;
    use mpcith_field::fold::Fold;
    use mpcith_symmetric::keccak::{Mode, Sponge};
    use mpcith_symmetric::prg::Counter;
    use mpcith_symmetric::rijndael::BlockCipher;

    use super::*;

    #[test]
    fn folding_seeds_is_folding_their_streams() {
        const WIDTH: usize = 128;
        let (iv, mut streams) = ([0xfe; 16], Streams::new(WIDTH));
        for (backend, size) in Backend::code_paths().flat_map(|b| [16, 24, 32].map(|s| (b, s))) {
            for (len, count) in [(20, 2), (33, 8), (70, 16), (128, 256)] {
                let seeds = Sponge::new(backend, Mode::SHAKE128).to_vec(count * size);
                for prg in [
                    Prg::new(backend, size, Counter::Tweaked, &iv, len).with_tweak(7),
                    Prg::little_endian(backend, BlockCipher::Rijndael256, size, &iv, len),
                ] {
                    let (mut total, mut sides) = ([0; WIDTH], [0; 10 * WIDTH]);
                    streams.push(&prg, &seeds, 512, Sums::new(&mut total, &mut sides));
                    let mut stepwise = Fold::<Xor>::new(10, WIDTH);
                    let mut rows = vec![0; count * WIDTH];
                    prg.expand(&seeds, &mut rows, WIDTH);
                    stepwise.push(backend, 512, &mut rows);
                    assert_eq!(total[..len], stepwise.total()[..len]);
                    for bit in 0..10 {
                        assert_eq!(sides[bit * WIDTH..][..len], stepwise.side(bit)[..len]);
                    }
                }
            }
        }
    }
}
