// For `u32` and for `usize`. What would be a panic in a debug build is a fault.

fn add_INT(a: u32, b: u32) -> u32 {
    if a + b < a { fault(OVERFLOW); }
    return a + b;
}

fn sub_INT(a: u32, b: u32) -> u32 {
    if b > a { fault(OVERFLOW); }
    return a - b;
}

fn mul_INT(a: u32, b: u32) -> u32 {
    if a != 0u && b > 0xffffffffu / a { fault(OVERFLOW); }
    return a * b;
}

fn div_INT(a: u32, b: u32) -> u32 {
    if b == 0u { fault(BY_ZERO); }
    return a / b;
}

fn rem_INT(a: u32, b: u32) -> u32 { return a - div_INT(a, b) * b; }

fn div_euclid_INT(a: u32, b: u32) -> u32 { return div_INT(a, b); }

fn rem_euclid_INT(a: u32, b: u32) -> u32 { return rem_INT(a, b); }

fn midpoint_INT(a: u32, b: u32) -> u32 { return (a & b) + ((a ^ b) >> 1u); }
