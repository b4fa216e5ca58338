//! Whom a verifier trusts, and for how long.

use alloc::{collections::BTreeMap, vec::Vec};
use core::str::FromStr;

use crate::encoding::list::{self, Limit};
use crate::{AnyVerifyingKey, Error, Fingerprint};

/// The keys of one or more lists, with their `@revoked` and `@expires=YYYY-MM-DD` markers.
///
/// A key is held once, under the narrowest limit that any line of any list gives it. Times are
/// seconds since 1970 by the verifier's own clock, and a key is trusted to the end of its last day
/// in UTC.
///
/// ```
/// # use mpcith::{Error, Scheme, file::KeyList, signature::Keypair};
/// # let scheme: Scheme = "faest-v2-128f".parse()?;
/// # let old = scheme.generate_key(&mut getrandom::SysRng)?.verifying_key();
/// let mut keys: KeyList = format!("@expires=2030-12-31 {old}").parse()?;
/// assert_eq!(keys.find(old.fingerprint(), 1_900_000_000), Ok(&old));
/// assert_eq!(keys.find(old.fingerprint(), 2_000_000_000), Err(Error::ExpiredKey));
///
/// keys.add_list(&format!("@revoked {old}"))?;
/// assert_eq!(keys.find(old.fingerprint(), 1_900_000_000), Err(Error::RevokedKey));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct KeyList {
    keys: Vec<(AnyVerifyingKey, Limit)>,
    places: BTreeMap<[u8; 32], usize>,
}

impl KeyList {
    /// Adds a list of PEM and one-line keys, which must name at least one. On an error nothing is
    /// added.
    pub fn add_list(&mut self, text: &str) -> Result<(), Error> {
        for (key, limit) in list::listed(text)? {
            self.insert(key, limit);
        }
        Ok(())
    }

    /// The key with this fingerprint, if it is trusted at the time `now`.
    pub fn find(&self, signer: Fingerprint, now: u64) -> Result<&AnyVerifyingKey, Error> {
        let (key, limit) = &self.keys[self.position(signer).ok_or(Error::UntrustedKey)?];
        limit.check(now).map(|()| key)
    }

    /// A key's place among all that were added, each counted once.
    pub(super) fn position(&self, key: Fingerprint) -> Option<usize> {
        self.places.get(key.as_bytes()).copied()
    }

    #[doc(hidden)]
    pub fn insert(&mut self, key: AnyVerifyingKey, limit: Limit) {
        let place = *self.places.entry(*key.fingerprint().as_bytes()).or_insert(self.keys.len());
        match self.keys.get_mut(place) {
            Some((_, known)) => *known = limit.min(*known),
            None => self.keys.push((key, limit)),
        }
    }
}

impl FromStr for KeyList {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut keys = Self::default();
        keys.add_list(text).map(|()| keys)
    }
}

/// Trusts each key for ever.
impl FromIterator<AnyVerifyingKey> for KeyList {
    fn from_iter<I: IntoIterator<Item = AnyVerifyingKey>>(keys: I) -> Self {
        let mut list = Self::default();
        keys.into_iter().for_each(|key| list.insert(key, Limit::Never));
        list
    }
}
