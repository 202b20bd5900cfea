/* Gmsh's MSH 1, 2, 4.0 and 4.1, in text or binary. */
#include "base/intake_rules.h"
#include "io/volume/cells.h"
#include "io/volume/gmsh_types.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

struct entry {
    int64_t tag, value;
    int32_t whole; /* the entity that a partition's volume is part of, or else the volume itself */
};

struct lookup {
    struct entry *entries;
    size_t count;
};

enum version { MSH_1, MSH_2, MSH_4_0, MSH_4_1 };

struct gmsh {
    struct volume_scan scan;
    enum version version;
    struct encoding size;  /* of counts */
    struct encoding tag;   /* of nodes and elements */
    struct lookup nodes;   /* to indices */
    struct lookup volumes; /* from entities to physical tags */
    bool has_physical_cells;
};

static bool in_blocks(const struct gmsh *gmsh)
{
    return gmsh->version >= MSH_4_0;
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return (a->tag > b->tag) - (a->tag < b->tag);
}

static void sort_entries(struct scanner *in, struct lookup *lookup, const char *kind)
{
    if (!scan_ok(in))
        return;
    struct entry *entries = lookup->entries;
    qsort(entries, lookup->count, sizeof *entries, compare_entries);
    for (size_t i = 1; i < lookup->count; i++)
        if (entries[i].tag == entries[i - 1].tag)
            tl_scan_fail(in, "two %s above have the tag %" PRId64, kind, entries[i].tag);
}

static const struct entry *find_entry(const struct lookup *lookup, int64_t tag)
{
    struct entry key = {.tag = tag};
    if (!lookup->entries)
        return NULL;
    return bsearch(&key, lookup->entries, lookup->count, sizeof key, compare_entries);
}

static void read_format(struct gmsh *gmsh)
{
    struct scanner *in = &gmsh->scan.in;
    while (tl_scan_accept(in, "$Comments"))
        while (tl_scan_word(in) && !tl_scan_is(in, "$EndComments"))
            continue;
    tl_scan_require(in, "$MeshFormat");
    double version = tl_scan_number(in, AS_TEXT);
    gmsh->version = version == 4.1 ? MSH_4_1 : version == 4 ? MSH_4_0 : MSH_2;
    if (!in_blocks(gmsh) && !(version >= 2 && version <= 2.2))
        tl_scan_expected(in, "a version from 2 to 2.2, 4 or 4.1");
    bool binary = tl_scan_integer(in, AS_TEXT) != 0;
    int64_t size = tl_scan_integer(in, AS_TEXT);
    if (binary && size != 8 && !(size == 4 && in_blocks(gmsh)))
        tl_scan_expected(in, "a data size of 8");
    gmsh->size = in_blocks(gmsh) ? (struct encoding){AS_UNSIGNED, size == 4 ? 4 : 8} : AS_INT32;
    gmsh->tag = gmsh->version == MSH_4_1 ? gmsh->size : AS_INT32;
    if (binary) {
        in->binary = true;
        tl_scan_next_line(in);
        in->order = *in->at ? LOW_BYTE_FIRST : HIGH_BYTE_FIRST;
        if (tl_scan_integer(in, AS_INT32) != 1)
            tl_scan_fail(in, "the mark of the byte order is damaged");
    }
    tl_scan_require(in, "$EndMeshFormat");
}

static struct entry read_entity(struct gmsh *gmsh, int dimension, bool partitioned)
{
    struct scanner *in = &gmsh->scan.in;
    struct entry entity = {.tag = tl_scan_integer(in, AS_INT32)};
    entity.whole = (int32_t)entity.tag;
    if (partitioned) {
        tl_scan_skip(in, AS_INT32, 1);
        entity.whole = tl_volume_scan_tag(&gmsh->scan, AS_INT32);
        tl_scan_skip(in, AS_INT32, tl_scan_count(in, gmsh->size, 1));
    }
    tl_scan_skip(in, AS_DOUBLE, dimension == 0 && gmsh->version == MSH_4_1 ? 3 : 6);
    size_t groups = tl_scan_count(in, gmsh->size, 1);
    if (groups > 0) {
        entity.value = tl_volume_scan_tag(&gmsh->scan, AS_INT32);
        tl_scan_skip(in, AS_INT32, groups - 1);
    }
    if (dimension > 0)
        tl_scan_skip(in, AS_INT32, tl_scan_count(in, gmsh->size, 1));
    return entity;
}

