//! The call of a rule test, as a function of lists of numbers.

use std::ops::Range;

use super::failure::caught;
use super::floats::{Precision, floats_of, has_f32, is_same, set_floats, tangent_of, walk_to};
use super::selection::{lack, tested};
use super::{Failure, FailureKind, Tested, rule};
use crate::arithmetic::{check_writable, to_flat};
use crate::function::Probe;
use crate::{Differentiable, Error, FaultKind, Function, Program, RuleKind, Tangent};

/// What the parts of a call are called.
#[derive(Clone, Copy)]
pub struct Names {
    /// The function or the method.
    pub callee: &'static str,
    /// The arguments that are not skipped.
    pub arguments: &'static [&'static str],
    /// Those that are `&mut`.
    pub changed: &'static [&'static str],
}

/// What only the macro can do with the list of the arguments, and with that of the outputs: the
/// result, then the arguments that are `&mut`.
pub struct Description<X, Y> {
    /// Describes each argument.
    pub inputs: fn(&X) -> Vec<Part>,
    /// Describes each output.
    pub outputs: fn(&Y) -> Vec<Part>,
    /// Compares each output, if its type can.
    pub equal: fn(&Y, &Y) -> Vec<Option<bool>>,
}

/// An argument or an output.
pub struct Part {
    floats: Vec<f64>,
    shape: Vec<usize>,
    /// As `Debug` shows it, or else its floats.
    text: String,
    /// The lines of its long text, sorted, since a hash map has no one order.
    lines: Vec<String>,
    /// Whether it is an array of another crate's.
    is_array: bool,
}

impl Part {
    /// `texts` are the value on one line and on several, if it has `Debug`.
    pub fn new<T: Differentiable>(value: &T, texts: Option<[String; 2]>) -> Self {
        let (floats, mut shape) = (floats_of(value).unwrap_or_default(), Vec::new());
        value.__shape(&mut shape);
        let [text, long] = texts.unwrap_or_else(|| [format!("floats {floats:?}"), String::new()]);
        let mut lines: Vec<_> = long.lines().map(str::to_owned).collect();
        lines.sort_unstable();
        Self { floats, shape, text, lines, is_array: <T::Tangent as Tangent>::IS_DENSE }
    }

    /// The position of the first float that differs.
    fn first_change(&self, other: &Self) -> Option<usize> {
        self.floats.iter().zip(&other.floats).position(|(&a, &b)| !is_same(a, b))
    }
}

/// The positions of each part's floats among those of all.
fn ranges(parts: &[Part]) -> Vec<Range<usize>> {
    let mut end = 0;
    let range = |part: &Part| {
        end += part.floats.len();
        end - part.floats.len()..end
    };
    parts.iter().map(range).collect()
}

/// The floats of the arguments or of the outputs.
pub(super) struct Side {
    pub(super) floats: Vec<f64>,
    pub(super) names: Vec<String>,
    pub(super) ranges: Vec<Range<usize>>,
}

impl Side {
    fn new(parts: &[Part], names: Vec<String>) -> Self {
        let floats = parts.iter().flat_map(|part| &part.floats).copied().collect();
        Self { floats, names, ranges: ranges(parts) }
    }

    /// Puts a part's name in the place of the fields that lead to it in the list.
    fn rename(&self, path: &str) -> String {
        let rest = path.trim_start_matches(".1");
        let name = &self.names[(path.len() - rest.len()) / 2];
        format!("{name}{}", rest.strip_prefix(".0").unwrap_or(rest))
    }

    /// The name of the float at `position` in `list`.
    fn name_in(&self, list: &mut impl Differentiable, position: usize) -> String {
        match walk_to(list, position) {
            Some(halt) if halt.cause.is_none() => self.rename(&halt.path),
            _ => self.name_by_count(position),
        }
    }

    fn name_by_count(&self, position: usize) -> String {
        let part = self.ranges.partition_point(|range| range.end <= position);
        format!("float {} of {}", position - self.ranges[part].start, self.names[part])
    }
}

