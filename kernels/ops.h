/* The operations that every network is written in. Each back end fills one table.
 *
 * A back end may be asynchronous. Operations are queued and take effect in order, and none reports
 * an error: finish() waits for them all and reports the first fault. Only open(), reserve(),
 * expect() and the *_create() calls allocate buffers. One thread at a time uses a back end.
 *
 * Memory is of three kinds.
 *   Buffers   hold activations on the device, in the back end's own precision. The host reaches
 *             them through upload() and download() alone.
 *   Weights   are opaque, and are laid out once as the back end likes. After a finish(), other
 *             back ends that were opened with the same options may use them too.
 *   Mirrors   are host memory with a twin on the device. They hold what describes a batch: indices,
 *             spans, segments, attention's bias and maps. An argument marked "mirrored" is a host
 *             pointer into one, which the back end translates. The host fills it, calls
 *             mirror_send(), and leaves it alone until finish(). */
#ifndef ERGO_KERNELS_OPS_H
#define ERGO_KERNELS_OPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ergo_backend ergo_backend;
typedef struct ergo_buffer ergo_buffer;
typedef struct ergo_linear ergo_linear;
typedef struct ergo_norm ergo_norm;
typedef struct ergo_table ergo_table;

/* A matrix inside a buffer. `offset` and `stride` count elements. */
typedef struct {
    ergo_buffer *buffer; /* NULL stands for an optional argument that is left out. */
    size_t offset, rows, columns, stride;
} ergo_tensor;

static inline ergo_tensor ergo_tensor_rows(ergo_tensor t, size_t first, size_t count)
{
    return (ergo_tensor){t.buffer, t.offset + first * t.stride, count, t.columns, t.stride};
}

static inline ergo_tensor ergo_tensor_columns(ergo_tensor t, size_t first, size_t count)
{
    return (ergo_tensor){t.buffer, t.offset + first, t.rows, count, t.stride};
}

typedef enum { ERGO_F32, ERGO_F16, ERGO_BF16 } ergo_dtype;

/* A matrix on the host, as a file stores it: little-endian, and perhaps not aligned. */
typedef struct {
    const void *data;
    ergo_dtype dtype;
    size_t rows, columns;
} ergo_stored;

typedef struct {
    uint32_t first, count;
} ergo_span;

/* Some queries and the keys that they see: those of `prefix`, which other segments may share, and
 * then those of `keys`. There is at least one, if it has queries. No query is in two segments. */
typedef struct {
    ergo_span queries, prefix, keys;
    uint32_t cells; /* Where its block [queries, prefix + keys] starts in the bias and the maps. */
} ergo_segment;

/* For each segment and head, out = softmax(q·kᵀ / √(head width) + bias)·v. */
typedef struct {
    ergo_tensor out, q, k, v; /* [rows, heads × head width] */
    size_t heads;
    const ergo_segment *segments; /* Mirrored. */
    size_t n_segments;
    const float *bias; /* Mirrored, or NULL. The same for every head. */
    float *maps;       /* Mirrored, or NULL. Gets the weights, averaged over heads. */
} ergo_attention;

/* Attention with no bias and no maps: the most rows in all, and the most keys in a segment. */
typedef struct {
    size_t rows, keys, heads, head_width;
} ergo_attention_shape;

typedef struct {
    const ergo_table *table;
    const uint32_t *ids; /* Mirrored: a row of the table for each row of the output. */
} ergo_lookup;

enum { ERGO_MAX_LOOKUPS = 4 };

/* For copy(): as a source, a row of zeros; as a destination, none. */
#define ERGO_ZERO_ROW UINT32_MAX

typedef enum { ERGO_IDENTITY, ERGO_GELU /* The erf form. */ } ergo_activation;

typedef enum { ERGO_FAULT_NONE, ERGO_FAULT_MEMORY, ERGO_FAULT_FATAL } ergo_fault;

typedef struct {
    size_t threads;
    size_t ordinal;        /* Which device of its kind. */
    const char *precision; /* Never "auto". */
} ergo_backend_options;

