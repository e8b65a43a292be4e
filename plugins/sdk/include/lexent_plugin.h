/* The boundary between the lexent host and a plugin.
 *
 * Plugin NAME is a shared library called liblexent_NAME that exports one function:
 *
 *     const LexentPlugin *lexent_NAME_plugin(uint32_t host_abi_version);
 *
 * Requests and replies are protobuf messages of the package lexent.plugin.v1.
 * The host never unloads a library. No exception or panic may leave one.
 */
#ifndef LEXENT_PLUGIN_H
#define LEXENT_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#define LEXENT_ABI_VERSION 1

/* With any status but LEXENT_OK, the reply is a UTF-8 message with the cause and the remedy. */
#define LEXENT_OK 0
#define LEXENT_INVALID 1     /* The settings, the source data or the request are wrong. */
#define LEXENT_DAMAGED 2     /* The built file is unusable, and building it again would help. */
#define LEXENT_UNSUPPORTED 3 /* The resource does not answer this kind of request. */
#define LEXENT_FAULT 4       /* The plugin itself failed. */

/* Bytes that the plugin allocated. The host copies them, and then passes them to `free` once,
 * on the thread that made the call. A reply starts as {NULL, 0}, and may stay so. */
typedef struct {
  uint8_t *data;
  size_t len;
} LexentBuffer;

/* The table lives as long as the process. Later versions only add fields at its end.
 * Request bytes belong to the host, and last until the function returns. */
typedef struct {
  /* The version that this table follows. The host reads nothing else unless it speaks it. */
  uint32_t abi_version;

  /* Takes an OpenRequest. On success, sets *resource to a pointer other than NULL, which the
   * plugin owns until `close`. Any thread may call it. */
  int32_t (*open)(const uint8_t *request, size_t len, void **resource, LexentBuffer *reply);

  /* Takes a Request. `resource` is NULL for `describe` and `build`. Many threads may call it at
   * once, with the same resource. */
  int32_t (*call)(const void *resource, const uint8_t *request, size_t len, LexentBuffer *reply);

  /* Frees a resource. It is called once, on any thread, after the resource's last call. */
  void (*close)(void *resource);

  /* Frees a reply whose `data` is not NULL. */
  void (*free)(LexentBuffer reply);
} LexentPlugin;

#endif
