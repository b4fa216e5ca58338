//! What a scheme's author writes.

use alloc::vec::Vec;

use super::engine::Engine;

/// A function from secret keys to public keys. A value of the type is one public key, as the
/// statement "I know a preimage of this" that its engine proves.
pub trait OneWayFunction: Sized {
    /// The scheme's name, which every signature is bound to. Give a changed scheme a new name.
    const NAME: &'static str;

    /// The bytes of a secret key. A new key is that many random bytes.
    const SECRET_KEY_LEN: usize;

    /// The `ProofSystem` of `mpcith-voleith` if this type is a `Statement`, or that of
    /// `mpcith-hypercube` if it is a `Protocol`.
    type Engine: Engine<Self>;

    /// The proof system, which must be the same each time. It is built once for each key.
    fn engine() -> Self::Engine;

    /// The public key and the witness of a secret key, or `None` if those bytes are no key. Key
    /// generation then draws again, up to 65,536 times.
    ///
    /// No branch or address here should depend on the secret. The caller wipes the witness, but
    /// cannot wipe a buffer that it has outgrown.
    fn evaluate(secret_key: &[u8]) -> Option<(Vec<u8>, Witness<Self>)>;

    /// The statement of a public key, or `None` if those bytes, of any length, are no key.
    fn from_public_key(bytes: &[u8]) -> Option<Self>;
}

/// What the engine of `F` takes as a witness: bytes for VOLE-in-the-Head, and field elements for the
/// hypercube.
pub type Witness<F> = Vec<<<F as OneWayFunction>::Engine as Engine<F>>::Symbol>;
