/* Reading graph files into the store. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "core/english/nouns.h"
#include "core/import/cells.h"
#include "core/source/load.h"
#include "core/store/store.h"
#include "core/store/summary.h"

/* Write `text` to a file with this ending, perhaps gzipped, and load it. */
static ergo_status load(const char *ending, const char *text, ergo_graph **graph, ergo_error *err)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/ergo-XXXXXX%s", ending);
    gzFile file =
        gzdopen(mkstemps(path, (int)strlen(ending)), strstr(ending, ".gz") ? "wb" : "wbT");
    assert_non_null(file);
    assert_int_equal(gzputs(file, text), strlen(text));
    assert_int_equal(gzclose(file), Z_OK);
    const ergo_status status = ergo_graph_load(path, graph, err);
    unlink(path);
    return status;
}

/* The first object of a node, by the relation's label. */
static ergo_term object_of(const ergo_graph *graph, const char *id, const char *relation)
{
    ergo_arena arena = {0};
    const uint32_t term = ergo_graph_find(graph, &arena, ERGO_NODE, id);
    ergo_arena_free(&arena);
    assert_int_not_equal(term, ERGO_NONE);
    uint32_t r = 0;
    while (r < graph->relations.count &&
           strcmp(graph->relations.items[r].caption.label, relation) != 0)
        r++;
    const ergo_edges edges = ergo_graph_edges(graph, term, 2 * r);
    assert_true(edges.count > 0);
    return ergo_graph_term(graph, ergo_edges_end(edges, 0));
}

static void untidy_triple_files_read_like_the_clean_one(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {".tsv", "a\tlikes\tb \"c\"\na\tage\t7\n"},
        {".tsv.gz", "a\tlikes\tb \"c\"\na\tage\t7"},
        {".txt", "\xEF\xBB\xBF"
                 "a\tlikes\tb \"c\"\r\n\r\n\t\t\r\na\tage\t7\r\n"},
        {".tsv", "# a note\rSubject\tRelation\tObject\r a \tlikes\t\"b \"\"c\"\"\"\t\ra\tage\t7\r"},
    };
    ergo_graph_info clean = {0};
    for (size_t i = 0; i < ERGO_COUNT(files); i++) {
        ergo_graph *graph;
        ergo_error err;
        assert_int_equal(load(files[i][0], files[i][1], &graph, &err), ERGO_OK);
        const ergo_graph_info info = ergo_graph_describe(graph);
        clean = i ? clean : info;
        assert_int_equal(info.triples, 2);
        assert_string_equal(info.version, clean.version);
        assert_string_equal(object_of(graph, "a", "likes").label, "b \"c\"");
        ergo_graph_free(graph);
    }
}

static void cells_take_their_type_from_their_relation(void **state)
{
    (void)state;
    ergo_graph *graph;
    ergo_error err;
    assert_int_equal(load(".tsv",
                          "1941\tyear\t1979\nx\tyear\t1941\ny\tYEAR\t2.0e3\nx\tzip\t01234\n"
                          "x\tborn\t1990-05-17\nx\tsequel_of\t1941\nx\tyear\t1941\n",
                          &graph, &err),
                     ERGO_OK);
    assert_int_equal(object_of(graph, "x", "year").kind, ERGO_NUMBER);
    assert_string_equal(object_of(graph, "y", "year").label, "2000");
    assert_int_equal(object_of(graph, "x", "sequel of").kind, ERGO_NODE);
    assert_int_equal(object_of(graph, "x", "zip").kind, ERGO_STRING);
    assert_string_equal(object_of(graph, "x", "zip").label, "01234");
    assert_int_equal(object_of(graph, "x", "born").kind, ERGO_DATE);
    assert_int_equal(ergo_graph_describe(graph).triples, 6); /* The repeat counts once. */
    ergo_graph_free(graph);
}

