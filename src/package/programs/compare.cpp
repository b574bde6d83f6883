// A checker in testlib's protocol: INPUT OUTPUT ANSWER; exit 0 if right, 1 if wrong.
// RULE names the way of comparing. TOLERANCE is for the rule "float".
// It keeps to the C library, which compiles several times as fast as the C++ one.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Bytes of any value, with a 0 after them.
struct Text {
    char *bytes;
    size_t length;
};

struct Pieces {
    Text *items;
    size_t count;
};

static bool rule_is(const char *name) { return strcmp(RULE, name) == 0; }

static bool is_unordered() { return rule_is("unordered") || rule_is("unordered-lines"); }

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f'; }

static void *resized(void *block, size_t size) {
    block = realloc(block, size);
    if (!block) exit(3);
    return block;
}

// A missing file is empty.
static Text read_all(FILE *file) {
    Text text = {0, 0};
    for (size_t room = 1 << 16;; room *= 2) {
        text.bytes = (char *)resized(text.bytes, room + 1);
        if (file) text.length += fread(text.bytes + text.length, 1, room - text.length, file);
        text.bytes[text.length] = 0;
        if (text.length < room) return text;
    }
}

static void add(Pieces &pieces, Text piece) {
    bool is_full = (pieces.count & (pieces.count - 1)) == 0;
    if (is_full) pieces.items = (Text *)resized(pieces.items, (2 * pieces.count + 1) * sizeof(Text));
    pieces.items[pieces.count++] = piece;
}

// Leaves one space between tokens, and none around them.
static Text squeezed(char *start, const char *end) {
    Text text = {start, 0};
    bool after_blank = false;
    for (const char *at = start; at < end; at++) {
        char c = *at;
        if (!is_blank(c)) {
            if (after_blank && text.length > 0) start[text.length++] = ' ';
            start[text.length++] = rule_is("nocase") && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
        }
        after_blank = is_blank(c);
    }
    start[text.length] = 0;
    return text;
}

static int order(const void *left, const void *right) {
    const Text &a = *(const Text *)left, &b = *(const Text *)right;
    return a.length == b.length ? memcmp(a.bytes, b.bytes, a.length) : a.length < b.length ? -1 : 1;
}

// What is compared one by one: the whole text, its lines or its tokens.
static Pieces pieces_of(Text text) {
    Pieces pieces = {0, 0};
    if (rule_is("exact")) {
        add(pieces, text);
        return pieces;
    }
    bool by_line = rule_is("lines") || rule_is("unordered-lines");
    char *end = text.bytes + text.length;
    while (end > text.bytes && is_blank(end[-1])) end--;
    for (char *start = text.bytes, *stop; start < end; start = stop + 1) {
        stop = start;
        while (stop < end && !(by_line ? *stop == '\n' : is_blank(*stop))) stop++;
        Text piece = squeezed(start, stop);
        if (piece.length > 0 || rule_is("lines")) add(pieces, piece);
    }
    if (is_unordered() && pieces.count > 0) qsort(pieces.items, pieces.count, sizeof(Text), order);
    return pieces;
}

static bool read_finite(Text token, double &value) {
    char *end;
    value = strtod(token.bytes, &end);
    return strspn(token.bytes, "0123456789+-.eE") == token.length && *end == 0 && value - value == 0;
}

static double magnitude(double value) { return value < 0 ? -value : value; }

static bool is_close(Text expected, Text got) {
    double a, b;
    return read_finite(expected, a) && read_finite(got, b) &&
           magnitude(a - b) <= (TOLERANCE + 1e-15) * (magnitude(a) > 1 ? magnitude(a) : 1);
}

int main(int argc, char **argv) {
    FILE *answer = argc < 4 ? 0 : fopen(argv[3], "r");
    if (!answer) {
        fputs("cannot read the answer\n", stderr);
        return 3;
    }
    Pieces expected = pieces_of(read_all(answer)), got = pieces_of(read_all(fopen(argv[2], "r")));
    for (size_t at = 0; at < expected.count && at < got.count; at++) {
        Text a = expected.items[at], b = got.items[at];
        if (order(&a, &b) == 0 || (rule_is("float") && is_close(a, b))) continue;
        fprintf(stderr, "item %lu is wrong\n", (unsigned long)at + 1);
        return 1;
    }
    if (expected.count != got.count) {
        fputs(got.count < expected.count ? "the output is too short\n" : "the output is too long\n", stderr);
        return 1;
    }
    return 0;
}
