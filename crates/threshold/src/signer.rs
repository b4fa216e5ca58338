//! A member's part in signing.
//!
//! Corrupt members already hold f shares, so one honest plain share would complete a secret. A
//! member therefore *releases* a share only under a sharing of zero of degree q - 1 that is named
//! by the message. Fewer than q - f honest releases under one name are uniformly random, and each
//! honest member serves one message per epoch. As 2q > n + f, at most one message ever opens.
//!
//! The first step locks the epoch and releases its coin. The second derives rho from the coin, so
//! that nobody knows where a message leads before a quorum is bound to it.

use mpcith_field::Secret;
use mpcith_field::ct::declassify_slice;
use mpcith_xmss::chain::{sboxes_per_step, walk};
use mpcith_xmss::encode::{Codeword, Encoder};
use mpcith_xmss::field::Fp;
use mpcith_xmss::prf::{digest, expand_many};
use mpcith_xmss::signature::Verifier;
use mpcith_xmss::{Signature, VerifyingKey, vector};
use rand_core::CryptoRng;

use crate::attempt::Attempt;
use crate::error::{Error, Result};
use crate::locks::{Locks, claim, require};
use crate::plan::Plan;
use crate::prss::{Keys, Label};
use crate::record::Record;
use crate::session::{Network, Session};
use crate::stream::pack;
use crate::table::{self, Layout, Table};
use crate::tuples::Tuples;

/// The first rho from the coin that encodes the message.
pub(crate) fn codeword(
    key: &VerifyingKey,
    epoch: u32,
    message: &[u8; 32],
    coin: &[u8],
) -> Result<Codeword> {
    let seed = digest("rho", &[&key.to_bytes(), &epoch.to_le_bytes(), message, coin]);
    let (hasher, len) = (key.hasher(), key.scheme().params().rho);
    let derive = |first, out: &mut [Fp]| expand_many(hasher.backend, &[&seed], first, len, out);
    Ok(Encoder::new(hasher, epoch, message).search(derive).ok_or(mpcith_xmss::Error::NoEncoding)?)
}

/// A member's answer to either step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// The same from every honest member: the root, the parameter and the coin's commitment, or
    /// else the path. Whoever combines the replies thus needs no table.
    pub public: Vec<Fp>,
    /// The release of the coin, or else of the chain values.
    pub release: Vec<Fp>,
    /// Names the polynomials that honest releases lie on, which differ between generations. It is
    /// zero in a frame that is not signed.
    pub sharing: [u8; 32],
    /// In a signed reply to the second step. It spares the client the search for a codeword.
    pub rho: Vec<Fp>,
}

/// A client's question about one element of a release. It shows that the signature is public.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Audit {
    /// The epoch's coin.
    pub coin: Vec<Fp>,
    /// The signature's chain values.
    pub values: Vec<Fp>,
    /// An index into the coin and then the values.
    pub element: u16,
}

/// Links to all other members, and randomness.
pub type Peers<'a> = (&'a mut dyn Network, &'a mut dyn CryptoRng);

/// One member with its current generation.
pub struct Signer {
    plan: Plan,
    layout: Layout,
    record: Record,
    public: VerifyingKey,
    keys: Keys,
    table: Box<Table>,
}

impl Signer {
    /// Reads the whole table, and fails unless it is the record's.
    pub fn new(plan: &Plan, record: Record, keys: Keys, table: Box<Table>) -> Result<Self> {
        table::verify(plan, keys.backend, &record, &*table, None)?;
        Ok(Self::of_checked_table(plan, record, keys, table))
    }

    /// For a table that has passed [`table::verify`], and that refuses to read what has changed.
    pub fn of_checked_table(plan: &Plan, record: Record, keys: Keys, table: Box<Table>) -> Self {
        let (layout, public) = (Layout::of(plan, &record), record.public_key(plan, keys.backend));
        Self { plan: *plan, layout, record, public, keys, table }
    }

    /// The generation's record.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Reads all that signing in the epoch would, and changes nothing.
    pub fn rehearse(&self, epoch: u32) -> Result<()> {
        self.read(epoch)?;
        self.plan.tree.path(epoch, &*self.table).map(drop)
    }

    /// The first step.
    pub fn lock(&self, locks: &dyn Locks, epoch: u32, message: &[u8; 32]) -> Result<Reply> {
        let (row, secrets) = self.read(epoch)?;
        claim(locks, epoch, message)?;
        let public =
            [&self.record.root, &self.record.parameter[..], &row[self.layout.commitment()]];
        let sharing = self.sharing(epoch, message, None);
        Ok(self.release(public.concat(), sharing, secrets[self.layout.coin()].into()))
    }

