//! Checks and repairs banks, for a game's own tools.

use std::ffi::{c_char, c_void};

use fsbplay_engine::check::{self, Checker, Finding, Level, Profile, SourceWav};
use fsbplay_engine::export::PendingFile;

use crate::bank::{FsbplayBank, bank_of};
use crate::boundary::{array, growable, or_unknown, required, settings, size};
use crate::enums::unknown;
use crate::status::{FsbplayStatus, Outcome, call};
use crate::text::{FSBPLAY_TEXT_BYTES, Text, field};
use crate::track::{FsbplayNoteFn, report_notes};

/// Whose rules a bank is judged by.
#[repr(i32)]
#[derive(strum::FromRepr)]
pub enum FsbplayProfile {
    /// The game that the bank seems to be made for.
    Default,
    /// FMOD Ex.
    Fmod,
    /// LittleBigPlanet on the PS3.
    LittleBigPlanet,
}

fn profile(number: i32) -> Outcome<Option<Profile>> {
    match FsbplayProfile::from_repr(number).ok_or_else(|| unknown("FsbplayProfile", number))? {
        FsbplayProfile::Default => Ok(None),
        FsbplayProfile::Fmod => Ok(Some(Profile::Fmod)),
        FsbplayProfile::LittleBigPlanet => Ok(Some(Profile::LittleBigPlanet)),
    }
}

/// Options for `fsbplay_bank_check`. Passing NULL is the same as all fields 0.
#[repr(C)]
#[derive(Default)]
pub struct FsbplayCheckOptions {
    /// sizeof this struct.
    size: u32,
    /// An FsbplayProfile.
    profile: i32,
    /// Analyses every track's loop seam, whether or not the game would loop it.
    loop_every_track: bool,
    /// Requires each loop to be a whole number of beats at this tempo, unless it is 0.
    bpm: f64,
    /// Requires the same tracks as in this bank, unless it is NULL.
    against: *const FsbplayBank,
    /// The paths of the WAV files that the stems were made from, in order.
    sources: *const *const c_char,
    /// The number of `sources`.
    source_count: usize,
}

growable!(FsbplayCheckOptions);

/// # Safety
/// `options` is NULL or as the header describes it.
unsafe fn checker(options: *const FsbplayCheckOptions) -> Outcome<Checker> {
    // SAFETY: the caller's promise.
    let (given, against, sources) = unsafe {
        let given = settings(options, "options")?;
        let sources = array(given.sources, given.source_count, "options->sources")?;
        let against = given.against.as_ref();
        (given, against, sources)
    };
    let mut checker = Checker::new();
    if let Some(profile) = profile(given.profile)? {
        checker = checker.profile(profile);
    }
    if given.loop_every_track {
        checker = checker.loop_every_track();
    }
    if given.bpm != 0.0 {
        checker = checker.bpm(given.bpm);
    }
    if let Some(original) = against {
        checker = checker.against(original.0.clone());
    }
    sources.iter().try_fold(checker, |checker, &path| {
        // SAFETY: the caller's promise.
        let path = unsafe { Text::new(path, "options->sources[i]") }?.path();
        Ok(checker.source(SourceWav::open(path)?))
    })
}

/// How much a finding matters.
#[repr(i32)]
pub enum FsbplayLevel {
    /// Worth knowing, and often intended.
    Note,
    /// The bank plays, but not as its author is likely to want.
    Warning,
    /// The bank fails to load, or plays wrongly.
    Error,
}

/// One thing that a check found.
#[repr(C)]
pub struct FsbplayFinding {
    /// sizeof this struct.
    size: u32,
    /// The severity.
    level: FsbplayLevel,
    /// The track, or FSBPLAY_UNKNOWN for the whole bank.
    track: i64,
    /// The stem within that track, or FSBPLAY_UNKNOWN for them all.
    stem: i64,
    /// Whether `fsbplay_bank_repair` mends it.
    mendable: bool,
    /// The rule that found it, such as "loop-gap".
    rule: [c_char; FSBPLAY_TEXT_BYTES],
    /// What was measured.
    message: [c_char; FSBPLAY_TEXT_BYTES],
    /// What the player of the game will hear.
    effect: [c_char; FSBPLAY_TEXT_BYTES],
    /// How to mend it.
    fix: [c_char; FSBPLAY_TEXT_BYTES],
}

impl From<Finding> for FsbplayFinding {
    fn from(finding: Finding) -> Self {
        Self {
            size: size::<Self>(),
            level: match finding.level {
                Level::Note => FsbplayLevel::Note,
                Level::Warning => FsbplayLevel::Warning,
                _ => FsbplayLevel::Error,
            },
            track: or_unknown(finding.track),
            stem: or_unknown(finding.stem),
            mendable: finding.mendable,
            rule: field(finding.rule.id()),
            message: field(&finding.message),
            effect: field(&finding.effect),
            fix: field(&finding.fix),
        }
    }
}

/// Calls `each` for everything that `fsbplay check` would find, the gravest first, before it
/// returns. Blocks. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_bank_check(
    bank: Option<&FsbplayBank>,
    options: *const FsbplayCheckOptions,
    each: Option<unsafe extern "C" fn(user: *mut c_void, finding: *const FsbplayFinding)>,
    user: *mut c_void,
) -> FsbplayStatus {
    call(|| {
        let (bank, each) = (bank_of(bank)?, required(each, "each")?);
        // SAFETY: the header's rules.
        for finding in unsafe { checker(options) }?.check(bank)?.findings {
            // SAFETY: the header's rules.
            unsafe { each(user, &finding.into()) }
        }
        Ok(())
    })
}

/// Writes the bank to `path` with every mendable finding mended, by the FsbplayProfile `rules`, and
/// calls `each` for every change. It never overwrites the bank's own file. Blocks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_bank_repair(
    bank: Option<&FsbplayBank>,
    rules: i32,
    path: *const c_char,
    each: FsbplayNoteFn,
    user: *mut c_void,
) -> FsbplayStatus {
    call(|| {
        // SAFETY: the header's rules.
        let (bank, path) = (bank_of(bank)?, unsafe { Text::new(path, "path") }?.path());
        required(each, "each")?;
        let mut file = PendingFile::create(path, bank.path().as_slice())?;
        let mut repair = check::Repair::streamed(bank, profile(rules)?)?;
        std::io::copy(&mut repair.bytes, &mut file).map_err(fsbplay_engine::Error::from)?;
        file.commit()?;
        let changes = repair.changes.into_iter().map(|change| (change.track, change.description));
        // SAFETY: the header's rules.
        unsafe { report_notes(changes, each, user) }
    })
}
