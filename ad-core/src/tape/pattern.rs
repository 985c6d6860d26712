//! Which entries of a Jacobian or a Hessian can be other than zero, from the tape's structure.
//!
//! Weights are ignored, so the pattern holds wherever the evaluation takes the same branches.

use std::ops::Range;

use super::{LinearTape, Slot};
use crate::sparse::Pattern;
use crate::{Error, memory};

const PATTERN: &str = "the sparsity pattern";

/// The buffers of a detection.
#[derive(Default)]
pub(crate) struct Detector {
    /// How often each node's inputs are asked for, up to 2.
    uses: Vec<u8>,
    /// For each node with 2 uses, its inputs' set. Sets that are equal are often shared.
    set_of: Vec<u32>,
    /// Each set's place in `members`. Set 0 is empty, and set `i + 1` has input `i` alone.
    sets: Vec<Range<usize>>,
    members: Vec<usize>,
    /// The last round in which each set, and each input, was seen.
    seen: [Vec<usize>; 2],
    round: usize,
    pending: Vec<u32>,
    parts: Vec<u32>,
}

impl Detector {
    /// Finds the sets of the nodes that are `wanted`.
    ///
    /// A node with one use gets no set: its user walks through it. So a sum of `n` terms takes
    /// `O(n)`, and not `O(n²)`.
    fn find_sets(
        &mut self,
        tape: &LinearTape,
        wanted: impl Iterator<Item = u32>,
    ) -> Result<(), Error> {
        let (count, first) = (tape.nodes.len(), tape.first());
        self.uses.clear();
        self.uses.resize(count, 0);
        self.uses[..first].fill(2);
        wanted.for_each(|node| self.uses[node as usize] = 2);
        for i in (first..count).rev() {
            for parent in tape.nodes[i].parents.map(|parent| parent as usize) {
                self.uses[parent] = (self.uses[parent] + self.uses[i].min(1)).min(2);
            }
        }
        self.members.clear();
        self.members.extend(0..tape.inputs);
        self.sets.clear();
        self.sets.extend((0..first).map(|set| set.saturating_sub(1)..set));
        self.set_of.clear();
        self.set_of.extend(0..first as u32);
        self.set_of.resize(count, 0);
        self.seen.iter_mut().for_each(|seen| seen.resize(count, 0));
        for i in first..count {
            if self.uses[i] == 2 {
                self.set_of[i] = self.gather(tape, i)?;
            }
        }
        Ok(())
    }

    fn gather(&mut self, tape: &LinearTape, node: usize) -> Result<u32, Error> {
        self.parts.clear();
        self.pending.clear();
        self.pending.extend(tape.nodes[node].parents);
        while let Some(node) = self.pending.pop().map(|node| node as usize) {
            match self.uses[node] {
                2 => self.parts.push(self.set_of[node]),
                _ => self.pending.extend(tape.nodes[node].parents),
            }
        }
        let start = self.members.len();
        self.unite_parts()?;
        let len = self.members.len() - start;
        if let Some(&same) = self.parts.iter().find(|&&set| self.sets[set as usize].len() == len) {
            self.members.truncate(start);
            return Ok(same);
        }
        self.sets.push(start..start + len);
        Ok(self.sets.len() as u32 - 1)
    }

    /// Appends the union of `parts` to `members`, in order.
    fn unite_parts(&mut self) -> Result<(), Error> {
        self.round += 1;
        let ([sets, inputs], start) = (&mut self.seen, self.members.len());
        for set in self.parts.iter().map(|&set| set as usize) {
            if std::mem::replace(&mut sets[set], self.round) == self.round {
                continue;
            }
            memory::grow(&mut self.members, self.sets[set].len(), PATTERN)?;
            for at in self.sets[set].clone() {
                let input = self.members[at];
                if std::mem::replace(&mut inputs[input], self.round) != self.round {
                    self.members.push(input);
                }
            }
        }
        self.members[start..].sort_unstable();
        Ok(())
    }

    fn inputs_of(&self, node: u32) -> &[usize] {
        &self.members[self.sets[self.set_of[node as usize] as usize].clone()]
    }

    /// The pattern of the Jacobian of `outputs`.
    pub(crate) fn jacobian(
        &mut self,
        tape: &LinearTape,
        outputs: &[Slot],
        pattern: &mut Pattern,
    ) -> Result<(), Error> {
        self.find_sets(tape, outputs.iter().map(|output| output.node))?;
        let entries = outputs.iter().map(|output| self.inputs_of(output.node).len()).sum();
        pattern.start(tape.inputs, entries)?;
        outputs.iter().try_for_each(|output| pattern.push_row(self.inputs_of(output.node)))
    }

    /// The pattern of the Hessian of `output`.
    pub(crate) fn hessian(
        &mut self,
        tape: &LinearTape,
        output: Slot,
        pattern: &mut Pattern,
    ) -> Result<(), Error> {
        let (mut live, mut pairs) = (Vec::new(), Vec::new());
        tape.mark_live(0, [output].into_iter(), &mut live);
        for bend in tape.bends.iter().filter(|bend| live[bend.node as usize]) {
            let operands = tape.operands_of(bend);
            for (i, a) in operands.iter().enumerate() {
                let others = operands.iter().enumerate();
                let bent = others.filter(|(j, b)| (a.sources >> j | b.sources >> i) & 1 == 1);
                pairs.extend(bent.map(|(_, b)| (a.node, b.node)));
            }
        }
        self.find_sets(tape, pairs.iter().map(|pair| pair.0))?;
        let size = |node| self.inputs_of(node).len();
        let largest = pairs.iter().map(|&(a, b)| size(a).saturating_mul(size(b))).max();
        pattern.start(tape.inputs, largest.unwrap_or(0))?;

        // With the pairs as rows, the transpose lists the pairs of each input.
        let mut by_pair = Pattern::default();
        by_pair.start(tape.inputs, 0)?;
        pairs.iter().try_for_each(|pair| by_pair.push_row(self.inputs_of(pair.0)))?;
        let (by_input, end) = (by_pair.transposed(), self.members.len());
        for row in by_input.each_row() {
            self.parts.clear();
            self.parts.extend(row.iter().map(|&pair| self.set_of[pairs[pair].1 as usize]));
            self.unite_parts()?;
            pattern.push_row(&self.members[end..])?;
            self.members.truncate(end);
        }
        Ok(())
    }
}
