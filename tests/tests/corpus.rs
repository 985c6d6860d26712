//! The corpus of programs, in every mode.

use ad_host_tests::corpus;

corpus! {
    smooth:
    arithmetic: "../corpus/language/01_arithmetic.rs",
    float_methods: "../corpus/language/02_float_methods.rs",
    branches: "../corpus/language/03_branches.rs",
    loops: "../corpus/language/04_loops.rs",
    tuples: "../corpus/language/05_tuples.rs",
    shadowing: "../corpus/language/06_shadowing.rs",
    casts: "../corpus/language/07_casts.rs",
    std_macros: "../corpus/language/08_std_macros.rs",
    recursion: "../corpus/language/09_recursion.rs",
    out_params: "../corpus/language/10_out_params.rs",
    same_slice_twice: "../corpus/language/11_same_slice_twice.rs",
    local_vec: "../corpus/language/12_local_vec.rs",
    nested_vec: "../corpus/language/13_nested_vec.rs",
    arrays_const_generics: "../corpus/language/14_arrays_const_generics.rs",
    structs: "../corpus/language/15_structs.rs",
    operator_overloading: "../corpus/language/16_operator_overloading.rs",
    enums: "../corpus/language/17_enums.rs",
    option_result: "../corpus/language/18_option_result.rs",
    mem_swap: "../corpus/language/19_mem_swap.rs",
    array_from_fn: "../corpus/language/20_array_from_fn.rs",
    iterator_chains: "../corpus/language/21_iterator_chains.rs",
    sorting: "../corpus/language/22_sorting.rs",
    maps: "../corpus/language/23_maps.rs",
    capturing_closures: "../corpus/language/24_capturing_closures.rs",
    higher_order: "../corpus/language/25_higher_order.rs",
    fn_mut: "../corpus/language/26_fn_mut.rs",
    call_paths: "../corpus/language/27_call_paths.rs",
    generic_traits: "../corpus/language/28_generic_traits.rs",
    trait_objects: "../corpus/language/29_trait_objects.rs",
    boxed_tree: "../corpus/language/30_boxed_tree.rs",
}

corpus! {
    argument_overwritten_after_call: "../corpus/edges/argument_overwritten_after_call.rs",
    exponent_with_zero_base: "../corpus/edges/exponent_with_zero_base.rs",
    hypot_atan2_extreme_scale: "../corpus/edges/hypot_atan2_extreme_scale.rs",
    norm_at_zero_unused: "../corpus/edges/norm_at_zero_unused.rs",
    power_series_at_zero: "../corpus/edges/power_series_at_zero.rs",
    product_with_zero_factor: "../corpus/edges/product_with_zero_factor.rs",
    reused_scratch_buffer: "../corpus/edges/reused_scratch_buffer.rs",
    saturated_sigmoid: "../corpus/edges/saturated_sigmoid.rs",
    self_aliasing_updates: "../corpus/edges/self_aliasing_updates.rs",
    sqrt_zero_cotangent: "../corpus/edges/sqrt_zero_cotangent.rs" expected,
}

corpus! {
    smooth:
    conjugate_gradient: "../corpus/programs/conjugate_gradient.rs",
    mlp_classifier: "../corpus/programs/mlp_classifier.rs",
    ray_shading: "../corpus/programs/ray_shading.rs",
}

corpus! {
    smooth:
    compiled:
    adaptive_ode: "../corpus/programs/adaptive_ode.rs",
    fft_filter_design: "../corpus/programs/fft_filter_design.rs",
    gaussian_process: "../corpus/programs/gaussian_process.rs",
    hierarchical_bayes: "../corpus/programs/hierarchical_bayes.rs",
    hmm_forward: "../corpus/programs/hmm_forward.rs",
    kalman_filter: "../corpus/programs/kalman_filter.rs",
    lennard_jones_md: "../corpus/programs/lennard_jones_md.rs",
    monte_carlo_option: "../corpus/programs/monte_carlo_option.rs",
    rk4_ode_fit: "../corpus/programs/rk4_ode_fit.rs",
    robot_kinematics: "../corpus/programs/robot_kinematics.rs",
    spline_fit: "../corpus/programs/spline_fit.rs",
    truss_fem: "../corpus/programs/truss_fem.rs",
    yield_curve_bootstrap: "../corpus/programs/yield_curve_bootstrap.rs",
}

