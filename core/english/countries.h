/* The ISO 3166 codes of countries, by the English names that ICU gives them. */
#ifndef ERGO_ENGLISH_COUNTRIES_H
#define ERGO_ENGLISH_COUNTRIES_H

#include <stddef.h>

/* "PT|PRT" for `size` bytes that spell Portugal, in any case. NULL for any other name. */
const char *ergo_country_codes(const char *name, size_t size);

#endif
