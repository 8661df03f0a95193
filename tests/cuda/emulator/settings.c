/* How a test steers the emulator, and how the emulator refuses. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/cuda/emulator/emulator.h"

void emulator_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("emulator: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    _Exit(70);
}

long emulator_setting(const char *name, long otherwise)
{
    const char *path = getenv("EMULATOR_SETTINGS"); // NOLINT(concurrency-mt-unsafe): never set.
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file)
        return otherwise;
    for (char word[64]; fscanf(file, "%63s", word) == 1;) {
        const size_t length = strcspn(word, "=");
        if (length == strlen(name) && memcmp(word, name, length) == 0)
            otherwise = word[length] ? strtol(word + length + 1, NULL, 10) : 1;
    }
    fclose(file);
    return otherwise;
}
