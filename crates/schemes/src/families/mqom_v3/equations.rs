//! The public system `y_i = xᵀ A_i x + b_i · x`, which is streamed from its seed and never stored.
//!
//! An equation's stream has the lower triangle of `A_i` row by row, and then `b_i`. With `y_i` after
//! that, it is a triangle of n + 1 rows: the form `Q_i(v, r) = vᵀ A_i v + r (b_i · v) + r² y_i`.
//! Only these coefficients, which are public, ever index a table.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use mpcith_commit::Threads;
use mpcith_field::backend::{ByteIsa, Bytes};
use mpcith_field::bits::xor_into;
use mpcith_field::small::{gf256_times, lanes_from};
use mpcith_field::{Backend, Secret, budget, dispatch};
use mpcith_symmetric::keccak::Part;
use mpcith_symmetric::prg::LittleEndianStream;
use mpcith_symmetric::rijndael::BlockCipher;

use super::fields::{Extension, add_times_y, sum_of_lanes};
use super::hashes::{Domain, Hashes};
use super::lanes::{Factor, LONGEST_LINE, Lanes};
use super::parameters::Problem;

/// The sums that a kernel keeps in registers.
const GROUP: usize = 4;
/// The equations whose keys are expanded together.
const KEYS: usize = budget::choose(usize::MAX, GROUP);

pub(crate) struct Equations<'a> {
    problem: Problem,
    backend: Backend,
    seed_eq: &'a [u8],
}

impl<'a> Equations<'a> {
    pub fn new(problem: Problem, backend: Backend, seed_eq: &'a [u8]) -> Self {
        Self { problem, backend, seed_eq }
    }

    /// The streams of these equations, counted from zero.
    fn streams(&self, equations: Range<usize>) -> LittleEndianStream {
        let (backend, seed_len, count) = (self.backend, self.problem.seed_len(), equations.len());
        let numbers: Vec<_> = equations.flat_map(|i| (i as u16).to_le_bytes()).collect();
        let parts = [Part::Same(self.seed_eq), Part::pieces(&numbers, 2)];
        let seeds =
            Hashes { backend, seed_len }.xof_each(Domain::EquationSeed, &parts, count, seed_len);
        LittleEndianStream::of_each(
            backend,
            BlockCipher::with_block_len(seed_len),
            &seeds,
            seed_len,
        )
    }

    /// The bytes of a triangle of n + 1 rows.
    fn form_len(&self) -> usize {
        triangle(self.problem.n + 1) * self.problem.k.size()
    }

    /// For each `v ‖ r` of `points`, the vector of all `Q_i(v, r)`.
    pub fn evaluate(&self, threads: Threads, y: &[u8], points: &[u8]) -> Secret {
        let (problem, kappa) = (self.problem, self.problem.k.size());
        let lanes = Lanes::new(self.backend, problem.k, points.len() / problem.point_len());
        let (point, line, per_group) = (lanes.spread(points), lanes.line(), GROUP / kappa);
        let (factor, mut z) = (Factor::new(lanes, &point), lanes.grid.zeroed(problem.m()));
        for equations in budget::parts(problem.m(), KEYS) {
            let streams = self.streams(equations.clone());
            let y = &y[equations.start * kappa..equations.end * kappa];
            let groups = threads.map(equations.len().div_ceil(per_group), |group| {
                let y = y.chunks_exact(kappa).enumerate().skip(group * per_group);
                self.evaluate_group(lanes, &streams, y, &point, &factor)
            });
            let by_equation = groups.iter().flat_map(|values| values.chunks_exact(kappa * line));
            for (z_i, values) in
                z[lanes.grid.rows(equations)].chunks_exact_mut(line).zip(by_equation)
            {
                z_i.copy_from_slice(&values[..line]);
                add_times_y(z_i, &values[line..]);
            }
        }
        lanes.gather(&z)
    }

