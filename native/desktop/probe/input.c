/* Mouse and keyboard events, through XTEST. */
#include "probe.h"
#include <X11/XKBlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>
#include <string.h>

/* A character that no key has is put on a borrowed key. These codes hold media keys only. */
enum { FIRST_BORROWED = 208, LAST_BORROWED = 255, BUTTONS = 9, UNICODE_KEYSYM = 0x01000000 };

static int first_code, codes, columns;
static KeySym *original;
static KeySym borrowed[LAST_BORROWED + 1];
static int next_borrowed = FIRST_BORROWED;

void remember_keyboard(void) {
  int last_code;
  XDisplayKeycodes(display, &first_code, &last_code);
  codes = last_code - first_code + 1;
  original = XGetKeyboardMapping(display, first_code, codes, &columns);
}

static int borrow_key(KeySym symbol) {
  for (int code = FIRST_BORROWED; code <= LAST_BORROWED; code++)
    if (borrowed[code] == symbol) return code;
  if (next_borrowed > LAST_BORROWED) {
    /* Applications look a key up when they reach its event, so they must catch up before it changes. */
    settle(0, 0);
    memset(borrowed, 0, sizeof borrowed);
    next_borrowed = FIRST_BORROWED;
  }
  KeySym both_levels[2] = {symbol, symbol};
  XChangeKeyboardMapping(display, next_borrowed, 2, both_levels, 1);
  borrowed[next_borrowed] = symbol;
  return next_borrowed++;
}

static int find_key(KeySym symbol, bool *shifted) {
  for (int level = 0; level < 2; level++)
    for (int code = first_code; code < FIRST_BORROWED; code++)
      if (original[(code - first_code) * columns + level] == symbol) return *shifted = level, code;
  *shifted = false;
  return borrow_key(symbol);
}

static void send_key(KeySym symbol, bool down) {
  bool shifted, unused;
  int code = find_key(symbol, &shifted), shift = find_key(XK_Shift_L, &unused);
  if (shifted && down) XTestFakeKeyEvent(display, shift, True, CurrentTime);
  XTestFakeKeyEvent(display, code, down, CurrentTime);
  if (shifted && !down) XTestFakeKeyEvent(display, shift, False, CurrentTime);
}

/* A key is an X key name or a Unicode code point. */
static KeySym symbol_of(const cJSON *key) {
  if (cJSON_IsString(key)) return XStringToKeysym(key->valuestring);
  return key->valueint < 0x100 ? (KeySym)key->valueint : (KeySym)(UNICODE_KEYSYM | key->valueint);
}

static bool is(const cJSON *event, const char *kind) { return strcmp(event->child->valuestring, kind) == 0; }

static void send_event(const cJSON *event) {
  const cJSON *first = event->child->next, *second = first ? first->next : NULL;
  if (is(event, "move")) XTestFakeMotionEvent(display, 0, first->valueint, second->valueint, CurrentTime);
  else if (is(event, "button")) XTestFakeButtonEvent(display, first->valueint, cJSON_IsTrue(second), CurrentTime);
  else if (is(event, "key")) send_key(symbol_of(first), cJSON_IsTrue(second));
  else if (is(event, "caps-off")) XkbLockModifiers(display, XkbUseCoreKbd, LockMask, 0);
  else if (is(event, "catch-up")) settle(0, 0);
  else if (is(event, "pause")) XSync(display, False), pause_ms(first->valueint);
}

/* Sends all of the events or, where one names an unknown key, none. */
void op_input(Call *call) {
  const cJSON *events = cJSON_GetObjectItemCaseSensitive(call->request, "events"), *event;
  cJSON_ArrayForEach(event, events) {
    const cJSON *key = event->child->next;
    if (is(event, "key") && symbol_of(key) == NoSymbol)
      return refuse(call, "there is no key named \"%s\"", cJSON_IsString(key) ? key->valuestring : "");
  }
  cJSON_ArrayForEach(event, events) send_event(event);
  XSync(display, False);
}

static bool keyboard_is_original(void) {
  int found_columns;
  KeySym *found = XGetKeyboardMapping(display, first_code, codes, &found_columns);
  bool same = found != NULL;
  for (int key = 0; same && key < codes; key++)
    same = found[key * found_columns] == original[key * columns] &&
           found[key * found_columns + 1] == original[key * columns + 1];
  XFree(found);
  return same;
}

/* Releases every key and button, and returns whether the keyboard is as it was at the start. */
bool reset_input(void) {
  char down[32];
  XQueryKeymap(display, down);
  for (int code = first_code; code < first_code + codes; code++)
    if (down[code / 8] & 1 << code % 8) XTestFakeKeyEvent(display, code, False, CurrentTime);
  for (int button = 1; button <= BUTTONS; button++) XTestFakeButtonEvent(display, button, False, CurrentTime);
  XkbLockModifiers(display, XkbUseCoreKbd, 0xff, 0);
  XkbLatchModifiers(display, XkbUseCoreKbd, 0xff, 0);
  XkbLockGroup(display, XkbUseCoreKbd, 0);
  XTestFakeMotionEvent(display, 0, DisplayWidth(display, 0) / 2, DisplayHeight(display, 0) / 2, CurrentTime);
  if (borrowed[FIRST_BORROWED] != NoSymbol)
    XChangeKeyboardMapping(display, FIRST_BORROWED, columns, original + (FIRST_BORROWED - first_code) * columns,
                           LAST_BORROWED - FIRST_BORROWED + 1);
  memset(borrowed, 0, sizeof borrowed);
  next_borrowed = FIRST_BORROWED;
  return keyboard_is_original();
}
