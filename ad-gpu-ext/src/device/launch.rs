//! One dispatch of a shader.

use std::num::NonZero;
use std::sync::Arc;

use super::batch::{Command, UNIFORM};
use super::pipeline::{GROUP, Key, RESERVED};
use super::{Checks, lock};
use crate::array::{Array, Data};
use crate::error::{Result, fail};
use crate::wgsl::Source;

/// The most workgroups in a row that every adapter allows.
const ROW: usize = 65_535;

#[derive(Default)]
pub(crate) struct Launch<'a> {
    pub(crate) name: &'static str,
    /// With the name, all that the source depends on.
    pub(crate) variant: Vec<usize>,
    /// Each fits a `u32`.
    pub(crate) words: Vec<usize>,
    pub(crate) inputs: &'a [&'a Array],
    pub(crate) threads: usize,
    /// `threads` counts workgroups, and `run` is given a group and a lane.
    pub(crate) is_tiled: bool,
    /// The outputs are atomics.
    pub(crate) is_atomic: bool,
}

impl Launch<'_> {
    /// Records the dispatch. The outputs must be new arrays, which no other shares.
    pub(crate) fn run(
        self,
        outputs: &mut [Array],
        source: impl FnOnce() -> Result<Source>,
    ) -> Result<()> {
        let Self { name, variant, inputs, threads, is_tiled, is_atomic, .. } = self;
        let (gpu, mut checks) = (outputs[0].gpu.clone(), Checks::default());
        gpu.alive()?;
        for input in inputs {
            gpu.same_as(&input.gpu)?;
            checks.extend(&input.checks);
        }
        if threads > 0 {
            let groups = if is_tiled { threads } else { threads.div_ceil(GROUP) };
            let rows = groups.div_ceil(ROW);
            let grid = [groups.div_ceil(rows) as u32, rows as u32];
            let mut words = vec![grid[0], threads as u32, 0, 2];
            words.extend(self.words.iter().map(|&word| word as u32));
            let mut in_uniform = |input: &&Array| {
                let Data::Filled(number) = input.data else { return None };
                words.push(number.to_bits());
                Some(words.len() - 1)
            };
            let places = inputs.iter().map(&mut in_uniform).collect();
            if size_of_val(&words[..]) > UNIFORM {
                let most = UNIFORM / 4 - RESERVED;
                fail!(Limit, "`{name}` needs more than {most} parameters, lengths and strides");
            }
            let key =
                Key { name, variant, inputs: places, outputs: outputs.len(), is_tiled, is_atomic };

            let (device, mut state) = (&gpu.0, lock(&gpu.0.state));
            if !state.pipelines.contains_key(&key) {
                let pipeline = Arc::new(device.compile(&key, &source()?)?);
                state.pipelines.insert(key.clone(), pipeline);
                state.counters.pipelines += 1;
            }
            let pipeline = state.pipelines[&key].clone();
            if pipeline.can_fail {
                let (check, slot) = device.watch(&mut state, name)?;
                checks.extend(&check);
                words[2] = slot;
            }
            let offset = device.stage(&mut state, &words)?;
            let (buffer, size) = (&state.batch.arena, NonZero::new(UNIFORM as u64));
            let uniform =
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size });
            let arrays = inputs.iter().copied().chain(&*outputs).filter_map(Array::storage);
            let buffers = arrays.map(|storage| &storage.buffer);
            let buffers = buffers.chain(pipeline.can_fail.then_some(&state.watch.words));
            let resources =
                [uniform].into_iter().chain(buffers.map(wgpu::Buffer::as_entire_binding));
            let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
            let bindings = device.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.layout,
                entries: &(0..).zip(resources).map(entry).collect::<Vec<_>>(),
            });
            state.batch.commands.push(Command::Dispatch(pipeline.pipeline.clone(), bindings, grid));
            state.counters.dispatches += 1;
        }
        outputs.iter_mut().for_each(|output| output.checks.extend(&checks));
        Ok(())
    }

    /// The same, with a thread for each number of one new array.
    pub(crate) fn make(
        self,
        shape: &[usize],
        source: impl FnOnce() -> Result<Source>,
    ) -> Result<Array> {
        let mut output = [Array::new(&self.inputs[0].gpu, shape)?];
        Self { threads: output[0].len(), ..self }.run(&mut output, source)?;
        let [output] = output;
        Ok(output)
    }
}
