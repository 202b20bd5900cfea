#include "viewer/files/text.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Stands for a dot within one part of a path. */
static const char inner_dot = '\x1F';

/* A member of an object, or an item of a list. */
struct entry {
    const char *start; /* its key, if it has one; NULL past the last entry */
    const char *value, *end;
};

static const char *past_comment(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\r\n");
    if (at[0] != '/' || at[1] != '*')
        return at;
    const char *close = strstr(at + 2, "*/");
    return close ? close + 2 : at + strlen(at);
}

static const char *past_blanks(const char *at, const char *blanks)
{
    for (;;) {
        const char *next = past_comment(at + strspn(at, blanks));
        if (next == at)
            return at;
        at = next;
    }
}

static const char *next_token(const char *at)
{
    return past_blanks(at, " \t\r\n\xEF\xBB\xBF"); /* with the bytes of a byte order mark */
}

static const char *past_string(const char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at == '"');
}

static bool opens(const char *at)
{
    return *at == '{' || *at == '[';
}

static const char *past_value(const char *at)
{
    if (*at == '"')
        return past_string(at);
    if (!opens(at))
        return at + strcspn(at, ",]}/ \t\r\n");
    for (int depth = 0; *at; at = next_token(at)) {
        depth += opens(at) - (*at == '}' || *at == ']');
        at = *at == '"' ? past_string(at) : at + 1;
        if (depth == 0)
            break;
    }
    return at;
}

static struct entry entry_after(const char *container, const char *at)
{
    at = past_blanks(at, " \t\r\n,");
    struct entry entry = {at, at, at};
    if (*container == '{' && *at == '"')
        entry.value = past_blanks(past_string(at), " \t\r\n:");
    entry.end = past_value(entry.value);
    return entry.end > entry.value ? entry : (struct entry){0};
}

static struct entry first_entry(const char *container)
{
    return container && opens(container) ? entry_after(container, container + 1)
                                         : (struct entry){0};
}

static char key_letter(char letter)
{
    return (char)(letter == inner_dot ? '.' : letter);
}

/* Either may spell a letter with an escape, as Python writes each that is not ASCII. */
static bool is_same_once_decoded(struct entry entry, const char *path)
{
    char quoted[PATH_SIZE + 2] = "\"";
    size_t size = 1;
    for (; *path && *path != '.' && size < PATH_SIZE; path++)
        quoted[size++] = key_letter(*path);
    quoted[size++] = '"';
    json_t *wanted = json_loadb(quoted, size, JSON_DECODE_ANY, NULL);
    json_t *own = json_loadb(entry.start, (size_t)(past_string(entry.start) - entry.start),
                             JSON_DECODE_ANY, NULL);
    bool same = json_equal(wanted, own);
    json_decref(wanted);
    json_decref(own);
    return same;
}

static bool has_key(struct entry entry, const char *path)
{
    const char *key = entry.start + 1;
    if (key[strcspn(key, "\"\\")] == '\\')
        return is_same_once_decoded(entry, path);
    for (; *path && *path != '.'; path++, key++)
        if (*key != key_letter(*path))
            return false;
    return *key == '"';
}

void path_append(char *path, const char *key)
{
    size_t used = strlen(path);
    for (const char *at = key; *at && used + 4 < PATH_SIZE; at++) {
        if (at == key)
            path[used++] = '.';
        if (*at == '"' || *at == '\\')
            path[used++] = '\\';
        path[used++] = (char)(*at == '.' ? inner_dot : *at);
    }
    path[used] = '\0';
}

/* The entry that the path's first part names. `last` becomes the one before it, or the last. */
static struct entry find_entry(const char *container, const char *path, struct entry *last)
{
    long wanted = *path == '+' ? -1 : strtol(path, NULL, 10), index = 0;
    *last = (struct entry){0};
    struct entry entry = first_entry(container);
    for (; entry.start; entry = entry_after(container, entry.end)) {
        if (*container == '[' ? index++ == wanted : has_key(entry, path))
            break;
        *last = entry;
    }
    return entry;
}

static const char *rest_of(const char *path)
{
    path += strcspn(path, ".");
    return path + (*path == '.');
}

const char *text_find(const char *text, const char *path)
{
    const char *value = text ? next_token(text) : NULL;
    for (; value && *path; path = rest_of(path))
        value = find_entry(value, path, &(struct entry){0}).value;
    return value;
}

size_t text_count(const char *text, const char *path)
{
    const char *container = text_find(text, path);
    size_t count = 0;
    for (struct entry entry = first_entry(container); entry.start;
         entry = entry_after(container, entry.end))
        count++;
    return count;
}

static json_t *read_plain(const char *text, const char *path)
{
    const char *value = text_find(text, path);
    if (!value || opens(value))
        return NULL;
    return json_loadb(value, (size_t)(past_value(value) - value), JSON_DECODE_ANY, NULL);
}

bool text_string(const char *text, const char *path, char *string, size_t size)
{
    json_t *json = read_plain(text, path);
    bool found = json_is_string(json);
    if (found)
        snprintf(string, size, "%s", json_string_value(json));
    json_decref(json);
    return found;
}

