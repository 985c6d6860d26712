//! The compiled functions that one recording calls, with the stack that they share.
#![allow(unsafe_code)]

use std::any::TypeId;

use super::records::{AnyRecords, Records};
use super::{Budget, Examination, verdict};
use crate::Tangent;
use crate::compiled::{Reverse, Stack};
use crate::custom::Tangents;
use crate::registry::ByType;
use crate::tape::Slot;

/// The bytes in a unit of a stack's height.
const WORD: usize = size_of::<u64>();

/// What is known of a function, with the types of its call.
#[derive(Default)]
struct Entry {
    /// Whether it can be a step with this evaluation's rules, once that has been asked.
    is_compiled: Option<bool>,
    budget: Budget,
    records: Option<Box<dyn AnyRecords>>,
}

/// How one call runs. Each number is the position of a function's entry.
#[derive(Clone, Copy)]
pub(super) enum Course {
    General,
    /// In the general tier, which had done this much work at its start.
    Measured(usize, i64),
    Step(usize),
}

/// A step: the position of its function's entry, and its own among that one's records.
#[derive(Clone, Copy)]
pub(crate) struct CallId(pub(super) usize, pub(super) usize);

/// The buffers, which the next recording uses again.
#[derive(Default)]
pub(crate) struct Calls {
    positions: ByType<TypeId, usize>,
    entries: Vec<Entry>,
    pub(super) stack: Stack,
    /// The bytes of the steps' records.
    pub(super) recorded: usize,
    /// The work that the steps stand for, less the nodes that they have added.
    correction: i64,
    /// The inputs and the shapes of the step that is being made.
    pub(super) inputs: Vec<Slot>,
    pub(super) shape: Vec<usize>,
}

// SAFETY: tangents that can be listed are plain numbers. What a record points to is on a shelf, and
// is followed only in a sweep, which runs beside that shelf.
unsafe impl Send for Calls {}

impl Calls {
    /// Starts a recording, whose tape may hold `limit` bytes.
    pub(crate) fn start(&mut self, limit: usize) {
        self.stack.start(limit);
        (self.recorded, self.correction) = (0, 0);
        for entry in &mut self.entries {
            (entry.is_compiled, entry.budget) = (None, Budget::default());
            entry.records.iter_mut().for_each(|records| records.start());
        }
    }

    /// What counts against that limit.
    pub(crate) fn bytes(&self) -> usize {
        self.stack.height() * WORD + self.recorded
    }

    /// Decides on a call, when the tape has this many nodes. `key` stands for the examination's
    /// types.
    #[inline]
    pub(super) fn course(&mut self, key: TypeId, examination: Examination, nodes: usize) -> Course {
        let known = self.positions.get(&key).copied();
        let position = known.unwrap_or_else(|| self.add(key));
        let Entry { is_compiled, budget, .. } = &mut self.entries[position];
        if !*is_compiled.get_or_insert_with(|| verdict::can_be_step(key, examination)) {
            Course::General
        } else if budget.allows_step() {
            Course::Step(position)
        } else {
            Course::Measured(position, nodes as i64 + self.correction)
        }
    }

    #[cold]
    fn add(&mut self, key: TypeId) -> usize {
        self.positions.insert(key, self.entries.len());
        self.entries.push(Entry::default());
        self.entries.len() - 1
    }

    /// Ends a call whose course was [`Course::Measured`].
    #[inline]
    pub(super) fn earn(&mut self, (position, start): (usize, i64), nodes: usize) {
        self.entries[position].budget.earn(nodes as i64 + self.correction - start);
    }

    /// Pays for a step that adds this many nodes.
    pub(super) fn spend(&mut self, position: usize, cost: usize, nodes: usize) {
        // The length of a vector of things with no size can be anything.
        let cost = u32::try_from(cost).unwrap_or(u32::MAX).into();
        self.correction += self.entries[position].budget.spend(cost) - nodes as i64;
    }

    /// A function's records, the stack and the buffer for shapes.
    ///
    /// # Safety
    /// The entry's key stands for these types, lifetimes aside.
    pub(super) unsafe fn typed<'a, S: Reverse + 'a, A: Tangents + 'a, Y: Tangent + 'a>(
        &'a mut self,
        position: usize,
    ) -> (&'a mut Records<S, A, Y>, &'a mut Stack, &'a mut Vec<usize>) {
        let records = self.entries[position].records.get_or_insert_with(|| {
            let records: Box<dyn AnyRecords + 'a> = Box::new(Records::<S, A, Y>::EMPTY);
            // SAFETY: neither a tangent nor what a forward half saves holds a borrow.
            unsafe { std::mem::transmute::<Box<dyn AnyRecords + 'a>, Box<dyn AnyRecords>>(records) }
        });
        // SAFETY: by the caller's promise, that is the type that they were made with.
        let records = unsafe { &mut *std::ptr::from_mut(&mut **records).cast() };
        (records, &mut self.stack, &mut self.shape)
    }

    /// Sets the cotangents of a step's inputs, given those of its outputs.
    pub(crate) fn pull(&mut self, CallId(position, step): CallId, from: &[f64], to: &mut [f64]) {
        let records = self.entries[position].records.as_mut().expect("a step has a record");
        // SAFETY: since `start`, which forgets the steps, the stack has only grown.
        unsafe { records.pull(step, &mut self.stack, from, to) }
    }
}
