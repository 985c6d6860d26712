//! The corpus's traps that are refused at compile time, one error each.

#[path = "../../corpus/traps/plain_helper.rs"]
mod plain_helper;
#[path = "../../corpus/traps/underived_struct.rs"]
mod underived_struct;

fn main() {}
