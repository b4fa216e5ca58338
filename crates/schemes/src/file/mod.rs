//! Signatures of files, as `mpcith-sign` writes them.
//!
//! A file of any size is hashed as a stream. The signature covers its digest, its name and a
//! comment, and is stored as text that names the scheme and the key.
//!
//! ```
//! use mpcith::file::{FileDigest, SignatureFile};
//! use mpcith::signature::Keypair;
//!
//! let mut rng = getrandom::SysRng;
//! let key = "faest-v2-128f".parse::<mpcith::Scheme>()?.generate_key(&mut rng)?;
//! let digest = FileDigest::of(b"the file's contents");
//! let text = SignatureFile::sign(&key, &mut rng, &digest, "app-1.2.tar", "a release")?.to_string();
//!
//! let signature: SignatureFile = text.parse()?;
//! let signed = signature.verify(&[key.verifying_key()], &digest)?;
//! assert_eq!((signed.name, signed.comment), ("app-1.2.tar", "a release"));
//! # Ok::<(), mpcith::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | have several signers, or require them | [`Signatures`] |
//! | honour revoked and expiring keys | `KeyList`, with the feature `pkcs8` |
//! | sign or check a directory, or some files of one | [`Listing`] |
//!
//! The example `check_download` puts these together, as an updater would.

#[cfg(feature = "std")]
mod difference;
#[cfg(feature = "pkcs8")]
mod key_list;
mod listing;
mod path;
mod signatures;
#[cfg(feature = "std")]
mod tree;

use alloc::{string::String, vec::Vec};
use core::{fmt, str::FromStr};

use base64ct::{Base64, Encoding};
use k12::Kt256;
use k12::digest::{ExtendableOutput, Update};
use signature::rand_core::TryCryptoRng;

#[cfg(feature = "pkcs8")]
pub use self::key_list::KeyList;
pub use self::listing::{Content, Listing};
pub use self::path::TreePath;
pub use self::signatures::Signatures;
#[cfg(feature = "std")]
pub use self::{difference::Change, difference::Difference, tree::TreeError};
use crate::encoding::armor::{self, SIGNATURE_FILE_LABEL};
use crate::encoding::check_version;
use crate::encoding::headers::{self, Headers};
use crate::{
    AnySignature, Error, Fingerprint, Kind, Scheme, SchemeChoice, Signature, SigningKey,
    VerifyingKey,
};

const CONTEXT: &[u8] = b"mpcith signature file v1";
const HASH_NAME: &str = "KT256";
const TEXT_LIMIT: usize = 1024;

const OTHER_HASH: Error = Error::Unsupported("a hash other than KT256");

/// Hashes a file piece by piece. Pieces of 64 KiB or more are the fastest.
///
/// ```
/// use mpcith::file::{FileDigest, FileHasher};
///
/// let mut hasher = FileHasher::new();
/// hasher.update(b"two ");
/// hasher.update(b"pieces");
/// assert_eq!(hasher.finish(), FileDigest::of(b"two pieces"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct FileHasher(Kt256);

impl FileHasher {
    /// A hasher that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends the next piece of the file.
    pub fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    /// The digest of all the pieces.
    pub fn finish(self) -> FileDigest {
        let mut digest = [0; 64];
        self.0.finalize_xof_into(&mut digest);
        FileDigest(digest)
    }
}

