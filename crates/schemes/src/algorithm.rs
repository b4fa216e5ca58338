//! The seam between a family of schemes and the public API.
//!
//! A family implements [`Algorithm`] on its row of parameters and lists its rows with
//! [`parameter_sets!`]. Typed keys, the registry, hedging, contexts and encodings then come free.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::any::Any;

use mpcith_field::Backend;

/// A source of coins, which fills the buffer that it is given.
///
/// Draw from it exactly as the specification does, one call for each call of `randombytes`: the
/// NIST DRBG changes state between calls, so the known answers depend on where the calls divide.
pub(crate) type Coins<'a> = &'a mut dyn FnMut(&mut [u8]);

/// A message, which is the concatenation of these parts.
pub(crate) type Message<'a> = &'a [&'a [u8]];

/// A key or a signature was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Invalid;

/// Lengths of a parameter set's encodings, in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    pub public_key: usize,
    pub secret_key: usize,
    /// The longest signature.
    pub signature: usize,
    /// Whether a signature may be shorter than that.
    pub signature_varies: bool,
}

/// One parameter set.
///
/// `name` is the name of the scheme, for formats that hash it. The keys that come back must work
/// on every back end, not only on the one that made them.
pub(crate) trait Algorithm: Sync {
    fn sizes(&self) -> Sizes;

    /// What the keys sign in place of the caller's message, for a scheme that binds the context in
    /// its own way. The context has at most 255 bytes, and is empty if the caller gave none.
    fn representative(&self, _context: &[u8], _message: Message<'_>) -> Option<Vec<u8>> {
        None
    }

