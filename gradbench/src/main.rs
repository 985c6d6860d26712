//! Answers GradBench's messages on stdin and stdout.

use std::io::{self, BufWriter};

fn main() -> io::Result<()> {
    ad_host_gradbench::serve(io::stdin().lock(), BufWriter::new(io::stdout().lock()))
}
