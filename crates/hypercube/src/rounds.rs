//! The five rounds (the paper's Algorithm 1). Each of the prover's consumes the state before it:
//! two answers from one commitment would give the witness away.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use mpcith_commit::{Decommitment, Opening, Roots, Threads};
use mpcith_field::{Backend, Secret, ct};

use crate::aggregate::{Aggregate, Role, aggregate};
use crate::execute::{Executed, Hidden};
use crate::{Announced, Aux, Cube, Format, Message, Protocol};

/// One proof's statement, shape and hashes.
pub struct Session {
    pub backend: Backend,
    pub cube: Cube,
    pub protocol: Arc<dyn Protocol>,
    pub format: Box<dyn Format>,
}

/// Round 5. Each part lists the repetitions in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    pub opening: Opening,
    pub aux: Vec<u8>,
    /// See [`Announced`].
    pub announced: Vec<u8>,
}

/// The verifier does not accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refused;

impl Session {
    pub(crate) fn seed_len(&self) -> usize {
        self.format.trees().0.shape().seed_len()
    }

    pub(crate) fn threads(&self) -> Threads {
        Threads::for_shape(self.format.trees().0.shape())
    }

    /// Round 1, from a root seed for each repetition. The witness is not checked.
    pub fn commit(self, roots: &[u8], witness: &[u8]) -> AfterRound1 {
        let (commitment, salt) = self.format.trees();
        let trees = commitment.commit(Roots::new(roots), salt).expect("each tree has a root");
        let aggregates = aggregate(&self, &*trees, Role::Prover { witness });
        AfterRound1 { session: self, trees, aggregates }
    }

    /// The verifier's view of round 1, if `response` is well formed for these hidden leaves.
    pub fn replay<'a>(
        &'a self,
        hidden: &'a [u32],
        response: &'a Response,
    ) -> Result<Replay<'a>, Refused> {
        let (layout, (commitment, salt)) = (self.protocol.layout(), self.format.trees());
        let Response { opening, aux, announced } = response;
        let sends_unused_aux = |(&leaf, aux): (&u32, &[u8])| {
            self.withholds_aux(leaf) && aux.iter().any(|&byte| byte != 0)
        };
        if !self.is_canonical(aux, &layout.aux_mask)
            || !self.is_canonical(announced, &layout.opened_mask)
            || hidden.iter().zip(aux.chunks_exact(layout.aux())).any(sends_unused_aux)
        {
            return Err(Refused);
        }
        let leaves =
            commitment.reconstruct(salt, &hidden.to_vec().into(), opening).or(Err(Refused))?;
        let aggregates = aggregate(self, &*leaves, Role::Verifier { hidden, aux });
        Ok(Replay { session: self, aggregates, hidden: Hidden { leaves: hidden, announced } })
    }

    /// Whether `bytes` are a string of elements for each repetition, with no bit outside `mask`.
    fn is_canonical(&self, bytes: &[u8], mask: &[u8]) -> bool {
        let padding = |string: &[u8]| string.iter().zip(mask).fold(0, |sum, (b, m)| sum | b & !m);
        bytes.len() == self.cube.repetitions * mask.len()
            && bytes.chunks_exact(mask.len()).all(|string| padding(string) == 0)
            && self.protocol.layout().group.contains(bytes)
    }

    /// Whether a response that hides this leaf goes without `aux`.
    pub fn withholds_aux(&self, hidden: u32) -> bool {
        self.format.conventions().aux == Aux::Share && hidden == self.cube.last_leaf()
    }

    fn first_digest(&self, message: Message, aggregates: &[Aggregate]) -> Vec<u8> {
        let commitments: Vec<_> = aggregates.iter().map(|run| &run.commitments[..]).collect();
        let digest = self.format.first_digest(message, &commitments);
        ct::declassify_slice(&digest, "the verifier is sent the digest, or recomputes it");
        digest
    }

    fn second_digest(
        &self,
        message: Message,
        first_digest: &[u8],
        executed: &[Executed],
    ) -> Vec<u8> {
        let records: Vec<_> = executed.iter().map(|run| &run.record[..]).collect();
        let digest = self.format.second_digest(message, first_digest, &records);
        ct::declassify_slice(&digest, "the verifier is sent the digest");
        digest
    }
}

