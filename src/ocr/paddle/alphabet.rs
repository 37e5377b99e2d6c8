//! The characters that the recogniser's classes stand for.

use yaml_rust2::{Yaml, YamlLoader};

use crate::{
    Error,
    ocr::models::{Installed, ModelFile},
};

/// One character for each class after the blank. The publisher lists them in `configuration`, and some other
/// exports in the model's metadata. Both leave out the last, which is the space.
pub(super) fn of(installed: &Installed, model: &rten::Model, configuration: &ModelFile) -> Result<Vec<char>, Error> {
    let listed = match model.metadata().get("character") {
        Some(lines) if !installed.has(configuration) => lines.lines().map(|line| line.parse().ok()).collect(),
        _ => from_yaml(&String::from_utf8_lossy(&installed.read(configuration)?)),
    };
    let mut alphabet: Vec<char> = listed.ok_or_else(|| installed.damaged(configuration, "it lists no characters"))?;
    alphabet.push(' ');
    Ok(alphabet)
}

fn from_yaml(text: &str) -> Option<Vec<char>> {
    let documents = YamlLoader::load_from_str(text).ok()?;
    let character = |entry: &Yaml| match entry {
        Yaml::Integer(digit) => digit.to_string().parse().ok(),
        _ => entry.as_str()?.parse().ok(),
    };
    documents.first()?["PostProcess"]["character_dict"].as_vec()?.iter().map(character).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_plain_and_escaped_entries_keep_their_places() {
        let list = "PostProcess:\n  name: CTCLabelDecode\n  character_dict:\n  - '!'\n  - ''''\n  - \\\n  - '0'\n  - 7\n  \
                    - y\n  - あ\n  - \u{3000}\n  - \"\\U0001F600\"\n";
        assert_eq!(from_yaml(list).unwrap().into_iter().collect::<String>(), "!'\\07yあ\u{3000}😀");
        assert_eq!(from_yaml("PostProcess:\n  name: DBPostProcess\n"), None);
    }
}
