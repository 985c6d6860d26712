//! Prints kernels as WGSL.
//!
//! Each kernel has two forms. In the *dual* one a float is a `vec2f`: its value, and its derivative
//! along one direction. That gives forward mode, and with a direction for each input, reverse mode.

mod expression;
mod library;
mod statement;
mod types;

use std::fmt::Write;

use ad::kernel::Function;

pub(crate) use self::library::{FAULTS, with_library};
pub(crate) use self::types::Ty;
use self::types::Unknowns;
use crate::error::{Result, fail};

/// A shader's own text.
#[derive(Default)]
pub(crate) struct Source {
    pub(crate) text: String,
    /// Whether a thread may run more iterations than every driver allows.
    pub(crate) has_long_loop: bool,
    /// What has been declared. A name ends in the position here.
    functions: Vec<(*const Function, bool)>,
    tuples: Vec<(Vec<Ty>, bool)>,
    dual_methods: Vec<&'static str>,
}

/// Prints one function. It reads the body twice: to infer the types, and then to use them.
struct Printer<'a> {
    source: &'a mut Source,
    function: &'static Function,
    is_dual: bool,
    unknowns: Unknowns,
    variables: Vec<Ty>,
}

impl Source {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The name of a kernel's function, which is declared if it is new.
    fn function(&mut self, function: &'static Function, is_dual: bool) -> Result<String> {
        let key = (std::ptr::from_ref(function), is_dual);
        if let Some(known) = self.functions.iter().position(|own| *own == key) {
            return Ok(format!("kernel{known}"));
        }
        let name = format!("kernel{}", self.functions.len());
        self.functions.push(key);
        let mut unknowns = Unknowns::default();
        let declared = |ty: &Option<_>| ty.map_or_else(|| Ok(unknowns.fresh(false)), Ty::of);
        let variables = function.variables.iter().map(declared).collect::<Result<_>>()?;
        let text = Printer { source: self, function, is_dual, unknowns, variables }.print(&name)?;
        self.text += &text;
        Ok(name)
    }

    /// A call of a kernel, which is given each float of its arguments in turn.
    pub(crate) fn call(
        &mut self,
        (function, is_dual): (&'static Function, bool),
        floats: impl IntoIterator<Item = String>,
    ) -> Result<String> {
        let (mut floats, types) = (floats.into_iter(), Ty::of_parameters(function)?);
        let mut next = |_: &Ty| floats.next().expect("the caller has counted them");
        let arguments: Vec<_> = types.iter().map(|ty| self.build(ty, is_dual, &mut next)).collect();
        Ok(format!("{}({})", self.function(function, is_dual)?, arguments.join(", ")))
    }

    /// The dual form of a method of `f32`, from the line that gives the CPU its rule.
    fn dual_method(&mut self, name: &'static str) -> Result<String> {
        if !self.dual_methods.contains(&name) {
            self.dual_methods.push(name);
            let Some(slopes) = ad::kernel::slopes_of(name) else {
                fail!(Kernel, "the method `{name}` has no slopes")
            };
            let (arity, slopes) = (slopes.parameters.len() - 1, self.function(slopes, false)?);
            let list = |each: &dyn Fn(usize) -> String, separator| {
                (0..arity).map(each).collect::<Vec<_>>().join(separator)
            };
            let parameters = list(&|i| format!("a{i}: vec2f"), ", ");
            let values = list(&|i| format!("a{i}.x"), ", ");
            let terms = list(&|i| format!("times(slopes[{i}], a{i}.y)"), " + ");
            _ = writeln!(
                self.text,
                "fn {name}_dual({parameters}) -> vec2f {{
    let y = {name}_f32({values});
    let slopes = {slopes}({values}, y);
    return vec2f(y, {terms});
}}"
            );
        }
        Ok(format!("{name}_dual"))
    }
}

impl Printer<'_> {
    fn print(mut self, name: &str) -> Result<String> {
        let (function, start) = (self.function, self.unknowns.count());
        self.block(function.body)?;
        self.unknowns.settle(start);
        let (body, returns) = self.block(function.body)?;

        let (mut parameters, mut variables) = (Vec::new(), String::new());
        for (i, ty) in self.variables.clone().iter().enumerate() {
            let (ty, mut start) = (self.type_name(ty), String::new());
            if let Some(at) = function.parameters.iter().position(|own| own.variable == i) {
                parameters.push(format!("p{at}: {ty}"));
                start = format!(" = p{at}");
            }
            _ = writeln!(variables, "var v{i}: {ty}{start};");
        }
        let (parameters, result) =
            (parameters.join(", "), self.type_name(&Ty::of(function.result)?));
        // WGSL cannot see that a `match` covers every case.
        let end = if returns { String::new() } else { format!("return {result}();\n") };
        Ok(format!("fn {name}({parameters}) -> {result} {{\n{variables}{body}{end}}}\n"))
    }

    fn type_name(&mut self, ty: &Ty) -> String {
        match self.unknowns.is_settled() {
            true => self.source.type_name(&self.unknowns.resolved(ty), self.is_dual),
            false => String::new(),
        }
    }

    fn unsupported<T>(&self, what: impl std::fmt::Debug) -> Result<T> {
        fail!(Kernel, "`{}` uses {what:?} in a way that has no WGSL", self.function.name)
    }
}
