#include "server/http/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* The socket, or -1 with errno set. */
static int listen_at(const struct addrinfo *address)
{
    const int on = 1;
    const int fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    /* Connections inherit it. Else the kernel takes megabytes of each reply that is not read. */
    const int unsent = 128 << 10;
    setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent, sizeof unsent);
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(fd, address->ai_addr, address->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    const int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

/* IPv4 goes first, because most clients take "localhost" to mean 127.0.0.1. */
static const struct addrinfo *preferred(const struct addrinfo *addresses)
{
    for (const struct addrinfo *it = addresses; it; it = it->ai_next)
        if (it->ai_family == AF_INET)
            return it;
    return addresses;
}

static void write_url(char *url, size_t size, const char *host, const char *port)
{
    snprintf(url, size, strchr(host, ':') ? "http://[%s]:%s" : "http://%s:%s", host, port);
}

static void describe(ergo_listener *listener)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char host[96] = "", port[8] = "";
    if (getsockname(listener->socket, (struct sockaddr *)&address, &size) == 0)
        getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    listener->loopback = strncmp(host, "127.", 4) == 0 || strcmp(host, "::1") == 0;
    const char *local = host;
    if (strcmp(host, "0.0.0.0") == 0)
        local = "127.0.0.1";
    else if (strcmp(host, "::") == 0)
        local = "::1";
    write_url(listener->url, sizeof listener->url, host, port);
    write_url(listener->local_url, sizeof listener->local_url, local, port);
}

ergo_status ergo_listen(const char *host, size_t port, ergo_listener *out, ergo_error *err)
{
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *addresses;
    char service[24], buffer[128];
    snprintf(service, sizeof service, "%zu", port);
    const int code = getaddrinfo(host, service, &hints, &addresses);
    if (code != 0)
        return ergo_fail(err, ERGO_INVALID, "--host %s: %s; give an address such as 127.0.0.1",
                         host, gai_strerror(code));
    out->socket = listen_at(preferred(addresses));
    const int cause = errno;
    freeaddrinfo(addresses);
    if (out->socket < 0)
        return ergo_fail(err, ERGO_IO, "cannot listen on %s port %zu: %s; choose another with %s",
                         host, port, strerror_r(cause, buffer, sizeof buffer),
                         cause == EADDRINUSE || cause == EACCES ? "--port" : "--host");
    describe(out);
    return ERGO_OK;
}
