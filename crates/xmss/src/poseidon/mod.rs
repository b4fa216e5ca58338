//! Poseidon and Poseidon2, over many states at once.
//!
//! Both are a list of rounds: an affine layer, constants, then the cube of some rows. One loop
//! runs that list. In the clear it cubes as it goes. On secret shares every other step is the
//! same, because it is affine, and the loop hands each layer of S-boxes to the caller.

mod constants;
mod one;
mod single;
#[cfg(test)]
mod tests;
mod two;

use core::convert::Infallible;
use core::ops::Range;
use std::sync::OnceLock;

use mpcith_field::{Backend, Secret, dispatch};

use crate::backend::Lanes;
use crate::field::{Fp, P};

/// States per [`Block`].
pub(crate) const COLUMNS: usize = 16;
/// The same lane of sixteen states.
pub(crate) type Row = [Fp; COLUMNS];

/// Taken from the inputs of a sum of products, and made up for in its constant. With weights that
/// are centred too, eight products and a folded sum fit in 63 bits.
const CENTRE: Fp = Fp(P / 2);

/// Sixteen states, lane by lane. Rows past the width are working space.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block(pub [Row; 48]);

impl Default for Block {
    fn default() -> Self {
        Self([[Fp::ZERO; COLUMNS]; 48])
    }
}

/// One vector's worth of a block's columns.
struct Columns<'a, L> {
    l: L,
    block: &'a mut Block,
    first: usize,
}

impl<L: Lanes> Columns<'_, L> {
    #[inline(always)]
    fn get(&self, row: usize) -> L::V {
        self.l.load(&self.block.0[row][self.first..])
    }

    #[inline(always)]
    fn set(&mut self, row: usize, x: L::V) {
        self.l.store(x, &mut self.block.0[row][self.first..]);
    }

    /// Adds constants to the rows from `first` on, and perhaps cubes them.
    #[inline(always)]
    fn finish_round(&mut self, first: usize, constants: &[Fp], cube: bool) {
        let l = self.l;
        for (i, constant) in constants.iter().enumerate() {
            let signed = l.wrapping_add(self.get(first + i), l.splat(constant.0.wrapping_sub(P)));
            self.set(first + i, if cube { l.cube(signed) } else { l.lift(signed) });
        }
    }
}

/// Who computes the S-boxes.
pub trait Sboxes {
    /// Why cubing can fail.
    type Error;
    /// Whether states hold the values themselves, which the round loop then cubes on its own.
    const CLEAR: bool = false;

    /// Replaces a share of each value by a share of its cube.
    fn cube(&mut self, shares: &mut [Fp]) -> Result<(), Self::Error>;
}

/// The S-boxes of a party that holds the values themselves.
pub struct Clear;

impl Sboxes for Clear {
    type Error = Infallible;
    const CLEAR: bool = true;

    fn cube(&mut self, values: &mut [Fp]) -> Result<(), Infallible> {
        values.iter_mut().for_each(|x| *x = *x * *x * *x);
        Ok(())
    }
}

/// Which permutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Poseidon.
    One,
    /// Poseidon2, with its constants in the order of Plonky3 0.4.
    Two,
}

enum Layer {
    Identity,
    Circulant(one::Circulant),
    Partial(one::Partial),
    Merge(one::Merge),
    External,
    Internal,
}

struct Round {
    layer: Layer,
    /// The rows that get a constant and are cubed.
    rows: Range<usize>,
    constants: Vec<Fp>,
}

/// A permutation of 16 or 24 elements.
pub struct Permutation {
    width: usize,
    /// The last one has no S-boxes.
    rounds: Vec<Round>,
    single: OnceLock<single::Single>,
}

