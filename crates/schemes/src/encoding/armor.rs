//! Finds keys and signatures in text as people and CI systems leave it. The strict reader of
//! RFC 7468 refuses a byte order mark, trailing blanks and blank lines, and takes only one block.
//!
//! An item is known by its marker, wherever on a line that stands, so no line end is needed.

use alloc::{string::String, vec::Vec};

use base64ct::Base64;
use zeroize::Zeroizing;

use super::gaps::{self, is_filler};
use super::{TEXT_LIMIT, decode_base64, line, strip_prefix_ignoring_case, trim};
use crate::{Error, Kind};

pub(crate) const SIGNATURE_FILE_LABEL: &str = "MPCITH SIGNATURE";

/// The label of each signature of a file after the first.
pub(crate) const ADDED_SIGNATURE_LABEL: &str = "MPCITH ADDED SIGNATURE";

pub(super) const LABELS: [(Kind, &str); 5] = [
    (Kind::SecretKey, "PRIVATE KEY"),
    (Kind::EncryptedSecretKey, "ENCRYPTED PRIVATE KEY"),
    (Kind::PublicKey, "PUBLIC KEY"),
    (Kind::SignatureFile, SIGNATURE_FILE_LABEL),
    (Kind::SignatureFile, ADDED_SIGNATURE_LABEL),
];

const DASHES: &str = "-----";
const LABEL_LIMIT: usize = 64;

pub(super) const MISENCODED: Error =
    Error::Malformed("it is UTF-16 with no byte order mark, or a mixture of UTF-16 and UTF-8 text");

/// A block of armour or a one-line value.
#[cfg_attr(not(feature = "pkcs8"), allow(dead_code))]
pub(super) struct Item<'a> {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// `None` for another program's block.
    pub kind: Option<Kind>,
    pub form: Form<'a>,
    pub standing: Standing,
    /// The text before it on its line, unless part of that is a comment or a marked item.
    pub lead: Option<&'a str>,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "pkcs8"), allow(dead_code))]
pub(super) enum Form<'a> {
    /// The body is what lies between BEGIN and END, if there is an END.
    Block { label: &'a str, body: Option<&'a str> },
    /// A word in the tagged form.
    Tagged(&'a str),
}

/// What comes before an item on its line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// Nothing but a gap, or items that are listed themselves.
    Listed,
    /// Other text, so that it may be part of a comment.
    AfterText,
    /// A `#`.
    CommentedOut,
    /// An `@`.
    Marked,
}

impl Standing {
    /// The standing and the lead of what follows `text`. In a line that is one quoted string, an
    /// escaped line end starts a new line.
    fn past(self, text: &str, is_string: bool) -> (Self, Option<&str>) {
        let own_line = gaps::after_last_escaped_line_end(text).filter(|_| is_string);
        let (standing, text) = own_line.map_or((self, text), |text| (Self::Listed, text));
        let next = match (standing, gaps::skip_filler(text).chars().next()) {
            // A quote encloses what follows it at once. With a blank, it may start a comment.
            (Self::Listed, None) if text.ends_with(' ') && trim(text).ends_with(gaps::QUOTES) => {
                Self::AfterText
            }
            (Self::Listed | Self::Marked, Some('#')) => Self::CommentedOut,
            (Self::Listed, Some('@')) => Self::Marked,
            (Self::Listed, Some(_)) => Self::AfterText,
            _ => standing,
        };
        (next, Some(text).filter(|_| standing == Self::Listed))
    }

    fn in_comment(self) -> Self {
        if self == Self::Listed { Self::AfterText } else { self }
    }
}

/// One line of the text.
#[cfg_attr(not(feature = "pkcs8"), allow(dead_code))]
pub(super) struct Line<'a> {
    pub text: &'a str,
    /// Whether it has a marker or lies in a block.
    pub is_in_item: bool,
}

/// All that a text holds.
#[derive(Default)]
pub(super) struct Scan<'a> {
    pub items: Vec<Item<'a>>,
    pub lines: Vec<Line<'a>>,
    /// Where the body of the last item starts, while that waits for its END.
    open: Option<usize>,
}

