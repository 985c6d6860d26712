//! How long a function or a closure uses each place, as far as the syntax shows.
//!
//! This only steers a guess that rustc checks, so it may err either way.

use std::collections::{HashMap, HashSet};

use syn::Ident;

use crate::ir::*;
use crate::names::{self, is_one_of};

const STARTS: &str = "iter iter_mut into_iter windows chunks chunks_mut chunks_exact
    chunks_exact_mut values_mut enumerate step_by peekable";
const ADAPTS: &str =
    "map filter filter_map flat_map flatten map_while take_while skip_while inspect
    scan zip chain copied cloned skip take rev fuse";
const BORROWS: &str = "split_at split_first split_last as_slice as_ref unwrap expect";
const OWNS: &str = "sum product collect fold reduce for_each count any all position unzip to_vec
    to_owned clone concat";

/// How likely a value is to keep its inputs borrowed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keeps {
    No,
    Maybe,
    Surely,
}

#[derive(Clone)]
pub struct Use {
    pub place: Place,
    /// Whether it surely borrows the place mutably.
    pub writes: bool,
    /// The closure that captures the place.
    pub closure: Option<VarId>,
    pub borrows: bool,
    /// The position of its statement.
    start: usize,
    /// That of the last statement which it lasts through, as what a loop iterates over does.
    end: usize,
    /// The variables that may keep it alive.
    keepers: Vec<VarId>,
    keeps: Keeps,
}

impl Use {
    /// Whether capturing one place touches the other.
    pub fn overlaps(&self, place: &Place) -> bool {
        let is_apart = (self.place.steps.iter().zip(&place.steps))
            .take_while(|(a, b)| matches!((a, b), (Step::Field(_), Step::Field(_))))
            .any(|(a, b)| a != b);
        self.place.root == place.root && !is_apart
    }
}

/// What the whole body shows of the results of its calls.
#[derive(Default)]
pub struct Results {
    /// The methods that seem to lend a part of their receiver.
    pub getters: HashSet<Ident>,
    dereferenced: HashSet<VarId>,
    /// Those that are used as a sequence.
    indexed: HashSet<VarId>,
    /// Those that cannot be assigned to, and yet are written through.
    written: HashSet<VarId>,
    iterators: HashSet<VarId>,
    /// Those that are used as a number is, or as an optional one.
    numbers: HashSet<VarId>,
}

impl Results {
    pub fn new(body: &Body) -> Self {
        let mut results = Self::default();
        let mut moves = Vec::new();
        results.block(&body.block, &mut moves);
        for (source, target) in moves.into_iter().rev() {
            for set in [&mut results.dereferenced, &mut results.indexed, &mut results.numbers] {
                set.extend(set.contains(&target).then_some(source));
            }
            if results.written.contains(&target) && !body.variables[target].mutable {
                results.written.insert(source);
            }
        }
        body.block.walk(&mut |statement| {
            if let StatementKind::Let(target, Op::Call(call)) = &statement.kind
                && let Callee::Method(_, name, _) = &call.callee
            {
                let mut inputs = call.arguments.iter().flat_map(Operand::sources);
                let is_getter = results.dereferenced.contains(target)
                    || results.indexed.contains(target)
                        && inputs.all(|id| !body.variables[id].varied);
                results.getters.extend(is_getter.then(|| name.clone()));
            }
        });
        results
    }

    /// `moves` gets each variable that becomes another, in the order in which they do.
    fn block(&mut self, block: &Block, moves: &mut Vec<(VarId, VarId)>) {
        for statement in &block.statements {
            let closures = statement.closures().into_iter().map(|closure| &closure.body);
            closures.chain(statement.blocks()).for_each(|inner| self.block(inner, moves));
            self.places(statement.places());
            self.statement(statement, moves);
        }
        block.result.closures().into_iter().for_each(|closure| self.block(&closure.body, moves));
        self.places(block.result.places());
    }

    fn places(&mut self, places: Vec<&Place>) {
        for place in places {
            match place.steps.first() {
                Some(Step::Deref) => self.dereferenced.insert(place.root),
                Some(Step::Index(_) | Step::Range(..)) => self.indexed.insert(place.root),
                _ => false,
            };
        }
    }