/// Each write is one piece, so put a `BufWriter` of 64 KiB or more before many small ones.
#[cfg(feature = "std")]
impl std::io::Write for FileHasher {
    fn write(&mut self, piece: &[u8]) -> std::io::Result<usize> {
        self.update(piece);
        Ok(piece.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// The first 64 bytes of a file's KT256 hash (RFC 9861).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileDigest([u8; 64]);

impl FileDigest {
    /// The digest of a file that is in memory.
    pub fn of(contents: &[u8]) -> Self {
        let mut hasher = FileHasher::new();
        hasher.update(contents);
        hasher.finish()
    }

    /// The digest of all that `reader` gives.
    ///
    /// ```
    /// # use mpcith::file::FileDigest;
    /// assert_eq!(FileDigest::from_reader(&b"contents"[..])?, FileDigest::of(b"contents"));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    #[cfg(feature = "std")]
    pub fn from_reader(mut reader: impl std::io::Read) -> std::io::Result<Self> {
        use std::io::Read;

        // The hash runs over several 8 KiB chunks at once only when it is given them together.
        const PIECE: usize = 256 << 10;
        let (mut hasher, mut piece) = (FileHasher::new(), Vec::with_capacity(PIECE));
        loop {
            piece.clear();
            reader.by_ref().take(PIECE as u64).read_to_end(&mut piece)?;
            hasher.update(&piece);
            if piece.len() < PIECE {
                return Ok(hasher.finish());
            }
        }
    }

    /// Takes what [`Self::as_bytes`] gave, so that one machine can hash and another sign. Whoever
    /// supplies the digest decides what is signed.
    ///
    /// ```
    /// # use mpcith::file::FileDigest;
    /// let digest = FileDigest::of(b"contents");
    /// assert_eq!(FileDigest::from_bytes(digest.as_bytes()), Ok(digest));
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        bytes.try_into().map(Self).map_err(|_| Error::Malformed("a digest is not 64 bytes long"))
    }

    /// The hash itself.
    pub fn as_bytes(&self) -> &[u8; 64] {
        &self.0
    }
}

/// One signature, the first of a `.mpcsig` file. [`Display`](fmt::Display) writes it and [`FromStr`] reads it,
/// from text as untidy as mail or a CI system leaves it.
///
/// The name and the comment can be had only from [`Self::verify`].
#[derive(Clone, PartialEq, Eq)]
pub struct SignatureFile {
    claims: Claims,
    signature: AnySignature,
}

/// What a signature file says besides its scheme and signature.
#[derive(Clone, PartialEq, Eq)]
struct Claims {
    key: Fingerprint,
    name: String,
    comment: String,
}

impl Claims {
    fn new(key: Fingerprint, name: &str, comment: &str) -> Result<Self, Error> {
        SignatureFile::check_text(name).and(SignatureFile::check_text(comment))?;
        Ok(Self { key, name: name.into(), comment: comment.into() })
    }

    /// What is signed: each field after its length as 8 little-endian bytes.
    fn message(&self, scheme: Scheme, digest: &FileDigest) -> Vec<u8> {
        let fields = [
            scheme.name().as_bytes(),
            HASH_NAME.as_bytes(),
            self.key.as_bytes(),
            self.name.as_bytes(),
            self.comment.as_bytes(),
            digest.as_bytes(),
        ];
        fields.map(|field| [&(field.len() as u64).to_le_bytes(), field].concat()).concat()
    }
}

/// What a valid signature vouches for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified<'a> {
    /// The position of the signer among the trusted keys.
    pub key_index: usize,
    /// The name that the file was signed under, or nothing. **Compare it with the name that you
    /// expect**: an old release is validly signed too.
    pub name: &'a str,
    /// The signer's comment, or nothing.
    pub comment: &'a str,
}

impl SignatureFile {
    /// Signs a file's digest, with a hedged signature. `name` and `comment` may be empty, and must
    /// pass [`Self::check_text`].
    pub fn sign<P: SchemeChoice, R: TryCryptoRng + ?Sized>(
        key: &SigningKey<P>,
        rng: &mut R,
        digest: &FileDigest,
        name: &str,
        comment: &str,
    ) -> Result<Self, Error> {
        let claims = Claims::new(key.public.fingerprint(), name, comment)?;
        let message = claims.message(key.scheme(), digest);
        let signature = key.sign_with_rng_and_context(rng, &message, CONTEXT)?.retype();
        Ok(Self { claims, signature })
    }

