//! For each check of the verifier, a proof that only that check refuses.

mod cheater;

use alloc::vec::Vec;

use cheater::{Cheat, Cheater};
use mpcith_commit::{Bavc, Ggm, HalfTree, Shape, VectorCommitment};
use mpcith_field::Backend;
use mpcith_field::bits::{array, field};
use mpcith_field::gf2::Element;
use mpcith_symmetric::keccak::Sponge;

use crate::consistency::Correlation;
use crate::engine::Proof;
use crate::vole::Sums;
use crate::*;

const WITNESS_LEN: usize = 32;
const MU: [u8; 32] = [7; 32];

const V1_SHAPE: Shape = Shape::split(16, 16, 128);
const V2_SHAPE: Shape = Shape::split(16, 16, 120);
const V3_SHAPE: Shape = Shape::split(16, 17, 120);
const GATES: usize = 312;
static TABLES: CrtTables = CrtTables::new(
    V3_SHAPE,
    GATES,
    include_bytes!("../../../schemes/src/families/faest_v3/128f.bin"),
);

/// `w_0 · w_1 = constant`. Its other bits are free, so QuickSilver cannot notice a cheat there.
struct Product(Element);

impl Statement for Product {
    fn witness_len(&self) -> usize {
        WITNESS_LEN
    }

    fn constrain(&self, bits: &Values, cs: &mut Constraints) {
        cs.require_zero("product", &(bits.slice(0..1) * bits.slice(1..2) + cs.constants([self.0])));
    }
}

fn engine<'a>(
    commitment: &'a dyn VectorCommitment,
    transcript: &'a dyn Transcript,
    degree: usize,
) -> Engine<'a> {
    let backend = Backend::detect();
    Engine { backend, commitment, transcript, label: "test", witness_len: WITNESS_LEN, degree }
}

fn v3() -> Engine<'static> {
    static PARTS: (Bavc, FaestV3) = (Bavc::faest_v3(V3_SHAPE, 108), FaestV3(&TABLES));
    engine(&PARTS.0, &PARTS.1, 7)
}

/// The `128f` point of each transcript that grinds.
fn grinding_engines() -> [Engine<'static>; 3] {
    static TREES: [Bavc; 2] = [Bavc::one_tree(V2_SHAPE, 110), Bavc::faest_v2(V2_SHAPE, 110)];
    [engine(&TREES[0], &FaestV1::OneTree, 2), engine(&TREES[1], &FaestV2, 3), v3()]
}

fn engines() -> impl Iterator<Item = Engine<'static>> {
    static TREES: (Ggm, HalfTree) = (Ggm::faest_v1(V1_SHAPE), HalfTree::new(V1_SHAPE));
    let separate =
        [engine(&TREES.0, &FaestV1::Specified, 2), engine(&TREES.1, &FaestV1::HalfTree, 2)];
    separate.into_iter().chain(grinding_engines())
}

/// A proof on the zero witness from the given coins, and the prefix of its last challenge.
fn prove_claim(engine: &Engine, claim: &Product, cheat: Cheat, coins: u8) -> (Vec<u8>, Sponge) {
    let cheater = Cheater { honest: engine.transcript, cheat, prefix: Default::default() };
    let prover = Engine { transcript: &cheater, ..*engine };
    let proof = prover.prove(claim, &[0; WITNESS_LEN], &MU, &[], &[coins]);
    (proof, cheater.prefix.into_inner().unwrap())
}

fn prove(engine: &Engine, cheat: Cheat, coins: u8) -> Vec<u8> {
    prove_claim(engine, &Product(Element::ZERO), cheat, coins).0
}

fn accepts(engine: &Engine, proof: &[u8]) -> bool {
    engine.verify(&Product(Element::ZERO), &MU, proof).is_ok()
}

fn hidden(engine: &Engine, chall3: &[u8]) -> Vec<u32> {
    let shape = engine.shape();
    (0..shape.vectors).map(|i| field(chall3, shape.bits_before(i), shape.depth(i))).collect()
}

/// Proves, but answers the first challenge that is `wanted`, whatever the rules of grinding say.
/// `opener` has the same trees as `engine`; what it opens is cut to the length that `engine` has.
fn prove_for_challenge(
    engine: &Engine,
    opener: &dyn VectorCommitment,
    cheat: Cheat,
    wanted: impl Fn(&[u8]) -> bool,
) -> Vec<u8> {
    let (proof, prefix) = prove_claim(engine, &Product(Element::ZERO), cheat, 0);
    let proof = engine.parse(&proof).unwrap();
    let challenge = |counter: [u8; 4]| (counter, grinding::challenge(engine, &prefix, &counter));
    let mut tries = (0..).map(u32::to_le_bytes).map(challenge);
    let (counter, chall3) = tries.find(|(_, chall3)| wanted(chall3)).unwrap();

    let seeds = engine.transcript.seeds(engine, &[], &MU, &[0]);
    let iv = engine.transcript.iv(engine, array(proof.iv, 0), &MU);
    let opening = opener.commit(engine.backend, &seeds[..16], &iv).open(&hidden(engine, &chall3));
    let opening = &[opening.commitments, opening.nodes].concat()[..proof.opening.len()];
    Proof { opening, chall3: &chall3, counter: &counter, ..proof }.to_bytes()
}

