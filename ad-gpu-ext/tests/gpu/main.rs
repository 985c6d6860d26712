//! The crate's tests. With no adapter those that need one are ignored, unless `AD_REQUIRE_GPU=1`.

mod chaos;
mod conformance;
mod errors;
mod kernels;
mod rules;
mod support;
mod training;

use std::process::ExitCode;

use ad_gpu_ext::Gpu;
use libtest_mimic::{Arguments, Completion, Trial};

type Test = (String, Box<dyn FnOnce(&Gpu) + Send>);

macro_rules! tests {
    ($($name:path),* $(,)?) => {
        vec![$(($crate::named(module_path!(), stringify!($name)), Box::new($name) as Box<_>)),*]
    };
}
use tests;

fn named(module: &str, test: &str) -> String {
    format!("{module}::{test}").replacen("gpu::", "", 1)
}

fn main() -> ExitCode {
    let gpu = Gpu::new();
    if std::env::var_os(errors::REPORT_ADAPTER).is_some() {
        println!("{gpu:?}");
        return ExitCode::SUCCESS;
    }
    let is_required = std::env::var_os("AD_REQUIRE_GPU").is_some_and(|value| value == "1");
    let modules =
        [rules::all, kernels::all, chaos::all, errors::all, training::all, conformance::all];
    let on_adapter = |(name, test): Test| {
        let gpu = gpu.clone();
        Trial::ignorable_test(name, move || match gpu {
            Ok(gpu) => {
                test(&gpu);
                Ok(Completion::Completed)
            }
            Err(error) if is_required => Err(error.into()),
            Err(error) => Ok(Completion::ignored_with(error)),
        })
    };
    // Each shader passes naga, with no optional capability, before any device is given it.
    let anywhere: Vec<Test> = tests![
        rules::shaders_are_valid,
        kernels::shaders_are_valid,
        chaos::shaders_are_valid,
        chaos::bad_trees_and_names_are_errors,
        errors::no_adapter_says_how_to_get_one,
    ];
    let on_dry_device = |(name, test): Test| {
        Trial::test(name, move || {
            test(&Gpu::__dry()?);
            Ok(())
        })
    };
    let trials = modules.into_iter().flat_map(|all| all()).map(on_adapter);
    let trials = trials.chain(anywhere.into_iter().map(on_dry_device)).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
