//! The tables that the build script computes.

extern crate std;

mod algebra;

use alloc::{format, vec::Vec};
use std::path::Path;

use serde_json::Value;

use crate::Scheme;
use crate::families::faest::tests::{shared_file, unhex};

/// Only the gates were taken from the model's tables. The rest of them is found again.
#[test]
fn the_tables_are_those_of_the_model_that_made_the_vectors() {
    let Some(file) = shared_file("faest-v3-tables.json") else { return };
    let json: Value = serde_json::from_str(&file).unwrap();
    let mut covered = Vec::new();
    for table in json["tables"].as_array().unwrap() {
        let list = |name: &str| table[name].as_array().unwrap().iter();
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let (lambda, gates) = (number(&table["lambda"]), number(&table["n_mult"]));
        let padded = |value: &Value, bits: usize| {
            let mut bytes = unhex(value);
            assert!(bytes.len() <= bits.div_ceil(64) * 8);
            bytes.resize(bits.div_ceil(64) * 8, 0);
            bytes
        };

        let mut packed: Vec<u8> =
            list("moduli").flat_map(|m| (number(m) as u32).to_le_bytes()).collect();
        packed.extend(padded(&table["M_tree"], lambda));
        for name in ["F", "G", "W_crt", "W_tree", "W_gate"] {
            let columns = if name == "W_gate" { gates } else { lambda };
            packed.extend(list(name).flat_map(|row| padded(row, columns)));
        }

        let name = format!("faest-v3-{lambda}-{}-{}", table["tau"], table["w_grind"]);
        assert!(std::fs::read(Path::new(env!("OUT_DIR")).join(&name)).unwrap() == packed, "{name}");
        covered.extend(list("schemes").map(|s| s.as_str().unwrap().parse::<Scheme>().unwrap()));
    }
    assert!(super::SETS.iter().all(|scheme| covered.contains(scheme)));
}
