//! What the soundness tests of both families share. They go round the prover's own checks.

use alloc::{sync::Arc, vec, vec::Vec};

use mpcith_hypercube::{Label, Labelled, Pending, Proof, Protocol, Response, Session, Tree};
use mpcith_symmetric::keccak::{Mode, Reader, Sponge};

use super::{Cube, Figures, Private, Public};
use crate::algorithm::{Invalid, PublicKey, SecretKey};
use crate::{AnySigningKey, Backend, Scheme, hazmat};

pub const MESSAGE: &[&[u8]] = &[b"message"];

pub fn stream(seed: usize) -> Reader {
    Sponge::new(Backend::detect(), Mode::SHAKE128).absorb(&(seed as u64).to_le_bytes()).reader()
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
    let key = Private { public: public.clone(), bytes: witness.into(), witness: witness.into() };
    verify(public, &sign(&key, 1)).is_ok()
}

/// A signature before it is encoded, and the first repetition in which the last leaf is hidden.
pub struct Specimen {
    pub salt: Vec<u8>,
    pub proof: Proof,
    pub last_hidden: usize,
}

impl Specimen {
    pub fn of(key: &Private) -> Self {
        let (backend, set) = (Backend::detect(), key.public.set);
        let attempt = |seed| {
            let mut coins = stream(seed);
            let (salt, roots) = key.draw(set.cube().repetitions, &mut |out| coins.read(out));
            let session = set.session(backend, &key.public, &salt);
            let proof = Pending::new(session, &roots, &key.witness).finish(MESSAGE);
            let last_hidden = proof.hidden.iter().position(|&i| i == set.cube().last_leaf())?;
            Some(Self { salt, proof, last_hidden })
        };
        (0..).find_map(attempt).unwrap()
    }

    pub fn session(&self, key: &Private) -> Session {
        key.public.set.session(Backend::detect(), &key.public, &self.salt)
    }

    /// The first digest that follows from the response after `change`, if that is well formed.
    pub fn replayed(&self, key: &Private, change: impl FnOnce(&mut Response)) -> Option<Vec<u8>> {
        let (session, mut response) = (self.session(key), self.proof.response.clone());
        change(&mut response);
        Some(session.replay(&self.proof.hidden, &response).ok()?.first_digest(MESSAGE))
    }

    /// Whether the response is still well formed after `change`, and whether it still verifies.
    pub fn after(&mut self, key: &Private, change: impl FnOnce(&mut Response)) -> (bool, bool) {
        let (public, honest) = (&key.public, self.proof.response.clone());
        change(&mut self.proof.response);
        let well_formed =
            self.session(key).replay(&self.proof.hidden, &self.proof.response).is_ok();
        let verifies = verify(public, &public.set.encode(&self.salt, &self.proof)).is_ok();
        self.proof.response = honest;
        (well_formed, verifies)
    }
}

