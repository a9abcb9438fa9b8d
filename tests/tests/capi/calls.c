// Makes every call of the C library that game.c does not, and checks what comes of it. cut.fsb is
// bank.fsb, cut off.

#include "rig.h"

static void count_warning(void *count, int64_t track, const char *text) {
    *(int *)count += track == 0 && strstr(text, "cut off");
}

static void a_bank_and_its_sounds_describe_themselves(void) {
    FsbplayBankInfo about = {.size = sizeof about};
    OK(fsbplay_bank_info(bank, &about));
    assert(about.tracks == 1 && about.game_tracks == 1 && !strcmp(about.format, "FSB4"));
    FsbplayTrackInfo track = {.size = sizeof track};
    OK(fsbplay_bank_track(bank, 0, &track));
    assert(track.channels == 4 && track.rate == 48000 && track.samples == 48000);
    assert(track.loop_end == 35999 && track.startpoints == 3 && !strcmp(track.codec, "pcm16"));
    FsbplayStartpoint point = {.size = sizeof point};
    OK(fsbplay_bank_startpoint(bank, 0, 1, &point));
    assert(point.sample == 12000 && !strcmp(point.name, "verse"));
    size_t index = 9;
    OK(fsbplay_bank_find(bank, "FLAT", &index));
    assert(index == 0);

    FsbplaySound *layers[2], *both;
    OK(fsbplay_bank_load(bank, 0, &layers[0]));
    OK(fsbplay_bank_game_sound(bank, &layers[1]));
    OK(fsbplay_sound_layered(layers, 2, &both));
    fsbplay_sound_free(layers[0]), fsbplay_sound_free(layers[1]);
    FsbplaySoundInfo info = {.size = sizeof info};
    OK(fsbplay_sound_info(both, &info));
    assert(info.layers == 2 && info.channels == 8 && info.loop_start == 6000 && info.game_loops);
    OK(fsbplay_sound_track(both, 1, &track));
    OK(fsbplay_sound_startpoint(both, 2, &point));
    assert(!strcmp(track.name, "flat.wav") && point.sample == 24000);
    fsbplay_sound_free(both);

    FsbplayBank *cut;
    int warnings = 0;
    OK(fsbplay_bank_open("cut.fsb", NULL, &cut));
    OK(fsbplay_bank_sound(cut, 0, &both));
    OK(fsbplay_sound_scan(both));
    OK(fsbplay_bank_warnings(cut, count_warning, &warnings));
    OK(fsbplay_sound_warnings(both, count_warning, &warnings));
    assert(warnings == 1);
    fsbplay_bank_free(cut), fsbplay_sound_free(both);
}

static void mistakes_are_errors_with_a_message(void) {
    reset();
    FsbplaySound *none = sound;
    FAILS(NOT_FOUND, fsbplay_bank_sound(bank, 5, &none));
    SAID("no track 5");
    assert(none == NULL);
    FsbplayEvent unsized = {0};
    FAILS(INVALID, fsbplay_engine_next_event(engine, &unsized));
    SAID("size");
    FAILS(INVALID, fsbplay_play_set_layout(play, 99));
    FAILS(INVALID, fsbplay_play_set_passes(play, -2));
    FAILS(INVALID, fsbplay_engine_wait(engine, 0));
    FAILS(FINISHED, fsbplay_voice_stop(engine, 0));
    start();
    FAILS(INVALID, fsbplay_voice_fade(engine, voice, 1, -1));
    FAILS(INVALID, fsbplay_voice_set_volume(engine, voice, NAN));
    assert(fsbplay_last_invalid_kind() == FSBPLAY_INVALID_KIND_OUT_OF_RANGE);
    FAILS(NOT_FOUND, fsbplay_voice_set_stem_gain(engine, voice, 2, 1));
    assert(fsbplay_last_invalid_kind() == FSBPLAY_INVALID_KIND_NONE);
    FAILS(NOT_FOUND, fsbplay_voice_set_variable(engine, voice, 0, 1));
    start();
    OK(fsbplay_play_set_priority(play, 256));
    FAILS(NO_FREE_VOICE, fsbplay_engine_play(engine, sound, play, &voice));
    assert(voice == 0);
    OK(fsbplay_play_set_variable(play, 0, 1));
    FAILS(NOT_FOUND, fsbplay_engine_play(engine, sound, play, NULL));
    SAID("no variable 0");

    float block[2];
    heap_calls = 0;
    FAILS(NULL_POINTER, fsbplay_renderer_render(renderer, NULL, 1));
    FAILS(INVALID, fsbplay_renderer_render(renderer, block, SIZE_MAX));
    FAILS(INVALID, fsbplay_renderer_report(renderer, NAN));
    assert(strstr(fsbplay_status_text(FSBPLAY_STATUS_NULL_POINTER), "NULL") && heap_calls == 0);
    assert(*fsbplay_status_text(-5) && strchr(fsbplay_version(), '.'));
}

