//! Planted leaks that only a vector or mask register shows. Each is in the last lane alone, and in
//! the widest form that this CPU has.

use std::arch::x86_64::*;
use std::hint::black_box;

static TABLE: [i32; 256] = [0; _];

/// Zeros, and then a secret byte at the given height.
fn last_lane<const N: usize>(secret: &[u8; 64], shift: u32) -> [i32; N] {
    black_box(std::array::from_fn(|i| if i == N - 1 { i32::from(secret[0]) << shift } else { 0 }))
}

pub fn gather(secret: &[u8; 64]) {
    #[target_feature(enable = "avx512f")]
    fn wide(indices: [i32; 16], table: &[i32; 256]) {
        // SAFETY: each index is a byte.
        black_box(unsafe {
            _mm512_i32gather_epi32::<4>(_mm512_loadu_epi32(indices.as_ptr()), table.as_ptr())
        });
    }
    #[target_feature(enable = "avx2")]
    fn narrow(indices: [i32; 8], table: &[i32; 256]) {
        // SAFETY: each index is a byte.
        black_box(unsafe {
            _mm256_i32gather_epi32::<4>(table.as_ptr(), _mm256_loadu_si256(indices.as_ptr().cast()))
        });
    }
    widest(wide, narrow, secret, 0);
}

/// Given a table that it knows to be whole, the compiler would load all of it and mask afterwards.
pub fn mask(secret: &[u8; 64]) {
    #[target_feature(enable = "avx512f")]
    fn wide(lanes: [i32; 16], table: &[i32; 256]) {
        let mask = black_box((lanes[15] >> 16) as u16);
        // SAFETY: the table is longer than a register.
        black_box(unsafe { _mm512_maskz_loadu_epi32(mask, black_box(table.as_ptr())) });
    }
    #[target_feature(enable = "avx2")]
    fn narrow(lanes: [i32; 8], table: &[i32; 256]) {
        // SAFETY: both arrays are as long as a register.
        black_box(unsafe {
            _mm256_maskload_epi32(
                black_box(table.as_ptr()),
                _mm256_loadu_si256(lanes.as_ptr().cast()),
            )
        });
    }
    widest(wide, narrow, secret, 24);
}

type Form<const N: usize> = unsafe fn([i32; N], &[i32; 256]);

fn widest(avx512: Form<16>, avx2: Form<8>, secret: &[u8; 64], shift: u32) {
    let table = black_box(&TABLE);
    if is_x86_feature_detected!("avx512f") {
        // SAFETY: the CPU has the feature.
        unsafe { avx512(last_lane(secret, shift), table) }
    } else {
        assert!(is_x86_feature_detected!("avx2"));
        // SAFETY: the CPU has the feature.
        unsafe { avx2(last_lane(secret, shift), table) }
    }
}
