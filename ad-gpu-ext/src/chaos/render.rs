//! A render and its derivatives. With the draws held fixed, the image is smooth in the parameters.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::Tree;
use super::shader::Mode;
use super::tree::Program;
use crate::GpuArray;
use crate::array::Array;
use crate::device::Launch;
use crate::error::{Result, fail};
use crate::ops::{Linear, operations};
use crate::wgsl::Source;

/// The steps that bring a particle to the attractor, and are not drawn.
const WARM_UP: u32 = 20;
/// The most numbers that reverse mode keeps at a time, unless one particle needs more.
const SCRATCH: usize = 1 << 23;

/// What a render shows, and how many points it draws.
#[derive(Debug, Clone, PartialEq, ad::Differentiable)]
#[ad(constant)]
#[non_exhaustive]
pub struct View {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// From the left edge to the right.
    pub x: Range<f32>,
    /// From the bottom edge to the top.
    pub y: Range<f32>,
    /// Each has a thread. It is 4,096 at first.
    pub particles: u32,
    /// The points that each draws, after 20 steps of warm-up. It is 64 at first.
    pub steps: u32,
    /// Decides all random draws. It is 0 at first.
    pub seed: u32,
}

impl View {
    /// One of `width` by `height` pixels, over these ranges.
    pub fn new(width: usize, height: usize, x: Range<f32>, y: Range<f32>) -> Self {
        Self { width, height, x, y, particles: 4096, steps: 64, seed: 0 }
    }
}

operations! {
    /// Plays the chaos game, with this vector as the tree's [parameters](Tree::parameters).
    ///
    /// The result has the shape `[height, width, 4]`, with the top row first. A pixel has the sums
    /// of red, green and blue, and then the density of points, whose mean is 1 if all are in view.
    /// A particle starts white, at a random point between -1 and 1. The same view gives the same
    /// bits each time.
    fn render(self; tree: &Tree, view: &View) = rendered;
}

struct Render {
    program: Arc<Program>,
    view: View,
    parameters: Array,
    /// The density that one point gives.
    weight: f32,
}

fn rendered(parameters: &Array, tree: &Tree, view: &View) -> Result<Linear> {
    let (View { width, height, x, y, particles, steps, .. }, count) =
        (view, tree.parameter_count());
    if parameters.shape != [count] {
        fail!(
            Shape,
            "the tree has {count} parameters, but is given the shape {:?}",
            parameters.shape
        );
    }
    if [x, y].iter().any(|range| !(range.end - range.start).is_normal()) {
        fail!(Shape, "the view's ranges, {x:?} and {y:?}, must be finite and not empty");
    }
    let (points, most) = (f64::from(*particles) * f64::from(*steps), parameters.gpu.max_len());
    if points > 2_f64.powi(32) || *particles as usize > most || *steps > 1 << 20 {
        fail!(
            Limit,
            "{particles} particles of {steps} steps are past the limits of {most} particles, 2^20 \
             steps and 2^32 points"
        );
    }
    let weight = (*width as f64 * *height as f64 / points.max(1.0)) as f32;
    let (program, view, parameters) = (tree.program.clone(), view.clone(), parameters.clone());
    let forward = Rc::new(Render { program, view, parameters, weight });
    let (value, reverse) = (forward.image(None)?, forward.clone());
    Ok(Linear::unary(value, move |tangent| forward.push(tangent), move |seed| reverse.pull(seed)))
}

impl Render {
    /// Runs some of the particles.
    fn run(
        &self,
        (mode, particles): (Mode, Range<usize>),
        second: Option<&Array>,
        outputs: &mut [Array],
    ) -> Result<()> {
        let View { width, height, ref x, ref y, steps, seed, .. } = self.view;
        // The sums have 39 bits before the point.
        let most = 2_f32.powi(38) / (self.view.particles as f32 * steps as f32).max(1.0);
        let (across, down) = (width as f32 / (x.end - x.start), height as f32 / (y.start - y.end));
        let mut words = vec![width, height];
        words.extend([x.start, across, y.end, down].map(|number| number.to_bits() as usize));
        words.extend([WARM_UP, WARM_UP + steps, seed].map(|word| word as usize));
        words.extend([particles.start, most.to_bits() as usize]);
        let launch = Launch {
            name: "render",
            variant: [vec![mode as usize], self.program.key()].concat(),
            words,
            inputs: &[&self.parameters].into_iter().chain(second).collect::<Vec<_>>(),
            threads: if outputs[0].len() == 0 { 0 } else { particles.len() },
            is_atomic: mode != Mode::Reverse,
            ..Launch::default()
        };
        launch.run(outputs, || self.program.source(mode))
    }

    /// The image, or its derivative along a direction.
    fn image(&self, direction: Option<&Array>) -> Result<Array> {
        let View { width, height, particles, .. } = self.view;
        let mut sums = [Array::cleared(&self.parameters.gpu, &[height, width, 4, 2])?];
        let mode = if direction.is_some() { Mode::Forward } else { Mode::Value };
        self.run((mode, 0..particles as usize), direction, &mut sums)?;
        let inputs = &[&sums[0], &self.parameters.scalar(self.weight)];
        let launch = Launch { name: "sums to floats", inputs, ..Launch::default() };
        launch.make(&[height, width, 4], || Ok(Source::new(TO_FLOATS)))
    }

    /// The sums have a fixed precision, so the direction is first brought to the size 1.
    fn push(&self, direction: &Array) -> Result<Array> {
        let (direction, least) = (GpuArray::of(Ok(direction.clone())), direction.scalar(1e-30));
        let size = direction.abs().max().maximum(&GpuArray::of(Ok(least)));
        self.image(Some((direction / &size).get()?))?.times(size.get()?)
    }

    fn pull(&self, seed: &Array) -> Result<Array> {
        let (gpu, count) = (&self.parameters.gpu, self.parameters.len());
        let (states, all) =
            (5 * (WARM_UP + self.view.steps) as usize, self.view.particles as usize);
        let (batch, mut sum) = ((SCRATCH / states.max(count)).max(1), self.parameters.zeros());
        for start in (0..all).step_by(batch) {
            let len = batch.min(all - start);
            let mut outputs =
                [Array::cleared(gpu, &[count, len])?, Array::new(gpu, &[states, len])?];
            self.run((Mode::Reverse, start..start + len), Some(seed), &mut outputs)?;
            let part = outputs[0].sum_to(&[count, 1])?.with_shape(&[count]);
            sum = sum.weighted_sum(&part, [1.0, self.weight])?;
        }
        Ok(sum)
    }
}

/// The magnitude is converted, since the two words of a small negative sum would cancel.
const TO_FLOATS: &str = "fn run(i: u32) {
    var low = raw0(2u * i);
    var high = raw0(2u * i + 1u);
    let is_negative = high >= 0x80000000u;
    if is_negative {
        high = ~high + u32(low == 0u);
        low = 0u - low;
    }
    let size = (f32(high) * 256.0 + f32(low) / 16777216.0) * in1(0u);
    put0(i, select(size, -size, is_negative));
}
";
