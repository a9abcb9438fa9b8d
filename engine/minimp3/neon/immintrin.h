/* The SSE2 that minimp3 uses, in NEON. Its own NEON code rounds differently, so with this ARM
 * decodes the same samples as x86 does. minimp3.c includes arm_neon.h. */

typedef float32x4_t __m128;
typedef int16x8_t __m128i;
typedef float __m64;

#define _mm_loadu_ps vld1q_f32
#define _mm_storeu_ps vst1q_f32
#define _mm_storel_pi(to, a) vst1_f32(to, vget_low_f32(a))
#define _mm_store_ss(to, a) vst1q_lane_f32(to, a, 0)
#define _mm_set1_ps vdupq_n_f32
#define _mm_add_ps vaddq_f32
#define _mm_sub_ps vsubq_f32
#define _mm_mul_ps vmulq_f32
/* Given a NaN and a limit, these return the limit, as SSE does. */
#define _mm_min_ps vminnmq_f32
#define _mm_max_ps vmaxnmq_f32
#define _mm_cvtps_epi32 vcvtnq_s32_f32
#define _mm_packs_epi32(a, b) vcombine_s16(vqmovn_s32(a), vqmovn_s32(b))
#define _mm_extract_epi16 vgetq_lane_s16

#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))
#define _mm_shuffle_ps(a, b, lanes) \
    ((float32x4_t){(a)[(lanes) & 3], (a)[(lanes) >> 2 & 3], (b)[(lanes) >> 4 & 3], (b)[(lanes) >> 6]})