    /// [`GROUP`] lines for the first of `equations`, which are each the number of a stream and `y_i`.
    /// Each byte of an equation's coefficients makes a form of its own, over GF(256), and a line.
    fn evaluate_group<'y>(
        &self,
        lanes: Lanes,
        streams: &LittleEndianStream,
        equations: impl Iterator<Item = (usize, &'y [u8])> + Clone,
        point: &[u8],
        factor: &Factor,
    ) -> Secret {
        let (rows, kappa, block_len) =
            (self.problem.n + 1, lanes.k.size(), self.problem.seed_len());
        // The rows of a triangle that are streamed at a time: a *band*.
        let height = budget::choose(rows, 8);
        let room = self.form_len().min(height * rows * kappa + block_len);
        let mut forms = vec![0; GROUP / kappa * room];
        let [mut sums, mut values] = [height, 1].map(|n| lanes.grid.zeroed(GROUP * n));
        for band in budget::parts(rows, height) {
            // A stream can start only with a block.
            let [start, end] = [band.start, band.end].map(|row| triangle(row) * kappa);
            let (block, skip) = ((start / block_len) as u32, start % block_len);
            for (form, (i, y_i)) in forms.chunks_exact_mut(room).zip(equations.clone()) {
                let form = &mut form[..skip + end - start];
                streams.fill_under(i, &block.to_le_bytes(), form);
                if band.end == rows {
                    form[skip + end - start - kappa..].copy_from_slice(y_i);
                }
            }
            let sums = &mut sums[..GROUP * band.len() * lanes.line()];
            let forms = Band { bytes: &forms[skip..], stride: room, first_row: band.start };
            dispatch!(self.backend, isa => match lanes.k {
                Extension::Gf256 => row_sums::<_, 1, GROUP>(isa, lanes, forms, point, sums),
                Extension::Gf65536 => row_sums::<_, 2, { GROUP / 2 }>(isa, lanes, forms, point, sums),
            });
            factor.add_product(&mut values, sums, band);
        }
        values
    }

    /// The right-hand sides that the packed `x` solves, and the gradients there.
    pub fn at_solution(&self, x: &[u8]) -> (Vec<u8>, Gradients) {
        let (n, kappa) = (self.problem.n, self.problem.k.size());
        let mut unknowns = Secret::zeroed(n);
        self.problem.f.embed(x, &mut unknowns);
        // The unknowns lie in GF(256), so each multiplies every byte of its coefficient.
        let padded_len = (n * kappa).next_multiple_of(64);
        let mut x = Secret::zeroed(padded_len);
        x.chunks_exact_mut(kappa).zip(unknowns.iter()).for_each(|(bytes, &x)| bytes.fill(x));

        let (mut form, mut y) = (vec![0; self.form_len() + 64], vec![0; self.problem.x_len()]);
        let (mut gradients, mut columns) =
            (Secret::zeroed(n * y.len()), Secret::zeroed(padded_len));
        let mut each = y.chunks_exact_mut(kappa).zip(gradients.chunks_exact_mut(n * kappa));
        for equations in budget::parts(self.problem.m(), KEYS) {
            let streams = self.streams(equations.clone());
            for (i, (y_i, gradient)) in (0..equations.len()).zip(&mut each) {
                streams.fill_under(i, &[], &mut form[..self.form_len()]);
                columns.fill(0);
                let (form, point, columns_of_i) =
                    (&form[..], [&unknowns[..], &x], &mut columns[..]);
                dispatch!(self.backend, isa => match self.problem.k {
                    Extension::Gf256 => products::<_, 1>(isa, form, point, gradient, columns_of_i, y_i),
                    Extension::Gf65536 => products::<_, 2>(isa, form, point, gradient, columns_of_i, y_i),
                });
                xor_into(gradient, &columns);
            }
        }
        (y, Gradients { problem: self.problem, matrix: gradients })
    }
}

/// `c_i = (A_i + A_iᵀ) x + b_i` for each equation. They are secret, and depend on the key alone.
pub(crate) struct Gradients {
    problem: Problem,
    /// A row for each.
    matrix: Secret,
}

impl Gradients {
    /// For each `v ‖ r` of `points`, the vector of all `c_i · v`.
    pub fn times(&self, backend: Backend, points: &[u8]) -> Secret {
        let (problem, points) = (self.problem, points.chunks_exact(self.problem.point_len()));
        let mut z = Secret::zeroed(points.len() * problem.x_len());
        for (z, point) in z.chunks_exact_mut(problem.x_len()).zip(points) {
            problem.k.add_product(backend, z, &self.matrix, &point[..problem.n * problem.k.size()]);
        }
        z
    }
}

