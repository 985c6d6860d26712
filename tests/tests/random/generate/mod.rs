//! Writes a valid, terminating program from a seed.
//!
//! Each piece is generated in the order in which it is evaluated, which `scope` relies on. What is
//! stored in a loop or a closure goes through a bounded function, so values stay moderate.

mod borrow;
mod chain;
mod closure;
mod control;
mod dice;
mod expression;
mod kernel;
mod place;
mod scope;
mod statement;
mod sums;

use self::dice::Dice;
use self::scope::{Access, Scope, Type};
use crate::verdict::INPUTS;

/// Each program uses only some of these, so that those meet often, and so that one which needs the
/// general tier does not keep every program from the compiled tier.
#[derive(Clone, Copy, PartialEq)]
enum Feature {
    Control,
    Borrows,
    Structs,
    Getters,
    Sums,
    Generics,
    Closures,
    Chains,
    Callee,
}

#[derive(Clone, Copy, PartialEq)]
enum Returns {
    Float,
    Option,
    Result,
}

/// Gives `None` if the scope has nothing that suits it.
type Production = fn(&mut Generator) -> Option<String>;

struct Generator {
    dice: Dice,
    features: Vec<Feature>,
    scope: Scope,
    names: usize,
    /// How deep the expression or statement being written is.
    depth: usize,
    /// What is left of the function's statements.
    budget: usize,
    /// The labels of the loops that can be left from here.
    labels: Vec<String>,
    /// `None` inside a closure.
    returns: Option<Returns>,
    callee: Option<Returns>,
}

/// Whether the program is one of long loops, which takes a long input.
pub fn is_kernel(seed: u64) -> bool {
    seed.is_multiple_of(4)
}

/// The source of a module with `pub fn objective(x: &[f64]) -> f64`.
pub fn program(seed: u64) -> String {
    use Feature::*;
    if is_kernel(seed) {
        return kernel::program(seed);
    }
    let mut dice = Dice(seed);
    let all = [Control, Borrows, Structs, Getters, Sums, Generics, Closures, Chains, Callee];
    let mut features = vec![dice.pick(&[Control, Borrows, Closures, Chains])];
    features.extend(all.into_iter().filter(|_| dice.one_in(4)));
    let mut generator = Generator {
        dice,
        features,
        scope: Scope::default(),
        names: 0,
        depth: 0,
        budget: 0,
        labels: Vec::new(),
        returns: None,
        callee: None,
    };
    let callee = if generator.has(Callee) { generator.callee() } else { String::new() };
    let objective = generator.objective();
    format!("use ad::prelude::*;\nuse support::helpers::*;\n\n{callee}{objective}")
}

impl Generator {
    fn callee(&mut self) -> String {
        let returns = match self.has(Feature::Sums) {
            true => self.dice.pick(&[Returns::Option, Returns::Result]),
            false => Returns::Float,
        };
        self.start_function(returns, 2);
        self.scope.declare("from", Type::Slice(2), false, &[]);
        self.scope.declare("out", Type::Slice(2), true, &[]);
        self.scope.declare("t", Type::Float, true, &[]);
        let body = self.statements(usize::MAX);
        let result = self.result();
        self.callee = Some(returns);
        let ty = match returns {
            Returns::Float => "f64",
            Returns::Option => "Option<f64>",
            Returns::Result => "Result<f64, f64>",
        };
        format!(
            "#[differentiable]\nfn callee(from: &[f64], out: &mut [f64], mut t: f64) -> {ty} {{\n\
             {body}{result}\n}}\n\n"
        )
    }

    fn objective(&mut self) -> String {
        let budget = if self.callee.is_some() { 2 } else { 3 } + self.dice.below(2);
        self.start_function(Returns::Float, budget);
        self.scope.declare("x", Type::Slice(INPUTS), false, &[]);
        self.scope.declare("s", Type::Float, true, &[]);
        self.scope.declare("v", Type::Vector(INPUTS), true, &[]);
        let mut body = format!("let mut s = x[{}];\n", self.dice.below(INPUTS));
        body += "let mut v = x.to_vec();\n";
        let values: [(Feature, Production); 3] = [
            (Feature::Structs, Self::let_body),
            (Feature::Getters, Self::let_grid),
            (Feature::Sums, Self::let_sum),
        ];
        for (feature, production) in values {
            if self.has(feature) {
                body += &self.released(production).unwrap_or_default();
            }
        }
        body += &self.statements(usize::MAX);
        let result = self.everything();
        format!("#[differentiable]\npub fn objective(x: &[f64]) -> f64 {{\n{body}{result}\n}}\n")
    }

    fn start_function(&mut self, returns: Returns, budget: usize) {
        (self.scope, self.returns, self.budget) = (Scope::default(), Some(returns), budget);
    }

    /// A value of the type that the function returns.
    fn result(&mut self) -> String {
        let value = self.float();
        match self.returns {
            Some(Returns::Option) => format!("Some({value})"),
            Some(Returns::Result) => format!("Ok({value})"),
            _ => value,
        }
    }

    /// A sum over every variable, so that no work goes unseen. Targets follow their references.
    fn everything(&mut self) -> String {
        let mut terms = Vec::new();
        for variable in (1..self.scope.variables.len()).rev() {
            let found = &self.scope.variables[variable];
            let (name, write) = (&found.name, found.ty == Type::Closure && found.writable);
            let term = match found.ty {
                Type::Float => name.clone(),
                Type::FloatRef => format!("*{name}"),
                Type::Slice(_) => format!("total({name})"),
                Type::Vector(_) | Type::Array => format!("total(&{name})"),
                Type::Rows => format!("dot(&{name}[0], &{name}[1])"),
                Type::Body => format!("{name}.moment()"),
                Type::Grid => format!("total(&{name}.cells)"),
                Type::Shape => format!("area(&{name})"),
                Type::Optional => format!("{name}.unwrap_or(0.5)"),
                Type::Closure => format!("{name}(x[1])"),
                Type::Index => continue,
            };
            let (access, mark) = (Access { variable, write }, self.scope.mark());
            if self.scope.allows(access) {
                self.scope.hold(access);
                self.scope.release(mark);
                terms.push(term);
            }
        }
        terms.join(" + ")
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Runs a production whose result borrows nothing.
    fn released<T>(&mut self, production: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scope.mark();
        self.depth += 1;
        let result = production(self);
        self.depth -= 1;
        self.scope.release(mark);
        result
    }

    /// Tries productions, by weight, among those whose feature is on.
    fn choose(&mut self, table: &[(Option<Feature>, usize, Production)]) -> Option<String> {
        let enabled = table.iter().filter(|row| row.0.is_none_or(|feature| self.has(feature)));
        let pool: Vec<_> = enabled.flat_map(|row| vec![row.2; row.1]).collect();
        (0..8).find_map(|_| {
            let production = self.dice.pick(&pool);
            self.released(production)
        })
    }
}
