// An adapter. It lets a judge call the program further down, which speaks another protocol:
// it rewrites the arguments on the way in and the exit status on the way out.
// It starts no process, since judges' sandboxes forbid that.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

// The two `main`s swap symbols. Renamed in the source instead, the program's own
// would lose its implicit `return 0`.
#define WHITTLE_QUOTE(text) #text
#define WHITTLE_PREFIXED(prefix, name) __asm__(WHITTLE_QUOTE(prefix) name)
#define WHITTLE_SYMBOL(name) WHITTLE_PREFIXED(__USER_LABEL_PREFIX__, name)
int whittle_inner_main(int, char **) WHITTLE_SYMBOL("whittle_inner_main");
int whittle_outer_main(int, char **) WHITTLE_SYMBOL("main");

namespace whittle {

enum Protocol { TESTLIB, KATTIS, CMS, THEMIS };
enum { PATH_SIZE = 4096 };

static const Protocol program = WHITTLE_PROGRAM;
static Protocol judge = WHITTLE_JUDGE;
static char input[PATH_SIZE], output[PATH_SIZE], answer[PATH_SIZE], feedback[PATH_SIZE];
static bool output_is_a_copy;
static int score_stream, message_stream;

static void join(char *path, const char *folder, const char *name) {
    if (snprintf(path, PATH_SIZE, "%s%s%s", folder, *folder ? "/" : "", name) >= PATH_SIZE) exit(3);
}

static void say(int stream, const char *text) {
    if (write(stream, text, strlen(text)) < 0) exit(3);
}

[[noreturn]] static void finish(int status) {
    bool right = status == (program == KATTIS ? 42 : 0);
    bool wrong = program == KATTIS ? status == 43 : status == 1 || status == 2 || status == 4 || status == 7 || status == 8;
    if (output_is_a_copy) remove(output);
    bool valid = status == 0 || status == 42;
    if (WHITTLE_VALIDATOR) exit(judge == KATTIS ? (valid ? 42 : 43) : (valid ? 0 : 3));
    if (!right && !wrong) exit(3);
    if (judge == KATTIS) exit(right ? 42 : 43);
    if (judge == TESTLIB) exit(right ? 0 : program == TESTLIB ? status : 1);
    if (judge == CMS) say(message_stream, right ? "translate:success\n" : "translate:wrong\n");
    if (judge == THEMIS) say(score_stream, right ? "Correct\n" : "Wrong\n");
    say(score_stream, right ? "1.0\n" : "0.0\n");
    exit(0);
}

// A checker written in a hurry says no by `assert`.
static void on_abort(int) { finish(1); }

// Kattis gives the output on stdin, and testlib wants a file.
static void copy_output() {
    join(output, feedback, "whittle-output");
    FILE *copy = fopen(output, "wb");
    if (!copy) exit(3);
    output_is_a_copy = true;
    static char block[1 << 16];
    while (size_t length = fread(block, 1, sizeof block, stdin)) fwrite(block, 1, length, copy);
    if (fclose(copy) != 0) exit(3);
}

// CMS and Themis read the score from stdout, and show the rest to the contestant.
static void mute_program() {
    score_stream = dup(1);
    message_stream = dup(2);
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere < 0) nowhere = open("NUL", O_WRONLY);
    dup2(nowhere, 1);
    dup2(nowhere, 2);
}

static void read_line(char *line) {
    if (!fgets(line, PATH_SIZE, stdin)) exit(3);
    line[strcspn(line, "\r\n")] = 0;
}

static void find_files(int argc, char **argv) {
    static char folder[PATH_SIZE];
    join(feedback, ".", "");
    if (judge == THEMIS) {
        read_line(folder);
        join(input, folder, WHITTLE_INPUT_FILE);
        join(answer, folder, WHITTLE_OUTPUT_FILE);
        read_line(folder);
        join(output, folder, WHITTLE_OUTPUT_FILE);
        return;
    }
    if (argc < 4) exit(3);
    // A Polygon package may have been converted for a Kattis judge, which passes a folder here.
    struct stat third;
    if (stat(argv[3], &third) == 0 && S_ISDIR(third.st_mode)) judge = KATTIS;
    join(input, "", argv[1]);
    join(answer, "", argv[judge == TESTLIB ? 3 : 2]);
    if (judge == KATTIS) join(feedback, argv[3], "");
    else join(output, "", argv[judge == TESTLIB ? 2 : 3]);
}

static int check(int argc, char **argv) {
    find_files(argc, argv);
    if (judge == CMS || judge == THEMIS) mute_program();
    if (program == KATTIS) {
        if (judge != KATTIS && !freopen(output, "r", stdin)) return 43;
        char *arguments[] = {argv[0], input, answer, feedback, 0};
        return whittle_inner_main(4, arguments);
    }
    if (judge == KATTIS) {
        static char messages[PATH_SIZE];
        join(messages, feedback, "judgemessage.txt");
        copy_output();
        if (!freopen(messages, "w", stderr)) exit(3);
    }
    char *arguments[] = {argv[0], input, output, answer, 0};
    return whittle_inner_main(4, arguments);
}

// Of the judge's arguments, only `--group NAME` is passed on.
static int validate(int argc, char **argv) {
    for (int at = 1; at + 1 < argc; at++) {
        char *arguments[] = {argv[0], argv[at], argv[at + 1], 0};
        if (strcmp(argv[at], "--group") == 0 && *argv[at + 1]) return whittle_inner_main(3, arguments);
    }
    char *arguments[] = {argv[0], 0};
    return whittle_inner_main(1, arguments);
}

}  // namespace whittle

int whittle_outer_main(int argc, char **argv) {
    signal(SIGABRT, whittle::on_abort);
    whittle::finish(WHITTLE_VALIDATOR ? whittle::validate(argc, argv) : whittle::check(argc, argv));
}

[[noreturn]] inline void whittle_exit(int status) { whittle::finish(status); }

// Only a Kattis judge has a folder for feedback files. Elsewhere they go to stderr.
inline FILE *whittle_fopen(const char *path, const char *mode) {
    return whittle::judge == whittle::KATTIS || *mode == 'r' ? fopen(path, mode) : fdopen(dup(2), "w");
}

namespace std {
using ::whittle_exit;
using ::whittle_fopen;
}  // namespace std

#define exit(status) whittle_exit(status)
#define fopen(path, mode) whittle_fopen(path, mode)
#define main(...) main(__VA_ARGS__) WHITTLE_SYMBOL("whittle_inner_main"); signed main(__VA_ARGS__)

// The program itself.
