// Sums are integers of two words, with 24 bits after the point. So they lose nothing as they grow,
// do not depend on the order of the threads, and need no atomics on floats.
fn deposit_one(at: u32, x: f32) {
    if is_nan(x) | (abs(x) > bitcast<f32>(word(10u))) {
        fault(TOO_BRIGHT);
        return;
    }
    let whole = floor(abs(x) / 256.0);
    var low = u32(round((abs(x) - whole * 256.0) * 16777216.0));
    var high = u32(whole);
    if x < 0.0 {
        high = ~high + u32(low == 0u);
        low = 0u - low;
    }
    high += u32(atomicAdd(&out0[2u * at], low) > ~low);
    if high != 0u { atomicAdd(&out0[2u * at + 1u], high); }
}

fn deposit(at: u32, x: vec4f) {
    if at == OUTSIDE { return; }
    deposit_one(at, x.x);
    deposit_one(at + 1u, x.y);
    deposit_one(at + 2u, x.z);
    deposit_one(at + 3u, x.w);
}

