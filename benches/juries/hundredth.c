/* A checker in testlib's protocol: one number, within an absolute error of 0.01. */
#include <math.h>
#include <stdio.h>

static double number_in(const char *path) {
    double number;
    FILE *file = fopen(path, "r");
    return file && fscanf(file, "%lf", &number) == 1 ? number : NAN;
}

int main(int argc, char **argv) {
    return argc > 3 && fabs(number_in(argv[2]) - number_in(argv[3])) <= 0.01 ? 0 : 1;
}
