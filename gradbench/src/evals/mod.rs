//! The evals, by name. Each file has the mathematics first, and then its `FUNCTIONS`.

mod ba;
mod det;
mod gmm;
mod hello;
mod ht;
mod kmeans;
mod llsq;
mod lse;
mod lstm;
mod ode;
pub mod particle;
pub mod saddle;

use serde_json::Value;

use crate::Result;
use crate::clock::Clock;
use crate::fields::Fields;

/// Unpacks an input, runs the computation on the clock, and packs the output.
type Function = fn(Fields, &mut Clock) -> Result<Value>;

type Module = &'static [(&'static str, Function)];

const MODULES: &[(&str, Module)] = &[
    ("ba", ba::FUNCTIONS),
    ("det", det::FUNCTIONS),
    ("gmm", gmm::FUNCTIONS),
    ("hello", hello::FUNCTIONS),
    ("ht", ht::FUNCTIONS),
    ("kmeans", kmeans::FUNCTIONS),
    ("llsq", llsq::FUNCTIONS),
    ("lse", lse::FUNCTIONS),
    ("lstm", lstm::FUNCTIONS),
    ("ode", ode::FUNCTIONS),
    ("particle", particle::FUNCTIONS),
    ("saddle", saddle::FUNCTIONS),
];

pub fn module(name: &str) -> Result<Module> {
    find("module", MODULES, name)
}

pub fn function(module_name: &str, name: &str) -> Result<Function> {
    find("function", module(module_name)?, name)
}

fn find<T: Copy>(kind: &str, table: &[(&str, T)], name: &str) -> Result<T> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1).ok_or_else(|| {
        let known: Vec<_> = table.iter().map(|entry| entry.0).collect();
        format!("unknown {kind} `{name}`, expected one of: {}", known.join(", ")).into()
    })
}
