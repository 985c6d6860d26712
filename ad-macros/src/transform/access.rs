//! Which cotangents outside a loop its body uses, and where each trip finds them.

use super::affine::Affine;
use super::*;

/// Some neighbouring entries of a sequence, for each trip.
#[derive(Clone)]
pub struct Walk {
    pub index: Affine,
    pub width: usize,
}

/// A path, taken apart where it begins to depend on the trip.
pub(super) struct Access {
    /// The part that each trip has in common.
    pub(super) place: Path,
    /// The entries of that place, unless it is used whole.
    pub(super) walk: Option<Walk>,
    /// Whether those are used as a slice.
    pub(super) is_slice: bool,
    pub(super) rest: Vec<PathStep>,
    /// The locators that were taken to be std's.
    pub(super) locators: Vec<SlotId>,
}

impl Action {
    /// Visits each path, with whether it is changed otherwise than by adding to it. Gives `None` if
    /// the action has frames or conditions of its own.
    pub(super) fn visit_paths(&mut self, visit: &mut impl FnMut(&mut Path, bool)) -> Option<()> {
        match self {
            Action::Move(from, sink) => {
                visit(from, true);
                sink.visit_paths(visit);
            }
            Action::Spread(sum, terms) | Action::SpreadOver(sum, terms) => {
                let mut path = Path::from(*sum);
                visit(&mut path, true);
                *sum = path.root;
                visit(terms, false);
            }
            Action::Call { undo: Undo::Rule(..), arguments, changed, .. } => {
                for (argument, &mut changed) in arguments.iter_mut().zip(changed) {
                    match argument {
                        Argument::Constant => {}
                        Argument::Place(path) | Argument::Overlapping(path) => {
                            visit(path, changed == Changed::Maybe);
                        }
                        Argument::Aggregate(_, sink) => sink.visit_paths(visit),
                        Argument::Routine(_) | Argument::Callback(_) => return None,
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }
}

impl Sink {
    fn visit_paths(&mut self, visit: &mut impl FnMut(&mut Path, bool)) {
        match self {
            Sink::Nowhere => {}
            Sink::Place(path) | Sink::Repeated(path) | Sink::Number(path) => visit(path, false),
            Sink::Parts(parts, base) => {
                let paths = parts.iter_mut().flat_map(|part| &mut part.1);
                paths.chain(base).for_each(|path| visit(path, false));
            }
        }
    }
}

impl Plan<'_> {
    /// Takes apart a path in the loop with this `body`, unless the trips do not follow a pattern.
    pub(super) fn access(&self, body: FrameId, path: &Path) -> Option<Access> {
        let is_inner = |slot: &SlotId| self.frames[body.0].slots.contains(slot);
        let affine = |offset: &Offset| self.affine_offset(body, offset);
        let (mut place, mut locators) = (Path::from(path.root), Vec::new());
        // The start of the range that has been stepped into, and its length if that is a literal.
        let mut range: Option<(Offset, Option<i64>)> = None;
        let inside = |range: Option<(Offset, _)>, offset: &Offset| {
            let start = range.map(|range| range.0).unwrap_or_default().plus(offset.constant);
            offset.values.iter().fold(start, |sum, &value| sum.and(value))
        };
        let mut rest = &path.steps[..];
        while let [step, after @ ..] = rest {
            let index = match step {
                PathStep::Range(start, end, limit) => {
                    let len = affine(end).zip(affine(start)).and_then(|(a, b)| a.beyond(&b));
                    range = Some((inside(range, start), len.filter(|_| limit.is_none())));
                    None
                }
                PathStep::Index(index) => Some(inside(range.take(), index)),
                PathStep::Located(slot, index) if is_inner(slot) || range.is_some() => {
                    locators.push(*slot);
                    Some(inside(range.take(), &(*index).into()))
                }
                PathStep::Through(slot, _) if is_inner(slot) => break,
                _ if range.is_some() => break,
                _ => {
                    place.steps.push(step.clone());
                    None
                }
            };
            rest = after;
            match index {
                Some(index) if index.values.iter().any(|id| self.values[id.0].frame == body) => {
                    let walk = Some(Walk { index: affine(&index)?, width: 1 });
                    return Some(Access {
                        place,
                        walk,
                        is_slice: false,
                        rest: rest.into(),
                        locators,
                    });
                }
                index => place.steps.extend(index.map(PathStep::Index)),
            }
        }
        let walk = match range {
            Some((start, len)) => {
                let width = usize::try_from(len?).ok().filter(|&width| width > 0)?;
                Some(Walk { index: affine(&start)?, width })
            }
            None => None,
        };
        Some(Access { place, is_slice: walk.is_some(), walk, rest: rest.into(), locators })
    }

    /// The same for a load: the steps to a sequence, and the entry that each trip reads.
    pub(super) fn strided(&self, body: FrameId, load: &Load) -> Option<(Load, Affine)> {
        let moves =
            |step: &LoadStep| step.inputs().iter().any(|id| self.values[id.0].frame == body);
        let (common, rest) = load.steps.split_at(load.steps.iter().position(moves)?);
        let (mut index, mut is_entry) = (Affine::default(), false);
        for step in rest {
            let offset = match *step {
                LoadStep::Deref | LoadStep::Borrow => continue,
                _ if is_entry => return None,
                LoadStep::Field(_) => return None,
                LoadStep::Range([start, _], _) => start.map(|start| start.1),
                LoadStep::Item(Entry { position, is_slice: true, .. }) => Some(position),
                LoadStep::Item(Entry { position, .. }) | LoadStep::Index(_, position) => {
                    is_entry = true;
                    Some(position)
                }
            };
            index = index.plus(offset.map_or(Some(0.into()), |id| self.affine(body, id))?);
        }
        is_entry.then(|| (Load { steps: common.into(), ..load.clone() }, index))
    }
}
