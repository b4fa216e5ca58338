//! One protocol through both paths: [`Products`] for one party through the public API, and the same
//! check on lanes through the steps that our own schemes call. Both have the same commitment.

use std::hint::black_box;
use std::iter::once;
use std::sync::Arc;

use criterion::Criterion;
use getrandom::SysRng;
use mpcith_commit::{Ggm, Roots, Salt, VectorCommitment};
use mpcith_field::small::SmallField;
use mpcith_field::{Backend, FiniteField, Gf256, bulk};
use mpcith_hypercube::{
    Cube, Group, Label, Labelled, LaneProtocol, Parties, ProofSystem, Protocol, Response,
    SecondDigest, SecondPhase, Session, Sharing, Witness, shape_for,
};
use mpcith_outside::Products;

/// The products. A share then has 385 bytes, about as many as SDitH's at level 1.
const N: usize = 128;

/// A share is `x ‖ y ‖ hint ‖ a`.
const HINT: usize = 2 * N;
const MASKS: usize = HINT + 1;

struct OnLanes {
    z: Vec<u8>,
    sharing: Sharing,
}

impl OnLanes {
    fn new(z: Vec<u8>) -> Self {
        let sharing = Sharing {
            group: Group::Xor,
            share_len: MASKS + N,
            corrected: once(0..MASKS).collect(),
            aux_bits: vec![0xff; MASKS],
            challenge_len: N,
            opened_bits: vec![0xff; N],
            check_len: 1,
        };
        Self { z, sharing }
    }
}

fn dot(backend: Backend, a: &[u8], b: &[u8]) -> u8 {
    let [a, b] = [a, b].map(|bytes| std::array::from_fn::<_, N, _>(|i| Gf256::new(bytes[i])));
    bulk::dot(backend, &a, &b).expect("both have N elements").to_bytes()[0]
}

impl LaneProtocol for OnLanes {
    fn sharing(&self) -> &Sharing {
        &self.sharing
    }

    fn complete(&self, backend: Backend, witness: &Witness, sums: &mut [u8], stride: usize) {
        for sum in sums.chunks_exact_mut(stride) {
            sum[..HINT].copy_from_slice(witness);
            sum[HINT] = dot(backend, &sum[MASKS..], &witness[N..]);
        }
    }

    fn run<'a>(&'a self, parties: Parties<'a>, opened: &mut [u8]) -> SecondPhase<'a> {
        let Parties { grid, per_repetition, challenges, shares, one } = parties;
        let r = grid.spread(challenges, N, per_repetition);
        opened.copy_from_slice(&shares.rows()[grid.rows(MASKS..MASKS + N)]);
        Gf256::add_products(grid.joined(N), opened, &r, 1, &shares.rows()[grid.rows(0..N)]);

        Box::new(move |sums, check| {
            let rz = Vec::from_iter(challenges.chunks(N).map(|r| dot(grid.backend, r, &self.z)));
            let (rz, sums) =
                (grid.spread(&rz, 1, per_repetition), grid.spread(sums, N, per_repetition));
            check.copy_from_slice(&shares.rows()[grid.rows(HINT..MASKS)]);
            Gf256::add_products(grid, check, &sums, N, &shares.rows()[grid.rows(N..HINT)]);
            Gf256::add_products(grid, check, &rz, 1, &one);
        })
    }
}

/// Signing and verifying as `sdith-m242` does them.
struct Private {
    cube: Cube,
    trees: Arc<Ggm>,
    protocol: Arc<OnLanes>,
}

impl Private {
    fn start(&self, salt: &[u8]) -> (Arc<Labelled>, Session<'static>) {
        let (public_key, salt) = (&self.protocol.z[..], &Salt::new(salt));
        let label = Label { purpose: "bench", scheme: "products", public_key, context: &[], salt };
        Labelled::start(
            Backend::detect(),
            self.cube,
            self.trees.clone(),
            self.protocol.clone(),
            label,
        )
    }

    fn prove(&self, witness: &Witness) -> Vec<u8> {
        let mut coins = vec![0; 32 + self.trees.roots_len()];
        getrandom::fill(&mut coins).expect("the system has randomness");
        let (salt, roots) = coins.split_at(32);
        let (hashes, session) = self.start(salt);
        let prover = session.commit(Roots::new(roots), witness);
        let h1 = hashes.first_digest(prover.commitments());
        let prover = prover.execute(hashes.challenges(&(&h1).into()));
        let h2 = hashes.second_digest(&h1, prover.records(), &[]);
        let response = prover.open(&hashes.hidden(&h2)).expect("those leaves exist");
        [&[salt, &h2][..], &response.parts()].concat().concat()
    }

    fn verify(&self, proof: &[u8]) {
        let ((hashes, session), h2) = (self.start(&proof[..32]), SecondDigest::new(&proof[32..64]));
        let response =
            Response::decode(session.response_lens(), &proof[64..]).expect("it is whole");
        let hidden = hashes.hidden(&h2);
        let replay = session.replay(&hidden, &response).expect("it is well formed");
        let h1 = hashes.first_digest(replay.commitments());
        let records = replay.execute(&hashes.challenges(&(&h1).into()));
        assert_eq!(hashes.second_digest(&h1, &records, &[]), h2);
    }
}

pub fn run(c: &mut Criterion) {
    let bytes = Vec::from_iter((1..=u8::MAX).cycle().take(2 * N));
    let elements = Vec::from_iter(bytes.iter().copied().map(Gf256::new));
    let (protocol, witness) = (Products::of(&elements), Witness::new(&bytes[..]));
    for depth in [5, 8, 12] {
        let shape = shape_for(128, depth, protocol.false_positive()).expect("it is within reach");
        let mut group = c.benchmark_group(format!("paths/depth-{depth}"));

        let system = ProofSystem::new(Ggm::new(shape)).expect("every opening fits");
        let prove = || system.prove(&protocol, &elements, b"", &mut SysRng).expect("it is valid");
        let verify = |proof| system.verify(&protocol, b"", proof).expect("it is valid");
        let proof = prove();
        group.bench_function("public/prove", |b| b.iter(prove));
        group.bench_function("public/verify", |b| b.iter(|| verify(black_box(&proof))));

        let private = Private {
            cube: Cube::binary(depth, shape.vectors()),
            trees: Arc::new(Ggm::new(shape)),
            protocol: Arc::new(OnLanes::new(protocol.statement())),
        };
        let proof = private.prove(&witness);
        group.bench_function("private/prove", |b| b.iter(|| private.prove(&witness)));
        group.bench_function("private/verify", |b| b.iter(|| private.verify(black_box(&proof))));
    }
}
