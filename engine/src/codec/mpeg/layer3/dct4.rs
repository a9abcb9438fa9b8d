//! The DCT-IV of 18 and of 6 points, on eight subbands at once.
//!
//! `u[j] = sum of x[k] cos(pi / N (j + 1/2) (k + 1/2))`. It takes a complex FFT of half the size,
//! with a rotation of each point before and after.

use fearless_simd::{Simd, f32x8};

use crate::codec::mpeg::layer3::tables::{cos_pi, sin_pi, table};

#[derive(Clone, Copy)]
struct Complex<S: Simd> {
    re: f32x8<S>,
    im: f32x8<S>,
}

/// A clockwise rotation.
#[derive(Clone, Copy)]
struct Rotation {
    cos: f32,
    sin: f32,
}

impl Rotation {
    /// By `numerator / denominator` times pi.
    const fn new(numerator: usize, denominator: usize) -> Self {
        let (cos, sin) = (cos_pi(numerator, denominator), sin_pi(numerator, denominator));
        Self { cos: cos as f32, sin: sin as f32 }
    }

    #[inline(always)]
    fn of<S: Simd>(self, Complex { re, im }: Complex<S>) -> Complex<S> {
        Complex { re: re * self.cos + im * self.sin, im: im * self.cos - re * self.sin }
    }
}

#[inline(always)]
pub(super) fn dct4_18<S: Simd>(x: [f32x8<S>; 18]) -> [f32x8<S>; 18] {
    unpack(fft9(pack(x)))
}

#[inline(always)]
pub(super) fn dct4_6<S: Simd>(x: [f32x8<S>; 6]) -> [f32x8<S>; 6] {
    unpack(fft3(pack(x)))
}

/// Pairs the even points with the odd ones in reverse.
#[inline(always)]
fn pack<S: Simd, const N: usize, const HALF: usize>(x: [f32x8<S>; N]) -> [Complex<S>; HALF] {
    let rotations = const { table!(n in HALF => Rotation::new(4 * n + 1, 4 * N)) };
    let mut points = [Complex { re: x[0], im: x[0] }; HALF];
    for n in 0..HALF {
        points[n] = rotations[n].of(Complex { re: x[2 * n], im: x[N - 1 - 2 * n] });
    }
    points
}

#[inline(always)]
fn unpack<S: Simd, const N: usize, const HALF: usize>(points: [Complex<S>; HALF]) -> [f32x8<S>; N] {
    let rotations = const { table!(k in HALF => Rotation::new(k, N)) };
    let mut u = [points[0].re; N];
    for k in 0..HALF {
        let point = if k == 0 { points[0] } else { rotations[k].of(points[k]) };
        (u[2 * k], u[N - 1 - 2 * k]) = (point.re, -point.im);
    }
    u
}

#[inline(always)]
fn fft3<S: Simd>([a, b, c]: [Complex<S>; 3]) -> [Complex<S>; 3] {
    const SIN_60: f32 = sin_pi(1, 3) as f32;
    let sum = Complex { re: b.re + c.re, im: b.im + c.im };
    let middle = Complex { re: a.re - sum.re * 0.5, im: a.im - sum.im * 0.5 };
    let across = Complex { re: (b.im - c.im) * SIN_60, im: (c.re - b.re) * SIN_60 };
    [
        Complex { re: a.re + sum.re, im: a.im + sum.im },
        Complex { re: middle.re + across.re, im: middle.im + across.im },
        Complex { re: middle.re - across.re, im: middle.im - across.im },
    ]
}

/// Cooley and Tukey's step, for three times three points.
#[inline(always)]
fn fft9<S: Simd>(x: [Complex<S>; 9]) -> [Complex<S>; 9] {
    const NINTHS: [Rotation; 5] = table!(ninths in 5 => Rotation::new(2 * ninths, 9));
    let a = fft3([x[0], x[3], x[6]]);
    let b = fft3([x[1], x[4], x[7]]);
    let c = fft3([x[2], x[5], x[8]]);
    let [y0, y3, y6] = fft3([a[0], b[0], c[0]]);
    let [y1, y4, y7] = fft3([a[1], NINTHS[1].of(b[1]), NINTHS[2].of(c[1])]);
    let [y2, y5, y8] = fft3([a[2], NINTHS[2].of(b[2]), NINTHS[4].of(c[2])]);
    [y0, y1, y2, y3, y4, y5, y6, y7, y8]
}
