use ad::{differentiable, kernel};

#[kernel]
fn unbounded(mut x: f32) -> f32 {
    while x > 1.0 {
        x *= 0.5;
    }
    x
}

#[kernel]
fn allocates(x: f32) -> f32 {
    vec![x, x][0]
}

#[kernel]
fn prints(x: f32) -> f32 {
    println!("{x}");
    x
}

#[kernel]
fn iterates(x: [f32; 2]) -> f32 {
    x.into_iter().sum()
}

#[kernel(volume = 1.0)]
fn unknown_name(x: f32) -> f32 {
    x
}

#[kernel(gain = 1.0, gain = 2.0)]
fn repeated_name(x: f32, gain: f32) -> f32 {
    x * gain
}

#[kernel]
fn double(x: f32) -> f32 {
    (x as f64) as f32
}

#[differentiable]
fn helper(x: f32) -> f32 {
    x
}

#[kernel]
fn calls_helper(x: f32) -> f32 {
    helper(x)
}

#[kernel]
fn recursive(x: f32) -> f32 {
    if x > 1.0 { recursive(0.5 * x) } else { x }
}

fn main() {}
