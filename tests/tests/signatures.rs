//! Bounds, signatures and impl headers work as they are usually written.
#![allow(clippy::all, dead_code)]

mod common;

mod supertraits {
    use ad::prelude::*;
    use std::iter::Sum;
    use std::ops::*;

    #[differentiable]
    trait Ring: Copy + Add<Output = Self> + Mul<Output = Self> + Neg<Output = Self> {
        fn square(self) -> Self {
            self * self
        }
    }

    #[differentiable]
    trait Scalar: Ring + From<f64> + Sum + AddAssign + Mul<f64, Output = Self> + PartialOrd {
        fn twice_square(self) -> Self {
            self.square() + self * self
        }
    }

    #[differentiable]
    impl<T: Copy + Add<Output = T> + Mul<Output = T> + Neg<Output = T>> Ring for T {}

    #[differentiable]
    impl Scalar for f64 {}

    #[differentiable]
    fn poly<T: Scalar>(a: T, xs: &[T], k: f64) -> T {
        let mut t = T::from(k) * a;
        t += -a * a.twice_square() * k;
        t + xs.iter().map(|&v| v * v).sum::<T>()
    }

    #[derive(Clone, Copy, Differentiable)]
    struct V<T>(T, T);

    #[differentiable]
    trait Norm<T> {
        fn norm(&self) -> T;
    }

    #[differentiable]
    impl<T: Add<Output = T> + Mul<Output = T> + Copy> Norm<T> for V<T> {
        fn norm(&self) -> T {
            self.0 * self.0 + self.1 * self.1
        }
    }

    #[differentiable]
    impl<T: Ring> V<T> {
        fn cross(self) -> T {
            self.0 * self.1 * self.0
        }
    }

    #[differentiable]
    trait System {
        type State: Copy + Add<Output = Self::State> + Mul<f64, Output = Self::State>;
        fn rate(&self, s: Self::State) -> Self::State;
        fn euler(&self, s: Self::State, h: f64) -> Self::State {
            s + self.rate(s) * h
        }
    }

    #[derive(Differentiable)]
    struct Decay(f64);

    #[differentiable]
    impl System for Decay {
        type State = f64;
        fn rate(&self, s: f64) -> f64 {
            -self.0 * s
        }
    }

    #[differentiable]
    fn mid<S: System>(sys: &S, s: S::State, h: f64) -> S::State {
        s + sys.rate(sys.euler(s, h / 2.0)) * h
    }

    #[derive(Differentiable)]
    struct Solver<S>(S);

    #[differentiable]
    impl<S: System> Solver<S> {
        fn double(&self, s: S::State) -> S::State {
            s + self.0.rate(s) * 2.0
        }
    }

    #[differentiable]
    fn supertraits(x: &[f64]) -> f64 {
        poly(x[0], x, x[1])
            + V(x[0], x[1]).norm()
            + V(x[0], x[1]).cross()
            + Solver(Decay(x[0])).double(x[1])
            + mid(&Decay(x[0]), x[1], x[0])
    }

    crate::common::check!(supertraits);
}

mod supertraits_elsewhere {
    use ad::prelude::*;
    use std::ops::*;
    mod algebra {
        use ad::prelude::*;
        use std::ops::*;
        #[differentiable]
        pub trait Field:
            Copy
            + std::fmt::Debug
            + PartialOrd
            + Add<Self, Output = Self>
            + Sub<Output = Self>
            + Mul<Output = Self>
            + Div<Output = Self>
            + Neg<Output = Self>
            + 'static
        {
            fn zero() -> Self;
            fn lift(x: f64) -> Self;
            fn abs(self) -> Self {
                if self < Self::zero() { -self } else { self }
            }
        }
        #[differentiable]
        impl Field for f64 {
            fn zero() -> f64 {
                0.0
            }
            fn lift(x: f64) -> f64 {
                x
            }
        }
        #[differentiable]
        pub trait Vector: Clone + Add<Output = Self> + Mul<f64, Output = Self> {}
        #[differentiable]
        impl<T> Vector for T where T: Clone + Add<Output = T> + Mul<f64, Output = T> {}
    }
    use algebra::{Field as F, Vector};

    #[derive(Clone, Copy, Debug, Differentiable)]
    struct C<T: F> {
        re: T,
        im: T,
    }

