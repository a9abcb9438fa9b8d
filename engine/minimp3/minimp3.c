/* Compiles minimp3 under names of our own. A game may link its own minimp3, and with the usual
 * names the linker would give us that one. If it was built for floats, it would overrun our buffers.
 *
 * minimp3.h is an unchanged copy of https://github.com/lieff/minimp3, from minimp3-sys 0.6.0. */
#define mp3dec_init fsbplay_minimp3_init
#define mp3dec_decode_frame fsbplay_minimp3_decode_frame

/* A game's CFLAGS reach this file too. */
#undef MINIMP3_FLOAT_OUTPUT
#undef MINIMP3_ONLY_MP3

/* Takes the SSE2 code, through wasm/immintrin.h or neon/immintrin.h. The system's headers must not
 * see the pretence. */
#if defined(__wasm_simd128__) || (defined(__aarch64__) && !defined(_MSC_VER))
#ifdef __aarch64__
#include <arm_neon.h>
#endif
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define __x86_64__
#define __SSE2__
#endif

#define MINIMP3_IMPLEMENTATION
#include "minimp3.h"
