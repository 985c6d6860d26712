//! The running tool, and a comparison of its outputs.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Tool {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Tool {
    pub fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ad-host-gradbench"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        Self { process, replies }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.process.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Waits for the reply with the input still open, so the tool must flush it.
    pub fn send_line(&mut self, line: &[u8]) -> Value {
        self.write(&[line, b"\n"].concat());
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        serde_json::from_str(&reply).unwrap_or_else(|error| panic!("{error}: {reply:?}"))
    }

    pub fn send(&mut self, message: Value) -> Value {
        let reply = self.send_line(message.to_string().as_bytes());
        assert_eq!(reply["id"], message["id"]);
        reply
    }

    pub fn evaluate(&mut self, module: &str, function: &str, input: &Value) -> Value {
        self.send(json!({
            "id": 7, "kind": "evaluate", "module": module, "function": function, "input": input,
        }))
    }

    #[track_caller]
    pub fn output(&mut self, module: &str, function: &str, input: &Value) -> Value {
        let mut reply = self.evaluate(module, function, input);
        assert_eq!(reply["success"], true, "{module} {function}: {reply}");
        reply["output"].take()
    }

    /// Ends the input, checks the exit status, and gives what else the tool wrote.
    pub fn finish(mut self) -> String {
        drop(self.process.stdin.take());
        let mut rest = String::new();
        self.replies.read_to_string(&mut rest).unwrap();
        assert!(self.process.wait().unwrap().success());
        rest
    }
}

impl Drop for Tool {
    fn drop(&mut self) {
        // Both fail only if the process has already gone.
        let _ = (self.process.kill(), self.process.wait());
    }
}

/// The numbers in a value, in order.
pub fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(entries) => entries.iter().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values().flat_map(numbers).collect(),
        _ => vec![value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))],
    }
}

/// Checks the keys, the lengths and the numbers. The tolerance is relative to the largest entry of
/// each innermost array.
#[track_caller]
pub fn assert_close(got: &Value, expected: &Value, tolerance: f64, place: &str) {
    match (got, expected) {
        (Value::Object(got), Value::Object(expected)) => {
            assert!(got.keys().eq(expected.keys()), "{place}: keys differ");
            for (key, expected) in expected {
                assert_close(&got[key], expected, tolerance, &format!("{place}.{key}"));
            }
        }
        (Value::Array(got), Value::Array(expected)) => {
            assert_eq!(got.len(), expected.len(), "{place}: lengths differ");
            let sizes = expected.iter().filter_map(Value::as_f64).map(f64::abs);
            let allowed = tolerance * sizes.fold(0.0, f64::max);
            for (i, (got, expected)) in got.iter().zip(expected).enumerate() {
                let place = format!("{place}[{i}]");
                match expected.as_f64() {
                    Some(expected) => assert_within(got, expected, allowed, &place),
                    None => assert_close(got, expected, tolerance, &place),
                }
            }
        }
        _ => {
            let expected = expected.as_f64().unwrap_or_else(|| panic!("{place}: shapes differ"));
            assert_within(got, expected, tolerance * expected.abs(), place);
        }
    }
}

#[track_caller]
fn assert_within(got: &Value, expected: f64, allowed: f64, place: &str) {
    let is_close = got.as_f64().is_some_and(|got| (got - expected).abs() <= allowed);
    assert!(is_close, "{place}: got {got}, expected {expected:e}");
}
