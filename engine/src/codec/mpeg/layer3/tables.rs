//! Mathematics for tables that are built at compile time.
//!
//! Such tables need no setting up on the audio thread. They are also the same on every system,
//! which the results of its `sin` and `cbrt` are not.

use std::f64::consts::PI;

/// `std::array::from_fn` for constants: the array of `$length` values of `$entry`.
macro_rules! table {
    ($index:ident in $length:expr => $entry:expr) => {{
        let mut $index = 0;
        let mut table = [$entry; $length];
        while $index + 1 < $length {
            $index += 1;
            table[$index] = $entry;
        }
        table
    }};
}
pub(super) use table;

/// The sine of `numerator / denominator` times pi, by its series.
pub(super) const fn sin_pi(numerator: usize, denominator: usize) -> f64 {
    let angle = PI * (numerator % (2 * denominator)) as f64 / denominator as f64;
    let (mut sum, mut term, mut power) = (0.0, angle, 1.0);
    while power < 50.0 {
        sum += term;
        term *= -angle * angle / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    sum
}

/// The cosine of `numerator / denominator` times pi.
pub(super) const fn cos_pi(numerator: usize, denominator: usize) -> f64 {
    sin_pi(2 * numerator + denominator, 2 * denominator)
}

/// The `degree`th root of a positive `value`, by Newton's method from a `guess` that is too high.
pub(super) const fn root(value: f64, degree: u32, mut guess: f64) -> f64 {
    loop {
        let (mut quotient, mut divisions) = (value, 1);
        while divisions < degree {
            quotient /= guess;
            divisions += 1;
        }
        let better = guess + (quotient - guess) / degree as f64;
        if better >= guess {
            return guess;
        }
        guess = better;
    }
}
