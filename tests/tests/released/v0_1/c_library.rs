//! The C API: programs built with the released header, and the same programs built with today's.

use std::fs;
use std::process::Command;

use super::inputs;

const HEADER: &str = include_str!("include/fsbplay.h");
const CALLS: &str = include_str!("calls.c");

/// Builds and runs `source` beside the inputs, and returns what it prints.
fn run(header: &str, source: &str, link: &[&str]) -> String {
    let folder = inputs::folder();
    fs::write(folder.path().join("fsbplay.h"), header).unwrap();
    fs::write(folder.path().join("program.c"), source).unwrap();
    let succeed = |command: &mut Command| {
        let ran = command.current_dir(&folder).env("ALSA_CONFIG_PATH", "./asound.conf").output().unwrap();
        assert!(ran.status.success(), "{command:?}: {}\n{}", ran.status, String::from_utf8_lossy(&ran.stderr));
        String::from_utf8(ran.stdout).unwrap()
    };
    succeed(Command::new("cc").args(["-std=gnu11", "-I.", "-o", "program", "program.c"]).args(link));
    succeed(Command::new(folder.path().join("program")).env_remove("LD_LIBRARY_PATH"))
}

fn todays_header() -> String {
    fs::read_to_string(crate::c_include_folder().join("fsbplay.h")).unwrap()
}

/// The part of the released header that declares the functions.
fn prototypes() -> &'static str {
    &HEADER[HEADER.find("const char *fsbplay_last_error").unwrap()..HEADER.rfind("#ifdef __cplusplus").unwrap()]
}

#[test]
fn every_call_works_with_either_header_and_either_library() {
    for prototype in prototypes().lines().filter(|line| !line.starts_with("//")) {
        if let Some(start) = prototype.find("fsbplay_") {
            let call = &prototype[start..=prototype.find('(').unwrap()];
            assert!(CALLS.contains(call), "calls.c lacks {call}");
        }
    }
    let folder = crate::c_library_folder().display().to_string();
    let shared = ["-L", &folder, &format!("-Wl,-rpath,{folder}"), "-lfsbplay_c", "-lm"];
    run(HEADER, CALLS, &shared);
    run(&todays_header(), CALLS, &shared);
    run(HEADER, CALLS, &[&format!("{folder}/libfsbplay_c.a"), "-lm", "-lpthread", "-ldl", "-lasound"]);
}

/// C refuses a second declaration of a function unless its types are the same.
#[test]
fn todays_header_has_the_same_prototypes() {
    run(&todays_header(), &format!("#include <fsbplay.h>\n{}\nint main(void) {{}}", prototypes()), &[]);
}

#[test]
fn todays_header_has_the_same_constants_and_layouts() {
    let (mut statements, mut owner) = (String::new(), None);
    let mut print = |value: String| statements += &format!("printf(\"{value} = %ld\\n\", (long)({value}));\n");
    for line in HEADER.lines().map(str::trim).filter(|line| !line.starts_with("//")) {
        let words = Vec::from_iter(line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()));
        match (&words[..], owner) {
            (["define", name, _], _) | ([name, ..], _) if name.starts_with("FSBPLAY_") => print(name.to_string()),
            (["typedef", "struct", name], _) => owner = Some(*name),
            (["typedef", "int32_t" | "uint64_t", name], _) => print(format!("sizeof({name})")),
            // The other structs begin with their size, and may grow.
            (["FsbplayVector"], Some(_)) => {
                print("sizeof(FsbplayVector)".into());
                owner = None;
            }
            ([_], Some(_)) => owner = None,
            ([_, name, ..], Some(owner)) if line.contains("(*") || line.contains('[') => field(&mut print, owner, name),
            ([.., name], Some(owner)) => field(&mut print, owner, name),
            _ => {}
        }
    }
    let source = format!("#include <stdio.h>\n#include <fsbplay.h>\nint main(void) {{\n{statements}}}");
    let (released, today) = (run(HEADER, &source, &[]), run(&todays_header(), &source, &[]));
    assert!(released.contains("FSBPLAY_AT_LOOP_END = -3") && released.contains("FSBPLAY_STATUS_INTERNAL = 16"));
    assert!(released.contains("offsetof(FsbplayExportOptions, midi) = 7"));
    for (released, today) in released.lines().zip(today.lines()) {
        assert_eq!(today, released);
    }
}

fn field(print: &mut impl FnMut(String), owner: &str, name: &str) {
    print(format!("offsetof({owner}, {name})"));
    print(format!("sizeof((({owner} *)0)->{name})"));
}
