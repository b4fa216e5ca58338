//! The frames on a link: a version byte, a type byte, a little-endian `u32` length, and a body.

use mpcith_xmss::field::{self, Fp};
use mpcith_xmss::prf::digest;
use zeroize::Zeroizing;

use crate::error::{Error, Result};
use crate::record::{Endorsement, Record, take};
use crate::session::Kind;
use crate::signer::{Audit, Reply};
use crate::term::Fence;

const VERSION: u8 = 1;
/// What precedes each body.
pub type Header = [u8; 6];
/// The longest body. A round's message takes as many frames as it needs.
pub const MAX_BODY: usize = 1 << 18;
/// The longest reason for a refusal, in bytes.
const MAX_REASON: usize = 600;
/// The type of [`Frame::For`].
const FOR: u8 = 11;
/// The type of the first kind of round.
const ROUNDS: u8 = 64;

/// What a member says of its key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    /// The number of its generation.
    pub generation: u32,
    /// Whether a dealer has seen the key.
    pub dealt: bool,
    /// The first epoch above the floor and above every lock.
    pub next: u64,
    /// The SSZ bytes.
    pub public_key: Vec<u8>,
}

/// Why a sound member may refuse new locks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// It does not.
    Signing,
    /// It has just started, and its clock allows no epoch yet.
    Resting,
    /// Too few of the members before it have fenced.
    Waiting,
    /// It has fenced.
    Fenced,
}

/// Whether a member could sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Health {
    /// Whether its store takes new locks.
    pub can_write: bool,
    /// Whether it knows of no damage to its table.
    pub table_intact: bool,
    /// Its place in time.
    pub duty: Duty,
    /// The highest epoch, of those asked about, in which it could sign any message.
    pub free: Option<u32>,
}

/// One frame.
#[derive(Clone, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Frame {
    /// The caller's first frame. A member that wants to run rounds names their session.
    Hello { plan: [u8; 32], session: Option<[u8; 32]> },
    /// A refusal or an abort, with its reason in printable ASCII.
    Refusal(String),
    /// Signing's first step.
    Lock { epoch: u32, message: [u8; 32] },
    /// Its second. The nonce tells apart the sessions of requests that run at the same time.
    Sign { epoch: u32, message: [u8; 32], nonce: [u8; 16], coin: Vec<Fp> },
    /// The answer to either step.
    Reply(Reply),
    /// Asks for a [`Status`].
    Query,
    /// The answer to a query.
    Status(Status),
    /// Asks for the current record.
    AskRecord,
    /// That record, with all members' signatures unless it is a dealer's.
    Record(Box<Record>),
    /// Asks for a [`Health`], about the epochs up to this one.
    AskHealth { last: u32 },
    /// The answer to that.
    Health(Health),
    /// A client's request to that member, which another may pass on. Replies to it are signed.
    For { member: u8, client: [u8; 32], request: Box<Frame> },
    /// A reply, with the member's signature on [`Frame::testimony`].
    Testimony(Reply, Endorsement),
    /// Asks what lies behind one element of a release.
    Audit { epoch: u32, message: [u8; 32], audit: Audit },
    /// Fences of the term before the receiver's. It answers with all that it then has.
    Fences(Vec<Fence>),
    /// A piece of a round's message.
    Round(Kind, Zeroizing<Vec<u8>>),
}

/// The length of the body that follows. It is checked before any of the body is read.
pub fn body_len(header: &Header) -> Result<usize> {
    let [version, _, len @ ..] = *header;
    if version != VERSION {
        return Err(Error::UnknownVersion("a frame", version));
    }
    match u32::from_le_bytes(len) as usize {
        len @ ..=MAX_BODY => Ok(len),
        len => Err(Error::Io(format!("a frame of {len} bytes is over the limit of {MAX_BODY}"))),
    }
}

fn frame(kind: u8, parts: &[&[u8]]) -> Zeroizing<Vec<u8>> {
    let len = (parts.iter().map(|part| part.len()).sum::<usize>() as u32).to_le_bytes();
    Zeroizing::new([&[&[VERSION, kind][..], &len], parts].concat().concat())
}

