#include "io/dxf/drawing.h"

#include "base/check.h"
#include "io/stream/file.h"
#include "io/stream/number.h"

#include <strings.h>

/* Joining takes time as the square of this. */
enum { MOST_PATHS_A_BLOCK = 20000 };

const char *tl_dxf_value(const char *text, const char *key)
{
    if (!text || strncasecmp(text, key, strlen(key)) != 0)
        return NULL;
    text += strlen(key);
    text += strspn(text, " ");
    return *text == ':' ? text + 1 + strspn(text + 1, " ") : NULL;
}

/* Checks the groups that hold coordinates, sizes, angles and flags, and takes decimal commas. */
static tulle_status check_numbers(const char *path, struct pool *pool, struct dxf_group *group,
                                  tulle_error *error)
{
    bool is_drawn = false;
    for (; group->code != 0 || !tl_dxf_is(group, "EOF"); group++) {
        if (group->code == 0 && tl_dxf_is(group, "SECTION"))
            is_drawn = tl_dxf_is(group + 1, "BLOCKS") || tl_dxf_is(group + 1, "ENTITIES");
        if (!is_drawn || group->code < 10 || group->code > 79 || !*group->value)
            continue;
        if (strchr(group->value, ',')) {
            char *copy = tl_print(pool, "%s", group->value);
            if (!copy)
                return OUT_OF_MEMORY(error);
            *strchr(copy, ',') = '.';
            group->value = copy;
        }
        double number = 0;
        if (!tl_parse_number(group->value, group->value + strlen(group->value), &number) ||
            !(fabs(number) < 1e15))
            return REFUSE(error, "%s:%d: group %d needs a number, not \"%.40s\"", path, group->line,
                          group->code, group->value);
    }
    return TULLE_OK;
}

/* The style's own text comes before the header, which programs often leave at its default. */
static double unit_of(const struct dxf_group *group)
{
    static const struct {
        const char *word, *code;
        double metres;
    } units[] = {{"METRIC", "4", 0.001}, {"ENGLISH", "1", 0.0254}, {"MM", "4", 0.001},
                 {"CM", "5", 0.01},      {"INCH", "1", 0.0254},    {"INCHES", "1", 0.0254},
                 {"M", "6", 1},          {"FEET", "2", 0.3048}};
    double of_header = 0;
    for (; group->code != 0 || !tl_dxf_is(group, "EOF"); group++) {
        const char *word = group->code == 1 ? tl_dxf_value(group->value, "Units") : NULL;
        for (size_t i = 0; (word || group->code == 9) && i < COUNT_OF(units); i++) {
            if (word && strcasecmp(word, units[i].word) == 0)
                return units[i].metres;
            if (tl_dxf_is(group, "$INSUNITS") && tl_dxf_is(group + 1, units[i].code))
                of_header = units[i].metres;
        }
    }
    return of_header;
}

/* A block is scaled as its first INSERT says. Where that puts it and how it turns it belong to the
 * marker, not to the piece. */
static v3 scale_of(const struct dxf_group *entities, const char *name, double unit)
{
    for (; entities && !tl_dxf_is(entities, "EOF"); entities = tl_dxf_next(entities))
        if (tl_dxf_is(entities, "INSERT") && strcasecmp(tl_dxf_text(entities, 2), name) == 0)
            return (v3){unit * tl_dxf_number(entities, 41, 1),
                        unit * tl_dxf_number(entities, 42, 1), 0};
    return (v3){unit, unit, 0};
}

/* The ends of a block's lists. */
struct block_ends {
    struct dxf_path **paths;
    struct dxf_mark **marks;
    const struct dxf_path *last;
    int path_count;
};

