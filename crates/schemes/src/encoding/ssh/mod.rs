//! OpenSSH's signatures and lists with our keys in them, for git. This is not a stable interface.

mod revoked;
mod signers;

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use std::io::{self, Read};

use base64ct::{Base64, Encoding};
use sha2::{Digest, Sha256, Sha512};
use signature::rand_core::TryCryptoRng;
use signature::{RandomizedSigner, Verifier};
use ssh_key::public::{KeyData, OpaquePublicKey};
use ssh_key::{Algorithm, HashAlg, LineEnding, SshSig};

pub use self::revoked::is_revoked;
pub use self::signers::{Signer, parse_time, signers};
use super::trim;
use crate::{AnySigningKey, AnyVerifyingKey, Error, Scheme};

/// What follows a scheme's name in the type of its keys. RFC 2606 reserves the domain.
pub const DOMAIN: &str = "@mpcith.invalid";

const DAMAGED: Error = Error::Malformed("the SSH signature is damaged, or has fields of no use");

/// The type of a scheme's keys and signatures.
pub fn type_of(scheme: Scheme) -> String {
    format!("{scheme}{DOMAIN}")
}

fn algorithm(scheme: Scheme) -> Algorithm {
    Algorithm::new(&type_of(scheme)).expect("every scheme's name is short and in ASCII")
}

/// The type and the bare key, each after its length as 4 big-endian bytes.
fn blob(key: &AnyVerifyingKey) -> Vec<u8> {
    let string = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    [type_of(key.scheme()).as_bytes(), key.as_bytes()].map(string).concat()
}

/// Takes a string of that form from the start of `bytes`.
fn take_string<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = u32::from_be_bytes(*bytes.split_off(..4)?.first_chunk()?);
    bytes.split_off(..usize::try_from(len).ok()?)
}

/// A key as OpenSSH's lists have it: `TYPE BASE64`.
pub fn public_line(key: &AnyVerifyingKey) -> String {
    format!("{} {}", type_of(key.scheme()), Base64::encode_string(&blob(key)))
}

/// `SHA256:` and the hash of the key's blob.
pub fn fingerprint(key: &AnyVerifyingKey) -> String {
    ssh_key::Fingerprint::Sha256(Sha256::digest(blob(key)).into()).to_string()
}

/// A key of any type in a list.
struct ListedKey<'a> {
    kind: &'a str,
    blob: Vec<u8>,
}

impl<'a> ListedKey<'a> {
    /// The `TYPE BASE64` that `text` starts with.
    fn read(text: &'a str) -> Option<Self> {
        let mut words = text.split_whitespace();
        let (kind, blob) = (words.next()?, Base64::decode_vec(words.next()?).ok()?);
        let mut rest = &blob[..];
        let is_named = take_string(&mut rest)? == kind.as_bytes();
        let is_whole =
            !kind.ends_with(DOMAIN) || (take_string(&mut rest).is_some() && rest.is_empty());
        (is_named && is_whole).then_some(Self { kind, blob })
    }

    fn is_ours(&self) -> bool {
        self.kind.ends_with(DOMAIN)
    }
}

/// Whether the text starts with a public key in OpenSSH's form and, if so, whether it is ours.
pub fn is_our_public_line(text: &str) -> Option<bool> {
    lines(text).next().and_then(|(_, line)| ListedKey::read(line)).map(|key| key.is_ours())
}

/// The lines that are neither blank nor comments, with their numbers from 1.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let numbered =
        (1..).zip(text.lines()).flat_map(|(n, line)| line.split('\r').map(move |x| (n, trim(x))));
    numbered.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// A list of allowed signers or revoked keys as ssh-keygen can read it: in UTF-8, and with our
/// lines as empty comments. One of them in a revocation file makes it refuse every signature, and it
/// warns of a blank line among the signers.
pub fn without_our_lines(bytes: &[u8]) -> Vec<u8> {
    if bytes.starts_with(revoked::KRL_MAGIC) {
        return bytes.into();
    }
    let is_ours = |line: &str| {
        let key = ListedKey::read(line).or_else(|| Some(signers::split(line)?.2));
        key.is_some_and(|key| key.is_ours())
    };
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let lines = text.lines().flat_map(|line| line.split('\r')).map(trim);
    lines.flat_map(|line| [if is_ours(line) { "#" } else { line }, "\n"]).collect::<String>().into()
}

