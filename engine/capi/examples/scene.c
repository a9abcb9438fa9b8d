// scene BANK [--autoplay]
//
// A small game on SDL2. Walk through a world with a road, a loudspeaker, a pool, a hall and a meadow
// of crickets, to music that follows you. BANK is a song with stems, such as demo/demo.fsb.
//
//   arrows: walk    space: clap    tab: next section    P: pause    M: mute music    Esc: quit
//
// With --autoplay it presses the keys itself. It prints each change with its frame.
//
//   cc scene.c -o scene $(pkg-config --cflags --libs fsbplay sdl2) -lm

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <SDL.h>
#include <fsbplay.h>

enum { RATE = 48000, CHANNELS = 2, BUFFER_FRAMES = 1024, CRICKETS = 200, REAL_VOICES = 24, BINS = 256 };
enum { WIDTH = 800, HEIGHT = 500, PIXELS_PER_METRE = 10 };
// A voice's user data, which says how to draw it.
enum { UNSEEN, CAR, LOUDSPEAKER, CRICKET };

static const float TAU = 6.2831853f, WALK_SPEED = 12, CAR_SPEED = 30, ROAD_Z = 10;
// In metres: x, z, and the size along each.
static const SDL_FRect POOL = {-30, -8, 20, 14}, HALL = {10, -8, 20, 14};

typedef struct {
    FsbplayEngine *engine;
    FsbplayRenderer *renderer;
    // The pause menu halts `world`. `music` and `effects` are inside it, and `menu` is not.
    FsbplayGroup *master, *world, *music, *effects, *menu;
    FsbplayMonitor *monitor;
    FsbplaySound *clap, *beep;
    FsbplayVoice song, car;
    size_t sections, section, stems;
    FsbplayVector player;
    float car_x;
    bool is_paused, is_muted, is_underwater, is_indoors;
} Game;

static void die(const char *message) {
    fprintf(stderr, "scene: %s\n", message);
    exit(1);
}

static void check(FsbplayStatus status) {
    if (status != FSBPLAY_STATUS_OK) die(fsbplay_last_error());
}

static uint64_t engine_now(const Game *game) {
    uint64_t frame;
    check(fsbplay_engine_frame_in(game->engine, 0, &frame));
    return frame;
}

static void say(const Game *game, const char *what) {
    printf("%" PRIu64 " %s\n", engine_now(game), what);
}

// ---- Sounds, all made here so that the example needs only the song ----

static float noise(uint32_t *seed) {
    *seed = *seed * 1664525 + 1013904223;
    return (float)*seed / UINT32_MAX * 2 - 1;
}

static float clap_wave(float time) {
    static uint32_t seed = 1;
    return 0.8f * noise(&seed) * expf(-50 * time);
}

static float beep_wave(float time) { return 0.2f * sinf(TAU * 880 * time) * expf(-40 * time); }
static float motor_wave(float time) { return 0.5f * fmodf(90 * time, 1) - 0.25f; }
static float siren_wave(float time) { return 0.2f * sinf(TAU * 600 * time + 90 * sinf(TAU * time)); }

static float cricket_wave(float time) {
    return time < 0.25f ? 0.05f * sinf(TAU * 4400 * time) * powf(sinf(TAU * 12 * time), 2) : 0;
}

// A sound of PCM. An effect from a bank would come from fsbplay_bank_decode.
static FsbplaySound *make_sound(float (*wave)(float), float seconds, FsbplayDefaults defaults) {
    static float samples[RATE];
    size_t count = seconds * RATE;
    for (size_t n = 0; n < count; n++) samples[n] = wave((float)n / RATE);
    FsbplaySound *sound;
    defaults.size = sizeof defaults;
    check(fsbplay_sound_from_samples(samples, count, 1, RATE, &sound));
    check(fsbplay_sound_set_defaults(sound, &defaults));
    return sound;
}

static FsbplayDefaults looping(float nearest, float farthest, FsbplayRolloff rolloff) {
    return (FsbplayDefaults){
        .has_passes = true, .passes = FSBPLAY_FOREVER, .has_rolloff = true, .rolloff = rolloff,
        .has_distances = true, .nearest = nearest, .farthest = farthest,
    };
}

