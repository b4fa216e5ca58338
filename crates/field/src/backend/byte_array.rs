//! Types whose slices a kernel can take as bytes, without a copy.

/// Declares a public type that wraps `[u8; $len]`, with private views of its slices.
///
/// The views are sound for any arguments, since the macro itself declares the layout.
macro_rules! byte_array {
    ($(#[$doc:meta])* $name:ident, $len:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        #[repr(transparent)]
        pub struct $name([u8; $len]);

        #[allow(unsafe_code)]
        impl $name {
            fn flatten(values: &[Self]) -> &[u8] {
                // SAFETY: the type is a transparent wrapper of an array of bytes.
                unsafe { core::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
            }

            fn flatten_mut(values: &mut [Self]) -> &mut [u8] {
                let len = size_of_val(values);
                // SAFETY: as above; and no `unsafe` code relies on which bytes a value holds.
                unsafe { core::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), len) }
            }
        }
    };
}

pub(crate) use byte_array;
