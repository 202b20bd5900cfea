/* tulle_dress: reads the figures and the garments, places each garment, and writes the scene. */
#include "base/check.h"
#include "base/files/disk.h"
#include "base/files/same_file.h"
#include "dressing/outfit.h"
#include "io/stream/file.h"
#include "mesh/surface/weld.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MOST_GARMENTS = 64, LONGEST_OBJECT_NAME = 40 };

/* m, of the mesh on which a pattern is measured. */
static const double measuring_edge = 0.03;

void tulle_init_dress_def(tulle_dress_def *def, size_t size)
{
    tl_give_def(&(tulle_dress_def){0}, sizeof *def, def, size);
}

static tulle_status read_pattern(struct pool *pool, struct clothing *clothing, tulle_error *error)
{
    TRY(tulle_pattern_read(clothing->path, &clothing->pattern, error));
    tulle_error cause;
    tulle_status status =
        tl_make_garment(clothing->pattern, measuring_edge, pool, &clothing->meshed, &cause);
    if (status != TULLE_OK)
        return FAIL(error, status, "%s: %s", clothing->path, cause.message);
    const struct garment *meshed = clothing->meshed;
    clothing->mesh = (struct raw_mesh){.vertex_count = (int)meshed->loose_count,
                                       .triangle_count = (int)meshed->shown.triangle_count,
                                       .positions = meshed->placed,
                                       .triangles = meshed->loose_triangles};
    clothing->welded = (const int *)meshed->welded_of;
    return tl_check_count(clothing->path, "the number of triangles", meshed->shown.triangle_count,
                          1, MOST_ELEMENTS, error);
}

static tulle_status read_mesh(struct pool *pool, struct clothing *clothing, tulle_error *error)
{
    TRY(tl_read_triangles(clothing->path, pool, &clothing->polygons, &clothing->mesh, error));
    clothing->welded = tl_group_by_position(pool, &clothing->mesh, clothing->mesh.vertex_count);
    return clothing->welded ? TULLE_OK : OUT_OF_MEMORY(error);
}

/* Adds the picture's name to the refusal. It takes a name that no file has. */
static tulle_status show_refusal(struct outfit *outfit, const struct clothing *clothing,
                                 tulle_error *error)
{
    const char *path = tl_print(&outfit->pool, "%s.refused.png", outfit->stem);
    for (int number = 2; path && access(path, F_OK) == 0; number++)
        path = tl_print(&outfit->pool, "%s.refused.%d.png", outfit->stem, number);
    if (path && tl_write_refusal(clothing, path, NULL) == TULLE_OK && error) {
        tulle_error refusal = *error;
        tl_describe(error, "%s. %s shows it in red", refusal.message, path);
    }
    return TULLE_BAD_INPUT;
}

static tulle_status place(struct outfit *outfit, struct clothing *clothing, tulle_error *error)
{
    struct pool *pool = &outfit->pool;
    TRY(has_extension(clothing->path, "json") || has_extension(clothing->path, "dxf")
            ? read_pattern(pool, clothing, error)
            : read_mesh(pool, clothing, error));
    enum body_part *parts = TAKE(pool, enum body_part, clothing->mesh.triangle_count);
    double tightness = 1;
    if (!parts || !tl_find_source(pool, clothing) || !tl_size_clothing(clothing, &tightness))
        return OUT_OF_MEMORY(error);
    tl_label_parts(clothing, parts);
    tulle_status status = tl_check_placing(pool, clothing, parts, tightness, error);
    if (status != TULLE_OK)
        return clothing->refused ? show_refusal(outfit, clothing, error) : status;
    bool placed =
        clothing->pattern ? tl_place_panels(pool, clothing, parts) : tl_warp_mesh(pool, clothing);
    return placed ? TULLE_OK : OUT_OF_MEMORY(error);
}

static bool is_name_taken(const struct outfit *outfit, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(outfit->garments[i].shown.name, name) == 0)
            return true;
    return strcasecmp(name, "body") == 0;
}

/* One of several is named after its file. */
static const char *name_garment(struct outfit *outfit, size_t index)
{
    const char *file = base_name(outfit->def.garments[index]);
    int length = (int)fmin((double)strcspn(file, "."), LONGEST_OBJECT_NAME);
    /* A letter of several bytes is kept whole, or left out. */
    while (length > 0 && ((unsigned char)file[length] & 0xC0) == 0x80)
        length--;
    char *stem = tl_print(&outfit->pool, "%.*s", length, file);
    if (!stem)
        return NULL;
    json_t *utf8 = json_string(stem);
    for (char *at = stem; *at; at++)
        if ((unsigned char)*at > '\x7F'
                ? !utf8
                : !isalnum((unsigned char)*at) && (*at != '-' || at == stem))
            *at = '_';
    json_decref(utf8);
    const char *plain = outfit->def.garment_count == 1 || !*stem ? "garment" : stem, *name = plain;
    for (int number = 2; name && is_name_taken(outfit, index, name); number++)
        name = tl_print(&outfit->pool, "%s_%d", plain, number);
    return name;
}

