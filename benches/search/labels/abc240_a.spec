a b: 1..10 increasing
