//! Plans how to undo a loop several trips at a time, if its body is straight.
//!
//! Each cotangent outside the body becomes a *strand*: the trips of a strip work on cells that
//! stand for it. Additions commute, so they can always wait. Any other change can only if nothing
//! else in the loop reaches the same entries.

use std::cmp::Reverse;

use super::access::{Access, Walk};
use super::affine::Affine;
use super::*;
use crate::ir::Body;

/// The most entries that a strand covers in one trip. The core's `Stencil` has room for these.
const WIDEST: usize = 8;
/// A longer body gains little, and would be compiled four more times.
const LONGEST: usize = 120;

pub struct Strips {
    pub strands: Vec<Strand>,
    pub sequences: Vec<Sequence>,
    /// The body's, on the cells.
    pub actions: Vec<Action>,
    /// The loads that follow the trips: the way to each one's sequence, and its index.
    pub reads: Vec<(ValueId, Load, Affine)>,
    /// What must hold, or else the loop is undone a trip at a time.
    pub conditions: Vec<Condition>,
}

/// A place that some strands walk through.
pub struct Sequence {
    pub strands: Vec<usize>,
    /// Whether another lies under the same root, so that the two cannot be borrowed at once.
    pub is_set_aside: bool,
}

pub struct Strand {
    pub place: Path,
    pub walk: Option<Walk>,
    /// Whether it is changed otherwise than by adding to it.
    pub is_changed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Each strip adds to its own entries.
    Added,
    /// The same, but the next strip adds to some of them too.
    Stencil,
    /// Each strip takes its entries, and gives them back.
    Updated,
    /// Every trip adds to the same place, which has a sum for each lane.
    Summed,
    /// One cell goes from trip to trip.
    Carried,
}

pub enum Condition {
    Positional(SlotId),
    Integer(ValueId),
    Float(KeyId),
    Apart(Walk, Walk),
}

/// A step of a strand's place, in a form that can be compared.
#[derive(PartialEq)]
enum Piece {
    Hop(Hop),
    Index(Option<Affine>),
    Call(SlotId),
}

impl Strand {
    pub fn role(&self) -> Role {
        match (self.walk.as_ref().filter(|walk| !walk.index.is_fixed()), self.is_changed) {
            (None, false) => Role::Summed,
            (None, true) => Role::Carried,
            (Some(_), true) => Role::Updated,
            (Some(walk), false) if walk.width > 1 && walk.index.stride == 1.into() => Role::Stencil,
            (Some(_), false) => Role::Added,
        }
    }

    /// Whether a trip may change what another reaches, whatever the values are.
    fn is_recurrence(&self) -> bool {
        let overlaps = |walk: &Walk| {
            walk.index.stride.constant().is_some_and(|step| step.unsigned_abs() < walk.width as u64)
        };
        self.is_changed && self.walk.as_ref().is_some_and(overlaps)
    }

    /// Makes it cover `walk` too, and gives whether it can.
    fn widen(&mut self, walk: Option<&Walk>) -> bool {
        let (Some(own), Some(walk)) = (&mut self.walk, walk) else {
            return self.walk.is_none() && walk.is_none();
        };
        let near = |gap: &i64| gap.unsigned_abs() < WIDEST as u64;
        let Some(gap) = walk.index.beyond(&own.index).filter(near) else { return false };
        let width = (own.width as i64).max(gap + walk.width as i64) - gap.min(0);
        if width as usize <= WIDEST {
            *own = Walk { index: own.index.clone().plus(gap.min(0).into()), width: width as usize };
        }
        width as usize <= WIDEST
    }

    /// The path of an access, in the cells of the strand at this position.
    fn path(&self, position: usize, access: Access) -> Path {
        let root = if self.role() == Role::Carried { Root::Cell } else { Root::Lane };
        let entry = self.walk.as_ref().zip(access.walk).map(|(own, walk)| {
            let column = walk.index.beyond(&own.index).expect("the strand covers it");
            let start = Offset::default().plus(column as isize);
            match access.is_slice {
                true => PathStep::Range(start.clone(), start.plus(walk.width as isize), None),
                false => PathStep::Index(start),
            }
        });
        Path { root: root(position), steps: entry.into_iter().chain(access.rest).collect() }
    }
}

