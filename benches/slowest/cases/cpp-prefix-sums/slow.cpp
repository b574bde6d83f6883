#include <cstdio>
#include <map>
#include <unordered_map>
using namespace std;
int main() {
    int t, n;
    for (scanf("%d", &t); t--;) {
        long long x, a, sum = 0, count = 0;
        scanf("%d %lld", &n, &x);
        unordered_map<long long, int> before;
        before.reserve(2 * n);
        while (n--) {
            before[sum]++;
            scanf("%lld", &a), sum += a;
            if (auto it = before.find(sum - x); it != before.end()) count += it->second;
        }
        printf("%lld\n", count);
    }
}
