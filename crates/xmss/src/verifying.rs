//! Public keys and verification.

use mpcith_field::Backend;

use crate::chain::walk;
use crate::encode::Encoder;
use crate::field::{self, Fp};
use crate::hash::Hasher;
use crate::poseidon::Clear;
use crate::{Error, Scheme, Signature};

/// A public key: the root of the tree, and the parameter of its hashes.
///
/// ```
/// use mpcith_xmss::signature::Verifier;
/// use mpcith_xmss::{Scheme, Signature, VerifyingKey};
/// # use rand_core::SeedableRng;
/// # let mut rng = rand_chacha::ChaCha20Rng::seed_from_u64(0);
/// # let mut signer = mpcith_xmss::SigningKey::generate(Scheme::default(), 5..=5, &mut rng)?;
/// # let (key_bytes, message) = (signer.as_ref().to_bytes(), [7; 32]);
/// # let signature_bytes = signer.sign_at(5, &message)?.to_bytes();
///
/// // Neither the scheme nor the epoch is in the bytes.
/// let key = VerifyingKey::from_bytes(Scheme::default(), &key_bytes)?;
/// let signature = Signature::from_bytes(key.scheme(), 5, &signature_bytes)?;
/// key.verify(&message, &signature)?;
/// assert_eq!((signature.scheme(), signature.epoch()), (key.scheme(), 5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct VerifyingKey {
    hasher: Hasher,
    root: Vec<Fp>,
}

impl VerifyingKey {
    /// Reads the SSZ bytes.
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() != scheme.public_key_len() {
            return Err(Error::Length { expected: scheme.public_key_len(), found: bytes.len() });
        }
        let elements = field::decode(bytes).ok_or(Error::NotCanonical)?;
        let (root, &parameter) = elements.split_last_chunk().expect("the length was checked");
        Ok(Self::from_parts(Hasher { scheme, parameter, backend: Backend::detect() }, root.into()))
    }

    /// The SSZ bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.scheme().public_key_len());
        field::encode(&self.root, &mut bytes);
        field::encode(&self.hasher.parameter, &mut bytes);
        bytes
    }

    /// The parameter set.
    pub fn scheme(&self) -> Scheme {
        self.hasher.scheme
    }

    /// The same key, computing with the given instructions.
    #[must_use]
    pub fn with_backend(mut self, backend: Backend) -> Self {
        self.hasher.backend = backend;
        self
    }

    #[doc(hidden)]
    pub fn from_parts(hasher: Hasher, root: Vec<Fp>) -> Self {
        Self { hasher, root }
    }

    #[doc(hidden)]
    pub fn hasher(&self) -> &Hasher {
        &self.hasher
    }

    /// The root that a signature leads to.
    fn climb(&self, message: &[u8; 32], signature: &Signature) -> Option<Vec<Fp>> {
        let (hasher, params, epoch) = (&self.hasher, self.hasher.params(), signature.epoch);
        if signature.scheme != self.scheme() || u64::from(epoch) >= self.scheme().lifetime() {
            return None;
        }
        let digits = Encoder::new(hasher, epoch, message).first_of(&signature.rho)?.digits;
        let spans: Vec<_> = digits.iter().map(|&digit| digit..params.base - 1).collect();
        let mut ends = signature.values.clone();
        let Ok(()) = walk(hasher, epoch, &mut ends, &spans, &mut Clear);
        let mut node = hasher.leaves(epoch, &ends);
        for (level, sibling) in signature.path.chunks(params.digest).enumerate() {
            let index = u64::from(epoch) >> level;
            let pair = if index % 2 == 0 { [&node[..], sibling] } else { [sibling, &node[..]] };
            node = hasher.parents(level + 1, index / 2, &pair.concat());
        }
        Some(node)
    }
}

impl signature::Verifier<Signature> for VerifyingKey {
    /// The message must be 32 bytes long.
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), signature::Error> {
        let root = message.try_into().ok().and_then(|message| self.climb(message, signature));
        if root.as_ref() == Some(&self.root) { Ok(()) } else { Err(signature::Error::new()) }
    }
}

impl PartialEq for VerifyingKey {
    fn eq(&self, other: &Self) -> bool {
        self.scheme() == other.scheme() && self.to_bytes() == other.to_bytes()
    }
}

impl Eq for VerifyingKey {}

#[cfg(test)]
mod tests {
    use signature::Verifier;

    use super::*;
    use crate::signing::tests::key;

    fn assert_one_encoding(bytes: &[u8], decode: impl Fn(&[u8]) -> Option<Error>) {
        assert_eq!(decode(bytes), None);
        let (expected, padded) = (bytes.len(), [bytes, &[0; 32]].concat());
        for found in [0, expected - 4, expected - 1, expected + 1, expected + 4, expected + 32] {
            assert_eq!(decode(&padded[..found]), Some(Error::Length { expected, found }));
        }
        // Adding p makes an offset wrong, and leaves an element what it was modulo p.
        for word in 0..expected / 4 {
            let mut alias = bytes.to_vec();
            let bytes = &mut alias.as_chunks_mut().0[word];
            *bytes = (u32::from_le_bytes(*bytes) + field::P).to_le_bytes();
            assert_eq!(decode(&alias), Some(Error::NotCanonical), "word {word}");
        }
    }

