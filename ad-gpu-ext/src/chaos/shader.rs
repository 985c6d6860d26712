//! A tree as WGSL: a function for each node, and in reverse mode a second that undoes it.
//!
//! A draw is a hash of the particle, the step and the node, so reverse mode can make it again.

use std::fmt::Write;

use super::tree::{Argument, Node, Program};
use crate::error::Result;
use crate::wgsl::{Source, Ty};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Value,
    Forward,
    Reverse,
}

impl Program {
    pub(super) fn source(&self, mode: Mode) -> Result<Source> {
        let (float, own) = match mode {
            Mode::Value => ("f32", [include_str!("splat.wgsl"), include_str!("value.wgsl")]),
            Mode::Forward => ("vec2f", [include_str!("splat.wgsl"), include_str!("forward.wgsl")]),
            Mode::Reverse => ("f32", ["", include_str!("reverse.wgsl")]),
        };
        let mut source = Source::new([include_str!("game.wgsl"), own[0], own[1]].concat());
        source.has_long_loop = true;
        let (mut text, root) =
            (format!("alias State = array<{float}, 5>;\n"), self.nodes.len() - 1);
        _ = writeln!(
            text,
            "fn advance(s: State, key: u32) -> State {{ return node{root}(s, key); }}"
        );
        for (id, node) in self.nodes.iter().enumerate() {
            let body = forward(&mut source, (id, node), mode == Mode::Forward)?;
            let header = format!("fn node{id}(old: State, key: u32) -> State");
            _ = writeln!(text, "{header} {{\nvar s = old;\n{body}return s;\n}}");
        }
        if mode == Mode::Reverse {
            let signature = "(s0: State, after: State, key: u32, i: u32) -> State";
            _ = writeln!(text, "fn retreat{signature} {{ return back{root}(s0, after, key, i); }}");
            for (id, node) in self.nodes.iter().enumerate() {
                let body = reverse(&mut source, (id, node))?;
                _ = writeln!(
                    text,
                    "fn back{id}{signature} {{\nvar d = after;\n{body}return d;\n}}"
                );
            }
        }
        source.text += &text;
        Ok(source)
    }
}

fn switch(id: usize, cases: &[(usize, u32)], action: impl Fn(usize) -> String) -> String {
    let mut text = format!("let drawn = hash(key ^ hash({id}u));\nvar pick = 0u;\n");
    cases[1..].iter().for_each(|(_, least)| _ = writeln!(text, "pick += u32(drawn >= {least}u);"));
    text += "switch pick {\n";
    for (i, &(child, _)) in cases.iter().enumerate() {
        let label = if i == 0 { "default".to_owned() } else { format!("case {i}u") };
        _ = writeln!(text, "{label}: {{ {} }}", action(child));
    }
    text + "}\n"
}

/// Changes the state `s`.
fn forward(source: &mut Source, (id, node): (usize, &Node), is_dual: bool) -> Result<String> {
    let apply = |child| format!("s = node{child}(s, key);");
    Ok(match node {
        Node::Sequence(children) => children.iter().map(|&child| apply(child) + "\n").collect(),
        Node::Choice(cases) => switch(id, cases, apply),
        Node::Method(function, arguments, changed) => {
            let float = |argument: &Argument| match argument {
                Argument::State(k) => format!("s[{k}]"),
                Argument::Parameter(at) if is_dual => format!("vec2f(in0({at}u), in1({at}u))"),
                Argument::Parameter(at) => format!("in0({at}u)"),
            };
            let call = source.call((function, is_dual), arguments.iter().map(float))?;
            let results = changed.clone().zip(Ty::of(function.result)?.scalars());
            let stores: String =
                results.map(|(k, (path, _))| format!("s[{k}] = y{path};\n")).collect();
            format!("let y = {call};\n{stores}")
        }
    })
}

/// Turns the cotangent `d` of the state after the node into that of `s0`, the one before.
fn reverse(source: &mut Source, (id, node): (usize, &Node)) -> Result<String> {
    let (mut text, undo) = (String::new(), |child, k| format!("d = back{child}(s{k}, d, key, i);"));
    match node {
        Node::Sequence(children) => {
            for (k, child) in children.iter().enumerate().take(children.len().saturating_sub(1)) {
                _ = writeln!(text, "let s{} = node{child}(s{k}, key);", k + 1);
            }
            children.iter().enumerate().rev().for_each(|(k, &child)| text += &undo(child, k));
        }
        Node::Choice(cases) => text = switch(id, cases, |child| undo(child, 0)),
        Node::Method(function, arguments, changed) => {
            let results = changed.clone().zip(Ty::of(function.result)?.scalars());
            let terms = results.map(|(k, (path, _))| format!("times(after[{k}], y{path}.y)"));
            let sum = terms.collect::<Vec<_>>().join(" + ");
            changed.clone().for_each(|k| _ = writeln!(text, "d[{k}] = 0.0;"));
            for (j, argument) in arguments.iter().enumerate() {
                _ = match argument {
                    Argument::State(k) => writeln!(text, "let x{j} = s0[{k}];"),
                    Argument::Parameter(at) => writeln!(text, "let x{j} = in0({at}u);"),
                };
            }
            for (pass, argument) in arguments.iter().enumerate() {
                let float = |j| format!("vec2f(x{j}, {}.0)", u8::from(j == pass));
                let call = source.call((function, true), (0..arguments.len()).map(float))?;
                let add = match argument {
                    Argument::State(k) => format!("d[{k}] += {sum};"),
                    Argument::Parameter(at) => format!("add_share({at}u, i, {sum});"),
                };
                _ = writeln!(text, "{{ let y = {call}; {add} }}");
            }
        }
    }
    Ok(text)
}
