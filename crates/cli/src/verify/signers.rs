//! Whether enough trusted keys have signed a file, and saying who has.

use std::fmt::Display;
use std::path::Path;

use mpcith::file::{FileDigest, SignatureFile, Signatures};
use serde::Serialize;
use serde_json::{Value, json};

use super::Args;
use crate::error::{Error, Result};
use crate::trust::Trusted;
use crate::{Context, batch};

/// What the user asks of every file.
pub struct Policy<'a> {
    pub trusted: Trusted,
    pub args: &'a Args,
    pub cx: &'a Context,
}

/// The good signatures of a file, one for each key and at least one.
pub struct Signed(Vec<Signer>);

#[derive(Serialize)]
struct Signer {
    scheme: &'static str,
    fingerprint: String,
    key_source: String,
    signed_name: Option<String>,
    name_matches: Option<bool>,
    comment: Option<String>,
}

impl Policy<'_> {
    /// The signatures of a file. Those of strangers alone are refused before the file is read.
    pub fn read_signatures(&self, file: &Path) -> Result<Signatures> {
        let named = &self.args.signature;
        let path = named.clone().or_else(|| batch::signature_path(file).map(batch::as_found));
        let path =
            path.ok_or_else(|| Error::new("a pipe has no signature beside it; name one with -s"))?;
        if named.is_none() && path.try_exists().is_ok_and(|exists| !exists) {
            let message = "no such file; fetch the signature too, or name it with -s";
            return Err(Error::new(message).about(&path));
        }
        let signatures = batch::read_signatures(&path)?;
        let refusal = |signature: std::result::Result<&SignatureFile, _>| {
            let verdict = signature.clone().and_then(|x| self.trusted.find(x.key_fingerprint()));
            verdict.err().map(|why| self.explain(signature.ok(), why).about(file))
        };
        match signatures.iter().map(refusal).collect() {
            Some(refusals) => Err(self.fail(refusals)),
            None => Ok(signatures),
        }
    }

    /// Requires enough good signatures of the digest, under names that end in `suffix`.
    pub fn check(
        &self,
        file: &Path,
        signatures: &Signatures,
        digest: &FileDigest,
        suffix: &str,
    ) -> Result<Signed> {
        let (mut good, mut bad) = (Vec::<Signer>::new(), Vec::new());
        let verdicts = signatures.verdicts(&self.trusted.keys, self.trusted.now, digest);
        for (signature, verdict) in signatures.iter().zip(verdicts) {
            match (signature, verdict) {
                // Whoever signs a file need not know that its bytes would pass for a listing.
                (_, Ok(verified)) if !verified.name.ends_with(suffix) => bad.push(
                    Error::invalid("it was signed as a plain file, not as a listing").about(file),
                ),
                (Ok(signature), Ok(verified)) => {
                    let signer = self.signer(file, signature, verified.name, verified.comment);
                    let is_news = good.iter().all(|known| known.signed_name != signer.signed_name);
                    if signer.name_matches == Some(false) && is_news {
                        self.object(wrong_name(verified.name).about(file))?;
                    }
                    if good.iter().all(|known| known.fingerprint != signer.fingerprint) {
                        good.push(signer);
                    }
                }
                (signature, Err(why)) => bad.push(self.explain(signature.ok(), why).about(file)),
                (Err(_), Ok(_)) => unreachable!("only what was read can verify"),
            }
        }

        let (found, required) = (good.len(), self.args.require.get());
        if found == 0 || (self.args.strict && !bad.is_empty()) {
            return Err(self.fail(bad));
        }
        bad.iter().for_each(|stray| self.cx.out.warn(stray));
        if found < required {
            let cause =
                format!("signed by {found} of the {required} different trusted keys required");
            return Err(Error::invalid(cause + "; the others sign with `sign --add`").about(file));
        }
        Ok(Signed(good))
    }

    fn signer(&self, file: &Path, by: &SignatureFile, name: &str, comment: &str) -> Signer {
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let names = given(name).zip(batch::signed_name(file));
        let name_matches =
            names.map(|(signed, own)| batch::composed(&signed) == batch::composed(&own));
        Signer {
            scheme: by.scheme().name(),
            fingerprint: by.key_fingerprint().to_string(),
            key_source: self.trusted.source(by.key_fingerprint()).into(),
            signed_name: given(name),
            name_matches,
            comment: given(comment),
        }
    }

    fn explain(&self, signature: Option<&SignatureFile>, why: mpcith::Error) -> Error {
        let Some(signer) = signature.map(SignatureFile::key_fingerprint) else {
            return Error::from(why).into_invalid();
        };
        self.trusted.refusal(signer).unwrap_or_else(|| {
            Error::invalid(format_args!(
                "the signature is not valid: the file or its signature by {} has changed; \
                 do not use the file",
                self.trusted.source(signer)
            ))
        })
    }

    /// Prints all the errors but the last, which it gives.
    fn fail(&self, mut errors: Vec<Error>) -> Error {
        let last = errors.pop().expect("a file has at least one signature");
        errors.iter().for_each(|error| self.cx.out.error(error));
        last
    }

    /// Warns of something that `--strict` makes a failure.
    pub fn object(&self, objection: Error) -> Result<()> {
        if self.args.strict {
            return Err(objection);
        }
        self.cx.out.warn(objection);
        Ok(())
    }

    pub fn status(&self, line: impl Display) {
        if !self.args.json {
            self.cx.out.status(line);
        }
    }
}

fn wrong_name(name: &str) -> Error {
    Error::invalid(format_args!(
        "it was signed under the name {name}; if you did not rename it, \
         an old release may be posing as a new one"
    ))
}

impl Signed {
    /// Says who has signed `subject`, and gives its JSON record.
    pub fn report(&self, subject: &Path, policy: &Policy<'_>) -> Value {
        for Signer { scheme, fingerprint, key_source, signed_name, name_matches, comment } in
            &self.0
        {
            let subject = subject.display();
            policy.status(format_args!(
                "{subject}: good signature by {key_source} ({scheme}, {fingerprint})"
            ));
            if name_matches.is_none() {
                let name = signed_name.as_deref().unwrap_or("(none)");
                policy.status(format_args!("  signed name: {name}"));
            }
            if let Some(comment) = comment {
                policy.status(format_args!("  comment: {comment}"));
            }
        }
        // A script that reads only the first signer's fields must not miss another's wrong name.
        let misnamed = self.0.iter().find(|signer| signer.name_matches == Some(false));
        let mut record = json!(misnamed.unwrap_or(&self.0[0]));
        record["signers"] = json!(self.0);
        record
    }
}
