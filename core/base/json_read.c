/* jansson's lexer does not notice when its buffer cannot grow, and then aborts or reads past the
 * end. So it is refused no memory; instead, its input ends once the account is short. */
#include "core/base/json_read.h"

#include <string.h>

#include "core/base/memory.h"

typedef struct {
    const char *text;
    size_t left;
} input;

static size_t give_more(void *buffer, size_t room, void *context)
{
    input *in = context;
    const size_t size = ergo_account_is_short() ? 0 : ERGO_MIN(room, in->left);
    memcpy(buffer, in->text, size);
    in->text += size;
    in->left -= size;
    return size;
}

json_t *ergo_json_read(const char *text, size_t size, size_t flags, json_error_t *why)
{
    ergo_account_refuse_nothing(true);
    json_t *json = json_load_callback(give_more, &(input){text, size}, flags, why);
    ergo_account_refuse_nothing(false);
    return json;
}
