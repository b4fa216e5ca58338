//! Circuits in the two Bristol formats.

mod error;
mod read;

use alloc::{collections::BTreeMap, vec::Vec};
use core::fmt;
use core::ops::BitAnd;

pub use error::BristolError;
use mpcith_field::gf2::Field;

use super::{Bit, Builder, Circuit, Error};

/// A Boolean circuit from a file in Bristol Fashion or in the old Bristol format.
///
/// It has every gate: `XOR`, `AND`, `INV` or `NOT`, `EQ`, `EQW` and `MAND`. Wire `j` of an input or
/// an output is bit `j` of its value.
///
/// ```
/// use mpcith_voleith::circuit::Bristol;
/// # use mpcith_commit::{Bavc, Shape};
/// # let system = mpcith_voleith::ProofSystem::new(Bavc::new(Shape::new(16, 16, 120)?, 112)?)?;
///
/// let half_adder = Bristol::parse(
///     "2 4
///      2 1 1
///      1 2
///
///      2 1 0 1 2 XOR
///      2 1 0 1 3 AND",
/// )?;
/// let circuit = half_adder.circuit(system.field(), |input| input == 0)?;
/// assert_eq!(circuit.evaluate(&[&[1]], &[&[1]])?, [[2]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Bristol {
    inputs: Vec<usize>,
    outputs: Vec<usize>,
    /// The wires that are inputs.
    input_bits: u32,
    /// Wires are renumbered, so that gate `i` sets wire `input_bits + i`.
    gates: Vec<Gate>,
    output_wires: Vec<u32>,
}

#[derive(Clone, Copy)]
enum Gate {
    Xor(u32, u32),
    And(u32, u32),
    Not(u32),
    Copy(u32),
    Constant(bool),
}

impl Bristol {
    /// Reads a file's text. Blank lines and lines that start with `#` are skipped, and a gate's name
    /// may have any case. Time and memory follow the length of the text, whatever its header says.
    ///
    /// # Errors
    /// If the text is malformed, its header's counts are not those of its gates, or a wire is out of
    /// range, read before it is set, set twice, or an output that no gate sets.
    pub fn parse(text: &str) -> Result<Self, BristolError> {
        read::read(text)
    }

    /// The bits of each input. In the old format, a second input of no bits is left out.
    pub fn inputs(&self) -> &[usize] {
        &self.inputs
    }

    /// The bits of each output.
    pub fn outputs(&self) -> &[usize] {
        &self.outputs
    }

    /// The file as a whole circuit of degree 2, whose outputs are public. `is_secret` is asked about
    /// each input by its number, from 0. The inputs of each kind keep their order.
    ///
    /// # Errors
    /// If the circuit is past a limit.
    pub fn circuit(
        &self,
        field: Field,
        is_secret: impl Fn(usize) -> bool,
    ) -> Result<Circuit, Error> {
        let builder = Builder::new(field);
        let (mut declared, mut start) = (Vec::new(), 0);
        for (index, &bits) in self.inputs.iter().enumerate() {
            let declare =
                if is_secret(index) { Builder::declare_secret } else { Builder::declare_public };
            declared.push((start, declare(&builder, bits)?));
            start += bits;
        }
        // An input is only as wide as the header says, so its bits get wires as gates read them.
        let mut wires = BTreeMap::new();
        let outputs = self.record(&builder, Bit::bitand, |wire| {
            *wires.entry(wire).or_insert_with(|| {
                let (start, input) =
                    declared[declared.partition_point(|&(start, _)| start <= wire) - 1];
                builder.read(input, wire - start)
            })
        });
        outputs.iter().for_each(|output| builder.output(output));
        builder.finish()
    }

    /// The file as a part of a larger circuit: the wires of its outputs for these inputs. Each AND of
    /// secrets takes a witness bit, whatever degree the circuit has.
    ///
    /// # Panics
    /// Unless the inputs have the widths of [`Self::inputs`].
    pub fn apply<'b>(&self, builder: &'b Builder, inputs: &[&[Bit<'b>]]) -> Vec<Vec<Bit<'b>>> {
        let widths = inputs.iter().map(|input| input.len());
        assert!(widths.eq(self.inputs.iter().copied()), "the inputs have the file's widths");
        let wires = inputs.concat();
        self.record(builder, |a, b| (a & b).commit(), |wire| wires[wire])
    }

    fn record<'b>(
        &self,
        builder: &'b Builder,
        and: fn(Bit<'b>, Bit<'b>) -> Bit<'b>,
        mut input: impl FnMut(usize) -> Bit<'b>,
    ) -> Vec<Vec<Bit<'b>>> {
        let mut results = Vec::with_capacity(self.gates.len());
        let mut get = |results: &[Bit<'b>], wire: u32| match wire.checked_sub(self.input_bits) {
            Some(gate) => results[gate as usize],
            None => input(wire as usize),
        };
        for &gate in &self.gates {
            results.push(match gate {
                Gate::Xor(a, b) => get(&results, a) ^ get(&results, b),
                Gate::And(a, b) => and(get(&results, a), get(&results, b)),
                Gate::Not(a) => !get(&results, a),
                Gate::Copy(a) => get(&results, a),
                Gate::Constant(value) => builder.bit(value),
            });
        }
        let mut outputs = self.output_wires.iter().map(|&wire| get(&results, wire));
        self.outputs.iter().map(|&bits| outputs.by_ref().take(bits).collect()).collect()
    }
}

impl fmt::Debug for Bristol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Bristol");
        fields.field("inputs", &self.inputs).field("outputs", &self.outputs).finish_non_exhaustive()
    }
}