static void a_struct_from_a_later_header_gets_0_for_its_new_fields(void) {
    struct { FsbplayEngineInfo known; int later; } info = {{.size = sizeof info}, 7};
    OK(fsbplay_engine_info(engine, &info.known));
    assert(info.known.rate == 48000 && info.known.size == sizeof info && info.later == 0);
    struct { FsbplayOpenOptions known; uint64_t later; } options = {{.size = sizeof options}, 7};
    FsbplayBank *other;
    FAILS(INVALID, fsbplay_bank_open("bank.fsb", &options.known, &other));
}

static void the_decoder_is_a_setting_that_the_first_header_lacks(void) {
    FsbplayBank *other;
    FsbplayOpenOptions options = {.size = sizeof options, .decoder = FSBPLAY_DECODER_MINIMP3};
    OK(fsbplay_bank_open("bank.fsb", &options, &other));
    fsbplay_bank_free(other);
    options.decoder = 7;
    FAILS(INVALID, fsbplay_bank_open("bank.fsb", &options, &other));
    SAID("7 is not an FsbplayDecoder");
    options.size = offsetof(FsbplayOpenOptions, decoder);
    OK(fsbplay_bank_open("bank.fsb", &options, &other));
    fsbplay_bank_free(other);
}

typedef struct { char bytes[400000]; int closes; bool broken; } Source;

static int64_t read_a_little(void *user, uint64_t offset, void *into, size_t bytes) {
    Source *source = user;
    if (source->broken) return -5;
    if (bytes > 999) bytes = 999;
    memcpy(into, source->bytes + offset, bytes);
    return bytes;
}

static void count_close(void *source) { ((Source *)source)->closes++; }

static void a_bank_opens_inside_memory_and_through_a_reader(void) {
    static Source source;
    FILE *file = fopen("bank.fsb", "rb");
    size_t length = 100 + fread(source.bytes + 100, 1, sizeof source.bytes - 100, file);
    fclose(file);
    FsbplayOpenOptions inside = {.size = sizeof inside, .offset = 100, .length = length - 100};
    FsbplayReader reader = {sizeof reader, &source, length, read_a_little, count_close};
    FsbplayBank *other;
    OK(fsbplay_bank_open_memory(source.bytes, length, &inside, &other));
    fsbplay_bank_free(other);
    FAILS(NOT_A_BANK, fsbplay_bank_open_reader(&reader, NULL, &other));
    assert(source.closes == 1);

    FsbplaySound *streamed;
    OK(fsbplay_bank_open_reader(&reader, &inside, &other));
    OK(fsbplay_bank_sound(other, 0, &streamed));
    fsbplay_bank_free(other);
    reset();
    source.broken = true;
    OK(fsbplay_engine_play(engine, streamed, play, NULL));
    fsbplay_sound_free(streamed);
    static float block[2 * 48000];
    FAILS(IO, fsbplay_renderer_prepare(renderer, 48000));
    OK(fsbplay_renderer_render(renderer, block, 48000));
    FsbplayEvent end = next(FSBPLAY_EVENT_KIND_END);
    assert(end.reason == FSBPLAY_END_REASON_FAILED && end.error == FSBPLAY_STATUS_IO);
    assert(strstr(end.text, "returned -5"));
    reset();
    assert(source.closes == 2);
}

static void sum_stem(void *sum, const FsbplayStem *stem) {
    *(size_t *)sum += stem->channels[stem->channel_count - 1];
}

