//! From the recorded graph to two tapes: one that makes the witness, and one of the constraints.
//!
//! Both come from one pass over the same nodes. A witness bit is only ever made by
//! [`Lowering::take_bit`], so the two agree on what each bit is.
//!
//! Where this pass commits is part of the format:
//! - A product that reaches the limit of the degree is committed to if something multiplies it again.
//! - If a product would pass the limit, its higher factor is committed to first, the left one of two
//!   equal ones; and then the other, if need be.
//! - A secret or a hint enters the witness where a constraint first reads it. If it is itself an
//!   output, it is public and takes no room.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use mpcith_symmetric::keccak::{Mode, SingleHash};

use super::Circuit;
use super::error::{Error, MAX_CONSTRAINTS, MAX_WITNESS_LEN};
use super::graph::{ByteFunction, Gate, Graph, Id, X};
use super::tape::{Draft, NONE, Op};

/// What the constraints do with a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Nothing,
    Read,
    /// It is, or is a term of, a factor in a product of secrets.
    Multiplied,
}

struct Lowering<'a> {
    graph: &'a Graph,
    witness: Draft,
    constraints: Draft,
    /// Each node's wire on the witness tape.
    values: Vec<u32>,
    /// Each node's wire among the constraints.
    polynomials: Vec<u32>,
    /// For the nodes that are outputs, their places among the public bits.
    revealed: BTreeMap<Id, u32>,
    witness_bits: u32,
}

pub fn lower(graph: Graph) -> Result<Circuit, Error> {
    if let Some(error) = graph.error {
        return Err(error);
    }
    graph.public.bits.checked_add(graph.outputs.bits).ok_or(Error::WireLimit)?;
    let revealed = graph.nodes.iter().filter_map(|node| match node.gate {
        Gate::Output(id, place) => Some((id, graph.public.bits + place)),
        _ => None,
    });
    let mut lowering = Lowering {
        graph: &graph,
        witness: Draft::default(),
        constraints: Draft::default(),
        values: vec![NONE; graph.nodes.len()],
        polynomials: vec![NONE; graph.nodes.len()],
        revealed: revealed.collect(),
        witness_bits: 0,
    };
    for (id, usage) in (0..).zip(uses(&graph)) {
        lowering.evaluate(id)?;
        lowering.constrain(id, usage)?;
    }
    let Lowering { witness, constraints, witness_bits, .. } = lowering;

    let checked = constraints.steps.iter().filter(|step| matches!(step.op, Op::Commit | Op::Zero));
    let (count, degree) = checked
        .fold((0, 2), |(count, degree), step| (count + 1, constraints.degree(step.a).max(degree)));
    if count > MAX_CONSTRAINTS {
        return Err(Error::ConstraintLimit);
    }
    let digest = digest(&graph, &constraints);
    let Graph { field, constants, names, public, secret, outputs, .. } = graph;
    Ok(Circuit {
        field,
        constants: field.encode_all(constants),
        names,
        public,
        secret,
        outputs,
        witness: witness.finish()?,
        constraints: constraints.finish()?,
        witness_bits: witness_bits as usize,
        degree: degree.into(),
        digest,
    })
}

fn uses(graph: &Graph) -> Vec<Use> {
    let mut uses = vec![Use::Nothing; graph.nodes.len()];
    for (id, node) in graph.nodes.iter().enumerate().rev() {
        let own = uses[id];
        let mut mark = |id: Id, usage: Use| uses[id as usize] = usage.max(uses[id as usize]);
        match node.gate {
            Gate::Constrain(a) | Gate::Require(a, _) | Gate::Output(a, _) => mark(a, Use::Read),
            _ if own == Use::Nothing => {}
            Gate::Commit(a) => mark(a, Use::Read),
            Gate::Mul(a, b) if graph.node(a).degree > 0 && graph.node(b).degree > 0 => {
                mark(a, Use::Multiplied);
                mark(b, Use::Multiplied);
            }
            Gate::Add(a, b) | Gate::Mul(a, b) => {
                mark(a, own);
                mark(b, own);
            }
            Gate::Constant(_) | Gate::Public(_) | Gate::Secret(_) | Gate::Hint(..) => {}
            Gate::Apply(..) => unreachable!("only a hint reads the result of a function"),
        }
    }
    uses
}

