/* Returns a used container to the state of a new one, or refuses, so that it is thrown away. */
#include "probe.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEPTH_LIMIT = 200, WINDOW_WAIT_MS = 2000, CLIENT_SHIFT = 18 };

static const char *const WRITABLE[] = {"/home", "/tmp", "/dev/mqueue"};
static const char *const SHARED_OBJECTS[] = {"/proc/sysvipc/shm", "/proc/sysvipc/sem", "/proc/sysvipc/msg"};

/* Removes all that the agent's user owns. The screen server's sockets and lock stay. */
static bool wipe(int parent, const char *path, int depth) {
  int fd = openat(parent, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (fd < 0) return errno == ENOENT;
  DIR *folder = fdopendir(fd);
  bool clean = folder && depth < DEPTH_LIMIT;
  for (struct dirent *child; clean && (child = readdir(folder));) {
    const char *name = child->d_name;
    struct stat info;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) continue;
    if (!(clean = fstatat(fd, name, &info, AT_SYMLINK_NOFOLLOW) == 0)) break;
    bool ours = info.st_uid == getuid(), is_folder = S_ISDIR(info.st_mode);
    if (is_folder && ours) fchmodat(fd, name, 0700, 0);
    if (is_folder) clean = wipe(fd, name, depth + 1);
    if (clean && ours) clean = unlinkat(fd, name, is_folder ? AT_REMOVEDIR : 0) == 0;
  }
  if (folder) closedir(folder);
  return clean;
}

static bool lists_nothing(const char *table) {
  FILE *file = fopen(table, "re");
  if (!file) return errno == ENOENT;
  int lines = 0;
  for (int character; (character = getc(file)) != EOF;) lines += character == '\n';
  fclose(file);
  return lines <= 1;
}

/* A window goes with its program, and takes the clipboard along. One that stays was made to outlive it. */
static bool windows_are_gone(void) {
  for (long start = now_ms(); now_ms() - start < WINDOW_WAIT_MS; pause_ms(2)) {
    Window root, parent, *children;
    unsigned count;
    if (!XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count)) return false;
    /* The server keeps a window of its own for the clipboard. Its ids have the root's high bits. */
    unsigned left = 0;
    for (unsigned i = 0; i < count; i++) left += children[i] >> CLIENT_SHIFT != root >> CLIENT_SHIFT;
    XFree(children);
    if (left == 0) return true;
  }
  return false;
}

static void clear_root_window(void) {
  Window root = DefaultRootWindow(display);
  Atom keyboard_rules = XInternAtom(display, "_XKB_RULES_NAMES", False);
  int count;
  Atom *properties = XListProperties(display, root, &count);
  for (int i = 0; i < count; i++)
    if (properties[i] != keyboard_rules) XDeleteProperty(display, root, properties[i]);
  XFree(properties);
  XSetWindowBackground(display, root, BlackPixel(display, 0));
  XClearWindow(display, root);
  XSetInputFocus(display, PointerRoot, RevertToPointerRoot, CurrentTime);
}

void op_reset(Call *call) {
  close_tree();
  /* This reaches every process of the agent's user but the probe, and so not the screen server. */
  kill(-1, SIGKILL);
  while (wait(NULL) > 0) continue;
  forget_crashes();
  for (size_t i = 0; i < sizeof WRITABLE / sizeof *WRITABLE; i++)
    if (!wipe(AT_FDCWD, WRITABLE[i], 0)) return refuse(call, "%s could not be emptied", WRITABLE[i]);
  if (!windows_are_gone()) return refuse(call, "a window outlived its program");
  clear_root_window();
  if (!reset_input()) return refuse(call, "the keyboard layout was changed");
  for (size_t i = 0; i < sizeof SHARED_OBJECTS / sizeof *SHARED_OBJECTS; i++)
    if (!lists_nothing(SHARED_OBJECTS[i])) return refuse(call, "%s is not empty", SHARED_OBJECTS[i]);
}
