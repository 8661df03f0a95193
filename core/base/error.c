#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/base/passwords.h"
#include "core/base/utf8.h"

void ergo_error_set(ergo_error *err, ergo_status status, const char *pointer, const char *format,
                    ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    snprintf(err->pointer, sizeof err->pointer, "%s", pointer);
    ergo_hide_passwords(err->message);
    ergo_utf8_scrub(err->message);
    ergo_utf8_scrub(err->pointer);
    err->status = status;
}

void ergo_error_prefix(ergo_error *err, const char *context)
{
    const ergo_error inner = *err;
    ergo_error_set(err, inner.status, inner.pointer, "%s: %s", context, inner.message);
}
