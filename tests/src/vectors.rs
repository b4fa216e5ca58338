//! Other implementations' known answers, which are not in the repository.

use std::io::Write;
use std::path::Path;

use mpcith::Scheme;
use serde::Deserialize;

/// Bytes that a file has in hex.
#[derive(Deserialize)]
pub struct Hex(#[serde(with = "hex")] pub Vec<u8>);

/// One known answer. `seed` starts NIST's DRBG, and the `_random` fields are what that gave.
#[derive(Deserialize)]
#[allow(missing_docs)]
pub struct Vector {
    pub scheme: String,
    pub count: usize,
    pub seed: Hex,
    pub keygen_random: Hex,
    pub pk: Hex,
    pub sk: Hex,
    pub msg: Hex,
    pub sign_random: Hex,
    pub sig: Hex,
}

/// The text of `../shared/vectors/NAME`. Without that folder there is none, and the test says so,
/// or fails if `CI` is `true`.
pub fn file(name: &str) -> Option<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/vectors");
    if folder.is_dir() {
        return Some(std::fs::read_to_string(folder.join(name)).unwrap());
    }
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{} is missing", folder.display());
    // Unlike `eprintln!`, this is shown for a test that passes.
    let notice = format!("skipping {name}: ../shared/vectors is missing\n");
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    None
}

/// The lines of `NAME.jsonl`, which are none without the folder.
pub fn read(name: &str) -> String {
    file(&format!("{name}.jsonl")).unwrap_or_default()
}

/// A vector that `NAME.jsonl` must have, or none without the folder.
pub fn find(name: &str, scheme: Scheme, count: usize) -> Option<Vector> {
    let (text, quoted) = (file(&format!("{name}.jsonl"))?, format!("\"{scheme}\""));
    let lines = text.lines().filter(|line| line.contains(&quoted));
    let found =
        lines.map(|line| serde_json::from_str(line).unwrap()).find(|v: &Vector| v.count == count);
    Some(found.unwrap_or_else(|| panic!("{name} has no count {count} of {scheme}")))
}
