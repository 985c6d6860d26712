//! Well-formed messages, and malformed ones, after each of which the tool must go on.

use serde_json::{Value, json};

use crate::inputs::{input, with};
use crate::tool::Tool;

#[track_caller]
fn assert_refused(reply: &Value, cause: &str) {
    assert_eq!(reply["success"], false, "{reply}");
    assert!(reply["error"].as_str().unwrap().contains(cause), "{reply} should say: {cause}");
}

#[track_caller]
fn assert_goes_on(mut tool: Tool) {
    assert_eq!(tool.output("hello", "double", &json!(4)), 8.0);
    assert_eq!(tool.finish(), "");
}

fn nanoseconds(reply: &Value) -> Vec<u64> {
    let timings = reply["timings"].as_array().unwrap();
    assert!(timings.iter().all(|timing| timing["name"] == "evaluate"));
    timings.iter().map(|timing| timing["nanoseconds"].as_u64().unwrap()).collect()
}

#[test]
fn a_whole_run() {
    let mut tool = Tool::start();
    let start = tool.send(json!({ "id": 0, "kind": "start", "eval": "lse", "config": {} }));
    assert_eq!(start, json!({ "id": 0, "tool": "ad-host" }));
    let define = tool.send(json!({ "id": 1, "kind": "define", "module": "lse", "new": [] }));
    assert_eq!(define, json!({ "id": 1, "success": true }));
    let input = json!({ "x": [900.0, 900], "min_runs": 1, "min_seconds": 0 });
    let reply = tool.evaluate("lse", "gradient", &input);
    assert_eq!((&reply["success"], &reply["output"]), (&json!(true), &json!([0.5, 0.5])));
    assert_eq!(nanoseconds(&reply).len(), 1);
    let analysis = tool.send(json!({ "id": 8, "kind": "analysis", "of": 7, "valid": true }));
    assert_eq!(analysis, json!({ "id": 8 }));
    assert_eq!(tool.send(json!({ "id": -9, "kind": "end" })), json!({ "id": -9 }));
    assert_eq!(tool.finish(), "");
}

#[test]
fn the_last_line_needs_no_newline() {
    let mut tool = Tool::start();
    tool.write(b"{\"id\":0,\"kind\":\"end\"}\r\n{\"id\":1,\"kind\":\"end\"}");
    assert_eq!(tool.finish(), "{\"id\":0}\n{\"id\":1}\n");
}

#[test]
fn runs_stop_as_soon_as_both_minimums_are_reached() {
    let mut tool = Tool::start();
    let mut runs = |min_runs: u32, min_seconds: f64| {
        let input = json!({ "x": [1, 2], "min_runs": min_runs, "min_seconds": min_seconds });
        nanoseconds(&tool.evaluate("lse", "gradient", &input))
    };
    assert_eq!(runs(0, 0.0).len(), 1);
    assert_eq!(runs(5, 1e-9).len(), 5);
    let mut timed = runs(1, 0.002);
    assert!(timed.iter().sum::<u64>() >= 2_000_000);
    timed.pop();
    assert!(timed.iter().sum::<u64>() < 2_000_000);
}

#[test]
fn a_repeated_run_gives_the_same_output() {
    let functions = [
        ("ba", "objective jacobian"),
        ("det", "primal gradient"),
        ("gmm", "objective jacobian"),
        ("ht", "objective jacobian"),
        ("kmeans", "cost dir"),
        ("llsq", "primal gradient"),
        ("lse", "primal gradient"),
        ("lstm", "objective jacobian"),
        ("ode", "primal gradient"),
        ("particle", "fr"),
        ("saddle", "rr"),
    ];
    let mut tool = Tool::start();
    for (module, names) in functions {
        let define = tool.send(json!({ "id": 1, "kind": "define", "module": module }));
        assert_eq!(define["success"], true);
        for function in names.split(' ') {
            let mut input = input(module);
            let once = tool.output(module, function, &input);
            input["min_runs"] = json!(2);
            let twice = tool.evaluate(module, function, &input);
            assert_eq!((&twice["output"], nanoseconds(&twice).len()), (&once, 2), "{module}");
        }
    }
}

