//! The parameters (§3.1), and the PRG and hash functions (§3.3).

use crate::rijndael::{aes_stream, hash};
use crate::universal::B;

#[derive(Clone, Copy)]
pub struct Params {
    pub lambda: usize,
    pub tau: usize,
    pub w_grind: usize,
    pub t_open: usize,
    /// Whether the one-way function is Even-Mansour.
    pub em: bool,
    /// Whether all vectors share one key of LeafHash, as only v3's do.
    pub one_uhash: bool,
}

impl Params {
    /// Table 3.2.
    pub fn named(name: &str) -> Self {
        let (lambda, tau, w_grind, t_open) = match name {
            "faest-v2-128s" => (128, 11, 7, 102),
            "faest-v2-128f" => (128, 16, 8, 110),
            "faest-v2-192s" => (192, 16, 12, 162),
            "faest-v2-192f" => (192, 24, 8, 163),
            "faest-v2-256s" => (256, 22, 6, 245),
            "faest-v2-256f" => (256, 32, 8, 246),
            "faest-v2-em-128s" => (128, 11, 7, 103),
            "faest-v2-em-128f" => (128, 16, 8, 112),
            "faest-v2-em-192s" => (192, 16, 8, 162),
            "faest-v2-em-192f" => (192, 24, 8, 176),
            "faest-v2-em-256s" => (256, 22, 6, 218),
            "faest-v2-em-256f" => (256, 32, 8, 234),
            _ => panic!("FAEST v2 has no set {name}"),
        };
        Self { lambda, tau, w_grind, t_open, em: name.contains("-em-"), one_uhash: false }
    }

    /// λ, in bytes.
    pub fn size(&self) -> usize {
        self.lambda / 8
    }

    /// k, the depth of the larger vectors.
    pub fn k(&self) -> usize {
        (self.lambda - self.w_grind) / self.tau + 1
    }

    /// τ_1, the number of larger vectors.
    pub fn tau_1(&self) -> usize {
        (self.lambda - self.w_grind) % self.tau
    }

    /// k_i, the depth of vector `i`.
    pub fn k_i(&self, i: usize) -> usize {
        if i < self.tau_1() { self.k() } else { self.k() - 1 }
    }

    /// N_i, the length of vector `i`.
    pub fn n_i(&self, i: usize) -> usize {
        1 << self.k_i(i)
    }

    /// L, the number of leaves.
    pub fn leaves(&self) -> usize {
        self.tau_1() * (1 << self.k()) + (self.tau - self.tau_1()) * (1 << (self.k() - 1))
    }

    /// The length of a leaf's commitment, in units of λ.
    pub fn n_leafcom(&self) -> usize {
        if self.em { 2 } else { 3 }
    }

    /// N_k, the words of a key.
    pub fn n_k(&self) -> usize {
        self.lambda / 32
    }

    /// N_st-bytes, the bytes of a state.
    pub fn n_st_bytes(&self) -> usize {
        if self.em { self.size() } else { 16 }
    }

    /// R, the rounds.
    pub fn rounds(&self) -> usize {
        self.n_k() + 6
    }

    /// β, the blocks that the one-way function encrypts.
    pub fn beta(&self) -> usize {
        self.size().div_ceil(self.n_st_bytes())
    }

    /// S_ke, the S-boxes of a secret key schedule.
    pub fn s_ke(&self) -> usize {
        match self.lambda {
            _ if self.em => 0,
            128 => 40,
            192 => 32,
            _ => 52,
        }
    }

    /// ℓ_ke, in bytes.
    pub fn l_ke(&self) -> usize {
        self.size() + self.s_ke()
    }

    /// ℓ_enc, in bytes: half a state for each even round, and a state for each odd one but the last.
    pub fn l_enc(&self) -> usize {
        self.rounds() / 2 * self.n_st_bytes() * 3 / 2 - self.n_st_bytes()
    }

    /// ℓ, in bytes.
    pub fn l(&self) -> usize {
        self.l_ke() + self.beta() * self.l_enc()
    }

    /// ℓ̂, in bytes. Erratum: line 7 of Fig. 7.2 has 2λ where Table 5.1 has 3λ.
    pub fn l_hat(&self) -> usize {
        self.l() + 3 * self.size() + B
    }

    /// H_0, for the keys of LeafHash.
    pub fn h0(&self, iv: &[u8], len: usize) -> Vec<u8> {
        hash(self.lambda, &[iv], 0, len)
    }

    /// H_1, for commitments.
    pub fn h1(&self, parts: &[Vec<u8>]) -> Vec<u8> {
        hash(self.lambda, &[&parts.concat()], 1, 2 * self.size())
    }

    /// H_2^j, for μ and the three challenges.
    pub fn h2(&self, j: u8, parts: &[&[u8]], len: usize) -> Vec<u8> {
        hash(self.lambda, parts, 8 + j, len)
    }

    /// H_3, for `r` and `iv_pre`.
    pub fn h3(&self, parts: &[&[u8]]) -> (Vec<u8>, Vec<u8>) {
        let mut r = hash(self.lambda, parts, 3, self.size() + 16);
        let iv_pre = r.split_off(self.size());
        (r, iv_pre)
    }

    /// H_4, for the IV.
    pub fn h4(&self, input: &[u8]) -> Vec<u8> {
        hash(self.lambda, &[input], 4, 16)
    }
}

/// PRG (Fig. 3.6). Erratum: the figure makes one block too few.
pub fn prg(sd: &[u8], iv: &[u8], twk: usize, len: usize) -> Vec<u8> {
    let add_to_word = |mut iv: [u8; 16], word: usize, alpha: u32| {
        let word = &mut iv.as_chunks_mut().0[word];
        *word = u32::from_le_bytes(*word).wrapping_add(alpha).to_le_bytes();
        iv
    };
    // 4: AddToUpperWord
    let iv = add_to_word(iv.try_into().unwrap(), 3, twk.try_into().unwrap());
    // 5-7: AddToLowerWord
    aes_stream(sd, len, |i| add_to_word(iv, 0, i))
}
