//! Tables of methods that are operations.
#![allow(unused_macros, reason = "not every library needs all")]

/// Declares the rules of some methods of one type.
///
/// A line is `fn name[generics](arguments) -> Result where [bounds] = call, (a, b) as Operation =
/// operation;`. Its first argument is the receiver, unless it is `#[associated]`. The operands `a`
/// and `b` are arguments that follow each other, `()` for none, or a list of all the arguments if
/// each is one float. `[After<First>]` before them says that one other argument comes first.
/// With `=> changes a: 0` for a result, the call replaces the floats of that argument.
macro_rules! operations {
    ($generics:tt $type:ty where $bounds:tt {$(
        $(#[$mark:ident])* fn $name:ident $([$($own:tt)*])? ($($arguments:tt)*)
            $(-> $Y:ty)? $(=> changes $changed:ident: $position:literal)? $(where [$($clause:tt)*])?
            = $call:expr, $([$W:ty])? ($a:tt, $b:tt) as $O:ty $(= $operation:expr)?;
    )*}) => {$(
        operations! {
            @rule $generics $type, $bounds [$(#[$mark])*] $name [$($($own)*)?] ($($arguments)*)
            [$($($clause)*)?] [$(-> $Y)? $(changes $changed $position)?]
            $call, operations!(@or type $($W)?), $a $b, $O, operations!(@or value $($operation)?)
        }
    )*};
    (@or type) => { First };
    (@or type $W:ty) => { $W };
    (@or value) => { Default::default() };
    (@or value $operation:expr) => { $operation };
    (@operand ()) => { DualList::none() };
    (@operand [$($pair:ident),*]) => { DualList::new(&[$($pair.0),*], &[$($pair.1),*]) };
    (@operand $pair:ident) => { DualList::new(&$pair.0, &$pair.1) };
    (
        @rule [$($generics:tt)*] $type:ty, [$($bounds:tt)*] [$($mark:tt)*] $name:ident [$($own:tt)*]
        ($($argument:ident: $A:ty),*) [$($clause:tt)*] [-> $Y:ty]
        $call:expr, $W:ty, $a:tt $b:tt, $O:ty, $operation:expr
    ) => {
        operations! {
            @table [$($generics)*] $type, [$($bounds)*] [$($mark)*]

            #[allow(clippy::multiple_bound_locations, reason = "each argument's type gets one")]
            fn $name<$($own)*>($($argument: ($A, Shadow<$A, M>)),*) -> Pair<$Y, M>
            where
                $($A: Differentiable,)*
                $Y: Dense + Differentiable,
                $($clause)*
            {
                let operands: [DualList<M>; 2] =
                    [operations!(@operand $a), operations!(@operand $b)];
                $(let $argument = $argument.0;)*
                let operation: $O = $operation;
                shadowed::<M, $Y>(operation, operands, $call)
            }

            #[forward]
            fn $name<$($own)*>($($argument: $A),*) -> ($Y, Recorded<$O, $W>)
            where
                $Y: Dense,
                $($clause)*
            {
                let operation = $operation;
                let record = Recorded::<$O, $W>::start((&mut *stack, flags), operation, &$a, &$b);
                let result: $Y = $call;
                let record = record.finish(stack, &result);
                (result, record)
            }
        }
    };
    (
        @rule [$($generics:tt)*] $type:ty, [$($bounds:tt)*] [$($mark:tt)*] $name:ident [$($own:tt)*]
        ($($argument:ident: $A:ty),*) [$($clause:tt)*] [changes $changed:ident $position:literal]
        $call:expr, $W:ty, $a:tt $b:tt, $O:ty, $operation:expr
    ) => {
        operations! {
            @table [$($generics)*] $type, [$($bounds)*] [$($mark)*]

            #[allow(unused_mut, reason = "only a view is changed by value")]
            #[allow(clippy::multiple_bound_locations, reason = "each argument's type gets one")]
            fn $name<$($own)*>($(mut $argument: ($A, Shadow<$A, M>)),*) -> ((), ())
            where
                $($A: Differentiable,)*
                $($clause)*
            {
                let operands: [DualList<M>; 2] =
                    [operations!(@operand $a), operations!(@operand $b)];
                let mut shadow = $changed.1;
                $(let mut $argument = $argument.0;)*
                let operation: $O = $operation;
                $call;
                (refilled::<M, _, _>(operation, operands, (&$changed, &mut shadow)), ())
            }

            #[forward]
            #[allow(unused_mut, reason = "only a view is changed by value")]
            #[allow(clippy::multiple_bound_locations, reason = "a line's bounds serve both")]
            fn $name<$($own)*>($(mut $argument: $A),*) -> ((), Recorded<$O, $W, $position>)
            where
                $($clause)*
            {
                let operation = $operation;
                let record = Recorded::start((&mut *stack, flags), operation, &$a, &$b);
                ($call, record.finish(stack, &$changed))
            }
        }
    };
    (@table [$($generics:tt)*] $type:ty, [$($bounds:tt)*] [#[associated]] $($items:tt)*) => {
        #[ad_macros::rules]
        impl<$($generics)*> Table<$type, ()> where $($bounds)* {
            #[associated]
            $($items)*
        }
    };
    (@table [$($generics:tt)*] $type:ty, [$($bounds:tt)*] [$($mark:tt)*] $($items:tt)*) => {
        #[ad_macros::rules]
        impl<$($generics)*, Own: ?Sized> Table<$type, Own>
        where
            $type: Pointee<Shadow<M> = Own>,
            $($bounds)*
        {
            $($mark)*
            $($items)*
        }
    };
}
pub(crate) use operations;

/// Declares the rules of constructors that are given no floats. A size may depend on an active
/// array, and only a rule's result can settle the parameters that such a path leaves out.
macro_rules! constant_constructors {
    ($([$($generics:tt)*] $type:ty: $name:ident $([$($own:tt)*])? ($($argument:ident: $A:ty),*);)*)
        => {$(
        #[ad_macros::rules]
        impl<$($generics)*> Table<$type, ()> {
            #[associated]
            fn $name<$($($own)*)?>($(($argument, _): ($A, impl Sized)),*) -> Pair<$type, M> {
                constant::<$type, M>(<$type>::$name($($argument),*))
            }
            #[forward]
            fn $name<$($($own)*)?>($($argument: $A),*) -> ($type, Nothing) {
                (<$type>::$name($($argument),*), Nothing)
            }
        }
    )*};
}
pub(crate) use constant_constructors;

/// Declares the rules of constructors that call a closure for each entry, in order. It is the last
/// argument, at a position that the line gives with the count of the closure's parameters.
macro_rules! filled_constructors {
    ($(
        [$($generics:tt)*] $type:ty: $name:ident $([$($own:tt)*])? ($($argument:ident: $A:ty),*)
            |$($index:ident: $I:ty),*| [$position:literal, $arity:literal];
    )*) => {$(
        #[ad_macros::rules]
        impl<$($generics)*> Table<$type, ()> {
            #[associated]
            fn $name<$($($own)*)?>(
                $(($argument, _): ($A, impl Sized),)*
                (_, mut f): (impl FnMut($($I),*) -> T, impl FnMut(($(Pair<$I, M>,)*))
                    -> Pair<T, M>),
            ) -> Pair<$type, M> {
                let mut shadows = Vec::new();
                let value = <$type>::$name($($argument,)* |$($index),*| {
                    let (entry, shadow) = f(($(constant::<$I, M>($index),)*));
                    entry.__read::<M>(&shadow, &mut |_, float| shadows.push(float));
                    entry
                });
                let mut shadows = shadows.into_iter();
                let shadow = value.__shadow(&mut || shadows.next().unwrap_or(M::ZERO));
                (value, shadow)
            }
            #[forward]
            fn $name<$($($own)*)?>(
                $($argument: $A,)*
                mut f: impl FnMut($($I),*) -> T,
            ) -> ($type, Filling<$position, $arity>) {
                let mut calls = Filling::default();
                (<$type>::$name($($argument,)* |$($index),*| calls.call(stack, || f($($index),*))),
                    calls)
            }
        }
    )*};
}
pub(crate) use filled_constructors;