/// Where a field of a proof starts.
fn offset(proof: &[u8], field: &[u8]) -> usize {
    field.as_ptr().addr() - proof.as_ptr().addr()
}

#[test]
fn only_a_true_claim_of_the_right_length_is_accepted() {
    for engine in engines() {
        let proof = prove(&engine, Cheat::None, 0);
        assert!(accepts(&engine, &proof));
        assert!(!accepts(&engine, &proof[..proof.len() - 1]));
        assert!(!accepts(&engine, &[&proof[..], &[0]].concat()));

        let claim = Product(Element::ONE);
        let (proof, _) = prove_claim(&engine, &claim, Cheat::None, 0);
        assert_eq!(engine.verify(&claim, &MU, &proof), Err(InvalidProof));
    }
}

/// No hash covers the padding.
#[test]
fn each_byte_of_padding_must_be_zero() {
    for engine in grinding_engines() {
        let threshold = engine.commitment.nodes_len() / 16;
        let two_nodes_short = |chall3: &[u8]| {
            chall3[15] == 0
                && Bavc::nodes_needed(engine.shape(), &hidden(&engine, chall3)) == threshold - 2
        };
        let proof = prove_for_challenge(&engine, engine.commitment, Cheat::None, two_nodes_short);
        assert!(accepts(&engine, &proof));
        let end = offset(&proof, engine.parse(&proof).unwrap().chall3);
        for at in end - 32..end {
            let mut padded = proof.clone();
            padded[at] = 1 << (at % 8);
            assert!(!accepts(&engine, &padded), "{} bytes before the end", end - at);
        }
    }
}

/// A prover can answer a challenge with a grinding bit set, if it has guessed that bit: it puts `u`
/// in the column that should be zero. Without the check, a forger would gain a try for each guess.
#[test]
fn each_grinding_bit_must_be_zero() {
    for engine in grinding_engines() {
        for bit in 0..8 {
            let guess = |sums: &mut Sums| {
                let u = sums.total(0).to_vec();
                sums.bytes[(120 + bit) * sums.stride..][..sums.stride].copy_from_slice(&u);
            };
            let as_guessed = |chall3: &[u8]| {
                chall3[15] == 1 << bit && engine.commitment.fits(&hidden(&engine, chall3))
            };
            let proof =
                prove_for_challenge(&engine, engine.commitment, Cheat::Sums(&guess), as_guessed);
            assert!(!accepts(&engine, &proof), "bit {bit}");
        }
    }
}

#[test]
fn an_opening_may_reach_its_threshold_but_not_pass_it() {
    let roomy = [
        Bavc::one_tree(V2_SHAPE, 128),
        Bavc::faest_v2(V2_SHAPE, 128),
        Bavc::faest_v3(V3_SHAPE, 128),
    ];
    for (engine, roomy) in grinding_engines().iter().zip(&roomy) {
        let threshold = engine.commitment.nodes_len() / 16;
        for nodes in [threshold, threshold + 1] {
            let exactly = |chall3: &[u8]| {
                chall3[15] == 0
                    && Bavc::nodes_needed(engine.shape(), &hidden(engine, chall3)) == nodes
            };
            let proof = prove_for_challenge(engine, roomy, Cheat::None, exactly);
            assert_eq!(accepts(engine, &proof), nodes == threshold);
        }
    }
}

/// The verifier uses them for nothing but the hash of all commitments.
#[test]
fn the_hidden_leaves_commitments_are_bound() {
    for engine in engines() {
        let proof = prove(&engine, Cheat::None, 0);
        let parsed = engine.parse(&proof).unwrap();
        for vector in 0..engine.shape().vectors {
            let mut opening = engine.decode_opening(parsed.opening);
            opening.commitments[vector * engine.commitment.commitment_len()] ^= 1;
            let changed = Proof { opening: &engine.encode_opening(&opening), ..parsed }.to_bytes();
            assert!(!accepts(&engine, &changed), "vector {vector}");
        }
    }
}

