// render BANK STARTPOINT
//
// Plays a bank once from a startpoint, with the game's choice of tracks and layout, and writes raw
// interleaved stereo floats at the track's rate to the standard output.
//
//   cc -Wall -Werror -Iengine/capi/include engine/capi/examples/render.c -o render
//       target/release/libfsbplay_c.a -lm -lpthread -ldl -lasound

#include <stdio.h>
#include <stdlib.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include <fsbplay.h>

enum { CHANNELS = 2, BLOCK_FRAMES = 4096 };

static bool fail(const char *message) {
    fprintf(stderr, "render: %s\n", message);
    return false;
}

static bool ok(FsbplayStatus status) {
    return status == FSBPLAY_STATUS_OK || fail(fsbplay_last_error());
}

// Writes block after block, up to the frame on which the engine's one voice ends.
static bool write_to_the_end(FsbplayEngine *engine, FsbplayRenderer *renderer) {
    static float block[BLOCK_FRAMES * CHANNELS];
    for (uint64_t first_frame = 0;; first_frame += BLOCK_FRAMES) {
        if (!ok(fsbplay_renderer_prepare(renderer, BLOCK_FRAMES))) return false;
        FsbplayStatus status = fsbplay_renderer_render(renderer, block, BLOCK_FRAMES);
        if (status != FSBPLAY_STATUS_OK) return fail(fsbplay_status_text(status));

        FsbplayEvent event = {.size = sizeof event};
        do {
            if (!ok(fsbplay_engine_next_event(engine, &event))) return false;
        } while (event.kind != FSBPLAY_EVENT_KIND_NONE && event.kind != FSBPLAY_EVENT_KIND_END);

        bool ended = event.kind == FSBPLAY_EVENT_KIND_END;
        size_t frames = ended ? event.frame - first_frame : BLOCK_FRAMES;
        if (fwrite(block, sizeof(float) * CHANNELS, frames, stdout) != frames || fflush(stdout)) {
            return fail("the output could not be written");
        }
        if (ended) return event.reason != FSBPLAY_END_REASON_FAILED || fail(event.text);
    }
}

static bool render(const FsbplaySound *sound, const FsbplayPlay *play) {
    FsbplaySoundInfo info = {.size = sizeof info};
    if (!ok(fsbplay_sound_info(sound, &info))) return false;

    FsbplayConfig config = {.size = sizeof config, .rate = info.rate, .speakers = CHANNELS};
    FsbplayEngine *engine = NULL;
    FsbplayRenderer *renderer = NULL;
    bool done = ok(fsbplay_engine_new(&config, &engine, &renderer))
        && ok(fsbplay_engine_play(engine, sound, play, NULL))
        && write_to_the_end(engine, renderer);
    fsbplay_renderer_free(renderer);
    fsbplay_engine_free(engine);
    return done;
}

int main(int argc, char **argv) {
    char *rest = NULL;
    size_t startpoint = argc == 3 ? strtoul(argv[2], &rest, 10) : 0;
    if (argc != 3 || argv[2][0] < '0' || argv[2][0] > '9' || *rest != '\0') {
        fprintf(stderr, "usage: render BANK STARTPOINT > stereo.f32\n");
        return 2;
    }

#ifdef _WIN32
    // Otherwise each byte 10 is written as a line ending of two bytes.
    _setmode(_fileno(stdout), _O_BINARY);
#endif

    FsbplayBank *bank = NULL;
    FsbplaySound *sound = NULL;
    FsbplayPlay *play = NULL;
    bool done = ok(fsbplay_bank_open(argv[1], NULL, &bank))
        && ok(fsbplay_bank_game_sound(bank, &sound))
        && ok(fsbplay_play_as_game(sound, &play))
        && ok(fsbplay_play_set_startpoint(play, startpoint))
        && ok(fsbplay_play_set_passes(play, FSBPLAY_NO_LOOP))
        && render(sound, play);
    fsbplay_play_free(play);
    fsbplay_sound_free(sound);
    fsbplay_bank_free(bank);
    return done ? 0 : 1;
}
