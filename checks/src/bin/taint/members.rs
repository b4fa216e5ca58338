//! The links and storage of threshold signers, in memory and without faults.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, OnceLock};

use mpcith_field::{Backend, Secret};
use mpcith_threshold::ceremony::Vault;
use mpcith_threshold::prss::Keys;
use mpcith_threshold::record::{Endorsement, Record};
use mpcith_threshold::session::{Kind, Network};
use mpcith_threshold::shelf::Shelf;
use mpcith_threshold::table::Table;
use mpcith_threshold::{Error, Locks};
use mpcith_xmss::field::Fp;
use mpcith_xmss::tree::Storage;

use crate::assert_secret;

type Result<T> = std::result::Result<T, Error>;

/// A member's channels to and from every member.
pub struct Link {
    pub me: usize,
    to: Vec<Sender<Arc<Secret>>>,
    from: Vec<Receiver<Arc<Secret>>>,
}

impl Network for Link {
    fn exchange(
        &mut self,
        _: Kind,
        outgoing: &[Arc<Secret>],
        incoming: &mut [Secret],
    ) -> Result<()> {
        for (slot, (message, to)) in (1..).zip(outgoing.iter().zip(&self.to)) {
            if slot != self.me && !message.is_empty() {
                to.send(message.clone()).unwrap();
            }
        }
        for (slot, (place, from)) in (1..).zip(incoming.iter_mut().zip(&self.from)) {
            if slot != self.me && !place.is_empty() {
                place.copy_from_slice(&from.recv().unwrap());
            }
        }
        Ok(())
    }
}

/// Runs a thread for each member.
pub fn together<S: Send, T: Send>(
    members: &mut [S],
    work: impl Fn(&mut S, &mut Link) -> T + Sync,
) -> Vec<T> {
    let link = |me| Link { me, to: vec![], from: vec![] };
    let mut links: Vec<_> = (1..=members.len()).map(link).collect();
    for sender in 0..links.len() {
        for receiver in 0..links.len() {
            let (to, from) = mpsc::channel();
            links[sender].to.push(to);
            links[receiver].from.push(from);
        }
    }
    let work = &work;
    std::thread::scope(|scope| {
        let spawn = |(member, mut link)| scope.spawn(move || work(member, &mut link));
        let threads: Vec<_> = members.iter_mut().zip(links).map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[derive(Clone, Default)]
pub struct SharedTable(Arc<Mutex<Vec<Fp>>>);

impl Storage for SharedTable {
    type Error = Error;

    fn read(&self, at: u64, out: &mut [Fp]) -> Result<()> {
        let Ok(()) = self.0.lock().unwrap().read(at, out);
        Ok(())
    }

    fn write(&mut self, at: u64, elements: &[Fp]) -> Result<()> {
        let mut all = self.0.lock().unwrap();
        let len = all.len().max(at as usize + elements.len());
        all.resize(len, Fp::ZERO);
        let Ok(()) = all.write(at, elements);
        Ok(())
    }
}

/// A member that signs in one epoch, and takes every endorsement as good.
pub struct Member {
    backend: Backend,
    current: Option<Record>,
    generations: HashMap<u32, (Keys, SharedTable)>,
    message: OnceLock<[u8; 32]>,
}

impl Member {
    pub fn new(backend: Backend) -> Self {
        Self { backend, current: None, generations: HashMap::new(), message: OnceLock::new() }
    }
}

impl Vault for Member {
    fn shelf(&self) -> Result<Shelf> {
        Ok(Shelf { current: self.current.clone(), ..Shelf::default() })
    }

    fn keys(&self, record: &Record) -> Result<Keys> {
        Ok(self.generations[&record.generation].0.clone())
    }

    fn table(&self, record: &Record) -> Result<Box<Table>> {
        Ok(Box::new(self.generations[&record.generation].1.clone()))
    }

    /// The keys go through their file format.
    fn begin(&mut self, record: &Record, keys: &Keys) -> Result<()> {
        let bytes = keys.to_bytes(&record.id);
        assert_secret(&bytes[..bytes.len() - 32]);
        let keys = Keys::from_bytes(&bytes, &record.id, self.backend)?;
        self.generations.insert(record.generation, (keys, SharedTable::default()));
        Ok(())
    }

    fn save(&mut self, _: &Record) -> Result<()> {
        Ok(())
    }

    fn commit(&mut self, record: &Record) -> Result<()> {
        self.current = Some(record.clone());
        Ok(())
    }

    fn endorse(&self, _: &[u8; 32]) -> Endorsement {
        [0; 64]
    }

    fn is_endorsed(&self, _: usize, _: &[u8; 32], _: &Endorsement) -> bool {
        true
    }
}

impl Locks for Member {
    fn lock(&self, _: u32, message: &[u8; 32]) -> Result<[u8; 32]> {
        Ok(*self.message.get_or_init(|| *message))
    }

    fn locked(&self, _: u32) -> Result<Option<[u8; 32]>> {
        Ok(self.message.get().copied())
    }
}
