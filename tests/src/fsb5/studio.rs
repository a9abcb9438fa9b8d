//! FMOD Studio's `.bank` around any number of FSB5 banks.

use super::words;

/// The two forms of the table of banks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StudioForm {
    /// Each bank's offset and length.
    Current,
    /// Offsets alone, in a list of their own.
    Version28,
}

/// The whole file. Some of its chunks have odd lengths.
pub fn studio_bank(form: StudioForm, banks: &[Vec<u8>]) -> Vec<u8> {
    let chunk = |tag: &[u8], body: &[u8]| [tag, &words(&[body.len() as u32]), body].concat();
    let is_old = form == StudioForm::Version28;
    let head = |places: &[[u32; 2]]| {
        let mut table = [2 * places.len() as u16 + 1, 8].map(u16::to_le_bytes).concat();
        table.extend(places.iter().flat_map(|place| words(&place[..if is_old { 1 } else { 2 }])));
        let table = chunk(b"SNDH", if places.is_empty() { &[] } else { &table });
        let table = if is_old { chunk(b"LIST", &[b"SNDS", &table[..]].concat()) } else { table };
        let events = chunk(b"LIST", &[b"EVTS", &chunk(b"NOTE", b"SNDH?")[..]].concat());
        let version = chunk(b"FMT ", &words(&[if is_old { 0x28 } else { 0x8E }, 0]));
        let project = chunk(b"LIST", &[b"PROJ".to_vec(), events, table].concat());
        [b"FEV ".to_vec(), version, project].concat()
    };
    let first = 8 + head(&vec![[0; 2]; banks.len()]).len();
    let (mut places, mut sounds) = (Vec::new(), Vec::new());
    for bank in banks {
        let body = first + sounds.len() + 8;
        places.push([body.next_multiple_of(32) as u32, bank.len() as u32]);
        let padding = vec![0; body.next_multiple_of(32) - body];
        sounds.extend(chunk(b"SND ", &[&padding[..], bank].concat()));
    }
    chunk(b"RIFF", &[head(&places), sounds].concat())
}
