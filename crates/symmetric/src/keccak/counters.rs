//! Hashes that differ in a counter at their end.
//!
//! [`Sponge::finish_many`] gives the same bytes. Here a single word differs between messages, so
//! nothing is transposed on the way in, and the last round makes only the words that are read.

use mpcith_field::backend::{Isa, MAX_WORD_LANES, Words};
use mpcith_field::bits::word_at;
use mpcith_field::dispatch;

use super::Sponge;
use super::permutation::{State, four_words, permute_for_few_words};

impl Sponge {
    /// Gives each of `out` the output for the message so far, four little-endian bytes of counter,
    /// and `domain`. The counters rise from `first`. Nothing is wiped, so all must be public.
    ///
    /// # Panics
    /// Unless the length of the message so far, `first` and the length of `out` are multiples of 8.
    pub fn finish_counters(&self, first: u32, domain: u8, out: &mut [[u8; 32]]) {
        assert!((self.position | first as usize | out.len()).is_multiple_of(8));
        dispatch!(self.backend, isa => finish_counters(isa, self, first, domain, out));
    }
}

#[inline(always)]
fn finish_counters<I: Isa>(isa: I, prefix: &Sponge, first: u32, domain: u8, out: &mut [[u8; 32]]) {
    static NUMBERS: [[u8; 8]; MAX_WORD_LANES] = {
        let (mut numbers, mut l) = ([[0; 8]; MAX_WORD_LANES], 0);
        while l < MAX_WORD_LANES {
            (numbers[l][0], l) = (l as u8, l + 1);
        }
        numbers
    };
    let mut ended = prefix.clone();
    ended.absorb(&[0, 0, 0, 0, domain]);
    let padded = ended.reader().0;
    let mut start: State<I> = [isa.splat_word(0); 25];
    for (i, word) in start.iter_mut().enumerate() {
        *word = isa.splat_word(word_at(&padded.state, 8 * i));
    }

    let (lanes, place) = (I::Words::LANES, prefix.position / 8);
    let base = start[place] ^ isa.gather_word(&NUMBERS.each_ref().map(|n| &n[..]), 0);
    for (out, counter) in out.chunks_exact_mut(lanes).zip((u64::from(first)..).step_by(lanes)) {
        start[place] = base ^ isa.splat_word(counter);
        let mut state = start;
        permute_for_few_words(isa, &mut state);
        Words::scatter(four_words(&state, 0), out.as_flattened_mut(), 32);
    }
}
