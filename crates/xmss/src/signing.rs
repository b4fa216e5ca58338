//! The single signer.

use core::fmt;
use core::ops::RangeInclusive;

use mpcith_field::ct::{self, declassify_slice};
use mpcith_field::{Backend, Secret};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::chain::{Chains, starts, walk};
use crate::encode::Encoder;
use crate::field::{self, Fp};
use crate::hash::Hasher;
use crate::poseidon::{COLUMNS, Clear};
use crate::scheme::PARAMETER_LEN;
use crate::tree::{Storage, Tree};
use crate::{Error, Scheme, Signature, VerifyingKey, prf};

/// The tree stays in memory, at 64 bytes an epoch.
pub(crate) const MAX_EPOCHS: u64 = 1 << 24;
const MAGIC: &[u8] = b"mpcith-xmss-key";
const VERSION: u8 = 1;

/// A secret key and its state: the first epoch that it may still sign in.
///
/// **Two messages signed in one epoch let anyone forge.** The key therefore only moves forward and
/// cannot be cloned. It cannot see copies of its bytes: before a signature leaves the process,
/// durably store either [`to_bytes`](Self::to_bytes), or [`next_epoch`](Self::next_epoch) to
/// pass to [`advance_to`](Self::advance_to) after loading.
///
/// ```
/// use mpcith_xmss::{Error, Scheme, SigningKey};
/// # use rand_core::SeedableRng;
/// # let mut rng = rand_chacha::ChaCha20Rng::seed_from_u64(0);
///
/// let mut key = SigningKey::generate(Scheme::default(), 10..=13, &mut rng)?;
/// let stored_once = key.to_bytes();
/// key.sign_at(11, &[7; 32])?;
/// let stored_each_time = key.next_epoch();
///
/// // After a restart:
/// let mut key = SigningKey::from_bytes(&stored_once)?;
/// key.advance_to(stored_each_time);
/// assert_eq!((key.epochs(), key.next_epoch()), (10..=13, Some(12)));
/// assert_eq!(key.sign_at(11, &[8; 32]), Err(Error::EpochUsed(11)));
/// # Ok::<(), Error>(())
/// ```
pub struct SigningKey {
    public: VerifyingKey,
    seed: Secret,
    tree: Tree,
    nodes: Vec<Fp>,
    next: u64,
}

impl SigningKey {
    /// Makes a key for a window of at most 2^24 epochs, in time proportional to their number. The
    /// window can never be extended.
    pub fn generate<R: CryptoRng + ?Sized>(
        scheme: Scheme,
        epochs: RangeInclusive<u32>,
        rng: &mut R,
    ) -> Result<Self, Error> {
        let mut seed = Zeroizing::new([0; 32]);
        rng.fill_bytes(&mut *seed);
        let mut parameter = [Fp::ZERO; PARAMETER_LEN];
        prf::expand("parameter", &[&*seed], &mut parameter);
        declassify_slice(&mut parameter, "part of the public key");
        Self::from_seed(Hasher { scheme, parameter, backend: Backend::detect() }, epochs, &seed)
    }

    /// The key whose chains leanSig derives from this PRF key. It starts with no epoch used.
    #[doc(hidden)]
    pub fn from_seed(
        hasher: Hasher,
        epochs: RangeInclusive<u32>,
        seed: &[u8; 32],
    ) -> Result<Self, Error> {
        let params = hasher.params();
        let tree = Tree::new(hasher.scheme, epochs.clone())?;
        if tree.epoch_count() > MAX_EPOCHS {
            return Err(Error::WindowTooLong);
        }
        let mut nodes = vec![Fp::ZERO; tree.storage_len() as usize];
        let mut values = Secret::zeroed(COLUMNS * params.chains * params.digest);
        for first in epochs.clone().step_by(COLUMNS) {
            let count = COLUMNS.min((epochs.end() - first) as usize + 1) * params.chains;
            let values = &mut values[..count * params.digest];
            prf::chain_starts(&hasher, seed, first, values);
            let mut chains = Chains::new(&hasher, starts(hasher.scheme, first, values));
            for _ in 1..params.base {
                let Ok(()) = chains.step(count, &mut Clear);
            }
            chains.read(0, values);
            declassify_slice(values, "any signature of an epoch shows the ends of its chains");
            let Ok(()) = nodes.write(tree.position(0, first.into()), &hasher.leaves(first, values));
        }
        let mut padding_seed = prf::digest("padding seed", &[seed]);
        declassify_slice(&mut padding_seed, "it only gives nodes of the public tree");
        let Ok(root) = tree.build(&hasher, &padding_seed, &mut nodes);
        let (public, next) = (VerifyingKey::from_parts(hasher, root), (*epochs.start()).into());
        Ok(Self { public, seed: seed[..].into(), tree, nodes, next })
    }

