// An adapter. It lets a judge call the program further down, which speaks another protocol:
// it rewrites the arguments on the way in, and the verdict and the score on the way out.
// It starts no process, and makes no file unless the judge has a folder for that, since
// judges' sandboxes forbid both.
#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#if WHITTLE_STREAMS
#include <fstream>
#include <iostream>
#endif

// The two `main`s swap symbols. Renamed in the source instead, the program's own
// would lose its implicit `return 0`.
#define WHITTLE_QUOTE(text) #text
#define WHITTLE_PREFIXED(prefix, name) __asm__(WHITTLE_QUOTE(prefix) name)
#define WHITTLE_SYMBOL(name) WHITTLE_PREFIXED(__USER_LABEL_PREFIX__, name)
int whittle_inner_main(int, char **) WHITTLE_SYMBOL("whittle_inner_main");
int whittle_outer_main(int, char **) WHITTLE_SYMBOL("main");

namespace whittle {

// Hydro calls as testlib does, and goes by the first words on stderr.
enum Protocol { TESTLIB, KATTIS, CMS, THEMIS, LEMON, HYDRO };
enum Purpose { Checking, Validating, Interacting };
// How the judge is told of partial credit.
enum Credit { Lost, Points, Multiplier, Percent, Ratio, Fraction };
enum { PATH_SIZE = 4096, PIPE_SIZE = 1 << 20, MILLION = 1000000, FAILED = 3 };

static const Purpose purpose = WHITTLE_PURPOSE;
static const Protocol program = WHITTLE_PROGRAM;
static Protocol judge = WHITTLE_JUDGE;
static Credit credit = WHITTLE_CREDIT;
// What the program gives the right answer, if it counts in points, and what the test is worth.
static const double full_points = WHITTLE_FULL_POINTS;
static long long worth = -1;
// The program's own arguments, up to a null.
static const char *const flags[] = {WHITTLE_ARGUMENTS};

static char input[PATH_SIZE], output[PATH_SIZE], answer[PATH_SIZE], feedback[PATH_SIZE];
static bool output_is_a_copy, gave_points;
static int status = -1, score_stream = 1, message_stream = 2;
// The program states its score into this pipe, whichever stream or file it takes that for.
static int score_pipe[2] = {-1, -1};
static char said[PIPE_SIZE + 1];
// What a CMS manager takes for the FIFOs from the solution and to it.
static int fifos[2] = {-1, -1};
static char fifo_names[2][32];

static void join(char *path, const char *folder, const char *name) {
    if (snprintf(path, PATH_SIZE, "%s%s%s", folder, *folder ? "/" : "", name) >= PATH_SIZE) _exit(FAILED);
}

static void say(int stream, const char *text) {
    if (write(stream, text, strlen(text)) < 0) _exit(FAILED);
}

static bool ends_in(const char *path, const char *ending) {
    size_t length = strlen(path), count = strlen(ending);
    for (size_t at = 0; at < count; at++)
        if (count > length || tolower(path[length - count + at] & 255) != tolower(ending[at] & 255)) return false;
    return count > 0;
}

// Nothing reads it until the program has ended, so a full one must not block.
static void make_pipe(int ends[2]) {
#ifdef _WIN32
    if (_pipe(ends, PIPE_SIZE, _O_BINARY) != 0) _exit(FAILED);
#else
    if (pipe(ends) != 0) _exit(FAILED);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
#ifdef F_SETPIPE_SZ
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_SIZE);
#endif
#endif
}

// From the program's reply to a fraction.

// False if the end of what it said was lost.
static bool hear() {
    static char page[4096];
    bool is_whole = write(score_pipe[1], page, sizeof page) == sizeof page;
    long length = read(score_pipe[0], said, PIPE_SIZE);
    if (length < 0) return false;
    // The page of zeros ends the text.
    for (char *end = said + strlen(said); end > said && isspace(end[-1] & 255);) *--end = 0;
    return is_whole;
}

