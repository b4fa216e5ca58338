//! Lists of trusted keys. Every line that may have been meant to do something gets an entry.

use alloc::{collections::BTreeSet, format, vec, vec::Vec};
use core::fmt;

use pkcs8::der::DateTime;

use super::armor::{self, Form, Item, Line, Scan, Standing};
use super::{gaps, strip_prefix_ignoring_case, trim};
use crate::{Error, Kind, SchemeChoice, VerifyingKey};

/// The markers that limit trust. A reader that passed over one would trust too much.
const MARKERS: [&str; 2] = ["revoked", "expires"];

const MARKED: Error = Error::Unsupported(
    "a marker other than `@revoked KEY` or `@expires=YYYY-MM-DD KEY`, \
     at the start of a line and with one public key on that line",
);
const BAD_DATE: Error = Error::Unsupported("a date after @expires= that is no day as YYYY-MM-DD");

/// A key in base64 has at least this many characters.
const SHORTEST_KEY: usize = 43;

/// When trust in a key ends. The narrowest limit is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    /// It has ended, whatever the time.
    Revoked,
    /// After this second, the last of a day in UTC.
    Expires(DateTime),
    /// The key has no marker.
    Never,
}

impl Limit {
    /// Reads the text before a marked key.
    fn of(lead: &str) -> Result<Self, Error> {
        let lead = gaps::skip_filler(lead);
        let gap = lead.find(|c: char| c.is_whitespace() || c == '\\').ok_or(MARKED)?;
        let (marker, rest) = lead.split_at(gap);
        match strip_prefix_ignoring_case(marker, "@expires=") {
            _ if !gaps::skip_filler(rest).is_empty() => Err(MARKED),
            Some(day) => format!("{day}T23:59:59Z").parse().map(Self::Expires).or(Err(BAD_DATE)),
            None if marker.eq_ignore_ascii_case("@revoked") => Ok(Self::Revoked),
            None => Err(MARKED),
        }
    }

    /// Fails if trust has ended at `now`, in seconds since 1970.
    #[cfg(feature = "file")]
    pub(crate) fn check(self, now: u64) -> Result<(), Error> {
        match self {
            Self::Revoked => Err(Error::RevokedKey),
            Self::Expires(last) if now > last.unix_duration().as_secs() => Err(Error::ExpiredKey),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Revoked => f.write_str("revoked"),
            Self::Expires(last) => {
                write!(f, "trusted until {}-{:02}-{:02}", last.year(), last.month(), last.day())
            }
            Self::Never => f.write_str("trusted"),
        }
    }
}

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
    /// A key, and how long this line trusts it.
    Listed(VerifyingKey<P>, Limit),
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
    let mut marked = vec![0; scan.lines.len()];
    for item in scan.items.iter().filter(|item| item.standing == Standing::Marked) {
        marked[item.line - 1] += 1;
    }
    let of_line = |(line, text)| Some(Entry { line, verdict: judge_line(text, marked[line - 1])? });
    let of_item = |item: &Item<'_>| Entry { line: item.line, verdict: judge_item(item) };
    let of_lines = (1..).zip(&scan.lines).filter_map(of_line);
    let mut entries: Vec<_> = of_lines.chain(scan.items.iter().map(of_item)).collect();
    entries.sort_by_key(|entry| entry.line);
    Ok(entries)
}

/// The keys that a list names, of which there is at least one.
pub(crate) fn listed<P: SchemeChoice>(text: &str) -> Result<Vec<(VerifyingKey<P>, Limit)>, Error> {
    let mut keys = Vec::new();
    for entry in entries(text)? {
        match entry.verdict {
            Verdict::Listed(key, limit) => keys.push((key, limit)),
            Verdict::Skipped(_) => {}
            Verdict::Refused(error) => return Err(error),
        }
    }
    if keys.is_empty() { Err(Scan::of(text)?.absence(Kind::PublicKey)) } else { Ok(keys) }
}

/// The keys that a list trusts for ever, of which there is at least one.
pub(super) fn trusted<P: SchemeChoice>(text: &str) -> Result<Vec<VerifyingKey<P>>, Error> {
    let listed = listed::<P>(text)?;
    let id = |key: &VerifyingKey<P>| *key.fingerprint().as_bytes();
    let limited = listed.iter().filter(|(_, limit)| *limit != Limit::Never);
    let limited: BTreeSet<_> = limited.map(|(key, _)| id(key)).collect();
    let keys = listed.into_iter().map(|(key, _)| key).filter(|key| !limited.contains(&id(key)));
    let keys: Vec<_> = keys.collect();
    if keys.is_empty() { Err(Error::NotFound(Kind::PublicKey)) } else { Ok(keys) }
}

fn judge_item<P: SchemeChoice>(item: &Item<'_>) -> Verdict<P> {
    let load = |form| match form {
        Form::Block { body, .. } => {
            VerifyingKey::from_der(&armor::decode(body.ok_or(Error::Truncated)?)?)
        }
        Form::Tagged(word) => word.parse(),
    };
    match (item.standing, item.kind) {
        (Standing::Marked, Some(Kind::PublicKey)) => {
            let limit = item.lead.ok_or(MARKED).and_then(Limit::of);
            let listed = limit.and_then(|limit| Ok(Verdict::Listed(load(item.form)?, limit)));
            listed.unwrap_or_else(Verdict::Refused)
        }
        (Standing::Marked, _) => Verdict::Refused(MARKED),
        (Standing::Listed, _) if item.is_truncated() => Verdict::Refused(Error::Truncated),
        (Standing::Listed, Some(Kind::PublicKey)) => {
            load(item.form).map_or_else(Verdict::Refused, |key| Verdict::Listed(key, Limit::Never))
        }
        (Standing::CommentedOut, Some(Kind::PublicKey)) => Verdict::Skipped(Skipped::CommentedOut),
        (Standing::AfterText, Some(Kind::PublicKey)) => Verdict::Skipped(Skipped::InComment),
        (_, Some(kind)) => Verdict::Skipped(Skipped::OtherKind(kind)),
        (_, None) => Verdict::Skipped(Skipped::Unknown),
    }
}

/// What is wrong with a line, apart from its items, of which `marked` follow a marker.
fn judge_line<P: SchemeChoice>(line: &Line<'_>, marked: usize) -> Option<Verdict<P>> {
    let uncommented = line.text.split('#').next().unwrap_or_default();
    let is_key_like = !line.is_in_item && has_base64(uncommented);
    if line.is_misencoded() {
        Some(Verdict::Refused(armor::MISENCODED))
    } else if count_markers(line.text) > marked
        || (is_key_like && trim(uncommented).starts_with('@'))
    {
        Some(Verdict::Refused(MARKED))
    } else if is_key_like || line.text.trim_matches('\0').contains('\0') {
        Some(Verdict::Skipped(Skipped::Unknown))
    } else {
        None
    }
}

/// How many [`MARKERS`] a line has outside comments. They may be anywhere, since lines may have been
/// joined. The host of a mail address is none.
fn count_markers(line: &str) -> usize {
    let is_marker = |word: &&str| {
        let mut rests = MARKERS.iter().filter_map(|name| strip_prefix_ignoring_case(word, name));
        rests.any(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || ".-".contains(c)))
    };
    let lines = line.splitn(if armor::is_string(line) { usize::MAX } else { 1 }, "\\n");
    let uncommented = lines.filter_map(|line| line.split('#').next());
    uncommented.flat_map(|text| text.split('@').skip(1)).filter(is_marker).count()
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