/// The witness tape.
impl Lowering<'_> {
    fn evaluate(&mut self, id: Id) -> Result<(), Error> {
        let node = self.graph.node(id);
        let (op, a, b) = match node.gate {
            Gate::Constant(_) | Gate::Public(_) | Gate::Secret(_) | Gate::Constrain(_) => {
                return Ok(());
            }
            Gate::Commit(a) => {
                self.values[id as usize] = self.value(a)?;
                return Ok(());
            }
            Gate::Add(a, b) => (Op::Add, a, self.value(b)?),
            Gate::Mul(a, b) => (if node.is_bit { Op::And } else { Op::Mul }, a, self.value(b)?),
            Gate::Hint(a, bit) => (Op::Extract, a, bit.into()),
            Gate::Apply(a, ByteFunction::Inverse) => (Op::Inverse, a, 0),
            Gate::Apply(a, ByteFunction::InverseNorm) => (Op::InverseNorm, a, 0),
            Gate::Require(a, name) => (Op::Zero, a, name),
            Gate::Output(a, place) => (Op::Output, a, place),
        };
        let a = self.value(a)?;
        self.values[id as usize] = self.witness.push(op, 0, a, b)?;
        Ok(())
    }

    /// Inputs and constants are loaded where they are first read, so that few wires are live.
    fn value(&mut self, id: Id) -> Result<u32, Error> {
        if self.values[id as usize] == NONE {
            let (op, index) = match self.graph.node(id).gate {
                Gate::Constant(index) => (Op::Constant, index),
                Gate::Public(place) => (Op::Public, place),
                Gate::Secret(place) => (Op::Secret, place),
                _ => unreachable!("an operand comes before its reader"),
            };
            self.values[id as usize] = self.witness.push(op, 0, 0, index)?;
        }
        Ok(self.values[id as usize])
    }
}