/// Plays one repetition many times with a wrong witness, whose chance of a false positive is
/// `false_positive`, on cubes of every kind.
///
/// The cheat guesses the hidden leaf and blames that leaf for whatever is amiss: its second digest
/// is the one that a verifier would compute if the guess were right.
pub fn check_cheating_rate(statement: Arc<dyn Protocol>, witness: &[u8], false_positive: f64) {
    const TRIALS: usize = 1500;
    let square = Cube { side_bits: 2, dimensions: 2, repetitions: 1 };
    let cubes =
        [(Cube::binary(3, 1), Tree::Ggm), (Cube::flat(2, 1), Tree::Half), (square, Tree::Ggm)];
    for (cube, tree) in cubes {
        let mut wins = 0;
        for trial in 0..TRIALS {
            let (mut coins, mut bytes) = (stream(trial), vec![0; 82]);
            coins.read(&mut bytes);
            let (salt, root, seed) = (&bytes[..32], &bytes[32..48], &bytes[48..80]);
            let [guess, hidden] = [80, 81].map(|at| [u32::from(bytes[at]) & cube.last_leaf()]);
            let session = || -> Session {
                let label =
                    Label { purpose: "test", scheme: "toy", public_key: &[], context: &[], salt };
                Labelled::session(Backend::detect(), cube, tree, statement.clone(), label)
            };
            let first_digest = session().commit(root, witness).digest(&[]);
            let [claimed, recomputed] = [guess, hidden].map(|leaf| {
                let response = session().commit(root, witness).execute(seed).open(&leaf).unwrap();
                let verifier = session();
                let replay = verifier.replay(&leaf, &response).unwrap();
                assert_eq!(replay.first_digest(&[]), first_digest);
                replay.second_digest(seed, &[], &first_digest)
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

/// A key for each format and kind of cube, whichever families are built.
fn key_of_each_format() -> impl Iterator<Item = AnySigningKey> {
    let names =
        ["sdith-m242-fast", "sdith-v1-gf256-l1", "mirith-ia-fast", "mirith-hypercube-ia-fast"];
    Scheme::all().filter(move |scheme| names.contains(&scheme.name())).map(|s| key_of(s.name()))
}

/// The decoders cut the parts to length, so only a direct call reaches these checks.
#[test]
fn each_part_of_a_response_has_one_length() {
    let parts: [fn(&mut Response) -> &mut Vec<u8>; 4] = [
        |r| &mut r.opening.nodes,
        |r| &mut r.opening.commitments,
        |r| &mut r.aux,
        |r| &mut r.announced,
    ];
    for key in key_of_each_format() {
        let key = Private::of(&key).unwrap();
        let specimen = Specimen::of(key);
        for part in parts {
            assert_eq!(specimen.replayed(key, |r| part(r).push(0)), None);
            assert_eq!(specimen.replayed(key, |r| _ = part(r).pop()), None);
        }
        let (session, response) = (specimen.session(key), &specimen.proof.response);
        let bytes = response.parts().concat();
        assert_eq!(Response::decode(&session, &bytes).as_ref(), Ok(response));
        assert!(Response::decode(&session, &[&bytes[..], &[0]].concat()).is_err());
        assert!(Response::decode(&session, &bytes[1..]).is_err());

        let mut hidden = specimen.proof.hidden.clone();
        hidden[0] = session.cube.last_leaf() + 1;
        assert!(session.replay(&hidden, response).is_err());
    }
}

/// A changed `aux` spoils the broadcasts too. But were it not in the first digest, a cheat could
/// choose it to suit the challenge.
#[test]
fn the_first_digest_binds_aux() {
    for key in key_of_each_format() {
        let key = Private::of(&key).unwrap();
        let (specimen, len) = (Specimen::of(key), key.public.statement.layout().aux());
        let Proof { first_digest, hidden, .. } = &specimen.proof;
        let e = hidden.iter().position(|&leaf| leaf != key.public.set.cube().last_leaf()).unwrap();
        assert_eq!(specimen.replayed(key, |_| {}).as_ref(), Some(first_digest));
        for at in [e * len, (e + 1) * len - 1] {
            assert_ne!(specimen.replayed(key, |r| r.aux[at] ^= 1).unwrap(), *first_digest);
        }
    }
}

#[test]
fn the_first_digest_binds_every_field_of_a_label() {
    let key = key_of_each_format().next().unwrap();
    let key = Private::of(&key).unwrap();
    let digest = |label| {
        let (cube, statement) = (Cube::binary(2, 1), key.public.statement.clone());
        let session = Labelled::session(Backend::detect(), cube, Tree::Ggm, statement, label);
        session.commit(&[0; 16], &key.witness).digest(&[])
    };
    let label =
        Label { purpose: "a", scheme: "b", public_key: b"c", context: b"d", salt: &[0; 32] };
    for other in [
        Label { purpose: "x", ..label },
        Label { scheme: "x", ..label },
        Label { public_key: b"x", ..label },
        Label { context: b"x", ..label },
        Label { salt: &[1; 32], ..label },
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
