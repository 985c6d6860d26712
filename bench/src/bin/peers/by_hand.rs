//! Hand-written gradients, in safe Rust. Each returns the value and fills the gradient.
//!
//! Each reverses its workload's own algorithm, and fuses the two sweeps where it can.

use crate::Problem;

pub fn kernel(name: &str) -> fn(&[f64], &Problem, &mut [f64]) -> f64 {
    match name {
        "sum" => |x, _, g| separable(x, g, |v| (v, 1.0)),
        "sum_sin" => |x, _, g| separable(x, g, f64::sin_cos),
        "sin_cos_exp" => |x, _, g| separable(x, g, sin_cos_exp),
        "dot" => dot_of_halves,
        "rosenbrock" => rosenbrock,
        // The reverse sweep needs every state, so neither order has a buffer to copy back to.
        "heat" | "heat_copy" => heat,
        "nbody" => nbody,
        "cholesky" => cholesky::<false>,
        "cholesky_rows" => cholesky::<true>,
        "mlp" => mlp,
        "gmm" => gmm::<false>,
        "gmm_rows" => gmm::<true>,
        "lstm" => lstm,
        _ => panic!("there is no workload `{name}`"),
    }
}

fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(a, b)| a * b).sum()
}

fn add_multiple(factor: f64, x: &[f64], y: &mut [f64]) {
    y.iter_mut().zip(x).for_each(|(y, x)| *y += factor * x);
}

fn set_multiple(factor: f64, x: &[f64], y: &mut [f64]) {
    y.iter_mut().zip(x).for_each(|(y, x)| *y = factor * x);
}

/// Replaces `v` with the gradient of its log-sum-exp, which it returns.
fn softmax(v: &mut [f64]) -> f64 {
    let largest = v.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    v.iter_mut().for_each(|a| *a = (*a - largest).exp());
    let total: f64 = v.iter().sum();
    v.iter_mut().for_each(|a| *a /= total);
    largest + total.ln()
}

fn separable(x: &[f64], g: &mut [f64], term: impl Fn(f64) -> (f64, f64)) -> f64 {
    let mut total = 0.0;
    for (&x, g) in x.iter().zip(g) {
        let (value, slope) = term(x);
        total += value;
        *g = slope;
    }
    total
}

fn sin_cos_exp(x: f64) -> (f64, f64) {
    let exp = x.exp();
    let (sin, cos) = exp.sin_cos();
    let (value, slope) = cos.sin_cos();
    (value, -slope * sin * exp)
}

fn dot_of_halves(x: &[f64], problem: &Problem, g: &mut [f64]) -> f64 {
    let (x, y) = x.split_at(problem.sizes[0]);
    let (gx, gy) = g.split_at_mut(problem.sizes[0]);
    let mut total = 0.0;
    for ((&x, &y), (gx, gy)) in x.iter().zip(y).zip(gx.iter_mut().zip(gy)) {
        total += x * y;
        (*gx, *gy) = (y, x);
    }
    total
}

fn rosenbrock(x: &[f64], _: &Problem, g: &mut [f64]) -> f64 {
    let (mut total, mut carried) = (0.0, 0.0);
    for (w, g) in x.windows(2).zip(g.iter_mut()) {
        let (across, along) = (w[1] - w[0] * w[0], 1.0 - w[0]);
        total += 100.0 * across * across + along * along;
        *g = carried - 400.0 * across * w[0] - 2.0 * along;
        carried = 200.0 * across;
    }
    g[x.len() - 1] = carried;
    total
}

