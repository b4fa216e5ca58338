//! A dealer's Boolean shares, after Kelsey, Lang and Lucks (ePrint 2022/241): no arithmetic on
//! shares, and so no key generation without a dealer.
//!
//! Each [`Party`] holds one PRF key. For every chain value, the [`Helper`]'s public table holds its
//! XOR with each party's PRF output, so all of those parties together can give it back. For k of n,
//! the epochs are dealt out in turn to the C(n, k) quorums: each has one-time keys of its own under
//! the one root. A key stays safe while one party of every quorum is honest and keeps its locks.
//!
//! Signing takes two steps. The first locks the epoch and yields a coin, from which rho is derived.
//!
//! ```
//! use mpcith_threshold::boolean::deal;
//! use mpcith_xmss::signature::Verifier;
//! # use mpcith_threshold::Error;
//! # use rand_core::SeedableRng;
//! # #[derive(Default)]
//! # struct Store(std::cell::RefCell<std::collections::HashMap<u32, [u8; 32]>>);
//! # impl mpcith_threshold::Locks for Store {
//! #     fn lock(&self, epoch: u32, message: &[u8; 32]) -> Result<[u8; 32], Error> {
//! #         Ok(*self.0.borrow_mut().entry(epoch).or_insert(*message))
//! #     }
//! #     fn locked(&self, epoch: u32) -> Result<Option<[u8; 32]>, Error> {
//! #         Ok(self.0.borrow().get(&epoch).copied())
//! #     }
//! # }
//! # let mut rng = rand_chacha::ChaCha20Rng::seed_from_u64(0);
//! # let stores: [Store; 3] = Default::default();
//!
//! let (helper, parties) = deal("lean-prod".parse()?, 0..=11, 2, 3, &mut rng)?;
//! let (epoch, message) = (7, &[1; 32]);
//! let quorum: Vec<_> = helper.quorum(epoch)?.iter().map(|n| (&parties[n - 1], &stores[n - 1])).collect();
//!
//! let shares = quorum.iter().map(|(party, locks)| party.lock(*locks, epoch, message));
//! let coin = helper.coin(epoch, &shares.collect::<Result<Vec<_>, _>>()?)?;
//! let shares = quorum.iter().map(|(party, locks)| party.sign(*locks, epoch, message, &coin));
//! let signature = helper.combine(epoch, message, &coin, &shares.collect::<Result<Vec<_>, _>>()?)?;
//! helper.verifying_key().verify(message, &signature)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use core::ops::RangeInclusive;

use mpcith_field::bits::xor_into;
use mpcith_field::ct::{self, declassify_slice};
use mpcith_field::{Backend, Secret};
use mpcith_xmss::chain::{Chains, starts};
use mpcith_xmss::field::{self, Fp};
use mpcith_xmss::hash::Hasher;
use mpcith_xmss::poseidon::Clear;
use mpcith_xmss::prf::{digest, expand};
use mpcith_xmss::signature::Verifier;
use mpcith_xmss::tree::{Storage, Tree};
use mpcith_xmss::{PARAMETER_LEN, Scheme, Signature, VerifyingKey};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::error::{Error, Result};
use crate::locks::{Locks, claim, require};
use crate::quorum::{MAX_MEMBERS, contains, subsets};
use crate::record::{seal, take, unseal};
use crate::signer::codeword;

const MAX_TABLE: u64 = 1 << 30;
const PARTY: &str = "the party's key";
const HELPER: &str = "the helper's table";

/// What parties and helper have in common. A row of the table is the coin, each party's check of
/// the coin, and then each position of each chain; all are 32 bytes long.
#[derive(Clone)]
struct Shape {
    tree: Tree,
    signers: usize,
    parties: usize,
}

