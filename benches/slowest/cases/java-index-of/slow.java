import java.io.*;
import java.util.*;

class Main {
    public static void main(String[] arguments) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String s = in.readLine(), p = in.readLine();
        System.out.println(s.indexOf(p));
    }
}
