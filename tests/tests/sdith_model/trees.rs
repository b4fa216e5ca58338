//! The two commitments, with every node kept, on the `aes` and `shake` crates.

use aes::Aes128;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use shake::{ExtendableOutput, Shake128, Update, XofReader};

pub type Block = [u8; 16];

pub fn shake(parts: &[&[u8]], len: usize) -> Vec<u8> {
    let (mut hash, mut out) = (Shake128::default(), vec![0; len]);
    parts.iter().for_each(|part| hash.update(part));
    hash.finalize_xof().read(&mut out);
    out
}

pub fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

fn encrypt(key: &[u8], blocks: impl Iterator<Item = Block>) -> Vec<u8> {
    let mut blocks: Vec<_> = blocks.map(aes::Block::from).collect();
    Aes128::new_from_slice(key).unwrap().encrypt_blocks(&mut blocks);
    blocks.iter().flatten().copied().collect()
}

/// The first word of the IV counts up, and the tweak is added to the last.
pub fn prg(key: &[u8], iv: &[u8], tweak: usize, len: usize) -> Vec<u8> {
    let word = |at: usize, plus: usize| {
        u32::from_le_bytes(iv[at..at + 4].try_into().unwrap())
            .wrapping_add(plus as u32)
            .to_le_bytes()
    };
    let block =
        |n| [word(0, n), word(4, 0), word(8, 0), word(12, tweak)].concat().try_into().unwrap();
    encrypt(key, (0..len.div_ceil(16)).map(block))[..len].to_vec()
}

fn ccr(key: &[u8], x: &[u8]) -> Vec<u8> {
    let sigma = [&xor(&x[..8], &x[8..]), &x[..8]].concat();
    xor(&encrypt(key, [sigma[..].try_into().unwrap()].into_iter()), &sigma)
}

pub struct Tree {
    /// Node 1 is the root, and the children of `n` are `2n` and `2n + 1`.
    pub nodes: Vec<Vec<u8>>,
    pub seeds: Vec<Vec<u8>>,
    pub commitments: Vec<Vec<u8>>,
}

impl Tree {
    fn grow(
        root: &[u8],
        depth: usize,
        children: impl Fn(usize, &[u8]) -> Vec<u8>,
        leaf: impl Fn(usize, &[u8]) -> (Vec<u8>, Vec<u8>),
    ) -> Self {
        let mut nodes = vec![Vec::new(), root.to_vec()];
        for n in 1..1 << depth {
            let both = children(n, &nodes[n]);
            nodes.extend(both.chunks(16).map(Vec::from));
        }
        let (seeds, commitments) =
            (0..1 << depth).map(|i| leaf(i, &nodes[(1 << depth) + i])).unzip();
        Self { nodes, seeds, commitments }
    }

    pub fn ggm(salt: &[u8], e: usize, root: &[u8], depth: usize) -> Self {
        let iv = shake(&[salt, b"mpcith ggm 1"], 16);
        let children = |n: usize, node: &[u8]| prg(node, &iv, (e << 23) + n - 1, 32);
        let leaf =
            |i: usize, node: &[u8]| (node.to_vec(), prg(node, &iv, (e << 23) + (1 << 16) + i, 32));
        Self::grow(root, depth, children, leaf)
    }

    pub fn half(salt: &[u8], e: usize, root: &[u8], depth: usize) -> Self {
        let material = shake(&[salt, &(e as u16).to_le_bytes(), &[0x48]], 16 * (depth + 4));
        let (iv, key) = (&material[..16], |level: usize| &material[16 * (level + 1)..][..16]);
        let children = |n: usize, node: &[u8]| {
            if n == 1 {
                let counter = u128::from_be_bytes(iv.try_into().unwrap());
                return encrypt(node, (0..2).map(|n| counter.wrapping_add(n).to_be_bytes()));
            }
            let left = ccr(key(n.ilog2() as usize), node);
            [&left[..], &xor(&left, node)].concat()
        };
        let leaf = |_, node: &[u8]| {
            (ccr(key(depth), node), [ccr(key(depth + 1), node), ccr(key(depth + 2), node)].concat())
        };
        Self::grow(root, depth, children, leaf)
    }
}
