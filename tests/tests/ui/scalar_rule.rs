use ad::rules::scalar_rule;

fn scale(x: f64, factor: f64) -> f64 {
    x * factor
}

scalar_rule!(scale(x: f64, factor: f64) => factor);
scalar_rule!(scale(x, factor) => factor, x);
scalar_rule!(scale(x: &f64, factor: f64) => factor, x);
scalar_rule!(scale(x: f64, factor: f64) -> f64 => factor, x);
scalar_rule!(scale(x: f64, factor: f64) -> y: usize => factor, x);
scalar_rule!(scale(x: u8, factor: u8) => factor);

fn main() {}
