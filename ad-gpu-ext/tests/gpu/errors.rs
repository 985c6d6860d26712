//! Bad input, and sizes at both ends.

use std::process::Command;

use ad::prelude::*;
use ad_gpu_ext::ErrorKind::{Devices, Index, Kernel, Limit, Lost, Shape};
use ad_gpu_ext::{Gpu, GpuArray, method, resolve};

use crate::support::*;
use crate::{Test, tests};

/// With this variable, the test program only prints what `Gpu::new` gives.
pub const REPORT_ADAPTER: &str = "AD_REPORT_ADAPTER";

pub fn all() -> Vec<Test> {
    tests![
        bad_input_names_its_cause,
        an_entry_point_reports_the_first_cause,
        a_lost_device,
        empty_arrays,
        thirty_million_elements,
    ]
}

pub fn no_adapter_says_how_to_get_one(_: &Gpu) {
    // That back end is not built in.
    let variables = [(REPORT_ADAPTER, "1"), ("WGPU_BACKEND", "gl")];
    let output = Command::new(std::env::current_exe().unwrap()).envs(variables).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("NoAdapter") && text.contains("install mesa-vulkan-drivers"), "{text}");
}

fn bad_input_names_its_cause(gpu: &Gpu) {
    let (a, b, most) = (gpu.upload(&[1.0; 6], &[2, 3]), gpu.full(1.0, &[4]), gpu.max_len());
    let (stranger, linear) = (Gpu::new().unwrap().full(1.0, &[2, 3]), method!(resolve::linear));
    let (tall, wide) = (gpu.full(1.0, &[most, 1]), gpu.full(1.0, &[1, most]));
    let backwards = std::ops::Range { start: 2, end: 1 };
    for (array, kind, words) in [
        (&a + &b, Shape, "[2, 3] and [4] do not broadcast"),
        (a.matmul(&a), Shape, "not [2, 3] and [2, 3]"),
        (a.matmul(&a.sum()), Shape, "not [2, 3] and []"),
        (a.reshape(&[2, 1, 3]).matmul(&gpu.full(1.0, &[3, 3, 1])), Shape, "do not broadcast"),
        (a.reshape(&[4]), Shape, "holds 6 numbers, and [4] 4"),
        (a.concatenate(&b, 0), Shape, "cannot be concatenated"),
        (gpu.upload(&[1.0; 5], &[2, 3]), Shape, "holds 6 numbers, but 5 were given"),
        (a.scatter_add(0, &[0], 2), Shape, "there are 1 indices"),
        (a.apply(&linear), Shape, "takes 4 floats from a last axis"),
        (b.apply3(&b, &b, &linear), Kernel, "from 1 to 2 arrays, but is given 3"),
        (&a * &stranger, Devices, "two devices"),
        (a.concatenate(&stranger, 0), Devices, "two devices"),
        (a.less(&stranger), Devices, "two devices"),
        (gpu.full(0.0, &[most + 1]), Limit, "device's limit"),
        (gpu.full(0.0, &[usize::MAX, 3]), Limit, "device's limit"),
        (&tall + &wide, Limit, "device's limit"),
        (tall.matmul(&wide), Limit, "device's limit"),
        (a.scatter_add(0, &[0, 1], usize::MAX), Limit, "device's limit"),
        (a.powi(i32::MIN), Limit, "24 bits"),
        (a.gather(1, &[0, 3]), Index, "index 3, at position 1, is out of range"),
        (a.scatter_add(0, &[0, 2], 2), Index, "index 2"),
        (a.slice(1, 1..4), Index, "1..4 is out of range"),
        (a.slice(1, backwards), Index, "2..1"),
        (a.sum_axis(2), Index, "has no axis 2"),
        (a.permute(&[0, 0]), Index, "each axis"),
    ] {
        assert_fails(&array, kind, words);
        assert_fails(&(array.exp() + &a).sum(), kind, words);
    }
    assert_eq!(a.item().unwrap_err().kind(), Shape);
    assert_eq!(a.sum().item(), Ok(6.0));
}

