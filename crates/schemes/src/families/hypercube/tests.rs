//! What the soundness tests of both families share. They go round the prover's own checks.

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use mpcith_commit::{Ggm, HalfTree, Hidden, Roots, Salt, VectorCommitment};
use mpcith_hypercube::{ChallengeSeed, Label, Labelled, LaneProtocol, Response, Session, Witness};
use mpcith_symmetric::keccak::{Mode, SingleHash, SingleReader};

use super::{Cube, Figures, Private, Public};
use crate::algorithm::{Invalid, PublicKey, SecretKey};
use crate::{AnySigningKey, Backend, Scheme, hazmat};

pub const MESSAGE: &[&[u8]] = &[b"message"];

pub fn stream(seed: usize) -> SingleReader {
    SingleHash::new(Mode::SHAKE128).absorb(&(seed as u64).to_le_bytes()).reader()
}

pub fn key_of(name: &str) -> AnySigningKey {
    let mut coins = stream(0);
    hazmat::generate_key(name.parse().unwrap(), |out| coins.read(out))
}

pub fn verify(public: &Public, signature: &[u8]) -> Result<(), Invalid> {
    public.verify(Backend::detect(), MESSAGE, signature)
}

pub fn sign(key: &Private, seed: usize) -> Vec<u8> {
    let mut coins = stream(seed);
    key.sign(Backend::detect(), MESSAGE, &mut |out| coins.read(out))
}

/// Whether the verifier accepts a signature that is made, honestly, from this witness.
pub fn accepts(public: &Arc<Public>, witness: &[u8]) -> bool {
    let key =
        Private { public: public.clone(), bytes: witness.into(), witness: Witness::new(witness) };
    verify(public, &sign(&key, 1)).is_ok()
}

/// Puts a signature together again, around another response.
type Encoder = Box<dyn Fn(Response) -> Vec<u8>>;

/// A signature that its family has taken apart.
pub struct Parsed {
    pub session: Session<'static>,
    pub hidden: Hidden,
    pub response: Response,
    pub encode: Encoder,
}

/// A signature that hides the last leaf in one repetition, and another leaf in another.
pub struct Specimen {
    public: Arc<Public>,
    parsed: Parsed,
    pub last_hidden: usize,
    pub last_open: usize,
}

impl Specimen {
    pub fn of(name: &str, parse: impl Fn(&Public, &[u8]) -> Parsed) -> Self {
        let key = key_of(name);
        let key = Private::of(&key).unwrap();
        let last = key.public.set.cube().last_leaf();
        let attempt = |seed| {
            let parsed = parse(&key.public, &sign(key, seed));
            let last_hidden = parsed.hidden.iter().position(|&leaf| leaf == last)?;
            let last_open = parsed.hidden.iter().position(|&leaf| leaf != last)?;
            Some(Self { public: key.public.clone(), parsed, last_hidden, last_open })
        };
        (0..).find_map(attempt).unwrap()
    }

    pub fn aux_len(&self) -> usize {
        self.public.statement.sharing().aux_len()
    }

    /// What the first digest takes of the response after `change`, if that is well formed.
    pub fn replayed(&self, change: impl FnOnce(&mut Response)) -> Option<Vec<u8>> {
        let mut response = self.parsed.response.clone();
        change(&mut response);
        let replay = self.parsed.session.replay(&self.parsed.hidden, &response).ok()?;
        Some(replay.commitments().parts().concat())
    }

    /// Whether the response is still well formed after `change`, and whether it still verifies.
    pub fn after(&self, change: impl FnOnce(&mut Response)) -> (bool, bool) {
        let mut response = self.parsed.response.clone();
        change(&mut response);
        let well_formed = self.parsed.session.replay(&self.parsed.hidden, &response).is_ok();
        (well_formed, verify(&self.public, &(self.parsed.encode)(response)).is_ok())
    }

    /// The decoders cut the parts to length, so only a direct call reaches these checks.
    pub fn check_each_part_has_one_length(&self) {
        let parts: [fn(&mut Response) -> &mut Vec<u8>; 4] = [
            |r| &mut r.opening.nodes,
            |r| &mut r.opening.commitments,
            |r| &mut r.aux,
            |r| &mut r.announced,
        ];
        for part in parts {
            assert_eq!(self.replayed(|r| part(r).push(0)), None);
            assert_eq!(self.replayed(|r| _ = part(r).pop()), None);
        }
        let Parsed { session, hidden, response, .. } = &self.parsed;
        let lens = session.response_lens();
        let bytes = response.parts().concat();
        assert_eq!(Response::decode(lens, &bytes).as_ref(), Ok(response));
        assert!(Response::decode(lens, &[&bytes[..], &[0]].concat()).is_err());
        assert!(Response::decode(lens, &bytes[1..]).is_err());

        let mut hidden = hidden.to_vec();
        hidden[0] = session.cube.last_leaf() + 1;
        assert!(session.replay(&hidden.into(), response).is_err());
    }

    /// A changed `aux` spoils the broadcasts too. But were it not in the first digest, a cheat
    /// could choose it to suit the challenge.
    pub fn check_the_first_digest_binds_aux(&self) {
        let (e, len, honest) = (self.last_open, self.aux_len(), self.replayed(|_| {}).unwrap());
        for at in [e * len, (e + 1) * len - 1] {
            assert_ne!(self.replayed(|r| r.aux[at] ^= 1).unwrap(), honest);
        }
    }
}

