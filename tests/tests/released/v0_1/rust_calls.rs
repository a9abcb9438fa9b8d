//! Programs that use the Rust API. `calls.c` drives the rest of the engine's commands.

use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use fsbplay_engine::check::{self, Checker, Lag, Level, Profile, Report, Rule, SourceWav};
use fsbplay_engine::export::{Export, PendingFile, SampleFormat, WavSpec, WavWriter};
use fsbplay_engine::wii::{self, Item};
use fsbplay_engine::{
    Bank, Codec, Config, Device, EndReason, Engine, Error, EventKind, Format, Layout, Listener, LoopMode,
    LoopPoints, Looping, Offline, OpenOptions, Play, Player, PlayerConfig, Position, Printable, Resampler,
    Result, Rolloff, Speakers, Timestamp, TrackKind, Warning, When,
};

use super::inputs::{self, Wav};

fn bank(name: &str) -> Bank {
    Bank::from_bytes(fs::read(inputs::folder().path().join(name)).unwrap()).unwrap()
}

/// In 16-bit steps.
fn drain(mut offline: Offline) -> Result<Vec<f32>> {
    let mut samples = Vec::new();
    while let Some(block) = offline.next_block()? {
        samples.extend(block.iter().map(|sample| sample * 32_768.0));
    }
    Ok(samples)
}

#[test]
fn plain_values_keep_their_meaning() {
    assert_eq!((Resampler::default(), Rolloff::default()), (Resampler::Sinc, Rolloff::Inverse));
    assert_eq!((SampleFormat::default(), Device::default()), (SampleFormat::S16, Device::Default));
    assert_eq!(["null", "card"].map(Device::from), [Device::Null, Device::Named("card".into())]);
    assert_eq!(Listener::default(), Listener::new([0.0; 3], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]));
    assert_eq!(LoopPoints::new(5, 500).clamped(100), LoopPoints::new(5, 99));
    assert_eq!((Speakers::Surround51.channels(), Speakers::Surround51.channel_mask()), (6, 0x3F));
    assert!(Codec::Mp2.is_mpeg() && !Codec::Ima.is_mpeg());
    assert_eq!(format!("{0} {0:.0}", Timestamp::new(66_500, 1000)), "1:06.500 1:06");
    assert!(!Printable("a\x1b").to_string().contains('\x1b'));
}

#[test]
fn a_bank_opens_in_every_way_and_describes_itself() -> Result<()> {
    let folder = inputs::folder();
    let path = |name| folder.path().join(name);
    let bytes = fs::read(path("ramp.fsb"))?;
    let inside = OpenOptions::new().range(7..7 + bytes.len() as u64).open_bytes([&[1; 7], &bytes[..]].concat())?;
    for bank in [Bank::open(path("ramp.fsb"))?, Bank::from_reader(File::open(path("ramp.fsb"))?)?, inside] {
        assert_eq!((bank.format(), bank.len(), bank.find("LEVEL")?), (Format::Fsb4, 2, 1));
        let info = bank.info(0)?;
        let audio = info.audio.unwrap();
        assert_eq!((&*info.name, info.kind, info.loop_mode), ("up.wav", TrackKind::Subsound, LoopMode::Unstated));
        assert_eq!((audio.codec, audio.channels, audio.rate, audio.samples), (Codec::Pcm16, 1, 48_000, 4800));
        assert_eq!(audio.loop_points, LoopPoints::new(1000, 2999));
        assert_eq!((info.startpoints[0].sample, &*info.startpoints[0].name), (2000, "middle"));
        assert!(matches!(bank.sound(2), Err(Error::NoSuchIndex { index: 2, count: 2, .. })));
        assert!(matches!(bank.find("nothing"), Err(Error::NoSuchName { .. })));
    }
    assert_eq!(OpenOptions::new().key("sesame").open(path("secret.fsb"))?.name(0)?, "noise.wav");
    assert!(matches!(Bank::open(path("secret.fsb")), Err(Error::NeedsKey)));
    assert!(matches!(OpenOptions::new().key("wrong").open(path("secret.fsb")), Err(Error::WrongKey)));
    assert!(matches!(Bank::open(path("text.txt")), Err(Error::NotABank { .. })));
    let cut = Bank::open(path("cut.fsb"))?.sound(0)?;
    cut.scan()?;
    assert!(cut.warnings().iter().any(|it| matches!(it, (0, Warning::Truncated { .. }))));
    Ok(())
}

#[test]
fn an_offline_render_follows_its_play() -> Result<()> {
    let sound = bank("ramp.fsb").load(0)?;
    let play = Play::new().startpoint(0).looping(Looping::Passes(2));
    assert_eq!(play.output_frames(&sound, 48_000)?, Some(4800));
    let expected = Vec::from_iter((2000..3000).chain(1000..4800).map(|n| n as f32));
    assert!(drain(Offline::raw(&sound, play)?)? == expected);
    assert_eq!(Play::as_game(&sound).output_frames(&sound, 48_000)?, None);
    let config = Config::new(24_000).speakers(Speakers::Quad).resampler(Resampler::Linear);
    assert_eq!(drain(Offline::new(&sound, Play::new(), config)?)?.len(), 4 * 2400);
    let mp3 = bank("mp3.fsb").game_sound()?;
    assert_eq!(Some(drain(Offline::raw(&mp3, Play::new())?)?.len() as u64), mp3.samples());
    Ok(())
}

