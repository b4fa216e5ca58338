//! What one party computes, on field elements.

use alloc::vec::Vec;

use mpcith_field::FiniteField;

/// A statement, with an MPC protocol that checks a shared witness of it. It is written for one
/// party, and the engine runs it for each.
///
/// 1. The prover shares the witness, uniform *masks*, and *hints* that depend on both.
/// 2. The verifier draws a challenge.
/// 3. Each party computes its [first broadcast](Self::first_broadcast), to which the engine adds the
///    party's masks. The sum over all parties is *opened*.
/// 4. Each party computes its [second broadcast](Self::second_broadcast). The check passes if those
///    add up to zero.
///
/// The engine masks all that is opened, so a proof is zero-knowledge whatever the broadcasts are.
///
/// # Laws
/// 1. **Linearity.** Both broadcasts are linear in a party's shares, of which `one` is one. Shares
///    may be multiplied by public values, but not by each other, and a public constant `c` enters as
///    `c * one`. Otherwise honest proofs do not verify.
/// 2. **Completeness.** With a valid witness and its hints, the check passes for all masks and
///    challenges.
/// 3. **Soundness.** With a wrong witness, *whatever the masks and hints*, it passes for no more than
///    [`false_positive`](Self::false_positive) of the challenges. The engine cannot test this, and
///    too low a figure allows forgeries.
/// 4. **Binding.** [`NAME`](Self::NAME) and [`statement`](Self::statement) determine all that the
///    other methods do, on every call.
///
/// # What is secret
/// The witness, masks and hints are, and so are their shares and what a party writes: no branch or
/// index may depend on them. The challenge, the opened values and `one` are public. The engine wipes
/// each slice that it lends, and one that is lent for writing starts as zeros.
pub trait Protocol: Sync {
    /// The field of all shares, challenges and broadcasts.
    type Field: FiniteField;

    /// A challenge, in the form that suits the parties.
    type Challenge;

    /// Sets this protocol apart from all others. Change it when the computation changes.
    const NAME: &'static str;

    /// An encoding of all public values that the protocol uses, or of what they are derived from.
    /// Two statements must not have the same one.
    fn statement(&self) -> Vec<u8>;

    /// The length of each slice that the methods below are given.
    fn sizes(&self) -> Sizes;

    /// An upper bound on the chance that a wrong witness passes the check, over a uniform challenge.
    fn false_positive(&self) -> f64;

    /// Writes the hints, such as products of masks and witness. The arguments are whole values and
    /// not shares, so this need not be linear.
    fn hints(&self, witness: &[Self::Field], masks: &[Self::Field], hints: &mut [Self::Field]);

    /// Prepares the verifier's uniform elements. It runs once for all parties of a repetition, so
    /// work on public values belongs here.
    fn challenge(&self, elements: &[Self::Field]) -> Self::Challenge;

    /// Writes a party's share of the values to open, before they are masked. It has that party's
    /// shares of the witness and of the number 1.
    fn first_broadcast(
        &self,
        challenge: &Self::Challenge,
        witness: &[Self::Field],
        one: Self::Field,
        out: &mut [Self::Field],
    );

    /// Writes a party's share of the values that must be zero. `opened` is the sum of all first
    /// broadcasts and all masks.
    fn second_broadcast(
        &self,
        challenge: &Self::Challenge,
        opened: &[Self::Field],
        share: Share<'_, Self::Field>,
        out: &mut [Self::Field],
    );
}

/// How many field elements each part of a [`Protocol`] has.
///
/// There may be no hints, but every other part needs an element. No part may be longer than
/// [`Self::MAX_BYTES`] as it is sent, where two elements of GF(16) take one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    /// The witness.
    pub witness: usize,
    /// The hints.
    pub hints: usize,
    /// A challenge.
    pub challenge: usize,
    /// The first broadcast, and so the masks and the opened values.
    pub opened: usize,
    /// The second broadcast.
    pub check: usize,
}

impl Sizes {
    /// The most bytes in one part.
    pub const MAX_BYTES: usize = 1 << 16;
}

/// What one party holds: an additive share of each part. All but `one` are secret.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Share<'a, F> {
    /// Its share of the witness.
    pub witness: &'a [F],
    /// Its share of the hints.
    pub hints: &'a [F],
    /// Its share of the masks, which were added to its first broadcast.
    pub masks: &'a [F],
    /// Its share of the number 1, by which it multiplies public constants.
    pub one: F,
}
