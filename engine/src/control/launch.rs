//! Builds a voice on the caller's thread, so that the audio thread has only to take it.

use std::sync::Arc;

use super::length::Route;
use super::loader::Job;
use super::play::Timing;
use super::roster::{Claim, Lifespan, Member, Quota};
use super::{Engine, Play, Sound, Voice, valid};
use crate::format::limits;
use crate::mix::{
    self, Change, Command, Cue, Deck, Emitter, Fader, Gains, Placement, Shape, Speakers, Start,
    VoiceSetup, VoiceStatus,
};
use crate::sequence::SequenceSettings;
use crate::stream::{Course, Cursor, Material, SongReader, Splicer};
use crate::{Error, Result};

const LEAST_PRIORITY: u64 = 256;

pub(super) fn launch(engine: &Engine, sound: &Sound, play: &Play) -> Result<Voice> {
    let core = &engine.0;
    let route = play.route(sound, core.config.rate, core.config.resampler)?;
    let group = play.group.clone().unwrap_or_else(|| engine.master());
    engine.require_same(&group.engine, "group")?;
    let priority = play.priority.unwrap_or(sound.info().priority);
    limits::require("the priority", priority.into(), 0..=LEAST_PRIORITY)?;
    let quota = sound.layers[0].voicing.polyphony.map(|cap| Quota {
        bank_id: sound.layers[0].bank_id,
        set: cap.set,
        limit: cap.limit,
    });
    let start = start(engine, &play.timing)?;
    let claim = Claim {
        priority,
        quota,
        follows: if let Start::After(leader) = start { Some(leader) } else { None },
        replaces: if let Start::Replacing(old, _) = start { Some(old) } else { None },
    };
    // Asked early too, to spare a refused sound its pre-roll.
    core.desk().roster.victim(claim, core.config.voices)?;

    let setup = setup(engine, sound, play, &route, start, group.seat.index)?;
    let status = Arc::clone(&setup.status);
    let loader = sound.material.store_id().filter(|_| !core.config.is_offline);
    let loader = loader.map(|store| core.loaders.for_store(store, &core.commands)).transpose()?;

    let mut desk = core.desk_for(2)?;
    let id = desk.next_id()?;
    if let Some(victim) = desk.roster.victim(claim, core.config.voices)? {
        desk.roster.get(victim)?.is_leaving = true;
        desk.push(Command::Voice(victim, Change::Steal));
    }
    if let Some(Ok(replaced)) = claim.replaces.map(|old| desk.roster.get(old)) {
        replaced.is_leaving = true;
    }
    desk.push(Command::Play(mix::Voice::new(id, setup)));
    if let Some(loader) = &loader {
        loader.send(Job::Adopt { id, status: Arc::clone(&status), sound: sound.clone() });
        loader.send(Job::Cue { id, cue: Cue::Start, sample: route.transport.position });
        if let Some(sample) = first_head(sound, &route) {
            loader.send(Job::Cue { id, cue: Cue::Head(sample), sample });
        }
    }
    desk.roster.0.push(Member {
        id,
        priority,
        lifespan: Lifespan::of(route.settings.passes),
        quota,
        is_leaving: false,
        group: group.seat,
        loader,
    });
    Ok(Voice::new(engine.clone(), id, status, sound.clone(), route))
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

fn setup(
    engine: &Engine,
    sound: &Sound,
    play: &Play,
    route: &Route,
    start: Start,
    group: usize,
) -> Result<VoiceSetup> {
    let own_volume = if play.is_raw {
        1.0
    } else {
        sound.tracks().map(|track| track.volume).fold(0.0, f32::max)
    };
    let stem_gains = stem_gains(sound, play)?;
    require_speakers(sound, play, engine.speakers())?;
    let fader = Fader::new(
        play.roles(sound, own_volume)?,
        &stem_gains,
        placement(sound, play)?,
        engine.speakers(),
    );
    let is_song_from_start = sound.sequence().is_some() && route.transport.position == 0;
    let shape = Shape {
        volume: valid::gain(play.volume.unwrap_or(own_volume))?,
        has_onset: !play.is_raw && !is_song_from_start && !matches!(start, Start::After(_)),
        length_frames: route.limit_frames,
        end_fade_frames: play.end_fade_frames,
        envelope: sound.layers[0].voicing.envelope.filter(|_| !play.is_raw),
    };

    let cursor = cursor_at(sound, route.transport.position, &route.settings);
    let mut splicer = Splicer::new(
        route.course,
        Arc::clone(&sound.startpoints),
        route.transport,
        cursor,
        sound.channels(),
    );
    if let Some(sample) = first_head(sound, route).filter(|_| sound.material.store_id().is_none()) {
        splicer.set_head(sample, Cursor::cued(sound.material.tracks(), sample));
    }
    Ok(VoiceSetup {
        status: Arc::new(VoiceStatus::new(stem_gains.len(), route.pitch)),
        material: sound.material.clone(),
        group,
        deck: Deck::new(splicer, sound.channels(), route.tuning, route.pitch),
        fader,
        gains: Gains::new(&shape, engine.rate()),
        tuning: route.tuning,
        pitch: route.pitch,
        start,
        is_paused: play.is_paused,
        is_raw: play.is_raw,
    })
}

/// A cursor for `sample`. It is ready there, unless the sound is streamed: then a loader sends a better.
pub(super) fn cursor_at(sound: &Sound, sample: u64, settings: &SequenceSettings) -> Cursor {
    match &sound.material {
        Material::Song(song) => {
            Cursor::of_song(SongReader::new(Arc::clone(song), settings, sample))
        }
        Material::Tracks(tracks) if sound.material.store_id().is_some() => Cursor::over(tracks),
        Material::Tracks(tracks) => Cursor::cued(tracks, sample),
    }
}

/// The loop's start, if a wrap to it would need a pre-roll.
pub(super) fn head(sound: &Sound, course: &Course) -> Option<u64> {
    Some(course.loop_range().start).filter(|&start| start > 0 && sound.has_mpeg())
}

fn first_head(sound: &Sound, route: &Route) -> Option<u64> {
    head(sound, &route.course).filter(|_| route.transport.wraps_left != Some(0))
}

fn stem_gains(sound: &Sound, play: &Play) -> Result<Vec<f32>> {
    let stems = play.stems(sound)?.len();
    valid::index("the sound", "stem", play.stem_gains.len().saturating_sub(1), stems)?;
    (0..stems).map(|stem| valid::gain(play.stem_gains.get(stem).copied().unwrap_or(1.0))).collect()
}

fn placement(sound: &Sound, play: &Play) -> Result<Placement> {
    // Fan builders leave junk in these fields, and then FMOD's defaults stand in.
    let own = valid::distances([sound.info().min_distance, sound.info().max_distance])
        .unwrap_or([1.0, 10_000.0]);
    let [min_distance, max_distance] = valid::distances(play.distances.unwrap_or(own))?;
    let position = play.position.map(valid::position).transpose()?;
    let emitter = Emitter { position, min_distance, max_distance, rolloff: play.rolloff };
    Ok(Placement { pan: play.pan.map(valid::pan).transpose()?, emitter })
}

fn require_speakers(sound: &Sound, play: &Play, speakers: Speakers) -> Result<()> {
    let (channels, room) = (sound.channels(), speakers.channels());
    match speakers {
        _ if play.is_raw && channels > room => Err(Error::invalid(format!(
            "the sound has {channels} raw channels, but the output has only {room}"
        ))),
        Speakers::Raw(_) if !play.is_raw => {
            Err(Error::invalid("an output of raw channels plays only raw voices"))
        }
        _ => Ok(()),
    }
}
