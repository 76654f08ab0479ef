/* Serves requests on standard input until it closes.
 *
 * The probe is the container's first process. The kernel therefore drops every signal sent to it from
 * inside, and the container ends when the engine goes away. */
#include "probe.h"
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static void op_hello(Call *call) {
  if (!open_screen()) return refuse(call, "the screen server did not start");
  remember_keyboard();
}

static const struct {
  const char *name;
  void (*run)(Call *);
} operations[] = {
    {"hello", op_hello}, {"screen", op_screen}, {"windows", op_windows}, {"input", op_input},
    {"settle", op_settle}, {"tree", op_tree},   {"read", op_read},       {"write", op_write},
    {"folder", op_folder}, {"list", op_list},   {"run", op_run},         {"spawn", op_spawn},
    {"reset", op_reset},
};

static void dispatch(Call *call) {
  const char *name = text_field(call, "op");
  for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
    if (strcmp(name, operations[i].name) == 0) return operations[i].run(call);
  refuse(call, "unknown operation \"%s\"", name);
}

static bool send_reply(const Call *call) {
  char *json = cJSON_PrintUnformatted(call->reply);
  uint32_t sizes[2] = {htonl((uint32_t)strlen(json)), htonl((uint32_t)call->output.size)};
  Bytes frame = {0};
  append(&frame, sizes, sizeof sizes);
  append(&frame, json, strlen(json));
  append(&frame, call->output.bytes, call->output.size);
  bool sent = write_all(STDOUT_FILENO, frame.bytes, frame.size);
  free(frame.bytes);
  free(json);
  return sent;
}

static bool serve_one(void) {
  uint32_t sizes[2];
  if (fread(sizes, sizeof sizes, 1, stdin) != 1) return false;
  size_t json_size = ntohl(sizes[0]), input_size = ntohl(sizes[1]);
  uint8_t *frame = malloc(json_size + input_size);
  if (!frame || fread(frame, json_size + input_size, 1, stdin) != 1) return false;

  cJSON *request = cJSON_ParseWithLength((char *)frame, json_size);
  Call call = {request, {frame + json_size, input_size}, cJSON_CreateObject(), {0}};
  reap();
  dispatch(&call);
  bool sent = send_reply(&call);
  cJSON_Delete(request);
  cJSON_Delete(call.reply);
  free(call.output.bytes);
  free(frame);
  return sent;
}

/* dockerode sends its options for attaching as a body too, which some engines pass on as input. That text
 * holds no zero byte, and the first request starts with one. */
static void skip_to_first_request(void) {
  int byte;
  while ((byte = getchar()) > 0) continue;
  ungetc(byte, stdin);
}

int main(int argc, char **argv) {
  if (argc == 3 && strcmp(argv[1], "relay") == 0) return relay(argv[2]);
  /* Closes the probe's memory and streams to the agent's processes, which share its user. */
  prctl(PR_SET_DUMPABLE, 0);
  protect_probe();
  skip_to_first_request();
  while (serve_one()) continue;
  return 0;
}
