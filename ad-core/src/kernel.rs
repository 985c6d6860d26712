//! Scalar functions as constant data, which `#[kernel]` makes.

/// A function that has the attribute `#[kernel]`. The type has the function's name.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kernel",
    note = "add `#[kernel]` to the function, in the place of `#[differentiable]`"
)]
pub trait Kernel {
    /// Its body.
    const FUNCTION: &'static Function;
}

/// A function. No chain of calls leads back to it.
#[derive(Debug)]
pub struct Function {
    /// Its name, without a path.
    pub name: &'static str,
    /// In order.
    pub parameters: &'static [Parameter],
    /// The type of its result.
    pub result: Type,
    /// The type of each variable, if the source gives it. Each parameter has one.
    pub variables: &'static [Option<Type>],
    /// Each way through it ends with a `Return`.
    pub body: &'static [Statement],
}

/// A parameter of a [`Function`].
#[derive(Debug)]
pub struct Parameter {
    /// The position of its variable.
    pub variable: usize,
    /// Its name and its default, if the attribute gives it one. It is then an `f32`.
    pub named: Option<(&'static str, f32)>,
}

/// The type of a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "they are Rust's")]
pub enum Type {
    F32,
    I32,
    U32,
    Usize,
    Bool,
    Tuple(&'static [Type]),
    Array(&'static Type, usize),
}

/// An expression. It changes no variable.
#[derive(Debug)]
#[non_exhaustive]
pub enum Expression {
    /// By its position in the function's `variables`.
    Variable(usize),
    /// A literal.
    Float(f32),
    /// A literal, with its type if it has a suffix.
    Integer(i64, Option<Type>),
    /// A literal.
    Bool(bool),
    /// Gives the type of a constant, and its scalars in order. `true` is 1.
    Constant(fn() -> (Type, Vec<f64>)),
    /// `-` or `!`.
    Unary(&'static str, &'static Expression),
    /// An operator as Rust spells it. `&&` and `||` have become branches.
    Binary(&'static str, &'static [Expression; 2]),
    /// `as`.
    Cast(&'static Expression, Type),
    /// A method of a number, `len` of an array, or `stop_gradient`. The receiver comes first.
    Method(&'static str, &'static [Expression]),
    /// A call of another kernel.
    Call(&'static Function, &'static [Expression]),
    /// `(a, b)`.
    Tuple(&'static [Expression]),
    /// `[a, b]`.
    Array(&'static [Expression]),
    /// `[a; n]`.
    Repeat(&'static Expression, usize),
    /// `a.0`.
    Field(&'static Expression, usize),
    /// `a[i]`.
    Index(&'static [Expression; 2]),
}

/// A statement.
#[derive(Debug)]
#[non_exhaustive]
pub enum Statement {
    /// A place, and its new value.
    Assign(Expression, Expression),
    /// A condition, and what to do if it holds and if not.
    If(Expression, &'static [Statement], &'static [Statement]),
    /// A loop over a range of integers, which is perhaps reversed, and then stepped through.
    For {
        /// The position of the loop's variable.
        item: usize,
        /// The start, the end and the step. They are evaluated once.
        range: &'static [Expression; 3],
        /// Whether it is written `..=`.
        inclusive: bool,
        /// Whether it has `.rev()`.
        reversed: bool,
        /// The body.
        body: &'static [Statement],
    },
    /// Leaves the innermost loop.
    Break,
    /// Goes on with the innermost loop.
    Continue,
    /// Gives the result.
    Return(Expression),
}

/// A type that a kernel can hold.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot hold a `{Self}`",
    note = "it has `f32`, `i32`, `u32`, `usize` and `bool`, and tuples and small arrays of them"
)]
pub trait Data {
    /// Its description.
    const TYPE: Type;
    /// Adds its scalars to a list.
    fn list(&self, scalars: &mut Vec<f64>);
}

macro_rules! scalars {
    ($($type:ty: $Type:ident $(by $wide:ty)?),*) => {$(
        impl Data for $type {
            const TYPE: Type = Type::$Type;
            fn list(&self, scalars: &mut Vec<f64>) {
                scalars.push(*self $(as $wide)? as f64);
            }
        }
    )*};
}
scalars!(f32: F32, i32: I32, u32: U32, usize: Usize, bool: Bool by u8);

#[diagnostic::do_not_recommend]
impl<T: Data, const N: usize> Data for [T; N] {
    const TYPE: Type = Type::Array(&T::TYPE, small_length(N));
    fn list(&self, scalars: &mut Vec<f64>) {
        self.iter().for_each(|entry| entry.list(scalars));
    }
}

macro_rules! tuple {
    ($($index:tt $T:ident $_D:ident)*) => {
        #[allow(unused_variables, reason = "the empty tuple")]
        impl<$($T: Data),*> Data for ($($T,)*) {
            const TYPE: Type = Type::Tuple(&[$($T::TYPE),*]);
            fn list(&self, scalars: &mut Vec<f64>) {
                $(self.$index.list(scalars);)*
            }
        }
    };
}
crate::types::for_each_tuple!(tuple);

/// See [`Expression::Constant`].
pub fn constant<T: Data>(value: T) -> (Type, Vec<f64>) {
    let mut scalars = Vec::new();
    value.list(&mut scalars);
    (T::TYPE, scalars)
}

/// The length of an array, which is a compile error unless it is small.
pub const fn small_length(len: usize) -> usize {
    assert!(1 <= len && len <= 256, "an array in a kernel has from 1 to 256 entries");
    len
}
