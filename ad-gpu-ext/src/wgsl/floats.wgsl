// The operators and methods of `f32`. WGSL leaves a built-in function open outside its domain, and
// lets it be far less accurate than Rust's near its zeros.

const PI = 3.14159265358979;

const LN_2 = 0.693147180559945;

// A constant expression may not be infinite or NaN, but a call may.
fn from_bits(bits: u32) -> f32 { return bitcast<f32>(bits); }

fn infinity() -> f32 { return from_bits(0x7f800000u); }

fn not_a_number() -> f32 { return from_bits(0x7fc00000u); }

// A driver may assume that there is no NaN, so the tests look at the bits.
fn size_bits(x: f32) -> u32 { return bitcast<u32>(x) & 0x7fffffffu; }

fn is_nan(x: f32) -> bool { return size_bits(x) > 0x7f800000u; }

fn is_infinite(x: f32) -> bool { return size_bits(x) == 0x7f800000u; }

fn is_finite(x: f32) -> bool { return size_bits(x) < 0x7f800000u; }

fn is_sign_negative(x: f32) -> bool { return bitcast<i32>(x) < 0; }

fn is_sign_positive(x: f32) -> bool { return !is_sign_negative(x); }

fn are_ordered(a: f32, b: f32) -> bool { return !(is_nan(a) | is_nan(b)); }

// The product of the chain rule, in which a zero wins over an infinity and a NaN.
fn times(a: f32, b: f32) -> f32 {
    return select(a * b, 0.0, (size_bits(a) == 0u) | (size_bits(b) == 0u));
}

// Operators.

fn neg_f32(a: f32) -> f32 { return from_bits(bitcast<u32>(a) ^ 0x80000000u); }

fn add_f32(a: f32, b: f32) -> f32 { return a + b; }

fn sub_f32(a: f32, b: f32) -> f32 { return a - b; }

fn mul_f32(a: f32, b: f32) -> f32 { return a * b; }

fn div_f32(a: f32, b: f32) -> f32 { return a / b; }

fn scale_bits(x: f32) -> u32 { return max(size_bits(x) >> 23u, 1u); }

fn digit_bits(x: f32) -> u32 { return size_bits(x) - ((scale_bits(x) - 1u) << 23u); }

// WGSL's `%` rounds the quotient. This is exact: long division, eight bits at a time.
fn rem_f32(a: f32, b: f32) -> f32 {
    if !is_finite(a) | is_nan(b) | (size_bits(b) == 0u) { return not_a_number(); }
    if size_bits(a) < size_bits(b) { return a; }
    var rest = digit_bits(a) % digit_bits(b);
    for (var left = scale_bits(a) - scale_bits(b); left > 0u; left -= min(left, 8u)) {
        rest = (rest << min(left, 8u)) % digit_bits(b);
    }
    let fraction = from_bits(bitcast<u32>(f32(rest)) - select(23u << 23u, 0u, rest == 0u));
    return copysign_f32(fraction * from_bits(scale_bits(b) << 23u), a);
}

fn neg_dual(a: vec2f) -> vec2f { return vec2f(neg_f32(a.x), -a.y); }

fn add_dual(a: vec2f, b: vec2f) -> vec2f { return a + b; }

fn sub_dual(a: vec2f, b: vec2f) -> vec2f { return a - b; }

fn mul_dual(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(a.x * b.x, times(b.x, a.y) + times(a.x, b.y));
}

fn div_dual(a: vec2f, b: vec2f) -> vec2f {
    let y = a.x / b.x;
    return vec2f(y, times(1.0 / b.x, a.y) - times(y / b.x, b.y));
}

fn rem_dual(a: vec2f, b: vec2f) -> vec2f {
    let y = rem_f32(a.x, b.x);
    return vec2f(y, a.y - times(round((a.x - y) / b.x), b.y));
}

// Rounding and remainders.

fn floor_f32(x: f32) -> f32 { return floor(x); }

fn ceil_f32(x: f32) -> f32 { return ceil(x); }

fn trunc_f32(x: f32) -> f32 { return trunc(x); }

fn round_ties_even_f32(x: f32) -> f32 { return round(x); }

fn round_f32(x: f32) -> f32 {
    if size_bits(x) >= 0x4b000000u { return x; }
    let whole = trunc(abs(x));
    return copysign_f32(whole + f32(abs(x) - whole >= 0.5), x);
}

fn fract_f32(x: f32) -> f32 { return select(not_a_number(), x - trunc(x), is_finite(x)); }

fn div_euclid_f32(a: f32, b: f32) -> f32 {
    let rest = rem_f32(a, b);
    return trunc(a / b) - select(0.0, signum_f32(b), !is_nan(rest) & (rest < 0.0));
}

fn rem_euclid_f32(a: f32, b: f32) -> f32 {
    let rest = rem_f32(a, b);
    return select(rest, rest + abs(b), rest < 0.0);
}

// Signs and selection.

fn abs_f32(x: f32) -> f32 { return from_bits(size_bits(x)); }

