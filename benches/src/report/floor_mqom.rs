//! The work that a level-1 signature of MQOM v3 cannot avoid. Sums count as free.

use mpcith::Scheme;
use mpcith::mqom_v3::Figures;
use mpcith_symmetric::keccak::Mode;

use crate::floor::Primitives;

/// The counts for one signature, if the scheme is a level-1 set of MQOM v3.
pub fn count(scheme: Scheme) -> Option<Primitives> {
    let figures = Figures::of(scheme).filter(|_| scheme.level() == 1)?;
    let Figures { tau, depth, t_open, n, m, kappa, .. } = figures;
    let (leaves, coefficients) = (tau << depth, m * (n * (n + 1) / 2 + n));
    let blocks = |bytes: usize| bytes as f64 / Mode::SHAKE128.rate() as f64;
    // A product in GF(2^16) is three of bytes.
    let byte_products = tau * m * n * (n + 1) / 2 * if kappa == 2 { 3 } else { 1 };
    Some(Primitives {
        // For each leaf: one in the tree, two for its commitment and three for its row. Then the
        // equations, and two for each nonce.
        aes_blocks: (6 * leaves + coefficients * kappa / 16) as f64 + 2.0 * figures.tries(),
        key_schedules: (m + if t_open.is_some() { leaves } else { tau * (depth + 5) }) as f64,
        // The leaf commitments, and each Γ.
        parallel_permutations: blocks(32 * leaves) + blocks(tau * 16 * m),
        // `com2` and `presig_id`.
        serial_permutations: blocks(2 * 32 * tau),
        // With GFNI, 64 products of bytes take about as long as two carry-less ones.
        products: byte_products as f64 / 32.0,
    })
}