enum Marker<'a> {
    Begin(&'a str),
    End(&'a str),
    Tag(Kind),
}

/// The marker that `text` starts with, and what follows it. A boundary with no closing dashes has
/// an empty label.
fn marker(text: &str) -> Option<(Marker<'_>, &str)> {
    if let Some((kind, _)) = line::kind_of(text.as_bytes()) {
        return Some((Marker::Tag(kind), &text[1..]));
    }
    let text = text.strip_prefix(DASHES)?;
    let labelled = |word| {
        let rest = strip_prefix_ignoring_case(text, word)?;
        let mut places = rest.as_bytes().windows(DASHES.len()).take(LABEL_LIMIT);
        match places.position(|place| place == DASHES.as_bytes()) {
            Some(end) => Some((trim(&rest[..end]), &rest[end + DASHES.len()..])),
            None => rest.starts_with(' ').then_some(("", rest)),
        }
    };
    let begin = labelled("BEGIN").map(|(label, rest)| (Marker::Begin(label), rest));
    begin.or_else(|| labelled("END").map(|(label, rest)| (Marker::End(label), rest)))
}

/// The first marker in `text`, between what comes before and after it.
fn next_marker(text: &str) -> Option<(&str, Marker<'_>, &str)> {
    text.char_indices()
        .find_map(|(at, _)| marker(&text[at..]).map(|(marker, rest)| (&text[..at], marker, rest)))
}

fn same_label(one: &str, other: &str) -> bool {
    let letters = |label| str::bytes(label).filter(|&b| b != b' ').map(|b| b.to_ascii_uppercase());
    letters(one).eq(letters(other))
}

/// Whether a line is a quoted string, which may be a whole text with its line ends escaped.
pub(super) fn is_string(line: &str) -> bool {
    trim(line).starts_with(gaps::QUOTES)
}

/// Whether a line has a header with a value in quotes.
pub(super) fn has_quoted_value(text: &str) -> bool {
    text.split(':').skip(1).any(|value| value.trim_start().starts_with('"'))
}

impl<'a> Scan<'a> {
    pub(super) fn of(text: &'a str) -> Result<Self, Error> {
        // Counting characters keeps a file within the limit however its bytes were decoded.
        if text.chars().nth(TEXT_LIMIT).is_some() {
            return Err(Error::TooLarge);
        }
        let (mut scan, mut start) = (Self::default(), 0);
        while start < text.len() {
            let end = text[start..].find(['\r', '\n']).map_or(text.len(), |len| start + len);
            scan.read_line(&text[..end], start);
            start = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
        }
        Ok(scan)
    }

    /// Reads the last line of `text`, which begins at `start`.
    fn read_line(&mut self, text: &'a str, start: usize) {
        let line = &text[start..];
        let is_in_item = self.open.is_some() || next_marker(line).is_some();
        self.lines.push(Line { text: line, is_in_item });

        // The name and the comment of a signature may hold anything.
        if self.is_in_signature() && has_quoted_value(line) && trim(line).ends_with('"') {
            return;
        }
        let is_string = is_string(line);
        let (mut rest, mut standing) = (line, Standing::Listed);
        while let Some((before, marker, after)) = next_marker(rest) {
            let at = text.len() - rest.len() + before.len();
            rest = after;
            match marker {
                Marker::End(label) => standing = self.close(label, &text[..at], standing),
                Marker::Tag(_) if self.is_in_signature() && self.open > Some(start) => {}
                Marker::Begin(label) => {
                    let lead;
                    (standing, lead) = standing.past(before, is_string);
                    let known = LABELS.into_iter().find(|(_, known)| same_label(known, label));
                    let form = Form::Block { label, body: None };
                    self.push(known.map(|(kind, _)| kind), form, standing, lead);
                    self.open = Some(text.len() - after.len());
                }
                Marker::Tag(kind) => {
                    let lead;
                    (standing, lead) = standing.past(before, is_string);
                    let ends = |&(len, c): &(usize, char)| {
                        is_filler(c) || c == '\\' || self::marker(&after[len..]).is_some()
                    };
                    rest = after.char_indices().find(ends).map_or("", |(len, _)| &after[len..]);
                    self.push(
                        Some(kind),
                        Form::Tagged(&text[at..text.len() - rest.len()]),
                        standing,
                        lead,
                    );
                    self.open = None;
                    if rest.starts_with(is_filler) {
                        // What follows a one-line key is its comment.
                        standing = standing.in_comment();
                    }
                }
            }
        }
    }

    fn push(
        &mut self,
        kind: Option<Kind>,
        form: Form<'a>,
        standing: Standing,
        lead: Option<&'a str>,
    ) {
        self.items.push(Item { line: self.lines.len(), kind, form, standing, lead });
    }

    /// Ends the open block at the end of `text`, and gives the standing of what follows.
    fn close(&mut self, end_label: &str, text: &'a str, standing: Standing) -> Standing {
        match (self.open.take(), self.items.last_mut()) {
            (Some(start), Some(Item { form: Form::Block { label, body }, standing, .. }))
                if same_label(label, end_label) =>
            {
                *body = Some(&text[start..]);
                *standing
            }
            _ => standing.in_comment(),
        }
    }

    fn is_in_signature(&self) -> bool {
        let last = self.items.last().and_then(|item| item.kind);
        self.open.is_some() && last == Some(Kind::SignatureFile)
    }

    /// The items that are listed. If there are none, it is the whole ones that follow other text,
    /// as in `KEY="..."`, but for public keys: only those are trusted for being there.
    pub(super) fn present(&self) -> impl Iterator<Item = &Item<'a>> {
        let none_is_listed = self.items.iter().all(|item| item.standing != Standing::Listed);
        self.items.iter().filter(move |item| match item.standing {
            Standing::Listed => true,
            Standing::AfterText => {
                none_is_listed && !item.is_truncated() && item.kind != Some(Kind::PublicKey)
            }
            Standing::CommentedOut | Standing::Marked => false,
        })
    }

    /// Why no item of the `expected` kind is present.
    pub(super) fn absence(&self, expected: Kind) -> Error {
        // A secret key matters more than the public key that may stand above it.
        let kinds = self.present().filter_map(|item| item.kind);
        match kinds.min_by_key(|&kind| kind == Kind::PublicKey) {
            _ if self.present().any(Item::is_truncated) => Error::Truncated,
            Some(found) => Error::WrongKind { expected, found },
            None if self.lines.iter().any(Line::is_misencoded) => MISENCODED,
            None if self.lines.iter().all(|line| trim(line.text).is_empty()) => {
                Error::Malformed("it is empty")
            }
            None => Error::NotFound(expected),
        }
    }
}

