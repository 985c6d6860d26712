//! A kernel over broadcast arrays: one dispatch in each mode.

use std::fmt::Write;
use std::rc::Rc;

use ad::kernel::Function;

use super::{Linear, operations};
use crate::Method;
use crate::array::Array;
use crate::device::Launch;
use crate::error::{Result, fail};
use crate::shape::{Walk, broadcast, strides};
use crate::wgsl::{Source, Ty};

operations! {
    /// Maps a kernel over the elements, in one dispatch.
    ///
    /// A parameter or a result of the kernel that is a tuple or an array of `n` floats is a last
    /// axis of length `n`. Named parameters have the values that `method` gives them.
    fn apply(self; method: &Method) = |a, method| mapped(method, &[a]);
    /// As [`apply`](Self::apply), with two arrays, which are broadcast.
    ///
    /// Arrays go first to the parameters that have no name, and then in turn to the named ones.
    /// That is how a derivative is taken with respect to one of those.
    fn apply2(self, second; method: &Method) = |a, b, method| mapped(method, &[a, b]);
    /// As [`apply2`](Self::apply2), with three.
    fn apply3(self, second, third; method: &Method) = |a, b, c, method| mapped(method, &[a, b, c]);
    /// As [`apply2`](Self::apply2), with four.
    fn apply4(self, second, third, fourth; method: &Method) =
        |a, b, c, d, method| mapped(method, &[a, b, c, d]);
}

fn mapped(method: &Method, arrays: &[&Array]) -> Result<Linear> {
    let (function, given) = (method.function, arrays.len());
    let (all, name) = (function.parameters.len(), function.name);
    let unnamed = method.values.iter().filter(|value| value.is_none()).count();
    if given < unnamed || given > all {
        fail!(Kernel, "`{name}` takes from {unnamed} to {all} arrays, but is given {given}");
    }
    let mut order: Vec<_> = (0..all).collect();
    order.sort_by_key(|&position| method.values[position].is_some());
    let mut operands: Vec<_> = (method.values.iter())
        .map(|value| arrays[0].scalar(value.as_ref().map_or(0.0, |value| value.get())))
        .collect();
    order.truncate(given);
    order.iter().zip(arrays).for_each(|(&position, &array)| operands[position] = array.clone());
    Map::new(function, operands)?.linear(order)
}

/// A kernel of the crate's own, with an array for each parameter.
pub(super) fn linear(function: &'static Function, arrays: &[&Array]) -> Result<Linear> {
    let map = Map::new(function, arrays.iter().copied().cloned().collect())?;
    map.linear((0..arrays.len()).collect())
}

/// The same, with one array and then constants.
pub(super) fn with_constants(
    function: &'static Function,
    x: &Array,
    constants: &[f32],
) -> Result<Linear> {
    let operands = [x.clone()].into_iter().chain(constants.iter().map(|&own| x.scalar(own)));
    Map::new(function, operands.collect())?.linear(vec![0])
}

/// The value alone, with an array for each parameter.
pub(crate) fn value(function: &'static Function, arrays: &[&Array]) -> Result<Array> {
    Map::new(function, arrays.iter().copied().cloned().collect())?.value()
}

struct Map {
    function: &'static Function,
    operands: Vec<Array>,
    /// For each parameter, and then the result: the last axis that its floats take, if any.
    axes: Vec<Option<usize>>,
    /// The shape that the threads cover.
    shape: Vec<usize>,
    walk: Walk,
}

#[derive(Clone, Copy)]
enum Mode {
    Value,
    Forward,
    Reverse,
}

impl Map {
    fn new(function: &'static Function, operands: Vec<Array>) -> Result<Self> {
        let (mut types, name) = (Ty::of_parameters(function)?, function.name);
        types.push(Ty::of(function.result)?);
        let axis = |ty: &Ty| match ty.width() {
            Some(width) => Ok((*ty != Ty::F32).then_some(width)),
            None => fail!(Kernel, "to be mapped, `{name}` must take and return only floats"),
        };
        let axes = types.iter().map(axis).collect::<Result<Vec<_>>>()?;
        let (mut shape, mut outer_shapes) = (Vec::new(), Vec::new());
        for (Array { shape: own, .. }, axis) in operands.iter().zip(&axes) {
            let Some(outer) = own.strip_suffix(axis.as_slice()) else {
                let floats = axis.unwrap_or(1);
                fail!(Shape, "`{name}` takes {floats} floats from a last axis, but gets {own:?}")
            };
            shape = broadcast(&shape, outer)?;
            outer_shapes.push(outer);
        }
        // The strides of a shape that is past the limits could overflow.
        Array::filled(&operands[0].gpu, &shape, 0.0)?;
        let all: Vec<_> = outer_shapes.iter().map(|own| strides(own, shape.len())).collect();
        let walk = Walk::new(&shape, &all);
        Ok(Self { function, operands, axes, shape, walk })
    }