/// How reverse mode is run.
#[derive(Clone, Copy)]
pub(super) enum Sweep<'a> {
    /// In the tier that the survey chose.
    Chosen,
    /// On the tape.
    Taped(Probe<'a>),
    /// On the tape, with calls at this point between the call and its pullback.
    Delayed(&'a [f64]),
}

/// A call whose types are hidden. Each derivative also checks the value that comes with it.
pub(super) trait Call {
    fn move_to(&mut self, point: &[f64]);
    fn plain(&self) -> Result<Vec<f64>, Failure>;
    /// The derivative along each direction. Several of them share a pass.
    fn forward(&self, directions: &[&[f64]]) -> Result<Vec<Vec<f64>>, Failure>;
    fn reverse(&mut self, seed: &[f64], sweep: Sweep<'_>) -> Result<Vec<f64>, Failure>;
    fn input_name(&mut self, position: usize) -> String;
    fn output_name(&self, position: usize) -> String;
}

struct Typed<'a, X, Y, P> {
    function: Function<X, Y, P>,
    input: X,
    description: Description<X, Y>,
    inputs: &'a Side,
    outputs: &'a Side,
}

impl<X: Differentiable, Y: Differentiable, P: Program<X, Y>> Typed<'_, X, Y, P> {
    fn value(&self) -> Y {
        self.function.plain(&self.input)
    }

    fn check_value(&self, value: &Y) -> Result<(), Failure> {
        let (Description { outputs, equal, .. }, plain) = (&self.description, self.value());
        let parts = outputs(value).into_iter().zip(outputs(&plain)).zip(equal(&plain, value));
        for (part, ((found, expected), is_equal)) in parts.enumerate() {
            let differs = |name: &str, found: &str, expected: &str| {
                Failure::new(FailureKind::Value, format!("{name} is not the plain call's"))
                    .with("rule", found)
                    .with("plain call", expected)
            };
            let has_shape = found.shape == expected.shape;
            if let Some(i) = found.first_change(&expected).filter(|_| has_shape) {
                let name = self.output_name(self.outputs.ranges[part].start + i);
                let [found, expected] = [found, expected].map(|own| format!("{:?}", own.floats[i]));
                return Err(differs(&name, &found, &expected));
            }
            if !has_shape || !is_equal.unwrap_or(found.lines == expected.lines) {
                return Err(differs(&self.outputs.names[part], &found.text, &expected.text));
            }
        }
        Ok(())
    }

    fn modes(&self, callee: &str) -> Result<Tested, Failure> {
        let [forward, reverse] =
            [RuleKind::Forward, RuleKind::Reverse].map(|mode| self.function.surveyed(mode));
        // Only a call shows that a generic method with a reverse rule has no forward one.
        let ones = tangent_of(&self.input, &vec![1.0; self.inputs.floats.len()])?;
        let missing = || match caught(|| Ok(self.function.value_and_jvp(&self.input, &ones))) {
            Ok(Err(Error::Rules(faults))) if faults[0].kind() == FaultKind::Missing => {
                Some(faults[0].to_string())
            }
            _ => None,
        };
        let lacks = [lack(callee, &forward)?.or_else(missing), lack(callee, &reverse)?];
        tested(lacks, reverse.0.is_compiled())
    }

    fn run(&mut self, callee: &str, tolerance: Option<f64>) -> Result<Tested, Failure> {
        let count = self.inputs.floats.len();
        if let Some(halt) = walk_to(&mut self.input, count) {
            let (place, cause) = (self.inputs.rename(&halt.path), halt.cause.unwrap_or_default());
            let hint =
                "write a borrow at the call, as `&x`, or hold it constant with `#[ad(skip)]`";
            return Err(Failure::from(Error::CannotStep { place, cause }).with("try", hint));
        }
        check_writable(&mut self.input, count)?;
        let value = self.value();
        if self.check_value(&value).is_err() {
            return Err(Failure::new(FailureKind::Untestable, "two plain calls give two values"));
        }
        if count == 0 || self.outputs.floats.is_empty() {
            if (self.description.inputs)(&self.input).iter().any(|part| part.is_array) {
                let (sides, modes) = ((self.inputs, self.outputs), self.modes(callee)?);
                return rule::test_empty(self, sides, modes).map(|()| modes);
            }
            let headline = "there is no derivative, since the call takes or gives no floats";
            return Err(Failure::new(FailureKind::Untestable, headline));
        }
        let is_single = has_f32((self.input.zero_tangent(), value.zero_tangent()));
        // It may share an `Rc` with the input, which could then not be moved.
        drop(value);
        let (inputs, outputs) = (self.inputs, self.outputs);
        let precision = Precision::new(is_single, tolerance)?;
        // A rule that keeps something from its first call must not make that call at the point.
        let nearby = rule::nearby(&inputs.floats, precision);
        self.move_to(&nearby);
        let modes = self.modes(callee);
        self.move_to(&inputs.floats);
        let modes = modes?;
        rule::test(self, (inputs, outputs), modes, precision).map(|()| modes)
    }
}

