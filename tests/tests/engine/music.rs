//! Interactive music: jumps, crossfades, stems and layers.

use std::time::Duration;

use fsbplay_engine::{
    Config, Error, Layout, LoopPoints, Looping, Play, Position, Sound, Speakers, Voice, When,
};
use fsbplay_tests::{
    Pcm,
    fsb::{Entry, Fsb},
    signal,
};

use crate::{
    clock::rigs,
    rig::{RATE, Rig, SETTLED, START_RAMP, noise, raw, sound},
    tracks::{EVERY_CODEC, song},
};

const POINTS: [u32; 4] = [0, 6007, 12_345, 21_001];

#[test]
fn a_jump_lands_on_its_frame_with_all_stems_together() {
    let sound = sound(&song(6, 30_000).with_loop(1000, 9999).with_startpoints(&POINTS));
    let straight = raw(&sound, Play::new());
    let moments = [
        (When::Now, 2000),
        (When::At(4321), 4321),
        (When::NextStartpoint, 6007),
        (When::LoopEnd, 10_000),
    ];
    for (when, frame) in moments {
        for block in [1, 333, 20_000] {
            let mut rig = Rig { block, ..Rig::with_speakers(Speakers::Raw(6)) };
            let voice = rig.play(&sound, Play::new().raw().looping(Looping::Forever));
            rig.run(2000);
            voice.jump(Position::Startpoint(3), when).unwrap();
            rig.run(frame + 2000);

            let (heard, what) = (rig.heard(), format!("{when:?} in blocks of {block}"));
            heard.cut(..frame).assert_within(0, &straight.cut(..frame), &what);
            heard.cut(frame + SETTLED..).assert_within(
                0,
                &straight.cut(21_001 + SETTLED..25_001),
                &what,
            );
            let landing = [format!("{frame} jump to 21001"), format!("{frame} startpoint 3")];
            assert!(rig.timeline(&voice).ends_with(&landing), "{what}: {:?}", rig.timeline(&voice));
        }
    }
}

#[test]
fn a_seek_in_play_in_every_codec_equals_the_straight_decode() {
    for (name, track) in &*EVERY_CODEC {
        let sound = sound(track);
        let straight = raw(&sound, Play::new());
        let mut rig = Rig::new(Config::new(sound.rate()).speakers(Speakers::Raw(sound.channels())));
        let voice = rig.play(&sound, Play::new().raw());
        for to in [20_001, 3, 11_520] {
            rig.run(100);
            voice.seek(to as u64).unwrap();
            rig.run(3000).cut(SETTLED..).assert_within(
                0,
                &straight.cut(to + SETTLED..to + 3000),
                name,
            );
        }
    }
}

#[test]
fn under_resampling_a_jump_falls_on_the_first_frame_at_or_after_its_sample() {
    let mut rig = Rig::new(Config::new(48_000));
    let voice = rig.play(&sound(&noise(30_000, 1).with_startpoints(&POINTS)), Play::new().seek(1));
    // So close that the resampler has already looked past the startpoint.
    rig.run(6535);
    voice.jump(Position::Startpoint(3), When::NextStartpoint).unwrap();
    rig.run(12_000);
    let frame_of = |samples: u64| (samples * 48_000).div_ceil(RATE.into());
    let expected = [
        format!("{} jump to 21001", frame_of(6006)),
        format!("{} startpoint 3", frame_of(6006)),
        format!("{} end at 30000", frame_of(6006 + 8999)),
    ];
    assert_eq!(rig.timeline(&voice), expected);
}

#[test]
fn the_next_startpoint_may_lie_beyond_the_wrap() {
    let track = noise(30_000, 2).with_loop(5000, 9999).with_startpoints(&POINTS);
    let mut rig = Rig::stereo();
    let voice = rig.play(&sound(&track), Play::new().seek(9000).looping(Looping::Forever));
    voice.jump(Position::Sample(25_000), When::NextStartpoint).unwrap();
    rig.run(3000);
    assert_eq!(rig.timeline(&voice), ["1000 loop to 5000", "2007 jump to 25000"]);
}

