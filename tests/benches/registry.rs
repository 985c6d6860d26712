//! What the registry costs: a warm open call, and the check of a large rule set.

use std::any::TypeId;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use ad::__private::{Heading, Standing};
use ad::prelude::*;
use ad::rules::{Place, Rule, RuleKind, RuleSet};

const CALLS: usize = 1000;
/// In calls through a function pointer.
const OPEN_LIMIT: f64 = 5.0;
/// For ten times the rules. Caches alone can double it.
const GROWTH_LIMIT: f64 = 25.0;

fn square_reverse(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    (x * x, move |dy, dx| dx.into_iter().for_each(|dx| *dx += 2.0 * x * dy))
}

#[differentiable]
fn closed(x: f64) -> f64 {
    x * x
}

#[differentiable(open)]
fn open(x: f64) -> f64 {
    x * x
}

#[differentiable(rrule = square_reverse)]
fn own_rule(x: f64) -> f64 {
    x * x
}

fn foreign(x: f64) -> f64 {
    x * x
}

#[rrule(foreign)]
fn foreign_reverse(x: f64) -> (f64, impl Fn(f64, Option<&mut f64>)) {
    square_reverse(x)
}

type Job = Box<dyn FnMut()>;

/// The prepared gradient of a sum of `CALLS` terms. After the `abs` no form of a term can read its
/// argument from the input again, so all store it.
macro_rules! gradient {
    ($($option:ident)?; $x:ident => $term:expr) => {{
        #[differentiable($($option)?)]
        fn sum(values: &[f64]) -> f64 {
            let mut sum = 0.0;
            for value in values {
                let $x = value.abs();
                sum += $term;
            }
            sum
        }
        let point = vec![1.5; CALLS];
        let mut prepared = diff!(sum).prepare(&point).unwrap();
        assert_eq!(prepared.value_and_gradient(&point).unwrap().1, &[3.0; CALLS]);
        Box::new(move || drop(black_box(prepared.value_and_gradient(black_box(&point))))) as Job
    }};
}

/// The least time of each job, in seconds. The jobs take turns.
fn least<const N: usize>(mut jobs: [Job; N]) -> [f64; N] {
    let (start, mut best) = (Instant::now(), [f64::INFINITY; N]);
    while start.elapsed() < Duration::from_secs(2) {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            let start = Instant::now();
            job();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

fn calls() -> bool {
    let through_pointer = || {
        let (pointer, values) = black_box((foreign as fn(f64) -> f64, [1.5; CALLS]));
        for x in values {
            black_box(pointer(x));
        }
    };
    let [pointer, written_out, closed, open, own_rule, registered] = least([
        Box::new(through_pointer),
        gradient!(; x => x * x),
        gradient!(; x => closed(x)),
        gradient!(; x => open(x)),
        gradient!(; x => own_rule(x)),
        gradient!(open; x => foreign(x)),
    ])
    .map(|seconds| seconds * 1e9 / CALLS as f64);
    println!("a call through a function pointer: {pointer:.2} ns\n");
    println!("| Call | Beside | Added, ns | In pointer calls |\n| --- | --- | ---: | ---: |");
    let rows = [
        ("closed function", "its body, written out", closed - written_out),
        ("open function", "the closed one", open - closed),
        ("rule from the registry", "the same rule, found by rustc", registered - own_rule),
    ];
    for (call, beside, added) in rows {
        println!("| {call} | {beside} | {added:.2} | {:.1} |", added / pointer);
    }
    let added = own_rule - closed;
    println!("| hand-written rule | the compiled body | {added:.2} | {:.1} |", added / pointer);
    rows.iter().all(|row| row.2 <= OPEN_LIMIT * pointer)
}

struct Digit<const N: u8>;

/// Has an identity for each way to put more digits before `Digits`.
trait Places {
    fn keys<Digits: 'static>(keys: &mut Vec<TypeId>);
}

macro_rules! each_digit {
    ($apply:ident) => {
        $apply!(0 1 2 3 4 5 6 7 8 9)
    };
}

impl Places for () {
    #[inline(never)]
    fn keys<Digits: 'static>(keys: &mut Vec<TypeId>) {
        macro_rules! all {
            ($($digit:literal)*) => { &const { [$(TypeId::of::<(Digit<$digit>, Digits)>()),*] } };
        }
        keys.extend_from_slice(each_digit!(all));
    }
}

impl<Rest: Places> Places for (Rest,) {
    #[inline(never)]
    fn keys<Digits: 'static>(keys: &mut Vec<TypeId>) {
        macro_rules! each {
            ($($digit:literal)*) => {{ $(Rest::keys::<(Digit<$digit>, Digits)>(keys);)* }};
        }
        each_digit!(each);
    }
}

/// 10,000 entries. They have no code, which the check does not run and rustc is slow to build.
fn entries() -> Vec<Rule> {
    let mut keys = Vec::new();
    <((((),),),)>::keys::<()>(&mut keys);
    let heading = |key| Heading {
        kind: RuleKind::Reverse,
        function: "numbered",
        module: module_path!(),
        place: Place { file: file!(), line: line!() },
        standing: Standing::Open,
        key: Some(key),
    };
    keys.into_iter().map(|key| heading(key).without_code()).collect()
}

fn check() -> bool {
    let rules = entries();
    println!("\n| Rules | Check, µs | For each rule, ns |\n| ---: | ---: | ---: |");
    let times = [100, 1000, 10_000].map(|count| {
        let scope = RuleSet::scope();
        rules[..count].iter().try_for_each(|rule| scope.add(rule.clone())).unwrap();
        let [time] = least([Box::new(|| ad::rules::check().unwrap())]);
        println!("| {count} | {:.0} | {:.0} |", time * 1e6, time * 1e9 / count as f64);
        time
    });
    times.windows(2).all(|pair| pair[1] <= GROWTH_LIMIT * pair[0])
}

fn main() -> ExitCode {
    if calls() & check() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
