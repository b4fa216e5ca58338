//! Several signatures of one file.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::{fmt, str::FromStr};

use super::SignatureFile;
#[cfg(feature = "pkcs8")]
use super::{FileDigest, KeyList, Verified};
use crate::Error;
use crate::encoding::armor::{self, ADDED_SIGNATURE_LABEL, SIGNATURE_FILE_LABEL};

const COUNT_LIMIT: usize = 32;
/// Half of what a reader takes, so that the file still loads as UTF-16 with CRLF.
const LENGTH_LIMIT: usize = 500_000;

const TOO_MANY: Error = Error::Unsupported("more than 32 signatures, or 500 kB of them, in a file");

/// All the signatures of a `.mpcsig` file. [`Display`](fmt::Display) writes them and [`FromStr`]
/// reads them. A [`SignatureFile`] that is read from the same text is the first of them.
///
/// ```
/// use mpcith::file::{FileDigest, KeyList, SignatureFile, Signatures};
/// use mpcith::signature::Keypair;
///
/// # let (rng, now) = (&mut getrandom::SysRng, 1_800_000_000);
/// # let scheme: mpcith::Scheme = "faest-v2-128f".parse()?;
/// # let (alice, bob) = (scheme.generate_key(rng)?, scheme.generate_key(rng)?);
/// let digest = FileDigest::of(b"the file's contents");
/// let mut signatures = Signatures::from(SignatureFile::sign(&alice, rng, &digest, "app", "")?);
/// signatures.add(SignatureFile::sign(&bob, rng, &digest, "app", "")?)?;
///
/// let trusted = KeyList::from_iter([alice.verifying_key(), bob.verifying_key()]);
/// let signatures: Signatures = signatures.to_string().parse()?;
/// assert_eq!(signatures.verify(&trusted, now, &digest, "app", 2)?.len(), 2);
/// # Ok::<(), mpcith::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Signatures(Vec<Block>);

#[derive(Clone, Debug)]
enum Block {
    Known(SignatureFile),
    /// A signature of a version, scheme or hash that this build lacks. It is kept as it came.
    Unknown {
        body: String,
        why: Error,
    },
}

impl Block {
    fn read(body: &str) -> Result<Self, Error> {
        match SignatureFile::from_body(body) {
            Err(why @ (Error::NewerVersion | Error::UnknownScheme(_) | Error::Unsupported(_))) => {
                Ok(Self::Unknown { body: body.trim().into(), why })
            }
            other => other.map(Self::Known),
        }
    }
}

impl Signatures {
    /// Each signature in order, or why this build cannot read it. None has been verified.
    pub fn iter(&self) -> impl Iterator<Item = Result<&SignatureFile, Error>> {
        self.0.iter().map(|block| match block {
            Block::Known(signature) => Ok(signature),
            Block::Unknown { why, .. } => Err(why.clone()),
        })
    }

    /// Adds a signature, in place of an earlier one by the same key. A file has at most 32, which
    /// take at most 500 kB.
    pub fn add(&mut self, signature: SignatureFile) -> Result<(), Error> {
        let signer = signature.key_fingerprint();
        let own = self.iter().position(|old| old.is_ok_and(|old| old.key_fingerprint() == signer));
        let mut grown = self.clone();
        match own {
            Some(place) => grown.0[place] = Block::Known(signature),
            None => grown.0.push(Block::Known(signature)),
        }
        if grown.0.len() > COUNT_LIMIT || grown.to_string().len() > LENGTH_LIMIT {
            return Err(TOO_MANY);
        }
        *self = grown;
        Ok(())
    }

    /// Checks that at least `required` different keys, and never fewer than one, signed a file with
    /// this digest under this `name`. They must be trusted at the time `now`, in seconds since
    /// 1970. It gives one signature of each such key, and passes over all others.
    #[cfg(feature = "pkcs8")]
    pub fn verify(
        &self,
        trusted: &KeyList,
        now: u64,
        digest: &FileDigest,
        name: &str,
        required: usize,
    ) -> Result<Vec<Verified<'_>>, Error> {
        use unicode_normalization::UnicodeNormalization;

        let mut good: Vec<Verified<'_>> = Vec::new();
        for verified in self.verdicts(trusted, now, digest).flatten() {
            let is_new = good.iter().all(|earlier| earlier.key_index != verified.key_index);
            if is_new && verified.name.nfc().eq(name.nfc()) {
                good.push(verified);
            }
        }
        let (required, found) = (required.max(1), good.len());
        if found >= required { Ok(good) } else { Err(Error::TooFewSigners { required, found }) }
    }

    /// What each signature vouches for or why it does not, in the order of [`Self::iter`]. Unlike
    /// [`Self::verify`], this compares no names and may give one key twice.
    #[cfg(feature = "pkcs8")]
    #[doc(hidden)]
    pub fn verdicts<'a>(
        &'a self,
        trusted: &KeyList,
        now: u64,
        digest: &FileDigest,
    ) -> impl Iterator<Item = Result<Verified<'a>, Error>> {
        self.iter().map(move |signature| {
            let signature = signature?;
            let signer = signature.key_fingerprint();
            let key_index = trusted.position(signer).ok_or(Error::UntrustedKey)?;
            let key = core::slice::from_ref(trusted.find(signer, now)?);
            Ok(Verified { key_index, ..signature.verify(key, digest)? })
        })
    }
}

impl From<SignatureFile> for Signatures {
    fn from(first: SignatureFile) -> Self {
        Self(alloc::vec![Block::Known(first)])
    }
}

impl fmt::Display for Signatures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (i, block) in self.0.iter().enumerate() {
            // A reader that knows of just one signature skips the others for their label.
            let label = if i == 0 { SIGNATURE_FILE_LABEL } else { ADDED_SIGNATURE_LABEL };
            match block {
                Block::Known(signature) => signature.write_block(label, f)?,
                Block::Unknown { body, .. } => {
                    writeln!(f, "-----BEGIN {label}-----\n{body}\n-----END {label}-----")?;
                }
            }
        }
        Ok(())
    }
}

impl FromStr for Signatures {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bodies = armor::find_signatures(text)?;
        if bodies.len() > COUNT_LIMIT {
            return Err(TOO_MANY);
        }
        bodies.into_iter().map(Block::read).collect::<Result<_, _>>().map(Self)
    }
}
