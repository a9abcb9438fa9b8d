//! Big-endian fields, references, tables and the header that all Wii files share.

/// Something that is stored as big-endian bytes.
pub(super) trait Field {
    fn bytes(&self) -> Vec<u8>;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Field for $number {
            fn bytes(&self) -> Vec<u8> {
                self.to_be_bytes().into()
            }
        }
    )*};
}
numbers!(u8, u16, u32, i32, f32);

/// Offsets, sizes and counts are 32 bits.
impl Field for usize {
    fn bytes(&self) -> Vec<u8> {
        (*self as u32).bytes()
    }
}

impl<T: Field> Field for [T] {
    fn bytes(&self) -> Vec<u8> {
        self.iter().flat_map(T::bytes).collect()
    }
}

impl<T: Field> Field for Vec<T> {
    fn bytes(&self) -> Vec<u8> {
        self[..].bytes()
    }
}

/// The bytes of the fields, one after another.
macro_rules! record {
    ($($field:expr),* $(,)?) => {{
        use $crate::wii::layout::Field;
        [$($field.bytes()),*].concat()
    }};
}
pub(super) use record;

pub(super) fn zeros(count: usize) -> Vec<u8> {
    vec![0; count]
}

pub(super) fn null() -> Vec<u8> {
    zeros(8)
}

pub(super) fn reference(subtype: u8, offset: usize) -> Vec<u8> {
    record![[1, subtype, 0, 0], offset]
}

pub(super) fn table<T: Field>(items: Vec<T>) -> Vec<u8> {
    record![items.len(), items]
}

/// A block's body, built from its leaves up. Its first bytes are kept for the record that leads to them.
pub(super) struct Body(Vec<u8>);

impl Body {
    pub(super) fn new(head_bytes: usize) -> Self {
        Self(zeros(head_bytes))
    }

    /// Appends a record, and returns its offset.
    pub(super) fn put(&mut self, record: &[u8]) -> usize {
        let offset = self.0.len().next_multiple_of(4);
        self.0.resize(offset, 0);
        self.0.extend(record);
        offset
    }

    /// Appends a record, and returns a reference to it.
    pub(super) fn link(&mut self, record: &[u8]) -> Vec<u8> {
        reference(0, self.put(record))
    }

    /// Appends records and a table of references to them, and returns a reference to that.
    pub(super) fn link_all(&mut self, records: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
        let references = records.into_iter().map(|record| self.link(&record)).collect();
        self.link(&table(references))
    }

    pub(super) fn finish(mut self, head: &[u8]) -> Vec<u8> {
        self.0[..head.len()].copy_from_slice(head);
        self.0
    }
}

/// The size of the block that holds `body`.
pub(super) fn block_bytes(body: &[u8]) -> usize {
    (8 + body.len()).next_multiple_of(32)
}

/// A file with a slot for each block. One with no body is absent.
pub(super) fn container(magic: &str, minor_version: u8, blocks: &[(&str, &[u8])]) -> Vec<u8> {
    let header_bytes = if blocks.len() > 2 { 0x40 } else { 0x20 };
    let (mut file, mut slots) = (zeros(header_bytes), Vec::new());
    for (tag, body) in blocks {
        let (start, size) = (file.len(), block_bytes(body));
        if body.is_empty() {
            slots.extend(null());
        } else {
            slots.extend(record![start, size]);
            file.extend(record![tag.as_bytes(), size]);
            file.extend(*body);
            file.resize(start + size, 0);
        }
    }
    let sizes = record![file.len(), header_bytes as u16, blocks.len() as u16];
    let header = record![magic.as_bytes(), [0xFE, 0xFF, 1, minor_version], sizes, slots];
    file[..header.len()].copy_from_slice(&header);
    file
}
