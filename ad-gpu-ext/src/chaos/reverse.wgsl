// Input 1 is the seed. Output 0 has each particle's share of each parameter's cotangent, and
// output 1 the states on its way.

fn add_share(parameter: u32, i: u32, term: f32) {
    let at = parameter * fixed(1u) + i;
    put0(at, bitcast<f32>(out0[at]) + term);
}

fn kept(turn: u32, k: u32, i: u32) -> u32 { return (turn * 5u + k) * fixed(1u) + i; }

// Adds what the point in state `s` gives to the image.
fn with_image(s: State, before: State) -> State {
    var d = before;
    var spot = spot_of(s[0], s[1]);
    if !spot.is_seen { return d; }
    for (var k = 0; k < 9; k++) {
        let at = pixel_of(spot, k % 3, k / 3);
        if at == OUTSIDE { continue; }
        let seed = vec4f(in1(at), in1(at + 1u), in1(at + 2u), in1(at + 3u));
        let weights = vec2f(spot.weights[k % 3].x, spot.weights[k / 3].y);
        let of_weight = times(seed.x, s[2]) + times(seed.y, s[3]) + times(seed.z, s[4]) + seed.w;
        d[0] += times(of_weight, spot.slopes[k % 3].x * weights.y);
        d[1] += times(of_weight, spot.slopes[k / 3].y * weights.x);
        d[2] += times(seed.x, weights.x * weights.y);
        d[3] += times(seed.y, weights.x * weights.y);
        d[4] += times(seed.z, weights.x * weights.y);
    }
    return d;
}

fn run(i: u32) {
    var s = State(first_point(i).x, first_point(i).y, 1.0, 1.0, 1.0);
    for (var turn = 0u; turn < word(7u); turn++) {
        for (var k = 0u; k < 5u; k++) { put1(kept(turn, k, i), s[k]); }
        s = advance(s, key_of(i, turn));
    }
    var d = State();
    for (var left = word(7u); left > 0u; left--) {
        let turn = left - 1u;
        if turn >= word(6u) { d = with_image(s, d); }
        for (var k = 0u; k < 5u; k++) { s[k] = bitcast<f32>(out1[kept(turn, k, i)]); }
        d = retreat(s, d, key_of(i, turn), i);
    }
}
