//! Vector code from one source, for the instructions that the processor turns out to have.
//!
//! Every processor must give the same samples. So kernels use vectors of eight floats whatever the
//! width of the registers, add in a fixed order, and never use fused multiply-add.
//!
//! Code gets the wider instructions only if it is inlined into [`Simd::vectorize`], so helpers and
//! closures inside a kernel are `#[inline(always)]`.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, u32x8};

/// The floats in a vector.
pub(crate) const LANES: usize = 8;

/// Data that starts on a cache line, so that no load of a whole vector from it straddles two.
///
/// It is not for a voice's heap memory. glibc's allocator reuses blocks that are aligned beyond 16
/// bytes badly, and a game's memory would grow by tens of megabytes an hour.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub T);

/// The instructions that every processor of the target has.
#[inline(always)]
pub(crate) fn baseline() -> impl Simd {
    let level = fearless_simd::Level::baseline();
    cfg_select! {
        target_feature = "sse2" => { level.as_sse2().expect("the target has SSE2") }
        all(target_arch = "aarch64", target_feature = "neon") => {
            level.as_neon().expect("the target has NEON")
        }
        target_feature = "simd128" => { level.as_wasm_simd128().expect("the target has SIMD") }
        _ => {
            let _ = level;
            fearless_simd::Fallback::new()
        }
    }
}

/// AVX2, if this processor has it. AVX-512 would gain nothing on eight lanes.
#[inline(always)]
pub(crate) fn wider() -> Option<impl Simd> {
    cfg_select! {
        target_feature = "sse2" => { fearless_simd::Level::new().as_avx2() }
        _ => { None.map(|()| baseline()) }
    }
}

/// Asks the processor what it has. The first thread to ask makes others wait, so this must be
/// called before an audio thread runs any vector code.
pub(crate) fn detect() {
    wider();
}

/// Evaluates `$work` with `$simd` as the best instructions that this processor has.
macro_rules! dispatch {
    ($simd:ident => $work:expr) => {
        match $crate::dsp::simd::wider() {
            Some($simd) => $work,
            None => {
                let $simd = $crate::dsp::simd::baseline();
                $work
            }
        }
    };
}
pub(crate) use dispatch;

/// A loop that is written out in full. An array of vectors stays in registers only if every index
/// is a constant, and the compiler does not unroll long loops by itself.
macro_rules! unrolled {
    (for $index:ident in [$($value:literal),*] $body:block) => {
        $({
            let $index: usize = $value;
            $body
        })*
    };
}
pub(crate) use unrolled;

/// Runs plain loops, which the compiler vectorises for the best instructions.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    dispatch!(simd => simd.vectorize(work))
}

/// The first eight of `floats`.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, floats: &[f32]) -> f32x8<S> {
    f32x8::from_slice(simd, &floats[..LANES])
}

/// Overwrites the first eight of `floats`.
#[inline(always)]
pub(crate) fn store<S: Simd>(vector: f32x8<S>, floats: &mut [f32]) {
    vector.store_slice(&mut floats[..LANES]);
}

/// Overwrites the first eight of `floats`, or all of them if they are fewer.
#[inline(always)]
pub(crate) fn store_up_to<S: Simd>(vector: f32x8<S>, floats: &mut [f32]) {
    match floats.len() {
        LANES.. => store(vector, floats),
        count => floats.copy_from_slice(&vector.to_array()[..count]),
    }
}

/// For each lane, the one of the first eight `floats` that its index, modulo 8, names.
#[inline(always)]
pub(crate) fn pick<S: Simd>(floats: &[f32], indices: u32x8<S>) -> f32x8<S> {
    let floats = load(indices.simd, floats);
    // The library permutes only bytes, which takes AVX2 five instructions in place of one.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = indices.simd.level().as_avx2() {
        return avx2::pick(avx2, *floats, *indices).simd_into(indices.simd);
    }
    let mut picked = floats;
    for lane in 0..LANES {
        picked[lane] = floats[indices[lane] as usize % LANES];
    }
    picked
}

/// Interleaves the lower halves of `a` and `b` with each other, and their upper halves likewise.
#[inline(always)]
fn interleave_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    // AVX2 has this very operation, but the compiler does not find it in the code below.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let [first, last] = avx2::interleave_halves(avx2, *a, *b);
        return (first.simd_into(a.simd), last.simd_into(a.simd));
    }
    let ((a_lower, a_upper), (b_lower, b_upper)) = (a.split(), b.split());
    let (lower, upper) = (a_lower.interleave(b_lower), a_upper.interleave(b_upper));
    (lower.0.combine(upper.0), lower.1.combine(upper.1))
}

/// Transposes the 4 x 4 matrix in the vectors' lower halves, and the one in their upper halves.
#[inline(always)]
fn transpose_halves<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (ac, bd) = (interleave_halves(a, c), interleave_halves(b, d));
    let (first, last) = (interleave_halves(ac.0, bd.0), interleave_halves(ac.1, bd.1));
    [first.0, first.1, last.0, last.1]
}

/// Four columns of `rows`, from column `first`. Each is a vector with a lane for each row.
#[inline(always)]
pub(crate) fn load_columns<S: Simd, const WIDTH: usize>(
    simd: S,
    rows: &[[f32; WIDTH]; LANES],
    first: usize,
) -> [f32x8<S>; 4] {
    let mut halves = [f32x8::splat(simd, 0.0); 4];
    for row in 0..4 {
        let lower = f32x4::from_slice(simd, &rows[row][first..first + 4]);
        halves[row] = lower.combine(f32x4::from_slice(simd, &rows[row + 4][first..first + 4]));
    }
    transpose_halves(halves)
}

/// The inverse of [`load_columns`].
#[inline(always)]
pub(crate) fn store_columns<S: Simd, const WIDTH: usize>(
    columns: [f32x8<S>; 4],
    rows: &mut [[f32; WIDTH]; LANES],
    first: usize,
) {
    let halves = transpose_halves(columns);
    for row in 0..4 {
        let (lower, upper) = halves[row].split();
        lower.store_slice(&mut rows[row][first..first + 4]);
        upper.store_slice(&mut rows[row + 4][first..first + 4]);
    }
}

/// Two moves of lanes that the library lacks. They do no arithmetic.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{_mm256_permutevar8x32_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};

    use bytemuck::cast;

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn pick(_avx2: Avx2, floats: [f32; 8], indices: [u32; 8]) -> [f32; 8] {
            cast(_mm256_permutevar8x32_ps(cast(floats), cast(indices)))
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn interleave_halves(_avx2: Avx2, a: [f32; 8], b: [f32; 8]) -> [[f32; 8]; 2] {
            let (a, b) = (cast(a), cast(b));
            cast([_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)])
        }
    );
}
