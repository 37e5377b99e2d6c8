//! The ways in which people and models name an image: paths as terminals and file managers give them, and URLs.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use data_url::DataUrl;
use regex::Regex;
use url::Url;

use crate::{Error, ErrorKind, Picture};

/// macOS puts a narrow no-break space before the AM or PM in a screenshot's name. It is retyped as a plain one.
static SPACE_BEFORE_AM_OR_PM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([0-9]) ([AaPp]\.?[Mm])").expect("the pattern is valid"));

/// Loads the image that `name` stands for: a `data:` URL, or the file that [`locate`] finds.
pub fn open(name: &Path) -> Result<Picture, Error> {
    inline(name).unwrap_or_else(|| Picture::open(locate(name)))
}

/// The image in `name`, if that is a `data:` URL.
pub fn inline(name: &Path) -> Option<Result<Picture, Error>> {
    let picture = inline_bytes(name.to_str()?)?.and_then(|bytes| Picture::from_bytes(&bytes));
    Some(picture.map_err(|error| error.about(Path::new("the data: URL"))))
}

/// What `url` holds, if it is a `data:` URL.
pub fn inline_bytes(url: &str) -> Option<Result<Vec<u8>, Error>> {
    let decoded = DataUrl::process(url).ok()?.decode_to_vec();
    Some(decoded.map(|(bytes, _)| bytes).map_err(|_| Error::new(ErrorKind::Corrupt, "its base64 is not valid")))
}

/// The first of [`paths`] that exists, else `name` as it is.
pub fn locate(name: &Path) -> PathBuf {
    if name.exists() {
        return name.to_owned();
    }
    paths(name).into_iter().find(|path| path.exists()).unwrap_or_else(|| name.to_owned())
}

/// The paths that `name` may mean, starting with itself.
///
/// It may be in quotes, have a shell's escapes, be a `file://` URL, start with `~`, or be the name of a macOS screenshot
/// with a plain space before AM or PM.
pub fn paths(name: &Path) -> Vec<PathBuf> {
    let mut paths = vec![name.to_owned()];
    let Some(text) = name.to_str().map(str::trim) else { return paths };
    // Quotes alone come off first, since a shell's rules would eat the backslashes of a Windows path.
    let unquoted = ['"', '\'', '`'].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let words = shlex::split(text).filter(|words| words.len() == 1).unwrap_or_default();
    for spelling in [unquoted.unwrap_or(text)].into_iter().chain(words.first().map(String::as_str)) {
        let plain = from_file_url(spelling).or_else(|| from_home(spelling)).unwrap_or_else(|| spelling.into());
        for path in [Some(plain.clone()), with_narrow_space(&plain)].into_iter().flatten() {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
    }
    paths
}

/// A URL with a host is left alone: on Windows, opening it would reach over the network.
fn from_file_url(text: &str) -> Option<PathBuf> {
    Url::parse(text).ok().filter(|url| url.scheme() == "file" && url.host().is_none())?.to_file_path().ok()
}

fn from_home(text: &str) -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(Path::new(text).strip_prefix("~").ok()?))
}

fn with_narrow_space(path: &Path) -> Option<PathBuf> {
    Some(path.with_file_name(&*SPACE_BEFORE_AM_OR_PM.replace(path.file_name()?.to_str()?, "${1}\u{202F}${2}")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn may_mean(name: &str, path: impl AsRef<Path>) -> bool {
        paths(Path::new(name)).iter().any(|own| own == path.as_ref())
    }

    #[test]
    fn each_spelling_leads_to_its_path() {
        let screenshot = "/my 1 PM shots/Screenshot 2026-03-01 at 9.05.12\u{202F}PM.png";
        let cases = [
            (r#""C:\Users\me\new shot.png""#, r"C:\Users\me\new shot.png"),
            (r"'/tmp/it'\''s.png' ", "/tmp/it's.png"),
            (r"/tmp/a\ \(1\).png", "/tmp/a (1).png"),
            ("`a.png`", "a.png"),
            ("/my 1 PM shots/Screenshot 2026-03-01 at 9.05.12 PM.png", screenshot),
            (r"/my\ 1\ PM\ shots/Screenshot\ 2026-03-01\ at\ 9.05.12\ PM.png", screenshot),
            #[cfg(unix)]
            ("file:///my%201%20PM%20shots/Screenshot%202026-03-01%20at%209.05.12%20PM.png", screenshot),
            #[cfg(unix)]
            ("'file://localhost/tmp/%E5%9B%BE.png'", "/tmp/图.png"),
        ];
        for (name, path) in cases {
            assert!(may_mean(name, path), "{name}: {:?}", paths(Path::new(name)));
        }
        assert!(may_mean(r"~/my\ shot.png", std::env::home_dir().unwrap().join("my shot.png")));
        for name in ["a.png", "~other/a.png", "file://server/share/a.png", "https://example.com/a.png"] {
            assert_eq!(paths(Path::new(name)), [Path::new(name)]);
        }
    }

    #[test]
    fn a_file_with_the_very_name_comes_first() {
        let folder = tempfile::tempdir().unwrap();
        let [plain, narrow] = ["at 9 AM.png", "at 9\u{202F}AM.png"].map(|name| folder.path().join(name));
        assert_eq!(locate(&plain), plain);
        std::fs::write(&narrow, "").unwrap();
        assert_eq!(locate(&plain), narrow);
        std::fs::write(&plain, "").unwrap();
        assert_eq!(locate(&plain), plain);
    }

    #[test]
    fn an_error_does_not_quote_a_data_url() {
        for data in ["%".repeat(5000), "A".repeat(5000)] {
            let message = open(Path::new(&format!("data:image/png;base64,{data}"))).unwrap_err().to_string();
            assert!(message.starts_with("the data: URL: ") && message.len() < 200, "{message}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_name_is_its_own_first_reading(name in r#"(file:/{0,3}|data:|~)?[ -~图\u{202F}\n]{0,24}"#) {
            prop_assert_eq!(&paths(Path::new(&name))[0], Path::new(&name));
            prop_assert!(inline(Path::new(&name)).is_none_or(|picture| picture.is_err()));
        }

        #[test]
        fn a_path_survives_quoting_and_its_url(file in r#"[a-z图][ -)+,.0-9a-z图]{0,16}\.png"#) {
            let path = std::env::temp_dir().join(&file);
            prop_assert!(may_mean(&shlex::try_quote(path.to_str().unwrap()).unwrap(), &path));
            prop_assert!(may_mean(Url::from_file_path(&path).unwrap().as_str(), &path));
        }
    }
}
