//! "One of these `faest-v2-128` keys signed." This is research: our own design, with no proof of its
//! security, and no part of the API.
//!
//! A public key is a block `x` and its encryption `y`. The signer proves that it knows an AES key and
//! a place in the ring whose `x` encrypts to its `y`. The message is the proof's context.

use std::error::Error;

use mpcith::circuit::gadgets::Aes;
use mpcith::circuit::{self, Bit, Builder, Byte, Circuit, ProofSystem, Scalar, Wires};
use mpcith::rand_core::TryCryptoRng;
use mpcith::{AnySigningKey, AnyVerifyingKey};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

/// Starts the context. The proof also covers its parameters, and the circuit's digest of 512 bits,
/// which holds the whole ring.
pub const LABEL: &[u8] = b"mpcith ring signature 1, faest-v2-128, not linkable: ";
/// These two have the same keys.
const SCHEMES: [&str; 2] = ["faest-v2-128s", "faest-v2-128f"];
/// That of the AES constraints, and so the most digits that a place can have.
const DEGREE: usize = 7;
/// Up to here a bit for each member is shorter than a copy of the signer's key.
const SMALL: usize = 256;

type Member = [u8; 32];

/// A ring that is ready for any number of signatures.
pub struct Ring {
    system: ProofSystem,
    /// In order.
    members: Vec<Member>,
    /// A place in the ring is a number with these radices, the lowest first.
    radices: Vec<usize>,
    pub circuit: Circuit,
}

impl Ring {
    /// `system` must be of level 1. Neither the order of the keys nor repetitions matter, since an
    /// order could betray the signer.
    pub fn new(system: ProofSystem, keys: &[AnyVerifyingKey]) -> Result<Self, Box<dyn Error>> {
        let fits = |key: &AnyVerifyingKey| SCHEMES.contains(&key.scheme().name());
        if keys.is_empty() || !keys.iter().all(fits) {
            return Err("a ring is one or more keys of faest-v2-128s or faest-v2-128f".into());
        }
        let members = keys.iter().map(|key| key.as_bytes().try_into());
        let mut members = members.collect::<Result<Vec<Member>, _>>()?;
        members.sort_unstable();
        members.dedup();
        let radices = radices(members.len());
        let circuit = membership(Builder::new(system.field()), &members, &radices)?;
        Ok(Self { system, members, radices, circuit })
    }

    /// The coins must be fresh: with fixed ones, whoever learns the key can recognise its signatures.
    pub fn sign(
        &self,
        key: &AnySigningKey,
        message: &[u8],
        rng: &mut impl TryCryptoRng,
    ) -> Result<Vec<u8>, circuit::Error> {
        // A secret key is `x` and then the AES key.
        let (secret, member) = (key.to_bytes(), key.as_ref().as_bytes());
        let selector = self.selector(member);
        let inputs = [secret.get(16..).unwrap_or_default(), &selector, member];
        Ok(self.circuit.prove(&self.system, &[], &inputs, &[LABEL, message].concat(), rng)?.proof)
    }

    pub fn verify(&self, message: &[u8], signature: &[u8]) -> Result<(), circuit::Error> {
        self.circuit.verify(&self.system, &[], &[], &[LABEL, message].concat(), signature)
    }

    /// For each digit of the member's place, a flag for each of its values but 0. Every key is
    /// scanned in the same way.
    fn selector(&self, member: &[u8]) -> Zeroizing<Vec<u8>> {
        let mut flags = Zeroizing::new(vec![0; selector_bits(&self.radices).div_ceil(8)]);
        for (mut place, candidate) in self.members.iter().enumerate() {
            let (is_ours, mut first) = (candidate.ct_eq(member).unwrap_u8(), 0);
            for radix in &self.radices {
                if let Some(flag) = (place % radix).checked_sub(1) {
                    flags[(first + flag) / 8] |= is_ours << ((first + flag) % 8);
                }
                (place, first) = (place / radix, first + radix - 1);
            }
        }
        flags
    }
}

/// One digit for a small ring, or else the most digits, as equal as can be.
fn radices(members: usize) -> Vec<usize> {
    if members <= SMALL {
        return vec![members];
    }
    let mut radices = vec![1; DEGREE];
    for digit in (0..DEGREE).cycle() {
        if radices.iter().product::<usize>() >= members {
            break;
        }
        radices[digit] += 1;
    }
    radices
}

fn selector_bits(radices: &[usize]) -> usize {
    radices.iter().map(|radix| radix - 1).sum()
}

/// The secret inputs are the AES key, the selector and the public key.
fn membership(
    builder: Builder,
    members: &[Member],
    radices: &[usize],
) -> Result<Circuit, circuit::Error> {
    builder.allow_degree(DEGREE);
    let key = builder.secret_bytes(16)?;
    let selector = builder.secret(selector_bits(radices))?;
    let mut member = builder.secret_bytes(32)?;

    let mut rest = &selector[..];
    let digits = radices.iter().map(|radix| rest.split_off(..radix - 1).expect("the flags add up"));
    let digits: Vec<_> = digits.collect();

    if let [flags] = digits[..] {
        // The public key is linear in the flags. The third input is then unused, and takes no room.
        let bit = |i: usize| {
            let of = |member: &Member| builder.bit(member[i / 8] >> (i % 8) & 1 == 1);
            let terms = flags.iter().zip(&members[1..]);
            terms.fold(of(&members[0]), |sum, (&flag, other)| {
                sum ^ (flag & (of(other) ^ of(&members[0])))
            })
        };
        member = Byte::split(&(0..256).map(bit).collect::<Vec<_>>());
    } else {
        // `x` and `y` apart: a forger could cancel one against the other under a known weight.
        for half in [0..16, 16..32] {
            let constant =
                |member: &Member| builder.scalar(builder.field().decode(&member[half.clone()]));
            let chosen = choose(members.iter().map(constant).collect(), &digits);
            builder.require_zero("a member", &(chosen + Scalar::from_bits(&member[half])));
        }
    }

    builder.require_zero("a FAEST key", &(key[0].0[0] & key[0].0[1]));
    Aes::new(&builder, &key).require_encrypts("a member", &member[..16], &member[16..]);
    digits.iter().for_each(|flags| require_one_choice(&builder, flags));
    builder.finish()
}

/// With the flag for 0 that the others imply, the flags have odd weight. That is not enough: an XOR of
/// three keys is a key of no member. So each flag that is set must also name the whole choice.
fn require_one_choice<'b>(builder: &'b Builder, flags: &[Bit<'b>]) {
    let implied = flags.iter().fold(builder.bit(true), |sum, &flag| sum ^ flag);
    let flags = [&[implied], flags].concat().scalars();
    let name = |value: usize| builder.scalar(builder.field().decode(&value.to_le_bytes()));
    let choice =
        flags.iter().enumerate().fold(name(0), |sum, (value, &flag)| sum + flag * name(value));
    for (value, &flag) in flags.iter().enumerate() {
        builder.require_zero("one choice", &(flag * (choice + name(value))));
    }
}

/// The value at the place that the digits give. A place past the end repeats a member.
fn choose<'b>(mut values: Vec<Scalar<'b>>, digits: &[&[Bit<'b>]]) -> Scalar<'b> {
    for flags in digits {
        let pick = |group: &[Scalar<'b>]| {
            let terms = flags.iter().zip(&group[1..]);
            terms.fold(group[0], |sum, (&flag, &other)| {
                sum + Scalar::from(flag) * (other + group[0])
            })
        };
        values = values.chunks(flags.len() + 1).map(pick).collect();
    }
    values[0]
}
