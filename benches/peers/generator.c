/* The peers' generator: a `lights` input with N from 1 to 5, for the seed in its argument. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    srand(strtoul(argv[argc - 1], NULL, 10));
    int n = 1 + rand() % 5;
    printf("%d\n", n);
    for (int cell = 1; cell <= 2 * n * n; cell++) printf("%d%c", rand() % 2, cell % n ? ' ' : '\n');
}
