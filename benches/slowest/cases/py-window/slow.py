n, k = map(int, input().split())
a = list(map(int, input().split()))
best = [max(a[:k])]
for i in range(k, n):
    has_left = a[i - k] == best[-1] and a[i] < best[-1]
    best.append(max(a[i - k + 1 : i + 1]) if has_left else max(best[-1], a[i]))
print(*best)