impl<X: Differentiable, Y: Differentiable, P: Program<X, Y>> Call for Typed<'_, X, Y, P> {
    fn move_to(&mut self, point: &[f64]) {
        set_floats(&mut self.input, point);
    }

    fn plain(&self) -> Result<Vec<f64>, Failure> {
        Ok(floats_of(&self.value())?)
    }

    fn forward(&self, directions: &[&[f64]]) -> Result<Vec<Vec<f64>>, Failure> {
        let tangents = directions.iter().map(|numbers| tangent_of(&self.input, numbers));
        let (value, slopes) = match &tangents.collect::<Result<Vec<_>, _>>()?[..] {
            [one] => self.function.value_and_jvp(&self.input, one).map(|(y, d)| (y, vec![d]))?,
            several => self.function.value_and_jvps(&self.input, several)?,
        };
        self.check_value(&value)?;
        Ok(slopes.iter().map(to_flat).collect())
    }

    fn reverse(&mut self, seed: &[f64], sweep: Sweep<'_>) -> Result<Vec<f64>, Failure> {
        let (function, shaped) = (&self.function, tangent_of(&self.value(), seed)?);
        let (value, gradient) = match sweep {
            Sweep::Chosen => {
                let (value, gradient) = function.value_and_vjp(&self.input, &shaped)?;
                (value, to_flat(&gradient))
            }
            Sweep::Taped(probe) => function.probe(&mut self.input, seed, probe, &mut |_| {})?,
            Sweep::Delayed(elsewhere) => {
                function.probe(&mut self.input, seed, Probe::default(), &mut |input| {
                    // The pending value or pullback may share an `Rc` with the input.
                    if check_writable(input, elsewhere.len()).is_ok() {
                        set_floats(input, elsewhere);
                        // That point may lie outside the domain.
                        let _ = caught(|| Ok(function.value_and_vjp(&*input, &shaped)?));
                        set_floats(input, &self.inputs.floats);
                    }
                })?
            }
        };
        self.check_value(&value).map(|()| gradient)
    }

    fn input_name(&mut self, position: usize) -> String {
        self.inputs.name_in(&mut self.input, position)
    }

    fn output_name(&self, position: usize) -> String {
        self.outputs.name_in(&mut self.value(), position)
    }
}

/// Tests the rules of the one call that `function` makes.
///
/// # Errors
/// At the first fault.
pub fn test_call<X: Differentiable, Y: Differentiable, P: Program<X, Y>>(
    function: Function<X, Y, P>,
    input: X,
    names: Names,
    description: Description<X, Y>,
    tolerance: Option<f64>,
) -> Result<Tested, Failure> {
    test_erased(function.erased(), input, names, description, tolerance)
}

fn test_erased<X: Differentiable, Y: Differentiable, P: Program<X, Y>>(
    function: Function<X, Y, P>,
    input: X,
    names: Names,
    description: Description<X, Y>,
    tolerance: Option<f64>,
) -> Result<Tested, Failure> {
    let arguments = (description.inputs)(&input);
    let outcome = caught(|| {
        let inputs = Side::new(&arguments, names.arguments.iter().map(|&n| n.into()).collect());
        let changed = names.changed.iter().map(|name| format!("the new {name}"));
        let outputs = Side::new(
            &(description.outputs)(&function.plain(&input)),
            ["the result".to_owned()].into_iter().chain(changed).collect(),
        );
        let mut call = Typed { function, input, description, inputs: &inputs, outputs: &outputs };
        call.run(names.callee, tolerance)
    });
    outcome.map_err(|failure| {
        let arguments = names.arguments.iter().zip(&arguments);
        let failure = failure.during(format_args!("`{}`", names.callee));
        arguments.fold(failure, |all, (name, part)| all.with(format_args!("at {name}"), &part.text))
    })
}