    fn statement(&mut self, statement: &Statement, moves: &mut Vec<(VarId, VarId)>) {
        let (source, target) = match &statement.kind {
            StatementKind::Assign(place, _) | StatementKind::Update(place, ..) => {
                return self.written.extend((!place.steps.is_empty()).then_some(place.root));
            }
            StatementKind::Let(_, Op::Binary(_, a, b)) => return self.numbers.extend([a, b]),
            StatementKind::Let(
                target,
                Op::Use(value) | Op::Block(BlockKind::Scope, Block { result: value, .. }),
            ) => (value.variable(), *target),
            StatementKind::Let(target, Op::Observe(observation)) => {
                let is_range = matches!(observation.kind, Observed::Range { .. });
                return self.iterators.extend(is_range.then_some(*target));
            }
            StatementKind::Let(target, Op::Call(call)) => {
                let Callee::Method(Receiver { place, .. }, name, _) = &call.callee else { return };
                let extends = self.iterators.contains(&place.root) && is_one_of(ADAPTS, name);
                self.iterators.extend((extends || is_one_of(STARTS, name)).then_some(*target));
                if (call.is_float_method() || name == "unwrap_or") && place.steps.is_empty() {
                    self.numbers.insert(place.root);
                }
                if is_one_of("iter windows chunks chunks_exact first last to_vec", name) {
                    self.indexed.extend(place.steps.is_empty().then_some(place.root));
                }
                (is_one_of("unwrap expect", name).then_some(place.root), *target)
            }
            _ => return,
        };
        if let Some(source) = source {
            moves.push((source, target));
            self.iterators.extend(self.iterators.contains(&source).then_some(target));
        }
    }

    /// Whether the method that gives `target` surely takes `&mut self`.
    pub fn needs_mut(&self, target: VarId, call: &Call) -> bool {
        let Callee::Method(_, name, _) = &call.callee else { return false };
        let arity = call.arguments.len();
        !(names::is_reader(name, arity) || names::writes_cell(name, arity))
            && (name.to_string().ends_with("_mut") || self.written.contains(&target))
    }

    fn keeps(&self, target: VarId, call: &Call) -> Keeps {
        let is_named = |list| matches!(&call.callee, Callee::Method(_, n, _) if is_one_of(list, n));
        let is_given_code = call.arguments.iter().any(Operand::has_code);
        if call.is_float_method() || is_named(OWNS) {
            Keeps::No
        } else if self.iterators.contains(&target)
            || self.dereferenced.contains(&target) && !is_given_code
            || is_named(BORROWS)
        {
            Keeps::Surely
        } else if self.numbers.contains(&target)
            || is_named("map") && self.indexed.contains(&target)
        {
            Keeps::No
        } else {
            Keeps::Maybe
        }
    }
}

