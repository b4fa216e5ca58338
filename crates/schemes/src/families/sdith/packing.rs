//! Elements as strings of bits, lowest bit first. A byte or an element takes up `stride`: 1 for a
//! plain string, or the row of a grid.

use mpcith_field::Secret;
use mpcith_field::small::SmallField;

/// The first `count` elements of `bits` bits each.
pub(super) fn unpack<F: SmallField>(
    bytes: &[u8],
    stride: usize,
    bits: usize,
    count: usize,
) -> Secret<F::Element> {
    let mut elements = Secret::zeroed(count * stride);
    if bits == 8 {
        elements.iter_mut().zip(bytes).for_each(|(out, &byte)| *out = F::element(byte.into()));
        return elements;
    }
    for (n, out) in elements.chunks_exact_mut(stride).enumerate() {
        let (first, last) = (n * bits / 8, (n * bits + bits - 1) / 8);
        let row = |i: usize| &bytes[(first + i).min(last) * stride..][..stride];
        if first == last {
            let entry = |byte: u8| F::element((byte >> (n * bits % 8) & ((1 << bits) - 1)).into());
            out.iter_mut().zip(row(0)).for_each(|(out, &byte)| *out = entry(byte));
            continue;
        }
        for (out, ((&low, &middle), &high)) in
            out.iter_mut().zip(row(0).iter().zip(row(1)).zip(row(2)))
        {
            let window = u32::from_le_bytes([low, middle, high, 0]);
            *out = F::element(window >> (n * bits % 8) & ((1 << bits) - 1));
        }
    }
    elements
}

/// Writes elements of `bits` bits each over zeros.
pub(super) fn pack<F: SmallField>(
    elements: &[F::Element],
    stride: usize,
    bits: usize,
    out: &mut [u8],
) {
    if bits == 8 {
        return out
            .iter_mut()
            .zip(elements)
            .for_each(|(out, &element)| *out = element.into() as u8);
    }
    for (n, elements) in elements.chunks_exact(stride).enumerate() {
        let (first, last) = (n * bits / 8, (n * bits + bits - 1) / 8);
        for byte in first..=last {
            for (out, &element) in out[byte * stride..].iter_mut().zip(elements) {
                *out |= (element.into() << (n * bits % 8) >> (8 * (byte - first))) as u8;
            }
        }
    }
}
