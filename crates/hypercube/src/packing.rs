//! Lists of field elements as the engine's bytes: each element's encoding in turn, but two elements
//! of GF(16) to a byte, the first in the low nibble. Elements may be secret.

use alloc::{vec, vec::Vec};
use core::any::Any;

use mpcith_field::{FiniteField, Gf16, Gf251, Gf256};

use crate::group::Group;

/// How lists of these elements add up as bytes.
pub(crate) fn group<F: FiniteField>() -> Group {
    if F::CHARACTERISTIC == 2 { Group::Xor } else { Group::Mod251 }
}

fn is_nibble<F: FiniteField>() -> bool {
    (F::CHARACTERISTIC, F::DEGREE) == (2, 4)
}

/// The bytes of `count` elements.
pub(crate) fn packed_len<F: FiniteField>(count: usize) -> usize {
    if is_nibble::<F>() { count.div_ceil(2) } else { count.saturating_mul(F::BYTES) }
}

/// The bits of `count` elements that are not padding.
pub(crate) fn used_bits<F: FiniteField>(count: usize) -> Vec<u8> {
    let mut bits = vec![0xff; packed_len::<F>(count)];
    if is_nibble::<F>() && count % 2 == 1 {
        bits[count / 2] = 0x0f;
    }
    bits
}

/// Writes `elements` to the start of `bytes`, with zeros for padding.
pub(crate) fn pack<F: FiniteField>(elements: &[F], bytes: &mut [u8]) {
    if is_nibble::<F>() {
        let nibble = |element: &F| element.to_bytes().as_ref()[0];
        for (byte, pair) in bytes.iter_mut().zip(elements.chunks(2)) {
            *byte = nibble(&pair[0]) | pair.get(1).map_or(0, nibble) << 4;
        }
    } else {
        for (bytes, element) in bytes.chunks_exact_mut(F::BYTES).zip(elements) {
            bytes.copy_from_slice(element.to_bytes().as_ref());
        }
    }
}

/// Reads `elements` from the start of `bytes`, which the engine has drawn or checked. Padding is
/// ignored.
pub(crate) fn unpack<F: FiniteField>(bytes: &[u8], elements: &mut [F]) {
    if is_nibble::<F>() {
        for (pair, &byte) in elements.chunks_mut(2).zip(bytes) {
            for (element, nibble) in pair.iter_mut().zip([byte, byte >> 4]) {
                *element = decode(&[nibble]);
            }
        }
    } else {
        for (element, bytes) in elements.iter_mut().zip(bytes.chunks_exact(F::BYTES)) {
            *element = decode(bytes);
        }
    }
}

/// `from_bytes` has an optimisation barrier for each element, which in the fields of one byte costs
/// more than a party's arithmetic. So those take their own `new`, chosen at compile time.
#[inline(always)]
fn decode<F: FiniteField>(bytes: &[u8]) -> F {
    let if_its_type = |element: &dyn Any| element.downcast_ref::<F>().copied();
    if_its_type(&Gf16::new(bytes[0]))
        .or(if_its_type(&Gf256::new(bytes[0])))
        .or(if_its_type(&Gf251::new(bytes[0])))
        .unwrap_or_else(|| F::from_bytes(bytes).unwrap_or(F::ZERO))
}
