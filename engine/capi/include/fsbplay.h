// fsbplay: plays FSB banks, Wii sound archives and loose audio files. MIT OR Apache-2.0.
//
// Errors
//   A call that can fail returns FSBPLAY_STATUS_OK, which is 0, or the kind of failure, and then
//   fsbplay_last_error() gives the place and the cause. After a failure a new handle is NULL, a new
//   voice is 0, and other results are untouched. A NULL pointer is an error unless the call says
//   otherwise. So is a voice that has ended.
//
//   The statuses that a call can return, without their FSBPLAY_STATUS_ prefix:
//     any call                   NULL_POINTER, INVALID (see fsbplay_last_invalid_kind), INTERNAL
//     reading a bank or a track  IO, UNSUPPORTED, TRUNCATED, CORRUPT, LIMIT
//     opening a bank             those, and NOT_A_BANK, NEEDS_KEY, WRONG_KEY
//     writing a file             IO
//     taking an index or a name  NOT_FOUND
//     making an engine           LIMIT, IO; with a sound card also DEVICE
//     starting a voice           NO_FREE_VOICE, and those of a command
//     a command                  FINISHED if the voice has ended or the renderer is freed; FULL if
//                                4,096 wait for a render, but never for a stop or a plain value
//
// Handles
//   Each has a _free call, which accepts NULL. They may be freed in any order: a sound keeps its
//   bank's data, and a voice keeps its sound. A voice is a number, and is never freed.
//
// Structs
//   Each begins with its own size, so that it can grow. Set that, and leave the rest 0:
//       FsbplayEvent event = {sizeof event};
//   A library that is older than your header gives 0 for a field that it lacks, and refuses a
//   setting that it lacks. A newer one takes your header's size.
//
// Units
//   A "sample" is a position in a sound, at the sound's rate. A "frame" is a time on the engine's
//   clock, one value per speaker, at the engine's rate. Indexes count from 0. Text is UTF-8.
//
// Threads
//   FsbplayBank, FsbplaySound, FsbplayEngine, FsbplayGroup, voices
//       Any thread, and several at once. They may lock and allocate, so keep them out of an audio
//       callback. Only the calls that say "Blocks" wait for a disk or a device.
//   FsbplayRenderer, FsbplayOffline, FsbplayPlay, FsbplayMonitor
//       Any thread, but one at a time. Several may read one FsbplayPlay while none changes it.
//   fsbplay_renderer_render, fsbplay_renderer_report
//       Made for an audio callback: no lock, no allocation, no I/O, even when they fail. For that
//       reason they leave fsbplay_last_error() alone; fsbplay_status_text() explains their result.
//   _free
//       Once no other thread is using that handle, and never in an audio callback.
//   Your callbacks must return: no longjmp, and no C++ exception.

#ifndef FSBPLAY_H
#define FSBPLAY_H

// Generated from ../src. To refresh it: UPDATE_HEADER=1 cargo test --workspace --test capi is_current

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Stands for a number that is unknown, endless or does not apply.
#define FSBPLAY_UNKNOWN -1

// As a number of passes: play straight through.
#define FSBPLAY_NO_LOOP 0

// As a number of passes: loop until stopped.
#define FSBPLAY_FOREVER -1

// As the time of a jump: as soon as the target is ready.
#define FSBPLAY_NOW -1

// As the time of a jump: when the voice next reaches a startpoint.
#define FSBPLAY_AT_NEXT_STARTPOINT -2

// As the time of a jump: when the voice next reaches its loop's end.
#define FSBPLAY_AT_LOOP_END -3

// The room for text in a struct, with its NUL. Longer text is cut between characters.
#define FSBPLAY_TEXT_BYTES 512

// The cause of an FSBPLAY_STATUS_INVALID. Later versions may add more.
enum FsbplayInvalidKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The failure has another status, or none of the causes below: a wrong struct size, for
  // example.
  FSBPLAY_INVALID_KIND_NONE = 0,
  // A number is outside its range, or is not finite.
  FSBPLAY_INVALID_KIND_OUT_OF_RANGE,
  // A place or a loop lies beyond the end of the sound.
  FSBPLAY_INVALID_KIND_PAST_THE_END,
  // A name fits several tracks equally well.
  FSBPLAY_INVALID_KIND_AMBIGUOUS_NAME,
  // A sequence has no label of this name.
  FSBPLAY_INVALID_KIND_NO_SUCH_LABEL,
  // A jump waits for a startpoint, and the sound has none.
  FSBPLAY_INVALID_KIND_NO_STARTPOINT,
  // A voice or a group belongs to another engine.
  FSBPLAY_INVALID_KIND_OTHER_ENGINE,
  // The sounds or tracks cannot play together.
  FSBPLAY_INVALID_KIND_LAYERS,
  // The sound's channels do not fit the layout or the output.
  FSBPLAY_INVALID_KIND_CHANNELS,
  // The call does not apply to this kind of file or sound.
  FSBPLAY_INVALID_KIND_WRONG_KIND,
  // The key may be wrong, or else the bank is damaged.
  FSBPLAY_INVALID_KIND_KEY_OR_DAMAGE,
  // The result would pass a limit of size or length.
  FSBPLAY_INVALID_KIND_TOO_LARGE,
  // The output would overwrite an input, or cannot hold the result.
  FSBPLAY_INVALID_KIND_OUTPUT,
  // The sources given to `fsbplay_bank_check` do not fit the bank, or cannot be used.
  FSBPLAY_INVALID_KIND_SOURCES,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayInvalidKind FsbplayInvalidKind;
#else
typedef int32_t FsbplayInvalidKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kind of a failure. Later versions may add more.
enum FsbplayStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // No failure.
  FSBPLAY_STATUS_OK = 0,
  // A pointer that is needed is NULL.
  FSBPLAY_STATUS_NULL_POINTER,
  // An argument is invalid, in itself or for this sound. See `fsbplay_last_invalid_kind`.
  FSBPLAY_STATUS_INVALID,
  // A file could not be read or written.
  FSBPLAY_STATUS_IO,
  // The bytes are in no format that the engine reads.
  FSBPLAY_STATUS_NOT_A_BANK,
  // The bank looks encrypted, and no key was given.
  FSBPLAY_STATUS_NEEDS_KEY,
  // The key does not decrypt the bank.
  FSBPLAY_STATUS_WRONG_KEY,
  // This part of the bank is understood, but cannot be played.
  FSBPLAY_STATUS_UNSUPPORTED,
  // The file ends before something that it describes.
  FSBPLAY_STATUS_TRUNCATED,
  // The file contradicts itself or its format.
  FSBPLAY_STATUS_CORRUPT,
  // A number is outside one of the engine's limits.
  FSBPLAY_STATUS_LIMIT,
  // There is no such track, startpoint or stem.
  FSBPLAY_STATUS_NOT_FOUND,
  // Every voice is in use, and none may be stolen.
  FSBPLAY_STATUS_NO_FREE_VOICE,
  // A fixed capacity is used up.
  FSBPLAY_STATUS_FULL,
  // The voice has ended, or never existed.
  FSBPLAY_STATUS_FINISHED,
  // No sound card could be opened as asked.
  FSBPLAY_STATUS_DEVICE,
  // A bug in the library.
  FSBPLAY_STATUS_INTERNAL,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayStatus FsbplayStatus;
#else
typedef int32_t FsbplayStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What sort of sound a track is.
enum FsbplayTrackKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A track of an FSB bank, a loose audio file, or the program's own samples.
  FSBPLAY_TRACK_KIND_SUBSOUND,
  // A Wii wave.
  FSBPLAY_TRACK_KIND_WAVE,
  // A Wii stream.
  FSBPLAY_TRACK_KIND_STREAM,
  // A Wii sequence: notes played on instruments.
  FSBPLAY_TRACK_KIND_SEQUENCE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayTrackKind FsbplayTrackKind;
#else
typedef int32_t FsbplayTrackKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a bank says about looping a track.
enum FsbplayLoopMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The bank does not say, and the game decides.
  FSBPLAY_LOOP_MODE_UNSTATED,
  // Play it once.
  FSBPLAY_LOOP_MODE_OFF,
  // Wrap from the loop's end to its start.
  FSBPLAY_LOOP_MODE_FORWARD,
  // Turn around at both ends.
  FSBPLAY_LOOP_MODE_PING_PONG,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayLoopMode FsbplayLoopMode;
#else
typedef int32_t FsbplayLoopMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How to interpret the channels of a track that has more than two.
enum FsbplayLayout
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Speakers, in the order FL FR C LFE SL SR BL BR; or FL FR SL SR for four.
  FSBPLAY_LAYOUT_SURROUND,
  // Six speakers, in the order L C R LS RS LFE.
  FSBPLAY_LAYOUT_PRO_TOOLS,
  // Each pair is a stereo sound of its own.
  FSBPLAY_LAYOUT_STEMS,
  // Each channel is a mono sound of its own.
  FSBPLAY_LAYOUT_MONO_STEMS,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayLayout FsbplayLayout;
