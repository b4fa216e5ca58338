//! Other implementations' known answers, which are not in the repository.

use std::io::Write;
use std::path::Path;

/// The lines of `../shared/vectors/NAME.jsonl`. Without that folder there are none, and the test
/// says so, or fails if `CI` is `true`.
pub fn read(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/vectors");
    if folder.is_dir() {
        return std::fs::read_to_string(folder.join(format!("{name}.jsonl"))).unwrap();
    }
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{} is missing", folder.display());
    // Unlike `eprintln!`, this is shown for a test that passes.
    let notice = format!("skipping the {name} vectors: ../shared/vectors is missing\n");
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    String::new()
}
