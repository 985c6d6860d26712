//! Inputs and outputs that were recorded from GradBench's own tools.

use std::{env, fs};

use serde_json::Value;

use crate::tool::{Tool, assert_close};

#[test]
#[ignore = "needs the recorded .jsonl files, in the folder that GRADBENCH_CASES names"]
fn every_recorded_case_matches() {
    let folder = env::var_os("GRADBENCH_CASES").expect("GRADBENCH_CASES is not set");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut tool = Tool::start();
    let mut count = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl")) {
        for (i, line) in fs::read_to_string(&path).unwrap().lines().enumerate() {
            let case: Value = serde_json::from_str(line).unwrap();
            let [module, function] = ["module", "function"].map(|key| case[key].as_str().unwrap());
            let tolerance = if matches!(module, "particle" | "saddle") { 1e-6 } else { 1e-8 };
            let output = tool.output(module, function, &case["input"]);
            let place = format!("{}:{}: {function}", path.display(), i + 1);
            assert_close(&output, &case["expected"], tolerance, &place);
            count += 1;
        }
    }
    assert_eq!(count, 126);
    assert_eq!(tool.finish(), "");
}
