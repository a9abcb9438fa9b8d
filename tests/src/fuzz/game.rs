//! A game that does anything that the API allows, in any order.

use fsbplay_engine::{
    Defaults, Engine, Group, Layout, Listener, Monitor, Play, Position, Result, Rolloff, Sound,
    Space, Voice, When,
};

use super::Dice;

/// The lowest priority that it never uses, so that a test can keep voices of its own.
pub const RESERVED_PRIORITY: u16 = 0;

/// An engine, and groups of the game's own. It leaves the master group alone.
pub struct Game {
    engine: Engine,
    groups: Vec<Group>,
    monitor: Option<Monitor>,
}

impl Game {
    /// Makes `groups` groups, of which every second is inside the one before.
    pub fn new(engine: &Engine, groups: usize) -> Self {
        let mut game = Self { engine: engine.clone(), groups: Vec::new(), monitor: None };
        for index in 0..groups {
            let parent = game.groups.last().filter(|_| index % 2 == 1).cloned();
            game.groups.push(parent.unwrap_or(engine.master()).child().unwrap());
        }
        game
    }

    /// Starts `sound` in one of the many ways that there are.
    pub fn play(&self, sound: &Sound, leader: Option<&Voice>, dice: &mut Dice) -> Result<Voice> {
        let (engine, group) = (&self.engine, dice.pick(&self.groups));
        let start = if dice.is_yes() { dice.sample(sound) } else { 0 };
        let mut play =
            Play::as_game(sound).seek(start).looping(dice.looping()).volume(0.05).group(&group);
        for _ in 0..dice.below(5) {
            play = match (dice.below(16), leader) {
                (0, _) => play.at(engine.now() + dice.below(3_000)),
                (1, Some(leader)) => play.after(leader),
                (2, _) => play.pitch(dice.pitch()),
                (3, _) => play.loop_points(dice.loop_points(sound)),
                (4, _) => play.duration(dice.below(5_000)),
                (5, _) => play.end_fade(dice.below(5_000)),
                (6, _) => {
                    play.layout(dice.pick(&[Layout::Surround, Layout::ProTools, Layout::MonoStems]))
                }
                (7, Some(leader)) => play.replacing(leader, dice.time()),
                (8 | 9, _) => play.position(dice.vector()).velocity(dice.vector()),
                (10, _) => play.cone(dice.cone(), dice.vector()).head_relative(),
                (11, _) => play.at_group_frame(group.now() + dice.below(3_000)),
                (12, _) => play.lowpass(dice.cutoff()).highpass(dice.cutoff()),
                (13, _) => play.stem_gains(&[0.0]),
                (14, _) => play.volume(0.0),
                _ => play.paused(),
            };
        }
        engine.play(sound, play)
    }

