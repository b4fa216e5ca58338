//! A plain model of the SDitH sets that have no outside vectors, from the paper's Algorithms 2, 5
//! and 6 and the format in `docs/reference/hypercube.md`. It adds each leaf to D parties, runs both
//! parties of every axis, and interpolates by Lagrange's formula. It uses no code of the product.

mod algebra;
mod trees;

use algebra::{Fields, Point, add, embed, pack, unpack};
use mpcith::signature::{Keypair, Verifier};
use mpcith::{Backend, Scheme, hazmat};
use mpcith_tests::model::SDITH;
use mpcith_tests::rng;
use mpcith_tests::sets::{self, Cost};
use trees::{Tree, prg, shake, xor};

struct Model {
    name: &'static str,
    fields: Fields,
    /// The bits of an entry of the word: 1 or 8.
    entry: usize,
    m: usize,
    k: usize,
    w: usize,
    d: usize,
    t: usize,
    depth: usize,
    tau: usize,
    lagrange: Vec<u16>,
}

struct Key {
    public: Vec<u8>,
    /// The columns of H'.
    matrix: Vec<Vec<u16>>,
    syndrome: Vec<u16>,
    witness: Vec<u8>,
}

/// A share, in elements.
struct Share {
    word: Vec<u16>,
    q_and_p: Vec<u16>,
    a_and_b: Vec<Point>,
    c: Vec<Point>,
}

/// What the parties need of one point r.
struct Tables {
    powers: Vec<Point>,
    /// What each entry of a chunk adds to S(r).
    basis: Vec<Point>,
    vanishing: Point,
}

impl Model {
    fn new(name: &'static str) -> Self {
        let words: Vec<_> = name.rsplit('-').collect();
        let (entry, bits, degree, m, k, w, d, t) = match words[1] {
            "m1280" => (1, 11, 2, 1280, 640, 132, 1, 6),
            "m1536" => (1, 8, 3, 1536, 888, 120, 6, 5),
            "m256" => (8, 8, 3, 256, 128, 80, 1, 5),
            _ => (8, 8, 4, 242, 126, 87, 1, 3),
        };
        let (depth, tau) = match words[0] {
            "fast" => (5, 27),
            "short" => (8, 17),
            "shorter" => (12, 12),
            _ => (16, 9),
        };
        let fields = Fields { bits, degree };
        let lagrange = fields.lagrange_weights((m / d) as u16);
        Self { name, fields, entry, m, k, w, d, t, depth, tau, lagrange }
    }

    fn key_stream(&self, part: &[u8], seeds: &[u8], len: usize) -> Vec<u8> {
        let name_len = (self.name.len() as u64).to_le_bytes();
        shake(&[b"mpcith sdith\x01", part, &name_len, self.name.as_bytes(), seeds], len)
    }

    /// `start + H' first`.
    fn add_image(&self, matrix: &[Vec<u16>], first: &[u16], start: &[u16]) -> Vec<u16> {
        let mut sum = start.to_vec();
        for (column, &entry) in matrix.iter().zip(first).filter(|(_, entry)| **entry != 0) {
            sum.iter_mut().zip(column).for_each(|(sum, &h)| *sum ^= self.fields.mul(entry, h));
        }
        sum
    }

