//! How a kernel reports what would be a panic in Rust.
//!
//! Each dispatch that can fail has a word of its own in one buffer. An array lists the dispatches
//! that it comes from, and a read-back looks at their words. So a failure spoils only its results.

use std::sync::{Arc, OnceLock};

use wgpu::BufferUsages;

use super::batch::Command;
use super::pool::create;
use super::{Device, Gpu, State, lock};
use crate::error::{Result, fail};
use crate::wgsl::FAULTS;

/// When this many dispatches wait for a verdict, their words are read.
const SLOTS: usize = 1024;

/// One dispatch.
pub(super) struct Check {
    kernel: &'static str,
    /// 0, or one more than a position in [`FAULTS`].
    code: OnceLock<u32>,
}

/// The dispatches that an array comes from, and that have not been found to be sound.
#[derive(Clone, Default)]
pub(crate) struct Checks(pub(super) Vec<Arc<Check>>);

impl Checks {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
        self.0.retain(|check| check.code.get() != Some(&0));
        // The first cause is all that is reported.
        if let Some(failed) = self.0.iter().position(|check| check.code.get().is_some()) {
            self.0 = vec![self.0.swap_remove(failed)];
        }
        let mut seen = std::collections::HashSet::new();
        self.0.retain(|check| seen.insert(Arc::as_ptr(check)));
    }

    /// They must have been settled.
    pub(super) fn verdict(&self) -> Result<()> {
        for check in &self.0 {
            if let Some(&code @ 1..) = check.code.get() {
                fail!(Kernel, "in `{}`, {}", check.kernel, FAULTS[code as usize - 1].1);
            }
        }
        Ok(())
    }
}

pub(super) struct Watch {
    pub(super) words: wgpu::Buffer,
    staging: wgpu::Buffer,
    /// The owner of each word that is in use.
    waiting: Vec<Arc<Check>>,
}

impl Watch {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let [words, staging] =
            [BufferUsages::STORAGE | BufferUsages::COPY_SRC, BufferUsages::MAP_READ]
                .map(|usage| create(device, usage, 4 * SLOTS as u64));
        Self { words, staging, waiting: Vec::new() }
    }
}

impl Device {
    /// The check of the dispatch that is recorded next, and the position of its word.
    pub(super) fn watch(&self, state: &mut State, kernel: &'static str) -> Result<(Checks, u32)> {
        if state.watch.waiting.len() == SLOTS {
            state.counters.read_backs += 1;
            self.settle(state)?;
        }
        let check = Arc::new(Check { kernel, code: OnceLock::new() });
        state.watch.waiting.push(check.clone());
        Ok((Checks(vec![check]), state.watch.waiting.len() as u32 - 1))
    }

    /// Gives each waiting dispatch its verdict.
    pub(super) fn settle(&self, state: &mut State) -> Result<()> {
        let Watch { words, staging, waiting } = &state.watch;
        let (staging, len) = (staging.clone(), waiting.len());
        if len == 0 {
            return Ok(());
        }
        let copy = Command::Copy((words.clone(), 0), staging.clone(), 4 * len as u64);
        state.batch.commands.extend([copy, Command::Clear(words.clone())]);
        let codes = self.read(state, (&staging, len))?;
        state.watch.waiting.drain(..).zip(codes).for_each(|(check, code)| _ = check.code.set(code));
        Ok(())
    }
}

impl Gpu {
    /// Fails if one of these dispatches did.
    pub(crate) fn verify(&self, checks: &Checks) -> Result<()> {
        if !checks.is_empty() {
            let mut state = lock(&self.0.state);
            state.counters.read_backs += 1;
            self.0.settle(&mut state)?;
        }
        checks.verdict()
    }
}
