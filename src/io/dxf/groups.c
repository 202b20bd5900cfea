#include "io/dxf/groups.h"

#include "base/check.h"
#include "io/dxf/dime_input.h"
#include "io/stream/file.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#ifdef WITH_DIME

/* False where the text is not in that encoding. `out` has room for 4 bytes for each, and one more.
 */
static bool convert(const char *encoding, struct bytes text, char *out)
{
    size_t room = 4 * text.size;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    iconv(converter, &text.data, &text.size, &out, &room);
    iconv(converter, NULL, NULL, &out, &room);
    iconv_close(converter);
    *out = '\0';
    return text.size == 0;
}

/* ANSI_1251 and DOS850 are iconv's CP1251 and CP850. */
static void name_code_page(const char *text, char name[16])
{
    const char *at = strstr(text, "$DWGCODEPAGE");
    char word[16] = "";
    if (!at || sscanf(at, "%*s %*s %15s", word) != 1)
        strcpy(word, "ANSI_1252");
    if (strncasecmp(word, "ANSI_", 5) == 0 || strncasecmp(word, "DOS", 3) == 0)
        snprintf(name, 16, "CP%.8s", word + strcspn(word, "0123456789"));
    else
        memcpy(name, word, sizeof word);
}

/* Files before AutoCAD 2007 are in a code page, but many programs write UTF-8 regardless. */
static tulle_status decode(const char *path, struct pool *pool, struct bytes *text,
                           tulle_error *error)
{
    char page[16], *out = TAKE(pool, char, 4 * text->size + 2);
    if (!out)
        return OUT_OF_MEMORY(error);
    name_code_page(text->data, page);
    if (!convert("UTF-8", *text, out) && !convert(page, *text, out))
        return REFUSE(error, "%s: its text is neither UTF-8 nor in its code page, %s", path, page);
    *text = (struct bytes){out, strlen(out)};
    return TULLE_OK;
}

/* Ends every line with one LF, drops blank lines before the first group, and holds the lines to
 * Dime's limits. */
static tulle_status tidy_lines(const char *path, struct bytes *text, int *line_count,
                               tulle_error *error)
{
    char *out = text->data;
    bool has_feeds = strchr(text->data, '\n') != NULL;
    for (const char *at = text->data + strspn(text->data, " \t\r\n"); *at; at++)
        if (*at != '\r' || !has_feeds)
            *out++ = (char)(*at == '\r' ? '\n' : *at);
    *out++ = '\n';
    *out = '\0';
    text->size = (size_t)(out - text->data);
    for (const char *line = text->data; *line; line = strchr(line, '\n') + 1) {
        ++*line_count;
        if (strcspn(line, "\n") > DIME_LONGEST_LINE ||
            strspn(line, " \t\v\f+-x0123456789abcdefABCDEF") > DIME_MOST_DIGITS)
            return REFUSE(error, "%s:%d: this line is too long for a DXF", path, *line_count);
    }
    return TULLE_OK;
}

static char *put_utf8(char *out, unsigned letter)
{
    if (letter >= 0x800)
        *out++ = (char)(0xE0 | letter >> 12);
    if (letter >= 0x80)
        *out++ = (char)(letter >= 0x800 ? 0x80 | (letter >> 6 & 0x3F) : 0xC0 | letter >> 6);
    *out++ = (char)(letter >= 0x80 ? 0x80 | (letter & 0x3F) : letter);
    return out;
}

/* The letter that an escape such as \U+00E4 stands for; 0 where there is none. */
static unsigned escaped_letter(const char *at)
{
    char digits[5] = "";
    if (strncasecmp(at, "\\U+", 3) != 0 || strspn(at + 3, "0123456789abcdefABCDEF") < 4)
        return 0;
    unsigned letter = (unsigned)strtoul(memcpy(digits, at + 3, 4), NULL, 16);
    return letter >= 0xD800 && letter < 0xE000 ? 0 : letter;
}

/* Returns the place after the copy's zero byte. */
static char *copy_value(const char *value, char *out)
{
    const char *start = out;
    while (*value) {
        unsigned letter = escaped_letter(value);
        if (letter)
            out = put_utf8(out, letter);
        else
            *out++ = *value;
        value += letter ? 7 : 1;
    }
    while (out > start && strchr(" \t\x1A", out[-1]))
        out--;
    *out = '\0';
    return out + 1;
}

static tulle_status list_groups(const char *path, struct dime_input *input, int line_count,
                                struct dxf_group *group, char *values, tulle_error *error)
{
    const struct dxf_group *first = group;
    for (const char *value = NULL; tl_dime_next(input, &group->code, &value, &group->line);
         group++) {
        group->value = values;
        values = copy_value(value, values);
        if (group->code == 0 && strcasecmp(group->value, "EOF") == 0)
            return TULLE_OK;
    }
    if (group == first)
        return REFUSE(error, "%s: this is not a DXF, which begins with a group code", path);
    if (group->line < line_count)
        return REFUSE(error, "%s:%d: a group code should be here", path, group->line);
    /* Some programs write no EOF after the last section. */
    while (group - 1 > first && group[-1].code == 0 && !*group[-1].value)
        group--;
    if (group[-1].code != 0 || strcasecmp(group[-1].value, "ENDSEC") != 0)
        return REFUSE(error, "%s: the file is cut short, in the middle of a section", path);
    *group = (struct dxf_group){0, line_count, "EOF"};
    return TULLE_OK;
}

static tulle_status read_text(const char *path, struct pool *pool, struct bytes *text,
                              tulle_error *error)
{
    tulle_status status = tl_read_text_file(path, pool, text, error);
    const char *start =
        status == TULLE_OK || text->data ? text->data + strspn(text->data, " \t\r\n") : "";
    if (strncmp(start, "AutoCAD Binary DXF", 18) == 0)
        return REFUSE(error, "%s: this DXF is binary; save it as ASCII", path);
    if (strncmp(start, "AC10", 4) == 0)
        return REFUSE(error, "%s: this is a DWG; export it as a DXF", path);
    TRY(status);
    TRY(decode(path, pool, text, error));
    if (!isdigit((unsigned char)text->data[strspn(text->data, " \t\r\n")]))
        return REFUSE(error, "%s: this is not a DXF, which begins with a group code", path);
    return TULLE_OK;
}

tulle_status tl_read_dxf_groups(const char *path, struct pool *pool, struct dxf_group **groups,
                                tulle_error *error)
{
    struct bytes text = {0};
    int line_count = 0;
    TRY(read_text(path, pool, &text, error));
    TRY(tl_check_count(path, "the number of bytes", text.size, 1, 1 << 30, error));
    TRY(tidy_lines(path, &text, &line_count, error));
    char *values = TAKE(pool, char, text.size + 1);
    *groups = TAKE(pool, struct dxf_group, (size_t)line_count / 2 + 2);
    FILE *stream = values && *groups ? fmemopen(text.data, text.size, "r") : NULL;
    struct dime_input *input = stream ? tl_dime_open(stream) : NULL;
    tulle_status status =
        input ? list_groups(path, input, line_count, *groups, values, error) : OUT_OF_MEMORY(error);
    tl_dime_close(input);
    if (stream)
        fclose(stream);
    return status;
}

#else

tulle_status tl_read_dxf_groups(const char *path, struct pool *pool, struct dxf_group **groups,
                                tulle_error *error)
{
    (void)pool;
    (void)groups;
    return REFUSE(error, "%s: this build of tulle has no reader of DXF", path);
}

#endif
