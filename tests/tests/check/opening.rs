//! `lost-opening`.

use fsbplay_engine::Bank;
use fsbplay_engine::check::{Checker, Rule, SourceWav};
use fsbplay_tests::fsb::Entry;
use fsbplay_tests::mpeg::Encoder;
use fsbplay_tests::{Pcm, signal};

const SAMPLES: usize = 30 * 1152;

fn is_lost(source: &Pcm, track: Entry) -> bool {
    let checker = Checker::new().source(SourceWav::from_bytes("a.wav", &source.to_wav()).unwrap());
    let report = checker.check(&Bank::from_bytes(track.bank()).unwrap()).unwrap();
    assert!(report.findings.iter().all(|it| it.rule != Rule::SourceMismatch));
    report.findings.iter().any(|it| it.rule == Rule::LostOpening)
}

#[test]
fn only_a_hit_inside_the_lead_in_is_lost() {
    let noise = signal::noise(44_100, 2, SAMPLES, 1);
    let shaped = |hit: f32| {
        Pcm::from_fn(44_100, 2, SAMPLES, |n, channel| {
            (f32::from(noise.frame(n)[channel]) * (0.1 + hit * (n as f32 / -1500.0).exp())) as i16
        })
    };
    let (hit, steady, encoder) = (shaped(0.5), shaped(0.0), Encoder::mp3(160));
    let circle = |pcm: &Pcm| Entry::mpeg(&[encoder.encode_loop(pcm)]);
    assert!(is_lost(&hit, circle(&hit)));
    assert!(!is_lost(&steady, circle(&steady)));
    assert!(!is_lost(&hit, circle(&hit.cut(SAMPLES - 1152..).then(&hit.cut(..SAMPLES - 1152)))));
    assert!(!is_lost(&hit, Entry::mpeg(&[encoder.encode(&hit)])));
    assert!(!is_lost(&hit, Entry::pcm16(&hit)));
}
