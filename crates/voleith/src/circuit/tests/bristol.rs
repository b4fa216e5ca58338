use alloc::string::ToString;

use super::*;
use crate::circuit::Bristol;

/// Of two inputs of two bits: `a & b`; and the three bits `!a_0`, `a_1 ^ (a_0 & b_0 & b_1)` and 1.
const EVERY_GATE: &str = "7 12
2 2 2
2 2 3

4 2 0 1 2 3 7 8 MAND
2 1 7 3 5 AND
1 1 1 11 EQ
1 1 0 4 INV
1 1 4 9 EQW
2 1 1 5 10 XOR
1 1 0 6 EQ
";

fn assert_has_every_gate(text: &str) {
    let file = Bristol::parse(text).unwrap();
    assert_eq!((file.inputs(), file.outputs()), (&[2, 2][..], &[2, 3][..]));
    let circuit = file.circuit(field(), |input| input == 1).unwrap();
    for (a, b) in (0..16).map(|n| (n / 4, n % 4)) {
        let second = (!a & 1) | ((a & 2) ^ ((a & b & (b >> 1) & 1) << 1)) | 4;
        assert_eq!(circuit.evaluate(&[&[a]], &[&[b]]).unwrap(), [[a & b], [second]]);
    }
    assert_eq!(proved(&circuit, &[&[3]], &[&[3]]), [[3], [4]]);
}

#[test]
fn every_gate_is_read_however_the_file_was_saved() {
    assert_has_every_gate(EVERY_GATE);
    assert_has_every_gate(&EVERY_GATE.replace('\n', "\r"));
    assert_has_every_gate(
        &EVERY_GATE.replace('\n', " \r\n").replace(' ', " \t").replace("INV", "NOT"),
    );
    assert_has_every_gate(&["\u{feff}# A comment\n\n", EVERY_GATE.to_lowercase().trim()].concat());
}

#[test]
fn the_third_line_tells_the_formats_apart() {
    let old = Bristol::parse("1 4\n2 1 1\n\n2 1 0 2 3 AND").unwrap();
    assert_eq!((old.inputs(), old.outputs()), (&[2, 1][..], &[1][..]));
    assert_eq!(proved(&old.circuit(field(), |_| true).unwrap(), &[], &[&[1], &[1]]), [[1]]);
    assert_eq!(Bristol::parse("1 3\n2 1 1\n1 1\n2 1 0 1 2 AND").unwrap().inputs(), [1, 1]);
    assert_eq!(Bristol::parse("1 3\n2 0 1\n2 1 0 1 2 AND").unwrap().inputs(), [2]);
}

#[test]
fn a_mand_gate_has_any_width() {
    let file = Bristol::parse("1 9\n2 3 3\n1 3\n6 3 0 1 2 3 4 5 6 7 8 MAND").unwrap();
    let circuit = file.circuit(field(), |input| input == 1).unwrap();
    assert_eq!(circuit.evaluate(&[&[0b110]], &[&[0b011]]).unwrap(), [[0b010]]);
}

#[test]
fn a_file_can_be_part_of_a_circuit() {
    let (file, builder) = (Bristol::parse(EVERY_GATE).unwrap(), builder());
    let [a, b, c] = [0; 3].map(|_| builder.secret(2).unwrap());
    let both = &file.apply(&builder, &[&a, &b])[0];
    builder.output(&file.apply(&builder, &[both, &c])[0]);
    assert_eq!(proved(&builder.finish().unwrap(), &[], &[&[3], &[2], &[3]]), [[2]]);
}

#[test]
fn a_malformed_file_gets_its_line_and_the_cause() {
    for (right, wrong, message) in [
        (EVERY_GATE, " \n", "line 1: the file holds no circuit"),
        (EVERY_GATE, "1 3\n2 1 1", "line 2: the file ends here"),
        (EVERY_GATE, "1 3\n1 1\n1 1 0 2 INV", "line 2: expected three widths"),
        ("7 12", "7", "line 1: expected the number of gates"),
        ("7 12", "-7 12", "line 1: expected the number of gates"),
        ("7 12", "7 4294967296", "line 1: a number is 2^32 or more"),
        ("7 12", "4000000000 12", "line 1: the header has 4000000000 gates, but the file has 7"),
        ("7 12", "6 12", "line 1: the header has 6 gates, but the file has 7"),
        ("7 12", "7 4000000000", "line 1: the header has 4000000000 wires, far more"),
        ("7 12", "7 65541", "line 1: the header has 65541 wires, far more"),
        ("7 12", "7 65540", "line 3: wire 65535 is an output, but no gate sets it"),
        ("7 12", "7 13", "line 3: wire 12 is an output, but no gate sets it"),
        ("2 2 2", "3 2 2", "line 2: expected the number of inputs"),
        ("2 2 2", "2 4294967295 2", "line 2: the inputs and the outputs take more"),
        ("2 2 3\n", "1 2 3\n", "line 3: expected the number of outputs"),
        ("2 2 3\n", "2 2 7\n", "line 3: the inputs and the outputs take more"),
        ("4 2 0", "4 1 0", "line 5: expected the form `2N N"),
        ("4 2 0", "3 2 0", "line 5: expected the form `2N N"),
        ("2 3 7 8", "2 7 7 8", "line 5: wire 7 is read before it is set"),
        ("7 8 MAND", "7 7 MAND", "line 5: wire 7 is set twice"),
        ("5 AND", "5 NAND", "line 6: expected the line to end in"),
        ("2 1 7 3", "2 1 x 3", "line 6: expected only whole numbers"),
        ("2 1 7 3", "1 1 7 3", "line 6: expected the form `2 1 LEFT RIGHT OUT AND`"),
        ("2 1 7 3", "2 1 12 3", "line 6: wire 12 is past"),
        ("1 11 EQ", "2 11 EQ", "line 7: expected the form `1 1 BIT OUT EQ`"),
        ("1 11 EQ", "1 12 EQ", "line 7: wire 12 is past"),
        ("0 4 INV", "0 3 INV", "line 8: wire 3 is an input"),
        ("0 4 INV", "4 4 INV", "line 8: wire 4 is read before it is set"),
    ] {
        let error = Bristol::parse(&EVERY_GATE.replacen(right, wrong, 1)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{wrong:?} gave {error:?}");
    }
}

#[test]
fn a_wide_input_costs_nothing_until_it_is_read() {
    let file =
        Bristol::parse("1 4000000001\n1 4000000000\n1 1\n2 1 0 3999999999 4000000000 AND").unwrap();
    assert_eq!(file.circuit(field(), |_| true).err(), Some(Error::WitnessLimit));
    assert_eq!(file.circuit(field(), |_| false).unwrap().witness_bits(), 0);
}
