//! A device, with its pool of buffers, its pipelines and the commands that it has yet to be given.

mod batch;
mod checks;
mod launch;
mod pipeline;
mod pool;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use self::batch::Batch;
pub(crate) use self::checks::Checks;
pub(crate) use self::launch::Launch;
use self::pipeline::{Key, Pipeline};
use self::pool::Pool;
pub(crate) use self::pool::Storage;
use crate::error::{Result, fail};
use crate::{Error, ErrorKind};

const HOW_TO_GET_ONE: &str = "install a Vulkan, Metal or DirectX 12 driver; with no GPU, Mesa's \
    lavapipe runs on the CPU (Debian and Ubuntu: `apt-get install mesa-vulkan-drivers`)";

/// A device. Clones share it, and any thread can use them.
#[derive(Clone, ad::Differentiable)]
#[ad(constant)]
pub struct Gpu(Arc<Device>);

/// What a device has done since it was made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Shaders that were compiled.
    pub pipelines: u64,
    /// Buffers that the pool did not have.
    pub buffers: u64,
    /// Runs of a shader.
    pub dispatches: u64,
    /// Batches of commands.
    pub submissions: u64,
    /// Waits for numbers from the device.
    pub read_backs: u64,
}

struct Device {
    device: wgpu::Device,
    queue: wgpu::Queue,
    adapter: String,
    limits: wgpu::Limits,
    /// What ended its use.
    failure: Arc<OnceLock<Error>>,
    pool: Arc<Pool>,
    state: Mutex<State>,
}

struct State {
    batch: Batch,
    watch: checks::Watch,
    pipelines: HashMap<Key, Arc<Pipeline>>,
    counters: Counters,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Gpu {
    /// Opens the fastest adapter. `WGPU_BACKEND` and `WGPU_POWER_PREF` steer the choice.
    ///
    /// # Errors
    /// If there is none. The message says how to get one.
    pub fn new() -> std::result::Result<Self, Error> {
        let mut options = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        options.backends &= !wgpu::Backends::NOOP;
        Self::open(options)
    }

    /// A device that checks shaders and commands but runs none, so its numbers mean nothing.
    #[doc(hidden)]
    pub fn __dry() -> std::result::Result<Self, Error> {
        let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
        options.backends = wgpu::Backends::NOOP;
        options.backend_options.noop.enable = true;
        Self::open(options)
    }

    fn open(options: wgpu::InstanceDescriptor) -> Result<Self> {
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let wanted = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let Ok(adapter) = pollster::block_on(wgpu::Instance::new(options).request_adapter(&wanted))
        else {
            fail!(NoAdapter, "no GPU adapter was found; {HOW_TO_GET_ONE}")
        };
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let wanted =
            wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() };
        let (device, queue) = match pollster::block_on(adapter.request_device(&wanted)) {
            Ok(opened) => opened,
            Err(cause) => {
                fail!(NoAdapter, "`{}` gave no device ({cause}); {HOW_TO_GET_ONE}", info.name)
            }
        };

        let failure = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (Arc::clone(&failure), Arc::clone(&failure));
        device.set_device_lost_callback(move |reason, message| {
            _ = on_loss.set(lost(format_args!("{reason:?} {message}")));
        });
        // wgpu's own handler would panic.
        device.on_uncaptured_error(Arc::new(move |cause| _ = on_error.set(lost(cause))));

        let (batch, watch) = (Batch::new(&device), checks::Watch::new(&device));
        let (pipelines, counters, pool) = Default::default();
        let state = Mutex::new(State { batch, watch, pipelines, counters });
        let adapter = format!("{}, {:?}", info.name, info.backend);
        Ok(Self(Arc::new(Device { device, queue, adapter, limits, failure, pool, state })))
    }

    /// The adapter's name, and its back end.
    pub fn adapter(&self) -> &str {
        &self.0.adapter
    }

    /// The most numbers that one array can have.
    pub fn max_len(&self) -> usize {
        let wgpu::Limits { max_storage_buffer_binding_size, max_buffer_size, .. } = self.0.limits;
        // Shaders count in `u32`, and need some room above the last index.
        (max_storage_buffer_binding_size.min(max_buffer_size) / 4).min(1 << 30) as usize
    }

    /// What it has done so far.
    pub fn counters(&self) -> Counters {
        Counters { buffers: self.0.pool.created(), ..lock(&self.0.state).counters }
    }

    /// Waits until all operations so far have run.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn finish(&self) -> std::result::Result<(), Error> {
        self.0.submit(&mut lock(&self.0.state))?;
        self.0.wait()
    }

    /// Frees the buffers that the pool keeps for later arrays.
    pub fn release_buffers(&self) {
        self.0.pool.clear();
    }

    /// Gives up the device at once. It then counts as lost, and so do its arrays.
    pub fn destroy(&self) {
        let _state = lock(&self.0.state);
        self.0.device.destroy();
        _ = self.0.wait();
        _ = self.0.failure.set(lost("Destroyed"));
    }

    /// Fails if it is lost.
    pub(crate) fn alive(&self) -> Result<()> {
        self.0.alive()
    }

    pub(crate) fn same_as(&self, other: &Self) -> Result<()> {
        if !Arc::ptr_eq(&self.0, &other.0) {
            fail!(
                Devices,
                "the arrays are on two devices; make both from one `Gpu`, or its clones"
            );
        }
        Ok(())
    }
}

fn lost(cause: impl fmt::Display) -> Error {
    let cause = cause.to_string();
    let message = format_args!("the device is lost ({}); make a new `Gpu`", cause.trim());
    Error::new(ErrorKind::Lost, message)
}

impl Device {
    fn alive(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn wait(&self) -> Result<()> {
        self.alive()?;
        // wgpu panics if it is this call that finds the device to be lost.
        let poll = || self.device.poll(wgpu::PollType::wait_indefinitely());
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(poll)) {
            Ok(Ok(_)) => {}
            Ok(Err(cause)) => _ = self.failure.set(lost(cause)),
            Err(_) => _ = self.failure.set(lost("it does not answer")),
        }
        self.alive()
    }

    /// Runs `make`, and gives what wgpu reports of it, which then does not end the device's use.
    fn scoped<T>(&self, make: impl FnOnce() -> T) -> std::result::Result<T, wgpu::Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes =
            [Internal, OutOfMemory, Validation].map(|own| self.device.push_error_scope(own));
        let made = make();
        let errors = scopes.into_iter().rev().map(|scope| pollster::block_on(scope.pop()));
        errors.fold(None, Option::or).map_or(Ok(made), Err)
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gpu").field(&self.adapter()).finish()
    }
}
