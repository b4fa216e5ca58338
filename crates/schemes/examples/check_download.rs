//! Checks a download that `mpcith-sign` signed, as an updater would.
//!
//! ```text
//! cargo run --example check_download -- release.key.pub app-1.2.tar.gz
//! ```

use std::{fs, path::Path};

use mpcith::AnyVerifyingKey;
use mpcith::file::{FileDigest, SignatureFile};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [keys, download] = &arguments[..] else {
        return Err("usage: check_download KEY.pub FILE".into());
    };
    // An updater would compile its keys in, with `include_str!`.
    let trusted = AnyVerifyingKey::all_from_pem(&fs::read_to_string(keys)?)?;

    let signature: SignatureFile = fs::read_to_string(format!("{download}.mpcsig"))?.parse()?;
    let digest = FileDigest::from_reader(fs::File::open(download)?)?;
    let verified = signature.verify(&trusted, &digest)?;

    // Without this check, any older release would pass for the one that was asked for.
    if Path::new(download).file_name() != Some(verified.name.as_ref()) {
        return Err(format!("this file was released as {:?}", verified.name).into());
    }
    println!("{} is genuine. {}", verified.name, verified.comment);
    Ok(())
}
