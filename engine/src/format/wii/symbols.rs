//! SYMB: an archive's names, and the Patricia trees that find an item by its name.

use crate::base::error::Result;
use crate::format::wii::record::{Record, WiiBlock};

const NODE_BYTES: usize = 20;

/// The four kinds of item that an archive names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// A sound: a track of the [`Bank`](crate::Bank).
    Sound,
    /// A player, which limits how many of its sounds play at once.
    Player,
    /// A group of files that a game loads together.
    Group,
    /// A bank of instruments.
    Bank,
}

impl Item {
    pub(crate) const ALL: [Self; 4] = [Self::Sound, Self::Player, Self::Group, Self::Bank];

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Sound => "sound",
            Self::Player => "player",
            Self::Group => "group",
            Self::Bank => "bank",
        }
    }

    /// Where the block says that this kind's tree is.
    fn tree_field(self) -> usize {
        match self {
            Self::Sound => 0x04,
            Self::Player => 0x08,
            Self::Group => 0x0C,
            Self::Bank => 0x10,
        }
    }
}

/// `None` in an archive that was built without names.
pub(super) struct Symbols(pub Option<WiiBlock>);

impl Symbols {
    fn section(&self, field: usize) -> Result<Option<Record<'_>>> {
        let Some(block) = &self.0 else { return Ok(None) };
        let offset = block.at(0).usize(field)?;
        Ok((offset != 0).then(|| block.at(offset)))
    }

    fn string(&self, id: Option<usize>) -> Result<Option<Record<'_>>> {
        let (Some(block), Some(strings), Some(id)) = (&self.0, self.section(0)?, id) else {
            return Ok(None);
        };
        let strings = strings.table(4, "string")?;
        if strings.len() == 0 {
            return Ok(None);
        }
        Ok(Some(block.at(strings.get(id)?.usize(0)?)))
    }

    /// The name of an item, whose record begins with its string's index. It is empty if there is
    /// none.
    pub(super) fn name_of(&self, item: Record<'_>) -> Result<String> {
        self.string(item.id(0)?)?.map_or(Ok(String::new()), Record::text)
    }

    pub(super) fn find(&self, item: Item, name: &str) -> Result<Option<usize>> {
        let Some(tree) = self.section(item.tree_field())? else { return Ok(None) };
        let nodes = tree.at(4).table(NODE_BYTES, "tree node")?;
        let Ok(mut node) = nodes.get(tree.usize(0)?) else { return Ok(None) };
        // In a valid tree a path visits no node twice, and tests none of the 65,536 bit positions
        // twice.
        for _ in 0..nodes.len().min(1 << 16) {
            if node.u16(0)? & 1 != 0 {
                // Any name leads to some leaf, so the leaf's name must be compared.
                let found = self.string(node.id(0x0C)?)?.map(Record::text_bytes).transpose()?;
                return if found == Some(name.as_bytes()) { node.id(0x10) } else { Ok(None) };
            }
            let bit = usize::from(node.u16(2)?);
            let is_set =
                name.as_bytes().get(bit / 8).is_some_and(|byte| byte & 0x80 >> (bit % 8) != 0);
            node = nodes.get(node.usize(if is_set { 8 } else { 4 })?)?;
        }
        Err(tree.corrupt(format!("its tree of {} names has a cycle", item.noun())))
    }
}