    /// The specification's key generation. It may draw until it finds a valid key.
    fn generate(
        &'static self,
        name: &'static str,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Arc<dyn SecretKey>;

    /// Checks a secret key, whose length is already known to be right, and expands it.
    fn load_secret(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn SecretKey>, Invalid>;

    /// Checks a public key, whose length is already known to be right, and expands it.
    fn load_public(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn PublicKey>, Invalid>;
}

/// A checked public key, with whatever is worth caching.
pub(crate) trait PublicKey: Any + Send + Sync {
    /// The specification's encoding.
    fn bytes(&self) -> &[u8];

    /// `signature` may have any length.
    fn verify(
        &self,
        backend: Backend,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Invalid>;
}

/// A checked secret key and its witness, both wiped on drop.
pub(crate) trait SecretKey: Any + Send + Sync {
    /// The specification's encoding.
    fn bytes(&self) -> &[u8];

    /// The public key. It may outlive this key, so it holds no secret.
    fn public(&self) -> Arc<dyn PublicKey>;

    /// The specification's signer.
    fn sign(&self, backend: Backend, message: Message<'_>, coins: Coins<'_>) -> Vec<u8>;

    /// The work that does not depend on the message, drawing as many coins as it needs. It gives
    /// `Some` exactly when the family is declared with `precomputes: true`.
    fn precompute(
        self: Arc<Self>,
        _backend: Backend,
        _coins: Coins<'_>,
    ) -> Option<Box<dyn Prepared>> {
        None
    }
}

/// A signature that lacks only its message. It holds its key and back end, and is wiped on drop.
pub(crate) trait Prepared: Send + Sync {
    fn finish(self: Box<Self>, message: Message<'_>) -> Vec<u8>;
}

/// The arc under which a family numbers its sets.
#[derive(Clone, Copy, Debug)]
pub(crate) enum OidArc {
    /// Bouncy Castle's arc for FAEST v2, whose key files wrap keys in one more OCTET STRING.
    BouncyCastleFaest,
    /// Bouncy Castle's arc for SDitH, where the version follows the number of the set.
    BouncyCastleSdithV3,
    /// This number below the project's own arc: 1 `faest-v1`, 3 `faest-v3`, 4 `faester`,
    /// 5 `faest-ht`, 6 `faest-d7`, 7 `mandarain`, 8 `kumquat`, 9 `sdith-v1`, 10 `sdith`,
    /// 11 `sdith-ht`, 12 `mirith`, 13 `mirith-hypercube`, 14 `hybrid`.
    Provisional(u8),
    /// The prototype arc that the IETF hackathon gives MQOM, and below it the set's level.
    HackathonMqom,
}

/// The order of the parts of `sm` in a family's NIST known-answer files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SignedMessage {
    MessageFirst,
    SignatureFirst,
}

/// Rows of parameters under their schemes, as the type that their engine knows them by.
pub(crate) type Table<Row> = &'static [(crate::Scheme, &'static Row)];

/// Declares the sets of a module: a marker type for each, `SETS`, which the registry lists, and
/// `ROWS`, the same sets as a [`Table`] of the type that `rows` names.
///
/// A module may hold several groups, each with its own heading. A row starts with its marker type.
/// Its `number` is the last arc of its OID, its `level` is NIST's, and its `parameters` have a type
/// that implements [`Algorithm`]. A released name or OID never changes.
///
/// ```text
/// parameter_sets! {
///     rows: dyn Set,
///     {
///         family: "mirith",
///         assumption: "MinRank is hard",
///         oid: Provisional(12),
///         precomputes: true,
///         signed_message: SignatureFirst,
///         IaFast {
///             name: "mirith-ia-fast", number: 1, level: 1, status: Superseded, caveat: None,
///             parameters: Mirith { variant: Plain, problem: IA, s: 5, depth: 4, tau: 39 },
///         },
///     }
/// }
/// ```
macro_rules! parameter_sets {
    (rows: $rows:ty, $({
        family: $family:literal,
        assumption: $assumption:expr,
        oid: $arc:expr,
        precomputes: $precomputes:tt,
        signed_message: $signed_message:ident,
        $($marker:ident $row:tt),+ $(,)?
    })+) => {
        $($(
            $crate::algorithm::parameter_sets!(
                @set [$rows, $family, $assumption, $arc, $precomputes, $signed_message] $marker $row
            );
        )+)+

        pub(crate) const SETS: &[$crate::Scheme] =
            &[$($(<$marker as $crate::ParameterSet>::SCHEME),+),+];

        pub(crate) const ROWS: $crate::algorithm::Table<$rows> =
            &[$($((<$marker as $crate::ParameterSet>::SCHEME, $marker::ROW)),+),+];
    };
    (@set [
        $rows:ty, $family:literal, $assumption:expr, $arc:expr, $precomputes:tt,
        $signed_message:ident
    ] $marker:ident {
        name: $name:literal, number: $number:literal, level: $level:literal, status: $status:ident,
        caveat: $caveat:expr, parameters: $parameters:expr $(,)?
    }) => {
        #[doc = concat!("The parameter set `", $name, "`.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $marker {}

        impl $marker {
            const ROW: &'static $rows = &$parameters;
        }

        impl $crate::ParameterSet for $marker {
            const SCHEME: $crate::Scheme = $crate::Scheme {
                entry: &$crate::scheme::Entry {
                    name: $name,
                    family: $family,
                    level: $level,
                    status: $crate::Status::$status,
                    assumption: $assumption,
                    caveat: $caveat,
                    oid: ({ use $crate::algorithm::OidArc::*; $arc }, $number),
                    precomputes: $precomputes,
                    signed_message: $crate::algorithm::SignedMessage::$signed_message,
                    algorithm: Self::ROW,
                },
                backend: None,
            };
        }

        impl $crate::scheme::Sealed for $marker {}
        $crate::algorithm::parameter_sets!(@precomputes $precomputes $marker);
    };
    (@precomputes true $marker:ident) => { impl $crate::scheme::Precomputable for $marker {} };
    (@precomputes false $marker:ident) => {};
}
pub(crate) use parameter_sets;

/// The row of `scheme`, if one of these tables has it.
pub(crate) fn find_row<Row: ?Sized>(
    tables: &[Table<Row>],
    scheme: crate::Scheme,
) -> Option<&'static Row> {
    tables.iter().copied().flatten().find(|(listed, _)| *listed == scheme).map(|&(_, row)| row)
}
