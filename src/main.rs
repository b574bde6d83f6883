mod platform;
mod program;
mod runner;
mod testset;

fn main() {
    platform::become_launcher_if_asked();
}