static void options_shape_a_voice(void) {
    reset();
    size_t sum = 0;
    OK(fsbplay_play_stems(play, sound, sum_stem, &sum));
    assert(sum == 1 + 3);
    int64_t frames;
    OK(fsbplay_play_set_startpoint(play, 1));
    OK(fsbplay_play_set_passes(play, 2));
    OK(fsbplay_play_set_loop_points(play, 12000, 12999));
    OK(fsbplay_play_frames(play, sound, 48000, &frames));
    assert(frames == 37000);

    OK(fsbplay_play_set_stem_gains(play, (float[]){0}, 1));
    OK(fsbplay_play_set_volume(play, 0.5));
    OK(fsbplay_play_set_pan(play, -1));
    OK(fsbplay_play_set_at(play, 2400));
    OK(fsbplay_play_set_duration(play, 9600));
    OK(fsbplay_play_set_end_fade(play, 4800));
    OK(fsbplay_play_set_seed(play, 1));
    start();
    HEAR(0);
    HEAR(0.0625);
    assert(right == 0);
    run(2400);
    HEAR(0.03125);
    FsbplayEvent wrap = next(FSBPLAY_EVENT_KIND_LOOP);
    assert(wrap.voice == voice && wrap.frame == 3400 && wrap.sample == 12000);

    reset();
    OK(fsbplay_play_set_seek(play, 47000));
    OK(fsbplay_play_set_pitch(play, 2));
    start();
    OK(fsbplay_play_set_after(play, engine, voice));
    start();
    run(2400);
    assert(next(FSBPLAY_EVENT_KIND_END).frame == 500 && next(FSBPLAY_EVENT_KIND_END).frame == 1000);
}

static void commands_change_what_is_heard(void) {
    reset();
    OK(fsbplay_play_set_paused(play));
    OK(fsbplay_play_set_passes(play, FSBPLAY_FOREVER));
    start();
    float peaks[3];
    OK(fsbplay_voice_take_stem_peaks(engine, voice, peaks, 3));
    HEAR(0);
    OK(fsbplay_voice_resume(engine, voice));
    HEAR(0.375);
    OK(fsbplay_voice_take_stem_peaks(engine, voice, peaks, 3));
    assert(peaks[0] == 0.25f && peaks[1] == 0.125f && peaks[2] == 0);
    OK(fsbplay_voice_set_stem_gain(engine, voice, 1, 0));
    HEAR(0.25);
    OK(fsbplay_voice_fade_stem(engine, voice, 1, 1, 0.1));
    HEAR(0.3125);
    HEAR(0.375);
    OK(fsbplay_voice_set_volume(engine, voice, 2));
    HEAR(0.75);
    OK(fsbplay_voice_fade(engine, voice, 1, 0.01));
    HEAR(0.375);
    uint64_t later;
    OK(fsbplay_engine_frame_in(engine, 0.06, &later));
    OK(fsbplay_voice_fade_at(engine, voice, later, 0.5, 0.01));
    OK(fsbplay_voice_fade_stem_at(engine, voice, later, 0, 0, 0.01));
    HEAR(0.375);
    HEAR(0.0625);
    OK(fsbplay_voice_set_pan(engine, voice, 1));
    HEAR(0);
    OK(fsbplay_voice_pause(engine, voice));
    run(2400);
    assert(right == 0 && fsbplay_voice_is_alive(engine, voice));
    OK(fsbplay_voice_stop(engine, voice));
    run(2400);
    assert(!fsbplay_voice_is_alive(engine, voice));
    FAILS(FINISHED, fsbplay_voice_resume(engine, voice));
    assert(next(FSBPLAY_EVENT_KIND_END).reason == FSBPLAY_END_REASON_STOPPED);
    FAILS(FINISHED, fsbplay_voice_pause(engine, voice));
}

