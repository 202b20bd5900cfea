#include "tests/viewer/viewer_support.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void write_sheet(void)
{
    FILE *file = fopen("sheet.obj", "w");
    ck_assert_ptr_nonnull(file);
    for (int i = 0; i < SHEET_VERTICES; i++) {
        int row = i / SHEET_SIDE, column = i % SHEET_SIDE;
        double u = column / (SHEET_SIDE - 1.0), v = 1 - row / (SHEET_SIDE - 1.0);
        fprintf(file, "v %g %g 0\nvt %g %g\n", 0.6 * u - 0.3, 0.6 * v + 0.2, u, v);
    }
    for (int a = 1, b = a + SHEET_SIDE; b < SHEET_VERTICES; a++, b++)
        if (a % SHEET_SIDE != 0)
            fprintf(file, "f %d/%d %d/%d %d/%d %d/%d\n", a, a, b, b, b + 1, b + 1, a + 1, a + 1);
    ck_assert_int_eq(fclose(file), 0);
}

void enter_scene(const char *keys, const char *others)
{
    char text[2048];
    ck_assert_int_eq(chdir(temp_folder().text), 0);
    write_sheet();
    snprintf(text, sizeof text,
             "{\n"
             "  \"frames\": %d, // a comment\n"
             "  \"camera\": {\"position\": [0, 0.5, 3], \"target\": [0, 0.5, 0]},\n"
             "  \"objects\": [\n"
             "    {\"name\": \"sheet\", \"type\": \"cloth\", \"mesh\": \"sheet.obj\",\n"
             "     \"pins\": [{\"vertices\": [0, 1, 2, 3, 4, 5, 6, 7, 8]}]%s}%s,\n"
             "  ]\n"
             "}\n",
             SCENE_FRAMES, keys, others);
    write_text("scene.json", text);
}

void enter_tube(const char *stitches, const char *others)
{
    static const char square[] =
        "\"vertices\": [[-10, -10], [10, -10], [10, 10], [-10, 10]], \"edges\": [{\"endpoints\": "
        "[0, 1]}, {\"endpoints\": [1, 2]}, {\"endpoints\": [2, 3]}, {\"endpoints\": [3, 0]}]";
    char text[2048];
    ck_assert_int_eq(chdir(temp_folder().text), 0);
    snprintf(text, sizeof text,
             "{\"maker\": \"me\", // a comment\n \"pattern\": {\"panels\": {\n"
             "  \"front\": {%s, \"translation\": [0, 50, 3]},\n"
             "  \"back\": {%s, \"translation\": [0, 50, -3], \"rotation\": [0, 180.0, 0]}},\n"
             " \"stitches\": [%s]}}\n",
             square, square, stitches);
    write_text("tube.json", text);
    snprintf(text, sizeof text,
             "{\"camera\": {\"position\": [0, 0.5, 3], \"target\": [0, 0.5, 0]}, \"objects\": [\n"
             " {\"name\": \"tube\", \"type\": \"cloth\", \"pattern\": \"tube.json\",\n"
             "  \"sewing\": {\"edge_length\": 0.07, \"settle\": 0.05}}%s]}\n",
             others);
    write_text("scene.json", text);
}

pid_t start_program(const char **words, const char *log)
{
    pid_t child = fork();
    if (child == 0) {
        int file = open(log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (file >= 0 && dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0)
            execvp(words[0], (char *const *)words);
        _exit(127);
    }
    ck_assert_int_gt(child, 0);
    return child;
}

int await_program(pid_t program)
{
    int status = 0;
    ck_assert_int_eq(waitpid(program, &status, 0), program);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool file_has(const char *path, const char *part)
{
    if (access(path, R_OK) != 0)
        return false;
    char *text = read_text(path, NULL);
    bool found = strstr(text, part) != NULL;
    free(text);
    return found;
}
