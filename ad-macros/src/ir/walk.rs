//! What a statement reads, and the blocks inside it.

use super::*;

impl Place {
    /// Whether `part` lies strictly inside this place.
    pub fn contains(&self, part: &Place) -> bool {
        self.root == part.root
            && self.steps.len() < part.steps.len()
            && part.steps.starts_with(&self.steps)
    }

    /// The variables that its indices are.
    pub fn indices(&self) -> impl Iterator<Item = VarId> {
        self.steps
            .iter()
            .flat_map(|step| match *step {
                Step::Index(index) => [Some(index), None],
                Step::Range(start, end, _) => [start, end],
                Step::Field(_) | Step::Deref => [None, None],
            })
            .flatten()
    }
}

impl Shape {
    pub fn bindings(&self) -> Vec<VarId> {
        match self {
            Shape::Ignored => Vec::new(),
            Shape::Binding(variable, inner) => [vec![*variable], inner.bindings()].concat(),
            Shape::Fields(_, fields) => {
                fields.iter().flat_map(|field| field.1.bindings()).collect()
            }
            Shape::Slice(before, rest, after) => {
                let all = before.iter().chain(rest.as_deref()).chain(after);
                all.flat_map(Shape::bindings).collect()
            }
        }
    }
}

impl Operand {
    /// Itself, or for an aggregate the operands that it is made of.
    pub fn leaves(&self) -> Vec<&Operand> {
        match self {
            Operand::Aggregate(_, parts) => parts.iter().flat_map(Operand::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    fn leaves_mut(&mut self) -> Vec<&mut Operand> {
        match self {
            Operand::Aggregate(_, parts) => {
                parts.iter_mut().flat_map(Operand::leaves_mut).collect()
            }
            leaf => vec![leaf],
        }
    }

    /// The variables whose derivatives it carries.
    pub fn sources(&self) -> Vec<VarId> {
        let source = |leaf: &Operand| match leaf {
            Operand::Place(place) | Operand::Borrow(_, place) => Some(place.root),
            Operand::Closure(closure) => Some(closure.id),
            Operand::Function(id, _) => Some(*id),
            _ => None,
        };
        self.leaves().into_iter().filter_map(source).collect()
    }

    pub fn closures(&self) -> Vec<&Closure> {
        let leaves = self.leaves().into_iter();
        let closures = leaves.filter_map(|leaf| match leaf {
            Operand::Closure(closure) => Some(&**closure),
            _ => None,
        });
        closures.collect()
    }

    /// Whether it has a closure or a function in it.
    pub fn has_code(&self) -> bool {
        let is_code = |leaf: &&Operand| matches!(leaf, Operand::Closure(_) | Operand::Function(..));
        self.leaves().iter().any(is_code)
    }

    pub fn places(&self) -> Vec<&Place> {
        let leaves = self.leaves().into_iter();
        let places = leaves.filter_map(|leaf| match leaf {
            Operand::Place(place) | Operand::Borrow(_, place) => Some(place),
            _ => None,
        });
        places.collect()
    }

    fn closure_bodies_mut(&mut self) -> Vec<&mut Block> {
        let leaves = self.leaves_mut().into_iter();
        let bodies = leaves.filter_map(|leaf| match leaf {
            Operand::Closure(closure) => Some(&mut closure.body),
            _ => None,
        });
        bodies.collect()
    }
}

/// Defines a traversal for shared and for mutable access.
macro_rules! traversals {
    ($operands:ident, $blocks:ident, $iter:ident $(, $mut:tt)?) => {
        pub fn $operands(&$($mut)? self) -> Vec<&$($mut)? Operand> {
            match &$($mut)? self.kind {
                StatementKind::Assign(_, value)
                | StatementKind::Update(.., value)
                | StatementKind::Jump(Jump::Break(_, value) | Jump::Return(value))
                | StatementKind::Let(
                    _,
                    Op::Use(value)
                    | Op::Repeat(value, _)
                    | Op::Try(value)
                    | Op::For(_, Iterable::Value(value), _),
                ) => vec![value],
                StatementKind::Let(_, Op::Call(call)) => call.arguments.$iter().collect(),
                StatementKind::Let(_, Op::Construct(construct)) => {
                    construct.fields.$iter().map(|field| &$($mut)? field.1).collect()
                }
                _ => Vec::new(),
            }
        }

        /// The blocks directly inside, but for the bodies of closures.
        pub fn $blocks(&$($mut)? self) -> Vec<&$($mut)? Block> {
            match &$($mut)? self.kind {
                StatementKind::Bind(.., otherwise) => otherwise.$iter().collect(),
                StatementKind::Let(_, op) => match op {
                    Op::Block(_, block) | Op::Loop(block) | Op::For(.., block) => vec![block],
                    Op::If(_, then, otherwise) => vec![then, otherwise],
                    Op::Match(_, arms) => arms.$iter().map(|arm| &$($mut)? arm.body).collect(),
                    Op::Macro(_, arguments) => arguments
                        .$iter()
                        .filter_map(|argument| match argument {
                            MacroArgument::Lowered(_, block) => Some(block),
                            MacroArgument::Verbatim(_) => None,
                        })
                        .collect(),
                    _ => Vec::new(),
                },
                _ => Vec::new(),
            }
        }
    };
}

impl Statement {
    traversals!(operands, blocks, iter);
    traversals!(operands_mut, blocks_mut, iter_mut, mut);

    pub fn closures(&self) -> Vec<&Closure> {
        let operands = self.operands().into_iter();
        operands.flat_map(Operand::closures).collect()
    }

    /// The places that the statement itself reads or writes.
    pub fn places(&self) -> Vec<&Place> {
        let mut places: Vec<_> = self.operands().into_iter().flat_map(Operand::places).collect();
        match &self.kind {
            StatementKind::Bind(_, place, _)
            | StatementKind::Assign(place, _)
            | StatementKind::Update(place, ..)
            | StatementKind::Let(_, Op::Match(place, _)) => places.push(place),
            StatementKind::Let(_, Op::Observe(observation)) => places.extend(&observation.places),
            StatementKind::Let(_, Op::Construct(construct)) => places.extend(&construct.base),
            StatementKind::Let(_, Op::Call(call)) => places.extend(call.callee.place()),
            _ => {}
        }
        places
    }

    /// The variables that the statement itself defines.
    pub fn definitions(&self) -> Vec<VarId> {
        match &self.kind {
            StatementKind::Let(target, Op::For(item, ..)) => vec![*target, *item],
            StatementKind::Let(target, Op::Match(_, arms)) => {
                let bindings = arms.iter().flat_map(|arm| arm.pattern.shape.bindings());
                bindings.chain([*target]).collect()
            }
            StatementKind::Let(target, _) | StatementKind::Declare(target) => vec![*target],
            StatementKind::Bind(pattern, ..) => pattern.shape.bindings(),
            _ => Vec::new(),
        }
    }

    /// The variables that the statement itself uses.
    pub fn uses(&self) -> Vec<VarId> {
        let mut uses: Vec<_> = self.operands().into_iter().flat_map(Operand::sources).collect();
        for place in self.places() {
            uses.push(place.root);
            uses.extend(place.indices());
        }
        match &self.kind {
            StatementKind::Verbatim(_, Some(opaque)) => uses.extend(&opaque.names),
            StatementKind::Let(_, op) => match op {
                Op::Plain(_, names) | Op::Opaque(_, Opaque { names, .. }) => uses.extend(names),
                Op::Negate(a) | Op::Cast(a, _) | Op::If(a, ..) | Op::Repeat(_, Length::Vec(a)) => {
                    uses.push(*a);
                }
                Op::Binary(_, a, b) => uses.extend([a, b]),
                Op::For(_, Iterable::Counted(range), _) => {
                    uses.extend([range.start, range.end].into_iter().chain(range.step));
                }
                Op::Match(_, arms) => {
                    let guards = arms.iter().flat_map(|arm| &arm.guard);
                    uses.extend(guards.flat_map(|guard| &guard.1));
                }
                _ => {}
            },
            _ => {}
        }
        uses
    }

    /// Visits this statement and all inside it, closures included.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        visit(self);
        let bodies = self.closures().into_iter().map(|closure| &closure.body);
        bodies.chain(self.blocks()).for_each(|block| block.walk(visit));
    }

    /// Every variable that is used in it or inside it.
    pub fn mentions(&self) -> Vec<VarId> {
        let mut mentions = self.uses();
        let bodies = self.closures().into_iter().map(|closure| &closure.body);
        mentions.extend(bodies.chain(self.blocks()).flat_map(Block::mentions));
        mentions
    }

    /// The jumps that leave this statement; `None` is a return.
    pub fn exits(&self) -> Vec<Option<VarId>> {
        let statements = self.blocks().into_iter().flat_map(|block| &block.statements);
        let mut exits: Vec<_> = statements.flat_map(Statement::exits).collect();
        match &self.kind {
            StatementKind::Jump(Jump::Break(target, _) | Jump::Continue(target)) => {
                exits.push(Some(*target));
            }
            StatementKind::Jump(Jump::Return(_)) | StatementKind::Let(_, Op::Try(_)) => {
                exits.push(None)
            }
            // A macro may hide a jump.
            StatementKind::Let(_, Op::Opaque(..)) | StatementKind::Verbatim(_, Some(_)) => {
                exits.push(None)
            }
            StatementKind::Let(target, _) => exits.retain(|exit| *exit != Some(*target)),
            _ => {}
        }
        exits
    }
}

impl Call {
    /// The generic arguments that a rule must be given, because inference may not find them.
    pub fn generic_arguments(&self) -> Option<&syn::AngleBracketedGenericArguments> {
        match &self.callee {
            Callee::Path(path) => match &path.path.segments.last()?.arguments {
                syn::PathArguments::AngleBracketed(arguments) => Some(arguments),
                _ => None,
            },
            Callee::Method(_, name, arguments) => {
                // Std's methods of these names take a closure.
                let is_own = self.arguments.is_empty() && crate::names::is_one_of("map fold", name);
                arguments.as_ref().filter(|_| is_own || !crate::names::infers_from_result(name))
            }
            Callee::Value(_) => None,
        }
    }
}

impl Callee {
    pub fn place(&self) -> Option<&Place> {
        match self {
            Callee::Method(Receiver { place, .. }, ..) | Callee::Value(place) => Some(place),
            Callee::Path(_) => None,
        }
    }
}

impl Block {
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        self.statements.iter().for_each(|statement| statement.walk(visit));
        self.result.closures().iter().for_each(|closure| closure.body.walk(visit));
    }

    /// Visits this block, then each block inside it, closures included.
    pub fn walk_blocks_mut(&mut self, visit: &mut impl FnMut(&mut Block)) {
        visit(self);
        for statement in &mut self.statements {
            for operand in statement.operands_mut() {
                let bodies = operand.closure_bodies_mut();
                bodies.into_iter().for_each(|block| block.walk_blocks_mut(visit));
            }
            let blocks = statement.blocks_mut();
            blocks.into_iter().for_each(|block| block.walk_blocks_mut(visit));
        }
        let bodies = self.result.closure_bodies_mut();
        bodies.into_iter().for_each(|block| block.walk_blocks_mut(visit));
    }

    /// Every variable that is used in it.
    pub fn mentions(&self) -> Vec<VarId> {
        let mut mentions: Vec<_> = self.statements.iter().flat_map(Statement::mentions).collect();
        mentions.extend(self.result.sources());
        mentions.extend(self.result.places().into_iter().flat_map(Place::indices));
        let closures = self.result.closures().into_iter();
        mentions.extend(closures.flat_map(|closure| closure.body.mentions()));
        mentions
    }

    pub fn diverges(&self) -> bool {
        matches!(self.result, Operand::Never)
    }
}

impl Call {
    /// Whether it has the name and the arguments of a method of the floats.
    pub fn is_float_method(&self) -> bool {
        matches!(&self.callee, Callee::Method(_, name, _)
            if crate::names::is_float_method(name, self.arguments.len()))
            && !self.arguments.iter().any(Operand::has_code)
    }
}