impl Shape {
    fn new(
        scheme: Scheme,
        epochs: RangeInclusive<u32>,
        signers: usize,
        parties: usize,
    ) -> Result<Self> {
        let shape = Self { tree: Tree::new(scheme, epochs)?, signers, parties };
        let reason = if !(2..=parties).contains(&signers) || parties > MAX_MEMBERS {
            format!("k of n needs 2 <= k <= n <= {MAX_MEMBERS}")
        } else if shape.tree.epoch_count() < subsets(parties, signers).count() as u64 {
            "the window has fewer epochs than there are quorums".into()
        } else if shape.tree.epoch_count() * 32 * shape.row_len() as u64 > MAX_TABLE {
            format!("the helper's table would be over {MAX_TABLE} bytes")
        } else {
            return Ok(shape);
        };
        Err(Error::Parameters(reason))
    }

    /// The place of a chain's position in a row.
    fn place(&self, chain: usize, position: usize) -> usize {
        1 + self.signers + chain * self.tree.scheme().params().base + position
    }

    fn row_len(&self) -> usize {
        self.place(self.tree.scheme().params().chains, 0)
    }

    fn index(&self, epoch: u32) -> Result<usize> {
        let index = || (epoch - self.tree.epochs().start()) as usize;
        let index = self.tree.epochs().contains(&epoch).then(index);
        Ok(index.ok_or(mpcith_xmss::Error::OutsideWindow(epoch))?)
    }

    fn quorum(&self, epoch: u32) -> Result<Vec<usize>> {
        let all: Vec<_> = subsets(self.parties, self.signers).collect();
        let set = all[self.index(epoch)? % all.len()];
        Ok((1..=self.parties).filter(|&party| contains(set, party)).collect())
    }

    fn encode(&self, key: &VerifyingKey) -> Vec<u8> {
        let (name, epochs) = (key.scheme().name().as_bytes(), self.tree.epochs());
        let window = [epochs.start(), epochs.end()].map(|epoch| epoch.to_le_bytes());
        let sizes = [self.signers, self.parties, name.len()].map(|size| size as u8);
        [window.as_flattened(), &sizes, name, &key.to_bytes()].concat()
    }

    fn decode(bytes: &mut &[u8]) -> Option<(Self, VerifyingKey)> {
        let [first, last] = [take(bytes)?, take(bytes)?].map(u32::from_le_bytes);
        let [signers, parties, name_len] = take(bytes)?.map(usize::from);
        let scheme: Scheme = str::from_utf8(bytes.split_off(..name_len)?).ok()?.parse().ok()?;
        let key = VerifyingKey::from_bytes(scheme, bytes.split_off(..scheme.public_key_len())?);
        Some((Self::new(scheme, first..=last, signers, parties).ok()?, key.ok()?))
    }
}

fn share(key: &[u8], epoch: u32, place: usize) -> [u8; 32] {
    digest("boolean share", &[key, &epoch.to_le_bytes(), &(place as u32).to_le_bytes()])
}

fn check(key: &[u8], epoch: u32, coin: &[u8]) -> [u8; 32] {
    digest("boolean check", &[key, &epoch.to_le_bytes(), coin])
}