static tulle_status read_entity(const struct dxf_entity *entity, struct block_ends *ends)
{
    const struct dxf_group *top = entity->groups;
    struct dxf_path path = {.layer = (int)fmin(fmax(tl_dxf_number(top, 8, -1), -1), 1000)};
    bool is_text = tl_dxf_is(top, "TEXT") || tl_dxf_is(top, "MTEXT");
    if (is_text || tl_dxf_is(top, "POINT")) {
        struct dxf_mark *mark = *ends->marks = TAKE(entity->pool, struct dxf_mark, 1);
        if (!mark)
            return OUT_OF_MEMORY(entity->error);
        *mark = (struct dxf_mark){path.layer, tl_dxf_point(entity, 10),
                                  is_text ? tl_dxf_text(top, 1) : NULL, ends->last, NULL};
        ends->marks = &mark->next;
        return TULLE_OK;
    }
    TRY(tl_dxf_trace(entity, &path));
    tl_path_append(entity->pool, ends->paths, path);
    if (!*ends->paths)
        return TULLE_OK;
    if (path.layer != DXF_NOTCHES && path.layer < DXF_FIRST_SHAPED_NOTCH)
        ends->last = *ends->paths;
    ends->paths = &(*ends->paths)->next;
    if (++ends->path_count > MOST_PATHS_A_BLOCK)
        return REFUSE(entity->error, "%s:%d: a piece has more than %d lines", entity->path,
                      top->line, MOST_PATHS_A_BLOCK);
    return TULLE_OK;
}

/* From the entity after `entity->groups` to the end of its block or section. */
static tulle_status read_block(struct dxf_entity *entity, struct dxf_block *block)
{
    struct block_ends ends = {&block->paths, &block->marks, NULL, 0};
    for (;;) {
        const struct dxf_group *next = tl_dxf_next(entity->groups);
        if (tl_dxf_is(next, "BLOCK") || tl_dxf_is(next, "ENDBLK") || tl_dxf_is(next, "ENDSEC") ||
            tl_dxf_is(next, "EOF"))
            return TULLE_OK;
        entity->groups = next;
        TRY(read_entity(entity, &ends));
    }
}

tulle_status tl_read_dxf_drawing(const char *path, double unit, struct pool *pool,
                                 struct dxf_drawing *drawing, tulle_error *error)
{
    struct dxf_group *groups = NULL;
    TRY(tl_read_dxf_groups(path, pool, &groups, error));
    TRY(check_numbers(path, pool, groups, error));
    unit = unit > 0 ? unit : unit_of(groups);
    if (unit == 0)
        return REFUSE(error,
                      "%s: it does not give its units, by a text \"Units: METRIC\" or \"Units: "
                      "ENGLISH\" or by $INSUNITS; `tulle pattern --units mm -o FILE.json` writes a "
                      "pattern file that does",
                      path);
    const struct dxf_group *first = groups->code == 0 ? groups : tl_dxf_next(groups);
    const struct dxf_group *entities = NULL;
    for (const struct dxf_group *at = first; !tl_dxf_is(at, "EOF"); at = tl_dxf_next(at))
        if (tl_dxf_is(at, "SECTION") && tl_dxf_is(at + 1, "ENTITIES"))
            entities = at;
    *drawing = (struct dxf_drawing){0};
    struct dxf_block **end = &drawing->blocks;
    struct dxf_entity entity = {first, path, pool, .error = error};
    for (; !tl_dxf_is(entity.groups, "EOF"); entity.groups = tl_dxf_next(entity.groups)) {
        if (entity.groups == entities) {
            entity.scale = (v3){unit, unit, 0};
            TRY(read_block(&entity, &drawing->loose));
        } else if (tl_dxf_is(entity.groups, "BLOCK")) {
            struct dxf_block *block = *end = TAKE(pool, struct dxf_block, 1);
            if (!block)
                return OUT_OF_MEMORY(error);
            block->name = tl_dxf_text(entity.groups, 2);
            entity.scale = scale_of(entities, block->name, unit);
            TRY(read_block(&entity, block));
            end = &block->next;
        }
    }
    return pool->failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}
