//! Adds to `pinned/` the schemes and families that it lacks. It changes nothing that is there.

use std::io::Write;
use std::{error::Error, fs};

use mpcith::Scheme;
use mpcith::file::{FileDigest, SignatureFile};
use mpcith::signature::{Keypair, Signer};
use mpcith_tests::pinned::{self, COMMENT, MESSAGE, NAME, PASSPHRASE, Stored};
use mpcith_tests::sets::{self, Cost};

fn main() -> Result<(), Box<dyn Error>> {
    let known = pinned::scheme_lines();
    let mut file = fs::File::options().append(true).open(pinned::schemes_file())?;
    for scheme in sets::all().into_iter().filter(|scheme| !known.contains_key(scheme.name())) {
        writeln!(file, "{}", pinned::scheme_line(scheme))?;
        println!("pinned {scheme}");
    }
    sets::up_to(Cost::Lowest).into_iter().try_for_each(add_fixture)
}

fn add_fixture(scheme: Scheme) -> Result<(), Box<dyn Error>> {
    let folder = pinned::fixtures_folder().join(scheme.family());
    if folder.exists() {
        return Ok(());
    }
    let rng = &mut mpcith_tests::rng::seeded(scheme);
    let key = scheme.generate_key(rng)?;
    let signature_file = SignatureFile::sign(&key, rng, &FileDigest::of(MESSAGE), NAME, COMMENT)?;
    let (public_key, signature) = (key.verifying_key(), key.sign(MESSAGE));
    let stored = Stored { scheme, secret_key: key.clone(), public_key, signature };
    let files = [
        ("key", key.to_pem().to_string()),
        ("locked-key", key.to_encrypted_pem(rng, PASSPHRASE)?),
        ("key.pub", stored.public_key.to_pem()),
        ("message.txt.mpcsig", signature_file.to_string()),
        ("serde.json", serde_json::to_string_pretty(&stored)? + "\n"),
    ];
    fs::create_dir_all(&folder)?;
    files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    println!("added the fixtures of {}", scheme.family());
    Ok(())
}