// Each of these is negative when there is no such number.
static double number(const char *text) {
    char *end;
    double value = text ? strtod(text, &end) : -1;
    return text && end != text && value >= 0 ? value : -1;
}

static const char *line_after(const char *mark) {
    for (const char *at = said; (at = strstr(at, mark)); at++)
        if (at == said || at[-1] == '\n') return at + strlen(mark);
    return 0;
}

static double testlib_fraction(bool is_whole) {
    double percent = number(line_after("partially correct ("));
    if (percent >= 0) return percent / 100;
    if (status != 7) return status == 0 ? 1 : status == 1 || status == 2 || status == 4 || status == 8 ? 0 : -1;
    const char *ratio = line_after("partial "), *slash = ratio ? strchr(ratio, '/') : 0;
    if (slash && number(ratio) >= 0 && number(slash + 1) > 0) return number(ratio) / number(slash + 1);
    double points = number(line_after("points "));
    if (points < 0) return is_whole ? 0 : -1;
    return points / (full_points > 1 ? full_points : points > 1 ? 100 : 1);
}

// Negative when the program failed.
static double fraction() {
    bool is_whole = hear();
    if (program == TESTLIB) return testlib_fraction(is_whole);
    if (program == KATTIS && status == 43) return 0;
    if (status != (program == KATTIS ? 42 : 0)) return -1;
    if (program == KATTIS && gave_points) return full_points > 0 ? number(said) / full_points : -1;
    if (program == KATTIS) return *said ? number(said) : 1;
    if (program == LEMON) return number(said) / 100;
    if (program == CMS) return number(said);
    const char *last_line = strrchr(said, '\n');
    return is_whole ? number(last_line ? last_line : said) : -1;
}

// From a fraction to the judge's protocol.

// In whole numbers, since the program may have changed the locale.
static const char *decimal(long long millionths) {
    static char text[32];
    int length = snprintf(text, sizeof text, "%d.%06d", int(millionths / MILLION), int(millionths % MILLION));
    while (text[length - 1] == '0' && text[length - 2] != '.') length--;
    text[length] = '\n';
    text[length + 1] = 0;
    return text;
}

static void leave_feedback(const char *name, const char *text) {
    static char path[PATH_SIZE];
    join(path, feedback, name);
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0) _exit(FAILED);
}

// Gives the exit status.
static int tell_judge(double fraction) {
    if (!(fraction >= 0)) return FAILED;
    long long share = fraction >= 1 ? MILLION : (long long)(fraction * MILLION + 1e-3);
    bool right = share == MILLION;
    if (!right && (credit == Lost || (credit == Points && worth == 0))) share = 0;
    if (judge == KATTIS) {
        // Only the last run of several is scored.
        static char next[PATH_SIZE];
        join(next, feedback, "nextpass.in");
        if (share > 0 && access(next, F_OK) == 0) return 42;
        if (share > 0 && credit == Points) leave_feedback("score.txt", decimal(share * worth));
        if (share > 0 && credit == Multiplier) leave_feedback("score_multiplier.txt", decimal(share));
        return share > 0 ? 42 : 43;
    }
    if (judge == TESTLIB) {
        if (right || share == 0) return right ? 0 : program == TESTLIB && status == 2 ? 2 : 1;
        static char line[64];
        if (credit == Percent) snprintf(line, sizeof line, "points %s", decimal(share * 100));
        else snprintf(line, sizeof line, "partial %d/%d\n", int(share), int(MILLION));
        say(message_stream, line);
        return 7;
    }
    if (judge == HYDRO) {
        static char line[64];
        snprintf(line, sizeof line, "points 0.%06d \n", int(share));
        say(message_stream, right ? "ok \n" : share ? line : "wrong answer \n");
        return right ? 0 : share ? 7 : 1;
    }
    if (judge == CMS) say(message_stream, right ? "translate:success\n" : share ? "translate:partial\n" : "translate:wrong\n");
    if (judge == THEMIS) say(score_stream, right ? "Correct\n" : share ? "Partly correct\n" : "Wrong\n");
    say(score_stream, decimal(share));
    return 0;
}