/// The uses in one function or closure, in program order.
pub struct Loans<'a> {
    variables: &'a Variables,
    results: &'a Results,
    pub uses: Vec<Use>,
    /// The closures directly inside, each with the statement that it is an operand of.
    pub closures: Vec<(&'a Closure, Option<&'a Statement>, Loans<'a>)>,
    /// The method calls directly inside, with their results.
    pub calls: Vec<(VarId, &'a Call)>,
    /// The position of each variable's definition.
    defined: HashMap<VarId, usize>,
    /// That of the end of a loop which may come back to a use of the variable.
    revisited: HashMap<VarId, usize>,
    position: usize,
}

impl<'a> Loans<'a> {
    pub fn new(block: &'a Block, variables: &'a Variables, results: &'a Results) -> Self {
        let mut loans = Self {
            variables,
            results,
            uses: Vec::new(),
            closures: Vec::new(),
            calls: Vec::new(),
            defined: HashMap::new(),
            revisited: HashMap::new(),
            position: 0,
        };
        loans.block(block, Vec::new());
        loans
    }

    fn block(&mut self, block: &'a Block, keepers: Vec<VarId>) {
        block.statements.iter().for_each(|statement| self.statement(statement));
        self.position += 1;
        self.operand(&block.result, None, &keepers, Keeps::Surely);
    }

    fn add(&mut self, place: &Place, keepers: &[VarId], keeps: Keeps) -> &mut Use {
        self.uses.push(Use {
            place: place.clone(),
            writes: false,
            closure: None,
            borrows: false,
            start: self.position,
            end: self.position,
            keepers: keepers.to_vec(),
            keeps,
        });
        self.uses.last_mut().expect("it was just pushed")
    }

    fn operand(
        &mut self,
        operand: &'a Operand,
        statement: Option<&'a Statement>,
        keepers: &[VarId],
        keeps: Keeps,
    ) {
        for leaf in operand.leaves() {
            match leaf {
                Operand::Place(place) => {
                    // A part is most often a number, and a whole `&mut` is borrowed through.
                    let keeps = if place.steps.is_empty() { keeps } else { Keeps::No };
                    self.add(place, keepers, keeps).borrows =
                        self.variables[place.root].form.reference.is_some();
                }
                Operand::Borrow(mutable, place) => {
                    let added = self.add(place, keepers, keeps);
                    (added.borrows, added.writes) = (true, *mutable);
                }
                Operand::Closure(closure) => {
                    let inner = Self::new(&closure.body, self.variables, self.results);
                    let depth = self.variables[closure.id].depth;
                    let borrows = closure.source.capture.is_none();
                    for used in &inner.uses {
                        if self.variables[used.place.root].depth <= depth {
                            let added = self.add(&used.place, keepers, keeps);
                            (added.borrows, added.writes) = (borrows, borrows && used.writes);
                            added.closure = Some(closure.id);
                        }
                    }
                    self.closures.push((closure, statement, inner));
                }
                _ => {}
            }
        }
    }

    fn statement(&mut self, statement: &'a Statement) {
        self.position += 1;
        let (start, first, mut keepers) = (self.position, self.uses.len(), statement.definitions());
        self.defined.extend(keepers.iter().map(|&id| (id, start)));
        let keeps = match &statement.kind {
            StatementKind::Let(target, Op::Call(call)) => self.results.keeps(*target, call),
            StatementKind::Let(_, Op::Use(_) | Op::Construct(_)) => Keeps::Surely,
            StatementKind::Let(_, Op::Try(_) | Op::Match(..)) | StatementKind::Bind(..) => {
                Keeps::Maybe
            }
            StatementKind::Assign(place, _) => {
                keepers.push(place.root);
                Keeps::Maybe
            }
            _ => Keeps::No,
        };
        for operand in statement.operands() {
            self.operand(operand, Some(statement), &keepers, keeps);
        }
        self.own_places(statement, &keepers, keeps);
        for id in statement.uses() {
            if !self.uses[first..].iter().any(|used| used.place.root == id) {
                self.add(&id.into(), &[], Keeps::No);
            }
        }
        let inner = self.uses.len();
        statement.blocks().into_iter().for_each(|block| self.block(block, keepers.clone()));
        if let StatementKind::Let(_, Op::For(..) | Op::Loop(_)) = statement.kind {
            for used in &mut self.uses[first..inner] {
                used.end = if used.borrows { self.position } else { used.end };
            }
            let roots = self.uses[first..].iter().map(|used| used.place.root);
            let outer = roots.filter(|id| self.defined.get(id).is_none_or(|&at| at < start));
            self.revisited.extend(outer.map(|id| (id, self.position)));
        }
    }

    /// The places that are no operand's.
    fn own_places(&mut self, statement: &'a Statement, keepers: &[VarId], keeps: Keeps) {
        match &statement.kind {
            StatementKind::Assign(place, _) | StatementKind::Update(place, ..) => {
                self.add(place, &[], Keeps::No).writes = true;
            }
            StatementKind::Let(target, Op::Call(call)) => {
                let Some(place) = call.callee.place() else { return };
                let writes = self.results.needs_mut(*target, call);
                let is_method = matches!(call.callee, Callee::Method(..));
                let added = self.add(place, keepers, if is_method { keeps } else { Keeps::No });
                (added.borrows, added.writes) = (true, writes);
                self.calls.extend(is_method.then_some((*target, call)));
            }
            StatementKind::Bind(_, place, _) | StatementKind::Let(_, Op::Match(place, _)) => {
                self.add(place, keepers, keeps);
            }
            StatementKind::Let(_, Op::Observe(observation)) => {
                observation.places.iter().for_each(|place| _ = self.add(place, &[], Keeps::No));
            }
            _ => {}
        }
    }

    /// The last position at which each use holds its place, by links that are at least `likely`.
    fn ends(&self, likely: Keeps) -> Vec<usize> {
        let (mut alive, mut ends) = (self.revisited.clone(), vec![0; self.uses.len()]);
        for (used, end) in self.uses.iter().zip(&mut ends).rev() {
            let keepers = used.keepers.iter().filter(|_| used.keeps >= likely);
            let kept = keepers.filter_map(|id| alive.get(id)).fold(used.end, |a, &b| a.max(b));
            let last = alive.entry(used.place.root).or_default();
            *last = kept.max(*last);
            *end = if used.borrows { kept } else { used.end };
        }
        ends
    }

    /// Whether something else uses `place` while the closure borrows it.
    pub fn is_shared(&self, closure: VarId, place: &Place, likely: Keeps) -> bool {
        let uses = self.uses.iter().zip(self.ends(likely)).filter(|(used, _)| used.overlaps(place));
        let (own, others): (Vec<_>, Vec<_>) =
            uses.partition(|(used, _)| used.closure == Some(closure));
        own.first().is_some_and(|&(own, end)| {
            others.iter().any(|&(other, last)| other.start <= end && own.start <= last)
        })
    }
}
