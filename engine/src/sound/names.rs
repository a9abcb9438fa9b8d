//! Finding a track by a name that a person typed.

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::text::Printable;

const SUGGESTIONS: usize = 3;
/// The least similarity, from 0 to 1, at which a name is suggested for a mistyped one.
const MIN_LIKENESS: f64 = 0.7;
/// Names are compared only this far, because the time grows with the product of their lengths.
const COMPARED_CHARS: usize = 64;

/// The index of `wanted`, by the strictest rule that matches any name.
pub(super) fn find(names: &[String], wanted: &str) -> Result<usize> {
    let lower = wanted.to_lowercase();
    let rules: [&dyn Fn(&str) -> bool; 4] = [
        &|name| name == wanted,
        &|name| name.to_lowercase() == lower,
        &|name| without_extension(&name.to_lowercase()) == lower,
        &|name| without_extension(&name.to_lowercase()) == without_extension(&lower),
    ];
    for fits in rules {
        let mut found = (0..names.len()).filter(|&index| fits(&names[index]));
        match (found.next(), found.next()) {
            (None, _) => {}
            (Some(only), None) => return Ok(only),
            (Some(first), Some(second)) => {
                let name = Printable(wanted);
                let problem = format!(
                    "tracks {first} and {second} are both named \"{name}\", so choose by index"
                );
                return Err(Error::invalid(InvalidKind::AmbiguousName, problem));
            }
        }
    }
    Err(Error::NoSuchName { name: wanted.into(), nearest: nearest(names, &lower) })
}

fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The names most like `wanted`, the best first.
fn nearest(names: &[String], wanted: &str) -> Vec<String> {
    let comparable = |name: &str| {
        without_extension(name).chars().take(COMPARED_CHARS).collect::<String>().to_lowercase()
    };
    let wanted = comparable(wanted);
    let likeness = |name: &str| {
        let name = comparable(name);
        // Jaro-Winkler accepts a shortened name, and the edit distance ranks close matches.
        let likeness = strsim::jaro_winkler(&name, &wanted) + f64::from(name.contains(&wanted));
        (likeness >= MIN_LIKENESS)
            .then(|| likeness + strsim::normalized_damerau_levenshtein(&name, &wanted))
    };
    let mut likely: Vec<(f64, &String)> =
        names.iter().filter_map(|name| Some((likeness(name)?, name))).collect();
    likely.sort_by(|a, b| b.0.total_cmp(&a.0));
    likely.into_iter().take(SUGGESTIONS).map(|(_, name)| name.clone()).collect()
}
