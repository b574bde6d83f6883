#include <algorithm>
#include <cstdio>
#include <set>
#include <vector>
using namespace std;
const int SLOTS = 999983;
vector<long long> table[SLOTS];
int main() {
    int q;
    for (scanf("%d", &q); q--;) {
        char kind;
        long long x;
        scanf(" %c %lld", &kind, &x);
        auto &slot = table[x % SLOTS];
        bool has = find(slot.begin(), slot.end(), x) != slot.end();
        if (kind == '?') puts(has ? "yes" : "no");
        else if (!has) slot.push_back(x);
    }
}