/// The header of a [`Frame::Round`], for bodies that are best not copied.
pub fn round_header(kind: Kind, len: usize) -> Header {
    let [a, b, c, d] = (len as u32).to_le_bytes();
    [VERSION, ROUNDS + kind as u8, a, b, c, d]
}

fn elements(elements: &[Fp]) -> Vec<u8> {
    let mut bytes = vec![];
    field::encode(elements, &mut bytes);
    bytes
}

/// Two lists of elements, the first with its length.
fn two_lists(first: &[Fp], second: &[Fp]) -> Vec<u8> {
    [&(first.len() as u16).to_le_bytes()[..], &elements(first), &elements(second)].concat()
}

/// Undoes [`two_lists`].
fn take_two_lists(body: &mut &[u8]) -> Option<(Vec<Fp>, Vec<Fp>)> {
    let len = 4 * usize::from(u16::from_le_bytes(take(body)?));
    Some((field::decode(body.split_off(..len)?)?, field::decode(core::mem::take(body))?))
}

fn malformed(kind: u8) -> Error {
    Error::Io(format!("a frame of type {kind} is malformed"))
}

/// How a member of release 0.1.0 answers a [`Frame::For`].
pub fn refusal_of_the_first_release() -> Error {
    Error::Refusal(malformed(FOR).to_string())
}

fn is_printable(c: char) -> bool {
    matches!(c, ' '..='~')
}

impl Frame {
    /// A refusal, with the reason cut down to what a frame carries.
    pub fn refusal(reason: impl ToString) -> Self {
        let printable = |c| if is_printable(c) { c } else { '?' };
        Self::Refusal(reason.to_string().chars().map(printable).take(MAX_REASON).collect())
    }

    /// What a member of that plan signs when it gives this reply to this request.
    pub fn testimony(&self, plan: &[u8; 32], reply: &Reply) -> [u8; 32] {
        let reply = Self::Testimony(reply.clone(), [0; 64]).encode();
        digest("testimony", &[plan, &self.encode(), &reply])
    }

    /// The header and the body.
    pub fn encode(&self) -> Zeroizing<Vec<u8>> {
        match self {
            Self::Hello { plan, session } => frame(0, &[plan, session.as_slice().as_flattened()]),
            Self::Refusal(reason) => frame(1, &[reason.as_bytes()]),
            Self::Lock { epoch, message } => frame(2, &[&epoch.to_le_bytes(), message]),
            Self::Sign { epoch, message, nonce, coin } => {
                frame(3, &[&epoch.to_le_bytes(), message, nonce, &elements(coin)])
            }
            Self::Reply(reply) => frame(4, &[&two_lists(&reply.public, &reply.release)]),
            Self::Query => frame(5, &[]),
            Self::Status(Status { generation, dealt, next, public_key }) => {
                let (generation, next) = (generation.to_le_bytes(), next.to_le_bytes());
                frame(6, &[&generation, &[u8::from(*dealt)], &next, public_key])
            }
            Self::AskRecord => frame(7, &[]),
            Self::Record(record) => frame(8, &[&record.to_bytes()]),
            Self::AskHealth { last } => frame(9, &[&last.to_le_bytes()]),
            Self::Health(Health { can_write, table_intact, duty, free }) => {
                let flags = [u8::from(*can_write), u8::from(*table_intact), *duty as u8];
                frame(10, &[&flags, free.map(u32::to_le_bytes).as_slice().as_flattened()])
            }
            Self::For { member, client, request } => {
                frame(FOR, &[&[*member], client, &request.encode()])
            }
            Self::Testimony(Reply { public, release, sharing, rho }, by) => {
                let (count, rho) = ([rho.len() as u8], elements(rho));
                frame(12, &[sharing, by, &count, &rho, &two_lists(public, release)])
            }
            Self::Audit { epoch, message, audit: Audit { coin, values, element } } => {
                let lists = two_lists(coin, values);
                frame(13, &[&epoch.to_le_bytes(), message, &element.to_le_bytes(), &lists])
            }
            Self::Fences(all) => {
                frame(14, &[&all.iter().flat_map(Fence::to_bytes).collect::<Vec<_>>()])
            }
            Self::Round(kind, body) => frame(ROUNDS + *kind as u8, &[body]),
        }
    }