fn heat(x: &[f64], problem: &Problem, g: &mut [f64]) -> f64 {
    let [n, steps, _] = problem.sizes;
    let mut history = Vec::with_capacity(steps * n);
    let (mut u, mut next) = (x.to_vec(), x.to_vec());
    for _ in 0..steps {
        history.extend_from_slice(&u);
        for (cell, w) in next[1..].iter_mut().zip(u.windows(3)) {
            *cell = w[1] + 0.25 * (w[0] - 2.0 * w[1] + w[2]) + 0.01 * w[1] * (1.0 - w[1] * w[1]);
        }
        std::mem::swap(&mut u, &mut next);
    }
    let total = dot(&u, &u);

    // The held ends pass nothing to their neighbours, so their adjoints are kept apart.
    let (mut first, mut last) = (2.0 * u[0], 2.0 * u[n - 1]);
    let (mut adjoint, mut earlier) = (vec![0.0; n], vec![0.0; n]);
    set_multiple(2.0, &u[1..n - 1], &mut adjoint[1..]);
    for state in history.chunks_exact(n).rev() {
        first += 0.25 * adjoint[1];
        last += 0.25 * adjoint[n - 2];
        for ((cell, a), u) in earlier[1..].iter_mut().zip(adjoint.windows(3)).zip(&state[1..]) {
            *cell = a[1] * (0.51 - 0.03 * u * u) + 0.25 * (a[0] + a[2]);
        }
        std::mem::swap(&mut adjoint, &mut earlier);
    }
    g.copy_from_slice(&adjoint);
    (g[0], g[n - 1]) = (first, last);
    total
}

fn nbody(x: &[f64], problem: &Problem, g: &mut [f64]) -> f64 {
    let (positions, slopes) = (x.as_chunks::<3>().0, g.as_chunks_mut::<3>().0);
    let masses = &problem.constants;
    let mut energy = 0.0;
    for (i, (p, m)) in positions.iter().zip(masses).enumerate() {
        let mut own = [0.0; 3];
        for ((q, n), other) in positions.iter().zip(masses).zip(&mut slopes[..i]) {
            let r = [p[0] - q[0], p[1] - q[1], p[2] - q[2]];
            let inverse = 1.0 / (dot(&r, &r) + 0.01).sqrt();
            let term = m * n * inverse;
            energy -= term;
            add_multiple(term * inverse * inverse, &r, &mut own);
            add_multiple(-term * inverse * inverse, &r, other);
        }
        slopes[i] = own;
    }
    energy
}

fn cholesky<const BY_ROWS: bool>(x: &[f64], problem: &Problem, g: &mut [f64]) -> f64 {
    let n = problem.sizes[0];
    let inner_range = |outer: usize| if BY_ROWS { 0..outer + 1 } else { outer..n };
    let place = |outer: usize, inner: usize| if BY_ROWS { (outer, inner) } else { (inner, outer) };
    let mut l = vec![0.0; n * n];
    for outer in 0..n {
        for (i, j) in inner_range(outer).map(|inner| place(outer, inner)) {
            let rest = x[i * n + j] - dot(&l[i * n..][..j], &l[j * n..][..j]);
            l[i * n + j] = if i == j { rest.sqrt() } else { rest / l[j * n + j] };
        }
    }

    // An entry of `g` is the factor's adjoint until the sweep reaches it, and then the matrix's.
    g.fill(0.0);
    for outer in (0..n).rev() {
        for (i, j) in inner_range(outer).rev().map(|inner| place(outer, inner)) {
            let pivot = l[j * n + j];
            if i == j {
                let rest = (g[j * n + j] + 2.0 / pivot) / (2.0 * pivot);
                g[j * n + j] = rest;
                add_multiple(-2.0 * rest, &l[j * n..][..j], &mut g[j * n..]);
            } else {
                let rest = g[i * n + j] / pivot;
                g[i * n + j] = rest;
                add_multiple(-rest, &l[j * n..][..j], &mut g[i * n..]);
                add_multiple(-rest, &l[i * n..][..=j], &mut g[j * n..]);
            }
        }
    }
    2.0 * (0..n).map(|j| l[j * n + j].ln()).sum::<f64>()
}

/// Cuts off parts of three lengths, and gives what is left as the fourth.
fn parts(x: &[f64], [a, b, c]: [usize; 3]) -> [&[f64]; 4] {
    [&x[..a], &x[a..a + b], &x[a + b..a + b + c], &x[a + b + c..]]
}

fn parts_mut(x: &mut [f64], [a, b, c]: [usize; 3]) -> [&mut [f64]; 4] {
    let ranges = [0..a, a..a + b, a + b..a + b + c, a + b + c..x.len()];
    x.get_disjoint_mut(ranges).unwrap()
}