    fn generate(&self, secret: &[u8]) -> Key {
        let (f, len, weight) = (self.fields, self.m / self.d, self.w / self.d);
        let stream = self.key_stream(b"x", secret, 1 << 14);
        let mut draws =
            stream.chunks(2).map(|pair| usize::from(pair[0]) + 256 * usize::from(pair[1]));
        let vanishing = f.with_roots(0..len as u16);
        let (mut word, mut qs, mut ps) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.d {
            let mut positions = Vec::new();
            while positions.len() < weight {
                let position = draws.next().unwrap() % len.next_power_of_two();
                if position < len && !positions.contains(&position) {
                    positions.push(position);
                }
            }
            let (mut x, mut s) = (vec![0; len], vec![0; len]);
            for &j in &positions {
                let mut values = draws.by_ref().map(|draw| draw as u16 % 256);
                x[j] = if self.entry == 1 { 1 } else { values.find(|&value| value != 0).unwrap() };
                let scale = f.mul(x[j], self.lagrange[j]);
                let term = f.quotient(&vanishing, &[j as u16, 1]);
                s.iter_mut().zip(term).for_each(|(s, term)| *s ^= f.mul(scale, term));
            }
            let q = f.with_roots(positions.iter().map(|&j| j as u16));
            ps.extend(f.quotient(&f.product(&s, &q), &vanishing));
            qs.extend(&q[..weight]);
            word.extend(if self.entry == 1 { x } else { s });
        }
        let key_and_iv = self.key_stream(b"H", &secret[..16], 32);
        let matrix_len = self.k * (self.m - self.k) * self.entry / 8;
        let stream = prg(&key_and_iv[..16], &key_and_iv[16..], 0, matrix_len);
        let mut stream = &stream[..];
        let matrix: Vec<_> =
            (0..self.k).map(|_| unpack(&mut stream, self.m - self.k, self.entry)).collect();
        let syndrome = self.add_image(&matrix, &word[..self.k], &word[self.k..]);
        Key {
            public: [&secret[..16], &pack(&syndrome, self.entry)].concat(),
            witness: [pack(&word[..self.k], self.entry), pack(&[qs, ps].concat(), f.bits)].concat(),
            matrix,
            syndrome,
        }
    }

    fn pack_points(&self, points: &[Point]) -> Vec<u8> {
        let coordinates = points.iter().flat_map(|point| &point[..self.fields.degree]);
        pack(&coordinates.copied().collect::<Vec<_>>(), self.fields.bits)
    }

    fn unpack_points(&self, bytes: &mut &[u8], count: usize) -> Vec<Point> {
        let Fields { bits, degree } = self.fields;
        let point = |c: &[u16]| std::array::from_fn(|i| c.get(i).copied().unwrap_or(0));
        unpack(bytes, count * degree, bits).chunks(degree).map(point).collect()
    }

    fn parse(&self, mut bytes: &[u8]) -> Share {
        Share {
            word: unpack(&mut bytes, self.k, self.entry),
            q_and_p: unpack(&mut bytes, 2 * self.w, self.fields.bits),
            a_and_b: self.unpack_points(&mut bytes, 2 * self.d * self.t),
            c: self.unpack_points(&mut bytes, self.t),
        }
    }

    fn tables(&self, r: Point) -> Tables {
        let (f, len) = (self.fields, self.m / self.d);
        let distances = (0..len as u16).map(|j| add(r, embed(j)));
        let (before, after) =
            (f.partial_products(distances.clone()), f.partial_products(distances.rev()));
        let powers = f.partial_products(std::iter::repeat_n(r, len));
        let lagrange =
            |j: usize| f.times(f.times(before[j], after[len - 1 - j]), embed(self.lagrange[j]));
        let basis = if self.entry == 1 { (0..len).map(lagrange).collect() } else { powers.clone() };
        Tables { powers, basis, vanishing: before[len] }
    }

    /// One party's `α ‖ β`, and its `ε F(r) P(r)`. The party with `one = 1` adds the constants.
    fn open(
        &self,
        key: &Key,
        share: &Share,
        one: u16,
        tables: &[Tables],
        epsilon: &[Point],
    ) -> [Vec<Point>; 2] {
        let (f, len, weight) = (self.fields, self.m / self.d, self.w / self.d);
        let syndrome: Vec<_> = key.syndrome.iter().map(|y| y * one).collect();
        let word = [&share.word[..], &self.add_image(&key.matrix, &share.word, &syndrome)].concat();
        let (mut opened, mut products) = (share.a_and_b.clone(), Vec::new());
        for (n, at) in tables.iter().enumerate() {
            let chunk = n / self.t;
            let q = [&share.q_and_p[chunk * weight..][..weight], &[one]].concat();
            let p = &share.q_and_p[self.w + chunk * weight..][..weight];
            opened[n] = add(opened[n], f.times(epsilon[n], f.combine(&q, &at.powers)));
            let beta = &mut opened[tables.len() + n];
            *beta = add(*beta, f.combine(&word[chunk * len..][..len], &at.basis));
            products.push(f.times(f.times(epsilon[n], at.vanishing), f.combine(p, &at.powers)));
        }
        [opened, products]
    }

