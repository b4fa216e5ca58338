//! A threshold XMSS signer as a process: TLS, storage and metrics around `mpcith-threshold`.
//!
//! This crate serves `mpcith-sign threshold`, whose commands and files are the stable interface.
//! It has none of its own.

mod ceremony;
mod checked_table;
mod client;
mod config;
mod dealer;
mod files;
mod gateway;
mod handover;
mod home;
mod identity;
mod local;
mod metrics;
#[doc(hidden)]
pub mod net;
mod progress;
mod server;
mod store;
mod survey;

use identity::{Identity, PublicKey};
#[doc(hidden)]
pub use {
    ceremony::{Ceremony, Task},
    client::{Client, Findings},
    config::{Address, Cluster, Member, Name, entry},
    dealer::deal,
    gateway::Gateway,
    handover::Fenced,
    home::{Home, Node, is_secret},
    local::LocalCluster,
    mpcith_threshold::{Error, wire},
    server::Server,
    survey::{Answer, Survey},
};

type Result<T, E = Error> = core::result::Result<T, E>;

/// The operating system's randomness.
fn rng() -> impl rand_core::CryptoRng {
    rand_core::UnwrapErr(getrandom::SysRng)
}
