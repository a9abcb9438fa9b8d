//! MPEG streams from `lame` and `twolame`, and what `mpg123` makes of them.

use std::{fs, process::Command};

use crate::{Pcm, program::stdout_of};

/// Samples by which decoded Layer III lags the encoder's input.
pub const LAYER_3_DELAY: usize = 1105;

/// Settings for one mono or stereo stream. The rate is the input's.
#[derive(Debug, Clone, Default)]
pub struct Encoder {
    layer_2: bool,
    /// `None` is a variable bitrate.
    kbits: Option<u32>,
    crc: bool,
    no_reservoir: bool,
    info_frame: bool,
}

impl Encoder {
    /// Layer III at a constant bitrate, with the bit reservoir, as fan builders make it.
    pub fn mp3(kbits: u32) -> Self {
        Self { kbits: Some(kbits), ..Self::default() }
    }

    /// Layer III at a variable bitrate.
    pub fn vbr() -> Self {
        Self::default()
    }

    /// Layer II.
    pub fn mp2(kbits: u32) -> Self {
        Self { layer_2: true, ..Self::mp3(kbits) }
    }

    /// Puts a checksum behind each header.
    pub fn crc(self) -> Self {
        Self { crc: true, ..self }
    }

    /// Keeps each frame's bits inside it, as FMOD's encoder does.
    pub fn no_reservoir(self) -> Self {
        Self { no_reservoir: true, ..self }
    }

    /// Begins with a Xing/Info frame.
    pub fn info_frame(self) -> Self {
        Self { info_frame: true, ..self }
    }

    /// Encodes with the encoder's own lead-in and padding, so a loop of it has a gap.
    pub fn encode(&self, pcm: &Pcm) -> Stream {
        let folder = crate::scratch();
        let (input, output) = (folder.join("in.wav"), folder.join("out.mp3"));
        fs::write(&input, pcm.to_wav()).unwrap();
        stdout_of(self.command(pcm).args([&input, &output]));
        Stream::split(&fs::read(output).unwrap())
    }

    /// Encodes a circle: the frames hold `pcm` with no delay, and their end leads into their
    /// start. Its length must be a whole number of MPEG frames.
    pub fn encode_loop(&self, pcm: &Pcm) -> Stream {
        const MARGIN: usize = 4 * 1152;
        assert!(!self.layer_2 && pcm.frames().is_multiple_of(1152) && pcm.frames() >= MARGIN);
        let tail = pcm.cut(pcm.frames() - (MARGIN - LAYER_3_DELAY)..);
        let mut stream =
            self.clone().no_reservoir().encode(&tail.then(pcm).then(&pcm.cut(..MARGIN)));
        stream.frames.drain(..MARGIN / stream.frame_samples + usize::from(self.info_frame));
        stream.frames.truncate(pcm.frames() / stream.frame_samples);
        stream
    }

    fn command(&self, pcm: &Pcm) -> Command {
        assert!(pcm.channels <= 2, "a stream is mono or stereo: see `encode_pairs`");
        let mode = if pcm.channels == 1 { "m" } else { "j" };
        let mut command = Command::new(if self.layer_2 { "twolame" } else { "lame" });
        command.args(["--quiet", "-m", mode]);
        match self.kbits {
            Some(kbits) => command.args(["-b", &kbits.to_string()]),
            None => command.args(["-V", "4"]),
        };
        command.args(self.crc.then_some("-p"));
        if !self.layer_2 {
            let kilohertz = (f64::from(pcm.rate) / 1000.0).to_string();
            command.args(["--resample", &kilohertz, "-q", "7", "--noreplaygain"]);
            command.args(self.no_reservoir.then_some("--nores"));
            command.args((!self.info_frame).then_some("-t"));
        }
        command
    }

    /// One stream for each pair of channels, and a mono one for an odd last channel.
    pub fn encode_pairs(&self, pcm: &Pcm) -> Vec<Stream> {
        pairs(pcm).iter().map(|pair| self.encode(pair)).collect()
    }

    /// As [`Self::encode_pairs`], each as [`Self::encode_loop`].
    pub fn encode_looping_pairs(&self, pcm: &Pcm) -> Vec<Stream> {
        pairs(pcm).iter().map(|pair| self.encode_loop(pair)).collect()
    }
}

