//! The workloads over echidna's number types. Constants stay `f64`, which spares it work.

use std::ops::{Add, AddAssign, Mul, SubAssign};

use echidna::{BReverse, Reverse, Scalar};

use crate::Problem;

pub trait Number:
    Scalar<Float = f64> + AddAssign + SubAssign + Add<f64, Output = Self> + Mul<f64, Output = Self>
{
}

impl Number for Reverse<f64> {}
impl Number for BReverse<f64> {}

pub fn kernel<T: Number>(name: &str) -> fn(&[T], &Problem) -> T {
    match name {
        "sum" => |x, _| total(x.iter().copied()),
        "sum_sin" => |x, _| total(x.iter().map(|v| v.sin())),
        "sin_cos_exp" => |x, _| total(x.iter().map(|v| v.exp().cos().sin())),
        "dot" => |x, problem| dot(&x[..problem.sizes[0]], &x[problem.sizes[0]..]),
        "rosenbrock" => rosenbrock,
        "heat" => heat::<T, false>,
        "heat_copy" => heat::<T, true>,
        "nbody" => nbody,
        "cholesky" => cholesky,
        "cholesky_rows" => cholesky_rows,
        "mlp" => mlp,
        "gmm" => gmm::<T, false>,
        "gmm_rows" => gmm::<T, true>,
        "lstm" => lstm,
        _ => panic!("there is no workload `{name}`"),
    }
}

fn total<T: Number>(terms: impl Iterator<Item = T>) -> T {
    terms.reduce(|a, b| a + b).unwrap_or(T::zero())
}

fn dot<T: Number>(x: &[T], y: &[T]) -> T {
    total(x.iter().zip(y).map(|(&a, &b)| a * b))
}

fn log_sum_exp<T: Number>(v: &[T]) -> T {
    let largest = v[1..].iter().fold(v[0], |a, &b| a.max(b));
    largest + total(v.iter().map(|&a| (a - largest).exp())).ln()
}

fn rosenbrock<T: Number>(x: &[T], _: &Problem) -> T {
    total(x.windows(2).map(|w| {
        let (across, along) = (w[1] - w[0] * w[0], w[0] + -1.0);
        across * across * 100.0 + along * along
    }))
}

fn heat<T: Number, const COPY: bool>(x: &[T], problem: &Problem) -> T {
    let (mut u, mut next) = (x.to_vec(), x.to_vec());
    for _ in 0..problem.sizes[1] {
        for (cell, w) in next[1..].iter_mut().zip(u.windows(3)) {
            *cell = w[1] + (w[0] - w[1] * 2.0 + w[2]) * 0.25 - w[1] * 0.01 * (w[1] * w[1] + -1.0);
        }
        if COPY {
            u.copy_from_slice(&next);
        } else {
            std::mem::swap(&mut u, &mut next);
        }
    }
    dot(&u, &u)
}

fn nbody<T: Number>(x: &[T], problem: &Problem) -> T {
    let masses = &problem.constants;
    let mut energy = T::zero();
    for i in 0..masses.len() {
        for j in 0..i {
            let [a, b, c] = [0, 1, 2].map(|axis| x[3 * i + axis] - x[3 * j + axis]);
            energy -= T::from_f(masses[i] * masses[j]) / (a * a + b * b + c * c + 0.01).sqrt();
        }
    }
    energy
}

/// Entry (`i`, `j`) of the factor `l`, from the entries to its left.
fn factor_entry<T: Number>(x: &[T], l: &[T], n: usize, i: usize, j: usize) -> T {
    let rest = x[i * n + j] - dot(&l[i * n..][..j], &l[j * n..][..j]);
    if i == j { rest.sqrt() } else { rest / l[j * n + j] }
}

fn cholesky<T: Number>(x: &[T], problem: &Problem) -> T {
    let n = problem.sizes[0];
    let mut l = vec![T::zero(); n * n];
    for j in 0..n {
        for i in j..n {
            l[i * n + j] = factor_entry(x, &l, n, i, j);
        }
    }
    total((0..n).map(|j| l[j * n + j].ln())) * 2.0
}

