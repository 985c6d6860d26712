//! Commands, which are submitted many at a time, and the transfers that they carry out.

use wgpu::BufferUsages;

use super::pool::create;
use super::{Checks, Device, Gpu, State, Storage, lock, lost};
use crate::error::Result;

/// The bytes of a dispatch's uniform.
pub(super) const UNIFORM: usize = 1024;
/// Every adapter's alignment for a uniform divides this.
const ALIGNMENT: usize = 256;
const ARENA: usize = 1 << 20;
/// Longer uploads do not pass through the arena.
const SMALL_UPLOAD: usize = ARENA / 4;
/// A batch is submitted at this length, so that the device works while the next is recorded.
const MOST_COMMANDS: usize = 128;

pub(super) enum Command {
    Dispatch(wgpu::ComputePipeline, wgpu::BindGroup, [u32; 2]),
    /// From an offset in one buffer to the start of another, this many bytes.
    Copy((wgpu::Buffer, u64), wgpu::Buffer, u64),
    Clear(wgpu::Buffer),
}

pub(super) struct Batch {
    pub(super) commands: Vec<Command>,
    /// The uniforms and small uploads of these commands. A direct write would overtake the
    /// commands before it, which may still need what a pooled buffer held.
    bytes: Vec<u8>,
    pub(super) arena: wgpu::Buffer,
}

impl Batch {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_SRC;
        let arena = create(device, usage, (ARENA + UNIFORM) as u64);
        Self { commands: Vec::new(), bytes: Vec::new(), arena }
    }
}

impl Device {
    /// Puts words in the arena for the command that is recorded next, and gives their offset.
    pub(super) fn stage(&self, state: &mut State, words: &[u32]) -> Result<u64> {
        let Batch { commands, bytes, .. } = &state.batch;
        if commands.len() >= MOST_COMMANDS || bytes.len() + size_of_val(words) > ARENA {
            self.submit(state)?;
        }
        let bytes = &mut state.batch.bytes;
        let offset = bytes.len();
        bytes.extend(bytemuck::cast_slice(words));
        bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
        Ok(offset as u64)
    }

    pub(super) fn submit(&self, state: &mut State) -> Result<()> {
        let Batch { commands, bytes, arena } = &mut state.batch;
        let (commands, bytes) = (std::mem::take(commands), std::mem::take(bytes));
        self.alive()?;
        self.queue.write_buffer(arena, 0, &bytes);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let is_dispatch = |command: &Command| matches!(command, Command::Dispatch(..));
        for run in commands.chunk_by(|a, b| is_dispatch(a) && is_dispatch(b)) {
            match &run[0] {
                Command::Copy((from, offset), to, size) => {
                    encoder.copy_buffer_to_buffer(from, *offset, to, 0, *size);
                }
                Command::Clear(buffer) => encoder.clear_buffer(buffer, 0, None),
                Command::Dispatch(..) => {
                    let mut pass = encoder.begin_compute_pass(&Default::default());
                    for command in run {
                        if let Command::Dispatch(pipeline, bindings, [x, y]) = command {
                            pass.set_pipeline(pipeline);
                            pass.set_bind_group(0, bindings, &[]);
                            pass.dispatch_workgroups(*x, *y, 1);
                        }
                    }
                }
            }
        }
        self.queue.submit([encoder.finish()]);
        state.counters.submissions += 1;
        self.alive()
    }

    /// Submits, and gives the first `len` words that the commands leave in a mappable buffer.
    pub(super) fn read<T: bytemuck::Pod>(
        &self,
        state: &mut State,
        (buffer, len): (&wgpu::Buffer, usize),
    ) -> Result<Vec<T>> {
        if !state.batch.commands.is_empty() {
            self.submit(state)?;
        }
        let range = ..size_of::<T>() as u64 * len as u64;
        buffer.map_async(wgpu::MapMode::Read, range, |_| {});
        self.wait()?;
        let words = bytemuck::cast_slice(&buffer.get_mapped_range(range).map_err(lost)?).to_vec();
        buffer.unmap();
        Ok(words)
    }
}

impl Gpu {
    pub(crate) fn write(&self, storage: &Storage, words: &[u32]) -> Result<()> {
        let (device, mut state) = (&self.0, lock(&self.0.state));
        if size_of_val(words) > SMALL_UPLOAD {
            device.submit(&mut state)?;
            device.queue.write_buffer(&storage.buffer, 0, bytemuck::cast_slice(words));
            return device.alive();
        }
        let offset = device.stage(&mut state, words)?;
        let (from, size) = ((state.batch.arena.clone(), offset), size_of_val(words) as u64);
        state.batch.commands.push(Command::Copy(from, storage.buffer.clone(), size));
        Ok(())
    }

    pub(crate) fn clear(&self, storage: &Storage) {
        lock(&self.0.state).batch.commands.push(Command::Clear(storage.buffer.clone()));
    }

    /// Copies on the device, with no shader.
    pub(crate) fn copy(&self, from: &Storage, to: &Storage, len: usize) {
        let copy = Command::Copy((from.buffer.clone(), 0), to.buffer.clone(), 4 * len as u64);
        lock(&self.0.state).batch.commands.push(copy);
    }

    /// The first `len` numbers of a buffer, unless a kernel that they come from has failed.
    pub(crate) fn read(&self, storage: &Storage, len: usize, checks: &Checks) -> Result<Vec<f32>> {
        let staging = self.pooled(BufferUsages::MAP_READ, len)?;
        self.copy(storage, &staging, len);
        let mut state = lock(&self.0.state);
        state.counters.read_backs += 1;
        self.0.settle(&mut state)?;
        checks.verdict()?;
        self.0.read(&mut state, (&staging.buffer, len))
    }
}
