//! `batch --output` on a file that an earlier run left.

use std::{fs::File, thread, time::Duration};

use crate::{Folder, kind, outline, repository};

#[test]
fn output_that_was_cut_anywhere_resumes_to_the_same_bytes() {
    let folder = Folder::of_images(&["in/a.png", "in/c.png"]);
    folder.write("in/b.png", "no image");
    let whole = folder.run("batch in").stdout;
    let line_ends: Vec<usize> = whole.match_indices('\n').map(|(at, _)| at + 1).collect();
    for cut in
        [0, 5, 300].into_iter().chain(line_ends.iter().flat_map(|&end| [end - 1, end, (end + 9).min(whole.len())]))
    {
        let zeros = if cut == line_ends[0] { &[0; 40][..] } else { &[] };
        folder.write("out.jsonl", [&whole.as_bytes()[..cut], zeros].concat());
        folder.run("batch in --output out.jsonl").assert_fails(1, "2 read, 1 failed");
        assert_eq!(folder.read("out.jsonl"), whole, "cut at {cut}");
    }
}

#[test]
fn a_killed_run_loses_and_repeats_nothing() {
    let names: Vec<String> = (0..120).map(|index| format!("in/{index:03}.png")).collect();
    let folder = Folder::of_images(&names);
    let mut child = folder.command("batch in --output out.jsonl").spawn().unwrap();
    while folder.path("out.jsonl").metadata().map_or(0, |facts| facts.len()) == 0 && child.try_wait().unwrap().is_none()
    {
        thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    folder.run("batch in --output out.jsonl").assert_fails(0, "already in the output");
    assert_eq!(outline(&folder.read("out.jsonl")), names);
}

#[test]
fn only_new_changed_and_mended_images_are_read_again() {
    let folder = Folder::of_images(&["in/changed.png", "in/same.png"]);
    folder.write("in/mended.png", "");
    folder.run("batch in --output out.jsonl");
    ["in/changed.png", "in/mended.png", "in/new.png"].iter().for_each(|name| folder.write(name, kind("indexed.png")));
    folder.run("batch ./in --output out.jsonl").assert_fails(0, "4 read, 0 failed");
    assert_eq!(outline(&folder.read("out.jsonl"))[3..], ["./in/changed.png", "./in/mended.png", "./in/new.png"]);
}

#[test]
fn only_the_last_record_of_a_path_counts() {
    let folder = Folder::of_images(&["a.png"]);
    for bytes in [kind("plain.png"), kind("indexed.png"), kind("plain.png"), Vec::new(), kind("plain.png")] {
        folder.write("a.png", bytes);
        folder.run("batch a.png --output out.jsonl --report out.html");
        assert_eq!(folder.read("out.jsonl").lines().last(), folder.run("batch a.png").stdout.lines().next());
        assert_eq!(folder.read("out.html").matches("<article").count(), 1);
    }
}

#[test]
fn other_masking_is_read_again_and_left_out_of_the_report() {
    let folder = Folder::of_images(&["a.png"]);
    let secrets = std::fs::read(repository("tests/agent/images/secrets.png")).unwrap();
    ["named.png", "other.png"].iter().for_each(|name| folder.write(name, &secrets));
    folder.run("batch named.png other.png --mask off --output out.jsonl");
    folder.run("batch named.png --output out.jsonl --report out.html");
    let (lines, report) = (folder.read("out.jsonl"), folder.read("out.html"));
    assert_eq!(lines.lines().map(|line| line.contains("swordfish")).collect::<Vec<_>>(), [true, true, false]);
    assert!(report.contains("[masked") && !report.contains("swordfish"));
    folder.run("batch named.png --mask-pattern deploy --output out.jsonl");
    assert_eq!(folder.read("out.jsonl").lines().count(), 4);
}

#[test]
fn output_of_another_release_or_engine_resumes() {
    let folder = Folder::of_images(&["a.png"]);
    let line = folder.run("a.png").stdout;
    for old in [line.replace("\"fingerprint\":\"", "\"fingerprint\":\"0"), line.replace("fingerprint", "unknown")] {
        folder.write("out.jsonl", &old);
        assert_eq!(folder.run("batch a.png --output out.jsonl").status, 0);
        assert_eq!(folder.read("out.jsonl"), old + &line);
    }
}

#[test]
fn a_file_in_use_is_refused() {
    let folder = Folder::of_images(&["a.png"]);
    let busy = File::create(folder.path("busy.jsonl")).unwrap();
    busy.lock().unwrap();
    folder.run("batch a.png --output busy.jsonl").assert_fails(2, "another run is writing");
}
