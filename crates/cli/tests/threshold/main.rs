//! `mpcith-sign threshold`, with real processes on loopback.
//!
//! No test depends on how fast anything runs: each waits for a line of a log, and a time limit is
//! short only where the peer is known never to answer.

mod ceremonies;
mod clock;
mod collecting;
mod commands;
#[cfg(target_os = "linux")]
mod cuts;
mod epochs;
mod faults;
mod files;
mod gateway;
mod handover;
mod harness;
mod interruptions;
mod released;
mod service;
