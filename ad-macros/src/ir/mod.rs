//! The intermediate representation: one operation a statement, with places explicit and
//! evaluation order kept.

#[cfg(test)]
mod print;
mod walk;

use std::ops::{Index, IndexMut};

use proc_macro2::{Span, TokenStream};
use syn::{ExprPath, Ident, Lifetime, Member, Pat, Path, Type};

/// A function's body.
pub struct Body {
    pub variables: Variables,
    pub parameters: Vec<VarId>,
    pub block: Block,
    /// Whether the body declares items, which may give a path another meaning there.
    pub has_items: bool,
    /// Whether the result's type may hold a closure or an iterator.
    pub may_return_code: bool,
    /// Whether a free function that it calls may take its rule from the registry.
    pub is_open: bool,
    /// If it only stands in for a rule, which one. A call with no rule is then an error only if the
    /// body is used.
    pub lacking: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VarId(pub usize);

#[derive(Default)]
pub struct Variables(pub Vec<Variable>);

impl Index<VarId> for Variables {
    type Output = Variable;
    fn index(&self, id: VarId) -> &Variable {
        &self.0[id.0]
    }
}

impl IndexMut<VarId> for Variables {
    fn index_mut(&mut self, id: VarId) -> &mut Variable {
        &mut self.0[id.0]
    }
}

pub struct Variable {
    pub origin: Origin,
    pub span: Span,
    /// Whether the variable itself can be given a new value.
    pub mutable: bool,
    /// Its declared type, or for a temporary the type that its context expects.
    pub ty: Option<Type>,
    pub form: Form,
    /// What it holds, if it is a temporary for a literal.
    pub literal: Option<Literal>,
    /// The number of closures around its declaration.
    pub depth: usize,
    /// It is constant whatever it is given: it is skipped, or its type holds no floats.
    pub constant: bool,
    /// Set by the analysis: it may depend on a differentiated input.
    pub varied: bool,
    /// Set by the analysis: it is varied, and its derivative is used.
    pub active: bool,
    /// Set by the analysis: it may be or hold a `&mut`.
    pub holds_mut: bool,
}

#[derive(Clone, Copy)]
pub enum Literal {
    Float,
    Integer,
}

pub enum Origin {
    /// A parameter or a `let`.
    Named(Ident),
    Temporary,
    /// A constant or a static.
    Global(ExprPath),
    /// A variable outside a `diff!`.
    Capture(Ident),
}

/// What the syntax shows of a variable's type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Form {
    /// `Some(true)` for `&mut`, `Some(false)` for `&`.
    pub reference: Option<bool>,
    /// It is a slice, an array or a `Vec`, or a reference to one.
    pub sequence: bool,
    /// Its type is built of floats, integers and sequences alone, so any path through it has a
    /// shadow.
    pub numeric: bool,
}

impl Variable {
    pub fn is_temporary(&self) -> bool {
        matches!(self.origin, Origin::Temporary)
    }

    /// Whether something under this variable can be written.
    pub fn writable(&self) -> bool {
        self.form.reference != Some(false) && (self.mutable || self.holds_mut)
    }
}

#[derive(Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub result: Operand,
    /// That of the result, if it is an expression.
    pub span: Option<Span>,
}

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
    /// Set by the analysis: the statement has work to do on derivatives.
    pub active: bool,
    /// The expression that ends with this statement.
    pub source: Option<Original>,
}

/// An expression as the user wrote it. If nothing in it is varied, it replaces its statements.
pub struct Original {
    pub tokens: TokenStream,
    pub statements: usize,
}

pub enum StatementKind {
    Let(VarId, Op),
    /// `let x;`
    Declare(VarId),
    /// `let pattern = place`, with its `else`.
    Bind(Pattern, Place, Option<Block>),
    Assign(Place, Operand),
    /// A compound assignment; a bitwise one has no [`Arithmetic`].
    Update(Place, Option<Arithmetic>, syn::BinOp, Operand),
    Jump(Jump),
    /// An item, or a macro in statement position with the variables that it names.
    Verbatim(TokenStream, Option<Opaque>),
}

pub enum Jump {
    /// Leaves the loop or block whose result is this variable.
    Break(VarId, Operand),
    Continue(VarId),
    Return(Operand),
}

pub enum Op {
    Use(Operand),
    Literal(syn::Lit),
    /// An expression that is left as written, with the variables that it names.
    Plain(TokenStream, Vec<VarId>),
    /// An expression that cannot be looked into, so must name nothing varied.
    Opaque(TokenStream, Opaque),
    Negate(VarId),
    Binary(Arithmetic, VarId, VarId),
    /// A cast to what may be a float.
    Cast(VarId, Type),
    /// An operation that gives no derivative, with its operands between the pieces of its text.
    Observe(Observation),
    Call(Call),
    Construct(Construct),
    /// `[value; len]`, or with a length that is a variable, `vec![value; len]`.
    Repeat(Operand, Length),
    Try(Operand),
    Block(BlockKind, Block),
    If(VarId, Block, Block),
    Match(Place, Vec<Arm>),
    Loop(Block),
    /// A `for` loop, whose item is the variable.
    For(VarId, Iterable, Block),
    /// One of std's print, assert or panic macros. Its arguments run where they stand.
    Macro(Path, Vec<MacroArgument>),
}

pub struct Opaque {
    pub names: Vec<VarId>,
    /// The error if one of them is varied.
    pub refusal: String,
}

