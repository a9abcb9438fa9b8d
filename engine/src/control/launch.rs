//! Builds a voice on the caller's thread, so that the audio thread allocates nothing for it.

use std::sync::Arc;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::{limits, valid};
use crate::control::engine::Engine;
use crate::control::play::{Play, Timing};
use crate::control::playback::Playback;
use crate::control::voice::Voice;
use crate::control::voice_table::{Lifespan, Quota, VoiceRequest, VoiceSlot};
use crate::format::description::Polyphony;
use crate::mix::command::{Start, VoiceCommand};
use crate::mix::cue::Cue;
use crate::mix::panner::Panner;
use crate::mix::renderer::Command;
use crate::mix::routing::Placement;
use crate::mix::space::Emitter;
use crate::mix::speakers::Speakers;
use crate::mix::status::VoiceStatus;
use crate::mix::voice::gains::{GainSetup, VoiceGains};
use crate::mix::voice::input::InputBuffer;
use crate::mix::voice::{ActiveVoice, VoiceSetup};
use crate::sound::handle::Sound;
use crate::sound::open_track::OpenTrack;
use crate::stream::cursor::Cursor;
use crate::stream::read_ahead::PinnedChunks;
use crate::stream::splicer::Splicer;

const LEAST_PRIORITY: u64 = 256;

impl Engine {
    /// Starts a voice.
    ///
    /// If all voices are in use, the least important one is stolen. Among equals that is one that
    /// is fading out, else the oldest that will end by itself, else the oldest.
    ///
    /// # Errors
    /// - [`Error::NoFreeVoice`] if all voices are in use and more important than this one.
    /// - [`Error::Invalid`], [`Error::NoSuchIndex`] or [`Error::Limit`] for a setting that does not
    ///   fit the sound or the output.
    /// - [`Error::Full`] if 4,096 commands are waiting for a render.
    /// - [`Error::Finished`] if the engine [is closed](Self::is_closed).
    /// - [`Error::Io`] if the loader thread cannot be started.
    pub fn play(&self, sound: &Sound, play: Play) -> Result<Voice> {
        launch(self, &sound.streamed(play.streaming), &play)
    }
}

fn launch(engine: &Engine, sound: &Sound, play: &Play) -> Result<Voice> {
    let shared = &engine.0;
    let playback = play.playback(sound, shared.config.rate, shared.config.resampler)?;
    let group = play.group.clone().unwrap_or_else(|| engine.master());
    engine.require_same(&group.engine, "group")?;
    let start = start(engine, &play.timing)?;
    let request = request(sound, play, start)?;

    // Checked here as well as below, so that a voice that will be refused costs no pre-roll.
    shared.queue.lock().voices.to_steal(request, shared.config.voices)?;
    let setup = setup(engine, sound, play, &playback, start, group.slot.index)?;
    let status = Arc::clone(&setup.status);
    if sound.data.is_streamed() {
        shared.start_loading()?;
    }

    let mut state = shared.queue.reserve(2)?;
    let id = state.next_id()?;
    if let Some(stolen) = state.voices.to_steal(request, shared.config.voices)? {
        state.voices.set_lifespan(stolen, Lifespan::Stopping);
        state.push(Command::Voice(stolen, VoiceCommand::Steal));
    }
    if let Some(replaced) = request.replaces {
        state.voices.set_lifespan(replaced, Lifespan::Stopping);
    }
    let VoiceRequest { priority, quota, .. } = request;
    let lifespan = Lifespan::of(playback.options.sequence.passes);
    state.voices.insert(id, VoiceSlot { priority, lifespan, quota, group: group.slot });
    state.push(Command::Play(ActiveVoice::new(id, setup)));
    drop(state);

    let voice =
        Voice::new(engine.clone(), id, status, sound.clone(), playback.clone(), play.is_paused);
    if sound.data.is_streamed() {
        voice.request_cue(Cue::Start, playback.transport.position, &playback.options);
        if let Some(sample) = playback.pre_rolled_loop_start(sound) {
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
        Timing::After(leader) => Start::After(id_of(leader)?),
        Timing::Replacing(old, time) => Start::Replacing(id_of(old)?, engine.fade_frames(*time)),
    })
}

fn request(sound: &Sound, play: &Play, start: Start) -> Result<VoiceRequest> {
    let priority = play.priority.unwrap_or(sound.info().priority);
    limits::require("the priority", priority.into(), 0..=LEAST_PRIORITY)?;
    let OpenTrack { bank_id, ref voicing, .. } = *sound.tracks[0];
    Ok(VoiceRequest {
        priority,
        quota: voicing.polyphony.map(|Polyphony { set, limit }| Quota { bank_id, set, limit }),
        follows: if let Start::After(leader) = start { Some(leader) } else { None },
        replaces: if let Start::Replacing(old, _) = start { Some(old) } else { None },
    })
}

fn setup(
    engine: &Engine,
    sound: &Sound,
    play: &Play,
    playback: &Playback,
    start: Start,
    group: usize,
) -> Result<VoiceSetup> {
    let loudest_track = sound.tracks().map(|track| track.volume).fold(0.0, f32::max);
    let own_volume = if play.is_raw { 1.0 } else { loudest_track };
    let stem_gains = stem_gains(sound, play)?;
    require_speakers(sound, play, engine.speakers())?;
    let roles = play.roles(sound, own_volume)?;
    let panner = Panner::new(roles, &stem_gains, placement(sound, play)?, engine.speakers());
    // A sequence needs no start ramp, because its notes have their own attacks.
    let starts_sequence = sound.sequence().is_some() && playback.transport.position == 0;
    let gains = GainSetup {
        volume: valid::gain(play.volume.unwrap_or(own_volume))?,
        has_onset: !play.is_raw && !starts_sequence && !matches!(start, Start::After(_)),
        length_frames: playback.limit_frames,
        end_fade_frames: play.end_fade_frames,
        envelope: sound.tracks[0].voicing.envelope.filter(|_| !play.is_raw),
    };
    let Playback { conversion, pitch, .. } = *playback;
    Ok(VoiceSetup {
        status: Arc::new(VoiceStatus::new(stem_gains.len(), pitch)),
        layers: sound.data.clone(),
        group,
        input: InputBuffer::new(splicer(sound, playback), sound.channels(), conversion, pitch),
        panner,
        gains: VoiceGains::new(&gains, engine.rate()),
        conversion,
        pitch,
        start,
        is_paused: play.is_paused,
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

fn stem_gains(sound: &Sound, play: &Play) -> Result<Vec<f32>> {
    let stems = play.stems(sound)?.len();
    valid::index("the sound", "stem", play.stem_gains.len().saturating_sub(1), stems)?;
    (0..stems).map(|stem| valid::gain(play.stem_gains.get(stem).copied().unwrap_or(1.0))).collect()
}

fn placement(sound: &Sound, play: &Play) -> Result<Placement> {
    // Fan-made builders leave junk in these fields. FMOD's defaults replace invalid values.
    let own = valid::distances([sound.info().min_distance, sound.info().max_distance])
        .unwrap_or([1.0, 10_000.0]);
    let [min_distance, max_distance] = valid::distances(play.distances.unwrap_or(own))?;
    let position = play.position.map(valid::position).transpose()?;
    let emitter = Emitter { position, min_distance, max_distance, rolloff: play.rolloff };
    Ok(Placement { pan: play.pan.map(valid::pan).transpose()?, emitter })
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
