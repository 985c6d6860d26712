//! The array, and what makes it a tangent type.

use std::fmt;
use std::sync::Arc;

use crate::device::{Checks, Storage};
use crate::error::{Result, fail};
use crate::{Error, Gpu};

/// An array of `f32` on a device, with any number of axes in row-major order, and its own tangent.
///
/// It never changes, so a clone shares its buffer. An operation that fails gives an array that
/// holds the [`Error`], and passes it on. A read-back, or a derivative's entry point, reports it.
#[derive(Clone)]
pub struct GpuArray(Option<Result<Array>>);

/// An array that has not failed.
#[derive(Clone)]
pub(crate) struct Array {
    pub(crate) gpu: Gpu,
    pub(crate) shape: Vec<usize>,
    pub(crate) data: Data,
    pub(crate) checks: Checks,
}

#[derive(Clone)]
pub(crate) enum Data {
    /// Every number is this one. Scalars, zero tangents and empty arrays need no buffer.
    Filled(f32),
    Stored(Arc<Storage>),
}

impl Array {
    pub(crate) fn filled(gpu: &Gpu, shape: &[usize], number: f32) -> Result<Self> {
        gpu.alive()?;
        // An empty array's strides are products too.
        let size = shape.iter().try_fold(1_usize, |size, &len| size.checked_mul(len.max(1)));
        let most = gpu.max_len();
        if size.is_none_or(|size| size > most && !shape.contains(&0)) {
            fail!(
                Limit,
                "the shape {shape:?} is past the device's limit of {most} numbers an array"
            );
        }
        let (data, checks) = (Data::Filled(number), Checks::default());
        Ok(Self { gpu: gpu.clone(), shape: shape.to_vec(), data, checks })
    }

    /// One whose numbers are yet to be written.
    pub(crate) fn new(gpu: &Gpu, shape: &[usize]) -> Result<Self> {
        let mut array = Self::filled(gpu, shape, 0.0)?;
        if array.len() > 0 {
            array.data = Data::Stored(Arc::new(gpu.storage(array.len())?));
        }
        Ok(array)
    }

    /// The same, with zeros in its buffer.
    pub(crate) fn cleared(gpu: &Gpu, shape: &[usize]) -> Result<Self> {
        let array = Self::new(gpu, shape)?;
        array.storage().inspect(|storage| gpu.clear(storage));
        Ok(array)
    }

    /// One with these bits, which may be those of indices.
    pub(crate) fn from_words(gpu: &Gpu, shape: &[usize], words: &[u32]) -> Result<Self> {
        let array = Self::new(gpu, shape)?;
        if array.len() != words.len() {
            let (needed, given) = (array.len(), words.len());
            fail!(Shape, "the shape {shape:?} holds {needed} numbers, but {given} were given");
        }
        array.storage().map_or(Ok(()), |storage| gpu.write(storage, words)).map(|()| array)
    }

    pub(crate) fn upload(gpu: &Gpu, shape: &[usize], numbers: &[f32]) -> Result<Self> {
        Self::from_words(gpu, shape, bytemuck::cast_slice(numbers))
    }

    pub(crate) fn download(&self) -> Result<Vec<f32>> {
        self.gpu.alive()?;
        match &self.data {
            Data::Filled(number) => {
                self.gpu.verify(&self.checks).map(|()| vec![*number; self.len()])
            }
            Data::Stored(storage) => self.gpu.read(storage, self.len(), &self.checks),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.shape.iter().product()
    }

    pub(crate) fn storage(&self) -> Option<&Storage> {
        match &self.data {
            Data::Filled(_) => None,
            Data::Stored(storage) => Some(storage),
        }
    }

    pub(crate) fn is_zero(&self) -> bool {
        matches!(self.data, Data::Filled(0.0)) && self.checks.is_empty()
    }

    pub(crate) fn zeros(&self) -> Self {
        let (gpu, shape) = (self.gpu.clone(), self.shape.clone());
        Self { gpu, shape, data: Data::Filled(0.0), checks: Checks::default() }
    }

    /// A number on the same device.
    pub(crate) fn scalar(&self, number: f32) -> Self {
        Self { shape: Vec::new(), data: Data::Filled(number), ..self.zeros() }
    }

    /// The same numbers, in a shape of the same size.
    pub(crate) fn with_shape(&self, shape: &[usize]) -> Self {
        Self { shape: shape.to_vec(), ..self.clone() }
    }
}

impl GpuArray {
    pub(crate) fn of(outcome: Result<Array>) -> Self {
        Self(Some(outcome))
    }

    pub(crate) fn get(&self) -> Result<&Array> {
        match &self.0 {
            Some(outcome) => outcome.as_ref().map_err(Error::clone),
            None => fail!(Shape, "the array is a zero tangent with no shape"),
        }
    }

    /// The length of each axis. A scalar has none, and nor has an array that has failed.
    pub fn shape(&self) -> &[usize] {
        self.get().map_or(&[], |array| &array.shape)
    }

    /// The first error of the operations that made it, with no read-back. What goes wrong inside a
    /// kernel shows only in one.
    pub fn error(&self) -> Option<Error> {
        self.get().and_then(|array| array.gpu.alive()).err()
    }
}

impl ad::Block for GpuArray {
    fn shapeless_zero() -> Self {
        Self(None)
    }

    fn dimensions(&self) -> Option<&[usize]> {
        self.0.as_ref().map(|_| self.shape())
    }

    fn zeroed(&self) -> Self {
        self.get().map_or_else(|_| self.clone(), |array| Self::of(Ok(array.zeros())))
    }

    fn is_known_zero(&self) -> bool {
        self.0.is_none() || self.get().is_ok_and(Array::is_zero)
    }

    fn version(&self) -> u64 {
        match self.get().map(|array| &array.data) {
            Ok(Data::Filled(number)) => number.to_bits().into(),
            Ok(Data::Stored(storage)) => storage.version,
            Err(_) => u64::MAX,
        }
    }

    fn weighted_sum(&self, other: &Self, weights: [f64; 2]) -> Self {
        let sum = || self.get()?.weighted_sum(other.get()?, weights.map(|weight| weight as f32));
        Self::of(sum())
    }

    fn to_numbers(&self) -> std::result::Result<Vec<f64>, String> {
        let numbers = self.get().and_then(Array::download).map_err(|error| error.to_string())?;
        Ok(numbers.into_iter().map(f64::from).collect())
    }

    fn with_numbers(&self, numbers: &[f64]) -> Self {
        let numbers: Vec<_> = numbers.iter().map(|&number| number as f32).collect();
        Self::of(self.get().and_then(|array| Array::upload(&array.gpu, &array.shape, &numbers)))
    }

    fn failure(&self) -> Option<String> {
        self.0.as_ref()?.as_ref().err().map(Error::to_string)
    }
}

ad::block_type!(GpuArray);

/// Compares shapes and numbers, which are read back. Arrays that have failed compare their errors.
impl PartialEq for GpuArray {
    fn eq(&self, other: &Self) -> bool {
        match (self.get(), other.get()) {
            (Ok(a), Ok(b)) => {
                a.shape == b.shape && (a.is_zero() && b.is_zero() || a.download() == b.download())
            }
            (a, b) => a.err() == b.err(),
        }
    }
}

/// Shows the shape or the error, and reads nothing back.
impl fmt::Debug for GpuArray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.get() {
            Ok(array) => write!(f, "GpuArray({:?})", array.shape),
            Err(error) => write!(f, "GpuArray(error: {error})"),
        }
    }
}