fn cholesky_rows<T: Number>(x: &[T], problem: &Problem) -> T {
    let n = problem.sizes[0];
    let mut l = vec![T::zero(); n * n];
    for i in 0..n {
        for j in 0..=i {
            l[i * n + j] = factor_entry(x, &l, n, i, j);
        }
    }
    total((0..n).map(|j| l[j * n + j].ln())) * 2.0
}

fn mlp<T: Number>(x: &[T], problem: &Problem) -> T {
    let [inputs, width, classes] = problem.sizes;
    let (w1, rest) = x.split_at(width * inputs);
    let (b1, rest) = rest.split_at(width);
    let (w2, b2) = rest.split_at(classes * width);
    let weigh = |row: &[T]| total(row.iter().zip(&problem.constants).map(|(&w, &v)| w * v));
    let hidden: Vec<T> = w1.chunks(inputs).zip(b1).map(|(w, &b)| (weigh(w) + b).tanh()).collect();
    let scores: Vec<T> = w2.chunks(width).zip(b2).map(|(w, &b)| dot(w, &hidden) + b).collect();
    log_sum_exp(&scores) - scores[3]
}

fn gmm<T: Number, const BY_ROWS: bool>(x: &[T], problem: &Problem) -> T {
    let [n, d, components] = problem.sizes;
    let packed = d * (d - 1) / 2;
    let (alpha, rest) = x.split_at(components);
    let (means, rest) = rest.split_at(components * d);
    let (q, lower) = rest.split_at(components * d);
    let diagonals: Vec<T> = q.iter().map(|q| q.exp()).collect();
    let peaks: Vec<T> =
        q.chunks(d).zip(alpha).map(|(q, &a)| a + total(q.iter().copied())).collect();

    // The sign of `centred` is flipped, which the square undoes.
    let (mut centred, mut whitened) = (vec![T::zero(); d], vec![T::zero(); d]);
    let mut densities = vec![T::zero(); components];
    let mut sum = T::zero();
    for point in problem.constants.chunks(d) {
        for k in 0..components {
            for j in 0..d {
                centred[j] = means[k * d + j] + -point[j];
                whitened[j] = diagonals[k * d + j] * centred[j];
            }
            let mut at = k * packed;
            for outer in 0..d {
                for inner in if BY_ROWS { 0..outer } else { outer + 1..d } {
                    let (a, b) = if BY_ROWS { (outer, inner) } else { (inner, outer) };
                    whitened[a] += lower[at] * centred[b];
                    at += 1;
                }
            }
            densities[k] = peaks[k] - dot(&whitened, &whitened) * 0.5;
        }
        sum += log_sum_exp(&densities);
    }
    sum - log_sum_exp(alpha) * n as f64 - (dot(&diagonals, &diagonals) + dot(lower, lower)) * 0.5
}

fn lstm<T: Number>(x: &[T], problem: &Problem) -> T {
    let [layers, len, width] = problem.sizes;
    let (weights, rest) = x.split_at(4 * layers * width);
    let (biases, ends) = rest.split_at(4 * layers * width);
    let bits = &problem.constants;
    let sigmoid = |z: T| ((-z).exp() + 1.0).recip();

    let mut hidden = vec![T::zero(); layers * width];
    let mut cells = hidden.clone();
    let mut signal = vec![T::zero(); width];
    let mut sum = T::zero();
    for t in 0..len - 1 {
        for j in 0..width {
            signal[j] = ends[j] * bits[t * width + j];
        }
        for layer in 0..layers {
            for j in 0..width {
                let gate = |k: usize, input: T| {
                    let at = (4 * layer + k) * width + j;
                    input * weights[at] + biases[at]
                };
                let at = layer * width + j;
                let (v, h) = (signal[j], hidden[at]);
                cells[at] =
                    cells[at] * sigmoid(gate(0, v)) + sigmoid(gate(1, h)) * gate(3, h).tanh();
                hidden[at] = sigmoid(gate(2, v)) * cells[at].tanh();
                signal[j] = hidden[at];
            }
        }
        for j in 0..width {
            signal[j] = signal[j] * ends[width + j] + ends[2 * width + j];
        }
        let log_normaliser = (total(signal.iter().map(|y| y.exp())) + 2.0).ln();
        for j in 0..width {
            sum += (signal[j] - log_normaliser) * bits[(t + 1) * width + j];
        }
    }
    sum * (-1.0 / ((len - 1) * width) as f64)
}
