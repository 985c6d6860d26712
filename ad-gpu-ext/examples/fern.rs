//! Renders Barnsley's fern and an animation of it. Then it spoils the fern, and recovers it by
//! gradient descent through the renderer. The argument is a folder for the three pictures.

use std::error::Error;
use std::f32::consts::TAU;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use ad::prelude::*;
use ad_gpu_ext::{Gpu, GpuArray, Input, IntoBranch, Tree, View, kernel, method, resolve};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

#[kernel(a = 0.0, b = 0.0, c = 0.0, d = 0.0, e = 0.0, f = 0.0)]
fn affine((x, y): (f32, f32), a: f32, b: f32, c: f32, d: f32, e: f32, f: f32) -> (f32, f32) {
    (a * x + b * y + e, c * x + d * y + f)
}

#[kernel(angle = 0.0)]
fn turn((x, y): (f32, f32), angle: f32) -> (f32, f32) {
    let (sin, cos) = angle.sin_cos();
    (cos * x - sin * y, sin * x + cos * y)
}

#[kernel(red = 0.2, blue = 0.2)]
fn tint(_point: (f32, f32), [r, g, b]: [f32; 3], red: f32, blue: f32) -> [f32; 3] {
    [0.7 * red + 0.3 * r, 0.6 + 0.3 * g, 0.7 * blue + 0.3 * b]
}

fn fern(wind: &Input) -> Outcome<Tree> {
    let stem = method!(affine, d = 0.16);
    let top = method!(affine, a = 0.85, b = 0.04, c = -0.04, d = 0.85, f = 1.6);
    let left = method!(affine, a = 0.2, b = -0.26, c = 0.23, d = 0.22, f = 1.6);
    let right = method!(affine, a = -0.15, b = 0.28, c = 0.26, d = 0.24, f = 0.44);
    Ok(Tree::new((
        (stem, method!(tint, red = 1.0)).chance(0.01),
        (method!(turn, angle = wind), top.labelled("top")).chance(0.85),
        (left.labelled("left"), method!(tint, red = 0.55)).chance(0.07),
        (right.labelled("right"), method!(tint, blue = 0.5)).chance(0.07),
    ))?)
}

fn picture(tree: &Tree, parameters: &GpuArray, view: &View) -> GpuArray {
    parameters.render(tree, view).apply(&method!(resolve::logarithmic, gain = 0.3))
}

/// Several frames make an animation.
fn save(path: &Path, frames: &[GpuArray]) -> Outcome {
    let shape = frames[0].shape();
    let mut encoder = png::Encoder::new(File::create(path)?, shape[1] as u32, shape[0] as u32);
    encoder.set_color(png::ColorType::Rgb);
    if frames.len() > 1 {
        encoder.set_animated(frames.len() as u32, 0)?;
        encoder.set_frame_delay(1, 8)?;
    }
    let mut writer = encoder.write_header()?;
    for frame in frames {
        let bytes: Vec<_> = frame.download()?.iter().map(|own| (255.0 * own) as u8).collect();
        writer.write_image_data(&bytes)?;
    }
    println!("wrote {}", path.display());
    Ok(writer.finish()?)
}

/// The matrix that blurs along an axis of `len` pixels.
fn gaussian(gpu: &Gpu, len: usize, width: f32) -> GpuArray {
    let distance = |i: usize| (i / len).abs_diff(i % len) as f32 / width;
    let weight = |i| (-0.5 * distance(i).powi(2)).exp() / (width * TAU.sqrt());
    gpu.upload(&(0..len * len).map(weight).collect::<Vec<_>>(), &[len, len])
}

#[differentiable]
fn blurred(image: &GpuArray, blur: &GpuArray) -> GpuArray {
    blur.matmul(&image.slice(2, 3..4).sum_axis(2)).matmul(blur).ln_1p()
}

