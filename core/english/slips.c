#include "core/english/slips.h"

#include <stdlib.h>
#include <string.h>

enum { KEYS_IN_A_ROW = 10, LONG_WORD = 8 };

static bool is_vowel(char letter)
{
    return strchr("aeiouy", letter) != NULL;
}

static bool are_neighbours(char a, char b)
{
    static const char keys[] = "qwertyuiopasdfghjkl;zxcvbnm";
    const char *x = strchr(keys, a), *y = strchr(keys, b);
    return a && b && x && y && labs((x - keys) / KEYS_IN_A_ROW - (y - keys) / KEYS_IN_A_ROW) <= 1 &&
           labs((x - keys) % KEYS_IN_A_ROW - (y - keys) % KEYS_IN_A_ROW) <= 1;
}

bool ergo_is_slip(const char *typed, const char *meant)
{
    size_t at = 0;
    while (typed[at] && typed[at] == meant[at])
        at++;
    const char *t = typed + at, *m = meant + at;
    const bool is_long = strlen(meant) >= LONG_WORD;
    if (!at || !*t)
        return false;
    if (strcmp(t + 1, m) == 0)
        return *t == t[-1] ||
               (*m && (is_long || are_neighbours(*t, t[-1]) || are_neighbours(*t, *m)));
    if (!*m || !m[1])
        return false;
    if (strcmp(t, m + 1) == 0)
        return true;
    if (strcmp(t + 1, m + 1) == 0)
        return !(is_vowel(*t) && is_vowel(*m)) && (is_long || are_neighbours(*t, *m));
    return t[0] == m[1] && t[1] == m[0] && strcmp(t + 2, m + 2) == 0;
}
