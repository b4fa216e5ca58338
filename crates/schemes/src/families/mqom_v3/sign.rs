//! Signing and verifying, top to bottom.
//!
//! In each of τ repetitions the leaves commit the signer to the lines `x0 + r x` and `u0 + r u1`.
//! Along the first, an equation is `Q_i(x0 + r x, r) = z0_i + r z1_i`: the term in r² is gone just if
//! x solves it. A random matrix Γ batches the equations and the second line masks them, which gives
//! `alpha0 + r alpha1`. An opening lets the verifier evaluate all of that at the hidden leaf's point.
//!
//! The leaves are taken in the parts that memory allows, and only their sums are kept.
//!
//! The signer is cut where it first needs the message. The second part consumes the first, since two
//! openings of one tree give the key away.

use alloc::{boxed::Box, vec, vec::Vec};
use core::ops::Range;

use mpcith_commit::{Decommitment, Hidden, Leaves, Roots, Salt, Threads};
use mpcith_field::bits::xor_into;
use mpcith_field::{Backend, Secret, budget, ct};
use mpcith_symmetric::keccak::{Part, Sponge, absorb_each, finish_each};

use super::equations::{Equations, Gradients};
use super::grinding::Grinding;
use super::hashes::{Domain, Hashes};
use super::parameters::Set;
use super::rows::{Sums, point};
use super::signature::{Head, Response};
use crate::algorithm::{Invalid, Message};

/// The repetitions whose matrices Γ are drawn side by side.
const GAMMAS: usize = budget::choose(usize::MAX, 1);

/// One set on one back end, under one public key.
#[derive(Clone, Copy)]
pub(crate) struct Mqom<'a> {
    pub set: Set,
    pub backend: Backend,
    /// `seed_eq ‖ y`.
    pub pk: &'a [u8],
}

/// All of a signature that does not depend on the message.
pub(crate) struct Presignature {
    presig_id: Vec<u8>,
    salt: Salt,
    roots: Secret,
    /// The trees, if they are one part. Otherwise each part grows again from `roots`.
    trees: Option<Box<dyn Decommitment>>,
    delta: Secret,
    alpha1: Secret,
}

/// What the leaves amount to. Each string has a piece for each repetition.
struct Committed {
    com1: Vec<u8>,
    /// `Σ (r + ω_i) x̄_i ‖ r`, as elements of K. The signer's r is zero.
    x_and_r: Secret,
    /// `Σ (r + ω_i) ū_i`.
    u: Secret,
}

