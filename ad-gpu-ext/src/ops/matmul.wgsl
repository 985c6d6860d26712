// A workgroup of 8 by 8 threads computes 32 by 32 entries, 16 terms at a time.
// The words are: the rows, and the left strides of a row and of a term; the same for the columns;
// the range of terms; whether a zero wins; and the left and right strides of a matrix in a stack.

var<workgroup> left: array<vec4f, 128>;
var<workgroup> right: array<vec4f, 128>;
// The position of this workgroup's matrix in the stack.
var<private> layer: u32;

// One term of four rows. Past the last row it repeats that one, which is then not stored.
fn rows(first: u32, term: u32) -> vec4f {
    if term >= word(7u) { return vec4f(); }
    let start = layer * word(9u) + term * word(2u);
    let at = start + min(first + vec4u(0, 1, 2, 3), vec4u(word(0u) - 1u)) * word(1u);
    return vec4f(in0(at.x), in0(at.y), in0(at.z), in0(at.w));
}

fn columns(first: u32, term: u32) -> vec4f {
    if term >= word(7u) { return vec4f(); }
    let start = layer * word(10u) + term * word(5u);
    let at = start + min(first + vec4u(0, 1, 2, 3), vec4u(word(3u) - 1u)) * word(4u);
    return vec4f(in1(at.x), in1(at.y), in1(at.z), in1(at.w));
}

fn has_nan(x: vec4f) -> bool {
    return any((bitcast<vec4u>(x) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u));
}

fn each_times(a: f32, b: vec4f) -> vec4f {
    return vec4f(times(a, b.x), times(a, b.y), times(a, b.z), times(a, b.w));
}

fn store(row: u32, column: u32, sums: vec4f) {
    for (var j = 0u; j < 4u; j++) {
        if row < word(0u) && column + j < word(3u) {
            let at = (layer * word(0u) + row) * word(3u) + column + j;
            put0(at, sums[j] + select(0.0, bitcast<f32>(out0[at]), word(6u) > 0u));
        }
    }
}

fn run(group: u32, lane: u32) {
    let across = (word(3u) + 31u) / 32u;
    let down = (word(0u) + 31u) / 32u;
    layer = group / across / down;
    let corner = vec2u(group / across % down, group % across) * 32u;
    let own = vec2u(lane / 8u, lane % 8u);
    var sums = mat4x4f();
    for (var start = word(6u); start < word(7u); start += 16u) {
        left[lane] = rows(corner.x + own.y * 4u, start + own.x);
        left[lane + 64u] = rows(corner.x + own.y * 4u, start + own.x + 8u);
        right[lane] = columns(corner.y + own.y * 4u, start + own.x);
        right[lane + 64u] = columns(corner.y + own.y * 4u, start + own.x + 8u);
        workgroupBarrier();
        for (var term = 0u; term < 16u; term++) {
            let a = left[term * 8u + own.x];
            let b = right[term * 8u + own.y];
            sums += mat4x4f(a.x * b, a.y * b, a.z * b, a.w * b);
        }
        workgroupBarrier();
    }
    let first = corner + own * 4u;
    // A product in which zero should have won leaves a NaN, so the guards are paid for only then.
    if word(8u) == 1u && has_nan(sums[0] + sums[1] + sums[2] + sums[3]) {
        sums = mat4x4f();
        for (var term = word(6u); term < word(7u); term++) {
            let a = rows(first.x, term);
            let b = columns(first.y, term);
            sums += mat4x4f(
                each_times(a.x, b), each_times(a.y, b), each_times(a.z, b), each_times(a.w, b),
            );
        }
    }
    store(first.x, first.y, sums[0]);
    store(first.x + 1u, first.y, sums[1]);
    store(first.x + 2u, first.y, sums[2]);
    store(first.x + 3u, first.y, sums[3]);
}
