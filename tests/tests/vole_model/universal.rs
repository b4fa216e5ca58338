//! The universal hashes of Fig. 4.4, which FAEST v1.1 and v2 share.

use crate::field::{Gf, xor};

/// B, in bytes.
pub const B: usize = 2;

/// VOLEHash of `x = x0 ‖ x1`. Lines 6 and 8 of v2's figure still have v1's length for `x0`.
pub fn vole_hash(lambda: usize, sd: &[u8], x: &[u8]) -> Vec<u8> {
    let size = lambda / 8;
    let (x0, x1) = x.split_at(x.len() - size - B);
    // 2-5
    let [r0, r1, r2, r3, s] = [0, 1, 2, 3, 4].map(|i| Gf::new(lambda, &sd[i * size..][..size]));
    let t = Gf::new(64, &sd[5 * size..]);
    // 6-8
    let mut x0 = x0.to_vec();
    x0.resize(x0.len().next_multiple_of(size), 0);
    // 9-13
    let h0 = Gf::horner(s, x0.chunks(size).map(|y| Gf::new(lambda, y)));
    let h1 = Gf::horner(t, x0.chunks(8).map(|y| Gf::new(64, y)));
    let h1 = Gf::new(lambda, &h1.to_bytes());
    // 14-15
    let (h2, h3) = (r0 * h0 + r1 * h1, r2 * h0 + r3 * h1);
    xor(&[&h2.to_bytes()[..], &h3.to_bytes()[..B]].concat(), x1)
}

/// ZKHash of `(x0, x1)`.
pub fn zk_hash(lambda: usize, sd: &[u8], x0: impl Iterator<Item = Gf> + Clone, x1: Gf) -> Gf {
    // 2-5
    let key: Vec<_> = sd.chunks(lambda / 8).map(|bytes| Gf::new(lambda, bytes)).collect();
    let [r0, r1, s, t] = key[..].try_into().unwrap();
    // 6-8
    let (h0, h1) = (Gf::horner(s, x0.clone()), Gf::horner(t, x0));
    r0 * h0 + r1 * h1 + x1
}
