//! Links and storage in memory, with faults on demand.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut, RangeInclusive};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use mpcith_field::{Backend, Secret};
use mpcith_xmss::Signature;
use mpcith_xmss::field::Fp;
use mpcith_xmss::prf::digest;
use mpcith_xmss::signature::Verifier;
use mpcith_xmss::tree::{Storage, Tree};

use super::{MemoryLocks, rng};
use crate::ceremony::{self, Floor, Goal, Vault};
use crate::combiner::CoinCombiner;
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::prss::Keys;
use crate::record::{Endorsement, Record};
use crate::session::{Kind, Network, Session};
use crate::shelf::Shelf;
use crate::signer::Signer;
use crate::table::Table;
use crate::{Quorum, dealer};

type Message = (Kind, Vec<u8>);
type Edit = Box<dyn Fn(usize, &mut Vec<u8>) + Send>;

/// What goes wrong with a member, at the round of that index.
pub enum Fault {
    /// It stops, having sent that round's message to the listed members only.
    Crash(usize, Vec<usize>),
    /// It edits what it sends to each member. From then on it covers up: in every comparison it
    /// waits for a member's hash, and sends the same back.
    Lie(usize, Edit),
}

pub struct Link {
    pub me: usize,
    peers: Vec<(Sender<Message>, Receiver<Message>)>,
    pub fault: Option<Fault>,
    /// What this member has sent to the next one.
    pub sent: Vec<Message>,
    pub bytes: usize,
}

impl Network for Link {
    fn exchange(
        &mut self,
        kind: Kind,
        outgoing: &[Arc<Secret>],
        incoming: &mut [Secret],
    ) -> Result<()> {
        let (round, me, n) = (self.sent.len(), self.me, outgoing.len());
        self.sent.push((kind, outgoing[me % n].to_vec()));
        let others = || (1..=n).filter(|&member| member != me).map(|m| (m, &self.peers[m - 1]));
        let gone = |member| Error::Io(format!("member {member} has gone"));
        let has_lied = matches!(self.fault, Some(Fault::Lie(at, _)) if at < round);
        if has_lied && format!("{kind:?}").starts_with("Agree") {
            for (member, (to, from)) in others() {
                let _ = to.send(from.recv().map_err(|_| gone(member))?);
                incoming[member - 1].copy_from_slice(&outgoing[me - 1]);
            }
            return Ok(());
        }
        for (member, (to, _)) in others().filter(|(m, _)| !outgoing[m - 1].is_empty()) {
            let mut message = outgoing[member - 1].to_vec();
            match &self.fault {
                Some(Fault::Lie(at, edit)) if *at == round => edit(member, &mut message),
                Some(Fault::Crash(at, told)) if *at == round && !told.contains(&member) => continue,
                _ => {}
            }
            self.bytes += message.len();
            let _ = to.send((kind, message));
        }
        if matches!(self.fault, Some(Fault::Crash(at, _)) if at == round) {
            return Err(gone(me));
        }
        for (member, (_, from)) in others() {
            if incoming[member - 1].is_empty() {
                continue;
            }
            let (their_kind, message) = from.recv().map_err(|_| gone(member))?;
            if (their_kind, message.len()) != (kind, incoming[member - 1].len()) {
                return Err(Error::Malformed(member, kind));
            }
            incoming[member - 1].copy_from_slice(&message);
        }
        Ok(())
    }
}

/// Runs one thread for each state. The last member has the fault.
pub fn run<S: Send, T: Send>(
    states: impl ExactSizeIterator<Item = S>,
    fault: Option<Fault>,
    work: impl Fn(S, &mut Link) -> T + Sync,
) -> Vec<(T, Link)> {
    let last = states.len();
    run_with(states, fault.map(|fault| (last, fault)), work)
}

