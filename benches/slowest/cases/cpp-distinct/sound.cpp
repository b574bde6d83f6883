#include <cstdio>
#include <set>
#include <unordered_set>
using namespace std;
int main() {
    int n, x;
    scanf("%d", &n);
    set<int> seen;
    while (n--) scanf("%d", &x), seen.insert(x);
    printf("%zu\n", seen.size());
}