    /// The sum `α ‖ β`, and the broadcasts of both parties of every axis.
    fn execute(
        &self,
        key: &Key,
        axes: &[[Vec<u8>; 2]],
        mut challenge: &[u8],
    ) -> (Vec<u8>, Vec<u8>) {
        let (f, count) = (self.fields, self.d * self.t);
        let challenge = self.unpack_points(&mut challenge, 2 * count);
        let tables: Vec<_> = challenge[..count].iter().map(|&r| self.tables(r)).collect();
        let (mut sums, mut broadcasts) = (Vec::new(), Vec::new());
        for parties in axes {
            let shares = parties.each_ref().map(|party| self.parse(party));
            let opened =
                [0, 1].map(|j| self.open(key, &shares[j], j as u16, &tables, &challenge[count..]));
            let sum: Vec<_> =
                (0..2 * count).map(|n| add(opened[0][0][n], opened[1][0][n])).collect();
            let v = [0, 1].map(|j| {
                let (mut v, masks) = (shares[j].c.clone(), &shares[j].a_and_b);
                for n in 0..count {
                    let (alpha, beta) = (sum[n], sum[count + n]);
                    let constant = f.times(f.times(alpha, beta), embed(j as u16));
                    let terms = [
                        opened[j][1][n],
                        f.times(alpha, masks[count + n]),
                        f.times(beta, masks[n]),
                        constant,
                    ];
                    v[n % self.t] = terms.into_iter().fold(v[n % self.t], add);
                }
                v
            });
            assert_eq!(v[0], v[1], "the shares of v add up to zero");
            for j in 0..2 {
                broadcasts
                    .extend([self.pack_points(&opened[j][0]), self.pack_points(&v[j])].concat());
            }
            sums.push(self.pack_points(&sum));
        }
        assert!(sums.iter().all(|sum| *sum == sums[0]));
        (sums.remove(0), broadcasts)
    }

    /// `aux`, and the shares of both parties of every axis.
    fn share(&self, key: &Key, e: usize, tree: &Tree, iv: &[u8]) -> (Vec<u8>, Vec<[Vec<u8>; 2]>) {
        let packed = |count| self.pack_points(&vec![[0; 4]; count]).len();
        let (pair, start) = (packed(2 * self.d * self.t), key.witness.len());
        let len = start + pair + packed(self.t);
        let mut axes = vec![[vec![0; len], vec![0; len]]; self.depth];
        for (i, seed) in tree.seeds.iter().enumerate() {
            let share = prg(seed, iv, (e << 16) + i, len);
            for (axis, parties) in axes.iter_mut().enumerate() {
                parties[i >> axis & 1].iter_mut().zip(&share).for_each(|(sum, byte)| *sum ^= byte);
            }
        }
        let total = xor(&axes[0][0], &axes[0][1]);
        let Share { a_and_b, mut c, .. } = self.parse(&total);
        let (a, b) = a_and_b.split_at(self.d * self.t);
        for n in 0..a.len() {
            c[n % self.t] = add(c[n % self.t], self.fields.times(a[n], b[n]));
        }
        let (for_witness, for_c) = (xor(&key.witness, &total), self.pack_points(&c));
        let offset = [&for_witness[..], &vec![0; pair], &for_c].concat();
        axes.iter_mut().for_each(|parties| parties[1] = xor(&parties[1], &offset));
        ([for_witness, for_c].concat(), axes)
    }