impl Mqom<'_> {
    /// The first part of signing, with the packed solution `x` and its gradients.
    pub fn presign(
        &self,
        x: &[u8],
        gradients: &Gradients,
        mseed: &[u8],
        salt: Salt,
    ) -> Presignature {
        let (set, len) = (self.set, self.set.problem.seed_len());

        // Correlated trees add up to δ, the start of x. So that part of Δ = x + Σ x̄_i is zero.
        let (offset, rest_of_x) = x.split_at(set.zeros_of_delta());
        let (roots, mut trees) = (Secret::concat(&[mseed, offset]), None);
        let mut delta = Secret::concat(&vec![rest_of_x; set.tau]);
        let (mut committed, mut u1) = (self.nothing_committed(), Secret::zeroed(set.tau * len));
        for part in set.parts() {
            let decommitment = self.commit(&part, &roots, &salt);
            let (hashes, sums) = self.hash_and_sum(&part, &salt, &*decommitment);
            for (e, sums) in part.clone().zip(&sums) {
                let (total_x, total_u) = sums.totals();
                xor_into(self.piece(&mut delta, e), &total_x[offset.len()..]);
                self.piece(&mut u1, e).copy_from_slice(total_u);
                self.weigh(&mut committed, e, sums, 0);
            }
            self.com1(&mut committed, &part, hashes, self.pieces(&mut delta, &part));
            trees = (part.len() == set.tau).then_some(decommitment);
        }
        let Committed { com1, x_and_r: x0_and_zero, u: u0 } = committed;

        // z0_i = Q_i(x0, 0) and z1_i = c_i · x0.
        let z0 = self.evaluate(&x0_and_zero);
        let z1 = gradients.times(self.backend, &x0_and_zero);

        // alpha0 = u0 + Γ z0 and alpha1 = u1 + Γ z1.
        let (mut alpha0, mut alpha1) = (u0, u1);
        self.add_gamma_times(&com1, &mut [(&mut alpha0, &z0), (&mut alpha1, &z1)]);

        let presig_id = self.presig_id(&com1, &alpha0, &alpha1);
        Presignature { presig_id, salt, roots, trees, delta, alpha1 }
    }

    /// The second part of signing.
    pub fn finish(&self, presignature: Presignature, message: Message<'_>) -> Vec<u8> {
        let Presignature { presig_id, salt, roots, mut trees, mut delta, mut alpha1 } =
            presignature;
        let (set, mut sig_id) = (self.set, self.sig_id(&presig_id, message));
        ct::declassify_slice(&mut sig_id, "sig_id is in the signature");

        let grinding = Grinding::new(set, self.hashes(), &sig_id);
        let (nonce, hidden) = grinding.search(&*set.trees(self.backend, &(0..set.tau)));

        let head = Head { sig_id, salt, nonce };
        let mut signature = head.encode(set);
        for part in set.parts() {
            let trees = trees.take().unwrap_or_else(|| self.commit(&part, &roots, &head.salt));
            let hidden = Hidden::from(hidden[part.clone()].to_vec());
            let (opening, _) = trees.open(&hidden).expect("grinding has found that they fit");
            let [delta, alpha1] =
                [&mut delta, &mut alpha1].map(|all| self.pieces(all, &part).to_vec());
            Response { opening, delta, alpha1 }.encode(set, &mut signature);
        }
        ct::declassify_slice(&mut signature, "this is the signature");
        signature
    }

    /// `signature` may have any length.
    pub fn verify(&self, message: Message<'_>, mut signature: &[u8]) -> Result<(), Invalid> {
        let (set, len) = (self.set, self.set.problem.seed_len());
        let Head { sig_id, salt, nonce } = Head::decode(set, &mut signature).ok_or(Invalid)?;

        // Any nonce is valid that passes, and whose leaves fit an opening.
        let hidden = Grinding::new(set, self.hashes(), &sig_id).check(nonce).ok_or(Invalid)?;

        let (mut committed, mut alpha1) = (self.nothing_committed(), vec![0; set.tau * len]);
        for part in set.parts() {
            let response = Response::decode(set, part.len(), &mut signature).ok_or(Invalid)?;
            let (trees, of_part) = (set.trees(self.backend, &part), hidden[part.clone()].to_vec());
            let leaves =
                trees.reconstruct(&salt, &of_part.into(), &response.opening).or(Err(Invalid))?;
            let (hashes, sums) = self.hash_and_sum(&part, &salt, &*leaves);
            self.com1(&mut committed, &part, hashes, &response.delta);
            self.pieces(&mut alpha1, &part).copy_from_slice(&response.alpha1);

            // vx = r Δ + Σ (r + ω_i) x̄_i and vu = Σ (r + ω_i) ū_i, which are x0 + r x and
            // u0 + r u1. The same step adds r alpha1 to vu.
            let deltas = response.delta.chunks_exact(set.delta_len());
            for ((e, mut sums), delta) in part.zip(sums).zip(deltas) {
                let r = point(hidden[e]);
                sums.shift(r, delta, self.piece(&mut alpha1, e));
                self.weigh(&mut committed, e, &sums, r);
            }
        }
        let Committed { com1, x_and_r: vx_and_r, u: mut alpha0 } = committed;

        // alpha0 = vu + r alpha1 + Γ vz.
        let vz = self.evaluate(&vx_and_r);
        self.add_gamma_times(&com1, &mut [(&mut alpha0, &vz)]);

        let presig_id = self.presig_id(&com1, &alpha0, &alpha1);
        if self.sig_id(&presig_id, message) == sig_id { Ok(()) } else { Err(Invalid) }
    }
}

