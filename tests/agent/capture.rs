//! Real windows under Xvfb. Needs `Xvfb`, `openbox`, `xterm` and the DejaVu fonts.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::{command, name, outcome};

/// A display of its own, and the programs on it.
struct Desktop {
    display: String,
    programs: Vec<Child>,
}

impl Desktop {
    fn new() -> Self {
        let args = ["-displayfd", "1", "-screen", "0", "1000x600x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Command::new("Xvfb").args(args).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { display: format!(":{}", number.trim()), programs: vec![server] }
    }

    fn start(&mut self, program: &str, args: &[&str]) {
        let mut command = Command::new(program);
        self.programs.push(command.args(args).env("DISPLAY", &self.display).stderr(Stdio::null()).spawn().unwrap());
    }

    fn terminal(&mut self, title: &str, geometry: &str, script: &str) {
        let script = format!(r"printf '\033[?25l'; {script}; sleep 600");
        self.start(
            "xterm",
            &[
                "-T",
                title,
                "-geometry",
                geometry,
                "-fa",
                "DejaVu Sans Mono",
                "-fs",
                "15",
                "-b",
                "8",
                "-e",
                "sh",
                "-c",
                &script,
            ],
        );
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = command(args);
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env_remove("XDG_SESSION_TYPE");
        command
    }

    fn capture(&self, args: &[&str]) -> (i32, String) {
        outcome(self.command(&["capture", "--format", "text"]).args(args))
    }

    fn call_tool(&self, flags: &[&str], arguments: Value) -> String {
        let mut command = self.command(&["tool"]);
        let mut child =
            command.args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let request = json!({"name": "capture_screen", "arguments": arguments, "images": []});
        writeln!(child.stdin.take().unwrap(), "{request}").unwrap();
        let output = child.wait_with_output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        for program in self.programs.iter_mut().rev() {
            let _ = program.kill().and_then(|()| program.wait());
        }
    }
}

#[test]
fn the_cause_of_a_failed_capture_is_named() {
    let desktop = Desktop::new();
    let with = |variable, value| outcome(desktop.command(&["capture", "--monitor", "main"]).env(variable, value));
    let cases = [
        (with("DISPLAY", ""), 1, "no display"),
        (with("XDG_SESSION_TYPE", "wayland"), 1, "Wayland"),
        (desktop.capture(&["--monitor", "1"]), 1, "all black"),
        (desktop.capture(&["--monitor", "2"]), 2, "give 1 to 1"),
        (desktop.capture(&["--region", "-10,0,50,50"]), 2, "inside 0,0,1000,600"),
        (desktop.capture(&[]), 2, "exactly one of"),
    ];
    for ((status, message), expected_status, expected) in cases {
        assert!(status == expected_status && message.contains(expected), "{expected}: {message}");
    }
}

#[test]
fn windows_are_read_awaited_and_watched_within_the_user_s_rules() {
    let folder = tempfile::tempdir().unwrap();
    let (log, counter) = (folder.path().join("audit.jsonl"), folder.path().join("go"));
    let mut desktop = Desktop::new();
    // A window that opens while the window manager is starting may never be shown.
    let ready = folder.path().join("ready");
    desktop.start("openbox", &["--startup", &format!("touch {}", name(&ready))]);
    assert!((0..600).any(|_| {
        thread::sleep(Duration::from_millis(100));
        ready.exists()
    }));
    desktop.terminal("mail", "34x5+0+0", "echo write to alice@example.com today");
    let blink = format!(
        "echo building; until [ -e {} ]; do sleep 0.1; done; while :; do clear; echo started; sleep 1; clear; echo stopped; sleep 1; done",
        name(&counter)
    );
    desktop.terminal("build", "30x5+500+300", &blink);

    let (_, build) = desktop.capture(&["--window", "build", "--wait-for", "building", "--timeout", "120"]);
    assert!(build.contains("building") && !build.contains("today"), "{build}");
    let (_, mail) = desktop.capture(&["--window", "mail", "--wait-for", "today", "--timeout", "120"]);
    assert!(mail.contains("[masked") && !mail.contains("alice"), "{mail}");
    assert!(desktop.capture(&["--window", "mail", "--mask", "credentials"]).1.contains("alice"));
    let (_, all) = desktop.capture(&["--monitor", "main"]);
    assert!(all.contains("today") && all.contains("building"), "{all}");
    let (status, late) = desktop.capture(&["--window", "build", "--wait-for", "finished", "--timeout", "1"]);
    assert!(status == 1 && late.contains("did not appear in 1 s"), "{late}");
    assert_eq!(desktop.capture(&["--window", "build", "--watch", "--timeout", "1"]), (0, String::new()));

    let rules =
        ["--allow-capture", "--define-preset", "log=500,300,400,200", "--presets-only", "--audit-log", name(&log)];
    assert!(desktop.call_tool(&[], json!({"monitor": "main"})).contains("no tool"));
    for outside in [json!({"monitor": "main"}), json!({"window": "mail"}), json!({"region": "499,300,50,50"})] {
        assert!(desktop.call_tool(&rules, outside).contains("only inside these presets"));
    }
    let preset = desktop.call_tool(&rules, json!({"preset": "log"}));
    assert!(preset.contains("building") && preset.contains("add 500,300") && !preset.contains("today"), "{preset}");
    let mut entry: Value = serde_json::from_str(&fs::read_to_string(&log).unwrap()).unwrap();
    assert!(entry["unix_time"].take().as_u64() > Some(1_700_000_000));
    let region = json!({"x": 500, "y": 300, "width": 400, "height": 200});
    assert_eq!(entry, json!({"unix_time": null, "region": region, "output_bytes": preset.trim_end().len()}));

    let changes = |seconds| {
        let mut command = desktop.command(&["tool", "--changes", "log", "--wait", seconds]);
        command.args(&rules[1..]);
        command
    };
    assert_eq!(outcome(&mut changes("1")), (0, "ready\nNothing changed in 1 s.\n".into()));
    let mut waiting = changes("120").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(waiting.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "ready");
    fs::write(&counter, "").unwrap();
    assert!(waiting.wait().unwrap().success());
    let edit: String = lines.collect();
    assert!(edit.contains("building") && (edit.contains("started") || edit.contains("stopped")), "{edit}");

    let change = desktop.call_tool(&rules, json!({"preset": "log", "watch": true}));
    assert!(
        change.contains("from the first image") && (change.contains("started") || change.contains("stopped")),
        "{change}"
    );
}
