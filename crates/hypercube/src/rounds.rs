//! The five rounds (the paper's Algorithm 1). Each of the prover's consumes the state before it:
//! two answers from one commitment would give the witness away.

use alloc::{boxed::Box, vec::Vec};

use mpcith_commit::{Decommitment, Hidden, Roots};
use mpcith_field::{Secret, ct};

use crate::aggregate::{Aggregate, Knowledge, aggregate};
use crate::cube::Cube;
use crate::execute::{Announcements, Executed};
use crate::format::Announced;
use crate::response::{Refused, Response};
use crate::session::Session;
use crate::values::{Challenges, Commitments, Records, Witness};

impl<'p> Session<'p> {
    /// Round 1. The witness is not checked.
    ///
    /// # Panics
    /// If `roots` are not as long as the commitment takes them.
    pub fn commit(self, roots: Roots, witness: &Witness) -> AfterRound1<'p> {
        self.try_commit(roots, witness).expect("the roots suit the commitment")
    }

    /// [`Self::commit`], for a commitment that may be anybody's.
    pub(crate) fn try_commit(
        self,
        roots: Roots,
        witness: &Witness,
    ) -> Result<AfterRound1<'p>, Refused> {
        let (commitment, salt) = self.format.commitment();
        let decommitment = commitment.commit(roots, salt).or(Err(Refused))?;
        let (aggregates, commitments) =
            aggregate(&self, &*decommitment, Knowledge::Prover { witness });
        Ok(AfterRound1 { session: self, decommitment, aggregates, commitments })
    }

    /// The verifier's view of round 1, if `response` is well formed for these hidden leaves.
    pub fn replay<'a>(
        &'a self,
        hidden: &'a Hidden,
        response: &'a Response,
    ) -> Result<Replay<'a>, Refused> {
        let (sharing, (commitment, salt)) = (self.protocol.sharing(), self.format.commitment());
        let Response { opening, aux, announced } = response;
        let sends_unused_aux = |(&leaf, aux): (&u32, &[u8])| {
            self.withholds_aux(leaf) && aux.iter().any(|&byte| byte != 0)
        };
        if !self.is_canonical(aux, &sharing.aux_bits)
            || !self.is_canonical(announced, &sharing.opened_bits)
            || hidden.iter().zip(aux.chunks_exact(sharing.aux_len())).any(sends_unused_aux)
        {
            return Err(Refused);
        }
        let leaves = commitment.reconstruct(salt, hidden, opening).or(Err(Refused))?;
        let (aggregates, commitments) =
            aggregate(self, &*leaves, Knowledge::Verifier { hidden, aux });
        let announcements = Announcements { hidden, announced };
        Ok(Replay { session: self, aggregates, commitments, announcements })
    }

    /// Whether `bytes` are a string of elements for each repetition, with no bit outside `used`.
    fn is_canonical(&self, bytes: &[u8], used: &[u8]) -> bool {
        let padding = |string: &[u8]| string.iter().zip(used).fold(0, |sum, (b, m)| sum | b & !m);
        bytes.len() == self.cube.repetitions * used.len()
            && bytes.chunks_exact(used.len()).all(|string| padding(string) == 0)
            && self.protocol.sharing().group.contains(bytes)
    }
}

/// A prover who has committed to the leaves.
pub struct AfterRound1<'p> {
    session: Session<'p>,
    decommitment: Box<dyn Decommitment>,
    aggregates: Vec<Aggregate>,
    commitments: Commitments,
}

impl<'p> AfterRound1<'p> {
    /// What the prover's first message hashes (step 10).
    pub fn commitments(&self) -> &Commitments {
        &self.commitments
    }

    /// Round 3: runs the main parties on the challenges of round 2.
    pub fn execute(self, challenges: Challenges) -> AfterRound3<'p> {
        let Self { session, decommitment, aggregates, commitments } = self;
        drop(commitments);
        let executed = session.execute(&aggregates, &challenges, None);
        let aux = Secret::concat(&aggregates.iter().map(|run| &run.aux[..]).collect::<Vec<_>>());
        let last: Vec<_> = aggregates.iter().map(|run| &run.last_commitments[..]).collect();
        let last_commitments = last.concat();
        AfterRound3 { session, decommitment, aux, last_commitments, challenges, executed }
    }
}

/// A prover who has run the main parties.
pub struct AfterRound3<'p> {
    session: Session<'p>,
    decommitment: Box<dyn Decommitment>,
    aux: Secret,
    last_commitments: Vec<u8>,
    challenges: Challenges,
    executed: Executed,
}

impl AfterRound3<'_> {
    pub fn cube(&self) -> Cube {
        self.session.cube
    }

    /// What the prover's second message hashes.
    pub fn records(&self) -> &Records {
        &self.executed.records
    }

    /// Round 5. It refuses hidden leaves that do not fit the commitment.
    pub fn open(mut self, hidden: &Hidden) -> Result<Response, Refused> {
        let session = &self.session;
        let (mut opening, seeds) = self.decommitment.open(hidden).or(Err(Refused))?;
        let mut announced = match session.format.conventions().announced {
            Announced::Sum => self.executed.sums,
            Announced::HiddenLeaf { .. } => {
                session.announce(hidden, &seeds, &self.aux, &self.challenges)
            }
        };
        let (aux_len, len) =
            (session.protocol.sharing().aux_len(), session.commitment().commitment_len());
        for e in (0..hidden.len()).filter(|&e| session.withholds_aux(hidden[e])) {
            self.aux[e * aux_len..][..aux_len].fill(0);
            let commitment = &self.last_commitments[e * len..][..len];
            opening.commitments[e * len..][..len].copy_from_slice(commitment);
        }
        for part in
            [&mut opening.nodes[..], &mut opening.commitments, &mut self.aux, &mut announced]
        {
            ct::declassify_slice(part, "the hidden leaves mask the witness in a response");
        }
        Ok(Response { opening, aux: self.aux.to_vec(), announced })
    }
}

/// What the prover must have hashed, as it follows from a response. The verifier accepts if both
/// digests of it are the ones that came before the challenges.
pub struct Replay<'a> {
    session: &'a Session<'a>,
    aggregates: Vec<Aggregate>,
    commitments: Commitments,
    announcements: Announcements<'a>,
}

impl Replay<'_> {
    /// Step 1 of the verification, less its hash.
    pub fn commitments(&self) -> &Commitments {
        &self.commitments
    }

    /// Step 2, less its hash. Its check (a), that all axes open the same sums, holds by
    /// construction.
    pub fn execute(&self, challenges: &Challenges) -> Records {
        self.session.execute(&self.aggregates, challenges, Some(self.announcements)).records
    }
}
