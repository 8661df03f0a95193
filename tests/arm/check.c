/* The start-up check alone, with no library, so that it cross-compiles. */
#include <stdio.h>

#include "core/base/utf8.h"
#include "core/nn/kernels.h"
#include "kernels/host.h"

/* The real one needs utf8proc, and these messages are plain ASCII. */
void ergo_utf8_scrub(char *text) // NOLINT(readability-non-const-parameter): the header's type.
{
    (void)text;
}

int main(void)
{
    static const ergo_ops *const portable[] = {&ergo_ops_portable};
    static const char *const precisions[] = {"f32", "int16"};
    for (size_t i = 0; i < ERGO_COUNT(precisions); i++) {
        ergo_kernel_choice chosen;
        ergo_error err;
        if (ergo_kernels_choose((ergo_kernel_list){portable, 1, NULL}, precisions[i], &chosen,
                                &err) != ERGO_OK) {
            fprintf(stderr, "%s\n", err.message);
            return 1;
        }
        printf("the %s kernels match the reference in %s\n", chosen.ops->name, chosen.precision);
    }
    return 0;
}
