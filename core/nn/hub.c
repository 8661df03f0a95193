/* A model's part of the cache is
 *
 *     models--ORG--NAME/blobs/ETAG                 a file; large ones are named by their SHA-256
 *                      /snapshots/COMMIT/FILE      a link to a blob
 *                      /refs/REVISION              a commit
 *                      /verified/COMMIT            ergo's own note of the weights' SHA-256
 *
 * Each appears whole or not at all, so several programs may fill one cache at once. */
#include "core/nn/hub.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/nn/digest.h"
#include "core/nn/http.h"
#include "core/nn/hub_settings.h"

enum { COMMIT_DIGITS = 40 };

const struct ergo_encoder_file_row ergo_encoder_files[ERGO_ENCODER_FILES] = {
    [ERGO_ENCODER_CONFIG] = {"config.json", "encoder.config_sha256"},
    [ERGO_ENCODER_TOKENIZER] = {"tokenizer.json", "encoder.tokenizer_sha256"},
    [ERGO_ENCODER_WEIGHTS] = {"model.safetensors", "encoder.sha256"}};

static const char WORD[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-";

typedef struct {
    ergo_arena *arena;
    const ergo_hub_request *request;
    const char *cache, *root, *endpoint;
    const char *commit; /* NULL until the hub has named one. */
    ergo_http http;
    bool recheck;
} repository;

#define PATH(repo, ...) ergo_arena_format((repo)->arena, __VA_ARGS__)

/* The length of the word at the start of `text`, which is safe both in a path and in a URL. */
static size_t word_length(const char *text)
{
    return *text == '.' || *text == '-' ? 0 : strspn(text, WORD);
}

static bool is_word(const char *text)
{
    return *text && !text[word_length(text)];
}

bool ergo_is_hub_name(const char *name)
{
    const size_t owner = word_length(name);
    return strlen(name) < 200 && is_word(owner && name[owner] == '/' ? name + owner + 1 : name);
}

static bool is_wanted(const repository *repo, ergo_encoder_file file)
{
    return file != ERGO_ENCODER_WEIGHTS || repo->request->sha256[file];
}

static bool has_digest(const char *path, const char *sha256)
{
    char digest[ERGO_SHA256_DIGITS + 1];
    ergo_error ignored;
    return ergo_file_sha256(path, digest, &ignored) == ERGO_OK && strcmp(digest, sha256) == 0;
}

/* A blob's name proves nothing: it may be damaged, or be named by another kind of hash. */
static bool has_weights(const repository *repo, const char *commit, const char *path)
{
    const char *sha256 = repo->request->sha256[ERGO_ENCODER_WEIGHTS];
    const char *notes = PATH(repo, "%s/verified", repo->root);
    const char *note = PATH(repo, "%s/%s", notes, commit);
    char digest[ERGO_SHA256_DIGITS + 1];
    ergo_error ignored;
    mkdir(notes, 0777);
    if (repo->recheck && unlink(note) != 0 && errno != ENOENT)
        return has_digest(path, sha256);
    return ergo_file_sha256_noted(path, note, digest, &ignored) == ERGO_OK &&
           strcmp(digest, sha256) == 0;
}

static const char *snapshot_of(const repository *repo, const char *commit)
{
    return PATH(repo, "%s/snapshots/%s", repo->root, commit);
}

/* The first file of a snapshot that is missing or has other content, or NULL. */
static const char *first_fault(const repository *repo, const char *commit)
{
    for (ergo_encoder_file file = 0; file < ERGO_ENCODER_FILES; file++) {
        const char *sha256 = repo->request->sha256[file];
        const char *path =
            PATH(repo, "%s/%s", snapshot_of(repo, commit), ergo_encoder_files[file].name);
        if (is_wanted(repo, file) && !ergo_is_file(path))
            return path;
        if (sha256 && !(file == ERGO_ENCODER_WEIGHTS ? has_weights(repo, commit, path)
                                                     : has_digest(path, sha256)))
            return path;
    }
    return NULL;
}

static glob_t matches(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found); /* NOLINT(concurrency-mt-unsafe): only "~" makes it unsafe. */
    return found;
}

