//! The public system `y_i = xᵀ A_i x + b_i · x`, which is streamed from its seed and never stored.
//!
//! An equation's stream has the lower triangle of `A_i` row by row, and then `b_i`. With `y_i` after
//! that, it is a triangle of n + 1 rows: the form `Q_i(v, r) = vᵀ A_i v + r (b_i · v) + r² y_i`.
//! Only these coefficients, which are public, ever index a table.

use alloc::{vec, vec::Vec};

use mpcith_commit::Threads;
use mpcith_field::backend::{ByteIsa, Bytes};
use mpcith_field::bits::{word_at, xor_into};
use mpcith_field::small::{gf256_times, lanes_from};
use mpcith_field::{Backend, Secret, dispatch};
use mpcith_symmetric::keccak::Part;
use mpcith_symmetric::prg::LittleEndianStream;
use mpcith_symmetric::rijndael::BlockCipher;

use super::fields::{Extension, Factor, LINE, Lanes, add_times_y};
use super::hashes::{Domain, Hashes};
use super::parameters::Problem;

/// The sums that a kernel keeps in registers.
const GROUP: usize = 4;

pub(crate) struct Equations {
    problem: Problem,
    backend: Backend,
    streams: LittleEndianStream,
}

impl Equations {
    pub fn new(problem: Problem, backend: Backend, seed_eq: &[u8]) -> Self {
        let (seed_len, m) = (problem.seed_len(), problem.m());
        let numbers: Vec<_> = (0..m as u16).flat_map(u16::to_le_bytes).collect();
        let parts = [Part::Same(seed_eq), Part::pieces(&numbers, 2)];
        let seeds =
            Hashes { backend, seed_len }.xof_each(Domain::EquationSeed, &parts, m, seed_len);
        let cipher = BlockCipher::with_block_len(seed_len);
        Self {
            problem,
            backend,
            streams: LittleEndianStream::of_each(backend, cipher, &seeds, seed_len),
        }
    }

    /// The bytes of a triangle of n + 1 rows.
    fn form_len(&self) -> usize {
        triangle(self.problem.n + 1) * self.problem.k.size()
    }

    /// The lines of every `Q_i(v, r)`, from the n + 1 lines of `v` and `r`.
    pub fn evaluate(&self, threads: Threads, lanes: Lanes, y: &[u8], point: &[u8]) -> Secret {
        let (kappa, form_len) = (lanes.k.size(), self.form_len());
        let (factor, per_group) = (Factor::new(lanes, point), GROUP / kappa);
        let groups = threads.map(self.problem.m().div_ceil(per_group), |group| {
            let (mut forms, first) = (vec![0; per_group * form_len], group * per_group);
            let equations = y.chunks_exact(kappa).enumerate().skip(first);
            for (form, (i, y_i)) in forms.chunks_exact_mut(form_len).zip(equations) {
                self.streams.fill_under(i, &[], form);
                form[form_len - kappa..].copy_from_slice(y_i);
            }
            // Each byte of the coefficients makes a form of its own, over GF(256).
            let (mut rows, mut values) =
                (Secret::zeroed(GROUP * point.len()), Secret::zeroed(GROUP * LINE));
            let used = lanes.grid.lanes;
            dispatch!(self.backend, isa => match lanes.k {
                Extension::Gf256 => row_sums::<_, 1, GROUP>(isa, used, &forms, point, &mut rows),
                Extension::Gf65536 => row_sums::<_, 2, { GROUP / 2 }>(isa, used, &forms, point, &mut rows),
            });
            factor.add_product(&mut values, &rows);
            values
        });

        let mut z = Secret::zeroed(self.problem.m() * LINE);
        let by_equation = groups.iter().flat_map(|values| values.chunks_exact(kappa * LINE));
        for (z_i, values) in z.chunks_exact_mut(LINE).zip(by_equation) {
            z_i.copy_from_slice(&values[..LINE]);
            add_times_y(z_i, &values[LINE..]);
        }
        z
    }

    /// The right-hand sides that the packed `x` solves, and the gradients there.
    pub fn at_solution(&self, x: &[u8]) -> (Vec<u8>, Gradients) {
        let (n, kappa) = (self.problem.n, self.problem.k.size());
        let mut unknowns = Secret::zeroed(n + 1);
        self.problem.f.embed(x, &mut unknowns[..n]);
        unknowns[n] = 1;
        // The unknowns lie in GF(256), so each multiplies every byte of its coefficient.
        let padded_len = (n * kappa).next_multiple_of(64);
        let mut x = Secret::zeroed(padded_len);
        x.chunks_exact_mut(kappa).zip(&unknowns[..n]).for_each(|(bytes, &x)| bytes.fill(x));

        let (mut form, mut y) = (vec![0; self.form_len() + 64], vec![0; self.problem.x_len()]);
        let (mut gradients, mut columns) =
            (Secret::zeroed(n * y.len()), Secret::zeroed(padded_len));
        let each = y.chunks_exact_mut(kappa).zip(gradients.chunks_exact_mut(n * kappa));
        for (i, (y_i, gradient)) in each.enumerate() {
            self.streams.fill_under(i, &[], &mut form[..self.form_len()]);
            // `columns` becomes A_iᵀ x + b_i, while `gradient` gets A_i x.
            columns.fill(0);
            dispatch!(self.backend, isa => {
                let mut elements = gradient.chunks_exact_mut(kappa);
                for (j, &x_j) in unknowns.iter().enumerate() {
                    let (row, len) = (&form[triangle(j) * kappa..], n.min(j + 1) * kappa);
                    let products = add_row(isa, row, len, x_j, &mut columns, &x);
                    if let Some(element) = elements.next() {
                        sum_of_lanes(products, element);
                    }
                }
                sum_of_lanes(products_by_lane(isa, &columns, &x), y_i);
            });
            xor_into(gradient, &columns);
        }
        (y, Gradients::new(self.problem, &gradients))
    }
}

