//! Walks the IR in program order, and notes for each statement how to undo it.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::Span;
use quote::ToTokens;

use super::replay::Numbering;
use super::stream::{Item, Stream};
use super::*;
use crate::ir::*;

pub(super) type Planned<T = ()> = Result<T, Obstacle>;

pub(super) fn obstacle<T>(span: Span, reason: &'static str) -> Planned<T> {
    Err(Obstacle { span, reason })
}

/// Plans the compiled tier. `is_root` says that the body is a `diff!`'s.
pub fn plan(body: &Body, is_root: bool) -> Planned<Plan<'_>> {
    let mut builder = Builder {
        body,
        is_root,
        plan: Plan::default(),
        slots: 0,
        sized: Vec::new(),
        frame: FrameId(0),
        depth: 0,
        span: Span::call_site(),
        definitions: HashMap::new(),
        keys: HashMap::new(),
        paths: HashMap::new(),
        numbering: Numbering::default(),
        streams: BTreeMap::new(),
        shortened: Vec::new(),
        items: HashMap::new(),
        ranges: HashMap::new(),
    };
    builder.frame(&body.block, |this| {
        body.parameters.iter().for_each(|&parameter| this.parameter(parameter));
        this.statements(&body.block)?;
        this.span = body.block.span.unwrap_or(this.span);
        this.give(Root::Seed.into(), &body.block.result, this.end_of(&body.block))
    })?;
    builder.streams_consumed()?;
    builder.choose_sources();
    Ok(builder.plan)
}

pub(super) struct Builder<'a> {
    pub(super) body: &'a Body,
    pub(super) is_root: bool,
    pub(super) plan: Plan<'a>,
    slots: usize,
    /// The vectors that the enclosing loops have sized.
    pub(super) sized: Vec<VarId>,
    pub(super) frame: FrameId,
    pub(super) depth: usize,
    /// That of the statement being planned.
    pub(super) span: Span,
    definitions: HashMap<VarId, Site>,
    keys: HashMap<VarId, KeyId>,
    /// The cotangent of each active variable. That of a borrow is a part of its target's.
    pub(super) paths: HashMap<VarId, Option<Path>>,
    pub(super) numbering: Numbering,
    /// The iterator chains that have been started, by the temporary that holds each.
    pub(super) streams: BTreeMap<VarId, Stream<'a>>,
    /// Those that `take` has cut short.
    pub(super) shortened: Vec<VarId>,
    /// The items that a pattern is about to take apart.
    pub(super) items: HashMap<VarId, Item>,
    /// The first number of each range.
    pub(super) ranges: HashMap<VarId, ValueId>,
}

impl From<Root> for Path {
    fn from(root: Root) -> Self {
        Self { root, steps: Vec::new() }
    }
}

