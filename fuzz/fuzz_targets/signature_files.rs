//! Signature files. What parses must survive being written, and only what was signed may verify,
//! however its text is laid out.
#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;

use mpcith::file::{FileDigest, SignatureFile};
use mpcith::{AnySignature, AnyVerifyingKey};
use mpcith_fuzz::{MESSAGE, key, rng};

/// The format is the same in every scheme, but MiRitH's signatures vary in length.
static SIGNED: LazyLock<(Vec<AnyVerifyingKey>, Vec<SignatureFile>)> = LazyLock::new(|| {
    let signed = |(scheme, name, comment): (&str, _, _)| {
        let (key, digest) = (key(scheme.parse().unwrap()), FileDigest::of(MESSAGE));
        let file = SignatureFile::sign(&key, &mut rng(), &digest, name, comment).unwrap();
        (key.as_ref().clone(), file)
    };
    let files = [("faest-v2-em-128f", "app.tar", " Größe: \"1\" "), ("mirith-ia-fast", "", "")];
    files.map(signed).into_iter().unzip()
});

fn seeds() -> Vec<Vec<u8>> {
    let tidy = SIGNED.1.iter().map(SignatureFile::to_string);
    let mailed = tidy.clone().map(|text| format!("\u{feff}Hello\n{text}\n").replace('\n', " \r\n"));
    let flat = tidy.clone().flat_map(|text| [text.replace('\n', ""), format!("{text:?}")]);
    tidy.chain(mailed).chain(flat).map(String::into_bytes).collect()
}

fn check(data: &[u8]) -> bool {
    let Ok(text) = mpcith::stored::text(data) else { return false };
    let _ = text.parse::<AnySignature>();
    let Ok(file) = text.parse::<SignatureFile>() else { return false };
    assert_eq!(file.to_string().parse::<SignatureFile>().unwrap(), file);
    let (trusted, genuine) = &*SIGNED;
    let valid = file.verify(trusted, &FileDigest::of(MESSAGE)).is_ok();
    assert_eq!(valid, genuine.contains(&file));
    valid
}

mpcith_fuzz::target!(seeds, check);