impl Plan<'_> {
    pub(super) fn plan_strips(&mut self, function: &Body) {
        let actions = self.frames.iter().flat_map(|frame| &frame.segments).flat_map(|s| &s.actions);
        let bodies = actions.filter_map(|action| match action {
            Action::Loop { body, .. } => Some(*body),
            _ => None,
        });
        for body in bodies.collect::<Vec<_>>() {
            self.frames[body.0].strips = self.strips(function, body);
        }
    }

    fn strips(&self, function: &Body, body: FrameId) -> Option<Strips> {
        let frame = &self.frames[body.0];
        let [segment] = &frame.segments[..] else { return None };
        let (mut actions, mut accesses) = (segment.actions.clone(), Vec::new());
        let is_outer = |path: &Path| !frame.cotangents.contains(&path.root);
        let mut note = |path: &mut Path, is_changed| {
            accesses.extend(is_outer(path).then(|| Some((self.access(body, path)?, is_changed))));
        };
        actions.iter_mut().try_for_each(|action| action.visit_paths(&mut note))?;
        let accesses: Vec<_> = accesses.into_iter().collect::<Option<_>>()?;
        let (mut strands, mut conditions) = (Vec::new(), assumptions(&actions));
        let mut homes = Vec::new();
        for (access, is_changed) in &accesses {
            conditions.extend(access.locators.iter().map(|&slot| Condition::Positional(slot)));
            homes.push(self.join(body, &mut strands, access, *is_changed)?);
        }
        let is_unfit = |strand: &Strand| strand.is_recurrence() || is_sequence(function, strand);
        if strands.is_empty() || strands.iter().any(is_unfit) || actions.len() > LONGEST {
            return None;
        }
        for (i, a) in strands.iter().enumerate() {
            for b in strands[..i].iter().filter(|b| a.is_changed || b.is_changed) {
                conditions.extend(self.separate(body, a, b)?);
            }
        }
        let mut paths = homes.into_iter().zip(accesses).map(|(i, all)| strands[i].path(i, all.0));
        let mut replace = |path: &mut Path, _| {
            if is_outer(path) {
                *path = paths.next().expect("each has been noted");
            }
        };
        actions.iter_mut().try_for_each(|action| action.visit_paths(&mut replace))?;
        let reads = segment.values.iter().filter_map(|&id| match &self.values[id.0] {
            Value { recipe: Recipe::Load(load), source: Source::Replayed(..), .. } => {
                self.strided(body, load).map(|(sequence, index)| (id, sequence, index))
            }
            _ => None,
        });
        let reads: Vec<_> = reads.collect();
        conditions.extend(self.inputs_of_indices(body).map(Condition::Integer));
        Some(Strips {
            sequences: self.sequences(body, &strands),
            strands,
            actions,
            reads,
            conditions,
        })
    }

    fn sequences(&self, body: FrameId, strands: &[Strand]) -> Vec<Sequence> {
        let moves = |&i: &usize| !matches!(strands[i].role(), Role::Summed | Role::Carried);
        let place = |i: usize| (strands[i].place.root, self.pieces(body, &strands[i].place));
        let (moving, mut sequences): (Vec<_>, Vec<Sequence>) =
            ((0..strands.len()).filter(moves).collect(), Vec::new());
        for &i in &moving {
            let own = place(i);
            let is_set_aside =
                moving.iter().any(|&other| place(other).0 == own.0 && place(other) != own);
            match sequences.iter_mut().find(|sequence| place(sequence.strands[0]) == own) {
                Some(sequence) => sequence.strands.push(i),
                None => sequences.push(Sequence { strands: vec![i], is_set_aside }),
            }
        }
        // One that lies inside another must be set aside first, or it would go with that.
        sequences.sort_by_key(|sequence| Reverse(place(sequence.strands[0]).1.len()));
        sequences
    }

    /// The values from outside that the body's affine indices are made of. Terms may cancel, so a
    /// polynomial does not list them all.
    fn inputs_of_indices(&self, body: FrameId) -> impl Iterator<Item = ValueId> {
        let values = self.frames[body.0].segments[0].values.iter();
        let moving = values.filter(|&&id| self.affine(body, id).is_some());
        let inputs = moving.flat_map(|id| match &self.values[id.0].recipe {
            Recipe::Arithmetic(_, operands) => operands.map(|operand| operand.1).into(),
            Recipe::Counter { bound, .. } => vec![*bound],
            _ => Vec::new(),
        });
        let is_open = |id: &ValueId| {
            let value = &self.values[id.0];
            value.frame != body && !matches!(value.recipe, Recipe::Literal(_))
        };
        inputs.filter(is_open).collect::<std::collections::BTreeSet<_>>().into_iter()
    }

    /// Finds or starts the strand of an access, and gives its position.
    fn join(
        &self,
        body: FrameId,
        strands: &mut Vec<Strand>,
        access: &Access,
        is_changed: bool,
    ) -> Option<usize> {
        let Access { place, walk, .. } = access;
        let pieces = self.pieces(body, place);
        if pieces.contains(&Piece::Index(None)) || walk.as_ref().is_some_and(|w| w.width > WIDEST) {
            return None;
        }
        let found = strands.iter_mut().position(|strand| {
            strand.place.root == place.root
                && self.pieces(body, &strand.place) == pieces
                && strand.widen(walk.as_ref())
        });
        let position = found.unwrap_or_else(|| {
            strands.push(Strand { place: place.clone(), walk: walk.clone(), is_changed });
            strands.len() - 1
        });
        strands[position].is_changed |= is_changed;
        Some(position)
    }

    fn pieces(&self, body: FrameId, place: &Path) -> Vec<Piece> {
        let pieces = |step: &PathStep| match step {
            PathStep::Part(hops, _) => hops.iter().map(|&hop| Piece::Hop(hop)).collect(),
            PathStep::Index(index) => vec![Piece::Index(self.affine_offset(body, index))],
            PathStep::Located(slot, _) | PathStep::Through(slot, _) => vec![Piece::Call(*slot)],
            PathStep::Range(..) => unreachable!("a range is folded into its index"),
        };
        place.steps.iter().flat_map(pieces).collect()
    }

    /// What it takes for two strands to have no entry in common, or `None` if they may have one.
    fn separate(&self, body: FrameId, a: &Strand, b: &Strand) -> Option<Option<Condition>> {
        if a.place.root != b.place.root {
            return Some(None);
        }
        let (own, other) = (self.pieces(body, &a.place), self.pieces(body, &b.place));
        let fork = own.iter().zip(&other).take_while(|(a, b)| a == b).count();
        let walk = |pieces: &[Piece], strand: &Strand| match pieces.get(fork) {
            Some(Piece::Index(index)) => Some(Walk { index: index.clone()?, width: 1 }),
            Some(_) => None,
            None => strand.walk.clone(),
        };
        match (own.get(fork), other.get(fork)) {
            (Some(Piece::Hop(Hop::Member(_, a))), Some(Piece::Hop(Hop::Member(_, b)))) => {
                (a != b).then_some(None)
            }
            _ => Some(Some(Condition::Apart(walk(&own, a)?, walk(&other, b)?))),
        }
    }
}

/// Whether the syntax shows that the strand is a whole sequence, which no cell could hold.
fn is_sequence(function: &Body, strand: &Strand) -> bool {
    let (Root::Local(id, _) | Root::Lent(id)) = strand.place.root else { return false };
    strand.walk.is_none() && strand.place.steps.is_empty() && function.variables[id].form.sequence
}

/// What the actions take for granted of the receivers that they only add to.
fn assumptions(actions: &[Action]) -> Vec<Condition> {
    let calls = actions.iter().flat_map(|action| match action {
        Action::Call { changed, .. } => &changed[..],
        _ => &[],
    });
    let assumed = calls.filter_map(|changed| match changed {
        Changed::UnlessFloat(key) => Some(Condition::Float(*key)),
        _ => None,
    });
    assumed.collect()
}
