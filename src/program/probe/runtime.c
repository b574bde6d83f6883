/* Linked into an instrumented twin. assembly.rs points the compiler's calls here, each with its
 * number, and trace.rs reads the record that this leaves in the working folder.
 *
 * It goes straight to the system, because solutions often have their own `read` and `write`. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#define RECORD "whittle-probe.log"

/* Each system has the same four functions. */
static void report(void);

#ifdef _WIN32
#include <windows.h>

static HANDLE record;

static int open_record(void *start, size_t size) {
    DWORD count;
    record = CreateFileA(RECORD, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    return ReadFile(record, start, size, &count, NULL);
}

static void write_record(const void *bytes, size_t size) {
    DWORD count;
    WriteFile(record, bytes, size, &count, NULL);
}

static void leave(int code) { TerminateProcess(GetCurrentProcess(), code); }

static LONG WINAPI report_crash(EXCEPTION_POINTERS *crash) {
    if (crash->ExceptionRecord->ExceptionCode >> 24 == 0xC0) report();
    return EXCEPTION_CONTINUE_SEARCH;
}

static void report_abort(int signal) { report(); }

static void catch_crashes(void) {
    AddVectoredExceptionHandler(0, report_crash);
    signal(SIGABRT, report_abort);
}
#else
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int record;

static int open_record(void *start, size_t size) {
    record = syscall(SYS_openat, AT_FDCWD, RECORD, O_RDWR);
    return syscall(SYS_read, record, start, size) >= 0;
}

static void write_record(const void *bytes, size_t size) { syscall(SYS_write, record, bytes, size); }

static void leave(int code) { syscall(SYS_exit_group, code); }

static void report_crash(int signal) {
    report();
    raise(signal);
}

static void catch_crashes(void) {
    static char spare[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
    struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    for (size_t at = 0; at < sizeof crashes / sizeof *crashes; at++) sigaction(crashes[at], &action, NULL);
}
#endif

/* MOST is `MOST_PLACES` of assembly.rs. Only the pages in use are ever touched. */
enum { MOST = 1 << 16, BYTES_A_STEP = 32 };

static struct { int64_t budget, mutant, blocks, sites; } orders = {INT64_MAX};
static int has_record;
static int64_t cost;
static uint64_t blocks[MOST];
static struct site {
    uint64_t outcomes[3];
    /* The complement of the least distance seen, so that 0 means none. */
    uint64_t closeness;
    int64_t left, right;
} sites[MOST];

static int64_t words[512];
static size_t word_count;

static void flush(void) {
    write_record(words, word_count * sizeof *words);
    word_count = 0;
}

static void put(int64_t word) {
    words[word_count++] = word;
    if (word_count == sizeof words / sizeof *words) flush();
}

static void put_edge(int64_t id, uint64_t hits) {
    if (hits) put(id), put(hits);
}

/* Runs after the program's own destructors. */
__attribute__((destructor(101))) static void report(void) {
    static int has_reported;
    if (!has_record || __atomic_exchange_n(&has_reported, 1, __ATOMIC_SEQ_CST)) return;
    put(cost);
    for (int id = 0; id < orders.blocks; id++) put_edge(id, blocks[id]);
    for (int id = 0; id < 3 * orders.sites; id++) put_edge(orders.blocks + id, sites[id / 3].outcomes[id % 3]);
    put(-1);
    for (int id = 0; id < orders.sites; id++)
        if (sites[id].closeness) put(id), put(sites[id].left), put(sites[id].right);
    put(-1);
    flush();
}

void whittle_exit(int code) {
    report();
    leave(code);
}

#ifdef __GLIBC__
/* A program that orders by address, or reads past an array, then still does the same on every
 * run. Where the system forbids this, it goes on as it is. */
static void fix_addresses(char **argv) {
    enum { QUERY = -1, NO_RANDOMIZE = 0x40000 };
    /* The kernel may clear the flag again, as it does for a confined root, so it is tried once. */
    if (getenv("WHITTLE_TWIN")) return;
    setenv("WHITTLE_TWIN", "1", 1);
    long persona = syscall(SYS_personality, (uint32_t)QUERY);
    if (persona >= 0 && syscall(SYS_personality, persona | NO_RANDOMIZE) >= 0)
        syscall(SYS_execve, argv[0], argv, environ);
}
#endif

/* Before the fork server, so that this is done once. Only glibc passes the arguments. */
__attribute__((constructor(99))) static void prepare(int argc, char **argv) {
#ifdef __GLIBC__
    fix_addresses(argv);
#endif
    catch_crashes();
}

/* After the fork server, and before the program's initialisers. */
__attribute__((constructor(101))) static void take_orders(void) {
    has_record = open_record(&orders, sizeof orders);
}

static inline void spend(int64_t steps) {
    if (__builtin_expect((cost += steps) > orders.budget, 0)) whittle_exit(1);
}

void whittle_step(void) { spend(1); }

void whittle_block(uint32_t id) {
    blocks[id]++;
    spend(1);
}

/* mutants.rs says what the blocks of a mutant count. */
int whittle_meets(int mutant, int differs) {
    blocks[2 * mutant]++;
    blocks[2 * mutant + 1] += differs != 0;
    spend(1);
    return differs && mutant == orders.mutant;
}

static inline void approach(struct site *site, int64_t left, int64_t right) {
    uint64_t distance = left < right ? (uint64_t)right - left : (uint64_t)left - right;
    if (~distance > site->closeness) site->closeness = ~distance, site->left = left, site->right = right;
}

#define OUTCOME(left, right) (((left) >= (right)) + ((left) > (right)))

#define COMPARE(suffix, type)                                          \
    void whittle_cmp##suffix(type left, type right, uint32_t id) {     \
        sites[id].outcomes[OUTCOME(left, right)]++;                    \
        approach(&sites[id], left, right);                             \
    }
COMPARE(1, int8_t)
COMPARE(2, int16_t)
COMPARE(4, int32_t)
COMPARE(8, int64_t)

void whittle_cmpf(float left, float right, uint32_t id) { sites[id].outcomes[OUTCOME(left, right)]++; }
void whittle_cmpd(double left, double right, uint32_t id) { sites[id].outcomes[OUTCOME(left, right)]++; }

/* `cases` has their number, their width in bits, and then their values. */
void whittle_switch(int64_t value, const int64_t *cases, uint32_t id) {
    for (int64_t at = 0; at < cases[0]; at++) approach(&sites[id], cases[2 + at], value);
}

/* Work in the C library that can make a program quadratic. */
#define CHARGED(type, name, parameters, arguments) \
    type whittle_##name parameters {               \
        spend(size / BYTES_A_STEP);                \
        return name arguments;                     \
    }
