//! Rounds among all members: every one sends to every other, then waits for all.

use std::sync::Arc;

use mpcith_field::ct::{declassify, declassify_slice};
use mpcith_field::{Backend, Secret};
use mpcith_xmss::field::Fp;

use crate::error::{Error, Result};
pub use crate::kind::Kind;
use crate::quorum::Quorum;
use crate::shamir::{combine, weights};
use crate::stream::{TILE, pack, unpack};

/// Private, authenticated links to all other members.
pub trait Network {
    /// One round. Slot i of both lists is for member i + 1, and this member's own is left alone.
    /// Fills each of `incoming` with a message of exactly its length and of this kind, or fails.
    /// An empty message is not sent, and slots beyond the lists are left alone.
    fn exchange(
        &mut self,
        kind: Kind,
        outgoing: &[Arc<Secret>],
        incoming: &mut [Secret],
    ) -> Result<()>;
}

/// One member's end of a run of the protocol.
pub(crate) struct Session<'a> {
    pub quorum: Quorum,
    pub me: usize,
    pub backend: Backend,
    pub network: &'a mut dyn Network,
}

impl Session<'_> {
    /// Sends each member its message, and returns each one's to this member, its own included.
    pub(crate) fn exchange(
        &mut self,
        kind: Kind,
        message_to: impl FnMut(usize) -> Arc<Secret>,
        len_from: impl Fn(usize) -> usize,
    ) -> Result<Vec<Arc<Secret>>> {
        exchange(self.network, (self.me, self.quorum.n), kind, message_to, len_from)
    }

    /// The same message to all. Nothing stops a cheater from sending different ones.
    pub(crate) fn announce(
        &mut self,
        kind: Kind,
        message: impl Into<Secret>,
    ) -> Result<Vec<Arc<Secret>>> {
        let message = Arc::new(message.into());
        self.exchange(kind, |_| message.clone(), |_| message.len())
    }

    /// Returns only if every honest member has the same digest.
    pub(crate) fn agree(&mut self, kind: Kind, digest: &[u8; 32]) -> Result<()> {
        let theirs = self.announce(kind, &digest[..])?;
        match theirs.iter().position(|theirs| theirs[..] != digest[..]) {
            Some(index) => Err(Error::Disagreement(index + 1, kind)),
            None => Ok(()),
        }
    }

    /// Replaces shares by their values, or aborts unless all n lie on polynomials of that degree.
    ///
    /// If n - f > degree, the honest shares alone fix each polynomial and any lie is caught. Above
    /// degree f, the shares must carry a fresh sharing of zero.
    pub(crate) fn open(&mut self, kind: Kind, degree: usize, shares: &mut [Fp]) -> Result<()> {
        let messages = self.announce(kind, pack(shares))?;
        self.interpolate(kind, degree, &messages, shares)
    }

    /// [`Self::open`] in two rounds and n/2 times fewer bytes: each member opens one slice and
    /// passes it on. A relay can lie at will, so this is only for values that are checked later.
    pub(crate) fn open_by_relays(&mut self, degree: usize, shares: &mut [Fp]) -> Result<()> {
        let (n, len) = (self.quorum.n, shares.len());
        let slice = |member: usize| (member - 1) * len / n..member * len / n;
        let mine = slice(self.me);
        let to = |member| Arc::new(pack(&shares[slice(member)]));
        let messages = self.exchange(Kind::ToRelay, to, |_| 4 * mine.len())?;
        self.interpolate(Kind::ToRelay, degree, &messages, &mut shares[mine.clone()])?;

        let opened = Arc::new(pack(&shares[mine]));
        let messages =
            self.exchange(Kind::FromRelay, |_| opened.clone(), |m| 4 * slice(m).len())?;
        for (message, member) in messages.iter().zip(1..) {
            if !unpack(self.backend, message, &mut shares[slice(member)]) {
                return Err(Error::Malformed(member, Kind::FromRelay));
            }
        }
        Ok(())
    }

    fn interpolate(
        &self,
        kind: Kind,
        degree: usize,
        messages: &[Arc<Secret>],
        values: &mut [Fp],
    ) -> Result<()> {
        let members: Vec<_> = (1..=self.quorum.n).collect();
        interpolate(self.backend, kind, degree, (&members, messages), values)
    }
}

/// A round of slot `me` with the first `slots` slots.
pub(crate) fn exchange(
    network: &mut dyn Network,
    (me, slots): (usize, usize),
    kind: Kind,
    message_to: impl FnMut(usize) -> Arc<Secret>,
    len_from: impl Fn(usize) -> usize,
) -> Result<Vec<Arc<Secret>>> {
    let outgoing: Vec<_> = (1..=slots).map(message_to).collect();
    let len = |slot| if slot == me { 0 } else { len_from(slot) };
    let mut incoming: Vec<_> = (1..=slots).map(len).map(Secret::zeroed).collect();
    network.exchange(kind, &outgoing, &mut incoming)?;
    let mut incoming: Vec<_> = incoming.into_iter().map(Arc::new).collect();
    if me <= slots {
        incoming[me - 1] = outgoing[me - 1].clone();
    }
    Ok(incoming)
}

/// The values at 0, if the shares of all these members lie on polynomials of that degree.
pub(crate) fn interpolate(
    backend: Backend,
    kind: Kind,
    degree: usize,
    (members, messages): (&[usize], &[Arc<Secret>]),
    values: &mut [Fp],
) -> Result<()> {
    let (basis, others) = members.split_at(degree + 1);
    let at_zero = weights(basis, 0);
    let at_others: Vec<_> = others.iter().map(|&member| weights(basis, member)).collect();
    let mut scratch = Secret::zeroed(members.len() * TILE.min(values.len()));
    for (tile, values) in values.chunks_mut(TILE).enumerate() {
        let len = values.len();
        for ((message, shares), &member) in
            messages.iter().zip(scratch.chunks_mut(len)).zip(members)
        {
            if !unpack(backend, &message[4 * TILE * tile..], shares) {
                return Err(Error::Malformed(member, kind));
            }
        }
        for (weights, shares) in at_others.iter().zip(scratch.chunks(len).skip(degree + 1)) {
            combine(backend, weights, scratch.chunks(len), values);
            let pairs = values.iter().zip(shares);
            let difference = pairs.fold(0, |all, (x, y)| all | x.montgomery() ^ y.montgomery());
            if declassify(difference, "every member sees all of these shares") != 0 {
                return Err(Error::Inconsistent(kind));
            }
        }
        combine(backend, &at_zero, scratch.chunks(len), values);
    }
    declassify_slice(values, "they are opened to every member");
    Ok(())
}
