//! Trees and renders.

use ad::prelude::*;
use ad::testing::test_rule;
use ad_gpu_ext::{
    ErrorKind, Gpu, GpuArray, Input, IntoBranch, Tree, View, kernel, method, resolve,
};

use crate::support::*;
use crate::{Test, tests};

#[kernel(x = 0.0, y = 0.0)]
fn jump(_point: (f32, f32), x: f32, y: f32) -> (f32, f32) {
    (x, y)
}

#[kernel(x = 0.0, y = 0.0)]
fn halfway(point: (f32, f32), x: f32, y: f32) -> (f32, f32) {
    (point.0.midpoint(x), point.1.midpoint(y))
}

#[kernel(twist = 0.0)]
fn swirl([x, y]: [f32; 2], twist: f32) -> [f32; 2] {
    let (sin, cos) = (twist * (x * x + y * y)).sin_cos();
    [cos * x - sin * y, sin * x + cos * y]
}

#[kernel(red = 1.0)]
fn tint(point: [f32; 2], colour: [f32; 3], red: f32) -> [f32; 3] {
    [colour[0].midpoint(red), point[0] * point[1], -colour[0]]
}

fn triangle(twist: &Input) -> Tree {
    let corners = (
        (method!(halfway, x = -0.8, y = -0.7), method!(swirl, twist = twist)).chance(0.25),
        (method!(halfway, x = 0.8, y = -0.6).labelled("right"), method!(tint, red = 0.25))
            .chance(0.25),
        method!(halfway, x = 0.1, y = 0.9).chance(0.5),
    );
    Tree::new((corners, method!(swirl, twist = twist))).unwrap()
}

fn small_view() -> View {
    let mut view = View::new(5, 4, -1.0..1.0, -1.0..1.0);
    (view.particles, view.steps) = (37, 3);
    view
}

fn rendered<'a>(
    tree: &'a Tree,
    view: &'a View,
) -> ad::Function<GpuArray, GpuArray, ad::Boxed<'a, GpuArray, GpuArray>> {
    diff!(move |parameters: &GpuArray| parameters.render(tree, view)).boxed()
}

pub fn all() -> Vec<Test> {
    tests![
        choices_have_their_probabilities_and_sequences_their_order,
        a_render_passes_the_rule_test,
        both_modes_agree_on_a_large_render,
        a_new_frame_compiles_nothing,
        a_tree_of_200_kernels,
        bad_renders_are_errors,
    ]
}

pub fn shaders_are_valid(gpu: &Gpu) {
    let (tree, view) = (triangle(&Input::new("angle", 0.5)), small_view());
    let (f, parameters) = (rendered(&tree, &view), tree.parameters(gpu));
    let image = f.value_and_jvp(&parameters, &parameters).unwrap().0;
    assert_eq!(f.value_and_vjp(&parameters, &image).unwrap().1.error(), None);
    for method in [method!(resolve::linear), method!(resolve::logarithmic)] {
        assert_eq!(image.apply(&method).shape(), [4, 5, 3]);
    }
}

fn choices_have_their_probabilities_and_sequences_their_order(gpu: &Gpu) {
    // The points end at the centres of the pixels in row 1, column 1 and row 4, column 5.
    let (left, right) = (method!(jump, x = 3.0, y = 9.0), method!(jump, x = 11.0, y = 3.0));
    let choice = (left.chance(0.25), right.chance(0.75), method!(jump).chance(0.0));
    let tree = Tree::new((choice, method!(halfway), method!(tint, red = 0.5))).unwrap();
    let view = View::new(7, 6, 0.0..7.0, 0.0..6.0);
    let image = tree.parameters(gpu).render(&tree, &view);
    let pixels = numbers(&image);
    for (row, column, probability, area) in [(1, 1, 0.25, 1.5 * 4.5), (4, 5, 0.75, 5.5 * 1.5)] {
        let pixel = &pixels[(row * 7 + column) * 4..][..4];
        // The spline gives 3/4 along each axis to the pixel that a point is at the centre of.
        assert!((pixel[3] / (42.0 * 0.5625) - probability).abs() < 0.005, "{pixel:?}");
        assert_close("colour", &pixel[..3], &[0.5, area, -0.5].map(|own| own * pixel[3]));
    }
    assert_close("mean density", &numbers(&image.slice(2, 3..4).mean()), &[1.0]);

    let pixel = &pixels[32..36];
    let resolved = |method| numbers(&image.apply(&method))[24];
    assert_close("linear", &[resolved(method!(resolve::linear, gain = 2.0))], &[2.0 * pixel[0]]);
    assert_close("log", &[resolved(method!(resolve::logarithmic))], &[0.125 * pixel[3].ln_1p()]);

    // A shader also runs alone, with a thread for each pixel.
    let shaded =
        gpu.upload(&[1.0, 2.0, 3.0, 4.0], &[2, 2]).apply2(&gpu.full(0.5, &[3]), &method!(tint));
    assert_eq!(numbers(&shaded), [0.75, 2.0, -0.5, 0.75, 12.0, -0.5]);
}

fn a_render_passes_the_rule_test(gpu: &Gpu) {
    let (tree, view) = (triangle(&Input::new("angle", 0.5)), small_view());
    let parameters = tree.parameters(gpu);
    // The spline's curvature jumps, so the differences settle less well than elsewhere.
    let outcome = test_rule!(
        parameters.render(
            #[ad(skip)]
            &tree,
            #[ad(skip)]
            &view
        ),
        tolerance = 1e-2
    );
    let tested = outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(tested.forward && tested.reverse && tested.compiled);
}

