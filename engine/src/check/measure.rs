//! Measures one sound's stems for drawing, without judging them.

use crate::base::error::Result;
use crate::check::levels::{Waveforms, peak};
use crate::check::report::StemReport;
use crate::check::seam::{SHORTEST_LOOP_SAMPLES, SeamCheck};
use crate::control::play::Play;
use crate::control::stems::Stem;
use crate::format::info::Audio;
use crate::sound::handle::Sound;
use crate::sound::looping::Looping;

/// The peak, the waveform and the close-up of the seam, for each of the `stems` of any sound that
/// plays. A sequence is measured for one pass and has no close-up, and one without an end has no
/// waveform either. `progress` receives the fraction that is done.
///
/// # Errors
/// A failed read, or the fault that stopped a sequence.
///
/// # Panics
/// If `stems` are not [those of this sound](Play::stems).
pub fn measure_stems(
    sound: &Sound,
    stems: &[Stem],
    mut progress: impl FnMut(f64),
) -> Result<Vec<StemReport>> {
    sound.scan()?;
    let samples = Play::new().raw().looping(Looping::Off).output_frames(sound, sound.rate())?;
    let waveforms =
        samples.map(|it| Waveforms::measure(sound, it, &[], &mut progress)).transpose()?;
    let seam = looped_audio(sound).map(|audio| SeamCheck::new(sound, audio)).transpose()?;
    let report = |Stem { channels, .. }: &Stem| {
        let waveform = waveforms.as_ref().map(|all| all.of(channels));
        StemReport {
            channels: channels.clone(),
            peak: waveform.as_deref().map(peak),
            waveform: waveform.unwrap_or_default(),
            close_up: seam.as_ref().map(|seam| seam.close_up(channels)),
            ..StemReport::default()
        }
    };
    Ok(stems.iter().map(report).collect())
}

/// The sound's audio as it plays, if its loop is long enough to have a seam.
fn looped_audio(sound: &Sound) -> Option<Audio> {
    let (samples, loop_points) = (sound.samples()?, sound.loop_points()?);
    let audio = Audio { samples, loop_points, rate: sound.rate(), ..sound.info().audio? };
    (loop_points.end + 1 - loop_points.start >= SHORTEST_LOOP_SAMPLES).then_some(audio)
}