impl Permutation {
    /// The permutation of that family and width.
    pub fn get(family: Family, width: usize) -> &'static Self {
        static ALL: [[OnceLock<Permutation>; 2]; 2] = [const { [const { OnceLock::new() }; 2] }; 2];
        assert!(width == 16 || width == 24);
        ALL[family as usize][usize::from(width == 24)].get_or_init(|| Self {
            width,
            single: OnceLock::new(),
            rounds: match family {
                Family::One => one::rounds(width),
                Family::Two => two::rounds(width),
            },
        })
    }

    /// S-boxes that see a secret when only the first `secret` lanes of the input are secret.
    pub(crate) fn secret_sboxes(&self, secret: usize) -> usize {
        self.rounds.iter().map(|round| round.secret_rows(secret).len()).sum()
    }

    /// Permutes the first `count` states. The columns after them are left meaningless.
    pub fn permute(&self, backend: Backend, blocks: &mut [Block], count: usize) {
        if (count, self.width) == (1, single::WIDTH) {
            let single = self.single.get_or_init(|| single::Single::new(self));
            return dispatch!(backend, l => single.permute(l, &mut blocks[0]));
        }
        run(backend, self.width, &self.rounds, blocks, count, true);
    }

    /// [`Self::permute`] on states whose lanes from `secret` on are public. `sboxes` gets each
    /// layer as one vector, row after row, whatever the back end.
    pub(crate) fn permute_with<S: Sboxes>(
        &self,
        backend: Backend,
        blocks: &mut [Block],
        count: usize,
        secret: usize,
        sboxes: &mut S,
    ) -> Result<(), S::Error> {
        if S::CLEAR || count == 0 {
            self.permute(backend, blocks, count);
            return Ok(());
        }
        let mut layer = Secret::<Fp>::zeroed(self.width * count);
        for round in &self.rounds {
            run(backend, self.width, core::slice::from_ref(round), blocks, count, false);
            let layer = &mut layer[..round.rows.len() * count];
            for (row, values) in round.rows.clone().zip(layer.chunks_mut(count)) {
                for (block, values) in blocks.iter().zip(values.chunks_mut(COLUMNS)) {
                    values.copy_from_slice(&block.0[row][..values.len()]);
                }
            }
            let (shared, public) = layer.split_at_mut(round.secret_rows(secret).len() * count);
            let Ok(()) = Clear.cube(public);
            if !shared.is_empty() {
                sboxes.cube(shared)?;
            }
            for (row, values) in round.rows.clone().zip(layer.chunks(count)) {
                for (block, values) in blocks.iter_mut().zip(values.chunks(COLUMNS)) {
                    block.0[row][..values.len()].copy_from_slice(values);
                }
            }
        }
        Ok(())
    }
}

impl Round {
    /// Poseidon's first round comes before any mixing, so public lanes are still public there.
    fn secret_rows(&self, secret: usize) -> Range<usize> {
        if let Layer::Identity = self.layer { 0..secret } else { self.rows.clone() }
    }
}

fn run(
    backend: Backend,
    width: usize,
    rounds: &[Round],
    blocks: &mut [Block],
    count: usize,
    cube: bool,
) {
    let blocks = &mut blocks[..count.div_ceil(COLUMNS)];
    if width == 16 {
        dispatch!(backend, l => round_loop::<_, 16>(l, rounds, blocks, count, cube));
    } else {
        dispatch!(backend, l => round_loop::<_, 24>(l, rounds, blocks, count, cube));
    }
}

/// Each round visits every vector before the next round starts: a partial round is one long chain
/// of dependent instructions, and neighbouring vectors fill its gaps.
#[inline(always)]
fn round_loop<L: Lanes, const T: usize>(
    l: L,
    rounds: &[Round],
    blocks: &mut [Block],
    count: usize,
    cube: bool,
) {
    for round in rounds {
        for vector in 0..count.div_ceil(L::WIDTH) {
            let column = vector * L::WIDTH;
            let block = &mut blocks[column / COLUMNS];
            let mut x = Columns { l, block, first: column % COLUMNS };
            match &round.layer {
                Layer::Identity => {}
                Layer::Circulant(layer) => layer.apply::<L, T>(&mut x),
                Layer::Partial(layer) => layer.apply::<L, T>(&mut x),
                Layer::Merge(layer) => layer.apply::<L, T>(&mut x),
                Layer::External => two::external::<L, T>(&mut x),
                Layer::Internal => two::internal::<L, T>(&mut x),
            }
            // With its length known, the loop of a full round is unrolled.
            match <&[Fp; T]>::try_from(&round.constants[..]) {
                Ok(constants) if cube => x.finish_round(0, constants, true),
                _ => x.finish_round(round.rows.start, &round.constants, cube),
            }
        }
    }
}
