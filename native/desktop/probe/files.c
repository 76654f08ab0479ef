/* Reads, writes and lists files. Evidence is read here, never by a program that the agent could replace. */
#include "probe.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Sparse files cost the agent nothing, so the bytes hashed for one listing are bounded. */
static const off_t HASH_LIMIT = (off_t)1 << 30;

static void absent(Call *call, const char *why) { cJSON_AddStringToObject(call->reply, "absent", why); }

static const char *why_absent(void) {
  if (errno == ENOENT) return "missing";
  return errno == ELOOP || errno == ENOTDIR || errno == ENXIO ? "wrong-type" : "unreadable";
}

/* A link is not followed, and a pipe does not block. */
static int open_plain(int folder, const char *path) {
  return openat(folder, path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

void op_read(Call *call) {
  int fd = open_plain(AT_FDCWD, text_field(call, "path"));
  if (fd < 0) return absent(call, why_absent());
  struct stat info;
  if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode)) return close(fd), absent(call, "wrong-type");
  size_t limit = (size_t)number_field(call, "limit");
  uint8_t buffer[1 << 16];
  for (ssize_t size; call->output.size <= limit && (size = read(fd, buffer, sizeof buffer)) > 0;)
    append(&call->output, buffer, (size_t)size);
  close(fd);
  if (call->output.size > limit) call->output.size = 0, absent(call, "too-large");
}

static void make_parents(const char *path) {
  char parent[PATH_MAX];
  for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
    snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
    mkdir(parent, 0755);
  }
}

void op_write(Call *call) {
  const char *path = text_field(call, "path");
  make_parents(path);
  int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_CLOEXEC, 0644);
  if (fd < 0 || !write_all(fd, call->input.bytes, call->input.size))
    refuse(call, "cannot write %s: %s", path, strerror(errno));
  if (fd >= 0) close(fd);
}

void op_folder(Call *call) {
  const char *path = text_field(call, "path");
  make_parents(path);
  struct stat info;
  if (stat(path, &info) == 0 && S_ISDIR(info.st_mode)) return;
  if (mkdir(path, 0755) != 0) refuse(call, "cannot make %s: %s", path, strerror(errno));
}

typedef struct {
  cJSON *entries;
  const cJSON *skip;
  long entries_left;
  off_t bytes_left;
} Listing;

static bool is_skipped(const Listing *listing, const char *path) {
  const cJSON *skipped;
  cJSON_ArrayForEach(skipped, listing->skip) if (strcmp(skipped->valuestring, path) == 0) return true;
  return false;
}

static void add_hash(cJSON *entry, int fd, off_t size) {
  struct sha256_ctx hash;
  uint8_t buffer[1 << 16], digest[SHA256_DIGEST_SIZE];
  char hex[2 * SHA256_DIGEST_SIZE + 1] = {0};
  sha256_init(&hash);
  off_t done = 0;
  for (ssize_t got; done < size && (got = read(fd, buffer, sizeof buffer)) > 0; done += got)
    sha256_update(&hash, (size_t)got, buffer);
  sha256_digest(&hash, sizeof digest, digest);
  base16_encode_update(hex, sizeof digest, digest);
  cJSON_AddNumberToObject(entry, "size", (double)done);
  cJSON_AddStringToObject(entry, "sha256", hex);
}

static void add_target(cJSON *entry, int folder, const char *name) {
  char target[PATH_MAX] = {0};
  if (readlinkat(folder, name, target, sizeof target - 1) > 0) cJSON_AddStringToObject(entry, "target", target);
}

static bool list_folder(Listing *listing, int fd, const char *prefix);

/* These two return false once the listing is past a limit. */
static bool list_entry(Listing *listing, int folder, const char *name, const char *path) {
  struct stat info;
  bool known = fstatat(folder, name, &info, AT_SYMLINK_NOFOLLOW) == 0;
  if (!known && errno == ENOENT) return true;
  if (--listing->entries_left < 0) return false;
  cJSON *entry = cJSON_CreateObject();
  cJSON_AddItemToArray(listing->entries, entry);
  cJSON_AddStringToObject(entry, "path", path);
  if (known && S_ISLNK(info.st_mode)) add_target(entry, folder, name);
  if (known && !S_ISREG(info.st_mode) && !S_ISDIR(info.st_mode))
    return cJSON_AddStringToObject(entry, "type", S_ISLNK(info.st_mode) ? "link" : "other"), true;
  int fd = known ? open_plain(folder, name) : -1;
  cJSON_AddStringToObject(entry, "type", fd < 0 ? "unreadable" : S_ISDIR(info.st_mode) ? "folder" : "file");
  if (known) cJSON_AddNumberToObject(entry, "mode", info.st_mode & 07777);
  if (fd < 0) return true;
  if (S_ISDIR(info.st_mode)) return list_folder(listing, fd, path);
  if ((listing->bytes_left -= info.st_size) >= 0) add_hash(entry, fd, info.st_size);
  close(fd);
  return listing->bytes_left >= 0;
}

static bool list_folder(Listing *listing, int fd, const char *prefix) {
  DIR *folder = fdopendir(fd);
  if (!folder) return close(fd), false;
  bool within = true;
  for (struct dirent *child; within && (child = readdir(folder));) {
    if (strcmp(child->d_name, ".") == 0 || strcmp(child->d_name, "..") == 0) continue;
    char path[1024];
    within = snprintf(path, sizeof path, "%s%s%s", prefix, *prefix ? "/" : "", child->d_name) < (int)sizeof path;
    if (within && !is_skipped(listing, path)) within = list_entry(listing, fd, child->d_name, path);
  }
  closedir(folder);
  return within;
}

void op_list(Call *call) {
  int fd = open(text_field(call, "path"), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (fd < 0) return absent(call, why_absent());
  Listing listing = {cJSON_CreateArray(), cJSON_GetObjectItemCaseSensitive(call->request, "skip"),
                     number_field(call, "limit"), HASH_LIMIT};
  if (list_folder(&listing, fd, "")) cJSON_AddItemToObject(call->reply, "entries", listing.entries);
  else cJSON_Delete(listing.entries), absent(call, "too-large");
}
