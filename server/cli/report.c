#include "server/cli/report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/api/json.h"
#include "server/cli/print.h"

enum { ANSWERS_IN_A_MISS = 12 };

static const double sure = 0.8;

static const char *const sections[ERGO_ROW_TYPES] = {"multiple_choice", "complex_question"};

static const char *const grades[ERGO_GRADES] = {"right", "wrong", "silent"};

static int by_seconds(const void *a, const void *b)
{
    const double x = ((const ergo_mark *)a)->seconds, y = ((const ergo_mark *)b)->seconds;
    return (x > y) - (x < y);
}

static int by_kind(const void *a, const void *b)
{
    return strcmp(((const ergo_mark *)a)->kind, ((const ergo_mark *)b)->kind);
}

static json_t *figures_json(ergo_row_type type, const ergo_mark *marks, size_t count)
{
    double first = 0, whole = 0;
    size_t graded[ERGO_GRADES] = {0};
    for (size_t i = 0; i < count; i++) {
        graded[marks[i].score.grade]++;
        first += marks[i].score.first;
        whole += marks[i].score.whole;
    }
    if (type == ERGO_CHOICE_ROW)
        return json_pack("{so sf}", "rows", ergo_json_size(count), "accuracy",
                         first / (double)count);
    json_t *figures = json_pack("{so sf sf}", "rows", ergo_json_size(count), "hits_at_1",
                                first / (double)count, "set_accuracy", whole / (double)count);
    for (ergo_grade grade = 0; grade < ERGO_GRADES; grade++)
        ergo_json_put(&figures, grades[grade], ergo_json_size(graded[grade]));
    return figures;
}

static json_t *kinds_json(ergo_row_type type, ergo_marks *marks)
{
    qsort(marks->items, marks->count, sizeof *marks->items, by_kind);
    json_t *kinds = json_object();
    for (size_t first = 0, end = 0; first < marks->count; first = end) {
        const ergo_mark *group = &marks->items[first];
        while (end < marks->count && by_kind(group, &marks->items[end]) == 0)
            end++;
        if (*group->kind)
            ergo_json_put(&kinds, group->kind, figures_json(type, group, end - first));
    }
    return kinds;
}

static json_t *statuses_json(const ergo_marks *marks)
{
    json_t *counts = json_object();
    for (size_t i = 0; i < marks->count; i++) {
        const char *status = marks->items[i].status;
        ergo_json_put(&counts, status, ergo_json_number(ergo_json_number_at(counts, status) + 1));
    }
    return counts;
}

/* How well it knows when to answer. These are counts, so that several reports can be added up. */
static json_t *judgement_json(const ergo_marks *marks)
{
    size_t answerable = 0, right = 0, refused = 0, stopped = 0, confident = 0, confident_right = 0;
    for (const ergo_mark *mark = marks->items; mark < marks->items + marks->count; mark++) {
        const bool is_confident = strcmp(mark->status, "answered") == 0 && mark->confidence >= sure;
        answerable += mark->has_answers;
        right += mark->has_answers && mark->score.grade == ERGO_RIGHT;
        refused += mark->has_answers && strcmp(mark->status, "unanswerable") == 0;
        stopped += !mark->has_answers && mark->score.grade == ERGO_RIGHT;
        confident += is_confident;
        confident_right += is_confident && mark->score.whole;
    }
    return json_pack(
        "{s{so so so} s{so so} s{so so}}", "answerable", "rows", ergo_json_size(answerable),
        "right", ergo_json_size(right), "refused", ergo_json_size(refused), "unanswerable", "rows",
        ergo_json_size(marks->count - answerable), "right", ergo_json_size(stopped), "confident",
        "rows", ergo_json_size(confident), "right", ergo_json_size(confident_right));
}

/* What would be right, of the answerable rows, and wrong, if less sure replies were withheld. */
static json_t *curve_json(const ergo_marks *marks)
{
    static const double leasts[] = {0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99};
    json_t *curve = json_array();
    for (size_t i = 0; i < ERGO_COUNT(leasts); i++) {
        size_t right = 0, wrong = 0;
        for (const ergo_mark *it = marks->items; it < marks->items + marks->count; it++) {
            right += it->confidence >= leasts[i] && it->has_answers && it->score.whole;
            wrong += it->confidence >= leasts[i] && it->score.grade == ERGO_WRONG;
        }
        ergo_json_append(&curve, json_pack("{sf so so}", "min_confidence", leasts[i], "right",
                                           ergo_json_size(right), "wrong", ergo_json_size(wrong)));
    }
    return curve;
}

/* Counts again, for each way of answering. A refused row is the model's, and wrong. */
static json_t *methods_json(const ergo_marks *marks)
{
    size_t rows[2] = {0}, right[2] = {0};
    for (const ergo_mark *mark = marks->items; mark < marks->items + marks->count; mark++) {
        rows[mark->proved]++;
        right[mark->proved] += mark->score.first;
    }
    json_t *methods = json_object();
    for (int proved = 1; proved >= 0; proved--)
        ergo_json_put(&methods, proved ? "proof" : "model",
                      json_pack("{so so so}", "rows", ergo_json_size(rows[proved]), "right",
                                ergo_json_size(right[proved]), "wrong",
                                ergo_json_size(rows[proved] - right[proved])));
    return methods;
}

