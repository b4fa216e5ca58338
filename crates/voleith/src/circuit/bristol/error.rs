//! What can be wrong with a file.

use core::fmt;

/// Where and why a text is no Bristol circuit. It quotes nothing of the text but counts and wires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BristolError {
    pub(super) line: usize,
    pub(super) cause: Cause,
}

impl BristolError {
    /// The line at fault, from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Empty,
    CutHeader,
    Counts,
    OldWidths,
    InputWidths,
    OutputWidths,
    TooFewWires(u32),
    TooManyWires(u32),
    GateCount { declared: u32, found: usize },
    NotANumber,
    TooLarge,
    UnknownGate,
    Shape(&'static str),
    OutOfRange(u32),
    NotSet(u32),
    SetsInput(u32),
    SetTwice(u32),
    OutputNotSet(u32),
}

impl fmt::Display for BristolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: ", self.line)?;
        match self.cause {
            Cause::Empty => f.write_str("the file holds no circuit"),
            Cause::CutHeader => f.write_str("the file ends here, before its first gate"),
            Cause::Counts => f.write_str("expected the number of gates and the number of wires"),
            Cause::OldWidths => f.write_str(
                "expected three widths (two inputs and the output) before the gates, or a line of outputs after this one",
            ),
            Cause::InputWidths => f.write_str("expected the number of inputs, and as many widths"),
            Cause::OutputWidths => f.write_str("expected the number of outputs, and as many widths"),
            Cause::TooFewWires(wires) => {
                write!(f, "the inputs and the outputs take more than the header's {wires} wires")
            }
            Cause::TooManyWires(wires) => {
                write!(f, "the header has {wires} wires, far more than the file's gates can set")
            }
            Cause::GateCount { declared, found } => {
                write!(f, "the header has {declared} gates, but the file has {found}")
            }
            Cause::NotANumber => f.write_str("expected only whole numbers before the gate's name"),
            Cause::TooLarge => f.write_str("a number is 2^32 or more"),
            Cause::UnknownGate => {
                f.write_str("expected the line to end in XOR, AND, INV, NOT, EQ, EQW or MAND")
            }
            Cause::Shape(name) => {
                let form = match name {
                    "XOR" | "AND" => "2 1 LEFT RIGHT OUT",
                    "EQ" => "1 1 BIT OUT",
                    "MAND" => "2N N LEFT... RIGHT... OUT...",
                    _ => "1 1 IN OUT",
                };
                write!(f, "expected the form `{form} {name}`")
            }
            Cause::OutOfRange(wire) => write!(f, "wire {wire} is past the header's number of wires"),
            Cause::NotSet(wire) => write!(f, "wire {wire} is read before it is set"),
            Cause::SetsInput(wire) => write!(f, "wire {wire} is an input, which no gate may set"),
            Cause::SetTwice(wire) => write!(f, "wire {wire} is set twice"),
            Cause::OutputNotSet(wire) => write!(f, "wire {wire} is an output, but no gate sets it"),
        }
    }
}

impl core::error::Error for BristolError {}
