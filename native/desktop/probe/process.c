/* Starts programs as the agent's user. */
#include "probe.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_LIMIT = 1 << 20 };

static void become(char **argv, int output, int report) {
  int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  dup2(nothing, STDIN_FILENO);
  dup2(output < 0 ? nothing : output, STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  setsid();
  const char *home = getenv("HOME");
  if ((home && chdir(home) == 0) || chdir("/") == 0) execvp(argv[0], argv);
  int cause = errno;
  write_all(report, &cause, sizeof cause);
  _exit(127);
}

/* Returns the new process, or -1 after refusing the call. */
static pid_t start(Call *call, int output) {
  const cJSON *words = cJSON_GetObjectItemCaseSensitive(call->request, "argv"), *word;
  char *argv[cJSON_GetArraySize(words) + 1], **next = argv;
  cJSON_ArrayForEach(word, words) *next++ = word->valuestring;
  *next = NULL;

  int report[2], cause = 0;
  if (pipe2(report, O_CLOEXEC) != 0) return refuse(call, "%s", strerror(errno)), -1;
  pid_t child = fork();
  if (child == 0) become(argv, output, report[1]);
  if (child < 0) cause = errno;
  close(report[1]);
  bool failed = child < 0 || read(report[0], &cause, sizeof cause) > 0;
  close(report[0]);
  if (failed) return refuse(call, "cannot start %s: %s", argv[0], strerror(cause)), -1;

  /* When memory runs out, the agent's programs go before the probe and the screen server. */
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/oom_score_adj", child);
  int score = open(path, O_WRONLY | O_CLOEXEC);
  if (score >= 0) write_all(score, "1000", 4), close(score);
  return child;
}

void op_spawn(Call *call) { start(call, -1); }

static bool take_output(Call *call, int fd, int wait_ms) {
  uint8_t buffer[1 << 16];
  struct pollfd source = {fd, POLLIN, 0};
  if (poll(&source, 1, wait_ms) <= 0) return false;
  ssize_t size = read(fd, buffer, sizeof buffer);
  if (size <= 0) return pause_ms(wait_ms > 0), false;
  size_t room = OUTPUT_LIMIT - call->output.size;
  append(&call->output, buffer, (size_t)size < room ? (size_t)size : room);
  return room > 0;
}

/* Waits for the program itself, not for its output to close: it may leave children behind. */
void op_run(Call *call) {
  int output[2], status = 0;
  if (pipe2(output, O_CLOEXEC) != 0) return refuse(call, "%s", strerror(errno));
  pid_t child = start(call, output[1]);
  close(output[1]);
  long limit_ms = number_field(call, "limitMs"), deadline = now_ms() + limit_ms;
  while (child > 0 && waitpid(child, &status, WNOHANG) == 0) {
    take_output(call, output[0], 5);
    if (now_ms() < deadline) continue;
    kill(-child, SIGKILL);
    refuse(call, "the command was still running after %ld ms", limit_ms);
    break;
  }
  while (take_output(call, output[0], 0)) continue;
  close(output[0]);
  cJSON_AddNumberToObject(call->reply, "status", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}
