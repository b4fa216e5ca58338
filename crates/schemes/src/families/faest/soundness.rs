//! For each check of the verifier, a signature that only that check refuses.

use alloc::{vec, vec::Vec};

use mpcith_commit::{Bavc, Hidden, Opening};
use mpcith_field::Backend;
use mpcith_field::bits::bit;
use mpcith_field::gf2::Element;
use mpcith_voleith::messages::{
    CheckChallenge, Counter, LastChallenge, TagsHash, ValuesHash, Witness,
};
use mpcith_voleith::{Coefficient, Columns, Constraints, Correlation, Party, Statement, Values};

use super::consistency::{Consistency, Lengths, Setting};
use super::sign::{Committed, Faest};
use super::signature::Signature;
use super::strings::{Iv, MaskCorrections, Mu, RootSeed, SignerCoins};
use super::trees::shape;
use super::{Parts, Trees, Version};

const WITNESS_LEN: usize = 32;
/// Those of `faest-v3-128f`.
const GATES: usize = 312;

/// `w_0 · w_1 = constant`. Its other bits are free, so QuickSilver cannot notice a cheat there.
struct Product(Element);

const TRUE_CLAIM: Product = Product(Element::ZERO);

impl Statement for Product {
    fn witness_len(&self) -> usize {
        WITNESS_LEN
    }

    fn constrain(&self, bits: &Values, cs: &mut Constraints) {
        cs.require_zero("product", &(bits.slice(0..1) * bits.slice(1..2) + cs.constants([self.0])));
    }
}

/// A version of FAEST, with a signer that departs from it at one step and hashes what it really
/// sent.
#[derive(Clone, Copy)]
struct Trial<'a> {
    version: Version<'a>,
    degree: usize,
}

impl Trial<'static> {
    fn of(scheme: &str) -> Self {
        let Parts { version, function, .. } = Parts::of(scheme.parse().unwrap()).unwrap();
        Self { version, degree: function.dimensions().degree }
    }

    fn v3() -> Self {
        Self::of("faest-v3-128f")
    }

    fn grinding() -> [Self; 3] {
        ["faester-128f", "faest-v2-128f", "faest-v3-128f"].map(Self::of)
    }

    fn all() -> impl Iterator<Item = Self> {
        ["faest-v1-128f", "faest-ht-128f"].map(Self::of).into_iter().chain(Self::grinding())
    }
}

fn mu() -> Mu {
    Mu(vec![7; 32])
}

fn zeros() -> Witness {
    Witness([0; WITNESS_LEN][..].into())
}

impl<'a> Trial<'a> {
    fn faest(self) -> Faest<'a> {
        Faest::new(self.version, "test", Backend::detect(), WITNESS_LEN, self.degree)
    }

    fn commit(self, rho: u8) -> Committed {
        self.faest().commit(SignerCoins { key: &[], rho: &[rho] }, Some(&mu()))
    }

    /// A signature on the zero witness, whose signer makes `change` once it has committed.
    fn sign(
        self,
        claim: &Product,
        rho: u8,
        change: impl FnOnce(&mut Committed),
    ) -> Signature<'static> {
        let (faest, mut committed) = (self.faest(), self.commit(rho));
        change(&mut committed);
        faest.layout().decode(faest.finish(committed, claim, &zeros(), &mu()).leak()).unwrap()
    }

    fn honest(self) -> Signature<'static> {
        self.sign(&TRUE_CLAIM, 0, |_| ())
    }

    /// Answers the first challenge that is `wanted`, whatever the rules of grinding say.
    fn answer(
        self,
        committed: Committed,
        wanted: impl Fn(&LastChallenge) -> bool,
    ) -> Signature<'static> {
        let faest = self.faest();
        let proved = faest.prove(committed, &TRUE_CLAIM, &zeros(), &mu());
        let mut tries =
            (0..).map(|n| Some(Counter(n))).map(|ctr| (ctr, proved.chall3.challenge(ctr)));
        let (ctr, chall3) = tries.find(|(_, chall3)| wanted(chall3)).unwrap();
        faest.open(proved, ctr, chall3)
    }

    fn accepts_claim(self, claim: &Product, signature: &Signature) -> bool {
        let faest = self.faest();
        faest.verify(claim, &mu(), &faest.layout().encode(signature)).is_ok()
    }

    fn accepts(self, signature: &Signature) -> bool {
        self.accepts_claim(&TRUE_CLAIM, signature)
    }

    fn hidden(self, chall3: &LastChallenge) -> Hidden {
        chall3.hidden(self.version.trees.shape)
    }

    /// Whether the challenge has its eight zero bits, and needs exactly so many nodes.
    fn needs(self, nodes: usize) -> impl Fn(&LastChallenge) -> bool {
        move |chall3| {
            let needed = || Bavc::nodes_needed(self.version.trees.shape, &self.hidden(chall3));
            chall3.0[15] == 0 && needed() == nodes
        }
    }

    fn t_open(self) -> usize {
        self.version.trees.t_open.unwrap()
    }
}

