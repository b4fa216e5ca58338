//! `circuit prove` and `circuit verify`.

use crate::{Folder, utf16};

/// Of inputs of 5, 24 and 1 bits: `a_4 & b_0`, `a_0 ^ b_23`, 1, 0 and `c`; and `!b_1`.
const CIRCUIT: &str = "6 36
3 5 24 1
2 5 1

2 1 4 5 30 AND
2 1 0 28 31 XOR
1 1 1 32 EQ
1 1 0 33 EQ
1 1 29 34 EQW
1 1 6 35 INV
";
const SECRET: &str = "c0ffe1";
const PROVE: &str = "mpcith-sign circuit prove c --public 0=10 --secret 1=s --public 2=1 -o p";
const VERIFY: &str = "mpcith-sign circuit verify c --public 2=1 --public 0=10 --output 17 1 p";

fn folder() -> Folder {
    let dir = Folder::new();
    dir.write("c", CIRCUIT);
    dir.write("s", SECRET);
    dir
}

#[test]
fn a_proof_verifies_for_its_own_claim_alone() {
    let dir = folder();
    for (option, len) in [("", "2901\n"), ("--short", "2422\n")] {
        assert_eq!(dir.ok(&format!("{PROVE} {option}")).stdout, "17\n1\n");
        assert_eq!(dir.ok("echo $(wc -c < p)").stdout, len);
        assert_eq!(dir.ok(VERIFY).stdout, "good proof\n");
    }
    dir.ok("mpcith-sign circuit verify --public 0=0x010 --public 2=1 --output 17 --output 01 c p");
    for (right, wrong) in
        [("17", "16"), ("0=10", "0=12"), ("--public 2=1", ""), (" p", " p --context x")]
    {
        dir.fails(&VERIFY.replace(right, wrong), 1, "check the circuit, which inputs are public");
    }
    dir.fails(&format!("echo >> p; {VERIFY}"), 1, "has 2901 bytes, or 2422 if short");
    dir.fails(&VERIFY.replace(" p", " /dev/zero"), 1, "has 2901 bytes");
    dir.fails(&VERIFY.replace(" p", " missing"), 2, "no such file");
    dir.ok(&format!("{PROVE} --force --context 'door 3'; {VERIFY} --context 'door 3'"));
    dir.fails(VERIFY, 1, "not valid");
    // An earlier proof is known by both its ends, however far apart they are.
    dir.ok(&format!("(head -c 9 p; head -c 2M /dev/zero; tail -c 9 p) > long; mv long p; {PROVE}"));
}

#[test]
fn files_are_read_as_people_save_them() {
    let dir = folder();
    dir.write("c", utf16(&CIRCUIT.replace('\n', "\r\n")));
    for secret in [utf16("C0FFE1\r\n"), "\u{feff}# mine\n\n0x00c0\nff e1\n".into()] {
        dir.write("s", secret);
        assert_eq!(dir.ok(PROVE).stdout, "17\n1\n");
    }
    dir.ok(&format!(
        "echo {SECRET} | {}; {VERIFY}",
        PROVE.replace("1=s", "1=-").replace(" c ", " <(cat c) ")
    ));
}

#[test]
fn mistakes_are_named_and_no_secret_is_shown() {
    let dir = folder();
    dir.ok("echo 1c0ffe1 > long; echo c0ffe1g > odd; echo notes > notes; sed s/28/36/ c > bad");
    let before = dir.snapshot();
    for (right, wrong, cause) in [
        ("1=s", "1=c0ffe1", "no such file"),
        ("1=s", "c0ffe1", "expected --secret N=FILE"),
        ("1=s", "1 c0ffe1", "unexpected argument"),
        ("--secret 1=s", "--secrets=1=c0ffe1", "unexpected argument"),
        ("1=s", "1=long", "input 1 does not fit its 24 bits"),
        ("1=s", "1=odd", "input 1 is not a hexadecimal integer"),
        ("1=s", "1=/dev/zero", "too large to be input 1"),
        ("1=s", "0=s", "input 0 is given twice"),
        ("1=s", "3=s", "there is no input 3"),
        ("--secret 1=s", "", "input 1 is missing"),
        ("0=10", "0=20", "input 0 does not fit its 5 bits"),
        ("0=10", "0=", "input 0 is not a hexadecimal integer"),
        (" c ", " s ", "s: line 1: expected the number of gates"),
        (" c ", " bad ", "bad: line 6: wire 36 is past"),
        ("-o p", "-o s --force", "would destroy"),
        ("-o p", "-o notes", "give --force"),
        ("-o p", "-o -", "give -o a file"),
    ] {
        let run = dir.fails(&PROVE.replace(right, wrong), 2, cause);
        assert!(!run.stderr.contains(SECRET) && run.stdout.is_empty(), "{}", run.stderr);
    }
    assert_eq!(dir.snapshot(), before);
    dir.fails(
        &VERIFY.replace("17 1", "17"),
        2,
        "the number of outputs is 1, but the circuit has 2",
    );
    dir.fails(&VERIFY.replace("17 1", "17 2"), 2, "output 1 does not fit");

    dir.write("c", "1 4000000001\n1 4000000000\n1 1\n1 1 0 4000000000 INV");
    dir.fails("mpcith-sign circuit prove c --secret 0=s -o p", 2, "over 16 MiB of witness");
    dir.fails("mpcith-sign circuit prove c --public 0=1 -o p", 2, "over 16 MiB wide");
}

/// The circuits of the Bristol sets, which are not in the repository, each with its last known answer.
#[test]
fn the_public_circuits_give_their_known_answers() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/vectors/bristol");
    let Ok(pairs) = std::fs::read_to_string(format!("{folder}/pairs.json")) else {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{folder} is missing");
        let notice = b"skipping the Bristol circuits: ../shared/vectors is missing\n";
        return std::io::Write::write_all(&mut std::io::stderr(), notice).unwrap();
    };
    let (dir, pairs) = (Folder::new(), serde_json::from_str::<serde_json::Value>(&pairs).unwrap());
    for circuit in pairs["circuits"].as_array().unwrap() {
        let pair = circuit["pairs"].as_array().unwrap().last().unwrap();
        let [inputs, outputs]: [Vec<String>; 2] =
            ["inputs", "outputs"].map(|key| serde_json::from_value(pair[key].clone()).unwrap());
        dir.write("s", &inputs[0]);
        let public = inputs.get(1).map_or(String::new(), |hex| format!("--public 1={hex}"));
        let (file, output) = (circuit["file"].as_str().unwrap(), outputs.join(" "));
        let run = dir.ok(&format!(
            "xz -dcf '{folder}/{file}' > c
             mpcith-sign circuit prove c --secret 0=s {public} -fo p
             mpcith-sign circuit verify -q c {public} --output {output} p"
        ));
        assert!(run.stdout.lines().eq(&outputs), "{file}");
    }
}
