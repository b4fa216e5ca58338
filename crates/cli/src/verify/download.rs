//! `verify --listing`: some files of a signed tree, without the others.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use mpcith::file::{Listing, TreePath};
use serde_json::Value;

use super::signers::{Policy, Signed};
use crate::error::{Error, Result};
use crate::{batch, digest, files, tree};

pub fn run(path: &Path, policy: &Policy<'_>) -> Result<()> {
    let Policy { args, cx, .. } = policy;
    // So that `*` can be given.
    let signature = args.signature.clone().or_else(|| batch::signature_path(path));
    let own: Vec<_> = [path].into_iter().chain(signature.as_deref()).collect();
    let is_own = |file: &&Path| own.iter().any(|own| files::is_same(file, own));
    let given: Vec<_> = args.files.iter().map(PathBuf::as_path).filter(|x| !is_own(x)).collect();
    if given.is_empty() {
        return Err(Error::new("only the listing was given; name the files to check against it"));
    }
    if !files::is_stream(path) {
        path.metadata().map_err(|error| Error::io("read", path, &error))?;
    }

    let place = tree::absolute(path)?;
    let download = super::signed_listing(path, policy).map(|(listing, signed)| Download {
        listing,
        signed,
        place,
        by_name: OnceCell::new(),
    });
    batch::for_each(&given, "valid", args.json, cx, |file| match &download {
        Ok(Download { listing, signed, .. }) if tree::is_directory(file) => {
            super::check_directory(file, listing, signed, policy)
        }
        Ok(download) => download.check(file, policy),
        Err(error) => Err(error.clone().about(file)),
    })
}

struct Download {
    listing: Listing,
    signed: Signed,
    /// Where the listing is.
    place: PathBuf,
    /// The listed paths under their last names.
    by_name: OnceCell<HashMap<Vec<u8>, Vec<TreePath>>>,
}

impl Download {
    fn check(&self, file: &Path, policy: &Policy<'_>) -> Result<Value> {
        if files::is_stream(file) {
            return Err(Error::new(
                "a pipe has no path to look up in a listing; save it as a file",
            ));
        }
        file.metadata().map_err(|error| Error::io("read", file, &error))?;
        let (path, is_in_place) = self.locate(&tree::absolute(file)?).map_err(|e| e.about(file))?;
        if Some(&digest::of_file(file, policy.cx)?) != self.listing.file_at(&path) {
            let cause =
                format!("changed: it is not the {path} of the signed listing; do not use it");
            return Err(Error::invalid(cause).about(file));
        }
        if !is_in_place {
            let cause =
                format!("it is listed as {path}; if that is not the one you want, do not use it");
            policy.object(Error::invalid(cause).about(file))?;
        }
        let mut record = self.signed.report(file, policy);
        policy.status(format_args!("  listed as: {path}"));
        record["listed_as"] = path.to_string().into();
        Ok(record)
    }

    /// The listed path that a file stands for, and whether it lies at that path.
    fn locate(&self, file: &Path) -> Result<(TreePath, bool)> {
        let below = |root: &Path| file.strip_prefix(root).ok();
        let beside = self.place.parent().and_then(below);
        // In the signed directory the whole path counts. Elsewhere any folder may be the root.
        let in_tree = tree::directory_of_listing(&self.place).and_then(|root| below(&root));
        let in_tree = in_tree.filter(|path| path.file_name().is_some());
        let path = in_tree.or(beside).unwrap_or(file);
        let names: Vec<_> = path.iter().map(|name| name.as_encoded_bytes()).collect();
        let starts = 0..if in_tree.is_some() { 1 } else { names.len() };
        let mut endings = starts.filter_map(|start| TreePath::new(names[start..].join(&b'/')).ok());
        if let Some(path) = endings.find(|path| self.listing.file_at(path).is_some()) {
            return Ok((path, true));
        }

        // A browser saves a file beside the listing, without its folders.
        let name = TreePath::new(names.join(&b'/')).ok().filter(|_| in_tree.is_none());
        match name.and_then(|name| self.by_name().get(name.as_bytes())).map(Vec::as_slice) {
            Some([only]) => Ok((only.clone(), false)),
            Some([one, other, ..]) => Err(Error::invalid(format_args!(
                "the listing has this name more than once, as {one} and {other}; \
                 put the file at the path that you mean"
            ))),
            _ => Err(Error::invalid("added or moved: the signed listing has no file at this path")),
        }
    }

    fn by_name(&self) -> &HashMap<Vec<u8>, Vec<TreePath>> {
        self.by_name.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::new();
            let paths = self.listing.iter().map(|(path, _)| path);
            for path in paths.filter(|path| self.listing.file_at(path).is_some()) {
                let name = path.as_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default();
                index.entry(name.to_vec()).or_default().push(path.clone());
            }
            index
        })
    }
}
