//! Loops are exact to the sample, and their events fall on their frame.

use fsbplay_engine::{Config, LoopPoints, Looping, Play, Resampler};
use fsbplay_tests::{
    Pcm,
    fsb::{Entry, mode},
    mpeg::Encoder,
    signal,
};

use crate::{
    rig::{RATE, Rig, START_RAMP, noise, raw, sound},
    tracks::{EVERY_CODEC, song},
};

fn passes(count: u32) -> Play {
    Play::new().looping(Looping::Passes(count))
}

/// The straight decode, with `start..=end` played `count` times.
fn spliced(straight: &Pcm, start: usize, end: usize, count: usize) -> Pcm {
    let body = straight.cut(start..=end).repeat(count);
    straight.cut(..start).then(&body).then(&straight.cut(end + 1..))
}

#[test]
fn a_loop_in_every_codec_repeats_the_straight_decode_and_runs_on() {
    for (name, track) in &*EVERY_CODEC {
        let sound = sound(track);
        let straight = raw(&sound, Play::new());
        for (start, end) in [(5003, 21_000), (2304, 11_519), (0, 9000), (7000, 7001)] {
            let play = passes(3).loop_points(LoopPoints::new(start as u64, end as u64));
            let expected = spliced(&straight, start, end, 3);
            raw(&sound, play).assert_within(0, &expected, format!("{name}, {start}..={end}"));
        }
    }
}

#[test]
fn after_1000_passes_of_an_off_frame_loop_the_position_is_exact() {
    let sound = sound(&song(2, 20_000).with_loop(5003, 6789));
    let expected = spliced(&raw(&sound, Play::new()), 5003, 6789, 1000);
    let mut rig = Rig::stereo();
    let voice = rig.play(&sound, passes(1000).raw());
    rig.run(expected.frames()).assert_within(0, &expected, "1,000 passes");
    rig.run(1);

    let wraps = (1..1000).map(|pass| format!("{} loop to 5003", 5003 + pass * 1787));
    let end = format!("{} end at {}", expected.frames(), sound.samples().unwrap());
    assert_eq!(rig.timeline(&voice), Vec::from_iter(wraps.chain([end])));
}

/// Each event falls on the first output frame at or after its sample.
#[test]
fn a_resampled_loop_does_not_drift_in_1000_passes() {
    let sound = sound(&noise(1009, 1));
    let frame_of = |pass: u64| (pass * 1009 * 48_000).div_ceil(RATE.into());
    for resampler in [Resampler::Linear, Resampler::Sinc] {
        let mut rig = Rig::new(Config::new(48_000).resampler(resampler));
        let voice = rig.play(&sound, passes(1000));
        rig.run(frame_of(1000) as usize + 1);
        let wraps = (1..1000).map(|pass| format!("{} loop to 0", frame_of(pass)));
        let end = format!("{} end at 1009", frame_of(1000));
        assert_eq!(rig.timeline(&voice), Vec::from_iter(wraps.chain([end])), "{resampler:?}");
    }
}

#[test]
fn the_resampler_hears_a_loop_as_one_spliced_stream() {
    let track = noise(5000, 2).with_loop(1234, 3456);
    let written_out = Entry::pcm16(&spliced(&track.decoded, 1234, 3456, 4));
    for resampler in [Resampler::Linear, Resampler::Sinc] {
        let [looped, straight] = [(&track, 4), (&written_out, 1)].map(|(track, count)| {
            let mut rig = Rig::new(Config::new(48_000).resampler(resampler));
            rig.play(&sound(track), passes(count));
            rig.run(14_000)
        });
        looped.assert_within(0, &straight, format!("{resampler:?}"));
    }
}

/// The reference is mpg123 on the frames three times in a row.
#[test]
fn an_mpeg_loop_to_sample_0_from_a_frame_boundary_keeps_the_decoder_running() {
    for (rate, channels) in [(RATE, 2), (RATE, 6), (22_050, 1)] {
        // Whole cycles, so that the windows at the seam may follow each other.
        let hertz =
            Vec::from_iter((0..channels).map(|c| f64::from(rate * (90 + 7 * c)) / 11_520.0));
        let streams =
            Encoder::mp3(96).encode_looping_pairs(&signal::tones(rate, 11_520, 0.3, &hertz));
        let thrice =
            Pcm::side_by_side(&Vec::from_iter(streams.iter().map(|s| s.repeat(3).decode())));
        assert_ne!(thrice.cut(..500), thrice.cut(11_520..12_020), "a fresh decoder would pass");

        let sound = sound(&Entry::mpeg(&streams));
        for from in [0, 11_519] {
            let what = format!("{channels} channels at {rate} Hz from {from}");
            raw(&sound, passes(3).seek(from as u64)).assert_within(1, &thrice.cut(from..), what);
        }
    }
}

