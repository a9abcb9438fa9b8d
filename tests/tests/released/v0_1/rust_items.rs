//! Every public item of the Rust API. Most of this file passes by compiling.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::{self, Read, Seek, Write};
use std::ops::{ControlFlow, Deref, Range};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use fsbplay_engine::check::{
    Change, Checker, CloseUp, Finding, Lag, Level, Profile, Repair, Report, Rule, SourceWav,
    StemReport, TrackReport, repair,
};
use fsbplay_engine::export::{Export, Exported, PendingFile, SampleFormat, WavSpec, WavWriter};
use fsbplay_engine::wii::{
    ArchiveInfo, BankInfo, External, FileInfo, GroupInfo, Item, Limits, PlayerInfo, SoundInfo,
    Spatial, find, midi,
};
use fsbplay_engine::{
    Audio, Bank, Codec, Config, Device, DeviceInfo, EndReason, Engine, Error, Event, EventKind,
    Format, GameChoices, Group, Layout, Listener, LoopMode, LoopPoints, Looping, Offline,
    OpenOptions, OutputClock, Play, Player, PlayerConfig, Position, Printable, Progress, Renderer,
    Resampler, Result, Rolloff, Sound, Speakers, StartpointInfo, Stats, Stem, Timestamp, TrackInfo,
    TrackKind, Voice, VoiceId, Warning, When, devices,
};

macro_rules! methods {
    ($($owner:ident { $($name:ident($($input:ty),*) $(-> $output:ty)?),* $(,)? })*) => {
        $($(const _: fn($($input),*) $(-> $output)? = $owner::$name;)*)*
    };
}