impl<'a> Item<'a> {
    /// What lies between its BEGIN and its END.
    fn body(&self) -> Result<&'a str, Error> {
        match self.form {
            Form::Block { body, .. } => body.ok_or(Error::Truncated),
            Form::Tagged(_) => {
                Err(Error::Unsupported("a key in the one-line form of serde, in place of PEM"))
            }
        }
    }

    fn is_added_signature(&self) -> bool {
        matches!(self.form, Form::Block { label, .. } if same_label(label, ADDED_SIGNATURE_LABEL))
    }

    /// Whether it is a block that may be ours and has no END.
    pub(super) fn is_truncated(&self) -> bool {
        matches!(self.form, Form::Block { label, body: None } if self.kind.is_some() || label.is_empty())
    }
}

impl Line<'_> {
    /// Whether it has a marker that shows only in another encoding, as when `>>` has added a line
    /// of UTF-16 to a file of UTF-8, or the reverse.
    pub(super) fn is_misencoded(&self) -> bool {
        let markers = |text: &str| {
            core::iter::successors(next_marker(text), |(_, _, rest)| next_marker(rest)).count()
        };
        let narrowed = |order: fn(u16) -> [u8; 2]| {
            let mut ascii = Zeroizing::new(String::with_capacity(2 * self.text.len()));
            let bytes = self.text.encode_utf16().flat_map(order);
            ascii.extend(bytes.filter(|byte| (1..128).contains(byte)).map(char::from));
            markers(&ascii)
        };
        self.text.contains(|c: char| c == '\0' || !c.is_ascii())
            && narrowed(u16::to_le_bytes).max(narrowed(u16::to_be_bytes)) > markers(self.text)
    }
}

/// The body of the one block of the `expected` kind, which is not a public key.
pub(crate) fn find_block(text: &str, expected: Kind) -> Result<&str, Error> {
    let scan = Scan::of(text)?;
    let mut candidates = scan.present().filter(|item| item.kind == Some(expected));
    let first = candidates.next().ok_or_else(|| scan.absence(expected))?;
    if !first.is_truncated() && candidates.any(|item| !item.is_added_signature()) {
        return Err(super::SEVERAL);
    }
    first.body()
}

/// The bodies of all the signatures of a file, of which there is at least one.
#[cfg(feature = "file")]
pub(crate) fn find_signatures(text: &str) -> Result<Vec<&str>, Error> {
    let scan = Scan::of(text)?;
    let signatures = scan.present().filter(|item| item.kind == Some(Kind::SignatureFile));
    let bodies = signatures.map(Item::body).collect::<Result<Vec<_>, _>>()?;
    if bodies.is_empty() { Err(scan.absence(Kind::SignatureFile)) } else { Ok(bodies) }
}

/// The bytes that a body of base64 holds, however it is wrapped, quoted or escaped.
pub(crate) fn decode(body: &str) -> Result<Zeroizing<Vec<u8>>, Error> {
    if body.contains(": ") {
        return Err(Error::Unsupported("PEM with header lines"));
    }
    let mut base64 = gaps::unescape_while(body, |_| true);
    base64.retain(|c| !is_filler(c));
    decode_base64::<Base64>(base64.as_bytes())
}