#[test]
fn a_line_with_no_id_gets_a_null_one() {
    let nested = vec![b'['; 100_000];
    let lines: [(&[u8], _); 8] = [
        (b"", "invalid JSON"),
        (br#"{"id":1,"kind":"#, "invalid JSON"),
        (&nested, "invalid JSON"),
        (b"{\"id\":1,\"kind\":\"\xff\"}", "invalid UTF-8"),
        (b"[1]", "must be a JSON object"),
        (br#"{"kind":"start"}"#, "missing field `id`"),
        (br#"{"id":"1","kind":"start"}"#, "`id` must be an integer"),
        (br#"{"id":1.5,"kind":"start"}"#, "`id` must be an integer"),
    ];
    let mut tool = Tool::start();
    for (line, cause) in lines {
        let reply = tool.send_line(line);
        assert_eq!(reply.get("id"), Some(&Value::Null));
        assert_refused(&reply, cause);
    }
    assert_goes_on(tool);
}

#[test]
fn a_bad_message_is_refused() {
    let mut tool = Tool::start();
    for (message, cause) in [
        (json!({ "id": 1 }), "missing field `kind`"),
        (json!({ "id": 2, "kind": "define" }), "missing field `module`"),
        (json!({ "id": 3, "kind": "define", "module": 1 }), "`module`: invalid type"),
        (json!({ "id": 4, "kind": "define", "module": "a\"\nb" }), "unknown module `a\"\nb`"),
        (json!({ "id": 5, "kind": "evaluate", "module": "lse" }), "missing field `function`"),
        (
            json!({ "id": 6, "kind": "evaluate", "module": "lse", "function": "primal" }),
            "missing field `input`",
        ),
    ] {
        assert_refused(&tool.send(message), cause);
    }
    assert_refused(&tool.evaluate("sle", "primal", &json!({})), "unknown module `sle`");
    assert_refused(&tool.evaluate("lse", "cost", &json!({})), "unknown function `cost`");
    assert_refused(&tool.evaluate("lse", "primal", &json!({})), "missing field `x`");
    let input = json!({ "x": [1], "min_runs": -1 });
    assert_refused(&tool.evaluate("lse", "primal", &input), "`min_runs`: invalid value");
    assert_goes_on(tool);
}

#[test]
fn a_bad_input_is_refused() {
    let mut tool = Tool::start();
    for (module, function, pointer, value, cause) in [
        ("ba", "jacobian", "/cam", json!([1]), "`cam` has length 1, expected 11"),
        ("ba", "jacobian", "/n", json!(0), "`n` is 0, but must be at least 1"),
        ("ba", "objective", "/p", json!(u64::MAX), "`p`: invalid value"),
        ("det", "gradient", "/ell", json!(3), "`A` has length 16, expected 9"),
        ("det", "primal", "/ell", json!(32), "`ell` is 32, but must be below 32"),
        ("gmm", "jacobian", "/k", json!(3), "`alpha` has length 2, expected 3"),
        ("gmm", "objective", "/l/1", json!([1]), "`l[1]` has length 1, expected 6"),
        ("gmm", "objective", "/gamma", json!(0), "a NaN or an infinity"),
        ("hello", "square", "", json!("1"), "`input` must be a number"),
        ("ht", "jacobian", "/us", json!([[0, 0]]), "`us` has length 1, expected 3"),
        ("ht", "jacobian", "/data/model", json!({}), "missing field `data.model.bone_count`"),
        ("ht", "objective", "/data/correspondences/0", json!(2), "correspondences` has the index"),
        ("ht", "objective", "/data/model/triangles/0/0", json!(4), "triangles` has the index 4"),
        ("ht", "objective", "/data/model/parents/3", json!(3), "parents[3]` is 3"),
        ("kmeans", "cost", "/points/2", json!([1]), "`points[2]` has length 1, expected 2"),
        ("kmeans", "dir", "/centroids", json!([]), "`centroids` has length 0"),
        ("kmeans", "dir", "/centroids/1", json!([99, 99]), "`centroids[1]` is nearest to no"),
        ("llsq", "primal", "/n", json!(1), "`n` is 1, but must be at least 2"),
        ("lse", "gradient", "/x", json!([]), "`x` has length 0, expected at least 1"),
        ("lse", "gradient", "/x/1", json!(null), "`x`: invalid type: null"),
        ("lstm", "jacobian", "/state", json!([]), "`state` has length 0, expected 4"),
        ("lstm", "jacobian", "/main_params", json!([[]]), "expected an even one"),
        ("lstm", "objective", "/sequence/3", json!([1]), "`sequence[3]` has length 1"),
        ("ode", "primal", "/s", json!(0), "`s` is 0, but must be at least 1"),
        ("particle", "rr", "/w", json!([0]), "`w`: invalid type"),
        ("saddle", "ff", "/start", json!([1]), "`start` has length 1, expected 2"),
    ] {
        assert_refused(&tool.evaluate(module, function, &with(module, pointer, value)), cause);
    }
    assert_goes_on(tool);
}

#[test]
fn a_panic_is_reported() {
    let mut tool = Tool::start();
    // With both charges below it, the particle is pushed upwards.
    let reply = tool.evaluate("particle", "rr", &json!({ "w": 5 }));
    assert_refused(&reply, "panic: the particle does not land");
    let reply = tool.evaluate("saddle", "rr", &json!({ "start": [1e308, 0] }));
    assert_refused(&reply, "panic: the gradient is not finite");
    assert_goes_on(tool);
}
