//! ConvertToVOLE (FAEST v2, Fig. 5.6; v1.1, Fig. 5.2).

use crate::field::xor;

/// Lines 5 to 11: `u`, and a column for each bit of a seed's index. `r` has each seed's stream,
/// which the versions make in different ways.
pub fn convert_to_vole(mut r: Vec<Vec<u8>>) -> (Vec<u8>, Vec<Vec<u8>>) {
    let mut v = Vec::new();
    while r.len() > 1 {
        v.push(r.chunks(2).fold(vec![0; r[0].len()], |v_j, pair| xor(&v_j, &pair[1])));
        r = r.chunks(2).map(|pair| xor(&pair[0], &pair[1])).collect();
    }
    (r.remove(0), v)
}