// Endless wind, made as it plays. A loader thread calls this.
static size_t blow_wind(void *seed, float *samples, size_t count) {
    for (size_t n = 0; n < count; n++) samples[n] = 0.02f * noise(seed);
    return count;
}

// An effect of our own, on the audio thread: it overdrives the car.
static void overdrive(void *user, float *samples, size_t frames, size_t channels) {
    (void)user;
    for (size_t n = 0; n < frames * channels; n++) samples[n] = tanhf(4 * samples[n]) / 4;
}

// ---- Setting up ----

static void fill(void *user, Uint8 *stream, int bytes) {
    Game *game = user;
    fsbplay_renderer_render(game->renderer, (float *)stream, bytes / (sizeof(float) * CHANNELS));
    // SDL does not tell its latency. Two buffers is a fair guess.
    fsbplay_renderer_report(game->renderer, 2.0 * BUFFER_FRAMES / RATE);
}

static void make_mix(Game *game) {
    FsbplayConfig config = {.size = sizeof config, .rate = RATE, .speakers = CHANNELS};
    check(fsbplay_engine_new(&config, &game->engine, &game->renderer));
    check(fsbplay_engine_set_real_voices(game->engine, REAL_VOICES));
    check(fsbplay_engine_set_space(game->engine, 1, 1, 0.8f, false));
    check(fsbplay_engine_master(game->engine, &game->master));
    check(fsbplay_group_child(game->master, &game->menu));
    check(fsbplay_group_child(game->master, &game->world));
    check(fsbplay_group_child(game->world, &game->music));
    check(fsbplay_group_child(game->world, &game->effects));
    check(fsbplay_group_set_volume(game->music, 0.6f));
    check(fsbplay_group_set_limiter(game->master, 0.9f));
    check(fsbplay_group_monitor(game->master, &game->monitor));
}

static FsbplayPlay *play_in(FsbplayGroup *group) {
    FsbplayPlay *play;
    check(fsbplay_play_new(&play));
    check(fsbplay_play_set_group(play, group));
    return play;
}

// Plays `sound`, and frees `play`.
static FsbplayVoice start(Game *game, FsbplaySound *sound, FsbplayPlay *play) {
    FsbplayVoice voice;
    check(fsbplay_engine_play(game->engine, sound, play, &voice));
    fsbplay_play_free(play);
    return voice;
}

static FsbplayPlay *placed(FsbplayGroup *group, float x, float z, uint64_t kind) {
    FsbplayPlay *play = play_in(group);
    check(fsbplay_play_set_position(play, (FsbplayVector){x, 0, z}));
    check(fsbplay_play_set_user_data(play, kind));
    return play;
}

static void start_song(Game *game, const char *path) {
    FsbplayBank *bank;
    FsbplaySound *song;
    FsbplayPlay *play;
    FsbplaySoundInfo about = {.size = sizeof about};
    FsbplayVoiceInfo voice = {.size = sizeof voice};
    check(fsbplay_bank_open(path, NULL, &bank));
    check(fsbplay_bank_game_sound(bank, &song));
    check(fsbplay_sound_info(song, &about));
    check(fsbplay_play_as_game(song, &play));
    check(fsbplay_play_set_passes(play, FSBPLAY_FOREVER));
    check(fsbplay_play_set_group(play, game->music));
    check(fsbplay_play_set_priority(play, 0));
    game->song = start(game, song, play);
    check(fsbplay_voice_info(game->engine, game->song, &voice));
    game->sections = about.startpoints, game->stems = voice.stems;
    // The last stem is kept for the hall. Until then it is not even decoded.
    if (game->stems > 1) check(fsbplay_voice_set_stem_gain(game->engine, game->song, game->stems - 1, 0));
    fsbplay_sound_free(song), fsbplay_bank_free(bank);
}

