//! Tests of the tool, all through its binary.

mod derivatives;
mod inputs;
mod protocol;
mod recorded;
mod tool;
