# A convex polygon, counterclockwise, and a point
n: 3..1e5
polygon n convex counterclockwise { x y: -1e9..1e9 }
px py: -1e9..1e9
