// What differs between the integer types, and the casts.

fn fault(code: u32) { atomicMax(&watch[fixed(2u)], code); }

fn below(index: u32, len: u32) -> u32 {
    if index >= len { fault(OUT_OF_RANGE); }
    return min(index, len - 1u);
}

fn nonzero_step(size: u32) -> u32 {
    if size == 0u { fault(ZERO_STEP); }
    return max(size, 1u);
}

// Some targets take a signed overflow to be impossible, so these work on the bits.
fn wrapping_add_i32(a: i32, b: i32) -> i32 { return i32(u32(a) + u32(b)); }

fn wrapping_sub_i32(a: i32, b: i32) -> i32 { return i32(u32(a) - u32(b)); }

fn wrapping_mul_i32(a: i32, b: i32) -> i32 { return i32(u32(a) * u32(b)); }

fn magnitude(a: i32) -> u32 { return select(u32(a), 0u - u32(a), a < 0); }

fn add_i32(a: i32, b: i32) -> i32 {
    let sum = wrapping_add_i32(a, b);
    if ((a ^ sum) & (b ^ sum)) < 0 { fault(OVERFLOW); }
    return sum;
}

fn sub_i32(a: i32, b: i32) -> i32 {
    let difference = wrapping_sub_i32(a, b);
    if ((a ^ b) & (a ^ difference)) < 0 { fault(OVERFLOW); }
    return difference;
}

fn signed_as(size: u32, is_negative: bool) -> i32 {
    if size > 0x7fffffffu + u32(is_negative) { fault(OVERFLOW); }
    return i32(select(size, 0u - size, is_negative));
}

fn mul_i32(a: i32, b: i32) -> i32 {
    return signed_as(mul_u32(magnitude(a), magnitude(b)), (a ^ b) < 0);
}

fn div_i32(a: i32, b: i32) -> i32 {
    return signed_as(div_u32(magnitude(a), magnitude(b)), (a ^ b) < 0);
}

fn rem_i32(a: i32, b: i32) -> i32 {
    return wrapping_sub_i32(a, wrapping_mul_i32(div_i32(a, b), b));
}

fn div_euclid_i32(a: i32, b: i32) -> i32 {
    return div_i32(a, b) - select(0, sign(b), rem_i32(a, b) < 0);
}

fn rem_euclid_i32(a: i32, b: i32) -> i32 {
    let rest = rem_i32(a, b);
    return select(rest, i32(u32(rest) + magnitude(b)), rest < 0);
}

fn abs_i32(a: i32) -> i32 { return signed_as(magnitude(a), false); }

fn signum_i32(a: i32) -> i32 { return sign(a); }

fn midpoint_i32(a: i32, b: i32) -> i32 {
    let down = (a & b) + ((a ^ b) >> 1u);
    return down + (i32(down < 0) & (a ^ b));
}

fn not_i32(a: i32) -> i32 { return ~a; }

fn shl_i32(a: i32, bits: u32) -> i32 { return i32(u32(a) << bits); }

fn wrapping_add_u32(a: u32, b: u32) -> u32 { return a + b; }

fn wrapping_sub_u32(a: u32, b: u32) -> u32 { return a - b; }

fn wrapping_mul_u32(a: u32, b: u32) -> u32 { return a * b; }

fn not_u32(a: u32) -> u32 { return ~a; }

fn shl_u32(a: u32, bits: u32) -> u32 { return a << bits; }

// A `usize` would not wrap where 32 bits do.
fn wrapping_add_usize(a: u32, b: u32) -> u32 { return add_usize(a, b); }

fn wrapping_sub_usize(a: u32, b: u32) -> u32 { return sub_usize(a, b); }

fn wrapping_mul_usize(a: u32, b: u32) -> u32 { return mul_usize(a, b); }

fn not_usize(a: u32) -> u32 {
    fault(OVERFLOW);
    return ~a;
}

fn shl_usize(a: u32, bits: u32) -> u32 { return mul_usize(a, 1u << bits); }

fn u32_to_i32(a: u32) -> i32 { return i32(a); }

fn i32_to_u32(a: i32) -> u32 { return u32(a); }

fn i32_to_usize(a: i32) -> u32 {
    if a < 0 { fault(OVERFLOW); }
    return u32(a);
}

fn f32_to_i32(x: f32) -> i32 {
    if is_nan(x) { return 0; }
    if x >= 2147483648.0 { return 0x7fffffff; }
    return i32(max(x, -2147483648.0));
}

fn f32_to_u32(x: f32) -> u32 {
    if is_nan(x) { return 0u; }
    if x >= 4294967296.0 { return 0xffffffffu; }
    return u32(max(x, 0.0));
}

fn f32_to_usize(x: f32) -> u32 {
    if !is_nan(x) && x >= 4294967296.0 { fault(OVERFLOW); }
    return f32_to_u32(x);
}

// A larger one would be rounded, and could lose its parity.
fn exponent_to_f32(n: i32) -> f32 {
    if magnitude(n) > 0x1000000u { fault(OVERFLOW); }
    return f32(n);
}
