/* The warm host for native programs; platform/unix/launcher.rs gives the protocol.
 *
 * It takes over once the system's libraries are ready and before any initialiser of the program
 * has run, and forks for each case. Built with PRELOADED it is a library for LD_PRELOAD.
 * Otherwise it is linked in with --wrap=main, and sleeps unless WHITTLE_HOST is set.
 *
 * It makes raw system calls, because solutions often have their own `read` and `write`. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REQUESTS = 60, REPLIES = 61, HEADER_BYTES = 12, REQUEST_BYTES = 4096, FIT_TO_MOVE = 2 };

typedef int main_function(int, char **, char **);

#ifndef PRELOADED
/* An index far past the program's globals crashes after a plain link, but here would land in the C
 * library's data. This file's data lie between the two, and start with fences that get unmapped. */
enum { PAGE = 4096 };
static char after_initialised[PAGE] __attribute__((aligned(PAGE))) = {1};
static char after_zeroed[256 * PAGE] __attribute__((aligned(PAGE)));
#endif

static struct {
    uint32_t length, is_wired;
    int32_t core;
    char text[REQUEST_BYTES];
} request;
static char *arguments[REQUEST_BYTES + 2];
static int argument_count;

/* The constructor and destructor of std::ios_base::Init, if the program uses libstdc++. */
extern void start_iostreams(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void flush_iostreams(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));
extern int __cxa_atexit(void (*)(void *), void *, void *);

/* From glibc 2.34 on: a fork that skips the locks which only a threaded process needs. */
extern pid_t _Fork(void) __attribute__((weak));

/* Setting up locales is most of a small C++ program's work, and the same for every case. */
static void prepare_libraries(void) {
    static char iostreams;
    if (start_iostreams && flush_iostreams) {
        start_iostreams(&iostreams);
        __cxa_atexit(flush_iostreams, &iostreams, NULL);
    }
}

static void reply(int status, const struct rusage *usage, int is_fit) {
    int64_t seconds = usage->ru_utime.tv_sec + usage->ru_stime.tv_sec;
    int64_t micros = usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
    int64_t words[] = {status, seconds * 1000000 + micros, usage->ru_maxrss, is_fit ? FIT_TO_MOVE : 0};
    if (syscall(SYS_write, REPLIES, words, sizeof words) != sizeof words) _exit(1);
}

static void read_request(char *name) {
    ssize_t size = syscall(SYS_read, REQUESTS, &request, sizeof request);
    if (size < HEADER_BYTES || size != HEADER_BYTES + (ssize_t)request.length) _exit(1);
    argument_count = 0;
    arguments[argument_count++] = name;
    for (char *word = request.text; word < request.text + request.length; word += strlen(word) + 1)
        arguments[argument_count++] = word;
    arguments[argument_count] = NULL;
}

/* Opening must not wait for the other side, which may have come and gone. */
static void plug_in(const char *name, int access, int place) {
    long wire = syscall(SYS_openat, AT_FDCWD, name, access | O_NONBLOCK);
    if (wire < 0 || syscall(SYS_fcntl, wire, F_SETFL, 0) < 0 || syscall(SYS_dup3, wire, place, 0) < 0) _exit(1);
    syscall(SYS_close, wire);
}

static void move_to_asked_core(void) {
    static int32_t core = -1;
    if (request.core < 0 || request.core == core) return;
    core = request.core;
    cpu_set_t only = {0};
    CPU_SET(core, &only);
    syscall(SYS_sched_setaffinity, 0, sizeof only, &only);
}

