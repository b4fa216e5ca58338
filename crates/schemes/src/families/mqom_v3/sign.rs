//! Signing and verifying, top to bottom.
//!
//! In each of τ repetitions the leaves commit the signer to the lines `x0 + r x` and `u0 + r u1`.
//! Along the first, an equation is `Q_i(x0 + r x, r) = z0_i + r z1_i`: the term in r² is gone just if
//! x solves it. A random matrix Γ batches the equations and the second line masks them, which gives
//! `alpha0 + r alpha1`. An opening lets the verifier evaluate all of that at the hidden leaf's point.
//!
//! The signer is cut where it first needs the message. The second part consumes the first, since two
//! openings of one tree give the key away.

use alloc::{boxed::Box, vec, vec::Vec};

use mpcith_commit::{Decommitment, Leaves, Roots, Salt, Threads};
use mpcith_field::bits::xor_into;
use mpcith_field::{Backend, Secret, ct, expect_heap};
use mpcith_symmetric::keccak::{Part, Sponge, absorb_each, finish_each};

use super::equations::{Equations, Gradients};
use super::fields::{Factor, LINE, Lanes};
use super::grinding::Grinding;
use super::hashes::{Domain, Hashes};
use super::parameters::Set;
use super::rows::{Sums, point};
use super::signature::Signature;
use crate::algorithm::{Invalid, Message};

/// About the heap that a batch of leaves takes.
const WORKING_SET: usize = 384 << 10;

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
    decommitment: Box<dyn Decommitment>,
    delta: Secret,
    alpha1: Secret,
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
        let (set, lanes) = (self.set, self.lanes());
        expect_heap(WORKING_SET);

        // Correlated trees add up to δ, the start of x. So that part of Δ = x + Σ x̄_i is zero.
        let (offset, rest_of_x) = x.split_at(set.zeros_of_delta());
        let roots = Roots::new(&Secret::concat(&[mseed, offset]));
        let decommitment =
            self.set.trees(self.backend).commit(roots, &salt).expect("these are its roots");
        let (hashes, sums) = self.hash_and_sum(&salt, &*decommitment);
        let (totals_x, u1): (Vec<_>, Vec<_>) = sums.iter().map(Sums::totals).unzip();
        let mut delta = Secret::concat(&vec![rest_of_x; set.tau]);
        for (delta, total) in delta.chunks_exact_mut(rest_of_x.len()).zip(totals_x) {
            xor_into(delta, &total[offset.len()..]);
        }
        let com1 = self.com1(hashes, &delta);

        // z0_i = Q_i(x0, 0) and z1_i = c_i · x0.
        let (x0_and_zero, u0) = self.weighted(&sums, &vec![0; set.tau]);
        let z0 = self.evaluate(&x0_and_zero);
        let z1 = gradients.times(lanes, &x0_and_zero[..set.problem.n * LINE]);

        // alpha0 = u0 + Γ z0 and alpha1 = u1 + Γ z1.
        let (mut alpha0, mut alpha1) = (u0, lanes.spread(&Secret::concat(&u1)));
        let gamma = self.gamma(&com1);
        Factor::new(lanes, &z0).add_product(&mut alpha0, &gamma);
        Factor::new(lanes, &z1).add_product(&mut alpha1, &gamma);
        let (alpha0, alpha1) = (lanes.gather(&alpha0), lanes.gather(&alpha1));

        let presig_id = self.presig_id(&com1, &alpha0, &alpha1);
        Presignature { presig_id, salt, decommitment, delta, alpha1 }
    }

    /// The second part of signing.
    pub fn finish(&self, presignature: Presignature, message: Message<'_>) -> Vec<u8> {
        let Presignature { presig_id, salt, decommitment, delta, alpha1 } = presignature;
        let mut sig_id = self.sig_id(&presig_id, message);
        ct::declassify_slice(&mut sig_id, "sig_id is in the signature");

        let grinding = Grinding::new(self.set, self.hashes(), &sig_id);
        let (nonce, hidden) = grinding.search(&*self.set.trees(self.backend));
        let (opening, _) = decommitment.open(&hidden).expect("grinding has found that they fit");

        let (delta, alpha1) = (delta.to_vec(), alpha1.to_vec());
        let mut signature =
            Signature { sig_id, salt, nonce, opening, delta, alpha1 }.encode(self.set);
        ct::declassify_slice(&mut signature, "this is the signature");
        signature
    }

    /// `signature` may have any length.
    pub fn verify(&self, message: Message<'_>, signature: &[u8]) -> Result<(), Invalid> {
        let (set, lanes) = (self.set, self.lanes());
        let Signature { sig_id, salt, nonce, opening, delta, alpha1 } =
            Signature::decode(set, signature).ok_or(Invalid)?;

        // Any nonce is valid that passes, and whose leaves fit an opening.
        let hidden = Grinding::new(set, self.hashes(), &sig_id).check(nonce).ok_or(Invalid)?;
        expect_heap(WORKING_SET);
        let leaves =
            self.set.trees(self.backend).reconstruct(&salt, &hidden, &opening).or(Err(Invalid))?;
        let (hashes, mut sums) = self.hash_and_sum(&salt, &*leaves);
        let com1 = self.com1(hashes, &delta);

        // vx = r Δ + Σ (r + ω_i) x̄_i and vu = Σ (r + ω_i) ū_i, which are x0 + r x and u0 + r u1.
        let r: Vec<_> = hidden.iter().map(|&index| point(index)).collect();
        for ((sums, &r), delta) in sums.iter_mut().zip(&r).zip(delta.chunks_exact(set.delta_len()))
        {
            sums.shift(r, delta);
        }
        let (vx_and_r, vu) = self.weighted(&sums, &r);
        let vz = self.evaluate(&vx_and_r);

        // alpha0 = vu + Γ vz + r alpha1.
        let (mut alpha0, r) = (vu, &vx_and_r[set.problem.n * LINE..]);
        Factor::new(lanes, &vz).add_product(&mut alpha0, &self.gamma(&com1));
        Factor::new(lanes, r).add_product(&mut alpha0, &lanes.spread(&alpha1));

        let presig_id = self.presig_id(&com1, &lanes.gather(&alpha0), &alpha1);
        if self.sig_id(&presig_id, message) == sig_id { Ok(()) } else { Err(Invalid) }
    }
}

