//! How many members there are, how many may cheat, and how many must sign.

use crate::error::{Error, Result};

/// The sizes of a cluster: n members, at most f of them corrupt, and q needed to sign.
///
/// Any two sets of q signers must share an honest member, so 2q > n + f.
///
/// ```
/// use mpcith_threshold::Quorum;
///
/// assert_eq!(Quorum::new(4, 1)?.signers(), 3);
/// assert_eq!(Quorum::new(5, 2)?.signers(), 4);
/// assert!(Quorum::new(5, 1)?.with_signers(3).is_err());
/// # Ok::<(), mpcith_threshold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quorum {
    pub(crate) n: usize,
    pub(crate) f: usize,
    pub(crate) q: usize,
}

/// A member holds a key for each set of f others, so the cost grows as a binomial coefficient.
pub(crate) const MAX_MEMBERS: usize = 10;

impl Quorum {
    /// With the fewest signers that are safe. There are 3 to 10 members, most of them honest.
    pub fn new(members: usize, corrupt: usize) -> Result<Self> {
        if !(3..=MAX_MEMBERS).contains(&members) {
            let reason = format!("a cluster has 3 to {MAX_MEMBERS} members, not {members}");
            return Err(Error::Parameters(reason));
        }
        let most = (members - 1) / 2;
        if !(1..=most).contains(&corrupt) {
            return Err(Error::Parameters(format!(
                "{members} members can tolerate at least 1 and at most {most} corrupt, not \
                 {corrupt}: most of them must be honest"
            )));
        }
        Ok(Self { n: members, f: corrupt, q: (members + corrupt) / 2 + 1 })
    }

    /// The same cluster with that many signers, if it is safe.
    pub fn with_signers(self, signers: usize) -> Result<Self> {
        let Self { n, f, q: fewest } = Self::new(self.n, self.f)?;
        if signers > n {
            return Err(Error::Parameters(format!("{n} members cannot give {signers} signers")));
        }
        if signers < fewest {
            return Err(Error::Parameters(format!(
                "{signers} of {n} is unsafe: two sets of {signers} signers need not share an \
                 honest member, so {f} corrupt could have two messages signed in one epoch, and \
                 then forge; use {fewest} of {n}"
            )));
        }
        Ok(Self { n, f, q: signers })
    }

    /// The number of members, all of whom take part in key generation.
    pub fn members(self) -> usize {
        self.n
    }

    /// The most members that may be corrupt. The shares of one more reveal the key.
    pub fn corrupt(self) -> usize {
        self.f
    }

    /// The members needed for a signature.
    pub fn signers(self) -> usize {
        self.q
    }

    /// Mode A: the honest shares alone fix a polynomial of degree 2f, so every opening is checked
    /// exactly. Otherwise, in mode B, products are checked statistically before their use.
    pub(crate) fn is_mode_a(self) -> bool {
        self.n > 3 * self.f
    }
}

/// Every way to choose `size` of `count` things, as bit masks in increasing order.
pub(crate) fn subsets(count: usize, size: usize) -> impl Iterator<Item = u32> + Clone {
    (0..1_u32 << count).filter(move |set| set.count_ones() as usize == size)
}

/// Whether a member, numbered from 1, is in a set. Number 0 is in none.
pub(crate) fn contains(set: u32, member: usize) -> bool {
    (set << 1) >> member & 1 == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_quorums_that_always_share_an_honest_member_are_accepted() {
        for (n, f) in (3..=8).flat_map(|n| (1..=(n - 1) / 2).map(move |f| (n, f))) {
            for q in 0..=n {
                let overlap = |a: u32| subsets(n, q).map(move |b| (a & b).count_ones() as usize);
                let safe = subsets(n, q).flat_map(overlap).all(|shared| shared > f);
                assert_eq!(Quorum::new(n, f).unwrap().with_signers(q).is_ok(), safe);
            }
        }
    }

    #[test]
    fn refusals_give_the_reason() {
        let refusal = |n, f, q| Quorum::new(n, f).and_then(|x| x.with_signers(q)).unwrap_err();
        assert!(refusal(3, 1, 2).to_string().starts_with("2 of 3 is unsafe"));
        assert!(refusal(5, 2, 3).to_string().ends_with("use 4 of 5"));
        assert!(refusal(4, 2, 4).to_string().contains("most of them must be honest"));
        assert!(refusal(4, 0, 4).to_string().contains("at least 1"));
        assert!(refusal(11, 3, 8).to_string().contains("3 to 10"));
        assert!(refusal(4, 1, 5).to_string().contains("cannot give"));
    }
}
