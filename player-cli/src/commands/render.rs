//! `-o`: renders to a WAV as fast as possible.

use std::path::Path;
use std::process::ExitCode;

use fsbplay_engine::export::{WavSpec, WavWriter};
use fsbplay_engine::{Config, Offline, Speakers};

use crate::args::files::{BANK_EXTENSIONS, has_extension};
use crate::base::failure::{About, Failure, Outcome, warn};
use crate::base::progress::DelayedBar;
use crate::base::signals;
use crate::plan::Plan;
use crate::session::events::{EventLog, commit, create};

/// Extensions of other audio formats.
const OTHER_AUDIO: [&str; 9] = ["mp3", "mp2", "flac", "ogg", "opus", "m4a", "aac", "aif", "aiff"];

pub fn run(plan: &Plan, output: &Path) -> Outcome {
    let (args, file) = (&plan.args, plan.args.file());
    let mut render = start(plan)?;
    let banks = &[file.to_owned()];
    let (wav, mut log) = (create(&args.open, banks, output)?, EventLog::new(args, banks)?);
    if log.file.as_ref().is_some_and(|events| events.collides_with(&wav)) {
        return Err(Failure::Usage("-o and --events cannot both write the same file".into()));
    }
    let output = &wav.path().to_owned();
    let mut wav = unless_closed(WavWriter::new(wav, spec(plan, &render)).about(output))?;
    plan.announce();

    let progress = DelayedBar::new("rendering", render.frames(), args.quiet);
    let engine = render.engine().clone();
    let mut has_more = true;
    // If the reader of one output goes away, the other output is still finished.
    while has_more && (wav.is_some() || log.file.is_some()) {
        signals::check()?;
        let block = render.next_block().about(file)?;
        has_more = block.is_some();
        if let (Some(writer), Some(block)) = (&mut wav, block)
            && unless_closed(writer.write(block).about(output))?.is_none()
        {
            wav = None;
        }
        while let Some(event) = engine.next_event() {
            log.record(&event, 0, args);
        }
        if unless_closed(log.flush())?.is_none() {
            log.file = None;
        }
        progress.set(engine.now());
    }
    drop(progress);

    let wav = unless_closed(wav.map(WavWriter::finish).transpose().about(output))?.flatten();
    log.warn_of_loss(engine.stats().lost_events);
    log.commit()?;
    commit(wav.ok_or(Failure::Cancelled)?)?;
    let warnings = plan.warnings().into_iter().chain(plan.clipping_advice(engine.stats().peak));
    warnings.filter(|_| !args.quiet).for_each(|warning| warn(file, warning));
    if !args.quiet && has_extension(output, &[&OTHER_AUDIO[..], &BANK_EXTENSIONS].concat()) {
        warn(output, "this is a WAV file, whatever its name says; name it .wav");
    }
    Ok(ExitCode::SUCCESS)
}

/// `None` if the write went to a pipe that its reader has closed.
fn unless_closed<T>(written: Outcome<T>) -> Outcome<Option<T>> {
    match written {
        Err(Failure::Cancelled) => Ok(None),
        written => written.map(Some),
    }
}

fn start(plan: &Plan) -> Outcome<Offline> {
    let out = &plan.args.out;
    let rate = out.rate.unwrap_or(plan.sound.rate());
    let config = Config::new(rate).speakers(plan.speakers().unwrap_or(Speakers::Stereo)).voices(1);
    Offline::new(&plan.sound, plan.first_play(rate)?, config).about(plan.args.file())
}

fn spec(plan: &Plan, render: &Offline) -> WavSpec {
    let speakers = render.engine().speakers();
    let mut spec = WavSpec::new(render.engine().rate(), speakers.channels());
    spec.format = plan.args.out.format.into();
    spec.channel_mask = speakers.channel_mask();
    spec.frames = render.frames();
    spec
}
