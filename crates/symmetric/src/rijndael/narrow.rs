//! Rijndael without tables or AES instructions, where memory is scarce: eight columns at a time, in
//! eight words of 32 bits. That is two blocks of AES, or one wider block.
//!
//! Bit `c` of byte `r` of word `b` is bit `b` of the byte in row `r` and column `c`. So MixColumns
//! rotates words, and ShiftRows moves bits within their bytes.

use core::array::from_fn;

use mpcith_field::wipe;

use super::s_box::{from_planes, s_box, to_planes};
use super::{rounds, shift_rows_source};

type Planes = [u32; 8];

/// The bytes of eight columns.
const STATE: usize = 32;

/// The keys whose schedules fill the S-box together.
pub(crate) const KEYS: usize = STATE / 4;

/// Many blocks of `L` bytes under one key.
pub(super) fn encrypt_blocks<const L: usize>(round_keys: &[[u8; L]], blocks: &mut [u8]) {
    let (mut keys, mut staged) = ([[0; 8]; rounds(32, 32) + 1], [0; STATE]);
    let keys = &mut keys[..round_keys.len()];
    for (planes, key) in keys.iter_mut().zip(round_keys) {
        staged.as_chunks_mut().0.fill(*key);
        *planes = load(&staged);
    }
    for blocks in blocks.chunks_mut(STATE / L * L) {
        if let Ok(whole) = blocks.try_into() {
            encrypt::<L>(keys, whole);
        } else {
            staged[..L].copy_from_slice(blocks);
            encrypt::<L>(keys, &mut staged);
            blocks.copy_from_slice(&staged[..L]);
        }
    }
    wipe(keys.as_flattened_mut());
    wipe(&mut staged);
}

#[inline(never)]
fn load(bytes: &[u8; STATE]) -> Planes {
    to_planes(bytes)
}

#[inline(never)]
fn encrypt<const L: usize>(round_keys: &[Planes], bytes: &mut [u8; STATE]) {
    let (last, others) = round_keys.split_last().expect("there are ten rounds or more");
    let (mut state, mut keys) = (load(bytes), others.iter());
    while let Some(key) = keys.next() {
        state = s_box(from_fn(|b| state[b] ^ key[b]));
        state = from_fn(|b| shift_rows::<L>(state[b]));
        if keys.len() > 0 {
            state = mix_columns(state);
        }
    }
    from_planes(from_fn(|b| state[b] ^ last[b]), bytes);
}

/// Rows 1 and 3 move by one column, and then rows 2 and 3 as far as row 2 must.
#[inline(always)]
fn shift_rows<const L: usize>(plane: u32) -> u32 {
    turn::<L>(turn::<L>(plane, 0xff00_ff00, 1), 0xffff_0000, shift_rows_source(L, 2) / 4)
}

/// In the bytes that `rows` has set, each column takes the bit that is `by` further in its block.
#[inline(always)]
fn turn<const L: usize>(plane: u32, rows: u32, by: usize) -> u32 {
    let columns = L / 4;
    let first_of_each_block = if L == 16 { 0x1111_1111 } else { 0x0101_0101 };
    let wrapping = rows & (first_of_each_block * ((1 << by) - 1));
    if 2 * by == columns {
        let difference = (plane ^ plane >> by) & wrapping;
        return plane ^ difference ^ difference << by;
    }
    let others = rows & (first_of_each_block * ((1 << columns) - (1 << by)));
    plane & !rows | (plane & others) >> by | (plane & wrapping) << (columns - by)
}

/// Row `r` of a column becomes `2·(a_r + a_{r+1}) + a_{r+1} + (a_{r+2} + a_{r+3})`.
#[inline(always)]
fn mix_columns(planes: Planes) -> Planes {
    let pairs: Planes = from_fn(|b| planes[b] ^ planes[b].rotate_right(8));
    from_fn(|b| {
        let below = if b == 0 { 0 } else { pairs[b - 1] };
        let doubled = below ^ if 0x1b >> b & 1 == 1 { pairs[7] } else { 0 };
        doubled ^ planes[b].rotate_right(8) ^ pairs[b].rotate_right(16)
    })
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use mpcith_field::Backend;

    use super::super::Schedules;
    use super::*;

    /// The oracles see this kernel only where the budget is tight.
    #[test]
    fn it_is_the_traced_cipher() {
        fn check<const L: usize>(key_len: usize) {
            let bytes: Vec<_> = (0..3 * L).map(|i| (i * i * 37 + i) as u8).collect();
            let schedules = Schedules::new(Backend::portable(), &bytes[5..][..key_len], key_len, L);
            let (cipher, mut found, mut expected) = (schedules.cipher(0), bytes.clone(), bytes);
            encrypt_blocks::<L>(cipher.round_keys().as_chunks().0, &mut found);
            expected.chunks_mut(L).for_each(|block| cipher.encrypt_traced(block, |_, _, _| ()));
            assert_eq!(found, expected);
        }
        [16, 24, 32].into_iter().for_each(check::<16>);
        check::<24>(24);
        check::<32>(32);
    }
}
