/* Who may call: bearer keys, and the origins that browsers are told to allow. */
#ifndef ERGO_SERVER_HTTP_ACCESS_H
#define ERGO_SERVER_HTTP_ACCESS_H

#include <nettle/sha2.h>

#include "server/http/listener.h"
#include "server/service/catalog.h"

typedef struct {
    uint8_t bytes[SHA256_DIGEST_SIZE];
} ergo_key_digest;

typedef struct {
    ERGO_VEC(ergo_key_digest) keys; /* With none, everyone may call. */
    ergo_texts origins;
    bool checks_hosts; /* See hosts.h. */
} ergo_access;

/* Read the keys, of which only digests are kept, and check the origins. */
ergo_status ergo_access_load(ergo_arena *arena, const ergo_config *config, ergo_access *out,
                             ergo_error *err);

/* Settle what depends on the address. With no key, and an address that the network can reach, any
 * graph but a shipped example is ERGO_INVALID unless --public is given. */
ergo_status ergo_access_settle(ergo_access *access, const ergo_config *config,
                               const ergo_listener *listener, const ergo_entries *graphs,
                               ergo_error *err);

/* `authorization` is the header's value, or NULL. The time taken says nothing about any key. */
bool ergo_access_allows(const ergo_access *access, const char *authorization);

/* The value for Access-Control-Allow-Origin, or NULL. `origin` may be NULL. */
const char *ergo_access_origin(const ergo_access *access, const char *origin);

#endif