// A voice keeps its sound and its group, so their handles can be freed at once.
static void start_world(Game *game) {
    FsbplayGroup *traffic;
    FsbplaySound *sound = make_sound(motor_wave, 1, looping(3, 500, FSBPLAY_ROLLOFF_INVERSE));
    check(fsbplay_group_child(game->effects, &traffic));
    check(fsbplay_group_set_callback(traffic, overdrive, NULL, NULL));
    game->car = start(game, sound, placed(traffic, game->car_x, ROAD_Z, CAR));
    fsbplay_sound_free(sound), fsbplay_group_free(traffic);

    sound = make_sound(siren_wave, 1, looping(2, 500, FSBPLAY_ROLLOFF_INVERSE));
    FsbplayPlay *play = placed(game->effects, 0, 20, LOUDSPEAKER);
    check(fsbplay_play_set_cone(play, 40, 120, 0.1f, (FsbplayVector){0, 0, -1}));
    check(fsbplay_play_set_highpass(play, 400));
    start(game, sound, play);
    fsbplay_sound_free(sound);

    // Far more than can be real. Only the nearest are mixed.
    uint32_t seed = 7;
    sound = make_sound(cricket_wave, 1, looping(1, 20, FSBPLAY_ROLLOFF_LINEAR));
    for (int n = 0; n < CRICKETS; n++) {
        float x = 38 * noise(&seed), z = -17 + 6 * noise(&seed);
        play = placed(game->effects, x, z, CRICKET);
        check(fsbplay_play_set_seek_time(play, 0.45 + 0.45 * noise(&seed)));
        check(fsbplay_play_set_pitch(play, 0.9f + 0.1f * noise(&seed)));
        check(fsbplay_play_set_volume(play, 0.3f));
        start(game, sound, play);
    }
    fsbplay_sound_free(sound);

    static uint32_t wind_seed = 3;
    check(fsbplay_sound_from_callback(2, RATE, 0.2, blow_wind, NULL, &wind_seed, &sound));
    play = play_in(game->effects);
    check(fsbplay_play_set_lowpass(play, 700));
    start(game, sound, play);
    fsbplay_sound_free(sound);

    game->clap = make_sound(clap_wave, 0.15f, (FsbplayDefaults){.max_instances = 4});
    game->beep = make_sound(beep_wave, 0.15f, (FsbplayDefaults){.has_priority = true, .priority = 0});
}

// ---- Playing ----

// Claps twice, in front of the player's face. The second is on the group's clock, so a pause in
// between does not change the rhythm.
static void clap(Game *game) {
    uint64_t now;
    check(fsbplay_group_now(game->effects, &now));
    for (int n = 0; n < 2; n++) {
        FsbplayPlay *play = placed(game->effects, 0, 0.5f, UNSEEN);
        check(fsbplay_play_set_head_relative(play));
        check(fsbplay_play_set_at_group_frame(play, now + 2 * BUFFER_FRAMES + n * RATE / 5));
        start(game, game->clap, play);
    }
    say(game, "clap");
}

static void press(Game *game, SDL_Scancode key) {
    if (key == SDL_SCANCODE_P) {
        game->is_paused = !game->is_paused;
        check(game->is_paused ? fsbplay_group_pause(game->world) : fsbplay_group_resume(game->world));
        start(game, game->beep, play_in(game->menu));
        say(game, game->is_paused ? "pause" : "resume");
    } else if (key == SDL_SCANCODE_M) {
        check(fsbplay_group_set_muted(game->music, game->is_muted = !game->is_muted));
        say(game, game->is_muted ? "mute" : "unmute");
    } else if (key == SDL_SCANCODE_SPACE && !game->is_paused) {
        clap(game);
    } else if (key == SDL_SCANCODE_TAB && game->sections > 0) {
        size_t next = (game->section + 2) % game->sections;
        check(fsbplay_voice_jump(game->engine, game->song, FSBPLAY_POSITION_STARTPOINT, next,
                                 FSBPLAY_AT_NEXT_STARTPOINT));
    }
}

static bool is_in(SDL_FRect area, FsbplayVector at) {
    return at.x >= area.x && at.x < area.x + area.w && at.z >= area.y && at.z < area.y + area.h;
}

static void follow_the_player(Game *game) {
    if (game->is_underwater != is_in(POOL, game->player)) {
        bool is_under = game->is_underwater = !game->is_underwater;
        check(fsbplay_group_set_lowpass(game->world, is_under ? 400 : 0));
        check(fsbplay_group_set_pitch(game->effects, is_under ? 0.8f : 1));
        say(game, is_under ? "dive" : "surface");
    }
    if (game->is_indoors != is_in(HALL, game->player)) {
        bool is_inside = game->is_indoors = !game->is_indoors;
        check(fsbplay_group_set_reverb(game->effects, is_inside ? 0.8f : 0, 2.5f));
        if (game->stems > 1) check(fsbplay_voice_fade_stem(game->engine, game->song, game->stems - 1, is_inside, 1));
        say(game, is_inside ? "indoors" : "outdoors");
    }
}

