//! How a list came about.
//!
//! In a *traced* run of a statement, every list carries a digest of the operation that made it and
//! of that operation's inputs. A user's statement is traced in every run, by every role. A signature
//! scheme's is fixed, and never traced.
//!
//! The digests are a part of the proof format, and must never change.

use alloc::{boxed::Box, sync::Arc};

use mpcith_field::gf2::Field;
use mpcith_symmetric::keccak::{Mode, SingleHash};

use super::{Role, Values};

/// The bytes of the digest of an expression, and of a statement.
pub(crate) const DIGEST_LEN: usize = 64;

/// One traced call of [`constrain`](crate::Statement::constrain). It is known by an address, which
/// no other run can get while one of its lists is alive.
#[derive(Clone)]
pub(crate) struct Run(Arc<()>);

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// What a traced list knows of its origin.
#[derive(Clone)]
pub(crate) struct Expression {
    run: Run,
    pub digest: [u8; DIGEST_LEN],
    /// False if the list is empty, or made of constants and empty lists alone.
    pub involves_witness: bool,
}

/// Every operation that has a digest, with its arguments other than lists.
#[derive(Clone, Copy)]
pub(super) enum Operation<'a> {
    Constants { encodings: &'a [u8] },
    Add,
    Multiply,
    Pieces { starts: &'a [usize] },
    Concat,
    Transform { matrix: &'a [u8], width: usize },
    Gadget { name: &'a str },
}

impl Operation<'_> {
    /// The expression of a result of `len` values, if the `inputs` are traced.
    ///
    /// # Panics
    /// If they are from different runs.
    #[inline]
    pub(super) fn on(self, inputs: &[&Values], len: usize) -> Option<Box<Expression>> {
        let run = inputs[0].run();
        inputs[1..].iter().for_each(|input| input.assert_from(run));
        run.map(|run| self.hash(run, inputs, len))
    }

    /// SHAKE256 of five lengths, the numbers, the digests of the inputs, the name and the data.
    fn hash(self, run: &Run, inputs: &[&Values], len: usize) -> Box<Expression> {
        let (name, numbers, data): (&str, &[usize], &[u8]) = match self {
            Self::Constants { encodings } => ("constants", &[], encodings),
            Self::Add => ("add", &[], &[]),
            Self::Multiply => ("multiply", &[], &[]),
            Self::Pieces { starts } => ("pieces", starts, &[]),
            Self::Concat => ("concat", &[], &[]),
            Self::Transform { matrix, width } => ("transform", &[width], matrix),
            Self::Gadget { name } => (name, &[], &[]),
        };
        let mut hash = SingleHash::new(Mode::SHAKE256);
        let lengths = [name.len(), inputs.len(), numbers.len(), data.len(), len];
        for &number in lengths.iter().chain(numbers) {
            hash.absorb(&(number as u64).to_le_bytes());
        }
        let mut involves_witness = false;
        for input in inputs.iter().filter_map(|input| input.expression()) {
            hash.absorb(&input.digest);
            involves_witness |= input.involves_witness && len > 0;
        }
        let mut digest = [0; DIGEST_LEN];
        hash.absorb(name.as_bytes()).absorb(data).finish(&mut digest);
        Box::new(Expression { run: run.clone(), digest, involves_witness })
    }
}

impl Values {
    /// These values as the witness of a new traced run. Its digest is zeros, which no hash gives.
    pub(crate) fn traced_as_witness(self) -> Self {
        let (run, digest) = (Run(Arc::new(())), [0; DIGEST_LEN]);
        self.with_expression(Some(Box::new(Expression { run, digest, involves_witness: true })))
    }

    /// Public constants, from their encodings, for a run that may be traced.
    pub(crate) fn constants(field: Field, role: Role, run: Option<&Run>, encodings: &[u8]) -> Self {
        let constants = Self::of_degree_0(field, role, encodings);
        let hash = |run| Operation::Constants { encodings }.hash(run, &[], constants.len);
        let expression = run.map(hash);
        constants.with_expression(expression)
    }

    /// A hasher's list that stands for the `len` constraints of the gadget `name` on these values.
    pub(crate) fn stand_in(&self, name: &str, degree: usize, len: usize) -> Self {
        let expression = Operation::Gadget { name }.on(&[self], len);
        Self::zeroed(self.field, Role::Hasher, degree, len).with_expression(expression)
    }

    /// A copy that is in no traced run.
    pub(crate) fn untraced(&self) -> Self {
        self.clone().with_expression(None)
    }

    #[inline]
    pub(super) fn with_expression(mut self, expression: Option<Box<Expression>>) -> Self {
        self.expression = expression;
        self
    }

    #[inline]
    pub(crate) fn expression(&self) -> Option<&Expression> {
        self.expression.as_deref()
    }

    #[inline]
    pub(crate) fn run(&self) -> Option<&Run> {
        self.expression().map(|expression| &expression.run)
    }

    /// Another run has other commitments under the same digests, so its lists are refused.
    #[inline]
    pub(crate) fn assert_from(&self, run: Option<&Run>) {
        assert!(self.run() == run, "a list was kept from another call of `constrain`");
    }

    /// For the operations that only signature schemes and gadgets use, which have no digest.
    #[inline]
    pub(super) fn assert_untraced(&self) {
        assert!(self.expression.is_none(), "this operation is not in the public interface");
    }
}