/* The revision's commit if its snapshot is whole, or else any with the right weights, since a
 * branch may have moved on. Failing that, *damaged is a file of the first that is wrong, or NULL.
 */
static const char *find_cached(const repository *repo, const char **damaged)
{
    const char *commit = repo->request->revision, *found = NULL;
    ergo_chars ref;
    ergo_error ignored;
    *damaged = NULL;
    if (ergo_file_read(repo->arena, PATH(repo, "%s/refs/%s", repo->root, commit), 256, &ref,
                       &ignored) == ERGO_OK)
        commit = ergo_arena_text(repo->arena, ref.items, strcspn(ref.items, " \r\n"));
    if (ergo_is_hex(commit, COMMIT_DIGITS, ERGO_SHA256_DIGITS)) {
        const char *fault = first_fault(repo, commit);
        if (!fault)
            return commit;
        *damaged = ergo_is_file(fault) ? fault : NULL;
    }
    glob_t all = matches(snapshot_of(repo, "*"));
    for (size_t i = 0; is_wanted(repo, ERGO_ENCODER_WEIGHTS) && !found && i < all.gl_pathc; i++) {
        const char *other = strrchr(all.gl_pathv[i], '/') + 1;
        if (strcmp(other, commit) != 0 && !first_fault(repo, other))
            found = PATH(repo, "%s", other);
    }
    globfree(&all);
    return found;
}

static ergo_status fail_cache(const repository *repo, const char *path, ergo_error *err)
{
    ergo_fail_errno(err, "write", path);
    return ergo_fail(err, ERGO_IO, "%s; set HF_HOME to a folder that can be written",
                     PATH(repo, "%s", err->message));
}

static ergo_status make_parents(const repository *repo, const char *path, ergo_error *err)
{
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        const char *folder = ergo_arena_text(repo->arena, path, (size_t)(slash - path));
        if (!ergo_is_folder(folder) && mkdir(folder, 0777) != 0 && errno != EEXIST)
            return fail_cache(repo, folder, err);
    }
    return ERGO_OK;
}

/* A file that is being written. Its writer holds a lock on it. */
typedef struct {
    FILE *file;
    char path[PATH_MAX];
} draft;

/* Remove the drafts of programs that were killed. */
static void sweep_drafts(const repository *repo)
{
    glob_t all = matches(PATH(repo, "%s/blobs/ergo-*.incomplete", repo->root));
    for (size_t i = 0; i < all.gl_pathc; i++) {
        const int descriptor = open(all.gl_pathv[i], O_RDWR | O_CLOEXEC);
        if (descriptor < 0)
            continue;
        if (lseek(descriptor, 0, SEEK_END) > 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0)
            unlink(all.gl_pathv[i]);
        close(descriptor);
    }
    globfree(&all);
}

static ergo_status draft_open(const repository *repo, draft *d, ergo_error *err)
{
    snprintf(d->path, sizeof d->path, "%s/blobs/ergo-XXXXXX.incomplete", repo->root);
    ERGO_TRY(make_parents(repo, d->path, err));
    const int descriptor = mkostemps(d->path, sizeof ".incomplete" - 1, O_CLOEXEC);
    if (descriptor < 0)
        return fail_cache(repo, d->path, err);
    fchmod(descriptor, 0644);
    flock(descriptor, LOCK_EX);
    d->file = fdopen(descriptor, "wb");
    if (d->file)
        return ERGO_OK;
    close(descriptor);
    unlink(d->path);
    return ergo_fail_memory(err);
}

/* Give the draft its name if `status` is good, and else remove it. */
static ergo_status draft_close(const repository *repo, draft *d, ergo_status status,
                               const char *path, ergo_error *err)
{
    if (status == ERGO_OK)
        status = make_parents(repo, path, err);
    if (status == ERGO_OK &&
        (fflush(d->file) != 0 || fsync(fileno(d->file)) != 0 || rename(d->path, path) != 0))
        status = fail_cache(repo, path, err);
    if (status != ERGO_OK)
        unlink(d->path);
    fclose(d->file);
    return status;
}

