//! An application that links two extensions with a rule for one function.

use ad::rules::{FaultKind, RuleSet};
use ad::{Error, diff};
use {extension as _, rival as _};

#[test]
fn the_clash_names_both_crates_and_stops_only_what_reaches_it() {
    let error = diff!(physics::energy).prepare(0.0).map(drop).unwrap_err();
    assert_eq!(ad::rules::check(), Err(error.clone()));
    let Error::Rules(faults) = &error else { panic!("{error}") };
    assert_eq!((faults.len(), faults[0].kind()), (1, FaultKind::Duplicate));
    let files: Vec<_> = faults[0].places().iter().map(|place| place.file).collect();
    assert_eq!(
        files,
        ["extension", "rival"].map(|name| format!("tests/extensions/{name}/src/lib.rs"))
    );
    assert_eq!(diff!(physics::power).value_and_gradient(2.0), Ok((16.0, 32.0)));
}

#[test]
fn the_application_can_choose() {
    let is_rivals = |rule: &&ad::rules::Rule| rule.crate_name() == "rival";
    let rules = RuleSet::scope();
    rules.replace(ad::rules().iter().find(is_rivals).unwrap().clone()).unwrap();
    assert_eq!(diff!(physics::energy).value_and_gradient(3.0), Ok((9.0, 20.0)));
}
