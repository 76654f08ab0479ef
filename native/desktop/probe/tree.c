/* The showing part of the accessibility tree, read from AT-SPI over D-Bus.
 *
 * Questions are sent without waiting for earlier answers, so a walk costs one round trip for each level
 * and not for each element. The probe never registers as a client: that would make every application
 * cache and announce its whole tree. */
#include "probe.h"
#include <dbus/dbus.h>
#include <stdlib.h>
#include <string.h>

#define ATSPI "org.a11y.atspi."

enum {
  NODE_LIMIT = 4000,
  QUESTION_LIMIT = 8 * NODE_LIMIT,
  WALK_LIMIT_MS = 8000,
  TEXT_LIMIT = 2000,
  LIST_CHILDREN = 300,     /* a table with more is sampled down the screen */
  GRID_CHILDREN = 1000000, /* a table with more is a sheet, and gives only its selected cell */
  SAMPLE_STEP = 14,
};

enum {
  STATE_EDITABLE = 7,
  STATE_ENABLED = 8,
  STATE_SELECTED = 23,
  STATE_SENSITIVE = 24,
  STATE_SHOWING = 25,
  STATE_MANAGES = 31,
};

static const struct {
  int bit;
  const char *name;
} STATE_NAMES[] = {{1, "active"},   {4, "checked"}, {STATE_EDITABLE, "editable"}, {10, "expanded"},
                   {12, "focused"}, {16, "modal"},  {20, "pressed"},              {STATE_SELECTED, "selected"}};

/* These only arrange other elements: their children take their place. */
static const char *const LAYOUT_ROLES[] = {"filler",    "panel",      "scroll pane", "viewport",  "split pane",
                                           "root pane", "scroll bar", "separator",   "layered pane", NULL};
static const char *const TEXT_ROLES[] = {"text", "entry", "spin button", "paragraph", "table cell", NULL};
/* Elements that never have children worth a question. */
static const char *const LEAF_ROLES[] = {"push button", "button",    "toggle button", "menu item", "check menu item",
                                         "check box",   "label",     "radio button",  "icon",      "radio menu item",
                                         "scroll bar",  "separator", "table column header", NULL};

typedef struct Node {
  char *bus, *path, *role, *name, *text;
  uint32_t states;
  int32_t box[4];
  int depth; /* 0 for the registry, 1 for an application, 2 for a window */
  bool in_root_pane;
  struct Node *parent, *first, *last, *next;
} Node;

typedef void (*Handler)(Node *, DBusMessageIter *);

static DBusConnection *connection;
static Node nodes[NODE_LIMIT];
static struct {
  dbus_uint32_t serial;
  Node *node;
  Handler handler;
} questions[QUESTION_LIMIT];
static int node_count, asked, open_questions;

static bool has(const Node *node, int state) { return node->states >> state & 1; }

static bool role_in(const Node *node, const char *const *roles) {
  for (; *roles; roles++)
    if (strcmp(node->role, *roles) == 0) return true;
  return false;
}

/* The arguments are pairs of D-Bus type and pointer, ended by DBUS_TYPE_INVALID. */
static void ask(Node *node, Handler handler, const char *interface, const char *method, int first_type, ...) {
  if (asked == QUESTION_LIMIT) return;
  DBusMessage *message = dbus_message_new_method_call(node->bus, node->path, interface, method);
  va_list arguments;
  va_start(arguments, first_type);
  dbus_message_append_args_valist(message, first_type, arguments);
  va_end(arguments);
  questions[asked].node = node;
  questions[asked].handler = handler;
  if (dbus_connection_send(connection, message, &questions[asked].serial)) asked++, open_questions++;
  dbus_message_unref(message);
}

static void ask_property(Node *node, Handler handler, const char *name) {
  const char *interface = ATSPI "Accessible";
  ask(node, handler, DBUS_INTERFACE_PROPERTIES, "Get", DBUS_TYPE_STRING, &interface, DBUS_TYPE_STRING, &name,
      DBUS_TYPE_INVALID);
}