static ergo_status fail_fetch(const repository *repo, const char *file, const char *cure,
                              ergo_error *err)
{
    return ergo_fail(err, ERGO_IO, "cannot download %s of %s from %s (%s); %s", file,
                     repo->request->name, repo->endpoint, PATH(repo, "%s", err->message), cure);
}

static const char *file_url(const repository *repo, const char *file)
{
    return PATH(repo, "%s/%s/resolve/%s/%s", repo->endpoint, repo->request->name,
                repo->commit ? repo->commit : repo->request->revision, file);
}

static ergo_status describe(repository *repo, const char *file, ergo_remote_file *remote,
                            ergo_error *err)
{
    ergo_status status = ergo_http_describe(&repo->http, file_url(repo, file), remote, err);
    if (remote->code == 401 && repo->http.token && !ergo_setting("HF_TOKEN")) {
        repo->http.token = NULL; /* A saved token that has expired must not bar a public model. */
        status = ergo_http_describe(&repo->http, file_url(repo, file), remote, err);
    }
    if (status != ERGO_OK) {
        const long code = remote->code;
        const char *cure = "try again later";
        if (!code)
            cure = PATH(repo,
                        "the first start needs the network: check it, HTTPS_PROXY and HF_ENDPOINT, "
                        "or run `ergo pull` elsewhere and copy its cache to %s",
                        repo->cache);
        else if (code == 401 || code == 403 || code == 404)
            cure = "check the encoder's name in config.json, and set HF_TOKEN if it is private";
        return fail_fetch(repo, file, cure, err);
    }
    if (!ergo_is_hex(remote->commit, COMMIT_DIGITS, ERGO_SHA256_DIGITS) ||
        !ergo_is_hex(remote->etag, 32, ERGO_SHA256_DIGITS)) {
        ergo_error_set(err, ERGO_IO, "", "the answer has no sound commit and ETag");
        return fail_fetch(repo, file, "check that HF_ENDPOINT and any proxy lead to a hub", err);
    }
    if (!repo->commit)
        repo->commit = remote->commit;
    return ERGO_OK;
}

static ergo_status download(const repository *repo, ergo_encoder_file which, uint64_t size,
                            const char *sha256, const char *blob, ergo_error *err)
{
    const char *file = ergo_encoder_files[which].name;
    const char *cure = "check the network and the disk, and try again";
    draft d;
    char digest[ERGO_SHA256_DIGITS + 1];
    ERGO_TRY(draft_open(repo, &d, err));
    const bool shown = size >= 1 << 20 || which == ERGO_ENCODER_WEIGHTS;
    const char *label = shown ? PATH(repo, "Downloading %s", repo->request->name) : NULL;
    ergo_status status =
        ergo_http_download(&repo->http, file_url(repo, file), size, label, d.file, err);
    if (status == ERGO_OK && sha256)
        status = ergo_file_sha256(d.path, digest, err);
    if (status == ERGO_OK && sha256 && strcmp(digest, sha256) != 0) {
        status = ergo_fail(err, ERGO_IO, "its SHA-256 is %s, not %s", digest, sha256);
        cure = "try again, and check that encoder.revision in config.json is the model's commit";
    }
    if (status != ERGO_OK)
        status = fail_fetch(repo, file, cure, err);
    return draft_close(repo, &d, status, blob, err);
}

static ergo_status link_blob(const repository *repo, const char *file, const char *etag,
                             ergo_error *err)
{
    const char *path = PATH(repo, "%s/snapshots/%s/%s", repo->root, repo->commit, file);
    const char *target = PATH(repo, "../../blobs/%s", etag);
    draft d; /* It lends a name that nobody else has. */
    ERGO_TRY(make_parents(repo, path, err));
    ERGO_TRY(draft_open(repo, &d, err));
    const char *link = PATH(repo, "%s.link", d.path);
    bool linked = symlink(target, link) == 0 && rename(link, path) == 0;
    if (!linked) /* A file system without links holds the file itself, as huggingface_hub does. */
        linked = rename(PATH(repo, "%s/blobs/%s", repo->root, etag), path) == 0;
    const ergo_status status = linked ? ERGO_OK : fail_cache(repo, path, err);
    unlink(link);
    unlink(d.path);
    fclose(d.file);
    return status;
}

