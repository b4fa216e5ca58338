//! The MPC protocol of SDitH v1.1 (section 3.2.1), which is Algorithm 2 of the paper.
//!
//! A word has low weight if, in each chunk, `S Q = P F`: S interpolates the chunk, F vanishes at
//! all its positions, and Q is monic of degree `w / d`. The parties test that at random points r,
//! and give up a Beaver triple `(a, b, c)` at each to check the product `S(r) Q(r)`.
//!
//! | The specification's | Here |
//! |---|---|
//! | InnerProducts, Algorithm 1 | [`Statement::add_inner_products`] |
//! | ComputePlainBroadcast, Algorithm 2 | [`Statement::broadcast_alpha_beta`] on the plain input |
//! | PartyComputation, Algorithm 3 | [`Statement::run`] |
//!
//! Algorithm 2 needs no code of its own: its steps are those of Algorithm 3 that give α and β, with
//! `with_offset` true. The engine runs the sum of all leaves as one more party to get it.
//!
//! Every value is a list of rows, with one party in each lane, so each line below is one party's.
//! A list over the points goes by chunk ν, then by point j, then by coordinate. As in the known
//! answers, and unlike the text, each chunk has points of its own.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::ops::Range;

use mpcith_field::small::{Extension, Grid, SmallField};
use mpcith_field::{Backend, Secret};
use mpcith_hypercube::{LaneProtocol, Parties, SecondPhase, Sharing, Witness};

use super::basis::{Basis, Evaluator};
use super::code::{Base, Code, with_field};
use super::packing::{pack, unpack};
use super::parity::{Instance, ParityChecks};

/// Elements of the base field.
type Elements<F> = Secret<<F as SmallField>::Element>;

/// That some word of low weight passes the parity checks.
pub(super) struct Statement<F: SmallField> {
    pub code: Code,
    pub checks: ParityChecks<F>,
    pub basis: Basis<F>,
    /// The field of the points, of degree η.
    extension: Extension<F>,
    sharing: Sharing,
}

/// The statement of an instance, over whichever field its code has.
pub(super) fn statement(code: Code, backend: Backend, instance: Instance) -> Arc<dyn LaneProtocol> {
    with_field!(code, F, extension => {
        Arc::new(Statement::<F>::new(code, backend, extension, instance))
    })
}

/// `chal`, with each repetition's values in all of its lanes.
struct Challenge<F: SmallField> {
    r: Elements<F>,
    epsilon: Elements<F>,
    /// `ε F(r)`.
    epsilon_f: Elements<F>,
}

/// A party's shares of `S(r)`, `Q(r)` and `P(r)`.
struct Evaluations<F: SmallField> {
    s: Elements<F>,
    q: Elements<F>,
    p: Elements<F>,
}

/// A party's share of the Beaver triples.
struct Triples<F: SmallField> {
    /// `a`, then `b`.
    ab: Elements<F>,
    c: Elements<F>,
}

impl<F: SmallField> LaneProtocol for Statement<F> {
    fn sharing(&self) -> &Sharing {
        &self.sharing
    }

    /// `input_plain`: the witness, the leaves' own `a` and `b`, and their InnerProducts as `c`
    /// (Algorithm 10, steps 21 and 28). Here a lane is a repetition.
    fn complete(&self, backend: Backend, witness: &Witness, sums: &mut [u8], stride: usize) {
        let (code, grid) = (&self.code, Grid::new(backend, sums.len() / stride));
        let shares = grid.to_rows(&Vec::from_iter(sums.chunks(stride)), self.sharing.share_len);
        let ab = parse::<F>(grid, &shares, code.beaver_ab(), 2 * code.coordinates());
        let (a, b) = ab.split_at(ab.len() / 2);
        let mut c = grid.zeroed(code.t * code.eta);
        self.add_inner_products(grid, &mut c, a, b);

        let c_len = code.beaver_c().len();
        let mut packed = grid.zeroed(c_len);
        pack::<F>(&c, grid.stride, F::BITS, &mut packed);
        let c = grid.gather(&packed, c_len, 1);
        for (sum, c) in sums.chunks_exact_mut(stride).zip(c.chunks_exact(c_len)) {
            sum[..witness.len()].copy_from_slice(witness);
            sum[code.beaver_c()].copy_from_slice(c);
        }
    }