    #[differentiable]
    impl<T: F> Add for C<T> {
        type Output = Self;
        fn add(self, o: Self) -> Self {
            C { re: self.re + o.re, im: self.im + o.im }
        }
    }

    #[differentiable]
    impl<T: F> Mul<f64> for C<T> {
        type Output = Self;
        fn mul(self, k: f64) -> Self {
            C { re: self.re * T::lift(k), im: self.im * T::lift(k) }
        }
    }

    #[differentiable]
    trait Size {
        type Out;
        fn size(&self) -> Self::Out;
    }

    #[differentiable]
    impl<T: algebra::Field> Size for C<T> {
        type Out = T;
        fn size(&self) -> T {
            self.re.abs() * self.re + dot(&[self.im], &[self.re])
        }
    }

    #[differentiable]
    fn dot<T>(a: &[T], b: &[T]) -> T
    where
        T: F,
    {
        a.iter().zip(b).fold(T::zero(), |s, (&p, &q)| s + p * q)
    }

    #[differentiable]
    fn rk2<V: Vector>(y: V, h: f64, f: impl Fn(&V) -> V) -> V {
        let k = f(&(y.clone() + f(&y) * (h / 2.0)));
        y + k * h
    }

    #[derive(Differentiable)]
    struct Holder<T>(T);

    #[differentiable]
    impl<T> Holder<T> {
        fn cube(&self) -> T
        where
            T: F,
        {
            self.0 * self.0 * self.0
        }
    }

    #[differentiable]
    fn both(a: impl F) -> bool {
        a * a > a
    }

    #[differentiable]
    fn supertraits_elsewhere(x: &[f64]) -> f64 {
        let c = rk2(C { re: x[0], im: x[1] }, x[0], |c| C { re: c.im, im: -c.re });
        c.size()
            + rk2(x[0], x[1], |y| y * y)
            + Holder(x[0]).cube()
            + if both(x[0]) { 1.0 } else { 2.0 }
    }

    crate::common::check!(supertraits_elsewhere);
}

mod bounded_trait_parameters {
    use ad::prelude::*;
    use std::ops::*;

    #[differentiable]
    trait Space:
        Sized
        + Copy
        + Add<Output = Self>
        + Mul<Self::Scalar, Output = Self>
        + Div<f32, Output = Self>
    {
        type Scalar: Copy + Into<f64>;
    }

    #[differentiable]
    impl Space for f32 {
        type Scalar = f32;
    }

    #[differentiable]
    trait Model<S: Copy + Mul<Output = S>> {
        fn at(&self, s: S) -> S;
        fn sq(&self, s: S) -> S {
            self.at(s) * s
        }
    }

    #[differentiable]
    impl Model<f64> for f64 {
        fn at(&self, s: f64) -> f64 {
            self * s
        }
    }

    #[differentiable]
    fn bounded_trait_parameters(x: &[f64]) -> f64 {
        x[0].sq(x[1])
    }

    crate::common::check!(bounded_trait_parameters);
}

mod single_methods {
    use ad::prelude::*;

    #[derive(Clone, Copy, Differentiable)]
    struct P<T> {
        a: T,
        b: f64,
    }
    /// The header is found past attributes.
    impl<T> P<T>
    where
        T: Copy + std::ops::Mul<f64, Output = T>,
    {
        #[differentiable]
        fn new(a: T, b: f64) -> Self {
            Self { a, b: b * b }
        }
        #[differentiable]
        pub fn product(&self) -> T {
            self.a * self.b
        }
    }

    #[derive(Differentiable)]
    struct Q(f64);
    impl Q {
        #[differentiable]
        fn half(x: f64) -> f64 {
            x / 2.0
        }
        #[inactive]
        fn fixed(&self) -> f64 {
            2.0
        }
        fn plain(&self) -> bool {
            #[differentiable]
            fn inner(x: f64) -> f64 {
                x
            }
            inner(self.0) > 0.0
        }
        #[differentiable]
        fn grow(&mut self, k: f64) {
            self.0 *= Self::half(k) * self.fixed();
        }
    }

    #[differentiable]
    fn single_methods(x: &[f64]) -> f64 {
        let mut q = Q(x[0]);
        q.grow(x[1]);
        if q.plain() {
            q.grow(x[0])
        }
        P::new(x[0], x[1]).product() + q.0
    }