#else
typedef int32_t FsbplayLayout;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened. Later versions may add more kinds: ignore those that you do not know.
enum FsbplayEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // No event is waiting.
  FSBPLAY_EVENT_KIND_NONE,
  // The voice played `sample`, which is its startpoint number `startpoint`.
  FSBPLAY_EVENT_KIND_STARTPOINT,
  // The voice wrapped, and played `sample`.
  FSBPLAY_EVENT_KIND_LOOP,
  // The voice sought or jumped, and played `sample`.
  FSBPLAY_EVENT_KIND_JUMP,
  // A scheduled start or jump was not ready, and skipped `late_frames` to stay in time.
  FSBPLAY_EVENT_KIND_LATE,
  // The voice's data has not been read in time. The voice is silent, but its position keeps
  // advancing.
  FSBPLAY_EVENT_KIND_STARVED,
  // The voice ended for `reason`. `frame` and `sample` are one past its last.
  FSBPLAY_EVENT_KIND_END,
  // The device named in `text` has gone. The clock stands still.
  FSBPLAY_EVENT_KIND_DEVICE_LOST,
  // Playback has resumed, on the device named in `text`.
  FSBPLAY_EVENT_KIND_DEVICE_RESTORED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayEventKind FsbplayEventKind;
#else
typedef int32_t FsbplayEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a voice ended.
enum FsbplayEndReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It played to its end.
  FSBPLAY_END_REASON_FINISHED,
  // It, or its group, was stopped.
  FSBPLAY_END_REASON_STOPPED,
  // A sound that is at least as important took its place.
  FSBPLAY_END_REASON_STOLEN,
  // Its data could not be read: see `error` and `text`.
  FSBPLAY_END_REASON_FAILED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayEndReason FsbplayEndReason;
#else
typedef int32_t FsbplayEndReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How the system schedules an engine's mixer thread.
enum FsbplayScheduling
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Like any other thread. A busy machine can cause underruns.
  FSBPLAY_SCHEDULING_NORMAL,
  // With a larger share of the processor: on Linux, the lowest nice level that is allowed.
  FSBPLAY_SCHEDULING_RAISED,
  // Ahead of every normal thread.
  FSBPLAY_SCHEDULING_REAL_TIME,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayScheduling FsbplayScheduling;
#else
typedef int32_t FsbplayScheduling;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a sound in 3D gets quieter between its two distances.
enum FsbplayRolloff
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Half as loud at twice the distance.
  FSBPLAY_ROLLOFF_INVERSE,
  // Falls linearly to silence.
  FSBPLAY_ROLLOFF_LINEAR,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayRolloff FsbplayRolloff;
#else
typedef int32_t FsbplayRolloff;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How much a finding matters.
enum FsbplayLevel
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Worth knowing, and often intended.
  FSBPLAY_LEVEL_NOTE,
  // The bank plays, but not as its author is likely to want.
  FSBPLAY_LEVEL_WARNING,
  // The bank fails to load, or plays wrongly.
  FSBPLAY_LEVEL_ERROR,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayLevel FsbplayLevel;
#else
typedef int32_t FsbplayLevel;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which decoder plays MPEG audio. On what encoders make, 16-bit output agrees to one step.
enum FsbplayDecoder
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The engine's own for Layer III from 32 kHz up, which is about three times as fast, and
  // minimp3 for the rest.
  FSBPLAY_DECODER_AUTO,
  // minimp3 for every frame.
  FSBPLAY_DECODER_MINIMP3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayDecoder FsbplayDecoder;
#else
typedef int32_t FsbplayDecoder;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What to mix for. Each number is the count of channels, which are in WAV order.
enum FsbplaySpeakers
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Stereo, or the sound card's own layout.
  FSBPLAY_SPEAKERS_DEFAULT = 0,
  // One speaker.
  FSBPLAY_SPEAKERS_MONO = 1,
  // FL FR.
  FSBPLAY_SPEAKERS_STEREO = 2,
  // FL FR RL RR.
  FSBPLAY_SPEAKERS_QUAD = 4,
  // FL FR C LFE, and the surround pair.
  FSBPLAY_SPEAKERS_SURROUND51 = 6,
  // FL FR C LFE BL BR SL SR.
  FSBPLAY_SPEAKERS_SURROUND71 = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplaySpeakers FsbplaySpeakers;
#else
typedef int32_t FsbplaySpeakers;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a sound is brought to the engine's rate.
enum FsbplayResampler
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A windowed sinc.
  FSBPLAY_RESAMPLER_SINC,
  // Linear interpolation, as in FMOD. It is cheaper, but aliases.
  FSBPLAY_RESAMPLER_LINEAR,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayResampler FsbplayResampler;
#else
typedef int32_t FsbplayResampler;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The unit of a jump's target.
enum FsbplayPosition
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Samples from the sound's beginning.
  FSBPLAY_POSITION_SAMPLE,
  // Startpoints.
  FSBPLAY_POSITION_STARTPOINT,
  // Milliseconds from the sound's beginning.
  FSBPLAY_POSITION_MILLISECOND,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayPosition FsbplayPosition;
#else
typedef int32_t FsbplayPosition;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whose rules a bank is judged by.
enum FsbplayProfile
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The game that the bank seems to be made for.
  FSBPLAY_PROFILE_DEFAULT,
  // FMOD Ex.
  FSBPLAY_PROFILE_FMOD,
  // LittleBigPlanet on the PS3.
  FSBPLAY_PROFILE_LITTLE_BIG_PLANET,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayProfile FsbplayProfile;
#else
typedef int32_t FsbplayProfile;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How MPEG tracks are streamed. Every other codec sounds the same both ways.
enum FsbplayStreaming
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Every start, seek and wrap lands on its sample.
  FSBPLAY_STREAMING_EXACT,
  // As FMOD Ex 4.44 does, faults included: seeks and wraps may land off their sample, and stems
  // may change places. Positions and events follow the sample that FMOD believes it is at.
  FSBPLAY_STREAMING_FMOD,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FsbplayStreaming FsbplayStreaming;
#else
typedef int32_t FsbplayStreaming;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A file of tracks.
typedef struct FsbplayBank FsbplayBank;

// Takes commands, and gives events.
typedef struct FsbplayEngine FsbplayEngine;

// A group of voices and other groups. A command to the group applies to all of them.
typedef struct FsbplayGroup FsbplayGroup;

// Reads what a group is playing, with no lock.
typedef struct FsbplayMonitor FsbplayMonitor;

// Renders one sound from its start to its end, block by block, with an engine of its own.
typedef struct FsbplayOffline FsbplayOffline;

// How to play a sound. One may be used for any number of voices, and changed or freed while they
// play. Its values are checked against the sound by `fsbplay_engine_play`.
typedef struct FsbplayPlay FsbplayPlay;

// The half of an engine that makes its samples.
typedef struct FsbplayRenderer FsbplayRenderer;

// Something to play, on any number of voices and engines.
typedef struct FsbplaySound FsbplaySound;

// A bank as a whole.
typedef struct FsbplayBankInfo {
  // sizeof this struct.
  uint32_t size;
  // The number of tracks.
  size_t tracks;
  // How many of them, from track 0, the game plays as one sound.
  size_t game_tracks;
  // "FSB4", "FSB3", "RSAR", "RSTM", "RWAV", "RWAR" or "RSEQ".
  char format[FSBPLAY_TEXT_BYTES];
} FsbplayBankInfo;

// One track, as its bank states it. A sequence has no codec, channels, rate or loop: they are 0.
typedef struct FsbplayTrackInfo {
  // sizeof this struct.
  uint32_t size;
  // The kind of sound.
  FsbplayTrackKind kind;
  // The track's index in the bank.
  size_t index;
  // The number of channels.
  uint32_t channels;
  // Samples per second.
  uint32_t rate;
  // Its length, or FSBPLAY_UNKNOWN.
  int64_t samples;
  // The loop's first sample.
  uint64_t loop_start;
  // The loop's last sample.
  uint64_t loop_end;
  // Whether the bank asks for it to loop.
  FsbplayLoopMode loop_mode;
  // What the bank says its channels mean.
  FsbplayLayout layout;
  // The number of startpoints.
  size_t startpoints;
  // Its gain; 1 is unity.
  float volume;
  // From -1 (left) to 1 (right).
  float pan;
  // Its speed; 1 is its own rate.
  float pitch;
  // 0 is the most important, and 256 the least.
  uint32_t priority;
  // The distance within which it is at full volume.
  float min_distance;
  // The distance beyond which it gets no quieter.
  float max_distance;
  // Why the track will not play, if that is known without decoding it; else FSBPLAY_STATUS_OK.
  FsbplayStatus problem;
  // The message for `problem`.
  char problem_text[FSBPLAY_TEXT_BYTES];
  // "mp3", "mp2", "pcm8", "pcm16", "pcm-float", "ima", "vag", "dsp", "xma" or "celt".
  char codec[FSBPLAY_TEXT_BYTES];
  // As in the file: it may be empty, and may hold control characters.
  char name[FSBPLAY_TEXT_BYTES];
} FsbplayTrackInfo;

// A named position in a track, which FMOD calls a sync point.
typedef struct FsbplayStartpoint {
  // sizeof this struct.
  uint32_t size;
  // The position in samples.
  uint64_t sample;
  // As in the file: it may be empty, and may hold control characters.
  char name[FSBPLAY_TEXT_BYTES];
} FsbplayStartpoint;

