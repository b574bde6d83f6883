import java.io.*;
import java.util.*;

class Main {
    public static void main(String[] arguments) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        Set<List<Integer>> seen = new HashSet<>();
        for (int n = Integer.parseInt(in.readLine()); n > 0; n--) {
            StringTokenizer line = new StringTokenizer(in.readLine());
            int x = Integer.parseInt(line.nextToken()), y = Integer.parseInt(line.nextToken());
            seen.add(List.of(x, y));
        }
        System.out.println(seen.size());
    }
}
