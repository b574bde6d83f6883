L1 R1: 0..100 increasing, L2 R2: 0..100 increasing
