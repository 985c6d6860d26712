fn run(i: u32) {
    var s = State(first_point(i).x, first_point(i).y, 1.0, 1.0, 1.0);
    for (var turn = 0u; turn < word(7u); turn++) {
        s = advance(s, key_of(i, turn));
        var spot = spot_of(s[0], s[1]);
        if turn < word(6u) || !spot.is_seen { continue; }
        for (var k = 0; k < 9; k++) {
            let weight = spot.weights[k % 3].x * spot.weights[k / 3].y;
            deposit(pixel_of(spot, k % 3, k / 3), weight * vec4f(s[2], s[3], s[4], 1.0));
        }
    }
}
