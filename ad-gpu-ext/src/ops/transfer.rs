//! Numbers on their way to a device and back. A derivative goes the other way in reverse mode.
#![allow(clippy::type_complexity, reason = "a rule's closure has a tangent for each argument")]

use ad::{Differentiable, differentiable};

use super::{Place, required};
use crate::array::Array;
use crate::error::{Result, fail};
use crate::{Error, Gpu, GpuArray};

#[differentiable]
impl Gpu {
    /// An array of this shape, from its numbers in row-major order.
    #[must_use]
    #[differentiable(frule = upload_forward, rrule = upload_reverse, opaque)]
    pub fn upload(&self, numbers: &[f32], #[ad(skip)] shape: &[usize]) -> GpuArray {
        GpuArray::of(Array::upload(self, shape, numbers))
    }

    /// An array of this shape, all of whose numbers are one. It needs no buffer. The shape `[]`
    /// gives a scalar.
    #[must_use]
    #[differentiable(frule = full_forward, rrule = full_reverse, opaque)]
    pub fn full(&self, number: f32, #[ad(skip)] shape: &[usize]) -> GpuArray {
        GpuArray::of(Array::filled(self, shape, number))
    }
}

#[differentiable]
impl GpuArray {
    /// Waits for the numbers, and gives them in row-major order.
    ///
    /// # Errors
    /// The first one of the operations that made the array.
    #[differentiable(frule = download_forward, rrule = download_reverse, opaque)]
    pub fn download(&self) -> std::result::Result<Vec<f32>, Error> {
        self.get()?.download()
    }

    /// The same for an array that has one number.
    ///
    /// # Errors
    /// As there, and if it has another count.
    #[differentiable(frule = item_forward, rrule = item_reverse, opaque)]
    pub fn item(&self) -> std::result::Result<f32, Error> {
        item(self.get()?)
    }

    /// A scalar on this array's device.
    #[differentiable(frule = beside_forward, rrule = beside_reverse, opaque)]
    pub(super) fn beside(&self, number: f32) -> GpuArray {
        GpuArray::of(self.get().map(|array| array.scalar(number)))
    }
}

fn item(array: &Array) -> Result<f32> {
    if array.len() != 1 {
        fail!(Shape, "`item` needs an array of one number, but the shape is {:?}", array.shape);
    }
    Ok(array.download()?[0])
}

fn sound(array: GpuArray) -> GpuArray {
    required(array.get());
    array
}

fn add_total(seed: &GpuArray, place: Option<&mut f32>) {
    if let Some(place) = place {
        *place += required(seed.get().and_then(|seed| item(&seed.sum_to(&[])?)));
    }
}

type OfGpu = <Gpu as Differentiable>::Tangent;
type Constant<'a> = Option<&'a mut OfGpu>;
type Seed<T> = std::result::Result<T, <Error as Differentiable>::Tangent>;

fn upload_forward(
    gpu: &Gpu,
    numbers: &[f32],
    shape: &[usize],
) -> (GpuArray, impl Fn(&OfGpu, &[f32]) -> GpuArray) {
    (sound(gpu.upload(numbers, shape)), move |_, tangent| sound(gpu.upload(tangent, shape)))
}

fn upload_reverse(
    gpu: &Gpu,
    numbers: &[f32],
    shape: &[usize],
) -> (GpuArray, impl Fn(GpuArray, Constant<'_>, Option<&mut [f32]>) + use<>) {
    (sound(gpu.upload(numbers, shape)), |seed, _, place| {
        if let Some(place) = place {
            place.iter_mut().zip(required(seed.download())).for_each(|(sum, term)| *sum += term);
        }
    })
}

fn full_forward(
    gpu: &Gpu,
    number: f32,
    shape: &[usize],
) -> (GpuArray, impl Fn(&OfGpu, f32) -> GpuArray) {
    (sound(gpu.full(number, shape)), move |_, tangent| gpu.full(tangent, shape))
}

fn full_reverse(
    gpu: &Gpu,
    number: f32,
    shape: &[usize],
) -> (GpuArray, impl Fn(GpuArray, Constant<'_>, Option<&mut f32>) + use<>) {
    (sound(gpu.full(number, shape)), |seed, _, place| add_total(&seed, place))
}

fn beside_forward(x: &GpuArray, number: f32) -> (GpuArray, impl Fn(&GpuArray, f32) -> GpuArray) {
    (sound(x.beside(number)), |_, tangent| x.beside(tangent))
}

fn beside_reverse(
    x: &GpuArray,
    number: f32,
) -> (GpuArray, impl Fn(GpuArray, Place<'_>, Option<&mut f32>) + use<>) {
    (sound(x.beside(number)), |seed, _, place| add_total(&seed, place))
}

fn download_forward(x: &GpuArray) -> (Result<Vec<f32>>, impl Fn(&GpuArray) -> Seed<Vec<f32>>) {
    (Ok(required(x.download())), |tangent| Ok(required(tangent.download())))
}

fn download_reverse(
    x: &GpuArray,
) -> (Result<Vec<f32>>, impl Fn(Seed<Vec<f32>>, Place<'_>) + use<>) {
    let Array { gpu, shape, .. } = required(x.get()).clone();
    (Ok(required(x.download())), move |seed, place| {
        if let (Ok(seed), Some(place)) = (seed, place) {
            ad::tangent::add(place, sound(gpu.upload(&seed, &shape)));
        }
    })
}

fn item_forward(x: &GpuArray) -> (Result<f32>, impl Fn(&GpuArray) -> Seed<f32>) {
    (Ok(required(x.item())), |tangent| Ok(required(tangent.item())))
}

fn item_reverse(x: &GpuArray) -> (Result<f32>, impl Fn(Seed<f32>, Place<'_>) + use<>) {
    let Array { gpu, shape, .. } = required(x.get()).clone();
    (Ok(required(x.item())), move |seed, place| {
        if let (Ok(seed), Some(place)) = (seed, place) {
            ad::tangent::add(place, sound(gpu.full(seed, &shape)));
        }
    })
}