fn pairs(pcm: &Pcm) -> Vec<Pcm> {
    Vec::from_iter(0..pcm.channels).chunks(2).map(|pair| pcm.pick(pair)).collect()
}

/// One mono or stereo stream, frame by frame.
#[derive(Debug, Clone)]
pub struct Stream {
    /// Each MPEG frame's bytes, unpadded.
    pub frames: Vec<Vec<u8>>,
    /// Samples per channel in each MPEG frame.
    pub frame_samples: usize,
    /// In hertz.
    pub rate: u32,
    /// 1 or 2.
    pub channels: usize,
}

impl Stream {
    /// Splits frames that follow each other with nothing between them.
    pub fn split(mut bytes: &[u8]) -> Self {
        let (_, mut stream) = read_header(bytes);
        while !bytes.is_empty() {
            let (frame, rest) = bytes.split_at(read_header(bytes).0);
            stream.frames.push(frame.to_vec());
            bytes = rest;
        }
        stream
    }

    /// The length, in samples per channel.
    pub fn samples(&self) -> usize {
        self.frames.len() * self.frame_samples
    }

    /// The frames as an `.mp3` file holds them.
    pub fn bytes(&self) -> Vec<u8> {
        self.frames.concat()
    }

    /// The frames `times` in a row, which is what a loop that keeps its decoder running plays.
    pub fn repeat(&self, times: usize) -> Self {
        Self { frames: vec![self.frames.clone(); times].concat(), ..*self }
    }

    /// Makes a stereo frame's first granule claim 288 pairs, of a table whose codes take 4 bits or
    /// more. Its length stays as it is, so only reading the codes shows that they run past it.
    pub fn with_overrun(mut self, frame: usize) -> Self {
        let (granule, tables) = if self.frame_samples == 1152 { (52, 33) } else { (42, 38) };
        self.set_bits(frame, granule + 12, "100100000");
        self.set_bits(frame, granule + tables, "0 11111 11111 11111");
        self
    }

    /// Overwrites a frame's bits from number `first`. Spaces in `bits` are skipped.
    pub fn set_bits(&mut self, frame: usize, first: usize, bits: &str) {
        for (bit, value) in (first..).zip(bits.bytes().filter(|&it| it != b' ')) {
            let (byte, shift) = (&mut self.frames[frame][bit / 8], 7 - bit % 8);
            *byte = *byte & !(1 << shift) | (value - b'0') << shift;
        }
    }

    /// The reference decode, with no delay dropped. Another decoder may round one step otherwise.
    pub fn decode(&self) -> Pcm {
        let folder = crate::scratch();
        let file = folder.write("in.mp3", self.bytes());
        let options = ["-q", "--no-gapless", "--no-infoframe", "-e", "s16", "-s"];
        let bytes = stdout_of(Command::new("mpg123").args(options).arg(file));
        Pcm::from_le_bytes(self.rate, self.channels, &bytes)
    }
}

/// The size of the frame that has this header.
pub fn frame_bytes(header: &[u8]) -> usize {
    read_header(header).0
}

/// The frame's size in bytes, and an empty stream of its kind.
fn read_header(bytes: &[u8]) -> (usize, Stream) {
    const MPEG_1_LAYER_2: [usize; 14] =
        [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384];
    const MPEG_1_LAYER_3: [usize; 14] =
        [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
    const MPEG_2: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];

    let header = u32::from_be_bytes(bytes[..4].try_into().unwrap()) as usize;
    assert_eq!(header >> 21, 0x7FF, "no MPEG header");
    let field = |lowest_bit: u32, bits: u32| header >> lowest_bit & ((1 << bits) - 1);
    let (version, layer_3) = (field(19, 2), field(17, 2) == 1);
    let (kbits, frame_samples) = match (version, layer_3) {
        (3, false) => (MPEG_1_LAYER_2, 1152),
        (3, true) => (MPEG_1_LAYER_3, 1152),
        (_, false) => (MPEG_2, 1152),
        (_, true) => (MPEG_2, 576),
    };
    let rate = [44_100, 48_000, 32_000][field(10, 2)] / [4, 0, 2, 1][version];
    let size = frame_samples / 8 * kbits[field(12, 4) - 1] * 1000 / rate + field(9, 1);
    let channels = if field(6, 2) == 3 { 1 } else { 2 };
    (size, Stream { frames: Vec::new(), frame_samples, rate: rate as u32, channels })
}
