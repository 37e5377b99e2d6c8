use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use super::*;

/// Each image holds "hi".
const URL: &str = "data:image/png;base64,aGk=";

fn rewrite(body: &str) -> Option<String> {
    replace(body, &|model| model == "eyes", |source| match source {
        Source::Inline(bytes) => String::from_utf8_lossy(&bytes).into(),
        other => format!("{other:?}"),
    })
}

fn rewritten(body: &Value) -> Option<Value> {
    rewrite(&body.to_string()).map(|body| serde_json::from_str(&body).unwrap())
}

fn anthropic_image() -> Value {
    json!({"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "aGk="}})
}

fn message(part: &Value) -> Value {
    json!({"messages": [{"role": "user", "content": [part]}]})
}

#[test]
fn an_image_becomes_text_wherever_an_api_takes_one() {
    type Place = fn(&Value) -> Value;
    let chat: &[Place] = &[message, |part| json!({"messages": [{"role": "tool", "content": [part]}]})];
    let responses: &[Place] = &[
        |part| json!({"input": [{"role": "user", "content": [part]}]}),
        |part| json!({"input": [{"type": "function_call_output", "output": [part]}]}),
        |part| json!({"input": [{"type": "custom_tool_call_output", "output": [part, part]}]}),
        |part| json!({"items": [{"type": "message", "content": [part]}]}),
        |part| json!({"prompt": {"id": "p", "variables": {"z": part, "a": part, "name": "x"}}}),
    ];
    let anthropic: &[Place] = &[
        message,
        |part| message(&json!({"type": "tool_result", "content": [part]})),
        |part| {
            let document = json!({"type": "document", "source": {"type": "content", "content": [part]}});
            json!({"requests": [{"params": message(&json!({"type": "tool_result", "content": [document]}))}]})
        },
    ];
    let apis = [
        (chat, json!({"type": "image_url", "image_url": {"url": URL, "detail": "high"}}), "text"),
        (chat, json!({"type": "image_url", "image_url": URL}), "text"),
        (responses, json!({"type": "input_image", "image_url": URL, "file_id": null, "detail": "auto"}), "input_text"),
        (anthropic, anthropic_image(), "text"),
    ];
    for (places, image, kind) in apis {
        for place in places {
            assert_eq!(rewritten(&place(&image)), Some(place(&json!({"type": kind, "text": "hi"}))));
        }
    }
}

#[test]
fn an_image_without_its_bytes_is_told_apart() {
    let address = r#"Address("https://example.com/a.png")"#;
    let cases = [
        (json!({"type": "image_url", "image_url": {"url": "https://example.com/a.png"}}), address),
        (json!({"type": "image", "source": {"type": "url", "url": "https://example.com/a.png"}}), address),
        (json!({"type": "image", "source": {"type": "file", "file_id": "f"}}), "Stored"),
        (json!({"type": "input_image", "image_url": null, "file_id": "f"}), "Stored"),
        (json!({"type": "image", "source": {"type": "base64", "data": "%"}}), "Damaged"),
        (json!({"type": "image_url", "image_url": {"url": "data:image/png;base64,%"}}), "Damaged"),
        (json!({"type": "image_url", "image_url": 7}), "Damaged"),
    ];
    for (image, expected) in cases {
        assert_eq!(rewritten(&message(&image)).unwrap()["messages"][0]["content"][0]["text"], expected, "{image}");
    }
}

#[test]
fn all_other_bytes_and_the_cache_marks_stay() {
    let body = |part: &str| {
        format!(
            r#" {{"z": 1.10e400, "messages" : [ {{"content":[ {part} , {{"text":"cut \ud83d \u56fe"}}]}}], "a":0}} "#
        )
    };
    let marks = r#""cache_control":{"type": "ephemeral"},"prompt_cache_breakpoint":{"mode":"explicit"}"#;
    let image = format!(r#"{{{marks}, "type": "\u0069mag\u0065", "source": {{"data": "aG\nk="}}}}"#);
    assert_eq!(rewrite(&body(&image)), Some(body(&format!(r#"{{"type":"text","text":"hi",{marks}}}"#))));
}

#[test]
fn what_only_looks_like_an_image_and_a_model_that_can_see_are_left_alone() {
    let image = anthropic_image();
    let mut seeing = message(&image);
    seeing["model"] = "eyes".into();
    let bodies = [
        message(&json!({"type": "tool_use", "input": {"content": [image]}})),
        message(&json!({"type": "text", "text": image.to_string()})),
        json!({"tools": [{"input_schema": {"examples": [image]}}], "metadata": image, "messages": "image"}),
        json!({"requests": [{"params": seeing}]}),
        seeing,
        json!([image]),
    ];
    for body in bodies {
        assert_eq!(rewritten(&body), None, "{body}");
    }
    let deep = format!(r#"{{"messages":{}{image}{}}}"#, "[".repeat(50_000), "]".repeat(50_000));
    assert_eq!(rewrite(&deep), None);
}

#[test]
fn only_the_three_apis_are_searched() {
    let paths = ["/v1/chat/completions", "/responses/input_tokens", "/anthropic/v1/messages/count_tokens"];
    assert!(paths.into_iter().all(is_model_request));
    assert!(!["/v1/files", "/v1/moderations", "/v1/embeddings", "/v1/images/edits"].into_iter().any(is_model_request));
}

fn any_json() -> impl Strategy<Value = Value> {
    let key = "messages|input|content|output|source|type|image_url|url|data|requests|params|text";
    let leaf = prop_oneof![
        "image|image_url|input_image|text|aGk=|图\"".prop_map(Value::from),
        Just(anthropic_image()),
        Just(Value::Null)
    ];
    leaf.prop_recursive(5, 48, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((key, inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_json_stays_json_with_no_image_left_however_it_is_spaced(conversation in any_json(), cut: usize) {
        let body = json!({"messages": conversation});
        let result = rewritten(&body);
        prop_assert_eq!(result.as_ref().and_then(rewritten), None);
        let spaced = format!("{body:#}");
        prop_assert_eq!(rewrite(&spaced).map(|body| serde_json::from_str::<Value>(&body).unwrap()), result);
        prop_assert_eq!(spaced.get(..cut % spaced.len()).and_then(rewrite), None);
    }
}