CHARGED(void *, memmove, (void *to, const void *from, size_t size), (to, from, size))
CHARGED(void *, memcpy, (void *to, const void *from, size_t size), (to, from, size))
CHARGED(void *, memset, (void *to, int byte, size_t size), (to, byte, size))

size_t whittle_strlen(const char *text) {
    size_t size = strlen(text);
    spend(size / BYTES_A_STEP);
    return size;
}

/* Clocks and entropy, made the same on every run. A step counts as a nanosecond, and reading a
 * clock as a hundred, so a loop that waits for the clock still ends. */
int64_t whittle_nanoseconds(void) {
    spend(100);
    return cost;
}

clock_t whittle_clock(void) { return whittle_nanoseconds() / (1000000000 / CLOCKS_PER_SEC); }

time_t whittle_time(time_t *copy) {
    time_t now = 1 + whittle_nanoseconds() / 1000000000;
    return copy ? *copy = now : now;
}

int whittle_clock_gettime(int which, struct timespec *time) {
    int64_t now = whittle_nanoseconds();
    *time = (struct timespec){now / 1000000000, now % 1000000000};
    return 0;
}

int whittle_gettimeofday(struct timeval *time, void *zone) {
    int64_t now = whittle_nanoseconds() / 1000;
    *time = (struct timeval){now / 1000000, now % 1000000};
    return 0;
}

uint32_t whittle_entropy(void) {
    static uint64_t state;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 32;
}