    /// Checks that one of the trusted keys signed a file with this digest.
    pub fn verify<P: SchemeChoice>(
        &self,
        trusted: &[VerifyingKey<P>],
        digest: &FileDigest,
    ) -> Result<Verified<'_>, Error> {
        let signer = trusted.iter().position(|key| key.fingerprint() == self.claims.key);
        let key_index = signer.ok_or(Error::UntrustedKey)?;
        let message = self.claims.message(self.scheme(), digest);
        let signature: Signature<P> = self.signature.clone().retype();
        trusted[key_index].verify_with_context(&message, CONTEXT, &signature)?;
        Ok(Verified { key_index, name: &self.claims.name, comment: &self.claims.comment })
    }

    /// The scheme that the file claims.
    pub fn scheme(&self) -> Scheme {
        self.signature.scheme()
    }

    /// The key that the file claims.
    pub fn key_fingerprint(&self) -> Fingerprint {
        self.claims.key
    }

    /// The name of the hash that made the digest.
    pub fn hash_name(&self) -> &'static str {
        HASH_NAME
    }

    /// Refuses a name or comment that is over 1,024 bytes long, or that could break a line, move a
    /// terminal's cursor or override the direction of the text around it. The marks U+200E, U+200F
    /// and U+061C, which Arabic and Hebrew need, are allowed: escape them when you show the text.
    ///
    /// ```
    /// # use mpcith::file::SignatureFile;
    /// assert!(SignatureFile::check_text("Größe: 100%").is_ok());
    /// assert!(SignatureFile::check_text("\x1b[2Kgood signature").is_err());
    /// ```
    pub fn check_text(text: &str) -> Result<(), Error> {
        let control = |c: char| {
            c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        if text.len() > TEXT_LIMIT || text.contains(control) {
            return Err(Error::UnprintableText);
        }
        Ok(())
    }
}

impl fmt::Debug for SignatureFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignatureFile")
            .field("key", &self.claims.key)
            .field("signature", &self.signature)
            .finish_non_exhaustive()
    }
}

impl fmt::Display for SignatureFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_block(SIGNATURE_FILE_LABEL, f)
    }
}

impl FromStr for SignatureFile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_body(armor::find_block(text, Kind::SignatureFile)?)
    }
}

impl SignatureFile {
    fn write_block(&self, label: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Claims { key, name, comment } = &self.claims;
        writeln!(f, "-----BEGIN {label}-----")?;
        writeln!(f, "Version: 1\nScheme: {}\nHash: {HASH_NAME}\nKey: {key}", self.scheme())?;
        // The quotes keep blanks at either end from being trimmed.
        for (header, text) in [("File", name), ("Comment", comment)] {
            if !text.is_empty() {
                writeln!(f, "{header}: \"{text}\"")?;
            }
        }
        writeln!(f)?;
        for line in self.signature.as_bytes().chunks(48) {
            writeln!(f, "{}", Base64::encode_string(line))?;
        }
        writeln!(f, "-----END {label}-----")
    }

    fn from_body(body: &str) -> Result<Self, Error> {
        const BAD_HEADER: Error =
            Error::Malformed("a header line is missing, unknown, out of order or wrapped");
        // A fingerprint has just this length, so it needs no gap before the base64.
        const WORD_LIMIT: usize = 64;

        let body = headers::unescaped(body);
        let mut headers = Headers::of(&body);
        let mut word = |name, next| headers.word(name, WORD_LIMIT, next).ok_or(BAD_HEADER);
        check_version(word("Version", "Scheme")?)?;
        let scheme: Scheme = word("Scheme", "Hash")?.parse()?;
        if !word("Hash", "Key")?.eq_ignore_ascii_case(HASH_NAME) {
            return Err(OTHER_HASH);
        }
        let key = word("Key", "File")?.parse()?;
        let name = headers.quoted("File", Some("Comment")).ok_or(BAD_HEADER)?;
        let comment = headers.quoted("Comment", None).ok_or(BAD_HEADER)?;
        let claims = Claims::new(key, name, comment)?;
        let signature = armor::decode(headers.finish().ok_or(BAD_HEADER)?)?;
        Ok(Self { claims, signature: scheme.signature_from_bytes(&signature)? })
    }
}