/* By nearest rank, of marks sorted by time. */
static json_t *percentile_json(const ergo_marks *marks, double share)
{
    const size_t rank = (size_t)ceil(share * (double)marks->count);
    return ergo_json_milliseconds(marks->items[rank - 1].seconds);
}

static json_t *latency_json(ergo_marks *marks)
{
    qsort(marks->items, marks->count, sizeof *marks->items, by_seconds);
    double sum = 0;
    for (size_t i = 0; i < marks->count; i++)
        sum += marks->items[i].seconds;
    return json_pack("{so so so so so}", "mean", ergo_json_milliseconds(sum / (double)marks->count),
                     "p50", percentile_json(marks, 0.5), "p95", percentile_json(marks, 0.95), "p99",
                     percentile_json(marks, 0.99), "max", percentile_json(marks, 1));
}

json_t *ergo_report_json(ergo_marks marks[ERGO_ROW_TYPES])
{
    json_t *report = json_object();
    for (ergo_row_type type = 0; type < ERGO_ROW_TYPES; type++) {
        if (!marks[type].count)
            continue;
        json_t *section = figures_json(type, marks[type].items, marks[type].count);
        ergo_json_put(&section, "by_kind", kinds_json(type, &marks[type]));
        ergo_json_put(&section, "statuses", statuses_json(&marks[type]));
        if (type == ERGO_GRAPH_ROW) {
            ergo_json_merge(&section, judgement_json(&marks[type]));
            ergo_json_put(&section, "curve", curve_json(&marks[type]));
        } else {
            ergo_json_put(&section, "by_method", methods_json(&marks[type]));
        }
        ergo_json_put(&section, "latency_ms", latency_json(&marks[type]));
        ergo_json_put(&report, sections[type], section);
    }
    return report;
}

static void copy_member(json_t **to, const char *name, const json_t *from, const char *member)
{
    json_t *value = json_object_get(from, member);
    if (value)
        ergo_json_put(to, name, json_incref(value));
}

json_t *ergo_miss_json(ergo_row_type type, size_t line, const json_t *row, const json_t *reply,
                       const ergo_mark *mark)
{
    static const char *const of_row[] = {"id", "kind", "graph", "question"};
    static const char *const of_reply[] = {"method", "detail",  "confidence",    "reading",
                                           "answer", "answers", "total_answers", "table",
                                           "plan",   "steps"};
    json_t *miss = json_pack("{so ss ss}", "line", ergo_json_size(line), "grade",
                             grades[mark->score.grade], "status", mark->status);
    for (size_t i = 0; i < ERGO_COUNT(of_row); i++)
        copy_member(&miss, of_row[i], row, of_row[i]);
    copy_member(&miss, "expected", row,
                type == ERGO_CHOICE_ROW           ? "label"
                : json_object_get(row, "answers") ? "answers"
                                                  : "rows");
    if (strcmp(mark->status, "unsure") == 0)
        copy_member(&miss, "reading", json_array_get(json_object_get(reply, "alternatives"), 0),
                    "reading");
    for (size_t i = 0; i < ERGO_COUNT(of_reply); i++)
        copy_member(&miss, of_reply[i], reply, of_reply[i]);
    return miss;
}

static void print_miss(const json_t *miss)
{
    const json_t *expected = json_object_get(miss, "expected");
    const json_t *answer = json_object_get(miss, "answer");
    const json_t *answers = json_object_get(miss, "answers");
    const char *kind = ergo_json_string_at(miss, "kind");
    const char *detail = ergo_json_string_at(miss, "detail");
    ergo_print("line %.0f%s%s: %s", ergo_json_number_at(miss, "line"), *kind ? ", " : "", kind,
               ergo_json_string_at(miss, "question"));
    fputs("\n  expected  ", stdout);
    if (!json_is_integer(expected))
        ergo_print_list(expected, ANSWERS_IN_A_MISS, json_array_size(expected));
    else
        printf("option %.0f\n", json_number_value(expected));
    if (answer)
        printf("  got       option %.0f, with probability %.2f, by %s\n",
               ergo_json_number_at(answer, "index"), ergo_json_number_at(answer, "probability"),
               ergo_json_string_at(miss, "method"));
    if (answers) {
        fputs("  got       ", stdout);
        ergo_print_list(answers, ANSWERS_IN_A_MISS,
                        (size_t)ergo_json_number_at(miss, "total_answers"));
    }
    ergo_print("  %-9s %s%s%s", ergo_json_string_at(miss, "grade"),
               ergo_json_string_at(miss, "status"), *detail ? ": " : "", detail);
    putchar('\n');
    if (json_object_get(miss, "reading")) {
        ergo_print("  reading   %s (confidence %.2f)", ergo_json_string_at(miss, "reading"),
                   ergo_json_number_at(miss, "confidence"));
        putchar('\n');
    }
    ergo_print_steps(json_object_get(miss, "steps"), "  ");
    putchar('\n');
}

