N: 1..50, M: 1..100
grid 2*N, M of "GCP"
