//! Single elements of the AES field, GF(2^8) modulo x^8 + x^4 + x^3 + x + 1, in constant time.

/// The product with x.
#[inline]
pub const fn double(a: u8) -> u8 {
    (a << 1) ^ ((a as i8 >> 7) as u8 & 0x1b)
}

/// The product.
#[inline]
pub const fn mul(mut a: u8, b: u8) -> u8 {
    let (mut product, mut i) = (0, 0);
    while i < 8 {
        product ^= a & (b >> i & 1).wrapping_neg();
        a = double(a);
        i += 1;
    }
    product
}

/// The conjugate `a^(2^times)`.
#[inline]
pub const fn frobenius(mut a: u8, mut times: usize) -> u8 {
    while times > 0 {
        a = mul(a, a);
        times -= 1;
    }
    a
}

/// `a^254`: the inverse, and zero for zero.
#[inline]
pub const fn invert(a: u8) -> u8 {
    let cube = mul(frobenius(a, 1), a);
    let a12 = frobenius(cube, 2);
    mul(mul(frobenius(mul(a12, cube), 4), a12), frobenius(a, 1))
}
