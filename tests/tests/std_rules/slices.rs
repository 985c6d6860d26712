//! Slices.

use ad::prelude::*;

use crate::weigh;

check!(
    parts,
    parts_mut,
    moves,
    chunks,
    fixed_chunks,
    fixed_chunks_mut,
    remainders,
    joined,
    taken_off,
    split_in_place
);

#[differentiable]
fn parts(x: &[f64]) -> f64 {
    let (head, tail) = x.split_first().unwrap();
    let (end, rest) = x.split_last().unwrap();
    let (left, right) = x.split_at(2);
    let (_, checked) = x.split_at_checked(4).unwrap();
    let same: &[f64] = x.as_ref();
    let ends = x.first().unwrap() * x.last().unwrap() + x.get(2).unwrap() * same[1];
    let lists = weigh(tail) * weigh(rest) + weigh(left) * weigh(right) + weigh(checked);
    ends + head / end + lists + weigh(x.get(1..4).unwrap()) + x.get(9).unwrap_or(&x[3])
}

#[differentiable]
fn parts_mut(x: &[f64]) -> f64 {
    let mut v = x.to_owned();
    *v.first_mut().unwrap() *= x[1];
    *v.last_mut().unwrap() *= x[2];
    *v.get_mut(2).unwrap() += x[3];
    let (head, tail) = v.split_first_mut().unwrap();
    tail[0] *= *head;
    let (end, rest) = v.split_last_mut().unwrap();
    rest[3] += *end;
    let (left, right) = v.split_at_mut(3);
    left.swap_with_slice(right);
    let (left, right) = v.split_at_mut_checked(1).unwrap();
    left[0] -= right[1];
    let same: &mut [f64] = v.as_mut();
    same[4] *= x[0];
    weigh(&v)
}

#[differentiable]
fn moves(x: &[f64]) -> f64 {
    let mut v = x.repeat(2);
    v.reverse();
    v.rotate_left(2);
    v[3..].rotate_right(1);
    v.copy_within(1..3, 6);
    v.swap(0, 4);
    v[..2].clone_from_slice(&x[2..4]);
    v[2..4].copy_from_slice(&x[..2]);
    v[8..10].fill(x[1]);
    let mut power = 1.0;
    v[10..].fill_with(|| {
        power *= x[0];
        power
    });
    let rows = vec![v, x.to_vec()].concat();
    weigh(&rows)
        + weigh(&[&x[3..], &x[..2]].concat())
        + weigh(&[[x[0], x[2]], [x[1], 1.0]].concat())
}

#[differentiable]
fn chunks(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    v.iter_mut().for_each(|a| *a *= x[0]);
    v.chunks_mut(4).for_each(|c| c[0] += x[1]);
    v.chunks_exact_mut(4).for_each(|c| c[1] *= x[2]);
    v.rchunks_mut(4).for_each(|c| c[0] *= x[3]);
    v.rchunks_exact_mut(4).for_each(|c| c[3] -= x[4]);
    let mut total = v.array_windows::<2>().map(|w| w[0] * w[1]).sum::<f64>();
    for part in v.windows(3).chain(v.chunks(4)).chain(v.chunks_exact(4)) {
        total += weigh(part);
    }
    total + v.rchunks(4).chain(v.rchunks_exact(4)).map(weigh).sum::<f64>()
}

#[differentiable]
fn fixed_chunks(x: &[f64]) -> f64 {
    let (a, b) = (x.first_chunk::<2>().unwrap(), x.last_chunk::<2>().unwrap());
    let (c, after) = x.split_first_chunk::<3>().unwrap();
    let (before, d) = x.split_last_chunk::<1>().unwrap();
    let (fours, rest) = x.as_chunks::<4>();
    let (start, late) = x.as_rchunks::<4>();
    let whole = x.as_array::<6>().unwrap();
    let entries = a[1] * b[0] + c[2] * after[1] + before[3] * d[0] + rest[0] * start[1];
    entries + weigh(fours.as_flattened()) + late[0][1] * whole[0]
}

#[differentiable]
fn fixed_chunks_mut(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    v.first_chunk_mut::<2>().unwrap()[1] *= x[0];
    v.last_chunk_mut::<2>().unwrap()[0] *= x[1];
    v.split_first_chunk_mut::<2>().unwrap().1[0] += x[3];
    v.split_last_chunk_mut::<2>().unwrap().1[1] += x[4];
    v.as_chunks_mut::<4>().0.as_flattened_mut()[3] *= x[2];
    v.as_rchunks_mut::<4>().0[0] *= x[5];
    v.as_mut_array::<6>().unwrap()[2] -= x[0];
    weigh(&v.into_boxed_slice().into_vec())
}

#[differentiable]
fn remainders(x: &[f64]) -> f64 {
    let mut chunks = x.chunks_exact(4);
    let mut total = weigh(chunks.remainder()) * weigh(x.rchunks_exact(4).remainder());
    for chunk in chunks.by_ref() {
        total *= weigh(chunk);
    }
    let mut y = x.to_vec();
    y.chunks_exact_mut(4).into_remainder()[0] *= x[0];
    y.rchunks_exact_mut(5).into_remainder()[0] *= x[1];
    total + weigh(&y) * chunks.remainder()[1]
}

#[differentiable]
fn joined(x: &[f64]) -> f64 {
    let rows = vec![x[..2].to_vec(), x[2..3].to_vec(), x[3..].to_vec()];
    weigh(&rows.join(&x[0])) * weigh(&[&x[..1], &x[4..]].join(&x[1..3]))
}

#[differentiable]
fn taken_off(x: &[f64]) -> f64 {
    let mut rest = x;
    let ends = rest.split_off_first().unwrap() * rest.split_off_last().unwrap();
    let head = weigh(rest.split_off(..1).unwrap()) * weigh(rest);
    let mut y = x.to_vec();
    let mut open = &mut y[..];
    *open.split_off_first_mut().unwrap() *= x[1];
    *open.split_off_last_mut().unwrap() *= x[2];
    open.split_off_mut(2..).unwrap()[0] *= x[0];
    let [a, b] = y.get_disjoint_mut([4, 1]).unwrap();
    *a *= *b;
    let stripped =
        weigh(x.strip_prefix(&x[..2]).unwrap()) * weigh(x.strip_suffix(&[x[5]]).unwrap());
    ends + head + weigh(&y) + stripped
}

#[differentiable]
fn split_in_place(x: &[f64]) -> f64 {
    let (mut y, mut parts) = (x.to_vec(), Vec::new());
    y.push(x[1]);
    parts.extend(y.rsplit_mut(|a| *a < 0.0).map(|part| weigh(part)));
    parts.extend(y.split_inclusive_mut(|a| *a < 0.0).map(|part| weigh(part)));
    parts.extend(y.splitn_mut(2, |a| *a < 0.0).map(|part| weigh(part)));
    parts.extend(y.rsplitn_mut(3, |a| *a < 0.0).map(|part| weigh(part)));
    weigh(&parts)
}