static void jumps_land_on_their_frame(void) {
    reset();
    fsbplay_play_free(play);
    OK(fsbplay_play_as_game(sound, &play));
    start();
    run(100);
    OK(fsbplay_voice_jump(engine, voice, FSBPLAY_POSITION_STARTPOINT, 2, FSBPLAY_AT_NEXT_STARTPOINT));
    run(12000);
    FsbplayEvent jump = next(FSBPLAY_EVENT_KIND_JUMP);
    assert(jump.frame == 12000 && jump.sample == 24000);
    assert(next(FSBPLAY_EVENT_KIND_STARTPOINT).startpoint == 2);
    OK(fsbplay_voice_crossfade(engine, voice, FSBPLAY_POSITION_SAMPLE, 7, 13000, 0.01));
    run(2000);
    jump = next(FSBPLAY_EVENT_KIND_JUMP);
    assert(jump.frame == 13000 && jump.sample == 7);

    OK(fsbplay_voice_set_loop_points(engine, voice, 30000, 39999));
    OK(fsbplay_voice_seek(engine, voice, 39000));
    run(2000);
    assert(next(FSBPLAY_EVENT_KIND_LOOP).sample == 30000);
    FsbplayVoiceInfo info = {.size = sizeof info};
    OK(fsbplay_voice_info(engine, voice, &info));
    assert(info.stems == 1 && info.first_frame == 0 && info.audible_sample >= 30000);
    OK(fsbplay_voice_set_passes(engine, voice, FSBPLAY_NO_LOOP));
    OK(fsbplay_voice_set_pitch(engine, voice, 4));
    run(6000);
    assert(next(FSBPLAY_EVENT_KIND_END).sample == 48000);

    reset();
    start();
    OK(fsbplay_voice_stop_at(engine, voice, 1000));
    start();
    OK(fsbplay_voice_fade_out(engine, voice, 0.1));
    HEAR(0.1875);
    assert(next(FSBPLAY_EVENT_KIND_END).frame == 1000);
}

static void an_event_can_wait_until_it_is_heard(void) {
    reset();
    start();
    OK(fsbplay_voice_stop_at(engine, voice, 1000));
    float block[2 * 2000];
    OK(fsbplay_renderer_render(renderer, block, 2000));
    OK(fsbplay_renderer_report(renderer, 3600));
    FsbplayEvent event = {.size = sizeof event};
    do OK(fsbplay_engine_next_heard_event(engine, &event));
    while (event.kind == FSBPLAY_EVENT_KIND_STARTPOINT);
    assert(event.kind == FSBPLAY_EVENT_KIND_NONE && next(FSBPLAY_EVENT_KIND_END).frame == 1000);
}

static void a_replacement_goes_on_from_the_same_place(void) {
    reset();
    start();
    run(1000);
    OK(fsbplay_play_set_replacing(play, engine, voice, 0.01));
    FsbplayVoice old = voice;
    start();
    OK(fsbplay_voice_jump(engine, voice, FSBPLAY_POSITION_SAMPLE, 0, 2000));
    OK(fsbplay_voice_cancel_jump(engine, voice));
    OK(fsbplay_engine_reset_peak(engine));
    run(12000);
    assert(next(FSBPLAY_EVENT_KIND_END).voice == old);
    assert(next(FSBPLAY_EVENT_KIND_STARTPOINT).frame == 12000);
}

static void groups_nest(void) {
    reset();
    FsbplayGroup *master, *music;
    OK(fsbplay_engine_master(engine, &master));
    OK(fsbplay_group_child(master, &music));
    OK(fsbplay_play_set_group(play, music));
    start();
    OK(fsbplay_group_set_volume(master, 0.5));
    OK(fsbplay_group_fade(music, 0.5, 0.01));
    HEAR(0.09375);
    OK(fsbplay_group_pause(master));
    HEAR(0);
    OK(fsbplay_group_resume(master));
    HEAR(0.09375);
    OK(fsbplay_group_stop(music));
    HEAR(0);
    assert(!fsbplay_voice_is_alive(engine, voice));
    fsbplay_group_free(master), fsbplay_group_free(music);
}

static void a_voice_in_3d_follows_the_listener(void) {
    reset();
    OK(fsbplay_play_set_position(play, (FsbplayVector){1, 0, 0}));
    OK(fsbplay_play_set_distances(play, 1, 10));
    OK(fsbplay_play_set_rolloff(play, FSBPLAY_ROLLOFF_LINEAR));
    start();
    run(2400);
    assert(right > 2 * left);
    FsbplayVector origin = {0, 0, 0}, behind = {0, 0, -1}, up = {0, 1, 0};
    OK(fsbplay_engine_set_listener(engine, origin, behind, up));
    run(2400);
    assert(left > 2 * right);
    OK(fsbplay_voice_set_position(engine, voice, (FsbplayVector){10, 0, 0}));
    HEAR(0);
}

