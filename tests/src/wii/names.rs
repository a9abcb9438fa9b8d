//! The SYMB block: a table of strings, and a Patricia tree for each kind of item.

use super::layout::{Body, record, table};

/// A name, the index of its string and the index of its item.
type Leaf<'a> = (&'a str, usize, usize);

/// The body of the block, for the names of sounds, players, groups and banks. Their strings are
/// numbered in that order.
pub(super) fn symbols(names: [&[&str]; 4]) -> Vec<u8> {
    let mut body = Body::new(20);
    let mut strings = Vec::new();
    let trees = names.map(|names| {
        let first = strings.len();
        strings.extend(names.iter().map(|name| body.put(&record![name.as_bytes(), 0_u8])));
        let mut leaves =
            Vec::from_iter((0..).zip(names).map(|(item, &name)| (name, first + item, item)));
        leaves.sort();
        let mut nodes = Vec::new();
        let root = if leaves.is_empty() { usize::MAX } else { subtree(&leaves, &mut nodes) };
        // Real trees start at odd addresses.
        1 + body.put(&record![0_u8, root, table(nodes)])
    });
    let strings = body.put(&table(strings));
    body.finish(&record![strings, trees])
}

fn bit(name: &str, number: usize) -> bool {
    name.as_bytes().get(number / 8).is_some_and(|byte| byte & (0x80 >> (number % 8)) != 0)
}

/// Adds the nodes for sorted `leaves`, and returns the index of their root, which comes last.
fn subtree(leaves: &[Leaf<'_>], nodes: &mut Vec<Vec<u8>>) -> usize {
    let node = match *leaves {
        [(_, string, item)] => record![1_u16, u16::MAX, [-1; 2], string, item],
        [(first, ..), .., (last, ..)] => {
            let number = (0..8 * last.len())
                .find(|&n| bit(first, n) != bit(last, n))
                .expect("names that differ");
            let (clear, set) = leaves.split_at(leaves.partition_point(|leaf| !bit(leaf.0, number)));
            record![0_u16, number as u16, subtree(clear, nodes), subtree(set, nodes), [-1; 2]]
        }
        [] => unreachable!("the bit that is tested parts the first name from the last"),
    };
    nodes.push(node);
    nodes.len() - 1
}