fn an_entry_point_reports_the_first_cause(gpu: &Gpu) {
    let (x, other) = (gpu.upload(&[1.0; 3], &[3]), gpu.full(1.0, &[4]));
    let f = diff!(|x: &GpuArray| (x * &other).gather(0, &[9]).sum().item().unwrap());
    for error in [
        f.value_and_gradient(&x).unwrap_err(),
        f.value_and_gradient_taped(&x).unwrap_err(),
        f.value_and_jvp(&x, &x).unwrap_err(),
    ] {
        assert!(error.to_string().contains("[3] and [4] do not broadcast"), "{error}");
    }
    let error = f.value_and_jvp(&x, &other).unwrap_err().to_string();
    assert_eq!(error, "input: shape [3], but the direction has shape [4]");

    // An array that has failed has no shape, but that is not the cause.
    let (failed, mut prepared) = (&x + &other, diff!(|x: &GpuArray| x.exp()).prepare(&x).unwrap());
    for error in [
        prepared.value_and_vjp(&failed, &x).unwrap_err(),
        prepared.value_and_vjp(&x, &failed).unwrap_err(),
        prepared.value_and_jvp(&x, &failed).unwrap_err(),
        ad::tangent::step(&mut x.clone(), &failed, 1.0).unwrap_err(),
        ad::tangent::add_scaled(&mut x.clone(), &failed, 1.0).unwrap_err(),
    ] {
        assert!(error.to_string().contains("[3] and [4] do not broadcast"), "{error}");
    }

    let (g, stranger) =
        (diff!(|x: &GpuArray| x.reshape(&[3])), Gpu::new().unwrap().full(1.0, &[3]));
    for error in [g.value_and_jvp(&x, &stranger), g.value_and_vjp(&x, &stranger)] {
        assert!(error.unwrap_err().to_string().contains("two devices"));
    }
    let second = diff!(|x: &GpuArray| (x * x).sum().item().unwrap());
    let error = second.value_gradient_and_hessian(&x).unwrap_err();
    assert!(error.to_string().contains("a second derivative"), "{error}");
}

fn a_lost_device(_: &Gpu) {
    let gpu = Gpu::new().unwrap();
    let x = gpu.upload(&[1.0, 2.0], &[2]);
    let pending = x.exp();
    gpu.destroy();
    for array in [pending, x.sin(), x.matmul(&x), gpu.upload(&[1.0], &[1])] {
        assert_fails(&array, Lost, "the device is lost");
    }
    assert_eq!(gpu.finish().unwrap_err().kind(), Lost);
    let error = diff!(|x: &GpuArray| x.sum().item().unwrap()).value_and_gradient(&x).unwrap_err();
    assert!(error.to_string().contains("the device is lost"), "{error}");
}

fn empty_arrays(gpu: &Gpu) {
    let (empty, full) = (gpu.upload(&[], &[0, 3]), gpu.upload(&[1.0, 2.0, 3.0], &[1, 3]));
    assert_eq!(((&empty * &full).exp().shape(), numbers(&empty)), (&[0, 3][..], vec![]));
    assert_eq!((empty.sum().item(), empty.max().item()), (Ok(0.0), Ok(f32::NEG_INFINITY)));
    assert!(empty.mean().item().unwrap().is_nan());
    assert_eq!(numbers(&empty.transpose().matmul(&empty)), [0.0; 9]);
    assert_eq!(empty.concatenate(&full, 0), full);
    assert_eq!(numbers(&empty.scatter_add(0, &[], 2)), [0.0; 6]);

    let f = diff!(|p: &(GpuArray, GpuArray)| {
        let none = (&p.0 * &p.1).log_softmax(1) + p.1.gather(0, &[]) + p.1.slice(0, 1..1);
        (none.sum() + none.max_axis(1).sum() + none.matmul(&p.1.transpose()).sum()).item().unwrap()
    });
    let input = (empty, full);
    let (value, gradient) = f.value_and_gradient(&input).unwrap();
    assert_eq!((value, gradient.0.shape(), numbers(&gradient.1)), (0.0, &[0, 3][..], vec![0.0; 3]));
    assert_eq!(f.value_and_jvp(&input, &input), Ok((0.0, 0.0)));
}

fn thirty_million_elements(_: &Gpu) {
    const LEN: usize = 30_000_000;
    // A device of its own, so that its buffers are freed.
    let (gpu, mut point) = (Gpu::new().unwrap(), vec![0.5; LEN]);
    (point[20_000_000], point[LEN - 1]) = (-3.0, 4.0);
    let f = diff!(|x: &GpuArray| (x * x).sum().item().unwrap());
    let (value, gradient) = f.value_and_gradient(gpu.upload(&point, &[LEN])).unwrap();
    assert_close("value", &[value.into()], &[7_500_024.5]);
    let gradient = gradient.download().unwrap();
    let probes = [0, 16_777_217, 20_000_000, LEN - 2, LEN - 1].map(|i| gradient[i]);
    assert_eq!((gradient.len(), probes), (LEN, [1.0, 1.0, -6.0, 1.0, 8.0]));
}