#[test]
fn only_a_loop_bit_makes_a_track_loop_by_itself() {
    let bits = [
        (0, false),
        (mode::LOOP_OFF, false),
        (mode::LOOP_FORWARD, true),
        (mode::LOOP_FORWARD | mode::LOOP_OFF, true),
    ];
    for (bits, loops) in bits {
        let track = noise(1000, 3).with_loop(100, 599).with_mode(bits);
        let expected = spliced(&track.decoded, 100, 599, if loops { 9 } else { 1 });
        let heard = raw(&sound(&track), Play::new().duration(3000));
        heard.assert_within(0, &expected.cut(..expected.frames().min(3000)), bits);
    }
}

#[test]
fn loop_points_are_clamped_as_fmod_clamps_them() {
    let cases = [((200, 5000), (200, 999)), ((700, 700), (0, 999)), ((900, 100), (0, 999))];
    for ((start, end), (first, last)) in cases {
        let track = noise(1000, 4).with_loop(start, end);
        let expected = spliced(&track.decoded, first, last, 2);
        raw(&sound(&track), passes(2)).assert_within(0, &expected, format!("{start}..={end}"));
    }
}

#[test]
fn a_start_past_the_loop_plays_to_the_end_of_the_track() {
    let track = noise(1000, 5).with_loop(100, 599);
    let play = Play::new().looping(Looping::Forever).seek(600).duration(5000);
    raw(&sound(&track), play).assert_within(0, &track.decoded.cut(600..), "the outro");
}

#[test]
fn a_ping_pong_loop_plays_each_turning_sample_twice_except_in_mpeg() {
    for (name, track) in &*EVERY_CODEC {
        let sound = sound(&track.clone().with_loop(1003, 12_000).with_mode(mode::LOOP_PING_PONG));
        let straight = raw(&sound, Play::new().looping(Looping::Off));
        let up = straight.cut(1003..=12_000);
        let down = Pcm::from_fn(up.rate, up.channels, up.frames(), |n, channel| {
            up.frame(up.frames() - 1 - n)[channel]
        });
        let back = if track.mode & mode::MPEG == 0 { &down } else { &up };
        let expected = straight.cut(..1003).then(&up.clone().then(back).repeat(2));
        let heard = raw(&sound, Play::new().duration(expected.frames() as u64));
        heard.assert_within(0, &expected, name);
    }
}

#[test]
fn a_point_fires_whenever_its_sample_is_played_and_after_the_wrap() {
    let track =
        noise(1000, 6).with_loop(200, 699).with_startpoints(&[900, 699, 200, 200, 50, 4000]);
    let mut rig = Rig::stereo();
    let voice = rig.play(&sound(&track), passes(2).startpoint(3));
    rig.run(2000);
    let expected = [
        "0 startpoint 3",
        "1 loop to 200",
        "1 startpoint 1",
        "1 startpoint 2",
        "500 startpoint 3",
        "701 startpoint 4",
        "801 end at 1000",
    ];
    assert_eq!(rig.timeline(&voice), expected);
}

#[test]
fn the_loop_and_its_count_can_change_in_play() {
    let track = song(2, 30_000).with_loop(1000, 4999);
    let sound = sound(&track);
    let straight = raw(&sound, Play::new());
    let mut rig = Rig::stereo();
    let voice = rig.play(&sound, Play::new().looping(Looping::Forever));
    rig.run(8990);
    voice.set_loop_points(LoopPoints::new(3000, 9999)).unwrap();
    rig.run(12_000);
    voice.set_looping(Looping::Off).unwrap();

    let parts = [1000..10_000, 3000..straight.frames()];
    let expected =
        parts.into_iter().fold(straight.cut(..5000), |all, p| all.then(&straight.cut(p)));
    rig.run(expected.frames() - 20_990);
    rig.heard().cut(START_RAMP..).assert_within(0, &expected.cut(START_RAMP..), "changed loops");
    rig.run(1);
    assert!(voice.is_finished());
}
