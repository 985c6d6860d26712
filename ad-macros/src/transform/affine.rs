//! Indices that move by the same amount in each trip of a loop.

use std::collections::BTreeMap;

use super::*;

/// A sum of multiples of products of values from outside the loop. It wraps, as an index does.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Polynomial(pub BTreeMap<Vec<ValueId>, i64>);

impl From<i64> for Polynomial {
    fn from(constant: i64) -> Self {
        Self::default().with(Vec::new(), constant)
    }
}

impl Polynomial {
    fn with(mut self, factors: Vec<ValueId>, multiple: i64) -> Self {
        let sum = self.0.remove(&factors).unwrap_or(0).wrapping_add(multiple);
        self.0.extend((sum != 0).then_some((factors, sum)));
        self
    }

    pub(super) fn plus(self, other: Self) -> Self {
        other.0.into_iter().fold(self, |sum, (factors, multiple)| sum.with(factors, multiple))
    }

    fn times(&self, other: &Self) -> Self {
        let pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b)));
        pairs.fold(Self::default(), |sum, (a, b)| {
            let mut factors = [&a.0[..], b.0].concat();
            factors.sort();
            sum.with(factors, a.1.wrapping_mul(*b.1))
        })
    }

    pub(super) fn constant(&self) -> Option<i64> {
        self.0.keys().all(Vec::is_empty).then(|| self.0.values().sum())
    }
}

/// `first + stride * trip`, if the values in it are integers.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Affine {
    pub first: Polynomial,
    pub stride: Polynomial,
}

impl From<i64> for Affine {
    fn from(constant: i64) -> Self {
        Self { first: constant.into(), stride: Polynomial::default() }
    }
}

impl Affine {
    fn trip() -> Self {
        Self { first: Polynomial::default(), stride: 1.into() }
    }

    pub(super) fn is_fixed(&self) -> bool {
        self.stride.0.is_empty()
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self { first: self.first.plus(other.first), stride: self.stride.plus(other.stride) }
    }

    fn minus(self, other: &Self) -> Self {
        self.plus(other.scaled(&(-1).into()))
    }

    fn scaled(&self, factor: &Polynomial) -> Self {
        Self { first: self.first.times(factor), stride: self.stride.times(factor) }
    }

    fn times(&self, other: &Self) -> Option<Self> {
        /// Beyond this many terms, an index is not worth writing out.
        const TERMS: usize = 8;
        let (moving, fixed) = if self.is_fixed() { (other, self) } else { (self, other) };
        let product = fixed.is_fixed().then(|| moving.scaled(&fixed.first))?;
        (product.first.0.len() + product.stride.0.len() <= TERMS).then_some(product)
    }

    /// How far this is beyond `other`, if that is a literal.
    pub(super) fn beyond(&self, other: &Self) -> Option<i64> {
        let difference = self.clone().minus(other);
        difference.first.constant().filter(|_| difference.is_fixed())
    }
}

impl Plan<'_> {
    /// A value as the trips of the loop with this `body` see it.
    pub(super) fn affine(&self, body: FrameId, id: ValueId) -> Option<Affine> {
        let (value, of) = (&self.values[id.0], |id: &ValueId| self.affine(body, *id));
        match &value.recipe {
            Recipe::Literal(syn::Lit::Int(literal)) => {
                literal.base10_parse::<i64>().ok().map(Affine::from)
            }
            _ if value.source == Source::Unneeded => None,
            _ if value.frame != body => {
                Some(Affine { first: Polynomial::default().with(vec![id], 1), ..Affine::default() })
            }
            _ if matches!(value.source, Source::Stored(_)) => None,
            Recipe::Arithmetic(Some(op), [(_, a), (_, b)]) => match op {
                Arithmetic::Add => Some(of(a)?.plus(of(b)?)),
                Arithmetic::Sub => Some(of(a)?.minus(&of(b)?)),
                _ => of(a)?.times(&of(b)?),
            },
            Recipe::Counter { bound, step, reversed, inclusive } => {
                let distance = Affine::trip().times(&step.as_ref().map_or(Some(1.into()), of)?)?;
                Some(match reversed {
                    true => of(bound)?.minus(&distance.plus(i64::from(!inclusive).into())),
                    false => of(bound)?.plus(distance),
                })
            }
            Recipe::Position(Position { from: None, skipped, reversed, scale }) => {
                let mut position = skipped
                    .iter()
                    .try_fold(Affine::trip(), |sum, count| Some(sum.plus(of(count)?)))?;
                if let Some(len) = reversed {
                    position = of(len)?.minus(&position.plus(1.into()));
                }
                position.times(&scale.as_ref().map_or(Some(1.into()), of)?)
            }
            _ => None,
        }
    }

    pub(super) fn affine_offset(&self, body: FrameId, offset: &Offset) -> Option<Affine> {
        let constant = Affine::from(offset.constant as i64);
        offset.values.iter().try_fold(constant, |sum, &id| Some(sum.plus(self.affine(body, id)?)))
    }
}
