// A checker in testlib's protocol: INPUT OUTPUT ANSWER; exit 0 if right, 1 if wrong.
// RULE names the way of comparing. TOLERANCE is for the rule "float".
#include <algorithm>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string>
#include <vector>

typedef std::vector<std::string> Pieces;

static const std::string rule = RULE;

static bool read_file(const char *path, std::string &text) {
    FILE *file = fopen(path, "r");
    if (!file) return false;
    static char block[1 << 16];
    while (size_t length = fread(block, 1, sizeof block, file)) text.append(block, length);
    fclose(file);
    return true;
}

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f'; }

// Tokens, or else lines with one space between their tokens and no empty ones at the end.
static Pieces split(const std::string &text, bool into_lines) {
    Pieces pieces;
    size_t line = 0;
    for (size_t at = 0; at < text.size(); at++) {
        if (is_blank(text[at])) {
            line += text[at] == '\n';
            continue;
        }
        if (at == 0 || is_blank(text[at - 1])) {
            pieces.resize(into_lines ? line + 1 : pieces.size() + 1);
            if (!pieces.back().empty()) pieces.back() += ' ';
        }
        bool lower = rule == "nocase" && text[at] >= 'A' && text[at] <= 'Z';
        pieces.back() += lower ? char(text[at] - 'A' + 'a') : text[at];
    }
    return pieces;
}

static Pieces pieces_of(const std::string &text) {
    if (rule == "exact") return Pieces(1, text);
    Pieces pieces = split(text, rule == "lines" || rule == "unordered-lines");
    if (rule == "unordered" || rule == "unordered-lines") {
        pieces.erase(std::remove(pieces.begin(), pieces.end(), ""), pieces.end());
        std::sort(pieces.begin(), pieces.end());
    }
    return pieces;
}

static bool read_finite(const std::string &token, double &value) {
    if (token.find_first_not_of("0123456789+-.eE") != std::string::npos) return false;
    char *end;
    value = strtod(token.c_str(), &end);
    return *end == 0 && value - value == 0;
}

static bool is_close(const std::string &expected, const std::string &got) {
    double a, b;
    return read_finite(expected, a) && read_finite(got, b) &&
           fabs(a - b) <= (TOLERANCE + 1e-15) * std::max(1.0, fabs(a));
}

int main(int argc, char **argv) {
    std::string output, answer;
    if (argc < 4 || !read_file(argv[3], answer)) {
        fputs("cannot read the answer\n", stderr);
        return 3;
    }
    read_file(argv[2], output);
    Pieces expected = pieces_of(answer), got = pieces_of(output);
    for (size_t at = 0; at < expected.size() && at < got.size(); at++) {
        if (expected[at] == got[at] || (rule == "float" && is_close(expected[at], got[at]))) continue;
        fprintf(stderr, "item %lu is wrong\n", (unsigned long)at + 1);
        return 1;
    }
    if (expected.size() != got.size()) {
        fputs(got.size() < expected.size() ? "the output is too short\n" : "the output is too long\n", stderr);
        return 1;
    }
    return 0;
}