static void move(Game *game, const Uint8 *keys, float seconds) {
    FsbplayVector walk = {
        WALK_SPEED * (keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT]), 0,
        WALK_SPEED * (keys[SDL_SCANCODE_UP] - keys[SDL_SCANCODE_DOWN]),
    };
    game->player.x = SDL_clamp(game->player.x + walk.x * seconds, -39, 39);
    game->player.z = SDL_clamp(game->player.z + walk.z * seconds, -24, 24);
    FsbplayVector forward = {0, 0, 1}, up = {0, 1, 0};
    check(fsbplay_engine_set_listener(game->engine, game->player, forward, up));
    check(fsbplay_engine_set_listener_velocity(game->engine, walk));

    game->car_x = fmodf(game->car_x + 100 + CAR_SPEED * seconds, 200) - 100;
    check(fsbplay_voice_set_position(game->engine, game->car, (FsbplayVector){game->car_x, 0, ROAD_Z}));
    check(fsbplay_voice_set_velocity(game->engine, game->car, (FsbplayVector){CAR_SPEED, 0, 0}));
    follow_the_player(game);
}

static void take_events(Game *game) {
    FsbplayEvent event = {.size = sizeof event};
    do {
        check(fsbplay_engine_next_heard_event(game->engine, &event));
        if (event.kind == FSBPLAY_EVENT_KIND_STARTPOINT) {
            game->section = event.startpoint;
            printf("%" PRIu64 " section %zu\n", event.frame, event.startpoint);
        }
        if (event.reason == FSBPLAY_END_REASON_FAILED) die(event.text);
    } while (event.kind != FSBPLAY_EVENT_KIND_NONE);
}

// ---- Drawing ----

static void paint(SDL_Renderer *screen, uint32_t colour, SDL_FRect pixels) {
    SDL_SetRenderDrawColor(screen, colour >> 16 & 255, colour >> 8 & 255, colour & 255, 255);
    SDL_RenderFillRectF(screen, &pixels);
}

static void paint_area(SDL_Renderer *screen, uint32_t colour, SDL_FRect area) {
    const float scale = PIXELS_PER_METRE;
    float left = WIDTH / 2 + area.x * scale, top = HEIGHT / 2 - (area.y + area.h) * scale;
    paint(screen, colour, (SDL_FRect){left, top, area.w * scale, area.h * scale});
}

static void paint_thing(SDL_Renderer *screen, uint32_t colour, FsbplayVector at, float size) {
    paint_area(screen, colour, (SDL_FRect){at.x - size / 2, at.z - size / 2, size, size});
}

// The engine is asked where each sound is, so the game keeps no list of them.
static void draw(Game *game, SDL_Renderer *screen) {
    paint(screen, 0x1d2b1f, (SDL_FRect){0, 0, WIDTH, HEIGHT});
    paint_area(screen, 0x24527a, POOL);
    paint_area(screen, 0x6b5644, HALL);
    paint_area(screen, 0x3a3d42, (SDL_FRect){-40, ROAD_Z - 2, 80, 4});

    FsbplayVoice voices[256];
    size_t count;
    check(fsbplay_engine_voices(game->engine, voices, SDL_arraysize(voices), &count));
    for (size_t n = 0; n < SDL_min(count, SDL_arraysize(voices)); n++) {
        FsbplayVoiceInfo voice = {.size = sizeof voice};
        // A voice may end at any moment, and then this fails.
        if (fsbplay_voice_info(game->engine, voices[n], &voice) || voice.user_data == UNSEEN) continue;
        uint32_t colour = voice.is_virtual ? 0x4a5a4c : 0xf2c94c;
        paint_thing(screen, colour, voice.position, voice.user_data == CRICKET ? 0.4f : 2);
    }
    paint_thing(screen, 0xffffff, game->player, 1.2f);

    float bins[BINS];
    check(fsbplay_monitor_spectrum(game->monitor, 0, bins, BINS));
    for (int n = 0; n < BINS / 4; n++) {
        float height = fmaxf(1, 80 + 20 * log10f(bins[n] + 1e-9f));
        paint(screen, 0x7fd1b9, (SDL_FRect){10 + 4 * n, 90 - height, 3, height});
    }
    for (int bar = 0; game->is_paused && bar < 2; bar++) {
        paint(screen, 0xffffff, (SDL_FRect){WIDTH / 2 - 35 + 45 * bar, HEIGHT / 2 - 110, 25, 80});
    }
    SDL_RenderPresent(screen);
}

