// An input validator that knows no bounds: it checks only that the text is laid out cleanly.
#include <stdio.h>

static int refuse(const char *why) {
    fprintf(stderr, "%s\n", why);
    return 43;
}

int main() {
    int last = EOF;
    for (int byte; (byte = getchar()) != EOF; last = byte) {
        if (byte < ' ' && byte != '\n' && byte != '\t') return refuse("a control character");
    }
    return last == '\n' ? 42 : refuse("no newline at the end");
}