bool text_key(const char *text, const char *path, size_t index, char *key, size_t size)
{
    const char *container = text_find(text, path);
    struct entry entry = first_entry(container);
    for (; entry.start && index > 0; index--)
        entry = entry_after(container, entry.end);
    return entry.start && *container == '{' && text_string(entry.start, "", key, size);
}

bool text_number(const char *text, const char *path, double *number)
{
    json_t *json = read_plain(text, path);
    bool found = json_is_number(json) || json_is_boolean(json);
    if (found)
        *number = json_is_true(json) ? 1 : json_number_value(json);
    json_decref(json);
    return found;
}

static void copy(FILE *out, const char *from, const char *to)
{
    fwrite(from, 1, (size_t)(to - from), out);
}

/* The line break before an entry that begins its line, or else the entry's own start. */
static const char *lead_of(const char *start)
{
    const char *at = start;
    while (at[-1] == ' ' || at[-1] == '\t')
        at--;
    return at[-1] == '\n' ? at - 1 - (at[-2] == '\r') : start;
}

static void write_entry(FILE *out, bool keyed, const char *path, const char *value)
{
    char closers[PATH_SIZE];
    size_t depth = 0;
    while (*path && depth < PATH_SIZE) {
        fputs(keyed ? "\"" : "", out);
        for (const char *at = path; keyed && *at && *at != '.'; at++)
            fputc(key_letter(*at), out);
        fputs(keyed ? "\": " : "", out);
        path = rest_of(path);
        keyed = *path != '+';
        if (*path) {
            fputc(keyed ? '{' : '[', out);
            closers[depth++] = keyed ? '}' : ']';
        }
    }
    fputs(value, out);
    while (depth > 0)
        fputc(closers[--depth], out);
}

/* Writes the text up to where an entry after `last` goes, and returns that place. An entry with a
 * line of its own keeps its comment, and the new one gets a line too. */
static const char *open_gap(FILE *out, const char *text, struct entry last)
{
    const char *lead = lead_of(last.start);
    const char *line_end = past_blanks(last.end, " \t,");
    copy(out, text, last.end);
    if (lead == last.start || (*line_end != '\n' && *line_end != '\r')) {
        fputs(lead == last.start ? ", " : ",", out);
        copy(out, lead, last.start);
        return last.end;
    }
    if (*next_token(last.end) != ',')
        fputc(',', out);
    copy(out, last.end, line_end);
    copy(out, lead, last.start);
    return line_end;
}

/* Writes the text up to the entry, and returns where to go on. Its line goes only if it has that to
 * itself, since the line before may end in a comment. */
static const char *drop_entry(FILE *out, const char *text, struct entry entry, struct entry before)
{
    const char *comma = next_token(entry.end);
    bool has_comma = *comma == ',';
    const char *rest = has_comma ? comma + 1 : entry.end, *next = rest + strspn(rest, " \t");
    const char *lead = *next == '\n' || *next == '\r' ? lead_of(entry.start) : entry.start;
    if (!has_comma && before.start) {
        comma = next_token(before.end);
        copy(out, text, comma);
        text = comma + 1 + strspn(comma + 1, " ") >= lead ? lead : comma + 1;
    }
    copy(out, text, lead);
    return has_comma ? next : rest;
}

static bool write_edit(FILE *out, const char *text, const char *path, const char *value)
{
    const char *container = next_token(text), *rest = text;
    struct entry before, entry = find_entry(container, path, &before);
    while (entry.start && *rest_of(path)) {
        container = entry.value;
        path = rest_of(path);
        entry = find_entry(container, path, &before);
    }
    if (entry.start && !value) {
        rest = drop_entry(out, text, entry, before);
    } else if (entry.start) {
        copy(out, text, entry.value);
        fputs(value, out);
        rest = entry.end;
    } else if (value) {
        if (!opens(container))
            return false;
        if (!before.start)
            copy(out, text, container + 1);
        rest = before.start ? open_gap(out, text, before) : container + 1;
        write_entry(out, *container == '{', path, value);
    }
    return fputs(rest, out) != EOF && !ferror(out);
}

bool text_edit(char **text, const char *path, const char *value)
{
    char *edited = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&edited, &size);
    if (!out)
        return false;
    bool written = write_edit(out, *text, path, value);
    written = fclose(out) == 0 && written;
    free(written ? *text : edited);
    if (written)
        *text = edited;
    return written;
}

bool text_edit_string(char **text, const char *path, const char *string)
{
    json_t *json = json_string(string);
    char *quoted = json ? json_dumps(json, JSON_ENCODE_ANY) : NULL;
    bool written = quoted && text_edit(text, path, quoted);
    json_decref(json);
    free(quoted);
    return written;
}

bool text_nest(char **text, const char *path, const char *key)
{
    const char *value = text_find(*text, path);
    if (!value || *value == '{')
        return true;
    size_t length = (size_t)(past_value(value) - value),
           size = length + strlen(key) + sizeof "{\"\": }";
    char *nested = malloc(size);
    if (nested)
        snprintf(nested, size, "{\"%s\": %.*s}", key, (int)length, value);
    bool written = nested && text_edit(text, path, nested);
    free(nested);
    return written;
}
