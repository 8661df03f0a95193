#include "core/plan/sql_statement.h"

#include <string.h>

#include "core/plan/sql_live_tables.h"
#include "core/plan/sql_postgres.h"
#include "core/plan/sql_steps.h"

typedef struct {
    ergo_sql_writer w;   /* First, so that the writer leads here. */
    ergo_arena *arena;   /* For what outlasts the writing. */
    ergo_statement *out; /* NULL for a statement that is shown. */
} writing;

static const char *shown(ergo_scope *scope, const ergo_formula *column)
{
    ergo_formula_texts texts = {0};
    ERGO_EACH (it, column->cases) {
        const bool is_period = it->kind == ERGO_DATE && it->period < ERGO_DAY;
        ergo_texts_add(scope, &texts,
                       it->label ? it->label
                       : is_period || column->cases.count > 1
                           ? scope->writer->dialect->view(scope, 't', it)
                           : it->text);
    }
    return ergo_first_present(scope, &texts);
}

static ergo_formula_texts list_shown(ergo_select *select)
{
    ergo_scope *scope = &select->scope;
    ergo_formula_texts columns = {0};
    for (size_t c = 0; c < select->width; c++)
        ERGO_PUSH(scope->writer->arena, &columns,
                  ERGO_TEXT(scope, "%s AS %s", shown(scope, &select->columns[c]),
                            ergo_sql_name(scope, select->names[c])));
    return columns;
}

static ergo_formula_texts list_fields(const writing *self, ergo_select *select)
{
    ergo_arena *arena = self->w.writer.arena;
    ergo_formula_texts columns = {0};
    self->out->fields.count = 0;
    for (size_t c = 0; c < select->width; c++)
        ERGO_EACH (it, select->columns[c].cases) {
            ERGO_PUSH(self->arena, &self->out->fields,
                      (ergo_statement_field){c, it->kind, it->period, it->class});
            ERGO_PUSH(arena, &columns, it->text);
            if (it->kind == ERGO_NODE)
                ERGO_PUSH(arena, &columns, it->label);
        }
    ERGO_PUSH(arena, &columns, "count(*) OVER ()");
    return columns;
}

static const char *write_once(writing *self, const ergo_operation *rows)
{
    ergo_select select;
    ergo_scope *scope = &select.scope;
    ergo_sql_rows(&self->w.writer, rows, true, &select);
    if (self->out)
        self->out->is_ordered = select.order.count > 0;
    /* Ties are settled, so that one page goes on from another. */
    for (size_t c = 0; !rows->has_one_row && c < select.width; c++)
        ergo_order_by_part(scope, &select.order, &select.columns[c]);
    ergo_order_tidy(scope, &select.order, SIZE_MAX);
    const ergo_formula_texts columns = self->out ? list_fields(self, &select) : list_shown(&select);
    return ergo_sql_statement(&select, &columns);
}

static const char *write_statement(ergo_writer *writer, const ergo_plan *plan)
{
    writing *self = (writing *)writer;
    ergo_sql_writer *w = &self->w;
    if (!ergo_sql_describe_live(w))
        return "";
    const char *text = write_once(self, ergo_plan_result(plan));
    if (ergo_sql_number_rows(w, text)) {
        w->names.count = w->bodies.count = 0;
        w->db.taken = (ergo_names){0};
        text = write_once(self, ergo_plan_result(plan));
    }
    if (!self->out)
        return ergo_postgres_spelt_out(&(ergo_scope){.writer = writer}, text);
    ERGO_EACH (it, w->parameters)
        ERGO_PUSH(self->arena, &self->out->parameters,
                  (ergo_parameter){it->type, ergo_arena_format(self->arena, "%s", it->text)});
    for (uint32_t t = 0; t < w->db.count; t++)
        if (w->is_read[t])
            ERGO_PUSH(self->arena, &self->out->tables, t);
    return text;
}

static const char *write_rows(ergo_arena *arena, const ergo_graph *graph,
                              const ergo_operation *rows, ergo_statement *out)
{
    const ergo_dialect dialect = ergo_sql_dialect(ergo_postgres_values());
    writing self = {{.writer = {.graph = graph, .dialect = &dialect}}, arena, out};
    return ergo_write_query(arena, &self.w.writer, &(ergo_plan){{rows}, 1}, write_statement);
}

bool ergo_statement_write(ergo_arena *arena, const ergo_graph *graph, const ergo_operation *rows,
                          ergo_statement *out)
{
    *out = (ergo_statement){0};
    out->text = write_rows(arena, graph, rows, out);
    return out->text;
}

const char *ergo_statement_shown(ergo_arena *arena, const ergo_graph *graph,
                                 const ergo_operation *rows)
{
    return write_rows(arena, graph, rows, NULL);
}