[[noreturn]] static void finish() {
    if (output_is_a_copy) remove(output);
    bool valid = status == 0 || status == 42;
    if (purpose == Validating) _exit(judge == KATTIS ? (valid ? 42 : 43) : (valid ? 0 : FAILED));
    int code = tell_judge(fraction());
    if (program == TESTLIB && judge != CMS && judge != THEMIS && *said) {
        say(message_stream, said);
        say(message_stream, "\n");
    }
    _exit(code);
}

// Made before the program's own globals, and so destroyed after they have written all they hold.
static struct Last {
    ~Last() {
#if WHITTLE_STREAMS
        std::cout.flush();
#endif
        fflush(0);
        finish();
    }
} last;

// A checker written in a hurry says no by `assert`.
static void on_abort(int) {
    status = 1;
    finish();
}

// From the judge's call to the program's.

// Kattis gives the output on stdin, and the others want a file.
static void copy_output() {
    join(output, feedback, "whittle-output");
    FILE *copy = fopen(output, "wb");
    if (!copy) _exit(FAILED);
    output_is_a_copy = true;
    static char block[1 << 16];
    while (size_t length = fread(block, 1, sizeof block, stdin)) fwrite(block, 1, length, copy);
    if (fclose(copy) != 0) _exit(FAILED);
}

static void route_streams() {
    static char messages[PATH_SIZE];
    join(messages, feedback, "judgemessage.txt");
    if (judge == KATTIS && program != KATTIS && !freopen(messages, "w", stderr)) _exit(FAILED);
    score_stream = dup(1);
    message_stream = dup(2);
    // CMS and Themis read the score from stdout, and show the rest to the contestant.
    if (judge == CMS || judge == THEMIS || judge == HYDRO) {
        int nowhere = open("/dev/null", O_WRONLY);
        if (nowhere < 0) nowhere = open("NUL", O_WRONLY);
        if (purpose == Checking) dup2(nowhere, 1);
        dup2(nowhere, 2);
    }
    make_pipe(score_pipe);
    if (program == TESTLIB) dup2(score_pipe[1], 2);
    if (program == CMS || program == THEMIS) dup2(score_pipe[1], 1);
}

static void read_line(char *line) {
    if (!fgets(line, PATH_SIZE, stdin)) _exit(FAILED);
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
    bool is_testlib = judge == TESTLIB || judge == HYDRO;
    if (purpose == Interacting && is_testlib && argc == 3) {
        join(input, "", argv[1]);
        join(output, "", argv[2]);
        return;
    }
    if (argc < 4) _exit(FAILED);
    // A Polygon package may have been converted for a Kattis judge, which passes a folder here.
    struct stat third;
    if (judge != KATTIS && stat(argv[3], &third) == 0 && S_ISDIR(third.st_mode)) judge = KATTIS, credit = Lost, is_testlib = false;
    join(input, "", argv[1]);
    join(answer, "", argv[is_testlib ? 3 : 2]);
    if (judge == KATTIS) join(feedback, argv[3], "");
    else join(output, "", argv[is_testlib ? 2 : 3]);
    for (int at = 4; at + 1 < argc; at++)
        if (strcmp(argv[at], "--worth") == 0) worth = atoi(argv[at + 1]);
    if (credit == Points && worth < 0) credit = Multiplier;
}

// Calls the program with these arguments, up to a null, and then its own.
static int call(char **arguments) {
    static char *all[8 + sizeof flags / sizeof *flags];
    int count = 0;
    while (*arguments) all[count++] = *arguments++;
    for (const char *const *flag = flags; *flag; flag++) all[count++] = strdup(*flag);
    return whittle_inner_main(count, all);
}

