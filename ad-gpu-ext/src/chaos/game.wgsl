// What every mode of a render shares. The words are: the width and the height; the offset and the
// scale from a point to a pixel, for x and for y; the warm-up steps and all steps; the seed; the
// first particle of this dispatch; and the largest number that one point may add.

fn hash(input: u32) -> u32 {
    var x = input * 0x9e3779b1u + 0x7f4a7c15u;
    x = (x ^ (x >> 16u)) * 0x85ebca6bu;
    x = (x ^ (x >> 13u)) * 0xc2b2ae35u;
    return x ^ (x >> 16u);
}

fn key_of(i: u32, turn: u32) -> u32 {
    return hash(hash(hash(word(8u)) ^ (word(9u) + i)) + hash(turn));
}

fn first_point(i: u32) -> vec2f {
    let key = key_of(i, 0xffffffffu);
    return vec2f(vec2u(key >> 16u, key & 0xffffu)) / 32768.0 - 1.0;
}

fn to_pixels() -> vec2f { return bitcast<vec2f>(vec2u(word(3u), word(5u))); }

// A point is spread over 3 by 3 pixels by a quadratic B-spline, whose slope is continuous.
struct Spot {
    is_seen: bool,
    corner: vec2i,
    weights: array<vec2f, 3>,
    // With respect to the point.
    slopes: array<vec2f, 3>,
}

fn spot_of(x: f32, y: f32) -> Spot {
    let at = (vec2f(x, y) - bitcast<vec2f>(vec2u(word(2u), word(4u)))) * to_pixels();
    let is_near = all(at > vec2f(-1.0)) && all(at < vec2f(vec2u(word(0u), word(1u))) + 1.0);
    let t = at - floor(at);
    let u = 1.0 - t;
    return Spot(
        is_finite(x) && is_finite(y) && is_near,
        vec2i(floor(at)) - 1,
        array(0.5 * u * u, 0.5 + t * u, 0.5 * t * t),
        array(-u * to_pixels(), (u - t) * to_pixels(), t * to_pixels()),
    );
}

const OUTSIDE = 0xffffffffu;

// The position of the first number of one of its pixels.
fn pixel_of(spot: Spot, column: i32, row: i32) -> u32 {
    let at = vec2u(spot.corner + vec2i(column, row));
    return select(OUTSIDE, (at.y * word(0u) + at.x) * 4u, at.x < word(0u) && at.y < word(1u));
}

