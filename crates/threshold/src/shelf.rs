//! The generations that a member keeps, and when it lets one go.

use crate::record::Record;

/// What these rules look at in a [`Record`].
pub trait Generation: Clone {
    /// Of two with a certificate, the one with the higher number wins.
    fn number(&self) -> u32;
    /// The first epoch that it signs in.
    fn floor(&self) -> u64;
    /// Whether this member may have signed it.
    fn is_sealed(&self) -> bool;
}

impl Generation for Record {
    fn number(&self) -> u32 {
        self.generation
    }

    fn floor(&self) -> u64 {
        self.floor
    }

    fn is_sealed(&self) -> bool {
        self.is_sealed()
    }
}

/// A member has the keys and the table of each generation here.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shelf<G = Record> {
    /// The one that signs.
    pub current: Option<G>,
    /// The one that is being made.
    pub pending: Option<G>,
    /// Earlier tries that it has sealed. A cheater may hold the certificate of any, and show it late.
    pub aside: Vec<G>,
    /// The highest floor of any that was ever current. The locks below it are gone.
    pub floor: u64,
    /// The highest number of any that was ever pending.
    pub begun: u32,
}

impl<G> Default for Shelf<G> {
    fn default() -> Self {
        Self { current: None, pending: None, aside: vec![], floor: 0, begun: 0 }
    }
}

impl<G: Generation> Shelf<G> {
    /// Those above the current one that it may have signed.
    pub fn sealed(&self) -> impl Iterator<Item = &G> {
        self.aside.iter().chain(&self.pending).filter(|generation| generation.is_sealed())
    }

    /// The highest number that it may have signed.
    pub fn signed(&self) -> u32 {
        self.sealed().chain(&self.current).map(G::number).max().unwrap_or(0)
    }

    /// Makes room for another try. The last one is dropped, unless it is sealed.
    pub fn clear_pending(&mut self) {
        self.aside.extend(self.pending.take().filter(G::is_sealed));
    }

    /// Notes how far the present try has come.
    pub fn set_pending(&mut self, generation: G) {
        self.begun = self.begun.max(generation.number());
        self.pending = Some(generation);
    }

    /// Moves to a generation that has its certificate, and drops all before it.
    pub fn commit(&mut self, generation: G) {
        self.floor = self.floor.max(generation.floor());
        self.pending.take_if(|pending| pending.number() <= generation.number());
        self.aside.retain(|sealed| sealed.number() > generation.number());
        self.current = Some(generation);
    }
}