#[test]
fn only_a_true_claim_of_the_right_length_is_accepted() {
    for trial in Trial::all() {
        let faest = trial.faest();
        let bytes = faest.layout().encode(&trial.honest());
        let accepts = |bytes: &[u8]| faest.verify(&TRUE_CLAIM, &mu(), bytes).is_ok();
        assert!(accepts(&bytes));
        assert!(!accepts(&bytes[..bytes.len() - 1]));
        assert!(!accepts(&[&bytes[..], &[0]].concat()));

        let claim = Product(Element::ONE);
        assert!(!trial.accepts_claim(&claim, &trial.sign(&claim, 0, |_| ())));
    }
}

/// No hash covers the padding.
#[test]
fn each_byte_of_padding_must_be_zero() {
    for trial in Trial::grinding() {
        let signature = trial.answer(trial.commit(0), trial.needs(trial.t_open() - 2));
        assert!(trial.accepts(&signature));
        let end = signature.opening.nodes.len();
        for at in end - 32..end {
            let mut padded = signature.clone();
            padded.opening.nodes[at] = 1 << (at % 8);
            assert!(!trial.accepts(&padded), "{} bytes before the end", end - at);
        }
    }
}

/// A signer can answer a challenge with a grinding bit set, if it has guessed that bit: it puts `u`
/// in the column that should be zero. Without the check, a forger would gain a try for each guess.
#[test]
fn each_grinding_bit_must_be_zero() {
    for trial in Trial::grinding() {
        let faest = trial.faest();
        for guessed in 0..8 {
            let mut committed = trial.commit(0);
            let Committed { columns, correlation, first, .. } = &mut committed;
            let u = columns.u().to_vec();
            columns.column_mut(120 + guessed).copy_from_slice(&u);
            let (r, _) = faest.hashes.coins(SignerCoins { key: &[], rho: &[0] }, Some(&mu()));
            (*correlation, first.c_mult) =
                faest.consistency.correlate(faest.setting, columns, &r, &first.iv);

            let signature = trial.answer(committed, |chall3| {
                chall3.0[15] == 1 << guessed && faest.commitment.fits(&trial.hidden(chall3))
            });
            assert!(!trial.accepts(&signature), "bit {guessed}");
        }
    }
}

/// The signer has the same tree with room for more nodes, and the encoding cuts its opening short.
#[test]
fn an_opening_may_reach_its_threshold_but_not_pass_it() {
    for trial in Trial::grinding() {
        let mut roomy = trial;
        roomy.version.trees.t_open = Some(128);
        for nodes in [trial.t_open(), trial.t_open() + 1] {
            let signature = roomy.answer(roomy.commit(0), roomy.needs(nodes));
            assert_eq!(trial.accepts(&signature), nodes == trial.t_open());
        }
    }
}

/// The verifier uses them for nothing but `com`.
#[test]
fn the_hidden_leaves_commitments_are_bound() {
    for trial in Trial::all() {
        let signature = trial.honest();
        let Opening { commitments, .. } = &signature.opening;
        for at in (0..commitments.len()).step_by(trial.faest().commitment.commitment_len()) {
            let mut changed = signature.clone();
            changed.opening.commitments[at] ^= 1;
            assert!(!trial.accepts(&changed), "byte {at}");
        }
    }
}

/// The signer gives one vector another `u`, in a row that no constraint reads.
#[test]
fn the_vole_check_refuses_inconsistent_corrections() {
    for trial in Trial::all() {
        let corrected = trial.faest().lengths.corrected;
        for vector in 1..trial.version.trees.shape.vectors() {
            let at = (vector - 1) * corrected + if vector % 2 == 0 { 20 } else { corrected - 1 };
            let signature =
                trial.sign(&TRUE_CLAIM, vector as u8, |sent| sent.first.c.0.to_mut()[at] ^= 4);
            let unseen = trial.hidden(&signature.chall3)[vector] == 0;
            assert_eq!(trial.accepts(&signature), unseen, "vector {vector}");
        }
    }
}

/// With vectors of four leaves, the same cheat is often a right guess of a part of Δ.
#[test]
fn inconsistent_corrections_pass_only_with_a_right_guess() {
    let trial = Trial { version: Version::v2(Trees::ggm(shape(128, 64, 0))), degree: 2 };
    let mut wins = 0;
    for rho in 0..64 {
        let signature = trial.sign(&TRUE_CLAIM, rho, |sent| sent.first.c.0.to_mut()[20] ^= 1);
        let guessed = trial.hidden(&signature.chall3)[1] == 0;
        assert_eq!(trial.accepts(&signature), guessed);
        wins += usize::from(guessed);
    }
    assert!((6..28).contains(&wins), "{wins} of 64");
}

