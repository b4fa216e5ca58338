//! The hidden leaves, which follow from `sig_id` and a nonce that passes a proof of work on the cipher.

use alloc::{vec, vec::Vec};

use mpcith_commit::{Hidden, Threads, VectorCommitment};
use mpcith_field::bits::{array, array_mut};
use mpcith_field::budget;
use mpcith_symmetric::keccak::Part;
use mpcith_symmetric::prg::LittleEndianStream;
use mpcith_symmetric::rijndael::BlockCipher;

use super::hashes::{Domain, Hashes};
use super::parameters::Set;

/// The bytes of a nonce.
pub(crate) const NONCE_LEN: usize = 4;
/// The nonces that a thread tries at a time.
const JOB: usize = budget::choose(256, 32);

/// The proof of work for one `sig_id`.
pub(crate) struct Grinding<'a> {
    set: Set,
    hashes: Hashes,
    sig_id: &'a [u8],
    /// `g0` and `g1`, with zeros after them.
    inputs: [[u8; 32]; 2],
    /// Of `k0` and `k1`.
    streams: LittleEndianStream,
}

impl<'a> Grinding<'a> {
    pub fn new(set: Set, hashes: Hashes, sig_id: &'a [u8]) -> Self {
        let (len, g_len) = (hashes.seed_len, hashes.seed_len - NONCE_LEN);
        let mut stream = hashes.xof(Domain::GrindingKeys, &[sig_id], 2 * g_len + 2 * len);
        let (g, keys) = stream.split_at_mut(2 * g_len);
        let mut inputs = [[0; 32]; 2];
        for (input, g) in inputs.iter_mut().zip(g.chunks_exact(g_len)) {
            input[..g_len].copy_from_slice(g);
        }
        // The top two bits set these keys apart from each other, and from those of the trees.
        keys[len - 1] = keys[len - 1] & 0x3f | 0x80;
        keys[2 * len - 1] |= 0xc0;
        let cipher = BlockCipher::with_block_len(len);
        let streams = LittleEndianStream::of_each(hashes.backend, cipher, keys, len);
        Self { set, hashes, sig_id, inputs, streams }
    }

    /// The least nonce that passes and whose leaves fit an opening, and those leaves.
    pub fn search(&self, commitment: &dyn VectorCommitment) -> (u32, Hidden) {
        let jobs = (u32::MAX / JOB as u32) as usize + 1;
        let found = Threads::for_shape(commitment.shape()).find_first(jobs, |job| {
            self.passing((job * JOB) as u32, JOB).find(|(_, hidden)| commitment.fits(hidden))
        });
        found.expect("about one nonce in 2^17 passes, or more")
    }

    /// The hidden leaves of `nonce`, if it passes.
    pub fn check(&self, nonce: u32) -> Option<Hidden> {
        self.passing(nonce, 1).next().map(|(_, hidden)| hidden)
    }

    /// Those of `count` nonces from `first` on that pass, each with its hidden leaves.
    fn passing(&self, first: u32, count: usize) -> impl Iterator<Item = (u32, Hidden)> {
        let (Set { tau, depth, w, .. }, len) = (self.set, self.hashes.seed_len);
        let [c0, c1] = [0, 1].map(|side| self.encrypt(side, first, count));

        let (mut nonces, mut messages) = (Vec::new(), Vec::new());
        for (n, (c0, c1)) in c0.chunks_exact(len).zip(c1.chunks_exact(len)).enumerate() {
            let sum = u32::from_le_bytes(*array(c0, 0)) ^ u32::from_le_bytes(*array(c1, 0));
            if sum % (1 << (w - 1)) == 0 {
                let nonce = first + n as u32;
                nonces.push(nonce);
                messages.extend([&nonce.to_le_bytes(), c0, c1].concat());
            }
        }

        let parts = [Part::Same(self.sig_id), Part::pieces(&messages, NONCE_LEN + 2 * len)];
        let words = self.hashes.xof_each(Domain::HiddenLeaves, &parts, nonces.len(), 2 * tau);
        nonces.into_iter().enumerate().map(move |(n, nonce)| {
            let index = |&word| u32::from(u16::from_le_bytes(word)) % (1 << depth);
            (nonce, words.as_chunks().0[n * tau..][..tau].iter().map(index).collect())
        })
    }

    /// `E(k, g ‖ nonce)` for one side and `count` nonces.
    fn encrypt(&self, side: usize, first: u32, count: usize) -> Vec<u8> {
        let len = self.hashes.seed_len;
        let (mut input, mut outputs) = (self.inputs[side], vec![0; count * len]);
        *array_mut(&mut input, len - NONCE_LEN) = first.to_le_bytes();
        self.streams.fill_counting_at(side, &input, len - NONCE_LEN, &mut outputs);
        outputs
    }
}
