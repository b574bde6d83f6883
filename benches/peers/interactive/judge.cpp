// Guess the number, in testlib's protocol. With n = 0 it plays x rounds of ping-pong instead.
#include <fstream>
#include <iostream>
using namespace std;

int main(int, char **argv) {
    int n, x, y;
    ifstream(argv[1]) >> n >> x;
    cout << n << endl;
    if (n == 0) {
        for (int round = x; round > 0; round--)
            if (!(cout << round << endl && cin >> y) || y != round) return 1;
        cout << 0 << endl;
        return 0;
    }
    char kind;
    for (int questions = 0; questions <= 20 && cin >> kind >> y; questions++) {
        if (kind == '!') return y != x;
        cout << (x < y ? '<' : '>') << endl;
    }
    return 1;
}
