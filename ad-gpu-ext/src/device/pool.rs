//! Buffers that go back to a pool when their last array is dropped.
//!
//! All commands run in the order of their recording, so a buffer can be given out again at once.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use wgpu::BufferUsages;

use super::{Device, Gpu, lock};
use crate::error::{Result, fail};

#[derive(Default)]
pub(super) struct Pool {
    free: Mutex<HashMap<(BufferUsages, u64), Vec<wgpu::Buffer>>>,
    created: AtomicU64,
}

/// A buffer that is in use.
pub(crate) struct Storage {
    pub(super) buffer: wgpu::Buffer,
    /// Tells this use of it from every other.
    pub(crate) version: u64,
    pool: Arc<Pool>,
}

impl Drop for Storage {
    fn drop(&mut self) {
        let class = (self.buffer.usage(), self.buffer.size());
        lock(&self.pool.free).entry(class).or_default().push(self.buffer.clone());
    }
}

impl Pool {
    pub(super) fn created(&self) -> u64 {
        self.created.load(Relaxed)
    }

    pub(super) fn clear(&self) {
        lock(&self.free).clear();
    }
}

/// There are four sizes to an octave, so that changing shapes do not pile up buffers.
fn size_class(bytes: u64) -> u64 {
    bytes.next_multiple_of((bytes.next_power_of_two() / 8).max(256))
}

pub(super) fn create(device: &wgpu::Device, usage: BufferUsages, size: u64) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

impl Gpu {
    /// Room for `len` numbers, which is at most `max_len`. It holds what its last user left.
    pub(crate) fn storage(&self, len: usize) -> Result<Storage> {
        self.pooled(BufferUsages::STORAGE | BufferUsages::COPY_SRC, len)
    }

    pub(super) fn pooled(&self, usage: BufferUsages, len: usize) -> Result<Storage> {
        // Those below are the bits of an `f32`, which stand for arrays that have no buffer.
        static VERSIONS: AtomicU64 = AtomicU64::new(1 << 32);
        let size = size_class(4 * len as u64).min(4 * self.max_len() as u64);
        let class = (usage | BufferUsages::COPY_DST, size);
        let known = lock(&self.0.pool.free).get_mut(&class).and_then(Vec::pop);
        let buffer = known.map_or_else(|| self.0.new_buffer(usage, size), Ok)?;
        Ok(Storage { buffer, version: VERSIONS.fetch_add(1, Relaxed), pool: self.0.pool.clone() })
    }
}

impl Device {
    fn new_buffer(&self, usage: BufferUsages, size: u64) -> Result<wgpu::Buffer> {
        let attempt = || self.scoped(|| create(&self.device, usage, size));
        let buffer = attempt().or_else(|_| {
            self.pool.clear();
            attempt()
        });
        self.alive()?;
        self.pool.created.fetch_add(1, Relaxed);
        buffer.or_else(|cause| fail!(Limit, "the device has no room for {size} bytes: {cause}"))
    }
}