typedef struct {
    const char *name;

    /* Whether this machine can run it. */
    bool (*available)(void);
    /* NULL on failure, with the reason in *why. */
    ergo_backend *(*open)(const ergo_backend_options *options, const char **why);
    void (*close)(ergo_backend *backend);
    /* Get ready for attention with up to so many keys in a segment. False without memory. */
    bool (*reserve)(ergo_backend *backend, size_t keys, size_t head_width);

    /* These return NULL without memory. Arguments are copied, except that a table may borrow its
     * values until it is released. A new buffer's contents are undefined. */
    ergo_buffer *(*buffer_create)(ergo_backend *backend, size_t elements);
    ergo_linear *(*linear_create)(ergo_backend *backend, const float *weight /* [out, in] */,
                                  const float *bias /* [out] */, size_t outputs, size_t inputs);
    ergo_norm *(*norm_create)(ergo_backend *backend, const float *gain, const float *shift,
                              size_t width, float epsilon);
    ergo_table *(*table_create)(ergo_backend *backend, const ergo_stored *values);
    void *(*mirror_create)(ergo_backend *backend, size_t bytes);
    /* Release any of those five. */
    void (*release)(ergo_backend *backend, void *object);

    /* Host memory given to these four is in use until finish(). */
    void (*mirror_send)(ergo_backend *backend, const void *part, size_t bytes);
    void (*mirror_fetch)(ergo_backend *backend, void *part, size_t bytes);
    void (*upload)(ergo_backend *backend, ergo_tensor to, const float *from);
    void (*download)(ergo_backend *backend, float *to, ergo_tensor from);
    ergo_fault (*finish)(ergo_backend *backend, const char **why);

    /* An output overlaps no input, unless its comment allows it. Any operation may have no rows. */

    /* out = the sum of the lookups. */
    void (*embed)(ergo_backend *backend, ergo_tensor out, const ergo_lookup *lookups, size_t count);
    /* out = activation(in·weightᵀ + bias + residual). `residual` is optional, and may be `out`. */
    void (*linear)(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_linear *map,
                   ergo_tensor residual, ergo_activation activation);
    /* x += second(gelu(first(x))), where `first` has `inner` outputs. It is a short cut, which may
     * be NULL, or return false and leave the work to linear(). */
    bool (*feed_forward)(ergo_backend *backend, ergo_tensor x, const ergo_linear *first,
                         const ergo_linear *second, size_t inner);
    /* Layer normalisation of each row. `in` may be `out`. */
    void (*norm)(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_norm *norm);
    void (*attend)(ergo_backend *backend, const ergo_attention *attention);
    /* out[to[i]] = in[from[i]] for i below `count`. Both lists are mirrored; NULL stands for i. */
    void (*copy)(ergo_backend *backend, ergo_tensor out, const uint32_t *to, ergo_tensor in,
                 const uint32_t *from, size_t count);
    /* out[i] = the mean of the rows spans[i] of `in`, or zeros for none. `spans` is mirrored. */
    void (*pool)(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_span *spans);
    /* out += in */
    void (*add)(ergo_backend *backend, ergo_tensor out, ergo_tensor in);
    /* gate = sigmoid(gate), which is [rows, 1]; then out += gate·a + (1 − gate)·b. */
    void (*blend)(ergo_backend *backend, ergo_tensor out, ergo_tensor gate, ergo_tensor a,
                  ergo_tensor b);

    /* A draft is a second copy of a linear map, which is faster and rougher. These three are NULL
     * in a back end that has none. */

    /* Whether it makes drafts of this shape, in the precision that it was opened with. */
    bool (*drafts)(ergo_backend *backend, size_t outputs, size_t inputs);
    /* `channels` is [2, inputs]: the means of typical inputs, and their standard deviations. */
    ergo_linear *(*draft_create)(ergo_backend *backend, const float *weight, const float *bias,
                                 const float *channels, size_t outputs, size_t inputs);
    /* linear(), for a draft. */
    void (*draft)(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_linear *map,
                  ergo_tensor residual, ergo_activation activation);

    /* The rest is for a device apart from the host, and is NULL in the other back ends. */

    /* Start what is queued, and do not wait. What lies between two submissions or transfers is
     * fastest when its arguments have all been seen before, whatever the mirrors hold. */
    void (*submit)(ergo_backend *backend);
    /* Build fused kernels for attention of this shape, which is slow. False without memory. */
    bool (*expect)(ergo_backend *backend, const ergo_attention_shape *shape);
    /* Stop using those kernels. False if there were none. */
    bool (*fall_back)(ergo_backend *backend);
    /* The hardware and how it is used, for a log. Valid until the next call. */
    const char *(*describe)(ergo_backend *backend);
} ergo_ops;

/* Raised with any change to this file's types, since libergo_cuda.so is built apart. */
enum { ERGO_OPS_VERSION = 3 };

/* The one function of libergo_cuda.so. NULL if the library is of another version. */
const ergo_ops *ergo_cuda_ops(unsigned version);

/* The back ends that run on the host, fastest first. "amx" is "avx512vnni" with bf16 added, and
 * comes after it, so that the system is asked for tile registers only if they will be used.
 * "portable" and "ref" run anywhere. */
enum { ERGO_HOST_BACKENDS = 6 };
extern const ergo_ops *const ergo_host_backends[ERGO_HOST_BACKENDS];

/* `precision` is "f32", "bf16", "int16", or "int8", which is int16 with drafts. */
bool ergo_host_has_precision(const ergo_ops *ops, const char *precision);

/* Whether one of them is faster in "int16" than in "f32" on this processor. */
bool ergo_host_gains_from_int16(const ergo_ops *ops);

/* Arithmetic on the host, for preparing weights. */

static inline size_t ergo_dtype_size(ergo_dtype dtype)
{
    return dtype == ERGO_F32 ? 4 : 2;
}

/* `count` values of `from`, starting at element `first`, as f32. */
void ergo_widen(float *to, const ergo_stored *from, size_t first, size_t count);

bool ergo_all_finite(const float *values, size_t count);

/* weight [outputs, inputs] += scale · b [outputs, rank] · a [rank, inputs] */
void ergo_add_product(float *weight, const float *b, const float *a, float scale, size_t outputs,
                      size_t rank, size_t inputs);

#endif
