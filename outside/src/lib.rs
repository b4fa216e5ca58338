//! What the programs in `examples` share. Like them, it uses documented items only, which
//! `.ci/outside` enforces.

mod sha_tree;

pub use sha_tree::ShaTrees;
