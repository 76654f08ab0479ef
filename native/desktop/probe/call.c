/* Small helpers that every operation uses. */
#include "probe.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

const char *text_field(const Call *call, const char *name) {
  const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(call->request, name));
  return text ? text : "";
}

long number_field(const Call *call, const char *name) {
  const cJSON *number = cJSON_GetObjectItemCaseSensitive(call->request, name);
  return cJSON_IsNumber(number) ? (long)number->valuedouble : 0;
}

void refuse(Call *call, const char *format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  cJSON_AddStringToObject(call->reply, "refused", message);
}

void append(Bytes *to, const void *bytes, size_t size) {
  if (size == 0) return;
  to->bytes = realloc(to->bytes, to->size + size);
  if (!to->bytes) abort();
  memcpy(to->bytes + to->size, bytes, size);
  to->size += size;
}

bool write_all(int fd, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written = write(fd, (const uint8_t *)bytes + done, size - done);
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) done += (size_t)written;
  }
  return true;
}

bool read_text(const char *path, char *text, size_t size) {
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return false;
  ssize_t length = read(fd, text, size - 1);
  close(fd);
  if (length > 0) text[length] = '\0';
  return length > 0;
}

long now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void pause_ms(long milliseconds) {
  struct timespec span = {milliseconds / 1000, milliseconds % 1000 * 1000000};
  nanosleep(&span, NULL);
}
