/* Lets the probe skip the time that a desktop would spend waiting for timers.
 *
 * It is preloaded into every program, and acts only in those listed here, which keep their timers in GLib's
 * main loop. Their clocks run ahead by all that has been skipped, so a timer fires as it would have, only
 * without the wait. The date that `time` and `CLOCK_REALTIME` give, and the times of files, stay true. */
#include "clock.h"
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static const char *const PROGRAMS[] = {"mousepad", "thunar",  "Thunar",           "soffice.bin",
                                       "openbox",  "xfconfd", "at-spi2-registryd"};
static const int64_t SECOND = 1000000000;

static const volatile int64_t *skipped;

#define REAL(name)                                                                                           \
  ({                                                                                                         \
    static typeof(name) *real;                                                                               \
    real ? real : (real = dlsym(RTLD_NEXT, #name));                                                          \
  })

static void on_signal(int number) { (void)number; }

__attribute__((constructor)) static void start(void) {
  size_t count = sizeof PROGRAMS / sizeof *PROGRAMS, i = 0;
  while (i < count && strcmp(program_invocation_short_name, PROGRAMS[i]) != 0) i++;
  int fd = i < count ? open(CLOCK_FILE, O_RDONLY | O_CLOEXEC) : -1;
  if (fd < 0) return;
  void *page = mmap(NULL, sizeof *skipped, PROT_READ, MAP_SHARED, fd, 0);
  close(fd);
  if (page == MAP_FAILED) return;
  skipped = page;
  /* Blocked everywhere but in `poll`, so that it interrupts nothing else. */
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, CLOCK_SIGNAL);
  sigprocmask(SIG_BLOCK, &only, NULL);
  signal(CLOCK_SIGNAL, on_signal);
}

static struct timespec moved(struct timespec time, int64_t by) {
  int64_t total = time.tv_nsec + by % SECOND + SECOND;
  return (struct timespec){time.tv_sec + by / SECOND + total / SECOND - 1, total % SECOND};
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  int status = REAL(clock_gettime)(clock, time);
  if (status == 0 && skipped && clock == CLOCK_MONOTONIC) *time = moved(*time, *skipped);
  return status;
}

/* LibreOffice times its main loop by this one. */
int gettimeofday(struct timeval *restrict time, void *restrict zone) {
  int status = REAL(gettimeofday)(time, zone);
  if (status != 0 || !skipped) return status;
  struct timespec ahead = moved((struct timespec){time->tv_sec, time->tv_usec * 1000}, *skipped);
  *time = (struct timeval){ahead.tv_sec, ahead.tv_nsec / 1000};
  return 0;
}

/* The kernel knows only the true time. */
int pthread_cond_clockwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex, clockid_t clock,
                           const struct timespec *restrict deadline) {
  struct timespec true_deadline = skipped && clock == CLOCK_MONOTONIC ? moved(*deadline, -*skipped) : *deadline;
  return REAL(pthread_cond_clockwait)(condition, mutex, clock, &true_deadline);
}

int poll(struct pollfd *fds, nfds_t count, int timeout_ms) {
  if (!skipped || timeout_ms <= 0) return REAL(poll)(fds, count, timeout_ms);
  sigset_t mask;
  pthread_sigmask(SIG_SETMASK, NULL, &mask);
  sigdelset(&mask, CLOCK_SIGNAL);
  return ppoll(fds, count, &(struct timespec){timeout_ms / 1000, timeout_ms % 1000 * 1000000L}, &mask);
}
