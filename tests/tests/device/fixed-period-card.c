/* An ALSA card with dmix's default limits: 48 kHz, 32-bit stereo, periods of exactly 1024 frames.
 * It consumes sound in real time, and appends it to fixed.raw in the working directory.
 * fixed_period.rs builds and configures it.
 */
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <sys/timerfd.h>
#include <time.h>

enum { FRAME_BYTES = 8 };

typedef struct {
    snd_pcm_ioplug_t io;
    struct timespec started;
    int running;
    snd_pcm_uframes_t written;
    FILE *recording;
} Card;

static int start(snd_pcm_ioplug_t *io) {
    Card *card = io->private_data;
    card->running = 1;
    return clock_gettime(CLOCK_MONOTONIC, &card->started);
}

static int stop(snd_pcm_ioplug_t *io) {
    Card *card = io->private_data;
    card->running = 0;
    card->written = 0;
    return 0;
}

static snd_pcm_sframes_t frames_played(snd_pcm_ioplug_t *io) {
    Card *card = io->private_data;
    struct timespec now;
    if (!card->running) return 0;
    clock_gettime(CLOCK_MONOTONIC, &now);
    snd_pcm_uframes_t due = (now.tv_sec - card->started.tv_sec + (now.tv_nsec - card->started.tv_nsec) / 1e9) * io->rate;
    return due < card->written ? due : card->written;
}

static snd_pcm_sframes_t take(snd_pcm_ioplug_t *io, const snd_pcm_channel_area_t *areas, snd_pcm_uframes_t offset, snd_pcm_uframes_t frames) {
    Card *card = io->private_data;
    fwrite((char *)areas->addr + offset * FRAME_BYTES, FRAME_BYTES, frames, card->recording);
    fflush(card->recording);
    card->written += frames;
    return frames;
}

static int woken(snd_pcm_ioplug_t *io, struct pollfd *fds, unsigned count, unsigned short *events) {
    uint64_t ticks;
    *events = read(io->poll_fd, &ticks, sizeof ticks) > 0 ? POLLOUT : 0;
    return 0;
}

static const snd_pcm_ioplug_callback_t callbacks = {
    .start = start, .stop = stop, .prepare = stop, .pointer = frames_played, .transfer = take, .poll_revents = woken,
};

SND_PCM_PLUGIN_DEFINE_FUNC(fixed) {
    static const unsigned access[] = {SND_PCM_ACCESS_RW_INTERLEAVED, SND_PCM_ACCESS_MMAP_INTERLEAVED}, format = SND_PCM_FORMAT_S32_LE;
    static const struct itimerspec every_3_ms = {{0, 3000000}, {0, 3000000}};
    Card *card = calloc(1, sizeof *card);
    card->recording = fopen("fixed.raw", "ab");
    card->io = (snd_pcm_ioplug_t){
        .version = SND_PCM_IOPLUG_VERSION, .name = "fixed", .flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA, .callback = &callbacks,
        .private_data = card, .poll_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK), .poll_events = POLLIN,
    };
    timerfd_settime(card->io.poll_fd, 0, &every_3_ms, NULL);
    int error = snd_pcm_ioplug_create(&card->io, name, stream, mode);
    if (error < 0) return error;
    snd_pcm_ioplug_set_param_list(&card->io, SND_PCM_IOPLUG_HW_ACCESS, 2, access);
    snd_pcm_ioplug_set_param_list(&card->io, SND_PCM_IOPLUG_HW_FORMAT, 1, &format);
    snd_pcm_ioplug_set_param_minmax(&card->io, SND_PCM_IOPLUG_HW_CHANNELS, 2, 2);
    snd_pcm_ioplug_set_param_minmax(&card->io, SND_PCM_IOPLUG_HW_RATE, 48000, 48000);
    snd_pcm_ioplug_set_param_minmax(&card->io, SND_PCM_IOPLUG_HW_PERIOD_BYTES, 8192, 8192);
    snd_pcm_ioplug_set_param_minmax(&card->io, SND_PCM_IOPLUG_HW_PERIODS, 2, 16);
    *pcmp = card->io.pcm;
    return 0;
}
SND_PCM_PLUGIN_SYMBOL(fixed);
