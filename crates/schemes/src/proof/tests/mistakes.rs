//! No mistake in a statement gives a proof of a false witness.

extern crate std;

use core::cell::{Cell, RefCell};
use core::ops::Range;
use std::panic::{AssertUnwindSafe, RefUnwindSafe, UnwindSafe, catch_unwind};

use super::*;

type Constrain = fn(&Values, &mut Constraints);

fn prove(statement: &dyn Statement, witness: &[u8]) -> Result<Vec<u8>, Error> {
    FAST.prove(statement, witness, b"context", &mut rng())
}

#[track_caller]
fn assert_panics<T>(message: &str, work: impl FnOnce() -> T) {
    let panic = catch_unwind(AssertUnwindSafe(work)).err().expect("a panic");
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
    assert!(text.unwrap().contains(message), "{text:?}");
}

#[test]
fn a_bad_range_or_list_panics_even_beside_a_sound_constraint() {
    type Mistake = fn(&Values) -> Values;
    let mistakes: [(Mistake, &str); 10] = [
        (|bits| bits.slice(Range { start: 256, end: 128 }).pack(), "256..128 ends before"),
        (|bits| bits.slice(Range { start: 1, end: 0 }), "ends before"),
        (|bits| bits.slice(0..257), "no value has that index"),
        (|bits| bits.slice(257..257), "no value has that index"),
        (|bits| bits.select([usize::MAX]), "no value has that index"),
        (|bits| bits.slice(0..127).pack(), "do not come out even"),
        (|bits| bits.combine(&[]), "do not come out even"),
        (|bits| bits * bits.slice(0..0), "different lengths"),
        (|_| Values::concat(&[] as &[Values]), "there is a part"),
        (|bits| (0..64).fold(bits.clone(), |all, _| Values::concat(&[&all, &all])), "fits"),
    ];
    for (mistake, message) in mistakes {
        let statement = claim(32, |bits, cs| {
            cs.require_zero("", &bits.slice(0..1));
            cs.require_zero("", &mistake(bits));
        });
        assert_panics(message, || prove(&statement, &[0; 32]));
        assert_panics(message, || FAST.verify(&statement, b"", &[]));
    }
}

#[test]
fn empty_lists_and_constants_are_nothing_to_prove() {
    let statements: [Constrain; 5] = [
        |bits, cs| cs.require_zero("", &bits.slice(8..8).pack()),
        |bits, cs| cs.require_zero("", &bits.select(Range { start: 8, end: 0 })),
        |bits, cs| cs.require_zero("", &(bits * bits).select([])),
        |bits, cs| {
            cs.require_zero("", &bits.select([]));
            cs.require_zero("", &cs.constant_bits(&[0]));
        },
        |bits, cs| cs.require_zero("", &Values::concat(&[bits.select([]), cs.constant_bits(&[0])])),
    ];
    for constrain in statements {
        let statement = claim(1, constrain);
        assert_eq!(prove(&statement, &[1]), Err(Error::NothingToProve));
        assert_eq!(FAST.verify(&statement, b"", &[]), Err(Error::NothingToProve));
        assert_eq!(FAST.proof_len(&statement), Err(Error::NothingToProve));
    }
}

/// Both digests are of proofs by release 0.1.0, in which an empty list could set the degree, and
/// the gadget took three constants beside a constraint of its own degree.
#[test]
fn stored_proofs_with_empty_lists_and_constant_gadgets_keep_their_bytes() {
    let with_empty = claim(1, |bits, cs| {
        cs.require_zero("", &(bits * bits * bits).slice(3..3).pack());
        cs.require_zero("", bits);
    });
    assert_eq!(
        digest(vec![round_trip(FAST, &with_empty, &[0])]),
        "d88bc0ed489ddc0710a4b8689c29d4d3"
    );
    let with_gadget = claim(1, |bits, cs| {
        encryption_of_constants(0, cs);
        equals(&[1], 7).constrain(bits, cs);
    });
    assert_eq!(
        digest(vec![round_trip(FAST, &with_gadget, &[1])]),
        "059206e4c156837eaaa8db0d3f930581"
    );
}

/// The gadget on three constants, with `error` added to the ciphertext.
fn encryption_of_constants(error: u8, cs: &mut Constraints) {
    let mut witness = [0; Aes128::WITNESS_LEN];
    let mut ciphertext = Aes128::encrypt(&[1; 16], &[2; 16], &mut witness);
    ciphertext[0] ^= error;
    let [witness, plaintext, ciphertext] =
        [&witness[..], &[2; 16], &ciphertext].map(|bytes| cs.constant_bits(bytes));
    Aes128::constrain(&witness, &plaintext, &ciphertext, cs);
}

