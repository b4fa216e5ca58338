//! Saying what a file is when it does not load.

use const_oid::ObjectIdentifier;
use mpcith::stored;

use crate::error::Error;
use crate::files;

/// Why `text` did not load. `wanted` is "secret key" or the like.
pub fn explain(error: mpcith::Error, text: &str, wanted: &str) -> Error {
    match foreign(&error, text, wanted) {
        Some(what) => Error::new(format_args!("it is not an mpcith file: {what}; check the path")),
        None => error.into(),
    }
}

/// What is known of a file that is not ours.
fn foreign(error: &mpcith::Error, text: &str, wanted: &str) -> Option<String> {
    // A page that shows one of our files may have its markers, and markup in between.
    if text.trim_start().starts_with('<') {
        return Some(format!("it looks like a web page, and holds no {wanted}"));
    }
    match error {
        mpcith::Error::UnknownScheme(name) => {
            let oid = ObjectIdentifier::new(name).ok().filter(|&oid| !stored::is_our_arc(oid))?;
            Some(match const_oid::db::DB.by_oid(&oid) {
                Some(name) => format!("its algorithm is {name} ({oid})"),
                None => format!("its algorithm is {oid}"),
            })
        }
        mpcith::Error::NotFound(_) => Some(match stored::foreign_label(text) {
            Some(label) => format!("its label is {label}"),
            None if !files::is_text(text) => format!(
                "it is binary, and holds no {wanted} unless as bare bytes for `raw` or `threshold`"
            ),
            None => format!("it holds no {wanted}"),
        }),
        _ => None,
    }
}
