//! The public state of one generation of shares. Every member has the same.

use mpcith_field::{Backend, ct};
use mpcith_xmss::field::{self, Fp};
use mpcith_xmss::hash::Hasher;
use mpcith_xmss::prf::digest;
use mpcith_xmss::{PARAMETER_LEN, VerifyingKey};
use zeroize::Zeroizing;

use crate::error::{Error, Result};
use crate::plan::Plan;

const VERSION: u8 = 1;
const WHAT: &str = "the key's record";

/// A signature under a member's identity.
pub type Endorsement = [u8; 64];

/// One generation, finished or under way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The plan's id.
    pub plan: [u8; 32],
    /// A hash of the commitments to this generation's keys.
    pub id: [u8; 32],
    /// It is 0 at first. A refresh takes a number above every one that a member has signed.
    pub generation: u32,
    /// Whether a dealer has seen the key.
    pub dealt: bool,
    /// The first epoch that this generation signs in.
    pub floor: u64,
    /// The first epoch that the table does not hold yet.
    pub next: u64,
    /// The public parameter.
    pub parameter: [Fp; PARAMETER_LEN],
    /// The source of the tree's padding.
    pub padding_seed: [u8; 32],
    /// The hash of the finished table.
    pub table: [u8; 32],
    /// Empty until the table is finished and all members agree on it.
    pub root: Vec<Fp>,
    /// Every member's signature on the statement, once all exist. A dealer gives none.
    pub endorsements: Vec<Endorsement>,
}

impl Record {
    /// Whether this member may have signed the record. If so it must keep it, since another may
    /// have all the signatures and have erased its older shares.
    pub fn is_sealed(&self) -> bool {
        !self.root.is_empty()
    }

    pub(crate) fn hasher(&self, plan: &Plan, backend: Backend) -> Hasher {
        Hasher { scheme: plan.scheme(), parameter: self.parameter, backend }
    }

    /// The public key of a sealed record.
    pub fn public_key(&self, plan: &Plan, backend: Backend) -> VerifyingKey {
        VerifyingKey::from_parts(self.hasher(plan, backend), self.root.clone())
    }

    /// What a member signs to say that it has durably stored this generation.
    pub fn statement(&self) -> [u8; 32] {
        digest("statement", &[&Self { endorsements: vec![], ..self.clone() }.to_bytes()])
    }

    /// The length of [`Self::to_bytes`] for a sealed record with no endorsements.
    pub(crate) fn sealed_len(plan: &Plan) -> usize {
        1 + 4 * 32 + 4 + 2 * 8 + 2 + 4 * (PARAMETER_LEN + plan.params().digest) + 32
    }

    /// A versioned format with a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut elements = vec![];
        field::encode(&self.parameter, &mut elements);
        field::encode(&self.root, &mut elements);
        let parts: [&[u8]; _] = [
            &[self.plan, self.id, self.padding_seed, self.table].concat(),
            &self.generation.to_le_bytes(),
            &self.floor.to_le_bytes(),
            &self.next.to_le_bytes(),
            &[self.dealt.into(), self.root.len() as u8],
            &elements,
            self.endorsements.as_flattened(),
        ];
        seal(WHAT, &parts).to_vec()
    }

    /// Undoes [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let parse = |mut body: &[u8]| {
            let body = &mut body;
            let [plan, id, padding_seed, table] =
                [take(body)?, take(body)?, take(body)?, take(body)?];
            let generation = u32::from_le_bytes(take(body)?);
            let (floor, next) = (u64::from_le_bytes(take(body)?), u64::from_le_bytes(take(body)?));
            let [dealt @ (0 | 1), root_len] = take(body)? else { return None };
            let parameter = field::decode(body.split_off(..4 * PARAMETER_LEN)?)?.try_into().ok()?;
            let root = field::decode(body.split_off(..4 * usize::from(root_len))?)?;
            let (endorsements, []) = body.as_chunks() else { return None };
            let (dealt, endorsements) = (dealt == 1, endorsements.to_vec());
            Some(Self {
                plan,
                id,
                generation,
                dealt,
                floor,
                next,
                parameter,
                padding_seed,
                table,
                root,
                endorsements,
            })
        };
        parse(unseal(WHAT, bytes)?).ok_or(Error::Damaged(WHAT))
    }
}

/// Removes the first `N` bytes.
pub(crate) fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// A version byte, the parts, and a checksum that also covers `what` they are.
pub fn seal(what: &'static str, parts: &[&[u8]]) -> Zeroizing<Vec<u8>> {
    let len: usize = parts.iter().map(|part| part.len()).sum();
    let mut bytes = Zeroizing::new(Vec::with_capacity(1 + len + 32));
    bytes.push(VERSION);
    parts.iter().for_each(|part| bytes.extend(*part));
    let checksum = digest(what, &[&bytes]);
    bytes.extend(checksum);
    bytes
}

/// The parts that [`seal`] took, joined.
pub fn unseal<'a>(what: &'static str, bytes: &'a [u8]) -> Result<&'a [u8]> {
    let intact = |(body, checksum): &(&[u8], &[u8; 32])| {
        ct::declassify(ct::equal(*checksum, &digest(what, &[body])), "whether the file loads")
    };
    match bytes.split_last_chunk().filter(intact) {
        Some(([VERSION, parts @ ..], _)) => Ok(parts),
        Some(([version, ..], _)) => Err(Error::UnknownVersion(what, *version)),
        _ => Err(Error::Damaged(what)),
    }
}
