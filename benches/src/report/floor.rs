//! The time of the work that a level-1 VOLE signature cannot avoid, at this machine's best rates.
//!
//! Constraints of AES and Rain, the fold and the transposition count as free, so it is a low
//! estimate.

use std::hint::black_box;

use getrandom::SysRng;
use mpcith::proof::study::{Row, Workload};
use mpcith::signature::Signer;
use mpcith::{AnySignature, Backend, Scheme, sdith_v3};
use mpcith_commit::Shape;
use mpcith_field::Secret;
use mpcith_field::gf2::Field;
use mpcith_symmetric::keccak::{Mode, Sponge, absorb_each};
use mpcith_symmetric::prg::{Counter, Prg};
use mpcith_symmetric::rijndael::Schedules;

use crate::Result;
use crate::local::steady_us;

const RATE: usize = Mode::SHAKE128.rate();

/// How often each primitive is needed, or the nanoseconds that each takes.
#[derive(Default)]
pub struct Primitives {
    pub aes_blocks: f64,
    /// As a cost, this includes two blocks under the new key.
    pub key_schedules: f64,
    /// Keccak permutations that can run side by side, and those that cannot.
    pub parallel_permutations: f64,
    pub serial_permutations: f64,
    /// Carry-less products of 64 by 64 bits.
    pub products: f64,
}

impl Primitives {
    /// The costs, on data in the first level cache.
    pub fn measure() -> Self {
        let backend = Backend::detect();
        let ns = |count: usize, work: &mut dyn FnMut()| {
            steady_us(1, || (0..10).for_each(|_| work())) * 100.0 / count as f64
        };
        let (input, mut out) = (Secret::<u8>::zeroed(96 * RATE), Secret::zeroed(1024 * 16));
        let schedule = Schedules::new(backend, &[0; 16], 16, 16);
        let prg = Prg::new(backend, 16, Counter::Tweaked, &[0; 16], 32);
        let mut sponges = vec![Sponge::new(backend, Mode::SHAKE128); 8];
        let aes_blocks = ns(1024, &mut || schedule.cipher(0).encrypt(&mut out));
        let field = Field::new(backend, 16);
        Self {
            aes_blocks,
            key_schedules: ns(512, &mut || prg.expand(&input[..512 * 16], &mut out, 32)),
            parallel_permutations: ns(96, &mut || absorb_each(&mut sponges, &input)),
            serial_permutations: ns(96, &mut || _ = sponges[0].absorb(&input)),
            products: ns(input.len() / 4, &mut || _ = black_box(field.dot(&input, &input, 16))),
        }
    }

    /// The lower of each cost.
    pub fn lowest(&self, other: &Self) -> Self {
        Self {
            aes_blocks: self.aes_blocks.min(other.aes_blocks),
            key_schedules: self.key_schedules.min(other.key_schedules),
            parallel_permutations: self.parallel_permutations.min(other.parallel_permutations),
            serial_permutations: self.serial_permutations.min(other.serial_permutations),
            products: self.products.min(other.products),
        }
    }

    /// What a new key adds to the cost of the blocks under it.
    pub fn new_key(&self) -> f64 {
        self.key_schedules - 2.0 * self.aes_blocks
    }

