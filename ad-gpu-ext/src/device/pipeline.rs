//! Compiles a shader, with the bindings and the entry point that every launch has.
//!
//! A shader's own text declares `run`. It gets its numbers from `word(i)`, reads input `j` with
//! `in{j}(at)` or `raw{j}(at)`, and writes output `j` with `put{j}(at, value)` or as `out{j}[at]`.

use std::fmt::Write;

use wgpu::{BufferBindingType, naga};

use super::Device;
use crate::error::{Result, fail};
use crate::wgsl::{Source, with_library};

/// The uniform's words before the shader's own: the workgroups in a row, the count of threads or
/// of tiles, the position of the check's word, and the number 2.
pub(super) const RESERVED: usize = 4;
pub(super) const GROUP: usize = 256;
const TILE_GROUP: usize = 64;

/// All that a shader's text depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub(super) name: &'static str,
    pub(super) variant: Vec<usize>,
    /// For each input, the position of its word if it has one number and no buffer.
    pub(super) inputs: Vec<Option<usize>>,
    pub(super) outputs: usize,
    pub(super) is_tiled: bool,
    pub(super) is_atomic: bool,
}

pub(super) struct Pipeline {
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) layout: wgpu::BindGroupLayout,
    pub(super) can_fail: bool,
}

/// Some drivers give each thread a budget of iterations, after which every loop ends at once and in
/// silence. A last loop of two shows whether that has happened.
const CANARY: &str = "
    var turns = 0u;
    while turns < fixed(3u) { turns += 1u; }
    if turns != fixed(3u) { fault(LOOP_CUT); }";

/// The whole text, and the type of each binding.
fn assemble(key: &Key, source: &Source) -> (String, Vec<BufferBindingType>, bool) {
    let (mut text, mut bindings) = (source.text.clone(), Vec::new());
    let mut bind = |text: &mut String, ty, declaration: String| {
        _ = writeln!(text, "@group(0) @binding({}) {declaration};", bindings.len());
        bindings.push(ty);
    };
    let (read, write) =
        [true, false].map(|read_only| BufferBindingType::Storage { read_only }).into();
    bind(&mut text, BufferBindingType::Uniform, "var<uniform> words: array<vec4u, 64>".into());
    text += "fn fixed(i: u32) -> u32 { return words[i / 4u][i % 4u]; }\n";
    _ = writeln!(text, "fn word(i: u32) -> u32 {{ return fixed(i + {RESERVED}u); }}");
    for (j, input) in key.inputs.iter().enumerate() {
        if input.is_none() {
            bind(&mut text, read, format!("var<storage> input{j}: array<u32>"));
        }
        let load = input.map_or(format!("input{j}[at]"), |word| format!("fixed({word}u)"));
        _ = writeln!(text, "fn raw{j}(at: u32) -> u32 {{ return {load}; }}");
        _ = writeln!(text, "fn in{j}(at: u32) -> f32 {{ return bitcast<f32>({load}); }}");
    }
    for j in 0..key.outputs {
        let entry = if key.is_atomic { "atomic<u32>" } else { "u32" };
        bind(&mut text, write, format!("var<storage, read_write> out{j}: array<{entry}>"));
        if !key.is_atomic {
            _ = writeln!(text, "fn put{j}(at: u32, x: f32) {{ out{j}[at] = bitcast<u32>(x); }}");
        }
    }
    let (size, call) = match (key.is_tiled, if source.has_long_loop { CANARY } else { "" }) {
        (true, _) => (TILE_GROUP, "if group < fixed(1u) { run(group, lane); }".to_owned()),
        (false, canary) => {
            let start = format!("let i = group * {GROUP}u + lane;");
            (GROUP, format!("{start}\n    if i >= fixed(1u) {{ return; }}\n    run(i);{canary}"))
        }
    };
    _ = writeln!(
        text,
        "@compute @workgroup_size({size})
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {{
    let group = id.y * fixed(0u) + id.x;
    {call}
}}"
    );
    let mut text = with_library(text);
    let can_fail = text.contains("fn fault(");
    if can_fail {
        bind(&mut text, write, "var<storage, read_write> watch: array<atomic<u32>>".into());
    }
    (text, bindings, can_fail)
}

/// An adapter may accept more than others do. With no capabilities, naga does not.
fn validate(text: &str) -> std::result::Result<(), String> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(text).map_err(|cause| cause.emit_to_string(text))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
    validator.validate(&module).map(drop).map_err(|cause| cause.emit_to_string(text))
}

impl Device {
    pub(super) fn compile(&self, key: &Key, source: &Source) -> Result<Pipeline> {
        let ((text, bindings, can_fail), name) = (assemble(key, source), key.name);
        let (buffers, most) =
            (bindings.len() - 1, self.limits.max_storage_buffers_per_shader_stage);
        if buffers > most as usize {
            fail!(Limit, "`{name}` needs {buffers} buffers at once, and the device allows {most}");
        }
        if let Err(cause) = validate(&text) {
            fail!(Kernel, "the shader of `{name}` is not valid: {cause}");
        }
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let (entries, label) = ((0..).zip(bindings).map(entry).collect::<Vec<_>>(), Some(name));
        let device = &self.device;
        let made = self.scoped(|| {
            // A derived layout would drop the inputs that a derivative ignores.
            let layout = wgpu::BindGroupLayoutDescriptor { label, entries: &entries };
            let layout = device.create_bind_group_layout(&layout);
            let source = wgpu::ShaderSource::Wgsl(text.into());
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    label,
                    bind_group_layouts: &[Some(&layout)],
                    immediate_size: 0,
                })),
                module: &device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
                entry_point: Some("main"),
                compilation_options: wgpu::PipelineCompilationOptions {
                    // A tile is written in full before it is read.
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            });
            Pipeline { pipeline, layout, can_fail }
        });
        self.alive()?;
        made.or_else(|cause| fail!(Limit, "the device cannot compile `{name}`: {cause}"))
    }
}
