#include "core/base/passwords.h"

#include <string.h>

/* One star stands for it, whatever its length. */
static void cut(char *start, const char *end)
{
    if (end > start) {
        *start = '*';
        memmove(start + 1, end, strlen(end) + 1);
    }
}

void ergo_hide_passwords(char *text)
{
    for (char *at = text; (at = strstr(at, "://"));) {
        at += strlen("://");
        char *colon = at + strcspn(at, ":/ ");
        const char *end = *colon == ':' ? memrchr(colon, '@', strcspn(colon, " ")) : NULL;
        if (end)
            cut(colon + 1, end);
    }
    for (char *at = text; (at = strstr(at, "password="));) {
        at += strlen("password=");
        cut(at, at + strcspn(at, "& "));
    }
}
