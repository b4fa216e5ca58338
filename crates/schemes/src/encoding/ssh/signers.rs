//! OpenSSH's file of allowed signers: `principals [options] TYPE BASE64 [comment]`.

use alloc::{format, vec::Vec};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use wildmatch::WildMatch;

use super::{DOMAIN, ListedKey, blob, lines};
use crate::AnyVerifyingKey;
use crate::encoding::strip_prefix_ignoring_case;

/// A line that allows a key.
#[derive(Debug, Default)]
pub struct Signer<'a> {
    /// Patterns with commas between them.
    pub principals: &'a str,
    namespaces: Option<&'a str>,
    valid_after: Option<i64>,
    valid_before: Option<i64>,
}

impl<'a> Signer<'a> {
    /// Whether the line's dates include `time`, in seconds since 1970.
    pub fn is_valid_at(&self, time: i64) -> bool {
        self.valid_after.is_none_or(|first| first <= time)
            && self.valid_before.is_none_or(|last| time <= last)
    }

    /// Whether the line is for this principal.
    pub fn names(&self, principal: &str) -> bool {
        matches(self.principals, principal)
    }

    /// Whether the line allows this namespace.
    pub fn allows(&self, namespace: &str) -> bool {
        self.namespaces.is_none_or(|patterns| matches(patterns, namespace))
    }

    fn new(principals: &'a str, mut options: &'a str) -> Result<Self, &'static str> {
        if ["@revoked", "@expires"]
            .iter()
            .any(|x| strip_prefix_ignoring_case(principals, x).is_some())
        {
            return Err("git has no @ markers; use valid-before or a revocation file");
        }
        let mut signer = Self { principals, ..Self::default() };
        let time = |text| parse_time(text).ok_or("a time is not YYYYMMDD[HHMM[SS]][Z]");
        while !options.is_empty() {
            let option;
            (option, options) = split_outside_quotes(options, |c| c == ',');
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            let value = unquoted(value).ok_or("an option has no value in double quotes");
            let is_repeated = match &*name.to_ascii_lowercase() {
                "namespaces" => signer.namespaces.replace(value?).is_some(),
                "valid-after" => signer.valid_after.replace(time(value?)?).is_some(),
                "valid-before" => signer.valid_before.replace(time(value?)?).is_some(),
                "cert-authority" => return Err("an mpcith key cannot be a certificate authority"),
                _ => return Err("an option is unknown"),
            };
            if is_repeated {
                return Err("an option is given twice");
            }
        }
        Ok(signer)
    }
}

/// Each line that is or may be meant for `key`, by its number, with what it allows or its fault.
pub fn signers<'a>(
    text: &'a str,
    key: &AnyVerifyingKey,
) -> Vec<(usize, Result<Signer<'a>, &'static str>)> {
    let blob = blob(key);
    let judge = |line: &'a str| match split(line) {
        Some((principals, options, key)) => {
            (key.blob == blob).then(|| Signer::new(principals, options))
        }
        None if line.contains('\0') => Some(Err("it is UTF-16 with no byte order mark")),
        None => (line.contains(DOMAIN) || line.contains("mpcith-pk") || !line.is_ascii())
            .then_some(Err(
                "it is not a principal and then the words of `mpcith-sign pubkey --ssh`",
            )),
    };
    lines(text).filter_map(|(number, line)| Some((number, judge(line)?))).collect()
}

/// The principals, the options and the key of a line.
pub(super) fn split(line: &str) -> Option<(&str, &str, ListedKey<'_>)> {
    let (principals, rest) = split_outside_quotes(line, char::is_whitespace);
    let principals = unquoted(principals).unwrap_or(principals);
    if let Some(key) = ListedKey::read(rest) {
        return Some((principals, "", key));
    }
    let (options, rest) = split_outside_quotes(rest.trim_start(), char::is_whitespace);
    Some((principals, options, ListedKey::read(rest)?))
}

fn split_outside_quotes(text: &str, is_separator: fn(char) -> bool) -> (&str, &str) {
    let mut is_quoted = false;
    let parts = text.split_once(|c| {
        is_quoted ^= c == '"';
        !is_quoted && is_separator(c)
    });
    parts.unwrap_or((text, ""))
}

fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"').filter(|inner| !inner.contains('"'))
}

/// Whether one of the patterns matches, and none of those that start with `!`.
fn matches(patterns: &str, text: &str) -> bool {
    let fits = |pattern| WildMatch::new(pattern).matches(text);
    let (denials, mut grants) = (patterns.split(','), patterns.split(','));
    !denials.filter_map(|pattern| pattern.strip_prefix('!')).any(fits)
        && grants.any(|pattern| !pattern.starts_with('!') && fits(pattern))
}

/// The seconds since 1970 of `YYYYMMDD[HHMM[SS]]`, which is local time unless `Z` or `UTC` follows.
pub fn parse_time(text: &str) -> Option<i64> {
    let (digits, zone) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let zone = match &*zone.to_ascii_uppercase() {
        _ if !matches!(digits.len(), 8 | 12 | 14) => return None,
        "" => TimeZone::system(),
        "Z" | "UTC" => TimeZone::UTC,
        _ => return None,
    };
    let civil = DateTime::strptime("%Y%m%d%H%M%S", format!("{digits:0<14}")).ok()?;
    // The last day of the year 9999 is a common "never", and lies beyond the last timestamp.
    Some(zone.to_timestamp(civil).map_or(i64::MAX, |time| time.as_second()))
}
