/* Finding a drawing's pieces, with their names, quantities and sizes. */
#include "base/check.h"
#include "io/dxf/pieces.h"
#include "io/stream/file.h"

#include <stdlib.h>
#include <strings.h>

enum { MOST_COPIES = 64, MOST_PIECES = 1 << 14 };

/* "" where no text gives it. */
static const char *value_in(const struct dxf_block *block, const char *key)
{
    for (const struct dxf_mark *mark = block->marks; mark; mark = mark->next)
        if (tl_dxf_value(mark->text, key))
            return tl_dxf_value(mark->text, key);
    return "";
}

static bool has_boundary(const struct dxf_block *block)
{
    for (const struct dxf_path *path = block->paths; path; path = path->next)
        if (path->layer == DXF_BOUNDARY)
            return true;
    return false;
}

/* ASTM gives "R,L". AAMA gives the sum, which is cut in pairs. */
static void read_quantity(const char *text, int quantities[2])
{
    char *end = NULL;
    long first = strtol(text, &end, 10);
    end += strspn(end, " ");
    long second = *end == ',' ? strtol(end + 1, NULL, 10) : first / 2;
    first -= *end == ',' ? 0 : second;
    quantities[1] = (int)fmin(fmax((double)second, 0), MOST_COPIES);
    quantities[0] = (int)fmin(fmax((double)first, quantities[1] == 0), MOST_COPIES);
}

static struct dxf_piece **add_piece(struct pool *pool, struct dxf_piece **end,
                                    const struct dxf_block *block)
{
    struct dxf_piece *piece = *end = TAKE(pool, struct dxf_piece, 1);
    if (!piece)
        return end;
    *piece =
        (struct dxf_piece){value_in(block, "Piece Name"), value_in(block, "Size"), .block = *block};
    piece->size = *piece->size ? piece->size : value_in(block, "Size Name");
    piece->name = *piece->name ? piece->name : *block->name ? block->name : "piece";
    return &piece->next;
}

/* The loop that holds the point; or else the nearest, since a notch or a label may be outside. */
static const struct dxf_path *owner_of(const struct dxf_path *loops, v3 point)
{
    const struct dxf_path *nearest = NULL;
    double least = INFINITY;
    for (; loops; loops = loops->next) {
        /* Of loops within each other, the largest wins. */
        double distance = tl_path_encloses(loops, point) ? -fabs(tl_path_area(loops))
                                                         : tl_path_distance(loops, point, NULL);
        if (distance < least) {
            least = distance;
            nearest = loops;
        }
    }
    return nearest;
}

/* Without blocks, each outermost loop of the boundary layer is a piece. */
static void add_loose_pieces(struct pool *pool, struct dxf_piece **end,
                             const struct dxf_block *loose)
{
    const struct dxf_path *loops = tl_paths_join(pool, loose->paths, DXF_BOUNDARY);
    for (const struct dxf_path *loop = loops; loop; loop = loop->next) {
        if (loop->count < 3 || owner_of(loops, loop->points[0]) != loop)
            continue;
        struct dxf_block block = {.name = ""};
        for (const struct dxf_path *path = loose->paths; path; path = path->next)
            if (owner_of(loops, path_at(path, 0.5)) == loop)
                tl_path_append(pool, &block.paths, *path);
        struct dxf_mark **last = &block.marks;
        for (const struct dxf_mark *mark = loose->marks; mark; mark = mark->next) {
            *last = owner_of(loops, mark->at) == loop ? TAKE(pool, struct dxf_mark, 1) : NULL;
            if (*last) {
                **last = (struct dxf_mark){mark->layer, mark->at, mark->text, NULL, NULL};
                last = &(*last)->next;
            }
        }
        end = add_piece(pool, end, &block);
    }
}

static const struct dxf_piece *find_piece(const struct dxf_piece *piece, const char *name,
                                          const char *size)
{
    while (piece && ((name && strcmp(piece->name, name) != 0) ||
                     (size && strcasecmp(piece->size, size) != 0)))
        piece = piece->next;
    return piece;
}

static const char *list_sizes(struct pool *pool, const struct dxf_piece *all)
{
    const char *list = "";
    for (const struct dxf_piece *piece = all; piece && list; piece = piece->next)
        if (*piece->size && find_piece(all, NULL, piece->size) == piece)
            list = tl_print(pool, "%s%s%s", list, *list ? ", " : "", piece->size);
    return list;
}

/* A piece that is not graded serves for all sizes: it names none, or has only the sample's. */
static bool is_in_size(const struct dxf_piece *all, const struct dxf_piece *piece, const char *size,
                       const char *sample_size)
{
    if (find_piece(all, piece->name, size))
        return strcasecmp(piece->size, size) == 0;
    return !*piece->size || (strcasecmp(piece->size, sample_size) == 0 &&
                             find_piece(all, piece->name, NULL) == piece &&
                             !find_piece(piece->next, piece->name, NULL));
}

static tulle_status take_size(const struct dxf_piece *all, const char *sample_size,
                              struct pool *pool, struct dxf_style *style, tulle_error *error)
{
    struct dxf_piece **end = &style->pieces;
    for (const struct dxf_piece *piece = all; piece; piece = piece->next) {
        if (!is_in_size(all, piece, style->size, sample_size))
            continue;
        struct dxf_piece taken = *piece;
        const struct dxf_piece *sample = find_piece(all, piece->name, sample_size);
        sample = strcasecmp(piece->size, sample_size) != 0 ? sample : NULL;
        const char *quantity = value_in(&piece->block, "Quantity");
        read_quantity(*quantity || !sample ? quantity : value_in(&sample->block, "Quantity"),
                      taken.quantities);
        if (sample)
            tl_carry_points(pool, &sample->block, &taken.block);
        for (int copy = 2; taken.name && find_piece(style->pieces, taken.name, NULL); copy++)
            taken.name = tl_print(pool, "%s-%d", piece->name, copy);
        *end = taken.name ? TAKE(pool, struct dxf_piece, 1) : NULL;
        if (!*end)
            return OUT_OF_MEMORY(error);
        taken.next = NULL;
        **end = taken;
        end = &(*end)->next;
    }
    return pool->failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}

tulle_status tl_read_dxf_style(const char *path, const char *size, double unit, struct pool *pool,
                               struct dxf_style *style, tulle_error *error)
{
    struct dxf_drawing drawing;
    struct dxf_piece *all = NULL, **end = &all;
    size_t count = 0;
    TRY(tl_read_dxf_drawing(path, unit, pool, &drawing, error));
    for (const struct dxf_block *block = drawing.blocks; block; block = block->next, count++)
        end = has_boundary(block) ? add_piece(pool, end, block) : end;
    TRY(tl_check_count(path, "the number of blocks", count, 0, MOST_PIECES, error));
    if (!all)
        add_loose_pieces(pool, end, &drawing.loose);
    *style = (struct dxf_style){.sizes = list_sizes(pool, all)};
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    if (!all)
        return REFUSE(error,
                      "%s: it has no piece's boundary, which belongs on layer 1; export it in the "
                      "AAMA or ASTM layout",
                      path);
    const struct dxf_piece *sample = find_piece(all, NULL, value_in(&drawing.loose, "Sample Size"));
    sample = sample ? sample : all;
    if (size && !find_piece(all, NULL, size))
        return REFUSE(error, "%s: it has no size \"%s\"; %s%s", path, size,
                      *style->sizes ? "its sizes are " : "it names no sizes", style->sizes);
    style->size = size ? size : sample->size;
    return take_size(all, sample->size, pool, style, error);
}