/// A signer's consistency check that flips the lowest bit of one byte of `ũ`.
struct WrongResponse<'a>(&'a dyn Consistency, usize);

impl Consistency for WrongResponse<'_> {
    fn lengths(&self, setting: Setting) -> Lengths {
        self.0.lengths(setting)
    }

    fn correlate(
        &self,
        setting: Setting,
        columns: &Columns,
        r: &RootSeed,
        iv: &Iv,
    ) -> (Correlation, MaskCorrections) {
        self.0.correlate(setting, columns, r, iv)
    }

    fn respond(
        &self,
        setting: Setting,
        columns: Columns,
        correlation: &Correlation,
        chall1: &CheckChallenge,
    ) -> (ValuesHash, TagsHash) {
        let (mut u_tilde, v_tilde) = self.0.respond(setting, columns, correlation, chall1);
        u_tilde.0[self.1] ^= 1;
        (u_tilde, v_tilde)
    }

    fn recompute(
        &self,
        _: Setting,
        _: Columns,
        _: &Iv,
        _: &CheckChallenge,
        _: &Signature,
    ) -> (Correlation, TagsHash) {
        unreachable!("the verifier is honest")
    }
}

/// The first and the last byte of each element of `ũ`, of which FAEST v3 has four.
#[test]
fn the_vole_check_refuses_a_wrong_response() {
    for trial in Trial::all() {
        let len = trial.faest().lengths.u_tilde;
        for at in (0..len).step_by(16).flat_map(|start| [start, (start + 16).min(len) - 1]) {
            let consistency = &WrongResponse(trial.version.consistency, at);
            let cheat = Trial { version: Version { consistency, ..trial.version }, ..trial };
            assert!(!trial.accepts(&cheat.honest()), "byte {at}");
        }
    }
}

/// No two bits have the product `x`, but a signer that could commit to `x` and 1 would have.
#[test]
fn a_witness_of_field_elements_is_refused() {
    for trial in Trial::all() {
        let field = trial.faest().setting.field;
        let claim = Product(field.decode(&[2]));
        let signature = trial.sign(&claim, 0, |Committed { columns, correlation, .. }| {
            let u = (0..8 * WITNESS_LEN).map(|i| field.decode(&[bit(columns.u(), i)]));
            let mut values = field.encode_all(u);
            values[0] ^= 2;
            values[16] ^= 1;
            let signer = Party::Prover { values: &values };
            correlation.bits = signer.elements(field, correlation.tags_of_bits());
        });
        assert!(!trial.accepts_claim(&claim, &signature));
    }
}

/// The last four masks enter nothing but the VOLE check, one output each.
#[test]
fn v3_refuses_wrong_corrections_of_each_mask() {
    for m in 0..10 {
        let signature = Trial::v3().sign(&TRUE_CLAIM, 0, |sent| {
            sent.first.c_mult.0[m * GATES / 8..][..GATES / 8].iter_mut().for_each(|b| *b = !*b);
        });
        assert!(!Trial::v3().accepts(&signature), "mask {m}");
    }
}

/// A wrong correction of one gate is a guess that the gate's bit of Δ is zero.
#[test]
fn v3_passes_one_wrong_gate_half_of_the_time() {
    let cheat =
        |rho| Trial::v3().sign(&TRUE_CLAIM, rho, |sent| sent.first.c_mult.0[9 * GATES / 8] ^= 1);
    let wins = (0..32).filter(|&rho| Trial::v3().accepts(&cheat(rho))).count();
    assert!((6..=26).contains(&wins), "{wins} of 32");
}

/// Half of these bits leave the verifier's keys as they are, so only the first challenge sees them.
#[test]
fn v3_binds_the_mask_corrections_before_its_challenges() {
    let signature = Trial::v3().honest();
    for (m, gate) in (0..10).cycle().zip((0..GATES).step_by(5)) {
        let mut changed = signature.clone();
        changed.c_mult.0[(m * GATES + gate) / 8] ^= 1 << (gate % 8);
        assert!(!Trial::v3().accepts(&changed), "mask {m}, gate {gate}");
    }
}

/// The signer takes a mask for another value than its corrections give it.
#[test]
fn v3_refuses_a_mask_with_a_wrong_value_or_tag() {
    let field = Trial::v3().faest().setting.field;
    for (m, wrong) in (0..10).flat_map(|m| [(m, 0), (m, 1)]) {
        let signature = Trial::v3().sign(&TRUE_CLAIM, 0, |Committed { correlation, .. }| {
            let both = [Coefficient::Tags, Coefficient::Values];
            let mut masks = both.map(|coefficient| Vec::from(correlation.of_masks(coefficient)));
            masks[wrong][16 * m] ^= 1;
            correlation.masks = Party::Prover { values: &masks[1] }.elements(field, &masks[0]);
        });
        assert!(!Trial::v3().accepts(&signature), "mask {m}, coefficient {wrong}");
    }
}
