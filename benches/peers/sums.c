// Prints the sum of an array, or with an argument, of each of t arrays.
// With a second argument it also appends a hash of each tiny array to that file.
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_TESTS = 10000, TINY = 8 };
static uint64_t hashes[MOST_TESTS];

static long long next(void) {
    long long sign = 1, value = 0;
    for (int c; (c = getchar_unlocked()) > ' ';) {
        if (c == '-') sign = -1;
        else value = 10 * value + c - '0';
    }
    return sign * value;
}

int main(int argc, char **argv) {
    size_t tiny = 0;
    for (long long tests = argc > 1 ? next() : 1; tests > 0; tests--) {
        long long n = next(), sum = 0;
        uint64_t hash = n;
        for (long long i = 0; i < n; i++) {
            long long value = next();
            sum += value;
            hash = (hash * 0x9e3779b97f4a7c15 + value) * 0xbf58476d1ce4e5b9;
            hash ^= hash >> 31;
        }
        printf("%lld\n", sum);
        if (n <= TINY) hashes[tiny++] = hash;
    }
    if (argc <= 2) return 0;
    ssize_t bytes = tiny * sizeof *hashes;
    return write(open(argv[2], O_WRONLY | O_APPEND), hashes, bytes) != bytes;
}
