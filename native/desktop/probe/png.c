/* Keeps the screen as a thumbnail and a PNG, strip by strip.
 *
 * Each strip is compressed alone and is a chunk of its own. So only a strip that changed is compressed again,
 * and equal strips of any two screens are equal bytes, which the workspace stores once. */
#include "probe.h"
#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { LEVEL = 5, RAW_WINDOW = -15, MEMORY_LEVEL = 8 };

typedef struct {
  uint8_t *rows; /* each is a filter byte of 0, then red, green and blue */
  uLong adler;
  Bytes chunk;
} Strip;

static int width, height;
static size_t row_size, strip_size;
static Strip *strips;
static uint8_t *thumbnail, *spare_rows;
static z_stream compressor;

bool open_picture(int columns, int rows) {
  width = columns, height = rows;
  row_size = 1 + (size_t)width * 3, strip_size = row_size * STRIP_ROWS;
  strips = calloc(height / STRIP_ROWS, sizeof *strips);
  thumbnail = calloc(height / STRIP_ROWS, width / STRIP_ROWS);
  return height % STRIP_ROWS == 0 && strips && thumbnail &&
         deflateInit2(&compressor, LEVEL, Z_DEFLATED, RAW_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
}

static void append_chunk(Bytes *output, const char type[4], const void *data, size_t size) {
  uint32_t length = htonl((uint32_t)size);
  append(output, &length, 4);
  append(output, type, 4);
  append(output, data, size);
  uint32_t crc = htonl(crc32(0, output->bytes + output->size - size - 4, size + 4));
  append(output, &crc, 4);
}

static void shrink(const uint8_t *rows, uint8_t *line) {
  for (int column = 0; column < width / STRIP_ROWS; column++) {
    unsigned sum = 0;
    for (int y = 0; y < STRIP_ROWS; y++) {
      const uint8_t *pixel = rows + y * row_size + 1 + column * STRIP_ROWS * 3;
      for (int x = 0; x < STRIP_ROWS; x++) sum += pixel[3 * x] + 2 * pixel[3 * x + 1] + pixel[3 * x + 2];
    }
    line[column] = sum / (4 * STRIP_ROWS * STRIP_ROWS);
  }
}

/* A flush ends on a whole byte without ending the stream, so strips can follow each other in any order. */
static void compress_strip(Strip *strip) {
  uint8_t packed[2 * strip_size];
  deflateReset(&compressor);
  compressor.next_in = strip->rows, compressor.avail_in = strip_size;
  compressor.next_out = packed, compressor.avail_out = sizeof packed;
  deflate(&compressor, Z_SYNC_FLUSH);
  strip->adler = adler32(1, strip->rows, strip_size);
  strip->chunk.size = 0;
  append_chunk(&strip->chunk, "IDAT", packed, sizeof packed - compressor.avail_out);
}

bool set_strip(int index, const uint32_t *pixels) {
  if (!spare_rows && !(spare_rows = calloc(strip_size, 1))) abort();
  for (int y = 0; y < STRIP_ROWS; y++) {
    const uint32_t *restrict from = pixels + y * width;
    uint8_t *restrict to = spare_rows + y * row_size + 1;
    for (int x = 0; x < width; x++) to[3 * x] = from[x] >> 16, to[3 * x + 1] = from[x] >> 8, to[3 * x + 2] = from[x];
  }
  Strip *strip = &strips[index];
  if (strip->rows && memcmp(strip->rows, spare_rows, strip_size) == 0) return false;
  uint8_t *old_rows = strip->rows;
  strip->rows = spare_rows, spare_rows = old_rows;
  shrink(strip->rows, thumbnail + index * (width / STRIP_ROWS));
  compress_strip(strip);
  return true;
}

void append_picture(Bytes *output) {
  append(output, thumbnail, (size_t)(height / STRIP_ROWS) * (width / STRIP_ROWS));
  const uint8_t header[13] = {0, 0, width >> 8, width & 255, 0, 0, height >> 8, height & 255, 8, 2, 0, 0, 0};
  append(output, "\x89PNG\r\n\x1a\n", 8);
  append_chunk(output, "IHDR", header, sizeof header);
  append_chunk(output, "IDAT", "\x78\x01", 2);
  uLong adler = 1;
  for (const Strip *strip = strips; strip < strips + height / STRIP_ROWS; strip++) {
    append(output, strip->chunk.bytes, strip->chunk.size);
    adler = adler32_combine(adler, strip->adler, strip_size);
  }
  /* An empty last block, and the checksum of all rows. */
  const uint8_t end[6] = {3, 0, adler >> 24, adler >> 16, adler >> 8, adler};
  append_chunk(output, "IDAT", end, sizeof end);
  append_chunk(output, "IEND", NULL, 0);
}