    /// Undoes [`Self::encode`]. A frame has one encoding.
    pub fn decode(header: &Header, body: &[u8]) -> Result<Self> {
        let frame = (body_len(header)? == body.len()).then(|| Self::parse(header[1], body));
        frame.flatten().ok_or_else(|| malformed(header[1]))
    }

    fn parse(kind: u8, mut body: &[u8]) -> Option<Self> {
        let body = &mut body;
        let rest = core::mem::take::<&[u8]>;
        let frame = match kind {
            0 => Self::Hello { plan: take(body)?, session: take(body) },
            1 => {
                let reason = str::from_utf8(rest(body)).ok()?;
                let fits = reason.len() <= MAX_REASON && reason.chars().all(is_printable);
                Self::Refusal(fits.then(|| reason.into())?)
            }
            2 => Self::Lock { epoch: u32::from_le_bytes(take(body)?), message: take(body)? },
            3 => {
                let (epoch, message) = (u32::from_le_bytes(take(body)?), take(body)?);
                Self::Sign { epoch, message, nonce: take(body)?, coin: field::decode(rest(body))? }
            }
            4 => {
                let (public, release) = take_two_lists(body)?;
                Self::Reply(Reply { public, release, sharing: [0; 32], rho: vec![] })
            }
            5 => Self::Query,
            6 => {
                let generation = u32::from_le_bytes(take(body)?);
                let [dealt @ (0 | 1)] = take(body)? else { return None };
                let (dealt, next) = (dealt == 1, u64::from_le_bytes(take(body)?));
                let public_key = Some(rest(body)).filter(|key| key.len() <= 64)?.into();
                Self::Status(Status { generation, dealt, next, public_key })
            }
            7 => Self::AskRecord,
            8 => Self::Record(Box::new(Record::from_bytes(rest(body)).ok()?)),
            9 => Self::AskHealth { last: u32::from_le_bytes(take(body)?) },
            10 => {
                let [can_write @ (0 | 1), table_intact @ (0 | 1), duty] = take(body)? else {
                    return None;
                };
                let duties = [Duty::Signing, Duty::Resting, Duty::Waiting, Duty::Fenced];
                let (duty, free) =
                    (*duties.get(usize::from(duty))?, take(body).map(u32::from_le_bytes));
                Self::Health(Health {
                    can_write: can_write == 1,
                    table_intact: table_intact == 1,
                    duty,
                    free,
                })
            }
            FOR => {
                let ([member], client) = (take(body)?, take(body)?);
                // One level is all there is, so that no frame can use up the stack.
                let header = take(body).filter(|header: &Header| header[1] != FOR)?;
                Self::For {
                    member,
                    client,
                    request: Box::new(Self::decode(&header, rest(body)).ok()?),
                }
            }
            12 => {
                let (sharing, by, [count]) = (take(body)?, take(body)?, take(body)?);
                let rho = field::decode(body.split_off(..4 * usize::from(count))?)?;
                let (public, release) = take_two_lists(body)?;
                Self::Testimony(Reply { public, release, sharing, rho }, by)
            }
            13 => {
                let (epoch, message) = (u32::from_le_bytes(take(body)?), take(body)?);
                let (element, (coin, values)) =
                    (u16::from_le_bytes(take(body)?), take_two_lists(body)?);
                Self::Audit { epoch, message, audit: Audit { coin, values, element } }
            }
            14 => Self::Fences(Fence::parse_all(rest(body))?),
            _ => {
                let kind = Kind::ALL.get(usize::from(kind.checked_sub(ROUNDS)?))?;
                Self::Round(*kind, rest(body).to_vec().into())
            }
        };
        body.is_empty().then_some(frame)
    }
}