// Receives one line of text about a track, or about the whole bank if `track` is FSBPLAY_UNKNOWN.
// `text` is valid only during the call.
typedef void (*FsbplayNoteFn)(void *user, int64_t track, const char *text);

// Says that a callback will not be called again, so that its `user` may be freed. It is called
// once, from any thread but the audio thread, even if the call that took it fails. It must not call
// this library. It may be NULL.
typedef void (*FsbplayReleaseFn)(void *user);

// A sound's own settings. A value counts only if its `has_` field is true. It then overrides the
// bank's, and an FsbplayPlay overrides it in turn.
typedef struct FsbplayDefaults {
  // sizeof this struct.
  uint32_t size;
  // Whether `passes` is set.
  bool has_passes;
  // As `fsbplay_play_set_passes`.
  int32_t passes;
  // Whether `volume` is set.
  bool has_volume;
  // As `fsbplay_play_set_volume`.
  float volume;
  // Whether `pan` is set.
  bool has_pan;
  // As `fsbplay_play_set_pan`.
  float pan;
  // Whether `pitch` is set.
  bool has_pitch;
  // As `fsbplay_play_set_pitch`.
  float pitch;
  // Whether `priority` is set.
  bool has_priority;
  // As `fsbplay_play_set_priority`.
  uint16_t priority;
  // Whether `rolloff` is set.
  bool has_rolloff;
  // An FsbplayRolloff.
  int32_t rolloff;
  // Whether `nearest` and `farthest` are set.
  bool has_distances;
  // As for `fsbplay_play_set_distances`.
  float nearest;
  // Likewise.
  float farthest;
  // Whether `loop_start` and `loop_end` are set.
  bool has_loop_points;
  // As for `fsbplay_play_set_loop_points`.
  uint64_t loop_start;
  // Likewise.
  uint64_t loop_end;
  // The most voices that the sound may have on one engine, or 0 for no cap. One more steals one
  // of them.
  size_t max_instances;
} FsbplayDefaults;

// How to open a bank. Passing NULL is the same as all fields 0.
typedef struct FsbplayOpenOptions {
  // sizeof this struct.
  uint32_t size;
  // The key of an encrypted bank, or NULL.
  const void *key;
  // The key's length.
  size_t key_bytes;
  // The game folder in which a Wii archive's streams lie, or NULL.
  const char *root;
  // Where the bank begins, inside a larger file.
  uint64_t offset;
  // The bank's length there. With both 0, the bank is the whole file.
  uint64_t length;
  // An FsbplayDecoder, for the bank's MPEG tracks.
  int32_t decoder;
} FsbplayOpenOptions;

// Your own source of a bank's bytes. Its calls come from any thread, but one at a time, and never
// from `fsbplay_renderer_render`. They must not call this library. `read` may block.
typedef struct FsbplayReader {
  // sizeof this struct.
  uint32_t size;
  // Passed to `read` and `close`.
  void *user;
  // The number of bytes in all.
  uint64_t length;
  // Reads up to `bytes` from `offset`. Returns how many it read, or a negative number to fail.
  int64_t (*read)(void *user, uint64_t offset, void *into, size_t bytes);
  // Called once, when neither the bank nor any of its sounds or voices needs the source, or when
  // the bank fails to open. Any library call may trigger it, so return quickly. May be NULL.
  void (*close)(void *user);
} FsbplayReader;

// A sound as it will play.
typedef struct FsbplaySoundInfo {
  // sizeof this struct.
  uint32_t size;
  // Samples per second.
  uint32_t rate;
  // The channels of all its layers.
  size_t channels;
  // The number of its tracks.
  size_t layers;
  // The number of its startpoints.
  size_t startpoints;
  // Its playable length as far as is known, or FSBPLAY_UNKNOWN for a sequence.
  int64_t samples;
  // The loop's first sample, or FSBPLAY_UNKNOWN for a sequence.
  int64_t loop_start;
  // The loop's last sample, likewise.
  int64_t loop_end;
  // The layout that `fsbplay_play_as_game` takes.
  FsbplayLayout game_layout;
  // Whether `fsbplay_play_as_game` loops it.
  bool game_loops;
  // The reason for `game_layout`.
  char game_layout_reason[FSBPLAY_TEXT_BYTES];
  // The reason for `game_loops`.
  char game_loop_reason[FSBPLAY_TEXT_BYTES];
  // `samples` as a time, or FSBPLAY_UNKNOWN.
  double seconds;
} FsbplaySoundInfo;

// Identifies a playing sound. It is never 0, and never reused, not even by another engine.
typedef uint64_t FsbplayVoice;

// A snapshot of an engine's state.
typedef struct FsbplayEngineInfo {
  // sizeof this struct.
  uint32_t size;
  // Frames per second.
  uint32_t rate;
  // Values per frame.
  size_t channels;
  // The number of frames rendered: the clock that commands are scheduled on.
  uint64_t now;
  // The frame that is being heard.
  uint64_t audible_frame;
  // The number of voices in use.
  size_t voices;
  // How many frames voices have spent silent, waiting for their data.
  uint64_t starved_frames;
  // Events dropped because they were not collected in time.
  uint64_t lost_events;
  // The mix's highest level since `fsbplay_engine_reset_peak`, if any. Above 1 it clips.
  float peak;
  // How many of the voices were being decoded and mixed at the end of the last render.
  size_t real_voices;
  // The count from `fsbplay_engine_set_real_voices`, or FSBPLAY_UNKNOWN.
  int64_t real_voice_limit;
} FsbplayEngineInfo;

// An event on one frame. Fields that its kind does not mention are 0.
typedef struct FsbplayEvent {
  // sizeof this struct.
  uint32_t size;
  // What happened.
  FsbplayEventKind kind;
  // The event's frame. It is heard once the engine's `audible_frame` reaches it.
  uint64_t frame;
  // The voice, or 0.
  FsbplayVoice voice;
  // The position in the voice's sound.
  uint64_t sample;
  // The startpoint's index.
  size_t startpoint;
  // How many frames were skipped.
  uint64_t late_frames;
  // Why the voice ended.
  FsbplayEndReason reason;
  // The status of the failure.
  FsbplayStatus error;
  // The failure's message, or the device's name.
  char text[FSBPLAY_TEXT_BYTES];
  // The voice's user data at the time.
  uint64_t user_data;
} FsbplayEvent;

// A group's settings, as last set.
typedef struct FsbplayGroupInfo {
  // sizeof this struct.
  uint32_t size;
  // Its own volume. During a fade it is the fade's target.
  float volume;
  // As `fsbplay_group_now`.
  uint64_t now;
  // Your own number.
  uint64_t user_data;
  // Its own pitch.
  float pitch;
  // Its low-pass's cutoff, or 0.
  float lowpass_hz;
  // Its high-pass's cutoff, or 0.
  float highpass_hz;
  // Its reverb's gain, or 0.
  float reverb_wet;
  // Its reverb's decay.
  float reverb_decay_seconds;
  // Its limiter's ceiling, or 0.
  float limiter_ceiling;
  // Whether it has a callback of yours.
  bool has_callback;
  // Whether the group itself is paused, whatever those above it are.
  bool is_paused;
  // Whether the group itself is muted.
  bool is_muted;
  // As `fsbplay_group_set_stops_on_drop`.
  bool stops_on_drop;
} FsbplayGroupInfo;

// How to make an engine. A field left 0 takes its default. Passing NULL is the same as all fields
// 0.
typedef struct FsbplayConfig {
  // sizeof this struct.
  uint32_t size;
  // The sample rate in Hz. The default is 48,000, or the sound card's own rate.
  uint32_t rate;
  // An FsbplaySpeakers.
  int32_t speakers;
  // Instead of `speakers`: this many channels with no speaker layout, for
  // `fsbplay_play_set_raw`.
  uint32_t raw_channels;
  // An FsbplayResampler.
  int32_t resampler;
  // How many sounds can play at once. By default 256.
  uint32_t voices;
  // For offline rendering: makes `fsbplay_renderer_prepare` decode ahead on every core.
  bool decode_on_every_core;
  // For `fsbplay_engine_open`: a device's id or name, or "null" to play to nowhere.
  const char *device;
  // For `fsbplay_engine_open`: a rate to use if the device takes it, when `rate` is 0.
  uint32_t preferred_rate;
  // For `fsbplay_engine_open`: frames handed to the device at a time. By default 10 ms.
  uint32_t buffer_frames;
} FsbplayConfig;

// A part of a sound that has a gain of its own.
typedef struct FsbplayStem {
  // sizeof this struct.
  uint32_t size;
  // The track that it belongs to.
  size_t track;
  // The sound's channels that belong to the stem.
  const size_t *channels;
  // The number of `channels`.
  size_t channel_count;
} FsbplayStem;

// The state of an engine's device.
typedef struct FsbplayOutputInfo {
  // sizeof this struct.
  uint32_t size;
  // How often the device needed frames that were not ready.
  uint64_t underruns;
  // How long a command takes to be heard.
  double latency_seconds;
  // The device in use, or the last one while there is none.
  char name[FSBPLAY_TEXT_BYTES];
} FsbplayOutputInfo;

