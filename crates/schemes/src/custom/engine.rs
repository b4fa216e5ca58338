//! The two engines, as signatures use them.

use alloc::vec::Vec;

use mpcith_hypercube::Protocol;
use mpcith_voleith::Statement;
use signature::Error;
use signature::rand_core::TryCryptoRng;
use zeroize::Zeroize;

/// A proof system for statements of the type `S`. Only the two engines implement it.
pub trait Engine<S>: Sealed {
    /// What a witness is a list of.
    type Symbol: Zeroize;

    #[doc(hidden)]
    fn sign<R: TryCryptoRng + ?Sized>(
        &self,
        statement: &S,
        witness: &[Self::Symbol],
        mu: &[u8],
        rng: &mut R,
    ) -> Result<Vec<u8>, Error>;

    #[doc(hidden)]
    fn check(&self, statement: &S, mu: &[u8], signature: &[u8]) -> Result<(), Error>;
}

pub trait Sealed {}

impl Sealed for mpcith_voleith::ProofSystem {}

impl<S: Statement> Engine<S> for mpcith_voleith::ProofSystem {
    type Symbol = u8;

    fn sign<R: TryCryptoRng + ?Sized>(
        &self,
        statement: &S,
        witness: &[u8],
        mu: &[u8],
        rng: &mut R,
    ) -> Result<Vec<u8>, Error> {
        self.prove(statement, witness, mu, rng).map_err(Error::from_source)
    }

    fn check(&self, statement: &S, mu: &[u8], signature: &[u8]) -> Result<(), Error> {
        self.verify(statement, mu, signature).map_err(Error::from_source)
    }
}

impl Sealed for mpcith_hypercube::ProofSystem {}

impl<P: Protocol> Engine<P> for mpcith_hypercube::ProofSystem {
    type Symbol = P::Field;

    fn sign<R: TryCryptoRng + ?Sized>(
        &self,
        protocol: &P,
        witness: &[P::Field],
        mu: &[u8],
        rng: &mut R,
    ) -> Result<Vec<u8>, Error> {
        self.prove(protocol, witness, mu, rng).map_err(Error::from_source)
    }

    fn check(&self, protocol: &P, mu: &[u8], signature: &[u8]) -> Result<(), Error> {
        self.verify(protocol, mu, signature).map_err(Error::from_source)
    }
}
