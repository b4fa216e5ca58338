//! `params`. Times differ from run to run, so nothing here depends on them.

use mpcith::proof::{Constraints, Level, Parameters, Statement, Values};
use serde_json::Value;

use super::Folder;

fn points(options: &str) -> Vec<Value> {
    let json = Folder::new().ok(&format!("mpcith-sign params --json {options}")).json();
    json.as_array().unwrap().clone()
}

fn number(point: &Value, field: &str) -> usize {
    point[field].as_u64().unwrap() as usize
}

fn float(point: &Value, field: &str) -> f64 {
    point[field].as_f64().unwrap()
}

fn registered<'a>(points: &'a [Value], name: &str) -> &'a Value {
    points.iter().find(|point| point["scheme"] == name).expect(name)
}

/// The marked points of its figures 1 and 5 to 7, with tries simulated by another program.
#[test]
fn the_one_tree_papers_points_are_found() {
    let options = "--statement aes,aes-em,rain-3,mq-2 --commitment ggm,bavc --as-published";
    let points = points(&format!("{options} --tau 11,16"));
    for (name, bytes, tries) in [
        ("faest-v1-128s", 5006, 1.0),
        ("faest-v1-128f", 6336, 1.0),
        ("faest-v1-em-128s", 4566, 1.0),
        ("faester-128s", 4594, 5300.0),
        ("faester-128f", 6052, 370.0),
        ("faester-em-128s", 4170, 3700.0),
        ("faester-em-128f", 5444, 310.0),
        ("mandarain-3-128s", 2890, 12000.0),
        ("mandarain-3-128f", 3588, 490.0),
        ("kumquat-2-128s", 2555, 18000.0),
        ("kumquat-2-128f", 3028, 360.0),
    ] {
        let point = registered(&points, name);
        assert_eq!(
            (number(point, "signature_bytes"), float(point, "forgery_bits")),
            (bytes, 127.0)
        );
        assert!((0.8..1.25).contains(&(float(point, "expected_tries") / tries)), "{point}");
    }
    assert!(points.iter().all(|point| point["commitment"] == "bavc" || point["w"] == 0));
}

/// Its table 5. Our format is 35 bytes shorter than the paper counts.
#[test]
fn the_hypercube_papers_table_is_found() {
    let points = points("--statement sd-m256,sd-m1280,sd-m1536,minrank-a");
    let table = [
        ("fast", 5, 27, 12115),
        ("short", 8, 17, 8481),
        ("shorter", 12, 12, 6784),
        ("shortest", 16, 9, 5689),
    ];
    for (name, dimensions, tau, bytes) in table {
        for code in ["m256", "m1280", "m1536"] {
            let point = registered(&points, &format!("sdith-{code}-{name}"));
            assert_eq!((number(point, "dimensions"), number(point, "tau")), (dimensions, tau));
            assert!(code != "m256" || number(point, "signature_bytes") + 35 == bytes, "{point}");
        }
        registered(&points, &format!("mirith-hypercube-ia-{name}"));
    }
    assert!(points.iter().all(|point| float(point, "forgery_bits") >= 128.0));
}

#[test]
fn the_families_that_run_only_as_submitted_are_listed_and_drawn() {
    let points = points("--statement sd-regular,mqom-gf16,mqom-gf2");
    assert_eq!(points.len(), 4 + 4 + 2);
    assert_eq!(registered(&points, "sdith-v3-l1-fast-cipherpow")["t_open"], 101);
    assert!(points.iter().all(|p| p["timing"] == "measured" && float(p, "forgery_bits") == 128.0));
    for (name, commitment, bytes, tries) in [
        ("mqom-v3-l1-gf16-fast-ct", "half-tree", 3316, 256.0),
        ("mqom-v3-l1-gf2-shorter-ot", "bavc", 2492, 128.0 * 110.0),
    ] {
        let point = registered(&points, name);
        assert!(point["commitment"] == commitment && point["signature_bytes"] == bytes, "{point}");
        assert!((0.75..1.33).contains(&(float(point, "expected_tries") / tries)), "{point}");
    }
    let svg = Folder::new().ok("mpcith-sign params --statement mqom-gf16 --tau 17 --svg -").stdout;
    assert!(svg.contains("mqom-gf16, bavc") && svg.contains("mqom-gf16, half-tree"));
}

