//! Turns the files of `tests/corpus` into tests.

/// Declares a module and a test for each `name: "path"`. After the path, `expected` says that the
/// file gives its own gradient. `compiled:` at the start asks for that tier, and `smooth:` before
/// that for a test of second derivatives too.
#[macro_export]
macro_rules! corpus {
    (smooth: compiled: $($cases:tt)*) => {
        $crate::corpus!(@each true true; $($cases)*);
    };
    (smooth: $($cases:tt)*) => {
        $crate::corpus!(@each true false; $($cases)*);
    };
    (compiled: $($cases:tt)*) => {
        $crate::corpus!(@each false true; $($cases)*);
    };
    (@each $smooth:literal $compiled:literal; $($name:ident: $path:literal $($expected:ident)?,)*) => {$(
        #[path = $path]
        #[allow(unused, for_loops_over_fallibles, clippy::all, reason = "written as users write")]
        mod $name;

        #[test]
        fn $name() {
            // Boxed functions share one copy of the operators, which shortens the build.
            let f = ad::diff!($name::objective).boxed();
            let expected = None$(.or(Some($name::$expected())))?;
            $crate::check::assert_right(&$name::point(), $name::objective, &f, expected);
            assert!(!$compiled || f.explain().is_compiled(), "{}", f.explain());
            if $smooth {
                $crate::check::assert_second_order(&$name::point(), &f);
            }
        }
    )*};
    ($($cases:tt)*) => {
        $crate::corpus!(@each false false; $($cases)*);
    };
}
