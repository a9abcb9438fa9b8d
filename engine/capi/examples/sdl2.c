// sdl2 BANK [BUFFER_FRAMES]
//
// Plays a bank once from SDL2's audio callback, and prints each startpoint as it is heard.
//
//   cc sdl2.c -o sdl2 $(pkg-config --cflags --libs fsbplay sdl2)

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <SDL.h>
#include <fsbplay.h>

enum { CHANNELS = 2 };

typedef struct {
    FsbplayEngine *engine;
    FsbplayRenderer *renderer;
    double latency_seconds;
} Audio;

static void die(const char *message) {
    fprintf(stderr, "sdl2: %s\n", message);
    exit(1);
}

static void check(FsbplayStatus status) {
    if (status != FSBPLAY_STATUS_OK) die(fsbplay_last_error());
}

// SDL's audio thread. These two calls are all of the library that belongs here.
static void fill(void *user, Uint8 *stream, int bytes) {
    Audio *audio = user;
    fsbplay_renderer_render(audio->renderer, (float *)stream, bytes / (sizeof(float) * CHANNELS));
    fsbplay_renderer_report(audio->renderer, audio->latency_seconds);
}

// The device comes first, paused, so that the engine can be made at the rate that it grants.
static SDL_AudioDeviceID open_audio(Audio *audio, int rate, int buffer_frames) {
    SDL_AudioSpec granted, wanted = {
        .freq = rate, .format = AUDIO_F32SYS, .channels = CHANNELS, .samples = buffer_frames,
        .callback = fill, .userdata = audio,
    };
    SDL_AudioDeviceID device =
        SDL_OpenAudioDevice(NULL, 0, &wanted, &granted, SDL_AUDIO_ALLOW_FREQUENCY_CHANGE);
    if (!device) die(SDL_GetError());

    // SDL does not tell its latency. Two buffers is a fair guess.
    audio->latency_seconds = 2.0 * granted.samples / granted.freq;
    FsbplayConfig config = {.size = sizeof config, .rate = granted.freq, .speakers = CHANNELS};
    check(fsbplay_engine_new(&config, &audio->engine, &audio->renderer));
    return device;
}

// One frame of the game. Returns whether the music has ended.
static bool handle_events(FsbplayEngine *engine) {
    FsbplayEvent event = {.size = sizeof event};
    do {
        check(fsbplay_engine_next_heard_event(engine, &event));
        if (event.kind == FSBPLAY_EVENT_KIND_STARTPOINT) {
            printf("startpoint %zu at sample %" PRIu64 "\n", event.startpoint, event.sample);
        }
    } while (event.kind != FSBPLAY_EVENT_KIND_NONE && event.kind != FSBPLAY_EVENT_KIND_END);
    if (event.reason == FSBPLAY_END_REASON_FAILED) die(event.text);
    return event.kind == FSBPLAY_EVENT_KIND_END;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) die("usage: sdl2 BANK [BUFFER_FRAMES]");
    if (SDL_Init(SDL_INIT_AUDIO) != 0) die(SDL_GetError());

    FsbplayBank *bank;
    FsbplaySound *music;
    FsbplayPlay *play;
    FsbplaySoundInfo info = {.size = sizeof info};
    check(fsbplay_bank_open(argv[1], NULL, &bank));
    check(fsbplay_bank_game_sound(bank, &music));
    check(fsbplay_sound_info(music, &info));
    check(fsbplay_play_as_game(music, &play));
    check(fsbplay_play_set_passes(play, FSBPLAY_NO_LOOP));

    Audio audio;
    SDL_AudioDeviceID device = open_audio(&audio, info.rate, argc == 3 ? atoi(argv[2]) : 1024);
    check(fsbplay_engine_play(audio.engine, music, play, NULL));
    SDL_PauseAudioDevice(device, 0);
    while (!handle_events(audio.engine) && !SDL_QuitRequested()) SDL_Delay(16);

    // A device that is closed drops what it still holds. The callback must stop before its
    // renderer goes.
    SDL_Delay(2 * 1000 * audio.latency_seconds);
    SDL_CloseAudioDevice(device);
    fsbplay_renderer_free(audio.renderer);
    fsbplay_engine_free(audio.engine);
    fsbplay_play_free(play);
    fsbplay_sound_free(music);
    fsbplay_bank_free(bank);
    SDL_Quit();
    return 0;
}