fn mlp(x: &[f64], problem: &Problem, g: &mut [f64]) -> f64 {
    let [inputs, width, classes] = problem.sizes;
    let lengths = [width * inputs, width, classes * width];
    let ([w1, b1, w2, b2], [gw1, gb1, gw2, gb2]) = (parts(x, lengths), parts_mut(g, lengths));
    let sample = &problem.constants;
    let hidden: Vec<f64> =
        w1.chunks(inputs).zip(b1).map(|(row, b)| (dot(row, sample) + b).tanh()).collect();
    for (k, row) in w2.chunks(width).enumerate() {
        gb2[k] = dot(row, &hidden) + b2[k];
    }
    let score = gb2[3];
    let loss = softmax(gb2) - score;

    gb2[3] -= 1.0;
    gb1.fill(0.0);
    for (k, (row, g_row)) in w2.chunks(width).zip(gw2.chunks_mut(width)).enumerate() {
        set_multiple(gb2[k], &hidden, g_row);
        add_multiple(gb2[k], row, gb1);
    }
    for (i, g_row) in gw1.chunks_mut(inputs).enumerate() {
        gb1[i] *= 1.0 - hidden[i] * hidden[i];
        set_multiple(gb1[i], sample, g_row);
    }
    loss
}

fn gmm<const BY_ROWS: bool>(x: &[f64], problem: &Problem, g: &mut [f64]) -> f64 {
    let [n, d, components] = problem.sizes;
    let packed = d * (d - 1) / 2;
    let lengths = [components, components * d, components * d];
    g.fill(0.0);
    let [alpha, means, q, lower] = parts(x, lengths);
    let [g_alpha, g_means, g_q, g_lower] = parts_mut(g, lengths);
    let diagonals: Vec<f64> = q.iter().map(|q| q.exp()).collect();
    let peaks: Vec<f64> = q.chunks(d).zip(alpha).map(|(q, a)| a + q.iter().sum::<f64>()).collect();
    // Where row or column `j` of component `k` is packed.
    let line = |k: usize, j: usize| {
        let (start, len) =
            if BY_ROWS { ((j * j - j) / 2, j) } else { (j * (2 * d - j - 1) / 2, d - j - 1) };
        k * packed + start..k * packed + start + len
    };

    let (mut centred, mut whitened) = (vec![0.0; components * d], vec![0.0; components * d]);
    let mut shares = vec![0.0; components];
    let mut total = 0.0;
    for point in problem.constants.chunks(d) {
        for k in 0..components {
            let (e, y) = (&mut centred[k * d..][..d], &mut whitened[k * d..][..d]);
            for j in 0..d {
                e[j] = point[j] - means[k * d + j];
                y[j] = diagonals[k * d + j] * e[j];
            }
            for j in 0..d {
                if BY_ROWS {
                    y[j] += dot(&lower[line(k, j)], e);
                } else {
                    add_multiple(e[j], &lower[line(k, j)], &mut y[j + 1..]);
                }
            }
            shares[k] = peaks[k] - 0.5 * dot(y, y);
        }
        total += softmax(&mut shares);
        for (k, &share) in shares.iter().enumerate() {
            let (e, y) = (&centred[k * d..][..d], &whitened[k * d..][..d]);
            let g_mean = &mut g_means[k * d..][..d];
            g_alpha[k] += share;
            for j in 0..d {
                let scaled = share * y[j] * diagonals[k * d + j];
                g_q[k * d + j] += share - scaled * e[j];
                g_mean[j] += scaled;
                if BY_ROWS {
                    add_multiple(-share * y[j], e, &mut g_lower[line(k, j)]);
                    add_multiple(share * y[j], &lower[line(k, j)], g_mean);
                } else {
                    add_multiple(-share * e[j], &y[j + 1..], &mut g_lower[line(k, j)]);
                    g_mean[j] += share * dot(&lower[line(k, j)], &y[j + 1..]);
                }
            }
        }
    }

    shares.copy_from_slice(alpha);
    total -= n as f64 * softmax(&mut shares);
    add_multiple(-(n as f64), &shares, g_alpha);
    g_q.iter_mut().zip(&diagonals).for_each(|(g, entry)| *g -= entry * entry);
    add_multiple(-1.0, lower, g_lower);
    total - 0.5 * (dot(&diagonals, &diagonals) + dot(lower, lower))
}

