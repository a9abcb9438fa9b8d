//! Builds a voice on the caller's thread, so that the audio thread allocates nothing for it.

use std::sync::Arc;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::valid;
use crate::control::engine::Engine;
use crate::control::group_slot::GroupSlot;
use crate::control::play::{Play, Timing};
use crate::control::playback::Playback;
use crate::control::scene::prepared_velocity;
use crate::control::voice::Voice;
use crate::control::voice_state::VoiceState;
use crate::control::voice_table::{Lifespan, Pool, Quota, Victim, VoiceRequest, VoiceSlot};
use crate::dsp::filter::{FilterPair, Pass};
use crate::format::description::Polyphony;
use crate::mix::command::{Start, VoiceCommand};
use crate::mix::controls::{GainControl, VoiceControls};
use crate::mix::cue::Cue;
use crate::mix::emitter::{Motion, Shape};
use crate::mix::latest::Latest;
use crate::mix::message::Command;
use crate::mix::panner::Panner;
use crate::mix::speakers::Speakers;
use crate::mix::status::VoiceStatus;
use crate::mix::voice::gains::{GainSetup, VoiceGains};
use crate::mix::voice::input::InputBuffer;
use crate::mix::voice::pitch::playable;
use crate::mix::voice::{ActiveVoice, VoiceSetup};
use crate::sequence::VARIABLES;
use crate::sound::handle::Sound;
use crate::sound::open_track::OpenTrack;
use crate::stream::cursor::Cursor;
use crate::stream::read_ahead::PinnedChunks;
use crate::stream::splicer::Splicer;

impl Engine {
    /// Starts a voice.
    ///
    /// If all voices are in use, or all that the sound's cap allows, the least important one is
    /// stolen. Among equals that is one that is fading out, else the oldest that will end by itself,
    /// else the oldest. After [`set_real_voices`](Self::set_real_voices) it is the least
    /// [audible](Voice::audibility) among equals. That may be the new voice, which then ends as
    /// [stolen](crate::EndReason::Stolen) before it sounds.
    ///
    /// # Errors
    /// - [`Error::NoFreeVoice`] if there is no room, and no voice may be stolen.
    /// - [`Error::Invalid`], [`Error::NoSuchIndex`] or [`Error::Limit`] for a setting that does not
    ///   fit the sound or the output.
    /// - [`Error::Full`] if 4,096 commands are waiting for a render.
    /// - [`Error::Finished`] if the engine [is closed](Self::is_closed).
    /// - [`Error::Io`] if the loader thread cannot be started.
    pub fn play(&self, sound: &Sound, play: Play) -> Result<Voice> {
        launch(self, sound.for_voice(play.streaming), &play.or_defaults(sound))
    }
}

fn launch(engine: &Engine, sound: Sound, play: &Play) -> Result<Voice> {
    let shared = &engine.0;
    let playback = play.playback(&sound, shared.config.rate, shared.config.resampler)?;
    play.group.iter().try_for_each(|group| engine.require_same(&group.engine, "group"))?;
    let group = Arc::clone(play.group.as_ref().map_or(&shared.master, |group| &group.slot));
    let start = start(engine, &play.timing)?;
    let controls = controls(engine, &sound, play, &playback)?;
    let request = request(engine, &sound, &controls, &group, start);

    // Checked here as well as below, so that a voice that will be refused costs no pre-roll.
    if sound.data.needs_pre_roll() {
        shared.queue.lock().voices.to_steal(&request)?;
    }
    let setup = setup(engine, &sound, play, &playback, controls, start, group.index)?;
    playback.conversion.filter(playable(playback.own_pitch * group.total_pitch()));
    let cues = sound.data.is_streamed().then(|| playback.clone());
    if cues.is_some() {
        shared.start_loading()?;
    }

    let mut queue = shared.queue.reserve(2)?;
    let id = queue.next_id()?;
    let victim = queue.voices.to_steal(&request)?;
    if let Some(Victim::Old(stolen)) = victim {
        queue.voices.set_stopped(stolen);
        queue.push(Command::Voice(stolen, VoiceCommand::Steal));
    }
    if let Some(replaced) = request.replaces {
        queue.voices.set_lifespan(replaced, Lifespan::Stopping);
    }
    let VoiceRequest { priority, quotas, .. } = request;
    let lifespan = Lifespan::of(playback.options.sequence.passes);
    let state = Arc::new(VoiceState::new(id, Arc::clone(&setup.status), sound, playback));
    queue
        .voices
        .insert(id, VoiceSlot { state: Arc::clone(&state), priority, lifespan, quotas, group });
    let mut active = ActiveVoice::new(id, setup);
    if let Some(Victim::New) = victim {
        queue.voices.set_stopped(id);
        active.steal_unheard();
    }
    queue.push(Command::Play(active));
    drop(queue);

    let voice = Voice::new(engine.clone(), state);
    if let Some(playback) = cues {
        voice.request_cue(Cue::Start, playback.transport.position, &playback.options);
        if let Some(sample) = playback.pre_rolled_loop_start(voice.sound()) {
            voice.request_cue(Cue::LoopStart, sample, &playback.options);
        }
    }
    Ok(voice)
}