/// [`run`], with the number of the member that has the fault.
pub fn run_with<S: Send, T: Send>(
    states: impl ExactSizeIterator<Item = S>,
    mut fault: Option<(usize, Fault)>,
    work: impl Fn(S, &mut Link) -> T + Sync,
) -> Vec<(T, Link)> {
    let n = states.len();
    let (mut to, mut from) = (HashMap::new(), HashMap::new());
    for (i, j) in (1..=n).flat_map(|i| (1..=n).map(move |j| (i, j))) {
        let (sender, receiver) = channel();
        to.insert((i, j), sender);
        from.insert((j, i), receiver);
    }
    let work = &work;
    std::thread::scope(|scope| {
        let spawn = |(state, me)| {
            let ends = |j| (to.remove(&(me, j)).unwrap(), from.remove(&(me, j)).unwrap());
            let (peers, fault) =
                ((1..=n).map(ends).collect(), fault.take_if(|x| x.0 == me).map(|x| x.1));
            let mut link = Link { me, peers, fault, sent: vec![], bytes: 0 };
            scope.spawn(move || {
                let output = work(state, &mut link);
                link.peers.clear();
                (output, link)
            })
        };
        let threads: Vec<_> = states.zip(1..).map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

pub fn with_dealt_keys<T: Send>(
    n: usize,
    f: usize,
    work: impl Fn(&mut Session, &Keys) -> T + Sync,
) -> Vec<T> {
    let (quorum, backend) = (Quorum::new(n, f).unwrap(), Backend::detect());
    let keys = dealer::split(&dealer::all_keys(quorum, backend, &mut rng()));
    let outputs = run(keys.iter(), None, |keys, link| {
        work(&mut Session { quorum, me: keys.me, backend, network: link }, keys)
    });
    outputs.into_iter().map(|(output, _)| output).collect()
}

#[derive(Clone, Default)]
pub struct MemoryTable(pub Arc<Mutex<Vec<Fp>>>);

impl Storage for MemoryTable {
    type Error = Error;

    fn read(&self, at: u64, out: &mut [Fp]) -> Result<()> {
        out.copy_from_slice(&self.0.lock().unwrap()[at as usize..][..out.len()]);
        Ok(())
    }

    fn write(&mut self, at: u64, elements: &[Fp]) -> Result<()> {
        let (mut all, end) = (self.0.lock().unwrap(), at as usize + elements.len());
        let len = all.len().max(end);
        all.resize(len, Fp::ZERO);
        all[at as usize..end].copy_from_slice(elements);
        Ok(())
    }
}

#[derive(Clone, Default)]
pub struct MemoryVault {
    me: usize,
    shelf: Shelf,
    pub files: HashMap<u32, (Keys, MemoryTable)>,
}

impl Deref for MemoryVault {
    type Target = Shelf;

    fn deref(&self) -> &Shelf {
        &self.shelf
    }
}

impl DerefMut for MemoryVault {
    fn deref_mut(&mut self) -> &mut Shelf {
        &mut self.shelf
    }
}

fn endorsement(member: usize, statement: &[u8; 32]) -> Endorsement {
    [digest("test", &[&[member as u8], statement]); 2].as_flattened().try_into().unwrap()
}

impl Vault for MemoryVault {
    fn shelf(&self) -> Result<Shelf> {
        Ok(self.shelf.clone())
    }
    fn keys(&self, record: &Record) -> Result<Keys> {
        Ok(self.files[&record.generation].0.clone())
    }
    fn table(&self, record: &Record) -> Result<Box<Table>> {
        Ok(Box::new(self.files[&record.generation].1.clone()))
    }
    fn begin(&mut self, record: &Record, keys: &Keys) -> Result<()> {
        self.shelf.clear_pending();
        self.files.insert(record.generation, (keys.clone(), MemoryTable::default()));
        self.save(record)
    }
    fn save(&mut self, record: &Record) -> Result<()> {
        self.shelf.set_pending(Record::from_bytes(&record.to_bytes())?);
        Ok(())
    }
    fn commit(&mut self, record: &Record) -> Result<()> {
        self.shelf.commit(record.clone());
        self.files.retain(|&generation, _| generation >= record.generation);
        Ok(())
    }
    fn endorse(&self, statement: &[u8; 32]) -> Endorsement {
        endorsement(self.me, statement)
    }
    fn is_endorsed(&self, member: usize, statement: &[u8; 32], by: &Endorsement) -> bool {
        endorsement(member, statement) == *by
    }
}

pub fn plan(
    scheme: &str,
    (n, f): (usize, usize),
    epochs: RangeInclusive<u32>,
    stride: usize,
    batch: usize,
) -> Plan {
    let tree = Tree::new(scheme.parse().unwrap(), epochs).unwrap();
    Plan::new(&[], Quorum::new(n, f).unwrap(), tree, stride, Some(batch)).unwrap()
}

pub struct Cluster {
    pub plan: Plan,
    pub vaults: Vec<MemoryVault>,
    pub locks: Vec<MemoryLocks>,
}

impl Cluster {
    pub fn new(plan: Plan) -> Self {
        let vaults = (1..=plan.quorum.n).map(|me| MemoryVault { me, ..Default::default() });
        let locks = (0..plan.quorum.n).map(|_| MemoryLocks::default()).collect();
        Self { plan, vaults: vaults.collect(), locks }
    }

    pub fn generated(plan: Plan) -> Self {
        let mut cluster = Self::new(plan);
        cluster.complete(Goal::default());
        cluster
    }

    pub fn dealt(plan: Plan) -> Self {
        Self::dealt_by(plan, |table| {
            dealer::deal(&plan, Backend::detect(), table, &mut rng(), |_| {})
        })
    }

    pub fn dealt_by(
        plan: Plan,
        deal: impl FnOnce(&mut Table) -> Result<(Record, Vec<Keys>)>,
    ) -> Self {
        let (mut cluster, mut table) = (Self::new(plan), MemoryTable::default());
        let (record, keys) = deal(&mut table).unwrap();
        for (vault, keys) in cluster.vaults.iter_mut().zip(keys) {
            let keys = Keys::from_bytes(&keys.to_bytes(&record.id), &record.id, keys.backend);
            vault.files.insert(0, (keys.unwrap(), table.clone()));
            vault.current = Some(record.clone());
        }
        cluster
    }

    /// The members take turns among the back ends, which must therefore agree on every byte.
    pub fn ceremony(
        &mut self,
        goal: impl Fn(usize) -> Goal + Sync,
        fault: Option<Fault>,
    ) -> Vec<(Result<Record>, Link)> {
        let plan = self.plan;
        let backends: Vec<_> = Backend::code_paths().collect();
        run(self.vaults.iter_mut(), fault, |vault, link| {
            let is_small = plan.scheme().is_insecure() && plan.quorum.n < 6;
            let (me, turn) = (link.me, backends[link.me % backends.len()]);
            let backend = if is_small { turn } else { Backend::detect() };
            ceremony::run(&plan, goal(me), (me, backend), link, vault, &mut rng(), &mut |_| {})
        })
    }

    /// Runs a ceremony that must succeed, and returns the first member's link.
    pub fn complete(&mut self, goal: Goal) -> Link {
        let mut outcomes = self.ceremony(|_| goal, None);
        let record = outcomes[0].0.clone().unwrap();
        assert!(outcomes.iter().all(|outcome| outcome.0.as_ref() == Ok(&record)));
        outcomes.swap_remove(0).1
    }

    pub fn record(&self) -> Record {
        self.vaults[0].current.clone().unwrap()
    }

    pub fn signer(&self, member: usize) -> Signer {
        let vault = &self.vaults[member - 1];
        let record = vault.current.clone().unwrap();
        let (keys, table) = (vault.keys(&record).unwrap(), vault.table(&record).unwrap());
        Signer::new(&self.plan, record, keys, table).unwrap()
    }

    /// Both steps with these members. Any signature has been verified under the record's key.
    pub fn sign(&self, members: &[usize], epoch: u32, message: &[u8; 32]) -> Result<Signature> {
        let signers: Vec<_> =
            members.iter().map(|&m| (m, self.signer(m), &self.locks[m - 1])).collect();
        let (mut first, mut second) =
            (CoinCombiner::new(&self.plan, Backend::detect(), epoch, message), None);
        for (member, signer, locks) in &signers {
            second = second.or(first.add(*member, signer.lock(*locks, epoch, message)?));
        }
        let mut second = second.ok_or(Error::BadShares)?;
        let replies = run(signers.iter(), None, |(_, signer, locks), link| {
            let rng = &mut rng();
            signer.sign(*locks, (epoch, message), &second.coin, || Ok((link, rng)))
        });
        let mut signature = None;
        for (member, (reply, _)) in members.iter().zip(replies) {
            signature = signature.or(second.add(*member, reply?));
        }
        let signature = signature.ok_or(Error::BadShares)?;
        self.record()
            .public_key(&self.plan, Backend::detect())
            .verify(message, &signature)
            .unwrap();
        Ok(signature)
    }

    pub fn sign_with_all(&self, epoch: u32, message: &[u8; 32]) -> Result<Signature> {
        self.sign(&(1..=self.plan.quorum.n).collect::<Vec<_>>(), epoch, message)
    }
}

pub fn refresh(floor: u64) -> Goal {
    Goal { refresh_from: Some(Floor::Given(floor)), restart: false }
}

/// The first and the last round of each kind.
pub fn sample_rounds(link: &Link) -> Vec<(usize, Kind)> {
    let kinds: Vec<_> = link.sent.iter().map(|(kind, _)| *kind).collect();
    let is_end =
        |&(i, kind): &(usize, Kind)| !kinds[..i].contains(&kind) || !kinds[i + 1..].contains(&kind);
    kinds.iter().copied().enumerate().filter(is_end).collect()
}
