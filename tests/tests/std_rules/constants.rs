//! Std's types that hold no floats, as parts of active values.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::num::{NonZeroU16, Saturating, Wrapping};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::str::{Chars, Split};
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use ad::prelude::*;

check!(fields, text, integers);

#[derive(Differentiable)]
struct Record {
    value: f64,
    seen: HashSet<usize>,
    sorted: BTreeSet<i64>,
    log: String,
    label: Cow<'static, str>,
    state: Wrapping<u32>,
    hits: Saturating<u8>,
    elapsed: Duration,
    step: NonZeroU16,
    limit: Bound<usize>,
    path: PathBuf,
    calls: AtomicI32,
    notes: Mutex<Vec<usize>>,
}

#[differentiable]
impl Record {
    fn note(&mut self, i: usize, a: f64) {
        if self.seen.insert(i % 4) {
            self.value *= a;
        }
        self.sorted.insert(a.floor() as i64);
        self.sorted.retain(|key| *key != 0);
        self.log.push_str("ab");
        self.log.push('c');
        self.log.retain(|letter| letter != 'a' || a > 0.0);
        self.seen.retain(|key| *key != 2);
        self.log += "d";
        self.label.to_mut().push('x');
        self.state = self.state * Wrapping(1_664_525) + Wrapping(i as u32);
        self.state += 7;
        self.hits += Saturating(100);
        self.elapsed += Duration::from_millis(5) * 2;
        self.limit = Bound::Included(self.seen.len());
        self.path.push("part");
        self.calls.fetch_add(1, Ordering::Relaxed);
        self.notes.lock().unwrap().push(i);
        (*self.notes.lock().unwrap())[0] += 1;
    }
}

#[differentiable]
fn fields(x: &[f64]) -> f64 {
    let mut record = Record {
        value: x[5],
        seen: HashSet::new(),
        sorted: BTreeSet::new(),
        log: String::new(),
        label: Cow::Borrowed("run"),
        state: Wrapping(1),
        hits: Saturating(0),
        elapsed: Duration::ZERO,
        step: NonZeroU16::MIN,
        limit: Bound::Unbounded,
        path: PathBuf::new(),
        calls: AtomicI32::new(0),
        notes: Mutex::new(Vec::new()),
    };
    for (i, &a) in x.iter().enumerate() {
        record.note(i, a);
    }
    record.seen.extend(x.iter().map(|a| a.abs() as usize + 9));
    record.log.extend(x.iter().map(|a| if *a > 0.0 { "+" } else { "--" }));
    let mut total = record.value
        * record.seen.len() as f64
        * record.elapsed.as_secs_f64()
        * f64::from(record.step.get());
    for key in &record.sorted {
        total += *key as f64 * x[0];
    }
    if let Bound::Included(last) = record.limit {
        total += x[last];
    }
    let counts = record.log.len() + record.label.len() + record.path.components().count();
    total += x[1] * (counts + length(&*record.log) + usize::from(record.hits.0)) as f64 / 300.0;
    total + x[2] * (record.state.0 % 7) as f64 + x[3] * record.calls.into_inner() as f64
}

fn length(text: &str) -> usize {
    text.len()
}

#[derive(Differentiable)]
struct Scanner<'a> {
    total: f64,
    letters: Chars<'a>,
    words: Split<'a, char>,
    source: &'a Path,
}

#[differentiable]
fn text(x: &[f64]) -> f64 {
    let (letters, words) = ("a1b22".chars(), "x,yy,zzz".split(','));
    let mut scanner = Scanner { total: x[0], letters, words, source: Path::new("a.csv") };
    while let Some(letter) = scanner.letters.next() {
        scanner.total *= x[letter.to_digit(10).unwrap_or(3) as usize];
    }
    for word in scanner.words.by_ref() {
        scanner.total += x[word.len()].sin();
    }
    scanner.total * scanner.source.extension().unwrap().len() as f64
}

#[differentiable]
fn integers(x: &[f64]) -> f64 {
    let cell = (x[2] * 1.7) as usize;
    let index = cell.saturating_sub(1).min(x.len() - 1).pow(2) % 6;
    let other = x.iter().position(|a| *a < -1.0).unwrap();
    let near = std::cmp::min(other.abs_diff(cell), 5).checked_add(1).unwrap_or(0);
    x[index] * x[near] * other.clamp(1, 3) as f64 * f64::from(cell.count_ones())
}

/// This compiles only if each type can be a field, and can be what a plain query returns.
#[test]
fn these_types_are_constants() {
    fn is_constant<T: ad::Differentiable<Tangent = ad::NoTangent> + ad::__private::FloatFree>() {}
    is_constant::<std::any::TypeId>();
    is_constant::<std::ffi::CString>();
    is_constant::<&std::ffi::OsStr>();
    is_constant::<std::io::ErrorKind>();
    is_constant::<std::mem::Discriminant<Option<f64>>>();
    is_constant::<std::net::SocketAddr>();
    is_constant::<std::num::NonZeroI128>();
    is_constant::<std::str::Utf8Error>();
    let f = diff!(|x: f64| x * if kind(x) == std::io::ErrorKind::Other { 2.0 } else { 3.0 });
    assert_eq!(f.value_and_gradient(1.0).unwrap(), (2.0, 2.0));
}

fn kind(x: f64) -> std::io::ErrorKind {
    if x > 0.0 { std::io::ErrorKind::Other } else { std::io::ErrorKind::InvalidData }
}