static tulle_status check_def(const tulle_dress_def *def, tulle_error *error)
{
    REQUIRE(def->scene, error);
    REQUIRE(def->body, error);
    REQUIRE(def->garments, error);
    if (!has_extension(def->scene, "json"))
        return REFUSE(error, "%s: the scene's name must end in .json", def->scene);
    TRY(tl_check_count("dressing", "the number of garments", def->garment_count, 1, MOST_GARMENTS,
                       error));
    for (size_t i = 0; i < def->garment_count; i++)
        REQUIRE(def->garments[i], error);
    for (size_t i = 0; def->colors && i < 3 * def->garment_count; i++)
        TRY(tl_check_number("dressing", "a colour's component", def->colors[i], 0, 1, error));
    if (def->edge_length != 0)
        TRY(tl_check_number("dressing", "the edge length", def->edge_length, 1e-4, 1, error));
    return def->height != 0
               ? tl_check_number("dressing", "the height", def->height, 0.05, 50, error)
               : TULLE_OK;
}

static void show_figure(struct outfit *outfit)
{
    const struct body *body = &outfit->body;
    outfit->shown.height = body->figure.height;
    outfit->shown.unit = body->unit;
    outfit->shown.left_out = body->parts.left_out;
    outfit->shown.garment_count = outfit->def.garment_count;
    v3_put(outfit->shown.up, 0, v3_unit(affine_row(&body->from_file, 1)));
    v3_put(outfit->shown.forward, 0, v3_unit(affine_row(&body->from_file, 2)));
}

static tulle_status dress(struct outfit *outfit, tulle_error *error)
{
    const tulle_dress_def *def = &outfit->def;
    struct pool *pool = &outfit->pool;
    TRY(check_def(def, error));
    size_t length = strlen(def->scene) - strlen(".json");
    outfit->stem = tl_print(pool, "%.*s", (int)length, def->scene);
    outfit->garments = TAKE(pool, struct clothing, def->garment_count);
    if (!outfit->stem || !outfit->garments)
        return OUT_OF_MEMORY(error);
    TRY(tl_read_body(def->body, def->parts, def->height, pool, &outfit->body, error));
    show_figure(outfit);
    if (def->made_for)
        TRY(tl_read_body(def->made_for, is_same_file(def->made_for, def->body) ? def->parts : NULL,
                         0, pool, &outfit->made_for, error));
    for (size_t i = 0; i < def->garment_count; i++) {
        struct clothing *clothing = &outfit->garments[i];
        *clothing = (struct clothing){.shown.name = name_garment(outfit, i),
                                      .path = def->garments[i],
                                      .fabric = def->fabrics ? def->fabrics[i] : NULL,
                                      .target = &outfit->body,
                                      .made_for = def->made_for ? &outfit->made_for : NULL,
                                      .keeps_size = def->keep_size};
        TRY(clothing->shown.name ? place(outfit, clothing, error) : OUT_OF_MEMORY(error));
    }
    return tl_write_outfit(outfit, error);
}

tulle_status tulle_dress(const tulle_dress_def *def, tulle_dressing **dressing, tulle_error *error)
{
    if (dressing)
        *dressing = NULL;
    REQUIRE(def, error);
    tulle_dress_def full = tulle_default_dress_def();
    TRY(tl_take_def("dress_def", def, &full, sizeof full, error));
    struct outfit *outfit = calloc(1, sizeof *outfit);
    if (!outfit)
        return OUT_OF_MEMORY(error);
    outfit->def = full;
    tulle_status status = dress(outfit, error);
    if (status == TULLE_OK && dressing)
        *dressing = &outfit->shown;
    else
        tulle_dressing_destroy(&outfit->shown);
    return status;
}

const tulle_worn_garment *tulle_dressing_garment_at(const tulle_dressing *dressing, size_t index)
{
    return dressing && index < dressing->garment_count
               ? &((const struct outfit *)dressing)->garments[index].shown
               : NULL;
}

void tulle_dressing_destroy(tulle_dressing *dressing)
{
    struct outfit *outfit = (struct outfit *)dressing;
    if (!outfit)
        return;
    for (size_t i = 0; i < dressing->garment_count; i++)
        tulle_pattern_destroy(outfit->garments[i].pattern);
    tl_pool_free(&outfit->pool);
    free(outfit);
}
