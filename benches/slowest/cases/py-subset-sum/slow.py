n, s = map(int, input().split())
a = sorted(map(int, input().split()), reverse=True)


def reaches(at: int, wanted: int, left: int) -> bool:
    if wanted <= 0 or wanted >= left:
        return wanted in (0, left)
    left -= a[at]
    return reaches(at + 1, wanted - a[at], left) or reaches(at + 1, wanted, left)


print(reaches(0, s, sum(a)))