impl<'a> Builder<'a> {
    pub(super) fn variable(&self, id: VarId) -> &'a Variable {
        &self.body.variables[id]
    }

    pub(super) fn tap(&mut self, site: Site, tap: Tap<'a>) {
        self.plan.taps.entry(site).or_default().push(tap);
    }

    pub(super) fn check(&mut self, check: Check) {
        self.plan.checks.push((self.span, check));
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
        let id = FrameId(self.plan.frames.len());
        self.plan.frames.push(Frame::default());
        self.plan.frames[id.0].segments.push(Segment::default());
        self.plan.frame_of.insert(block, id);
        let (outer, span, known) =
            (std::mem::replace(&mut self.frame, id), self.span, self.numbering.mark());
        build(self)?;
        self.numbering.forget_since(known);
        (self.frame, self.span) = (outer, span);
        Ok(id)
    }

    /// Gives an active variable a cotangent of its own.
    pub(super) fn declare(&mut self, id: VarId, site: Site) -> Option<Root> {
        self.definitions.insert(id, site);
        self.variable(id).active.then(|| self.cotangent(id))
    }

    pub(super) fn cotangent(&mut self, id: VarId) -> Root {
        let key = self.key_of(id);
        self.plan.frames[self.frame.0].cotangents.push((id, key));
        self.paths.insert(id, Some(Root::Local(id, key).into()));
        self.check(Check::Copy(key));
        Root::Local(id, key)
    }

    /// The same for a variable whose value, if it is needed, must be stored.
    pub(super) fn define(&mut self, id: VarId, site: Site) -> Option<Root> {
        self.number(id, site, Recipe::Store);
        self.declare(id, site)
    }

    pub(super) fn note_definition(&mut self, id: VarId, site: Site) {
        self.definitions.insert(id, site);
    }

    fn parameter(&mut self, id: VarId) {
        let (site, variable) = (Site::Entry(&self.body.block), self.variable(id));
        self.span = variable.span;
        if variable.mutable {
            if let Some(local) = self.define(id, site) {
                self.act(Action::Move(local.into(), Sink::Place(Root::Lent(id).into())));
            }
            return;
        }
        self.number(id, site, Recipe::Store);
        self.note_definition(id, site);
        self.paths.insert(id, variable.active.then(|| Root::Lent(id).into()));
        if variable.form.reference == Some(false) {
            self.numbering.note_parameter(id);
        }
    }

    pub(super) fn statements(&mut self, block: &'a Block) -> Planned {
        block.statements.iter().try_for_each(|statement| self.statement(statement))
    }

    /// Starts a new segment if the statement may leave the frame.
    fn checkpoint(&mut self, statement: &Statement) {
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
            StatementKind::Bind(pattern, place, None) if self.items.contains_key(&place.root) => {
                let item = self.items.remove(&place.root).expect("it was just found");
                let derefs = pattern.source.to_token_stream().to_string().contains('&');
                self.bind_item(&pattern.shape, item, derefs, after)?;
            }
            StatementKind::Bind(pattern, place, otherwise) => {
                let source = self.scrutinee(statement, place)?;
                if let Some(otherwise) = otherwise {
                    self.branch(&[otherwise], |this, _| this.statements(otherwise))?;
                    self.checkpoint(statement);
                }
                self.bind(&pattern.shape, source, after)?;
            }
            StatementKind::Assign(place, value) => {
                if let Some(path) = self.path(place, before).filter(|_| statement.active) {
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
                self.give(Root::Seed.into(), value, before)?
            }
            StatementKind::Jump(Jump::Continue(_)) => {}
            StatementKind::Verbatim(..) => self.numbering.note_write(),
        }
        Ok(())
    }

    fn op(&mut self, statement: &'a Statement, target: VarId, op: &'a Op) -> Planned {
        let (before, after) = (Site::Before(statement), Site::After(statement));
        match op {
            Op::Block(..)
            | Op::If(..)
            | Op::Match(..)
            | Op::Loop(_)
            | Op::For(..)
            | Op::Macro(..) => {
                return self.control(statement, target, op);
            }
            Op::Try(_) => return obstacle(self.span, "`?` is used"),
            Op::Call(call) if statement.active && self.stream_call(statement, target, call)? => {
                self.numbering.note_write();
                return Ok(());
            }
            Op::Observe(Observation { kind: Observed::Range { start: true, .. }, places })
                if !self.variable(target).mutable =>
            {
                self.ranges.insert(target, self.value(places[0].root));
            }
            Op::Use(value) if self.alias(target, value, statement) => return Ok(()),
            _ => {}
        }
        self.number_op(statement, target, op);
        let result = self.declare(target, after);
        if !statement.active {
            return Ok(());
        }
        let sink = match op {
            Op::Use(value) => {
                return self.give(result.expect("it is active").into(), value, before);
            }
            Op::Call(call) => return self.call(statement, call, result),
            Op::Negate(a) => {
                let operand = self.argument(&(*a).into(), before);
                self.rule(statement, result, [None; 2], vec![operand], vec![Stable::No]);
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
                _ => return obstacle(self.span, "a tuple or an array is repeated in place"),
            },
            Op::Construct(construct) => self.construct(construct, before)?,
            _ => Sink::Nowhere,
        };
        self.act(Action::Move(result.expect("it is active").into(), sink));
        Ok(())
    }

    /// Whether the reverse half has something to do for the statement.
    fn matters(&self, statement: &Statement) -> bool {
        let mut matters = !statement.exits().is_empty();
        statement.walk(&mut |inner| {
            matters |=
                inner.active || inner.definitions().iter().any(|&id| self.variable(id).active);
        });
        matters
    }

    fn control(&mut self, statement: &'a Statement, target: VarId, op: &'a Op) -> Planned {
        let after = Site::After(statement);
        let is_scope = matches!(op, Op::Block(BlockKind::Scope | BlockKind::Unsafe, _));
        if !is_scope && !self.matters(statement) {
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
            Op::Block(_, block) if is_scope => {
                fill(self, block)?;
                self.number_as(target, after, &block.result);
                return Ok(());
            }
            Op::Block(_, block) => {
                let frame = self.frame(block, |this| fill(this, block))?;
                self.act(Action::Nested(frame));
            }
            Op::If(_, then, otherwise) => {
                let blocks = [then, otherwise];
                self.branch(&blocks, |this, i| fill(this, blocks[i]))?;
            }
            Op::Match(place, arms) => {
                let source = self.scrutinee(statement, place)?;
                if arms.iter().any(|arm| arm.guard.is_some()) {
                    self.numbering.note_write();
                }
                self.branch(&statement.blocks(), |this, i| {
                    let Arm { pattern, body, .. } = &arms[i];
                    this.bind(&pattern.shape, source.clone(), Site::Entry(body))?;
                    fill(this, body)
                })?;
            }
            Op::Loop(body) => self.repeat(statement, body, &[], |this| this.statements(body))?,
            Op::For(item, iterable, body) => self.for_loop(statement, *item, iterable, body)?,
            _ => return obstacle(self.span, "a macro's argument has an effect on active values"),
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
