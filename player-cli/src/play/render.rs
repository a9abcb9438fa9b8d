//! `-o`: renders to a WAV as fast as possible.

use std::path::Path;
use std::process::ExitCode;

use fsbplay_engine::export::{WavSpec, WavWriter};
use fsbplay_engine::{Config, Offline, Speakers};

use super::events::{commit, create};
use super::{EventLog, Plan, clipping_advice};
use crate::failure::{About, Failure, Outcome, warn};
use crate::progress::Progress;
use crate::signals;

pub fn run(plan: &Plan, output: &Path) -> Outcome {
    let (args, file) = (&plan.args, plan.args.file());
    let mut render = start(plan)?;
    let (wav, mut log) = (create(plan, output)?, EventLog::new(plan)?);
    if log.file.as_ref().is_some_and(|events| events.collides_with(&wav)) {
        return Err(Failure::Usage("-o and --events cannot both write the same file".into()));
    }
    let output = &wav.path().to_owned();
    let mut wav = WavWriter::new(wav, spec(plan, &render)).about(output)?;
    plan.announce();

    let progress = Progress::new("rendering", render.frames(), args.quiet);
    let engine = render.engine().clone();
    let mut has_more = true;
    while has_more {
        signals::check()?;
        match render.next_block().about(file)? {
            Some(block) => wav.write(block).about(output)?,
            None => has_more = false,
        }
        while let Some(event) = engine.next_event() {
            log.record(&event, 0);
        }
        log.flush()?;
        progress.set(wav.frames());
    }
    drop(progress);

    let wav = wav.finish().about(output)?;
    log.commit()?;
    commit(wav)?;
    let warnings = plan.warnings().into_iter().chain(clipping_advice(plan, engine.stats().peak));
    warnings.filter(|_| !args.quiet).for_each(|warning| warn(file, warning));
    Ok(ExitCode::SUCCESS)
}

fn start(plan: &Plan) -> Outcome<Offline> {
    let out = &plan.args.out;
    let rate = out.rate.unwrap_or(plan.sound.rate());
    let config = Config::new(rate)
        .speakers(plan.speakers().unwrap_or(Speakers::Stereo))
        .resampler(out.resampler.into())
        .voices(1);
    Offline::new(&plan.sound, plan.play(rate)?, config).about(plan.args.file())
}

fn spec(plan: &Plan, render: &Offline) -> WavSpec {
    let speakers = render.engine().speakers();
    let mut spec = WavSpec::new(render.engine().rate(), speakers.channels());
    spec.format = plan.args.out.format.into();
    spec.channel_mask = speakers.channel_mask();
    spec.frames = render.frames();
    spec
}
