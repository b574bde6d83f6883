// A checker in testlib's protocol: INPUT OUTPUT ANSWER; exit 0 if right, 1 if wrong.
// The settings above say what it minds. A negative tolerance is none.
// It keeps to the C library, which compiles several times as fast as the C++ one.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Which line breaks must match, and which blanks within a line.
enum class Breaks { None, BetweenFilled, FirstFilled, Inner, AllButLast, All };
enum class Spaces { None, Inner, AllButTrailing, All };

struct Text {
    char *start, *end;
    size_t length() const { return end - start; }
};

struct Pieces {
    Text *items;
    size_t count;
};

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f'; }

static void *resized(void *block, size_t size) {
    block = realloc(block, size);
    if (!block) exit(3);
    return block;
}

// A missing file is empty. A 0 follows the text.
static Text read_all(FILE *file) {
    char *bytes = 0;
    for (size_t length = 0, room = 1 << 16;; room *= 2) {
        bytes = (char *)resized(bytes, room + 1);
        if (file) length += fread(bytes + length, 1, room - length, file);
        bytes[length] = 0;
        if (length < room) return {bytes, bytes + length};
    }
}

static void add(Pieces &pieces, Text piece) {
    bool is_full = (pieces.count & (pieces.count - 1)) == 0;
    if (is_full) pieces.items = (Text *)resized(pieces.items, (2 * pieces.count + 1) * sizeof(Text));
    pieces.items[pieces.count++] = piece;
}

static Text without_trailing(Text text) {
    while (text.end > text.start && is_blank(text.end[-1])) text.end--;
    return text;
}

// Leaves one space between tokens, and none around them.
static Text squeezed(Text text) {
    char *end = text.start;
    bool after_blank = false;
    for (const char *at = text.start; at < text.end; at++) {
        char c = *at;
        if (!is_blank(c)) {
            if (after_blank && end > text.start) *end++ = ' ';
            *end++ = c;
        }
        after_blank = is_blank(c);
    }
    return {text.start, end};
}

static Text tidied(Text line) {
    if (BREAKS == Breaks::AllButLast && line.length() > 0 && line.end[-1] == '\r') line.end--;
    if (BREAKS == Breaks::None || SPACES == Spaces::None) return squeezed(line);
    while (SPACES == Spaces::Inner && line.length() > 0 && is_blank(*line.start)) line.start++;
    return SPACES == Spaces::All && BREAKS >= Breaks::AllButLast ? line : without_trailing(line);
}

static int order(const void *left, const void *right) {
    const Text &a = *(const Text *)left, &b = *(const Text *)right;
    return a.length() == b.length() ? memcmp(a.start, b.start, a.length()) : a.length() < b.length() ? -1 : 1;
}

// What is compared one by one: the lines, or the tokens.
static Pieces pieces_of(Text text) {
    Pieces pieces = {0, 0};
    if (BREAKS < Breaks::AllButLast) text = without_trailing(text);
    if (BREAKS < Breaks::AllButLast && text.length() == 0) return pieces;
    if (BREAKS == Breaks::AllButLast && text.length() > 0 && text.end[-1] == '\n') text.end--;
    for (char *start = text.start, *stop; start <= text.end; start = stop + 1) {
        stop = start;
        while (stop < text.end && !(BREAKS == Breaks::None ? is_blank(*stop) : *stop == '\n')) stop++;
        Text piece = tidied({start, stop});
        if (piece.length() > 0 || BREAKS >= Breaks::Inner) add(pieces, piece);
        if (BREAKS == Breaks::FirstFilled && pieces.count > 0) break;
    }
    if (ANY_ORDER && pieces.count > 0) qsort(pieces.items, pieces.count, sizeof(Text), order);
    return pieces;
}

static bool read_finite(Text token, double &value) {
    char after = *token.end, *end;
    *token.end = 0;
    value = strtod(token.start, &end);
    bool is_number = strspn(token.start, "0123456789+-.eE") == token.length() && end == token.end;
    *token.end = after;
    return is_number && value - value == 0;
}

static double magnitude(double value) { return value < 0 ? -value : value; }

static char folded(char c) { return ANY_CASE && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

static bool same_word(Text expected, Text got) {
    size_t alike = 0, length = expected.length();
    while (length == got.length() && alike < length && folded(expected.start[alike]) == folded(got.start[alike])) alike++;
    if (alike == length && alike == got.length()) return true;
    double a, b;
    if (!read_finite(expected, a) || !read_finite(got, b)) return false;
    return magnitude(a - b) <= ABSOLUTE_ERROR || (RELATIVE_ERROR >= 0 && magnitude(a - b) <= RELATIVE_ERROR * magnitude(a));
}

// Takes a token, or a run of blanks, off the front.
static Text next_word(Text &text) {
    Text word = {text.start, text.start};
    while (word.end < text.end && is_blank(*word.end) == is_blank(*word.start)) word.end++;
    text.start = word.end;
    return word;
}

static bool same(Text expected, Text got) {
    while (expected.length() > 0 && got.length() > 0)
        if (!same_word(next_word(expected), next_word(got))) return false;
    return expected.length() == got.length();
}

int main(int argc, char **argv) {
    FILE *answer = argc < 4 ? 0 : fopen(argv[3], "r");
    if (!answer) {
        fputs("cannot read the answer\n", stderr);
        return 3;
    }
    Pieces expected = pieces_of(read_all(answer)), got = pieces_of(read_all(fopen(argv[2], "r")));
    unsigned long right = 0, first_wrong = 0;
    for (size_t at = 0; at < expected.count && at < got.count; at++) {
        if (same(expected.items[at], got.items[at])) right++;
        else if (!first_wrong) first_wrong = at + 1;
    }
    if (right == expected.count && right == got.count) return 0;
    if (CREDIT_BY_LINE && right > 0 && got.count <= expected.count) {
        fprintf(stderr, "partial %lu/%lu\n", right, (unsigned long)expected.count);
        return 7;
    }
    if (first_wrong) fprintf(stderr, "item %lu is wrong\n", first_wrong);
    else fputs(got.count < expected.count ? "the output is too short\n" : "the output is too long\n", stderr);
    return 1;
}
