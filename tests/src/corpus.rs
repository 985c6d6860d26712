//! Turns the files of `tests/corpus` into tests.

/// Declares a module and a test for each `name: "path"`. After the path, `expected` says that the
/// file gives its own gradient. `compiled:` at the start asks for that tier.
#[macro_export]
macro_rules! corpus {
    (compiled: $($cases:tt)*) => {
        $crate::corpus!(@each true; $($cases)*);
    };
    (@each $compiled:literal; $($name:ident: $path:literal $($expected:ident)?,)*) => {$(
        #[path = $path]
        #[allow(unused, for_loops_over_fallibles, clippy::all, reason = "written as users write")]
        mod $name;

        #[test]
        fn $name() {
            let f = ad::diff!($name::objective);
            let expected = None$(.or(Some($name::$expected())))?;
            $crate::check::assert_right(&$name::point(), $name::objective, &f, expected);
            assert!(!$compiled || f.explain().is_compiled(), "{}", f.explain());
        }
    )*};
    ($($cases:tt)*) => {
        $crate::corpus!(@each false; $($cases)*);
    };
}
