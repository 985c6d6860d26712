//! What cannot be differentiated is one compile error, at the user's tokens, that says what to do.
//!
//! Each case's `main` uses its items, so an item that was not emitted would add an error. Run with
//! `TRYBUILD=overwrite` to renew the `.stderr` files.

#[rustversion::attr(not(stable(1.95)), ignore = "the expected messages are those of Rust 1.95")]
#[test]
fn diagnostics() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    cases.pass("tests/ui/pass/*.rs");
}
