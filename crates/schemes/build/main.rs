//! Computes FAEST v3's tables from its gates. The other families need nothing from here.
//!
//! `CrtTables` says what the tables mean, and reads what this writes.

mod bits;
mod gates;
mod moduli;
mod tables;

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    // Everything that this reads is compiled into it, and Cargo reruns a script that it rebuilds.
    println!("cargo::rerun-if-changed=build");
    if env::var_os("CARGO_FEATURE_FAEST_V3").is_none() {
        return;
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    for set in gates::parse(include_str!("gates.txt")) {
        let file = folder.join(format!("faest-v3-{}-{}-{}", set.lambda, set.tau, set.w_grind));
        fs::write(file, tables::compute(&set)).expect("writing to OUT_DIR");
    }
}
