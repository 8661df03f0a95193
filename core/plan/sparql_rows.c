#include "core/plan/sparql_rows.h"

#include "core/plan/formula_paths.h"

void ergo_pattern_start(ergo_writer *writer, ergo_pattern *pattern)
{
    *pattern = (ergo_pattern){.scope = {.writer = writer, .columns = pattern->columns}};
}

void ergo_pattern_make_distinct(ergo_pattern *pattern, size_t width)
{
    pattern->width = width;
    pattern->identity = (ergo_formula_texts){0};
    pattern->has_many_places = pattern->order.count > 0;
    for (size_t c = 0; c < width; c++) {
        pattern->columns[c] = ergo_sparql_named(&pattern->scope, &pattern->columns[c], true);
        ergo_sparql_add_variables(&pattern->scope, &pattern->identity, &pattern->columns[c]);
    }
}

ergo_scope ergo_pattern_copy(ergo_scope *scope)
{
    const ergo_scope *root = ergo_scope_root(scope);
    return (ergo_scope){root->writer, .columns = root->columns,
                        .lines = ergo_texts_copy(root, &root->lines)};
}

ergo_joints ergo_pattern_joints(ergo_scope *scope, const ergo_formula *own, ergo_scope *other_scope,
                                const ergo_formula *others, size_t width)
{
    ergo_joints joints = {0};
    for (size_t c = 0; c < width; c++) {
        const ergo_formula a = ergo_sparql_named(scope, &own[c], true);
        const ergo_formula b = ergo_sparql_named(other_scope, &others[c], true);
        const ergo_formula both = ergo_formula_either(scope, &a, &b);
        for (size_t i = 0; i < both.cases.count; i++) {
            const ergo_case *it = &both.cases.items[i];
            const char *x =
                ergo_sparql_joint(scope, ergo_text_like(scope, &a, it),
                                  a.is_total && a.cases.count == 1 && ergo_case_like(&a, it));
            const char *y =
                ergo_sparql_joint(other_scope, ergo_text_like(scope, &b, it),
                                  b.is_total && b.cases.count == 1 && ergo_case_like(&b, it));
            if (ergo_texts_have(&joints.own, x)) { /* One variable is two columns. */
                const char *twin = ergo_sparql_fresh(scope, "v");
                ERGO_LINE(scope, "BIND(%s AS %s)", x, twin);
                x = twin;
            }
            ergo_texts_add(scope, &joints.own, x);
            ergo_texts_add(scope, &joints.renamed, ERGO_TEXT(scope, "(%s AS %s)", y, x));
        }
    }
    return joints;
}

void ergo_pattern_read_by(ergo_scope *root, const ergo_expr *expr, ergo_formula_texts *joints)
{
    const ergo_formula *column = expr->form == ERGO_PATH ? &root->columns[expr->column] : NULL;
    for (size_t i = 0; column && i < column->cases.count; i++)
        ergo_texts_add(root, joints,
                       ergo_sparql_joint(root, column->cases.items[i].text,
                                         column->is_total && column->cases.count == 1));
    for (size_t i = 0; !expr->rows && i < expr->n_args; i++)
        ergo_pattern_read_by(root, expr->args[i], joints);
    if (expr->where && !expr->rows)
        ergo_pattern_read_by(root, expr->where, joints);
}

const char *ergo_pattern_list(const ergo_scope *scope, const ergo_formula_texts *variables)
{
    return variables->count ? ergo_texts_join(scope, variables, " ")
                            : ERGO_TEXT(scope, "(1 AS %s)", ergo_sparql_fresh(scope, "v"));
}
