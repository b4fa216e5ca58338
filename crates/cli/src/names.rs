//! Schemes as the command line names them.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use mpcith::Scheme;
use wildmatch::WildMatch;

use crate::error::{Error, Result};

/// Parses one scheme's name, and gives all the names to shell completions.
#[derive(Clone)]
pub struct SchemeParser;

impl TypedValueParser for SchemeParser {
    type Value = Scheme;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> std::result::Result<Scheme, clap::Error> {
        let parse = |name: String| name.trim().parse::<Scheme>().map_err(|_| unknown(&name));
        StringValueParser::new().try_map(parse).parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Scheme::all().map(|scheme| PossibleValue::new(scheme.name()))))
    }
}

fn unknown(name: &str) -> String {
    let name: String = name.to_ascii_lowercase().chars().take(64).collect();
    let nearest = Scheme::all().min_by_key(|&scheme| {
        // The specifications leave the version out of a name, as in FAEST-128s.
        let has_part = |part| scheme.name().split('-').any(|own| own == part);
        let abridged = name.split(['-', '_']).all(has_part);
        let distance = if abridged { 0 } else { strsim::damerau_levenshtein(&name, scheme.name()) };
        (distance, crate::schemes::standing(scheme))
    });
    let guess = nearest.map(|scheme| format!("did you mean {scheme}? ")).unwrap_or_default();
    format!("unknown scheme; {guess}`mpcith-sign schemes` lists them all")
}

/// The schemes that the patterns select, each once, or every scheme if there are no patterns. A
/// pattern is a scheme's name, a family's name, or a name in which `*` stands for anything.
pub fn select(patterns: &[String]) -> Result<Vec<Scheme>> {
    if patterns.is_empty() {
        return Ok(Scheme::all().collect());
    }
    let mut selected = Vec::new();
    for pattern in patterns {
        let pattern = pattern.trim().to_ascii_lowercase();
        let wild = WildMatch::new(&pattern);
        let fits = |scheme: &Scheme| scheme.family() == pattern || wild.matches(scheme.name());
        if !Scheme::all().any(|scheme| fits(&scheme)) {
            return Err(Error::new(format_args!("{pattern}: {}", unknown(&pattern))));
        }
        for scheme in Scheme::all().filter(fits) {
            if !selected.contains(&scheme) {
                selected.push(scheme);
            }
        }
    }
    Ok(selected)
}
