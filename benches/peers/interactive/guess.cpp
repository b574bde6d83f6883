#include <iostream>
using namespace std;

int main() {
    int low = 1, high;
    cin >> high;
    if (high == 0) {
        for (int round; cin >> round && round > 0;) cout << round << endl;
        return 0;
    }
    while (low < high) {
        int middle = (low + high + 1) / 2;
        char reply;
        cout << "? " << middle << endl;
        cin >> reply;
        if (reply == '<') high = middle - 1;
        else low = middle;
    }
    cout << "! " << low << endl;
}
