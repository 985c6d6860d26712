// For each integer type in turn.

fn min_INT(a: INT, b: INT) -> INT { return min(a, b); }

fn max_INT(a: INT, b: INT) -> INT { return max(a, b); }

fn clamp_INT(a: INT, low: INT, high: INT) -> INT {
    if low > high { fault(BAD_CLAMP); }
    return min(max(a, low), high);
}

fn shift_INT(bits: INT) -> u32 {
    if u32(bits) >= 32u { fault(OVERFLOW); }
    return u32(bits);
}

fn shr_INT(a: INT, bits: u32) -> INT { return a >> bits; }
