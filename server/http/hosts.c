#include "server/http/hosts.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

enum { NAME_BYTES = 256 };

ergo_target ergo_target_read(const char *target, const char *host_header)
{
    if (strncasecmp(target, "http://", 7) != 0 && strncasecmp(target, "https://", 8) != 0)
        return (ergo_target){target, host_header, host_header ? strlen(host_header) : 0};
    const char *host = strstr(target, "//") + 2;
    const size_t size = strcspn(host, "/");
    return (ergo_target){host[size] ? host + size : "/", host, size};
}

/* "NAME[:PORT]" or "[ADDRESS][:PORT]" as the bare name or address. False if it is neither. */
static bool read_name(const char *host, size_t size, char name[NAME_BYTES])
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    const bool bracketed = *host == '[';
    const char *start = host + bracketed;
    size_t length = strspn(start, bracketed ? "abcdefABCDEF0123456789:." : letters);
    if (!length || length >= NAME_BYTES || (bracketed && start[length] != ']'))
        return false;
    const char *end = start + length + bracketed;
    if (*end == ':')
        end += 1 + strspn(end + 1, "0123456789");
    length -= start[length - 1] == '.';
    memcpy(name, start, length);
    name[length] = '\0';
    return end == host + size;
}

ergo_status ergo_hosts_check(const ergo_config *config, ergo_error *err)
{
    for (size_t i = 0; i < config->allowed_hosts.count; i++) {
        const char *host = config->allowed_hosts.items[i];
        char name[NAME_BYTES];
        if (strcmp(host, "*") != 0 && !read_name(host, strlen(host), name))
            return ergo_fail(err, ERGO_INVALID,
                             "--allow-host %s is not a host name; give one such as "
                             "ergo.example.com, with no scheme or path, or *",
                             host);
    }
    return ERGO_OK;
}

static bool is_named_by(const char *flag_value, const char *name)
{
    char given[NAME_BYTES];
    return read_name(flag_value, strlen(flag_value), given) && strcasecmp(given, name) == 0;
}

bool ergo_host_is_known(const ergo_config *config, bool on_loopback, ergo_target target)
{
    char name[NAME_BYTES];
    if (!target.host_size)
        return true;
    const bool has_name = read_name(target.host, target.host_size, name);
    for (size_t i = 0; i < config->allowed_hosts.count; i++) {
        const char *allowed = config->allowed_hosts.items[i];
        if (strcmp(allowed, "*") == 0 || (has_name && is_named_by(allowed, name)))
            return true;
    }
    if (!has_name)
        return false;
    struct in_addr v4;
    struct in6_addr v6;
    if (inet_pton(AF_INET, name, &v4) == 1)
        return !on_loopback || ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    if (inet_pton(AF_INET6, name, &v6) == 1)
        return !on_loopback || IN6_IS_ADDR_LOOPBACK(&v6);
    const char *dot = strrchr(name, '.'); /* All of *.localhost is loopback: RFC 6761, 6.3. */
    return strcasecmp(dot ? dot + 1 : name, "localhost") == 0 || is_named_by(config->host, name);
}
