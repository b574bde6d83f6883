# Segments that each start after the one before
n: 1..2e5
repeat n { l r: 1..1e9 sorted where l > previous(r) }
