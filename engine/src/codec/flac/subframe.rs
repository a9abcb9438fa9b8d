//! One channel of a frame: a predictor, and what it got wrong.

use crate::codec::flac::bits::BitReader;

const MAX_ORDER: usize = 32;
/// The fixed predictors, each with the coefficient of the oldest sample first.
const FIXED: [&[i64]; 5] = [&[], &[1], &[-1, 2], &[1, -3, 3], &[-1, 4, -6, 4]];

/// Fills `out` with samples of `bits`. `None` if the subframe is broken.
pub(super) fn decode(reader: &mut BitReader, bits: u32, out: &mut [i64]) -> Option<()> {
    let header = reader.unsigned(8)? as usize;
    // Low bits that are 0 in every sample are not stored.
    let wasted_bits = if header & 1 == 1 { u32::try_from(reader.unary()? + 1).ok()? } else { 0 };
    let bits = bits.checked_sub(wasted_bits).filter(|&bits| bits > 0)?;
    match header >> 1 {
        0 => out.fill(reader.signed(bits)?),
        1 => read_verbatim(reader, bits, out)?,
        kind @ 8..=12 => {
            let coefficients = FIXED[kind - 8];
            read_verbatim(reader, bits, out.get_mut(..coefficients.len())?)?;
            read_residual(reader, coefficients.len(), out)?;
            predict(coefficients, 0, out);
        }
        kind @ 32..64 => {
            let order = kind - 31;
            read_verbatim(reader, bits, out.get_mut(..order)?)?;
            let precision = reader.unsigned(4)? + 1;
            let shift = u32::try_from(reader.signed(5)?).ok()?;
            let coefficients = &mut [0; MAX_ORDER][..order];
            read_verbatim(reader, precision, coefficients)?;
            coefficients.reverse();
            read_residual(reader, order, out)?;
            predict(coefficients, shift, out);
        }
        _ => return None,
    }
    if wasted_bits > 0 {
        out.iter_mut().for_each(|sample| *sample <<= wasted_bits);
    }
    Some(())
}

fn read_verbatim(reader: &mut BitReader, bits: u32, out: &mut [i64]) -> Option<()> {
    for sample in out {
        *sample = reader.signed(bits)?;
    }
    Some(())
}

/// Fills all but the first `order` samples, from partitions that each have their own Rice code.
fn read_residual(reader: &mut BitReader, order: usize, out: &mut [i64]) -> Option<()> {
    let parameter_bits = 4 + reader.unsigned(2).filter(|&method| method < 2)?;
    let partitions = 1 << reader.unsigned(4)?;
    let partition_samples = out.len().is_multiple_of(partitions).then(|| out.len() / partitions)?;
    for (index, partition) in out.chunks_exact_mut(partition_samples).enumerate() {
        let partition = partition.get_mut(if index == 0 { order } else { 0 }..)?;
        let parameter = reader.unsigned(parameter_bits)?;
        if parameter == (1 << parameter_bits) - 1 {
            let bits = reader.unsigned(5)?;
            read_verbatim(reader, bits, partition)?;
            continue;
        }
        for residual in partition {
            let folded = reader.unary()? << parameter | u64::from(reader.unsigned(parameter)?);
            *residual = (folded >> 1).cast_signed() ^ -(folded & 1).cast_signed();
        }
    }
    Some(())
}

/// Adds the prediction to each residual. Only a broken frame makes the sums wrap.
fn predict(coefficients: &[i64], shift: u32, samples: &mut [i64]) {
    let order = coefficients.len();
    for index in order..samples.len() {
        let terms = samples[index - order..index].iter().zip(coefficients);
        let sum = terms.fold(0i64, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(*b)));
        samples[index] = samples[index].wrapping_add(sum >> shift);
    }
}