/// The tape of constraints.
impl Lowering<'_> {
    fn constrain(&mut self, id: Id, usage: Use) -> Result<(), Error> {
        match self.graph.node(id).gate {
            Gate::Constrain(a) | Gate::Require(a, _) => {
                let a = self.polynomial(a)?;
                self.require_zero(a)?;
            }
            Gate::Output(a, place) => {
                let a = self.polynomial(a)?;
                let claimed =
                    self.constraints.push(Op::Public, 0, 0, self.graph.public.bits + place)?;
                let difference = self.add(a, claimed)?;
                self.require_zero(difference)?;
            }
            _ if usage == Use::Nothing => {}
            Gate::Add(a, b) => {
                let (a, b) = (self.polynomial(a)?, self.polynomial(b)?);
                self.polynomials[id as usize] = self.add(a, b)?;
            }
            Gate::Mul(a, b) => {
                let limit = self.graph.degree_limit;
                while self.degree(a)? + self.degree(b)? > limit {
                    let higher = if self.degree(a)? >= self.degree(b)? { a } else { b };
                    self.commit(higher)?;
                }
                let (a, b) = (self.polynomial(a)?, self.polynomial(b)?);
                self.polynomials[id as usize] = self.mul(a, b)?;
                if usage == Use::Multiplied && self.degree(id)? == limit {
                    self.commit(id)?;
                }
            }
            Gate::Commit(a) => {
                self.commit(a)?;
                self.polynomials[id as usize] = self.polynomial(a)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// As [`Self::value`], where hints are inputs too.
    fn polynomial(&mut self, id: Id) -> Result<u32, Error> {
        if self.polynomials[id as usize] == NONE {
            let gate = self.graph.node(id).gate;
            self.polynomials[id as usize] = match (gate, self.revealed.get(&id).copied()) {
                (Gate::Constant(index), _) => self.constraints.push(Op::Constant, 0, 0, index)?,
                (Gate::Public(place), _) | (Gate::Secret(_) | Gate::Hint(..), Some(place)) => {
                    self.constraints.push(Op::Public, 0, 0, place)?
                }
                (Gate::Secret(_) | Gate::Hint(..), None) => {
                    let value = self.value(id)?;
                    self.take_bit(value, Op::Witness, 0)?
                }
                _ => unreachable!("an operand comes before its reader"),
            };
        }
        Ok(self.polynomials[id as usize])
    }

    fn degree(&mut self, id: Id) -> Result<u8, Error> {
        let polynomial = self.polynomial(id)?;
        Ok(self.constraints.degree(polynomial))
    }

    /// From here on the node has degree 1 at most: it is witness bits, constrained to what it was.
    fn commit(&mut self, id: Id) -> Result<(), Error> {
        if self.degree(id)? <= 1 {
            return Ok(());
        }
        let (value, polynomial) = (self.value(id)?, self.polynomial(id)?);
        self.polynomials[id as usize] = if self.graph.node(id).is_bit {
            self.take_bit(value, Op::Commit, polynomial)?
        } else {
            let packed = self.take_element(value)?;
            let difference = self.add(packed, polynomial)?;
            self.require_zero(difference)?;
            packed
        };
        Ok(())
    }

    /// Puts λ bits into the witness, the highest first, and gives the element that they make.
    fn take_element(&mut self, value: u32) -> Result<u32, Error> {
        let (x, mut packed) = (self.polynomial(X)?, NONE);
        for index in (0..8 * self.graph.field.size() as u32).rev() {
            let bit = self.witness.push(Op::Extract, 0, value, index)?;
            let bit = self.take_bit(bit, Op::Witness, 0)?;
            packed = match packed {
                NONE => bit,
                _ => self.mul(packed, x).and_then(|shifted| self.add(shifted, bit))?,
            };
        }
        Ok(packed)
    }

    /// The next witness bit: one tape stores `value` there, and the other reads it by `op`.
    fn take_bit(&mut self, value: u32, op: Op, operand: u32) -> Result<u32, Error> {
        if self.witness_bits as usize == 8 * MAX_WITNESS_LEN {
            return Err(Error::WitnessLimit);
        }
        self.witness.push(Op::Store, 0, value, self.witness_bits)?;
        self.witness_bits += 1;
        self.constraints.push(op, 1, operand, 0)
    }

    fn add(&mut self, a: u32, b: u32) -> Result<u32, Error> {
        let tape = &mut self.constraints;
        let (low, high) = if tape.degree(a) <= tape.degree(b) { (a, b) } else { (b, a) };
        tape.push(Op::Add, tape.degree(high), low, high)
    }

    fn mul(&mut self, a: u32, b: u32) -> Result<u32, Error> {
        let tape = &mut self.constraints;
        tape.push(Op::Mul, tape.degree(a) + tape.degree(b), a, b)
    }

    fn require_zero(&mut self, a: u32) -> Result<(), Error> {
        self.constraints.push(Op::Zero, 0, a, 0).map(drop)
    }
}

/// The hash of all that a verifier runs. It leaves out how the witness is made, and the slots.
fn digest(graph: &Graph, constraints: &Draft) -> [u8; 64] {
    let field = graph.field;
    let mut hash = SingleHash::new(Mode::SHAKE256);
    hash.absorb(b"mpcith circuit 1").absorb(&[field.size() as u8]);
    for widths in [&graph.public.widths, &graph.secret.widths, &graph.outputs.widths] {
        for &number in [widths.len()].iter().chain(widths) {
            hash.absorb(&(number as u64).to_le_bytes());
        }
    }
    let mut bytes = Vec::new();
    for steps in constraints.steps.chunks(1024) {
        bytes.clear();
        for step in steps {
            bytes.push(step.op as u8);
            match step.op {
                Op::Constant => bytes.extend(field.encode(&graph.constants[step.b as usize])),
                _ => bytes.extend([step.a, step.b].map(u32::to_le_bytes).as_flattened()),
            }
        }
        hash.absorb(&bytes);
    }
    let mut digest = [0; 64];
    hash.finish(&mut digest);
    digest
}
