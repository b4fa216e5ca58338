//! The values inside a signer, from the `-trace` files. With them a failure names a step.

use mpcith::Scheme;
use serde_json::{Map, Value};

use crate::vectors;

/// What the one-tree traces call the values that FAEST's traces have too.
const SYNONYMS: [(&str, &str); 4] =
    [("root_seed", "root"), ("h_com", "hcom"), ("counter", "ctr"), ("deltas", "hidden")];

/// Our values, by name, in the order in which a signer computes them.
#[derive(Default)]
pub struct Steps(Vec<(String, Value)>);

impl Steps {
    /// Notes a number or a list.
    pub fn value(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        self.0.push((name.into(), value.into()));
        self
    }

    /// Notes strings of bytes.
    pub fn bytes(&mut self, values: &[(&str, &[u8])]) -> &mut Self {
        values.iter().fold(self, |steps, (name, bytes)| steps.value(name, hex::encode(bytes)))
    }
}

/// Another signer's values for one vector.
pub struct Trace {
    /// The name of the vector's scheme.
    pub scheme: String,
    /// The vector's number.
    pub count: usize,
    /// Entry `i` of an object `name` is here as `name/i`.
    values: Map<String, Value>,
}

impl Trace {
    /// The traces in a file of `../shared/vectors`, or none without that folder.
    pub fn all(file: &str) -> Vec<Self> {
        let text = vectors::file(file).unwrap_or_default();
        let documents = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
        // A file has a trace on each line, or one list of them.
        let traces = documents.map(Result::unwrap).flat_map(|document| match &document["traces"] {
            Value::Array(traces) => traces.clone(),
            _ => vec![document],
        });
        traces.map(Self::new).collect()
    }

    /// Those of one scheme.
    pub fn of(file: &str, scheme: Scheme) -> Vec<Self> {
        Self::all(file).into_iter().filter(|trace| trace.scheme == scheme.name()).collect()
    }

    fn new(trace: Value) -> Self {
        let mut values = Map::new();
        for (name, value) in trace.as_object().unwrap().clone() {
            match value {
                Value::Object(entries) => {
                    values.extend(entries.into_iter().map(|(i, v)| (format!("{name}/{i}"), v)));
                }
                value => values.extend([(name, value)]),
            }
        }
        let scheme = serde_json::from_value(values.remove("scheme").unwrap()).unwrap();
        let count = serde_json::from_value(values.remove("count").unwrap()).unwrap();
        Self { scheme, count, values }
    }

    /// The trace's own name for a value, if it has that value.
    fn key<'a>(&self, name: &'a str) -> Option<&'a str> {
        let synonyms = SYNONYMS.iter().filter(|(ours, _)| *ours == name).map(|(_, other)| *other);
        synonyms.chain([name]).find(|key| self.values.contains_key(*key))
    }

    /// A value that the trace must have.
    pub fn value(&self, name: &str) -> &Value {
        &self.values[self.key(name).unwrap_or_else(|| panic!("the trace has no {name}"))]
    }

    /// The same, for a string of bytes.
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        hex::decode(self.value(name).as_str().unwrap()).unwrap()
    }

    /// Fails at the first of `steps` that the trace lacks or has another value for.
    pub fn assert_same(&self, steps: &Steps) {
        steps.0.iter().for_each(|(name, ours)| self.assert_step(name, ours));
    }

    /// Fails at the first of `steps` that the trace has another value for, and then if the trace
    /// has a value that no step was compared with.
    pub fn assert_same_and_complete(&self, steps: &Steps) {
        let mut unused = self.values.clone();
        for (name, ours) in &steps.0 {
            if let Some(key) = self.key(name) {
                self.assert_step(name, ours);
                unused.remove(key);
            }
        }
        assert!(unused.is_empty(), "no step gives {:?}", unused.keys().collect::<Vec<_>>());
    }

    fn assert_step(&self, name: &str, ours: &Value) {
        let (count, theirs) = (self.count, self.value(name));
        assert!(ours == theirs, "count {count} leaves its trace at {name}: {ours} for {theirs}");
    }
}
