//! Imports run one way, and name the module that defines a thing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const ENGINE_LAYERS: &[&str] = &[
    "base", "dsp", "codec", "format", "sequence", "stream", "sound", "mix", "load", "control",
    "wii", "output", "export", "pack", "check",
];

const PLAYER_LAYERS: &[&str] = &["base", "args", "plan", "session", "view", "commands"];

type ModulePath = Vec<String>;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

/// Each module of a crate, and the paths within the crate that its code names.
fn imports(source_folder: &str) -> BTreeMap<ModulePath, Vec<ModulePath>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(source_folder);
    let of_file = |file: PathBuf| {
        let name = file.strip_prefix(&root).unwrap().with_extension("");
        let parts = name.iter().map(|part| part.to_str().unwrap().to_owned());
        let module = Vec::from_iter(parts.filter(|it| !["mod", "lib", "main"].contains(&&**it)));
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code = lines.filter(|line| !line.trim_start().starts_with("//"));
        let paths = code.flat_map(|line| paths_in(line, &module)).collect();
        (module, paths)
    };
    sources(&root).into_iter().map(of_file).filter(|(module, _)| !module.is_empty()).collect()
}

/// The paths in `line` that begin with `crate::` or `super::`, counted from the crate's root.
fn paths_in(line: &str, module: &[String]) -> Vec<ModulePath> {
    let words = line.split(|c: char| !c.is_alphanumeric() && !"_:{".contains(c));
    let absolute = |word: &str| {
        let mut parts = word.split("::").peekable();
        let mut path = match *parts.peek()? {
            "crate" if word != "crate" => Vec::new(),
            "super" if word != "super" => module.to_vec(),
            _ => return None,
        };
        for part in parts.filter(|part| *part != "crate") {
            if part == "super" { drop(path.pop()) } else { path.push(part.into()) }
        }
        Some(path)
    };
    words.filter_map(absolute).collect()
}

/// Every module must be in one of `layers`, and import only from that one and those before it.
fn assert_layered(source_folder: &str, layers: &[&str]) {
    let rank = |path: &[String]| layers.iter().position(|layer| *layer == path[0]);
    for (module, paths) in imports(source_folder) {
        let own = rank(&module).unwrap_or_else(|| panic!("{module:?} is in no layer"));
        for path in paths {
            let other =
                rank(&path).unwrap_or_else(|| panic!("{module:?} takes {path:?} from the root"));
            assert!(other <= own, "{module:?} imports {path:?} from a later layer");
        }
    }
}

/// No files of `layers` import each other in a circle. A folder's files may use its `mod.rs`.
fn assert_no_circle(source_folder: &str, layers: &[&str]) {
    let imports = imports(source_folder);
    let module_of = |path: &ModulePath| imports.keys().rfind(|module| path.starts_with(module));
    let mut graph = BTreeMap::new();
    for (module, paths) in imports.iter().filter(|(module, _)| layers.contains(&&*module[0])) {
        let used = paths.iter().filter_map(module_of).filter(|other| !module.starts_with(other));
        graph.insert(module, BTreeSet::from_iter(used));
    }
    assert!(graph.values().any(|used| !used.is_empty()), "no import was found");
    // Taking away the modules that import none of the others leaves only those on or above a circle.
    loop {
        let left = BTreeSet::from_iter(graph.keys().copied());
        graph.retain(|_, used| !used.is_disjoint(&left));
        if graph.len() == left.len() {
            return assert!(left.is_empty(), "there is a circle among {left:?}");
        }
    }
}

#[test]
fn the_engine_imports_only_from_earlier_layers() {
    assert_layered("engine/src", ENGINE_LAYERS);
}

#[test]
fn the_files_between_a_codec_and_the_output_import_in_no_circle() {
    let layers = [
        "base", "dsp", "codec", "sequence", "stream", "sound", "mix", "load", "control", "output",
        "export",
    ];
    assert_no_circle("engine/src", &layers);
}

#[test]
fn the_player_imports_only_from_earlier_layers_and_in_no_circle() {
    assert_layered("player-cli/src", PLAYER_LAYERS);
    assert_no_circle("player-cli/src", PLAYER_LAYERS);
}