/// What the key signs for a message in a namespace.
fn signed_data(namespace: &str, hash: HashAlg, message: impl Read) -> io::Result<Vec<u8>> {
    fn digest<D: Digest>(mut message: impl Read) -> io::Result<Vec<u8>> {
        let (mut hasher, mut piece) = (D::new(), Vec::new());
        while message.by_ref().take(1 << 16).read_to_end(&mut piece)? > 0 {
            hasher.update(&piece);
            piece.clear();
        }
        Ok(hasher.finalize().to_vec())
    }
    let digest = match hash {
        HashAlg::Sha256 => digest::<Sha256>(message),
        _ => digest::<Sha512>(message),
    };
    SshSig::signed_data_for_prehash(namespace, hash, &digest?).map_err(io::Error::other)
}

fn armoured(key: &AnyVerifyingKey, namespace: &str, hash: HashAlg, bytes: &[u8]) -> Option<String> {
    let algorithm = algorithm(key.scheme());
    let key = KeyData::Other(OpaquePublicKey::new(key.as_bytes().into(), algorithm.clone()));
    let signature = ssh_key::Signature::new(algorithm, bytes).ok()?;
    SshSig::new(key, namespace, hash, signature).ok()?.to_pem(LineEnding::LF).ok()
}

/// The armoured, hedged signature of all that `message` gives. The namespace must not be empty.
pub fn sign<R: TryCryptoRng + ?Sized>(
    key: &AnySigningKey,
    rng: &mut R,
    namespace: &str,
    message: impl Read,
) -> io::Result<String> {
    let data = signed_data(namespace, HashAlg::Sha512, message)?;
    let signature = key.try_sign_with_rng(rng, &data);
    let signature = signature.map_err(|error| io::Error::other(Error::behind(&error)))?;
    armoured(key.as_ref(), namespace, HashAlg::Sha512, signature.as_bytes())
        .ok_or_else(|| io::Error::other("the namespace is too long"))
}

/// An SSH signature by one of our keys.
#[derive(Debug)]
pub struct Signature {
    /// The key that it names, which nobody has vouched for.
    pub key: AnyVerifyingKey,
    /// The namespace that it names.
    pub namespace: String,
    hash: HashAlg,
    signature: crate::AnySignature,
}

impl Signature {
    /// Gives `None` for what is not a signature of ours, and so is for ssh-keygen to judge.
    pub fn read(text: &str) -> Option<Result<Self, Error>> {
        let tidy: String = lines(text).flat_map(|(_, line)| [line, "\n"]).collect();
        let parsed = SshSig::from_pem(&tidy).ok()?;
        let algorithm = parsed.public_key().algorithm();
        let name = algorithm.as_str().strip_suffix(DOMAIN)?;
        Some(name.parse().and_then(|scheme| Self::load(scheme, &parsed, &tidy)))
    }

    fn load(scheme: Scheme, parsed: &SshSig, text: &str) -> Result<Self, Error> {
        let key = parsed.public_key().other().ok_or(DAMAGED)?;
        let key = scheme.verifying_key_from_bytes(key.as_ref())?;
        let (namespace, hash) = (parsed.namespace(), parsed.hash_alg());
        // The parser lets through version 0, reserved bytes, and a signature of another type.
        if armoured(&key, namespace, hash, parsed.signature_bytes()).as_deref() != Some(text) {
            return Err(DAMAGED);
        }
        let signature = scheme.signature_from_bytes(parsed.signature_bytes())?;
        Ok(Self { key, namespace: namespace.into(), hash, signature })
    }

    /// Whether the key signed all that `message` gives, in the namespace that the caller expects.
    pub fn signs(&self, namespace: &str, message: impl Read) -> io::Result<bool> {
        let data = signed_data(namespace, self.hash, message)?;
        Ok(namespace == self.namespace && self.key.verify(&data, &self.signature).is_ok())
    }
}