corpus! {
    smooth:
    boxed_closures: "../corpus/idioms/boxed_closures.rs",
    closure_field: "../corpus/idioms/closure_field.rs",
    collect_result: "../corpus/idioms/collect_result.rs",
    const_struct_by_ref: "../corpus/idioms/const_struct_by_ref.rs",
    deref_newtype: "../corpus/idioms/deref_newtype.rs",
    derived_eq_debug: "../corpus/idioms/derived_eq_debug.rs",
    display_impl: "../corpus/idioms/display_impl.rs",
    drain_retain: "../corpus/idioms/drain_retain.rs",
    elided_ref_return: "../corpus/idioms/elided_ref_return.rs",
    f32_function: "../corpus/idioms/f32_function.rs" expected,
    generic_num: "../corpus/idioms/generic_num.rs",
    generic_struct_impl: "../corpus/idioms/generic_struct_impl.rs",
    glob_variants: "../corpus/idioms/glob_variants.rs",
    hashmap_iter: "../corpus/idioms/hashmap_iter.rs",
    int_helper_on_field: "../corpus/idioms/int_helper_on_field.rs",
    into_iterator_param: "../corpus/idioms/into_iterator_param.rs",
    iterator_len_clone: "../corpus/idioms/iterator_len_clone.rs",
    mut_inactive_float_helper: "../corpus/idioms/mut_inactive_float_helper.rs",
    mutation_in_assert: "../corpus/idioms/mutation_in_assert.rs",
    mutation_in_guard_cmp: "../corpus/idioms/mutation_in_guard_cmp.rs",
    names_of_builtins: "../corpus/idioms/names_of_builtins.rs",
    nonclone_skip_field: "../corpus/idioms/nonclone_skip_field.rs",
    or_pattern_literals: "../corpus/idioms/or_pattern_literals.rs",
    peekable: "../corpus/idioms/peekable.rs",
    plain_predicate_fn: "../corpus/idioms/plain_predicate_fn.rs",
    plain_predicate_method: "../corpus/idioms/plain_predicate_method.rs",
    position_any: "../corpus/idioms/position_any.rs",
    rc_shared: "../corpus/idioms/rc_shared.rs",
    return_impl_iter: "../corpus/idioms/return_impl_iter.rs",
    rev_after_enumerate: "../corpus/idioms/rev_after_enumerate.rs",
    select_nth: "../corpus/idioms/select_nth.rs",
    string_field: "../corpus/idioms/string_field.rs",
    successors: "../corpus/idioms/successors.rs",
    trait_in_module: "../corpus/idioms/trait_in_module.rs",
    try_fold: "../corpus/idioms/try_fold.rs",
    tuple_eval_order: "../corpus/idioms/tuple_eval_order.rs",
    type_in_module: "../corpus/idioms/type_in_module.rs",
    user_iterator: "../corpus/idioms/user_iterator.rs",
    user_len_method: "../corpus/idioms/user_len_method.rs",
    vecdeque: "../corpus/idioms/vecdeque.rs",
}

corpus! {
    chosen_reference: "../corpus/traps/chosen_reference.rs",
    own_iter_method: "../corpus/traps/own_iter_method.rs",
}

#[path = "../corpus/traps/shadowed_function.rs"]
mod shadowed_function;

#[test]
fn shadowed_function_is_refused() {
    let f = ad::diff!(shadowed_function::objective);
    let error = f.value_and_gradient(shadowed_function::point()).unwrap_err();
    assert!(error.to_string().contains("gain` has no derivative rule, and hides"), "{error}");
}
