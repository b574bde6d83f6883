A B: 1..9 increasing
