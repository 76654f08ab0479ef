/* The probe observes and acts inside a desktop. app/desktop/probe.ts is the other end. */
#pragma once
#include <X11/Xlib.h>
#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
  uint8_t *bytes;
  size_t size;
} Bytes;

/* One request and its reply. Each is a JSON object and a run of bytes. */
typedef struct {
  const cJSON *request;
  Bytes input;
  cJSON *reply;
  Bytes output;
} Call;

extern Display *display;

/* call.c */
const char *text_field(const Call *call, const char *name);
long number_field(const Call *call, const char *name);
void refuse(Call *call, const char *format, ...) __attribute__((format(printf, 2, 3)));
void append(Bytes *to, const void *bytes, size_t size);
bool write_all(int fd, const void *bytes, size_t size);
bool read_text(const char *path, char *text, size_t size);
long now_ms(void);
void pause_ms(long milliseconds);

/* health.c */
#define BROKEN(why) "{\"broken\":\"" why "\"}"
void give_up(const char *json) __attribute__((noreturn));
void protect_probe(void);
void reap(void);
void forget_crashes(void);
void add_health(cJSON *reply);

/* png.c */
enum { STRIP_ROWS = 16 };
bool open_picture(int columns, int rows);
bool set_strip(int index, const uint32_t *pixels); /* returns whether it changed */
void append_picture(Bytes *output);

/* screen.c */
bool open_screen(void);
bool screen_changed(void);
void op_screen(Call *call);
void op_windows(Call *call);

/* input.c */
void remember_keyboard(void);
bool reset_input(void);
void op_input(Call *call);

/* activity.c */
enum { MOST_SLEEPERS = 32 };
typedef struct {
  int pid, thread;
} Sleeper;
typedef struct {
  bool running;
  uint64_t run_ns;
  uint64_t strangers_run_ns; /* of the agent's programs that have several threads and skip no time */
  bool must_wait;            /* for a timer within the horizon that cannot be skipped */
  long skip_ms;              /* until the first of those that can, or 0 */
  Sleeper sleepers[MOST_SLEEPERS];
  int sleeper_count;
} Activity;
Activity look(long horizon_ms);
bool skip_time(const Activity *activity);

/* settle.c */
bool settle(long horizon_ms, long patience_ms);
void op_settle(Call *call);

/* tree.c */
void close_tree(void);
void op_tree(Call *call);

/* files.c */
void op_read(Call *call);
void op_write(Call *call);
void op_folder(Call *call);
void op_list(Call *call);

/* process.c */
void op_run(Call *call);
void op_spawn(Call *call);

/* reset.c */
void op_reset(Call *call);

/* relay.c */
int relay(const char *socket_path);