/* The elements of a partitioned mesh are in its partitions' entities, which replace the model's. */
static void read_entities(struct gmsh *gmsh, bool partitioned)
{
    struct scanner *in = &gmsh->scan.in;
    tl_scan_next_line(in);
    if (partitioned) {
        tl_scan_skip(in, gmsh->size, 1);
        tl_scan_skip(in, AS_INT32, 2 * tl_scan_count(in, gmsh->size, 2));
    }
    size_t counts[4];
    for (int dimension = 0; dimension < 4; dimension++)
        counts[dimension] = tl_scan_count(in, gmsh->size, 5);
    for (int dimension = 0; dimension < 3; dimension++)
        for (size_t i = 0; i < counts[dimension] && scan_ok(in); i++)
            read_entity(gmsh, dimension, partitioned);
    struct entry *entries = tl_scan_take(in, &in->scratch, counts[3], sizeof *entries);
    for (size_t i = 0; i < counts[3] && scan_ok(in); i++)
        entries[i] = read_entity(gmsh, 3, partitioned);
    gmsh->volumes = (struct lookup){entries, counts[3]};
    sort_entries(in, &gmsh->volumes, "volumes");
    tl_scan_require(in, partitioned ? "$EndPartitionedEntities" : "$EndEntities");
}

/* Returns the count of records, each of at least `numbers` numbers. Blocks follow until they have
 * held that many, and then perhaps empty ones. */
static size_t read_section_head(struct gmsh *gmsh, size_t numbers, size_t *blocks)
{
    struct scanner *in = &gmsh->scan.in;
    tl_scan_next_line(in);
    *blocks = in_blocks(gmsh) ? tl_scan_count(in, gmsh->size, 4) : 0;
    size_t count = tl_scan_count(in, in_blocks(gmsh) ? gmsh->size : AS_TEXT, numbers);
    if (gmsh->version == MSH_4_1)
        tl_scan_skip(in, gmsh->size, 2);
    if (!in_blocks(gmsh))
        tl_scan_next_line(in);
    return count;
}

static size_t read_block_size(struct gmsh *gmsh, size_t *left)
{
    size_t count = tl_scan_count(&gmsh->scan.in, gmsh->size, 1);
    if (count > *left) {
        tl_scan_fail(&gmsh->scan.in, "the blocks hold more than their section's count");
        return 0;
    }
    *left -= count;
    return count;
}

static void read_node_tag(struct gmsh *gmsh)
{
    int64_t tag = tl_scan_integer(&gmsh->scan.in, gmsh->tag);
    size_t index = gmsh->nodes.count++;
    gmsh->nodes.entries[index] = (struct entry){.tag = tag, .value = (int64_t)index};
}

struct block {
    size_t dimension;
    int32_t entity;
};

static struct block read_block_head(struct gmsh *gmsh)
{
    struct block block = {0};
    if (gmsh->version == MSH_4_0)
        block.entity = tl_volume_scan_tag(&gmsh->scan, AS_INT32);
    block.dimension = tl_scan_count(&gmsh->scan.in, AS_INT32, 0);
    if (gmsh->version == MSH_4_1)
        block.entity = tl_volume_scan_tag(&gmsh->scan, AS_INT32);
    return block;
}

static void read_node_block(struct gmsh *gmsh, size_t *left)
{
    struct scanner *in = &gmsh->scan.in;
    size_t dimension = read_block_head(gmsh).dimension;
    bool parametric = tl_scan_integer(in, AS_INT32) != 0;
    size_t count = read_block_size(gmsh, left);
    for (size_t i = 0; gmsh->version == MSH_4_1 && i < count && scan_ok(in); i++)
        read_node_tag(gmsh);
    for (size_t i = 0; i < count && scan_ok(in); i++) {
        if (gmsh->version == MSH_4_0)
            read_node_tag(gmsh);
        tl_volume_scan_node(&gmsh->scan, AS_DOUBLE);
        tl_scan_skip(in, AS_DOUBLE, parametric ? dimension : 0);
    }
}