/// The steps of signing and verifying, in their order.
impl Mqom<'_> {
    fn nothing_committed(&self) -> Committed {
        let Set { problem, tau, .. } = self.set;
        Committed {
            com1: vec![0; tau * 2 * problem.seed_len()],
            x_and_r: Secret::zeroed(tau * problem.point_len()),
            u: Secret::zeroed(tau * problem.seed_len()),
        }
    }

    fn commit(&self, part: &Range<usize>, roots: &[u8], salt: &Salt) -> Box<dyn Decommitment> {
        let trees = self.set.trees(self.backend, part);
        trees.commit(Roots::new(roots), salt).expect("these are its roots")
    }

    /// For each repetition e, a hash of `e ‖ salt ‖ its leaf commitments`, and the sums of its rows.
    ///
    /// The salt is hashed whole: nothing else binds the bytes that the keys replace.
    fn hash_and_sum(
        &self,
        part: &Range<usize>,
        salt: &Salt,
        leaves: &dyn Leaves,
    ) -> (Vec<Sponge>, Vec<Sums>) {
        let mut hashes = vec![self.hashes().start(Domain::Com1); part.len()];
        for (hash, e) in hashes.iter_mut().zip(part.clone()) {
            hash.absorb(&[e as u8]).absorb(salt.as_bytes());
        }
        let sums = Sums::of_leaves(self.set, self.backend, part, salt, leaves, &mut hashes);
        (hashes, sums)
    }

    /// Each `com1_e` of `part`, whose hash ends with that repetition's `delta`.
    fn com1(
        &self,
        out: &mut Committed,
        part: &Range<usize>,
        mut hashes: Vec<Sponge>,
        delta: &[u8],
    ) {
        absorb_each(&mut hashes, delta);
        finish_each(&hashes, self.pieces(&mut out.com1, part));
    }

    /// The weighted sums of repetition `e`, and its `r`.
    fn weigh(&self, out: &mut Committed, e: usize, sums: &Sums, r: u32) {
        let (n, kappa) = (self.set.problem.n, self.set.problem.k.size());
        let (x, last) = self.piece(&mut out.x_and_r, e).split_at_mut(n * kappa);
        sums.weighted(x, self.piece(&mut out.u, e));
        last.copy_from_slice(&r.to_le_bytes()[..kappa]);
    }

    /// Each repetition's vector of all `Q_i(v, r)`.
    fn evaluate(&self, v_and_r: &[u8]) -> Secret {
        let (seed_eq, y) = self.pk.split_at(2 * self.set.problem.seed_len());
        let equations = Equations::new(self.set.problem, self.backend, seed_eq);
        equations.evaluate(Threads::for_shape(self.set.shape()), y, v_and_r)
    }

    /// Adds `Γ z` to `alpha`, for each such pair. Γ has m columns and λ bits in each, and each
    /// repetition has its own.
    fn add_gamma_times(&self, com1: &[u8], pairs: &mut [(&mut [u8], &[u8])]) {
        let problem = self.set.problem;
        let (len, z_len) = (problem.seed_len(), problem.x_len());
        for some in budget::parts(self.set.tau, GAMMAS) {
            let seeds = [Part::pieces(&com1[some.start * 2 * len..], 2 * len)];
            let gammas =
                self.hashes().xof_each(Domain::Gamma, &seeds, some.len(), len * problem.m());
            for (e, gamma) in some.zip(gammas.chunks_exact(len * problem.m())) {
                for (alpha, z) in pairs.iter_mut() {
                    let z = &z[e * z_len..][..z_len];
                    problem.k.add_product(self.backend, self.piece(alpha, e), gamma, z);
                }
            }
        }
    }

    fn presig_id(&self, com1: &[u8], alpha0: &[u8], alpha1: &[u8]) -> Vec<u8> {
        let (hashes, len) = (self.hashes(), self.set.problem.seed_len());
        let pairs = alpha0.chunks_exact(len).zip(alpha1.chunks_exact(len));
        let alphas: Vec<_> = pairs.flat_map(<[&[u8]; 2]>::from).collect();
        let com2 = hashes.digest(Domain::Com2, &alphas);
        hashes.digest(Domain::PresigId, &[self.pk, com1, &com2])
    }

    fn sig_id(&self, presig_id: &[u8], message: Message<'_>) -> Vec<u8> {
        let msg_hash = self.hashes().digest(Domain::Message, message);
        self.hashes().digest(Domain::SigId, &[presig_id, &msg_hash])
    }

    fn hashes(&self) -> Hashes {
        Hashes { backend: self.backend, seed_len: self.set.problem.seed_len() }
    }

    /// What belongs to `part`, of a string that has a piece for each repetition.
    fn pieces<'s>(&self, all: &'s mut [u8], part: &Range<usize>) -> &'s mut [u8] {
        let len = all.len() / self.set.tau;
        &mut all[part.start * len..part.end * len]
    }

    fn piece<'s>(&self, all: &'s mut [u8], e: usize) -> &'s mut [u8] {
        self.pieces(all, &(e..e + 1))
    }
}
