//! Pseudorandom secret sharing (Cramer, Damgård and Ishai, TCC 2005).
//!
//! For each set S of f members there is a key that everybody outside S holds. Let g_S be the
//! polynomial of degree f that is 1 at 0 and 0 on S. The sum over S of g_S times the key's stream
//! is then a sharing that each member can evaluate at its own point, and whose value no f know.

use mpcith_field::ct::declassify_slice;
use mpcith_field::{Backend, Secret};
use mpcith_xmss::field::Fp;
use mpcith_xmss::prf::digest;
use mpcith_xmss::vector::add_combination;
use zeroize::Zeroizing;

use crate::error::{Error, Result};
use crate::quorum::{MAX_MEMBERS, Quorum, contains, subsets};
use crate::record::{seal, unseal};
use crate::shamir::{basis, point};
use crate::stream::{Streams, TILE};

/// Names one random vector. Everybody who uses the same label gets shares of the same vector.
pub(crate) type Label = [u8; 32];

const WHAT: &str = "the share file";

/// A member's whole secret. A dealer is "member 0": it holds every key, and its share of anything
/// is the value itself.
#[derive(Clone)]
pub struct Keys {
    pub(crate) quorum: Quorum,
    pub(crate) me: usize,
    pub(crate) backend: Backend,
    /// One for each of [`held`].
    pub(crate) keys: Secret<[u8; 32]>,
    pub(crate) weights: Vec<Fp>,
}

/// The sets whose keys a member holds.
pub(crate) fn held(quorum: Quorum, member: usize) -> impl Iterator<Item = u32> + Clone {
    subsets(quorum.n, quorum.f).filter(move |&set| !contains(set, member))
}

/// g_S at a member's point.
pub(crate) fn weight(set: u32, member: usize) -> Fp {
    basis((1..=MAX_MEMBERS).filter(|&root| contains(set, root)), 0, member)
}

/// What holders compare, to see that they have the same keys.
pub(crate) fn commitments(keys: &[[u8; 32]]) -> Vec<[u8; 32]> {
    let mut commitments: Vec<_> =
        keys.iter().map(|key| digest("commitment to a key", &[key])).collect();
    declassify_slice(&mut commitments, "hashes of random keys, announced to all");
    commitments
}

/// The id of the generation that has these commitments, in the order of their sets.
pub(crate) fn generation_id<'a>(commitments: impl Iterator<Item = &'a [u8; 32]>) -> [u8; 32] {
    digest("generation", &commitments.map(|commitment| &commitment[..]).collect::<Vec<_>>())
}

impl Keys {
    pub(crate) fn new(quorum: Quorum, me: usize, backend: Backend, keys: Secret<[u8; 32]>) -> Self {
        let weights = held(quorum, me).map(|set| weight(set, me)).collect();
        Self { quorum, me, backend, keys, weights }
    }

    /// The member whose keys these are.
    pub fn member(&self) -> usize {
        self.me
    }

    /// Shares, of degree f, of `len` random values.
    pub(crate) fn random(&self, label: &Label, len: usize) -> Secret<Fp> {
        let mut shares = Secret::zeroed(len);
        self.add_powers(label, 0..1, &mut shares);
        shares
    }

    /// Adds a sharing of zero that is otherwise uniform among those of that degree, as far as f
    /// members can tell. It is independent of [`Self::random`] under the same label.
    pub(crate) fn add_zero(&self, label: &Label, degree: usize, shares: &mut [Fp]) {
        self.add_powers(label, 1..degree - self.quorum.f + 1, shares);
        #[cfg(test)]
        crate::tests::note_mask(self.me, label, shares);
    }

    /// One element of stream `power` of the key at that place, with no weight.
    pub(crate) fn output(&self, key: usize, label: &Label, power: usize, element: usize) -> Fp {
        let alone =
            Self { me: 1, keys: self.keys[key..=key].into(), weights: vec![Fp::ONE], ..*self };
        let mut stream = Secret::zeroed(element + 1);
        alone.add_powers(label, power..power + 1, &mut stream);
        stream[element]
    }

    /// Adds x^l g_S(x) times stream l of key S, for each of the powers l.
    fn add_powers(&self, label: &Label, powers: core::ops::Range<usize>, shares: &mut [Fp]) {
        if powers.is_empty() {
            return;
        }
        let derive = |key: &[u8; 32]| {
            Streams::new(self.backend, &Zeroizing::new(digest("stream key", &[key, label])))
        };
        let streams: Vec<_> = self.keys.iter().map(derive).collect();
        let mut terms = vec![];
        for (streams, &weight) in streams.iter().zip(&self.weights) {
            let term = |l: usize| (weight * point(self.me).pow(l as u32), streams.get(l));
            terms.extend(powers.clone().map(term));
        }
        let (mut bytes, mut words) = (Secret::zeroed(4 * TILE), Secret::zeroed(4 * TILE));
        for shares in shares.chunks_mut(TILE) {
            for terms in terms.chunks_mut(4) {
                let mut read = [(Fp::ZERO, &[][..]); 4];
                let rows = words.chunks_exact_mut(shares.len());
                for (((weight, stream), row), read) in terms.iter_mut().zip(rows).zip(&mut read) {
                    stream.read(&mut bytes, row);
                    *read = (*weight, row);
                }
                add_combination(self.backend, shares, &read[..terms.len()]);
            }
        }
    }

    /// A versioned format, with a checksum that ties it to the generation `id`.
    pub fn to_bytes(&self, id: &[u8; 32]) -> Zeroizing<Vec<u8>> {
        let sizes = [self.quorum.n, self.quorum.f, self.quorum.q, self.me].map(|x| x as u8);
        seal(WHAT, &[id, &sizes, self.keys.as_flattened()])
    }

    /// Undoes [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8], id: &[u8; 32], backend: Backend) -> Result<Self> {
        let parse = |body: &[u8]| {
            let (sizes, keys) = body.strip_prefix(id)?.split_first_chunk()?;
            let [n, f, q, me] = sizes.map(usize::from);
            let quorum = Quorum::new(n, f).and_then(|quorum| quorum.with_signers(q)).ok()?;
            let fits = (1..=n).contains(&me) && keys.len() == 32 * held(quorum, me).count();
            fits.then(|| Self::new(quorum, me, backend, keys.as_chunks().0.into()))
        };
        parse(unseal(WHAT, bytes)?).ok_or(Error::Damaged(WHAT))
    }
}