/* `parametric` is for version 2, where each node then names its entity and its place on it. */
static void read_nodes(struct gmsh *gmsh, const char *end, bool parametric)
{
    struct scanner *in = &gmsh->scan.in;
    size_t blocks, left = read_section_head(gmsh, 4, &blocks);
    tl_volume_reserve_nodes(&gmsh->scan, left);
    gmsh->nodes.entries = tl_scan_take(in, &in->scratch, left, sizeof(struct entry));
    for (; blocks > 0 && scan_ok(in); blocks--)
        read_node_block(gmsh, &left);
    for (; !in_blocks(gmsh) && left > 0 && scan_ok(in); left--) {
        read_node_tag(gmsh);
        tl_volume_scan_node(&gmsh->scan, AS_DOUBLE);
        if (!parametric)
            continue;
        size_t dimension = tl_scan_count(in, AS_INT32, 0);
        tl_scan_skip(in, AS_INT32, 1);
        tl_scan_skip(in, AS_DOUBLE, dimension < 3 ? dimension : 0);
    }
    tl_scan_require(in, end);
    sort_entries(in, &gmsh->nodes, "nodes");
}

/* Regions are entities until the first cell with a physical tag, and physical tags from then on. */
static void add_cell(struct gmsh *gmsh, struct cell *cell, int32_t physical, int32_t entity)
{
    struct volume_scan *scan = &gmsh->scan;
    /* Version 2 repeats an element for each further physical group that it is in. */
    if (scan->cell_count > 0 &&
        memcmp(cell->corners, scan->cells[scan->cell_count - 1].corners, sizeof cell->corners) == 0)
        return;
    if (physical != 0 && !gmsh->has_physical_cells) {
        gmsh->has_physical_cells = true;
        for (size_t i = 0; i < scan->cell_count; i++)
            scan->cells[i].region = 0;
    }
    cell->region = gmsh->has_physical_cells ? physical : entity;
    tl_volume_add_cell(scan, cell);
}

static void read_element_nodes(struct gmsh *gmsh, int64_t type, int32_t physical, int32_t entity)
{
    struct scanner *in = &gmsh->scan.in;
    struct gmsh_type kind = tl_gmsh_type(type);
    if (kind.is_polyhedron)
        tl_volume_refuse_cells(&gmsh->scan, "polyhedra");
    if (kind.nodes == 0 && in->binary)
        tl_scan_fail(in, "elements of type %" PRId64 " are not known; save the file as text", type);
    if (kind.nodes == 0)
        tl_scan_next_line(in);
    struct cell cell = {.shape = kind.shape};
    for (unsigned k = 0; k < cell.shape; k++) {
        int64_t tag = tl_scan_integer(in, gmsh->tag);
        const struct entry *node = scan_ok(in) ? find_entry(&gmsh->nodes, tag) : NULL;
        if (!node) {
            tl_scan_fail(in, "there is no node %" PRId64, tag);
            return;
        }
        cell.corners[k] = (uint32_t)node->value;
    }
    tl_scan_skip(in, gmsh->tag, kind.nodes - cell.shape);
    if (cell.shape != NO_VOLUME)
        add_cell(gmsh, &cell, physical, entity);
}

static void read_element_block(struct gmsh *gmsh, size_t *left)
{
    struct scanner *in = &gmsh->scan.in;
    int32_t entity = read_block_head(gmsh).entity;
    int64_t type = tl_scan_integer(in, AS_INT32);
    const struct entry *volume = scan_ok(in) ? find_entry(&gmsh->volumes, entity) : NULL;
    for (size_t count = read_block_size(gmsh, left); count > 0 && scan_ok(in); count--) {
        tl_scan_integer(in, gmsh->tag);
        read_element_nodes(gmsh, type, volume ? (int32_t)volume->value : 0,
                           volume ? volume->whole : entity);
    }
}