// ---- The keys of --autoplay: each is held from `start` to `end`, in seconds ----

static const struct { float start, end; SDL_Scancode key; } SCRIPT[] = {
    {0.5f, 0.6f, SDL_SCANCODE_TAB},   {1.0f, 2.0f, SDL_SCANCODE_LEFT}, {3.0f, 5.0f, SDL_SCANCODE_RIGHT},
    {5.5f, 5.6f, SDL_SCANCODE_SPACE}, {6.5f, 6.6f, SDL_SCANCODE_P},    {8.0f, 8.1f, SDL_SCANCODE_P},
    {9.0f, 9.1f, SDL_SCANCODE_ESCAPE},
};

// Holds the keys that are due, and presses each once.
static void autoplay(Uint8 *keys, float from, float until) {
    memset(keys, 0, SDL_NUM_SCANCODES);
    for (size_t n = 0; n < SDL_arraysize(SCRIPT); n++) {
        keys[SCRIPT[n].key] |= SCRIPT[n].start <= until && from < SCRIPT[n].end;
        SDL_Event event = {.key = {.type = SDL_KEYDOWN, .keysym.scancode = SCRIPT[n].key}};
        if (from < SCRIPT[n].start && SCRIPT[n].start <= until) SDL_PushEvent(&event);
    }
}

// Takes the keys that were pressed, and returns whether the game goes on.
static bool take_keys(Game *game) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        SDL_Scancode key = event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.scancode : 0;
        if (event.type == SDL_QUIT || key == SDL_SCANCODE_ESCAPE) return false;
        press(game, key);
    }
    return true;
}

int main(int argc, char **argv) {
    bool is_autoplay = argc == 3 && !strcmp(argv[2], "--autoplay");
    if (argc != 2 && !is_autoplay) die("usage: scene BANK [--autoplay]");
    SDL_Window *window;
    SDL_Renderer *screen;
    if (SDL_Init(SDL_INIT_AUDIO | SDL_INIT_VIDEO)) die(SDL_GetError());
    if (SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &screen)) die(SDL_GetError());
    SDL_SetWindowTitle(window, "arrows: walk   space: clap   tab: next section   P: pause   M: mute music");

    Game game = {.car_x = -60};
    make_mix(&game);
    start_song(&game, argv[1]);
    start_world(&game);
    SDL_AudioSpec wanted = {
        .freq = RATE, .format = AUDIO_F32SYS, .channels = CHANNELS, .samples = BUFFER_FRAMES,
        .callback = fill, .userdata = &game,
    };
    SDL_AudioDeviceID device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (!device) die(SDL_GetError());
    SDL_PauseAudioDevice(device, 0);

    // The engine's clock is the game's clock too.
    Uint8 scripted_keys[SDL_NUM_SCANCODES];
    for (double time = 0; take_keys(&game); SDL_Delay(16)) {
        double last = time;
        time = (double)engine_now(&game) / RATE;
        if (is_autoplay) autoplay(scripted_keys, last, time);
        if (!game.is_paused) move(&game, is_autoplay ? scripted_keys : SDL_GetKeyboardState(NULL), time - last);
        take_events(&game);
        draw(&game, screen);
    }
    FsbplayEngineInfo info = {.size = sizeof info};
    check(fsbplay_engine_info(game.engine, &info));
    printf("%" PRIu64 " quit with %zu voices, %zu of them real\n", info.now, info.voices, info.real_voices);

    // The callback must stop before its renderer goes.
    SDL_CloseAudioDevice(device);
    fsbplay_renderer_free(game.renderer);
    fsbplay_monitor_free(game.monitor);
    FsbplayGroup *groups[] = {game.menu, game.effects, game.music, game.world, game.master};
    for (size_t n = 0; n < SDL_arraysize(groups); n++) fsbplay_group_free(groups[n]);
    fsbplay_sound_free(game.clap), fsbplay_sound_free(game.beep);
    fsbplay_engine_free(game.engine);
    SDL_Quit();
    return 0;
}
