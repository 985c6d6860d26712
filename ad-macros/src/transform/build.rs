//! Walks the IR in program order, and notes for each statement how to undo it.

use std::collections::{BTreeMap, HashMap, HashSet};

use proc_macro2::Span;

use super::patterns::{Scope, View};
use super::replay::Numbering;
use super::stream::Stream;
use super::usage::Usage;
use super::*;
use crate::ir::*;

pub(super) type Planned<T = ()> = Result<T, Obstacle>;

pub(super) fn obstacle<T>(span: Span, reason: &'static str) -> Planned<T> {
    Err(Obstacle { span, reason })
}

/// What a function's signature tells.
#[derive(Default)]
pub struct Interface {
    /// The body is a `diff!`'s.
    pub is_root: bool,
    /// For each parameter that is a closure, the types of the closure's own.
    pub callbacks: HashMap<VarId, Vec<syn::Type>>,
    /// The result is a reference that keeps the first parameter borrowed.
    pub borrows_first: bool,
}

/// Plans the compiled tier. `is_root` says that the body is a `diff!`'s.
pub fn plan(body: &Body, is_root: bool) -> Planned<Plan<'_>> {
    plan_function(body, Interface { is_root, ..Interface::default() })
}

/// The reason of the obstacle that [`nesting`] gives.
pub const NESTS: &str = "it takes a derivative of active values";

/// The first `diff!` that captures active values. Forward mode too must know of it.
pub fn nesting(body: &Body) -> Option<Obstacle> {
    let mut first = None;
    body.block.walk(&mut |statement| {
        if let StatementKind::Let(_, Op::Call(Call { as_written: Some(_), .. })) = statement.kind {
            first.get_or_insert(Obstacle { span: statement.span, reason: NESTS });
        }
    });
    first
}

pub fn plan_function(body: &Body, interface: Interface) -> Planned<Plan<'_>> {
    nesting(body).map_or(Ok(()), Err)?;
    let mut builder = Builder {
        body,
        usage: Usage::new(body, interface.borrows_first),
        interface,
        plan: Plan::default(),
        slots: 0,
        cells: 0,
        sized: Vec::new(),
        frame: FrameId(0),
        depth: 0,
        span: Span::call_site(),
        rest: Scope::of(&body.block),
        result: Some(Root::Seed.into()),
        stray: None,
        loop_body: None,
        definitions: HashMap::new(),
        homes: HashMap::new(),
        keys: HashMap::new(),
        depths: HashMap::new(),
        paths: HashMap::new(),
        borrows: HashSet::new(),
        shared: HashSet::new(),
        siblings: Vec::new(),
        views: HashMap::new(),
        routines: HashMap::new(),
        uncaptured: HashSet::new(),
        numbering: Numbering::default(),
        streams: BTreeMap::new(),
        ranges: HashMap::new(),
    };
    builder.frame(&body.block, |this| {
        body.parameters.iter().for_each(|&id| this.parameter(id, Site::Entry(&body.block)));
        this.statements(&body.block)?;
        this.span = body.block.span.unwrap_or(this.span);
        if this.interface.borrows_first && this.getter() {
            return Ok(());
        }
        this.give(Root::Seed.into(), &body.block.result, this.end_of(&body.block))
    })?;
    builder.stray.take().map_or(Ok(()), Err)?;
    builder.streams_consumed()?;
    builder.choose_sources();
    builder.plan.plan_strips(body);
    Ok(builder.plan)
}