    /// PartyComputation (v1.1, Algorithm 3). The text is handed the plain ᾱ and β̄ at the start. No
    /// step before 19 reads them, so we broadcast α and β first, and find v once their sums are in.
    fn run<'a>(&'a self, parties: Parties<'a>, opened: &mut [u8]) -> SecondPhase<'a> {
        let (code, grid) = (&self.code, parties.grid);
        let with_offset = unpack::<F>(&parties.one, grid.stride, 8, 1);
        // Steps 2 to 4.
        let triples = Triples {
            ab: parse::<F>(grid, parties.shares.rows(), code.beaver_ab(), 2 * code.coordinates()),
            c: parse::<F>(grid, parties.shares.rows(), code.beaver_c(), code.t * code.eta),
        };
        let challenge = self.parse_challenge(&parties);
        // Steps 1 and 6 to 12, and each Evaluate of steps 16 to 18.
        let at_r = self.evaluate(&parties, &with_offset, &challenge.r);
        // Steps 16 and 17.
        self.broadcast_alpha_beta(grid, &challenge, &at_r, &triples, opened);

        Box::new(move |broad_plain, check| {
            // Step 5.
            let plain = self.parse_pairs(broad_plain).map(|values| self.spread(&parties, &values));
            // Steps 14 and 18 to 21.
            let v = self.v(grid, &challenge, &at_r, triples, &plain, &with_offset);
            pack::<F>(&v, grid.stride, F::BITS, check);
        })
    }
}

impl<F: SmallField> Statement<F> {
    pub fn new(code: Code, backend: Backend, extension: Extension<F>, instance: Instance) -> Self {
        let basis = if code.binary { Basis::subspaces } else { Basis::monomials };
        Self {
            code,
            checks: ParityChecks::new(code, instance),
            basis: basis(backend, code.m / code.d),
            extension,
            sharing: code.sharing(),
        }
    }

    /// Step 4, and the factor `ε F(r)` of step 18. That is the same for all parties of a
    /// repetition, so we find it once, with a point in each lane.
    fn parse_challenge(&self, parties: &Parties) -> Challenge<F> {
        let [r, epsilon] = self.parse_pairs(parties.challenges);
        let (eta, f) = (self.code.eta, &self.basis.vanishing);
        let points = Grid::new(parties.grid.backend, r.len() / eta);
        let (mut f_at_r, mut product) = (points.zeroed(eta), points.zeroed(eta));
        let at_r = self.basis.at(points, &self.extension, &points.spread(&r, eta, 1));
        at_r.evaluate(&points.spread(f, f.len(), points.lanes), &mut f_at_r);
        let factor = points.spread(&epsilon, eta, 1);
        self.extension.add_products(points, &mut product, &factor, &f_at_r);
        Challenge {
            r: self.spread(parties, &r),
            epsilon: self.spread(parties, &epsilon),
            epsilon_f: self.spread(parties, &points.gather(&product, eta, 1)),
        }
    }

    /// Steps 1 and 6 to 12, and then Evaluate of each chunk's S, Q and P at each of its points.
    ///
    /// The word of a binary code is x itself, as in the paper, which interpolates S from it. We get
    /// the same polynomial in another [`Basis`], and evaluate it in that one.
    fn evaluate(
        &self,
        parties: &Parties,
        with_offset: &[F::Element],
        r: &[F::Element],
    ) -> Evaluations<F> {
        let (code, grid) = (&self.code, parties.grid);
        let s_a = &parties.shares.rows()[grid.rows(code.s_a())];
        let mut s = self.checks.complete_word(grid, s_a, &parties.one);
        if code.binary {
            for chunk in s.chunks_exact_mut(code.m / code.d * grid.stride) {
                self.basis.interpolate(grid, chunk);
            }
        }
        let q_and_p = parse::<F>(grid, parties.shares.rows(), code.q_and_p(), 2 * code.w);
        let (truncated_q, p) = q_and_p.split_at(code.w * grid.stride);

        let zeros = || grid.zeroed(code.coordinates());
        let mut values = Evaluations::<F> { s: zeros(), q: zeros(), p: zeros() };
        for nu in 0..code.d {
            let chunk = |len: usize| grid.rows(nu * len / code.d..(nu + 1) * len / code.d);
            // CompleteQ: the leading 1 is a constant, which only the parties with the offset hold.
            let q = Secret::concat(&[&truncated_q[chunk(code.w)], with_offset]);
            for point in nu * code.t..(nu + 1) * code.t {
                let place = || grid.rows(point * code.eta..(point + 1) * code.eta);
                let mut at_r = self.basis.at(grid, &self.extension, &r[place()]);
                at_r.evaluate(&s[chunk(code.m)], &mut values.s[place()]);
                // Q and P are always in the monomials.
                if code.binary {
                    at_r = Evaluator::new(grid, &self.extension, &r[place()], &[], code.w / code.d);
                }
                at_r.evaluate(&q, &mut values.q[place()]);
                at_r.evaluate(&p[chunk(code.w)], &mut values.p[place()]);
            }
        }
        values
    }