    #[test]
    fn a_key_and_a_signature_have_one_encoding_each() {
        for name in ["lean-test", "p2-w4-h18"] {
            let (scheme, mut key) = (name.parse().unwrap(), key(name, 0..=0));
            let [public, signature] =
                [key.as_ref().to_bytes(), key.sign_at(0, &[0; 32]).unwrap().to_bytes()];
            assert_one_encoding(&public, |bytes| VerifyingKey::from_bytes(scheme, bytes).err());
            assert_one_encoding(&signature, |bytes| Signature::from_bytes(scheme, 0, bytes).err());
            assert_eq!(Signature::from_bytes(scheme, 0, &signature).unwrap().scheme(), scheme);
        }
    }

    #[test]
    fn every_element_of_the_root_is_compared() {
        let mut key = key("lean-test", 0..=0);
        let signature = key.sign_at(0, &[0; 32]).unwrap();
        assert!(key.as_ref().verify(&[0; 32], &signature).is_ok());
        for element in 0..key.as_ref().root.len() {
            let mut other = key.as_ref().clone();
            other.root[element] += Fp::ONE;
            assert!(other.verify(&[0; 32], &signature).is_err());
        }
    }

    /// The verifier would take a path with a level fewer or more to another node of the tree.
    #[test]
    fn a_signature_cannot_be_put_together_from_parts_of_other_lengths() {
        let scheme = "lean-test".parse().unwrap();
        let fits = |lengths: [usize; 3]| {
            let [rho, path, values] = lengths.map(|len| vec![Fp::ONE; len]);
            Signature::from_parts(scheme, 0, rho, path, values).is_some()
        };
        assert!(fits([7, 64, 32]));
        assert!(!fits([14, 64, 32]) && !fits([7, 56, 32]) && !fits([7, 64, 40]));
    }

    /// A key whose owner went round the signer's checks still gets no signature past the verifier.
    #[test]
    fn an_epoch_past_the_lifetime_is_refused_even_if_it_leads_to_the_root() {
        let hasher = *key("lean-test", 0..=0).as_ref().hasher();
        for (epoch, valid) in [(255_u32, true), (256, false)] {
            let rho = |first, out: &mut [Fp]| out.fill(Fp::new(first as u32));
            let word = Encoder::new(&hasher, epoch, &[0; 32]).search(rho).unwrap();
            let (values, path) = (vec![Fp::ONE; 32], vec![Fp::ONE; 64]);
            let spans: Vec<_> = word.digits.iter().map(|&digit| digit..7).collect();
            let mut ends = values.clone();
            let Ok(()) = walk(&hasher, epoch, &mut ends, &spans, &mut Clear);
            let root = (0..8).fold(hasher.leaves(epoch, &ends), |node, level| {
                let mut pair = [&node[..], &[Fp::ONE; 8]];
                pair.rotate_left((epoch >> level) as usize % 2);
                hasher.parents(level + 1, u64::from(epoch) >> (level + 1), &pair.concat())
            });
            let signature = Signature::from_parts(hasher.scheme, epoch, word.rho, path, values);
            let key = VerifyingKey::from_parts(hasher, root);
            assert_eq!(key.verify(&[0; 32], &signature.unwrap()).is_ok(), valid);
        }
    }

    /// Without the target sum, anyone could walk the chains on to another message's digits.
    #[test]
    fn digits_above_the_target_sum_are_refused() {
        let mut key = key("lean-test", 0..=0);
        let signature = key.sign_at(0, &[0; 32]).unwrap();
        let hasher = *key.as_ref().hasher();
        let old = Encoder::new(&hasher, 0, &[0; 32]).first_of(&signature.rho).unwrap().digits;
        let mut forgeries = 0;
        for message in (1..=255).map(|byte| [byte; 32]) {
            let (limbs, tweak) = (field::limbs::<9>(&message), crate::hash::Tweak::message(0));
            let parts = [&limbs[..], &hasher.parameter, &tweak.limbs(), &signature.rho];
            let mut hash = [crate::hash::pad(&parts)];
            hasher.compress(&mut Default::default(), &mut hash);
            let digit = |i: usize| ((hash[0][0].value() / 127) >> (3 * i)) as usize & 7;
            if (0..4).all(|i| digit(i) >= old[i]) && (0..4).any(|i| digit(i) > old[i]) {
                let spans: Vec<_> = (0..4).map(|i| old[i]..digit(i)).collect();
                let mut forged = signature.clone();
                let Ok(()) = walk(&hasher, 0, &mut forged.values, &spans, &mut Clear);
                assert!(key.as_ref().verify(&message, &forged).is_err());
                forgeries += 1;
            }
        }
        assert!(forgeries > 10);
    }
}
