_, k = map(int, input().split())
a = list(map(int, input().split()))
while True:
    pivot = a[len(a) // 2]
    above = [x for x in a if x > pivot]
    below = [x for x in a if x < pivot]
    if k <= len(above):
        a = above
    elif k > len(a) - len(below):
        k -= len(a) - len(below)
        a = below
    else:
        break
print(pivot)