static void turtle_gives_labels_values_and_classes(void **state)
{
    (void)state;
    ergo_graph *graph;
    ergo_error err;
    assert_int_equal(ergo_graph_load("tests/fixtures/graphs/ships.ttl", &graph, &err), ERGO_OK);
    const char *tern = "https://example.org/ships/tern",
               *petrel = "https://example.org/ships/petrel";
    assert_string_equal(object_of(graph, tern, "home port").label, "Malmö");
    assert_string_equal(object_of(graph, petrel, "home port").label, "Port Ellen");
    assert_string_equal(object_of(graph, petrel, "tonnage").label, "1500");
    assert_string_equal(object_of(graph, petrel, "afloat").label, "yes");
    assert_int_equal(object_of(graph, petrel, "launch date").kind, ERGO_DATE);
    assert_int_equal(ergo_graph_describe(graph).relations, 7); /* With a foreign label. */
    assert_int_equal(ergo_graph_describe(graph).classes, 3);
    assert_string_equal(graph->classes.items[1].caption.label, "Ship");
    assert_int_equal(graph->classes.items[1].members.count, 5); /* With the ferries. */
    ergo_graph_free(graph);
}

static void bad_files_are_refused_with_their_line(void **state)
{
    (void)state;
    static char deep[100000] = "<a> <b> ";
    memset(deep + 8, '(', sizeof deep - 9);
    const char *const files[][3] = {
        {".tsv", "a\tb\tc\na\tb\n", ":2: the line has 2 tab-separated cells"},
        {".tsv", "a\tb\tc\na\tb\tc\td\n", ":2: the line has 4"},
        {".tsv", "a\tb\tc\r\n\r\na\t\tc", ":3: the relation is blank"},
        {".tsv", "\xC3\xA9\tb\tc\nCaf\xE9\tb\tc", ":2: not UTF-8"},
        {".tsv", "a\tb\na\tb\tc\nd\tb\tc\n", ":1: the line has 2"},
        {".tsv", "\n", "holds no triples"},
        {".xls", "PK", "save it as .xlsx"},
        {".ttl", "<a> <b> <c> .\n<a> <b> \"open .\n", ":2: not valid Turtle"},
        {".ttl", "<a> <b> <c> .\n<a> <b>", ":2: not valid Turtle"},
        {".ttl", "<a> <b> <c> .\n<a> ex:b <c> .", ":2: no @prefix line declares that of ex:b"},
        {".ttl", deep, "nest too deeply"},
    };
    for (size_t i = 0; i < ERGO_COUNT(files); i++) {
        ergo_graph *graph;
        ergo_error err;
        assert_int_equal(load(files[i][0], files[i][1], &graph, &err), ERGO_INVALID);
        assert_null(graph);
        if (!strstr(err.message, files[i][2]))
            fail_msg("case %zu: %s", i, err.message);
    }
}

