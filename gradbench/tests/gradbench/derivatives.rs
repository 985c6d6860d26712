//! Each eval's derivative, against a closed form or finite differences of its primal.

use serde_json::{Value, json};

use crate::inputs::{input, with};
use crate::tool::{Tool, assert_close, numbers};

/// A JSON pointer to each number in these fields.
fn pointers(input: &Value, fields: &[&str]) -> Vec<String> {
    fn below(value: &Value, pointer: String) -> Vec<String> {
        let Some(entries) = value.as_array() else { return vec![pointer] };
        let entry = |(i, entry)| below(entry, format!("{pointer}/{i}"));
        entries.iter().enumerate().flat_map(entry).collect()
    }
    fields.iter().flat_map(|&field| below(&input[field], format!("/{field}"))).collect()
}

/// Central differences, with a row for each number of the output and a column for each of `fields`.
fn differences(module: &str, primal: &str, input: &Value, fields: &[&str]) -> Vec<Vec<f64>> {
    const STEP: f64 = 1e-5;
    let mut tool = Tool::start();
    let mut rows = vec![Vec::new(); numbers(&tool.output(module, primal, input)).len()];
    for pointer in pointers(input, fields) {
        let [above, below] = [STEP, -STEP].map(|step| {
            let mut moved = input.clone();
            let number = moved.pointer_mut(&pointer).unwrap();
            *number = json!(number.as_f64().unwrap() + step);
            numbers(&tool.output(module, primal, &moved))
        });
        for (i, row) in rows.iter_mut().enumerate() {
            row.push((above[i] - below[i]) / (2.0 * STEP));
        }
    }
    rows
}

/// The derivative must be the gradient of the primal's last number.
#[track_caller]
fn check_gradient(module: &str, [primal, derivative]: [&str; 2], fields: &[&str]) {
    let input = input(module);
    let expected = differences(module, primal, &input, fields).pop().unwrap();
    assert!(expected.iter().all(|&slope| slope != 0.0), "{module}: {expected:?}");
    let got = numbers(&Tool::start().output(module, derivative, &input));
    assert_close(&json!(got), &json!(expected), 1e-7, module);
}

#[test]
fn hello() {
    let mut tool = Tool::start();
    assert_eq!(tool.output("hello", "square", &input("hello")), 2.25);
    assert_eq!(tool.output("hello", "double", &input("hello")), 3.0);
}

#[test]
fn gradients_of_one_array() {
    for (module, field) in [("llsq", "x"), ("lse", "x"), ("det", "A"), ("ode", "x")] {
        check_gradient(module, ["primal", "gradient"], &[field]);
    }
}

#[test]
fn gmm() {
    // An object's keys come back sorted.
    check_gradient("gmm", ["objective", "jacobian"], &["alpha", "l", "mu", "q"]);
}

#[test]
fn lstm() {
    check_gradient("lstm", ["objective", "jacobian"], &["main_params", "extra_params"]);
}

#[test]
fn ba() {
    let unrotated = json!([0, 0, 0, 0.1, 0.2, -0.3, 1.5, 0.4, 0.5, -0.6, 0.7]);
    for input in [input("ba"), with("ba", "/cam", unrotated)] {
        // The objective's numbers are the two errors, a count, the weight's error and a count.
        let slopes = differences("ba", "objective", &input, &["cam", "x", "w"]);
        let (n, m, p) = (2, 3, 16);
        let row: Vec<_> = (0..11).chain(11 * n..11 * n + 3).chain([11 * n + 3 * m]).collect();
        let expected = json!({
            "rows": (0..30).map(|row| 15 * row).chain([31 * p]).collect::<Vec<_>>(),
            "cols": ([&row[..], &row, &[11 * n + 3 * m + p - 1]].concat()),
            "vals": ([&slopes[0][..], &slopes[1], &slopes[3][14..]].concat()),
        });
        assert_close(&Tool::start().output("ba", "jacobian", &input), &expected, 1e-7, "ba");
    }
}

#[test]
fn ht() {
    for input in [input("ht"), with("ht", "/us", json!([]))] {
        let mut expected = differences("ht", "objective", &input, &["theta"]);
        let by_coordinate = differences("ht", "objective", &input, &["us"]);
        for (i, row) in expected.iter_mut().enumerate() {
            row.splice(..0, by_coordinate[i].iter().skip(2 * (i / 3)).take(2).copied());
        }
        assert_eq!(expected.len(), 9);
        assert_close(&Tool::start().output("ht", "jacobian", &input), &json!(expected), 1e-7, "ht");
    }
}

#[test]
fn kmeans_steps_from_each_centroid_to_the_mean_of_its_points() {
    let mut tool = Tool::start();
    assert_eq!(tool.output("kmeans", "cost", &input("kmeans")), 22.75);
    let step = tool.output("kmeans", "dir", &input("kmeans"));
    assert_close(&step, &json!([[-0.5, 1.0], [-2.0, -1.5]]), 1e-14, "kmeans");
}

#[test]
fn kmeans_gives_a_tie_to_the_first_centroid() {
    let input = json!({ "points": [[0], [-3], [4]], "centroids": [[-1], [1]] });
    assert_eq!(Tool::start().output("kmeans", "dir", &input), json!([[0.5], [-3.0]]));
}

/// The outputs are those that GradBench documents. The library's tests check each variant's
/// derivative.
#[test]
fn the_nested_evals_end_at_the_known_iterates() {
    let mut tool = Tool::start();
    let control = tool.output("particle", "fr", &json!({ "w": 0 }));
    assert_close(&control, &json!(0.2071918746486116), 1e-6, "particle");
    let saddle = tool.output("saddle", "rf", &json!({ "start": [1, 1] }));
    assert_close(&saddle, &json!(vec![8.246324826140356e-6; 4]), 1e-6, "saddle");
}
