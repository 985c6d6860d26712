//! A tree that has been checked, with its parameters in one list.

use std::sync::Arc;

use ad::kernel::Function;

use super::branch::{Branch, IntoBranch, Kind};
use crate::error::{Result, fail};
use crate::method::Value;
use crate::wgsl::Ty;
use crate::{Error, Gpu, GpuArray, Method};

/// Methods in choices and sequences, which become one kernel with a `switch` for each choice.
///
/// A method's parameters with no name make it one of two kinds. A *point map* takes 2 floats and
/// returns 2. A *shader* takes 5, a point and a colour, and returns 3.
#[derive(Debug, Clone, ad::Differentiable)]
#[ad(constant)]
pub struct Tree {
    pub(super) program: Arc<Program>,
    values: Vec<Value>,
    names: Vec<Name>,
}

/// All that the shaders depend on. Children come before their parents, so the root is last.
#[derive(Debug, Default)]
pub(super) struct Program {
    pub(super) nodes: Vec<Node>,
}

#[derive(Debug)]
pub(super) enum Node {
    /// A kernel, where each float of its arguments comes from, and what it changes of the state.
    Method(&'static Function, Vec<Argument>, std::ops::Range<usize>),
    Sequence(Vec<usize>),
    /// The children, and the least of the 2³² draws that picks each.
    Choice(Vec<(usize, u32)>),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Argument {
    /// Of the point's two floats, and then the colour's three.
    State(usize),
    Parameter(usize),
}

/// A named parameter of one method.
#[derive(Debug, Clone)]
struct Name {
    label: String,
    /// The count of the methods up to this one.
    method: usize,
    parameter: &'static str,
    position: usize,
}

#[derive(Default)]
struct Builder {
    nodes: Vec<Node>,
    values: Vec<Value>,
    names: Vec<Name>,
    methods: usize,
}

impl Tree {
    /// Checks a tree. `((f.chance(0.3), g.chance(0.7)), h)` is `f` or `g`, and then `h`.
    ///
    /// # Errors
    /// If the probabilities of a choice do not sum to 1, or a method is of neither kind.
    pub fn new(root: impl IntoBranch) -> std::result::Result<Self, Error> {
        let mut builder = Builder::default();
        builder.list(vec![root.into_branch()])?;
        let Builder { nodes, values, names, .. } = builder;
        Ok(Self { program: Arc::new(Program { nodes }), values, names })
    }

    /// The present values of the methods' named parameters, as a vector for
    /// [`render`](GpuArray::render). They are in the order in which they are written and declared,
    /// and an input is there once.
    pub fn parameters(&self, gpu: &Gpu) -> GpuArray {
        gpu.upload(&self.values.iter().map(Value::get).collect::<Vec<_>>(), &[self.values.len()])
    }

    pub(super) fn parameter_count(&self) -> usize {
        self.values.len()
    }

    /// Where a parameter is in that vector. `name` is its own, `label.name`, or an input's.
    ///
    /// # Errors
    /// If nothing has the name, or two methods do.
    pub fn position(&self, name: &str) -> std::result::Result<usize, Error> {
        let is_input = |own: &Name| match &self.values[own.position] {
            Value::Shared(input) => input.name() == name,
            Value::Fixed(_) => false,
        };
        let is_meant = |own: &&Name| {
            own.parameter == name
                || name.rsplit_once('.') == Some((&own.label, own.parameter))
                || is_input(own)
        };
        let mut found = self.names.iter().filter(is_meant);
        let Some(first) = found.next() else {
            fail!(Name, "no parameter or input is named `{name}`")
        };
        let is_same = |own: &Name| is_input(first) && own.position == first.position;
        if let Some(second) = found.find(|own| !is_same(own)) {
            let [a, b] =
                [first, second].map(|own| format!("`{}` (method {})", own.label, own.method));
            fail!(
                Name,
                "both {a} and {b} have `{name}`; write `label.{}`, and if two labels are the same, \
                 change one with `labelled`",
                first.parameter
            );
        }
        Ok(first.position)
    }

    /// Gives a parameter a new value, or the input that it has.
    ///
    /// # Errors
    /// As for [`position`](Self::position).
    pub fn set(&mut self, name: &str, value: f32) -> std::result::Result<(), Error> {
        let position = self.position(name)?;
        match &mut self.values[position] {
            Value::Fixed(own) => *own = value,
            Value::Shared(input) => input.set(value),
        }
        Ok(())
    }
}

impl Builder {
    /// Each of these gives the position of its node.
    fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn list(&mut self, members: Vec<Branch>) -> Result<usize> {
        let probabilities: Vec<_> =
            members.iter().filter_map(|member| member.probability).collect();
        let mut add = |member: Branch| match member.kind {
            Kind::Method(method) => self.method(method),
            Kind::List(members) => self.list(members),
        };
        let children = members.into_iter().map(&mut add).collect::<Result<Vec<_>>>()?;
        if probabilities.is_empty() {
            return Ok(self.add(Node::Sequence(children)));
        }
        let (given, all, total) =
            (probabilities.len(), children.len(), probabilities.iter().sum::<f64>());
        if given != all {
            fail!(
                Probability,
                "{given} of a list's {all} members have a probability; give all one, or none"
            );
        }
        if let Some(bad) = probabilities.iter().find(|own| !(0.0..=1.0).contains(*own)) {
            fail!(Probability, "the probability {bad} is not between 0 and 1");
        }
        if (total - 1.0).abs() > 1e-6 {
            fail!(Probability, "the probabilities {probabilities:?} sum to {total}, not to 1");
        }
        let (mut cases, mut before) = (Vec::new(), 0.0);
        for (child, probability) in
            children.into_iter().zip(probabilities).filter(|own| own.1 > 0.0)
        {
            cases.push((child, (before / total * 2_f64.powi(32)) as u32));
            before += probability;
        }
        Ok(self.add(Node::Choice(cases)))
    }

    fn method(&mut self, Method { function, label, values }: Method) -> Result<usize> {
        self.methods += 1;
        let (mut arguments, mut taken) = (Vec::new(), 0);
        let types = Ty::of_parameters(function)?;
        for ((parameter, ty), value) in function.parameters.iter().zip(&types).zip(values) {
            let (Some((parameter, _)), Some(value)) = (parameter.named, value) else {
                let width = ty.scalars().len();
                arguments.extend((taken..taken + width).map(Argument::State));
                taken += width;
                continue;
            };
            let shared = self.values.iter().position(|own| own.is_same_input(&value));
            let position = shared.unwrap_or_else(|| {
                self.values.push(value);
                self.values.len() - 1
            });
            self.names.push(Name {
                label: label.clone(),
                method: self.methods,
                parameter,
                position,
            });
            arguments.push(Argument::Parameter(position));
        }
        let has_only_floats = types.iter().all(|ty| ty.width().is_some());
        let changed = match (has_only_floats, taken, Ty::of(function.result)?.width()) {
            (true, 2, Some(2)) => 0..2,
            (true, 5, Some(3)) => 2..5,
            _ => fail!(
                Kernel,
                "`{label}` is neither a point map, from 2 floats to 2, nor a shader, from 5 to 3; \
                 give its other parameters defaults"
            ),
        };
        Ok(self.add(Node::Method(function, arguments, changed)))
    }
}

impl Program {
    /// Equal for two programs only if their shaders are.
    pub(super) fn key(&self) -> Vec<usize> {
        let mut key = Vec::new();
        for node in &self.nodes {
            match node {
                Node::Method(function, arguments, _) => {
                    key.extend([0, std::ptr::from_ref(*function).addr()]);
                    key.extend(
                        arguments.iter().map(|(Argument::State(i) | Argument::Parameter(i))| i),
                    );
                }
                Node::Sequence(children) => key.extend([1, children.len()].iter().chain(children)),
                Node::Choice(cases) => {
                    key.extend([2, cases.len()]);
                    key.extend(cases.iter().flat_map(|&(child, least)| [child, least as usize]));
                }
            }
        }
        key
    }
}
