//! One line of JSON in, one line of JSON out.

use std::any::Any;
use std::io::{self, BufRead, Write};
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use serde_json::Value;

use crate::clock::Clock;
use crate::fields::{Fields, ensure};
use crate::{Result, evals};

enum Reply {
    Started,
    Defined,
    Evaluated { output: Value, runs: Vec<Duration> },
    Noted,
}

/// Answers each line of `input` with one flushed line of `output`, until the input ends.
///
/// # Errors
/// Only if reading or writing fails. A bad message, or a panic in an eval, gets an error reply.
pub fn serve(input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    for line in input.split(b'\n') {
        let (id, reply) = match parse(&line?) {
            Ok((id, message)) => (id, catching_panics(|| answer(Fields(&message)))),
            Err(error) => (Value::Null, Err(error)),
        };
        write_reply(&mut output, &id, reply)?;
        output.flush()?;
    }
    Ok(())
}

/// A line's id, and its message.
fn parse(line: &[u8]) -> Result<(Value, Value)> {
    let text = str::from_utf8(line).map_err(|error| format!("invalid UTF-8: {error}"))?;
    let message: Value =
        serde_json::from_str(text).map_err(|error| format!("invalid JSON: {error}"))?;
    ensure!(message.is_object(), "a message must be a JSON object");
    let id = Fields(&message).value("id")?.clone();
    ensure!(id.is_i64() || id.is_u64(), "`id` must be an integer");
    Ok((id, message))
}

fn answer(message: Fields) -> Result<Reply> {
    match message.get("kind")? {
        "start" => Ok(Reply::Started),
        "define" => evals::module(message.get("module")?).map(|_| Reply::Defined),
        "evaluate" => evaluate(message),
        _ => Ok(Reply::Noted),
    }
}

fn evaluate(message: Fields) -> Result<Reply> {
    let function = evals::function(message.get("module")?, message.get("function")?)?;
    let input = Fields(message.value("input")?);
    let mut clock = Clock::new(input)?;
    let output = function(input, &mut clock)?;
    ensure!(is_finite(&output), "the output has a NaN or an infinity, which JSON cannot hold");
    Ok(Reply::Evaluated { output, runs: clock.into_runs() })
}

/// serde_json turns a float that is not finite into `null`.
fn is_finite(output: &Value) -> bool {
    match output {
        Value::Array(entries) => entries.iter().all(is_finite),
        Value::Object(fields) => fields.values().all(is_finite),
        _ => !output.is_null(),
    }
}

/// No state outlives a message, so a panic leaves nothing broken.
fn catching_panics(answer: impl FnOnce() -> Result<Reply>) -> Result<Reply> {
    panic::catch_unwind(AssertUnwindSafe(answer))
        .unwrap_or_else(|payload| Err(format!("panic: {}", panic_message(&*payload)).into()))
}

fn panic_message(payload: &dyn Any) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

/// Writes the text directly: a fast eval has millions of timings, too many to hold as `Value`s.
fn write_reply(to: &mut impl Write, id: &Value, reply: Result<Reply>) -> io::Result<()> {
    write!(to, r#"{{"id":{id}"#)?;
    match reply {
        Ok(Reply::Started) => write!(to, r#","tool":"ad-host""#)?,
        Ok(Reply::Defined) => write!(to, r#","success":true"#)?,
        Ok(Reply::Evaluated { output, runs }) => {
            write!(to, r#","success":true,"output":{output},"timings":["#)?;
            for (i, run) in runs.iter().enumerate() {
                let comma = if i == 0 { "" } else { "," };
                write!(to, r#"{comma}{{"name":"evaluate","nanoseconds":{}}}"#, run.as_nanos())?;
            }
            write!(to, "]")?;
        }
        Ok(Reply::Noted) => {}
        Err(error) => write!(to, r#","success":false,"error":{}"#, Value::from(error.to_string()))?,
    }
    writeln!(to, "}}")
}
