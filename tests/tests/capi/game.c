// Makes the calls for a game's sound: virtual voices, effects, 3D and getters.

#include <stddef.h>

#include "rig.h"

// The left side of the sound at unity.
#define FULL 0.375

static FsbplayGroup *master, *group;

static void reset_in_a_group(void) {
    fsbplay_group_free(master), fsbplay_group_free(group);
    reset();
    OK(fsbplay_engine_master(engine, &master));
    OK(fsbplay_group_child(master, &group));
    OK(fsbplay_play_set_group(play, group));
    OK(fsbplay_play_set_passes(play, FSBPLAY_FOREVER));
}

static FsbplayVoiceInfo info_of(FsbplayVoice which) {
    FsbplayVoiceInfo info = {.size = sizeof info};
    OK(fsbplay_voice_info(engine, which, &info));
    return info;
}

// The sample that is heard, to within one frame: a short block leaves the clock no room to move.
static int64_t heard_sample(void) {
    run(1);
    return info_of(voice).audible_sample;
}

static void only_the_most_audible_voice_is_real(void) {
    reset_in_a_group();
    OK(fsbplay_engine_set_real_voices(engine, 1));
    start();
    FsbplayVoice first = voice, listed[2];
    OK(fsbplay_play_set_volume(play, 0.5));
    OK(fsbplay_play_set_group(play, master));
    start();
    HEAR(FULL);
    assert(info_of(voice).is_virtual && !info_of(first).is_virtual);
    OK(fsbplay_voice_set_priority(engine, voice, 3));
    HEAR(FULL / 2);
    OK(fsbplay_voice_set_muted(engine, voice, true));
    HEAR(FULL);
    FsbplayEngineInfo about = {.size = sizeof about};
    OK(fsbplay_engine_info(engine, &about));
    assert(about.voices == 2 && about.real_voices == 1 && about.real_voice_limit == 1);

    size_t count;
    OK(fsbplay_engine_voices(engine, NULL, 0, &count));
    assert(count == 2);
    OK(fsbplay_engine_group_voices(engine, group, listed, 2, &count));
    assert(count == 1 && listed[0] == first);
    OK(fsbplay_engine_stop_sound(engine, sound));
    assert(!fsbplay_voice_is_alive(engine, first) && !fsbplay_voice_is_alive(engine, voice));
    HEAR(0);
}

static void a_voice_says_what_was_set_on_it(void) {
    reset_in_a_group();
    OK(fsbplay_play_set_user_data(play, 7));
    OK(fsbplay_play_set_seek_time(play, 0.125));
    OK(fsbplay_play_set_lowpass(play, 900));
    OK(fsbplay_play_set_highpass(play, 30));
    start();
    FsbplayVoiceInfo info = info_of(voice);
    assert(info.user_data == 7 && info.seconds == 0.125 && info.passes == FSBPLAY_FOREVER);
    assert(info.lowpass_hz == 900 && info.highpass_hz == 30 && !info.is_3d && info.loop_end == 35999);
    OK(fsbplay_voice_set_volume(engine, voice, -1e-8));
    OK(fsbplay_voice_set_pitch(engine, voice, 0));
    OK(fsbplay_voice_set_pan(engine, voice, 0.5));
    OK(fsbplay_voice_set_stem_gain(engine, voice, 1, 0.25));
    OK(fsbplay_voice_pause(engine, voice));
    OK(fsbplay_voice_seek_time(engine, voice, 0.5));
    OK(fsbplay_voice_set_user_data(engine, voice, 8));
    OK(fsbplay_voice_set_group(engine, voice, master));
    info = info_of(voice);
    assert(info.volume == 0 && info.pitch == 0 && info.pan == 0.5 && info.is_paused && info.seconds == 0.5);
    float gain;
    int16_t value;
    OK(fsbplay_voice_stem_gain(engine, voice, 1, &gain));
    assert(gain == 0.25);
    FAILS(NOT_FOUND, fsbplay_voice_variable(engine, voice, 0, &value));

    FsbplayGroup *its_group, *parent;
    FsbplaySound *its_sound;
    bool is_master, is_child, is_parent, is_sound;
    OK(fsbplay_voice_group(engine, voice, &its_group));
    OK(fsbplay_voice_sound(engine, voice, &its_sound));
    FAILS(NOT_FOUND, fsbplay_group_parent(master, &parent));
    OK(fsbplay_group_parent(group, &parent));
    OK(fsbplay_group_is_same(its_group, master, &is_master));
    OK(fsbplay_group_is_same(its_group, group, &is_child));
    OK(fsbplay_group_is_same(its_group, parent, &is_parent));
    OK(fsbplay_sound_is_same(its_sound, sound, &is_sound));
    assert(is_master && !is_child && is_parent && is_sound);
    fsbplay_group_free(its_group), fsbplay_group_free(parent), fsbplay_sound_free(its_sound);

    OK(fsbplay_voice_stop(engine, voice));
    assert(!fsbplay_voice_is_alive(engine, voice));
    run(200);
    assert(next(FSBPLAY_EVENT_KIND_END).user_data == 8);
}