static size_t frames_of(FsbplayOffline *offline, float first_value) {
    const float *block;
    size_t frames, total = 0;
    do {
        OK(fsbplay_offline_next(offline, &block, &frames));
        assert(total > 0 || block[0] == first_value);
        total += frames;
    } while (frames > 0);
    fsbplay_offline_free(offline);
    return total;
}

static void an_offline_render_runs_to_the_end(void) {
    reset();
    FsbplayOffline *offline;
    OK(fsbplay_offline_raw(sound, NULL, &offline));
    assert(frames_of(offline, 0.25) == 48000);

    FsbplayConfig config = {.size = sizeof config, .raw_channels = 4};
    FsbplayEngine *its_engine;
    OK(fsbplay_play_set_raw(play));
    OK(fsbplay_offline_new(sound, play, &config, &offline));
    OK(fsbplay_offline_engine(offline, &its_engine, &voice));
    OK(fsbplay_voice_stop_at(its_engine, voice, 30000));
    assert(frames_of(offline, 0.25) == 30000);
    fsbplay_engine_free(its_engine);
}

static void count_errors(void *count, const FsbplayFinding *finding) {
    *(int *)count += finding->level == FSBPLAY_LEVEL_ERROR && !strcmp(finding->rule, "truncated");
}

static void count_note(void *count, int64_t track, const char *text) {
    *(int *)count += track >= FSBPLAY_UNKNOWN && *text;
}

static void tools_check_repair_and_export(void) {
    FsbplayBank *other;
    int errors = 0, changes = 0;
    FsbplayCheckOptions options = {.size = sizeof options, .profile = FSBPLAY_PROFILE_FMOD};
    OK(fsbplay_bank_open("cut.fsb", NULL, &other));
    OK(fsbplay_bank_check(other, &options, count_errors, &errors));
    assert(errors == 1);
    fsbplay_bank_free(other);

    FAILS(INVALID, fsbplay_bank_repair(bank, 0, "bank.fsb", count_note, &changes));
    OK(fsbplay_bank_repair(bank, 0, "mended.fsb", count_note, &changes));
    OK(fsbplay_bank_open("mended.fsb", NULL, &other));
    assert(changes == 0);
    FsbplayExportOptions as_stems = {.size = sizeof as_stems, .stems = true};
    OK(fsbplay_bank_export(other, 0, "out", &as_stems));
    assert(remove("out/000_flat_stem1.wav") == 0);
    fsbplay_bank_free(other);
}

static void count_device(void *count, const FsbplayDevice *device) {
    *(int *)count += device->size == sizeof *device;
}

// ALSA is given empty settings, so it has no card.
static void without_a_card_only_the_null_device_plays(void) {
    setenv("ALSA_CONFIG_PATH", "./asound.conf", 1);
    int devices = 0;
    OK(fsbplay_devices(count_device, &devices));
    assert(devices == 0);
    FsbplayEngine *live;
    FAILS(DEVICE, fsbplay_engine_open(NULL, &live));

    FsbplayConfig config = {.size = sizeof config, .device = "null", .buffer_frames = 2400};
    OK(fsbplay_engine_open(&config, &live));
    reset();
    OK(fsbplay_play_set_duration(play, 4800));
    OK(fsbplay_engine_play(live, sound, play, &voice));
    OK(fsbplay_engine_wait(live, voice));
    assert(!fsbplay_voice_is_alive(live, voice));
    FsbplayOutputInfo output = {.size = sizeof output};
    OK(fsbplay_engine_output(live, &output));
    assert(!strcmp(output.name, "null") && output.latency_seconds == 0.1);
    FsbplayScheduling scheduling = -1;
    OK(fsbplay_engine_scheduling(live, &scheduling));
    assert(scheduling >= FSBPLAY_SCHEDULING_NORMAL && scheduling <= FSBPLAY_SCHEDULING_REAL_TIME);
    fsbplay_engine_free(live);
}

static void hear_once(FsbplaySound *own, float level) {
    reset();
    OK(fsbplay_engine_play(engine, own, play, NULL));
    fsbplay_sound_free(own);
    HEAR(level);
    NEAR(right, -level);
    HEAR(0);
}