    crate::common::check!(single_methods);
}

mod slices {
    use ad::prelude::*;

    #[differentiable]
    trait Stats {
        fn mean(&self) -> f64;
        fn scale(&mut self, k: f64);
    }

    #[differentiable]
    impl Stats for [f64] {
        fn mean(&self) -> f64 {
            self.iter().sum::<f64>() / self.len() as f64
        }
        fn scale(&mut self, k: f64) {
            let m = self.mean();
            for v in self {
                *v *= k * m;
            }
        }
    }

    #[differentiable]
    trait Weigh {
        fn weigh(&self, k: f64) -> f64;
    }

    #[differentiable]
    impl Weigh for str {
        fn weigh(&self, k: f64) -> f64 {
            k * k * self.len() as f64
        }
    }

    #[differentiable]
    impl Weigh for Vec<f64> {
        fn weigh(&self, k: f64) -> f64 {
            k * self[0]
        }
    }

    #[differentiable]
    trait Head {
        fn head(self) -> f64;
    }

    #[differentiable]
    impl<T: Weigh> Head for &[T] {
        fn head(self) -> f64 {
            self[0].weigh(2.0)
        }
    }

    #[derive(Differentiable)]
    struct W(Vec<f64>);

    #[differentiable]
    impl AsRef<[f64]> for W {
        fn as_ref(&self) -> &[f64] {
            &self.0
        }
    }

    #[differentiable]
    fn first(v: impl AsRef<[f64]>) -> f64 {
        v.as_ref()[0].sin()
    }

    #[differentiable]
    fn bump<V: AsMut<[f64]> + AsRef<[f64]> + ?Sized>(v: &mut V) {
        let k = v.as_ref()[1];
        v.as_mut()[0] *= k;
    }

    #[differentiable]
    fn rows<R: AsRef<[f64]>>(rows: &[R]) -> f64 {
        rows.iter().map(|r| r.as_ref()[1].powi(2)).sum()
    }

    #[differentiable]
    fn slices(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        v.scale(x[0]);
        bump(&mut v);
        let nested = [v.clone()];
        v.mean()
            + x.mean()
            + [x[0], 2.0].mean()
            + x[1..].mean()
            + "ab".weigh(x[1])
            + v.weigh(x[0])
            + nested.as_slice().head()
            + first(&v)
            + first(x)
            + first([x[1]])
            + first(W(v.clone()))
            + first(&[1.0])
            + rows(&nested)
            + <[f64] as Stats>::mean(x)
    }

    crate::common::check!(slices);
}

mod hidden_lifetimes_and_callbacks {
    use ad::prelude::*;

    #[derive(Differentiable)]
    struct Row<'a> {
        values: &'a [f64],
    }

    #[differentiable]
    trait Method {
        fn read(&self, rows: &[Row], #[ad(skip)] i: usize) -> f64;
        fn step(&self, f: &dyn Fn(f64, f64) -> f64, y: f64) -> f64 {
            f(y, y)
        }
        fn each(&self, f: &mut dyn FnMut(f64) -> f64) -> f64 {
            f(1.0) + f(2.0)
        }
    }

    #[derive(Differentiable)]
    struct Euler(f64);

    #[differentiable]
    impl Method for Euler {
        fn read(&self, rows: &[Row], #[ad(skip)] i: usize) -> f64 {
            self.0 * rows[0].values[i]
        }
        fn step(&self, f: &dyn Fn(f64, f64) -> f64, y: f64) -> f64 {
            y + self.0 * f(self.0, y)
        }
    }

    #[differentiable]
    fn apply(f: impl Fn(&Row) -> f64, row: Row, more: Vec<Row>, last: Option<&mut Row>) -> f64 {
        f(&row) * f(&more[0]) * last.map_or(1.0, |r| r.values[1])
    }

    #[differentiable]
    fn hidden_lifetimes_and_callbacks(x: &[f64]) -> f64 {
        let m: Box<dyn Method> = Box::new(Euler(x[0]));
        let mut t = x[0];
        m.read(&[Row { values: x }], 1)
            + m.step(&|t, y| t * y * x[1], x[1])
            + m.each(&mut |v| {
                t *= v * x[1];
                t
            })
            + apply(
                |r| r.values[0],
                Row { values: x },
                vec![Row { values: &x[1..] }],
                Some(&mut Row { values: x }),
            )
    }

    crate::common::check!(hidden_lifetimes_and_callbacks);
}

