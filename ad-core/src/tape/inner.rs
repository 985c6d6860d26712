//! A derivative that is taken inside another.
//!
//! The inner function is recorded on the outer tape, from new leaves. A sweep of that segment then
//! computes with numbers that are on the tape themselves, so the outer derivative sees it as any
//! other code. Each sweep starts from its own leaves, so two perturbations cannot be confused.

use smallvec::SmallVec;

use super::curve::MOST;
use super::{Bend, CURVED, Given, Node, Slot, Smooth, recording};
use crate::RuleKind;
use crate::general::{Mode, product_or_zero};
use crate::rules::Product;

/// A float with its place on the tape.
pub(crate) type Traced = Smooth<Slot>;

impl Traced {
    fn is_nothing(self) -> bool {
        self.value == 0.0 && self.carried.is_zero()
    }

    /// The product, in which a zero wins.
    pub(super) fn scaled(self, by: Self) -> Self {
        Self::result::<Product, 2>(product_or_zero(self.value, by.value), [self, by])
    }
}

/// How a node changes with those that it is computed from, by their positions in the segment.
type Edges = SmallVec<[(usize, Traced); MOST]>;

/// The part of an inner function that lies between its inputs and its outputs.
pub(crate) struct Segment {
    start: usize,
    inputs: usize,
    /// Of each node after the inputs. One that is not on such a path has none.
    edges: Vec<Edges>,
    outputs: Vec<Slot>,
}

/// Enters an inner derivative of this mode, or leaves the last.
fn change_depth(mode: Option<RuleKind>) {
    recording(|tape| {
        match mode {
            Some(mode) => tape.inner.push(mode),
            None => _ = tape.inner.pop(),
        }
        CURVED.set(tape.order() > 1);
    });
}

/// Whether an inner derivative of this mode is being taken.
#[inline]
pub(crate) fn is_inside(mode: RuleKind) -> bool {
    CURVED.get() && recording(|tape| tape.inner.contains(&mode))
}

impl Segment {
    /// Records `evaluate`, which is given a leaf above each of `inputs`, and lists its outputs.
    pub(crate) fn record(
        mode: RuleKind,
        inputs: &[Slot],
        evaluate: impl FnOnce(&[Slot]) -> Vec<Slot>,
    ) -> Self {
        struct Leave;
        impl Drop for Leave {
            fn drop(&mut self) {
                change_depth(None);
            }
        }
        let (start, first_given, leaves): (_, _, Vec<_>) = recording(|tape| {
            (
                tape.nodes.len(),
                tape.given.len(),
                inputs.iter().map(|&input| tape.join(input, Slot::ZERO)).collect(),
            )
        });
        change_depth(Some(mode));
        let leave = Leave;
        let outputs = evaluate(&leaves);
        drop(leave);
        let mut segment = Self { start, inputs: inputs.len(), edges: Vec::new(), outputs };
        segment.find_edges(first_given);
        segment
    }

    fn position(&self, node: u32) -> Option<usize> {
        (node as usize).checked_sub(self.start)
    }

    fn find_edges(&mut self, first_given: usize) {
        type Copied = (Node, Option<Bend>);
        // A slope is recorded too, so the tape cannot stay borrowed.
        let (nodes, given, needed): (Vec<Copied>, _, _) = recording(|tape| {
            let (mut needed, own) = (Vec::new(), &tape.nodes[self.start..]);
            tape.mark_live(self.start, self.outputs.iter().copied(), &mut needed);
            for (i, node) in own.iter().enumerate().skip(self.inputs) {
                let mut parents = node.parents.into_iter().filter_map(|node| self.position(node));
                needed[i] &= parents.any(|parent| needed[parent]);
            }
            for step in tape.steps.iter().rev().take_while(|step| step.outputs.start >= self.start)
            {
                if step.outputs.clone().any(|node| needed[node - self.start]) {
                    super::refuse_second_order(step.name);
                }
            }
            let mut nodes: Vec<Copied> = own.iter().map(|&node| (node, None)).collect();
            for bend in tape.bends.iter().rev() {
                let Some(i) = self.position(bend.node) else { break };
                nodes[i].1 = Some(*bend);
            }
            let given = tape.given[first_given..].to_vec();
            if tape.inner.is_empty() {
                tape.bends.clear();
                tape.given.clear();
            }
            (nodes, given, needed)
        });
        let source = |node| self.position(node).filter(|&i| needed[i]);
        let edges = |(i, (node, bend)): (usize, &Copied)| match bend {
            _ if !needed[i] => Edges::new(),
            Some(bend) => (0..MOST)
                .filter_map(|k| Some((source(bend.operands[k].carried.node)?, bend.slope(k))))
                .collect(),
            None => (0..2)
                .filter_map(|k| Some((source(node.parents[k])?, node.weights[k].into())))
                .collect(),
        };
        let mut edges: Vec<_> = nodes.iter().enumerate().skip(self.inputs).map(edges).collect();
        let given = given.iter().filter_map(|own| Some((source(own.node)? - self.inputs, own)));
        given.clone().for_each(|(i, _)| edges[i].clear());
        for (i, Given { operand, slope, .. }) in given {
            edges[i]
                .extend(source(operand.node).map(|at| (at, slope.scaled(operand.factor.into()))));
        }
        self.edges = edges;
    }

    /// The outputs' derivatives along `direction`.
    pub(crate) fn forward(&self, direction: &[Traced]) -> Vec<Traced> {
        let mut tangents = direction.to_vec();
        for edges in &self.edges {
            let edges = edges.iter().filter(|edge| !tangents[edge.0].is_nothing());
            let terms = edges.map(|&(source, slope)| tangents[source].scaled(slope));
            tangents.push(terms.fold(0.0.into(), |sum, term| sum + term));
        }
        let slope = |output: &Slot| match self.position(output.node) {
            Some(i) => tangents[i].scaled(output.factor.into()),
            None => 0.0.into(),
        };
        self.outputs.iter().map(slope).collect()
    }

    /// The gradient of the inner product of the outputs with `seeds`.
    pub(crate) fn reverse(&self, seeds: &[Traced]) -> Vec<Traced> {
        let mut adjoints = vec![Traced::from(0.0); self.inputs + self.edges.len()];
        for (output, seed) in self.outputs.iter().zip(seeds) {
            if let Some(i) = self.position(output.node) {
                adjoints[i] = adjoints[i] + seed.scaled(output.factor.into());
            }
        }
        for edges in self.edges.iter().rev() {
            let Some(adjoint) = adjoints.pop().filter(|own| !own.is_nothing()) else { continue };
            for &(source, slope) in edges {
                adjoints[source] = adjoints[source] + adjoint.scaled(slope);
            }
        }
        adjoints
    }
}