/* Applications belong to the agent, so no answer is trusted to have its proper type. */
static bool take(DBusMessageIter *from, int type, void *value) {
  if (dbus_message_iter_get_arg_type(from) != type) return false;
  dbus_message_iter_get_basic(from, value);
  dbus_message_iter_next(from);
  return true;
}

static bool enter(DBusMessageIter *from, int type, DBusMessageIter *inside) {
  if (dbus_message_iter_get_arg_type(from) != type) return false;
  dbus_message_iter_recurse(from, inside);
  dbus_message_iter_next(from);
  return true;
}

static char *take_text(DBusMessageIter *from) {
  const char *text;
  if (!take(from, DBUS_TYPE_STRING, &text)) return NULL;
  size_t size = 0;
  for (int characters = 0; text[size]; size++)
    if ((text[size] & 0xc0) != 0x80 && ++characters > TEXT_LIMIT) break;
  return strndup(text, size);
}

static void on_states(Node *node, DBusMessageIter *answer);
static void on_children(Node *node, DBusMessageIter *answer);

static void on_child(Node *parent, DBusMessageIter *answer) {
  DBusMessageIter reference;
  const char *bus, *path;
  if (!enter(answer, DBUS_TYPE_STRUCT, &reference) || !take(&reference, DBUS_TYPE_STRING, &bus) ||
      !take(&reference, DBUS_TYPE_OBJECT_PATH, &path) || !dbus_validate_bus_name(bus, NULL))
    return;
  bool repeated = parent->last && strcmp(parent->last->path, path) == 0 && strcmp(parent->last->bus, bus) == 0;
  if (repeated || node_count == NODE_LIMIT || strcmp(path, "/org/a11y/atspi/null") == 0) return;
  Node *node = &nodes[node_count++];
  *node = (Node){.bus = strdup(bus), .path = strdup(path), .depth = parent->depth + 1, .parent = parent};
  if (parent->last) parent->last->next = node;
  else parent->first = node;
  parent->last = node;
  if (node->depth == 1) ask(node, on_children, ATSPI "Accessible", "GetChildren", DBUS_TYPE_INVALID);
  else ask(node, on_states, ATSPI "Accessible", "GetState", DBUS_TYPE_INVALID);
}

static void on_children(Node *node, DBusMessageIter *answer) {
  DBusMessageIter list;
  if (!enter(answer, DBUS_TYPE_ARRAY, &list)) return;
  while (dbus_message_iter_get_arg_type(&list) == DBUS_TYPE_STRUCT) on_child(node, &list);
}

static void on_child_count(Node *node, DBusMessageIter *answer) {
  DBusMessageIter value;
  int32_t count, first = 0, x = node->box[0] + 60;
  uint32_t on_screen = 0;
  if (!enter(answer, DBUS_TYPE_VARIANT, &value) || !take(&value, DBUS_TYPE_INT32, &count)) return;
  if (count < 0 || count > GRID_CHILDREN)
    ask(node, on_child, ATSPI "Selection", "GetSelectedChild", DBUS_TYPE_INT32, &first, DBUS_TYPE_INVALID);
  else if (count > LIST_CHILDREN)
    for (int32_t y = 0; y < DisplayHeight(display, 0); y += SAMPLE_STEP)
      ask(node, on_child, ATSPI "Component", "GetAccessibleAtPoint", DBUS_TYPE_INT32, &x, DBUS_TYPE_INT32, &y,
          DBUS_TYPE_UINT32, &on_screen, DBUS_TYPE_INVALID);
  else if (count > 0) ask(node, on_children, ATSPI "Accessible", "GetChildren", DBUS_TYPE_INVALID);
}

static void on_name(Node *node, DBusMessageIter *answer) {
  DBusMessageIter value;
  if (!enter(answer, DBUS_TYPE_VARIANT, &value) || !(node->name = take_text(&value))) return;
  /* Some menus pad their labels. Elsewhere a space may be part of a file's name. */
  if (strstr(node->role, "menu"))
    for (char *end = node->name + strlen(node->name); end > node->name && end[-1] == ' ';) *--end = '\0';
}

