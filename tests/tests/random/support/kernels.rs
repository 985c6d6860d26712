//! The types and functions that random kernels use, in each precision.

macro_rules! helpers {
    ($module:ident, $real:ident) => {
        pub mod $module {
            use ad::prelude::*;

            #[derive(Clone, Differentiable)]
            pub struct Fields {
                pub a: Vec<$real>,
                pub b: Vec<$real>,
            }

            #[derive(Clone, Copy, Differentiable)]
            pub struct Duo {
                pub a: $real,
                pub b: $real,
            }

            #[differentiable]
            pub fn turned(x: &[f64], by: usize) -> Vec<$real> {
                (0..x.len()).map(|i| x[(i + by) % x.len()] as $real).collect()
            }

            #[differentiable]
            pub fn duos(p: &[$real]) -> Vec<Duo> {
                (0..p.len()).map(|i| Duo { a: p[i], b: p[i / 2] }).collect()
            }

            #[differentiable]
            pub fn pairs(p: &[$real]) -> Vec<[$real; 2]> {
                (0..p.len()).map(|i| [p[i], p[i / 2]]).collect()
            }

            #[inactive]
            fn weight(i: usize) -> $real {
                0.01 * (i % 13 + 1) as $real
            }

            #[differentiable]
            pub fn weigh(p: &[$real]) -> $real {
                (0..p.len()).map(|i| weight(i) * p[i]).sum()
            }

            #[differentiable]
            pub fn weigh_duos(d: &[Duo]) -> $real {
                (0..d.len()).map(|i| weight(i) * d[i].a * d[i].b).sum()
            }

            #[differentiable]
            pub fn weigh_pairs(z: &[[$real; 2]]) -> $real {
                (0..z.len()).map(|i| weight(i) * z[i][0] * z[i][1]).sum()
            }

            #[differentiable]
            pub fn mean(mut a: $real, b: $real) -> $real {
                a *= a;
                0.5 * (a + b)
            }

            #[differentiable]
            pub fn cross(a: &[$real], b: &[$real]) -> $real {
                0.5 * (a[0] * b[1] + a[a.len() - 1] * b[0])
            }

            #[differentiable]
            pub fn blend(a: &mut $real, b: $real) {
                *a = 0.2 + 0.7 * *a * b;
            }

            #[differentiable]
            pub fn stir(a: &mut [$real], b: $real) {
                a[0] = 0.2 + 0.7 * a[1] * b;
                a[1] *= 0.99;
            }
        }
    };
}

helpers!(of_f32, f32);
helpers!(of_f64, f64);