/// Plays one repetition many times with a wrong witness, whose chance of a false positive is
/// `false_positive`, on cubes of every kind.
///
/// The cheat guesses the hidden leaf and blames that leaf for whatever is amiss: its second digest
/// is the one that a verifier would compute if the guess were right.
pub fn check_cheating_rate(
    statement: Arc<dyn LaneProtocol>,
    witness: &Witness,
    false_positive: f64,
) {
    const TRIALS: usize = 1500;
    let square = Cube { side_bits: 2, dimensions: 2, repetitions: 1 };
    for cube in [Cube::binary(3, 1), Cube::flat(2, 1), square] {
        let mut wins = 0;
        for trial in 0..TRIALS {
            let (mut coins, mut bytes) = (stream(trial), vec![0; 82]);
            coins.read(&mut bytes);
            let (salt, root) = (&Salt::new(&bytes[..32]), &bytes[32..48]);
            let seed = ChallengeSeed::new(&bytes[48..80]);
            let [guess, hidden] =
                [80, 81].map(|at| Hidden::from(vec![u32::from(bytes[at]) & cube.last_leaf()]));
            let label =
                Label { purpose: "test", scheme: "toy", public_key: &[], context: &[], salt };
            let trees = || -> Arc<dyn VectorCommitment> {
                match cube.dimensions {
                    1 => Arc::new(HalfTree::new(cube.shape(16))),
                    _ => Arc::new(Ggm::new(cube.shape(16))),
                }
            };
            let start =
                || Labelled::start(Backend::detect(), cube, trees(), statement.clone(), label);
            let (hashes, verifier) = start();
            let [claimed, recomputed] = [guess, hidden].map(|leaf| {
                let prover = start().1.commit(Roots::new(root), witness);
                let h1 = hashes.first_digest(prover.commitments());
                let response = prover.execute(hashes.challenges(&seed)).open(&leaf).unwrap();
                let replay = verifier.replay(&leaf, &response).unwrap();
                assert_eq!(hashes.first_digest(replay.commitments()), h1);
                hashes.second_digest(&h1, &replay.execute(&hashes.challenges(&seed)), &[])
            });
            wins += usize::from(claimed == recomputed);
        }
        let rate = cube.soundness_error(false_positive);
        let (excess, variance) =
            (wins as f64 - TRIALS as f64 * rate, TRIALS as f64 * rate * (1.0 - rate));
        assert!(excess * excess <= 9.0 * variance, "{cube:?}: {wins} of {TRIALS}, not {rate}");
    }
}

fn figures() -> impl Iterator<Item = (Scheme, Figures)> {
    Scheme::all().filter_map(|scheme| Some((scheme, Figures::of(scheme)?)))
}

#[test]
fn forgery_costs_the_security_level_and_no_repetition_is_spare() {
    for (scheme, figures) in figures() {
        let (cube, p) = (figures.cube(), figures.false_positive());
        let level: f64 = core::iter::repeat_n(2.0, figures.security_bits()).product();
        assert_eq!(figures.security_bits(), 96 + 32 * usize::from(scheme.level()));
        assert!(cube.forgery_cost(p) >= level, "{scheme}");
        let fewer = Cube { repetitions: cube.repetitions - 1, ..cube };
        assert!(fewer.forgery_cost(p) < level, "{scheme}");
    }
}

#[test]
fn nothing_may_follow_or_be_missing() {
    for (scheme, _) in figures().filter(|(s, f)| s.level() == 1 && f.cube().depth() <= 8) {
        let key = key_of(scheme.name());
        let key = Private::of(&key).unwrap();
        let signature = sign(key, 1);
        assert!(verify(&key.public, &signature).is_ok(), "{scheme}");
        assert!(verify(&key.public, &[&signature[..], &[0]].concat()).is_err(), "{scheme}");
        for len in (0..100).chain([signature.len() / 2, signature.len() - 1]) {
            assert!(verify(&key.public, &signature[..len]).is_err(), "{scheme}");
        }
    }
}

#[test]
fn the_first_digest_binds_every_field_of_a_label() {
    let key = key_of(figures().next().unwrap().0.name());
    let key = Private::of(&key).unwrap();
    let digest = |label| {
        let (cube, statement) = (Cube::binary(2, 1), key.public.statement.clone());
        let (hashes, session) = Labelled::start(
            Backend::detect(),
            cube,
            Arc::new(Ggm::new(cube.shape(16))),
            statement,
            label,
        );
        hashes.first_digest(session.commit(Roots::new(&[0; 16]), &key.witness).commitments())
    };
    let [salt, other_salt] = &[0, 1].map(|byte| Salt::new(&[byte; 32]));
    let label = Label { purpose: "a", scheme: "b", public_key: b"c", context: b"d", salt };
    for other in [
        Label { purpose: "x", ..label },
        Label { scheme: "x", ..label },
        Label { public_key: b"x", ..label },
        Label { context: b"x", ..label },
        Label { salt: other_salt, ..label },
        Label { public_key: b"cd", context: b"", ..label },
    ] {
        assert_ne!(digest(other), digest(label));
    }
}

#[test]
#[cfg(feature = "parallel")]
fn threads_change_no_byte() {
    for (scheme, _) in figures().filter(|(s, f)| s.level() == 1 && f.cube().depth() == 8) {
        let key = key_of(scheme.name());
        let key = Private::of(&key).unwrap();
        let [one, two, many] = [1, 2, 40].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let signature = pool.install(|| sign(key, 1));
            assert!(pool.install(|| verify(&key.public, &signature)).is_ok(), "{scheme}");
            signature
        });
        assert!(one == two && one == many, "{scheme}");
    }
}
