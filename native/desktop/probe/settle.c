/* Decides when a step is over, by asking the kernel what every process in the desktop is doing.
 *
 * A desktop has settled when no thread wants the processor, no process has run since the last look, and
 * none is asleep on a short timer. Pixels alone mislead: a starved application draws nothing for a long
 * time, and GTK closes a dialog a quarter of a second after Return. */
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

/* A look costs about a millisecond, so a wait for a timer takes fewer. */
enum { LOOK_MS = 8, TIMER_LOOK_MS = 32 };
enum { BUSY_LIMIT_MS = 20000, GRACE_MS = 50, NO_TIMER = -1, TIMER_UNKNOWN = -2 };

typedef struct {
  bool running, timer;
  unsigned long long run_ns;
} Activity;

static bool read_text(const char *path, char *text, size_t size) {
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return false;
  ssize_t length = read(fd, text, size - 1);
  close(fd);
  if (length > 0) text[length] = '\0';
  return length > 0;
}

static bool thread_is_running(const char *stat_path) {
  char text[128];
  const char *name_end = read_text(stat_path, text, sizeof text) ? strrchr(text, ')') : NULL;
  return name_end && (name_end[2] == 'R' || name_end[2] == 'D');
}

/* The thread that was busy at the last look usually still is, which saves most scans. */
static char last_running[64];

static bool process_is_running(int pid) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/task", pid);
  DIR *threads = opendir(path);
  bool running = false;
  for (struct dirent *entry; threads && !running && (entry = readdir(threads));) {
    if (!isdigit(entry->d_name[0])) continue;
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", pid, atoi(entry->d_name));
    if ((running = thread_is_running(path))) strcpy(last_running, path);
  }
  if (threads) closedir(threads);
  return running;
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

/* The time-out of the system call that a process's main thread sleeps in. */
static long timer_ms(int pid) {
  char path[64], text[256];
  long number;
  unsigned long arguments[5];
  snprintf(path, sizeof path, "/proc/%d/syscall", pid);
  if (!read_text(path, text, sizeof text)) return TIMER_UNKNOWN;
  if (sscanf(text, "%ld %lx %lx %lx %lx %lx", &number, arguments, arguments + 1, arguments + 2, arguments + 3,
             arguments + 4) != 6)
    return NO_TIMER;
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

static Activity look(long horizon_ms) {
  Activity activity = {.running = thread_is_running(last_running)};
  if (activity.running) return activity;
  DIR *processes = opendir("/proc");
  for (struct dirent *entry; processes && !activity.running && (entry = readdir(processes));) {
    int pid = atoi(entry->d_name);
    if (pid == 0 || pid == getpid()) continue;
    activity.running = process_is_running(pid);
    char path[64], text[128];
    snprintf(path, sizeof path, "/proc/%d/schedstat", pid);
    if (read_text(path, text, sizeof text)) activity.run_ns += strtoull(text, NULL, 10);
    if (horizon_ms == 0 || activity.timer) continue;
    /* Where the kernel hides timers, waiting out the horizon is slower and as safe. */
    long timer = timer_ms(pid);
    activity.timer = timer == TIMER_UNKNOWN ? is_agents(pid) : timer >= 0 && timer <= horizon_ms;
  }
  if (processes) closedir(processes);
  return activity;
}

/* Timers longer than the horizon are not waited for. One that repeats is given up on when it has drawn
 * nothing for a horizon, or, as an animation, after `patience_ms` of waiting on timers alone. Returns false
 * where the desktop was still at work at the limit. */
bool settle(long horizon_ms, long patience_ms) {
  XSync(display, False);
  Activity last = {.running = true};
  long quiet_ms = 0, waited_ms = 0, gap_ms = 0;
  for (long start = now_ms(); now_ms() - start < BUSY_LIMIT_MS; pause_ms(gap_ms)) {
    reap();
    bool drew = screen_changed();
    Activity now = look(horizon_ms);
    bool still = !drew && !now.running && !last.running && now.run_ns == last.run_ns;
    if (drew) quiet_ms = 0;
    if (still && (!now.timer || quiet_ms > horizon_ms + GRACE_MS || waited_ms > patience_ms)) return true;
    /* Time counts only while nothing waits for the processor, so load cannot end a step early. */
    if (!now.running) quiet_ms += gap_ms, waited_ms += gap_ms;
    gap_ms = still ? TIMER_LOOK_MS : LOOK_MS;
    last = now;
  }
  return false;
}

void op_settle(Call *call) {
  bool settled = settle(number_field(call, "horizonMs"), number_field(call, "patienceMs"));
  cJSON_AddBoolToObject(call->reply, "settled", settled);
}
