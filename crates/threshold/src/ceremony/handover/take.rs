//! A new member's part in a handover. Like a refresh, it begins again after an abort.

use core::ops::Range;
use std::collections::BTreeMap;
use std::sync::Arc;

use mpcith_field::{Backend, Secret};
use mpcith_xmss::field::Fp;
use mpcith_xmss::vector;
use rand_core::CryptoRng;

use super::bridge::{self, Bridge, BridgeKeys};
use super::give::masked;
use super::{Handover, StandIn, nothing};
use crate::ceremony::{Ceremony, Vault};
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::prss::{Keys, commitments, generation_id, held};
use crate::quorum::contains;
use crate::record::Record;
use crate::session::{Kind, Network, Session, exchange, interpolate};
use crate::stream::{absorb, pack, unpack};
use crate::table::{self, Layout, batches};

/// Runs as member `me` of `plan`, and returns the record that is then current. `progress` gets the
/// first epoch that is still to do, before each batch.
pub fn take(
    plan: &Plan,
    handover: &Handover,
    (me, backend): (usize, Backend),
    network: &mut dyn Network,
    vault: &mut dyn Vault,
    rng: &mut dyn CryptoRng,
    progress: &mut dyn FnMut(u64),
) -> Result<Record> {
    handover.check()?;
    let session = Session { quorum: plan.quorum, me, backend, network };
    let ceremony = Ceremony { plan, session, vault, rng, progress };
    Taker { ceremony, handover, bridge: Bridge { handover, new: plan.quorum } }.run()
}

struct Taker<'a> {
    ceremony: Ceremony<'a>,
    handover: &'a Handover,
    bridge: Bridge<'a>,
}

/// What a stand-in gives with: the seat's own keys, and its keys of the bridge.
type Seat = (Keys, Keys);

fn cheating(what: &str) -> Error {
    Error::State(format!("{what}: an old member is faulty or cheating"))
}

