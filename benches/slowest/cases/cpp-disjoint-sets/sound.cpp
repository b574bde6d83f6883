#include <cstdio>
#include <utility>
using namespace std;
int above[200000], sizes[200000];
int root(int v) {
    while (above[v] != v) v = above[v];
    return v;
}
int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    for (int v = 0; v < n; v++) above[v] = v, sizes[v] = 1;
    for (int t, u, v; q--;) {
        scanf("%d %d %d", &t, &u, &v);
        u = root(u), v = root(v);
        if (sizes[u] > sizes[v]) swap(u, v);
        if (t) printf("%d\n", u == v);
        else if (u != v) above[u] = v, sizes[v] += sizes[u];
    }
}