// A sound card that can be opened.
typedef struct FsbplayDevice {
  // sizeof this struct.
  uint32_t size;
  // The default sample rate in Hz.
  uint32_t rate;
  // The default channel count.
  size_t channels;
  // Whether it is the system's default.
  bool is_default;
  // For FsbplayConfig, and to keep in a settings file.
  char id[FSBPLAY_TEXT_BYTES];
  // The name to show to a user. Several devices may share one.
  char name[FSBPLAY_TEXT_BYTES];
} FsbplayDevice;

// A place, a direction or a velocity in 3D. As in FMOD, x is to the right, y is up and z is ahead,
// unless `fsbplay_engine_set_space` makes the axes right-handed.
typedef struct FsbplayVector {
  float x;
  float y;
  float z;
} FsbplayVector;

// The listener and the 3D space, as last set.
typedef struct FsbplaySceneInfo {
  // sizeof this struct.
  uint32_t size;
  // The listener's position.
  struct FsbplayVector position;
  // The direction that the listener faces.
  struct FsbplayVector forward;
  // The listener's upward direction.
  struct FsbplayVector up;
  // The listener's velocity.
  struct FsbplayVector velocity;
  // As for `fsbplay_engine_set_space`.
  float doppler_scale;
  // Likewise.
  float units_per_metre;
  // Likewise.
  float rolloff_scale;
  // Likewise.
  bool is_right_handed;
} FsbplaySceneInfo;

// Whether a sound can be streamed as FMOD does.
typedef struct FsbplayFmodSupport {
  // sizeof this struct.
  uint32_t size;
  // If false, the sound plays the exact way even under FSBPLAY_STREAMING_FMOD.
  bool is_supported;
  // Why not, as a clause to show to a person.
  char reason[FSBPLAY_TEXT_BYTES];
} FsbplayFmodSupport;

// A voice at this moment. Its settings are as last set.
typedef struct FsbplayVoiceInfo {
  // sizeof this struct.
  uint32_t size;
  // How often it has been heard to wrap.
  uint32_t pass;
  // The sample that is being heard, or FSBPLAY_UNKNOWN before the first. It runs backwards only
  // at a wrap or a jump.
  int64_t audible_sample;
  // The frame that it began on, or FSBPLAY_UNKNOWN until that has been rendered.
  int64_t first_frame;
  // One past its last frame, or FSBPLAY_UNKNOWN until that has been rendered.
  int64_t end_frame;
  // The number of its stems.
  size_t stems;
  // Your own number.
  uint64_t user_data;
  // The position to show, as a time from the sound's start. A start or a seek counts at once.
  double seconds;
  // How many frames it has spent silent, waiting for its data.
  uint64_t starved_frames;
  // The loop's first sample, or FSBPLAY_UNKNOWN for a sequence.
  int64_t loop_start;
  // The loop's last sample, likewise.
  int64_t loop_end;
  // The passes that are left, this one included; or FSBPLAY_NO_LOOP or FSBPLAY_FOREVER.
  int32_t passes;
  // Its own volume. Once a fade has begun, it is the fade's target.
  float volume;
  // Its gain by volume, loudest stem, groups, distance and cone together.
  float audibility;
  // Its pan.
  float pan;
  // Its own pitch.
  float pitch;
  // Its low-pass's cutoff, or 0.
  float lowpass_hz;
  // Its high-pass's cutoff, or 0.
  float highpass_hz;
  // Its position, if it `is_3d`.
  struct FsbplayVector position;
  // Its velocity.
  struct FsbplayVector velocity;
  // The direction of its cone.
  struct FsbplayVector direction;
  // The distance within which it is at full volume.
  float nearest;
  // The distance beyond which it gets no quieter.
  float farthest;
  // How it gets quieter in between.
  FsbplayRolloff rolloff;
  // As for `fsbplay_voice_set_cone`.
  float cone_inside_degrees;
  // Likewise.
  float cone_outside_degrees;
  // Likewise.
  float cone_outside_gain;
  // Its priority.
  uint16_t priority;
  // Whether the voice itself is paused, whatever its groups are.
  bool is_paused;
  // Whether the voice itself is muted.
  bool is_muted;
  // Whether it was only keeping time in the last render.
  bool is_virtual;
  // Whether it has a position.
  bool is_3d;
  // Whether it moves with the listener.
  bool is_head_relative;
} FsbplayVoiceInfo;

// Options for `fsbplay_bank_check`. Passing NULL is the same as all fields 0.
typedef struct FsbplayCheckOptions {
  // sizeof this struct.
  uint32_t size;
  // An FsbplayProfile.
  int32_t profile;
  // Analyses every track's loop seam, whether or not the game would loop it.
  bool loop_every_track;
  // Requires each loop to be a whole number of beats at this tempo, unless it is 0.
  double bpm;
  // Requires the same tracks as in this bank, unless it is NULL.
  const struct FsbplayBank *against;
  // The paths of the WAV files that the stems were made from, in order.
  const char *const *sources;
  // The number of `sources`.
  size_t source_count;
} FsbplayCheckOptions;

// One thing that a check found.
typedef struct FsbplayFinding {
  // sizeof this struct.
  uint32_t size;
  // The severity.
  FsbplayLevel level;
  // The track, or FSBPLAY_UNKNOWN for the whole bank.
  int64_t track;
  // The stem within that track, or FSBPLAY_UNKNOWN for them all.
  int64_t stem;
  // Whether `fsbplay_bank_repair` mends it.
  bool mendable;
  // The rule that found it, such as "loop-gap".
  char rule[FSBPLAY_TEXT_BYTES];
  // What was measured.
  char message[FSBPLAY_TEXT_BYTES];
  // What the player of the game will hear.
  char effect[FSBPLAY_TEXT_BYTES];
  // How to mend it.
  char fix[FSBPLAY_TEXT_BYTES];
} FsbplayFinding;

// Options for `fsbplay_bank_export`. Passing NULL is the same as all fields 0: one 16-bit WAV
// file.
typedef struct FsbplayExportOptions {
  // sizeof this struct.
  uint32_t size;
  // Stores floats.
  bool floats;
  // Writes a file for each stem.
  bool stems;
  // Copies an MPEG track's frames out, without decoding them.
  bool mp3;
  // Writes a sequence's notes as MIDI.
  bool midi;
} FsbplayExportOptions;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The message of the last call that failed on this thread, or "". It is one printable line, and
// stays valid until the next failure on this thread.
const char *fsbplay_last_error(void);

// The cause of the last failure on this thread, if its status was FSBPLAY_STATUS_INVALID.
FsbplayInvalidKind fsbplay_last_invalid_kind(void);

// A few words for an FsbplayStatus, valid for ever. Safe in an audio callback.
const char *fsbplay_status_text(int32_t status);

// The library's version, such as "1.2.3".
const char *fsbplay_version(void);

// Describes the bank.
FsbplayStatus fsbplay_bank_info(const struct FsbplayBank *bank, struct FsbplayBankInfo *out);

// Describes a track. Blocks.
FsbplayStatus fsbplay_bank_track(const struct FsbplayBank *bank,
                                 size_t track,
                                 struct FsbplayTrackInfo *out);

// Describes a track's startpoint. They are in playing order. Blocks.
FsbplayStatus fsbplay_bank_startpoint(const struct FsbplayBank *bank,
                                      size_t track,
                                      size_t startpoint,
                                      struct FsbplayStartpoint *out);

// Gives the index of the track with this name: exactly, or else ignoring case and extension.
FsbplayStatus fsbplay_bank_find(const struct FsbplayBank *bank, const char *name, size_t *out);

// Calls `each` for every warning about the bank as a whole, before returning.
FsbplayStatus fsbplay_bank_warnings(const struct FsbplayBank *bank, FsbplayNoteFn each, void *user);

// Frees the handle. The bank's sounds play on.
void fsbplay_bank_free(struct FsbplayBank *bank);

// Makes a sound whose samples `fill` makes while it plays. `fill` writes `count` interleaved
// samples and returns that count. Returning fewer ends the voice, so pad with silence if more are
// to come. It is called about `buffer_seconds` ahead of play, from 0.04 to 2, by a loader thread
// or by `fsbplay_renderer_prepare`, and never by `fsbplay_renderer_render`. So it may block. The
// sound cannot seek or loop, and is capped at one voice.
FsbplayStatus fsbplay_sound_from_callback(size_t channels,
                                          uint32_t rate,
                                          double buffer_seconds,
                                          size_t (*fill)(void *user, float *samples, size_t count),
                                          FsbplayReleaseFn release,
                                          void *user,
                                          struct FsbplaySound **out);

// Passes the group's sound through `process`, in place of any earlier callback, or with NULL
// through none. It changes up to 256 interleaved frames in place, after the filters and the reverb
// and before the group's volume. It runs on the audio thread, so it must not lock, allocate or
// call this library. An earlier callback may be called until its `release` is.
FsbplayStatus fsbplay_group_set_callback(const struct FsbplayGroup *group,
                                         void (*process)(void *user,
                                                         float *samples,
                                                         size_t frames,
                                                         size_t channels),
                                         FsbplayReleaseFn release,
                                         void *user);

