/* Joins standard input and output to the screen server's VNC socket, so that no port is needed. */
#include "probe.h"
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static bool pass(int from, int to) {
  static uint8_t buffer[1 << 16];
  ssize_t size = read(from, buffer, sizeof buffer);
  return size > 0 && write_all(to, buffer, (size_t)size);
}

int relay(const char *socket_path) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "%s", socket_path);
  int server = socket(AF_UNIX, SOCK_STREAM, 0);
  if (connect(server, (struct sockaddr *)&address, sizeof address) != 0) {
    perror(socket_path);
    return 1;
  }
  struct pollfd ends[2] = {{STDIN_FILENO, POLLIN, 0}, {server, POLLIN, 0}};
  while (poll(ends, 2, -1) > 0) {
    if (ends[0].revents && !pass(STDIN_FILENO, server)) break;
    if (ends[1].revents && !pass(server, STDOUT_FILENO)) break;
  }
  return 0;
}
