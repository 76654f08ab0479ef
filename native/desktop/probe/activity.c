/* Asks the kernel what every process in the desktop is doing. */
#include "../clock/clock.h"
#include "probe.h"
#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NO_TIMER = -1, TIMER_UNKNOWN = -2, THREADS_FIELD = 20, CAUGHT_FIELD = 34 };

typedef struct {
  bool running;
  long threads;
  bool skips; /* the clock library acts in it */
} Stat;

static Stat status_of(const char *stat_path) {
  char text[512];
  const char *field = read_text(stat_path, text, sizeof text) ? strrchr(text, ')') : NULL;
  Stat status = {.running = field && (field[2] == 'R' || field[2] == 'D')};
  for (int number = 3; field && (field = strchr(field + 1, ' ')); number++) {
    if (number == THREADS_FIELD) status.threads = strtol(field, NULL, 10);
    if (number == CAUGHT_FIELD) status.skips = strtoul(field, NULL, 10) >> (CLOCK_SIGNAL - 1) & 1;
  }
  return status;
}

static long timespec_ms(int pid, unsigned long address) {
  if (address == 0) return NO_TIMER;
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/mem", pid);
  struct timespec span;
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  bool known = fd >= 0 && pread(fd, &span, sizeof span, (off_t)address) == sizeof span;
  if (fd >= 0) close(fd);
  return known ? span.tv_sec * 1000 + span.tv_nsec / 1000000 : TIMER_UNKNOWN;
}

/* The time-out of the system call that a thread sleeps in. The clock library's is a `ppoll` with a mask. */
static long timer_ms(int pid, int thread, bool *masked) {
  char path[64], text[256];
  long number;
  unsigned long arguments[5];
  snprintf(path, sizeof path, "/proc/%d/task/%d/syscall", pid, thread);
  if (!read_text(path, text, sizeof text)) return TIMER_UNKNOWN;
  if (sscanf(text, "%ld %lx %lx %lx %lx %lx", &number, arguments, arguments + 1, arguments + 2, arguments + 3,
             arguments + 4) != 6)
    return NO_TIMER;
  *masked = number == SYS_ppoll && arguments[3] != 0;
  switch (number) {
#ifdef SYS_poll
  case SYS_poll: return (int)arguments[2] < 0 ? NO_TIMER : (int)arguments[2];
#endif
  case SYS_ppoll:
  case SYS_clock_nanosleep: return timespec_ms(pid, arguments[2]);
  case SYS_nanosleep: return timespec_ms(pid, arguments[0]);
  case SYS_pselect6: return timespec_ms(pid, arguments[4]);
  default: return NO_TIMER;
  }
}

static bool is_agents(int pid) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/cwd", pid);
  return access(path, F_OK) == 0;
}

static void note_timer(Activity *activity, int pid, int thread, bool skips, long horizon_ms) {
  bool masked = false;
  long timer = timer_ms(pid, thread, &masked);
  /* Where the kernel hides timers, waiting out the horizon is slower and as safe. */
  bool near = timer == TIMER_UNKNOWN ? thread == pid && is_agents(pid) : timer >= 0 && timer <= horizon_ms;
  bool can_skip = skips && masked && timer >= 0 && activity->sleeper_count < MOST_SLEEPERS;
  if (can_skip) activity->sleepers[activity->sleeper_count++] = (Sleeper){pid, thread};
  if (!near) return;
  if (!can_skip) activity->must_wait = true;
  else if (activity->skip_ms == 0 || timer + 1 < activity->skip_ms) activity->skip_ms = timer + 1;
}

/* The thread that was busy at the last look usually still is, which saves most scans. */
static char last_running[64];

static void note_threads(Activity *activity, int pid, bool skips, long horizon_ms) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/task", pid);
  DIR *threads = opendir(path);
  for (struct dirent *entry; threads && !activity->running && (entry = readdir(threads));) {
    if (!isdigit(entry->d_name[0])) continue;
    int thread = atoi(entry->d_name);
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", pid, thread);
    if ((activity->running = status_of(path).running)) strcpy(last_running, path);
    else if (horizon_ms > 0 && (skips || thread == pid)) note_timer(activity, pid, thread, skips, horizon_ms);
  }
  if (threads) closedir(threads);
}

/* Only the main thread counts in a program that we do not know: a browser's others never rest. */
static uint64_t run_ns(int pid, bool skips) {
  clockid_t clock;
  struct timespec time;
  if (skips && clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &time) == 0)
    return time.tv_sec * 1000000000ULL + time.tv_nsec;
  char path[64], text[128];
  snprintf(path, sizeof path, "/proc/%d/schedstat", pid);
  return read_text(path, text, sizeof text) ? strtoull(text, NULL, 10) : 0;
}

Activity look(long horizon_ms) {
  Activity activity = {.running = status_of(last_running).running};
  DIR *processes = activity.running ? NULL : opendir("/proc");
  for (struct dirent *entry; processes && !activity.running && (entry = readdir(processes));) {
    int pid = atoi(entry->d_name);
    if (pid == 0 || pid == getpid()) continue;
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    Stat status = status_of(path);
    note_threads(&activity, pid, status.skips, horizon_ms);
    uint64_t ran = run_ns(pid, status.skips);
    activity.run_ns += ran;
    if (!status.skips && status.threads > 1 && is_agents(pid)) activity.strangers_run_ns += ran;
  }
  if (processes) closedir(processes);
  return activity;
}

bool skip_time(const Activity *activity) {
  int64_t skipped;
  int fd = open(CLOCK_FILE, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  bool done = fd >= 0 && pread(fd, &skipped, sizeof skipped, 0) == sizeof skipped;
  if (done) skipped += activity->skip_ms * 1000000;
  done = done && pwrite(fd, &skipped, sizeof skipped, 0) == sizeof skipped;
  if (fd >= 0) close(fd);
  for (int i = 0; done && i < activity->sleeper_count; i++)
    tgkill(activity->sleepers[i].pid, activity->sleepers[i].thread, CLOCK_SIGNAL);
  return done;
}
