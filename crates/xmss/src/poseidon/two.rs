//! The rounds of Poseidon2 (Grassi, Khovratovich and Schofnegger, Africacrypt 2023).

use super::constants::{Grain, HALF_FULL_ROUNDS, partial_rounds};
use super::{Columns, Layer, Round};
use crate::backend::Lanes;

/// A round here starts with the matrix that ends the previous round of the paper.
pub(super) fn rounds(width: usize) -> Vec<Round> {
    // Plonky3 0.4 draws both sets of full rounds before the partial ones; 0.5 changed that.
    let mut grain = Grain::new(width);
    let mut draw = |rounds, lanes| (0..rounds).map(|_| grain.take(lanes)).collect::<Vec<_>>();
    let (first, last) = (draw(HALF_FULL_ROUNDS, width), draw(HALF_FULL_ROUNDS, width));
    let partial = draw(partial_rounds(width), 1);
    let mut after_partial = false;
    let all = first.into_iter().chain(partial).chain(last).chain([vec![]]);
    all.map(|constants| {
        let layer = if after_partial { Layer::Internal } else { Layer::External };
        after_partial = constants.len() == 1;
        Round { layer, rows: 0..constants.len(), constants }
    })
    .collect()
}

/// Blocks of circ(2, 3, 1, 1), doubled on the diagonal.
#[inline(always)]
pub(super) fn external<L: Lanes, const T: usize>(x: &mut Columns<L>) {
    let l = x.l;
    let mut sums = [l.splat(0); 4];
    for group in 0..T / 4 {
        let row = 4 * group;
        let (a, b, c, d) = (x.get(row), x.get(row + 1), x.get(row + 2), x.get(row + 3));
        let (ab, cd) = (l.add(a, b), l.add(c, d));
        let all = l.add(ab, cd);
        let (all_b, all_d) = (l.add(all, b), l.add(all, d));
        let mixed = [
            l.add(all_b, ab),
            l.add(all_b, l.add(c, c)),
            l.add(all_d, cd),
            l.add(all_d, l.add(a, a)),
        ];
        for i in 0..4 {
            x.set(row + i, mixed[i]);
            sums[i] = if group == 0 { mixed[i] } else { l.add(sums[i], mixed[i]) };
        }
    }
    for row in 0..T {
        x.set(row, l.add(x.get(row), sums[row % 4]));
    }
}

/// Lane i becomes the sum of all lanes, plus itself times the diagonal's entry i.
#[inline(always)]
pub(super) fn internal<L: Lanes, const T: usize>(x: &mut Columns<L>) {
    let l = x.l;
    // Lane 0 is still in the S-box, so it is added last.
    let mut sums = [x.get(1), x.get(2), x.get(3)];
    for row in 4..T {
        sums[row % 3] = l.add(sums[row % 3], x.get(row));
    }
    let rest = l.add(l.add(sums[0], sums[1]), sums[2]);
    let sum = l.add(rest, x.get(0));

    // Both diagonals start -2, 1, 2, 1/2, 3, 4, -1/2, -3, -4, 2^-8.
    x.set(0, l.sub(rest, x.get(0)));
    x.set(1, l.add(sum, x.get(1)));
    x.set(2, l.add(sum, double(l, x.get(2))));
    x.set(4, l.add(sum, l.add(double(l, x.get(4)), x.get(4))));
    x.set(5, l.add(sum, double(l, double(l, x.get(5)))));
    x.set(7, l.sub(sum, l.add(double(l, x.get(7)), x.get(7))));
    x.set(8, l.sub(sum, double(l, double(l, x.get(8)))));
    macro_rules! fractions {
        ($($row:literal: $k:literal),*) => {{ $(add_fraction(x, sum, $row, $k);)* }};
    }
    fractions!(3: 1, 6: -1, 9: 8);
    if T == 16 {
        fractions!(10: 3, 11: 24, 12: -8, 13: -3, 14: -4, 15: -24);
    } else {
        fractions!(10: 2, 11: 3, 12: 4, 13: 5, 14: 6, 15: 24, 16: -8);
        fractions!(17: -3, 18: -4, 19: -5, 20: -6, 21: -7, 22: -9, 23: -24);
    }
}

#[inline(always)]
fn double<L: Lanes>(l: L, x: L::V) -> L::V {
    l.add(x, x)
}

/// Sets a row to `sum + row / 2^k`, or for a negative `k` to `sum - row / 2^-k`.
///
/// This is Montgomery's reduction by k bits. Write x = 2^k high - low, with low below 2^k. As
/// p = 127 2^24 + 1, x / 2^k is high + 127 2^(24 - k) low, which is already below p.
#[inline(always)]
fn add_fraction<L: Lanes>(x: &mut Columns<L>, sum: L::V, row: usize, k: i32) {
    let (l, bits) = (x.l, k.abs());
    let mask = l.splat((1 << bits) - 1);
    let raised = l.wrapping_add(x.get(row), mask);
    let low = l.wrapping_mul(l.and_not(raised, mask), l.splat(127 << (24 - bits)));
    let fraction = l.wrapping_add(l.shift_right(raised, bits), low);
    x.set(row, if k > 0 { l.add(sum, fraction) } else { l.sub(sum, fraction) });
}
