//! Calls rustc directly, on code that uses the `ad` that Cargo built for the running program.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// A call of rustc that can find `ad`, and writes into `folder`.
///
/// # Panics
///
/// If the running program is not one of Cargo's tests or benchmarks.
pub fn command(folder: &Path) -> Command {
    let program = env::current_exe().expect("the path of the running program");
    let dependencies = program.parent().expect("a program is in a folder");
    let mut command = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    command.args(["--edition=2024", "--cap-lints=allow", "--error-format=short"]);
    command.arg(format!("-Cdebug-assertions={}", cfg!(debug_assertions)));
    command.arg("--extern").arg(format!("ad={}", newest_ad(dependencies).display()));
    command.arg("-L").arg(dependencies).arg("-L").arg(folder).arg("--out-dir").arg(folder);
    command
}

/// Cargo has just brought one build up to date, so any that is newer has the same source.
fn newest_ad(folder: &Path) -> PathBuf {
    let is_ad = |name: &str| name.starts_with("libad-") && name.ends_with(".rlib");
    let files = fs::read_dir(folder).expect("Cargo's folder of dependencies").flatten();
    let builds = files.filter(|file| is_ad(&file.file_name().to_string_lossy()));
    let newest = builds.max_by_key(|file| file.metadata().and_then(|data| data.modified()).ok());
    newest.expect("a build of `ad` beside the running program").path()
}

/// `source` as it was before its author added attributes and derives.
pub fn without_attributes(source: &str) -> String {
    let marks = [
        "#[differentiable]",
        "#[inactive]",
        "#[ad(skip)]",
        "#[derive(Differentiable)]",
        ", Differentiable",
        "Differentiable, ",
    ];
    marks.iter().fold(source.to_owned(), |source, mark| source.replace(mark, ""))
}
