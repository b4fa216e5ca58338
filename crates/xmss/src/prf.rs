//! Everything that is derived with SHAKE128.

use mpcith_field::{Backend, Secret};
use mpcith_symmetric::keccak::{Mode, Output, Part, Sponge};
use shake::{ExtendableOutput, Shake128, Update, XofReader};
use zeroize::Zeroizing;

use crate::field::Fp;
use crate::hash::Hasher;
use crate::vector;

/// leanSig's domain separator. Deriving secrets its way reproduces its signatures.
const LEANSIG: u128 = 0xaeae22ff_0001faff_21af1200_0111ff00;

fn xof(label: &str, parts: &[&[u8]]) -> impl XofReader {
    let mut state = Shake128::default();
    for part in [b"mpcith-xmss v1", label.as_bytes()].iter().chain(parts) {
        state.update(&(part.len() as u64).to_le_bytes());
        state.update(part);
    }
    state.finalize_xof()
}

/// A hash of a label and of parts, each framed by its length.
pub fn digest(label: &str, parts: &[&[u8]]) -> [u8; 32] {
    let mut digest = [0; 32];
    xof(label, parts).read(&mut digest);
    digest
}

/// [`digest`], with elements for output.
pub fn expand(label: &str, parts: &[&[u8]], out: &mut [Fp]) {
    let (mut reader, mut bytes) = (xof(label, parts), Zeroizing::new([0; 16]));
    for element in out {
        reader.read(&mut *bytes);
        *element = Fp::from_u128(u128::from_be_bytes(*bytes));
    }
}

/// Fills `out` with `len` elements from each of `prefix || counter`, counting from `first`.
pub fn expand_many(backend: Backend, prefix: &[&[u8]], first: u64, len: usize, out: &mut [Fp]) {
    let counters: Vec<_> = (first..).take(out.len() / len).map(u64::to_be_bytes).collect();
    let mut bytes = Secret::zeroed(16 * out.len());
    Sponge::new(backend, Mode::SHAKE128)
        .absorb(&LEANSIG.to_be_bytes())
        .absorb_all(prefix)
        .finish_many(
            &[Part::pieces(counters.as_flattened(), 8)],
            Output::pieces(&mut bytes, 16 * len),
        );
    vector::from_wide_bytes(backend, &bytes, out);
}

/// The starts of all chains of the epochs from `first` on.
pub(crate) fn chain_starts(hasher: &Hasher, seed: &[u8], first: u32, out: &mut [Fp]) {
    let params = hasher.params();
    for (out, epoch) in out.chunks_mut(params.chains * params.digest).zip(first..=u32::MAX) {
        expand_many(hasher.backend, &[&[0], seed, &epoch.to_be_bytes()], 0, params.digest, out);
    }
}

/// The values of rho from try number `first` on.
pub(crate) fn rho(
    hasher: &Hasher,
    seed: &[u8],
    epoch: u32,
    message: &[u8; 32],
    first: u64,
    out: &mut [Fp],
) {
    expand_many(
        hasher.backend,
        &[&[1], seed, &epoch.to_be_bytes(), message],
        first,
        hasher.params().rho,
        out,
    );
}
