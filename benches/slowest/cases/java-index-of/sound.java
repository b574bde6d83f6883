import java.io.*;
import java.util.*;

class Main {
    public static void main(String[] arguments) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String s = in.readLine(), p = in.readLine();
        char[] all = (p + "#" + s).toCharArray();
        int[] border = new int[all.length];
        int found = -1;
        for (int i = 1, k = 0; i < all.length && found < 0; i++) {
            while (k > 0 && all[i] != all[k]) k = border[k - 1];
            border[i] = k += all[i] == all[k] ? 1 : 0;
            if (k == p.length()) found = i - 2 * k;
        }
        System.out.println(found);
    }
}
