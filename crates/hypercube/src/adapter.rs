//! A one-party [`Protocol`] as the engine's [`LaneProtocol`]: it runs once for each lane.
//!
//! A share is the packed list of the witness and the hints, which `aux` corrects, and then that of
//! the masks.

use alloc::{boxed::Box, vec, vec::Vec};
use core::iter::{once, zip};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mpcith_field::small::Grid;
use mpcith_field::{Backend, FiniteField, Secret, ct};

use crate::error::Error;
use crate::lanes::{LaneProtocol, Parties, SecondPhase, Sharing};
use crate::packing::{group, pack, packed_len, unpack, used_bits};
use crate::protocol::{Protocol, Share, Sizes};
use crate::values::Witness;

/// A protocol for the length of one proof.
pub(crate) struct Adapter<'a, P> {
    pub protocol: &'a P,
    pub sizes: Sizes,
    sharing: Sharing,
    failed: AtomicBool,
}

impl<'a, P: Protocol> Adapter<'a, P> {
    /// Checks the protocol's sizes.
    pub fn new(protocol: &'a P) -> Result<Self, Error> {
        let (sizes, len) = (protocol.sizes(), packed_len::<P::Field>);
        let Sizes { witness, hints, challenge, opened, check } = sizes;
        let needed = [witness, challenge, opened, check];
        if needed.contains(&0) || once(hints).chain(needed).any(|n| len(n) > Sizes::MAX_BYTES) {
            return Err(Error::Sizes);
        }
        let sharing = Sharing {
            group: group::<P::Field>(),
            share_len: len(witness + hints) + len(opened),
            corrected: once(0..len(witness + hints)).collect(),
            aux_bits: used_bits::<P::Field>(witness + hints),
            challenge_len: len(challenge),
            opened_bits: used_bits::<P::Field>(opened),
            check_len: len(check),
        };
        Ok(Self { protocol, sizes, sharing, failed: AtomicBool::new(false) })
    }

    /// The witness as [`LaneProtocol::complete`] takes it.
    pub fn witness(&self, elements: &[P::Field]) -> Result<Witness, Error> {
        let (expected, found) = (self.sizes.witness, elements.len());
        if found != expected {
            return Err(Error::WitnessLength { expected, found });
        }
        let mut bytes = Secret::zeroed(packed_len::<P::Field>(found));
        pack(elements, &mut bytes);
        Ok(Witness::new(bytes))
    }

    /// Whether the check failed in some repetition of a prover. Its first execution in each is on
    /// the sum of all leaves, which is the witness itself.
    ///
    /// A wrong witness passes them all with a chance under 2^-λ, or a forgery would be cheaper.
    pub fn has_failed(&self) -> bool {
        self.failed.load(Relaxed)
    }

    /// The elements of a share.
    fn share_size(&self) -> usize {
        self.sizes.witness + self.sizes.hints + self.sizes.opened
    }

    /// The elements of each lane's share in turn.
    fn unpack_shares(&self, parties: &Parties) -> Secret<P::Field> {
        let mut shares = Secret::zeroed(parties.grid.lanes * self.share_size());
        for (record, share) in zip(parties.shares.records, shares.chunks_mut(self.share_size())) {
            let (corrected, masks) = share.split_at_mut(self.sizes.witness + self.sizes.hints);
            unpack(record, corrected);
            unpack(&record[self.sharing.aux_len()..], masks);
        }
        shares
    }

    fn share<'s>(&self, shares: &'s [P::Field], ones: &[u8], lane: usize) -> Share<'s, P::Field> {
        let share = &shares[lane * self.share_size()..][..self.share_size()];
        let (witness, rest) = share.split_at(self.sizes.witness);
        let (hints, masks) = rest.split_at(self.sizes.hints);
        let one = if ones[lane] == 1 { P::Field::ONE } else { P::Field::ZERO };
        Share { witness, hints, masks, one }
    }
}

impl<P: Protocol> LaneProtocol for Adapter<'_, P> {
    fn sharing(&self) -> &Sharing {
        &self.sharing
    }

    fn complete(&self, _: Backend, witness: &Witness, sums: &mut [u8], stride: usize) {
        let Sizes { witness: witness_size, hints, opened, .. } = self.sizes;
        let (mut corrected, mut masks) =
            (Secret::zeroed(witness_size + hints), Secret::zeroed(opened));
        unpack(witness, &mut corrected[..witness_size]);
        for sum in sums.chunks_exact_mut(stride) {
            unpack(&sum[self.sharing.aux_len()..], &mut masks);
            let (witness, hints) = corrected.split_at_mut(witness_size);
            hints.fill(P::Field::ZERO);
            self.protocol.hints(witness, &masks, hints);
            pack(&corrected, sum);
        }
    }

    fn run<'a>(&'a self, parties: Parties<'a>, opened: &mut [u8]) -> SecondPhase<'a> {
        let (protocol, sizes, shares) = (self.protocol, self.sizes, self.unpack_shares(&parties));
        let Parties { grid, per_repetition, challenges, one: ones, .. } = parties;
        let challenges = unpack_each(challenges, sizes.challenge);
        let challenges: Vec<_> = challenges.map(|elements| protocol.challenge(&elements)).collect();

        broadcast(grid, sizes.opened, opened, |lane, out| {
            let Share { witness, masks, one, .. } = self.share(&shares, &ones, lane);
            protocol.first_broadcast(&challenges[lane / per_repetition], witness, one, out);
            zip(out, masks).for_each(|(value, &mask)| *value += mask);
        });

        Box::new(move |sums, check| {
            let opened: Vec<_> = unpack_each(sums, sizes.opened).collect();
            broadcast(grid, sizes.check, check, |lane, out| {
                let (e, share) = (lane / per_repetition, self.share(&shares, &ones, lane));
                protocol.second_broadcast(&challenges[e], &opened[e], share, out);
            });
            let totals = grid.gather(check, self.sharing.check_len, per_repetition);
            let failed = totals.iter().fold(0, |any, byte| any | byte) != 0;
            self.failed
                .fetch_or(ct::declassify(failed, "it is false for a valid witness"), Relaxed);
        })
    }
}

/// Each repetition's `size` public elements.
fn unpack_each<F: FiniteField>(bytes: &[u8], size: usize) -> impl Iterator<Item = Vec<F>> {
    bytes.chunks_exact(packed_len::<F>(size)).map(move |bytes| {
        let mut elements = vec![F::ZERO; size];
        unpack(bytes, &mut elements);
        elements
    })
}

/// Fills `rows` with the `size` elements that `compute` writes for each lane.
fn broadcast<F: FiniteField>(
    grid: Grid,
    size: usize,
    rows: &mut [u8],
    compute: impl Fn(usize, &mut [F]),
) {
    let len = packed_len::<F>(size);
    let record_len = len.next_multiple_of(64);
    let (mut records, mut out) = (Secret::zeroed(grid.lanes * record_len), Secret::zeroed(size));
    for (lane, record) in records.chunks_exact_mut(record_len).enumerate() {
        out.fill(F::ZERO);
        compute(lane, &mut out);
        pack(&out, record);
    }
    let records: Vec<_> = records.chunks_exact(record_len).collect();
    rows.copy_from_slice(&grid.to_rows(&records, len));
}
