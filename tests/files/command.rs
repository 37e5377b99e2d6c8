//! The command on one file.

use serde_json::Value;

use crate::{Folder, Run, kind, repository};

#[test]
fn a_path_and_standard_input_give_the_same_evidence() {
    let folder = Folder::of_images(&["截图(1)[a].jpg"]);
    let runs = [folder.run("截图(1)[a].jpg"), Run::of(&mut folder.command("-"), &kind("plain.png"))];
    let [mut named, piped] = runs.map(|run| {
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
        serde_json::from_str::<Value>(&run.stdout).unwrap()["image_evidence"].take()
    });
    assert_eq!(named["source"]["path"].take(), "截图(1)[a].jpg");
    assert_eq!(named["metadata"]["format"], "PNG");
    assert_eq!(named, piped);
}

#[test]
fn a_failure_names_the_file_and_the_cause() {
    let folder = Folder::of_images(&["shots/a.png"]);
    folder.write("cut.png", &kind("plain.png")[..900]);
    folder.write("notes.png", "hello");
    folder.run("gone.png").assert_fails(1, "gone.png: no such file");
    folder.run("cut.png").assert_fails(1, "cut.png: the PNG file is cut short");
    folder.run("notes.png").assert_fails(1, "notes.png: this is not a PNG");
    folder.run("shots").assert_fails(1, "shots: this is a folder");
}

#[test]
fn a_file_s_name_cannot_steer_the_terminal() {
    let (folder, name) = (Folder::of_images(&["a\u{9b}\u{202E}.png"]), "\x1b[2J\u{9b}\u{202E}.png");
    for call in [name, &format!("a.png {name}"), &format!("batch {name}"), "batch .", "a\u{9b}\u{202E}.png"] {
        let Run { stdout, stderr, .. } = folder.run(call);
        let shown = stdout + &stderr;
        assert!(shown.contains(".png") && !shown.contains(['\x1b', '\u{9b}', '\u{202E}']), "{shown:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_annotation_that_cannot_be_written_is_a_failure() {
    let folder = Folder::of_images(&["a.png"]);
    folder.write(
        "tiny.png",
        crate::encoded(image_evidence::image::RgbImage::new(4, 4), image_evidence::image::ImageFormat::Png),
    );
    std::os::unix::fs::symlink("/dev/full", folder.path("out.png")).unwrap();
    folder.run("tiny.png --annotate out.png").assert_fails(1, "No space left");
}

#[test]
fn a_wrong_call_exits_with_two() {
    let folder = Folder::of_images(&["a.png"]);
    for call in ["", "batch", "a.png b.png", "--ocr magic a.png", "batch --jobs 0 .", "batch --files-from gone.txt"] {
        assert_eq!(folder.run(call).status, 2, "{call}");
    }
}

#[test]
fn the_output_is_the_same_at_any_thread_count() {
    let folder = Folder::of_images(&["a.png"]);
    let [one, many] = ["1", "5"].map(|threads| {
        let mut command = folder.command("batch");
        command.arg(repository("corpus/images")).env("RAYON_NUM_THREADS", threads).env("RTEN_NUM_THREADS", threads);
        Run::of(&mut command, b"").stdout
    });
    assert_eq!(one.lines().count(), crate::files_in("corpus/images").len());
    assert!(one == many);
}

#[test]
fn completions_offer_the_flags() {
    let folder = Folder::of_images(&["a.png"]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.run(&format!("completions {shell}")).stdout.contains("files-from"), "{shell}");
    }
}