fn start(engine: &Engine, timing: &Timing) -> Result<Start> {
    let id_of = |voice: &Voice| engine.require_same(voice.engine(), "voice").map(|()| voice.id());
    Ok(match timing {
        Timing::Now => Start::WhenReady,
        Timing::At(frame) => Start::At(*frame),
        &Timing::AtGroupFrame(group_frame) => Start::InGroup { group_frame, frame: u64::MAX },
        Timing::After(leader) => Start::After(id_of(leader)?),
        Timing::Replacing(old, time) => Start::Replacing(id_of(old)?, engine.fade_frames(*time)),
    })
}

fn request(
    engine: &Engine,
    sound: &Sound,
    controls: &VoiceControls,
    group: &GroupSlot,
    start: Start,
) -> VoiceRequest {
    let OpenTrack { bank_id, ref voicing, .. } = *sound.tracks[0];
    let audibility = engine.real_voices().map(|_| {
        let scene = engine.0.controls().scene();
        // A voice that starts at a volume of 0 is about to be faded in.
        let volume = Some(controls.volume.target()).filter(|&it| it > 0.0).unwrap_or(1.0);
        (controls.level_at(volume, &scene) * group.level(), scene)
    });
    VoiceRequest {
        priority: controls.priority.get(),
        quotas: [
            sound
                .defaults()
                .max_instances
                .map(|limit| Quota { pool: Pool::Sound(sound.id()), limit }),
            voicing.polyphony.map(|Polyphony { set, limit }| Quota {
                pool: Pool::BankSet { bank_id, set },
                limit,
            }),
            Some(Quota { pool: Pool::Engine, limit: engine.0.config.voices }),
        ],
        follows: if let Start::After(leader) = start { Some(leader) } else { None },
        replaces: if let Start::Replacing(old, _) = start { Some(old) } else { None },
        audibility,
    }
}

/// The volume that the bank gives the voice as a whole.
fn track_volume(sound: &Sound, play: &Play) -> f32 {
    if play.is_raw { 1.0 } else { sound.tracks().map(|track| track.volume).fold(0.0, f32::max) }
}

/// The voice's first settings, checked.
fn controls(
    engine: &Engine,
    sound: &Sound,
    play: &Play,
    playback: &Playback,
) -> Result<VoiceControls> {
    let variables = sound.sequence().map_or(0, |_| VARIABLES);
    let packed = engine.0.packed.lock().next(motion(play.motion)?);
    Ok(VoiceControls {
        packed,
        shape: Latest::new(shape(sound, play)?),
        volume: GainControl::new(valid::gain(play.volume.unwrap_or(track_volume(sound, play)))?),
        stem_gains: stem_gains(sound, play)?,
        pan: Latest::new(play.pan.map_or(Ok(sound.info().pan), valid::pan)?),
        pitch: Latest::new(playback.own_pitch),
        priority: Latest::new(valid::priority(play.priority.unwrap_or(sound.info().priority))?),
        is_paused: Latest::new(play.is_paused),
        is_muted: Latest::new(false),
        is_metered: Latest::new(false),
        cutoffs: [valid::cutoff(play.lowpass_hz)?, valid::cutoff(play.highpass_hz)?]
            .map(Latest::new),
        passes: Latest::new(playback.options.sequence.passes),
        loop_points: Latest::new(playback.region.loop_points),
        variables: (0..variables).map(|_| Latest::new(0)).collect(),
        user_data: play.user_data.into(),
    })
}

