//! One module per family, each behind its cargo feature. The crate root re-exports the public ones.

use crate::Scheme;

// VOLE-in-the-Head.

// Hypercube MPC-in-the-Head.

/// The `SETS` of every family, in the order in which [`Scheme::all`] gives them.
pub(crate) const REGISTRY: &[&[Scheme]] = &[
    // VOLE-in-the-Head.

    // Hypercube MPC-in-the-Head.
];
