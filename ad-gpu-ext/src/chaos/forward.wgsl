fn run(i: u32) {
    let white = vec2f(1.0, 0.0);
    var s = State(vec2f(first_point(i).x, 0.0), vec2f(first_point(i).y, 0.0), white, white, white);
    for (var turn = 0u; turn < word(7u); turn++) {
        s = advance(s, key_of(i, turn));
        var spot = spot_of(s[0].x, s[1].x);
        if turn < word(6u) || !spot.is_seen { continue; }
        for (var k = 0; k < 9; k++) {
            let weights = vec2f(spot.weights[k % 3].x, spot.weights[k / 3].y);
            let slopes = vec2f(spot.slopes[k % 3].x, spot.slopes[k / 3].y) * weights.yx;
            let moved = dot(slopes, vec2f(s[0].y, s[1].y)) * vec4f(s[2].x, s[3].x, s[4].x, 1.0);
            let tinted = weights.x * weights.y * vec4f(s[2].y, s[3].y, s[4].y, 0.0);
            deposit(pixel_of(spot, k % 3, k / 3), moved + tinted);
        }
    }
}