#[test]
fn a_later_jump_replaces_one_that_is_still_waiting() {
    let mut rig = Rig::stereo();
    let voice = rig.play(&sound(&noise(30_000, 3)), Play::new());
    voice.jump(Position::Sample(10_000), When::At(2000)).unwrap();
    rig.run(1000);
    voice.jump(Position::Sample(20_000), When::At(3000)).unwrap();
    rig.run(4000);
    assert_eq!(rig.timeline(&voice), ["3000 jump to 20000"]);
}

/// The old place sounds on the left alone and the new one on the right, so both gains show.
#[test]
fn a_waiting_jump_can_be_called_off() {
    for when in [When::At(3000), When::NextStartpoint, When::LoopEnd] {
        let (mut rig, track) = (Rig::stereo(), noise(22_000, 1).with_startpoints(&POINTS));
        let voice = rig.play(&sound(&track), Play::new().raw());
        voice.jump(Position::Sample(5), when).unwrap();
        rig.run(2999);
        voice.cancel_jump().unwrap();
        rig.run(22_001 - 2999);
        rig.heard().cut(..22_000).assert_within(0, &track.decoded, format!("{when:?}"));
        assert_eq!(voice.end_frame(), Some(22_000));
    }
}

#[test]
fn a_crossfade_trades_the_old_place_for_the_new_over_its_length() {
    let [old, new] = [[8000, 0], [0, 8000]].map(|values| signal::constant(RATE, 10_000, &values));
    let sound = sound(&Entry::pcm16(&old.then(&new)).with_startpoints(&[2000, 10_000]));
    for mut rig in rigs() {
        let voice = rig.play(&sound, Play::new());
        let length = Duration::from_millis(100);
        voice.crossfade(Position::Startpoint(1), When::NextStartpoint, length).unwrap();
        let heard = rig.run(8000);
        assert_eq!([heard.frame(1999), heard.frame(2000 + 4410)], [[8000, 0], [0, 8000]]);
        for frame in 2000..2000 + 4410 {
            let (before, now) = (heard.frame(frame - 1), heard.frame(frame));
            assert!((0..=4).contains(&(before[0] - now[0])), "the old at {frame}");
            assert!((0..=4).contains(&(now[1] - before[1])), "the new at {frame}");
            assert!(now[0] + now[1] >= 7998, "a dip at {frame}");
        }
    }
}

fn sum_of_stems(channels: &Pcm, gains: &[f64]) -> Pcm {
    Pcm::from_fn(RATE, 2, channels.frames(), |n, side| {
        let stems = channels.frame(n).iter().skip(side).step_by(2).zip(gains);
        stems.map(|(&sample, gain)| f64::from(sample) * gain).sum::<f64>().round() as i16
    })
}

#[test]
fn a_stem_that_was_silent_comes_back_in_its_place() {
    for (name, track) in EVERY_CODEC.iter().filter(|(_, track)| track.channels % 2 == 0) {
        let sound = sound(&track.clone().with_loop(500, 8999));
        let play = Play::new().looping(Looping::Forever).duration(25_000);
        let expected = sum_of_stems(&raw(&sound, play.clone()), &[1.0; 3]);

        let mut rig = Rig::new(Config::new(sound.rate()));
        let voice = rig.play(&sound, play.layout(Layout::Stems).stem_gains(&[0.0]));
        rig.run(17_700);
        voice.set_stem_gain(0, 1.0).unwrap();
        rig.run(7300).cut(SETTLED..).assert_within(0, &expected.cut(17_700 + SETTLED..), name);
    }
}

