//! Runs of zeros, which builders put between and behind banks.

use std::io;

use crate::base::source::Source;

pub(super) fn is_zeros(source: &Source) -> io::Result<bool> {
    Ok(leading_zeros(source)? == source.len())
}

pub(super) fn leading_zeros(source: &Source) -> io::Result<u64> {
    let mut zeros = 0;
    loop {
        // Most runs are short, so the reads start small.
        let bytes = source.read_up_to(zeros..zeros + zeros.clamp(64, 1 << 20))?;
        // Whole words first, since a file may be padded with gigabytes.
        let whole = 16 * bytes.as_chunks::<16>().0.iter().take_while(|&&it| it == [0; 16]).count();
        let run = whole + bytes[whole..].iter().take_while(|&&byte| byte == 0).count();
        zeros += run as u64;
        if run < bytes.len() || bytes.is_empty() {
            return Ok(zeros);
        }
    }
}