static void on_text(Node *node, DBusMessageIter *answer) { node->text = take_text(answer); }

static void on_box(Node *node, DBusMessageIter *answer) {
  DBusMessageIter box;
  if (!enter(answer, DBUS_TYPE_STRUCT, &box)) return;
  for (int i = 0; i < 4; i++) take(&box, DBUS_TYPE_INT32, &node->box[i]);
}

static void ask_box(Node *node) {
  uint32_t on_screen = 0;
  ask(node, on_box, ATSPI "Component", "GetExtents", DBUS_TYPE_UINT32, &on_screen, DBUS_TYPE_INVALID);
}

static bool is_root_pane(const Node *node) { return node->role && strcmp(node->role, "root pane") == 0; }

static void on_role(Node *node, DBusMessageIter *answer) {
  if (!(node->role = take_text(answer))) return;
  /* LibreOffice lists its menus a second time, in a menu bar that it does not draw. */
  if (is_root_pane(node->parent) && strcmp(node->role, "menu bar") == 0) return;
  int32_t from = 0, to = -1;
  node->in_root_pane = node->parent->in_root_pane || is_root_pane(node);
  if (is_root_pane(node)) ask_box(node->parent);
  if (node->in_root_pane || !role_in(node, LAYOUT_ROLES)) ask_box(node);
  if (!role_in(node, LAYOUT_ROLES)) ask_property(node, on_name, "Name");
  if (role_in(node, TEXT_ROLES) && (has(node, STATE_EDITABLE) || strcmp(node->role, "table cell") != 0))
    ask(node, on_text, ATSPI "Text", "GetText", DBUS_TYPE_INT32, &from, DBUS_TYPE_INT32, &to, DBUS_TYPE_INVALID);
  bool closed_menu = strcmp(node->role, "menu") == 0 && !has(node, STATE_SELECTED) && node->depth > 3;
  if (closed_menu || role_in(node, LEAF_ROLES)) return;
  if (has(node, STATE_MANAGES) || strcmp(node->role, "table") == 0) ask_property(node, on_child_count, "ChildCount");
  else ask(node, on_children, ATSPI "Accessible", "GetChildren", DBUS_TYPE_INVALID);
}

static void on_states(Node *node, DBusMessageIter *answer) {
  DBusMessageIter words;
  if (enter(answer, DBUS_TYPE_ARRAY, &words) && take(&words, DBUS_TYPE_UINT32, &node->states) &&
      has(node, STATE_SHOWING))
    ask(node, on_role, ATSPI "Accessible", "GetRoleName", DBUS_TYPE_INVALID);
}

static void take_answer(DBusMessage *message) {
  dbus_uint32_t index = dbus_message_get_reply_serial(message) - questions[0].serial;
  if (index >= (dbus_uint32_t)asked || !questions[index].handler) return;
  Handler handler = questions[index].handler;
  questions[index].handler = NULL;
  open_questions--;
  DBusMessageIter answer;
  if (dbus_message_get_type(message) == DBUS_MESSAGE_TYPE_METHOD_RETURN && dbus_message_iter_init(message, &answer))
    handler(questions[index].node, &answer);
}

/* LibreOffice places what it draws itself as if its window had no menu bar, and the GTK widgets among that
 * rightly. Each border shows as an element that fills its parent and yet lies higher or lower. Returns how
 * far too high an element claims to be, given the same for its parent. */
static long misplacement(const Node *node, long of_parent) {
  if (!node->in_root_pane) return 0;
  const int32_t *box = node->box, *outer = node->parent->box;
  long lower = (long)box[1] - outer[1];
  if (box[0] != outer[0] || box[2] != outer[2] || box[3] < outer[3]) return of_parent;
  if (is_root_pane(node) && box[3] == outer[3]) return of_parent - lower;
  return lower == of_parent ? 0 : of_parent;
}

