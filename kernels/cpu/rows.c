/* The operations that treat each row of their output alone. */
#include <math.h>
#include <string.h>

#include "kernels/cpu/cpu.h"

enum { SHARED_VALUES = 1 << 14 /* Worth waking a thread for. */, EMBED_CHUNK = 256 };

typedef struct row_job row_job;
struct row_job {
    void (*one)(const row_job *job, size_t row);
    ergo_tensor out, in, other, gate;
    const ergo_simd *simd;
    const ergo_norm *norm;
    const uint32_t *to, *from;
    const ergo_span *spans;
    const ergo_lookup *lookups;
    size_t n_lookups;
};

static void run_rows(const void *context, size_t first, size_t end, size_t member)
{
    (void)member;
    const row_job *job = context;
    for (size_t row = first; row < end; row++)
        job->one(job, row);
}

static void for_rows(ergo_backend *backend, size_t rows, const row_job *job)
{
    ergo_team_run(((ergo_cpu *)backend)->team, rows, 1 + SHARED_VALUES / job->out.columns, run_rows,
                  job);
}

static void accumulate(float *restrict sum, const float *restrict in, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum[i] += in[i];
}

static void embed_row(const row_job *job, size_t row)
{
    const size_t width = job->out.columns;
    float *out = ergo_host_row(job->out, row), chunk[EMBED_CHUNK];
    memset(out, 0, width * sizeof *out);
    for (size_t i = 0; i < job->n_lookups; i++)
        for (size_t c = 0; c < width; c += EMBED_CHUNK) {
            const size_t count = ergo_smaller(EMBED_CHUNK, width - c);
            const ergo_lookup *lookup = &job->lookups[i];
            ergo_widen(chunk, &lookup->table->values, lookup->ids[row] * width + c, count);
            accumulate(out + c, chunk, count);
        }
}

void ergo_cpu_embed(ergo_backend *backend, ergo_tensor out, const ergo_lookup *lookups,
                    size_t count)
{
    for_rows(backend, out.rows,
             &(row_job){.one = embed_row, .out = out, .lookups = lookups, .n_lookups = count});
}

static void norm_row(const row_job *job, size_t row)
{
    const size_t width = job->out.columns;
    job->simd->norm(ergo_host_row(job->out, row), ergo_host_row(job->in, row), width,
                    job->norm->values, job->norm->values + width, job->norm->epsilon);
}

void ergo_cpu_norm(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_norm *norm)
{
    const ergo_simd *simd = ((ergo_cpu *)backend)->simd;
    for_rows(backend, out.rows,
             &(row_job){.one = norm_row, .out = out, .in = in, .simd = simd, .norm = norm});
}

static void copy_row(const row_job *job, size_t i)
{
    if (job->to && job->to[i] == ERGO_ZERO_ROW)
        return;
    float *out = ergo_host_row(job->out, job->to ? job->to[i] : i);
    const size_t source = job->from ? job->from[i] : i, bytes = job->out.columns * sizeof *out;
    if (source == ERGO_ZERO_ROW)
        memset(out, 0, bytes);
    else
        memcpy(out, ergo_host_row(job->in, source), bytes);
}

void ergo_cpu_copy(ergo_backend *backend, ergo_tensor out, const uint32_t *to, ergo_tensor in,
                   const uint32_t *from, size_t count)
{
    for_rows(backend, count,
             &(row_job){.one = copy_row, .out = out, .in = in, .to = to, .from = from});
}

static void pool_row(const row_job *job, size_t row)
{
    const size_t width = job->out.columns;
    const ergo_span span = job->spans[row];
    float *out = ergo_host_row(job->out, row);
    memset(out, 0, width * sizeof *out);
    for (size_t i = 0; i < span.count; i++)
        accumulate(out, ergo_host_row(job->in, span.first + i), width);
    for (size_t c = 0; span.count && c < width; c++)
        out[c] /= (float)span.count;
}

void ergo_cpu_pool(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_span *spans)
{
    for_rows(backend, out.rows, &(row_job){.one = pool_row, .out = out, .in = in, .spans = spans});
}

static void add_row(const row_job *job, size_t row)
{
    accumulate(ergo_host_row(job->out, row), ergo_host_row(job->in, row), job->out.columns);
}

void ergo_cpu_add(ergo_backend *backend, ergo_tensor out, ergo_tensor in)
{
    for_rows(backend, out.rows, &(row_job){.one = add_row, .out = out, .in = in});
}

static void blend_row(const row_job *job, size_t row)
{
    float *restrict out = ergo_host_row(job->out, row), *gate = ergo_host_row(job->gate, row);
    const float *a = ergo_host_row(job->in, row), *b = ergo_host_row(job->other, row);
    const float share = *gate = 1 / (1 + expf(-*gate));
    for (size_t c = 0; c < job->out.columns; c++)
        out[c] += b[c] + share * (a[c] - b[c]);
}

void ergo_cpu_blend(ergo_backend *backend, ergo_tensor out, ergo_tensor gate, ergo_tensor a,
                    ergo_tensor b)
{
    for_rows(backend, out.rows,
             &(row_job){.one = blend_row, .out = out, .in = a, .other = b, .gate = gate});
}
