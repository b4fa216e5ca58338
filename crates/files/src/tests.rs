use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

use super::*;

fn replace(target: &Target, access: Access) {
    target.stage(b"new", access).unwrap().commit(Existing::Replace).unwrap();
}

#[test]
fn only_a_name_that_the_user_chose_is_followed() {
    let directory = tempfile::tempdir().unwrap();
    let [file, link, outer] = ["file", "link", "outer"].map(|name| directory.path().join(name));
    symlink("file", &link).and(symlink("link", &outer)).unwrap();
    replace(&Target::named(&outer).unwrap(), Access::Public);
    assert!(outer.is_symlink() && link.is_symlink() && fs::read(&file).unwrap() == b"new");

    fs::write(&file, "old").unwrap();
    replace(&Target::derived(&link), Access::Public);
    assert!(!link.is_symlink() && fs::read(&file).unwrap() == b"old");

    let endless = directory.path().join("endless");
    symlink("endless", &endless).unwrap();
    assert!(Target::named(&endless).is_err());
}

#[test]
fn a_replacement_keeps_the_owner_and_a_private_one_the_mode() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("file");
    let owner = |path: &Path| path.metadata().map(|meta| (meta.uid(), meta.gid())).unwrap();
    if chown(&directory, Some(54321), Some(54322)).is_err() {
        eprintln!("only root can give a file away, so the owner here is always the same");
    }
    replace(&Target::derived(&path).owned_like_its_directory(), Access::Private);
    assert_eq!(path.metadata().unwrap().mode() & 0o777, 0o600);
    fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
    for (access, mode) in [(Access::Private, 0o640), (Access::Secret, 0o600)] {
        replace(&Target::derived(&path), access);
        assert_eq!(path.metadata().unwrap().mode() & 0o777, mode);
        assert_eq!(owner(&path), owner(directory.path()));
    }
}

#[test]
fn a_file_that_is_to_be_kept_is_kept() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("file");
    let staged = Target::derived(&path).stage(b"new", Access::Secret).unwrap();
    fs::write(&path, "old").unwrap();
    assert_eq!(staged.commit(Existing::Keep).unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(directory.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_sweep_takes_only_what_is_abandoned() {
    let directory = tempfile::tempdir().unwrap();
    let create = || temporary::create(directory.path(), Access::Secret).unwrap();
    let (live, (_, abandoned)) = (create(), create().keep().unwrap());
    let theirs = [".mpcith-config", ".mpcith-notes.tmp"].map(|name| directory.path().join(name));
    theirs.iter().for_each(|path| fs::write(path, "").unwrap());
    sweep(directory.path());
    assert!(!abandoned.exists() && live.path().exists() && theirs.iter().all(|path| path.exists()));
}
