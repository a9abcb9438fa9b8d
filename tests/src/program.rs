//! Builds and runs programs: the player, and the tools that judge it.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
    time::{Duration, Instant},
};

use serde_json::Value;

/// The top of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The player to test: the command in `FSBPLAY_PORT`, which runs another system's build, or else
/// [`native_fsbplay`].
pub fn fsbplay() -> &'static Path {
    static PORT: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| std::env::var_os("FSBPLAY_PORT").map(PathBuf::from));
    PORT.as_deref().unwrap_or_else(|| native_fsbplay())
}

/// This system's player, brought up to date once in each process.
pub fn native_fsbplay() -> &'static Path {
    static PATH: LazyLock<PathBuf> =
        LazyLock::new(|| build(&["--bin", "fsbplay"], "fsbplay").remove(0));
    &PATH
}

/// Builds the `targets` in the caller's own profile, and returns the files of the one `named`.
///
/// The whole workspace is selected, and an example for its dev-dependencies, so that features unify
/// as they do in `cargo test --workspace` and nothing is compiled a second time.
pub fn build(targets: &[&str], named: &str) -> Vec<PathBuf> {
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repository()).args(["build", "--workspace", "--profile", profile]);
    if cfg!(debug_assertions) {
        cargo.args(["--example", "play"]);
    }
    let ran = Ran::of(cargo.args(targets).arg("--message-format=json-render-diagnostics"));
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    let artifact = json_lines(&ran.stdout)
        .into_iter()
        .find(|message| {
            message["reason"] == "compiler-artifact" && message["target"]["name"] == named
        })
        .unwrap_or_else(|| panic!("cargo built nothing named {named}"));
    serde_json::from_value(artifact["filenames"].clone()).unwrap()
}

/// Runs a tool that must succeed.
#[track_caller]
pub fn stdout_of(command: &mut Command) -> Vec<u8> {
    Ran::of(command).succeeded().stdout
}

/// Parses one JSON value after another.
pub fn json_lines(bytes: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(bytes).into_iter().map(Result::unwrap).collect()
}

/// Whether `found` is `expected`, but for further keys in its objects.
pub fn json_contains(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => expected
            .iter()
            .all(|(key, value)| found.get(key).is_some_and(|found| json_contains(found, value))),
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len()
                && found.iter().zip(expected).all(|(found, value)| json_contains(found, value))
        }
        _ => found == expected,
    }
}

/// Polls until `condition` holds. The limit only turns a hang into a failure.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// What a program did.
#[derive(Debug)]
pub struct Ran {
    /// The command line.
    pub command: String,
    /// The exit status, or `None` after a signal.
    pub status: Option<i32>,
    /// Its results.
    pub stdout: Vec<u8>,
    /// Its progress, warnings and errors.
    pub stderr: String,
}

impl Ran {
    /// Runs a command to its end.
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|why| {
            panic!("{command:?}: {why} (scripts/test installs what the tests need)")
        });
        Self {
            command: format!("{command:?}"),
            status: output.status.code(),
            stdout: output.stdout,
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Requires this exit status.
    #[track_caller]
    pub fn exited(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}{}", self.command, self.text(), self.stderr);
        self
    }

    /// Requires exit status 0.
    #[track_caller]
    pub fn succeeded(self) -> Self {
        self.exited(0)
    }

    /// Requires each of `words` on the standard error, in any case.
    #[track_caller]
    pub fn said(self, words: &[&str]) -> Self {
        for word in words {
            let found = self.stderr.to_lowercase().contains(&word.to_lowercase());
            assert!(found, "{} did not say {word:?}:\n{}", self.command, self.stderr);
        }
        self
    }

    /// The standard output as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    /// The standard output as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.stdout).expect(&self.stderr)
    }
}
