/* The SSE2 that minimp3 uses, in WebAssembly's SIMD. Its scalar code rounds differently, so with
 * this a browser decodes the same samples as x86 does. */
#include <wasm_simd128.h>

typedef float __m128 __attribute__((__vector_size__(16), __aligned__(16)));
typedef v128_t __m128i;
typedef void __m64;

#define _mm_loadu_ps(from) ((__m128)wasm_v128_load(from))
#define _mm_storeu_ps(to, a) wasm_v128_store(to, (v128_t)(a))
#define _mm_storel_pi(to, a) wasm_v128_store64_lane(to, (v128_t)(a), 0)
#define _mm_store_ss(to, a) wasm_v128_store32_lane(to, (v128_t)(a), 0)
#define _mm_set1_ps(x) ((__m128)wasm_f32x4_splat(x))
#define _mm_add_ps(a, b) ((a) + (b))
#define _mm_sub_ps(a, b) ((a) - (b))
#define _mm_mul_ps(a, b) ((a) * (b))
/* With the operands swapped, these treat a NaN as SSE does. */
#define _mm_min_ps(a, b) ((__m128)wasm_f32x4_pmin((v128_t)(b), (v128_t)(a)))
#define _mm_max_ps(a, b) ((__m128)wasm_f32x4_pmax((v128_t)(b), (v128_t)(a)))
#define _mm_cvtps_epi32(a) wasm_i32x4_trunc_sat_f32x4(wasm_f32x4_nearest((v128_t)(a)))
#define _mm_packs_epi32(a, b) wasm_i16x8_narrow_i32x4(a, b)
#define _mm_extract_epi16(a, lane) wasm_i16x8_extract_lane(a, lane)

#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))
#define _mm_shuffle_ps(a, b, lanes) \
    __builtin_shufflevector(a, b, (lanes) & 3, (lanes) >> 2 & 3, 4 + ((lanes) >> 4 & 3), 4 + ((lanes) >> 6))
