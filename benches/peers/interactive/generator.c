#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    srand(argc > 1 ? atoi(argv[1]) : 1);
    int n = 1 + rand() % 100;
    printf("%d %d\n", n, 1 + rand() % n);
}
