//! What the programs in `examples` share. Like them, it uses documented items only, which
//! `.ci/outside` enforces.

mod products;
mod sha_tree;

pub use products::Products;
pub use sha_tree::ShaTrees;