    /// The window.
    pub fn epochs(&self) -> RangeInclusive<u32> {
        self.tree.epochs()
    }

    /// The first epoch that can still be signed in, or `None` when the key is used up.
    pub fn next_epoch(&self) -> Option<u32> {
        u32::try_from(self.next).ok().filter(|epoch| self.epochs().contains(epoch))
    }

    /// Gives up every epoch before `epoch`, or all of them for `None`. It never moves back.
    pub fn advance_to(&mut self, epoch: Option<u32>) {
        self.next = self.next.max(epoch.map_or(1 << 32, u64::from));
    }

    /// Signs in `epoch`, and gives up that epoch and all before it.
    pub fn sign_at(&mut self, epoch: u32, message: &[u8; 32]) -> Result<Signature, Error> {
        if !self.epochs().contains(&epoch) {
            return Err(Error::OutsideWindow(epoch));
        }
        if u64::from(epoch) < self.next {
            return Err(Error::EpochUsed(epoch));
        }
        let (hasher, params) = (self.public.hasher(), self.public.hasher().params());
        let rho = |first, out: &mut [Fp]| prf::rho(hasher, &self.seed, epoch, message, first, out);
        let word = Encoder::new(hasher, epoch, message).search(rho).ok_or(Error::NoEncoding)?;
        self.next = u64::from(epoch) + 1;

        let mut values = Secret::zeroed(params.chains * params.digest);
        prf::chain_starts(hasher, &self.seed, epoch, &mut values);
        let spans: Vec<_> = word.digits.iter().map(|&digit| 0..digit).collect();
        let Ok(()) = walk(hasher, epoch, &mut values, &spans, &mut Clear);
        declassify_slice(&mut values, "the signature");
        let Ok(path) = self.tree.path(epoch, &self.nodes);
        Ok(Signature { scheme: hasher.scheme, epoch, rho: word.rho, path, values: values.to_vec() })
    }

    /// The same key, computing with the given instructions.
    #[must_use]
    pub fn with_backend(mut self, backend: Backend) -> Self {
        self.public = self.public.with_backend(backend);
        self
    }

    /// The key, its state and its tree, not encrypted, in a versioned format with a checksum.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let name = self.public.scheme().name();
        let mut bytes = Zeroizing::new(Vec::with_capacity(256 + 4 * self.nodes.len()));
        bytes.extend([MAGIC, &[VERSION, name.len() as u8], name.as_bytes()].concat());
        bytes.extend(self.epochs().start().to_le_bytes());
        bytes.extend(self.epochs().end().to_le_bytes());
        bytes.extend(self.next.to_le_bytes());
        bytes.extend(&*self.seed);
        bytes.extend(self.public.to_bytes());
        field::encode(&self.nodes, &mut bytes);
        let checksum = prf::digest("checksum", &[&bytes]);
        bytes.extend(checksum);
        bytes
    }

    /// Undoes [`to_bytes`](Self::to_bytes). Bytes stored before the latest signature give a key
    /// that would sign in its epoch again.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (body, checksum) = bytes.split_last_chunk::<32>().ok_or(Error::DamagedKey)?;
        let fields = match body.strip_prefix(MAGIC) {
            Some([VERSION, fields @ ..]) => fields,
            Some([version, ..]) => return Err(Error::UnknownVersion(*version)),
            _ => return Err(Error::DamagedKey),
        };
        let intact = ct::equal(checksum, &prf::digest("checksum", &[body]));
        let intact = ct::declassify(intact, "whether the key loads");
        intact.then(|| Self::parse(fields)).flatten().ok_or(Error::DamagedKey)
    }

    fn parse(mut bytes: &[u8]) -> Option<Self> {
        let mut take = |len: usize| bytes.split_off(..len);
        let name_len = take(1)?[0];
        let scheme: Scheme = str::from_utf8(take(name_len.into())?).ok()?.parse().ok()?;
        let first = u32::from_le_bytes(take(4)?.try_into().ok()?);
        let last = u32::from_le_bytes(take(4)?.try_into().ok()?);
        let next = u64::from_le_bytes(take(8)?.try_into().ok()?);
        let seed = take(32)?.into();
        let public = VerifyingKey::from_bytes(scheme, take(scheme.public_key_len())?).ok()?;
        let (tree, nodes) = (Tree::new(scheme, first..=last).ok()?, field::decode(bytes)?);
        let fits = nodes.len() as u64 == tree.storage_len() && next >= first.into();
        fits.then_some(Self { public, seed, tree, nodes, next })
    }
}