static void cells_read_as_people_write_them(void **state)
{
    (void)state;
    static const ergo_style us = {ERGO_POINT, ERGO_MONTH_FIRST}, eu = {ERGO_COMMA, ERGO_DAY_FIRST},
                            open = {0};
    static const struct {
        const char *text;
        const ergo_style *style;
        const char *value; /* NULL if it is no number or date. */
    } cases[] = {
        {"1,234", &us, "1234"},
        {"1,234", &eu, "1.234"},
        {"1,234", &open, NULL},
        {"1.234.567,5", &open, "1234567.5"},
        {"0,123", &open, "0.123"},
        {"1\u202F234", &open, "1234"},
        {"1'234.50", &open, "1234.5"},
        {"12,34,5", &open, NULL},
        {"1,5", &us, NULL},
        {"-$1,200.00", &us, "-1200"},
        {"(1,200)", &us, "-1200"},
        {"40.50-", &us, "-40.5"},
        {"$(1,200)", &us, "-1200"},
        {"EUR 1.234,50", &open, "1234.5"},
        {"12,34,567", &us, "1234567"},
        {"12345678901234.56", &us, "12345678901234.56"},
        {"0.10000000000000001", &us, "0.1"},
        {"4,50 €", &eu, "4.5"},
        {"12%", &us, "12"},
        {"2.5E+3", &us, "2500"},
        {"12 kg", &us, NULL},
        {"007", &us, NULL},
        {"+15551234567", &us, NULL},
        {"555-0100", &us, NULL},
        {"01/02/2024", &us, "2024-01-02"},
        {"01/02/2024", &eu, "2024-02-01"},
        {"01/02/2024", &open, NULL},
        {"13/02/2024", &open, "2024-02-13"},
        {"1.2.2024", &open, "2024-02-01"},
        {"2024/2/1", &open, "2024-02-01"},
        {"1-Feb-24", &open, "2024-02-01"},
        {"Thursday, February 1st, 2024", &open, "2024-02-01"},
        {"Sept 2024", &open, "2024-09"},
        {"2/13/2024 12:05 AM", &us, "2024-02-13 00:05"},
        {"13.02.2024 14:30:15", &eu, "2024-02-13 14:30:15"},
        {"Q3 2024", &open, "2024-Q3"},
        {"3/2/2024 9:05 p.m. PST", &us, "2024-03-02 21:05-08:00"},
        {"29/02/2023", &eu, NULL},
        {"31/04/2024", &eu, NULL},
        {"1.2.10", &us, NULL},
        {"4-4-10", &us, NULL},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        char value[ERGO_FORMATTED_BYTES];
        ergo_cell cell;
        ergo_cell_parse(cases[i].text, &cell);
        const bool is_plain = cell.form == ERGO_CELL_NUMBER || cell.form == ERGO_CELL_DATE;
        const int way = is_plain ? ergo_cell_way(&cell, *cases[i].style) : -1;
        const char *found = way < 0 ? "nothing"
                            : cell.form == ERGO_CELL_DATE
                                ? cell.dates[way]
                                : ergo_value_format(cell.amounts[way].number, value);
        if (strcmp(found, cases[i].value ? cases[i].value : "nothing") != 0)
            fail_msg("%s: read as %s", cases[i].text, found);
    }
}

static void files_in_memory_are_a_folder_that_leads_nowhere_else(void **state)
{
    (void)state;
    ergo_given_file files[] = {
        {.name = "ports.json", .bytes = "[{\"id\": 1, \"name\": \"Oban\"}]"},
        {.name = "fleet/boats.csv", .bytes = "name,port_id\nTern,1\n"},
        {.name = "graph.json", .bytes = "{\"files\": [\"tests/fixtures/graphs/ships.ttl\"]}"}};
    for (size_t i = 0; i < ERGO_COUNT(files); i++)
        files[i].size = strlen(files[i].bytes);
    ergo_graph *graph;
    ergo_error err;
    assert_int_equal(ergo_graph_from_files(files, 2, &graph, &err), ERGO_OK);
    assert_string_equal(object_of(graph, "boats/Tern", "port").label, "Oban");
    ergo_graph_free(graph);
    assert_int_equal(ergo_graph_from_files(files, 3, &graph, &err), ERGO_INVALID);
    assert_non_null(
        strstr(err.message, "no file tests/fixtures/graphs/ships.ttl among those given"));
}

static void column_names_become_english(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"CUST_DOB", "customer date of birth"},
        {"unitPrice", "unit price"},
        {"GDPGrowth", "gdp growth"},
        {"paperid", "paper id"},
        {"paid", "paid"},
        {"LName", "last name"},
        {"ProductIDs", "product ids"},
        {"Room No.", "room number"},
        {"no_show", "no show"},
        {"# of staff", "number of staff"},
        {"Weight (kg)", "weight kg"},
        {"line2", "line 2"},
        {"größe", "größe"},
        {"?", "?"},
    };
    ergo_arena arena = {0};
    for (size_t i = 0; i < ERGO_COUNT(cases); i++)
        assert_string_equal(ergo_english_name(&arena, cases[i][0]), cases[i][1]);
    ergo_arena_free(&arena);
}

static void rows_with_one_name_are_one_thing_only_without_a_key(void **state)
{
    (void)state;
    static const char *const files[] = {
        "name,town,sold,note\nAna,Oslo,5,x\nAna,Oslo,5,x\nBo,Rome,7,x\n",
        "id,name,town,sold\n1,Ana,Oslo,5\n2,Ana,Oslo,5\n3,Bo,Rome,7\n"};
    for (size_t keyed = 0; keyed < ERGO_COUNT(files); keyed++) {
        ergo_graph *graph;
        ergo_error err;
        assert_int_equal(load(".csv", files[keyed], &graph, &err), ERGO_OK);
        ergo_u32s rows = graph->classes.items[0].members;
        assert_int_equal(rows.count, 3);
        assert_false(ergo_graph_one_thing(graph, &rows));
        rows.count = 2;
        assert_int_equal(ergo_graph_one_thing(graph, &rows), !keyed);
        ergo_graph_free(graph);
    }
}