/// Makes a key and splits it for `signers` of `parties`. **The caller sees the whole key.** The
/// helper's table is held in memory, and may take up to 1 GiB.
pub fn deal<R: CryptoRng + ?Sized>(
    scheme: Scheme,
    epochs: RangeInclusive<u32>,
    signers: usize,
    parties: usize,
    rng: &mut R,
) -> Result<(Helper, Vec<Party>), Error> {
    let (shape, params) = (Shape::new(scheme, epochs.clone(), signers, parties)?, scheme.params());
    let mut keys = Secret::<[u8; 32]>::zeroed(1 + parties);
    rng.fill_bytes(keys.as_flattened_mut());
    let (seed, mut parameter) = (&keys[0], [Fp::ZERO; PARAMETER_LEN]);
    expand("parameter", &[seed], &mut parameter);
    declassify_slice(&mut parameter, "it is in the public key");
    let hasher = Hasher { scheme, parameter, backend: Backend::detect() };

    let (mut rows, mut nodes) = (vec![], vec![Fp::ZERO; shape.tree.storage_len() as usize]);
    for epoch in epochs {
        let mut row = Secret::<[u8; 32]>::zeroed(shape.row_len());
        let mut values = Secret::zeroed(params.chains * params.digest);
        expand("boolean starts", &[seed, &epoch.to_le_bytes()], &mut values);
        let mut chains = Chains::new(&hasher, starts(scheme, epoch, &values));
        for position in 0..params.base {
            if position > 0 {
                let Ok(()) = chains.step(params.chains, &mut Clear);
                chains.read(0, &mut values);
            }
            for (chain, value) in values.chunks(params.digest).enumerate() {
                let words = row[shape.place(chain, position)].as_chunks_mut().0.iter_mut();
                words.zip(value).for_each(|(word, x)| *word = x.value().to_le_bytes());
            }
        }
        declassify_slice(&mut values, "any signature of an epoch shows the ends of its chains");
        let Ok(()) =
            nodes.write(shape.tree.position(0, epoch.into()), &hasher.leaves(epoch, &values));

        let coin = Zeroizing::new(digest("boolean coin", &[seed, &epoch.to_le_bytes()]));
        row[0] = *coin;
        for (rank, party) in shape.quorum(epoch)?.into_iter().enumerate() {
            row[1 + rank] = check(&keys[party], epoch, &*coin);
            for place in [0].into_iter().chain(shape.place(0, 0)..shape.row_len()) {
                xor_into(&mut row[place], &share(&keys[party], epoch, place));
            }
        }
        declassify_slice(&mut row, "every entry is masked by a PRF");
        rows.extend_from_slice(&row);
    }
    let padding_seed =
        ct::declassify(digest("padding seed", &[seed]), "the padding is in the table");
    let Ok(root) = shape.tree.build(&hasher, &padding_seed, &mut nodes);
    let public = VerifyingKey::from_parts(hasher, root);
    let party = |number: usize| Party {
        shape: shape.clone(),
        public: public.clone(),
        number,
        key: keys[number][..].into(),
    };
    let parties = (1..=parties).map(party).collect();
    Ok((Helper { shape, public, rows, nodes }, parties))
}

/// One holder of a PRF key.
pub struct Party {
    shape: Shape,
    public: VerifyingKey,
    number: usize,
    key: Secret,
}

impl Party {
    /// This party's place in the epoch's quorum.
    fn rank(&self, epoch: u32) -> Result<usize> {
        let rank = self.shape.quorum(epoch)?.iter().position(|&party| party == self.number);
        rank.ok_or(Error::OtherQuorum(epoch))
    }

    /// The first step: binds the epoch to the message, and returns a share of its coin.
    pub fn lock(
        &self,
        locks: &dyn Locks,
        epoch: u32,
        message: &[u8; 32],
    ) -> Result<[u8; 32], Error> {
        self.rank(epoch)?;
        claim(locks, epoch, message)?;
        Ok(ct::declassify(share(&self.key, epoch, 0), "the epoch is locked, so its coin may open"))
    }

    /// The second step: given what [`Helper::coin`] returned, a share of the chain values.
    pub fn sign(
        &self,
        locks: &dyn Locks,
        epoch: u32,
        message: &[u8; 32],
        coin: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let theirs = coin.chunks(32).nth(1 + self.rank(epoch)?).ok_or(Error::WrongCoin(epoch))?;
        require(locks, epoch, message)?;
        let is_right = ct::equal(theirs, &check(&self.key, epoch, &coin[..32]));
        if !ct::declassify(is_right, "the refusal shows it") {
            return Err(Error::WrongCoin(epoch));
        }
        let digits = codeword(&self.public, epoch, message, &coin[..32])?.digits.into_iter();
        let places = digits.enumerate().map(|(chain, digit)| self.shape.place(chain, digit));
        let mut shares: Vec<_> = places.flat_map(|place| share(&self.key, epoch, place)).collect();
        declassify_slice(&mut shares, "they open only the values of this signature");
        Ok(shares)
    }

