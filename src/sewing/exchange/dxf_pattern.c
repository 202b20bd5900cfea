/* Pattern files whose panels are the pieces of a DXF. */
#include "base/check.h"
#include "base/spelling.h"
#include "io/stream/file.h"
#include "io/stream/json.h"
#include "sewing/exchange/exchange.h"

#include <errno.h>
#include <stdlib.h>

/* One of those that a piece's quantity asks for. */
struct copy {
    const struct dxf_piece *piece;
    bool mirrored;
};

struct cutting {
    tulle_dxf_def def;
    struct dxf_style style;
    struct copy *copies;
    const char **names; /* of each */
    size_t count;
};

void tulle_init_dxf_def(tulle_dxf_def *def, size_t size)
{
    tulle_dxf_def defaults = {0};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

static bool is_taken(const struct cutting *cutting, const char *name)
{
    for (const struct dxf_piece *piece = cutting->style.pieces; piece; piece = piece->next)
        if (strcmp(piece->name, name) == 0)
            return true;
    for (size_t i = 0; i < cutting->count; i++)
        if (strcmp(cutting->names[i], name) == 0)
            return true;
    return false;
}

/* The first copy has the piece's name, and the others NAME_2 and so on. Those that are mirrored
 * alternate with the rest. */
static bool list_copies(struct pool *pool, const struct dxf_piece *piece, struct cutting *cutting)
{
    int left[2] = {piece->quantities[0], piece->quantities[1]}, number = 1;
    while (left[0] + left[1] > 0) {
        bool mirrored = left[1] > 0 && (left[0] == 0 || number % 2 == 0);
        const char *name = piece->name;
        for (int suffix = number; name && number > 1 && is_taken(cutting, name); suffix++)
            name = tl_print(pool, "%s_%d", piece->name, suffix);
        if (!name)
            return false;
        cutting->copies[cutting->count] = (struct copy){piece, mirrored};
        cutting->names[cutting->count++] = name;
        left[mirrored]--;
        number++;
    }
    return true;
}

static tulle_status open_dxf(struct cutting *cutting, struct pool *pool, tulle_error *error)
{
    static const struct {
        const char *word;
        double metres;
    } units[] = {{"mm", 0.001}, {"cm", 0.01}, {"m", 1}, {"in", 0.0254}};
    const tulle_dxf_def *def = &cutting->def;
    double unit = 0;
    for (size_t i = 0; def->units && i < COUNT_OF(units); i++)
        unit = strcmp(def->units, units[i].word) == 0 ? units[i].metres : unit;
    if (def->units && unit == 0)
        return REFUSE(error, "%s: its units must be mm, cm, m or in, not \"%s\"", def->path,
                      def->units);
    TRY(tl_read_dxf_style(def->path, def->graded_size, unit, pool, &cutting->style, error));
    size_t total = 0;
    for (const struct dxf_piece *piece = cutting->style.pieces; piece; piece = piece->next)
        total += (size_t)(piece->quantities[0] + piece->quantities[1]);
    TRY(tl_check_count(def->path, "the number of pieces to cut", total, 1, MOST_PANELS, error));
    cutting->copies = TAKE(pool, struct copy, total);
    cutting->names = TAKE(pool, const char *, total);
    for (const struct dxf_piece *piece = cutting->style.pieces; piece; piece = piece->next)
        if (!cutting->copies || !cutting->names || !list_copies(pool, piece, cutting))
            return OUT_OF_MEMORY(error);
    return TULLE_OK;
}

/* A pattern file with every panel, and nothing said of any. */
static json_t *json_of_cutting(const struct cutting *cutting)
{
    json_t *panels = json_object();
    for (size_t i = 0; i < cutting->count; i++)
        panels = tl_json_set(panels, cutting->names[i], json_object());
    return tl_json_set(tl_json_set(json_object(), "panels", panels), "stitches", json_array());
}

static tulle_status read_word(const struct node *node, const char **word)
{
    if (json_is_integer(node->json))
        *word = tl_print(node->document->pool, "%lld", (long long)json_integer_value(node->json));
    else if (node->json)
        *word = json_string_value(node->json);
    return !node->json || *word ? TULLE_OK : EXPECTED(node, "a string");
}

tulle_status tl_read_pieces(const struct node *node, tulle_dxf_def *def)
{
    const struct document *document = node->document;
    struct node file = json_is_object(node->json) ? member_of(node, "file") : *node;
    struct node size = member_of(node, "size"), units = member_of(node, "units");
    const char *name = json_string_value(file.json);
    if (json_is_object(node->json))
        TRY(tl_check_keys(node, KEYS("file", "size", "units"), NULL));
    if (!name)
        return EXPECTED(&file, "the name of a DXF");
    int folder = *name == '/' ? 0 : (int)(base_name(document->path) - document->path);
    def->path = tl_print(document->pool, "%.*s%s", folder, document->path, name);
    if (!def->path)
        return OUT_OF_MEMORY(document->error);
    TRY(read_word(&size, &def->graded_size));
    return read_word(&units, &def->units);
}

static tulle_status cut_panel(const struct cutting *cutting, const struct node *panel, double scale,
                              struct box *box)
{
    const struct document *document = panel->document;
    struct node piece = member_of(panel, "piece"), mirror = member_of(panel, "mirror");
    const char *name = panel->key;
    size_t index = 0;
    if (!json_is_object(panel->json))
        return EXPECTED(panel, "an object");
    TRY(read_word(&piece, &name));
    while (index < cutting->count && strcmp(cutting->names[index], name) != 0)
        index++;
    if (index == cutting->count)
        return REFUSE_AT(panel, "%s has no piece \"%s\"; the nearest name is \"%s\"",
                         base_name(cutting->def.path), name,
                         tl_nearest_word(name, cutting->names, cutting->count));
    struct copy copy = cutting->copies[index];
    struct dxf_shape shape;
    TRY(tl_node_switch(&mirror, &copy.mirrored));
    TRY(tl_dxf_shape(cutting->def.path, copy.piece, document->pool, &shape, document->error));
    *box = v3_bounds(shape.outline.points, shape.outline.count);
    return tl_fill_panel(panel, &shape, (v3){copy.mirrored ? -scale : scale, scale, 0});
}

/* A panel that has its own vertices is left alone. */
static tulle_status cut_panels(const struct cutting *cutting, const struct node *top)
{
    struct node units = tl_descendant(top, "properties.units_in_meter");
    struct node pattern = member_of(top, "pattern"), panels = member_of(&pattern, "panels");
    size_t room = json_object_size(panels.json), count = 0;
    struct pool *pool = top->document->pool;
    struct box *boxes = TAKE(pool, struct box, room);
    v3 *offsets = TAKE(pool, v3, room);
    json_t **cut = TAKE(pool, json_t *, room);
    double scale = 100;
    if (!boxes || !offsets || !cut)
        return OUT_OF_MEMORY(top->document->error);
    TRY(tl_node_number(&units, 1 / MOST_METRES, MOST_METRES, &scale));
    for (void *at = json_object_iter(panels.json); at;
         at = json_object_iter_next(panels.json, at)) {
        struct node panel = member_of(&panels, json_object_iter_key(at));
        if (json_object_get(panel.json, "vertices"))
            continue;
        TRY(cut_panel(cutting, &panel, scale, &boxes[count]));
        cut[count++] = panel.json;
    }
    double middle = tl_lay_out_boxes(boxes, count, offsets).x / 2;
    for (size_t i = 0; i < count; i++)
        if (!json_object_get(cut[i], "translation") &&
            json_object_set_new(cut[i], "translation",
                                json_pack("[fff]", scale * (offsets[i].x - middle),
                                          scale * offsets[i].y, 0.0)) != 0)
            return OUT_OF_MEMORY(top->document->error);
    return TULLE_OK;
}

tulle_status tl_read_pattern_json(const struct document *document, const tulle_dxf_def *dxf,
                                  json_t **json)
{
    struct cutting cutting = {.def = dxf ? *dxf : (tulle_dxf_def){.path = document->path}};
    struct node top = {.document = document};
    if (dxf || has_extension(document->path, "dxf")) {
        TRY(open_dxf(&cutting, document->pool, document->error));
        top.json = *json = json_object();
    } else {
        TRY(tl_read_json(document->path, NULL, json, document->error));
        top.json = *json;
        struct node pieces = member_of(&top, "pieces");
        if (!pieces.json)
            return TULLE_OK;
        TRY(tl_read_pieces(&pieces, &cutting.def));
        TRY(tl_blame(&pieces, open_dxf(&cutting, document->pool, document->error)));
    }
    json_t *all = json_of_cutting(&cutting), *pattern = json_object_get(*json, "pattern");
    int failed =
        !all || (pattern ? json_is_object(pattern) && json_object_update_missing(pattern, all)
                         : json_object_set(*json, "pattern", all));
    json_decref(all);
    return failed ? OUT_OF_MEMORY(document->error) : cut_panels(&cutting, &top);
}

static tulle_status take_def(const tulle_dxf_def *given, tulle_dxf_def *def, tulle_error *error)
{
    if (!given)
        return REFUSE_NULL(error, "def");
    *def = tulle_default_dxf_def();
    TRY(tl_take_def("dxf_def", given, def, sizeof *def, error));
    REQUIRE(def->path, error);
    return TULLE_OK;
}

tulle_status tulle_dxf_read(const tulle_dxf_def *def, tulle_pattern **pattern, tulle_error *error)
{
    tulle_dxf_def full;
    REQUIRE(pattern, error);
    *pattern = NULL;
    TRY(take_def(def, &full, error));
    return tl_read_pattern_file(full.path, &full, 1, (v3){0, 0, 0}, pattern, error);
}

tulle_status tulle_dxf_get_sizes(const tulle_dxf_def *def, char *chosen, char *all, size_t room,
                                 tulle_error *error)
{
    struct cutting cutting = {0};
    struct pool pool = {0};
    REQUIRE(chosen, error);
    REQUIRE(all, error);
    TRY(take_def(def, &cutting.def, error));
    tulle_status status = open_dxf(&cutting, &pool, error);
    (void)snprintf(chosen, room, "%s", status == TULLE_OK ? cutting.style.size : "");
    (void)snprintf(all, room, "%s", status == TULLE_OK ? cutting.style.sizes : "");
    tl_pool_free(&pool);
    return status;
}

static tulle_status write_pattern(const struct cutting *cutting, const char *path,
                                  struct pool *pool, tulle_error *error)
{
    const tulle_dxf_def *def = &cutting->def;
    char folder[PATH_MAX], whole[PATH_MAX], name[PATH_MAX];
    const char *beside = tl_print(pool, "%.*s.", (int)(base_name(path) - path), path);
    if (!beside)
        return OUT_OF_MEMORY(error);
    if (!realpath(beside, folder) || !realpath(def->path, whole))
        return FAIL(error, TULLE_IO_FAILED, "cannot write %s: %s", path, strerror(errno));
    tl_relative_path(folder, whole, name);
    json_t *pieces =
        def->graded_size || def->units
            ? json_pack("{ss ss* ss*}", "file", name, "size", def->graded_size, "units", def->units)
            : json_string(name);
    if (!pieces)
        return REFUSE(error, "%s: a pattern file can only name files in UTF-8", name);
    json_t *json = tl_json_set(tl_json_set(json_object(), "pieces", pieces), "pattern",
                               json_of_cutting(cutting));
    tulle_status status = json ? tl_write_json(json, path, error) : OUT_OF_MEMORY(error);
    json_decref(json);
    return status;
}

tulle_status tulle_dxf_write_pattern(const tulle_dxf_def *def, const char *path, tulle_error *error)
{
    struct cutting cutting = {0};
    struct pool pool = {0};
    REQUIRE(path, error);
    TRY(take_def(def, &cutting.def, error));
    tulle_status status = open_dxf(&cutting, &pool, error);
    if (status == TULLE_OK)
        status = write_pattern(&cutting, path, &pool, error);
    tl_pool_free(&pool);
    return status;
}
