//! The MCP server, spoken to line by line.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::{EDITOR, command};

#[test]
fn the_server_answers_broken_json_and_goes_on_after_a_cancelled_call() {
    let mut server = command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut exchange = |lines: &[String]| -> Value {
        writeln!(input, "{}", lines.join("\n")).unwrap();
        serde_json::from_str(&output.next().unwrap().unwrap()).unwrap()
    };
    let request = |id: u32, method: &str, params: Value| {
        json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string()
    };
    let notice =
        |method: &str, params: Value| json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string();
    let call = |id, name: &str, arguments| request(id, "tools/call", json!({"name": name, "arguments": arguments}));

    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
    assert_eq!(exchange(&[request(1, "initialize", hello)])["result"]["serverInfo"]["name"], "image-evidence");
    let broken = exchange(&[notice("notifications/initialized", json!({})), "{\"id\": 2,".into()]);
    assert_eq!((&broken["id"], &broken["error"]["code"]), (&Value::Null, &json!(-32700)));

    let mut reply = exchange(&[
        call(3, "read_image", json!({"file_path": EDITOR})),
        notice("notifications/cancelled", json!({"requestId": 3})),
        call(4, "pick_color", json!({"file_path": EDITOR, "at": "1500,600"})),
    ]);
    // A reply to a cancelled request may already be on its way.
    if reply["id"] == 3 {
        reply = exchange(&[]);
    }
    assert!(reply["id"] == 4 && reply["result"]["content"][0]["text"].as_str().unwrap().contains("#1E1E1E"), "{reply}");
    drop(input);
    assert!(server.wait().unwrap().success());
}