impl Taker<'_> {
    fn run(&mut self) -> Result<Record> {
        let Ceremony { plan, session: Session { me, backend, .. }, .. } = self.ceremony;
        let generation = self.ceremony.find_handover(self.handover.roles())?;
        let current = self.ceremony.vault.shelf()?.current;
        let old = self.invite(current.is_none())?;
        if let Some(record) = current {
            return Ok(record);
        }
        let floor = self.handover.from.max(old.floor);
        let mut record = self.ceremony.begin(Some(&old), generation, floor)?;
        let vault = &self.ceremony.vault;
        let (keys, mut table) = (vault.keys(&record)?, vault.table(&record)?);
        let bridge = self.make_bridge()?;
        let seat = self.handover.stand_in.map(|x| self.fill_seat(x, &old, &bridge)).transpose()?;
        let (bridge, seat) = (bridge.of(|pair| pair.1, (plan.quorum, me), backend), seat.flatten());

        let layout = Layout::of(plan, &record);
        for epochs in batches(floor..plan.window().end, plan.refresh_batch() as u64) {
            (self.ceremony.progress)(epochs.start);
            let rows =
                self.receive_public((epochs.end - epochs.start) as usize * layout.row_len())?;
            let mut differences = self.open_from_old(&old, seat.as_ref(), epochs.clone())?;
            let mut shares = bridge.random(&bridge::label(epochs.start), differences.len());
            vector::sub(&mut shares, &layout.masks_of_all(&keys, &record, epochs.clone()));
            self.ceremony.session.open(Kind::Table, plan.quorum.f, &mut shares)?;
            vector::add(&mut differences, &shares);
            self.ceremony.remask(&mut record, epochs, rows, &differences, &mut *table)?;
            self.ceremony.vault.save(&record)?;
        }
        for piece in batches(plan.leaves(), table::PIECE) {
            table.write(piece.start, &self.receive_public((piece.end - piece.start) as usize)?)?;
        }
        table::finish(plan, backend, &mut record, &mut *table)?;
        if record.root != old.root {
            return Err(Error::Damaged("the old members' table"));
        }
        self.ceremony.certify(record)
    }

    /// A round with the members of both sides.
    fn round(
        &mut self,
        kind: Kind,
        message_to: impl FnMut(usize) -> Arc<Secret>,
        len_from: impl Fn(usize) -> usize,
    ) -> Result<Vec<Arc<Secret>>> {
        let Session { quorum, me, ref mut network, .. } = self.ceremony.session;
        exchange(*network, (me, quorum.n + self.handover.old.n), kind, message_to, len_from)
    }

    /// Sends `message` to the old members that take part, and returns theirs, in order.
    fn ask_givers(
        &mut self,
        kind: Kind,
        message: &[u8],
        len_from: impl Fn(usize) -> usize,
    ) -> Result<Vec<Arc<Secret>>> {
        let (givers, n) = (&self.handover.givers, self.ceremony.plan.quorum.n);
        let giver = |slot: usize| slot.checked_sub(n).filter(|old| givers.contains(old));
        let to = |slot| giver(slot).map_or_else(nothing, |_| Arc::new(message.into()));
        let all = self.round(kind, to, |slot| giver(slot).map_or(0, &len_from))?;
        Ok(givers.iter().map(|giver| all[n + giver - 1].clone()).collect())
    }

    /// The old record. Some of those who show it are honest, so it is right if all show the same.
    fn invite(&mut self, lacks_key: bool) -> Result<Record> {
        let (plan, roles) = (self.ceremony.plan, self.handover.roles());
        let invitation = [&roles[..], &[lacks_key.into()]].concat();
        let offers =
            self.ask_givers(Kind::Offer, &invitation, |_| 32 + Record::sealed_len(plan))?;
        if offers.iter().any(|offer| offer[..] != offers[0][..] || offer[..32] != roles) {
            let reason =
                "the old members hold different generations, or were given different definitions";
            return Err(Error::State(reason.into()));
        }
        let old = Record::from_bytes(&offers[0][32..])?;
        if old.public_key(plan, self.ceremony.session.backend).to_bytes()
            != self.handover.public_key
            || !plan.window().contains(&old.floor)
        {
            return Err(Error::State("the old members hold another key".into()));
        }
        Ok(old)
    }

    fn make_bridge(&mut self) -> Result<BridgeKeys> {
        let (bridge, me, mut seed) = (self.bridge, self.ceremony.session.me, Secret::zeroed(32));
        self.ceremony.rng.fill_bytes(&mut seed);
        let to = |slot| bridge.contributions(&seed, me, slot);
        let received =
            self.round(Kind::BridgeKey, to, |slot| bridge.contributions_len(slot, me))?;
        let keys = bridge.keys(me, &received);
        let mine = keys.commitments();
        let to = |slot| if slot <= bridge.new.n { mine.clone() } else { nothing() };
        let all = self.round(Kind::BridgeCommitment, to, |slot| bridge.commitments_len(slot))?;
        bridge.compare(&all).map(|()| keys)
    }

    /// All holders of some key may be corrupt, so the stand-in believes none of them. The old
    /// record's id is a hash of the commitments to all keys, and it checks against that.
    fn fill_seat(
        &mut self,
        who: StandIn,
        old: &Record,
        bridge: &BridgeKeys,
    ) -> Result<Option<Seat>> {
        let (quorum, Session { me, backend, .. }) = (self.handover.old, &self.ceremony.session);
        let (is_me, backend) = (*me == who.member, *backend);
        let shared = |giver| held(quorum, giver).filter(|&set| !contains(set, who.seat));
        let len = |giver| 32 * (held(quorum, giver).count() + shared(giver).count());
        let messages =
            self.ask_givers(Kind::Seat, &[], |giver| if is_me { len(giver) } else { 0 })?;
        if !is_me {
            return Ok(None);
        }
        let (mut committed, mut given) = (BTreeMap::new(), BTreeMap::new());
        for (message, &giver) in messages.iter().zip(&self.handover.givers) {
            let (theirs, keys) = message.as_chunks::<32>().0.split_at(held(quorum, giver).count());
            committed.extend(held(quorum, giver).zip(theirs.iter().copied()));
            given.extend(shared(giver).zip(keys.chunks(1)));
        }
        let keys = Secret::concat(&given.into_values().collect::<Vec<_>>());
        committed.extend(held(quorum, who.seat).zip(commitments(&keys)));
        if generation_id(committed.values()) != old.id {
            return Err(match old.dealt && old.generation == 0 {
                true => cheating("the keys are from a dealer of release 0.1.0, or else"),
                false => cheating("the absent member's keys are not those of the record"),
            });
        }
        let bridge = bridge.of(|pair| pair.0, (quorum, who.seat), backend);
        Ok(Some((Keys::new(quorum, who.seat, backend, keys), bridge)))
    }

    /// A piece of the old table, from the first old member, if every other has its hash.
    fn receive_public(&mut self, len: usize) -> Result<Vec<Fp>> {
        let (first, backend) = (self.handover.givers[0], self.ceremony.session.backend);
        let all = self.ask_givers(Kind::Rows, &[1], |x| if x == first { 4 * len } else { 32 })?;
        let (mut elements, mut hash) = (vec![Fp::ZERO; len], [0; 32]);
        let is_valid = unpack(backend, &all[0], &mut elements);
        absorb(backend, &mut hash, &elements);
        match is_valid && all[1..].iter().all(|theirs| theirs[..] == hash) {
            true => Ok(elements),
            false => Err(cheating("their tables differ")),
        }
    }

    /// R − M.
    fn open_from_old(
        &mut self,
        old: &Record,
        seat: Option<&Seat>,
        epochs: Range<u64>,
    ) -> Result<Secret<Fp>> {
        let (bridge, layout) = (self.bridge, Layout::of(self.ceremony.plan, old));
        let mut values = Secret::zeroed((epochs.end - epochs.start) as usize * layout.masks_len());
        let mine = seat.map_or_else(nothing, |(keys, bridge)| {
            Arc::new(pack(&masked(layout, (keys, old), bridge, epochs)))
        });
        let to = |slot| if slot <= bridge.new.n { mine.clone() } else { nothing() };
        let len = |slot| bridge.seat(slot).map_or(0, |_| 4 * values.len());
        let all = self.round(Kind::Bridge, to, len)?.into_iter().zip(1..);
        let (seats, shares): (Vec<_>, Vec<_>) =
            all.filter_map(|(message, slot)| Some((bridge.seat(slot)?, message))).unzip();
        let (backend, degree) = (self.ceremony.session.backend, self.handover.old.f);
        interpolate(backend, Kind::Bridge, degree, (&seats, &shares), &mut values)
            .map_err(|_| cheating("their shares do not lie on one polynomial"))?;
        Ok(values)
    }
}
