#include "cli/viewer_options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_SIDE = 16, LARGEST_SIDE = 8192 };

struct settings tl_default_settings(void)
{
    return (struct settings){.world = tulle_default_world_def(),
                             .overlays = default_overlays(),
                             .size = {1280, 800},
                             .orbit = {NAN, 0},
                             .frames = -1,
                             .every = 1,
                             .views = 1,
                             .zoom = 1};
}

static bool read_pair(const char *text, char between, double pair[2])
{
    char *middle = NULL, *end = NULL;
    double first = strtod(text, &middle);
    if (middle == text || *middle != between)
        return false;
    double second = strtod(middle + 1, &end);
    if (end == middle + 1 || *end || !isfinite(first) || !isfinite(second))
        return false;
    pair[0] = first;
    pair[1] = second;
    return true;
}

static bool read_size(const char *text, void *value)
{
    double pair[2];
    if (!read_pair(text, 'x', pair) || fmin(pair[0], pair[1]) < SMALLEST_SIDE ||
        fmax(pair[0], pair[1]) > LARGEST_SIDE)
        return false;
    memcpy(value, (int[]){(int)pair[0], (int)pair[1]}, sizeof(int[2]));
    return true;
}

static bool read_orbit(const char *text, void *value)
{
    return read_pair(text, ',', value);
}

static bool read_positive(const char *text, void *value)
{
    char *end = NULL;
    double number = strtod(text, &end);
    if (*end || !isfinite(number) || number <= 0)
        return false;
    *(double *)value = number;
    return true;
}

static const struct value_kind size_value = {read_size,
                                             .expected = "WIDTHxHEIGHT, each from 16 to 8192"};
static const struct value_kind orbit_value = {read_orbit,
                                              .expected = "two angles in degrees, such as 30,15"};
static const struct value_kind positive_value = {read_positive, .expected = "a number above 0"};
static const struct value_kind overlays_value = {read_overlays, "an attribute's name",
                                                 overlay_word_at, .is_list = true};
static const struct value_kind pictures_value = {
    tl_read_text, "a folder, or a file that ends in .png, .mp4, .mov, .mkv or .webm",
    .path = FILE_PATH};

#define AT(field) offsetof(struct settings, field)

/* clang-format off */
#define SOURCE_OPERAND {"SOURCE", "a scene, a mesh, a pattern or a run's folder", &tl_file_value, 1, 1}
#define SOURCES "SOURCE is a scene, a bare mesh or pattern, or the folder of a finished run."
#define PICTURE_OPTIONS \
    {"--show", "WHAT", &overlays_value, AT(overlays), \
     .help = "Maps to colour by, and marks to add or leave out."}, \
    {"--legend-max", "X", &positive_value, AT(overlays.full), \
     .help = "The top of a map's legend, in its unit. By default it follows the values."}, \
    {"--size", "WxH", &size_value, AT(size), .help = "In pixels. The default is 1280x800."}, \
    {"--orbit", "A,U", &orbit_value, AT(orbit), \
     .help = "Look from A degrees around and U up, in place of the scene's camera."}

static const struct command_option view_options[] = {
    {"--paused", .offset = AT(paused), .help = "Do not start playing."},
    {"--ui-scale", "X", &positive_value, AT(scale),
     .help = "The size of the panels, in place of the screen's own scale."},
    PICTURE_OPTIONS,
    WORLD_OPTIONS(AT(world)),
    {0}};

static const struct command_option render_options[] = {
    OUTPUT_OPTION("DIR", &pictures_value, AT(output),
                  "A folder for frame_0000.png and so on. A name that ends in .png takes the "
                  "last frame alone. One in .mp4, .mov, .mkv or .webm is a video, by ffmpeg.", true),
    {"--frames", "N", &tl_frame_value, AT(frames), .help = "In place of the scene's count."},
    {"--every", "K", &tl_count_value, AT(every),
     .help = "Draw frame 0, each Kth and the last. The default is 1."},
    {"--passes", "N", &tl_frame_value, AT(passes),
     .help = "Passes of light from the sky, which refine the shadows. The default is 0, and 32 "
             "suit a finished picture."},
    {"--views", "N", &tl_count_value, AT(views),
     .help = "Share the picture's width among N views, evenly spaced around the scene."},
    {"--zoom", "X", &positive_value, AT(zoom),
     .help = "How much nearer the camera goes. The default is 1."},
    {"--overwrite", .offset = AT(overwrite),
     .help = "Also replace pictures that this scene's earlier render did not write."},
    PICTURE_OPTIONS,
    WORLD_OPTIONS(AT(world)),
    {0}};
/* clang-format on */

const struct subcommand tl_view_command = {
    .name = "view",
    .main = tl_viewer_main,
    .summary = "watch, drag, cut and tune a scene in a window",
    .description = "Opens a window in which to watch, drag, cut and tune a scene. " SOURCES,
    .operands = SOURCE_OPERAND,
    .options = view_options,
    .examples = "tulle view scene.json\n"
                "tulle view scene.json --paused --show strain,wireframe\n"};

const struct subcommand tl_render_command = {
    .name = "render",
    .main = tl_viewer_main,
    .summary = "draw a scene or a finished run as PNG files or a video",
    .description = "Draws frames as PNG files or a video, and needs no display. " SOURCES,
    .operands = SOURCE_OPERAND,
    .options = render_options,
    .examples = "tulle render frames -o last.png --passes 32\n"
                "tulle render scene.json -o pictures --every 10 --show strain\n"};