pub enum Length {
    Array(TokenStream),
    Vec(VarId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    Scope,
    Unsafe,
    Labelled,
}

pub enum MacroArgument {
    Verbatim(TokenStream),
    /// The argument's text, with a hole for the value of the block.
    Lowered(TokenStream, Block),
}

pub struct Observation {
    pub kind: Observed,
    pub places: Vec<Place>,
}

pub enum Observed {
    Compare(syn::BinOp),
    /// A bitwise operator, which a user's type may give any meaning.
    Bitwise(syn::BinOp),
    Not,
    IntegerCast(Type),
    /// The length of what the syntax shows to be a sequence.
    Len,
    /// A range, with or without each bound. `checked` ones must hold no floats.
    Range {
        start: bool,
        limits: syn::RangeLimits,
        checked: bool,
    },
    /// `stop_gradient`, by this path.
    Stop(ExprPath),
    /// A shared borrow that rustc checks against what happens until it is observed again.
    Hold,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Operand>,
    /// The `diff!` that this stands for, if it makes a function that captures active values.
    pub as_written: Option<TokenStream>,
    /// The call is a statement of its own.
    pub discarded: bool,
    /// Set by the analysis: a closure's parameters were taken to be constant, as they are if the
    /// method is std's.
    pub assumes_std: bool,
}

pub enum Callee {
    Path(ExprPath),
    Method(Receiver, Ident, Option<syn::AngleBracketedGenericArguments>),
    /// A closure or function pointer.
    Value(Place),
}

pub struct Receiver {
    pub place: Place,
    /// How the method takes it, if it is a method of the same impl block.
    pub known: Option<Access>,
    /// Whether the enclosing statement names the receiver's variable outside this closure too.
    pub contended: bool,
    /// The call is written `path(receiver, ..)`, as `T::from(x)` is for `x.into()`.
    pub path: Option<ExprPath>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Value,
    Shared,
    Unique,
}

pub struct Construct {
    pub path: ExprPath,
    pub fields: Vec<(Member, Operand)>,
    /// Written as a call.
    pub positional: bool,
    pub base: Option<Place>,
}

pub struct Arm {
    pub pattern: Pattern,
    /// Left as written, with the variables that it names.
    pub guard: Option<(TokenStream, Vec<VarId>)>,
    pub body: Block,
}

pub enum Iterable {
    Counted(Counted),
    Value(Operand),
}

/// `start..end`, perhaps inclusive, then perhaps reversed, then perhaps with a step.
pub struct Counted {
    pub start: VarId,
    pub end: VarId,
    pub inclusive: bool,
    pub reversed: bool,
    pub step: Option<VarId>,
}

/// An input of an operation. Evaluating it has no effect, so it is printed where it is used, and
/// keeps the coercions and the expected types of that place.
#[derive(Default)]
pub enum Operand {
    #[default]
    Unit,
    /// The place of a value that control never reaches.
    Never,
    Place(Place),
    Borrow(bool, Place),
    Aggregate(Aggregate, Vec<Operand>),
    Closure(Box<Closure>),
    /// A function used as a value. The variable holds its activity.
    Function(VarId, ExprPath),
}

#[derive(Clone)]
pub enum Aggregate {
    Tuple,
    Array,
    Vec,
    /// `Some`, `Ok`, `Err` or `Box::new`, which wrap a shadow as they wrap a value.
    Wrapper(ExprPath),
    /// `&` or `&mut` of a closure or an array, which must stand in its call to get its type.
    Borrowed(bool),
}

pub struct Closure {
    /// Holds the closure's activity.
    pub id: VarId,
    pub source: syn::ExprClosure,
    pub parameters: Vec<VarId>,
    pub body: Block,
    /// Whether it may capture something.
    pub captures: bool,
    /// Whether the variable that it is bound to is not `mut`.
    pub immutable: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub root: VarId,
    pub steps: Vec<Step>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Field(Member),
    Deref,
    Index(VarId),
    /// `start..end`, inclusive if the flag is set.
    Range(Option<VarId>, Option<VarId>, bool),
}

impl From<VarId> for Place {
    fn from(root: VarId) -> Self {
        Self { root, steps: Vec::new() }
    }
}

impl From<VarId> for Operand {
    fn from(variable: VarId) -> Self {
        Self::Place(variable.into())
    }
}

impl Operand {
    /// The variable, if that is all that this is.
    pub fn variable(&self) -> Option<VarId> {
        match self {
            Self::Place(place) if place.steps.is_empty() => Some(place.root),
            _ => None,
        }
    }
}

pub struct Pattern {
    pub source: Pat,
    pub shape: Shape,
    /// `Some(true)` if it has a `ref mut`, else `Some(false)` if it has a `ref`.
    pub by_reference: Option<bool>,
}

/// The part of a pattern that leads to bindings.
pub enum Shape {
    Ignored,
    Binding(VarId, Box<Shape>),
    /// A tuple (no name), a struct or a variant.
    Fields(Option<Ident>, Vec<(Member, Shape)>),
    /// The entries before a `..`, what that binds if there is one, and the entries after.
    Slice(Vec<Shape>, Option<Box<Shape>>, Vec<Shape>),
}

/// The label of the loop or block whose result is `target`.
pub fn label(target: VarId) -> Lifetime {
    Lifetime::new(&format!("'__l{}", target.0), Span::mixed_site())
}