// Replaces the sound's defaults. NULL clears them. Voices that have begun keep their settings.
FsbplayStatus fsbplay_sound_set_defaults(const struct FsbplaySound *sound,
                                         const struct FsbplayDefaults *defaults);

// Gives the sound's defaults.
FsbplayStatus fsbplay_sound_defaults(const struct FsbplaySound *sound, struct FsbplayDefaults *out);

// Opens a file, and reads only its directory. Blocks. `options` may be NULL.
FsbplayStatus fsbplay_bank_open(const char *path,
                                const struct FsbplayOpenOptions *options,
                                struct FsbplayBank **out);

// Opens a copy of `length` bytes, so that they may be freed at once. `options` may be NULL.
FsbplayStatus fsbplay_bank_open_memory(const void *bytes,
                                       size_t length,
                                       const struct FsbplayOpenOptions *options,
                                       struct FsbplayBank **out);

// Opens a bank through `reader`, which is copied. Blocks. `options` may be NULL.
FsbplayStatus fsbplay_bank_open_reader(const struct FsbplayReader *reader,
                                       const struct FsbplayOpenOptions *options,
                                       struct FsbplayBank **out);

// Makes a sound that streams from the bank. Blocks while it reads the track's first frames, or the
// whole track if that is a sequence or under 256 KiB.
FsbplayStatus fsbplay_bank_sound(const struct FsbplayBank *bank,
                                 size_t track,
                                 struct FsbplaySound **out);

// Makes a sound that is held whole in memory, still compressed. Blocks.
FsbplayStatus fsbplay_bank_load(const struct FsbplayBank *bank,
                                size_t track,
                                struct FsbplaySound **out);

// Makes a sound that is held as PCM, at 4 bytes a sample, so that starting it costs no decoding.
// Use it for short effects that are played often. Blocks.
FsbplayStatus fsbplay_bank_decode(const struct FsbplayBank *bank,
                                  size_t track,
                                  struct FsbplaySound **out);

// Makes the sound that the game would play: track 0, or all the layers of a LittleBigPlanet song.
// Blocks, as `fsbplay_bank_sound` does.
FsbplayStatus fsbplay_bank_game_sound(const struct FsbplayBank *bank, struct FsbplaySound **out);

// Makes one sound of `count` that play in lockstep. The first gives the length, the loop and the
// startpoints.
FsbplayStatus fsbplay_sound_layered(struct FsbplaySound *const *layers,
                                    size_t count,
                                    struct FsbplaySound **out);

// Makes a sound of `count` interleaved samples, whose full scale is 1. They are copied. It plays
// once, unless its options loop it.
FsbplayStatus fsbplay_sound_from_samples(const float *samples,
                                         size_t count,
                                         size_t channels,
                                         uint32_t rate,
                                         struct FsbplaySound **out);

// Like `fsbplay_sound_from_samples`, for 16-bit samples.
FsbplayStatus fsbplay_sound_from_samples_i16(const int16_t *samples,
                                             size_t count,
                                             size_t channels,
                                             uint32_t rate,
                                             struct FsbplaySound **out);

// Describes the sound.
FsbplayStatus fsbplay_sound_info(const struct FsbplaySound *sound, struct FsbplaySoundInfo *out);

// Describes the track of one of its layers.
FsbplayStatus fsbplay_sound_track(const struct FsbplaySound *sound,
                                  size_t layer,
                                  struct FsbplayTrackInfo *out);

// Describes one of its startpoints. They are in playing order.
FsbplayStatus fsbplay_sound_startpoint(const struct FsbplaySound *sound,
                                       size_t startpoint,
                                       struct FsbplayStartpoint *out);

// Reads the sound through, so that its length and its warnings are final. Blocks.
FsbplayStatus fsbplay_sound_scan(const struct FsbplaySound *sound);

// Calls `each` for every warning about the sound so far, before returning.
FsbplayStatus fsbplay_sound_warnings(const struct FsbplaySound *sound,
                                     FsbplayNoteFn each,
                                     void *user);

// Says whether two handles are of one sound, as when one came from `fsbplay_voice_sound`.
FsbplayStatus fsbplay_sound_is_same(const struct FsbplaySound *sound,
                                    const struct FsbplaySound *other,
                                    bool *out);

// Frees the handle. The sound's voices play on, unless you call `fsbplay_engine_stop_sound` first.
void fsbplay_sound_free(struct FsbplaySound *sound);

// Filters the group with a second-order Butterworth low-pass, which is 3 dB down at `hz`. 0 turns
// it off. A change glides over 20 ms.
FsbplayStatus fsbplay_group_set_lowpass(const struct FsbplayGroup *group, float hz);

// Like `fsbplay_group_set_lowpass`, for a high-pass.
FsbplayStatus fsbplay_group_set_highpass(const struct FsbplayGroup *group, float hz);

// Like `fsbplay_group_set_lowpass`, for one voice.
FsbplayStatus fsbplay_voice_set_lowpass(const struct FsbplayEngine *engine,
                                        FsbplayVoice voice,
                                        float hz);

// Like `fsbplay_group_set_highpass`, for one voice.
FsbplayStatus fsbplay_voice_set_highpass(const struct FsbplayEngine *engine,
                                         FsbplayVoice voice,
                                         float hz);

// As `fsbplay_voice_set_lowpass`, from the start.
FsbplayStatus fsbplay_play_set_lowpass(struct FsbplayPlay *play, float hz);

// As `fsbplay_voice_set_highpass`, from the start.
FsbplayStatus fsbplay_play_set_highpass(struct FsbplayPlay *play, float hz);

// Adds reverberation to the group, at a gain of `wet`: 0.2 suits a room, and 0 turns it off.
// `decay_seconds`, from 0.1 to 60, is the time to fall by 60 dB. The tail rings on after the
// voices end.
FsbplayStatus fsbplay_group_set_reverb(const struct FsbplayGroup *group,
                                       float wet,
                                       float decay_seconds);

// Keeps the group's samples within `ceiling`, after its volume and with no delay. On the master,
// with a ceiling of 1 or a little less, it keeps the mix from clipping. 0 turns it off.
FsbplayStatus fsbplay_group_set_limiter(const struct FsbplayGroup *group, float ceiling);

// Starts to keep the group's latest samples, after its effects and its volume, until the monitor
// is freed.
FsbplayStatus fsbplay_group_monitor(const struct FsbplayGroup *group, struct FsbplayMonitor **out);

// Fills `out` with the latest `count` samples of one output channel, up to 16,384. The last is the
// one that is being heard.
FsbplayStatus fsbplay_monitor_samples(const struct FsbplayMonitor *monitor,
                                      size_t channel,
                                      float *out,
                                      size_t count);

// Fills `out` with `count` bins of one channel's spectrum, up to 8,192. They are evenly spaced
// from 0 Hz to half the rate, and a full-scale sine on one gives 1. The window is Hann's.
FsbplayStatus fsbplay_monitor_spectrum(struct FsbplayMonitor *monitor,
                                       size_t channel,
                                       float *out,
                                       size_t count);

// Frees the monitor.
void fsbplay_monitor_free(struct FsbplayMonitor *monitor);

// Describes the engine, with its clock.
FsbplayStatus fsbplay_engine_info(const struct FsbplayEngine *engine,
                                  struct FsbplayEngineInfo *out);

// Starts the mix's peak again from 0.
FsbplayStatus fsbplay_engine_reset_peak(const struct FsbplayEngine *engine);

// Gives the frame that lies `seconds` from now, for a command to be scheduled on.
FsbplayStatus fsbplay_engine_frame_in(const struct FsbplayEngine *engine,
                                      double seconds,
                                      uint64_t *out);

// Decodes and mixes only the `count` most audible voices, priority first. The others are virtual:
// they keep their time, loops and events, and come back on the right sample with a short ramp. A
// voice that would be silent is virtual at any count. Virtual voices still count against
// `FsbplayConfig::voices`. From this call on, it is the least audible voice that is stolen.
FsbplayStatus fsbplay_engine_set_real_voices(const struct FsbplayEngine *engine, size_t count);

// Lists the voices that are alive, oldest first. `out_count` gets their number, and `out` as many
// of them as its `capacity` allows. With a `capacity` of 0, `out` may be NULL.
FsbplayStatus fsbplay_engine_voices(const struct FsbplayEngine *engine,
                                    FsbplayVoice *out,
                                    size_t capacity,
                                    size_t *out_count);

// Stops every voice of `sound`, as FMOD does when a sound is released.
FsbplayStatus fsbplay_engine_stop_sound(const struct FsbplayEngine *engine,
                                        const struct FsbplaySound *sound);

// Frees the handle, and closes its device at once if it has one. Blocks.
void fsbplay_engine_free(struct FsbplayEngine *engine);

// Takes the oldest event, or gives the kind FSBPLAY_EVENT_KIND_NONE. In every video frame, call it
// until it gives that kind: it also frees what ended voices held.
FsbplayStatus fsbplay_engine_next_event(const struct FsbplayEngine *engine,
                                        struct FsbplayEvent *out);

// Like `fsbplay_engine_next_event`, but holds each event back until its frame is heard, so that a
// game can act in sync with the sound. Device events come at once.
FsbplayStatus fsbplay_engine_next_heard_event(const struct FsbplayEngine *engine,
                                              struct FsbplayEvent *out);

