/* A lexicon of a few synonyms, as a shared library with no dependency.
 *
 *     cc -shared -fPIC -I plugins/sdk/include plugins/examples/c/furniture.c \
 *         -o liblexent_furniture.so
 *     lexent plugin check ./liblexent_furniture.so
 *
 * Its few messages are read and written by hand. A larger plugin would use protobuf-c or nanopb.
 */
#include <stdlib.h>
#include <string.h>

#include "lexent_plugin.h"

static const char *const PAIRS[][2] = {{"sofa", "couch"}, {"wardrobe", "closet"}, {"rug", "mat"}};

/* The fields of `Request`. */
enum { DESCRIBE = 1, LOOK_UP = 20, RELATE = 21 };

typedef struct {
  const uint8_t *at, *end;
} Bytes;

static int varint(Bytes *input, uint64_t *value) {
  *value = 0;
  for (unsigned shift = 0; shift < 64 && input->at < input->end; shift += 7) {
    *value |= (uint64_t)(*input->at & 0x7f) << shift;
    if (*input->at++ < 0x80) {
      return 1;
    }
  }
  return 0;
}

/* Reads a field that holds a string or a message. Gives its number, or 0 if there is none. */
static uint64_t field(Bytes *input, Bytes *content) {
  uint64_t tag, len;
  if (!varint(input, &tag) || tag % 8 != 2 || !varint(input, &len) || len > (uint64_t)(input->end - input->at)) {
    return 0;
  }
  *content = (Bytes){input->at, input->at + len};
  input->at += len;
  return tag / 8;
}

static const char *synonym(Bytes lemma) {
  size_t len = (size_t)(lemma.end - lemma.at);
  for (size_t i = 0; i < 2 * sizeof PAIRS / sizeof *PAIRS; i++) {
    const char *word = PAIRS[i / 2][i % 2];
    if (strlen(word) == len && memcmp(word, lemma.at, len) == 0) {
      return PAIRS[i / 2][1 - i % 2];
    }
  }
  return NULL;
}

static void put(LexentBuffer *reply, const void *bytes, size_t len) {
  memcpy(reply->data + reply->len, bytes, len);
  reply->len += len;
}

static int32_t refuse(LexentBuffer *reply, int32_t status, const char *message) {
  put(reply, message, strlen(message));
  return status;
}

static int32_t call(const void *resource, const uint8_t *request, size_t len, LexentBuffer *reply) {
  (void)resource;
  /* No reply is more than twice as long as its request, but for a short message. */
  if ((reply->data = malloc(2 * len + 100)) == NULL) {
    return LEXENT_FAULT;
  }
  Bytes input = {request, request + len}, body, lemma;
  const char *other;
  switch (field(&input, &body)) {
  case 0:
    return refuse(reply, LEXENT_INVALID, "the request is malformed");
  case DESCRIBE:
    if (body.at < body.end) {
      return refuse(reply, LEXENT_INVALID, "this plugin takes no settings; remove them");
    }
    put(reply, "\x08\x02", 2); /* capabilities: CAPABILITY_LEXICON */
    return LEXENT_OK;
  case LOOK_UP:
    while (field(&body, &lemma) == 1) {
      /* entries { usages { part_of_speech: PART_OF_SPEECH_NOUN } }, or an empty entry */
      synonym(lemma) ? put(reply, "\x0a\x04\x0a\x02\x08\x01", 6) : put(reply, "\x0a\x00", 2);
    }
    return LEXENT_OK;
  case RELATE:
    if (field(&body, &lemma) == 1 && (other = synonym(lemma)) != NULL) {
      /* neighbors { lemma: other, relation: RELATION_SYNONYM } */
      uint8_t size = (uint8_t)strlen(other);
      put(reply, (uint8_t[]){0x0a, size + 4, 0x0a, size}, 4);
      put(reply, other, size);
      put(reply, "\x10\x01", 2);
    }
    return LEXENT_OK;
  default:
    return refuse(reply, LEXENT_UNSUPPORTED, "this plugin is only a lexicon");
  }
}

static int32_t open_resource(const uint8_t *request, size_t len, void **resource, LexentBuffer *reply) {
  (void)request, (void)len, (void)reply;
  *resource = (void *)PAIRS;
  return LEXENT_OK;
}

static void close_resource(void *resource) { (void)resource; }

static void free_reply(LexentBuffer reply) { free(reply.data); }

const LexentPlugin *lexent_furniture_plugin(uint32_t host_abi_version) {
  static const LexentPlugin table = {LEXENT_ABI_VERSION, open_resource, call, close_resource, free_reply};
  (void)host_abi_version;
  return &table;
}