#[test]
fn the_aes_gadget_takes_constants_in_any_place() {
    let alone = claim(1, |_, cs| encryption_of_constants(0, cs));
    assert_eq!(prove(&alone, &[0]), Err(Error::NothingToProve));

    let mut encryption = [0; Aes128::WITNESS_LEN];
    let ciphertext = Aes128::encrypt(&[1; 16], &[2; 16], &mut encryption);
    let honest = [&encryption[..], &[2; 16], &ciphertext, &[0]].concat();
    let mut wrong = honest.clone();
    wrong[140] ^= 1;
    // Bit `i` of `constant` says whether argument `i` is one.
    for constant in 0..8 {
        let of = |public: Vec<u8>| {
            claim(public.len(), move |bits, cs| {
                let lists = [bits, &cs.constant_bits(&public)];
                let [witness, plaintext, ciphertext] =
                    [(0, 0..960), (1, 960..1088), (2, 1088..1216)]
                        .map(|(i, range)| lists[constant >> i & 1].slice(range));
                Aes128::constrain(&witness, &plaintext, &ciphertext, cs);
                cs.require_zero("", &bits.slice(1216..1224));
            })
        };
        round_trip(FAST, &of(honest.clone()), &honest);
        let statement = of(wrong.clone());
        assert!(matches!(prove(&statement, &wrong), Err(Error::Unsatisfied { name: "round", .. })));
        let proof = FAST.prove_unchecked(&FAST.admit(&statement).unwrap(), &wrong, b"", b"");
        assert_eq!(FAST.verify(&statement, b"", &proof.unwrap()), Err(Error::InvalidProof));
    }
}

/// Does `usual`, but `odd` in run number `when`.
fn odd_once(len: usize, usual: Constrain, odd: Constrain, when: usize) -> impl Statement {
    let runs = Cell::new(0);
    claim(len, move |bits, cs| {
        let constrain = if runs.replace(runs.get() + 1) == when { odd } else { usual };
        constrain(bits, cs);
    })
}

/// Each of these holds for the zero witness, and many have the very same commitments, so that only
/// the comparison of the runs refuses them.
#[test]
fn any_difference_in_any_run_is_an_error() {
    fn nothing(cs: &Constraints, constant: u8, weight: u8, index: usize) -> Values {
        let zeros = cs.constant_bits(&[0]).select([index; 8]);
        (zeros * cs.constant_bits(&[constant])).combine(&[cs.field().decode(&[weight])])
    }
    let usual: Constrain = |bits, cs| cs.require_zero("", &(bits + nothing(cs, 1, 1, 1)));
    let others: [Constrain; 8] = [
        |bits, cs| cs.require_zero("", &(bits + nothing(cs, 2, 1, 1))),
        |bits, cs| cs.require_zero("", &(bits + nothing(cs, 1, 2, 1))),
        |bits, cs| cs.require_zero("", &(bits + nothing(cs, 1, 1, 2))),
        |bits, cs| cs.require_zero("", &(nothing(cs, 1, 1, 1) + bits)),
        |bits, cs| cs.require_zero("", &(bits * nothing(cs, 1, 1, 1))),
        |bits, cs| cs.require_zero("", &(bits * bits * bits * bits)),
        |bits, cs| cs.require_zero("", &bits.slice(0..7)),
        |bits, cs| (0..2).for_each(|_| cs.require_zero("", &(bits + nothing(cs, 1, 1, 1)))),
    ];
    let proof = round_trip(FAST, &claim(1, usual), &[0]);
    for (i, odd) in others.into_iter().enumerate() {
        for when in 0..3 {
            let outcome = prove(&odd_once(1, usual, odd, when), &[0]);
            assert_eq!(outcome, Err(Error::StatementChanged), "statement {i}, run {when}");
        }
        let outcome = FAST.verify(&odd_once(1, usual, odd, 1), b"context", &proof);
        assert_eq!(outcome, Err(Error::StatementChanged), "statement {i}");
    }
}

#[test]
fn a_gadget_on_other_inputs_is_a_difference() {
    fn encrypts_to(ciphertext: [u8; 16], bits: &Values, cs: &mut Constraints) {
        Aes128::constrain(bits, &cs.constant_bits(&[0; 16]), &cs.constant_bits(&ciphertext), cs);
    }
    let usual: Constrain = |bits, cs| {
        let ciphertext = Aes128::encrypt(&[1; 16], &[0; 16], &mut [0; Aes128::WITNESS_LEN]);
        encrypts_to(ciphertext, bits, cs);
    };
    let mut witness = [0; Aes128::WITNESS_LEN];
    Aes128::encrypt(&[1; 16], &[0; 16], &mut witness);
    let statement = odd_once(witness.len(), usual, |bits, cs| encrypts_to([0; 16], bits, cs), 0);
    assert_eq!(prove(&statement, &witness), Err(Error::StatementChanged));
}