static void one_engines_voice_is_not_anothers(void) {
    reset_in_a_group();
    start();
    FsbplayVoice foreign = voice;
    reset_in_a_group();
    start();
    FAILS(FINISHED, fsbplay_voice_stop(engine, foreign));
    HEAR(FULL);
}

static void a_struct_from_the_first_header_gets_only_its_own_fields(void) {
    reset_in_a_group();
    start();
    FsbplayVoiceInfo info = {.size = offsetof(FsbplayVoiceInfo, user_data), .user_data = 99};
    OK(fsbplay_voice_info(engine, voice, &info));
    assert(info.stems == 2 && info.user_data == 99 && info.size == offsetof(FsbplayVoiceInfo, user_data));
    info.size -= 1;
    FAILS(INVALID, fsbplay_voice_info(engine, voice, &info));
}

static void a_decoded_sound_plays_with_its_defaults(void) {
    reset_in_a_group();
    FsbplaySound *decoded;
    FsbplaySoundInfo info = {.size = sizeof info};
    OK(fsbplay_bank_decode(bank, 0, &decoded));
    OK(fsbplay_sound_info(decoded, &info));
    assert(info.seconds == 1);
    FsbplayDefaults set = {.size = sizeof set, .has_volume = true, .volume = 0.5, .max_instances = 1};
    FsbplayDefaults got = {.size = sizeof got};
    OK(fsbplay_sound_set_defaults(decoded, &set));
    OK(fsbplay_sound_defaults(decoded, &got));
    assert(got.has_volume && got.volume == 0.5 && !got.has_pitch && got.max_instances == 1);
    OK(fsbplay_engine_play(engine, decoded, play, NULL));
    OK(fsbplay_engine_play(engine, decoded, play, NULL));
    HEAR(FULL / 2);
    fsbplay_sound_free(decoded);
}

static void a_group_has_a_pitch_a_mute_and_a_clock(void) {
    reset_in_a_group();
    uint64_t now;
    OK(fsbplay_play_set_at_group_frame(play, 1000));
    OK(fsbplay_group_set_pitch(group, 2));
    OK(fsbplay_group_pause(group));
    start();
    run(5000);
    OK(fsbplay_group_now(group, &now));
    assert(now == 0);
    OK(fsbplay_group_resume(group));
    run(2000);
    assert(info_of(voice).first_frame == 6000 && llabs(heard_sample() - 1999) == 1);
    OK(fsbplay_group_set_muted(group, true));
    HEAR(0);

    FsbplayGroupInfo info = {.size = sizeof info};
    OK(fsbplay_group_set_user_data(group, 5));
    OK(fsbplay_group_set_stops_on_drop(group, true));
    OK(fsbplay_group_info(group, &info));
    assert(info.pitch == 2 && info.is_muted && !info.is_paused && info.user_data == 5 && info.volume == 1);
    OK(fsbplay_play_set_group(play, master));
    fsbplay_group_free(group), group = NULL;
    assert(!fsbplay_voice_is_alive(engine, voice));
}

static void halve(void *calls, float *samples, size_t frames, size_t channels) {
    *(int *)calls += channels == 2;
    for (size_t n = 0; n < frames * channels; n++) samples[n] /= 2;
}

static void mark_released(void *calls) { *(int *)calls = -1; }

// The sound is constant, so a high-pass removes it and a low-pass leaves it.
static void effects_change_what_is_heard(void) {
    reset_in_a_group();
    start();
    OK(fsbplay_voice_set_lowpass(engine, voice, 1000));
    OK(fsbplay_group_set_lowpass(group, 1000));
    HEAR(FULL);
    OK(fsbplay_voice_set_highpass(engine, voice, 1000));
    HEAR(0);
    OK(fsbplay_voice_set_highpass(engine, voice, 0));
    OK(fsbplay_group_set_highpass(group, 1000));
    HEAR(0);
    OK(fsbplay_group_set_highpass(group, 0));
    int calls = 0;
    OK(fsbplay_group_set_callback(group, halve, mark_released, &calls));
    HEAR(FULL / 2);
    OK(fsbplay_group_set_callback(group, NULL, NULL, NULL));
    HEAR(FULL);
    OK(fsbplay_group_set_limiter(master, 0.25));
    FsbplayMonitor *monitor;
    float latest[64];
    OK(fsbplay_group_monitor(master, &monitor));
    assert(calls == -1);
    HEAR(0.25);
    run(1); // A monitor ends at what is heard, which is where the last block began.
    OK(fsbplay_monitor_samples(monitor, 1, latest, 64));
    NEAR(latest[0], 0.25);
    OK(fsbplay_monitor_spectrum(monitor, 0, latest, 64));
    NEAR(latest[0], 0.25);
    NEAR(latest[9], 0);
    fsbplay_monitor_free(monitor);

    OK(fsbplay_group_set_reverb(group, 1, 2));
    run(2400);
    OK(fsbplay_voice_stop(engine, voice));
    run(4800);
    assert(fabs(left) > 1e-3);
}

