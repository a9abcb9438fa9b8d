//! The player in a tmux server of its own.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use fsbplay_tests::program::{fsbplay, stdout_of};
use fsbplay_tests::{Card, Scratch};

/// It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);

/// Runs its arguments, and leaves the process id, the status and the terminal's modes in files.
const WRAPPER: &str = r#"
    stty -g >modes-before
    sh -c 'echo $$ >pid; exec "$@"' - "$@"
    status=$?
    stty -g >modes-after
    echo $status >status
    exec cat"#;

pub struct Session<'a> {
    folder: &'a Scratch,
}

impl<'a> Session<'a> {
    /// Plays to nowhere, on 80 columns and 24 rows.
    pub fn start(folder: &'a Scratch, arguments: &str) -> Self {
        let mut player = Command::new(fsbplay());
        Self::running(folder, player.args(arguments.split(' ')).args(["--device", "null"]))
    }

    /// Plays on [`Card::STEREO`], with a buffer that rides out a busy machine.
    pub fn on_card(folder: &'a Scratch, arguments: &str) -> Self {
        let mut player = Card::STEREO.command(folder, fsbplay());
        Self::running(folder, player.args(arguments.split(' ')).args(["--buffer", "8192"]))
    }

    pub fn running(folder: &'a Scratch, command: &Command) -> Self {
        let session = Self { folder };
        let mut tmux = session.tmux();
        tmux.args(["new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", WRAPPER, "-"]);
        stdout_of(tmux.arg(command.get_program()).args(command.get_args()));
        session
    }

    fn tmux(&self) -> Command {
        let mut tmux = self.folder.command("tmux");
        tmux.env_remove("TMUX").env_remove("NO_COLOR").args(["-u", "-f", "/dev/null", "-S"]);
        tmux.arg(self.folder.join("tmux.socket"));
        tmux
    }

    /// Gives tmux a command, and returns its answer.
    pub fn ask(&self, command: &str) -> String {
        String::from_utf8(stdout_of(self.tmux().args(command.split(' ')))).unwrap()
    }

    /// Keys by tmux's names, with spaces between them.
    pub fn press(&self, keys: &str) -> &Self {
        self.ask(&format!("send-keys -- {keys}"));
        self
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        self.ask(&format!("resize-window -x {columns} -y {rows}"));
    }

    pub fn screen(&self) -> String {
        self.ask("capture-pane -p")
    }

    /// The first screen that passes `test`.
    #[track_caller]
    pub fn until(&self, what: &str, test: impl Fn(&str) -> bool) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let screen = self.screen();
            if test(&screen) {
                return screen;
            }
            assert!(Instant::now() < deadline, "never saw {what}:\n{screen}");
            thread::sleep(Duration::from_millis(30));
        }
    }

    /// The first screen with `text` on it.
    #[track_caller]
    pub fn shows(&self, text: &str) -> String {
        self.until(text, |screen| screen.contains(text))
    }

    /// Waits for the first row that names `stem` to hold `text`.
    #[track_caller]
    pub fn stem_shows(&self, stem: usize, text: &str) -> String {
        let label = format!("stem {stem} ");
        let in_row =
            |screen: &str| screen.lines().any(|row| row.contains(&label) && row.contains(text));
        self.until(&format!("{text} beside {label}"), in_row)
    }

    /// Waits until `count` more passes have been heard.
    #[track_caller]
    pub fn hear_passes(&self, count: u32) {
        let pass =
            |screen: &str| screen.split_once("  pass ")?.1.split(' ').next()?.parse::<u32>().ok();
        let first = pass(&self.shows("  pass ")).unwrap();
        self.until("more passes", |screen| pass(screen) >= Some(first + count));
    }

    pub fn signal(&self, name: &str) {
        let pid = fs::read_to_string(self.folder.join("pid")).unwrap();
        stdout_of(Command::new("sh").args(["-c", &format!("kill -{name} {pid}")]));
    }

    /// The exit status, once there is one.
    #[track_caller]
    pub fn status(&self) -> u8 {
        let status = || fs::read_to_string(self.folder.join("status")).ok()?.trim().parse().ok();
        self.until("the end", |_| status().is_some());
        status().unwrap()
    }

    /// The exit status, once it is sure that the terminal is as it was found.
    #[track_caller]
    pub fn exit_status(&self) -> u8 {
        let status = self.status();
        assert_eq!(self.folder.read("modes-after"), self.folder.read("modes-before"));
        self.until("the first screen and its cursor", |_| {
            self.ask("display -p #{alternate_on}#{cursor_flag}") == "01\n"
        });
        status
    }

    #[track_caller]
    pub fn quit(&self) {
        assert_eq!(self.press("q").exit_status(), 0, "{}", self.screen());
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.tmux().arg("kill-server").output().ok();
    }
}
