//! What each version of FAEST hashes, and in which order (v1.1, Fig. 8.2; v2.0, Fig. 7.2).

use alloc::{vec, vec::Vec};

use mpcith_commit::Shape;
use mpcith_field::bits::array;
use mpcith_field::{Backend, Secret, ct};
use mpcith_symmetric::keccak::{Mode, SingleHash, Sponge, absorb_each, finish_each};
use mpcith_voleith::grinding::ZeroBits;
use mpcith_voleith::messages::{
    BatchChallenge, CheckChallenge, Coefficients, Corrections, MaskedWitness, TagsHash, ValuesHash,
};

use super::strings::{Com, IV_LEN, Iv, IvPre, MaskCorrections, Mu, RootSeed, SignerCoins};
use crate::algorithm::Message;

/// The byte that ends the input of each hash function (v2.0, section 3.3).
#[derive(Clone, Copy)]
pub(crate) enum Domain {
    /// `H_0`: v1's leaves, and v2's keys for the leaf hash.
    Leaves = 0,
    /// `H_1`: `com`, and in v1 also μ and the digest of `Ṽ`.
    Digest = 1,
    /// v1's `H_2`, for all three challenges.
    AnyChallenge = 2,
    /// `H_3`.
    Coins = 3,
    /// `H_4`.
    Iv = 4,
    /// v3's `H_5`.
    Gates = 5,
    /// `H_2^0`.
    Mu = 8,
    /// `H_2^1`.
    Chall1 = 9,
    /// `H_2^2`.
    Chall2 = 10,
    /// `H_2^3`.
    Chall3 = 11,
}

/// Whose hashes a set has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transcript {
    /// FAEST v1.1.
    V1,
    /// "One Tree to Rule Them All": v1 with a counter in the last challenge, and in `H_3` the number
    /// of the attempt, which is always zero.
    OneTree,
    /// Ours, for the half-tree: v1 with the scheme's name in μ and in `H_3`, and the IV in `com`.
    HalfTree,
    /// FAEST v2.0.
    V2,
    /// FAEST v3: v2 but for the IV and the first challenge.
    V3,
}

impl Transcript {
    /// Whether the last challenge takes a counter.
    pub fn grinds(self) -> bool {
        !matches!(self, Self::V1 | Self::HalfTree)
    }

    /// Whether nothing can be computed before the message is known.
    pub fn iv_takes_mu(self) -> bool {
        self == Self::V3
    }

    fn follows_v1(self) -> bool {
        matches!(self, Self::V1 | Self::OneTree | Self::HalfTree)
    }
}

/// The hash functions of one set: SHAKE128 at λ = 128, and SHAKE256 above.
#[derive(Clone, Copy)]
pub(crate) struct Hashes<'a> {
    pub transcript: Transcript,
    pub backend: Backend,
    pub shape: Shape,
    /// The scheme's name, which only [`Transcript::HalfTree`] hashes.
    pub name: &'a str,
}

