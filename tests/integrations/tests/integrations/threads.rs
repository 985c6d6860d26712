//! Sums with rayon.

use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::ThreadId;
use std::time::Duration;

use ad::prelude::*;
use ad::testing::check_gradient;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

#[derive(Differentiable)]
struct Line {
    slope: f64,
    offsets: Vec<f64>,
}

#[differentiable]
fn squares(line: &Line, scale: f64, data: &[(f64, f64)]) -> f64 {
    let total: f64 = data
        .par_iter()
        .enumerate()
        .map(|(i, (x, y))| (line.slope * x + line.offsets[i % 2] - y).powi(2) * scale)
        .sum();
    total * scale
}

fn data(len: usize) -> Vec<(f64, f64)> {
    (0..len).map(|i| (crate::entry(i, 0), crate::entry(i, 1))).collect()
}

#[test]
fn a_sum_has_its_closed_form_and_the_same_bits_on_any_count_of_threads() {
    for data in [0, 1, 9, 40_000].map(data) {
        let f = diff!(|line: &Line| squares(line, line.slope, &data));
        let line = Line { slope: 1.5, offsets: vec![0.25, -1.0] };
        let mut expected = [0.0; 3];
        for (i, (x, y)) in data.iter().enumerate() {
            let error = 1.5 * x + line.offsets[i % 2] - y;
            expected[0] += 4.5 * error * x + 3.0 * error * error;
            expected[1 + i % 2] += 4.5 * error;
        }
        let on = |threads| {
            let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| f.value_and_gradient(&line).unwrap())
        };
        let first = on(1);
        assert!([2, 3, 2].into_iter().all(|threads| on(threads) == first));
        for gradient in [first.1, f.value_and_gradient_taped(&line).unwrap().1] {
            for (got, want) in ad::tangent::to_flat(&gradient).iter().zip(expected) {
                assert!((got - want).abs() <= 1e-11 * expected[0].abs(), "{got} against {want}");
            }
        }
        assert!(f.explain().is_compiled(), "{}", f.explain());
    }
}

#[differentiable]
fn chains(x: &[f64]) -> f64 {
    let doubled: Vec<f64> = x.par_iter().map(|v| v * x[0]).collect();
    let pairs = doubled.par_iter().zip(x).map(|(a, b)| (a * b).sin()).sum::<f64>();
    let ranged =
        (0..x.len()).into_par_iter().filter(|i| i % 2 == 0).map(|i| x[i] * pairs).sum::<f64>();
    ranged + x.par_chunks(2).map(|pair| pair[0].exp() * pair[1]).sum::<f64>()
}

#[test]
fn the_data_may_be_active_in_every_mode() {
    let f = diff!(chains).boxed();
    check_gradient(&f, &crate::POINT[..]).unwrap();
    ad_host_tests::check::assert_second_order(&crate::POINT, &f);
}

static SWEEPERS: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());

#[differentiable(rrule = watched_reverse)]
fn watched(x: f64) -> f64 {
    x
}

/// Each pullback waits until a second thread has run one too.
fn watched_reverse(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>) + 'static) {
    (x, |seed, dx| {
        SWEEPERS.lock().unwrap().push(std::thread::current().id());
        let is_alone = || SWEEPERS.lock().unwrap().iter().collect::<HashSet<_>>().len() < 2;
        (0..500)
            .take_while(|_| is_alone())
            .for_each(|_| std::thread::sleep(Duration::from_millis(10)));
        dx.into_iter().for_each(|dx| *dx += seed);
    })
}

#[test]
fn the_reverse_sweeps_run_on_several_threads() {
    let f = diff!(|x: f64| (0..16).into_par_iter().map(|_| watched(x)).sum::<f64>());
    let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    assert_eq!(pool.install(|| f.value_and_gradient(1.0)).unwrap(), (16.0, 16.0));
    assert_eq!(SWEEPERS.lock().unwrap().iter().collect::<HashSet<_>>().len(), 2);
}
