//! A plan as text, for the snapshot tests. Actions are in the order in which they run.

use super::*;
use crate::ir::Body;

struct Printer<'a> {
    plan: &'a Plan<'a>,
    body: &'a Body,
}

impl Plan<'_> {
    pub fn print(&self, body: &Body) -> String {
        Printer { plan: self, body }.frame(FrameId(0)).join("\n")
    }
}

fn nested(head: String, lines: Vec<String>) -> Vec<String> {
    [head].into_iter().chain(lines.into_iter().map(|line| format!("  {line}"))).collect()
}

impl Printer<'_> {
    fn frame(&self, id: FrameId) -> Vec<String> {
        let segments = self.plan.frames[id.0].segments.iter().rev();
        segments.fold(Vec::new(), |later, segment| {
            let mut lines: Vec<_> =
                segment.values.iter().filter_map(|&id| self.value(id)).collect();
            if !later.is_empty() {
                lines.extend(nested("if it went on".to_owned(), later));
            }
            lines.extend(segment.actions.iter().rev().flat_map(|action| self.action(action)));
            lines
        })
    }

    fn value(&self, id: ValueId) -> Option<String> {
        let value = &self.plan.values[id.0];
        let place = self.body.place(&value.place);
        let source = match (value.source, &value.recipe) {
            (Source::Unneeded, _) => return None,
            (Source::Stored(_), Recipe::Length) => format!("stored length of {place}"),
            (Source::Stored(_), _) => format!("stored {place}"),
            (Source::Counted, _) => "position".to_owned(),
            (_, Recipe::Load(load)) => {
                format!("{place}, read again from {}", self.body.name(load.parameter))
            }
            (_, Recipe::Arithmetic(_, [a, b])) => {
                format!("{place}, replayed from v{} and v{}", a.1.0, b.1.0)
            }
            _ => format!("{place}, replayed"),
        };
        Some(format!("v{} = {source}", id.0))
    }

    fn root(&self, root: Root) -> String {
        match root {
            Root::Local(id, _) | Root::Lent(id) => self.body.name(id),
            Root::Spare(key) => format!("spare{}", key.0),
            Root::Seed => "seed".to_owned(),
            Root::Cell(strand) | Root::Lane(strand) => format!("strand{strand}"),
        }
    }

    fn path(&self, path: &Path) -> String {
        path.steps.iter().fold(self.root(path.root), |base, step| match step {
            PathStep::Part(..) => format!("{base}.part"),
            PathStep::Index(Offset { values, constant }) => match values[..] {
                [index] if *constant == 0 => format!("{base}[v{}]", index.0),
                _ => format!("{base}[offset]"),
            },
            PathStep::Located(_, index) => format!("{base}[v{}]", index.0),
            PathStep::Range(..) => format!("{base}[range]"),
            PathStep::Through(_, own) => format!("({} or a part of {base})", self.root(*own)),
        })
    }

    fn sink(&self, sink: &Sink) -> String {
        match sink {
            Sink::Nowhere => "_".to_owned(),
            Sink::Place(path) | Sink::Repeated(path) | Sink::Number(path) => self.path(path),
            Sink::Parts(parts, _) => {
                let paths = parts.iter().flat_map(|part| &part.1).map(|path| self.path(path));
                format!("{{{}}}", paths.collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn action(&self, action: &Action) -> Vec<String> {
        vec![match action {
            Action::Move(path, sink) => format!("move {} to {}", self.path(path), self.sink(sink)),
            Action::Spread(sum, terms) | Action::SpreadOver(sum, terms) => {
                format!("add {} to {}", self.root(*sum), self.path(terms))
            }
            Action::Call { result, arguments, .. } => {
                let arguments = arguments.iter().map(|argument| match argument {
                    Argument::Constant => "_".to_owned(),
                    Argument::Place(path) => self.path(path),
                    Argument::Overlapping(path) => format!("{} set aside", self.path(path)),
                    Argument::Aggregate(_, sink) => self.sink(sink),
                    Argument::Routine(_) | Argument::Callback(_) => "a closure".to_owned(),
                });
                let result = result.map_or("_".to_owned(), |root| self.root(root));
                format!("pull {result} to {}", arguments.collect::<Vec<_>>().join(", "))
            }
            Action::Unmultiply(product, ..) => format!("divide {}", self.root(*product)),
            Action::Shorten(path, _) => format!("shorten {}", self.path(path)),
            Action::Rethrow(_, source) => format!("move the error to {}", self.path(source)),
            Action::Unless(_, action) | Action::When(.., action) => {
                return nested("perhaps".to_owned(), self.action(action));
            }
            Action::Turns(frames) => {
                let turn = |&frame: &FrameId| nested("each turn".to_owned(), self.frame(frame));
                return frames.iter().flat_map(turn).collect();
            }
            Action::Branch(_, frames) => {
                return frames
                    .iter()
                    .flat_map(|&arm| nested("arm".to_owned(), self.frame(arm)))
                    .collect();
            }
            Action::Nested(frame) => return nested("block".to_owned(), self.frame(*frame)),
            Action::Loop { body, sized, .. } => {
                let sized =
                    sized.iter().map(|(root, _)| format!(", with {} sized", self.root(*root)));
                let frame = &self.plan.frames[body.0];
                let once = frame.invariants.iter().filter_map(|&id| self.value(id));
                let strands =
                    frame.strips.iter().flat_map(|strips| &strips.strands).map(|strand| {
                        let width = strand.walk.as_ref().map_or(0, |walk| walk.width);
                        format!(
                            "in strips: {} is {:?}, {width} wide",
                            self.path(&strand.place),
                            strand.role()
                        )
                    });
                let head = format!("each trip{}", sized.collect::<String>());
                return once.chain(strands).chain(nested(head, self.frame(*body))).collect();
            }
        }]
    }
}
