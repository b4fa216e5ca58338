//! The Fiat-Shamir transform: each challenge grows from the digest before it.

use alloc::vec::Vec;

use mpcith_commit::Opening;

use crate::{AfterRound1, AfterRound3, Cube, Message, Refused, Response, Session};

/// A signature before it is encoded, less its salt.
pub struct Proof {
    pub first_digest: Vec<u8>,
    pub second_digest: Vec<u8>,
    pub hidden: Vec<u32>,
    pub response: Response,
}

/// A signer that has gone as far as it can without the message.
pub enum Pending {
    /// The first digest takes the message.
    Committed(AfterRound1),
    /// Only the second does. This has the first.
    Executed(AfterRound3, Vec<u8>),
}

impl Pending {
    pub fn new(session: Session, roots: &[u8], witness: &[u8]) -> Self {
        let waits = session.format.conventions().message_in_first_digest;
        let prover = session.commit(roots, witness);
        if waits {
            return Self::Committed(prover);
        }
        let (prover, first_digest) = execute(prover, &[]);
        Self::Executed(prover, first_digest)
    }

    pub fn finish(self, message: Message) -> Proof {
        let (prover, first_digest) = match self {
            Self::Committed(prover) => execute(prover, message),
            Self::Executed(prover, first_digest) => (prover, first_digest),
        };
        let second_digest = prover.digest(message, &first_digest);
        let hidden = prover.session().format.hidden(&second_digest);
        let response = prover.open(&hidden).expect("a format draws leaves that exist");
        Proof { first_digest, second_digest, hidden, response }
    }
}

fn execute(prover: AfterRound1, message: Message) -> (AfterRound3, Vec<u8>) {
    let first_digest = prover.digest(message);
    (prover.execute(&first_digest), first_digest)
}

impl Session {
    /// Checks a signature, and gives its first digest for formats that also send that.
    pub fn verify(
        &self,
        message: Message,
        second_digest: &[u8],
        response: &Response,
    ) -> Result<Vec<u8>, Refused> {
        let hidden = self.format.hidden(second_digest);
        let replay = self.replay(&hidden, response)?;
        let first_digest = replay.first_digest(message);
        let recomputed = replay.second_digest(&first_digest, message, &first_digest);
        if recomputed == second_digest { Ok(first_digest) } else { Err(Refused) }
    }
}

impl Response {
    /// The opened nodes, the hidden leaves' commitments, `aux` and the announcements.
    pub fn parts(&self) -> [&[u8]; 4] {
        [&self.opening.nodes, &self.opening.commitments, &self.aux, &self.announced]
    }

    /// The length of all [`Self::parts`], given those of one `aux` and one announcement.
    pub const fn encoded_len(cube: Cube, seed_len: usize, aux: usize, opened: usize) -> usize {
        cube.repetitions * ((cube.depth() + 2) * seed_len + aux + opened)
    }

    /// Reads [`Self::parts`], which must be all of `bytes`.
    pub fn decode(session: &Session, bytes: &[u8]) -> Result<Self, Refused> {
        let (cube, seed_len, layout) =
            (session.cube, session.seed_len(), session.protocol.layout());
        if bytes.len() != Self::encoded_len(cube, seed_len, layout.aux(), layout.opened()) {
            return Err(Refused);
        }
        let (nodes, rest) = bytes.split_at(cube.repetitions * cube.depth() * seed_len);
        let (commitments, rest) = rest.split_at(cube.repetitions * 2 * seed_len);
        let (aux, announced) = rest.split_at(cube.repetitions * layout.aux());
        let opening = Opening { commitments: commitments.into(), nodes: nodes.into() };
        Ok(Self { opening, aux: aux.into(), announced: announced.into() })
    }
}
