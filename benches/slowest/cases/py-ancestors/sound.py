import sys

n, q, *rest = map(int, sys.stdin.read().split())
parent = [0, 0, *rest[: n - 1]]
size, first, free = [1] * (n + 1), [0] * (n + 1), [1] * (n + 1)
for v in range(n, 1, -1):
    size[parent[v]] += size[v]
for v in range(2, n + 1):
    first[v] = free[parent[v]]
    free[parent[v]] += size[v]
    free[v] = first[v] + 1
for u, v in zip(rest[n - 1 :: 2], rest[n::2], strict=True):
    print(int(first[u] <= first[v] < first[u] + size[u]))
