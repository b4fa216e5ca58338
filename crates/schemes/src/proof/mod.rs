//! Zero-knowledge proofs of your own statements, from the engine under FAEST.
//!
//! A [`Statement`] is a list of polynomials that must vanish on a secret string of bits, the
//! witness. [`Parameters`] choose the security level, the commitment and the balance of size and
//! speed, and then prove and verify. **This is a research format, and it has not been audited.**
//!
//! ```
//! use mpcith::proof::{Commitment, Constraints, Level, Parameters, Statement, Values};
//!
//! /// "I know a cube root of this element of GF(2^128)."
//! struct CubeRoot([u8; 16]);
//!
//! impl Statement for CubeRoot {
//!     fn witness_len(&self) -> usize {
//!         16
//!     }
//!
//!     fn constrain(&self, witness: &Values, cs: &mut Constraints) {
//!         let (root, cube) = (witness.pack(), cs.constants([cs.field().decode(&self.0)]));
//!         cs.require_zero("cube", &(&root * &root * &root + cube));
//!     }
//! }
//!
//! let parameters = Parameters::fast(Level::One, Commitment::Bavc);
//! let (field, witness) = (parameters.field(), *b"sixteen bytes ..");
//! let root = field.decode(&witness);
//! let cube = field.mul(field.mul(root, root), root);
//! let statement = CubeRoot(field.encode(&cube).try_into()?);
//!
//! let proof = parameters.prove(&statement, &witness, b"session 1", &mut getrandom::SysRng)?;
//! parameters.verify(&statement, b"session 1", &proof)?;
//! assert!(parameters.verify(&statement, b"session 2", &proof).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A proof is bound to its parameters, its context and the whole constraint system with its
//! constants, all of which are hashed for you. With a message as the context, a proof is a
//! signature.

mod aes;
mod parameters;
#[doc(hidden)]
pub mod study;

use alloc::{vec, vec::Vec};

pub use aes::Aes128;
/// An element means something only in the field that made it, so store encodings, not elements.
///
/// ```
/// use mpcith::proof::{Commitment, Element, Level, Parameters};
///
/// let field = Parameters::fast(Level::One, Commitment::Ggm).field();
/// assert_eq!(field.decode(&[0b11]) + Element::ONE, field.decode(&[0b10]));
/// ```
#[doc(inline)]
pub use mpcith_field::gf2::Element;
/// The field of a proof, from [`Parameters::field`] or [`Constraints::field`].
///
/// ```
/// use mpcith::proof::{Commitment, Element, Level, Parameters};
///
/// let field = Parameters::fast(Level::Three, Commitment::Ggm).field();
/// let element = field.decode(b"up to 24 bytes");
/// assert_eq!(field.mul(element, field.invert(element)), Element::ONE);
/// ```
#[doc(inline)]
pub use mpcith_field::gf2::Field;
use mpcith_symmetric::keccak::{Mode, SingleHash};
use mpcith_voleith::Admitted;
/// The second argument of [`Statement::constrain`].
///
/// ```
/// use mpcith::proof::{Constraints, Values};
///
/// /// Claims that `bits` are those of a public string. A sum is an XOR.
/// fn require_equal(bits: &Values, public: &[u8], cs: &mut Constraints) {
///     cs.require_zero("equality", &(bits + cs.constant_bits(public)));
/// }
/// ```
#[doc(inline)]
pub use mpcith_voleith::Constraints;
/// What is proved. The [module's example](self) implements it.
#[doc(inline)]
pub use mpcith_voleith::Statement;
/// What a statement computes with.
///
/// ```
/// use mpcith::proof::Values;
///
/// /// SHA-2's `Ch` on three words of 32 bits. It adds one to the degree.
/// fn choose(words: &Values) -> Values {
///     let [e, f, g] = [0, 32, 64].map(|start| words.slice(start..start + 32));
///     e * (f + &g) + g
/// }
/// ```
#[doc(inline)]
pub use mpcith_voleith::Values;
use mpcith_voleith::messages::Witness;
#[doc(inline)]
pub use mpcith_voleith::{Error, MAX_CONSTRAINTS, MAX_DEGREE, MAX_WITNESS_LEN};
pub use parameters::{Commitment, Level, Parameters};
use parameters::{HEADER_LEN, VERSION};
use signature::rand_core::TryCryptoRng;

