#include "core/logic/z3.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/memory.h"

/* Z3 takes 19 MiB before it is asked anything. */
enum { MEMORY_MIB = 40, MOST_IDLE = 8, CANCEL_MS = 50 };

/* Z3 counts its own steps, and needs well under a second. This ends one that has hung. */
enum { MOST_SECONDS = 30 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ergo_z3 idle[MOST_IDLE];
static size_t n_idle;

static void stop(ergo_z3 *z3)
{
    kill(z3->pid, SIGKILL);
    close(z3->socket);
    while (waitpid(z3->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    z3->pid = 0;
}

/* Z3 gets no environment, no other file, and none of the signals that tell the server to drain. It
 * ends when its socket closes. Returns 0 or an errno. */
static int spawn(pid_t *pid, int socket)
{
    char program[] = "z3", input[] = "-in", memory[16];
    snprintf(memory, sizeof memory, "-memory:%d", MEMORY_MIB);
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&files);
    int error = 0;
    for (int file = 0; !error && file <= STDERR_FILENO; file++)
        error = posix_spawn_file_actions_adddup2(&files, socket, file);
    if (!error)
        error = posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    if (!error)
        error = posix_spawnp(pid, program, &files, &attributes,
                             (char *[]){program, input, memory, NULL}, (char *[]){NULL});
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static ergo_status start(ergo_z3 *z3, ergo_error *err)
{
    int ends[2];
    int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ? errno : 0;
    if (!error) {
        error = spawn(&z3->pid, ends[1]);
        close(ends[1]);
        z3->socket = ends[0];
        if (!error)
            return ERGO_OK;
        close(ends[0]);
    }
    z3->pid = 0;
    return error == ENOMEM ? ergo_fail_memory(err)
                           : ergo_fail(err, ERGO_IO,
                                       "cannot start z3, the prover's solver (Debian's package "
                                       "z3): %s",
                                       strerrordesc_np(error));
}

ergo_status ergo_z3_open(ergo_z3 *z3, ergo_error *err)
{
    *z3 = (ergo_z3){0};
    void *charge = ergo_allocate((size_t)MEMORY_MIB << 20);
    if (!charge)
        return ergo_fail_memory(err);
    pthread_mutex_lock(&lock);
    if (n_idle)
        *z3 = idle[--n_idle];
    pthread_mutex_unlock(&lock);
    z3->charge = charge;
    /* One that is idle has nothing to say, unless it has ended. */
    if (z3->pid && poll(&(struct pollfd){z3->socket, POLLIN, 0}, 1, 0))
        stop(z3);
    return z3->pid ? ERGO_OK : start(z3, err);
}

/* Send what fits, without waiting, and move `*text` past it. False if Z3 has ended. */
static bool send_some(const ergo_z3 *z3, const char **text)
{
    const ssize_t sent = send(z3->socket, *text, strlen(*text), MSG_NOSIGNAL | MSG_DONTWAIT);
    *text += ERGO_MAX(sent, 0);
    return sent >= 0 || errno == EAGAIN;
}

static bool receive_some(const ergo_z3 *z3, ergo_arena *arena, ergo_chars *reply)
{
    char bytes[4096];
    const ssize_t size = recv(z3->socket, bytes, sizeof bytes, MSG_DONTWAIT);
    if (size > 0)
        ergo_chars_add(arena, reply, bytes, (size_t)size);
    return size > 0 || (size < 0 && errno == EAGAIN);
}

void ergo_z3_close(ergo_z3 *z3)
{
    ergo_release(z3->charge);
    const char *command = "(reset)\n";
    const bool reset = z3->pid && send_some(z3, &command) && !*command;
    pthread_mutex_lock(&lock);
    const bool kept = reset && n_idle < MOST_IDLE;
    if (kept)
        idle[n_idle++] = *z3;
    pthread_mutex_unlock(&lock);
    if (z3->pid && !kept)
        stop(z3);
    *z3 = (ergo_z3){0};
}

const char *ergo_z3_run(ergo_z3 *z3, ergo_arena *arena, const char *commands,
                        const atomic_bool *cancelled)
{
    const char *unsent = ergo_arena_format(arena, "%s(echo \"@\")\n", commands);
    const double deadline = ergo_now() + MOST_SECONDS;
    ergo_chars reply = {0};
    bool alive = z3->pid;
    while (alive && !arena->failed && !(cancelled && *cancelled) && ergo_now() < deadline) {
        if (strstr(ergo_chars_text(&reply), "@\n"))
            return ergo_chars_text(&reply);
        poll(&(struct pollfd){z3->socket, *unsent ? POLLIN | POLLOUT : POLLIN, 0}, 1, CANCEL_MS);
        alive = (!*unsent || send_some(z3, &unsent)) && receive_some(z3, arena, &reply);
    }
    if (z3->pid)
        stop(z3);
    return NULL;
}

ergo_status ergo_z3_check(ergo_error *err)
{
    ergo_z3 z3;
    const ergo_status status = ergo_z3_open(&z3, err);
    ergo_z3_close(&z3);
    return status;
}