impl signature::SignerMut<Signature> for SigningKey {
    /// Signs a 32-byte message in the next epoch.
    fn try_sign(&mut self, message: &[u8]) -> Result<Signature, signature::Error> {
        let wrong_length = Error::Length { expected: 32, found: message.len() };
        let message = message.try_into().map_err(|_| wrong_length)?;
        Ok(self.sign_at(self.next_epoch().ok_or(Error::UsedUp)?, message)?)
    }
}

impl AsRef<VerifyingKey> for SigningKey {
    fn as_ref(&self) -> &VerifyingKey {
        &self.public
    }
}

impl signature::KeypairRef for SigningKey {
    type VerifyingKey = VerifyingKey;
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey")
            .field("scheme", &self.public.scheme())
            .field("epochs", &self.epochs())
            .field("next_epoch", &self.next_epoch())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_core::SeedableRng;
    use signature::{SignerMut, Verifier};

    use super::*;

    pub fn key(scheme: &str, epochs: RangeInclusive<u32>) -> SigningKey {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        SigningKey::generate(scheme.parse().unwrap(), epochs, &mut rng).unwrap()
    }

    /// Pins the bytes of keys and signatures, on every back end.
    #[test]
    fn every_set_signs_at_the_end_of_its_lifetime_and_its_bytes_never_change() {
        for backend in Backend::code_paths() {
            let mut all = vec![];
            for scheme in Scheme::all() {
                let last = (scheme.lifetime() - 1) as u32;
                let hasher = Hasher { scheme, parameter: [Fp::ONE; 5], backend };
                let mut key = SigningKey::from_seed(hasher, last - 2..=last, &[7; 32]).unwrap();
                let bytes = key.sign_at(last, &[1; 32]).unwrap().to_bytes();
                let signature = Signature::from_bytes(scheme, last, &bytes).unwrap();
                assert!(key.public.verify(&[1; 32], &signature).is_ok(), "{scheme}");
                assert!(key.public.verify(&[2; 32], &signature).is_err(), "{scheme}");
                assert_eq!(key.next_epoch(), None);
                all.extend(bytes.iter().chain(key.to_bytes().iter()));
            }
            let digest = u128::from_be_bytes(*prf::digest("test", &[&all]).first_chunk().unwrap());
            assert_eq!(digest, 125448558249560260132827408958259390660, "{backend}");
        }
    }

    #[test]
    fn every_epoch_of_an_unaligned_window_signs_once() {
        for window in [0..=0, 5..=37, 0..=255, 254..=255] {
            let mut key = key("lean-test", window.clone());
            for epoch in window {
                let signature: Signature = key.sign(&[3; 32]);
                assert_eq!(signature.epoch(), epoch);
                assert!(key.public.verify(&[3; 32], &signature).is_ok());
                assert_eq!(key.sign_at(epoch, &[4; 32]), Err(Error::EpochUsed(epoch)));
            }
            assert!(key.try_sign(&[3; 32]).is_err());
        }
    }

