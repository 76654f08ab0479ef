/* Screenshots, and the titles of open windows. Only rows that changed are fetched again. */
#include "probe.h"
#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <X11/extensions/Xdamage.h>
#include <X11/extensions/XTest.h>

enum { START_LIMIT_MS = 60000, FETCHED_STRIPS = 2 };

Display *display;
static int width, height, damage_event;
static Damage damage;
static int stale_top, stale_bottom;

/* Windows vanish between two requests all the time, and Xlib's own handler would exit. */
static int ignore_error(Display *source, XErrorEvent *error) {
  (void)source, (void)error;
  return 0;
}

static int on_lost_screen(Display *source) {
  (void)source;
  give_up(BROKEN("its screen server closed the connection"));
}

bool open_screen(void) {
  for (long start = now_ms(); !(display = XOpenDisplay(NULL)); pause_ms(10))
    if (now_ms() - start > START_LIMIT_MS) return false;
  XSetErrorHandler(ignore_error);
  XSetIOErrorHandler(on_lost_screen);
  /* A program that grabs the server stops every other client. */
  XTestGrabControl(display, True);
  width = DisplayWidth(display, 0);
  height = stale_bottom = DisplayHeight(display, 0);
  int damage_error;
  if (!open_picture(width, height) || !XDamageQueryExtension(display, &damage_event, &damage_error)) return false;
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

/* Returns whether any of their pixels changed. */
static bool fetch_strips(int first, int count) {
  XImage *image = XGetImage(display, DefaultRootWindow(display), 0, first * STRIP_ROWS, width, count * STRIP_ROWS,
                            AllPlanes, ZPixmap);
  if (!image) give_up(BROKEN("its screen was resized"));
  bool changed = false;
  for (int i = 0; i < count; i++) changed |= set_strip(first + i, (uint32_t *)image->data + i * STRIP_ROWS * width);
  XDestroyImage(image);
  return changed;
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
  bool changed = false;
  int end = (stale_bottom + STRIP_ROWS - 1) / STRIP_ROWS;
  for (int first = stale_top / STRIP_ROWS; first < end; first += FETCHED_STRIPS)
    changed |= fetch_strips(first, end - first < FETCHED_STRIPS ? end - first : FETCHED_STRIPS);
  stale_top = height, stale_bottom = 0;
  /* A new session on a recycled container starts with no picture. */
  if (changed || cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(call->request, "whole"))) append_picture(&call->output);
}

static void *property(Window window, const char *name, int wanted_format, unsigned long *count) {
  Atom type;
  int format = 0;
  unsigned long rest;
  unsigned char *value = NULL;
  *count = 0;
  XGetWindowProperty(display, window, XInternAtom(display, name, False), 0, 4096, False, AnyPropertyType,
                     &type, &format, count, &rest, &value);
  if (format != wanted_format) *count = 0;
  return value;
}

void op_windows(Call *call) {
  cJSON *titles = cJSON_AddArrayToObject(call->reply, "titles");
  unsigned long count, length;
  Window *windows = property(DefaultRootWindow(display), "_NET_CLIENT_LIST", 32, &count);
  for (unsigned long i = 0; i < count; i++) {
    char *title = property(windows[i], "_NET_WM_NAME", 8, &length);
    if (title) cJSON_AddItemToArray(titles, cJSON_CreateString(title));
    XFree(title);
  }
  XFree(windows);
}