/// `c_i = (A_i + A_iᵀ) x + b_i` for each equation. They are secret, and depend on the key alone.
pub(crate) struct Gradients {
    problem: Problem,
    /// Matrices of [`GROUP`] gradients, each column after column.
    groups: Secret,
}

impl Gradients {
    fn new(problem: Problem, gradients: &[u8]) -> Self {
        let (n, kappa) = (problem.n, problem.k.size());
        let mut groups = Secret::zeroed(gradients.len());
        let size = GROUP * n * kappa;
        for (from, to) in gradients.chunks(size).zip(groups.chunks_mut(size)) {
            let count = from.len() / (n * kappa);
            problem.k.transpose((from, n * kappa), (to, count * kappa), [count, n]);
        }
        Self { problem, groups }
    }

    /// The lines of every `c_i · v`, from the n lines of `v`.
    pub fn times(&self, lanes: Lanes, v: &[u8]) -> Secret {
        let (n, factor) = (self.problem.n, Factor::new(lanes, v));
        let (mut z, mut matrix) =
            (lanes.grid.zeroed(self.problem.m()), lanes.grid.zeroed(GROUP * n));
        let groups = self.groups.chunks(GROUP * n * lanes.k.size());
        for (z, group) in z.chunks_mut(GROUP * LINE).zip(groups) {
            let matrix = &mut matrix[..n * z.len()];
            lanes.repeat(group, matrix);
            factor.add_product(z, matrix);
        }
        z
    }
}

/// The entries of a triangle of so many rows.
const fn triangle(rows: usize) -> usize {
    rows * (rows + 1) / 2
}

/// Multiplies each row of `FORMS` triangles by the start of `point`, in the first `used` bytes of a
/// line. A row gives [`GROUP`] lines: one for each form, and in it for each byte of the coefficients.
///
/// A coefficient is read once for all repetitions, and costs one GFNI instruction or two shuffles.
#[inline(always)]
fn row_sums<I: ByteIsa, const KAPPA: usize, const FORMS: usize>(
    isa: I,
    used: usize,
    forms: &[u8],
    point: &[u8],
    out: &mut [u8],
) {
    let (forms, point) = (forms.as_chunks::<KAPPA>().0, point.as_chunks::<LINE>().0);
    let form_len = triangle(point.len());
    for (j, out) in out.as_chunks_mut::<{ GROUP * LINE }>().0.iter_mut().enumerate() {
        let (point, mut rows) = (&point[..j + 1], [forms; FORMS]);
        for (form, row) in rows.iter_mut().enumerate() {
            *row = &forms[form * form_len + triangle(j)..][..point.len()];
        }
        for lane in (0..used.min(LINE)).step_by(I::Bytes::LANES) {
            let mut sums = [isa.load_bytes(&[0; LINE]); GROUP];
            for (k, line) in point.iter().enumerate() {
                let value = isa.load_bytes(&line[lane..]);
                for (o, sum) in sums.iter_mut().enumerate() {
                    *sum = *sum ^ value.map(gf256_times(rows[o / KAPPA][k][o % KAPPA]));
                }
            }
            for (o, sum) in sums.iter().enumerate() {
                sum.store(&mut out[o * LINE + lane..]);
            }
        }
    }
}

/// Adds `factor` times the first `len` bytes of `row` to `columns`, and gives their
/// [`products_by_lane`] with `x`. Each string goes on to a multiple of 64 bytes.
#[inline(always)]
fn add_row<I: ByteIsa>(
    isa: I,
    row: &[u8],
    len: usize,
    factor: u8,
    columns: &mut [u8],
    x: &[u8],
) -> I::Bytes {
    let (factor, mut products) = (isa.load_bytes(&[factor; 64]), isa.load_bytes(&[0; 64]));
    for at in (0..len).step_by(I::Bytes::LANES) {
        let piece = isa.load_bytes(&row[at..]);
        let piece = piece ^ (piece & lanes_from(isa, (len - at).min(64)));
        (isa.load_bytes(&columns[at..]) ^ piece.gf256_mul(factor)).store(&mut columns[at..]);
        products = products ^ piece.gf256_mul(isa.load_bytes(&x[at..]));
    }
    products
}

/// The bytewise products of two strings of whole vectors, summed lane by lane.
#[inline(always)]
fn products_by_lane<I: ByteIsa>(isa: I, a: &[u8], b: &[u8]) -> I::Bytes {
    let mut products = isa.load_bytes(&[0; 64]);
    for at in (0..a.len()).step_by(I::Bytes::LANES) {
        products = products ^ isa.load_bytes(&a[at..]).gf256_mul(isa.load_bytes(&b[at..]));
    }
    products
}

/// Writes the sum of the elements of K in a vector.
#[inline(always)]
fn sum_of_lanes<B: Bytes>(vector: B, out: &mut [u8]) {
    let mut bytes = [0; 64];
    vector.store(&mut bytes);
    let word = (0..B::LANES / 8).fold(0, |word, i| word ^ word_at(&bytes, 8 * i));
    let [even, odd, ..] = (word ^ word >> 16 ^ word >> 32 ^ word >> 48).to_le_bytes();
    match out {
        [only] => *only = even ^ odd,
        _ => out.copy_from_slice(&[even, odd]),
    }
}
