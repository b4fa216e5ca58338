//! ExpandEvaluationChallenge (section 3.2.2): the proof of work, and the leaves that stay hidden.
//! Everything here is public.

use alloc::{vec, vec::Vec};

use mpcith_field::bits::{field, word_at};
use mpcith_symmetric::keccak::{Output, Part};
use mpcith_symmetric::prg::LittleEndianStream;
use mpcith_voleith::grinding::Candidate;
use mpcith_voleith::messages::{Counter, LastChallenge};

use super::hashes::{Domain, Hashes, ProofDigest};
use super::parameters::{Grinding, Set};

/// The proof of work on one `h_piop`.
pub(super) struct Puzzle<'a> {
    set: &'a Set,
    hashes: Hashes,
    h_piop: &'a ProofDigest,
    /// For grinding by cipher: `k_0` with `p_0`, and `k_1` with `p_1`.
    ciphers: Option<[(LittleEndianStream, Vec<u8>); 2]>,
}

impl<'a> Puzzle<'a> {
    /// Lines 1 to 7 of grinding by cipher. Unlike the text, the known answers hash a domain's byte
    /// and no counter here, and take whole blocks at λ = 192.
    pub fn new(set: &'a Set, hashes: Hashes, h_piop: &'a ProofDigest) -> Self {
        let ciphers = (set.grinding == Grinding::Cipher).then(|| {
            let (cipher, len) = (set.problem.cipher(), set.problem.cipher().block_len());
            let strings = hashes.hash(Domain::Puzzle, &[&h_piop.0], 4 * len);
            [0, 1].map(|side| {
                let [mut p, mut k] = [side, 2 + side].map(|n| strings[n * len..][..len].to_vec());
                p[len - 1] |= 0x80;
                k[0] = k[0] & !1 | side as u8;
                (LittleEndianStream::new(hashes.backend, cipher, &k), p)
            })
        });
        Self { set, hashes, h_piop, ciphers }
    }

    /// Those of `count` counters from `first` on that pass the proof of work and give a challenge
    /// other than zero, which has no inverse (v2.0: Algorithm 9, line 6, and Algorithm 10, line 5).
    pub fn candidates(&self, first: Counter, count: usize) -> Vec<Candidate> {
        let mut passing = self.solutions(first, count);
        passing.retain(|(_, challenge)| challenge.0.iter().any(|&byte| byte != 0));
        passing
    }

    /// Those that pass the proof of work.
    pub fn solutions(&self, first: Counter, count: usize) -> Vec<Candidate> {
        match &self.ciphers {
            None => self.by_hash(first, count),
            Some(ciphers) => self.by_cipher(ciphers, first, count),
        }
    }

    /// The hash of a counter gives the challenge, and then `w_pow` bits that must be zero.
    fn by_hash(&self, Counter(first): Counter, count: usize) -> Vec<Candidate> {
        let counters: Vec<_> = (0..count as u32).map(|n| (first + n).to_le_bytes()).collect();
        let (bits, w_pow) = (self.hashes.shape.bits(), self.set.w_pow);
        // The lanes write pieces of 32 bytes the fastest.
        let len = (bits + w_pow).div_ceil(8).next_multiple_of(32);
        let mut outputs = vec![0; count * len];
        self.hashes.in_lanes(&self.h_piop.0).finish_many(
            &[Part::pieces(counters.as_flattened(), 4)],
            Output::pieces(&mut outputs, len),
        );
        let passing =
            outputs.chunks_exact(len).zip(0..).filter(|(h, _)| field(h, bits, w_pow) == 0);
        passing.map(|(hash, n)| (Counter(first + n), self.challenge(hash))).collect()
    }

    /// The two encryptions of a counter must agree in `w_pow - 1` bits, since each try costs two
    /// blocks. Their hash then gives the challenge.
    fn by_cipher(
        &self,
        ciphers: &[(LittleEndianStream, Vec<u8>); 2],
        Counter(first): Counter,
        count: usize,
    ) -> Vec<Candidate> {
        let len = self.set.problem.cipher().block_len();
        let [c0, c1] = ciphers.each_ref().map(|(stream, p)| {
            let mut blocks = vec![0; count * len];
            stream.fill(&[&first.to_le_bytes(), &p[4..]].concat(), &mut blocks);
            blocks
        });
        let agreeing = |c0, c1| (word_at(c0, 0) ^ word_at(c1, 0)).trailing_zeros() as usize;
        let pairs = c0.chunks_exact(len).zip(c1.chunks_exact(len)).zip(0..);
        let passing = pairs.filter(|&((c0, c1), _)| agreeing(c0, c1) >= self.set.w_pow - 1);
        let candidate = |((c0, c1), n): ((&[u8], &[u8]), u32)| {
            let parts = [&self.h_piop.0[..], &(first + n).to_le_bytes(), c0, c1];
            let hash = self.hashes.hash(Domain::Solution, &parts, self.set.problem.seed_len());
            (Counter(first + n), self.challenge(&hash))
        };
        passing.map(candidate).collect()
    }

    /// The first `τ·κ` bits of a hash, and zeros up to λ. Each `i*` takes κ bits, where the text
    /// draws a word for it.
    fn challenge(&self, hash: &[u8]) -> LastChallenge {
        let (bits, len) = (self.hashes.shape.bits(), self.set.problem.seed_len());
        let mut challenge = hash[..len].to_vec();
        challenge[bits / 8] &= (1 << (bits % 8)) - 1;
        challenge[bits / 8 + 1..].fill(0);
        LastChallenge(challenge)
    }
}
