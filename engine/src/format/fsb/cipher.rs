//! FMOD's encryption: a repeating key and a reversal of each byte's bits, in either order.

use std::io;

use crate::base::source::{Source, Store};

/// Both orders reduce to `plain = reverse_bits(byte) ^ pad`. If the key is applied before the
/// reversal, `pad` is the key with its bits reversed.
#[derive(Clone)]
pub(crate) struct Cipher {
    pad: Vec<u8>,
    /// Whether the key stream continues from earlier bytes of the file instead of restarting.
    pub(super) is_continued: bool,
}

impl Cipher {
    /// The ciphers for `key` that decrypt the start of `source` to an FSB magic. Both orders do so
    /// if the key's first four bytes are unchanged by bit reversal.
    pub(crate) fn candidates(source: &Source, key: &[u8]) -> io::Result<Vec<Self>> {
        let start = source.read_up_to(0..4)?;
        let mut pads = vec![key.to_vec(), key.iter().map(|byte| byte.reverse_bits()).collect()];
        pads.dedup();
        pads.retain(|pad| !pad.is_empty());
        let ciphers = pads.into_iter().map(|pad| Self { pad, is_continued: false });
        let gives_magic = |cipher: &Self| {
            let mut magic = start.clone();
            cipher.decrypt(0, &mut magic);
            matches!(magic[..], [b'F', b'S', b'B', b'1'..=b'5'])
        };
        Ok(ciphers.filter(gives_magic).collect())
    }

    /// The cipher of the bytes that begin at `offset`.
    pub(super) fn continued_at(&self, offset: u64) -> Self {
        let pad = self.pad_from(offset).take(self.pad.len()).copied().collect();
        Self { pad, is_continued: true }
    }

    fn pad_from(&self, offset: u64) -> impl Iterator<Item = &u8> {
        self.pad.iter().cycle().skip((offset % self.pad.len() as u64) as usize)
    }

    fn decrypt(&self, offset: u64, bytes: &mut [u8]) {
        for (byte, pad) in bytes.iter_mut().zip(self.pad_from(offset)) {
            *byte = byte.reverse_bits() ^ pad;
        }
    }

    fn encrypt(&self, offset: u64, bytes: &mut [u8]) {
        for (byte, pad) in bytes.iter_mut().zip(self.pad_from(offset)) {
            *byte = (*byte ^ pad).reverse_bits();
        }
    }

    /// The plain bytes of `encrypted`.
    pub(crate) fn decrypted(&self, encrypted: Source) -> Source {
        self.applied(encrypted, Self::decrypt)
    }

    /// The encrypted bytes of `plain`.
    pub(super) fn lock(&self, plain: Source) -> Source {
        self.applied(plain, Self::encrypt)
    }

    fn applied(&self, source: Source, convert: Convert) -> Source {
        let len = source.len();
        Source::new(Converted { source, cipher: self.clone(), convert }, len)
    }
}

type Convert = fn(&Cipher, u64, &mut [u8]);

/// A source that is encrypted or decrypted as it is read.
struct Converted {
    source: Source,
    cipher: Cipher,
    convert: Convert,
}

impl Store for Converted {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        self.source.read_at(offset, into)?;
        (self.convert)(&self.cipher, offset, into);
        Ok(())
    }
}
