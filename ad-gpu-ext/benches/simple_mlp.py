"""Times PyTorch on `simple_mlp` with each length multiplied by 16, as `gpu.rs large` does."""

import time

import torch

torch.backends.cuda.matmul.allow_tf32 = False
shapes = [(128, 256), (256, 128), (128, 70), (128, 70)]
inputs = [
    torch.randn(16 * rows, 16 * columns, device="cuda") for rows, columns in shapes
]


def plain() -> torch.Tensor:
    w2, w1, y, x = inputs
    return (y - w2 @ torch.relu(w1 @ x)).square().sum()


def gradient() -> object:
    return torch.autograd.grad(plain(), inputs)


for task in (plain, gradient):
    for array in inputs:
        array.requires_grad_(task is gradient)
    times = []
    for _ in range(50):
        start = time.perf_counter()
        task()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    print(
        f"{task.__name__}: {1e3 * min(times):.2f} ms on {torch.cuda.get_device_name()}"
    )
