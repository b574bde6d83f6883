#include <algorithm>
#include <cstdio>
#include <set>
#include <vector>
using namespace std;
const int SLOTS = 999983;
set<long long> table[SLOTS];
int main() {
    int q;
    for (scanf("%d", &q); q--;) {
        char kind;
        long long x;
        scanf(" %c %lld", &kind, &x);
        auto &slot = table[x % SLOTS];
        bool has = slot.count(x);
        if (kind == '?') puts(has ? "yes" : "no");
        else if (!has) slot.insert(x);
    }
}