pub(super) struct Builder<'a> {
    pub(super) body: &'a Body,
    pub(super) interface: Interface,
    pub(super) usage: Usage<'a>,
    pub(super) plan: Plan<'a>,
    slots: usize,
    cells: usize,
    /// The vectors that the enclosing loops have sized.
    pub(super) sized: Vec<VarId>,
    pub(super) frame: FrameId,
    pub(super) depth: usize,
    /// That of the statement being planned.
    pub(super) span: Span,
    /// What follows that statement in its block.
    pub(super) rest: Scope<'a>,
    /// The cotangent of what the innermost function or closure returns.
    pub(super) result: Option<Path>,
    /// The first use of something that has no cotangent to stand for it.
    pub(super) stray: Option<Obstacle>,
    /// That of the innermost loop.
    pub(super) loop_body: Option<(FrameId, &'a Block)>,
    definitions: HashMap<VarId, Site>,
    /// The frame in which each variable is defined.
    pub(super) homes: HashMap<VarId, FrameId>,
    keys: HashMap<VarId, KeyId>,
    /// The number of loops around each cotangent.
    pub(super) depths: HashMap<Root, usize>,
    /// The cotangent of each active variable. That of a borrow is a part of its target's.
    pub(super) paths: HashMap<VarId, Option<Path>>,
    /// The variables that are known to be borrows, so that their targets cannot change.
    pub(super) borrows: HashSet<VarId>,
    /// Those of them that are known to be shared ones.
    pub(super) shared: HashSet<VarId>,
    /// The bindings of the pattern being planned, which cannot reach each other's parts.
    pub(super) siblings: Vec<VarId>,
    /// The variables whose parts lie in different places.
    pub(super) views: HashMap<VarId, View>,
    pub(super) routines: HashMap<VarId, RoutineId>,
    /// Those of them that capture nothing.
    pub(super) uncaptured: HashSet<VarId>,
    pub(super) numbering: Numbering,
    /// The iterator chains that have been started, by the variable that holds each.
    pub(super) streams: BTreeMap<VarId, Stream<'a>>,
    /// The first number of each range.
    pub(super) ranges: HashMap<VarId, ValueId>,
}