    /// The counts for one signature, if the scheme is a level-1 set of the VOLE engine or of MQOM.
    pub fn count(scheme: Scheme) -> Result<Option<Self>> {
        if let Some(counts) = crate::floor_mqom::count(scheme) {
            return Ok(Some(counts));
        }
        if let (1, Some(set)) = (scheme.level(), sdith_v3::Figures::of(scheme)) {
            return Self::of_sdith_v3(scheme, set).map(Some);
        }
        let (1, Some(row), Some(workload)) =
            (scheme.level(), Row::of(scheme), Workload::of(scheme))
        else {
            return Ok(None);
        };
        let (shape, witness) = (Shape::new(16, row.tau, 128 - row.w)?, workload.witness_len());
        let (leaves, is_v3) = (shape.leaves() as f64, scheme.family() == "faest-v3");
        let (stream, corrected) = match is_v3 {
            true => (witness + (10 * shape.depth(0)).div_ceil(8), witness),
            false => (witness + 16 * row.degree + 2, witness + 16 * row.degree + 2),
        };

        // For each leaf: an inner node, the leaf's seed and commitment, and its stream.
        let is_em = scheme.name().contains("-em-");
        let (blocks, keys, hashes, products, commitment) = match scheme.family() {
            "faest-ht" => (1 + 3, 0, 0.0, 0.0, 32.0),
            "faest-v2" | "faest-v3" if is_em => (2 + 2, 2, 0.0, 0.0, 32.0),
            "faest-v2" | "faest-v3" => (2 + 4, 2, 0.0, 12.0, 48.0),
            _ => (2, 1, 1.0, 0.0, 32.0),
        };
        let mut counts = Self {
            aes_blocks: leaves * (blocks + stream.div_ceil(16)) as f64,
            key_schedules: leaves * f64::from(keys + 1),
            parallel_permutations: leaves * (hashes + commitment / RATE as f64),
            serial_permutations: ((row.tau - 1) * corrected + witness) as f64 / RATE as f64,
            products: leaves * products,
        };
        if is_v3 {
            // Both labels of each of 312 gates.
            counts.parallel_permutations += 624.0;
        } else {
            counts.serial_permutations += (128 * 18) as f64 / RATE as f64;
        }
        if row.t_open.is_some() {
            counts.parallel_permutations += median_tries(scheme)?;
        }
        if scheme.family() == "kumquat" {
            let unknowns =
                if scheme.name().starts_with("kumquat-2-") { 8 * witness } else { witness };
            let coefficients = (unknowns * (unknowns + 1) / 2 * witness.div_ceil(16)) as f64;
            counts.aes_blocks += coefficients;
            counts.products += 4.0 * coefficients;
        }
        Ok(Some(counts))
    }

    /// The multiplexer's upper levels and the product with `M` count as free too.
    fn of_sdith_v3(scheme: Scheme, set: sdith_v3::Figures) -> Result<Self> {
        // The columns of `H'`, and the bytes of a stream and of the consistency check.
        let (columns, stream, check) = (9928.0, 143.0, 18.0);
        let by_cipher = scheme.name().ends_with("-cipherpow");
        let (tau, leaves) = (set.tau as f64, (set.tau << set.depth) as f64);
        // `h_com`, `h_aux`, `M`, `h_lines`, and the 60 elements of `γ` and `γ'`.
        let serial_bytes = tau * 32.0
            + (tau - 1.0) * stream
            + 8.0 * check * (stream - check)
            + 8.0 * check * 16.0
            + 60.0 * 16.0;
        // A leaf has an inner node, a commitment and a stream, the last two under one key.
        let mut counts = Self {
            aes_blocks: leaves * (2.0 + 2.0 + 9.0) + columns * 4.0,
            key_schedules: leaves * 2.0,
            parallel_permutations: leaves * 32.0 / RATE as f64,
            serial_permutations: serial_bytes / RATE as f64,
            // Three whole elements of each column, and one of a single word.
            products: columns * (3.0 * 4.0 + 2.0),
        };
        match by_cipher {
            true => counts.aes_blocks += 2.0 * median_tries(scheme)?,
            false => counts.parallel_permutations += median_tries(scheme)?,
        }
        Ok(counts)
    }

    /// The microseconds of these counts at those costs.
    pub fn floor_us(&self, costs: &Self) -> f64 {
        (self.aes_blocks * costs.aes_blocks
            + self.key_schedules * costs.new_key()
            + self.parallel_permutations * costs.parallel_permutations
            + self.serial_permutations * costs.serial_permutations
            + self.products * costs.products)
            / 1e3
    }
}

/// The counter ends the signature, and is one less than the tries.
fn median_tries(scheme: Scheme) -> Result<f64> {
    let key = scheme.generate_key(&mut SysRng)?;
    let counter = |message: u8| {
        let signature: AnySignature = key.sign(&[message]);
        u32::from_le_bytes(*signature.as_bytes().last_chunk().expect("it has a counter"))
    };
    let mut counters: Vec<_> = (0..101).map(counter).collect();
    Ok(f64::from(*counters.select_nth_unstable(50).1 + 1))
}
