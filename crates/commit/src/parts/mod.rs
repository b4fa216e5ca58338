//! What the tree commitments are made of: a [`Layout`], an [`Expansion`] and a [`LeafRule`].
//!
//! Not every mixture is secure, so this module is no stable interface. It serves the named
//! commitments of this crate, and those that one specification defines, which live with it.

mod forest;
mod grow;
mod layout;
mod place;
mod rules;

pub use forest::Forest;
pub use layout::{Interleaved, Layout, TreePerVector, nodes_needed};
pub use place::{Place, RUN, runs};
pub(crate) use rules::salted_iv;
pub use rules::{Expansion, LeafRule, PrgExpansion, Recipe, Rules};
