//! Measures both spellings of one workload.
//!
//! If `AD_BENCH_ONLY` lists names at build time, with commas between, no others are compiled.

use std::str::FromStr;

use ad_host_bench::{argument, measure};
use ad_host_tests::workloads::{Case, Visitor, cases};
use serde_json::json;

const USAGE: &str = "workloads SECONDS NAME (gradient | taped | tape-size) SCALE";

fn main() {
    let name: String = argument(2, USAGE);
    let mut bench = Bench { seconds: argument(1, USAGE), task: argument(3, USAGE) };
    let scale = argument(4, USAGE);
    macro_rules! dispatch {
        ($($case:ident)*) => {$(
            if const { is_built(stringify!($case)) } {
                if name == stringify!($case) {
                    return cases::$case(&mut bench, scale);
                }
            }
        )*};
    }
    ad_host_tests::with_workloads!(dispatch);
    eprintln!("error: this build has no workload `{name}`");
    std::process::exit(2);
}

const fn is_built(name: &str) -> bool {
    let Some(list) = option_env!("AD_BENCH_ONLY") else { return true };
    let (mut rest, name) = (list.as_bytes(), name.as_bytes());
    loop {
        let mut len = 0;
        while len < rest.len() && rest[len] != b',' {
            len += 1;
        }
        let (first, others) = rest.split_at(len);
        if first.eq_ignore_ascii_case(name) {
            return true;
        }
        let [_, others @ ..] = others else { return false };
        rest = others;
    }
}

#[derive(PartialEq)]
enum Task {
    Gradient,
    /// The gradient in the general tier.
    Taped,
    TapeSize,
}

impl FromStr for Task {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match text {
            "gradient" => Ok(Self::Gradient),
            "taped" => Ok(Self::Taped),
            "tape-size" => Ok(Self::TapeSize),
            _ => Err(()),
        }
    }
}

struct Bench {
    seconds: f64,
    task: Task,
}

impl Visitor for Bench {
    fn visit<X: ad::Pointee + ?Sized>(
        &mut self,
        case: Case,
        input: &X,
        function: &ad::Function<X, f64, impl ad::Program<X, f64>>,
        plain: impl Fn(&X) -> f64,
        flatten: impl Fn(&X::Tangent) -> Vec<f64>,
    ) {
        let mut row = if self.task == Task::TapeSize {
            let fits = |bytes| {
                let limited = function.clone().with_tape_limit(bytes);
                match limited.prepare(input).and_then(|mut f| f.value_and_gradient(input).map(drop))
                {
                    Ok(()) => true,
                    Err(ad::Error::TapeLimit(_)) => false,
                    Err(error) => panic!("{error}"),
                }
            };
            json!({ "bytes": least_limit(fits) })
        } else {
            let mut prepared = function.prepare(input).unwrap();
            if self.task == Task::Taped {
                prepared = prepared.taped();
            }
            measure(self.seconds, input, &mut prepared, plain, flatten)
        };
        row["variant"] = json!(case.spelling.name());
        row["compiled"] = json!(function.explain().is_compiled());
        println!("{row}");
    }
}

/// The least number of bytes that fits, to within 1%, by bisection of its logarithm.
fn least_limit(fits: impl Fn(usize) -> bool) -> usize {
    if fits(0) {
        return 0;
    }
    let (mut too_few, mut enough) = (1.0_f64, 1e12);
    while enough > 1.01 * too_few {
        let middle = (too_few * enough).sqrt();
        if fits(middle as usize) {
            enough = middle;
        } else {
            too_few = middle;
        }
    }
    enough as usize
}
