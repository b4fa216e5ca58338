//! What is left of a line end once a shell, JSON or a CI system has handled it.

use alloc::string::String;

use zeroize::Zeroizing;

pub(super) const QUOTES: [char; 2] = ['"', '\''];

/// How often text may have been escaped, one time on top of another.
const DEPTH_LIMIT: usize = 4;

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Whether `c` can only stand around or between lines: it is in no key and no base64.
pub(super) fn is_filler(c: char) -> bool {
    is_blank(c) || QUOTES.contains(&c) || c == ','
}

/// Drops blanks and line ends, escaped ones too, from the start.
#[cfg(feature = "file")]
pub(super) fn skip_blanks(text: &str) -> &str {
    skip(text, is_blank)
}

/// Drops filler and escaped line ends from the start.
pub(super) fn skip_filler(text: &str) -> &str {
    skip(text, is_filler)
}

fn skip(mut text: &str, is_gap: fn(char) -> bool) -> &str {
    loop {
        text = text.trim_start_matches(is_gap);
        let Some(escaped) = text.strip_prefix('\\') else { return text };
        text = escaped.strip_prefix(['n', 'r', 't']).unwrap_or(escaped);
    }
}

pub(super) fn after_last_escaped_line_end(text: &str) -> Option<&str> {
    text.rsplit_once("\\n").map(|(_, rest)| rest)
}

/// Undoes backslash escapes, one layer at a time, for as long as `is_escaped` says so.
pub(super) fn unescape_while(text: &str, is_escaped: fn(&str) -> bool) -> Zeroizing<String> {
    let mut text = Zeroizing::new(String::from(text));
    for _ in 0..DEPTH_LIMIT {
        if text.contains('\\') && is_escaped(&text) {
            text = unescape(&text);
        }
    }
    text
}

/// The escapes are JSON's. Any other character after a backslash stands for itself, as in a shell.
/// The text never grows, which would leave a copy of a secret in freed memory.
fn unescape(mut text: &str) -> Zeroizing<String> {
    let mut plain = Zeroizing::new(String::with_capacity(text.len()));
    while let Some((before, escaped)) = text.split_once('\\') {
        plain.push_str(before);
        text = &text[before.len()..];
        let units = core::iter::from_fn(|| {
            let (digits, rest) = text.strip_prefix("\\u")?.split_at_checked(4)?;
            u16::from_str_radix(digits, 16).ok().inspect(|_| text = rest)
        });
        let len = plain.len();
        plain.extend(char::decode_utf16(units).map(|c| c.unwrap_or('?')));
        if plain.len() == len {
            let mut rest = escaped.chars();
            plain.extend(rest.next().map(|c| match c {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                _ => c,
            }));
            text = rest.as_str();
        }
    }
    plain.push_str(text);
    plain
}