    #[test]
    fn a_tree_wider_than_one_read_is_whole() {
        let mut key = key("p2-w1-h18", 3..=2100);
        for epoch in [3, 2047, 2048, 2051, 2100] {
            let signature = key.sign_at(epoch, &[0; 32]).unwrap();
            assert!(key.public.verify(&[0; 32], &signature).is_ok());
        }
    }

    #[test]
    fn state_survives_storage_and_never_moves_back() {
        let mut key = key("lean-test", 4..=20);
        key.sign_at(9, &[0; 32]).unwrap();
        let bytes = key.to_bytes();
        let mut key = SigningKey::from_bytes(&bytes).unwrap();
        key.advance_to(Some(5));
        assert_eq!(key.sign_at(9, &[1; 32]), Err(Error::EpochUsed(9)));
        assert_eq!(key.sign_at(21, &[1; 32]), Err(Error::OutsideWindow(21)));
        let signature = key.sign(&[1; 32]);
        assert!(signature.epoch() == 10 && key.public.verify(&[1; 32], &signature).is_ok());
        key.advance_to(None);
        assert_eq!(key.next_epoch(), None);
        for at in 0..bytes.len() {
            let mut damaged = bytes.to_vec();
            damaged[at] ^= 1;
            assert!(SigningKey::from_bytes(&damaged).is_err());
            assert!(SigningKey::from_bytes(&bytes[..at]).is_err());
        }
    }

    #[test]
    fn a_right_checksum_does_not_excuse_a_wrong_field() {
        const NAME: usize = MAGIC.len() + 2;
        const WINDOW: usize = NAME + "lean-test".len();
        const NEXT: usize = WINDOW + 8;
        const PUBLIC: usize = NEXT + 8 + 32;
        let bytes = key("lean-test", 4..=5).to_bytes();
        let load = |edit: fn(&mut Vec<u8>)| {
            let mut body = bytes[..bytes.len() - 32].to_vec();
            edit(&mut body);
            SigningKey::from_bytes(&[&body[..], &prf::digest("checksum", &[&body])].concat()).err()
        };
        assert_eq!(load(|_| {}), None);
        assert_eq!(load(|body| body[MAGIC.len()] = 2), Some(Error::UnknownVersion(2)));
        let edits: [fn(&mut Vec<u8>); _] = [
            |body| body[0] = b'M',
            |body| body[NAME] = b'm',
            // Two windows whose trees would be as large: 5..=4, and 260..=261 of 256 epochs.
            |body| (body[WINDOW], body[WINDOW + 4], body[NEXT]) = (5, 4, 5),
            |body| (body[WINDOW + 1], body[WINDOW + 5], body[NEXT + 1]) = (1, 1, 1),
            |body| body[NEXT] = 3,
            |body| body[PUBLIC + 3] |= 0x80,
            |body| *body.last_mut().unwrap() |= 0x80,
            |body| body.push(0),
            |body| body.extend([0; 4]),
            |body| body.truncate(body.len() - 4),
        ];
        for (number, edit) in edits.into_iter().enumerate() {
            assert_eq!(load(edit), Some(Error::DamagedKey), "edit {number}");
        }
    }

    #[test]
    fn bad_windows_messages_and_schemes_are_refused() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut generate = |name: &str, first, last| {
            SigningKey::generate(name.parse().unwrap(), first..=last, &mut rng).unwrap_err()
        };
        assert_eq!(generate("lean-test", 0, 256), Error::BadWindow { lifetime: 256 });
        assert_eq!(generate("LEAN-TEST", 2, 1), Error::BadWindow { lifetime: 256 });
        assert_eq!(generate("lean-prod", 0, u32::MAX), Error::WindowTooLong);

        let mut key = key("p2-w2-h18", 0..=0);
        assert!(key.try_sign(&[0; 33]).is_err());
        let mut signature = key.sign(&[0; 32]);
        for len in [0, 31, 32, 33] {
            assert_eq!(key.public.verify(&[0; 33][..len], &signature).is_ok(), len == 32);
        }
        signature.scheme = "p1-w2-h18".parse().unwrap();
        assert!(key.public.verify(&[0; 32], &signature).is_err());
    }
}
