//! JSON that is as safe on a terminal as it is in a pipe.

use std::io::{self, Write};

use fsbplay_engine::Printable;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Writes `value` on one line.
pub fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, EscapingFormatter))?;
    writeln!(out)
}

/// Also escapes the control characters that JSON lets through.
struct EscapingFormatter;

impl Formatter for EscapingFormatter {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| byte < 0x7F) {
            return out.write_all(text.as_bytes());
        }
        for c in text.chars() {
            let plain = c.to_string();
            if Printable(&plain).to_string() == plain {
                out.write_all(plain.as_bytes())?;
            } else {
                write!(out, "\\u{:04x}", u32::from(c))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_control_character_is_escaped_and_reads_back() {
        let (name, mut line) = ("é\x1b\x7f\u{9b}\u{202e}", Vec::new());
        super::write_line(&mut line, &name).unwrap();
        assert_eq!(line, "\"é\\u001b\\u007f\\u009b\\u202e\"\n".as_bytes());
        assert_eq!(serde_json::from_slice::<String>(&line).unwrap(), name);
    }
}
