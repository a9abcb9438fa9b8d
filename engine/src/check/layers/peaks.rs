//! Decodes the layers whole, for each stem's peak and waveform and for clipping in their mix.

use crate::base::error::Result;
use crate::check::layers::{Choices, GroupReport, Layer, LayerGroup};
use crate::check::levels::{self, Waveforms};
use crate::sound::handle::Sound;

/// Shorter tracks get no findings on their levels: they mean little, and a bank may hold thousands.
const SHORTEST_TRACK_SAMPLES: u64 = 2048;
/// The share of the progress that goes to measuring the stems. The rest goes to mixing them.
const MEASURING_SHARE: f64 = 0.7;

impl LayerGroup<'_> {
    pub(super) fn judge_levels(&self, layers: &[Layer], group: &mut GroupReport) -> Result<()> {
        let Choices { is_picked, layout, .. } = self.choices;
        let mut summed = Vec::new();
        for layer in layers {
            let is_summed = self.is_judged(layer) || is_picked || layout.is_some();
            if is_summed && layer.can_be_mixed {
                summed.push(layer);
            } else if is_summed || self.draws(layer.measured.info.index) || self.has_source(layer) {
                self.decode(&layer.sound, &[layer], group)?;
            }
        }
        let sounds = Vec::from_iter(summed.iter().map(|layer| layer.sound.clone()));
        let shape = |layer: &Layer| (layer.audio.rate, layer.audio.samples);
        let are_alike = summed.iter().all(|it| shape(it) == shape(summed[0]));
        match Sound::layered(&sounds) {
            Ok(layered) if are_alike => {
                let ceiling = self.decode(&layered, &summed, group)?;
                self.judge_sum(&layered, &summed, ceiling, group)
            }
            layered if is_picked && !summed.is_empty() => {
                // The first would cut the others short, so each is decoded alone.
                let (layered, each) = (layered?, summed.iter());
                let ceiling =
                    each.map(|&it| self.decode(&it.sound, &[it], group)).sum::<Result<_>>()?;
                self.judge_sum(&layered, &summed, ceiling, group)
            }
            // Layers of different lengths or rates cannot be summed, so each is judged alone.
            _ => summed.iter().try_for_each(|&alone| {
                let ceiling = self.decode(&alone.sound, &[alone], group)?;
                self.judge_sum(&alone.sound, &[alone], ceiling, group)
            }),
        }
    }

    /// Measures the stems of the `layers` that make up `sound`. Returns a level that their mix
    /// cannot exceed at FMOD's gains.
    fn decode(&self, sound: &Sound, layers: &[&Layer], group: &mut GroupReport) -> Result<f32> {
        let is_centred_stereo = |layer: &&Layer| {
            let mut stems = group.tracks[layer.place].stems.iter();
            !layer.is_surround
                && layer.measured.info.pan == 0.0
                && stems.all(|it| it.channels.len() == 2)
        };
        let are_plain_pairs = layers.iter().all(is_centred_stereo);
        let pairs = layers.iter().filter(|_| are_plain_pairs);
        let volumes = pairs.flat_map(|it| vec![it.measured.info.volume; it.audio.channels / 2]);
        let progress = &mut |share| self.progress.reach(MEASURING_SHARE * share);
        let waveforms =
            Waveforms::measure(sound, layers[0].audio.samples, &Vec::from_iter(volumes), progress)?;

        let (mut first_channel, mut sum_of_peaks) = (0, 0.0);
        for layer in layers {
            let track = layer.measured.info.index;
            for (stem, report) in group.tracks[layer.place].stems.iter_mut().enumerate() {
                let channels = Vec::from_iter(report.channels.iter().map(|it| first_channel + it));
                let waveform = waveforms.of(&channels);
                let peak = levels::peak(&waveform);
                report.peak = Some(peak);
                sum_of_peaks += layer.measured.info.volume * peak;
                let silent = levels::silent_stem(peak).filter(|_| {
                    self.is_judged(layer) && layer.is_undamaged() && !layer.is_surround
                });
                group.findings.extend(silent.map(|note| note.in_track(track).in_stem(stem)));
                if self.draws(track) {
                    report.waveform = waveform;
                }
            }
            first_channel += layer.audio.channels;
        }
        Ok(if are_plain_pairs { waveforms.sum_ceiling } else { sum_of_peaks })
    }

    /// Mixing decodes the sound again, so it is done only where the `ceiling` leaves a doubt.
    fn judge_sum(
        &self,
        sound: &Sound,
        layers: &[&Layer],
        ceiling: f32,
        group: &mut GroupReport,
    ) -> Result<()> {
        // The ceiling does not hold for the Wii, whose stems have gains of their own.
        let is_safe = self.inspection.judges_levels && ceiling <= 1.0;
        if !is_safe && layers.iter().all(|layer| layer.is_undamaged()) {
            let progress =
                &mut |share| self.progress.reach(MEASURING_SHARE + (1.0 - MEASURING_SHARE) * share);
            group.findings.extend(levels::clipping(sound, self.play(sound), progress)?);
        }
        Ok(())
    }

    fn is_judged(&self, layer: &Layer) -> bool {
        self.inspection.judges_levels && layer.audio.samples >= SHORTEST_TRACK_SAMPLES
    }
}

impl Layer<'_> {
    /// Damaged frames decode to noise, and have their own finding.
    fn is_undamaged(&self) -> bool {
        self.measured.known_faults.iter().all(|fault| fault.delay_samples > 0)
    }
}
