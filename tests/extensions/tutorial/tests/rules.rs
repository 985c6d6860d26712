use ad::prelude::*;
use ad::testing::{check_gradient, test_rule};
use physics::Spring;
use physics_rules::drag;

#[test]
fn each_rule_is_right() {
    test_rule!(physics::drag(2.0)).unwrap();
    test_rule!((&Spring { stiffness: 3.0 }).force(0.5)).unwrap();
}

#[test]
fn the_rule_set_has_no_faults() {
    ad::rules::check().unwrap();
}

#[test]
fn users_get_the_derivatives() {
    let f = diff!(|x: &[f64]| Spring { stiffness: x[0] }.force(x[1]) + drag(x[1]));
    assert_eq!(f.value_and_gradient([3.0, 2.0]), Ok((14.0, vec![2.0, 15.0])));
    check_gradient(&diff!(physics::power), 1.5).unwrap();
}
