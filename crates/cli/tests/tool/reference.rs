//! `schemes`, `bench`, `kat`, `raw`, back ends and the manual.

use mpcith::{Backend, Scheme};

use crate::Folder;

#[test]
fn schemes_lists_the_registry_with_the_recommended_sets_first() {
    let dir = Folder::new();
    let listed = dir.ok("mpcith-sign schemes --json").json();
    let listed = listed.as_array().unwrap();
    assert_eq!(listed.len(), Scheme::all().count());
    let expected = serde_json::json!({
        "name": "faest-v2-128s", "family": "faest-v2", "level": 1, "status": "candidate",
        "public_key_bytes": 32, "secret_key_bytes": 32, "signature_bytes": 4506,
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&listed[0][field], value);
    }
    assert_eq!(listed.iter().take_while(|scheme| scheme["recommended"] == true).count(), 5);

    let table = dir.ok("mpcith-sign schemes").stdout;
    assert!(table.lines().nth(1).unwrap().starts_with("faest-v2-128s"));
    assert!(Scheme::all().filter_map(Scheme::caveat).all(|caveat| table.contains(caveat)));
}

#[test]
fn patterns_select_sets_and_families() {
    let dir = Folder::new();
    let count = |patterns| {
        dir.ok(&format!("mpcith-sign schemes --json {patterns}")).json().as_array().unwrap().len()
    };
    assert_eq!(count("FAEST-v2 faest-v2-128s"), 12);
    assert_eq!(count("'faest-v2-*f'"), 6);
    assert_eq!(count("'*-v2-*em*128*'"), 2);
    dir.fails("mpcith-sign schemes 'faest-v2-128s*s'", 2, "unknown scheme");
}

#[test]
fn bench_reports_each_operation() {
    let dir = Folder::new();
    let bench = "mpcith-sign bench --millis 1 --scheme faest-v2-128f --scheme faest-v3-128f";
    let rows = dir.ok(&format!("{bench} --json --backend portable")).json();
    let rows = rows.as_array().unwrap();
    let ops: Vec<_> = rows.iter().map(|row| row["op"].as_str().unwrap()).collect();
    assert_eq!(ops, ["keygen", "sign", "verify", "sign-online", "keygen", "sign", "verify"]);
    for row in rows {
        assert_eq!(row["backend"], "portable");
        assert!(row["min_us"].as_f64().unwrap() <= row["median_us"].as_f64().unwrap());
    }
    let table = dir.ok(&format!("{bench} --op verify")).stdout;
    let cells: Vec<_> = table.lines().last().unwrap().split_whitespace().collect();
    assert!(matches!(cells[..], ["faest-v3-128f", "-", "-", time, "-"] if time != "-"));
}

#[test]
fn kat_follows_nists_generator_on_every_backend() {
    let dir = Folder::new();
    let expected: String = mpcith::kat::response("faest-v2-128f".parse().unwrap(), 2).collect();
    for start in [
        "count = 0\nseed = 061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479",
        "mlen = 33\nmsg = D81C4D8D734FCBFBEADE3D3F8A039FAA",
        "smlen = 5957\nsm = D81C4D8D734FCBFBEADE3D3F8A039FAA",
        "count = 1\nseed = 64335BF29E5DE62842C941766BA129B0",
    ] {
        assert!(expected.contains(start), "{start}");
    }
    for backend in Backend::available() {
        let kat = format!("mpcith-sign --backend {backend} kat --scheme faest-v2-128f --count 2");
        assert!(dir.ok(&kat).stdout == expected, "{backend}");
    }
}

#[test]
fn a_backend_that_is_missing_is_an_error() {
    let foreign = if cfg!(target_arch = "x86_64") { "neon" } else { "avx2" };
    Folder::new().fails(&format!("mpcith-sign schemes --backend {foreign}"), 2, "this CPU lacks");
    Folder::new().fails("mpcith-sign --backend mmx schemes", 2, "unknown back end");
}

#[test]
fn raw_works_on_bare_bytes_and_takes_weak_schemes() {
    let dir = Folder::new();
    let raw = |command: &str| format!("mpcith-sign raw {command} --scheme mandarain-3-128f");
    dir.ok(&raw("keygen --sk sk --pk pk"));
    assert_eq!(dir.mode("sk"), 0o600);
    dir.fails(&raw("keygen --sk sk --pk pk2"), 2, "--force");
    dir.fails(&raw("keygen --sk same --pk ./same --force"), 2, "would destroy");

    dir.write("msg", "message");
    dir.fails(&raw("sign --sk sk --msg msg --sig sk"), 2, "would destroy");
    dir.ok("cp sk other");
    dir.fails(&raw("sign --sk sk --msg msg --sig other"), 2, "looks like a secret key");
    dir.ok(&raw("sign --sk sk --msg msg --sig sig"));
    dir.ok(&raw("sign --sk sk --msg msg --sig sig"));
    dir.ok(&raw("verify --pk pk --msg msg --sig sig"));
    dir.fails(&raw("verify --pk pk --msg pk --sig sig"), 1, "not valid");
    dir.fails(&raw("verify --pk pk --msg msg --sig /dev/zero"), 1, "the length is");
    dir.fails(&raw("verify --pk msg --msg msg --sig sig"), 2, "check --scheme");

    std::fs::File::create(dir.0.path().join("sparse")).unwrap().set_len(2 << 30).unwrap();
    dir.fails(&raw("sign --sk sk --msg sparse --sig sig"), 2, "at most 1 GiB");
}

#[test]
fn every_command_has_examples_completions_and_a_manual_page() {
    let dir = Folder::new();
    let script = dir.ok("mpcith-sign completions bash | tee script; bash -n script").stdout;
    assert!(script.contains("faest-v2-128s"));
    assert!(
        dir.ok("mpcith-sign man --dir man; mpcith-sign man").stdout.contains(".TH mpcith-sign 1")
    );
    for command in "keygen sign verify inspect pubkey passphrase schemes bench kat raw".split(' ') {
        assert!(dir.ok(&format!("mpcith-sign {command} --help")).stdout.contains("Example"));
        assert!(dir.read(&format!("man/mpcith-sign-{command}.1")).contains("Example"));
        assert!(script.contains(command));
    }
}