#[test]
fn a_statement_that_drains_its_rows_proves_nothing() {
    let draining = || {
        let rows = RefCell::new(vec![[7]]);
        claim(1, move |bits, cs| {
            for row in rows.take() {
                cs.require_zero("", &(bits + cs.constant_bits(&row)));
            }
        })
    };
    assert_eq!(prove(&draining(), &[0]), Err(Error::StatementChanged));

    // A forger hashes the rows and proves none, which is what the verifier's second run asks for.
    let (statement, drained) = (draining(), claim(1, |_, _| ()));
    let mu = FAST.mu(&FAST.admit(&statement).unwrap(), b"");
    let coins = SignerCoins { key: &[0], rho: &[] };
    let body = FAST.faest(1, 2).sign(&drained, &Witness([0][..].into()), &mu, coins);
    let forgery = [&FAST.header()[..], &body].concat();
    assert_eq!(FAST.verify(&draining(), b"", &forgery), Err(Error::StatementChanged));
}

#[test]
fn a_witness_length_that_changes_is_an_error() {
    /// The calls so far, and the length from the second call on.
    struct Growing(Cell<usize>, usize);
    impl Statement for Growing {
        fn witness_len(&self) -> usize {
            if self.0.replace(self.0.get() + 1) == 0 { 1 } else { self.1 }
        }

        fn constrain(&self, bits: &Values, cs: &mut Constraints) {
            cs.require_zero("", bits);
        }
    }
    let proof = round_trip(FAST, &claim(1, |bits, cs| cs.require_zero("", bits)), &[0]);
    for later in [0, 2, usize::MAX] {
        let growing = || Growing(Cell::new(0), later);
        assert_eq!(prove(&growing(), &[0]), Err(Error::StatementChanged));
        assert_eq!(FAST.verify(&growing(), b"context", &proof), Err(Error::StatementChanged));
    }
}

#[test]
fn a_list_from_another_run_panics_wherever_it_is_used() {
    type Use = fn(&Values, &Values, &mut Constraints);
    let uses: [Use; 6] = [
        |kept, _, cs| cs.require_zero("", kept),
        |kept, own, cs| cs.require_zero("", &(kept + own)),
        |kept, own, cs| cs.require_zero("", &(own + kept)),
        |kept, own, cs| cs.require_zero("", &(own * kept)),
        |kept, own, cs| cs.require_zero("", &Values::concat(&[own, kept])),
        |kept, _, cs| {
            let [witness, block] = [960, 128].map(|len| kept.select(vec![0; len]));
            Aes128::constrain(&witness, &block, &block, cs);
        },
    ];
    // The witness and a constant, from the hasher, the check, the prover and the verifier.
    let kept = RefCell::new(Vec::new());
    let keeper = claim(1, |bits, cs| {
        kept.borrow_mut().extend([bits.clone(), cs.constant_bits(&[0])]);
        cs.require_zero("", bits);
    });
    let proof = round_trip(FAST, &keeper, &[0]);
    for (kept, used) in kept.take().iter().flat_map(|kept| uses.map(|used| (kept, used))) {
        let in_run = |when: usize| {
            let runs = Cell::new(0);
            claim(1, move |bits, cs| match runs.replace(runs.get() + 1) == when {
                true => used(kept, bits, cs),
                false => cs.require_zero("", bits),
            })
        };
        for when in 0..3 {
            assert_panics("another call", || prove(&in_run(when), &[0]));
        }
        assert_panics("another call", || FAST.verify(&in_run(1), b"context", &proof));
    }
}

/// A statement may share out its work over threads, so the runs are compared by what reaches a
/// constraint, and not by the order of the operations.
#[test]
fn threads_names_and_unused_lists_may_differ() {
    fn has_marker_traits<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>(_: &T) {}
    let usual: Constrain = |bits, cs| cs.require_zero("", &(bits * bits));
    let odd: Constrain = |bits, cs| {
        has_marker_traits(bits);
        has_marker_traits(&*cs);
        let _ = bits + cs.constant_bits(&[1]);
        let square = std::thread::scope(|scope| scope.spawn(|| bits * bits).join().unwrap());
        cs.require_zero("other", &square);
    };
    let proof = round_trip(FAST, &claim(1, usual), &[0]);
    for when in 0..3 {
        assert_eq!(prove(&odd_once(1, usual, odd, when), &[0]).as_ref(), Ok(&proof));
    }
}
