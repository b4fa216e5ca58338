//! Both permutations against Plonky3.

use p3_field::PrimeField32;
use p3_koala_bear::{
    KoalaBear, Poseidon2KoalaBear, default_koalabear_poseidon1_16, default_koalabear_poseidon1_24,
};
use p3_poseidon2::ExternalLayerConstants;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use super::constants::{Grain, partial_rounds};
use super::*;

/// S-boxes that stand outside the round loop, as those of a shared computation do.
struct Outside(usize);

impl Sboxes for Outside {
    type Error = Infallible;

    fn cube(&mut self, values: &mut [Fp]) -> Result<(), Infallible> {
        self.0 += values.len();
        Clear.cube(values)
    }
}

fn compare<const T: usize>(family: Family, oracle: impl p3_symmetric::Permutation<[KoalaBear; T]>) {
    let permutation = Permutation::get(family, T);
    let mut rng = ChaCha8Rng::seed_from_u64(T as u64);
    let mut states: Vec<[Fp; T]> = [0, 1, P / 2, P / 2 + 1, P - 1].map(|x| [Fp(x); T]).into();
    states.resize_with(49, || core::array::from_fn(|_| Fp::new(rng.next_u32())));
    let theirs = |state: &[Fp; T]| oracle.permute(state.map(|x| KoalaBear::new(x.value())));
    let expected: Vec<_> = states.iter().map(|x| theirs(x).map(|x| x.as_canonical_u32())).collect();

    for backend in Backend::code_paths() {
        for count in [1, 7, 8, 9, 15, 16, 17, 49] {
            let mut clear = vec![Block::default(); 4];
            for (i, state) in states.iter().enumerate() {
                (0..T).for_each(|lane| clear[i / COLUMNS].0[lane][i % COLUMNS] = state[lane]);
            }
            let (mut outside, mut sboxes) = (clear.clone(), Outside(0));
            permutation.permute(backend, &mut clear, count);
            let Ok(()) = permutation.permute_with(backend, &mut outside, count, 7, &mut sboxes);
            assert_eq!(sboxes.0, count * permutation.secret_sboxes(7));
            for (blocks, i) in (0..count).flat_map(|i| [(&clear, i), (&outside, i)]) {
                let ours = core::array::from_fn(|j| blocks[i / COLUMNS].0[j][i % COLUMNS].value());
                assert_eq!(expected[i], ours, "{backend}, state {i} of {count}");
            }
        }
    }
}

#[test]
fn poseidon_matches_plonky3() {
    compare(Family::One, default_koalabear_poseidon1_16());
    compare(Family::One, default_koalabear_poseidon1_24());
}

#[test]
fn poseidon2_matches_plonky3_given_the_constants_in_the_old_order() {
    fn constants<const T: usize>() -> (ExternalLayerConstants<KoalaBear, T>, Vec<KoalaBear>) {
        let all = Grain::new(T).take(8 * T + partial_rounds(T));
        let all: Vec<_> = all.iter().map(|x| KoalaBear::new(x.value())).collect();
        let (full, _) = all[..8 * T].as_chunks();
        (ExternalLayerConstants::new(full[..4].into(), full[4..].into()), all[8 * T..].into())
    }
    let (external, internal) = constants();
    compare(Family::Two, Poseidon2KoalaBear::<16>::new(external, internal));
    let (external, internal) = constants();
    compare(Family::Two, Poseidon2KoalaBear::<24>::new(external, internal));
}

#[test]
fn a_chain_step_costs_what_the_paper_counts() {
    let [one, two] = [Family::One, Family::Two].map(|family| Permutation::get(family, 16));
    assert_eq!((one.rounds.len() - 1, one.secret_sboxes(8)), (28, 140));
    assert_eq!((two.rounds.len() - 1, two.secret_sboxes(7)), (28, 148));
}