#[test]
fn a_littlebigplanet_song_of_two_tracks_plays_as_six_looping_stems() {
    let first = song(6, 20_000).with_loop(3000, 9999).with_startpoints(&[4000]);
    let streams =
        fsbplay_tests::mpeg::Encoder::mp3(160).encode_pairs(&signal::music(RATE, 6, 20_000, 8));
    // The expected sum is of 16-bit stems, which minimp3 gives.
    let options = fsbplay_engine::OpenOptions::new().decoder(fsbplay_engine::MpegDecoder::Minimp3);
    let bank = options.open_bytes(Fsb::new([first, Entry::mpeg(&streams)]).bytes()).unwrap();
    assert_eq!(bank.game_tracks(), [0, 1]);
    let layers = [0, 1].map(|track| bank.sound(track).unwrap());
    let all = Pcm::side_by_side(&layers.each_ref().map(|layer| raw(layer, Play::new())));
    let song = Sound::layered(&layers).unwrap();

    let (mut rig, gains) = (Rig::stereo(), [1.0, 0.0, 0.5, 0.25, 0.0, 1.0]);
    let voice = rig.play(&song, Play::as_game(&song).startpoint(0).stem_gains(&gains));
    assert_eq!(voice.stems(), 6);
    let played = all.cut(4000..10_000).then(&all.cut(3000..10_000).repeat(2));
    let expected = sum_of_stems(&played, &gains.map(f64::from));
    rig.run(20_000).cut(START_RAMP..).assert_within(1, &expected.cut(START_RAMP..), "six stems");
}

#[test]
fn the_first_layer_gives_the_length() {
    let (long, short) = (noise(3000, 4), noise(2000, 5));
    let layered =
        |first, second| raw(&Sound::layered(&[sound(first), sound(second)]).unwrap(), Play::new());
    let padded = short.decoded.clone().then(&crate::rig::silence(1000));
    assert_eq!(layered(&long, &short), Pcm::side_by_side(&[long.decoded.clone(), padded]));
    assert_eq!(
        layered(&short, &long),
        Pcm::side_by_side(&[short.decoded.clone(), long.decoded.clone()])
    );
}

#[test]
fn a_command_that_makes_no_sense_is_refused_and_changes_nothing() {
    let (track, mut rig) = (noise(3000, 6).with_startpoints(&[10, 20]), Rig::stereo());
    let voice: Voice = rig.play(&sound(&track), Play::new().raw());
    let no_such = [voice.jump(Position::Startpoint(2), When::Now), voice.set_stem_gain(1, 0.0)];
    assert!(no_such.iter().all(|result| matches!(result, Err(Error::NoSuchIndex { .. }))));
    let nonsense = [
        voice.seek(3001),
        voice.set_volume(f32::NAN),
        voice.set_pan(f32::NAN),
        voice.set_pitch(-1.0),
        voice.set_pitch(f32::INFINITY),
        voice.set_stem_gain(0, f32::INFINITY),
        voice.set_position([f32::NAN, 0.0, 0.0]),
    ];
    assert_eq!(nonsense.iter().position(Result::is_ok), None);
    rig.run(3000).assert_within(0, &track.decoded, "after the refusals");
}

#[test]
fn the_largest_times_and_counts_overflow_nothing() {
    let (sound, never) = (sound(&song(2, 5000).with_startpoints(&[0, 3000])), u64::MAX);
    let looping = || Play::new().looping(Looping::Passes(u32::MAX));
    let plays = [
        looping().pitch(16.0),
        looping().pitch(1.0 / 256.0).end_fade(never),
        looping().duration(never).end_fade(never),
        looping().loop_points(LoopPoints::new(1, never)),
        looping().at(never),
    ];
    let mut rig = Rig::new(Config::new(48_000));
    for play in plays {
        let voice = rig.play(&sound, play);
        rig.run(300);
        voice.crossfade(Position::Startpoint(1), When::Now, Duration::MAX).unwrap();
        voice.fade(0.5, Duration::MAX).unwrap();
        voice.fade_stem_at(never, 0, 0.5, Duration::MAX).unwrap();
        voice.fade_out(Duration::MAX).unwrap();
        voice.stop_at(never).unwrap();
        voice.jump(Position::Sample(0), When::At(never)).unwrap();
        assert_ne!(rig.run(3000).trimmed().frames(), 0);
        assert!(!voice.is_finished());
    }
}
