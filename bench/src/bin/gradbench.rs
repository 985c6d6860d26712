//! The GradBench tool, built with the same flags as the other benchmarks.

use std::io::{self, BufWriter};

fn main() -> io::Result<()> {
    ad_host_gradbench::serve(io::stdin().lock(), BufWriter::new(io::stdout().lock()))
}