static size_t give_halves(void *left_to_give, float *samples, size_t count) {
    int *remaining = left_to_give;
    size_t given = 0;
    for (; given < count && *remaining > 0; --*remaining) samples[given++] = 0.5;
    return given;
}

static void a_callback_feeds_a_sound(void) {
    reset_in_a_group();
    FsbplaySound *fed;
    static int remaining = 2 * 3000;
    OK(fsbplay_sound_from_callback(2, 48000, 0.1, give_halves, NULL, &remaining, &fed));
    OK(fsbplay_engine_play(engine, fed, NULL, &voice));
    fsbplay_sound_free(fed);
    HEAR(0.5);
    HEAR(0);
    assert(next(FSBPLAY_EVENT_KIND_END).frame == 3000);
    int calls = 0;
    FAILS(LIMIT, fsbplay_sound_from_callback(2, 48000, 9, give_halves, mark_released, &calls, &fed));
    assert(calls == -1);
}

// As a point, the sound's four channels all go to one side.
static void a_voice_in_3d_has_a_velocity_a_cone_and_a_frame_of_reference(void) {
    reset_in_a_group();
    FsbplayVector zero = {0}, to_left = {-1, 0, 0}, to_right = {1, 0, 0}, up = {0, 1, 0};
    OK(fsbplay_play_set_position(play, (FsbplayVector){-2, 0, 0}));
    OK(fsbplay_play_set_velocity(play, (FsbplayVector){170, 0, 0}));
    OK(fsbplay_play_set_cone(play, 10, 20, 0.5, to_left));
    OK(fsbplay_play_set_head_relative(play));
    start();
    HEAR(2 * FULL / 4);
    assert(llabs(heard_sample() - 4799) == 1);
    FAILS(INVALID, fsbplay_voice_set_pan(engine, voice, 1));
    OK(fsbplay_voice_set_direction(engine, voice, to_right));
    HEAR(2 * FULL / 2);
    OK(fsbplay_voice_set_cone(engine, voice, 360, 360, 1));
    OK(fsbplay_voice_set_velocity(engine, voice, zero));
    OK(fsbplay_voice_set_distances(engine, voice, 0, 8));
    OK(fsbplay_voice_set_rolloff(engine, voice, FSBPLAY_ROLLOFF_LINEAR));
    OK(fsbplay_voice_set_head_relative(engine, voice, false));
    HEAR(2 * FULL * 0.75);
    FsbplayVoiceInfo info = info_of(voice);
    assert(info.is_3d && info.position.x == -2 && info.farthest == 8 && info.audibility == 0.75);
    assert(info.rolloff == FSBPLAY_ROLLOFF_LINEAR && !info.is_head_relative && info.direction.x == 1);

    OK(fsbplay_engine_set_space(engine, 0, 2, 3, true));
    OK(fsbplay_engine_set_listener_velocity(engine, to_right));
    OK(fsbplay_engine_set_listener(engine, zero, (FsbplayVector){0, 0, 1}, up));
    HEAR(0);
    NEAR(right, 2 * FULL * 0.75);
    FsbplaySceneInfo scene = {.size = sizeof scene};
    OK(fsbplay_engine_scene(engine, &scene));
    assert(scene.velocity.x == 1 && scene.units_per_metre == 2 && scene.rolloff_scale == 3);
    assert(scene.doppler_scale == 0 && scene.is_right_handed);
}

int main(void) {
    OK(fsbplay_bank_open("bank.fsb", NULL, &bank));
    OK(fsbplay_bank_load(bank, 0, &sound));
    only_the_most_audible_voice_is_real();
    a_voice_says_what_was_set_on_it();
    one_engines_voice_is_not_anothers();
    a_struct_from_the_first_header_gets_only_its_own_fields();
    a_decoded_sound_plays_with_its_defaults();
    a_group_has_a_pitch_a_mute_and_a_clock();
    effects_change_what_is_heard();
    a_callback_feeds_a_sound();
    a_voice_in_3d_has_a_velocity_a_cone_and_a_frame_of_reference();
    fsbplay_bank_free(bank), fsbplay_sound_free(sound), fsbplay_play_free(play);
    fsbplay_group_free(master), fsbplay_group_free(group);
    fsbplay_renderer_free(renderer), fsbplay_engine_free(engine);
    return 0;
}
