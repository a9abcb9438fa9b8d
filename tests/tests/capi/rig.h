// What the C tests share: an engine that is rendered under a watch on the heap.
//
// bank.fsb holds flat.wav: one second at 48 kHz of two stereo stems, at the constant levels 1/4 and
// 1/8, with startpoints at 0, 12000 and 24000 and a loop over 6000..35999. So the mix's last value
// shows the gains in force.

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <fsbplay.h>

#define FAILS(status, call) do { \
    if ((call) != FSBPLAY_STATUS_##status) { \
        fprintf(stderr, "line %d: not %s: %s\n", __LINE__, #status, fsbplay_last_error()); \
        exit(1); \
    } \
} while (0)
#define OK(call) FAILS(OK, call)
#define NEAR(value, expected) assert(fabs((value) - (expected)) < 1e-4)
#define SAID(text) assert(strstr(fsbplay_last_error(), text))

// The linker sends the library's use of the heap through these.
static _Thread_local int heap_calls;
void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
void __real_free(void *);
void *__wrap_malloc(size_t n) { return heap_calls++, __real_malloc(n); }
void *__wrap_calloc(size_t n, size_t m) { return heap_calls++, __real_calloc(n, m); }
void *__wrap_realloc(void *p, size_t n) { return heap_calls++, __real_realloc(p, n); }
void __wrap_free(void *p) { heap_calls++, __real_free(p); }

static FsbplayBank *bank;
static FsbplaySound *sound;
static FsbplayEngine *engine;
static FsbplayRenderer *renderer;
static FsbplayPlay *play;
static FsbplayVoice voice;
static float left, right;

// Renders, without the heap, and keeps the last frame.
static void run(size_t frames) {
    static float block[2 * 48000];
    OK(fsbplay_renderer_prepare(renderer, frames));
    heap_calls = 0;
    OK(fsbplay_renderer_render(renderer, block, frames));
    OK(fsbplay_renderer_report(renderer, 0));
    assert(heap_calls == 0);
    left = block[2 * frames - 2], right = block[2 * frames - 1];
}

#define HEAR(level) do { run(2400); NEAR(left, level); } while (0)

static FsbplayEvent next(FsbplayEventKind kind) {
    FsbplayEvent event = {.size = sizeof event};
    do {
        OK(fsbplay_engine_next_event(engine, &event));
        assert(event.kind != FSBPLAY_EVENT_KIND_NONE);
    } while (event.kind != kind);
    return event;
}

// A new engine on frame 0, and new options that play both stems.
static void reset(void) {
    fsbplay_engine_free(engine);
    fsbplay_renderer_free(renderer);
    fsbplay_play_free(play);
    FsbplayConfig config = {.size = sizeof config, .voices = 2};
    OK(fsbplay_engine_new(&config, &engine, &renderer));
    OK(fsbplay_play_new(&play));
    OK(fsbplay_play_set_layout(play, FSBPLAY_LAYOUT_STEMS));
}

static void start(void) { OK(fsbplay_engine_play(engine, sound, play, &voice)); }
