//! From a file's text to its gates.

use alloc::{vec, vec::Vec};

use super::error::{BristolError, Cause};
use super::{Bristol, Gate};

pub fn read(text: &str) -> Result<Bristol, BristolError> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut lines = (1..)
        .zip(text.split(if text.contains('\n') { '\n' } else { '\r' }))
        .map(|(number, text)| Line { number, text: text.trim() })
        .filter(|line| !line.text.is_empty() && !line.text.starts_with('#'));
    let header = Header::read(&mut lines)?;
    header.check_against(lines.clone().count(), text.len())?;

    let input_bits = header.input_bits;
    let renumbered = vec![None; (header.wires - input_bits) as usize];
    let mut reader = Reader { input_bits, renumbered, gates: Vec::new(), numbers: Vec::new() };
    for line in lines {
        reader.read_gate(line.text).map_err(|cause| line.error(cause))?;
    }
    let output_wires = (header.wires - header.output_bits..header.wires)
        .map(|wire| reader.get(wire).or(Err(header.outputs_line.error(Cause::OutputNotSet(wire)))))
        .collect::<Result<_, _>>()?;
    let Header { inputs, outputs, .. } = header;
    Ok(Bristol { inputs, outputs, input_bits, gates: reader.gates, output_wires })
}

/// A line that is not blank, and its number from 1.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    fn error(self, cause: Cause) -> BristolError {
        BristolError { line: self.number, cause }
    }

    /// A header's line, which should hold `expected`.
    fn numbers(self, expected: Cause) -> Result<Vec<u32>, BristolError> {
        let numbers = self.text.split_whitespace().map(number).collect::<Result<_, _>>();
        numbers.map_err(|cause| self.error(if cause == Cause::TooLarge { cause } else { expected }))
    }

    /// Bristol Fashion's count of values, and then their widths.
    fn widths(self, expected: Cause) -> Result<Vec<u32>, BristolError> {
        match self.numbers(expected)?.split_first() {
            Some((&count, widths)) if count as usize == widths.len() => Ok(widths.into()),
            _ => Err(self.error(expected)),
        }
    }
}

fn number(word: &str) -> Result<u32, Cause> {
    if !word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Cause::NotANumber);
    }
    word.parse().or(Err(Cause::TooLarge))
}

struct Header<'a> {
    first_line: Line<'a>,
    outputs_line: Line<'a>,
    gates: u32,
    wires: u32,
    inputs: Vec<usize>,
    outputs: Vec<usize>,
    /// Together, these two are at most `wires`.
    input_bits: u32,
    output_bits: u32,
}

