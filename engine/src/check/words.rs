//! Numbers and lists as findings word them.

/// The most items that a list names.
pub(super) const MOST_LISTED: usize = 12;

/// `samples` as a duration, with no more digits than mean something.
pub(super) fn duration(samples: f64, rate: u32) -> String {
    match samples * 1000.0 / f64::from(rate.max(1)) {
        // The limits are 1 ms, and what is just past them must not read as 1.0.
        ms if ms < 1.995 => format!("{ms:.2} ms"),
        ms if ms < 9.95 => format!("{ms:.1} ms"),
        ms if ms < 999.5 => format!("{ms:.0} ms"),
        ms => format!("{:.2} s", ms / 1000.0),
    }
}

/// The first few `items`, and how many more there are.
pub(super) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items = items.into_iter();
    let shown =
        Vec::from_iter(items.by_ref().take(MOST_LISTED).map(|item| item.to_string())).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// "stem 1", "stems 0, 2".
pub(super) fn numbered(noun: &str, indexes: &[usize]) -> String {
    format!("{noun}{} {}", if indexes.len() == 1 { "" } else { "s" }, listed(indexes))
}