/// Adam's method, on the parameters at the `free` positions.
fn recover(
    gpu: &Gpu,
    tree: &Tree,
    view: &View,
    start: &[f32],
    free: &[usize],
) -> Outcome<Vec<f32>> {
    const STEPS: i32 = 300;
    let target = tree.parameters(gpu).render(tree, view);
    let (mut point, mut moments) = (start.to_vec(), vec![[0.0_f32; 2]; start.len()]);
    for step in 1..=STEPS {
        // A wide blur finds the fern from afar, and a narrow one sees its leaves.
        let progress = step as f32 / STEPS as f32;
        let (width, rate) = (6.0 * 0.1_f32.powf(progress), 0.004 * 0.1_f32.powf(progress));
        let blur = gaussian(gpu, view.width, width);
        let wanted = blurred(&target, &blur);
        let loss = diff!(|parameters: &GpuArray| {
            (blurred(&parameters.render(tree, view), &blur) - &wanted).powi(2).mean().item()
        });
        let (value, gradient) = loss.value_and_gradient(gpu.upload(&point, &[point.len()]))?;
        if step % 50 == 0 {
            println!("step {step}: blur {width:.1} pixels, loss {:.2e}", value?);
        }
        let gradient = gradient.download()?;
        for &i in free {
            let [mean, square] = &mut moments[i];
            *mean += 0.1 * (gradient[i] - *mean);
            *square += 0.05 * (gradient[i].powi(2) - *square);
            let size = (*square / (1.0 - 0.95_f32.powi(step))).sqrt() + 1e-12;
            point[i] -= rate * *mean / (1.0 - 0.9_f32.powi(step)) / size;
        }
    }
    Ok(point)
}

fn main() -> Outcome {
    let folder = PathBuf::from(std::env::args().nth(1).unwrap_or("target".into()));
    fs::create_dir_all(&folder)?;
    let (gpu, wind) = (Gpu::new()?, Input::new("wind", 0.0));
    let tree = fern(&wind)?;
    println!("on {}", gpu.adapter());

    let view = View::new(320, 400, -4.6..5.0, -0.5..11.5);
    save(&folder.join("fern.png"), &[picture(&tree, &tree.parameters(&gpu), &view)])?;
    let frame = |i: u8| {
        wind.set(0.04 * (TAU * f32::from(i) / 8.0).sin());
        picture(&tree, &tree.parameters(&gpu), &view)
    };
    let (compiled, frames) = (gpu.counters().pipelines, (0..8).map(frame).collect::<Vec<_>>());
    println!("the frames compiled {} shaders", gpu.counters().pipelines - compiled);
    save(&folder.join("fern-wind.png"), &frames)?;
    wind.set(0.0);

    let names =
        ["top", "left", "right"].map(|map| "abcdef".chars().map(move |c| format!("{map}.{c}")));
    let free = names.into_iter().flatten().map(|name| tree.position(&name));
    let (free, right) = (free.collect::<Result<Vec<_>, _>>()?, tree.parameters(&gpu).download()?);
    let mut spoilt = right.clone();
    (0..).zip(&free).for_each(|(k, &i)| spoilt[i] += if k % 4 < 2 { 0.03 } else { -0.03 });

    let mut coarse = View::new(96, 96, -6.0..6.0, -1.0..11.0);
    (coarse.particles, coarse.steps) = (256, 32);
    let recovered = recover(&gpu, &tree, &coarse, &spoilt, &free)?;

    // The error is measured on the full pictures, most of whose points the descent has not seen.
    let [target, before, after] = [&right, &spoilt, &recovered]
        .map(|own| picture(&tree, &gpu.upload(own, &[own.len()]), &view));
    let error = |image: &GpuArray| (image - &target).powi(2).mean().sqrt().item();
    let (old, new) = (error(&before)?, error(&after)?);
    let worst = right.iter().zip(&recovered).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    println!("the RMS image error falls from {old:.4} to {new:.4}, {:.0} times", old / new);
    println!("the largest error in a coefficient falls from 0.03 to {worst:.5}");
    let all = before.concatenate(&after, 1).concatenate(&target, 1);
    save(&folder.join("fern-recovered.png"), &[all])?;
    if old >= 10.0 * new { Ok(()) } else { Err("the fern was not recovered".into()) }
}
