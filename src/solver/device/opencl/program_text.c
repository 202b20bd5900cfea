/* Each file of kernels is a program of its own, whose text holds only what those kernels use. So a
 * scene compiles only what it runs, and an edit leaves the other programs' cached binaries good. */
#include "solver/device/opencl/opencl.h"
#include "solver/device/opencl/source.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The modules' blocks of `struct launch`. OpenCL C 1.2 has no variadic macros to read their rows.
 */
static const char parameters[] = "#define MODULE_PARAMETERS"
#define TL_PARAMETERS(module, ...) " struct { " #__VA_ARGS__ " } " #module ";"
#include "kernels/modules.def"
                                 "\n";

static bool starts_with_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && !isalnum((unsigned char)text[length]) &&
           text[length] != '_';
}

static void note_body(struct opencl *cl, const char *name, const char *file)
{
    for (int i = 0; i < cl->kernel_count; i++) {
        struct device_kernel *kernel = &cl->kernels[i];
        if (starts_with_word(name, kernel->info.name))
            snprintf(kernel->file, sizeof kernel->file, "%.*s", (int)strcspn(file, "\""), file);
    }
}

tulle_status tl_cl_find_bodies(struct opencl *cl, tulle_error *error)
{
    char *source;
    TRY(tl_kernel_source(cl->kernel_folder, MODULES_FILE, &source, error));
    const char *file = "";
    for (const char *line = source; *line; line += strcspn(line, "\n") + 1) {
        if (starts_with_word(line, "#line"))
            file = line + strcspn(line, "\"\n") + 1;
        else if (starts_with_word(line, "KERNEL"))
            note_body(cl, line + strlen("KERNEL("), file);
    }
    free(source);
    for (int i = 0; i < cl->kernel_count; i++) {
        if (!cl->kernels[i].file[0])
            return FAIL(error, TULLE_BAD_INPUT, "nothing in kernels/modules.def has KERNEL(%s)",
                        cl->kernels[i].info.name);
    }
    return TULLE_OK;
}

static bool names_array(const char *text, const char *name)
{
    /* This runs for each array of each program at every start, and strstr is many times slower. */
    for (const char *use = strchr(text, '>'); use; use = strchr(use + 1, '>')) {
        if (use[1] == *name && use - text >= 7 && strncmp(use - 7, "arrays-", 7) == 0 &&
            starts_with_word(use + 1, name))
            return true;
    }
    return false;
}

static bool takes_array(const struct opencl *cl, const char *file, int array)
{
    for (const struct device_kernel *k = cl->kernels; k < cl->kernels + cl->kernel_count; k++) {
        for (int i = 0; i < k->info.array_count; i++) {
            if (k->info.arrays[i] == array && strcmp(k->file, file) == 0)
                return true;
        }
    }
    return false;
}

/* The arrays and kernels that one file needs, as lists without the columns that only the host
 * reads. */
static void write_lists(FILE *out, const struct opencl *cl, const char *file, const char *bodies)
{
    const struct device_kernel *end = cl->kernels + cl->kernel_count;
    fputs(parameters, out);
    fputs("#define ARRAYS(X)", out);
    for (int i = 0; cl->array_names[i].name; i++) {
        if (takes_array(cl, file, i) || names_array(bodies, cl->array_names[i].name))
            fprintf(out, " X(%s, %s)", cl->array_names[i].name, cl->array_names[i].type);
    }
    fputs("\n#define KERNELS(X)", out);
    for (const struct device_kernel *kernel = cl->kernels; kernel < end; kernel++) {
        if (strcmp(kernel->file, file) == 0)
            fprintf(out, " X(%s)", kernel->info.name);
    }
    for (const struct device_kernel *kernel = cl->kernels; kernel < end; kernel++) {
        if (strcmp(kernel->file, file) != 0)
            continue;
        fprintf(out, "\n#define %s_USES(X)", kernel->info.name);
        for (int i = 0; i < kernel->info.array_count; i++)
            fprintf(out, " X(%s)", cl->array_names[kernel->info.arrays[i]].name);
    }
    fputc('\n', out);
}

static tulle_status join(const struct opencl *cl, const char *file, const char *bodies,
                         const char *entries, char **text, tulle_error *error)
{
    size_t size;
    FILE *out = open_memstream(text, &size);
    if (!out)
        return OUT_OF_MEMORY(error);
    write_lists(out, cl, file, bodies);
    fputs(bodies, out);
    fputs(entries, out);
    bool failed = ferror(out);
    return fclose(out) != 0 || failed || !*text ? OUT_OF_MEMORY(error) : TULLE_OK;
}

void tl_cl_program_name(const char *file, char name[PROGRAM_NAME_SIZE])
{
    const char *path = file + strlen("kernels/");
    snprintf(name, PROGRAM_NAME_SIZE, "%.*s", (int)strcspn(path, "."), path);
    for (char *slash = strchr(name, '/'); slash; slash = strchr(slash, '/'))
        *slash = '-';
}

tulle_status tl_cl_program_text(const struct opencl *cl, const char *file, char **text,
                                tulle_error *error)
{
    char *bodies = NULL, *entries = NULL;
    *text = NULL;
    tulle_status status = tl_kernel_source(cl->kernel_folder, file, &bodies, error);
    if (status == TULLE_OK)
        status = tl_kernel_source(cl->kernel_folder, ENTRIES_FILE, &entries, error);
    if (status == TULLE_OK)
        status = join(cl, file, bodies, entries, text, error);
    free(bodies);
    free(entries);
    return status;
}

tulle_status tl_cl_plugin_text(const struct opencl *cl, const char *source, char **text,
                               tulle_error *error)
{
    char *head = NULL, *tail = NULL;
    *text = NULL;
    tulle_status status = tl_kernel_source(cl->kernel_folder, PLUGIN_HEAD_FILE, &head, error);
    if (status == TULLE_OK)
        status = tl_kernel_source(cl->kernel_folder, PLUGIN_TAIL_FILE, &tail, error);
    if (status == TULLE_OK) {
        size_t size = strlen(parameters) + strlen(head) + strlen(source) + strlen(tail) + 2;
        *text = malloc(size);
        if (*text)
            snprintf(*text, size, "%s%s%s\n%s", parameters, head, source, tail);
        else
            status = OUT_OF_MEMORY(error);
    }
    free(head);
    free(tail);
    return status;
}