    /// `given` has the parameter that each of the rule's arguments is.
    fn linear(self, given: Vec<usize>) -> Result<Linear> {
        let (value, forward) = (self.value()?, Rc::new((self, given)));
        let reverse = forward.clone();
        let push = move |tangents: &[&Array]| {
            let (map, given) = &*forward;
            let pairs = given.iter().copied().zip(tangents.iter().copied());
            let (active, tangents): (Vec<_>, Vec<_>) = pairs.filter(|own| !own.1.is_zero()).unzip();
            Ok(map.run(Mode::Forward, &active, &tangents)?.remove(0))
        };
        let pull = move |seed: &Array, wanted: &[bool]| {
            let (map, given) = &*reverse;
            let active: Vec<_> =
                (0..given.len()).filter(|&j| wanted[j]).map(|j| given[j]).collect();
            let terms = map.run(Mode::Reverse, &active, &[seed])?;
            terms.iter().zip(active).map(|(term, j)| term.sum_to(&map.operands[j].shape)).collect()
        };
        Ok(Linear { value, push: Box::new(push), pull: Box::new(pull) })
    }

    fn value(&self) -> Result<Array> {
        Ok(self.run(Mode::Value, &[], &[])?.remove(0))
    }

    /// `more` are the tangents of the `active` parameters, or the seed.
    fn run(&self, mode: Mode, active: &[usize], more: &[&Array]) -> Result<Vec<Array>> {
        let (gpu, result) = (&self.operands[0].gpu, [self.operands.len()]);
        let written = if matches!(mode, Mode::Reverse) { active } else { &result };
        let new = |&j: &usize| Array::new(gpu, &[&self.shape, self.axes[j].as_slice()].concat());
        let mut outputs = written.iter().map(new).collect::<Result<Vec<_>>>()?;
        if outputs.is_empty() {
            return Ok(outputs);
        }
        let address = std::ptr::from_ref(self.function).addr();
        let launch = Launch {
            name: self.function.name,
            variant: [&[address, mode as usize, self.walk.rank()], active].concat(),
            words: self.walk.words(),
            inputs: &self.operands.iter().chain(more.iter().copied()).collect::<Vec<_>>(),
            threads: self.shape.iter().product(),
            ..Launch::default()
        };
        launch.run(&mut outputs, || self.source(mode, active)).map(|()| outputs)
    }

    fn source(&self, mode: Mode, active: &[usize]) -> Result<Source> {
        let (mut source, mut body, count) =
            (Source::default(), self.walk.text(), self.operands.len());
        let width = |j: usize| self.axes[j].unwrap_or(1);
        let floats: Vec<_> = (0..count).flat_map(|j| (0..width(j)).map(move |k| (j, k))).collect();
        let from = |j: usize, k: usize| format!("at{j} * {}u + {k}u", width(j));
        let to = |j: usize, k: usize| format!("i * {}u + {k}u", width(j));
        let results = Ty::of(self.function.result)?.scalars();
        let results = || results.iter().map(|(path, _)| path).enumerate();
        for &(j, k) in &floats {
            _ = writeln!(body, "    let x{j}_{k} = in{j}({});", from(j, k));
        }
        let mut call = |tangent: Option<&dyn Fn(usize, usize) -> String>| {
            let float = |&(j, k): &(usize, usize)| match tangent {
                Some(tangent) => format!("vec2f(x{j}_{k}, {})", tangent(j, k)),
                None => format!("x{j}_{k}"),
            };
            source.call((self.function, tangent.is_some()), floats.iter().map(float))
        };
        if let Mode::Value | Mode::Forward = mode {
            let tangent = |j, k| match active.iter().position(|&own| own == j) {
                Some(position) => format!("in{}({})", count + position, from(j, k)),
                None => "0.0".to_owned(),
            };
            let (call, part) = match mode {
                Mode::Value => (call(None)?, ""),
                _ => (call(Some(&tangent))?, ".y"),
            };
            _ = writeln!(body, "    let y = {call};");
            results().for_each(|(k, path)| {
                _ = writeln!(body, "    put0({}, y{path}{part});", to(count, k))
            });
        } else {
            // Each input float has a pass of its own. The driver folds the constant directions, and
            // computes what the passes share once.
            results().for_each(|(k, _)| {
                _ = writeln!(body, "    let seed{k} = in{count}({});", to(count, k))
            });
            let terms = results().map(|(k, path)| format!("times(seed{k}, y{path}.y)"));
            let sum = terms.collect::<Vec<_>>().join(" + ");
            for (output, &j) in active.iter().enumerate() {
                for k in 0..width(j) {
                    let call = call(Some(&|a, b| format!("{}.0", u8::from((a, b) == (j, k)))))?;
                    _ = writeln!(
                        body,
                        "    {{ let y = {call}; put{output}({}, {sum}); }}",
                        to(j, k)
                    );
                }
            }
        }
        _ = writeln!(source.text, "fn run(i: u32) {{\n{body}}}");
        Ok(source)
    }
}