// Gives a new handle to the group that holds everything.
FsbplayStatus fsbplay_engine_master(const struct FsbplayEngine *engine, struct FsbplayGroup **out);

// Makes a group inside this one.
FsbplayStatus fsbplay_group_child(const struct FsbplayGroup *group, struct FsbplayGroup **out);

// Sets the group's volume. 1 is unity.
FsbplayStatus fsbplay_group_set_volume(const struct FsbplayGroup *group, float volume);

// Fades the group's volume linearly.
FsbplayStatus fsbplay_group_fade(const struct FsbplayGroup *group, float volume, double seconds);

// Pauses the group's voices, and halts its clock. The engine's clock keeps running, so fades, and
// whatever is scheduled on that clock, still take effect.
FsbplayStatus fsbplay_group_pause(const struct FsbplayGroup *group);

// Resumes the group's voices, except those that are paused individually.
FsbplayStatus fsbplay_group_resume(const struct FsbplayGroup *group);

// Stops the group's voices. The group stays usable.
FsbplayStatus fsbplay_group_stop(const struct FsbplayGroup *group);

// Silences the group, or undoes that. Its voices keep their time, and its volume is kept.
FsbplayStatus fsbplay_group_set_muted(const struct FsbplayGroup *group, bool is_muted);

// Sets the group's pitch, which multiplies down the tree. At 0 its voices stand still.
FsbplayStatus fsbplay_group_set_pitch(const struct FsbplayGroup *group, float pitch);

// Gives the group's clock, in frames, for `fsbplay_play_set_at_group_frame`. It begins at its
// parent's reading, and stands still while the group or one above it is paused. If a pause has
// voices to fade out, the clock runs on with them for those 128 frames.
FsbplayStatus fsbplay_group_now(const struct FsbplayGroup *group, uint64_t *frame);

// Keeps a number or a pointer of your own with the group.
FsbplayStatus fsbplay_group_set_user_data(const struct FsbplayGroup *group, uint64_t user_data);

// Makes freeing the group's last handle stop its voices. Without this, a group that is freed while
// paused keeps them until they are stopped or stolen. An FsbplayPlay that names the group holds a
// handle.
FsbplayStatus fsbplay_group_set_stops_on_drop(const struct FsbplayGroup *group, bool stops);

// Gives a new handle to the group that this one is inside. The master fails with
// FSBPLAY_STATUS_NOT_FOUND.
FsbplayStatus fsbplay_group_parent(const struct FsbplayGroup *group, struct FsbplayGroup **out);

// Says whether two handles are of one group, as when one came from `fsbplay_voice_group`.
FsbplayStatus fsbplay_group_is_same(const struct FsbplayGroup *group,
                                    const struct FsbplayGroup *other,
                                    bool *out);

// Like `fsbplay_engine_voices`, for the voices in `group` or below it.
FsbplayStatus fsbplay_engine_group_voices(const struct FsbplayEngine *engine,
                                          const struct FsbplayGroup *group,
                                          FsbplayVoice *out,
                                          size_t capacity,
                                          size_t *out_count);

// Describes the group.
FsbplayStatus fsbplay_group_info(const struct FsbplayGroup *group, struct FsbplayGroupInfo *out);

// Frees the handle. The group's voices play on, unless it stops on drop.
void fsbplay_group_free(struct FsbplayGroup *group);

// Begins a render. `play` and `config` may be NULL.
FsbplayStatus fsbplay_offline_new(const struct FsbplaySound *sound,
                                  const struct FsbplayPlay *play,
                                  const struct FsbplayConfig *config,
                                  struct FsbplayOffline **out);

// Begins a render of the sound's channels as stored, at its own rate. `play` may be NULL.
FsbplayStatus fsbplay_offline_raw(const struct FsbplaySound *sound,
                                  const struct FsbplayPlay *play,
                                  struct FsbplayOffline **out);

// Gives the next block, interleaved, and its length in frames, which is 0 at the end. The block
// lasts until the next call on `offline`. Blocks.
FsbplayStatus fsbplay_offline_next(struct FsbplayOffline *offline,
                                   const float **out_block,
                                   size_t *out_frames);

// Gives a new handle to the render's engine, to read events from, and the render's voice, to send
// commands to.
FsbplayStatus fsbplay_offline_engine(const struct FsbplayOffline *offline,
                                     struct FsbplayEngine **out_engine,
                                     FsbplayVoice *out_voice);

// Frees the render.
void fsbplay_offline_free(struct FsbplayOffline *offline);

// Makes options that follow the sound's defaults, and else the bank, as FMOD does.
FsbplayStatus fsbplay_play_new(struct FsbplayPlay **out);

// Makes options with the layout and the looping that the game would choose for this sound.
FsbplayStatus fsbplay_play_as_game(const struct FsbplaySound *sound, struct FsbplayPlay **out);

// Begins at a startpoint.
FsbplayStatus fsbplay_play_set_startpoint(struct FsbplayPlay *play, size_t startpoint);

// Begins at a sample.
FsbplayStatus fsbplay_play_set_seek(struct FsbplayPlay *play, uint64_t sample);

// Begins at a time from the sound's start.
FsbplayStatus fsbplay_play_set_seek_time(struct FsbplayPlay *play, double seconds);

// Plays to the loop's end this many times, and then on to the sound's end. `passes` may also be
// FSBPLAY_NO_LOOP or FSBPLAY_FOREVER.
FsbplayStatus fsbplay_play_set_passes(struct FsbplayPlay *play, int32_t passes);

// Overrides the bank's loop with one from sample `start` to sample `end`, both included.
FsbplayStatus fsbplay_play_set_loop_points(struct FsbplayPlay *play, uint64_t start, uint64_t end);

// Interprets the channels by this FsbplayLayout.
FsbplayStatus fsbplay_play_set_layout(struct FsbplayPlay *play, int32_t layout);

// Plays the channels as stored: no layout, volume, pan, start ramp or resampling.
FsbplayStatus fsbplay_play_set_raw(struct FsbplayPlay *play);

// Overrides the track's volume. 1 is unity.
FsbplayStatus fsbplay_play_set_volume(struct FsbplayPlay *play, float volume);

// Overrides the track's pan. From -1 (left) to 1 (right).
FsbplayStatus fsbplay_play_set_pan(struct FsbplayPlay *play, float pan);

// Overrides the track's playback speed. 2 is an octave up.
FsbplayStatus fsbplay_play_set_pitch(struct FsbplayPlay *play, float pitch);

// Overrides the track's priority. 0 is the most important, and 256 the least.
FsbplayStatus fsbplay_play_set_priority(struct FsbplayPlay *play, uint16_t priority);

// Plays in this group, in place of the master.
FsbplayStatus fsbplay_play_set_group(struct FsbplayPlay *play, const struct FsbplayGroup *group);

// Starts paused, until `fsbplay_voice_resume`.
FsbplayStatus fsbplay_play_set_paused(struct FsbplayPlay *play);

// Begins on this frame of the engine's clock.
FsbplayStatus fsbplay_play_set_at(struct FsbplayPlay *play, uint64_t frame);

// Begins on this frame of its group's clock, which `fsbplay_group_now` reads. A pause of the group
// delays the start by as much as it delays the group's other voices.
FsbplayStatus fsbplay_play_set_at_group_frame(struct FsbplayPlay *play, uint64_t frame);

// Begins on the frame after `voice` ends, with no gap. If it has ended already, this fails with
// FSBPLAY_STATUS_FINISHED: play the sound at once. Stopping `voice` starts this one too.
FsbplayStatus fsbplay_play_set_after(struct FsbplayPlay *play,
                                     const struct FsbplayEngine *engine,
                                     FsbplayVoice voice);

// Crossfades from `voice`, starting at the position that it has reached: for a rebuilt sound, or
// another mix of the same one. Make the new sound with `fsbplay_bank_load`, or it starts late.
// This stops `voice`, and so starts any voice that was to follow it.
FsbplayStatus fsbplay_play_set_replacing(struct FsbplayPlay *play,
                                         const struct FsbplayEngine *engine,
                                         FsbplayVoice voice,
                                         double seconds);

// Ends after this many frames, unless the sound ends sooner.
FsbplayStatus fsbplay_play_set_duration(struct FsbplayPlay *play, uint64_t frames);

// Fades out over the last `frames`. With a number of passes and no duration, the sound keeps
// looping after the last pass, and the fade covers that extra part.
FsbplayStatus fsbplay_play_set_end_fade(struct FsbplayPlay *play, uint64_t frames);

// Gives the voice its user data.
FsbplayStatus fsbplay_play_set_user_data(struct FsbplayPlay *play, uint64_t user_data);

// Seeds a sequence's random numbers.
FsbplayStatus fsbplay_play_set_seed(struct FsbplayPlay *play, uint32_t seed);

// Gives one of a sequence's variables its first value.
FsbplayStatus fsbplay_play_set_variable(struct FsbplayPlay *play, uint8_t index, int16_t value);

// Gives the first `count` stems a gain each. The others have 1.
FsbplayStatus fsbplay_play_set_stem_gains(struct FsbplayPlay *play,
                                          const float *gains,
                                          size_t count);

