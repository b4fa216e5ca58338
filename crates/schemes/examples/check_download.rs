//! Checks a download that `mpcith-sign` signed, as an updater would. It may be a file or a
//! directory.
//!
//! ```text
//! cargo run --example check_download -- trusted-keys app-1.2.tar.gz
//! ```

use std::time::UNIX_EPOCH;
use std::{fs, path::Path};

use mpcith::file::{FileDigest, KeyList, Listing, Signatures};

/// How many of the trusted keys must have signed.
const SIGNERS: usize = 1;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [keys, download] = &arguments[..] else {
        return Err("usage: check_download KEY.pub FILE".into());
    };
    // An updater would compile its keys in, with `include_str!`.
    let trusted: KeyList = fs::read_to_string(keys)?.parse()?;

    // What is signed of a directory is its listing.
    let (signed, listing) = if Path::new(download).is_dir() {
        let signed = format!("{}.mpclist", download.trim_end_matches('/'));
        let listing = Listing::from_bytes(&fs::read(&signed)?)?;
        (signed, Some(listing))
    } else {
        (download.clone(), None)
    };
    let digest = match &listing {
        Some(listing) => listing.digest(),
        None => FileDigest::from_reader(fs::File::open(&signed)?)?,
    };

    // Without the name, any older release would pass for the one that was asked for.
    let name = Path::new(&signed).file_name().unwrap_or_default().to_string_lossy();
    let signatures: Signatures = fs::read_to_string(format!("{signed}.mpcsig"))?.parse()?;
    let now = UNIX_EPOCH.elapsed()?.as_secs();
    let verified = signatures.verify(&trusted, now, &digest, &name, SIGNERS)?;

    if let Some(listing) = listing
        && let Some(difference) = listing.differences(download, |_, _| ())?.first()
    {
        return Err(difference.to_string().into());
    }
    println!("{download} is genuine. {}", verified[0].comment);
    Ok(())
}