    fn sign(&self, key: &Key, message: &[u8], coins: &[u8]) -> Vec<u8> {
        let (salt, roots) = coins.split_at(32);
        let fields: [&[u8]; 5] = [b"signature", self.name.as_bytes(), &key.public, b"", salt];
        let framed = fields.map(|field| [&(field.len() as u64).to_le_bytes(), field].concat());
        let tag = shake(&[b"mpcith hypercube\x01", &framed.concat()], 32);
        let hash =
            |domain: u8, parts: &[&[u8]], len| shake(&[&tag, &[domain], &parts.concat()], len);
        let leaf =
            |e: usize, i: usize| [(i as u16).to_le_bytes(), (e as u16).to_le_bytes()].concat();

        let grow = if self.name.contains("-ht-") { Tree::half } else { Tree::ggm };
        let (mut trees, mut auxes, mut parties, mut digests) = (vec![], vec![], vec![], vec![]);
        for (e, root) in roots.chunks(16).enumerate() {
            let tree = grow(&[&tag[..], &[0]].concat(), e, root, self.depth);
            let (aux, axes) = self.share(key, e, &tree, &hash(1, &[], 16));
            let blocks = tree.commitments.chunks(32).enumerate();
            let blocks =
                blocks.flat_map(|(n, block)| hash(2, &[&leaf(e, 32 * n), &block.concat()], 32));
            digests.extend(hash(3, &[&leaf(e, 0), &blocks.collect::<Vec<_>>(), &aux], 32));
            trees.push(tree);
            auxes.extend(aux);
            parties.push(axes);
        }
        let h1 = hash(4, &[&digests], 32);

        let pair = self.pack_points(&vec![[0; 4]; 2 * self.d * self.t]).len();
        let (mut sums, mut digests) = (vec![], vec![]);
        for (e, challenge) in hash(5, &[&h1], self.tau * pair).chunks(pair).enumerate() {
            let (sum, broadcasts) = self.execute(key, &parties[e], challenge);
            digests.extend(hash(6, &[&leaf(e, 0), &broadcasts], 32));
            sums.extend(sum);
        }
        let h2 = hash(7, &[&h1, &digests, message], 32);

        let (mut paths, mut commitments) = (vec![], vec![]);
        for (tree, word) in trees.iter().zip(hash(8, &[&h2], 4 * self.tau).chunks(4)) {
            let hidden = u32::from_le_bytes(word.try_into().unwrap()) as usize % (1 << self.depth);
            for up in (0..self.depth).rev() {
                paths.extend(&tree.nodes[((1 << self.depth) + hidden) >> up ^ 1]);
            }
            commitments.extend(&tree.commitments[hidden]);
        }
        [&[1], salt, &h2, &paths, &commitments, &auxes, &sums].concat()
    }
}

fn matches_the_model(scheme: Scheme) {
    let (model, rng) = (Model::new(scheme.name()), &mut rng::seeded(scheme));
    let (secret, coins) = (rng::bytes(rng, 32), rng::bytes(rng, 32 + 16 * model.tau));
    let expected_key = model.generate(&secret);
    let expected = model.sign(&expected_key, b"message", &coins);
    for backend in Backend::code_paths() {
        let key =
            hazmat::generate_key(scheme.with_backend(backend), |out| out.copy_from_slice(&secret));
        assert_eq!(*key.to_bytes(), secret);
        assert_eq!(key.verifying_key().as_bytes(), expected_key.public, "{backend}");
        let mut coins = &coins[..];
        let draw = |out: &mut [u8]| out.copy_from_slice(coins.split_off(..out.len()).unwrap());
        let signature = hazmat::sign(&key, b"message", draw);
        assert!(signature.as_bytes() == expected, "the signatures differ on {backend}");
        let public = key.scheme().verifying_key_from_bytes(&expected_key.public).unwrap();
        public.verify(b"message", &signature).unwrap();
    }
}

mpcith_tests::over_sets! {
    matches_the_model:
        sets::of_families(SDITH, ..=Cost::Low), long: sets::of_families(SDITH, Cost::High..);
}
