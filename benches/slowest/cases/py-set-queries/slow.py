input()
have = set(map(int, input().split()))
print(*(int(x in have) for x in map(int, input().split())))