fn copysign_f32(x: f32, other: f32) -> f32 {
    return from_bits(size_bits(x) | (bitcast<u32>(other) & 0x80000000u));
}

fn signum_f32(x: f32) -> f32 { return select(copysign_f32(1.0, x), x, is_nan(x)); }

fn max_f32(a: f32, b: f32) -> f32 { return select(a, b, is_nan(a) | (!is_nan(b) & (b > a))); }

fn min_f32(a: f32, b: f32) -> f32 { return select(a, b, is_nan(a) | (!is_nan(b) & (b < a))); }

fn clamp_f32(x: f32, low: f32, high: f32) -> f32 {
    if !are_ordered(low, high) | (low > high) { fault(BAD_CLAMP); }
    return select(min(max(x, low), high), x, is_nan(x));
}

// Arithmetic, powers and roots.

fn mul_add_f32(x: f32, a: f32, b: f32) -> f32 { return fma(x, a, b); }

fn midpoint_f32(a: f32, b: f32) -> f32 { return 0.5 * a + 0.5 * b; }

fn to_degrees_f32(x: f32) -> f32 { return x * (180.0 / PI); }

fn to_radians_f32(x: f32) -> f32 { return x * (PI / 180.0); }

fn recip_f32(x: f32) -> f32 { return 1.0 / x; }

fn sqrt_f32(x: f32) -> f32 {
    return select(select(x, sqrt(x), is_finite(x)), not_a_number(), x < 0.0);
}

fn cbrt_f32(x: f32) -> f32 {
    if !is_finite(x) | (x == 0.0) { return x; }
    let guess = exp2(log2(abs(x)) / 3.0);
    return copysign_f32((2.0 * guess + abs(x) / (guess * guess)) / 3.0, x);
}

fn hypot_f32(a: f32, b: f32) -> f32 {
    if is_infinite(a) | is_infinite(b) { return infinity(); }
    if !are_ordered(a, b) { return not_a_number(); }
    let larger = max(abs(a), abs(b));
    let ratio = min(abs(a), abs(b)) / larger;
    return select(larger * sqrt(1.0 + ratio * ratio), 0.0, larger == 0.0);
}

fn powi_f32(x: f32, n: f32) -> f32 {
    var product = 1.0;
    var square = x;
    for (var left = u32(abs(n)); left > 0u; left >>= 1u) {
        if (left & 1u) == 1u { product *= square; }
        square *= square;
    }
    return select(product, 1.0 / product, n < 0.0);
}

fn powf_f32(x: f32, n: f32) -> f32 {
    if (size_bits(n) == 0u) | (!is_nan(x) & (x == 1.0)) { return 1.0; }
    let is_whole = trunc(n) == n;
    if !are_ordered(x, n) | (is_finite(x) & (x < 0.0) & !is_whole) { return not_a_number(); }
    let size = exp_f32(times(n, ln_f32(abs(x))));
    let is_odd = is_whole & (trunc(0.5 * n) != 0.5 * n);
    return select(size, copysign_f32(size, x), is_odd);
}

// Exponentials and logarithms.

fn exp2_f32(x: f32) -> f32 {
    let inside = select(exp2(x), 0.0, x < -150.0);
    return select(select(inside, infinity(), x >= 128.0), x, is_nan(x));
}

fn exp_f32(x: f32) -> f32 { return exp2_f32(x * (1.0 / LN_2)); }

fn exp_m1_f32(x: f32) -> f32 {
    let tail = 1.0 + x / 5.0 * (1.0 + x / 6.0 * (1.0 + x / 7.0));
    let series = x * (1.0 + x / 2.0 * (1.0 + x / 3.0 * (1.0 + x / 4.0 * tail)));
    return select(exp_f32(x) - 1.0, series, abs(x) < 0.3);
}

// ln(1 + z), from the series of atanh.
fn ln_near_one(z: f32) -> f32 {
    let s = z / (2.0 + z);
    let q = s * s;
    return 2.0 * s * (1.0 + q * (1.0 / 3.0 + q * (1.0 / 5.0 + q * (1.0 / 7.0 + q / 9.0))));
}

fn ln_f32(x: f32) -> f32 {
    if is_nan(x) | (x < 0.0) { return not_a_number(); }
    if x == 0.0 { return neg_f32(infinity()); }
    if is_infinite(x) { return x; }
    return select(log(x), ln_near_one(x - 1.0), abs(x - 1.0) < 0.25);
}

fn ln_1p_f32(x: f32) -> f32 { return select(ln_f32(1.0 + x), ln_near_one(x), abs(x) < 0.25); }

fn log2_f32(x: f32) -> f32 {
    // A power of two has a whole logarithm, which `floor` must see.
    let is_power = ((bitcast<u32>(x) & 0x807fffffu) == 0u) & is_finite(x) & (x != 0.0);
    return select(ln_f32(x) * (1.0 / LN_2), f32(scale_bits(x)) - 127.0, is_power);
}

