# The least squared distance between two points.
n: 2..2e5
repeat n distinct { x y: -1e9..1e9 }
