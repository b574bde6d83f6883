# Distinct values, but for any number of zeros
n: 1..2e5
seat[n]: 0..n distinct except 0