static int check(int argc, char **argv) {
    find_files(argc, argv);
    if (judge == KATTIS && program != KATTIS) copy_output();
    route_streams();
    static char full[] = "100", score[] = "whittle-score", message[] = "whittle-message";
    char *testlib[] = {argv[0], input, output, answer, 0}, *cms[] = {argv[0], input, answer, output, 0};
    char *kattis[] = {argv[0], input, answer, feedback, 0}, *themis[] = {argv[0], 0};
    char *lemon[] = {argv[0], input, output, answer, full, score, message, 0};
    if (program == KATTIS) return judge == KATTIS || freopen(output, "r", stdin) ? call(kattis) : 43;
    if (program == LEMON) return call(lemon);
    if (program != THEMIS) return call(program == CMS ? cms : testlib);
    int folders[2];
    make_pipe(folders);
    say(folders[1], "whittle-test/\nwhittle-work/\n");
    close(folders[1]);
    dup2(folders[0], 0);
    clearerr(stdin);
    return call(themis);
}

static void move_stream(int from, int to) {
    if (from < 0 || dup2(from, to) < 0 || close(from) != 0) _exit(FAILED);
}

static int interact(int argc, char **argv) {
    static char nothing[] = "/dev/null";
    join(answer, "", nothing);
    join(output, "", nothing);
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
    if (judge == CMS) {
        if (argc < 3) _exit(FAILED);
        join(feedback, ".", "");
        snprintf(input, PATH_SIZE, "/dev/fd/%d", dup(0));
    } else {
        find_files(argc, argv);
    }
    if (program == CMS) {
        for (int side = 0; side < 2; side++) snprintf(fifo_names[side], 32, "/dev/fd/%d", fifos[side] = dup(side));
        move_stream(open(input, O_RDONLY), 0);
    }
    route_streams();
    if (judge == CMS) {
        // In the order in which the solution opens them.
        move_stream(open(argv[2], O_WRONLY), 1);
        move_stream(open(argv[1], O_RDONLY), 0);
    } else {
        // It is the solution's input, which must end when the program closes its own copy.
        close(score_stream);
    }
    char *testlib[] = {argv[0], input, output, answer, 0}, *logless[] = {argv[0], input, answer, 0};
    char *kattis[] = {argv[0], input, answer, feedback, 0}, *cms[] = {argv[0], fifo_names[0], fifo_names[1], 0};
    return call(program == KATTIS ? kattis : program == CMS ? cms : WHITTLE_KEEPS_LOG ? testlib : logless);
}

// Of the judge's arguments, only `--group NAME` is passed on.
static int validate(int argc, char **argv) {
    for (int at = 1; at + 1 < argc; at++) {
        char *arguments[] = {argv[0], argv[at], argv[at + 1], 0};
        if (strcmp(argv[at], "--group") == 0 && *argv[at + 1]) return call(arguments);
    }
    char *arguments[] = {argv[0], 0};
    return call(arguments);
}

// The files that the program opens.

// A Themis checker's two folders do not exist.
inline const char *real_path(const char *path) {
    bool in_test = strncmp(path, "whittle-test", 12) == 0, in_work = strncmp(path, "whittle-work", 12) == 0;
    if (program != THEMIS || (!in_test && !in_work)) return path;
    return ends_in(path, ".inp") || ends_in(path, WHITTLE_TEST_INPUT) ? input : in_test ? answer : output;
}

// The stream that stands in for a file, or -1 for the file itself.
inline int stand_in(const char *path, bool writes) {
    if (purpose == Validating || (purpose == Interacting && strcmp(path, output) == 0)) return -1;
    for (int side = 0; side < 2; side++)
        if (fifos[side] >= 0 && strcmp(path, fifo_names[side]) == 0) return fifos[side];
    bool is_points = program == KATTIS && ends_in(path, "/score.txt");
    gave_points |= is_points;
    if (is_points || ends_in(path, "/score_multiplier.txt") || ends_in(path, "whittle-score")) return score_pipe[1];
    return ends_in(path, "whittle-message") || (writes && !(judge == KATTIS && program == KATTIS)) ? 2 : -1;
}

