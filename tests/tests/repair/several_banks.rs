//! Files of several banks: each is mended as it would be alone, and no other byte is lost.

use fsbplay_engine::OpenOptions;
use fsbplay_engine::check::repair;
use fsbplay_tests::fsb::{Cipher, Entry};
use fsbplay_tests::song::streams;

use crate::repaired;

const KEY: &[u8] = b"sesame7";

/// Three banks, and what each becomes alone. The first and the last change in size.
fn wrong_and_right() -> [[Vec<u8>; 3]; 2] {
    let track = Entry::mpeg(&streams(1));
    let unpadded = Entry::mpeg_padded(&streams(3), 1);
    let wrong = [track.clone().with_tag(300).bank(), track.bank(), unpadded.bank()];
    let right = wrong.each_ref().map(|bank| repaired(bank, None).bytes);
    assert!(right[0].len() < wrong[0].len() && right[2].len() > wrong[2].len());
    [wrong, right]
}

#[test]
fn every_bank_is_mended_and_the_bytes_between_and_behind_them_stay() {
    for zeros in [0, 77] {
        let [wrong, right] = wrong_and_right()
            .map(|banks| [banks.join(&vec![0; zeros][..]), b"a signature".into()].concat());
        let repair = repaired(&wrong, None);
        let tracks = Vec::from_iter(repair.changes.iter().map(|change| change.track));
        assert_eq!(tracks, [Some(0), Some(2)]);
        assert!(repair.bytes == right, "{zeros} zeros");
    }
}

#[test]
fn banks_stay_encrypted_one_by_one_or_as_one_file() {
    let encrypt = |bytes: &Vec<u8>| Cipher::XorThenReverse.encrypt(bytes, KEY);
    let gap = &[0; 9][..];
    let each = wrong_and_right().map(|banks| banks.each_ref().map(encrypt).join(gap));
    let whole = wrong_and_right().map(|banks| encrypt(&banks.join(gap)));
    for files in [each, whole] {
        let [wrong, right] = files.map(|file| [file, b"a signature".into()].concat());
        let bank = OpenOptions::new().key(KEY).open_bytes(wrong).unwrap();
        assert!(repair(&bank, None).unwrap().bytes == right);
    }
}