// Gives the number of frames that `sound` would last at `rate` Hz, or FSBPLAY_UNKNOWN if it has no
// end. `play` may be NULL.
FsbplayStatus fsbplay_play_frames(const struct FsbplayPlay *play,
                                  const struct FsbplaySound *sound,
                                  uint32_t rate,
                                  int64_t *out);

// Calls `each` for every stem that `sound` would have, in order, before it returns. `play` may be
// NULL.
FsbplayStatus fsbplay_play_stems(const struct FsbplayPlay *play,
                                 const struct FsbplaySound *sound,
                                 void (*each)(void *user, const struct FsbplayStem *stem),
                                 void *user);

// Frees the options.
void fsbplay_play_free(struct FsbplayPlay *play);

// Makes an engine that plays on a sound card, from threads of its own. A card that is lost is
// reported by an event, and reopened. Blocks. `config` may be NULL.
FsbplayStatus fsbplay_engine_open(const struct FsbplayConfig *config, struct FsbplayEngine **out);

// Describes the device of an engine from `fsbplay_engine_open`.
FsbplayStatus fsbplay_engine_output(const struct FsbplayEngine *engine,
                                    struct FsbplayOutputInfo *out);

// The scheduling that the mixer thread has at present, for an engine from `fsbplay_engine_open`.
// The engine takes the best that is granted. It gives real time up while the mixer is overloaded,
// and on Linux while RLIMIT_RTTIME is set.
FsbplayStatus fsbplay_engine_scheduling(const struct FsbplayEngine *engine, FsbplayScheduling *out);

// Blocks until `voice` has ended and its end has been heard. If it has ended already, or is 0,
// this waits only for what has been rendered so far: call it before `fsbplay_engine_free` to keep
// the tail. For an engine from `fsbplay_engine_open`.
FsbplayStatus fsbplay_engine_wait(const struct FsbplayEngine *engine, FsbplayVoice voice);

// Calls `each` for every sound card, the default one first, before it returns. Blocks.
FsbplayStatus fsbplay_devices(void (*each)(void *user, const struct FsbplayDevice *device),
                              void *user);

// Makes an engine with no device, and the renderer that you drive it with. `config` may be NULL.
FsbplayStatus fsbplay_engine_new(const struct FsbplayConfig *config,
                                 struct FsbplayEngine **out_engine,
                                 struct FsbplayRenderer **out_renderer);

// Overwrites `out` with the next `frames`, interleaved: `frames` times the engine's channels
// floats. Full scale is 1, and nothing is clipped. Safe in an audio callback.
FsbplayStatus fsbplay_renderer_render(struct FsbplayRenderer *renderer, float *out, size_t frames);

// Reports that the block just rendered will begin to be heard in `latency_seconds`. Call it after
// each render, so that the audible frame and sample include your device's latency. Safe in an
// audio callback.
FsbplayStatus fsbplay_renderer_report(struct FsbplayRenderer *renderer, double latency_seconds);

// Blocks until the data for the next `frames` is there. Call it before each render when you
// render faster than real time, so that no voice starves; never in an audio callback. If a read
// fails, its voice ends with that error, and the others are prepared.
FsbplayStatus fsbplay_renderer_prepare(struct FsbplayRenderer *renderer, size_t frames);

// Frees the renderer, which ends all of its engine's voices.
void fsbplay_renderer_free(struct FsbplayRenderer *renderer);

// Moves and turns the listener. Its velocity stays as it is.
FsbplayStatus fsbplay_engine_set_listener(const struct FsbplayEngine *engine,
                                          struct FsbplayVector position,
                                          struct FsbplayVector forward,
                                          struct FsbplayVector up);

// Sets the listener's velocity, in units a second, for the Doppler shift.
FsbplayStatus fsbplay_engine_set_listener_velocity(const struct FsbplayEngine *engine,
                                                   struct FsbplayVector velocity);

// Sets up the 3D space. The three numbers are those of FMOD's `set3DSettings`, and are at first 1.
// `doppler_scale` multiplies every speed. `units_per_metre` affects only the Doppler shift.
// `rolloff_scale` says how fast the inverse roll-off falls. If `is_right_handed`, z points
// backwards, as in OpenGL.
FsbplayStatus fsbplay_engine_set_space(const struct FsbplayEngine *engine,
                                       float doppler_scale,
                                       float units_per_metre,
                                       float rolloff_scale,
                                       bool is_right_handed);

// Describes the listener and the 3D space.
FsbplayStatus fsbplay_engine_scene(const struct FsbplayEngine *engine,
                                   struct FsbplaySceneInfo *out);

// Plays in 3D, from this place.
FsbplayStatus fsbplay_play_set_position(struct FsbplayPlay *play, struct FsbplayVector position);

// Overrides the track's 3D distances: full volume within `nearest`, and no quieter beyond
// `farthest`.
FsbplayStatus fsbplay_play_set_distances(struct FsbplayPlay *play, float nearest, float farthest);

// Gets quieter with distance by this FsbplayRolloff.
FsbplayStatus fsbplay_play_set_rolloff(struct FsbplayPlay *play, int32_t rolloff);

// As `fsbplay_voice_set_velocity`, from the start.
FsbplayStatus fsbplay_play_set_velocity(struct FsbplayPlay *play, struct FsbplayVector velocity);

// As `fsbplay_voice_set_cone` and `fsbplay_voice_set_direction`, from the start.
FsbplayStatus fsbplay_play_set_cone(struct FsbplayPlay *play,
                                    float inside_degrees,
                                    float outside_degrees,
                                    float outside_gain,
                                    struct FsbplayVector direction);

// As `fsbplay_voice_set_head_relative`, from the start.
FsbplayStatus fsbplay_play_set_head_relative(struct FsbplayPlay *play);

// Moves the voice in 3D.
FsbplayStatus fsbplay_voice_set_position(const struct FsbplayEngine *engine,
                                         FsbplayVoice voice,
                                         struct FsbplayVector position);

// Sets the voice's velocity, in units a second. Sound travels 340, so a source that nears a still
// listener at v is pitched by 340 / (340 - v). It does not move the voice.
FsbplayStatus fsbplay_voice_set_velocity(const struct FsbplayEngine *engine,
                                         FsbplayVoice voice,
                                         struct FsbplayVector velocity);

// As `fsbplay_play_set_distances`, for a voice that is playing.
FsbplayStatus fsbplay_voice_set_distances(const struct FsbplayEngine *engine,
                                          FsbplayVoice voice,
                                          float nearest,
                                          float farthest);

// As `fsbplay_play_set_rolloff`, for a voice that is playing.
FsbplayStatus fsbplay_voice_set_rolloff(const struct FsbplayEngine *engine,
                                        FsbplayVoice voice,
                                        int32_t rolloff);

// Makes the voice quieter away from its direction. It is at full volume within a cone that is
// `inside_degrees` wide, and has `outside_gain`, from 0 to 1, beyond one that is `outside_degrees`
// wide.
FsbplayStatus fsbplay_voice_set_cone(const struct FsbplayEngine *engine,
                                     FsbplayVoice voice,
                                     float inside_degrees,
                                     float outside_degrees,
                                     float outside_gain);

// Points the voice's cone. While the direction is zero, as at first, the cone has no effect.
FsbplayStatus fsbplay_voice_set_direction(const struct FsbplayEngine *engine,
                                          FsbplayVoice voice,
                                          struct FsbplayVector direction);

// Measures the voice's position, velocity and direction from the listener's head, so that it moves
// and turns with the listener; or puts it back in the world.
FsbplayStatus fsbplay_voice_set_head_relative(const struct FsbplayEngine *engine,
                                              FsbplayVoice voice,
                                              bool is_head_relative);

// Streams MPEG in this FsbplayStreaming way. The default is exact. For FMOD's sound at another
// rate, also choose FSBPLAY_RESAMPLER_LINEAR.
FsbplayStatus fsbplay_play_set_streaming(struct FsbplayPlay *play, int32_t streaming);

// Uses this FsbplayResampler, overriding the engine's.
FsbplayStatus fsbplay_play_set_resampler(struct FsbplayPlay *play, int32_t resampler);

// Whether the sound would begin at 0 although `play` asks for a later place. As FMOD, a looping
// sound cannot begin past its loop's end.
FsbplayStatus fsbplay_play_ignores_start(const struct FsbplayPlay *play,
                                         const struct FsbplaySound *sound,
                                         bool *out);

// Tells whether FMOD 4.44 opens the sound's bank.
FsbplayStatus fsbplay_sound_fmod_support(const struct FsbplaySound *sound,
                                         struct FsbplayFmodSupport *out);

// The sample that is really being played, less the one that the voice's position gives. It is
// negative where FMOD has landed early, and always 0 under FSBPLAY_STREAMING_EXACT.
FsbplayStatus fsbplay_voice_drift(const struct FsbplayEngine *engine,
                                  FsbplayVoice voice,
                                  int64_t *out);

// Whether a seek or a jump to this sample would do nothing. As FMOD, that is so past the loop's
// end while the voice loops.
FsbplayStatus fsbplay_voice_ignores_seek(const struct FsbplayEngine *engine,
                                         FsbplayVoice voice,
                                         uint64_t sample,
                                         bool *out);

