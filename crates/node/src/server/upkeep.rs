//! What a serving node does unasked: it catches up with its peers, and follows its files.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use mpcith_threshold::ceremony::{Vault, adopt};
use mpcith_threshold::record::Record;
use mpcith_threshold::wire::{Duty, Frame};
use tokio::runtime::Handle;
use tokio::time::sleep;

use super::State;
use crate::net::Endpoint;
use crate::survey::is_running_out;
use crate::{Node, Result, checked_table};

const PAUSE: Duration = Duration::from_secs(2);
/// A node that has enough fences asks for the rest once in this many pauses.
const RARELY: u64 = 30;

pub(super) fn stamp(node: &Node, record: &Record) -> [u8; 32] {
    checked_table::stamp(&node.home.table(record.generation), record)
}

/// A member that has signed a generation, and not seen all others sign it, asks whether any has.
pub(super) fn catch_up(node: &Node, endpoint: &Endpoint, runtime: &Handle) {
    if !node.shelf().is_ok_and(|shelf| shelf.sealed().next().is_some()) {
        return;
    }
    for (_, answer) in runtime.block_on(endpoint.ask_all(Some(node.me), &Frame::AskRecord)) {
        let Ok(Frame::Record(theirs)) = answer else { continue };
        let take = || -> Result<()> {
            if let Some(record) =
                adopt(&node.cluster.plan, node.backend, node, &theirs.endorsements)?
            {
                node.make_current(&record)?;
                tracing::info!(record.generation, "a peer has shown that the ceremony is finished");
            }
            Ok(())
        };
        if let Err(error) = take() {
            tracing::warn!(%error, "cannot move to the generation that a peer has");
        }
    }
}

/// A member that lacks some old member's fence swaps what it has with its peers.
pub(super) fn fetch_fences(node: &Node, endpoint: &Endpoint, runtime: &Handle) {
    let fences = node.store.term().inherited;
    if node.cluster.predecessor.as_ref().is_none_or(|before| fences.len() == before.members.len()) {
        return;
    }
    for (_, answer) in runtime.block_on(endpoint.ask_all(Some(node.me), &Frame::Fences(fences))) {
        if let Ok(Frame::Fences(theirs)) = answer
            && let Err(error) = node.inherit(&theirs)
        {
            tracing::warn!(%error, "cannot keep a fence");
        }
    }
}

impl State {
    /// Loads the current generation again if it is another, or if its table's file has changed.
    pub(super) fn follow_table(&self) {
        let mut seen = self.stamp.lock().expect("no holder panics");
        let Ok(record) = self.node.record() else { return };
        let stamp = stamp(&self.node, &record);
        if std::mem::replace(&mut *seen, stamp) == stamp {
            return;
        }
        let loaded = self.node.signer();
        self.node.table_intact.store(loaded.is_ok(), Ordering::Relaxed);
        match loaded {
            Ok(signer) => {
                *self.signer.lock().expect("no holder panics") = Arc::new(signer);
                self.next.fetch_max(record.floor, Ordering::Relaxed);
                tracing::info!(record.generation, "loaded");
            }
            Err(error) => tracing::warn!(%error, "cannot load the key"),
        }
    }
}

/// Runs for as long as the node serves.
pub(super) async fn run(state: Arc<State>) {
    let mut warned = None;
    for turn in 1.. {
        // The warning comes again each time that half of the rest is gone.
        let epochs_left = state.epochs_left();
        let is_due = warned.is_none_or(|then| epochs_left < then && epochs_left <= then / 2);
        if is_due && is_running_out(&state.node.cluster, epochs_left) {
            tracing::warn!(epochs_left, "the window is running out; make the next key");
            warned = Some(epochs_left);
        }
        sleep(PAUSE).await;
        let state = state.clone();
        let _ = tokio::task::spawn_blocking(move || {
            catch_up(&state.node, &state.endpoint, &Handle::current());
            state.follow_table();
            if turn % RARELY == 0 || state.node.store.duty() == Duty::Waiting {
                fetch_fences(&state.node, &state.endpoint, &Handle::current());
            }
        })
        .await;
    }
}

/// Reads who may ask from `node.toml` again at each SIGHUP. A file with a fault changes nothing.
#[cfg(unix)]
pub(super) fn reload_on_hangup(runtime: &crate::net::Runtime, state: Arc<State>) -> Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut hangups = runtime
        .block_on(async { signal(SignalKind::hangup()) })
        .map_err(|error| crate::Error::Io(format!("cannot wait for signals: {error}")))?;
    runtime.spawn(async move {
        while hangups.recv().await.is_some() {
            match state.node.home.settings() {
                Ok(settings) => {
                    let keys = settings.clients.iter().map(|client| client.key);
                    state.endpoint.admit(&state.node.home.identity, keys);
                    let clients = settings.clients.len();
                    *state.settings() = settings;
                    tracing::info!(clients, "reloaded");
                }
                Err(error) => tracing::warn!(%error, "the clients stay as they were"),
            }
        }
    });
    Ok(())
}
