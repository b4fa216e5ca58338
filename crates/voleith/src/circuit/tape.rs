//! A flat list of steps over numbered slots, which is what a finished circuit runs.

use alloc::vec::Vec;

use super::error::Error;
use crate::MAX_DEGREE;

/// What a step does with its `a` and `b`. The numbers of the first seven are part of the format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Op {
    /// The sum of two wires, of which `a` has the lower degree, if either has.
    Add = 0,
    /// The product of two wires.
    Mul = 1,
    /// Constant number `b`.
    Constant = 2,
    /// Bit `b` of the public inputs and the outputs.
    Public = 3,

    /// Among the constraints: the next witness bit.
    Witness = 4,
    /// Among the constraints: the next witness bit, which must equal wire `a`.
    Commit = 5,
    /// Wire `a` must be zero. While the witness is made, `b` is the requirement's name.
    Zero = 6,

    /// The rest serve only to make the witness. Bit `b` of the secret inputs.
    Secret,
    /// The product of two bits.
    And,
    /// Bit `b` of wire `a`.
    Extract,
    /// See [`ByteFunction`](super::graph::ByteFunction).
    Inverse,
    InverseNorm,
    /// Wire `a` is bit `b` of the witness.
    Store,
    /// Wire `a` is bit `b` of the outputs.
    Output,
}

impl Op {
    /// How many of `a` and `b` are wires.
    fn operands(self) -> usize {
        match self {
            Self::Constant | Self::Public | Self::Witness | Self::Secret => 0,
            Self::Add | Self::Mul | Self::And => 2,
            _ => 1,
        }
    }

    /// Whether the step matters even if nothing reads its result.
    fn has_effect(self) -> bool {
        matches!(self, Self::Witness | Self::Commit | Self::Zero | Self::Store | Self::Output)
    }
}

/// In a [`Draft`], a wire is the number of the step that made it. In a [`Tape`] it is a slot.
#[derive(Clone, Copy)]
pub struct Step {
    pub op: Op,
    /// The degree of the result. A wire has one slot for each coefficient.
    pub degree: u8,
    /// The degrees of `a` and `b`, where they are wires.
    pub degrees: [u8; 2],
    pub to: u32,
    pub a: u32,
    pub b: u32,
}

/// No wire, or no slot yet.
pub const NONE: u32 = u32::MAX;

/// A tape that is being written.
#[derive(Default)]
pub struct Draft {
    pub steps: Vec<Step>,
}

pub struct Tape {
    pub steps: Vec<Step>,
    pub slots: usize,
}

impl Draft {
    /// Adds a step whose result has this degree, and gives its wire.
    pub fn push(&mut self, op: Op, degree: u8, a: u32, b: u32) -> Result<u32, Error> {
        let wire = self.steps.len() as u32;
        if wire == NONE {
            return Err(Error::WireLimit);
        }
        self.steps.push(Step { op, degree, degrees: [0; 2], to: NONE, a, b });
        Ok(wire)
    }

    pub fn degree(&self, wire: u32) -> u8 {
        self.steps[wire as usize].degree
    }

    /// Drops the steps that do not matter, and gives each wire slots that it has to itself from its
    /// step to its last reader. So a result never overlaps its operands.
    pub fn finish(self) -> Result<Tape, Error> {
        let (mut steps, mut slots) = (self.steps, Slots::default());
        // Going backwards, a wire is first met at its last reader, and last at its own step.
        for index in (0..steps.len()).rev() {
            let mut step = steps[index];
            if step.to == NONE {
                if !step.op.has_effect() {
                    continue;
                }
                step.to = slots.take(step.degree)?;
            }
            let operands = [&mut step.a, &mut step.b].into_iter().zip(&mut step.degrees);
            for (wire, degree) in operands.take(step.op.operands()) {
                let source = &mut steps[*wire as usize];
                if source.to == NONE {
                    source.to = slots.take(source.degree)?;
                }
                (*wire, *degree) = (source.to, source.degree);
            }
            slots.free[usize::from(step.degree)].push(step.to);
            steps[index] = step;
        }
        steps.retain(|step| step.to != NONE);
        steps.shrink_to_fit();
        Ok(Tape { steps, slots: slots.count as usize })
    }
}

#[derive(Default)]
struct Slots {
    count: u32,
    /// For each degree, the starts of runs that are not in use.
    free: [Vec<u32>; MAX_DEGREE + 1],
}

impl Slots {
    fn take(&mut self, degree: u8) -> Result<u32, Error> {
        if let Some(start) = self.free[usize::from(degree)].pop() {
            return Ok(start);
        }
        let start = self.count;
        self.count = start.checked_add(u32::from(degree) + 1).ok_or(Error::WireLimit)?;
        Ok(start)
    }
}
