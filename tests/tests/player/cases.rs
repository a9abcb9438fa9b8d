//! Runs `tests/cases`, whose expected audio is FMOD's and mpg123's.

use std::{collections::BTreeSet, fs, panic, path::PathBuf};

use fsbplay_tests::{
    Pcm, Ran, Scratch, Wav,
    program::{fsbplay, json_contains, json_lines, repository},
    scratch,
};
use serde_json::{Value, from_value, json};

#[test]
fn the_output_is_fmods() {
    run_all("fmod");
}

#[test]
fn as_fmod_the_output_has_fmods_faults() {
    run_all("as-fmod");
}

#[test]
fn banks_from_fan_builders_play_and_are_checked_and_repaired() {
    run_all("builders");
}

#[test]
fn fsb5_banks_play_as_in_fmod() {
    run_all("fsb5");
}

/// A failed case does not hide the ones after it.
fn run_all(name: &str) {
    let folder = repository().join("tests/cases").join(name);
    let specs: Vec<Value> =
        serde_json::from_slice(&fs::read(folder.join("cases.json")).unwrap()).unwrap();
    let failed = Vec::from_iter(specs.iter().filter_map(|spec| {
        let case = Case {
            folder: folder.clone(),
            scratch: scratch(),
            file: spec["file"].as_str().unwrap(),
            arguments: from_value(spec["args"].clone()).unwrap(),
            expected: &spec["expect"],
        };
        let outcome = panic::catch_unwind(|| case.run(spec["do"].as_str().unwrap()));
        outcome.err().map(|_| format!("{} {} {:?}", spec["do"], case.file, case.arguments))
    }));
    assert!(!specs.is_empty() && failed.is_empty(), "{failed:#?}");
}

struct Case<'a> {
    folder: PathBuf,
    scratch: Scratch,
    file: &'a str,
    arguments: Vec<String>,
    expected: &'a Value,
}

impl Case<'_> {
    fn run(&self, action: &str) {
        self.fetch(self.file, "bank");
        let sources = self.arguments.iter().filter(|argument| self.folder.join(argument).is_file());
        sources.for_each(|source| self.fetch(source, source));
        match action {
            "play" => self.play(),
            "refuse" => self.refuse(),
            "info" => {
                assert!(json_contains(&self.fsbplay("info bank --json").json(), self.expected))
            }
            "check" => self.check(),
            "repair" => self.repair(),
            _ => panic!("no action is named {action}"),
        }
    }

    fn fetch(&self, file: &str, as_name: &str) {
        fs::copy(self.folder.join(file), self.scratch.join(as_name)).unwrap();
    }

    fn fsbplay(&self, arguments: &str) -> Ran {
        Ran::of(self.scratch.command(fsbplay()).args(arguments.split(' ')).args(&self.arguments))
    }

    fn play(&self) {
        let ran = self.fsbplay("play bank -o out.wav --events events").succeeded();
        let (heard, expected) = (Wav::read(self.scratch.join("out.wav")).pcm(), self.expected);
        let steps: u16 = from_value(expected["tolerance"].clone()).unwrap();
        let facts = json!({
            "frames": heard.frames(),
            "channels": heard.channels,
            "rate": heard.rate,
            "events": json_lines(&self.scratch.read("events")),
            "warns": ran.stderr.contains("warning"),
        });
        for (name, value) in expected.as_object().unwrap() {
            match name.as_str() {
                "tolerance" => {}
                "wav" => {
                    let right = Wav::read(self.folder.join(value.as_str().unwrap())).pcm();
                    heard.assert_within(steps, &right, self.file);
                }
                "probes" => {
                    for (frame, samples) in from_value::<Vec<(usize, _)>>(value.clone()).unwrap() {
                        heard.cut(frame..=frame).assert_within(
                            steps,
                            &Pcm { samples, ..heard },
                            frame,
                        );
                    }
                }
                _ => assert!(json_contains(&facts[name], value), "{name}: {}", facts[name]),
            }
        }
    }

    fn refuse(&self) {
        let words = self.expected["mentions"].as_array().unwrap().iter().flat_map(Value::as_str);
        let ran = self.fsbplay("play bank -o out.wav").said(&Vec::from_iter(words));
        assert!(matches!(ran.status, Some(1 | 2)));
        assert_eq!(self.scratch.list(""), ["bank"]);
    }

    /// The ids of the errors and of the warnings.
    fn findings(&self, file: &str) -> [BTreeSet<String>; 2] {
        let ran = self.fsbplay(&format!("check {file} --json"));
        let findings: Vec<Value> = from_value(ran.json()["banks"][0]["findings"].clone()).unwrap();
        let ids = ["error", "warning"].map(|level| {
            let found = findings.iter().filter(|finding| finding["level"] == level);
            BTreeSet::from_iter(found.map(|finding| finding["id"].as_str().unwrap().to_owned()))
        });
        ran.exited((!ids[0].is_empty()).into());
        ids
    }

    fn check(&self) {
        for (found, level) in self.findings("bank").iter().zip(["errors", "warnings"]) {
            if let Some(expected) = self.expected.get(level) {
                assert_eq!(found, &from_value::<BTreeSet<_>>(expected.clone()).unwrap());
            }
        }
    }

    fn repair(&self) {
        self.fsbplay("repair bank -o mended").succeeded();
        assert!(self.findings("mended").iter().all(BTreeSet::is_empty));
        let info = self.scratch.fsbplay("info mended --json").json();
        let points = info["tracks"][0]["startpoints"].as_array().unwrap().iter();
        assert_eq!(
            Value::from_iter(points.map(|p| p["sample"].clone())),
            self.expected["startpoints"]
        );

        self.fetch(self.expected["sounds_like"].as_str().unwrap(), "model");
        let raw =
            |file| self.scratch.render(&format!("{file} --raw -t {}", self.expected["track"]));
        raw("mended").assert_within(0, &raw("model"), self.file);
    }
}
