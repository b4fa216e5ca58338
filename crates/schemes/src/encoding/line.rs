//! The tagged form: `mpcith-<kind><version>:<scheme>:<value>`, with the value in base64 or bare.
//!
//! The tag names the kind because FAEST's secret and public keys have the same length.

use alloc::{format, string::String};
use core::{fmt, str::FromStr};

use base64ct::{Base64UrlUnpadded, Encoding};
use zeroize::Zeroizing;

use super::{TEXT_LIMIT, check_version, decode_base64, trim};
use crate::{Error, Kind, Scheme, SchemeChoice, Signature, VerifyingKey};

const TAGS: [(Kind, &str); 3] = [
    (Kind::PublicKey, "mpcith-pk"),
    (Kind::SecretKey, "mpcith-sk"),
    (Kind::Signature, "mpcith-sig"),
];

/// The kind that `text` starts by naming, and the rest of it.
pub(super) fn kind_of(text: &[u8]) -> Option<(Kind, &[u8])> {
    TAGS.into_iter().find_map(|(kind, tag)| {
        let (start, rest) = text.split_at_checked(tag.len())?;
        let versioned = rest.first().is_some_and(u8::is_ascii_digit);
        (start.eq_ignore_ascii_case(tag.as_bytes()) && versioned).then_some((kind, rest))
    })
}

/// A value with a tagged form.
pub(super) trait Tagged: Sized {
    const KIND: Kind;

    fn parts(&self) -> (Scheme, &[u8]);

    fn from_parts(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error>;

    fn heading(&self) -> String {
        let tag = TAGS.into_iter().find(|(kind, _)| *kind == Self::KIND).map_or("", |(_, tag)| tag);
        format!("{tag}1:{}:", self.parts().0)
    }

    fn to_line(&self) -> Zeroizing<String> {
        let value = Zeroizing::new(Base64UrlUnpadded::encode_string(self.parts().1));
        Zeroizing::new([self.heading().as_str(), &value].concat())
    }

    /// Checks the heading, and gives the scheme and the value.
    fn split(tagged: &[u8]) -> Result<(Scheme, &[u8]), Error> {
        if tagged.len() > TEXT_LIMIT {
            return Err(Error::TooLarge);
        }
        let (found, rest) = kind_of(tagged).ok_or(Error::NotFound(Self::KIND))?;
        if found != Self::KIND {
            return Err(Error::WrongKind { expected: Self::KIND, found });
        }
        let mut fields = rest.splitn(3, |&byte| byte == b':');
        check_version(&String::from_utf8_lossy(fields.next().unwrap_or_default()))?;
        let fields = fields.next().zip(fields.next());
        let (name, value) = fields.ok_or(Error::Malformed("the line is cut short"))?;
        Ok((String::from_utf8_lossy(name).parse()?, value))
    }

    fn from_line(line: &str) -> Result<Self, Error> {
        let (scheme, value) = Self::split(trim(line).as_bytes())?;
        Self::from_parts(scheme, &decode_base64::<Base64UrlUnpadded>(value)?)
    }
}

macro_rules! public_line {
    ($($type:ident is $kind:ident),+) => {$(
        impl<P: SchemeChoice> Tagged for $type<P> {
            const KIND: Kind = Kind::$kind;

            fn parts(&self) -> (Scheme, &[u8]) {
                (self.scheme(), self.as_bytes())
            }

            fn from_parts(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
                Self::load(scheme, bytes)
            }
        }

        impl<P: SchemeChoice> fmt::Display for $type<P> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.to_line())
            }
        }

        impl<P: SchemeChoice> FromStr for $type<P> {
            type Err = Error;

            fn from_str(line: &str) -> Result<Self, Error> {
                Self::from_line(line)
            }
        }
    )+};
}
public_line!(VerifyingKey is PublicKey, Signature is Signature);
