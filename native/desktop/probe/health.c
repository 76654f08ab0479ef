/* What has gone wrong inside the desktop, so that the engine can tell the agent's doing from a fault of its own. */
#include "probe.h"
#include <arpa/inet.h>
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#define CGROUP "/sys/fs/cgroup/"

static bool crashed;

/* The last words of a probe that cannot go on. They stand in for the reply that the engine waits for. */
void give_up(const char *json) {
  uint32_t sizes[2] = {htonl((uint32_t)strlen(json)), 0};
  write_all(STDOUT_FILENO, sizes, sizeof sizes);
  write_all(STDOUT_FILENO, json, strlen(json));
  _exit(1);
}

static void on_own_crash(int number, siginfo_t *origin, void *context) {
  (void)number, (void)context;
  /* With a handler, the kernel no longer drops these signals when another process sends them. */
  if (origin->si_code > 0) give_up(BROKEN("its probe crashed"));
}

/* The probe shares its user with the agent, who could otherwise lower its limits until the kernel killed it. Every
 * program that the probe starts inherits the filter. Where the kernel has no filters, the desktop goes without. */
void protect_probe(void) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(prlimit64), 1, SCMP_A0(SCMP_CMP_MASKED_EQ, UINT32_MAX, 1));
  seccomp_load(filter);
  seccomp_release(filter);
  struct sigaction action = {.sa_sigaction = on_own_crash, .sa_flags = SA_SIGINFO | SA_RESTART};
  sigaction(SIGSEGV, &action, NULL);
}

void reap(void) {
  for (int status; waitpid(-1, &status, WNOHANG) > 0;) {
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    crashed |= number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE || number == SIGABRT;
  }
}

void forget_crashes(void) { crashed = false; }

/* The number that follows `label` in a file of the kernel's, or 0. */
static double figure(const char *path, const char *label) {
  char text[512];
  const char *found = read_text(path, text, sizeof text) ? strstr(text, label) : NULL;
  return found ? strtod(found + strlen(label), NULL) : 0;
}

/* A kill for the whole host's lack of memory does not count. The second line is for version 1 of control groups. */
static bool memory_ran_out(void) {
  return figure(CGROUP "memory.events", "\noom ") > 0 ||
         (figure(CGROUP "memory/memory.oom_control", "\noom_kill ") > 0 &&
          figure(CGROUP "memory/memory.max_usage_in_bytes", "") > 0.95 * figure(CGROUP "memory/memory.limit_in_bytes", ""));
}

static bool is_full(const char *folder) {
  struct statvfs space;
  return statvfs(folder, &space) == 0 && (space.f_bavail == 0 || (space.f_files > 0 && space.f_favail == 0));
}

static const char *exceeded_limit(void) {
  if (memory_ran_out()) return "memory";
  if (figure(CGROUP "pids.events", "max ") > 0 || figure(CGROUP "pids/pids.events", "max ") > 0) return "processes";
  return is_full("/home") || is_full("/tmp") ? "disk" : NULL;
}

static bool has_terminal(void) {
  DIR *terminals = opendir("/dev/pts");
  bool found = false;
  for (struct dirent *entry; terminals && (entry = readdir(terminals));) found |= isdigit(entry->d_name[0]) != 0;
  if (terminals) closedir(terminals);
  return found;
}

void add_health(cJSON *reply) {
  const char *limit = exceeded_limit();
  if (limit) cJSON_AddStringToObject(reply, "exceeded", limit);
  cJSON_AddBoolToObject(reply, "crashed", crashed);
  cJSON_AddBoolToObject(reply, "terminal", has_terminal());
}