    /// The second step. It calls `peers` only if the stride leaves chain positions to compute.
    pub fn sign<'a>(
        &self,
        locks: &dyn Locks,
        (epoch, message): (u32, &[u8; 32]),
        coin: &[Fp],
        peers: impl FnOnce() -> Result<Peers<'a>>,
    ) -> Result<Reply> {
        let (row, secrets) = self.read(epoch)?;
        let Codeword { rho, digits } = self.codeword(locks, (epoch, message), coin, &row)?;
        let (hasher, params, layout) = (self.public.hasher(), self.plan.params(), self.layout);
        let n = params.digest;

        let spans: Vec<_> = digits.iter().map(|&digit| layout.stored_below(digit)..digit).collect();
        let mut values = Secret::zeroed(params.chains * n);
        for (i, (value, span)) in values.chunks_mut(n).zip(&spans).enumerate() {
            let is_end = span.start == params.base - 1;
            let all =
                if is_end { &row[layout.ends()] } else { &secrets[layout.position(span.start)] };
            value.copy_from_slice(&all[i * n..][..n]);
        }

        // A walk gives other shares of the same values each time, so its mask must be new too.
        let mut walk_id = [0; 32];
        let steps: usize = spans.iter().map(|span| span.len()).sum();
        if steps > 0 {
            let (network, rng) = peers()?;
            let Keys { quorum, me, backend, .. } = self.keys;
            let mut session = Session { quorum, me, backend, network };
            let purpose = [&self.record.id[..], &epoch.to_le_bytes(), message];
            let attempt = Attempt::begin(&mut session, &self.keys, &purpose, rng)?;
            walk_id = attempt.id;
            let mut tuples = Tuples::generate(attempt, steps * sboxes_per_step(hasher.scheme))?;
            walk(hasher, epoch, &mut values, &spans, &mut tuples)?;
        }
        let sharing = self.sharing(epoch, message, Some((coin, &walk_id)));
        Ok(Reply {
            rho,
            ..self.release(self.plan.tree.path(epoch, &*self.table)?, sharing, values)
        })
    }

    /// For each key, the q − f outputs behind one element of a release, from which anybody can work
    /// out what every member should have sent. The value that they share is public by now.
    ///
    /// The chain's position comes from the coin, never from the caller: any other is still secret.
    pub fn audit(
        &self,
        locks: &dyn Locks,
        (epoch, message): (u32, &[u8; 32]),
        Audit { coin, values, element }: &Audit,
    ) -> Result<Reply> {
        let (row, _) = self.read(epoch)?;
        let Codeword { rho, digits } = self.codeword(locks, (epoch, message), coin, &row)?;
        let path = self.plan.tree.path(epoch, &*self.table)?;
        Signature::from_parts(self.plan.scheme(), epoch, rho, path, values.clone())
            .filter(|signature| self.public.verify(message, signature).is_ok())
            .ok_or(Error::BadShares)?;

        let (params, element) = (self.plan.params(), usize::from(*element));
        let (step, element, mask) = match element.checked_sub(params.digest) {
            None => (None, element, Some(self.layout.coin().start + element)),
            Some(element) if element < values.len() && !self.plan.walks() => {
                let stored = Some(digits[element / params.digest]).filter(|&x| x < params.base - 1);
                let mask = stored.map(|digit| self.layout.position(digit).start + element);
                (Some((&coin[..], &[0; 32])), element, mask)
            }
            Some(_) => return Err(Error::State("that element cannot be audited".into())),
        };
        let masks = table::label_of_masks(&self.record, epoch.into());
        let (sharing, quorum, mut release) =
            (self.sharing(epoch, message, step), self.plan.quorum, vec![]);
        for key in 0..self.keys.keys.len() {
            release.push(mask.map_or(Fp::ZERO, |mask| self.keys.output(key, &masks, 0, mask)));
            let powers = 1..quorum.q - quorum.f;
            release.extend(powers.map(|power| self.keys.output(key, &sharing, power, element)));
        }
        declassify_slice(&mut release, "they make up a value that the signature has published");
        Ok(Reply { public: vec![], release, sharing, rho: vec![] })
    }

    /// Where the message leads, if the epoch is locked to it and this is the coin of its row.
    fn codeword(
        &self,
        locks: &dyn Locks,
        (epoch, message): (u32, &[u8; 32]),
        coin: &[Fp],
        row: &[Fp],
    ) -> Result<Codeword> {
        require(locks, epoch, message)?;
        let commitment = &row[self.layout.commitment()];
        if coin.len() != commitment.len()
            || table::commit(self.public.hasher(), epoch, coin) != commitment
        {
            return Err(Error::WrongCoin(epoch));
        }
        codeword(&self.public, epoch, message, &pack(coin))
    }

    /// An epoch's row, and shares of its secrets, laid out as the masks are.
    fn read(&self, epoch: u32) -> Result<(Vec<Fp>, Secret<Fp>)> {
        if !self.plan.tree.epochs().contains(&epoch) {
            return Err(mpcith_xmss::Error::OutsideWindow(epoch).into());
        }
        if u64::from(epoch) < self.record.floor {
            return Err(Error::BelowFloor(epoch));
        }
        let mut row = vec![Fp::ZERO; self.layout.row_len()];
        self.table.read(self.layout.row_at(epoch.into()), &mut row)?;
        let mut secrets = self.layout.masks(&self.keys, &self.record, epoch.into());
        let offsets = &row[self.layout.commitment().end..];
        vector::add(&mut secrets[..offsets.len()], offsets);
        Ok((row, secrets))
    }

    /// The label of a release's mask. The second step's depends on the coin and on its walk.
    fn sharing(&self, epoch: u32, message: &[u8; 32], second: Option<(&[Fp], &[u8; 32])>) -> Label {
        let step = match second {
            None => digest("step", &[b"coin"]),
            Some((coin, walk)) => digest("step", &[b"values", &pack(coin), walk]),
        };
        digest("release", &[&self.record.id, &epoch.to_le_bytes(), message, &step])
    }

    fn release(&self, public: Vec<Fp>, sharing: Label, mut shares: Secret<Fp>) -> Reply {
        self.keys.add_zero(&sharing, self.plan.quorum.q - 1, &mut shares);
        declassify_slice(
            &mut shares,
            "a release says nothing unless a quorum has locked the message",
        );
        Reply { public, release: shares.to_vec(), sharing, rho: vec![] }
    }
}