/// The prover gives one vector another `u`, in a row that no constraint reads.
#[test]
fn the_vole_check_refuses_inconsistent_corrections() {
    for engine in engines() {
        let corrected = engine.lengths().corrected;
        for vector in 1..engine.shape().vectors {
            let at = (vector - 1) * corrected + if vector % 2 == 0 { 20 } else { corrected - 1 };
            let proof = prove(&engine, Cheat::Corrections(&|sent| sent[at] ^= 4), vector as u8);
            let unseen = hidden(&engine, engine.parse(&proof).unwrap().chall3)[vector] == 0;
            assert_eq!(accepts(&engine, &proof), unseen, "vector {vector}");
        }
    }
}

/// With vectors of four entries, the same cheat is often a right guess of a part of Δ.
#[test]
fn inconsistent_corrections_pass_only_with_a_right_guess() {
    let trees = Ggm::salted(Shape::split(16, 64, 128));
    let (engine, mut wins) = (engine(&trees, &FaestV2, 2), 0);
    for coins in 0..64 {
        let proof = prove(&engine, Cheat::Corrections(&|sent| sent[20] ^= 1), coins);
        let guessed = hidden(&engine, engine.parse(&proof).unwrap().chall3)[1] == 0;
        assert_eq!(accepts(&engine, &proof), guessed);
        wins += usize::from(guessed);
    }
    assert!((6..28).contains(&wins), "{wins} of 64");
}

/// The first and the last byte of each element of `ũ`, of which FAEST v3 has four.
#[test]
fn the_vole_check_refuses_a_wrong_response() {
    for engine in engines() {
        let len = engine.lengths().response;
        for at in (0..len).step_by(16).flat_map(|start| [start, (start + 16).min(len) - 1]) {
            let proof = prove(&engine, Cheat::Response(&|u_tilde| u_tilde[at] ^= 1), 0);
            assert!(!accepts(&engine, &proof), "byte {at}");
        }
    }
}

/// No two bits have the product `x`, but a prover that could commit to `x` and 1 would have.
#[test]
fn a_witness_of_field_elements_is_refused() {
    for engine in engines() {
        let x = engine.field().decode(&[2]);
        let add_to_values = |correlation: &mut Correlation| {
            correlation.bits = correlation.bits.in_full().into_owned();
            let values = correlation.bits.plane_mut(1);
            values[0] ^= 2;
            values[16] ^= 1;
        };
        let (proof, _) = prove_claim(&engine, &Product(x), Cheat::Correlation(&add_to_values), 0);
        assert_eq!(engine.verify(&Product(x), &MU, &proof), Err(InvalidProof));
    }
}

/// Where the corrections of FAEST v3's mask `m` start.
fn mask_corrections(m: usize) -> usize {
    (V3_SHAPE.vectors - 1) * WITNESS_LEN + m * GATES / 8
}

/// The last four masks enter nothing but the VOLE check, one output each.
#[test]
fn v3_refuses_wrong_corrections_of_each_mask() {
    for m in 0..10 {
        let invert = |sent: &mut [u8]| {
            sent[mask_corrections(m)..mask_corrections(m + 1)].iter_mut().for_each(|b| *b = !*b);
        };
        assert!(!accepts(&v3(), &prove(&v3(), Cheat::Corrections(&invert), 0)), "mask {m}");
    }
}

/// A wrong correction of one gate is a guess that the gate's bit of Δ is zero.
#[test]
fn v3_passes_one_wrong_gate_half_of_the_time() {
    let cheat = Cheat::Corrections(&|sent| sent[mask_corrections(9)] ^= 1);
    let wins = (0..32).filter(|&coins| accepts(&v3(), &prove(&v3(), cheat, coins))).count();
    assert!((6..=26).contains(&wins), "{wins} of 32");
}

/// Half of these bits leave the verifier's keys as they are, so only the first challenge sees them.
#[test]
fn v3_binds_the_mask_corrections_before_its_challenges() {
    let proof = prove(&v3(), Cheat::None, 0);
    for (m, gate) in (0..10).cycle().zip((0..GATES).step_by(5)) {
        let mut changed = proof.clone();
        changed[mask_corrections(m) + gate / 8] ^= 1 << (gate % 8);
        assert!(!accepts(&v3(), &changed), "mask {m}, gate {gate}");
    }
}

/// The prover takes a mask for another value than its corrections give it.
#[test]
fn v3_refuses_a_mask_with_a_wrong_value_or_tag() {
    for (m, plane) in (0..10).flat_map(|m| [(m, 0), (m, 1)]) {
        let change =
            |correlation: &mut Correlation| correlation.masks.plane_mut(plane)[16 * m] ^= 1;
        let proof = prove(&v3(), Cheat::Correlation(&change), 0);
        assert!(!accepts(&v3(), &proof), "mask {m}, plane {plane}");
    }
}
