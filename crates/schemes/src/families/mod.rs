//! One module per family, each behind its cargo feature. The crate root re-exports the public ones.

use crate::Scheme;

// VOLE-in-the-Head.
#[cfg(feature = "vole")]
pub(crate) mod faest;
#[cfg(feature = "faest-d7")]
pub mod faest_d7;
#[cfg(feature = "faest-ht")]
pub mod faest_ht;
#[cfg(feature = "faest-v1")]
pub mod faest_v1;
#[cfg(feature = "faest-v2")]
pub mod faest_v2;
#[cfg(feature = "faest-v3")]
pub mod faest_v3;
#[cfg(feature = "faester")]
pub mod faester;
#[cfg(feature = "kumquat")]
pub mod kumquat;
#[cfg(feature = "mandarain")]
pub mod mandarain;
#[cfg(feature = "sdith-v3")]
pub mod sdith_v3;

// Hypercube MPC-in-the-Head.
#[cfg(any(feature = "sdith", feature = "mirith"))]
#[doc(hidden)]
pub mod hypercube;
#[cfg(feature = "mirith")]
pub mod mirith;
#[cfg(feature = "sdith")]
pub mod sdith;

// An engine of its own.
#[cfg(feature = "mqom-v3")]
pub mod mqom_v3;

// FAEST together with Ed25519.
#[cfg(feature = "hybrid")]
pub mod hybrid;

#[cfg(all(test, feature = "all-families"))]
mod commitment_laws;

/// The `SETS` of every family, in the order in which [`Scheme::all`] gives them.
pub(crate) const REGISTRY: &[&[Scheme]] = &[
    // The candidates in NIST's third round.
    #[cfg(feature = "faest-v2")]
    faest_v2::SETS,
    #[cfg(feature = "faest-v3")]
    faest_v3::SETS,
    #[cfg(feature = "sdith-v3")]
    sdith_v3::SETS,
    #[cfg(feature = "mqom-v3")]
    mqom_v3::SETS,
    // FAEST's earlier version and its relatives.
    #[cfg(feature = "faest-v1")]
    faest_v1::SETS,
    #[cfg(feature = "faester")]
    faester::SETS,
    #[cfg(feature = "faest-ht")]
    faest_ht::SETS,
    #[cfg(feature = "faest-d7")]
    faest_d7::SETS,
    #[cfg(feature = "mandarain")]
    mandarain::SETS,
    #[cfg(feature = "kumquat")]
    kumquat::SETS,
    #[cfg(feature = "hybrid")]
    hybrid::SETS,
    // Hypercube MPC-in-the-Head.
    #[cfg(feature = "sdith")]
    sdith::SETS,
    #[cfg(feature = "mirith")]
    mirith::SETS,
];

/// The `ROWS` of FAEST and its relatives.
#[cfg(feature = "vole")]
const FAEST_ROWS: &[crate::algorithm::Table<dyn faest::Row>] = &[
    #[cfg(feature = "faest-v2")]
    faest_v2::ROWS,
    #[cfg(feature = "faest-v3")]
    faest_v3::ROWS,
    #[cfg(feature = "faest-v1")]
    faest_v1::ROWS,
    #[cfg(feature = "faester")]
    faester::ROWS,
    #[cfg(feature = "faest-ht")]
    faest_ht::ROWS,
    #[cfg(feature = "faest-d7")]
    faest_d7::ROWS,
    #[cfg(feature = "mandarain")]
    mandarain::ROWS,
    #[cfg(feature = "kumquat")]
    kumquat::ROWS,
];

/// The `ROWS` of the hypercube engine's families.
#[cfg(any(feature = "sdith", feature = "mirith"))]
const HYPERCUBE_ROWS: &[crate::algorithm::Table<dyn hypercube::Set>] = &[
    #[cfg(feature = "sdith")]
    sdith::ROWS,
    #[cfg(feature = "mirith")]
    mirith::ROWS,
];