fn log10_f32(x: f32) -> f32 { return ln_f32(x) * 0.434294481903252; }

fn log_f32(x: f32, base: f32) -> f32 { return ln_f32(x) / ln_f32(base); }

// Circular and hyperbolic functions.

// An equal angle that is small. Of its product with 1 / 2π, only the fraction is formed. A table
// or a branch here would cost a software adapter several times as much as the sine.
fn small_angle(x: f32) -> f32 {
    let start = (size_bits(x) >> 23u) - 118u;
    // The binary digits of 1 / 2π, after a word of zeros, from the word that `start` is in.
    var digits = vec4u(0u, 0x28be60dbu, 0x9391054au, 0x7f09d5f4u);
    digits = select(digits, vec4u(digits.zw, 0x7d4d3770u, 0x36d8a566u), (start & 64u) != 0u);
    digits = select(digits, vec4u(0x7d4d3770u, 0x36d8a566u, 0x4f10e410u, 0u), start >= 128u);
    let three = select(digits.xyz, digits.yzw, (start & 32u) != 0u);
    let shift = vec2u(start & 31u);
    let window = (three.xy << shift) | ((three.yz >> vec2u(1u)) >> (31u - shift));
    let whole = (size_bits(x) & 0x7fffffu) | 0x800000u;
    let turn = whole * window.x + u32(i32(f32(i32(whole)) * f32(i32(window.y >> 8u)) / 16777216.0));
    let angle = f32(i32(turn)) * copysign_f32(PI / 2147483648.0, x);
    return select(angle, x, size_bits(x) < 0x43800000u);
}

fn sin_f32(x: f32) -> f32 {
    let y = select(sin(small_angle(x)), x - x * x * x / 6.0, abs(x) < 0.03);
    return select(not_a_number(), y, is_finite(x));
}

fn cos_f32(x: f32) -> f32 { return select(not_a_number(), cos(small_angle(x)), is_finite(x)); }

fn tan_f32(x: f32) -> f32 { return sin_f32(x) / cos_f32(x); }

// Two identities bring the argument under tan(π / 8), where the series is short.
fn atan_f32(x: f32) -> f32 {
    var t = abs(x);
    var start = 0.0;
    if t > 2.4142135 {
        t = -1.0 / t;
        start = PI / 2.0;
    } else if t > 0.41421356 {
        t = (t - 1.0) / (t + 1.0);
        start = PI / 4.0;
    }
    let q = t * t;
    let tail = 1.0 / 9.0 - q * (1.0 / 11.0 - q * (1.0 / 13.0 - q / 15.0));
    let series = t * (1.0 - q * (1.0 / 3.0 - q * (1.0 / 5.0 - q * (1.0 / 7.0 - q * tail))));
    return copysign_f32(start + series, x);
}

fn atan2_f32(y: f32, x: f32) -> f32 {
    if !are_ordered(y, x) { return not_a_number(); }
    var angle = atan_f32(abs(y) / abs(x));
    if is_infinite(y) & is_infinite(x) { angle = PI / 4.0; }
    if x == 0.0 { angle = PI / 2.0; }
    if y == 0.0 { angle = 0.0; }
    return copysign_f32(select(angle, PI - angle, is_sign_negative(x)), y);
}

fn asin_f32(x: f32) -> f32 { return atan2_f32(x, sqrt_f32((1.0 - x) * (1.0 + x))); }

fn acos_f32(x: f32) -> f32 { return atan2_f32(sqrt_f32((1.0 - x) * (1.0 + x)), x); }

fn cosh_f32(x: f32) -> f32 {
    let half = exp_f32(abs(x) - LN_2);
    return half + 0.25 / half;
}

fn sinh_f32(x: f32) -> f32 {
    let e = exp_m1_f32(abs(x));
    return copysign_f32(select(0.5 * (e + e / (e + 1.0)), cosh_f32(x), abs(x) > 10.0), x);
}

fn tanh_f32(x: f32) -> f32 {
    let e = exp_m1_f32(2.0 * abs(x));
    return copysign_f32(select(e / (e + 2.0), 1.0, abs(x) > 10.0), x);
}

fn asinh_f32(x: f32) -> f32 {
    let a = abs(x);
    let near = ln_1p_f32(a + a * a / (1.0 + sqrt(1.0 + a * a)));
    return copysign_f32(select(near, ln_f32(a) + LN_2, a > 1e9), x);
}

fn acosh_f32(x: f32) -> f32 {
    let t = x - 1.0;
    let y = select(ln_1p_f32(t + sqrt(t * (x + 1.0))), ln_f32(x) + LN_2, x > 1e9);
    return select(y, not_a_number(), x < 1.0);
}

fn atanh_f32(x: f32) -> f32 {
    let a = abs(x);
    let y = select(0.5 * ln_1p_f32(2.0 * a / (1.0 - a)), infinity(), a == 1.0);
    return select(copysign_f32(y, x), not_a_number(), a > 1.0);
}