static bool is_listed(const Node *node, const int32_t *box) {
  return node->role && !role_in(node, LAYOUT_ROLES) && box[2] > 0 && box[3] > 0 &&
         box[0] < DisplayWidth(display, 0) && box[1] < DisplayHeight(display, 0) &&
         (long)box[0] + box[2] > 0 && (long)box[1] + box[3] > 0;
}

static void list_nodes(cJSON *list, const Node *node, int parent, long too_high, int *count) {
  too_high = misplacement(node, too_high);
  const int32_t box[4] = {node->box[0], (int32_t)(node->box[1] + too_high), node->box[2], node->box[3]};
  if (is_listed(node, box)) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(list, item);
    cJSON_AddStringToObject(item, "role", node->role);
    cJSON_AddStringToObject(item, "name", node->name ? node->name : "");
    if (node->text) cJSON_AddStringToObject(item, "text", node->text);
    cJSON *states = cJSON_AddArrayToObject(item, "states");
    for (size_t i = 0; i < sizeof STATE_NAMES / sizeof *STATE_NAMES; i++)
      if (has(node, STATE_NAMES[i].bit)) cJSON_AddItemToArray(states, cJSON_CreateString(STATE_NAMES[i].name));
    /* LibreOffice calls its documents enabled, but not sensitive. */
    if (!has(node, STATE_SENSITIVE) && !has(node, STATE_ENABLED))
      cJSON_AddItemToArray(states, cJSON_CreateString("disabled"));
    cJSON_AddItemToObject(item, "box", cJSON_CreateIntArray(box, 4));
    cJSON_AddNumberToObject(item, "parent", parent);
    parent = (*count)++;
  }
  for (const Node *child = node->first; child; child = child->next)
    list_nodes(list, child, parent, too_high, count);
}

void close_tree(void) {
  if (!connection) return;
  dbus_connection_close(connection);
  dbus_connection_unref(connection);
  connection = NULL;
}

static bool open_tree(void) {
  if (connection && dbus_connection_get_is_connected(connection)) return true;
  close_tree();
  connection = dbus_connection_open_private(getenv("AT_SPI_BUS_ADDRESS"), NULL);
  if (connection && !dbus_bus_register(connection, NULL)) close_tree();
  return connection != NULL;
}

/* Whether any process runs, or waits for a processor, or has an answer on its way. */
static bool has_work(void) {
  Activity first = look(0);
  pause_ms(10);
  dbus_connection_read_write(connection, 0);
  return first.running || look(0).running ||
         dbus_connection_get_dispatch_status(connection) == DBUS_DISPATCH_DATA_REMAINS;
}

/* A hung application or a dead bus gives a shorter tree, never an error: the agent may have caused it. */
void op_tree(Call *call) {
  cJSON *list = cJSON_AddArrayToObject(call->reply, "tree");
  if (!open_tree()) return;
  nodes[0] = (Node){.bus = strdup(ATSPI "Registry"), .path = strdup("/org/a11y/atspi/accessible/root")};
  node_count = 1, asked = open_questions = 0;
  ask(nodes, on_children, ATSPI "Accessible", "GetChildren", DBUS_TYPE_INVALID);
  long deadline = now_ms() + WALK_LIMIT_MS;
  while (open_questions > 0 && now_ms() < deadline && dbus_connection_read_write(connection, 100))
    for (DBusMessage *message; (message = dbus_connection_pop_message(connection)); dbus_message_unref(message))
      take_answer(message);

  if (open_questions > 0 && now_ms() >= deadline)
    cJSON_AddStringToObject(call->reply, "silent", has_work() ? "busy" : "idle");
  int count = 0;
  list_nodes(list, nodes, -1, 0, &count);
  for (Node *node = nodes; node < nodes + node_count; node++)
    free(node->bus), free(node->path), free(node->role), free(node->name), free(node->text);
}