fn both_modes_agree_on_a_large_render(gpu: &Gpu) {
    let (tree, mut view) = (triangle(&Input::new("angle", 0.5)), small_view());
    // Reverse mode takes these in two batches.
    (view.particles, view.steps) = (80_001, 1);
    let (f, parameters) = (rendered(&tree, &view), tree.parameters(gpu));
    let (direction, seed) =
        (array(gpu, &[8], [1e-7, 1e-6], 0), array(gpu, &[4, 5, 4], [-1.0, 1.0], 1));
    let (image, slope) = f.value_and_jvp(&parameters, &direction).unwrap();
    let (again, gradient) = f.value_and_vjp(&parameters, &seed).unwrap();
    assert_eq!(image, again);
    let forward = dot(&numbers(&slope), &numbers(&seed));
    assert_within("product", &[dot(&numbers(&gradient), &numbers(&direction))], &[forward], 0.0);
    let moved = |step: f32| {
        dot(&numbers(&(&parameters + &direction * step).render(&tree, &view)), &numbers(&seed))
    };
    assert_within("differences", &[(moved(2e3) - moved(-2e3)) / 4e3], &[forward], 0.0);
}

fn a_new_frame_compiles_nothing(_: &Gpu) {
    let (gpu, twist, mut view) = (Gpu::new().unwrap(), Input::new("angle", 0.0), small_view());
    let frame = |tree: &Tree, view: &View| numbers(&tree.parameters(&gpu).render(tree, view));
    let mut tree = triangle(&twist);
    let (mut frames, first) = (vec![frame(&tree, &view)], gpu.counters());
    twist.set(0.5);
    frames.push(frame(&tree, &view));
    assert_eq!(frame(&triangle(&Input::new("other", 0.5)), &view), frames[1]);
    tree.set("right.x", 0.3).unwrap();
    frames.push(frame(&tree, &view));
    view.seed = 1;
    frames.push(frame(&tree, &view));
    assert!(frames.windows(2).all(|pair| pair[0] != pair[1]));
    assert_eq!(
        (gpu.counters().pipelines, gpu.counters().buffers),
        (first.pipelines, first.buffers)
    );
}

fn a_tree_of_200_kernels(gpu: &Gpu) {
    let leaf = |i: u16| method!(jump, x = f32::from(3 * i) + 1.5, y = 1.5).chance(0.005);
    let tree = Tree::new((0..200).map(leaf).collect::<Vec<_>>()).unwrap();
    let image = tree.parameters(gpu).render(&tree, &View::new(600, 3, 0.0..600.0, 0.0..3.0));
    let shares = numbers(&image.slice(2, 3..4).sum_axis(0).reshape(&[200, 3]).sum_axis(1));
    assert!(shares.iter().all(|share| (share / 9.0 - 1.0).abs() < 0.15), "{shares:?}");
}

fn bad_renders_are_errors(gpu: &Gpu) {
    let (mut tree, mut view) = (triangle(&Input::new("angle", 0.5)), small_view());
    assert_fails(&gpu.full(0.0, &[3]).render(&tree, &view), ErrorKind::Shape, "has 8 parameters");
    view.x = 1.0..1.0;
    assert_fails(&tree.parameters(gpu).render(&tree, &view), ErrorKind::Shape, "not empty");
    view = View::new(1 << 20, 1 << 20, 0.0..1.0, 0.0..1.0);
    assert_fails(&tree.parameters(gpu).render(&tree, &view), ErrorKind::Limit, "device's limit");
    view = small_view();
    view.particles = 0;
    assert_eq!(tree.parameters(gpu).render(&tree, &view).max().item(), Ok(0.0));
    tree.set("red", f32::NAN).unwrap();
    assert_fails(&tree.parameters(gpu).render(&tree, &small_view()), ErrorKind::Kernel, "a colour");
}

pub fn bad_trees_and_names_are_errors(_: &Gpu) {
    let (f, g) = (|| method!(jump), || method!(swirl));
    let fails = |error: ad_gpu_ext::Error, kind, words: &str| {
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
    };
    for (root, words) in [
        ((f().chance(0.5), g().chance(0.25)).into_branch(), "sum to 0.75, not to 1"),
        ((f().chance(1.5), g().chance(-0.5)).into_branch(), "1.5 is not between 0 and 1"),
        ((f().chance(f64::NAN), g().chance(1.0)).into_branch(), "NaN is not between"),
        ((f().chance(1.0), g()).into_branch(), "1 of a list's 2 members"),
        (f().chance(0.5), "sum to 0.5"),
    ] {
        fails(Tree::new(root).unwrap_err(), ErrorKind::Probability, words);
    }
    fails(
        Tree::new(method!(resolve::linear)).unwrap_err(),
        ErrorKind::Kernel,
        "`linear` is neither",
    );

    let twist = Input::new("angle", 0.5);
    let mut tree = triangle(&twist);
    let both = "both `halfway` (method 1) and `right` (method 3) have `x`";
    fails(tree.set("x", 1.0).unwrap_err(), ErrorKind::Name, both);
    fails(
        tree.set("twist", 1.0).unwrap_err(),
        ErrorKind::Name,
        "(method 2) and `swirl` (method 6)",
    );
    fails(tree.set("z", 1.0).unwrap_err(), ErrorKind::Name, "no parameter or input is named `z`");
    tree.set("angle", 2.0).unwrap();
    assert_eq!((twist.get(), tree.position("right.y"), tree.position("red")), (2.0, Ok(4), Ok(5)));
}