// Starts a voice, and never waits for the disk. `play` may be NULL, to follow the bank. `out` may
// be NULL: a voice plays to its end unattended.
FsbplayStatus fsbplay_engine_play(const struct FsbplayEngine *engine,
                                  const struct FsbplaySound *sound,
                                  const struct FsbplayPlay *play,
                                  FsbplayVoice *out);

// Whether the voice is playing, paused or waiting for its start. It is false as soon as the voice
// has been stopped or stolen, although the short fade and the END event are still to come.
bool fsbplay_voice_is_alive(const struct FsbplayEngine *engine, FsbplayVoice voice);

// Ends the voice. Like every change to a voice, it is ramped so as not to click.
FsbplayStatus fsbplay_voice_stop(const struct FsbplayEngine *engine, FsbplayVoice voice);

// Ends the voice on a frame. If several are set, the earliest applies.
FsbplayStatus fsbplay_voice_stop_at(const struct FsbplayEngine *engine,
                                    FsbplayVoice voice,
                                    uint64_t frame);

// Fades the voice to silence, and ends it. No later command can undo that.
FsbplayStatus fsbplay_voice_fade_out(const struct FsbplayEngine *engine,
                                     FsbplayVoice voice,
                                     double seconds);

// Pauses the voice.
FsbplayStatus fsbplay_voice_pause(const struct FsbplayEngine *engine, FsbplayVoice voice);

// Resumes the voice.
FsbplayStatus fsbplay_voice_resume(const struct FsbplayEngine *engine, FsbplayVoice voice);

// Sets the voice's volume. 1 is unity.
FsbplayStatus fsbplay_voice_set_volume(const struct FsbplayEngine *engine,
                                       FsbplayVoice voice,
                                       float volume);

// Fades the voice's volume linearly.
FsbplayStatus fsbplay_voice_fade(const struct FsbplayEngine *engine,
                                 FsbplayVoice voice,
                                 float volume,
                                 double seconds);

// Like `fsbplay_voice_fade`, beginning on a frame.
FsbplayStatus fsbplay_voice_fade_at(const struct FsbplayEngine *engine,
                                    FsbplayVoice voice,
                                    uint64_t frame,
                                    float volume,
                                    double seconds);

// Sets the voice's pan, from -1 (left) to 1 (right). A voice with a 3D position refuses it.
FsbplayStatus fsbplay_voice_set_pan(const struct FsbplayEngine *engine,
                                    FsbplayVoice voice,
                                    float pan);

// Sets the voice's speed. 2 is an octave up, and at 0 it stands still.
FsbplayStatus fsbplay_voice_set_pitch(const struct FsbplayEngine *engine,
                                      FsbplayVoice voice,
                                      float pitch);

// Sets one stem's gain. A stem at 0 is not decoded.
FsbplayStatus fsbplay_voice_set_stem_gain(const struct FsbplayEngine *engine,
                                          FsbplayVoice voice,
                                          size_t stem,
                                          float gain);

// Fades one stem's gain linearly.
FsbplayStatus fsbplay_voice_fade_stem(const struct FsbplayEngine *engine,
                                      FsbplayVoice voice,
                                      size_t stem,
                                      float gain,
                                      double seconds);

// Like `fsbplay_voice_fade_stem`, beginning on a frame.
FsbplayStatus fsbplay_voice_fade_stem_at(const struct FsbplayEngine *engine,
                                         FsbplayVoice voice,
                                         uint64_t frame,
                                         size_t stem,
                                         float gain,
                                         double seconds);

// Goes to a sample, as soon as its data is ready.
FsbplayStatus fsbplay_voice_seek(const struct FsbplayEngine *engine,
                                 FsbplayVoice voice,
                                 uint64_t sample);

// Goes to a time from the sound's start, as soon as its data is ready.
FsbplayStatus fsbplay_voice_seek_time(const struct FsbplayEngine *engine,
                                      FsbplayVoice voice,
                                      double seconds);

// Goes to `target`, which counts by the FsbplayPosition `unit`, with all stems together. `when` is
// a frame, FSBPLAY_NOW, FSBPLAY_AT_NEXT_STARTPOINT or FSBPLAY_AT_LOOP_END.
FsbplayStatus fsbplay_voice_jump(const struct FsbplayEngine *engine,
                                 FsbplayVoice voice,
                                 int32_t unit,
                                 uint64_t target,
                                 int64_t when);

// Like `fsbplay_voice_jump`, with a crossfade from the old position to the new one.
FsbplayStatus fsbplay_voice_crossfade(const struct FsbplayEngine *engine,
                                      FsbplayVoice voice,
                                      int32_t unit,
                                      uint64_t target,
                                      int64_t when,
                                      double seconds);

// Cancels the jump that is waiting for its frame or its place in the music, if there is one.
FsbplayStatus fsbplay_voice_cancel_jump(const struct FsbplayEngine *engine, FsbplayVoice voice);

// As `fsbplay_play_set_passes`, counting from now. FSBPLAY_NO_LOOP lets it run on to its end.
FsbplayStatus fsbplay_voice_set_passes(const struct FsbplayEngine *engine,
                                       FsbplayVoice voice,
                                       int32_t passes);

// Loops from sample `start` to sample `end`, both included. If the new loop has been passed,
// the voice plays to its end, so seek as well.
FsbplayStatus fsbplay_voice_set_loop_points(const struct FsbplayEngine *engine,
                                            FsbplayVoice voice,
                                            uint64_t start,
                                            uint64_t end);

// Sets one of a sequence's variables.
FsbplayStatus fsbplay_voice_set_variable(const struct FsbplayEngine *engine,
                                         FsbplayVoice voice,
                                         uint8_t index,
                                         int16_t value);

// Silences the voice, or undoes that. It keeps its time and its volume.
FsbplayStatus fsbplay_voice_set_muted(const struct FsbplayEngine *engine,
                                      FsbplayVoice voice,
                                      bool is_muted);

// Sets the voice's priority. 0 is the most important, and 256 the least.
FsbplayStatus fsbplay_voice_set_priority(const struct FsbplayEngine *engine,
                                         FsbplayVoice voice,
                                         uint16_t priority);

// Moves the voice to `group`.
FsbplayStatus fsbplay_voice_set_group(const struct FsbplayEngine *engine,
                                      FsbplayVoice voice,
                                      const struct FsbplayGroup *group);

// Keeps a number or a pointer of your own with the voice. Its events carry it too.
FsbplayStatus fsbplay_voice_set_user_data(const struct FsbplayEngine *engine,
                                          FsbplayVoice voice,
                                          uint64_t user_data);

// Describes the voice, until its end has been heard.
FsbplayStatus fsbplay_voice_info(const struct FsbplayEngine *engine,
                                 FsbplayVoice voice,
                                 struct FsbplayVoiceInfo *out);

// Fills `out` with the highest level of each of the first `count` stems since the last call, after
// its gain; 0 for a stem that it lacks. The first call turns the meters on.
FsbplayStatus fsbplay_voice_take_stem_peaks(const struct FsbplayEngine *engine,
                                            FsbplayVoice voice,
                                            float *out,
                                            size_t count);

// Gives one stem's gain. Once a fade has begun, it is the fade's target.
FsbplayStatus fsbplay_voice_stem_gain(const struct FsbplayEngine *engine,
                                      FsbplayVoice voice,
                                      size_t stem,
                                      float *out);

// Gives the value that you last gave one of a sequence's variables. It fails with
// FSBPLAY_STATUS_NOT_FOUND if you have given none.
FsbplayStatus fsbplay_voice_variable(const struct FsbplayEngine *engine,
                                     FsbplayVoice voice,
                                     uint8_t index,
                                     int16_t *out);

// Gives a new handle to the sound that the voice plays.
FsbplayStatus fsbplay_voice_sound(const struct FsbplayEngine *engine,
                                  FsbplayVoice voice,
                                  struct FsbplaySound **out);

// Gives a new handle to the voice's group.
FsbplayStatus fsbplay_voice_group(const struct FsbplayEngine *engine,
                                  FsbplayVoice voice,
                                  struct FsbplayGroup **out);

// Calls `each` for everything that `fsbplay check` would find, the gravest first, before it
// returns. Blocks. `options` may be NULL.
FsbplayStatus fsbplay_bank_check(const struct FsbplayBank *bank,
                                 const struct FsbplayCheckOptions *options,
                                 void (*each)(void *user, const struct FsbplayFinding *finding),
                                 void *user);

// Writes the bank to `path` with every mendable finding mended, by the FsbplayProfile `rules`, and
// calls `each` for every change. It never overwrites the bank's own file. Blocks.
FsbplayStatus fsbplay_bank_repair(const struct FsbplayBank *bank,
                                  int32_t rules,
                                  const char *path,
                                  FsbplayNoteFn each,
                                  void *user);

// Writes a track into `folder` as `fsbplay export` does, with its loop and startpoints. Blocks.
// `options` may be NULL.
FsbplayStatus fsbplay_bank_export(const struct FsbplayBank *bank,
                                  size_t track,
                                  const char *folder,
                                  const struct FsbplayExportOptions *options);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FSBPLAY_H */