#[test]
fn a_host_renders_commands_and_reads_events() -> Result<()> {
    let sound = bank("flat.fsb").load(0)?;
    let (engine, mut renderer) = Engine::new(Config::default())?;
    let mut level_after = |frames: usize| {
        let mut block = vec![0.0; 2 * frames];
        renderer.prepare(frames).unwrap();
        renderer.render(&mut block);
        block[2 * frames - 1]
    };
    let group = engine.master().child()?;
    let voice = engine.play(&sound, Play::new().layout(Layout::Stems).group(&group).at(100))?;
    assert_eq!((level_after(1000), voice.first_frame(), voice.stems()), (0.375, Some(100), 2));
    voice.set_stem_gain(1, 0.0)?;
    group.fade(0.5, Duration::from_millis(10))?;
    voice.jump(Position::Startpoint(2), When::At(5000))?;
    voice.stop_at(9000)?;
    assert_eq!(level_after(5000), 0.125);
    assert_eq!((level_after(4000), engine.now(), voice.end_frame()), (0.0, 10_000, Some(9000)));

    let events = Vec::from_iter(std::iter::from_fn(|| engine.next_event()));
    assert!(events.iter().all(|it| it.voice == Some(voice.id())));
    let on = |frame| events.iter().filter(move |it| it.frame == frame);
    assert!(on(5000).any(|it| matches!(it.kind, EventKind::Jump { sample: 24_000, .. })));
    assert!(on(5000).any(|it| matches!(it.kind, EventKind::Startpoint { index: 2, .. })));
    assert!(on(9000).any(|it| matches!(it.kind, EventKind::End { reason: EndReason::Stopped, .. })));
    assert!(voice.is_finished() && matches!(voice.pause(), Err(Error::Finished)));
    Ok(())
}

#[test]
fn a_player_plays_on_the_null_device() -> Result<()> {
    let player = Player::open(PlayerConfig::new().device(Device::Null).rate(48_000))?;
    let voice = player.play(&bank("ramp.fsb").load(1)?, Play::new())?;
    player.wait(&voice);
    assert!(voice.is_finished() && player.now() >= 4800 && player.device_name() == "null");
    player.finish();
    Ok(())
}

#[test]
fn a_wii_archive_lists_and_plays() -> Result<()> {
    let folder = inputs::folder();
    let bank = OpenOptions::new().root(folder.path()).open(folder.path().join("sound/game.brsar"))?;
    let archive = bank.archive().unwrap();
    assert_eq!((archive.version, archive.sounds[1].bank, archive.players[0].limit), ((1, 4), Some(0), 32));
    assert!(archive.files[3].external.as_ref().unwrap().found.is_some());
    assert_eq!(wii::find(&bank, Item::Sound, "STREAM")?, Some(2));
    assert!(wii::midi(&bank, 1)?.starts_with(b"MThd"));
    assert_eq!(drain(Offline::raw(&bank.sound(2)?, Play::new())?)?, [8192.0; 800]);
    let sequence = bank.sound(1)?;
    assert_eq!((sequence.samples(), sequence.info().audio), (None, None));
    let length = |play: Play| drain(Offline::raw(&sequence, play.seed(7)).unwrap()).unwrap().len();
    assert_eq!(length(Play::new().variable(0, 1)) - length(Play::new()), 2 * 127 * 96);
    Ok(())
}

#[test]
fn a_builder_checks_and_repairs() -> Result<()> {
    let faulty = bank("faulty.fsb");
    let checker = Checker::new().profile(Profile::Fmod);
    let fault = |report: Report| report.findings.into_iter().find(|it| it.rule == Rule::StartpointFlag);
    let found = fault(checker.check(&faulty)?).unwrap();
    assert_eq!((found.level, found.track, found.mendable), (Level::Error, Some(0), true));
    let repair = check::repair(&faulty, Some(Profile::Fmod))?;
    assert!(repair.changes.iter().any(|change| change.rule == Rule::StartpointFlag));
    assert_eq!(fault(checker.check(&Bank::from_bytes(repair.bytes)?)?), None);

    let source = SourceWav::open(inputs::folder().path().join("noise.wav"))?;
    let report = checker.source(source).pictures(1).check(&bank("noise.fsb"))?;
    let stem = &report.tracks[0].stems[0];
    assert!(stem.lag == Some(Lag::Samples(100)) && !stem.waveform.is_empty());
    Ok(())
}

#[test]
fn a_tool_exports_tracks_and_writes_a_wav() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let export = Export::new(&bank("ramp.fsb"), folder.path())?.format(SampleFormat::F32);
    let exported = export.track(1, |_| ControlFlow::Continue(()))?;
    assert_eq!((&exported.files[..], exported.peak), (&[folder.path().join("001_level.wav")][..], 0.25));
    assert_eq!(Wav::parse(&fs::read(&exported.files[0])?).bits, 32);

    let path = folder.path().join("own.wav");
    let mut spec = WavSpec::new(8000, 2);
    spec.frames = Some(1);
    let mut writer = WavWriter::new(PendingFile::create(&path, &[] as &[&Path])?, spec)?;
    writer.write(&[0.5, -0.25])?;
    let pending = writer.finish()?;
    assert!(!path.exists());
    pending.commit()?;
    let expected = Wav { channels: 2, rate: 8000, bits: 16, samples: vec![16_384.0, -8192.0] };
    assert_eq!(Wav::parse(&fs::read(path)?), expected);
    Ok(())
}
