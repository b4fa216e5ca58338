//! What a serving node does unasked: it catches up with its peers, and follows its files.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::future::join_all;
use mpcith_threshold::ceremony::{Vault, adopt};
use mpcith_threshold::record::Record;
use mpcith_threshold::wire::Frame;
use tokio::runtime::Handle;
use tokio::time::{sleep, timeout};

use super::State;
use crate::net::Endpoint;
use crate::survey::is_running_out;
use crate::{Node, Result, checked_table};

const PAUSE: Duration = Duration::from_secs(2);
/// How long a peer may take to show its certificate.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) fn stamp(node: &Node, record: &Record) -> [u8; 32] {
    checked_table::stamp(&node.home.table(record.generation), record)
}

/// A member that has signed a generation, and not seen all others sign it, asks whether any has.
pub(super) fn catch_up(node: &Node, endpoint: &Endpoint, runtime: &Handle) {
    if !node.sealed().is_ok_and(|sealed| !sealed.is_empty()) {
        return;
    }
    let ask = async |member| endpoint.call(member, None).await?.ask(&Frame::AskCertificate).await;
    let peers = (1..=node.cluster.members.len()).filter(|&member| member != node.me);
    let all = async { join_all(peers.map(|member| timeout(PATIENCE, ask(member)))).await };
    for answer in runtime.block_on(all) {
        let Ok(Ok(Frame::Certificate(certificate))) = answer else { continue };
        let take = || -> Result<()> {
            if let Some(record) = adopt(&node.cluster.plan, node.backend, node, &certificate)? {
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
    loop {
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
        })
        .await;
    }
}

/// Reads the clients in `node.toml` again at each SIGHUP. A file with a fault changes nothing.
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
                    *state.clients.lock().expect("no holder panics") = settings.clients;
                    tracing::info!(clients, "reloaded");
                }
                Err(error) => tracing::warn!(%error, "the clients stay as they were"),
            }
        }
    });
    Ok(())
}
