# Whether one vertex lies above another.
n q: 2..5e4
p: parents n
repeat q { u v: index n }