impl Hashes<'_> {
    /// μ.
    pub fn mu(&self, public_key: &[u8], message: Message) -> Mu {
        let domain = if self.transcript.follows_v1() { Domain::Digest } else { Domain::Mu };
        let mut hash = self.start(&[&self.label(), public_key]);
        Mu(hash.absorb_all(message).absorb(&[domain as u8]).to_vec(self.digest_len()))
    }

    /// `H_3`. Without μ, ρ alone must tell two signatures apart.
    pub fn coins(
        &self,
        SignerCoins { key, rho }: SignerCoins,
        mu: Option<&Mu>,
    ) -> (RootSeed, IvPre) {
        let mu = mu.map_or(&[][..], |mu| &mu.0);
        let attempt: &[u8] = if self.transcript == Transcript::OneTree { &[0; 8] } else { &[] };
        let mut r = Secret::zeroed(self.shape.seed_len() + IV_LEN);
        self.start(&[&self.label(), key, mu, rho, attempt, &[Domain::Coins as u8]]).finish(&mut r);
        let iv_pre = *array(&r, self.shape.seed_len());
        r.truncate(self.shape.seed_len());
        (RootSeed(r), IvPre(ct::declassify(iv_pre, "the IV is in the signature")))
    }

    /// `H_4`.
    pub fn iv(&self, IvPre(iv_pre): &IvPre, mu: Option<&Mu>) -> Iv {
        let mu = match self.transcript {
            Transcript::V2 => &[][..],
            Transcript::V3 => &mu.expect("FAEST v3 does not precompute").0,
            _ => return Iv(*iv_pre),
        };
        Iv(*array(&self.hash(&[iv_pre, mu], Domain::Iv, IV_LEN), 0))
    }

    /// BAVC.Commit (v2.0, Fig. 5.4), lines 12 and 13: `com`, from the leaf commitments that `absorb`
    /// gives to the hash of each vector.
    pub fn com<T>(&self, iv: &Iv, absorb: impl FnOnce(&mut [Sponge]) -> T) -> (Com, T) {
        let salt: &[u8] = if self.transcript == Transcript::HalfTree { &iv.0 } else { &[] };
        let mut hashes = vec![self.start_many(&[salt]); self.shape.vectors()];
        let result = absorb(&mut hashes);
        absorb_each(&mut hashes, &vec![Domain::Digest as u8; self.shape.vectors()]);
        let mut h = vec![0; self.shape.vectors() * self.digest_len()];
        finish_each(&hashes, &mut h);
        let mut com = self.hash(&[salt, &h], Domain::Digest, self.digest_len());
        ct::declassify_slice(&mut com, "the verifier recomputes the commitment");
        (Com(com), result)
    }

    /// `chall1`, of `len` bytes.
    pub fn chall1(&self, mu: &Mu, first: &FirstMessage, len: usize) -> CheckChallenge {
        let FirstMessage { com, c, c_mult, iv_pre, iv } = first;
        // v2's figure has `iv^pre` too, but every implementation of it hashes `iv`.
        let iv = if self.transcript == Transcript::V2 { &iv.0 } else { &iv_pre.0 };
        let domain = self.challenge_domain(Domain::Chall1);
        CheckChallenge(self.hash(&[&mu.0, &com.0, &c.0, &c_mult.0, iv], domain, len))
    }

    /// `chall2`, of `len` bytes.
    pub fn chall2(
        &self,
        chall1: &CheckChallenge,
        u_tilde: &ValuesHash,
        v_tilde: &TagsHash,
        d: &MaskedWitness,
        len: usize,
    ) -> BatchChallenge {
        let h_v = || self.hash(&[&v_tilde.0], Domain::Digest, self.digest_len());
        let v = if self.transcript.follows_v1() { &h_v() } else { &v_tilde.0 };
        let domain = self.challenge_domain(Domain::Chall2);
        BatchChallenge(self.hash(&[&chall1.0, &u_tilde.0, v, &d.0], domain, len))
    }

    /// `chall3` for any counter. FAEST v1 hashes the constant term, its `b̃`, last.
    pub fn chall3(&self, chall2: &BatchChallenge, a_tilde: &Coefficients) -> ZeroBits {
        let (a0, rest) = a_tilde.0.split_at(self.shape.seed_len());
        let [first, second] = if self.transcript.follows_v1() { [rest, a0] } else { [a0, rest] };
        ZeroBits {
            prefix: self.start_many(&[&chall2.0, first, second]),
            domain: self.challenge_domain(Domain::Chall3) as u8,
            shape: self.shape,
        }
    }

    fn challenge_domain(&self, in_v2: Domain) -> Domain {
        if self.transcript.follows_v1() { Domain::AnyChallenge } else { in_v2 }
    }

    /// The name after its length, or nothing.
    fn label(&self) -> Vec<u8> {
        match self.transcript {
            Transcript::HalfTree => [&[self.name.len() as u8], self.name.as_bytes()].concat(),
            _ => Vec::new(),
        }
    }

    fn digest_len(&self) -> usize {
        2 * self.shape.seed_len()
    }

    fn start(&self, parts: &[&[u8]]) -> SingleHash {
        let mut hash = SingleHash::new(Mode::shake(self.shape.seed_len()));
        hash.absorb_all(parts);
        hash
    }

    /// [`Self::start`] for hashes that go on side by side.
    fn start_many(&self, parts: &[&[u8]]) -> Sponge {
        let mut hash = Sponge::new(self.backend, Mode::shake(self.shape.seed_len()));
        hash.absorb_all(parts);
        hash
    }

    fn hash(&self, parts: &[&[u8]], domain: Domain, len: usize) -> Vec<u8> {
        self.start(parts).absorb(&[domain as u8]).to_vec(len)
    }
}

/// All that the signer is bound to before the first challenge.
pub(crate) struct FirstMessage<'a> {
    pub com: Com,
    pub c: Corrections<'a>,
    pub c_mult: MaskCorrections,
    pub iv_pre: IvPre,
    pub iv: Iv,
}
