//! FMOD's encryption: a repeating key and a reversal of each byte's bits, in either order.

use std::io;

use crate::source::{Source, Store};

/// Both forms come to `plain = reverse_bits(byte) ^ pad`: where the key is applied before the
/// reversal, the pad is the key with its bits reversed.
#[derive(Clone)]
pub(crate) struct Cipher {
    pad: Vec<u8>,
}

impl Cipher {
    /// The forms of `key` under which `source` begins as a bank does. Both do if the key's first
    /// four bytes read the same with their bits reversed.
    pub(super) fn candidates(source: &Source, key: &[u8]) -> io::Result<Vec<Self>> {
        let start = source.read_up_to(0..4)?;
        let mut pads = vec![key.to_vec(), key.iter().map(|byte| byte.reverse_bits()).collect()];
        pads.dedup();
        let ciphers = pads.into_iter().filter(|pad| !pad.is_empty()).map(|pad| Self { pad });
        let gives_magic = |cipher: &Self| {
            let mut magic = start.clone();
            cipher.decrypt(0, &mut magic);
            matches!(magic[..], [b'F', b'S', b'B', b'1'..=b'5'])
        };
        Ok(ciphers.filter(gives_magic).collect())
    }

    fn pad_from(&self, offset: u64) -> impl Iterator<Item = &u8> {
        self.pad.iter().cycle().skip((offset % self.pad.len() as u64) as usize)
    }

    fn decrypt(&self, offset: u64, bytes: &mut [u8]) {
        for (byte, pad) in bytes.iter_mut().zip(self.pad_from(offset)) {
            *byte = byte.reverse_bits() ^ pad;
        }
    }

    /// Encrypts `bytes`, which stand at `offset` in their file.
    pub(crate) fn encrypt(&self, offset: u64, bytes: &mut [u8]) {
        for (byte, pad) in bytes.iter_mut().zip(self.pad_from(offset)) {
            *byte = (*byte ^ pad).reverse_bits();
        }
    }

    /// The plain bytes of `encrypted`. What was in memory stays in memory.
    pub(super) fn unlock(&self, encrypted: Source) -> io::Result<Source> {
        let (len, in_memory) = (encrypted.len(), encrypted.as_bytes().is_some());
        let plain = Source::new(Unlocked { encrypted, cipher: self.clone() }, len);
        if in_memory { plain.loaded() } else { Ok(plain) }
    }
}

struct Unlocked {
    encrypted: Source,
    cipher: Cipher,
}

impl Store for Unlocked {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        self.encrypted.read_at(offset, into)?;
        self.cipher.decrypt(offset, into);
        Ok(())
    }
}
