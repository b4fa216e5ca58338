//! XMSS signatures from secret shares, so that no machine ever holds the key. Any single-signer
//! verifier accepts them, such as [`mpcith_xmss::VerifyingKey`].
//!
//! This crate is the protocol alone, with no I/O; `mpcith-sign threshold` runs it between
//! processes. **The protocol is put together from standard parts, but has no written proof and no
//! outside review, and this code has not been audited.**
//!
//! The stable interface is [`Quorum`], [`Locks`] and the dealer's scheme in [`boolean`]. The
//! modules of the Shamir protocol serve `mpcith-node`.
//!
//! # Reading order
//!
//! | module | what it does |
//! |---|---|
//! | `prss` | sharings of random values and of zero, without messages |
//! | `session` | rounds among all members; opening a sharing, with its check |
//! | `attempt`, `tuples`, `check` | fresh masks; the S-box on shares; mode B's check of its tuples |
//! | `plan`, `cost`, `table` | what the members agree on; what it costs; the public table that turns masks into chains |
//! | `setup`, `ceremony`, `dealer` | key generation, together or by a trusted dealer; refresh; handover |
//! | `signer`, `combiner`, `blame` | signing in two steps; naming a liar |
//! | `shelf`, `term`, `clock` | which generations a member keeps, and which epochs it may lock |

mod attempt;
#[doc(hidden)]
pub mod blame;
pub mod boolean;
#[doc(hidden)]
pub mod ceremony;
mod check;
#[doc(hidden)]
pub mod clock;
#[doc(hidden)]
pub mod combiner;
#[doc(hidden)]
pub mod cost;
#[doc(hidden)]
pub mod dealer;
mod error;
mod kind;
mod locks;
#[doc(hidden)]
pub mod plan;
#[doc(hidden)]
pub mod prss;
mod quorum;
#[doc(hidden)]
pub mod record;
#[doc(hidden)]
pub mod session;
mod setup;
mod shamir;
#[doc(hidden)]
pub mod shelf;
#[doc(hidden)]
pub mod signer;
mod stream;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod term;
#[cfg(test)]
mod tests;
mod tuples;
#[doc(hidden)]
pub mod wire;

pub use error::Error;
pub use locks::Locks;
pub use quorum::Quorum;

/// Feeds any bytes to every decoder, and panics if a value has a second encoding. Returns whether
/// the bytes are a whole frame.
#[doc(hidden)]
pub fn fuzz(data: &[u8]) -> bool {
    if let Ok(record) = record::Record::from_bytes(data) {
        assert_eq!(record.to_bytes(), data);
    }
    let _ = prss::Keys::from_bytes(data, &[0; 32], mpcith_field::Backend::portable());
    let _ = (boolean::Party::from_bytes(data), boolean::Helper::from_bytes(data));
    let Some((header, body)) = data.split_first_chunk() else { return false };
    let frame = wire::body_len(header).and_then(|_| wire::Frame::decode(header, body));
    frame.inspect(|frame| assert_eq!(*frame.encode(), data)).is_ok()
}