/* Versions 1 and 2 give each element its tags. In binary, a run of elements shares one type. */
static void read_element_run(struct gmsh *gmsh, size_t *left)
{
    struct scanner *in = &gmsh->scan.in;
    if (!in->binary) {
        tl_scan_integer(in, AS_TEXT);
        --*left;
    }
    int64_t type = tl_scan_integer(in, AS_INT32);
    size_t count = in->binary ? read_block_size(gmsh, left) : 1;
    /* Version 1 has two tags, and then the count of nodes. */
    size_t tag_count = gmsh->version == MSH_1 ? 3 : tl_scan_count(in, AS_INT32, 1);
    for (; count > 0 && scan_ok(in); count--) {
        tl_scan_skip(in, AS_INT32, in->binary ? 1 : 0);
        int32_t physical = tag_count > 0 ? tl_volume_scan_tag(&gmsh->scan, AS_INT32) : 0;
        int32_t entity = tag_count > 1 ? tl_volume_scan_tag(&gmsh->scan, AS_INT32) : 0;
        tl_scan_skip(in, AS_INT32, tag_count > 2 ? tag_count - 2 : 0);
        read_element_nodes(gmsh, type, physical, entity);
    }
}

static void read_elements(struct gmsh *gmsh, const char *end)
{
    struct scanner *in = &gmsh->scan.in;
    size_t blocks, left = read_section_head(gmsh, 2, &blocks);
    if (!gmsh->scan.volume->positions)
        tl_scan_fail(in, "the nodes must come before the elements");
    for (; blocks > 0 && scan_ok(in); blocks--)
        read_element_block(gmsh, &left);
    while (!in_blocks(gmsh) && left > 0 && scan_ok(in))
        read_element_run(gmsh, &left);
    tl_scan_require(in, end);
}

/* fTetWild and PyMesh put no line break between binary numbers and the end of their section. */
static void skip_section(struct scanner *in)
{
    if (*in->item != '$')
        tl_scan_expected(in, "a section");
    char end[64];
    int length = in->at - in->item < 48 ? (int)(in->at - in->item) : 48;
    length = snprintf(end, sizeof end, "$End%.*s", length - 1, in->item + 1);
    while (tl_scan_word(in))
        if (in->at - in->item >= length && strncasecmp(in->at - length, end, (size_t)length) == 0)
            return;
    tl_scan_expected(in, "the end of a section");
}

static void read_sections(struct gmsh *gmsh)
{
    struct scanner *in = &gmsh->scan.in;
    read_format(gmsh);
    while (tl_scan_word(in)) {
        if (in_blocks(gmsh) && tl_scan_is(in, "$Entities"))
            read_entities(gmsh, false);
        else if (in_blocks(gmsh) && tl_scan_is(in, "$PartitionedEntities") && !tl_reads_as_1_0())
            read_entities(gmsh, true);
        else if (tl_scan_is(in, "$Nodes"))
            read_nodes(gmsh, "$EndNodes", false);
        else if (tl_scan_is(in, "$ParametricNodes") && !gmsh->nodes.entries)
            read_nodes(gmsh, "$EndParametricNodes", true);
        else if (tl_scan_is(in, "$Elements"))
            read_elements(gmsh, "$EndElements");
        else
            skip_section(in);
    }
}

tulle_status tl_read_gmsh(const char *path, struct pool *pool, struct volume_file *volume,
                          tulle_error *error)
{
    struct gmsh gmsh = {.version = MSH_1};
    struct scanner *in = &gmsh.scan.in;
    tl_volume_begin(&gmsh.scan, path, pool, volume, error);
    if (tl_scan_accept(in, "$NOD")) {
        read_nodes(&gmsh, "$ENDNOD", false);
        tl_scan_require(in, "$ELM");
        read_elements(&gmsh, "$ENDELM");
    } else {
        read_sections(&gmsh);
    }
    return tl_volume_finish(&gmsh.scan);
}