static void jumbled_files_load_or_are_refused(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {".csv", "Staff\n\nid,name,boss_id,pay,hired\n1,\"Ana, B\",,\"$1,200.5\",13/2/20 1:05 PM\n"
                 "2,Zo\xC3\xAB,1,(3),May 2001\nTotal,,,1197.5,\n"},
        {".tsv",
         "head\trelation\ttail\na\ttype\tb\nb\tsubclass of\tc\na\tlabel\t\"A\"\na\tage\t1,5\n"},
        {".ttl",
         "@base <http://e/a/> . <s> <p> [ <q> (1 2.5 \"x\\u00e9\"@fr) ], _:b, <../c/./d>, 4."},
    };
    static const char *const pieces[] = {"\"",  ",",    ";",        "\t",   "\n", "\r", " ", "#",
                                         "=\"", "\xE9", "\xCC\x81", "(",    "/",  ".",  "0", "12",
                                         "-",   "_",    "id",       "NULL", "\\", ""};
    size_t loaded = 0;
    for (uint64_t round = 0; round < 1500; round++) {
        char text[512];
        snprintf(text, sizeof text, "%s", files[round % 3][1]);
        for (uint64_t edit = 0; edit <= round % 7; edit++) {
            const uint64_t noise = ergo_hash(round << 8, &edit, sizeof edit) >> 8;
            const char *piece = pieces[noise % ERGO_COUNT(pieces)];
            char *at = text + (noise >> 8) % (strlen(text) + 1);
            const char *rest = at + strnlen(at, (noise >> 24) % 6);
            memmove(at + strlen(piece), rest, strlen(rest) + 1);
            for (size_t i = 0; piece[i]; i++)
                at[i] = piece[i];
        }
        ergo_graph *graph;
        ergo_error err;
        const ergo_status status = load(files[round % 3][0], text, &graph, &err);
        json_t *summary = graph ? ergo_graph_summary(graph, SIZE_MAX, true) : NULL;
        if (!summary && (status != ERGO_INVALID || !strstr(err.message, "/tmp/ergo-")))
            fail_msg("%s gave: %s", text, graph ? "no summary" : err.message);
        loaded += graph != NULL;
        json_decref(summary);
        ergo_graph_free(graph);
    }
    assert_in_range(loaded, 150, 1350);
}

static void endless_subclasses_are_refused(void **state)
{
    (void)state;
    ergo_arena arena = {0};
    ergo_chars text = {0};
    for (int i = 0; i < 2000; i++)
        ergo_chars_put(
            &arena, &text,
            ergo_arena_format(&arena, "c%d\tsubclass of\tc%d\nx%d\ttype\tc0\n", i, i + 1, i));
    ergo_graph *graph;
    ergo_error err;
    assert_int_equal(load(".tsv", ergo_chars_text(&text), &graph, &err), ERGO_TOO_LONG);
    assert_non_null(strstr(err.message, "subclasses nest too deeply"));
    ergo_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_triple_files_read_like_the_clean_one),
        cmocka_unit_test(cells_take_their_type_from_their_relation),
        cmocka_unit_test(cells_read_as_people_write_them),
        cmocka_unit_test(files_in_memory_are_a_folder_that_leads_nowhere_else),
        cmocka_unit_test(column_names_become_english),
        cmocka_unit_test(rows_with_one_name_are_one_thing_only_without_a_key),
        cmocka_unit_test(jumbled_files_load_or_are_refused),
        cmocka_unit_test(endless_subclasses_are_refused),
        cmocka_unit_test(turtle_gives_labels_values_and_classes),
        cmocka_unit_test(bad_files_are_refused_with_their_line),
    };
    return cmocka_run_group_tests_name("graph", tests, NULL, NULL);
}
