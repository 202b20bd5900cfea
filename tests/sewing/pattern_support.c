#include "tests/sewing/pattern_support.h"

#include "mesh/surface/edges.h"
#include "sewing/polyline.h"

tulle_pattern *new_pattern(void)
{
    tulle_error error;
    tulle_pattern *pattern = NULL;
    ASSERT_OK(tulle_pattern_create(&pattern, &error));
    return pattern;
}

tulle_panel_def outline_def(const char *name, const double *points, size_t count)
{
    tulle_panel_def def = tulle_default_panel_def();
    def.name = name;
    def.points = points;
    def.point_count = count;
    return def;
}

void add_panel(tulle_pattern *pattern, const tulle_panel_def *def)
{
    tulle_error error;
    ASSERT_OK(tulle_pattern_add_panel(pattern, def, &error));
}

void add_rectangle(tulle_pattern *pattern, const char *name, double width, double height, v3 centre,
                   double yaw)
{
    double x = width / 2, y = height / 2, points[] = {-x, -y, x, -y, x, y, -x, y};
    tulle_panel_def def = outline_def(name, points, 4);
    def.rotate[1] = yaw;
    v3_put(def.translate, 0, centre);
    add_panel(pattern, &def);
}

tulle_seam_def seam_def(uint32_t panel, uint32_t edge, uint32_t other, uint32_t other_edge)
{
    tulle_seam_def def = tulle_default_seam_def();
    def.panels[0] = panel;
    def.panels[1] = other;
    def.edges[0] = edge;
    def.edges[1] = other_edge;
    return def;
}

void add_seam(tulle_pattern *pattern, uint32_t panel, uint32_t edge, uint32_t other,
              uint32_t other_edge)
{
    tulle_error error;
    tulle_seam_def def = seam_def(panel, edge, other, other_edge);
    ASSERT_OK(tulle_pattern_add_seam(pattern, &def, &error));
}

tulle_garment *make_garment(tulle_pattern *pattern, double edge_length)
{
    tulle_error error;
    tulle_garment *garment = NULL;
    ASSERT_OK(tulle_garment_create(pattern, edge_length, &garment, &error));
    tulle_pattern_destroy(pattern);
    return garment;
}

static void survey_edges(const tulle_garment *garment, struct survey *survey)
{
    struct pool pool = {0};
    struct faces faces = {(int)garment->triangle_count, (int)garment->vertex_count,
                          (int *)garment->triangles};
    struct edge_table edges;
    ck_assert(tl_edges_find(&pool, &faces, &edges));
    survey->euler = faces.vertex_count - edges.count + faces.count;
    for (int edge = 0; edge < edges.count; edge++) {
        const int *sides = bucket_items(&edges.sides, edge);
        int count = bucket_size(&edges.sides, edge);
        survey->overfull += count > 2;
        survey->twisted += count == 2 && side_end(faces.corners, sides[0], 0) ==
                                             side_end(faces.corners, sides[1], 0);
    }
    tl_pool_free(&pool);
}

struct survey survey_of(const tulle_garment *garment)
{
    struct survey survey = {.shortest = INFINITY, .sharpest = 180};
    for (size_t i = 0; i < 3 * garment->triangle_count; i++) {
        v3 corner = flat_at(garment->uvs, i);
        v3 one = v3_sub(flat_at(garment->uvs, i - i % 3 + (i + 1) % 3), corner);
        v3 two = v3_sub(flat_at(garment->uvs, i - i % 3 + (i + 2) % 3), corner);
        survey.area += v3_cross(one, two).z / 6;
        survey.shortest = fmin(survey.shortest, v3_length(one));
        survey.longest = fmax(survey.longest, v3_length(one));
        survey.sharpest =
            fmin(survey.sharpest, atan2(v3_cross(one, two).z, v3_dot(one, two)) * 180 / M_PI);
    }
    survey_edges(garment, &survey);
    return survey;
}