/// A frame of each type, for tests and as seeds of the fuzzer.
pub fn samples() -> Vec<Frame> {
    let (epoch, message, elements) = (7, [1; 32], vec![Fp::new(2), -Fp::ONE]);
    let reply =
        Reply { public: vec![Fp::ONE], release: elements.clone(), sharing: [0; 32], rho: vec![] };
    let record = Record::from_bytes(&crate::record::seal("the key's record", &[&[0; 170]]));
    let health = Health { can_write: true, table_intact: false, duty: Duty::Fenced, free: None };
    let audit = Audit { coin: elements.clone(), values: elements.clone(), element: 3 };
    let fence = Fence { member: 2, successor: message, from: 4, except: vec![9, 5], by: [6; 64] };
    vec![
        Frame::Hello { plan: [1; 32], session: None },
        Frame::Hello { plan: [1; 32], session: Some([2; 32]) },
        Frame::refusal("no\x1b[2J\n"),
        Frame::Lock { epoch, message },
        Frame::Sign { epoch, message, nonce: [3; 16], coin: elements },
        Frame::Reply(reply.clone()),
        Frame::Query,
        Frame::Status(Status { generation: 1, dealt: true, next: 9, public_key: vec![4; 52] }),
        Frame::AskRecord,
        Frame::Record(Box::new(record.expect("that is a record with no root"))),
        Frame::AskHealth { last: epoch },
        Frame::Health(health),
        Frame::Health(Health { free: Some(epoch), ..health }),
        Frame::For {
            member: 1,
            client: message,
            request: Box::new(Frame::Lock { epoch, message }),
        },
        Frame::Testimony(Reply { sharing: message, rho: vec![Fp::ONE], ..reply }, [6; 64]),
        Frame::Audit { epoch, message, audit },
        Frame::Fences(vec![fence; 2]),
        Frame::Round(Kind::Signature, vec![5; 9].into()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz;

    #[test]
    fn a_request_is_wrapped_only_once() {
        let wrap = |request| Frame::For { member: 1, client: [0; 32], request: Box::new(request) };
        assert!(fuzz(&wrap(Frame::Query).encode()) && !fuzz(&wrap(wrap(Frame::Query)).encode()));
    }

    #[test]
    fn frames_round_trip_and_no_edit_gives_a_second_encoding() {
        for frame in samples() {
            let bytes = frame.encode();
            let (header, body) = bytes.split_first_chunk().unwrap();
            assert!(Frame::decode(header, body).unwrap() == frame);
            for at in 0..bytes.len() {
                assert!(!fuzz(&bytes[..at]));
                for change in [1, 2, 4, 0x40, 0x80, 0xff] {
                    let mut edited = bytes.to_vec();
                    edited[at] ^= change;
                    assert!(!fuzz(&edited) || at == 1 || at >= 6);
                }
            }
        }
    }

    #[test]
    fn other_versions_long_bodies_and_control_characters_are_refused() {
        assert_eq!(body_len(&round_header(Kind::Sbox, MAX_BODY)), Ok(MAX_BODY));
        let error = body_len(&round_header(Kind::Sbox, MAX_BODY + 1)).unwrap_err();
        assert!(error.to_string().contains("over the limit"));
        assert_eq!(body_len(&[2, 0, 0, 0, 0, 0]), Err(Error::UnknownVersion("a frame", 2)));
        assert!(!fuzz(&Frame::Refusal("\x1b".into()).encode()));
        assert!(fuzz(&Frame::refusal("é".repeat(1000)).encode()));
    }

    #[test]
    fn there_is_a_sample_of_each_type() {
        let mut types: Vec<_> = samples().iter().map(|frame| frame.encode()[1]).collect();
        types.dedup();
        assert!(types.into_iter().eq((0..=14).chain([round_header(Kind::Signature, 0)[1]])));
    }

    #[test]
    fn a_testimony_covers_the_plan_the_request_and_the_reply() {
        let testimony = |[plan, message, release]: [u8; 3]| {
            let release = vec![Fp::new(release.into())];
            let reply = Reply { public: vec![], release, sharing: [0; 32], rho: vec![] };
            Frame::Lock { epoch: 0, message: [message; 32] }.testimony(&[plan; 32], &reply)
        };
        for other in [[1, 0, 0], [0, 1, 0], [0, 0, 1]] {
            assert_ne!(testimony(other), testimony([0; 3]), "{other:?}");
        }
    }
}
