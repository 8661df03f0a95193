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

#include "core/graph/store.h"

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
    return ergo_graph_term(graph, edges.items[0].term);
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
    assert_int_equal(ergo_graph_describe(graph).relations, 6);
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
        {".tsv", "\n", "holds no triples"},
        {".xlsx", "PK", "save each sheet"},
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
        cmocka_unit_test(endless_subclasses_are_refused),
        cmocka_unit_test(turtle_gives_labels_values_and_classes),
        cmocka_unit_test(bad_files_are_refused_with_their_line),
    };
    return cmocka_run_group_tests_name("graph", tests, NULL, NULL);
}