    /// The secret key, not encrypted, in a versioned format with a checksum.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        seal(PARTY, &[&self.shape.encode(&self.public), &[self.number as u8], &self.key])
    }

    /// Undoes [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let parse = |mut body: &[u8]| {
            let ((shape, public), [number]) = (Shape::decode(&mut body)?, take(&mut body)?);
            (body.len() == 32).then(|| Self {
                shape,
                public,
                number: number.into(),
                key: body.into(),
            })
        };
        parse(unseal(PARTY, bytes)?).ok_or(Error::Damaged(PARTY))
    }
}

/// The public table. It holds no secret, but nothing can be signed without a copy.
#[derive(Clone)]
pub struct Helper {
    shape: Shape,
    public: VerifyingKey,
    rows: Vec<[u8; 32]>,
    nodes: Vec<Fp>,
}

impl Helper {
    /// The key that signatures verify under.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.public
    }

    /// The parties, numbered from 1, that sign in this epoch.
    pub fn quorum(&self, epoch: u32) -> Result<Vec<usize>, Error> {
        self.shape.quorum(epoch)
    }

    fn row(&self, epoch: u32) -> Result<&[[u8; 32]]> {
        Ok(&self.rows[self.shape.index(epoch)? * self.shape.row_len()..])
    }

    /// From the quorum's answers to [`Party::lock`], the coin with each party's check of it.
    pub fn coin(&self, epoch: u32, shares: &[[u8; 32]]) -> Result<Vec<u8>, Error> {
        let mut coin = self.row(epoch)?[..=self.shape.signers].concat();
        shares.iter().for_each(|share| xor_into(&mut coin[..32], share));
        Ok(coin)
    }

    /// From the quorum's answers to [`Party::sign`], a signature that has been verified.
    pub fn combine(
        &self,
        epoch: u32,
        message: &[u8; 32],
        coin: &[u8],
        shares: &[Vec<u8>],
    ) -> Result<Signature, Error> {
        let (row, scheme) = (self.row(epoch)?, self.public.scheme());
        let word =
            codeword(&self.public, epoch, message, coin.get(..32).ok_or(Error::WrongCoin(epoch))?)?;
        let mut bytes = vec![];
        for (chain, &digit) in word.digits.iter().enumerate() {
            let mut value = row[self.shape.place(chain, digit)];
            for share in shares {
                xor_into(&mut value, share.as_chunks::<32>().0.get(chain).ok_or(Error::BadShares)?);
            }
            bytes.extend(&value[..4 * scheme.params().digest]);
        }
        let Ok(path) = self.shape.tree.path(epoch, &self.nodes);
        field::decode(&bytes)
            .and_then(|values| Signature::from_parts(scheme, epoch, word.rho, path, values))
            .filter(|signature| self.public.verify(message, signature).is_ok())
            .ok_or(Error::BadShares)
    }

    /// A versioned format with a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut nodes = vec![];
        field::encode(&self.nodes, &mut nodes);
        seal(HELPER, &[&self.shape.encode(&self.public), self.rows.as_flattened(), &nodes]).to_vec()
    }

    /// Undoes [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let parse = |mut body: &[u8]| {
            let (shape, public) = Shape::decode(&mut body)?;
            let rows =
                body.split_off(..32 * shape.row_len() * shape.tree.epoch_count() as usize)?;
            let nodes =
                field::decode(body).filter(|x| x.len() as u64 == shape.tree.storage_len())?;
            Some(Self { shape, public, rows: rows.as_chunks().0.into(), nodes })
        };
        parse(unseal(HELPER, bytes)?).ok_or(Error::Damaged(HELPER))
    }
}
