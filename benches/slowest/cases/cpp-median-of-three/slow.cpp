#include <algorithm>
#include <cstdio>
using namespace std;
int a[200000];
void quick(int l, int r) {
    if (l >= r) return;
    int x = a[l], y = a[(l + r) / 2], z = a[r];
    int pivot = max(min(x, y), min(max(x, y), z)), i = l, j = r;
    while (i <= j) {
        while (a[i] < pivot) i++;
        while (a[j] > pivot) j--;
        if (i <= j) swap(a[i++], a[j--]);
    }
    quick(l, j), quick(i, r);
}
int main() {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", a + i);
    quick(0, n - 1);
    for (int i = 0; i < n; i++) printf("%d\n", a[i]);
}
