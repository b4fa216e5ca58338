//! Signed directories.

use crate::{Folder, utf16};

const VERIFY: &str = "mpcith-sign verify -p key.pub";

/// A folder with `key` and the signed tree `dist`.
fn release() -> Folder {
    let dir = Folder::new();
    dir.keygen("key");
    dir.ok("mkdir -p dist/linux dist/mac dist/docs; cd dist
        for f in linux/app mac/app docs/guide README; do echo $f > $f; done
        ln -s linux/app latest; cd ..; mpcith-sign sign -k key -c 'version 1' dist/");
    dir
}

#[test]
fn a_directory_is_signed_beside_itself_under_any_spelling() {
    let dir = release();
    assert_eq!(dir.listing(), "dist dist.mpclist dist.mpclist.mpcsig key key.pub");
    dir.ok(
        "cd dist; mpcith-sign sign -k ../key .; mpcith-sign verify -p ../key.pub --strict mac/..",
    );
    let run = dir.ok(&format!("mpcith-sign sign -k key dist*; {VERIFY} -q --strict --json dist*"));
    assert!(run.stderr.is_empty() && run.stdout.contains("\"entries\": 5"), "{}", run.stdout);
    assert_eq!(dir.ok("mpcith-sign inspect --json dist.mpclist").json()[0]["entries"], 5);

    dir.fails("mpcith-sign sign -k key -o dist/sig dist", 2, "inside the tree");
    dir.fails(&format!("rm -r dist; {VERIFY} --strict dist*"), 1, "none of its files was checked");
}

#[test]
fn each_difference_is_named() {
    let dir = release();
    dir.ok("cd dist; mv linux/app t; mv mac/app linux/app; mv t mac/app; mv docs/guide guide
        echo >> README; rm latest; touch .hidden; mkfifo pipe; mkdir empty; chmod +x mac/app");
    let run = dir.run(&format!("{VERIFY} --json dist"), 1);
    let expected = [
        ".hidden: added",
        "README: changed",
        "guide: moved from docs/guide",
        "latest: missing",
        "linux/app: swapped: it has the contents of mac/app",
        "mac/app: swapped: it has the contents of linux/app",
        "pipe: added",
    ];
    let named: Vec<_> =
        run.stderr.lines().filter_map(|x| x.strip_prefix("error: dist: ")).collect();
    assert_eq!(named[..named.len() - 1], expected);
    let moved = serde_json::json!({ "path": "guide", "change": "moved", "other": "docs/guide" });
    assert_eq!(run.json()[0]["differences"][2], moved);
}

#[test]
fn only_a_signed_listing_counts_however_it_is_saved() {
    let dir = release();
    let text = dir.read("dist.mpclist");
    dir.write("dist.mpclist", utf16(&format!("# Ours\n\n{text}").replace('\n', " \r\n")));
    dir.ok(&format!("{VERIFY} --strict dist"));

    let without_readme: String =
        text.split_inclusive('\n').filter(|x| !x.contains("README")).collect();
    dir.write("dist.mpclist", without_readme);
    dir.fails(&format!("rm dist/README; {VERIFY} dist"), 1, "the signature is not valid");
    let as_file = "cp dist.mpclist upload; mpcith-sign sign -k key upload";
    dir.fails(&format!("{as_file}; {VERIFY} -s upload.mpcsig dist"), 1, "not as a listing");
    dir.write("dist.mpclist", text.replace("README", "../key"));
    dir.fails(&format!("{VERIFY} dist"), 1, "a name that is empty, . or ..");
    dir.fails(&format!("truncate -s 2G dist.mpclist; {VERIFY} dist"), 1, "over 1 GiB");
    dir.fails(&format!("rm dist.mpclist; {VERIFY} dist"), 2, "dist.mpclist is not there");
    dir.fails("echo notes > dist.mpclist; mpcith-sign sign -k key dist", 2, "give --force");
}

#[test]
fn links_are_never_followed_and_never_leave_the_tree() {
    let dir = release();
    dir.ok("cp dist/README copy; ln -sf ../copy dist/README; mv dist/mac .; ln -s ../mac dist/mac");
    let run = dir.fails(&format!("{VERIFY} dist"), 1, "README: changed");
    assert!(run.stderr.contains("mac/app: missing"));
    dir.ok("rm dist/README dist/mac; ln -s . dist/here; ln -s ../linux/ dist/docs/up");
    dir.ok(&format!("mpcith-sign sign -k key dist; {VERIFY} dist"));
    let before = dir.snapshot();
    for target in ["/etc/passwd", "/", "../key", "here/../key", "'..\\key'"] {
        let sign = format!("ln -sfn {target} dist/out; mpcith-sign sign -k key dist");
        dir.fails(&sign, 2, "dist/out: unsupported: a link");
    }
    dir.fails("rm dist/out; mkfifo dist/out; mpcith-sign sign -k key dist", 2, "a pipe");
    assert_eq!(dir.snapshot(), before);
}

#[test]
#[cfg(target_os = "linux")]
fn awkward_names_are_listed_and_stay_text() {
    let dir = release();
    dir.ok(r#"cd dist; touch $'esc\e[31m' $'two\nlines' $'\xff' ' a ' '"%41"' 'b\c' '#' caf$'\xc3\xa9'"#);
    dir.ok(&format!("mpcith-sign sign -k key dist; mv dist/caf* dist/cafe\u{301}; {VERIFY} dist"));
    assert!(dir.read("dist.mpclist").is_ascii());
    let run = dir.fails(&format!("rm dist/esc*; {VERIFY} dist"), 1, r"esc\u{1b}[31m: missing");
    assert!(!run.stderr.contains('\x1b'));
    dir.fails(&format!("touch dist/caf\u{e9}; {VERIFY} dist"), 1, "caf\u{e9}: added");
    dir.fails("mpcith-sign sign -k key dist", 2, "differ only in Unicode normalisation");
}

#[test]
fn a_downloader_checks_some_files_without_the_others() {
    let dir = release();
    let check = |files: &str| format!("{VERIFY} --listing dist.mpclist {files}");
    dir.ok("mkdir -p got/mac got/win; cp dist/mac/app got/mac; cp dist/docs/guide dist/mac/app .");
    let run = dir.ok(&check("--strict --json got/mac/app dist/latest dist.mpclist*"));
    assert_eq!([0, 1].map(|i| run.json()[i]["listed_as"].clone()), ["mac/app", "latest"]);
    dir.ok(&format!("cp -a dist copy; {}", check("copy")));

    dir.fails(&check("got/mac"), 1, "only a part of the tree, name its files");
    dir.fails(&check("guide"), 0, "it is listed as docs/guide");
    dir.fails(&check("--strict guide"), 1, "it is listed as docs/guide");
    dir.fails(&check("app"), 1, "as linux/app and mac/app");
    dir.fails(&format!("cp app got/win; {}", check("got/win/app")), 1, "no file at this path");
    dir.fails(&format!("cp dist/README dist/mac; {}", check("dist/mac/README")), 1, "no file at");
    dir.fails(&format!("cp dist/linux/app got/mac; {}", check("got/mac/app")), 1, "changed");
    dir.fails(&check("got/absent"), 2, "no such file");
    dir.fails(&format!("sed -i /guide/d dist.mpclist; {}", check("dist/README")), 1, "not valid");
}

#[test]
fn a_download_through_a_link_must_have_the_contents_that_it_leads_to() {
    let dir = release();
    let check = |files: &str| format!("{VERIFY} --strict --listing dist.mpclist {files}");
    dir.ok("ln -s ../mac dist/docs/apple; ln -s loop dist/loop; mpcith-sign sign -k key dist");
    // A web server follows links.
    dir.ok("mkdir -p got/docs/apple; cp dist/latest got; cp dist/mac/app got/docs/apple");
    dir.ok(&check("got/latest got/docs/apple/app dist/docs/apple/app"));
    dir.fails(&format!("touch got/loop; {}", check("got/loop")), 1, "no file at this path");
    dir.fails(&format!("echo >> dist/linux/app; {}", check("dist/latest")), 1, "changed");
}

#[test]
fn a_second_signer_must_have_the_same_tree() {
    let dir = release();
    dir.keygen("second");
    dir.ok(&format!(
        "mpcith-sign sign -k second --add dist; {VERIFY} -p second.pub --require 2 dist"
    ));
    dir.ok("touch dist/new");
    let before = dir.snapshot();
    dir.fails("mpcith-sign sign -k second --add dist", 2, "differs from the listing");
    assert_eq!(dir.snapshot(), before);
}
