//! A kernel with values for its named parameters.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ad::kernel::Function;

/// A kernel with a value for each of its named parameters. [`method!`](crate::method!) makes one.
///
/// The values reach the shader through a buffer, so new ones compile nothing.
#[derive(Clone, ad::Differentiable)]
#[ad(constant)]
pub struct Method {
    pub(crate) function: &'static Function,
    pub(crate) label: String,
    /// For each parameter, its value if it is a named one.
    pub(crate) values: Vec<Option<Value>>,
}

/// A named number that several methods can share, and that can change from frame to frame. Clones
/// are the same input.
#[derive(Debug, Clone)]
pub struct Input(Arc<(String, AtomicU32)>);

/// What a named parameter is given: an `f32` or an `&Input`.
#[derive(Debug, Clone)]
pub enum Value {
    /// A number.
    Fixed(f32),
    /// Whatever an input holds.
    Shared(Input),
}

/// Makes a [`Method`] from a kernel's path, and values for any of its named parameters. A value is
/// an `f32` or an [`&Input`](Input).
///
/// ```
/// use ad_gpu_ext::{Input, kernel, method};
///
/// #[kernel(gain = 1.0, phase = 0.0)]
/// fn wave(x: f32, gain: f32, phase: f32) -> f32 {
///     gain * (x + phase).sin()
/// }
///
/// let time = Input::new("time", 0.0);
/// let loud = method!(wave, gain = 2.0, phase = &time);
/// ```
///
/// An unknown name is a compile error:
///
/// ```compile_fail,E0599
/// # #[ad::kernel(gain = 1.0)] fn wave(x: f32, gain: f32) -> f32 { gain * x }
/// ad_gpu_ext::method!(wave, volume = 2.0);
/// ```
///
/// So is a repeated one:
///
/// ```compile_fail,E0124
/// # #[ad::kernel(gain = 1.0)] fn wave(x: f32, gain: f32) -> f32 { gain * x }
/// ad_gpu_ext::method!(wave, gain = 2.0, gain = 3.0);
/// ```
#[macro_export]
macro_rules! method {
    ($kernel:path $(, $name:ident = $value:expr)* $(,)?) => {{
        #[allow(dead_code, non_snake_case)]
        struct EachNameOnce { $($name: ()),* }
        $crate::__private::method(
            <$kernel as $crate::__private::Kernel>::FUNCTION,
            [$((<$kernel>::$name, $crate::__private::Value::from($value))),*],
        )
    }};
}

/// What that macro calls, with the position of each parameter that it sets.
pub fn method<const N: usize>(function: &'static Function, given: [(usize, Value); N]) -> Method {
    let defaults = function.parameters.iter().map(|own| own.named.map(|named| named.1.into()));
    let mut values: Vec<_> = defaults.collect();
    given.into_iter().for_each(|(position, value)| values[position] = Some(value));
    Method { function, label: function.name.to_owned(), values }
}

impl Method {
    /// The same method, which a tree knows by `label` and not by its kernel's name.
    #[must_use]
    pub fn labelled(self, label: &str) -> Self {
        Self { label: label.to_owned(), ..self }
    }
}

impl std::fmt::Debug for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut shown = f.debug_struct(&self.label);
        for (parameter, value) in self.function.parameters.iter().zip(&self.values) {
            if let (Some((name, _)), Some(value)) = (parameter.named, value) {
                shown.field(name, &value.get());
            }
        }
        shown.finish()
    }
}

impl Input {
    /// One with this name and this first value.
    pub fn new(name: &str, value: f32) -> Self {
        Self(Arc::new((name.to_owned(), AtomicU32::new(value.to_bits()))))
    }

    /// Its value.
    pub fn get(&self) -> f32 {
        f32::from_bits(self.0.1.load(Relaxed))
    }

    /// Changes it for every later use of each method that has it.
    pub fn set(&self, value: f32) {
        self.0.1.store(value.to_bits(), Relaxed);
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.0
    }
}

impl Value {
    pub(crate) fn get(&self) -> f32 {
        match self {
            Self::Fixed(number) => *number,
            Self::Shared(input) => input.get(),
        }
    }

    pub(crate) fn is_same_input(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Shared(a), Self::Shared(b)) if Arc::ptr_eq(&a.0, &b.0))
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Fixed(number)
    }
}

impl From<&Input> for Value {
    fn from(input: &Input) -> Self {
        Self::Shared(input.clone())
    }
}
