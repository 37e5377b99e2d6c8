//! Which images a batch reads, and where its lines go.

use crate::{Folder, Run, kind, outline};

#[test]
fn folders_are_walked_in_path_order_and_a_bad_image_costs_one_line() {
    let folder =
        Folder::of_images(&["in/z.png", "in/b/deep/c.JPEG", "in/a.PNG", "in/._a.PNG", "in/a.txt", "named.dat"]);
    folder.write("in/b/cut.png", &kind("plain.png")[..900]);
    folder.write("in/photo.heic", b"\0\0\0\x18ftypheic");
    let run = folder.run("batch named.dat in gone.png in/z.png");
    let expected = [
        "gone.png not_found",
        "in/a.PNG",
        "in/b/cut.png corrupt",
        "in/b/deep/c.JPEG",
        "in/photo.heic unsupported_format",
        "in/z.png",
        "named.dat",
    ];
    assert_eq!(outline(&run.stdout), expected);
    run.assert_fails(1, "4 read, 3 failed");
}

#[test]
fn a_batch_line_is_what_the_image_gives_alone() {
    let folder = Folder::of_images(&["a.png"]);
    let run = folder.run("batch a.png");
    assert_eq!((run.status, run.stdout, run.stderr), (0, folder.run("a.png").stdout, String::new()));
}

#[test]
fn a_folder_without_images_says_so() {
    Folder::of_images(&["a.txt"]).run("batch .").assert_fails(0, "no images were found");
}

#[test]
fn a_list_is_read_as_people_save_it() {
    let folder = Folder::of_images(&["a b.png", "截图.png"]);
    let utf16: Vec<u8> = "\u{FEFF}截图.png\r\na b.png\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let lists =
        ["截图.png\na b.png", "\u{FEFF}\"a b.png\"\r\n\r\n 截图.png \r\n", "a b.png\0截图.png\0"].map(str::as_bytes);
    for list in lists.into_iter().chain([&utf16[..]]) {
        let run = Run::of(&mut folder.command("batch --files-from -"), list);
        assert_eq!(outline(&run.stdout), ["a b.png", "截图.png"], "{list:?}");
    }
    folder.write("gbk.txt", b"\xBD\xD8\xCD\xBC\xB0\xA1.png");
    folder.run("batch --files-from gbk.txt").assert_fails(2, "save it as UTF-8");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::of_images(&["a.png", "b.png"]);
    for call in ["a.png", "batch .", "batch . --report report.html"] {
        let writer = std::io::pipe().unwrap().1;
        let run = Run::of(folder.command(call).stdout(writer), b"");
        assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{call}");
    }
    assert_eq!(folder.read("report.html").matches("<article").count(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_clear_error() {
    let folder = Folder::of_images(&["a.png"]);
    folder.run("batch . --output /dev/full").assert_fails(1, "cannot write to /dev/full: No space left");
    let full = std::fs::File::create("/dev/full").unwrap();
    Run::of(folder.command("a.png").stdout(full), b"").assert_fails(1, "standard output: No space left");
}

#[cfg(target_os = "linux")]
#[test]
fn links_pipes_and_names_that_are_not_unicode_neither_hang_nor_get_lost() {
    use std::{ffi::OsStr, os::unix, os::unix::ffi::OsStrExt};
    let folder = Folder::of_images(&["in/a.png"]);
    for (target, link) in [("a.png", "in/link.png"), ("gone", "in/broken.png"), (".", "in/loop")] {
        unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    assert!(std::process::Command::new("mkfifo").arg(folder.path("in/pipe.png")).status().unwrap().success());
    std::fs::write(folder.path("in").join(OsStr::from_bytes(b"\xFF.png")), kind("plain.png")).unwrap();
    for _ in 0..2 {
        folder.run("batch in --output out.jsonl");
        assert_eq!(
            outline(&folder.read("out.jsonl")),
            ["in/a.png", "in/broken.png not_found", "in/link.png", "in/\u{FFFD}.png"]
        );
    }
}

#[test]
fn inputs_and_unrelated_files_are_never_overwritten() {
    let folder = Folder::of_images(&["a.png"]);
    let others = [
        ("empty.png", ""),
        ("list.txt", "a.png"),
        ("notes.txt", "keep"),
        ("other.jsonl", "{\"id\":1}\n"),
        ("site.html", "<html>"),
    ];
    others.iter().for_each(|(name, text)| folder.write(name, text));
    for flag in ["--output", "--report"] {
        for name in others.iter().map(|(name, _)| *name).chain(["a.png"]) {
            folder.run(&format!("batch . --files-from list.txt {flag} {name}")).assert_fails(2, name);
        }
    }
    folder.run("batch a.png --output both --report both").assert_fails(2, "named twice");
    others.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text));
    assert_eq!(std::fs::read(folder.path("a.png")).unwrap(), kind("plain.png"));
}

#[cfg(unix)]
#[test]
fn one_file_under_two_spellings_is_one_file() {
    let folder = Folder::of_images(&["in/a.png"]);
    folder.write("in/empty.png", "");
    std::fs::hard_link(folder.path("in/empty.png"), folder.path("hard.jsonl")).unwrap();
    for (target, link) in [("in", "linked"), ("new.html", "dangling.jsonl")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    for inputs in ["in/a.png in/../in/a.png linked/a.png", "linked/a.png"] {
        folder.run(&format!("batch {inputs} --output out.jsonl"));
        assert_eq!(outline(&folder.read("out.jsonl")), ["in/../in/a.png"]);
    }
    for call in [
        "in --output linked/empty.png",
        "in --output hard.jsonl",
        "in --report in/../in/empty.png",
        "in/a.png --output in/new --report linked/new",
        "in/a.png --output dangling.jsonl --report new.html",
    ] {
        folder.run(&format!("batch {call}")).assert_fails(2, "named twice");
    }
}
