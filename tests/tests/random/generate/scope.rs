//! The variables in scope, and a cautious model of the borrow checker.
//!
//! As in Rust, an access ends the life of each reference that it conflicts with. It is refused if
//! that reference is still needed: by an unfinished expression, or by a loop's next round.

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Float,
    FloatRef,
    /// Sequences have at least this many entries.
    Slice(usize),
    Vector(usize),
    /// `[f64; 3]`
    Array,
    /// A `Vec` of two `Vec`s of at least three entries.
    Rows,
    Body,
    Grid,
    Shape,
    Optional,
    /// From `f64` to `f64`. It is writable if it is `FnMut`.
    Closure,
    Index,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Access {
    pub variable: usize,
    pub write: bool,
}

pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub writable: bool,
    loans: Vec<Access>,
    live: bool,
}

impl Variable {
    fn is_copy(&self) -> bool {
        match self.ty {
            Type::FloatRef | Type::Slice(_) => !self.writable,
            Type::Vector(_) | Type::Rows | Type::Grid | Type::Closure => false,
            _ => true,
        }
    }
}

/// What code that runs repeatedly may do with the variables outside it.
#[derive(Clone, Copy, PartialEq)]
pub enum Capture {
    Read,
    Write,
    Copy,
}

/// A moment to which the scope can return.
#[derive(Clone, Copy)]
pub struct Mark {
    variables: usize,
    history: usize,
    held: usize,
}

#[derive(Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    history: Vec<Access>,
    /// The accesses of unfinished expressions.
    held: Vec<Access>,
    /// The enclosing loops and closures.
    repeats: Vec<(Mark, Capture)>,
}

impl Scope {
    pub fn declare(&mut self, name: &str, ty: Type, writable: bool, loans: &[Access]) {
        let (name, loans) = (name.to_owned(), loans.to_vec());
        self.variables.push(Variable { name, ty, writable, loans, live: true });
    }

    pub fn mark(&self) -> Mark {
        Mark { variables: self.variables.len(), history: self.history.len(), held: self.held.len() }
    }

    pub fn allows(&self, access: Access) -> bool {
        let variable = &self.variables[access.variable];
        let captures = |&(start, capture): &(Mark, Capture)| match capture {
            _ if access.variable >= start.variables => true,
            Capture::Read => !access.write,
            Capture::Write => true,
            Capture::Copy => variable.is_copy(),
        };
        let blocks =
            |(i, other): (usize, &Variable)| conflicts(&other.loans, access) && self.needs(i);
        variable.live
            && (variable.writable || !access.write)
            && self.repeats.iter().all(captures)
            && !conflicts(&self.held, access)
            && !self.variables.iter().enumerate().any(blocks)
    }

    pub fn ends_a_reference(&self, access: Access) -> bool {
        self.variables.iter().any(|variable| variable.live && conflicts(&variable.loans, access))
    }

    fn needs(&self, variable: usize) -> bool {
        let uses = |accesses: &[Access]| accesses.iter().any(|access| access.variable == variable);
        let next_round = |(start, _): &(Mark, _)| {
            variable < start.variables && uses(&self.history[start.history..])
        };
        uses(&self.held) || self.repeats.iter().any(next_round)
    }

    /// Makes the access, which lasts until a `release`.
    pub fn hold(&mut self, access: Access) {
        for variable in &mut self.variables {
            variable.live &= !conflicts(&variable.loans, access);
        }
        self.history.push(access);
        self.held.push(access);
    }

    /// Ends the accesses since `mark`, and gives what a value that they made may borrow.
    pub fn release(&mut self, mark: Mark) -> Vec<Access> {
        let held = self.held.split_off(mark.held);
        let inherited = self.loans_of(&held);
        [held, inherited].concat()
    }

    pub fn loans_of(&self, accesses: &[Access]) -> Vec<Access> {
        accesses.iter().flat_map(|access| self.variables[access.variable].loans.clone()).collect()
    }

    /// Ends a block, and gives its accesses to the variables outside it.
    pub fn close(&mut self, mark: Mark) -> Vec<Access> {
        self.held.truncate(mark.held);
        self.variables.truncate(mark.variables);
        let mut outer = self.history.split_off(mark.history);
        outer.retain(|access| access.variable < mark.variables);
        self.history.extend(&outer);
        outer
    }

    pub fn open_repeat(&mut self, capture: Capture) {
        self.repeats.push((self.mark(), capture));
    }

    pub fn close_repeat(&mut self) -> Vec<Access> {
        let (start, _) = self.repeats.pop().expect("an open repeat");
        self.close(start)
    }
}

fn conflicts(loans: &[Access], access: Access) -> bool {
    loans.iter().any(|loan| loan.variable == access.variable && (loan.write || access.write))
}
