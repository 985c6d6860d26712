//! Runs a program in one mode: seeds the input, and reads the result.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::plan::Pinned;
use super::program::{Compiled, General, Request, Task};
use super::{Program, Tier};
use crate::compiled::{Stack, Survey};
use crate::custom::EmptyShelf;
use crate::general::{Lanes, LinearTape, Mode, Slot};
use crate::{Differentiable, Error, Pointee, Tangent, evaluation};

const ANSWERED: &str = "a program answers each request";

pub(super) fn survey<X, Y, P>(program: &P, survey: &mut Survey)
where
    X: Pointee + ?Sized,
    Y: Differentiable,
    P: Program<X, Y>,
{
    program.__run(Request::Compiled(Compiled(Task::Survey(survey), PhantomData)));
}

/// Runs the general tier, and gives the value and the shadow of each of its floats.
fn general<X, Y, P, M>(
    program: &P,
    input: &X,
    mut seeds: impl FnMut() -> M,
    request: impl for<'a> FnOnce(General<'a, P::Passing, X, Y, M>) -> Request<'a, P::Passing, X, Y>,
) -> Result<(Y, Vec<M>), Error>
where
    X: Pointee + ?Sized,
    Y: Differentiable,
    P: Program<X, Y>,
    M: Mode,
{
    let evaluate = || {
        let mut output = None;
        program.__run(request(General {
            input,
            shadow: input.pointee_shadow(&mut seeds),
            output: &mut output,
            passing: PhantomData,
        }));
        let (value, shadow): (Y, _) = output.expect(ANSWERED);
        let mut floats = Vec::new();
        value.__read(&shadow, &mut |_, float| floats.push(float));
        (value, floats)
    };
    // SAFETY: the program keeps no shadow (see `Generated`), and the result's is dropped above.
    unsafe { evaluation::run(evaluate) }
}

/// Forward mode along up to `N` directions.
pub(super) fn forward<X, Y, P, const N: usize>(
    program: &P,
    input: &X,
    directions: &[X::Tangent],
    request: impl for<'a> FnOnce(
        General<'a, P::Passing, X, Y, Lanes<N>>,
    ) -> Request<'a, P::Passing, X, Y>,
) -> Result<(Y, Vec<Y::Tangent>), Error>
where
    Lanes<N>: Mode,
    X: Pointee + ?Sized,
    Y: Differentiable,
    P: Program<X, Y>,
{
    let mut seeds = Vec::new();
    for (lane, direction) in directions.iter().enumerate() {
        let (mut copy, mut i) = (direction.clone(), 0);
        copy.__each(&mut |number| {
            if i == seeds.len() {
                seeds.push(Lanes::<N>::ZERO);
            }
            seeds[i].0[lane] = *number;
            i += 1;
        });
        input.pointee_reset(&mut copy).map_err(Error::DirectionShape)?;
    }
    let mut seeds = seeds.into_iter();
    let next = || seeds.next().unwrap_or(Lanes::ZERO);
    let (value, floats) = general(program, input, next, request)?;
    let slopes = (0..directions.len())
        .map(|lane| filled(value.zero_tangent(), floats.iter().map(|float| float.0[lane])))
        .collect();
    Ok((value, slopes))
}

fn filled<T: Tangent>(mut tangent: T, numbers: impl Iterator<Item = f64>) -> T {
    fill(&mut tangent, numbers);
    tangent
}

fn fill(tangent: &mut impl Tangent, mut numbers: impl Iterator<Item = f64>) {
    // Adding to zero turns a negative zero into the plain one.
    tangent.__each(&mut |slot| *slot = 0.0 + numbers.next().expect("a number for each float"));
}

/// The tapes of reverse mode.
#[derive(Default)]
pub(super) struct Buffers {
    stack: Stack,
    tape: LinearTape,
    shelf: EmptyShelf,
}

impl Buffers {
    /// Reverse mode. `gradient` is zero, and has the shape of `input`.
    #[inline]
    pub(super) fn reverse<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>>(
        &mut self,
        program: &P,
        (plan, tier): (&Pinned, Tier),
        input: &X,
        seed: Y::Tangent,
        gradient: &mut X::Tangent,
    ) -> Result<Y, Error> {
        let Self { stack, tape, shelf } = self;
        plan.run(tier, shelf, || {
            if tier == Tier::General {
                return taped(program, tape, input, seed, gradient);
            }
            let mut output = None;
            let task = Task::Gradient { input, stack, seed, gradient, output: &mut output };
            evaluation::catch(|| program.__run(Request::Compiled(Compiled(task, PhantomData))))?;
            Ok(output.expect(ANSWERED))
        })
    }
}

fn taped<X: Pointee + ?Sized, Y: Differentiable, P: Program<X, Y>>(
    program: &P,
    tape: &mut LinearTape,
    input: &X,
    mut seed: Y::Tangent,
    gradient: &mut X::Tangent,
) -> Result<Y, Error> {
    let record = || general(program, input, Slot::input, |job| Request::Taped(job));
    let ((value, outputs), mut seeds) = (tape.record(record)?, Vec::new());
    seed.__each(&mut |number| seeds.push(*number));
    value.__reset(&mut seed).map_err(Error::SeedShape)?;
    let seeds = outputs.into_iter().zip(seeds);
    evaluation::catch(|| fill(gradient, tape.sweep(seeds).iter().copied()))?;
    Ok(value)
}