mod restated_bound_and_bit_operators {
    use ad::prelude::*;
    use std::ops::*;

    #[differentiable]
    trait Space: Copy + Add<Output = Self> + Mul<Self::Scalar, Output = Self> {
        type Scalar: Copy;
    }

    #[differentiable]
    impl Space for f64 {
        type Scalar = f64;
    }

    #[differentiable]
    fn ax<V>(v: V, s: V::Scalar) -> V
    where
        V: Space + Mul<V::Scalar, Output = V>,
    {
        v * s + v * s
    }

    #[derive(Clone, Copy, Differentiable)]
    struct P(f64);

    #[differentiable]
    impl Not for P {
        type Output = P;
        fn not(self) -> P {
            P(1.0 - self.0)
        }
    }

    #[differentiable]
    impl BitAnd for P {
        type Output = P;
        fn bitand(self, o: P) -> P {
            P(self.0 * o.0)
        }
    }

    #[differentiable]
    fn restated_bound_and_bit_operators(x: &[f64]) -> f64 {
        ax(x[0], x[1]) + P(x[0]).not().bitand(P(x[1])).0
    }

    crate::common::check!(restated_bound_and_bit_operators);
}

mod generic_impls_of_copy_traits {
    use ad::prelude::*;
    use std::ops::*;
    trait Named {
        fn name(&self) -> &'static str {
            "n"
        }
    }
    impl Named for f64 {}
    trait Tag {}
    struct Metres;
    impl Tag for Metres {}

    #[derive(Differentiable)]
    struct Q<U: Tag>(f64, std::marker::PhantomData<U>);

    #[differentiable]
    trait Shape: Clone + std::fmt::Debug {
        fn area(&self) -> f64;
    }

    #[differentiable]
    trait Light: Copy {
        fn glow(self) -> f64;
        fn twice(self) -> f64 {
            self.glow() * self.glow()
        }
    }

    #[differentiable]
    impl Light for f64 {
        fn glow(self) -> f64 {
            self
        }
    }

    #[differentiable]
    impl<T: Light> Light for &T {
        fn glow(self) -> f64 {
            (*self).glow()
        }
    }

    #[differentiable]
    impl<A: Light, B: Light> Light for (A, B) {
        fn glow(self) -> f64 {
            self.0.twice() * self.1.glow() + sum(&[self.0])
        }
    }

    #[differentiable]
    impl<T: Light, const N: usize> Light for [T; N] {
        fn glow(self) -> f64 {
            sum(&self)
        }
    }

    #[differentiable]
    impl<T: Light> Light for Option<T> {
        fn glow(self) -> f64 {
            match self {
                Some(t) => t.glow(),
                None => 0.0,
            }
        }
    }

    #[differentiable]
    fn sum<T: Light>(ts: &[T]) -> f64 {
        ts.iter().map(|t| t.glow()).sum()
    }

    #[differentiable]
    fn named<T: Named + Light>(t: T, #[ad(skip)] _u: impl Tag) -> f64 {
        t.glow() * t.glow()
    }

    #[differentiable]
    fn each<I: Iterator<Item = T>, T: Light>(i: I) -> f64 {
        i.map(|t| t.glow() * t.glow()).sum()
    }

    #[differentiable]
    fn refs<T>(a: &T) -> T
    where
        T: Light,
        for<'a> &'a T: Mul<&'a T, Output = T>,
    {
        a * a
    }

    #[differentiable]
    trait Conv: From<f64> + Into<f64> + Copy + From<i32> + AddAssign + std::iter::Product {
        fn up(self) -> Self {
            let mut s = self;
            s += Self::from(1.0);
            s
        }
    }

    #[differentiable]
    impl Conv for f64 {}

    #[differentiable]
    fn lit<T: Conv + Mul<f64, Output = T>>(t: T) -> T {
        t.up() * 2.0
    }

    #[differentiable]
    fn generic_impls_of_copy_traits(x: &[f64]) -> f64 {
        (x[0], [Some(x[1]), None]).twice()
            + named(x[0], Metres)
            + each(x.iter())
            + refs(&x[1])
            + lit(x[0])
    }

    crate::common::check!(generic_impls_of_copy_traits);
}
