#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    srand(argc > 1 ? atoi(argv[1]) : 1);
    int x = 1 + rand() % 100;
    printf("100 %d %d\n", x, 1 + rand() % 1000000000);
}