methods! {
    Checker {
        new() -> Checker, profile(Checker, Profile) -> Checker,
        loop_every_track(Checker) -> Checker, source(Checker, SourceWav) -> Checker,
        bpm(Checker, f64) -> Checker, against(Checker, Bank) -> Checker,
        pictures(Checker, usize) -> Checker, check(&Checker, &Bank) -> Result<Report>,
    }
    Level { name(Level) -> &'static str }
    Profile { name(Profile) -> &'static str }
    Report { of_unopened(&Error) -> Option<Report>, worst(&Report) -> Option<Level> }
    Bank {
        format(&Bank) -> Format, len(&Bank) -> usize, is_empty(&Bank) -> bool,
        path(&Bank) -> Option<&Path>, name(&Bank, usize) -> Result<String>,
        info(&Bank, usize) -> Result<TrackInfo>, find(&Bank, &str) -> Result<usize>,
        warnings(&Bank) -> Vec<Warning>, archive(&Bank) -> Option<ArchiveInfo>,
        sound(&Bank, usize) -> Result<Sound>, load(&Bank, usize) -> Result<Sound>,
        game_tracks(&Bank) -> Vec<usize>, game_sound(&Bank) -> Result<Sound>,
    }
    Config {
        new(u32) -> Config, speakers(Config, Speakers) -> Config,
        resampler(Config, Resampler) -> Config, voices(Config, usize) -> Config,
        decode_on_every_core(Config) -> Config,
    }
    Engine {
        new(Config) -> Result<(Engine, Renderer)>, play(&Engine, &Sound, Play) -> Result<Voice>,
        master(&Engine) -> Group, set_listener(&Engine, Listener) -> Result<()>,
        rate(&Engine) -> u32, speakers(&Engine) -> Speakers, frames(&Engine, Duration) -> u64,
        now(&Engine) -> u64, audible_frame(&Engine) -> u64, next_event(&Engine) -> Option<Event>,
        next_heard_event(&Engine) -> Option<Event>, stats(&Engine) -> Stats, reset_peak(&Engine),
    }
    Sound {
        game_choices(&Sound) -> GameChoices, layered(&[Sound]) -> Result<Sound>,
        info(&Sound) -> &TrackInfo, rate(&Sound) -> u32, channels(&Sound) -> usize,
        samples(&Sound) -> Option<u64>, loop_points(&Sound) -> Option<LoopPoints>,
        warnings(&Sound) -> Vec<(usize, Warning)>, scan(&Sound) -> Result<()>,
    }
    Play {
        as_game(&Sound) -> Play, output_frames(&Play, &Sound, u32) -> Result<Option<u64>>,
        new() -> Play, startpoint(Play, usize) -> Play, seek(Play, u64) -> Play,
        looping(Play, Looping) -> Play, loop_points(Play, LoopPoints) -> Play,
        layout(Play, Layout) -> Play, raw(Play) -> Play, volume(Play, f32) -> Play,
        pan(Play, f32) -> Play, pitch(Play, f32) -> Play, stem_gains(Play, &[f32]) -> Play,
        priority(Play, u16) -> Play, group(Play, &Group) -> Play, paused(Play) -> Play,
        at(Play, u64) -> Play, after(Play, &Voice) -> Play,
        replacing(Play, &Voice, Duration) -> Play, position(Play, [f32; 3]) -> Play,
        distances(Play, f32, f32) -> Play, rolloff(Play, Rolloff) -> Play,
        duration(Play, u64) -> Play, end_fade(Play, u64) -> Play, seed(Play, u32) -> Play,
        variable(Play, u8, i16) -> Play, stems(&Play, &Sound) -> Result<Vec<Stem>>,
    }
    Group {
        child(&Group) -> Result<Group>, set_volume(&Group, f32) -> Result<()>,
        fade(&Group, f32, Duration) -> Result<()>, pause(&Group) -> Result<()>,
        resume(&Group) -> Result<()>, stop(&Group) -> Result<()>,
    }
    Offline {
        new(&Sound, Play, Config) -> Result<Offline>, raw(&Sound, Play) -> Result<Offline>,
        frames(&Offline) -> Option<u64>, next_block(&mut Offline) -> Result<Option<&[f32]>>,
        engine(&Offline) -> &Engine, voice(&Offline) -> &Voice,
    }
    OpenOptions { new() -> OpenOptions, range(OpenOptions, Range<u64>) -> OpenOptions }
    Voice {
        id(&Voice) -> VoiceId, is_finished(&Voice) -> bool, audible(&Voice) -> Option<Progress>,
        first_frame(&Voice) -> Option<u64>, end_frame(&Voice) -> Option<u64>,
        stems(&Voice) -> usize, take_stem_peaks(&Voice) -> Vec<f32>, stop(&Voice) -> Result<()>,
        stop_at(&Voice, u64) -> Result<()>, fade_out(&Voice, Duration) -> Result<()>,
        pause(&Voice) -> Result<()>, resume(&Voice) -> Result<()>,
        set_volume(&Voice, f32) -> Result<()>, fade(&Voice, f32, Duration) -> Result<()>,
        fade_at(&Voice, u64, f32, Duration) -> Result<()>,
        set_stem_gain(&Voice, usize, f32) -> Result<()>,
        fade_stem(&Voice, usize, f32, Duration) -> Result<()>,
        fade_stem_at(&Voice, u64, usize, f32, Duration) -> Result<()>,
        set_pan(&Voice, f32) -> Result<()>, set_pitch(&Voice, f32) -> Result<()>,
        set_position(&Voice, [f32; 3]) -> Result<()>, seek(&Voice, u64) -> Result<()>,
        jump(&Voice, Position, When) -> Result<()>,
        crossfade(&Voice, Position, When, Duration) -> Result<()>,
        cancel_jump(&Voice) -> Result<()>, set_looping(&Voice, Looping) -> Result<()>,
        set_loop_points(&Voice, LoopPoints) -> Result<()>,
        set_variable(&Voice, u8, i16) -> Result<()>,
    }
    PendingFile {
        stdout() -> Result<PendingFile>, path(&PendingFile) -> &Path,
        collides_with(&PendingFile, &PendingFile) -> bool,
        append(&mut PendingFile, &[u8]) -> Result<()>, commit(PendingFile) -> Result<()>,
    }
    Export {
        format(Export, SampleFormat) -> Export, stems(Export, bool) -> Export,
        mp3(Export, bool) -> Export, midi(Export, bool) -> Export,
    }
    WavSpec { new(u32, usize) -> WavSpec }
    WavWriter {
        new(PendingFile, WavSpec) -> Result<WavWriter>, write(&mut WavWriter, &[f32]) -> Result<()>,
        frames(&WavWriter) -> u64, finish(WavWriter) -> Result<PendingFile>,
    }
    Format { name(Format) -> &'static str }
    Codec { name(Codec) -> &'static str, is_mpeg(Codec) -> bool }
    LoopPoints { new(u64, u64) -> LoopPoints, clamped(LoopPoints, u64) -> LoopPoints }
    OutputClock { report(&OutputClock, u64, usize, Duration) }
    VoiceId { get(VoiceId) -> u64 }
    Renderer {
        render(&mut Renderer, &mut [f32]), prepare(&mut Renderer, usize) -> Result<()>,
        now(&Renderer) -> u64, rate(&Renderer) -> u32, speakers(&Renderer) -> Speakers,
        output_clock(&Renderer) -> OutputClock,
    }
    Listener { new([f32; 3], [f32; 3], [f32; 3]) -> Listener }
    Speakers { channels(Speakers) -> usize, channel_mask(Speakers) -> u32 }
    PlayerConfig {
        new() -> PlayerConfig, device(PlayerConfig, Device) -> PlayerConfig,
        rate(PlayerConfig, u32) -> PlayerConfig, preferred_rate(PlayerConfig, u32) -> PlayerConfig,
        speakers(PlayerConfig, Speakers) -> PlayerConfig,
        buffer_frames(PlayerConfig, u32) -> PlayerConfig,
        resampler(PlayerConfig, Resampler) -> PlayerConfig,
        voices(PlayerConfig, usize) -> PlayerConfig,
    }
    Player {
        open(PlayerConfig) -> Result<Player>, device_name(&Player) -> String,
        underruns(&Player) -> u64, latency(&Player) -> Duration, wait(&Player, &Voice),
        finish(Player), drain(&Player),
    }
    Timestamp { new(u64, u32) -> Timestamp }
}

const _: fn() -> Result<Vec<DeviceInfo>> = devices;
const _: fn(&Bank, Option<Profile>) -> Result<Repair> = repair;
const _: fn(&Bank, usize) -> Result<Vec<u8>> = midi;
const _: fn(&Bank, Item, &str) -> Result<Option<usize>> = find;
const _: fn(Result<u8>) -> std::result::Result<u8, Error> = |result| result;
const _: fn(Result<u8, i8>) -> std::result::Result<u8, i8> = |result| result;
const _: &[Rule] = Rule::ALL;
const _: &str = Printable("").0;

/// Each argument is known by its released bounds alone, so a tighter bound does not compile.
fn generic_methods<Bytes, Reader>(
    (bank, sound, options, export): (&Bank, &Sound, OpenOptions, Export),
    (path, folder): (impl AsRef<Path> + Copy, impl Into<PathBuf> + Copy),
    (name, key): (impl Into<String>, impl Into<Vec<u8>>),
    (bytes, reader): (fn() -> Bytes, fn() -> Reader),
    (inputs, protected): (&[impl AsRef<Path>], impl IntoIterator<Item = PathBuf>),
    progress: impl FnMut(f64) -> ControlFlow<()>,
) where
    Bytes: AsRef<[u8]> + Send + Sync + 'static,
    Reader: Read + Seek + Send + 'static,
{
    let _: [Result<Bank>; 3] = [Bank::open(path), Bank::from_bytes(bytes()), Bank::from_reader(reader())];
    let _: [Result<Bank>; 3] = [options.open(path), options.open_bytes(bytes()), options.open_reader(reader())];
    let _: OpenOptions = options.key(key).root(folder);
    let _: [Result<SourceWav>; 2] = [SourceWav::open(path), SourceWav::from_bytes(name, &[0_u8][..])];
    let _: Result<PendingFile> = PendingFile::create(path, inputs);
    let _: Result<Export> = Export::new(bank, folder);
    let _: Result<Exported> = export.track(0_usize, progress);
    let _: Export = export.protect(protected);
    let _: &mut (dyn Iterator<Item = &TrackInfo> + Send + Sync) = &mut sound.tracks();
}

macro_rules! fields {
    ($($owner:ident { $($name:ident: $type:ty),* $(,)? })*) => {
        $($(const _: fn($owner) -> $type = |it| it.$name;)*)*
    };
}

fields! {
    Finding {
        rule: Rule, level: Level, track: Option<usize>, stem: Option<usize>, message: String,
        effect: String, fix: String, mendable: bool,
    }
    Change { rule: Rule, track: Option<usize>, description: String }
    Repair { bytes: Vec<u8>, profile: Profile, changes: Vec<Change>, remaining: Vec<Finding> }
    Report {
        profile: Option<Profile>, findings: Vec<Finding>, examined: Vec<String>,
        tracks: Vec<TrackReport>,
    }
    TrackReport {
        info: TrackInfo, audio: Option<Audio>, loops: bool, seam_skipped: Option<String>,
        stems: Vec<StemReport>,
    }
    StemReport {
        channels: Vec<usize>, peak: Option<f32>, seam_skipped: Option<String>, lag: Option<Lag>,
        waveform: Vec<[f32; 2]>, close_up: Option<CloseUp>,
    }
    CloseUp { channels: Vec<Vec<f32>>, wrap: usize }
    Stats { voices: usize, starved_frames: u64, lost_events: u64, peak: f32 }
    GameChoices {
        layout: Layout, layout_reason: &'static str, loops: bool, loop_reason: &'static str,
    }
    Stem { track: usize, channels: Vec<usize> }
    Exported { files: Vec<PathBuf>, warnings: Vec<Warning>, peak: f32 }
    WavSpec {
        rate: u32, channels: usize, format: SampleFormat, channel_mask: u32, frames: Option<u64>,
    }
    LoopPoints { start: u64, end: u64 }
    StartpointInfo { sample: u64, name: String }
    Audio { codec: Codec, channels: usize, rate: u32, samples: u64, loop_points: LoopPoints }
    TrackInfo {
        index: usize, name: String, kind: TrackKind, audio: Option<Audio>, loop_mode: LoopMode,
        startpoints: Vec<StartpointInfo>, layout: Layout, volume: f32, pan: f32, pitch: f32,
        priority: u16, min_distance: f32, max_distance: f32, problem: Option<Error>,
    }
    ArchiveInfo {
        version: (u8, u8), sounds: Vec<SoundInfo>, banks: Vec<BankInfo>, players: Vec<PlayerInfo>,
        groups: Vec<GroupInfo>, files: Vec<FileInfo>, limits: Option<Limits>,
    }
    SoundInfo {
        index: usize, file: usize, player: Option<usize>, bank: Option<usize>,
        spatial: Option<Spatial>,
    }
    Spatial { exempt: u32, curve: u8, ratio: u8, doppler: u8 }
    BankInfo { index: usize, name: String, file: usize }
    PlayerInfo { index: usize, name: String, limit: usize }
    GroupInfo { index: usize, name: String, files: usize, bytes: u64, external: Option<External> }
    FileInfo { index: usize, bytes: u64, wave_bytes: u64, external: Option<External> }
    External { path: String, found: Option<PathBuf> }
    Limits {
        sequences: u16, sequence_tracks: u16, streams: u16, stream_tracks: u16,
        stream_channels: u16, waves: u16, wave_tracks: u16,
    }
    Event { frame: u64, voice: Option<VoiceId>, kind: EventKind }
    Listener { position: [f32; 3], forward: [f32; 3], up: [f32; 3] }
    Progress { sample: u64, pass: u32 }
    DeviceInfo { name: String, id: String, is_default: bool, channels: usize, rate: u32 }
}

/// A variant with named fields can only be matched. The others can also be made.
macro_rules! variants {
    ($($owner:ident { $($name:ident $(($inner:ty))? $({ $($fields:tt)* })?),* $(,)? })*) => {
        $($(variants!(@ $owner $name $(($inner))? $({ $($fields)* })?);)*)*
    };
    (@ $owner:ident $name:ident) => { const _: $owner = $owner::$name; };
    (@ $owner:ident $name:ident ($inner:ty)) => { const _: fn($inner) -> $owner = $owner::$name; };
    (@ $owner:ident $name:ident { $($field:ident: $type:ty),* }) => {
        const _: fn($owner) = |it| if let $owner::$name { $($field,)* .. } = it { $(let _: $type = $field;)* };
    };
}

variants! {
    Lag { Samples(i64), NoMatch, Ambiguous, Silent }
    Looping { Off, Forever, Passes(u32) }
    Position { Sample(u64), Startpoint(usize) }
    Error {
        Io(Arc<io::Error>), File { path: PathBuf, cause: Arc<io::Error> },
        NotABank { what: &'static str }, NeedsKey, WrongKey, Unsupported { what: String },
        Truncated { what: String, start: u64, end: u64, available: u64 },
        Corrupt { place: String, problem: String },
        Limit { what: String, value: u64, min: u64, max: u64 },
        NoSuchIndex { owner: String, item: &'static str, index: usize, count: usize },
        NoSuchName { name: String, nearest: Vec<String> }, Invalid { problem: String },
        NoFreeVoice { limit: usize }, Full { what: &'static str }, Finished,
        Device { problem: String },
    }
    When { Now, At(u64), NextStartpoint, LoopEnd }
    EventKind {
        Startpoint { index: usize, sample: u64 }, Loop { sample: u64 }, Jump { sample: u64 },
        Late { frames: u64 }, Starved, End { sample: u64, reason: EndReason },
        DeviceLost { name: String }, DeviceRestored { name: String },
    }
    EndReason { Finished, Stopped, Stolen, Failed(Error) }
    Speakers { Mono, Stereo, Quad, Surround51, Surround71, Raw(usize) }
    Device { Default, Named(String), Null }
    Warning {
        DirectoryPadding { stated: u64, found: u64 }, Truncated { missing_bytes: u64 },
        LengthBeyondData { claimed: u64, present: u64 }, NameTree { cause: String },
        FramePadding { stated: usize, found: usize }, Id3Tag { bytes: u64 },
        Channels { stated: usize, found: usize },
        DamagedFrames { frames: usize, stream: usize, sample: u64, rate: u32 },
    }
}

macro_rules! traits {
    ($([$($bounds:tt)*] for $($type:ty),*;)*) => {
        $(const _: () = {
            const fn holds<T: $($bounds)*>() {}
            $(holds::<$type>();)*
        };)*
    };
}

traits! {
    [Clone] for Export, OutputClock;
    [Clone + Default] for Checker;
    [Debug] for WavWriter, Player;
    [Debug + Clone] for
        Repair, TrackReport, CloseUp, SourceWav, Bank, Engine, Group, Sound, Voice, Exported,
        TrackInfo, ArchiveInfo, SoundInfo, BankInfo, PlayerInfo, GroupInfo, FileInfo, External,
        Event, EventKind, EndReason;
    [Debug + Clone + Default] for Report, StemReport, Config, OpenOptions, Play, PlayerConfig;
    [Debug + Clone + Default + Eq] for Device;
    [Debug + Clone + Eq] for Finding, Change, Stem, StartpointInfo, DeviceInfo;
    [Debug + Copy] for WavSpec;
    [Debug + Copy + Default + Eq] for SampleFormat, Resampler, Rolloff;
    [Debug + Copy + Default + PartialEq] for Listener;
    [Debug + Copy + Eq] for
        Lag, GameChoices, Looping, Position, TrackKind, Layout, LoopMode, LoopPoints, Audio,
        Spatial, Limits, Item, When, Speakers, Progress;
    [Debug + Copy + Ord + Hash] for VoiceId;
    [Debug + Copy + PartialEq] for Stats;
    [Debug + Display + Copy] for Printable<'static>, Timestamp;
    [Debug + Display + Copy + Eq] for Profile, Format, Codec;
    [Debug + Display + Copy + Ord + Hash] for Level, Rule;
    [Debug + Write] for PendingFile;
    [std::error::Error + Clone] for Error;
    [std::error::Error + Clone + Eq] for Warning;
    [Send + Sync + Unpin + UnwindSafe + RefUnwindSafe] for
        Config, GameChoices, Looping, OpenOptions, Position, Stats, Stem, Audio, Codec, Format,
        Layout, LoopMode, LoopPoints, StartpointInfo, TrackKind, Listener, Progress, Resampler,
        Rolloff, Speakers, VoiceId, When, Device, DeviceInfo, PlayerConfig, Printable<'static>,
        Timestamp, Warning, Finding, Level, Rule, Change, Repair, CloseUp, Profile, StemReport, Lag,
        SourceWav, Exported, SampleFormat, WavSpec, Item, ArchiveInfo, BankInfo, External, FileInfo,
        GroupInfo, Limits, PlayerInfo, SoundInfo, Spatial;
    [Send + Sync + Unpin] for
        Bank, Checker, EndReason, Engine, Error, Event, EventKind, Export, Group, OutputClock,
        PendingFile, Play, Player, Report, Sound, TrackInfo, TrackReport, Voice, WavWriter;
    [Send + Unpin] for Offline, Renderer;
    [From<io::Error>] for Error;
    [for<'a> From<&'a str>] for Device;
    [Deref<Target = Engine>] for Player;
}

macro_rules! in_order {
    ($owner:ident: $($name:ident),*) => {
        for (number, variant) in [$($owner::$name),*].into_iter().enumerate() {
            assert_eq!(variant as usize, number, "{}::{variant:?}", stringify!($owner));
        }
    };
    ($owner:ident.$method:ident: $($name:ident = $text:literal),*) => {
        in_order!($owner: $($name),*);
        $(assert_eq!(($owner::$name.$method(), &*$owner::$name.to_string()), ($text, $text));)*
    };
}

/// A program may store a variant as its number, or as its name.
#[test]
fn variants_keep_their_numbers_and_names() {
    in_order!(SampleFormat: S16, F32);
    in_order!(TrackKind: Subsound, Wave, Stream, Sequence);
    in_order!(Layout: Surround, ProTools, Stems, MonoStems);
    in_order!(LoopMode: Unstated, Off, Forward, PingPong);
    in_order!(Item: Sound, Player, Group, Bank);
    in_order!(Resampler: Sinc, Linear);
    in_order!(Rolloff: Inverse, Linear);
    in_order!(Level.name: Note = "note", Warning = "warning", Error = "error");
    in_order!(Profile.name: Fmod = "fmod", LittleBigPlanet = "lbp");
    in_order!(Format.name:
        Fsb3 = "FSB3", Fsb4 = "FSB4", Rsar = "RSAR", Rstm = "RSTM", Rwav = "RWAV", Rwar = "RWAR",
        Rseq = "RSEQ");
    in_order!(Codec.name:
        Mp3 = "mp3", Mp2 = "mp2", Pcm8 = "pcm8", Pcm16 = "pcm16", PcmFloat = "pcm-float",
        Ima = "ima", Vag = "vag", Dsp = "dsp", Xma = "xma", Celt = "celt");
    in_order!(Rule.id:
        Truncated = "truncated", Unreadable = "unreadable", DataOffset = "data-offset",
        DataAlignment = "data-alignment", PaddingFlag = "padding-flag",
        FramePadding = "frame-padding", TrackAlignment = "track-alignment", Length = "length",
        SampleRate = "sample-rate", Channels = "channels", CorruptFrame = "corrupt-frame",
        MultichannelVbr = "multichannel-vbr", InfoFrame = "info-frame", Id3Tag = "id3-tag",
        MissingReservoir = "missing-reservoir", LoopRange = "loop-range", LoopFrame = "loop-frame",
        LoopGap = "loop-gap", LoopClick = "loop-click", StartpointRange = "startpoint-range",
        StartpointFlag = "startpoint-flag", StemOffset = "stem-offset",
        SourceMismatch = "source-mismatch", LayerLength = "layer-length", LbpFormat = "lbp-format",
        Clipping = "clipping", SilentStem = "silent-stem", FmodSeek = "fmod-seek",
        OffBeat = "off-beat", Changed = "changed", BrokenReference = "broken-reference",
        MissingFile = "missing-file", StreamSize = "stream-size", StreamTracks = "stream-tracks",
        LoopBlock = "loop-block");
    assert!(Level::Note < Level::Warning && Level::Warning < Level::Error);
    assert!(Rule::ALL.contains(&Rule::Truncated) && Rule::ALL.contains(&Rule::LoopBlock));
}
