#include "core/english/countries.h"

#include <pthread.h>
#include <stdio.h>
#include <strings.h>
#include <unicode/uloc.h>
#include <unicode/ustring.h>

enum { MOST_COUNTRIES = 300, NAME_BYTES = 64 };

static struct {
    char name[NAME_BYTES], codes[sizeof "PT|PRT"];
} countries[MOST_COUNTRIES];
static size_t n_countries;

static void list_countries(void)
{
    for (const char *const *code = uloc_getISOCountries(); *code && n_countries < MOST_COUNTRIES;
         code++) {
        char locale[sizeof "_PT"];
        UChar name[NAME_BYTES];
        UErrorCode error = U_ZERO_ERROR;
        snprintf(locale, sizeof locale, "_%s", *code);
        const int32_t size = uloc_getDisplayCountry(locale, "en", name, NAME_BYTES, &error);
        u_strToUTF8(countries[n_countries].name, NAME_BYTES - 1, NULL, name, size, &error);
        snprintf(countries[n_countries].codes, sizeof countries->codes, "%s|%s", *code,
                 uloc_getISO3Country(locale));
        n_countries += U_SUCCESS(error);
    }
}

const char *ergo_country_codes(const char *name, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_countries);
    for (size_t i = 0; i < n_countries && size < NAME_BYTES; i++)
        if (!countries[i].name[size] && strncasecmp(countries[i].name, name, size) == 0)
            return countries[i].codes;
    return NULL;
}
