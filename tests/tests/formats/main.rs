//! The stored formats in depth. They do not depend on the scheme, so one set serves.

mod key_files;
mod signature_files;
mod typed;

use mpcith::{ParameterSet, SigningKey, faest_v2::Faest128f};

fn key() -> SigningKey<Faest128f> {
    SigningKey::generate(&mut mpcith_tests::rng::seeded(Faest128f::SCHEME))
}

/// `text` as mail programs and editors leave it.
fn untidy(text: &str) -> [String; 9] {
    [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace('\n', " \t\n"),
        text.replace('\n', "\n\n"),
        text.replace('\n', "\n    "),
        text.trim_end().into(),
        format!("Hello,\n\nhere it is: \u{2713}\n-----\n{text}\n-- \nA. Sender\n"),
        text.replace("-----BEGIN", "-----Begin"),
    ]
}