impl<'a> Header<'a> {
    fn read(lines: &mut (impl Iterator<Item = Line<'a>> + Clone)) -> Result<Self, BristolError> {
        let first_line = lines.next().ok_or(BristolError { line: 1, cause: Cause::Empty })?;
        let [gates, wires] = first_line.numbers(Cause::Counts)?[..] else {
            return Err(first_line.error(Cause::Counts));
        };
        let second = lines.next().ok_or(first_line.error(Cause::CutHeader))?;
        let third = lines.clone().next().ok_or(second.error(Cause::CutHeader))?;

        // A second line such as `2 64 64` fits both formats, but in the old one a gate follows it.
        let (inputs, outputs, outputs_line) = if third.text.ends_with(char::is_alphabetic) {
            match second.numbers(Cause::OldWidths)?[..] {
                [first, 0, output] => (vec![first], vec![output], second),
                [first, other, output] => (vec![first, other], vec![output], second),
                _ => return Err(second.error(Cause::OldWidths)),
            }
        } else {
            lines.next();
            (second.widths(Cause::InputWidths)?, third.widths(Cause::OutputWidths)?, third)
        };

        let total = |widths: &[u32], room: u32| {
            let sum = widths.iter().try_fold(0_u32, |sum, &width| sum.checked_add(width));
            sum.filter(|&sum| sum <= room).ok_or(Cause::TooFewWires(wires))
        };
        let input_bits = total(&inputs, wires).map_err(|cause| second.error(cause))?;
        let output_bits =
            total(&outputs, wires - input_bits).map_err(|cause| outputs_line.error(cause))?;
        let [inputs, outputs] =
            [inputs, outputs].map(|widths| widths.iter().map(|&bits| bits as usize).collect());
        Ok(Self {
            first_line,
            outputs_line,
            gates,
            wires,
            inputs,
            outputs,
            input_bits,
            output_bits,
        })
    }

    /// Holds the counts to the file, before anything is sized by them.
    fn check_against(&self, gates: usize, text_len: usize) -> Result<(), BristolError> {
        if gates != self.gates as usize {
            return Err(self
                .first_line
                .error(Cause::GateCount { declared: self.gates, found: gates }));
        }
        if (self.wires - self.input_bits) as usize > text_len.max(1 << 16) {
            return Err(self.first_line.error(Cause::TooManyWires(self.wires)));
        }
        Ok(())
    }
}

struct Reader {
    input_bits: u32,
    /// For each wire after the inputs, its new number once it is set.
    renumbered: Vec<Option<u32>>,
    gates: Vec<Gate>,
    /// Those of the current line.
    numbers: Vec<u32>,
}

impl Reader {
    fn read_gate(&mut self, text: &str) -> Result<(), Cause> {
        const NAMES: [&str; 7] = ["XOR", "AND", "INV", "NOT", "EQ", "EQW", "MAND"];
        let mut words = text.split_whitespace();
        let last = words.next_back().unwrap_or_default();
        let name = NAMES.into_iter().find(|name| name.eq_ignore_ascii_case(last));
        let name = name.ok_or(Cause::UnknownGate)?;
        self.numbers.clear();
        for word in words {
            self.numbers.push(number(word)?);
        }

        let (gate, output) = match (name, &self.numbers[..]) {
            ("XOR", &[2, 1, a, b, to]) => (Gate::Xor(self.get(a)?, self.get(b)?), to),
            ("AND", &[2, 1, a, b, to]) => (Gate::And(self.get(a)?, self.get(b)?), to),
            ("INV" | "NOT", &[1, 1, a, to]) => (Gate::Not(self.get(a)?), to),
            ("EQW", &[1, 1, a, to]) => (Gate::Copy(self.get(a)?), to),
            ("EQ", &[1, 1, value @ (0 | 1), to]) => (Gate::Constant(value == 1), to),
            ("MAND", &[inputs, n @ 1..=u32::MAX, ref wires @ ..])
                if u64::from(inputs) == 2 * u64::from(n)
                    && wires.len() as u64 == 3 * u64::from(n) =>
            {
                // All left inputs, all right ones, and the outputs. None is set before all are read.
                let n = n as usize;
                let and = |i| {
                    Ok((Gate::And(self.get(wires[i])?, self.get(wires[n + i])?), wires[2 * n + i]))
                };
                let gates: Vec<_> = (0..n).map(and).collect::<Result<_, Cause>>()?;
                return gates.into_iter().try_for_each(|(gate, output)| self.set(output, gate));
            }
            _ => return Err(Cause::Shape(name)),
        };
        self.set(output, gate)
    }

    /// The new number of a wire that is set.
    fn get(&self, wire: u32) -> Result<u32, Cause> {
        let Some(index) = wire.checked_sub(self.input_bits) else { return Ok(wire) };
        self.renumbered
            .get(index as usize)
            .ok_or(Cause::OutOfRange(wire))?
            .ok_or(Cause::NotSet(wire))
    }

    fn set(&mut self, wire: u32, gate: Gate) -> Result<(), Cause> {
        let index = wire.checked_sub(self.input_bits).ok_or(Cause::SetsInput(wire))?;
        let entry = self.renumbered.get_mut(index as usize).ok_or(Cause::OutOfRange(wire))?;
        if entry.replace(self.input_bits + self.gates.len() as u32).is_some() {
            return Err(Cause::SetTwice(wire));
        }
        self.gates.push(gate);
        Ok(())
    }
}