/* Returns only in a fork, which goes on to be the program. */
static void serve(char *name) {
    struct rusage usage = {0};
    int status = 0;
    cpu_set_t allowed = {0};
    syscall(SYS_sched_getaffinity, 0, sizeof allowed, &allowed);
    unsetenv("WHITTLE_HOST");
    prepare_libraries();
    reply(status, &usage, 1);
    for (;;) {
        read_request(name);
        move_to_asked_core();
        pid_t child = _Fork ? _Fork() : fork();
        if (child == 0) break;
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &usage) < 0) _exit(1);
        /* The host adopts orphans, so any child that it still has was left by the case. */
        reply(status, &usage, syscall(SYS_wait4, -1, NULL, WNOHANG, NULL) < 0);
    }
    syscall(SYS_sched_setaffinity, 0, sizeof allowed, &allowed);
    syscall(SYS_close, REQUESTS);
    syscall(SYS_close, REPLIES);
    if (request.is_wired) {
        plug_in(".whittle-in", O_RDONLY, 0);
        plug_in(".whittle-out", O_WRONLY, 1);
    }
}

#ifdef PRELOADED
#include <dlfcn.h>

static main_function *program_main;

static int main_with_arguments(int argc, char **argv, char **envp) {
    (void)argc, (void)argv;
    return program_main(argument_count, arguments, envp);
}

/* A fork would lose any thread that a library has started. */
static int has_one_thread(void) {
    struct stat threads;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink == 3;
}

typedef int start_function(main_function *, int, char **, void *, void *, void *, void *);

int __libc_start_main(main_function *entry, int argc, char **argv, void *init, void *fini,
                      void *loader_fini, void *stack_end) {
    start_function *start = (start_function *)dlsym(RTLD_NEXT, "__libc_start_main");
    if (!start || !has_one_thread()) _exit(1);
    /* glibc finds the environment after argv, so it must shrink in place, as unsetenv does. */
    unsetenv("LD_PRELOAD");
    unsetenv("LD_BIND_NOW");
    program_main = entry;
    serve(argv[0]);
    return start(main_with_arguments, argc, argv, init, fini, loader_fini, stack_end);
}

#else

extern main_function __real_main;

extern const ElfW(Ehdr) __ehdr_start;

/* A fork inherits anonymous pages but must fault a file's in again, and those faults are a quarter
 * of its cost. So the code moves to a huge page, if the linker left room and the kernel agrees. */
static void move_code_to_huge_page(void) {
    const size_t huge = 2 << 20;
    const ElfW(Phdr) *segments = (const void *)((const char *)&__ehdr_start + __ehdr_start.e_phoff);
    const ElfW(Phdr) *code = segments;
    while (code->p_type != PT_LOAD) code++;
    const ElfW(Phdr) *data = code + 1;
    size_t span = (code->p_memsz + huge - 1) / huge * huge;
    int has_room = data->p_type == PT_LOAD && data->p_vaddr >= code->p_vaddr + span;
    if (__ehdr_start.e_type != ET_EXEC || !(code->p_flags & PF_X) || !has_room || span > 2 * huge) return;

    char *spare = mmap(NULL, span + huge, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (spare == MAP_FAILED) return;
    char *copy = spare + -(uintptr_t)spare % huge;
    syscall(SYS_madvise, copy, span, MADV_HUGEPAGE);
    memcpy(copy, (void *)code->p_vaddr, code->p_memsz);
    if (mprotect(copy, span, PROT_READ | PROT_EXEC) == 0)
        mremap(copy, span, span, MREMAP_MAYMOVE | MREMAP_FIXED, (void *)code->p_vaddr);
    munmap(spare, span + huge);
}

/* Programs may use priorities from 101 up; the C++ library's own are below 100. */
__attribute__((constructor(100))) static void before_initialisers(int argc, char **argv) {
    (void)argc;
    if (!getenv("WHITTLE_HOST")) return;
    move_code_to_huge_page();
    if (sysconf(_SC_PAGESIZE) == PAGE) {
        syscall(SYS_munmap, after_initialised, sizeof after_initialised);
        syscall(SYS_munmap, after_zeroed, sizeof after_zeroed);
    }
    serve(argv[0]);
}

int __wrap_main(int argc, char **argv, char **envp) {
    return argument_count ? __real_main(argument_count, arguments, envp) : __real_main(argc, argv, envp);
}

#endif
