# A list like [3,1,2]
"[" ~ a[1..1e5]: -1e9..1e9 joined "," ~ "]"
