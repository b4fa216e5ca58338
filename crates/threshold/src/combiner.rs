//! Putting replies together. Whoever does it is trusted with nothing, and needs no table.

use mpcith_field::Backend;
use mpcith_xmss::field::Fp;
use mpcith_xmss::hash::Hasher;
use mpcith_xmss::signature::Verifier;
use mpcith_xmss::{PARAMETER_LEN, Signature, VerifyingKey};

use crate::plan::Plan;
use crate::quorum::{contains, subsets};
use crate::shamir::{combine, weights};
use crate::signer::{Reply, codeword};
use crate::stream::pack;
use crate::table;

/// The replies to one step.
#[derive(Default)]
struct Replies(Vec<(usize, Reply)>);

impl Replies {
    /// Tries each quorum that has the new reply and agrees with it on the public part. A quorum
    /// has an honest member, so that part is then right. Returns it with the values, as one reply.
    fn add<T>(
        &mut self,
        (plan, backend): (&Plan, Backend),
        (member, reply): (usize, Reply),
        lengths: [usize; 2],
        mut accept: impl FnMut(&[Fp], &[Fp]) -> Option<T>,
    ) -> Option<(T, Reply)> {
        let is_new = (1..=plan.quorum.n).contains(&member) && self.0.iter().all(|x| x.0 != member);
        if !is_new || [reply.public.len(), reply.release.len()] != lengths {
            return None;
        }
        self.0.push((member, reply));
        let (newest, earlier) = self.0.split_last()?;
        let agreeing: Vec<_> = earlier.iter().filter(|x| x.1.public == newest.1.public).collect();
        subsets(agreeing.len(), plan.quorum.q - 1).find_map(|set| {
            let chosen = agreeing.iter().zip(1..).filter(|(_, i)| contains(set, *i)).map(|x| *x.0);
            let (members, releases): (Vec<_>, Vec<_>) =
                chosen.chain([newest]).map(|(member, reply)| (*member, &reply.release[..])).unzip();
            let mut values = vec![Fp::ZERO; lengths[1]];
            combine(backend, &weights(&members, 0), releases.into_iter(), &mut values);
            Some((
                accept(&newest.1.public, &values)?,
                Reply { release: values, ..newest.1.clone() },
            ))
        })
    }
}

/// Collects the replies to the first step.
pub struct CoinCombiner {
    plan: Plan,
    backend: Backend,
    epoch: u32,
    message: [u8; 32],
    replies: Replies,
}

impl CoinCombiner {
    /// For this message in this epoch.
    pub fn new(plan: &Plan, backend: Backend, epoch: u32, message: &[u8; 32]) -> Self {
        Self { plan: *plan, backend, epoch, message: *message, replies: Replies::default() }
    }

    /// Takes a member's reply, and begins the second step if the coin now opens.
    pub fn add(&mut self, member: usize, reply: Reply) -> Option<SignatureCombiner> {
        let Self { plan, backend, epoch, message, .. } = *self;
        let n = plan.params().digest;
        let accept = |public: &[Fp], coin: &[Fp]| {
            let (root, rest) = public.split_at(n);
            let (&parameter, commitment) = rest.split_first_chunk()?;
            let hasher = Hasher { scheme: plan.scheme(), parameter, backend };
            let key = VerifyingKey::from_parts(hasher, root.into());
            (table::commit(&hasher, epoch, coin) == commitment).then_some(key)
        };
        let lengths = [2 * n + PARAMETER_LEN, n];
        let (key, truth) = self.replies.add((&plan, backend), (member, reply), lengths, accept)?;
        let (coin, truths, replies) = (truth.release.clone(), vec![truth], Replies::default());
        Some(SignatureCombiner { plan, epoch, message, key, coin, truths, replies })
    }
}

/// Collects the replies to the second step.
pub struct SignatureCombiner {
    plan: Plan,
    epoch: u32,
    message: [u8; 32],
    /// The public key, as a quorum gave it.
    pub key: VerifyingKey,
    /// What the members want for the second step.
    pub coin: Vec<Fp>,
    /// The public part and the values of each step that has succeeded.
    pub truths: Vec<Reply>,
    replies: Replies,
}

impl SignatureCombiner {
    /// Takes a member's reply, and returns the signature if one now verifies.
    pub fn add(&mut self, member: usize, reply: Reply) -> Option<Signature> {
        let Self { plan, epoch, message, key, coin, truths, replies } = self;
        let (params, told, mut found) = (plan.params(), reply.rho.clone(), None);
        let accept = |path: &[Fp], values: &[Fp]| {
            let with = |rho| {
                Signature::from_parts(plan.scheme(), *epoch, rho, path.into(), values.into())
                    .filter(|signature| key.verify(message, signature).is_ok())
            };
            let find = || codeword(key, *epoch, message, &pack(coin)).ok().map(|word| word.rho);
            with(told.clone()).or_else(|| with(found.get_or_insert_with(find).clone()?))
        };
        let lengths = [params.height, params.chains].map(|count| count * params.digest);
        let (signature, truth) =
            replies.add((plan, key.hasher().backend), (member, reply), lengths, accept)?;
        truths.push(truth);
        Some(signature)
    }
}
