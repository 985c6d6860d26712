//! Measures the CPU time of `rustc --emit=metadata`, which is what `cargo check` runs.
//!
//! The files that it checks stay in `target/tmp/compile_time`.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use ad_host_tests::rustc;

const DOUBLING_LIMIT: f64 = 2.5;
const CORPUS_LIMIT: f64 = 12.0;
const ROUNDS: usize = 3;
/// Files of the corpus that are refused, and so cannot be timed.
const REFUSED: [&str; 1] = ["impl_in_other_module.rs"];

fn main() -> ExitCode {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compile_time");
    fs::create_dir_all(&folder).unwrap();
    let corpus = corpus();
    let comparisons = [
        ([("statements_400", function(400)), ("statements_200", function(200))], DOUBLING_LIMIT),
        ([("corpus", corpus.clone()), ("plain", rustc::without_attributes(&corpus))], CORPUS_LIMIT),
    ];
    let mut status = ExitCode::SUCCESS;
    for (pair, limit) in comparisons {
        let mut least = [f64::INFINITY; 2];
        for _ in 0..ROUNDS {
            for ((name, source), least) in pair.iter().zip(&mut least) {
                *least = least.min(seconds_to_check(&folder, name, source));
            }
        }
        let ([(first, _), (second, _)], [a, b]) = (pair, least);
        println!("{first} {a:.2} s / {second} {b:.2} s = {:.2} (limit {limit})", a / b);
        if a / b > limit {
            status = ExitCode::FAILURE;
        }
    }
    status
}

/// One function, in which each statement uses what those before it made.
fn function(statements: usize) -> String {
    let mut body = String::new();
    for i in 0..statements {
        let (last, next, j) = (i / 5, i / 5 + 1, i % 4);
        body += &match i % 5 {
            0 => format!("let t{next} = (t{last} * x[{j}]).sin() + t{};\n", last / 2),
            1 => format!("v[{j}] += t{next} * sum;\n"),
            2 => format!("if t{next} > 0.5 {{ sum *= v[{j}]; }}\n"),
            3 => format!("for i in 0..{} {{ sum += v[i] * t{next}; }}\n", j + 1),
            _ => format!("sum = scaled(sum, t{next});\n"),
        };
    }
    format!(
        "use ad::prelude::*;\n#[differentiable]\nfn scaled(a: f64, b: f64) -> f64 {{ a * b }}\n\
         #[differentiable]\npub fn long(x: &[f64]) -> f64 {{\n\
         let (t0, mut sum, mut v) = (x[0], x[1], x.to_vec());\n{body}sum\n}}\n"
    )
}

/// The corpus as one crate.
fn corpus() -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let folders = ["language", "programs", "edges", "idioms"].map(|name| root.join(name));
    let entries = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| !REFUSED.iter().any(|name| file.ends_with(name)));
    files.sort();
    let sources = files.iter().map(|file| fs::read_to_string(file).unwrap());
    sources.enumerate().map(|(i, source)| format!("pub mod case_{i} {{\n{source}}}\n")).collect()
}

/// Std cannot read a child's CPU time, but bash can.
fn seconds_to_check(folder: &Path, name: &str, source: &str) -> f64 {
    let file = folder.join(name).with_extension("rs");
    fs::write(&file, source).unwrap();
    let mut check = rustc::command(folder);
    check.args(["--crate-type=lib", "--emit=metadata"]).arg(file);
    let mut timed = Command::new("bash");
    timed.args(["-c", "TIMEFORMAT='%U %S'; time \"$@\"", "bash"]).env("LC_ALL", "C");
    let output = timed.arg(check.get_program()).args(check.get_args()).output().expect("bash");
    let printed = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{name} does not compile:\n{printed}");
    let times = printed.lines().last().expect("a line of times");
    times.split(' ').map(|seconds| seconds.parse::<f64>().unwrap()).sum()
}