static void print_figures(ergo_row_type type, const char *name, int width, const json_t *figures)
{
    ergo_print("%-*s %7.0f", width, name, ergo_json_number_at(figures, "rows"));
    if (type == ERGO_CHOICE_ROW)
        printf(" %10.3f\n", ergo_json_number_at(figures, "accuracy"));
    else
        printf(" %10.3f %10.3f %7.0f %7.0f %7.0f\n", ergo_json_number_at(figures, "hits_at_1"),
               ergo_json_number_at(figures, "set_accuracy"), ergo_json_number_at(figures, "right"),
               ergo_json_number_at(figures, "wrong"), ergo_json_number_at(figures, "silent"));
}

static void print_methods(const json_t *section)
{
    json_t *methods = json_object_get(section, "by_method");
    for (void *at = json_object_iter(methods); at; at = json_object_iter_next(methods, at)) {
        const json_t *counts = json_object_iter_value(at);
        const double rows = ergo_json_number_at(counts, "rows"),
                     right = ergo_json_number_at(counts, "right");
        printf("\nBy %s: %.0f rows (%.1f%%)", json_object_iter_key(at), rows,
               100 * rows / ergo_json_number_at(section, "rows"));
        if (rows > 0)
            printf(", %.0f right (%.1f%%), %.0f wrong", right, 100 * right / rows, rows - right);
    }
}

static void print_share(const char *title, double count, const json_t *of, const char *what)
{
    const double rows = ergo_json_number_at(of, "rows");
    if (rows > 0)
        printf("\n%s: %.0f of %.0f %s (%.1f%%)", title, count, rows, what, 100 * count / rows);
}

static void print_judgement(const json_t *section)
{
    const json_t *answerable = json_object_get(section, "answerable");
    const json_t *others = json_object_get(section, "unanswerable");
    const json_t *confident = json_object_get(section, "confident");
    print_share("Right", ergo_json_number_at(answerable, "right"), answerable, "answerable rows");
    print_share("Wrong", ergo_json_number_at(section, "wrong"), section, "rows");
    print_share("No answer", ergo_json_number_at(others, "right"), others, "unanswerable rows");
    printf("\nWith confidence %g or more: %.0f answers, of which %.0f are right", sure,
           ergo_json_number_at(confident, "rows"), ergo_json_number_at(confident, "right"));
}

static void print_section(ergo_row_type type, const json_t *section)
{
    json_t *kinds = json_object_get(section, "by_kind");
    json_t *statuses = json_object_get(section, "statuses");
    const json_t *latency = json_object_get(section, "latency_ms");
    const char *title = type == ERGO_CHOICE_ROW ? "Multiple choice" : "Complex questions";
    int width = (int)strlen(title);
    for (void *at = json_object_iter(kinds); at; at = json_object_iter_next(kinds, at))
        width = ERGO_MAX(width, (int)strnlen(json_object_iter_key(at), 60));

    printf("%-*s %7s %s\n", width, title, "rows",
           type == ERGO_CHOICE_ROW ? "  accuracy"
                                   : "    Hits@1  whole set   right   wrong  silent");
    for (void *at = json_object_iter(kinds); at; at = json_object_iter_next(kinds, at))
        print_figures(type, json_object_iter_key(at), width, json_object_iter_value(at));
    print_figures(type, "all", width, section);

    const char *before = "\nStatus: ";
    for (void *at = json_object_iter(statuses); at; at = json_object_iter_next(statuses, at)) {
        printf("%s%.0f %s", before, json_number_value(json_object_iter_value(at)),
               json_object_iter_key(at));
        before = ", ";
    }
    (type == ERGO_CHOICE_ROW ? print_methods : print_judgement)(section);
    printf("\nLatency, one question at a time: mean %.1f ms, median %.1f, p95 %.1f, max %.1f\n",
           ergo_json_number_at(latency, "mean"), ergo_json_number_at(latency, "p50"),
           ergo_json_number_at(latency, "p95"), ergo_json_number_at(latency, "max"));
}

void ergo_report_print(const json_t *report)
{
    const json_t *misses = json_object_get(report, "errors");
    for (size_t i = 0; i < json_array_size(misses); i++)
        print_miss(json_array_get(misses, i));
    const char *gap = "";
    for (ergo_row_type type = 0; type < ERGO_ROW_TYPES; type++) {
        const json_t *section = json_object_get(report, sections[type]);
        if (section) {
            fputs(gap, stdout);
            print_section(type, section);
            gap = "\n";
        }
    }
    if (ergo_json_number_at(report, "left_out") > 0)
        printf("Left out, as disputed or cutting a tie: %.0f rows\n",
               ergo_json_number_at(report, "left_out"));
}
