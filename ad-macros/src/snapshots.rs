//! Snapshots of each stage. After a change, `INSTA_UPDATE=always cargo test -p ad-host-macros`
//! rewrites them; read the difference before you commit it.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::{self, Returns};
use crate::ir::Body;
use crate::lower::{Context, Parameter, lower};
use crate::{analyse, transform};

fn lowered(function: TokenStream) -> Body {
    let function: syn::ItemFn = syn::parse2(function).unwrap();
    let parameter = |input: &syn::FnArg| match input {
        syn::FnArg::Typed(typed) => {
            Parameter { pattern: (*typed.pat).clone(), ty: Some((*typed.ty).clone()), skip: false }
        }
        syn::FnArg::Receiver(_) => unreachable!("these are free functions"),
    };
    let parameters: Vec<_> = function.sig.inputs.iter().map(parameter).collect();
    lower(&parameters, None, &function.block, &Context::default()).unwrap()
}

fn analysed(function: TokenStream) -> Body {
    let mut body = lowered(function);
    analyse::analyse(&mut body).unwrap();
    body
}

fn planned(function: TokenStream) -> String {
    let body = analysed(function);
    transform::plan(&body, false)
        .map_or_else(|obstacle| obstacle.reason.to_owned(), |plan| plan.print(&body))
}

fn pretty(block: &TokenStream) -> String {
    prettyplease::unparse(&syn::parse2(quote!(fn part() #block)).unwrap())
}

#[test]
fn lowering_keeps_the_order_of_evaluation() {
    let body = lowered(quote! {
        fn f(mut a: f64, v: &mut Vec<f64>) -> (f64, f64) {
            v.push(v[0]);
            (a, { a *= 2.0; a })
        }
    });
    insta::assert_snapshot!(body.print());
}

#[test]
fn lowering_reduces_control_flow_to_a_few_forms() {
    let body = lowered(quote! {
        fn f(mut x: f64, pair: (bool, f64, f64)) -> f64 {
            while x > 1.0 && pair.0 {
                x /= 2.0;
            }
            match pair {
                (true, v, _) | (false, _, v) => v * x,
            }
        }
    });
    insta::assert_snapshot!(body.print());
}

#[test]
fn analysis_leaves_constants_and_comparisons_as_written() {
    let body = analysed(quote! {
        fn f(x: &[f64], n: usize) -> f64 {
            let scale = weights(n).iter().sum::<f64>();
            if (x[0] - x[1]).abs() < 1e-9 { scale } else { scale * x[0] }
        }
    });
    insta::assert_snapshot!(body.print());
}

#[test]
fn analysis_follows_a_write_back_through_a_borrow() {
    let body = analysed(quote! {
        fn f(x: f64) -> f64 {
            let (mut written, mut untouched) = (1.0, 2.0);
            let target = &mut written;
            *target *= x;
            untouched += 1.0;
            written * untouched
        }
    });
    insta::assert_snapshot!(body.print());
}

#[test]
fn the_plan_replays_what_parameters_give() {
    insta::assert_snapshot!(planned(quote! {
        fn f(x: &[f64]) -> f64 {
            let mut sum = 0.0;
            for i in 1..x.len() {
                sum += (x[i] - x[i - 1]) * x[i];
            }
            sum
        }
    }));
}

#[test]
fn the_plan_stores_a_changing_value_once() {
    insta::assert_snapshot!(planned(quote! {
        fn f(mut u: Vec<f64>, n: usize) -> Vec<f64> {
            for i in 0..n {
                if u[i] < 0.0 {
                    break;
                }
                u[i] = u[i] * u[i];
            }
            u
        }
    }));
}

#[test]
fn the_plan_turns_a_chain_into_a_loop() {
    insta::assert_snapshot!(planned(quote! {
        fn f(x: &[f64], y: &[f64]) -> f64 {
            x.iter().zip(y).map(|(a, b)| a * b).sum()
        }
    }));
}

#[test]
fn the_plan_gives_each_strand_its_role() {
    insta::assert_snapshot!(planned(quote! {
        fn f(x: &[f64], y: &[f64], u: &mut [f64], k: f64, mut t: f64) -> f64 {
            for i in 1..x.len() {
                u[i] *= (x[i] - x[i - 1]) * y[2 * i];
                t *= k;
            }
            t
        }
    }));
}

#[test]
fn the_plan_has_no_strips_for_a_recurrence() {
    insta::assert_snapshot!(planned(quote! {
        fn f(u: &mut [f64]) {
            for i in 1..u.len() {
                u[i] *= u[i - 1];
            }
        }
    }));
}

#[test]
fn the_plan_stores_once_only_what_no_trip_changes() {
    insta::assert_snapshot!(planned(quote! {
        fn f(kept: Vec<f64>, mut changed: Vec<f64>, k: f64) -> f64 {
            for _ in 0..9 {
                changed[0] *= kept[0] / k;
            }
            changed[0]
        }
    }));
}

#[test]
fn the_plan_names_its_obstacle() {
    let reason = planned(quote!(
        fn f(x: f64) -> f64 {
            [|t| t * x][0](2.0)
        }
    ));
    assert_eq!(reason, "a closure or a function is used as a value");
}

fn product() -> Body {
    analysed(quote!(
        fn f(x: &[f64], k: f64) -> f64 {
            x[0] * k
        }
    ))
}

#[test]
fn the_general_tier_is_emitted() {
    insta::assert_snapshot!(pretty(&emit::general(&product(), Returns::Directly).1));
}

#[test]
fn the_compiled_tier_is_emitted() {
    let body = product();
    let plan = transform::plan(&body, false).ok().unwrap();
    let parts = emit::compiled(&body, &plan, Returns::Directly);
    let halves = [&parts.forward.1, &parts.reverse.1, &parts.survey.1];
    insta::assert_snapshot!(halves.map(pretty).join("\n"));
}
