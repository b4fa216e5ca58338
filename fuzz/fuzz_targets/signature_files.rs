//! Signature files, listings and SSH signatures. What parses must survive being written, and only
//! what was signed may verify, however its text is laid out.
#![cfg_attr(fuzzing, no_main)]

use std::path::Component;
use std::sync::LazyLock;

use mpcith::file::{Content, FileDigest, KeyList, Listing, SignatureFile, Signatures};
use mpcith::{AnySignature, AnyVerifyingKey, ssh};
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

static SSH: LazyLock<String> = LazyLock::new(|| {
    ssh::sign(&key(SIGNED.0[0].scheme()), &mut rng(), "git", &MESSAGE[..]).unwrap()
});

fn seeds() -> Vec<Vec<u8>> {
    let tidy = SIGNED.1.iter().map(SignatureFile::to_string);
    let mailed = tidy.clone().map(|text| format!("\u{feff}Hello\n{text}\n").replace('\n', " \r\n"));
    let flat = tidy.clone().flat_map(|text| [text.replace('\n', ""), format!("{text:?}")]);
    let mut both = Signatures::from(SIGNED.1[1].clone());
    both.add(SIGNED.1[0].clone()).unwrap();
    let digest = "5a".repeat(64);
    let listing =
        format!("mpcith-listing 1 KT256\nfile {digest} \"a/%C3%A9\"\r\nlink \"a/b\" \"../a\"\n");
    tidy.chain(mailed)
        .chain(flat)
        .chain([both.to_string(), listing, SSH.clone()])
        .map(String::into_bytes)
        .collect()
}

fn check(data: &[u8]) -> bool {
    let Ok(text) = mpcith::stored::text(data) else { return false };
    let _ = text.parse::<AnySignature>();
    check_first(&text) | check_all(&text) | check_listing(data) | check_ssh(&text)
}

fn check_first(text: &str) -> bool {
    let Ok(file) = text.parse::<SignatureFile>() else { return false };
    assert_eq!(file.to_string().parse::<SignatureFile>().unwrap(), file);
    let (trusted, genuine) = &*SIGNED;
    let valid = file.verify(trusted, &FileDigest::of(MESSAGE)).is_ok();
    assert_eq!(valid, genuine.contains(&file));
    valid
}

fn check_all(text: &str) -> bool {
    let Ok(all) = text.parse::<Signatures>() else { return false };
    let (trusted, digest) = (KeyList::from_iter(SIGNED.0.clone()), FileDigest::of(MESSAGE));
    for (signature, verdict) in all.iter().zip(all.verdicts(&trusted, 0, &digest)) {
        assert_eq!(verdict.is_ok(), signature.is_ok_and(|it| SIGNED.1.contains(it)));
    }
    if all.iter().all(|signature| signature.is_ok()) {
        assert!(all.to_string().parse::<Signatures>().unwrap().iter().eq(all.iter()));
    }
    // The two keys signed under different names.
    assert!(all.verify(&trusted, 0, &digest, "app.tar", 2).is_err());
    all.verify(&trusted, 0, &digest, "app.tar", 1).is_ok()
}

fn check_listing(data: &[u8]) -> bool {
    let Ok(listing) = Listing::from_bytes(data) else { return false };
    let text = listing.to_string();
    assert_eq!(text.parse::<Listing>().unwrap(), listing);
    assert!(text.is_ascii() && listing.digest() == FileDigest::of(text.as_bytes()));
    for (path, content) in listing.iter() {
        let place = path.under("root").unwrap_or_default();
        assert!(place.components().all(|part| matches!(part, Component::Normal(_))));
        let found = listing.file_at(path);
        assert!(!matches!(content, Content::File(digest) if found != Some(digest)));
    }
    true
}

fn check_ssh(text: &str) -> bool {
    let Some(Ok(signature)) = ssh::Signature::read(text) else { return false };
    let valid = signature.key == SIGNED.0[0] && signature.signs("git", &MESSAGE[..]).unwrap();
    assert!(!valid || SSH.lines().all(|line| text.contains(line)));
    valid
}

mpcith_fuzz::target!(seeds, check);