static void a_sound_is_made_of_samples_or_of_a_wav(void) {
    static float floats[6000];
    static struct { char header[44]; int16_t samples[6000]; } wav;
    for (int n = 0; n < 6000; n++) floats[n] = n % 2 ? -0.5f : 0.5f, wav.samples[n] = n % 2 ? -8192 : 8192;
    FsbplaySound *own;
    OK(fsbplay_sound_from_samples(floats, 6000, 2, 48000, &own));
    memset(floats, 0, sizeof floats);
    hear_once(own, 0.5f);
    OK(fsbplay_sound_from_samples_i16(wav.samples, 6000, 2, 48000, &own));
    hear_once(own, 0.25f);
    FAILS(INVALID, fsbplay_sound_from_samples(floats, 5, 2, 48000, &own));
    SAID("5 samples");

    memcpy(wav.header, "RIFF\0\0\0\0WAVEfmt \20\0\0\0\1\0\2\0\x80\xBB\0\0\0\xEE\2\0\4\0\20\0data\xE0\x2E\0\0", 44);
    FsbplayBank *loose;
    OK(fsbplay_bank_open_memory(&wav, sizeof wav, NULL, &loose));
    OK(fsbplay_bank_game_sound(loose, &own));
    fsbplay_bank_free(loose);
    hear_once(own, 0.25f);
}

// The MPEG track in early.fsb has frames of two sizes, and FMOD reaches its startpoint 2 early.
static void as_fmod_a_seek_lands_early(void) {
    FsbplayBank *mpeg_bank;
    FsbplaySound *mpeg;
    OK(fsbplay_bank_open("early.fsb", NULL, &mpeg_bank));
    OK(fsbplay_bank_sound(mpeg_bank, 0, &mpeg));
    FsbplayFmodSupport support = {.size = sizeof support};
    OK(fsbplay_sound_fmod_support(mpeg, &support));
    assert(support.is_supported && !support.reason[0]);

    for (int as_fmod = 0; as_fmod < 2; as_fmod++) {
        reset();
        OK(fsbplay_play_set_streaming(play, as_fmod ? FSBPLAY_STREAMING_FMOD : FSBPLAY_STREAMING_EXACT));
        OK(fsbplay_play_set_resampler(play, FSBPLAY_RESAMPLER_LINEAR));
        OK(fsbplay_play_set_startpoint(play, 2));
        OK(fsbplay_engine_play(engine, mpeg, play, &voice));
        run(100);
        int64_t drift;
        OK(fsbplay_voice_drift(engine, voice, &drift));
        assert(drift == (as_fmod ? -2304 : 0));

        bool ignores_start, ignores_seek;
        OK(fsbplay_play_set_loop_points(play, 0, 23039));
        OK(fsbplay_play_set_passes(play, FSBPLAY_FOREVER));
        OK(fsbplay_play_ignores_start(play, mpeg, &ignores_start));
        OK(fsbplay_engine_play(engine, mpeg, play, &voice));
        OK(fsbplay_voice_ignores_seek(engine, voice, 23040, &ignores_seek));
        assert(ignores_start == as_fmod && ignores_seek == as_fmod);
    }
    FAILS(INVALID, fsbplay_play_set_streaming(play, 2));
    FAILS(INVALID, fsbplay_play_set_resampler(play, 2));
    fsbplay_sound_free(mpeg), fsbplay_bank_free(mpeg_bank);
}

int main(void) {
    OK(fsbplay_bank_open("bank.fsb", NULL, &bank));
    OK(fsbplay_bank_sound(bank, 0, &sound));
    a_bank_and_its_sounds_describe_themselves();
    mistakes_are_errors_with_a_message();
    a_struct_from_a_later_header_gets_0_for_its_new_fields();
    the_decoder_is_a_setting_that_the_first_header_lacks();
    a_bank_opens_inside_memory_and_through_a_reader();
    a_sound_is_made_of_samples_or_of_a_wav();
    options_shape_a_voice();
    commands_change_what_is_heard();
    jumps_land_on_their_frame();
    an_event_can_wait_until_it_is_heard();
    a_replacement_goes_on_from_the_same_place();
    as_fmod_a_seek_lands_early();
    groups_nest();
    a_voice_in_3d_follows_the_listener();
    an_offline_render_runs_to_the_end();
    tools_check_repair_and_export();
    without_a_card_only_the_null_device_plays();
    fsbplay_bank_free(bank), fsbplay_sound_free(sound), fsbplay_play_free(play);
    fsbplay_renderer_free(renderer), fsbplay_engine_free(engine);
    return 0;
}
