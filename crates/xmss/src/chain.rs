//! Winternitz chains, many at once, in the clear or on shares.

use core::cmp::Reverse;
use core::ops::Range;

use mpcith_field::Secret;

use crate::Scheme;
use crate::field::{Fp, P};
use crate::hash::{Hasher, Tweak};
use crate::poseidon::{Block, COLUMNS, Family, Permutation, Row, Sboxes};
use crate::scheme::PARAMETER_LEN;
use crate::vector;

/// In the clear, this many blocks go through the permutation together and stay in the cache.
const CLEAR_BLOCKS: usize = 2;

/// Sixteen chains.
#[derive(Clone, Copy, Default)]
struct Group {
    values: [Row; 8],
    tweak: [Row; 2],
    /// The tweak's low limb as an integer, which shows when it carries.
    low: [u32; COLUMNS],
}

impl Group {
    /// Moves the tweak on by one position.
    fn advance(&mut self) {
        const STEP: u32 = 1 << 8;
        for column in 0..COLUMNS {
            let carry = u32::from(self.low[column] + STEP >= P).wrapping_neg();
            self.low[column] = self.low[column] + STEP - (carry & P);
            self.tweak[0][column] += const { Fp::new(STEP) };
            self.tweak[1][column] += Fp(carry & Fp::ONE.0);
        }
    }
}

/// Chains that advance together.
pub struct Chains<'a> {
    hasher: &'a Hasher,
    groups: Secret<Group>,
    blocks: Secret<Block>,
}

/// The S-boxes of one step that need a secret's cube.
pub fn sboxes_per_step(scheme: Scheme) -> usize {
    Permutation::get(scheme.params().family, 16).secret_sboxes(scheme.params().digest)
}

impl<'a> Chains<'a> {
    /// Chains with these values, and for each the tweak of its next step.
    pub fn new<'v>(
        hasher: &'a Hasher,
        chains: impl Iterator<Item = (&'v [Fp], Tweak)> + Clone,
    ) -> Self {
        let mut groups = Secret::<Group>::zeroed(chains.clone().count().div_ceil(COLUMNS));
        for (index, (value, tweak)) in chains.enumerate() {
            let (group, column) = (&mut groups[index / COLUMNS], index % COLUMNS);
            group.values.iter_mut().zip(value).for_each(|(row, x)| row[column] = *x);
            let (low, high) = ((tweak.0 % u64::from(P)) as u32, (tweak.0 / u64::from(P)) as u32);
            (group.tweak[0][column], group.tweak[1][column]) = (Fp::new(low), Fp::new(high));
            group.low[column] = low;
        }
        Self { hasher, groups, blocks: Secret::zeroed(0) }
    }

    /// Copies out the values of the chains from `first` on, as many as fit.
    pub fn read(&self, first: usize, out: &mut [Fp]) {
        for (value, index) in out.chunks_mut(self.hasher.params().digest).zip(first..) {
            let rows = &self.groups[index / COLUMNS].values;
            value.iter_mut().zip(rows).for_each(|(x, row)| *x = row[index % COLUMNS]);
        }
    }

    /// Advances the first `count` chains by one position. The others become meaningless.
    pub fn step<S: Sboxes>(&mut self, count: usize, sboxes: &mut S) -> Result<(), S::Error> {
        let Hasher { parameter, backend, .. } = *self.hasher;
        let (family, n) = (self.hasher.params().family, self.hasher.params().digest);
        let (value_at, parameter_at) = if family == Family::One { (0, n) } else { (7, 0) };
        let together = if S::CLEAR { CLEAR_BLOCKS } else { self.groups.len().max(1) };
        if self.blocks.len() < together {
            self.blocks = Secret::zeroed(together);
        }
        let groups = &mut self.groups[..count.div_ceil(COLUMNS)];
        for (tile, groups) in groups.chunks_mut(together).enumerate() {
            for (group, Block(rows)) in groups.iter_mut().zip(self.blocks.iter_mut()) {
                rows[value_at..][..n].copy_from_slice(&group.values[..n]);
                (0..PARAMETER_LEN).for_each(|i| rows[parameter_at + i].fill(parameter[i]));
                rows[parameter_at + PARAMETER_LEN..][..2].copy_from_slice(&group.tweak);
                rows[n + PARAMETER_LEN + 2..16].fill([Fp::ZERO; COLUMNS]);
                // The feed-forward adds the input's first lanes, whatever they hold.
                group.values.copy_from_slice(&rows[..8]);
                group.advance();
            }
            let count = (count - tile * together * COLUMNS).min(together * COLUMNS);
            Permutation::get(family, 16).permute_with(
                backend,
                &mut self.blocks,
                count,
                n,
                sboxes,
            )?;
            for (group, Block(rows)) in groups.iter_mut().zip(self.blocks.iter()) {
                vector::add(group.values[..n].as_flattened_mut(), rows[..n].as_flattened());
            }
        }
        Ok(())
    }
}

/// Takes each chain of one epoch from the start of its span to the end. The spans are public.
pub fn walk<S: Sboxes>(
    hasher: &Hasher,
    epoch: u32,
    values: &mut [Fp],
    spans: &[Range<usize>],
    sboxes: &mut S,
) -> Result<(), S::Error> {
    let n = hasher.params().digest;
    // Longest first, so that the chains still moving are always a prefix.
    let mut order: Vec<usize> = (0..spans.len()).filter(|&i| !spans[i].is_empty()).collect();
    order.sort_unstable_by_key(|&i| (Reverse(spans[i].len()), i));
    let start = |&i: &usize| (&values[i * n..][..n], Tweak::chain(epoch, i, spans[i].start + 1));
    let mut chains = Chains::new(hasher, order.iter().map(start));
    let mut steps = 0;
    while !order.is_empty() {
        chains.step(order.len(), sboxes)?;
        steps += 1;
        while let Some(i) = order.pop_if(|&mut i| spans[i].len() == steps) {
            chains.read(order.len(), &mut values[i * n..][..n]);
        }
    }
    Ok(())
}

/// Chains at position 0, for the epochs from `first` on, one epoch after another.
pub fn starts(
    scheme: Scheme,
    first: u32,
    values: &[Fp],
) -> impl Iterator<Item = (&[Fp], Tweak)> + Clone {
    let (v, n) = (scheme.params().chains, scheme.params().digest);
    values.chunks(v * n).zip(first..=u32::MAX).flat_map(move |(values, epoch)| {
        values.chunks(n).enumerate().map(move |(i, value)| (value, Tweak::chain(epoch, i, 1)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poseidon::Clear;

    #[test]
    fn the_running_tweak_carries_into_its_high_limb() {
        let (scheme, backend) = (Scheme::default(), crate::Backend::detect());
        let hasher = Hasher { scheme, parameter: [Fp::ONE; 5], backend };
        let run = |value: [Fp; 8], tweak, steps| {
            let mut chains = Chains::new(&hasher, [(&value[..], Tweak(tweak))].into_iter());
            (0..steps).for_each(|_| chains.step(1, &mut Clear).unwrap());
            let mut out = [Fp::ZERO; 8];
            chains.read(0, &mut out);
            out
        };
        let (start, tweak) = ([Fp::ONE; 8], 3 * u64::from(P) - 256);
        assert_eq!(run(start, tweak, 2), run(run(start, tweak, 1), tweak + 256, 1));
    }
}
