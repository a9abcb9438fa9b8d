//! The line that says what the player chose, why, and the option that changes it.

use fsbplay_engine::{Layout, Looping, counted};

use crate::base::failure::{say, shown};
use crate::base::words::titled;
use crate::plan::Plan;

impl Plan {
    /// Prints the line. A choice that an option made is given without a reason.
    pub fn announce(&self) {
        let track = self.track_choice().unwrap_or_else(|| titled(self.sound.info()));
        let choices = [Some(track), self.layout_choice(), Some(self.loop_choice())];
        let choices = Vec::from_iter(choices.into_iter().flatten()).join(", ");
        if !self.args.quiet {
            say(format_args!("{}: {choices}", shown(self.args.file())));
        }
    }

    /// `None` if one track plays, and it is the only one or the one that `-t` named.
    pub fn track_choice(&self) -> Option<String> {
        let tracks = Vec::from_iter(self.sound.tracks().map(|track| track.index.to_string()));
        let (what, why) = match &tracks[..] {
            [_] => (
                titled(self.sound.info()),
                format!("the first of {}; -t picks another", self.bank.len()),
            ),
            _ => (
                format!("tracks {} layered", tracks.join("+")),
                "a LittleBigPlanet song; -t 0 plays one".into(),
            ),
        };
        if self.args.tracks.is_empty() && self.bank.len() > 1 {
            Some(format!("{what} ({why})"))
        } else {
            (tracks.len() > 1).then_some(what)
        }
    }

    pub fn layout_choice(&self) -> Option<String> {
        if self.args.mix.raw {
            return Some(format!("{} as stored", counted(self.sound.channels(), "channel")));
        }
        let widest = self.sound.tracks().filter_map(|track| Some(track.audio?.channels)).max()?;
        if widest <= 2 {
            return None;
        }
        let (what, instead) = match self.layout {
            Layout::Stems if widest == 6 => (counted(self.stems.len(), "stem"), "protools"),
            Layout::Stems => (counted(self.stems.len(), "stem"), "surround"),
            Layout::MonoStems => (counted(self.stems.len(), "mono stem"), "stems"),
            Layout::ProTools => ("surround in Pro Tools order".into(), "stems"),
            _ => ("surround".into(), "stems"),
        };
        Some(match self.args.mix.layout {
            Some(_) => what,
            None => format!(
                "{what} ({}; or --layout {instead})",
                self.sound.game_choices().layout_reason
            ),
        })
    }

    pub fn loop_choice(&self) -> String {
        let (time, game) = (&self.args.time, self.sound.game_choices());
        match self.looping {
            _ if time.seam => "the loop's seam".into(),
            _ if !self.can_loop() => "once (the sequence has no loop)".into(),
            Looping::Passes(passes) if time.fades_at_end() => {
                format!("to the loop's end {}, then a fade", counted(passes as usize, "time"))
            }
            Looping::Passes(1) => "once".into(),
            Looping::Passes(passes) => format!("{passes} passes of the loop"),
            Looping::Forever if time.forever => "looping".into(),
            Looping::Forever if game.loops => {
                format!("looping ({}; --loops 1 plays it once)", game.loop_reason)
            }
            Looping::Forever => "looping (the loop has an intro; --loops 1 plays it once)".into(),
            _ if self.args.out.output.is_some() => "once (to a file; --loops N repeats it)".into(),
            _ if time.fades_at_end() => "once (to fade at its end; --loops N repeats it)".into(),
            _ if self.args.has_other_files() => {
                "once (one of several files; --loops N repeats it)".into()
            }
            _ => format!("once ({}; --loop repeats it)", game.loop_reason),
        }
    }
}