impl<'a> Builder<'a> {
    pub(super) fn variable(&self, id: VarId) -> &'a Variable {
        &self.body.variables[id]
    }

    pub(super) fn tap(&mut self, site: Site, tap: Tap<'a>) {
        self.plan.taps.entry(site).or_default().push(tap);
    }

    pub(super) fn check(&mut self, check: Check) {
        self.plan.checks.push((self.span, self.depth > 0, check));
    }

    /// Checks that a place's type is in a family of std's.
    pub(super) fn check_family(&mut self, place: &Place, site: Site, family: &'static str) {
        let key = self.key(place, site);
        self.check(Check::Family(key, family));
    }

    pub(super) fn new_slot(&mut self) -> SlotId {
        self.slots += 1;
        SlotId(self.slots - 1)
    }

    pub(super) fn slot_in(&mut self, frame: FrameId) -> SlotId {
        let slot = self.new_slot();
        self.plan.frames[frame.0].slots.push(slot);
        slot
    }

    pub(super) fn new_cell(&mut self, kind: Cell) -> CellId {
        self.cells += 1;
        self.plan.frames[self.frame.0].cells.push((CellId(self.cells), kind));
        CellId(self.cells)
    }

    pub(super) fn new_key(&mut self) -> KeyId {
        self.plan.keys += 1;
        KeyId(self.plan.keys - 1)
    }

    /// The key of a place that can be named at `site`.
    pub(super) fn key(&mut self, place: &Place, site: Site) -> KeyId {
        if let (true, Some(&key)) = (place.steps.is_empty(), self.keys.get(&place.root)) {
            return key;
        }
        let key = self.new_key();
        let mut site = site;
        if place.steps.is_empty() {
            self.keys.insert(place.root, key);
            site = self.definitions.get(&place.root).copied().unwrap_or(site);
        }
        self.tap(site, Tap::Bind(key, place.clone()));
        key
    }

    pub(super) fn key_of(&mut self, id: VarId) -> KeyId {
        self.key(&id.into(), self.definitions[&id])
    }

    pub(super) fn segment(&mut self) -> &mut Segment {
        let segments = &mut self.plan.frames[self.frame.0].segments;
        segments.last_mut().expect("a frame has a segment")
    }

    pub(super) fn act(&mut self, action: Action) {
        let segment = self.plan.frames[self.frame.0].segments.len() - 1;
        let position = self.segment().actions.len();
        self.check(Check::Action(self.frame, segment, position));
        self.segment().actions.push(action);
    }

    /// Where a block's result is evaluated.
    pub(super) fn end_of(&self, block: &Block) -> Site {
        block.statements.last().map_or(Site::Entry(block), |last| Site::After(last))
    }

    pub(super) fn frame(
        &mut self,
        block: &Block,
        build: impl FnOnce(&mut Self) -> Planned,
    ) -> Planned<FrameId> {
        self.plan.frame_of.insert(block, FrameId(self.plan.frames.len()));
        self.blockless_frame(build)
    }

    pub(super) fn blockless_frame(
        &mut self,
        build: impl FnOnce(&mut Self) -> Planned,
    ) -> Planned<FrameId> {
        let id = FrameId(self.plan.frames.len());
        self.plan.frames.push(Frame { segments: vec![Segment::default()], ..Frame::default() });
        let (outer, span, known) =
            (std::mem::replace(&mut self.frame, id), self.span, self.numbering.mark());
        build(self)?;
        self.numbering.forget_since(known);
        (self.frame, self.span) = (outer, span);
        Ok(id)
    }

    /// Gives an active variable a cotangent of its own.
    pub(super) fn declare(&mut self, id: VarId, site: Site) -> Option<Root> {
        self.note_definition(id, site);
        self.variable(id).active.then(|| self.cotangent(id))
    }

    pub(super) fn cotangent(&mut self, id: VarId) -> Root {
        let key = self.key_of(id);
        self.check(Check::Copy(key));
        let root = self.own(Root::Local(id, key));
        self.paths.insert(id, Some(root.into()));
        root
    }

    /// A cotangent for a value of this kind that has no variable.
    pub(super) fn spare(&mut self, key: KeyId) -> Root {
        self.check(Check::Copy(key));
        self.own(Root::Spare(key))
    }

    pub(super) fn own(&mut self, root: Root) -> Root {
        self.plan.frames[self.frame.0].cotangents.push(root);
        self.depths.insert(root, self.depth);
        root
    }

    /// Declares a variable whose value, if it is needed, must be stored.
    pub(super) fn define(&mut self, id: VarId, site: Site) -> Option<Root> {
        self.number(id, site, Recipe::Store);
        self.declare(id, site)
    }

    /// The same for one that has no cotangent of its own.
    pub(super) fn introduce(&mut self, id: VarId, site: Site) {
        self.number(id, site, Recipe::Store);
        self.note_definition(id, site);
    }

    pub(super) fn note_definition(&mut self, id: VarId, site: Site) {
        self.definitions.insert(id, site);
        self.homes.insert(id, self.frame);
    }

    /// Defines a parameter of the function or of a closure, whose place its caller lends.
    pub(super) fn parameter(&mut self, id: VarId, site: Site) {
        let variable = self.variable(id);
        self.span = variable.span;
        if self.interface.callbacks.contains_key(&id) {
            return self.introduce(id, site);
        }
        if variable.mutable {
            if let Some(local) = self.define(id, site) {
                self.act(Action::Move(local.into(), Sink::Place(Root::Lent(id).into())));
            }
            return;
        }
        self.introduce(id, site);
        self.paths.insert(id, variable.active.then(|| Root::Lent(id).into()));
        if variable.form.reference.is_some() {
            self.borrows.insert(id);
        }
        if variable.form.reference == Some(false) && self.body.parameters.contains(&id) {
            self.numbering.note_parameter(id);
        }
    }

    pub(super) fn statements(&mut self, block: &'a Block) -> Planned {
        let outer = self.rest;
        for (i, statement) in block.statements.iter().enumerate() {
            self.rest = Scope { statements: &block.statements[i + 1..], result: &block.result };
            self.statement(statement)?;
        }
        self.rest = outer;
        Ok(())
    }

    /// Starts a new segment if the statement may leave the frame.
    pub(super) fn checkpoint(&mut self, statement: &Statement) {
        if statement.exits().is_empty() {
            return;
        }
        let frame = self.frame;
        let progress = self.plan.frames[frame.0].progress.unwrap_or_else(|| self.slot_in(frame));
        let frame = &mut self.plan.frames[frame.0];
        frame.progress = Some(progress);
        frame.segments.push(Segment::default());
        let reached = frame.segments.len() as u32 - 1;
        self.tap(Site::After(statement), Tap::Set(progress, reached));
    }

    fn statement(&mut self, statement: &'a Statement) -> Planned {
        self.span = statement.span;
        let (before, after) = (Site::Before(statement), Site::After(statement));
        match &statement.kind {
            StatementKind::Let(_, Op::Opaque(..)) | StatementKind::Verbatim(_, Some(_))
                if self.depth > 0 =>
            {
                return obstacle(self.span, "a macro in a loop may hide a `break` or a `continue`");
            }
            StatementKind::Let(target, op) => return self.op(statement, *target, op),
            StatementKind::Declare(id) => drop(self.declare(*id, after)),
            StatementKind::Bind(pattern, place, otherwise) => {
                let view = self.scrutinee(statement, place, &[pattern]);
                if let Some(otherwise) = otherwise {
                    self.branch(&[otherwise], |this, _| this.statements(otherwise))?;
                    self.checkpoint(statement);
                }
                self.bind_pattern(pattern, view, after, self.rest)?;
            }
            StatementKind::Assign(place, value) => {
                let path = statement.active.then(|| self.path_for(place, before, Some(true)));
                if let Some(path) = path.flatten() {
                    self.check_reassigned(place, value, before);
                    self.give(path, value, before)?;
                }
                self.numbering.note_write();
            }
            StatementKind::Update(place, op, _, value) => {
                if let (true, Some(op), Some(b)) = (statement.active, op, value.variable()) {
                    let old = self.load(place, before, place.clone());
                    self.operator(statement, *op, None, [(place, old), (&b.into(), self.value(b))]);
                }
                self.numbering.note_write();
            }
            StatementKind::Jump(Jump::Break(target, value)) => {
                if let Some(path) = self.path(&(*target).into(), before) {
                    self.give(path, value, before)?;
                }
            }
            StatementKind::Jump(Jump::Return(value)) => {
                if let Some(result) = self.result.clone() {
                    self.give(result, value, before)?;
                }
            }
            StatementKind::Jump(Jump::Continue(_)) => {}
            StatementKind::Verbatim(..) => self.numbering.note_write(),
        }
        Ok(())
    }

    fn op(&mut self, statement: &'a Statement, target: VarId, op: &'a Op) -> Planned {
        let (before, after) = (Site::Before(statement), Site::After(statement));
        match op {
            Op::Block(BlockKind::Scope | BlockKind::Unsafe, block) => {
                return self.scope(statement, target, block);
            }
            Op::Block(..)
            | Op::If(..)
            | Op::Match(..)
            | Op::Loop(_)
            | Op::For(..)
            | Op::Macro(..) => {
                return self.control(statement, target, op);
            }
            Op::Try(value) => return self.attempt(statement, target, value),
            Op::Call(call) if statement.active => {
                self.numbering.note_write();
                if self.stream_call(statement, target, call)?
                    || self.known_call(statement, target, call)?
                {
                    return Ok(());
                }
                self.introduce(target, after);
                return self.call(statement, target, call);
            }
            Op::Observe(Observation { kind: Observed::Range { start: true, .. }, places })
                if !self.variable(target).mutable =>
            {
                self.ranges.insert(target, self.value(places[0].root));
            }
            Op::Use(value) if self.stands_for(target, value, before, after)? => return Ok(()),
            _ => {}
        }
        self.number_op(statement, target, op);
        let result = self.declare(target, after);
        if !statement.active {
            return Ok(());
        }
        let sink = match op {
            Op::Use(value) => self.sink(value, before)?,
            Op::Negate(a) => {
                let operand = self.argument(&(*a).into(), before, Some(false));
                let operand = (operand, Stable::No, self.passed(&(*a).into()));
                self.rule(statement, result, [None; 2], vec![operand]);
                return Ok(());
            }
            Op::Binary(op, a, b) => {
                let operands = [(&(*a).into(), self.value(*a)), (&(*b).into(), self.value(*b))];
                self.operator(statement, *op, result, operands);
                return Ok(());
            }
            Op::Cast(a, _) => self.path(&(*a).into(), before).map_or(Sink::Nowhere, Sink::Number),
            Op::Repeat(value, _) => match self.sink(value, before)? {
                Sink::Place(path) => Sink::Repeated(path),
                Sink::Nowhere => Sink::Nowhere,
                sink => {
                    let key = self.operand_key(value, before)?;
                    let entry = self.spare(key);
                    self.act(Action::Move(entry.into(), sink));
                    Sink::Repeated(entry.into())
                }
            },
            Op::Construct(construct) => self.construct(construct, before)?,
            _ => Sink::Nowhere,
        };
        self.act(Action::Move(result.expect("it is active").into(), sink));
        Ok(())
    }

    /// A block that only ends its variables' lives, and so needs no frame.
    fn scope(&mut self, statement: &'a Statement, target: VarId, block: &'a Block) -> Planned {
        let (end, after) = (self.end_of(block), Site::After(statement));
        self.statements(block)?;
        self.span = block.span.unwrap_or(statement.span);
        if !self.stands_for(target, &block.result, end, after)? {
            if let Some(result) = self.declare(target, after) {
                self.give(result.into(), &block.result, end)?;
            }
            self.number_as(target, after, &block.result);
        }
        Ok(())
    }

    /// Whether the reverse half has something to do for the statement.
    fn matters(&self, statement: &Statement) -> bool {
        let mut matters = !statement.exits().is_empty();
        statement.walk(&mut |inner| {
            matters |= inner.active
                || inner.definitions().iter().any(|&id| self.variable(id).active)
                || inner.uses().iter().any(|&id| self.is_code(id));
        });
        matters
    }

    fn control(&mut self, statement: &'a Statement, target: VarId, op: &'a Op) -> Planned {
        let after = Site::After(statement);
        if !self.matters(statement) {
            self.numbering.note_write();
            self.define(target, after);
            return Ok(());
        }
        let result = self.declare(target, after);
        let fill = |this: &mut Self, block: &'a Block| {
            this.statements(block)?;
            this.span = block.span.unwrap_or(statement.span);
            result.map_or(Ok(()), |result| {
                this.give(result.into(), &block.result, this.end_of(block))
            })
        };
        match op {
            Op::Block(_, block) => {
                let frame = self.frame(block, |this| fill(this, block))?;
                self.act(Action::Nested(frame));
            }
            Op::If(_, then, otherwise) => {
                let blocks = [then, otherwise];
                self.branch(&blocks, |this, i| fill(this, blocks[i]))?;
            }
            Op::Match(place, arms) => {
                let patterns: Vec<_> = arms.iter().map(|arm| &arm.pattern).collect();
                let view = self.scrutinee(statement, place, &patterns);
                for (_, names) in arms.iter().flat_map(|arm| &arm.guard) {
                    self.numbering.note_write();
                    if names.iter().any(|&name| self.is_code(name)) {
                        return obstacle(self.span, "a guard calls a closure");
                    }
                }
                self.branch(&statement.blocks(), |this, i| {
                    let Arm { pattern, body, .. } = &arms[i];
                    this.bind_pattern(pattern, view.clone(), Site::Entry(body), Scope::of(body))?;
                    fill(this, body)
                })?;
            }
            Op::Loop(body) => {
                self.repeat(statement, body, &[], |this| this.statements(body))?;
            }
            Op::For(item, iterable, body) => self.for_loop(statement, *item, iterable, body)?,
            _ => {
                // A format string decides the order in which arguments run, so one alone may
                // matter.
                let matters = |block: &&Block| block.statements.iter().any(|s| self.matters(s));
                let [argument] =
                    statement.blocks().into_iter().filter(matters).collect::<Vec<_>>()[..]
                else {
                    return obstacle(self.span, "two arguments of a macro work on active values");
                };
                self.numbering.note_write();
                self.branch(&[argument], |this, _| this.statements(argument))?;
                self.numbering.note_write();
            }
        }
        self.checkpoint(statement);
        self.number(target, after, Recipe::Store);
        Ok(())
    }

    fn branch(
        &mut self,
        arms: &[&Block],
        mut build: impl FnMut(&mut Self, usize) -> Planned,
    ) -> Planned {
        let taken = self.slot_in(self.frame);
        let mut frames = Vec::new();
        for (i, &arm) in arms.iter().enumerate() {
            self.tap(Site::Entry(arm), Tap::Set(taken, i as u32 + 1));
            frames.push(self.frame(arm, |this| build(this, i))?);
        }
        self.act(Action::Branch(taken, frames));
        Ok(())
    }
}
