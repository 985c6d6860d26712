//! A small input for each eval.

use serde_json::{Value, json};

/// Numbers in [-1, 1] with no pattern that could hide a swapped index.
struct Noise(f64);

impl Noise {
    fn number(&mut self) -> f64 {
        self.0 += 1.0;
        (self.0 * self.0).sin()
    }

    fn of(&mut self, shape: &[usize]) -> Value {
        match shape {
            [] => json!(self.number()),
            [length, rest @ ..] => (0..*length).map(|_| self.of(rest)).collect(),
        }
    }

    fn near_identity(&mut self) -> Value {
        let mut rows = [[0.0, 0.0, 0.0, 1.0]; 4];
        for (i, row) in rows[..3].iter_mut().enumerate() {
            *row = row.map(|_| 0.2 * self.number());
            row[i] += 1.0;
        }
        json!(rows)
    }
}

pub fn input(module: &str) -> Value {
    let mut noise = Noise(0.0);
    match module {
        "ba" => json!({
            "n": 2, "m": 3, "p": 16, "cam": noise.of(&[11]), "x": [0.3, -0.4, 5.0], "w": 0.7,
            "feat": noise.of(&[2]),
        }),
        "det" => json!({ "A": noise.of(&[16]), "ell": 4 }),
        "gmm" => json!({
            "d": 4, "k": 2, "n": 5, "m": 1, "gamma": 0.8, "x": noise.of(&[5, 4]),
            "alpha": noise.of(&[2]), "mu": noise.of(&[2, 4]), "q": noise.of(&[2, 4]),
            "l": noise.of(&[2, 6]),
        }),
        "hello" => json!(1.5),
        "ht" => hand(noise),
        "kmeans" => json!({
            "points": [[0, 1], [1, 0], [2, 2], [9, 8], [7, 9]], "centroids": [[0.5, 2], [6, 7]],
        }),
        "llsq" => json!({ "x": noise.of(&[4]), "n": 7 }),
        "lse" => json!({ "x": noise.of(&[5]) }),
        "lstm" => json!({
            "main_params": noise.of(&[4, 12]), "extra_params": noise.of(&[3, 3]),
            "state": noise.of(&[4, 3]), "sequence": [[1, 0, 1], [0, 1, 1], [1, 1, 0], [0, 0, 1]],
        }),
        "ode" => json!({ "x": noise.of(&[5]), "s": 3 }),
        // Near their optima, so that they take few steps.
        "particle" => json!({ "w": 0.207 }),
        "saddle" => json!({ "start": [1e-3, 1e-3] }),
        _ => panic!("no input for {module}"),
    }
}

fn hand(mut noise: Noise) -> Value {
    // Each finger is a chain of four bones from the wrist.
    let parents: Vec<i32> = (0..22).map(|bone| if bone % 4 == 1 { 0 } else { bone - 1 }).collect();
    let [relatives, inverses] =
        [(); 2].map(|()| (0..22).map(|_| noise.near_identity()).collect::<Value>());
    let positions = [(); 4].map(|()| [noise.number(), noise.number(), noise.number(), 1.0]);
    let model = json!({
        "bone_count": 22, "parents": parents, "base_relatives": relatives,
        "inverse_base_absolutes": inverses, "base_positions": positions,
        "weights": noise.of(&[4, 22]), "triangles": [[0, 1, 2], [3, 2, 0]], "is_mirrored": true,
    });
    json!({
        "theta": noise.of(&[26]), "us": noise.of(&[3, 2]),
        "data": { "model": model, "correspondences": [1, 0, 1], "points": noise.of(&[3, 3]) },
    })
}

/// An eval's input, with another value at a JSON pointer.
pub fn with(module: &str, pointer: &str, value: Value) -> Value {
    let mut input = input(module);
    *input.pointer_mut(pointer).unwrap() = value;
    input
}
