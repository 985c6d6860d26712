//! An application that names no extension, and so links none.

use ad::diff;

#[test]
fn an_open_function_uses_its_body() {
    assert_eq!(diff!(physics::energy).value_and_gradient(3.0), Ok((9.0, 6.0)));
}

#[test]
fn a_missing_rule_suggests_an_extension() {
    for error in [diff!(physics::power).check().unwrap_err(), ad::rules::check().unwrap_err()] {
        let error = error.to_string();
        assert!(error.starts_with("`physics::drag` at tests/extensions/physics/src/lib.rs:"));
        assert!(error.ends_with("link it with `use the_extension as _;`"), "{error}");
    }
}