/// The entries of a triangle of so many rows.
const fn triangle(rows: usize) -> usize {
    rows * (rows + 1) / 2
}

/// The same rows of some triangles, which start `stride` bytes apart.
#[derive(Clone, Copy)]
struct Band<'a> {
    bytes: &'a [u8],
    stride: usize,
    first_row: usize,
}

/// Multiplies each row of a band of `FORMS` triangles by the start of `point`. A row gives [`GROUP`]
/// lines: one for each form, and in it for each byte of the coefficients.
///
/// A coefficient is read once for all repetitions, and costs one GFNI instruction or two shuffles.
#[inline(always)]
fn row_sums<I: ByteIsa, const KAPPA: usize, const FORMS: usize>(
    isa: I,
    lanes: Lanes,
    band: Band,
    point: &[u8],
    out: &mut [u8],
) {
    let (forms, line) = (band.bytes.as_chunks::<KAPPA>().0, lanes.line());
    for (j, out) in (band.first_row..).zip(out.chunks_exact_mut(GROUP * line)) {
        let (start, mut rows) = (triangle(j) - triangle(band.first_row), [forms; FORMS]);
        for (form, row) in rows.iter_mut().enumerate() {
            *row = &forms[form * (band.stride / KAPPA) + start..][..j + 1];
        }
        for lane in (0..lanes.grid.lanes.min(LONGEST_LINE)).step_by(I::Bytes::LANES) {
            let mut sums = [isa.load_bytes(&[0; LONGEST_LINE]); GROUP];
            for (k, line) in (0..j + 1).zip(point.chunks_exact(line)) {
                let value = isa.load_bytes(&line[lane..]);
                for (o, sum) in sums.iter_mut().enumerate() {
                    *sum = *sum ^ value.map(gf256_times(rows[o / KAPPA][k][o % KAPPA]));
                }
            }
            for (o, sum) in sums.iter().enumerate() {
                sum.store(&mut out[o * line + lane..]);
            }
        }
    }
}

/// Writes `A x` to `rows`, adds `Aᵀ x + b` to the zeros of `columns`, and writes its product with `x`
/// to `y`. `x` has each of the `unknowns` `KAPPA` times.
#[inline(always)]
fn products<I: ByteIsa, const KAPPA: usize>(
    isa: I,
    mut form: &[u8],
    [unknowns, x]: [&[u8]; 2],
    rows: &mut [u8],
    columns: &mut [u8],
    y: &mut [u8],
) {
    let x = &x[..columns.len()];
    for (j, (element, &x_j)) in rows.as_chunks_mut::<KAPPA>().0.iter_mut().zip(unknowns).enumerate()
    {
        sum_of_elements(add_row(isa, form, (j + 1) * KAPPA, x_j, columns, x), element);
        form = &form[(j + 1) * KAPPA..];
    }
    add_row(isa, form, rows.len(), 1, columns, x);
    sum_of_elements(products_by_lane(isa, columns, x), y);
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
    let (lanes, whole) = (I::Bytes::LANES, len.next_multiple_of(I::Bytes::LANES));
    let inputs = row[..whole].chunks_exact(lanes).zip(x[..whole].chunks_exact(lanes));
    for (n, (sum, (piece, x))) in columns[..whole].chunks_exact_mut(lanes).zip(inputs).enumerate() {
        let piece = isa.load_bytes(piece);
        let piece = piece ^ (piece & lanes_from(isa, (len - n * lanes).min(64)));
        (isa.load_bytes(sum) ^ piece.gf256_mul(factor)).store(sum);
        products = products ^ piece.gf256_mul(isa.load_bytes(x));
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
fn sum_of_elements<B: Bytes>(vector: B, out: &mut [u8]) {
    let [even, odd] = sum_of_lanes(vector);
    match out {
        [only] => *only = even ^ odd,
        _ => out.copy_from_slice(&[even, odd]),
    }
}
