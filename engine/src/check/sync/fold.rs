//! Makes one channel of two, without losing the sound.

/// The difference is taken if it has this many times the sum's energy. Short of that, the sum is
/// what a mono stem or a mono source holds.
const OPPOSED: f64 = 10.0;

/// How a pair of channels becomes the one that is compared. A stem is folded as its source is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fold {
    Sum,
    /// For channels in opposite phase, whose sum is silent.
    Difference,
}

impl Fold {
    /// The energy of a frame under each fold, in the order of the variants.
    pub(super) fn energies(frame: (f32, Option<f32>)) -> [f64; 2] {
        [Self::Sum, Self::Difference].map(|fold| f64::from(fold.apply(frame)).powi(2))
    }

    /// The fold that keeps the sound of blocks with these [`energies`](Self::energies).
    pub(super) fn suiting(blocks: &[[f64; 2]]) -> Self {
        let total = |fold: Self| blocks.iter().map(|block| block[fold as usize]).sum::<f64>();
        if total(Self::Difference) > OPPOSED * total(Self::Sum) {
            Self::Difference
        } else {
            Self::Sum
        }
    }

    /// A frame with no second channel stays as it is.
    pub(super) fn apply(self, (left, right): (f32, Option<f32>)) -> f32 {
        right.map_or(left, |right| match self {
            Self::Sum => left.midpoint(right),
            Self::Difference => left.midpoint(-right),
        })
    }
}
