//! Lists of trusted keys. Every line that may have been meant to do something gets an entry.

use alloc::vec::Vec;
use core::fmt;

use super::armor::{self, Form, Item, Line, Scan, Standing};
use super::{strip_prefix_ignoring_case, trim};
use crate::{Error, Kind, SchemeChoice, VerifyingKey};

/// The markers that limit trust. A reader that passed over one would trust too much.
const MARKERS: [&str; 2] = ["revoked", "expires"];

const MARKED: Error = Error::Unsupported("a marker that starts with @");

/// A key in base64 has at least this many characters.
const SHORTEST_KEY: usize = 43;

/// What a list says in one place.
#[derive(Debug)]
pub struct Entry<P: SchemeChoice> {
    /// The line, from 1.
    pub line: usize,
    /// What is there.
    pub verdict: Verdict<P>,
}

/// What becomes of an [`Entry`].
#[derive(Debug)]
#[cfg_attr(not(feature = "std"), allow(dead_code))]
pub enum Verdict<P: SchemeChoice> {
    /// A key to trust.
    Trusted(VerifyingKey<P>),
    /// Something that is not trusted, though its writer may think so.
    Skipped(Skipped),
    /// A fault, for which the whole list must be refused.
    Refused(Error),
}

/// What a list holds that is not trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skipped {
    /// A public key after `#`.
    CommentedOut,
    /// A public key after other text.
    InComment,
    /// Something else of ours.
    OtherKind(Kind),
    /// Another program's armour, base64 with none, or bytes that are not text.
    Unknown,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CommentedOut => f.write_str("a key is commented out with #, and is not trusted"),
            Self::InComment => f.write_str(
                "a key inside a comment is not trusted; to trust it, give it a line of its own",
            ),
            Self::OtherKind(kind) => write!(f, "a {kind} is skipped, since it is not a public key"),
            Self::Unknown => f.write_str("it is skipped, since it is not an mpcith key in text"),
        }
    }
}

/// The entries of a list, in order of their lines. There may be no key among them.
pub fn entries<P: SchemeChoice>(text: &str) -> Result<Vec<Entry<P>>, Error> {
    let scan = Scan::of(text)?;
    let of_line = |(line, text)| Some(Entry { line, verdict: judge_line(text)? });
    let of_item = |item: &Item<'_>| Entry { line: item.line, verdict: judge_item(item) };
    let of_lines = (1..).zip(&scan.lines).filter_map(of_line);
    let mut entries: Vec<_> = of_lines.chain(scan.items.iter().map(of_item)).collect();
    entries.sort_by_key(|entry| entry.line);
    Ok(entries)
}

/// The keys that a list trusts, of which there is at least one.
pub(super) fn trusted<P: SchemeChoice>(text: &str) -> Result<Vec<VerifyingKey<P>>, Error> {
    let mut keys = Vec::new();
    for entry in entries(text)? {
        match entry.verdict {
            Verdict::Trusted(key) => keys.push(key),
            Verdict::Skipped(_) => {}
            Verdict::Refused(error) => return Err(error),
        }
    }
    if keys.is_empty() { Err(Scan::of(text)?.absence(Kind::PublicKey)) } else { Ok(keys) }
}

fn judge_item<P: SchemeChoice>(item: &Item<'_>) -> Verdict<P> {
    let load = |form| match form {
        Form::Block { body, .. } => {
            VerifyingKey::from_der(&armor::decode(body.ok_or(Error::Truncated)?)?)
        }
        Form::Tagged(word) => word.parse(),
    };
    match (item.standing, item.kind) {
        (Standing::Marked, _) => Verdict::Refused(MARKED),
        (Standing::Listed, _) if item.is_truncated() => Verdict::Refused(Error::Truncated),
        (Standing::Listed, Some(Kind::PublicKey)) => {
            load(item.form).map_or_else(Verdict::Refused, Verdict::Trusted)
        }
        (Standing::CommentedOut, Some(Kind::PublicKey)) => Verdict::Skipped(Skipped::CommentedOut),
        (Standing::AfterText, Some(Kind::PublicKey)) => Verdict::Skipped(Skipped::InComment),
        (_, Some(kind)) => Verdict::Skipped(Skipped::OtherKind(kind)),
        (_, None) => Verdict::Skipped(Skipped::Unknown),
    }
}

/// What is wrong with a line, apart from its items.
fn judge_line<P: SchemeChoice>(line: &Line<'_>) -> Option<Verdict<P>> {
    let uncommented = line.text.split('#').next().unwrap_or_default();
    let is_key_like = !line.is_in_item && has_base64(uncommented);
    if line.is_misencoded() {
        Some(Verdict::Refused(armor::MISENCODED))
    } else if has_marker(uncommented) || (is_key_like && trim(uncommented).starts_with('@')) {
        Some(Verdict::Refused(MARKED))
    } else if is_key_like || line.text.trim_matches('\0').contains('\0') {
        Some(Verdict::Skipped(Skipped::Unknown))
    } else {
        None
    }
}

/// Whether one of [`MARKERS`] is anywhere in the text, since lines may have been joined. The host
/// of a mail address is none.
fn has_marker(text: &str) -> bool {
    text.split('@').skip(1).any(|word| {
        let mut rests = MARKERS.iter().filter_map(|name| strip_prefix_ignoring_case(word, name));
        rests.any(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || ".-".contains(c)))
    })
}

/// Whether the text has what may be a key whose marker is damaged, or another program's key.
fn has_base64(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/-_".contains(c));
    !text.contains("://")
        && words.any(|word| {
            word.len() >= SHORTEST_KEY
                && word.contains(char::is_uppercase)
                && word.contains(char::is_lowercase)
        })
}
