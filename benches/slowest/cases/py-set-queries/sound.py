input()
have = set(input().split())
print(*(int(x in have) for x in input().split()))
