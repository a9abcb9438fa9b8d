//! Makes one channel of two, without losing the sound.

/// The difference is taken if it has this many times the sum's energy. Short of that, the sum is
/// what a mono stem or a mono source holds.
const OPPOSED: f64 = 10.0;

/// How a pair of channels becomes the one that is compared. A stem is folded as its source is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Fold {
    Sum,
    /// For channels in opposite phase, whose sum is silent.
    Difference,
}

impl Fold {
    pub(in crate::check) const ALL: [Self; 2] = [Self::Sum, Self::Difference];

    /// The fold that keeps the sound of these `frames`.
    pub(super) fn suiting(frames: impl Iterator<Item = (f32, Option<f32>)>) -> Self {
        let [sum, difference] = frames.fold([0.0; 2], |[sum, difference], frame| {
            let power = |fold: Self| f64::from(fold.apply(frame)).powi(2);
            [sum + power(Self::Sum), difference + power(Self::Difference)]
        });
        if difference > OPPOSED * sum { Self::Difference } else { Self::Sum }
    }

    /// A frame with no second channel stays as it is.
    pub(in crate::check) fn apply(self, (left, right): (f32, Option<f32>)) -> f32 {
        right.map_or(left, |right| match self {
            Self::Sum => left.midpoint(right),
            Self::Difference => left.midpoint(-right),
        })
    }
}
