//! The conversions, comparisons and markers that keys and signatures have in common.

use core::hash::{Hash, Hasher};
use core::panic::{RefUnwindSafe, UnwindSafe};

use crate::scheme::Entry;
use crate::{AnyScheme, Error, ParameterSet, SchemeChoice, Signature, SigningKey, VerifyingKey};

macro_rules! conversions {
    ($($type:ident),+) => {$(
        impl<P: ParameterSet> From<$type<P>> for $type<AnyScheme> {
            fn from(typed: $type<P>) -> Self {
                typed.retype()
            }
        }

        impl<P: ParameterSet> TryFrom<$type<AnyScheme>> for $type<P> {
            type Error = Error;

            fn try_from(any: $type<AnyScheme>) -> Result<Self, Error> {
                P::admit(any.scheme()).map(|()| any.retype())
            }
        }

        impl<P: ParameterSet> TryFrom<&[u8]> for $type<P> {
            type Error = Error;

            fn try_from(bytes: &[u8]) -> Result<Self, Error> {
                Self::from_bytes(bytes)
            }
        }
    )+};
}
conversions!(SigningKey, VerifyingKey, Signature);

/// A public value is its scheme and its bytes.
macro_rules! public_value {
    ($($type:ident),+) => {$(
        impl<P: SchemeChoice> AsRef<[u8]> for $type<P> {
            fn as_ref(&self) -> &[u8] {
                self.as_bytes()
            }
        }

        impl<P: SchemeChoice> PartialEq for $type<P> {
            fn eq(&self, other: &Self) -> bool {
                (self.scheme(), self.as_bytes()) == (other.scheme(), other.as_bytes())
            }
        }

        impl<P: SchemeChoice> Eq for $type<P> {}

        impl<P: SchemeChoice> Hash for $type<P> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                (self.scheme(), self.as_bytes()).hash(state);
            }
        }
    )+};
}
public_value!(VerifyingKey, Signature);

// Rows and keys never change once they are made, so a panic cannot leave one broken. The compiler
// cannot see that through their trait objects.
impl RefUnwindSafe for Entry {}
impl<P> RefUnwindSafe for SigningKey<P> {}
impl<P> RefUnwindSafe for VerifyingKey<P> {}
impl<P> RefUnwindSafe for Signature<P> {}
impl<P> UnwindSafe for SigningKey<P> {}
impl<P> UnwindSafe for VerifyingKey<P> {}
impl<P> UnwindSafe for Signature<P> {}
