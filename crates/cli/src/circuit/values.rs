//! A circuit's inputs and outputs as hexadecimal integers. No error repeats a value.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap_lex::OsStrExt;
use zeroize::Zeroizing;

use crate::error::{Error, Result};
use crate::{files, secrets};

/// The most bits of all public inputs. A header alone could otherwise ask for any amount of memory.
const PUBLIC_LIMIT: usize = 1 << 27;

/// An integer, its lowest byte first.
pub type Value = Zeroizing<Vec<u8>>;

/// What `--public` and `--secret` say, by the input's number.
pub struct Inputs<'a> {
    public: BTreeMap<usize, &'a str>,
    secret: BTreeMap<usize, &'a Path>,
}

impl<'a> Inputs<'a> {
    pub fn parse(public: &'a [String], secret: &'a [OsString]) -> Result<Self> {
        let mut inputs = Self { public: BTreeMap::new(), secret: BTreeMap::new() };
        for word in secret {
            let (number, path) = inputs.split(word, "--secret N=FILE")?;
            secrets::require_file(&format!("--secret {number}="), Path::new(path))?;
            inputs.secret.insert(number, Path::new(path));
        }
        for word in public {
            let (number, hex) = inputs.split(word.as_ref(), "--public N=HEX")?;
            inputs.public.insert(number, hex.to_str().expect("it is the end of a string"));
        }
        Ok(inputs)
    }

    /// The number of an input that is not yet given, and what follows it.
    fn split(&self, word: &'a OsStr, form: &str) -> Result<(usize, &'a OsStr)> {
        let parts =
            word.split_once("=").and_then(|(n, rest)| Some((n.to_str()?.parse().ok()?, rest)));
        let (number, rest) = parts.ok_or_else(|| {
            Error::new(format_args!("expected {form}, where N is the number of an input, from 0"))
        })?;
        if self.is_given(number) {
            return Err(Error::new(format_args!("input {number} is given twice; give each once")));
        }
        Ok((number, rest))
    }

    fn is_given(&self, number: usize) -> bool {
        self.is_public(number) || self.secret.contains_key(&number)
    }

    pub fn is_public(&self, number: usize) -> bool {
        self.public.contains_key(&number)
    }

    pub fn secret_files(&self) -> impl Iterator<Item = &'a Path> {
        self.secret.values().copied()
    }

    /// Fails unless each of the circuit's inputs is given.
    pub fn require_all(&self, widths: &[usize]) -> Result<()> {
        match (0..widths.len()).find(|&number| !self.is_given(number)) {
            Some(n) => Err(Error::new(format_args!(
                "input {n} is missing; give --public {n}=HEX or --secret {n}=FILE"
            ))),
            None => Ok(()),
        }
    }

    /// Also fails if an input of either kind is not one of the circuit's.
    pub fn public_values(&self, widths: &[usize]) -> Result<Vec<Value>> {
        let count = widths.len();
        if let Some(n) = self.public.keys().chain(self.secret.keys()).find(|&&n| n >= count) {
            let message =
                format!("there is no input {n}; the circuit has {count}, numbered from 0");
            return Err(Error::new(message));
        }
        if self.public.keys().map(|&n| widths[n]).sum::<usize>() > PUBLIC_LIMIT {
            return Err(Error::new("the public inputs are over 16 MiB wide; check the circuit"));
        }
        let value = |(&n, hex): (&usize, &&str)| parse(hex, widths[n], &format!("input {n}"));
        self.public.iter().map(value).collect()
    }

    /// Call it once the widths are known to be within a witness's limit.
    pub fn secret_values(&self, widths: &[usize]) -> Result<Vec<Value>> {
        let value = |(&n, &path): (&usize, &&Path)| {
            // Room for UTF-16, with a blank after each digit.
            let limit = files::SMALL_FILE_LIMIT + widths[n];
            let bytes = files::read_start(path, limit + 1)?;
            if bytes.len() > limit {
                return Err(Error::new(format_args!("too large to be input {n}; check the path"))
                    .about(path));
            }
            let mut text = Zeroizing::new(String::with_capacity(3 * bytes.len() + 16));
            let _ = encoding_rs::UTF_8.new_decoder().decode_to_string(&bytes, &mut text, true);
            parse(&text, widths[n], &format!("input {n}")).map_err(|error| error.about(path))
        };
        self.secret.iter().map(value).collect()
    }
}

pub fn outputs(words: &[OsString], widths: &[usize]) -> Result<Vec<Value>> {
    let (given, count) = (words.len(), widths.len());
    if given != count {
        let cause = format!("the number of outputs is {given}, but the circuit has {count}");
        return Err(Error::new(cause + "; give --output with each, in order, and then the proof"));
    }
    let value = |n: usize| parse(&words[n].to_string_lossy(), widths[n], &format!("output {n}"));
    (0..count).map(value).collect()
}

/// An integer of at most `bits` bits. Blanks, comment lines and a leading `0x` are skipped.
fn parse(text: &str, bits: usize, what: &str) -> Result<Value> {
    let mut digits = Zeroizing::new(Vec::with_capacity(text.len()));
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        line.split_whitespace().for_each(|word| digits.extend_from_slice(word.as_bytes()));
    }
    // Testing the `x` first keeps a digit's value out of the branch.
    let has_prefix = matches!(digits.get(1), Some(b'x' | b'X')) && digits[0] == b'0';
    let digits = &digits[if has_prefix { 2 } else { 0 }..];

    let len = bits.div_ceil(8).max(digits.len().div_ceil(2));
    let mut padded = Zeroizing::new(vec![b'0'; 2 * len]);
    padded[2 * len - digits.len()..].copy_from_slice(digits);
    let mut value = Zeroizing::new(vec![0; len]);
    if digits.is_empty() || base16ct::mixed::decode(&*padded, &mut value).is_err() {
        let message =
            format!("{what} is not a hexadecimal integer; write only the digits 0-9 and a-f");
        return Err(Error::new(message));
    }
    value.reverse();
    let mut excess = value[bits / 8..].iter();
    let first = excess.next().map_or(0, |byte| byte >> (bits % 8));
    if excess.fold(first, |any, byte| any | byte) != 0 {
        return Err(Error::new(format_args!(
            "{what} does not fit its {bits} bits; check the order"
        )));
    }
    value.truncate(bits.div_ceil(8));
    Ok(value)
}

/// With a digit for each four bits, the highest first.
pub fn format(value: &[u8], bits: usize) -> String {
    let mut digits: String = value.iter().rev().map(|byte| format!("{byte:02x}")).collect();
    let digits = digits.split_off(digits.len() - bits.div_ceil(4));
    if digits.is_empty() { "0".into() } else { digits }
}
