use std::fs;

use super::*;

#[test]
fn every_format_verifies_as_a_zip() {
    let desk = Desk::new();
    for format in FORMATS {
        desk.run(&format!("pack colour --format {format} --out p.zip"))
            .exits(0);
        desk.run("verify p.zip")
            .exits(0)
            .prints("made again from their seeds");
    }
}

#[test]
fn a_changed_a_missing_and_an_added_test_are_each_named() {
    let desk = Desk::new();
    desk.run("pack lights --format plain --out p").exits(0);
    desk.write("p/99.in", "1\n0\n0\n");
    desk.run("verify p")
        .exits(1)
        .prints("the manifest lists")
        .says("99.in");
    desk.write("p/3.out", "12345\n");
    fs::remove_file(desk.path("p/4.in")).unwrap();
    desk.run("verify p")
        .exits(1)
        .prints("3.out has changed")
        .prints("4.in is missing");
}

#[test]
fn a_test_that_its_seed_does_not_give_is_caught_though_its_hash_is_right() {
    let desk = Desk::new();
    desk.run("pack maze --format plain --out p").exits(0);
    let mut edited = manifest(&desk, "p");
    let last = edited["tests"].as_array_mut().unwrap().last_mut().unwrap();
    last["origin"]["size"] = "5".into();
    desk.write(&format!("p/{MANIFEST}"), edited.to_string());
    desk.run("verify p").exits(1).prints("is not what --seed");
    desk.run("pack maze --format plain --out p").exits(0);
    desk.run("verify p lights").exits(1);
}

#[test]
fn what_is_no_package_or_a_newer_one_is_refused() {
    let desk = Desk::new();
    desk.write("p/1.in", "1\n");
    desk.run("verify p").exits(2).says("did not write it");
    desk.write(&format!("p/{MANIFEST}"), r#"{"format": 2}"#);
    desk.run("verify p")
        .exits(2)
        .says("install a newer Whittle");
    desk.write(&format!("p/{MANIFEST}"), r#"{"format": 1"#);
    desk.run("verify p").exits(2).says("is damaged");
}

#[test]
fn the_packages_of_the_first_release_still_verify() {
    let desk = Desk::new();
    for package in ["built-in", "spec"] {
        desk.run(&format!("verify @/compat/{package}-package.zip"))
            .exits(0)
            .prints("made again");
    }
}
