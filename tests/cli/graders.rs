//! Solutions that are functions, built together with the jury's graders.

use crate::support::{Desk, require};

const C_GRADER: &str = "#include <stdio.h>\n#include \"add.h\"\n\
    int main() { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", add(a, b)); }\n";
const JAVA_GRADER: &str = "public class Main { public static void main(String[] words) {\n\
    java.util.Scanner in = new java.util.Scanner(System.in);\n\
    System.out.println(Adder.add(in.nextInt(), in.nextInt())); } }\n";
const PYTHON_GRADER: &str = "import adder\nprint(adder.add(*map(int, input().split())))\n";

const ALL: &str = "--grader jury/grader.c --grader jury/Main.java --grader jury/grader.py";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("jury/grader.c", C_GRADER)
        .write("jury/add.h", "int add(int, int);\n")
        .write("jury/Main.java", JAVA_GRADER)
        .write("jury/grader.py", PYTHON_GRADER)
        .write("tests/1.in", "3 4\n")
        .write("tests/1.ans", "7\n")
        .write(
            "right.c",
            "#include \"add.h\"\nint add(int a, int b) { return a + b; }\n",
        )
        .write(
            "wrong.cpp",
            "#include \"add.h\"\nint add(int a, int b) { return a | b; }\n",
        )
        .write("adder.py", "def add(a, b):\n    return a + b\n")
        .write("wrong.py", "def add(a, b):\n    return a | b\n");
    desk
}

#[test]
#[ignore = "slow"]
fn each_language_gets_its_own_grader() {
    require!("g++", "python3", "javac");
    let desk = desk();
    let java = "class Adder { static int add(int a, int b) { return a | b; } }";
    desk.write("wrong.java", java);
    let programs = "adder.py wrong.cpp wrong.py wrong.java";
    let flags = "--ref right.c --seed 1 --cases 20 --json";
    let ran = desk.run(&format!("stress 'a b: 0..9' {programs} {ALL} {flags}"));
    let results = &ran.json()["results"];
    assert_eq!(results[0]["verdict"], "AC", "{ran}");
    for place in 1..4 {
        assert_eq!(results[place]["input"], "1 1\n", "{ran}");
    }
    let replay = results[2]["replay"].as_str().unwrap();
    desk.run(replay.strip_prefix("whittle ").unwrap())
        .exits(1)
        .prints("Wrong answer");
}

#[test]
#[cfg(target_os = "linux")]
fn the_strict_sandbox_shows_the_jurys_headers_and_no_others() {
    require!("gcc", "python3");
    let desk = desk();
    desk.write("add.h", "#error a pupil's own copy\n");
    desk.run(&format!(
        "test tests right.c adder.py {ALL} --sandbox strict"
    ))
    .exits(0);
}

#[test]
fn a_changed_grader_or_header_is_built_again() {
    require!("gcc");
    let desk = desk();
    let test = "test tests right.c --grader jury/grader.c";
    desk.run(test).exits(0);
    desk.write(
        "jury/grader.c",
        C_GRADER.replace("add(a, b)", "add(a, b) + EXTRA"),
    )
    .write("jury/add.h", "int add(int, int);\n#define EXTRA 0\n");
    desk.run(test).exits(0);
    desk.write("jury/add.h", "int add(int, int);\n#define EXTRA 1\n");
    desk.run(test).exits(1).prints("expected \"7\", got \"8\"");
}

#[test]
fn a_reference_may_be_a_whole_program() {
    require!("gcc");
    let desk = desk();
    desk.run("stress 'a b: 0..9' right.c --grader jury/grader.c --ref @/behaviour/languages/sum.c --cases 9")
        .exits(0);
}

#[test]
fn python_graders_may_be_a_library_or_be_called_back() {
    require!("python3");
    let desk = desk();
    let calls_back = "numbers = None\nif __name__ == '__main__':\n    \
                      numbers = list(map(int, input().split()))\n    import task\n    print(task.solve())\n";
    desk.write(
        "jury/lib.py",
        "def read():\n    return map(int, input().split())\n",
    )
    .write("uses.py", "from lib import read\nprint(sum(read()))\n")
    .write("jury/stub.py", calls_back)
    .write(
        "asks.py",
        "import stub\ndef solve():\n    return sum(stub.numbers)\n",
    )
    .write("jury/idle.py", "print(7)\n")
    .write("dies.py", "def add(a, b):\n    return a // 0\n");
    desk.run("test tests uses.py --grader jury/lib.py").exits(0);
    desk.run("test tests asks.py --grader jury/stub.py")
        .exits(0);
    desk.run("test tests adder.py --grader jury/idle.py")
        .exits(1)
        .prints("idle.py never imported the solution");
    desk.run("test tests dies.py --grader jury/grader.py")
        .exits(1)
        .prints("dies.py:2: return a // 0");
}

#[test]
fn trouble_with_a_grader_is_named() {
    require!("gcc");
    let desk = desk();
    desk.write("bare.c", "int add(int a, int b) { return a + b; }\n")
        .write("jury/broken.c", "int main() { oops }\n");
    desk.run("test tests bare.c")
        .exits(1)
        .prints("--grader FILE");
    desk.run("test tests @/behaviour/languages/sum.c --grader jury/grader.c")
        .exits(1)
        .prints("the grader has the main function");
    desk.run("test tests bare.c --grader gone.c")
        .exits(2)
        .says("there is no grader file `gone.c`");
    desk.run("stress 'a b: 0..9' bare.c --grader jury/broken.c")
        .exits(3)
        .says("the grader broken.c does not compile");
}
