/* Rust's standard library calls these, and Debian 12's wasi-libc lacks them. They are linked only
 * when that library is compiled from source: rustup's comes with a newer wasi-libc. */
#include <errno.h>
#include <stddef.h>

int pthread_attr_init(void *attributes) { return 0; }
int pthread_attr_setstacksize(void *attributes, size_t bytes) { return 0; }
int pthread_attr_destroy(void *attributes) { return 0; }
int pthread_create(void *thread, const void *attributes, void *start, void *data) { return ENOTSUP; }
int pthread_detach(void *thread) { return ENOTSUP; }
int pthread_join(void *thread, void **result) { return ENOTSUP; }
int chmod(const char *path, unsigned mode) { return errno = ENOSYS, -1; }
int fchmod(int file, unsigned mode) { return errno = ENOSYS, -1; }
char *realpath(const char *path, char *resolved) { return errno = ENOSYS, NULL; }
