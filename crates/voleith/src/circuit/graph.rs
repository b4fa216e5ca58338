//! What a builder records: every operation, in order, before anything is committed to or dropped.

use alloc::{collections::BTreeMap, vec::Vec};

use mpcith_field::gf2::{Element, Field};

use super::error::{Error, MAX_CONSTRAINTS, MAX_WITNESS_LEN, ValueKind};
use super::layout::Layout;

/// The place of a node in [`Graph::nodes`].
pub type Id = u32;

/// The constants that every graph starts with: 0, 1 and the field's `x`.
pub const ZERO: Id = 0;
pub const ONE: Id = 1;
pub const X: Id = 2;

/// A function of the lowest byte of a value, which only the witness needs.
#[derive(Clone, Copy)]
pub enum ByteFunction {
    /// `a^-1` in the AES field.
    Inverse,
    /// `a^-17`, which lies in GF(16).
    InverseNorm,
}

/// An operation. Its operands come before it.
#[derive(Clone, Copy)]
pub enum Gate {
    /// An entry of [`Graph::constants`].
    Constant(u32),
    /// A bit of the joined public inputs.
    Public(u32),
    /// A bit of the joined secret inputs.
    Secret(u32),
    Add(Id, Id),
    Mul(Id, Id),
    /// A witness bit that a constraint holds equal to this bit.
    Commit(Id),
    /// A witness bit that an honest prover takes from this place in a value. Nothing constrains it.
    Hint(Id, u8),
    /// Only a hint may read the result.
    Apply(Id, ByteFunction),
    /// A gadget's constraint, which honest hints always meet.
    Constrain(Id),
    /// A constraint that the inputs may fail, with an entry of [`Graph::names`].
    Require(Id, u32),
    /// A constraint that this is a bit of the joined outputs.
    Output(Id, u32),
}

#[derive(Clone, Copy)]
pub struct Node {
    pub gate: Gate,
    /// The degree in the witness if the builder commits to nothing by itself. It stops at 255.
    pub degree: u8,
    /// Whether the value is 0 or 1 for every witness.
    pub is_bit: bool,
}

pub struct Graph {
    pub field: Field,
    /// The highest degree that a constraint may have.
    pub degree_limit: u8,
    pub nodes: Vec<Node>,
    pub constants: Vec<Element>,
    pub names: Vec<&'static str>,
    pub public: Layout,
    pub secret: Layout,
    pub outputs: Layout,
    /// The first mistake. Operators cannot return one, so it waits for the circuit to be finished.
    pub error: Option<Error>,
    node_of_constant: BTreeMap<Vec<u8>, Id>,
    reserved_bits: usize,
    constraints: usize,
}

impl Graph {
    pub fn new(field: Field) -> Self {
        let mut graph = Self {
            field,
            degree_limit: 2,
            nodes: Vec::new(),
            constants: Vec::new(),
            names: Vec::new(),
            public: Layout::new(ValueKind::Public),
            secret: Layout::new(ValueKind::Secret),
            outputs: Layout::new(ValueKind::Output),
            error: None,
            node_of_constant: BTreeMap::new(),
            reserved_bits: 0,
            constraints: 0,
        };
        let first = [0, 1, 2].map(|byte| graph.constant(field.decode(&[byte])));
        debug_assert_eq!(first, [ZERO, ONE, X]);
        graph
    }

    pub fn node(&self, id: Id) -> Node {
        self.nodes[id as usize]
    }

    /// Spoils the circuit. From here on nothing is recorded.
    pub fn fail(&mut self, error: Error) -> Error {
        self.error.get_or_insert(error);
        error
    }

    /// Counts witness bits before their wires are made, so that too many are refused at once.
    pub fn reserve(&mut self, bits: usize) -> Result<(), Error> {
        self.reserved_bits = self.reserved_bits.saturating_add(bits);
        if self.reserved_bits > 8 * MAX_WITNESS_LEN {
            return Err(self.fail(Error::WitnessLimit));
        }
        Ok(())
    }

    pub fn constant(&mut self, value: Element) -> Id {
        let encoding = self.field.encode(&value);
        if self.field.decode(encoding) != value {
            self.fail(Error::OtherField);
        }
        if let Some(&id) = self.node_of_constant.get(encoding) {
            return id;
        }
        let id = self.push(Gate::Constant(self.constants.len() as u32));
        self.node_of_constant.insert(encoding.into(), id);
        self.constants.push(value);
        id
    }

    /// Records `gate`, unless its result is a node that exists.
    pub fn push(&mut self, gate: Gate) -> Id {
        let (degree, is_bit) = match gate {
            _ if self.error.is_some() => return ZERO,
            Gate::Add(ZERO, a) | Gate::Add(a, ZERO) | Gate::Mul(ONE, a) | Gate::Mul(a, ONE) => {
                return a;
            }
            Gate::Mul(ZERO, _) | Gate::Mul(_, ZERO) => return ZERO,
            Gate::Add(a, b) if a == b => return ZERO,
            Gate::Mul(a, b) if a == b && self.node(a).is_bit => return a,
            Gate::Commit(a) if self.node(a).degree <= 1 => return a,

            Gate::Constant(index) => (0, index <= ONE),
            Gate::Public(_) => (0, true),
            Gate::Secret(_) | Gate::Commit(_) | Gate::Hint(..) => (1, true),
            Gate::Add(a, b) => {
                let (a, b) = (self.node(a), self.node(b));
                (a.degree.max(b.degree), a.is_bit && b.is_bit)
            }
            Gate::Mul(a, b) => {
                let (a, b) = (self.node(a), self.node(b));
                (a.degree.saturating_add(b.degree), a.is_bit && b.is_bit)
            }
            Gate::Apply(..) => (u8::MAX, false),
            Gate::Constrain(_) | Gate::Require(..) | Gate::Output(..) => {
                self.constraints += 1;
                if self.constraints > MAX_CONSTRAINTS {
                    self.fail(Error::ConstraintLimit);
                }
                (0, false)
            }
        };
        let id = self.nodes.len() as Id;
        if id == Id::MAX - 1 {
            self.fail(Error::WireLimit);
        }
        self.nodes.push(Node { gate, degree, is_bit });
        id
    }
}
