//! `serde`. Keys and signatures have the tagged form, as a string in formats for people and as bytes
//! in the others.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};
use zeroize::Zeroizing;

use super::line::Tagged;
use crate::{Error, Fingerprint, Kind, Scheme, SchemeChoice, Signature, SigningKey, VerifyingKey};

impl<P: SchemeChoice> Tagged for SigningKey<P> {
    const KIND: Kind = Kind::SecretKey;

    fn parts(&self) -> (Scheme, &[u8]) {
        (self.scheme(), self.secret.bytes())
    }

    fn from_parts(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
        Self::load(scheme, bytes)
    }
}

struct TaggedVisitor<T>(PhantomData<T>);

impl<T: Tagged> Visitor<'_> for TaggedVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an mpcith {}", T::KIND)
    }

    fn visit_str<E: de::Error>(self, line: &str) -> Result<T, E> {
        T::from_line(line).map_err(E::custom)
    }

    fn visit_string<E: de::Error>(self, line: String) -> Result<T, E> {
        self.visit_str(&Zeroizing::new(line))
    }

    fn visit_bytes<E: de::Error>(self, tagged: &[u8]) -> Result<T, E> {
        T::split(tagged).and_then(|(scheme, bytes)| T::from_parts(scheme, bytes)).map_err(E::custom)
    }

    fn visit_byte_buf<E: de::Error>(self, tagged: Vec<u8>) -> Result<T, E> {
        self.visit_bytes(&Zeroizing::new(tagged))
    }
}

macro_rules! serde_as_tagged {
    ($($type:ident),+) => {$(
        impl<P: SchemeChoice> Serialize for $type<P> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    return serializer.serialize_str(&self.to_line());
                }
                let tagged = Zeroizing::new([self.heading().as_bytes(), self.parts().1].concat());
                serializer.serialize_bytes(&tagged)
            }
        }

        impl<'de, P: SchemeChoice> Deserialize<'de> for $type<P> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                // Some formats lend only short values, so ask for owned ones.
                if deserializer.is_human_readable() {
                    deserializer.deserialize_string(TaggedVisitor(PhantomData))
                } else {
                    deserializer.deserialize_byte_buf(TaggedVisitor(PhantomData))
                }
            }
        }
    )+};
}
serde_as_tagged!(SigningKey, VerifyingKey, Signature);

/// A value that is its text in every format.
macro_rules! serde_as_text {
    ($($type:ty),+) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&self.to_string())
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }
    )+};
}
serde_as_text!(Scheme, Fingerprint);
#[cfg(feature = "file")]
serde_as_text!(crate::file::SignatureFile, crate::file::Signatures);
