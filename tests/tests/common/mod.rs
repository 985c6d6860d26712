/// Declares a test for each function of two numbers, that its gradient is right in every mode.
macro_rules! check {
    ($($name:ident),* $(,)?) => {
        mod is_right {
            $(#[test]
            fn $name() {
                let f = ad::diff!(super::$name).boxed();
                ad_host_tests::check::assert_right(&[0.7, 1.3], super::$name, &f, None);
            })*
        }
    };
}
pub(crate) use check;
