//! The stored formats in depth. They do not depend on the scheme, so one set serves.

mod identifiers;
mod key_files;
mod lists;
mod releases;
mod signature_files;
mod ssh_lists;
mod typed;

use mpcith::{ParameterSet, SigningKey, faest_v2::Faest128f};

fn key() -> SigningKey<Faest128f> {
    SigningKey::generate(&mut mpcith_tests::rng::seeded(Faest128f::SCHEME))
}

/// `text` as shells and CI systems leave it.
fn flattened(text: &str) -> Vec<String> {
    let json = |text: &str| serde_json::to_string(text).unwrap();
    let escape = |c: char| match c {
        '+' | '"' | '\u{80}'.. => {
            c.encode_utf16(&mut [0; 2]).iter().map(|x| format!("\\u{x:04X}")).collect()
        }
        '/' | '\\' => format!("\\{c}"),
        '\n' => "\\r\\n".into(),
        _ => String::from(c),
    };
    let joined =
        ["", " ", "\t", "\\t", "\\n", "\\r\\n", "\\\\n"].map(|gap| text.replace('\n', gap));
    let quoted = [format!("\"{}\"\n", text.trim()), format!("'{}'", joined[1])];
    let escaped = [json(text), json(&json(text)), text.chars().map(escape).collect()];
    [&joined[..], &quoted, &escaped].concat()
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
