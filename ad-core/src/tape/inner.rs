//! A derivative that is taken inside another.
//!
//! The inner function is recorded on the outer tape, from new leaves. A sweep of that segment then
//! computes with numbers that are on the tape themselves, so the outer derivative sees it as any
//! other code. Each sweep starts from its own leaves, so two perturbations cannot be confused.

use smallvec::SmallVec;

use super::curve::MOST;
use super::{Bend, CURVED, Detail, Node, Operand, RECORDING, Slot, Smooth};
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

fn set_detail(detail: Detail) -> Detail {
    CURVED.set(detail == Detail::Curvature);
    RECORDING.with_borrow_mut(|tape| std::mem::replace(&mut tape.detail, detail))
}

impl Segment {
    /// Records `evaluate`, which is given a leaf above each of `inputs`, and lists its outputs.
    pub(crate) fn record(inputs: &[Slot], evaluate: impl FnOnce(&[Slot]) -> Vec<Slot>) -> Self {
        struct Restore(Detail);
        impl Drop for Restore {
            fn drop(&mut self) {
                set_detail(self.0);
            }
        }
        let (start, leaves): (_, Vec<_>) = RECORDING.with_borrow_mut(|tape| {
            (tape.nodes.len(), inputs.iter().map(|&input| tape.join(input, Slot::ZERO)).collect())
        });
        let outer = Restore(set_detail(Detail::Curvature));
        let outputs = evaluate(&leaves);
        drop(outer);
        let mut segment = Self { start, inputs: inputs.len(), edges: Vec::new(), outputs };
        segment.find_edges();
        segment
    }

    fn position(&self, node: u32) -> Option<usize> {
        (node as usize).checked_sub(self.start)
    }

    fn find_edges(&mut self) {
        type Copied = (Node, Option<(Bend, SmallVec<[Operand; MOST]>)>);
        // A slope is recorded too, so the tape cannot stay borrowed.
        let (nodes, needed): (Vec<Copied>, _) = RECORDING.with_borrow(|tape| {
            let (mut needed, own) = (Vec::new(), &tape.nodes[self.start..]);
            tape.mark_live(self.start, self.outputs.iter().copied(), &mut needed);
            for (i, node) in own.iter().enumerate().skip(self.inputs) {
                let mut parents = node.parents.into_iter().filter_map(|node| self.position(node));
                needed[i] &= parents.any(|parent| needed[parent]);
            }
            for step in tape.steps.iter().rev().take_while(|step| step.outputs.start >= self.start)
            {
                if step.outputs.clone().any(|node| needed[node - self.start]) {
                    step.refuse_second_order();
                }
            }
            let mut nodes: Vec<Copied> = own.iter().map(|&node| (node, None)).collect();
            for bend in tape.bends.iter().rev() {
                let Some(i) = self.position(bend.node) else { break };
                nodes[i].1 = Some((*bend, SmallVec::from_slice(tape.operands_of(bend))));
            }
            (nodes, needed)
        });
        let source = |node| self.position(node).filter(|&i| needed[i]);
        let edges = |(i, (node, bend)): (usize, &Copied)| match bend {
            _ if !needed[i] => Edges::new(),
            Some((bend, operands)) => (0..operands.len())
                .filter_map(|k| Some((source(operands[k].node)?, bend.slope(operands, k))))
                .collect(),
            None => (0..2)
                .filter_map(|k| Some((source(node.parents[k])?, node.weights[k].into())))
                .collect(),
        };
        self.edges = nodes.iter().enumerate().skip(self.inputs).map(edges).collect();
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