fn setup(
    engine: &Engine,
    sound: &Sound,
    play: &Play,
    playback: &Playback,
    controls: VoiceControls,
    start: Start,
    group: usize,
) -> Result<VoiceSetup> {
    require_speakers(sound, play, engine.speakers())?;
    let roles = play.roles(sound, track_volume(sound, play))?;
    let panner =
        Panner::new(roles, controls.stem_gains.iter().map(GainControl::target), engine.speakers());
    let mut filters = FilterPair::new(sound.channels(), engine.rate());
    for pass in Pass::BOTH {
        filters.set(pass, controls.cutoffs[pass as usize].get(), 0, false);
    }
    // A sequence needs no start ramp, because its notes have their own attacks.
    let starts_sequence = sound.sequence().is_some() && playback.transport.position == 0;
    let gains = GainSetup {
        volume: controls.volume.target(),
        has_onset: !play.is_raw && !starts_sequence && !matches!(start, Start::After(_)),
        length_frames: playback.limit_frames,
        end_fade_frames: play.end_fade_frames,
        envelope: sound.tracks[0].voicing.envelope.filter(|_| !play.is_raw),
    };
    let Playback { conversion, pitch, .. } = *playback;
    Ok(VoiceSetup {
        pan: play.pan.map(|_| controls.pan.get()),
        status: Arc::new(VoiceStatus::new(controls)),
        layers: sound.data.clone(),
        group,
        input: InputBuffer::new(splicer(sound, playback), sound.channels(), conversion, pitch),
        panner,
        gains: VoiceGains::new(&gains, engine.rate()),
        filters,
        conversion,
        start,
        is_raw: play.is_raw,
    })
}

/// A streamed sound's cursors are left for a loader to cue.
fn splicer(sound: &Sound, playback: &Playback) -> Splicer {
    let Playback { region, transport, ref options, .. } = *playback;
    let cued = |sample| Cursor::cued(&sound.data, options, sample, PinnedChunks::default());
    let cursor = match sound.data.is_streamed() {
        true => Cursor::new(&sound.data, options, transport.position),
        false => cued(transport.position),
    };
    let startpoints = Arc::clone(&sound.startpoints);
    let mut splicer = Splicer::new(region, startpoints, transport, cursor, sound.channels());
    if let Some(sample) =
        playback.pre_rolled_loop_start(sound).filter(|_| !sound.data.is_streamed())
    {
        splicer.set_loop_cursor(cued(sample).for_loop_start());
    }
    splicer
}

fn stem_gains(sound: &Sound, play: &Play) -> Result<Box<[GainControl]>> {
    let stems = play.stems(sound)?.len();
    valid::index("the sound", "stem", play.stem_gains.len().saturating_sub(1), stems)?;
    let gain = |stem: usize| valid::gain(play.stem_gains.get(stem).copied().unwrap_or(1.0));
    (0..stems).map(|stem| gain(stem).map(GainControl::new)).collect()
}

fn motion(asked: Motion) -> Result<Motion> {
    Ok(Motion {
        position: asked.position.map(|it| valid::vector("a position", it)).transpose()?,
        velocity: prepared_velocity(asked.velocity)?,
        direction: valid::vector("a direction", asked.direction)?,
    })
}

fn shape(sound: &Sound, play: &Play) -> Result<Shape> {
    // Fan-made builders leave junk in these fields, 0 included. FMOD's defaults replace it.
    let (min, max) = (sound.info().min_distance, sound.info().max_distance);
    let own = if 0.0 < min && min <= max && max.is_finite() { [min, max] } else { [1.0, 10_000.0] };
    Ok(Shape {
        distances: valid::distances(play.distances.unwrap_or(own))?,
        rolloff: play.rolloff.unwrap_or_default(),
        cone: play.cone.checked()?,
        is_head_relative: play.is_head_relative,
    })
}

fn require_speakers(sound: &Sound, play: &Play, speakers: Speakers) -> Result<()> {
    let (channels, room) = (sound.channels(), speakers.channels());
    let problem = match speakers {
        _ if play.is_raw && channels > room => {
            format!("the sound has {channels} raw channels, but the output has only {room}")
        }
        Speakers::Raw(_) if !play.is_raw => {
            "an output of raw channels plays only raw voices".into()
        }
        _ => return Ok(()),
    };
    Err(Error::invalid(InvalidKind::Channels, problem))
}
