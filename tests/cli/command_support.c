#include "tests/cli/command_support.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool redirect(int stream, const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY, 0600);
    return file >= 0 && dup2(file, stream) >= 0;
}

pid_t start_command(const struct stage *stage, const char **words, struct surroundings around)
{
    char *command = realpath(command_path(), NULL);
    ck_assert_ptr_nonnull(command);
    pid_t child = fork();
    if (child == 0) {
        if (around.without_opencl) {
            setenv("OCL_ICD_VENDORS", stage->folder.text, 1);
            unsetenv("OCL_ICD_FILENAMES");
        }
        signal(SIGTERM, SIG_DFL);
        if (chdir(stage->folder.text) == 0 && redirect(STDOUT_FILENO, "stdout") &&
            redirect(STDERR_FILENO, around.terminal ? around.terminal : "stderr"))
            execv(command, (char *const *)words);
        _exit(127);
    }
    free(command);
    ck_assert_int_gt(child, 0);
    return child;
}

int finish_command(pid_t child)
{
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

void assert_says(const struct stage *stage, const char *stream, const char *part)
{
    char *text = read_text(path_in(stage->folder.text, stream).text, NULL);
    ASSERT_CONTAINS(text, part);
    free(text);
}

void assert_ends(const struct stage *stage, const char **words, struct surroundings around,
                 int code, const char *complaint)
{
    int got = finish_command(start_command(stage, words, around));
    char *text = read_text(path_in(stage->folder.text, "stderr").text, NULL);
    ck_assert_msg(got == code && (complaint || !*text), "exit status %d: %.900s", got, text);
    ASSERT_CONTAINS(text, complaint ? complaint : "");
    free(text);
}
