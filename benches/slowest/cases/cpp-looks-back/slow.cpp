#include <algorithm>
#include <cstdio>
using namespace std;
int a[200000], greater_before[200000];
int main() {
    int n;
    scanf("%d", &n);
    long long steps = 0;
    for (int i = 0; i < n; i++) {
        scanf("%d", a + i);
        int j = i - 1;
        // Only multiples of 7919 look back, and only over their like.
        bool looks = a[i] % 7919 == 0;
        while (looks && j >= 0 && a[j] % 7919 == 0 && a[j] <= a[i]) j = j - 1;
        greater_before[i] = j, steps += i - j;
    }
    printf("%lld\n", steps);
}