/// What the reverse sweep needs of one unit at one step.
struct Visit {
    signal: f64,
    hidden: f64,
    cell: f64,
    gates: [f64; 4],
    squashed: f64,
}

fn lstm(x: &[f64], problem: &Problem, g: &mut [f64]) -> f64 {
    let [layers, len, width] = problem.sizes;
    let (units, steps) = (layers * width, len - 1);
    let lengths = [4 * units, 4 * units, width];
    g.fill(0.0);
    let [weights, biases, scales, outputs] = parts(x, lengths);
    let [g_weights, g_biases, g_scales, g_outputs] = parts_mut(g, lengths);
    let bits = |t: usize| &problem.constants[t * width..][..width];
    let place = |layer: usize, k: usize, j: usize| (4 * layer + k) * width + j;
    let sigmoid = |z: f64| 1.0 / (1.0 + (-z).exp());
    let seed = -1.0 / (steps * width) as f64;

    let (mut hidden, mut cells) = (vec![0.0; units], vec![0.0; units]);
    let (mut signal, mut exps) = (vec![0.0; width], vec![0.0; width]);
    let mut visits = Vec::with_capacity(steps * units);
    let mut g_signals = Vec::with_capacity(steps * width);
    let mut total = 0.0;
    for t in 0..steps {
        for j in 0..width {
            signal[j] = bits(t)[j] * scales[j];
        }
        for layer in 0..layers {
            for j in 0..width {
                let at = layer * width + j;
                let (v, h, cell) = (signal[j], hidden[at], cells[at]);
                let z = |k, input| input * weights[place(layer, k, j)] + biases[place(layer, k, j)];
                let candidate = z(3, h).tanh();
                let gates = [sigmoid(z(0, v)), sigmoid(z(1, h)), sigmoid(z(2, v)), candidate];
                cells[at] = cell * gates[0] + gates[1] * gates[3];
                let squashed = cells[at].tanh();
                hidden[at] = gates[2] * squashed;
                signal[j] = hidden[at];
                visits.push(Visit { signal: v, hidden: h, cell, gates, squashed });
            }
        }
        for j in 0..width {
            let y = signal[j] * outputs[j] + outputs[width + j];
            total += bits(t + 1)[j] * y;
            exps[j] = y.exp();
        }
        let normaliser = 2.0 + exps.iter().sum::<f64>();
        let ones: f64 = bits(t + 1).iter().sum();
        total -= ones * normaliser.ln();
        for j in 0..width {
            let g_y = seed * (bits(t + 1)[j] - ones / normaliser * exps[j]);
            g_outputs[j] += g_y * signal[j];
            g_outputs[width + j] += g_y;
            g_signals.push(g_y * outputs[j]);
        }
    }

    let (mut g_hidden, mut g_cells) = (vec![0.0; units], vec![0.0; units]);
    for (t, g_signal) in g_signals.chunks_mut(width).enumerate().rev() {
        for layer in (0..layers).rev() {
            for j in 0..width {
                let at = layer * width + j;
                let Visit { signal, hidden, cell, gates, squashed } = visits[t * units + at];
                let [forget, input, output, candidate] = gates;
                let g_h = g_hidden[at] + g_signal[j];
                let g_cell = g_cells[at] + g_h * output * (1.0 - squashed * squashed);
                let mut back = |k, input: f64, g_z: f64| {
                    g_weights[place(layer, k, j)] += g_z * input;
                    g_biases[place(layer, k, j)] += g_z;
                    g_z * weights[place(layer, k, j)]
                };
                g_signal[j] = back(0, signal, g_cell * cell * forget * (1.0 - forget))
                    + back(2, signal, g_h * squashed * output * (1.0 - output));
                g_hidden[at] = back(1, hidden, g_cell * candidate * input * (1.0 - input))
                    + back(3, hidden, g_cell * input * (1.0 - candidate * candidate));
                g_cells[at] = g_cell * forget;
            }
        }
        for j in 0..width {
            g_scales[j] += g_signal[j] * bits(t)[j];
        }
    }
    seed * total
}