use crate::coins;
use crate::families::faest::strings::{Mu, SignerCoins};

impl Parameters {
    /// Proves that the caller knows a `witness` of `statement`, and reveals nothing else of it.
    ///
    /// `context` may have any length, and the verifier must give the same one. The coins are a hash
    /// of the parameters, the statement, the context, the witness and 64 bytes of `rng`. So a
    /// generator that repeats gives a witness away only to someone who can guess that witness.
    ///
    /// # Errors
    /// If the statement is outside the caps or differs between its runs, the witness has another
    /// length or fails a constraint, or `rng` fails.
    ///
    /// # Panics
    /// If [`Statement::constrain`] does.
    pub fn prove<R: TryCryptoRng + ?Sized>(
        &self,
        statement: &dyn Statement,
        witness: &[u8],
        context: &[u8],
        rng: &mut R,
    ) -> Result<Vec<u8>, Error> {
        let admitted = self.admit(statement)?;
        admitted.check(witness)?;
        let entropy = coins::entropy(rng).or(Err(Error::Rng))?;
        self.prove_unchecked(&admitted, witness, context, &entropy)
    }

    /// Proves any witness, even one that fails.
    fn prove_unchecked(
        &self,
        admitted: &Admitted,
        witness: &[u8],
        context: &[u8],
        entropy: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let mu = self.mu(admitted, context);
        let coins = SignerCoins { key: witness, rho: entropy };
        let faest = self.faest(admitted.witness_len, admitted.degree);
        let witness = Witness(witness.into());
        let body = admitted.run(|statement| faest.sign(statement, &witness, &mu, coins))?;
        Ok([&self.header()[..], &body].concat())
    }

    /// Checks a proof of `statement` that was made with these parameters and this `context`.
    ///
    /// # Errors
    /// If the statement is outside the caps or differs between its runs, or the proof is not valid.
    ///
    /// # Panics
    /// If [`Statement::constrain`] does; never because of the proof's bytes.
    pub fn verify(
        &self,
        statement: &dyn Statement,
        context: &[u8],
        proof: &[u8],
    ) -> Result<(), Error> {
        let admitted = self.admit(statement)?;
        let faest = self.faest(admitted.witness_len, admitted.degree);
        match proof.first_chunk::<HEADER_LEN>() {
            Some([version, ..]) if *version != VERSION => return Err(Error::UnknownVersion),
            Some(header) if *header != self.header() => return Err(Error::OtherParameters),
            _ => Error::check_proof_len(HEADER_LEN + faest.layout().len(), proof)?,
        }
        let (mu, body) = (self.mu(&admitted, context), &proof[HEADER_LEN..]);
        admitted.run(|statement| faest.verify(statement, &mu, body))?.or(Err(Error::InvalidProof))
    }

    /// The length in bytes of every proof of `statement`.
    ///
    /// # Errors
    /// If the statement is outside the caps.
    pub fn proof_len(&self, statement: &dyn Statement) -> Result<usize, Error> {
        let Admitted { witness_len, degree, .. } = self.admit(statement)?;
        Ok(HEADER_LEN + self.faest(witness_len, degree).layout().len())
    }

    fn admit<'a>(&self, statement: &'a dyn Statement) -> Result<Admitted<'a>, Error> {
        Admitted::new(self.field(), statement)
    }

    /// What takes the place of FAEST's hash of the public key and the message.
    fn mu(&self, statement: &Admitted, context: &[u8]) -> Mu {
        let mut mu = vec![0; 2 * self.field().size()];
        SingleHash::new(Mode::SHAKE256)
            .absorb(b"mpcith proof")
            .absorb(&self.header())
            .absorb(statement.digest())
            .absorb_framed(&[context])
            .finish(&mut mu);
        Mu(mu)
    }
}

#[cfg(test)]
mod tests;