/// A prover who has committed to the leaves.
pub struct AfterRound1 {
    session: Session,
    trees: Box<dyn Decommitment>,
    aggregates: Vec<Aggregate>,
}

impl AfterRound1 {
    /// The prover's first message.
    pub fn digest(&self, message: Message) -> Vec<u8> {
        self.session.first_digest(message, &self.aggregates)
    }

    /// Round 3, for the challenges that grow from `seed`.
    pub fn execute(self, seed: &[u8]) -> AfterRound3 {
        let Self { session, trees, mut aggregates } = self;
        aggregates.iter_mut().for_each(|run| run.commitments = Vec::new());
        let challenges = session.format.challenges(seed);
        let executed = session.execute(&aggregates, &challenges, None);
        let aux = Secret::concat(&aggregates.iter().map(|run| &run.aux[..]).collect::<Vec<_>>());
        let last: Vec<_> = aggregates.iter().map(|run| &run.last_commitments[..]).collect();
        let last_commitments = last.concat();
        AfterRound3 { session, trees, aux, last_commitments, challenges, executed }
    }
}

/// A prover who has run the main parties.
pub struct AfterRound3 {
    session: Session,
    trees: Box<dyn Decommitment>,
    aux: Secret,
    last_commitments: Vec<u8>,
    challenges: Vec<u8>,
    executed: Vec<Executed>,
}

impl AfterRound3 {
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The prover's second message.
    pub fn digest(&self, message: Message, first_digest: &[u8]) -> Vec<u8> {
        self.session.second_digest(message, first_digest, &self.executed)
    }

    /// Round 5. It refuses anything but one existing leaf for each repetition.
    pub fn open(mut self, hidden: &[u32]) -> Result<Response, Refused> {
        let session = &self.session;
        let (mut opening, seeds) = self.trees.open(&hidden.to_vec().into()).or(Err(Refused))?;
        let announced = match session.format.conventions().announced {
            Announced::Sum => {
                Vec::from_iter(self.executed.iter().map(|run| &run.sums[..])).concat()
            }
            _ => session.announce(hidden, seeds.as_bytes(), &self.aux, &self.challenges),
        };
        let (aux_len, len) = (session.protocol.layout().aux(), 2 * session.seed_len());
        for e in (0..hidden.len()).filter(|&e| session.withholds_aux(hidden[e])) {
            self.aux[e * aux_len..][..aux_len].fill(0);
            let commitment = &self.last_commitments[e * len..][..len];
            opening.commitments[e * len..][..len].copy_from_slice(commitment);
        }
        for part in [&opening.nodes[..], &opening.commitments, &self.aux, &announced] {
            ct::declassify_slice(part, "the hidden leaves mask the witness in a response");
        }
        Ok(Response { opening, aux: self.aux.to_vec(), announced })
    }
}

/// The prover's two digests as they follow from a response. The verifier accepts if both are the
/// ones that came before the challenges.
pub struct Replay<'a> {
    session: &'a Session,
    aggregates: Vec<Aggregate>,
    hidden: Hidden<'a>,
}

impl Replay<'_> {
    pub fn first_digest(&self, message: Message) -> Vec<u8> {
        self.session.first_digest(message, &self.aggregates)
    }

    /// For the challenges that grow from `seed`.
    pub fn second_digest(&self, seed: &[u8], message: Message, first_digest: &[u8]) -> Vec<u8> {
        let challenges = self.session.format.challenges(seed);
        let executed = self.session.execute(&self.aggregates, &challenges, Some(self.hidden));
        self.session.second_digest(message, first_digest, &executed)
    }
}
