//! File names made from track names, which may hold anything.

use crate::base::warning::Warning;

/// Leaves room for an index, a stem and an extension within any file system's 255 bytes.
const MAX_NAME_BYTES: usize = 160;
/// Builders name a track after its source file.
const SOURCE_EXTENSIONS: [&str; 8] = ["wav", "mp3", "mp2", "ogg", "aif", "aiff", "flac", "wma"];

/// Returns `NNN_name`, and a warning if the name was truncated. The index makes the name unique,
/// and prevents hidden files and the names that Windows reserves.
pub(super) fn base_name(index: usize, track_name: &str) -> (String, Option<Warning>) {
    let name = match track_name.rsplit_once('.') {
        Some((name, extension)) if SOURCE_EXTENSIONS.contains(&&*extension.to_lowercase()) => name,
        _ => track_name,
    };
    let (mut safe, mut warning) = (String::new(), None);
    for c in name.chars() {
        if safe.len() >= MAX_NAME_BYTES {
            warning = Some(Warning::FileNameLimit { bytes: MAX_NAME_BYTES });
            break;
        }
        safe.push(if c.is_alphanumeric() || " -+.,()[]#@=".contains(c) { c } else { '_' });
    }
    let base = match safe.replace("..", "_").trim_matches(['.', ' ']) {
        "" => format!("{index:03}_track"),
        safe => format!("{index:03}_{safe}"),
    };
    (base, warning)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ordinary_name_loses_only_its_source_extension() {
        assert_eq!(base_name(7, "Thème 2 (v1.5).WAV").0, "007_Thème 2 (v1.5)");
        assert_eq!(base_name(1234, "door.open").0, "1234_door.open");
    }

    #[test]
    fn no_name_leaves_the_folder_or_upsets_a_file_system() {
        let names = ["../../x", "/etc/x", r"C:\x", "\x1b[2J\u{202e}", "CON", "a. ", "", "\u{fffd}"];
        let safe = ["____x", "_etc_x", "C__x", "_[2J_", "CON", "a", "track", "_"];
        assert_eq!(names.map(|name| base_name(0, name).0), safe.map(|name| format!("000_{name}")));
    }

    #[test]
    fn a_name_that_is_cut_is_warned_of() {
        let (base, warning) = base_name(0, &"é".repeat(999));
        assert_eq!((base.len(), warning), (164, Some(Warning::FileNameLimit { bytes: 160 })));
        assert_eq!(base_name(0, &"é".repeat(80)).1, None);
    }
}
