/* Screenshots, and the titles of open windows. Only rows that changed are fetched again. */
#include "probe.h"
#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <X11/extensions/Xdamage.h>
#include <arpa/inet.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { START_LIMIT_MS = 60000, BLOCK = 16, STRIP_ROWS = 32, FILTER_UP = 2 };

Display *display;
static int width, height, damage_event;
static Damage damage;
static int stale_top, stale_bottom;
static uint8_t *pixels; /* red, green and blue, row by row */

/* Windows vanish between two requests all the time, and Xlib's own handler would exit. */
static int ignore_error(Display *source, XErrorEvent *error) {
  (void)source, (void)error;
  return 0;
}

bool open_screen(void) {
  for (long start = now_ms(); !(display = XOpenDisplay(NULL)); pause_ms(10))
    if (now_ms() - start > START_LIMIT_MS) return false;
  XSetErrorHandler(ignore_error);
  width = DisplayWidth(display, 0);
  height = stale_bottom = DisplayHeight(display, 0);
  pixels = calloc((size_t)width * height, 3);
  int damage_error;
  if (!pixels || !XDamageQueryExtension(display, &damage_event, &damage_error)) return false;
  damage = XDamageCreate(display, DefaultRootWindow(display), XDamageReportBoundingBox);
  return true;
}

/* Whether anything was drawn since the last call. */
bool screen_changed(void) {
  bool changed = false;
  while (XPending(display)) {
    XEvent event;
    XNextEvent(display, &event);
    if (event.type != damage_event + XDamageNotify) continue;
    XRectangle area = ((XDamageNotifyEvent *)&event)->area;
    if (area.y < stale_top) stale_top = area.y < 0 ? 0 : area.y;
    if (area.y + area.height > stale_bottom) stale_bottom = area.y + area.height;
    changed = true;
  }
  if (changed) {
    XDamageSubtract(display, damage, None, None);
    XFlush(display);
  }
  return changed;
}

static void fetch_rows(int top, int rows) {
  XImage *image = XGetImage(display, DefaultRootWindow(display), 0, top, width, rows, AllPlanes, ZPixmap);
  if (!image) abort();
  const uint32_t *from = (const uint32_t *)image->data;
  uint8_t *to = pixels + (size_t)top * width * 3;
  for (int i = 0; i < rows * width; i++) {
    to[3 * i] = from[i] >> 16;
    to[3 * i + 1] = from[i] >> 8;
    to[3 * i + 2] = from[i];
  }
  XDestroyImage(image);
}

static void append_thumbnail(Bytes *output) {
  for (int top = 0; top + BLOCK <= height; top += BLOCK) {
    uint8_t line[width / BLOCK];
    for (int column = 0; column < width / BLOCK; column++) {
      unsigned sum = 0;
      for (int y = top; y < top + BLOCK; y++) {
        const uint8_t *pixel = pixels + ((size_t)y * width + column * BLOCK) * 3;
        for (int x = 0; x < BLOCK; x++) sum += pixel[3 * x] + 2 * pixel[3 * x + 1] + pixel[3 * x + 2];
      }
      line[column] = sum / (4 * BLOCK * BLOCK);
    }
    append(output, line, sizeof line);
  }
}

static void append_chunk(Bytes *output, const char type[4], const void *data, size_t size) {
  uint32_t length = htonl((uint32_t)size);
  append(output, &length, 4);
  append(output, type, 4);
  append(output, data, size);
  uint32_t crc = htonl(libdeflate_crc32(0, output->bytes + output->size - size - 4, size + 4));
  append(output, &crc, 4);
}

static void append_png(Bytes *output) {
  static struct libdeflate_compressor *compressor;
  static uint8_t *filtered;
  size_t stride = (size_t)width * 3, size = (stride + 1) * height;
  if (!compressor) compressor = libdeflate_alloc_compressor(1), filtered = malloc(size);
  for (int y = 0; y < height; y++) {
    uint8_t *restrict to = filtered + y * (stride + 1);
    const uint8_t *restrict row = pixels + y * stride;
    *to++ = FILTER_UP;
    if (y == 0) memcpy(to, row, stride);
    else
      for (size_t i = 0; i < stride; i++) to[i] = row[i] - (row - stride)[i];
  }
  size_t bound = libdeflate_zlib_compress_bound(compressor, size);
  uint8_t *packed = malloc(bound);
  size_t packed_size = libdeflate_zlib_compress(compressor, filtered, size, packed, bound);
  const uint8_t header[13] = {0, 0, width >> 8, width & 255, 0, 0, height >> 8, height & 255, 8, 2, 0, 0, 0};
  append(output, "\x89PNG\r\n\x1a\n", 8);
  append_chunk(output, "IHDR", header, sizeof header);
  append_chunk(output, "IDAT", packed, packed_size);
  append_chunk(output, "IEND", NULL, 0);
  free(packed);
}

/* Replies with the thumbnail and then the PNG, or with no bytes where the last ones still hold. */
void op_screen(Call *call) {
  Window root, child;
  int x, y, unused;
  unsigned mask;
  XQueryPointer(display, DefaultRootWindow(display), &root, &child, &x, &y, &unused, &unused, &mask);
  cJSON_AddNumberToObject(call->reply, "x", x);
  cJSON_AddNumberToObject(call->reply, "y", y);
  screen_changed();
  if (stale_bottom > height) stale_bottom = height;
  if (stale_top >= stale_bottom) return;
  for (int top = stale_top; top < stale_bottom; top += STRIP_ROWS)
    fetch_rows(top, stale_bottom - top < STRIP_ROWS ? stale_bottom - top : STRIP_ROWS);
  stale_top = height, stale_bottom = 0;
  append_thumbnail(&call->output);
  append_png(&call->output);
}

static void *property(Window window, const char *name, unsigned long *count) {
  Atom type;
  int format;
  unsigned long rest;
  unsigned char *value = NULL;
  *count = 0;
  XGetWindowProperty(display, window, XInternAtom(display, name, False), 0, 4096, False, AnyPropertyType,
                     &type, &format, count, &rest, &value);
  return value;
}

void op_windows(Call *call) {
  cJSON *titles = cJSON_AddArrayToObject(call->reply, "titles");
  unsigned long count, length;
  Window *windows = property(DefaultRootWindow(display), "_NET_CLIENT_LIST", &count);
  for (unsigned long i = 0; i < count; i++) {
    char *title = property(windows[i], "_NET_WM_NAME", &length);
    if (title) cJSON_AddItemToArray(titles, cJSON_CreateString(title));
    XFree(title);
  }
  XFree(windows);
}