    /// Steps 16 and 17: `α = ε Q(r) + a` and `β = S(r) + b`.
    fn broadcast_alpha_beta(
        &self,
        grid: Grid,
        challenge: &Challenge<F>,
        at_r: &Evaluations<F>,
        triples: &Triples<F>,
        out: &mut [u8],
    ) {
        let mut alpha_beta = triples.ab.clone();
        let (alpha, beta) = alpha_beta.split_at_mut(triples.ab.len() / 2);
        self.extension.add_products(grid, alpha, &challenge.epsilon, &at_r.q);
        F::add_scaled(grid, beta, &[F::element(1)], 1, &at_r.s);
        pack::<F>(&alpha_beta, grid.stride, F::BITS, out);
    }

    /// `v = -c + Σ_ν (ε F(r) P(r) + ᾱ b + β̄ a - ᾱ β̄)`, with the last term only under the offset.
    ///
    /// Step 21 prints the party's own α and β, but v adds up to zero only with the plain ones. We
    /// join it to step 19 as `ᾱ (b - β̄)`, which saves a product.
    fn v(
        &self,
        grid: Grid,
        challenge: &Challenge<F>,
        at_r: &Evaluations<F>,
        Triples { mut ab, c }: Triples<F>,
        [plain_alpha, plain_beta]: &[Elements<F>; 2],
        with_offset: &[F::Element],
    ) -> Elements<F> {
        let negated = |rows: &[F::Element]| {
            let mut negated = Secret::zeroed(rows.len());
            F::add_scaled(grid, &mut negated, &[F::neg(F::element(1))], 1, rows);
            negated
        };
        let (a, b) = ab.split_at_mut(plain_alpha.len());
        // Step 14.
        let mut v = negated(&c);
        // Step 18.
        self.add_inner_products(grid, &mut v, &challenge.epsilon_f, &at_r.p);
        // Steps 19 to 21.
        F::add_products(grid, b, &negated(with_offset), 1, plain_beta);
        self.add_inner_products(grid, &mut v, plain_alpha, b);
        self.add_inner_products(grid, &mut v, plain_beta, a);
        v
    }

    /// InnerProducts (v1.1, Algorithm 1): adds `Σ_ν left[ν][j] right[ν][j]` to each `out[j]`.
    fn add_inner_products(
        &self,
        grid: Grid,
        out: &mut [F::Element],
        left: &[F::Element],
        right: &[F::Element],
    ) {
        for (left, right) in left.chunks_exact(out.len()).zip(right.chunks_exact(out.len())) {
            self.extension.add_products(grid, out, left, right);
        }
    }

    /// Parses each repetition's `r ‖ ε` into every r and every ε, and its `α ‖ β` likewise.
    fn parse_pairs(&self, pairs: &[u8]) -> [Elements<F>; 2] {
        let (len, count) = (self.code.pair_len(), self.code.coordinates());
        let pairs: Vec<_> =
            pairs.chunks(len).map(|pair| unpack::<F>(pair, 1, F::BITS, 2 * count)).collect();
        [0..count, count..2 * count].map(|half| {
            Secret::concat(&Vec::from_iter(pairs.iter().map(|pair| &pair[half.clone()])))
        })
    }

    /// Hands each repetition's list over the points to all of its parties.
    fn spread(&self, parties: &Parties, lists: &[F::Element]) -> Elements<F> {
        parties.grid.spread(lists, self.code.coordinates(), parties.per_repetition)
    }
}

/// Parse: the `count` elements in a part of each lane's share.
fn parse<F: SmallField>(
    grid: Grid,
    shares: &[u8],
    part: Range<usize>,
    count: usize,
) -> Elements<F> {
    unpack::<F>(&shares[grid.rows(part)], grid.stride, F::BITS, count)
}