/// Forty bytes whose first three bits are not all set.
struct Own;

impl Statement for Own {
    fn witness_len(&self) -> usize {
        40
    }

    fn constrain(&self, bits: &Values, cs: &mut Constraints) {
        cs.require_zero("product", &(bits.select([0]) * bits.select([1]) * bits.select([2])));
    }
}

#[test]
fn a_point_can_be_used_through_the_proof_interface() {
    let points = points("--witness-bytes 40 --degree 3 --level 3 --tau 19,26 -w 0,9 --all");
    for commitment in ["ggm", "bavc", "half-tree"] {
        assert!(points.iter().filter(|point| point["commitment"] == commitment).count() >= 4);
    }
    for point in &points {
        let (level, tau, w) = (Level::Three, number(point, "tau"), number(point, "w"));
        let parameters = match point["commitment"].as_str().unwrap() {
            "ggm" => Parameters::ggm(level, tau, w),
            "half-tree" => Parameters::half_tree(level, tau, w),
            _ => Parameters::bavc(level, tau, w, number(point, "t_open")),
        };
        let parameters = parameters.unwrap();
        let proof = parameters.prove(&Own, &[3; 40], b"", &mut getrandom::SysRng).unwrap();
        assert_eq!(parameters.verify(&Own, b"", &proof), Ok(()));
        assert_eq!(proof.len(), number(point, "proof_bytes"));
    }
}

#[test]
fn the_front_is_exactly_the_points_that_none_beats() {
    let points = points("--statement rain-4 --tau 10,14,15 --all");
    let costs = |point: &Value| (number(point, "signature_bytes"), float(point, "sign_us"));
    for point in &points {
        let own = costs(point);
        let beats = |other: (usize, f64)| other != own && other.0 <= own.0 && other.1 <= own.1;
        assert_eq!(point["pareto"], !points.iter().map(costs).any(beats), "{point}");
        assert_eq!(point["timing"], "estimated");
    }
}

#[test]
fn the_table_and_the_plot_say_how_times_were_had() {
    let dir = Folder::new();
    let command = "mpcith-sign params --statement AES --commitment bavc --tau 16 --svg p.svg";
    let table = dir.ok(command).stdout;
    assert!(table.lines().skip(1).all(|line| line.contains("estimated")));
    assert!(table.contains("faester-128f"));
    assert!(dir.read("p.svg").contains("estimated times"));

    dir.fails(command, 2, "--force");
    assert!(!dir.ok(&format!("{command} --force --measure")).stdout.contains("estimated"));
    let svg = dir.read("p.svg");
    assert!(svg.starts_with("<svg") && svg.contains("measured times") && svg.contains("aes, bavc"));
    assert!(dir.ok(&command.replace("p.svg", "-")).stdout.trim_end().ends_with("</svg>"));
}

#[test]
fn what_cannot_be_explored_is_refused_with_the_cause() {
    let dir = Folder::new();
    for (options, cause) in [
        ("--statement sd-m256 --level 3", "sd-m256 has no such point"),
        ("--statement minrank-b --commitment bavc", "minrank-b has no such point"),
        ("--commitment ggm --tau 6", "aes has no such point"),
        ("--statement rain3", "rain-3"),
        ("--level 2", "1, 3, 5"),
        ("-w 25", "0..=24"),
        ("--degree 3", "--witness-bytes"),
        ("--witness-bytes 0 --degree 2", "must have 1 to 65536"),
        ("--witness-bytes 9 --degree 99999999999", "over 16"),
        ("--svg - --json", "name a file"),
        ("--svg .", "directory"),
    ] {
        dir.fails(&format!("mpcith-sign params {options}"), 2, cause);
    }
}
