//! Fresh masks, for one batch of key generation or one walk of signing.
//!
//! A mask that covers two values reveals their difference. Counters repeat after a crash or a
//! restored disk, so each attempt names its masks by new randomness from every member.

use mpcith_field::Secret;
use mpcith_field::ct::declassify_slice;
use mpcith_xmss::field::Fp;
use mpcith_xmss::prf::digest;
use mpcith_xmss::vector;
use rand_core::CryptoRng;

use crate::error::Result;
use crate::prss::{Keys, Label};
use crate::session::{Kind, Session};
use crate::stream::absorb;

pub(crate) struct Attempt<'s, 'n> {
    pub session: &'s mut Session<'n>,
    pub keys: &'s Keys,
    pub id: [u8; 32],
    masks: u64,
    /// A hash of the id and of every value that was opened without an exact check.
    pub transcript: [u8; 32],
}

/// The id of an attempt, from every member's nonce.
pub(crate) fn name(purpose: &[&[u8]], nonces: &[&[u8]]) -> [u8; 32] {
    digest("attempt", &[&digest("purpose", purpose), &digest("nonces", nonces)])
}

impl<'s, 'n> Attempt<'s, 'n> {
    /// Returns only if all honest members have the same `purpose`.
    pub(crate) fn begin(
        session: &'s mut Session<'n>,
        keys: &'s Keys,
        purpose: &[&[u8]],
        rng: &mut dyn CryptoRng,
    ) -> Result<Self> {
        let mut nonce = [0; 32];
        rng.fill_bytes(&mut nonce);
        declassify_slice(&mut nonce, "it is announced to all");
        let nonces = session.announce(Kind::Nonce, &nonce[..])?;
        let parts: Vec<_> = nonces.iter().map(|nonce| &nonce[..]).collect();
        let id = name(purpose, &parts);
        // No opening would show different ids: 2f + 1 honest shares always lie on a polynomial
        // of degree 2f, whatever their masks, and a cheater can make its own share fit.
        session.agree(Kind::AgreeNonce, &id)?;
        Ok(Self { session, keys, id, masks: 0, transcript: id })
    }

    fn label(&mut self) -> Label {
        self.masks += 1;
        digest("mask", &[&self.id, &self.masks.to_le_bytes()])
    }

    /// Shares of values that nobody knows.
    pub(crate) fn random(&mut self, len: usize) -> Secret<Fp> {
        let label = self.label();
        self.keys.random(&label, len)
    }

    /// Opens shares of that degree, and shows nothing of their polynomials but the values.
    pub(crate) fn open(&mut self, kind: Kind, degree: usize, shares: &mut [Fp]) -> Result<()> {
        let label = self.label();
        self.keys.add_zero(&label, degree, shares);
        self.session.open(kind, degree, shares)
    }

    /// Takes shares of degree 2f down to degree f, by opening them under a random mask.
    ///
    /// In mode B a cheater can add errors to the values, and different ones for different members.
    pub(crate) fn reduce(&mut self, kind: Kind, shares: &mut [Fp]) -> Result<()> {
        let (label, quorum) = (self.label(), self.session.quorum);
        let mask = self.keys.random(&label, shares.len());
        vector::sub(shares, &mask);
        self.keys.add_zero(&label, 2 * quorum.f, shares);
        match kind {
            Kind::ToRelay => self.session.open_by_relays(2 * quorum.f, shares)?,
            _ => self.session.open(kind, 2 * quorum.f, shares)?,
        }
        if !quorum.is_mode_a() {
            absorb(self.session.backend, &mut self.transcript, shares);
        }
        vector::add(shares, &mask);
        Ok(())
    }
}
