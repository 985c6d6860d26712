//! Input data, made by integer arithmetic so that any language can reproduce it exactly.

const MODULUS: u64 = 1_000_003;

/// The first `len` numbers of a stream, in [0, 1).
pub fn unit(stream: u64, len: usize) -> Vec<f64> {
    (1..=len as u64)
        .map(|k| (7919 * k * k + 104_729 * k + 15_485_863 * stream * k) % MODULUS)
        .map(|residue| residue as f64 / MODULUS as f64)
        .collect()
}

/// The first `len` numbers of a stream, in [−`scale`, `scale`).
pub fn signed(stream: u64, len: usize, scale: f64) -> Vec<f64> {
    let numbers = unit(stream, len).into_iter();
    numbers.map(|r| scale * (2.0 * r - 1.0)).collect()
}

/// Ones where the stream is below a half, and zeros elsewhere.
pub fn bits(stream: u64, len: usize) -> Vec<f64> {
    let numbers = unit(stream, len).into_iter();
    numbers.map(|r| f64::from(r < 0.5)).collect()
}

/// A symmetric `n` × `n` matrix, made positive definite by adding `n` to its diagonal.
pub fn positive_definite(stream: u64, n: usize) -> Vec<f64> {
    let noise = signed(stream, n * n, 1.0);
    let mut matrix = vec![0.0; n * n];
    for i in 0..n {
        for j in 0..n {
            matrix[i * n + j] = (noise[i * n + j] + noise[j * n + i]) / 2.0;
        }
        matrix[i * n + i] += n as f64;
    }
    matrix
}

/// Strict lower triangles of order `d`, each packed column by column, packed again row by row.
pub fn repack_by_rows(lower: &[f64], d: usize) -> Vec<f64> {
    let places = (0..d).flat_map(|a| (0..a).map(move |b| b * (2 * d - b - 1) / 2 + a - b - 1));
    let triangles = lower.chunks_exact(d * (d - 1) / 2);
    triangles.flat_map(|triangle| places.clone().map(|place| triangle[place])).collect()
}
