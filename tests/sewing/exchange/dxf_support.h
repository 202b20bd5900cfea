/* Small DXFs, written as the trade's programs write them. Lengths are in the file's units. */
#ifndef TESTS_DXF_SUPPORT_H
#define TESTS_DXF_SUPPORT_H

#include "base/vector.h"
#include "tests/support.h"

#include <tulle/tulle.h>

/* In these, a bar stands for the end of a line. */
#define TEXT(words) "0|TEXT|8|1|10|0|20|0|1|" words "|"
#define POINT(layer, x, y) "0|POINT|8|" #layer "|10|" #x "|20|" #y "|"
#define LINE(layer, x, y, to_x, to_y)                                                              \
    "0|LINE|8|" #layer "|10|" #x "|20|" #y "|11|" #to_x "|21|" #to_y "|"
#define V(x, y) "0|VERTEX|10|" #x "|20|" #y "|"
#define OPEN(layer, vertices) "0|POLYLINE|8|" #layer "|70|0|" vertices "0|SEQEND|"
#define LOOP(layer, vertices) "0|POLYLINE|8|" #layer "|70|1|" vertices "0|SEQEND|"
#define BOX(layer, x, y, to_x, to_y) LOOP(layer, V(x, y) V(to_x, y) V(to_x, to_y) V(x, to_y))
#define PIECE(name, entities) "0|BLOCK|2|block|" TEXT("Piece Name: " name) entities "0|ENDBLK|"
#define SECTION(name, groups) "0|SECTION|2|" name "|" groups "0|ENDSEC|"
#define STYLE(blocks, entities) SECTION("BLOCKS", blocks) SECTION("ENTITIES", entities) "0|EOF|"
#define METRIC(blocks) STYLE(blocks, TEXT("Units: METRIC"))

/* Writes style.dxf in a new folder, which becomes the working one. */
void write_dxf(const char *text, const char *line_end);
/* With line feeds; and reads it. */
tulle_pattern *read_dxf(const char *text);
/* Writes style.json, in which single quotes stand for double ones. */
void write_pattern_file(const char *text);

struct outline {
    size_t edge_count;
    double area; /* cm²; negative where it runs clockwise */
    v3 size;     /* cm */
};

struct outline outline_of(const tulle_pattern *pattern, size_t panel);
/* cm */
double edge_length(const tulle_pattern *pattern, size_t panel, size_t edge);
double line_length(const tulle_pattern *pattern, size_t panel, size_t line);

#endif