/// The steps that the signer and the verifier share, in their order.
impl Mqom<'_> {
    /// For each repetition e, a hash of `e ‖ salt ‖ its leaf commitments`, and the sums of its rows.
    ///
    /// The salt is hashed whole: nothing else binds the bytes that the keys replace.
    fn hash_and_sum(&self, salt: &Salt, leaves: &dyn Leaves) -> (Vec<Sponge>, Vec<Sums>) {
        let mut hashes = vec![self.hashes().start(Domain::Com1); self.set.tau];
        for (hash, e) in hashes.iter_mut().zip(0..) {
            hash.absorb(&[e]).absorb(salt.as_bytes());
        }
        let sums = Sums::of_leaves(self.set, self.backend, salt, leaves, &mut hashes);
        (hashes, sums)
    }

    /// Each `com1_e`, whose hash ends with that repetition's `delta`.
    fn com1(&self, mut hashes: Vec<Sponge>, delta: &[u8]) -> Vec<u8> {
        let mut com1 = vec![0; self.set.tau * 2 * self.set.problem.seed_len()];
        absorb_each(&mut hashes, delta);
        finish_each(&hashes, &mut com1);
        com1
    }

    /// The lines of `Σ ω_i x̄_i` and then of `r`; and those of `Σ ω_i ū_i`.
    fn weighted(&self, sums: &[Sums], r: &[u32]) -> (Secret, Secret) {
        let (problem, kappa) = (self.set.problem, self.set.problem.k.size());
        let (x_len, u_len) = ((problem.n + 1) * kappa, problem.seed_len());
        let [mut x, mut u] = [x_len, u_len].map(|len| Secret::zeroed(sums.len() * len));
        let outputs = x.chunks_exact_mut(x_len).zip(u.chunks_exact_mut(u_len));
        for ((sums, r), (x, u)) in sums.iter().zip(r).zip(outputs) {
            let (x, last) = x.split_at_mut(problem.n * kappa);
            sums.weighted(x, u);
            last.copy_from_slice(&r.to_le_bytes()[..kappa]);
        }
        (self.lanes().spread(&x), self.lanes().spread(&u))
    }

    /// The lines of each `Q_i(v, r)`.
    fn evaluate(&self, v_and_r: &[u8]) -> Secret {
        let (seed_eq, y) = self.pk.split_at(2 * self.set.problem.seed_len());
        let equations = Equations::new(self.set.problem, self.backend, seed_eq);
        equations.evaluate(Threads::for_shape(self.set.shape()), self.lanes(), y, v_and_r)
    }

    /// The lines of Γ, which has m columns and λ bits in each. Each repetition has its own.
    fn gamma(&self, com1: &[u8]) -> Secret {
        let (problem, len) = (self.set.problem, self.set.problem.seed_len());
        let parts = [Part::pieces(com1, 2 * len)];
        let gamma = self.hashes().xof_each(Domain::Gamma, &parts, self.set.tau, len * problem.m());
        self.lanes().spread_matrices(&gamma, len / problem.k.size())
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

    fn lanes(&self) -> Lanes {
        Lanes::new(self.backend, self.set.problem.k, self.set.tau)
    }
}