static ergo_status fetch(repository *repo, ergo_encoder_file file, ergo_error *err)
{
    const char *name = ergo_encoder_files[file].name, *sha256 = repo->request->sha256[file];
    ergo_remote_file remote;
    ERGO_TRY(describe(repo, name, &remote, err));
    const bool named_by_digest = strlen(remote.etag) == ERGO_SHA256_DIGITS;
    if (sha256 && named_by_digest && strcmp(sha256, remote.etag) != 0)
        return ergo_fail(err, ERGO_INVALID,
                         "the model was made for another %s of %s: it wants SHA-256 %s and the "
                         "hub has %s; set encoder.revision in config.json to the commit it used",
                         name, repo->request->name, sha256, remote.etag);
    const char *blob = PATH(repo, "%s/blobs/%s", repo->root, remote.etag);
    if (named_by_digest)
        sha256 = remote.etag;
    if (!(sha256 ? has_digest(blob, sha256) : ergo_is_file(blob)))
        ERGO_TRY(download(repo, file, remote.size, sha256, blob, err));
    return link_blob(repo, name, remote.etag, err);
}

static ergo_status fetch_all(repository *repo, ergo_error *err)
{
    const ergo_hub_request *request = repo->request;
    sweep_drafts(repo);
    for (ergo_encoder_file file = 0; file < ERGO_ENCODER_FILES; file++)
        if (is_wanted(repo, file))
            ERGO_TRY(fetch(repo, file, err));
    const char *fault = first_fault(repo, repo->commit); /* This leaves the note for next time. */
    if (fault)
        return ergo_fail(err, ERGO_IO, "%s changed as it was downloaded; check the disk", fault);
    if (strcmp(repo->commit, request->revision) == 0)
        return ERGO_OK;
    draft ref;
    ERGO_TRY(draft_open(repo, &ref, err));
    fputs(repo->commit, ref.file);
    return draft_close(repo, &ref, ERGO_OK, PATH(repo, "%s/refs/%s", repo->root, request->revision),
                       err);
}

ergo_status ergo_hub_snapshot(ergo_arena *arena, const ergo_hub_request *request,
                              const ergo_hub_options *options, const char **folder, ergo_error *err)
{
    const char *name = request->name, *slash = strchr(name, '/');
    if (!ergo_is_hub_name(name) || !is_word(request->revision))
        return ergo_fail(err, ERGO_INVALID,
                         "\"%.100s\" at \"%.60s\" is not a hub name and revision", name,
                         request->revision);
    repository repo = {arena, request, ergo_hub_cache(arena), .recheck = options->recheck};
    if (!repo.cache)
        return ergo_fail(err, ERGO_IO, "there is no folder to keep %s in; set HF_HOME", name);
    repo.root =
        slash ? PATH(&repo, "%s/models--%.*s--%s", repo.cache, (int)(slash - name), name, slash + 1)
              : PATH(&repo, "%s/models--%s", repo.cache, name);
    ERGO_TRY(ergo_arena_check(arena, err));
    const char *damaged, *commit = find_cached(&repo, &damaged);
    if (!commit) {
        const char *trouble = damaged
                                  ? PATH(&repo, "%s is damaged, or is not the model's", damaged)
                                  : PATH(&repo, "the encoder %s is not in %s", name, repo.cache);
        if (options->offline || ergo_setting_is_on("HF_HUB_OFFLINE"))
            return ergo_fail(err, ERGO_IO,
                             "%s, and %s forbids a download; run `ergo pull` once with the network",
                             trouble, options->offline ? "--offline" : "HF_HUB_OFFLINE");
        if (damaged && options->progress)
            fprintf(stderr, "%s; downloading it again\n", trouble);
        repo.endpoint = ergo_hub_endpoint(arena);
        repo.http = (ergo_http){arena, ergo_setting("HF_TOKEN"), options->progress};
        if (!repo.http.token)
            repo.http.token = ergo_hub_saved_token(arena);
        ERGO_TRY(fetch_all(&repo, err));
        commit = repo.commit;
    }
    *folder = snapshot_of(&repo, commit);
    return ergo_arena_check(arena, err);
}