inline bool is_fifo(int stream) { return stream >= 0 && (stream == fifos[0] || stream == fifos[1]); }

#if WHITTLE_STREAMS
struct Sink : std::streambuf {
    int stream = -1;
    char block[1024];
    int underflow() override {
        long length = read(stream, block, sizeof block);
        if (length <= 0) return EOF;
        setg(block, block, block + length);
        return block[0] & 255;
    }
    std::streamsize xsputn(const char *bytes, std::streamsize count) override { return write(stream, bytes, count) == count ? count : 0; }
    int overflow(int letter) override {
        char byte = char(letter);
        return letter == EOF || write(stream, &byte, 1) == 1 ? 0 : EOF;
    }
};

template <class Base, bool writes> struct File : Base {
    File() {}
    explicit File(const std::string &path, std::ios::openmode mode = {}) { open(path, mode); }
    void open(const std::string &path, std::ios::openmode mode = {}) {
        bool is_written = writes || (mode & (std::ios::out | std::ios::app) && !(mode & std::ios::in));
        sink.stream = stand_in(path.c_str(), is_written);
        if (sink.stream >= 0) static_cast<std::ios *>(this)->rdbuf(&sink);
        else Base::open(real_path(path.c_str()), is_written ? mode | std::ios::out : (mode & ~std::ios::out) | std::ios::in);
    }
    bool is_open() { return sink.stream >= 0 || Base::is_open(); }
    void close() {
        if (sink.stream < 0) Base::close();
        if (is_fifo(sink.stream)) ::close(sink.stream);
    }

private:
    Sink sink;
};
#endif

}  // namespace whittle

[[noreturn]] inline void whittle_exit(int status) {
    whittle::status = status & 255;
    exit(0);
}

// For the ways of ending that destroy nothing.
[[noreturn]] inline void whittle_quit(int status) {
    whittle::status = status & 255;
    whittle::finish();
}

int whittle_outer_main(int argc, char **argv) {
    using namespace whittle;
    signal(SIGABRT, on_abort);
    whittle_exit((purpose == Validating ? validate : purpose == Checking ? check : interact)(argc, argv));
}

inline FILE *whittle_fopen(const char *path, const char *mode) {
    int stream = whittle::stand_in(path, *mode != 'r');
    if (whittle::is_fifo(stream)) return fdopen(stream, stream == whittle::fifos[0] ? "r" : "w");
    return stream < 0 ? fopen(whittle::real_path(path), mode) : fdopen(dup(stream), "w");
}

inline FILE *whittle_freopen(const char *path, const char *mode, FILE *file) {
    int stream = path ? whittle::stand_in(path, *mode != 'r') : -1;
    if (stream < 0) return freopen(path ? whittle::real_path(path) : path, mode, file);
    fflush(file);
    return dup2(stream, fileno(file)) < 0 ? 0 : file;
}

namespace std {
using ::whittle_exit;
using ::whittle_quit;
using ::whittle_fopen;
using ::whittle_freopen;
#if WHITTLE_STREAMS
using whittle_ifstream = whittle::File<ifstream, false>;
using whittle_ofstream = whittle::File<ofstream, true>;
using whittle_fstream = whittle::File<fstream, false>;
#define ifstream whittle_ifstream
#define ofstream whittle_ofstream
#define fstream whittle_fstream
#endif
}  // namespace std

#define exit(status) whittle_exit(status)
#define _Exit(status) whittle_quit(status)
#define _exit(status) whittle_quit(status)
#define fopen(path, mode) whittle_fopen(path, mode)
#define freopen(path, mode, file) whittle_freopen(path, mode, file)
#define main(...) main(__VA_ARGS__) WHITTLE_SYMBOL("whittle_inner_main"); signed main(__VA_ARGS__)

// The program itself.
