//! The figures behind `mpcith-sign params`. This is not a stable interface.

use alloc::{sync::Arc, vec::Vec};

use mpcith_commit::Bavc;
pub use mpcith_commit::SAMPLES;
use mpcith_field::Secret;
use mpcith_symmetric::keccak::{Mode, SingleHash};
use mpcith_voleith::Admitted;
use mpcith_voleith::messages::Witness;

use super::parameters::HEADER_LEN;
use super::{Commitment, Constraints, Error, Parameters, Statement, Values};
use crate::Scheme;
use crate::families::faest::Parts;
use crate::families::faest::strings::SignerCoins;

/// The row of a registered VOLE-in-the-Head set.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub lambda: usize,
    pub tau: usize,
    /// The grinding bits, which the verifier requires to be zero.
    pub w: usize,
    /// For an interleaved tree.
    pub t_open: Option<usize>,
    pub degree: usize,
}

impl Row {
    /// `None` for the schemes of other engines.
    pub fn of(scheme: Scheme) -> Option<Self> {
        let Parts { version, function, .. } = Parts::of(scheme)?;
        let (shape, lambda) = (version.trees.shape, 8 * version.trees.shape.seed_len());
        Some(Self {
            lambda,
            tau: shape.vectors(),
            w: lambda - shape.bits(),
            t_open: version.trees.t_open,
            degree: function.dimensions().degree,
        })
    }
}

/// The seeds that a prover expands.
pub fn leaves(parameters: &Parameters) -> usize {
    parameters.shape().leaves()
}

/// For each T_open from zero on, the share of challenges whose opening fits it, in the sample by
/// which [`Parameters::bavc`] judges. It ends at the first that all fit.
pub fn fitting_shares(parameters: &Parameters) -> Vec<f64> {
    let (shape, mut counts) = (parameters.shape(), Vec::new());
    for hidden in shape.samples().take(SAMPLES) {
        let nodes = Bavc::nodes_needed(shape, &hidden);
        counts.resize(counts.len().max(nodes + 1), 0);
        counts[nodes] += 1;
    }
    let cumulative = |sum: &mut usize, count| {
        *sum += count;
        Some(*sum as f64 / SAMPLES as f64)
    };
    counts.into_iter().scan(0, cumulative).collect()
}

/// A statement and its witness, to be sized and timed at any point.
pub struct Workload {
    statement: Arc<dyn Statement>,
    witness: Witness,
    degree: usize,
}

/// For each byte, a product of its first bits.
struct StandIn {
    witness_len: usize,
    degree: usize,
}

impl Statement for StandIn {
    fn witness_len(&self) -> usize {
        self.witness_len
    }

    fn constrain(&self, witness: &Values, cs: &mut Constraints) {
        let factor = |i: usize| witness.select((i % 8..witness.len()).step_by(8));
        let product = (1..self.degree).fold(factor(0), |p, i| p * factor(i));
        cs.require_zero("product", &product);
    }
}

impl Workload {
    /// The statement of a registered VOLE-in-the-Head set, for a key that everyone knows.
    pub fn of(scheme: Scheme) -> Option<Self> {
        let parts = Parts::of(scheme)?;
        let mut coins = SingleHash::new(Mode::SHAKE128).reader();
        let (statement, witness) = parts.instance(scheme.backend(), &mut |out| coins.read(out));
        Some(Self { statement, witness, degree: parts.function.dimensions().degree })
    }

    /// A statement of these dimensions with one constraint per byte, if they are within the caps.
    pub fn stand_in(witness_len: usize, degree: usize) -> Result<Self, Error> {
        Admitted::check_witness_len(witness_len)?;
        let degree = Admitted::proof_degree(degree)?;
        let statement = Arc::new(StandIn { witness_len, degree });
        Ok(Self { statement, witness: Witness(Secret::zeroed(witness_len)), degree })
    }

    pub fn witness_len(&self) -> usize {
        self.witness.0.len()
    }

    pub fn degree(&self) -> usize {
        self.degree
    }

    /// What [`Parameters::proof_len`] gives for a statement of these dimensions.
    pub fn proof_len(&self, parameters: &Parameters) -> usize {
        HEADER_LEN + parameters.faest(self.witness_len(), self.degree).layout().len()
    }

    /// The length in the papers' formats, which have no header, and no counter unless they grind.
    pub fn signature_len(&self, parameters: &Parameters) -> usize {
        let grinds = parameters.w > 0 || parameters.commitment == Commitment::Bavc;
        self.proof_len(parameters) - HEADER_LEN - if grinds { 0 } else { 4 }
    }

    /// A signature of `message`, made as a scheme would: without hashing or checking the statement.
    /// Its last four bytes are the counter, which is one less than the tries.
    pub fn sign(&self, parameters: &Parameters, message: u32) -> Vec<u8> {
        let faest = parameters.faest(self.witness_len(), self.degree);
        let mu = faest.hashes.mu(&[], &[&message.to_le_bytes()]);
        faest.sign(&*self.statement, &self.witness, &mu, SignerCoins { key: &[], rho: &[] })
    }

    pub fn verify(&self, parameters: &Parameters, message: u32, signature: &[u8]) -> bool {
        let faest = parameters.faest(self.witness_len(), self.degree);
        let mu = faest.hashes.mu(&[], &[&message.to_le_bytes()]);
        faest.verify(&*self.statement, &mu, signature).is_ok()
    }
}