    /// Gives `voice` one of the many commands that there are.
    pub fn command(&self, voice: &Voice, dice: &mut Dice) -> Result<()> {
        let (sound, soon) = (voice.sound(), self.engine.now() + dice.below(3_000));
        let place =
            [Position::Sample(dice.sample(sound)), Position::Startpoint(dice.below(3) as usize)];
        let when = [When::Now, When::At(soon), When::NextStartpoint, When::LoopEnd];
        match dice.below(38) {
            0 => voice.stop(),
            1 => voice.stop_at(soon),
            2 => voice.fade_out(dice.time()),
            3 => voice.pause(),
            4..=6 => voice.resume(),
            7 => voice.fade_at(soon, dice.pick(&[0.0, 0.05]), dice.time()),
            8 => voice.fade_stem(dice.below(3) as usize, dice.pick(&[0.0, 1.0]), dice.time()),
            9 => voice.set_pan(dice.pick(&[-1.0, 0.0, 0.3])),
            10 => voice.set_pitch(dice.pitch()),
            11 => voice.set_looping(dice.looping()),
            12 => voice.set_loop_points(dice.loop_points(sound)),
            13..=16 => voice.jump(dice.pick(&place), dice.pick(&when)),
            17 => voice.cancel_jump(),
            18..=20 => voice.crossfade(dice.pick(&place), dice.pick(&when), dice.time()),
            21 | 22 => voice.set_volume(dice.pick(&[-1e-8, 0.02, 0.05])),
            23 => voice.set_stem_gain(dice.below(3) as usize, dice.pick(&[0.0, 1.0])),
            24 => voice.set_muted(dice.below(3) == 0),
            25 | 26 => voice.set_position(dice.vector()),
            27 | 28 => voice.set_velocity(dice.vector()),
            29 => voice.set_cone(dice.cone()).and(voice.set_direction(dice.vector())),
            30 => voice.set_distances(dice.pick(&[0.0, 1.0]), dice.pick(&[1.0, 8.0, 1e4])),
            31 => voice.set_rolloff(dice.pick(&[Rolloff::Inverse, Rolloff::Linear])),
            32 => voice.set_head_relative(dice.is_yes()),
            33 => voice.set_lowpass(dice.cutoff()).and(voice.set_highpass(dice.cutoff())),
            34 => voice.set_priority(RESERVED_PRIORITY + dice.pick(&[1, 128, 256])),
            35 => voice.set_group(&dice.pick(&self.groups)),
            36 if dice.below(4) == 0 => self.engine.stop_sound(sound),
            36 => {
                let defaults = Defaults::new().max_instances(dice.pick(&[1, 3, 100]));
                sound.set_defaults(defaults.distances(0.5, 20.0).pitch(dice.pick(&[1.0, 0.9])))
            }
            _ => {
                _ = (
                    voice.take_stem_peaks(),
                    voice.time(),
                    voice.audibility(),
                    self.engine.voices(),
                );
                Ok(())
            }
        }
    }

    /// Changes something about a group, the listener or the engine.
    pub fn change_mix(&mut self, dice: &mut Dice) -> Result<()> {
        let (engine, group) = (&self.engine, dice.pick(&self.groups));
        match dice.below(18) {
            0 => group.pause(),
            1..=3 => group.resume(),
            4 => group.set_volume(dice.pick(&[0.0, 0.5, 1.0])),
            5 => group.fade(dice.pick(&[0.0, 0.5, 1.0]), dice.time()),
            6 => group.set_muted(dice.below(3) == 0),
            7 => group.set_pitch(dice.pick(&[0.0, 0.7, 1.0, 1.0, 1.3])),
            8 => group.set_lowpass(dice.cutoff()),
            9 => group.set_highpass(dice.cutoff()),
            10 => group.set_reverb(dice.pick(&[0.0, 0.3]), dice.pick(&[0.1, 1.0, 4.0])),
            11 => group.set_limiter(dice.pick(&[0.0, 0.003, 1.0])),
            12 if dice.is_yes() => group.clear_callback(),
            12 => group.set_callback(|samples| samples.iter_mut().for_each(|it| *it *= -0.9)),
            13 => {
                let old = std::mem::replace(
                    &mut self.monitor,
                    dice.is_yes().then(|| group.monitor()).transpose()?,
                );
                old.map_or(Ok(()), |mut old| old.spectrum(0, &mut [0.0; 64]))
            }
            14 | 15 => engine.set_real_voices(dice.pick(&[1, 3, 3, 6, 100])),
            16 => {
                let listener = Listener::new(dice.vector(), dice.vector(), [0.0, 1.0, 0.0]);
                engine.set_listener(listener.velocity(dice.vector()))
            }
            _ => {
                let space = dice.pick(&[Space::new(), Space::new().right_handed()]);
                let space = space.doppler_scale(dice.pick(&[0.0, 1.0, 1.0, 1e30]));
                engine.set_space(space.rolloff_scale(dice.pick(&[0.0, 1.0, 1e30])))
            }
        }
    }

    /// Drops one of its groups, and makes a new one.
    pub fn replace_group(&mut self, dice: &mut Dice) -> Result<()> {
        let index = dice.below(self.groups.len() as u64) as usize;
        self.groups[index].set_stops_on_drop(dice.is_yes());
        self.groups[index] = self.engine.master().child()?;
        Ok(())
    }
}
