#include <cstdio>
#include <cstring>
using namespace std;
int last_test[1000001];
int main() {
    int t, n, x;
    for (scanf("%d", &t); t; t--) {
        bool twice = false;
        for (scanf("%d", &n); n--;) scanf("%d", &x), twice |= last_test[x] == t, last_test[x] = t;
        puts(twice ? "yes" : "no");
    }
}
