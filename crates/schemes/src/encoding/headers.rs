//! The header lines of a block of armour, with or without their line ends.

use alloc::string::String;

use zeroize::Zeroizing;

use super::{armor, gaps, strip_prefix_ignoring_case};

/// The body as it was written. If it has been escaped as a whole, then so have the quotes of its
/// headers. If they have not, a backslash between them is the signer's own.
pub(crate) fn unescaped(body: &str) -> Zeroizing<String> {
    gaps::unescape_while(body, |body| !armor::has_quoted_value(body))
}

/// Reads headers in order from the start of a body.
pub(crate) struct Headers<'a> {
    rest: &'a str,
    is_one_line: bool,
}

/// What follows `name:`, if `text` starts with that.
fn after_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let rest = strip_prefix_ignoring_case(gaps::skip_blanks(text), name)?;
    Some(rest.trim_start().strip_prefix(':')?.trim_start())
}

impl<'a> Headers<'a> {
    pub(crate) fn of(body: &'a str) -> Self {
        Self { rest: body, is_one_line: !body.trim().contains(['\r', '\n']) }
    }

    /// A value that ends at a gap, after `limit` bytes, or where the header `next` starts.
    pub(crate) fn word(&mut self, name: &str, limit: usize, next: &str) -> Option<&'a str> {
        let text = after_name(self.rest, name)?;
        let ends = |&len: &usize| {
            let rest = &text[len..];
            len >= limit
                || gaps::skip_blanks(rest).len() < rest.len()
                || after_name(rest, next).is_some()
        };
        let len = text.char_indices().map(|(len, _)| len).find(ends).unwrap_or(text.len());
        self.rest = &text[len..];
        Some(&text[..len])
    }

    /// A value in quotes, which is empty if the header is not there. It ends at the last quote of
    /// its line or, if the lines have been joined, at the one before the header `next`.
    pub(crate) fn quoted(&mut self, name: &str, next: Option<&str>) -> Option<&'a str> {
        let Some(text) = after_name(self.rest, name) else { return Some("") };
        let text = text.strip_prefix('"')?;
        let line = text.split(['\r', '\n']).next()?;
        let before_next = next.filter(|_| self.is_one_line).and_then(|next| {
            let mut quotes = line.match_indices('"').map(|(at, _)| at);
            quotes.find(|at| after_name(&line[at + 1..], next).is_some_and(|v| v.starts_with('"')))
        });
        let len = before_next.or_else(|| line.rfind('"'))?;
        self.rest = &text[len + 1..];
        Some(&text[..len])
    }

    /// The base64, unless another header is left.
    pub(crate) fn finish(self) -> Option<&'a str> {
        Some(self.rest).filter(|rest| !rest.contains(':'))
    }
}
